//! Sheets, driven as a user would, without a display.

use super::keyboard::Keyboard;
use super::layout::{Layout, Target, row_end};
use super::*;

pub const DESKTOP: Vec2 = vec2(1280.0, 800.0);
const PHONE: Vec2 = vec2(390.0, 844.0);
const PHONE_ON_ITS_SIDE: Vec2 = vec2(844.0, 390.0);

/// Runs one frame in a window of this size.
pub fn in_frame<T>(size: Vec2, inputs: &[Input], frame: impl FnOnce(Ui<'_>) -> T) -> T {
    let mut canvas = Canvas::new();
    canvas.begin(size, 1.0);
    frame(Ui {
        now: Duration::ZERO,
        canvas: &canvas,
        inputs,
        pads: &[],
    })
}

const BACK: usize = 100;
const SUBMIT: usize = 101;
const LINKS: usize = 20;

/// Two fields, a choice, a note, and links whose actions are their rows.
struct Form {
    size: Vec2,
    fields: [TextField; 2],
    chosen: usize,
}

impl Form {
    fn new(size: Vec2) -> (Self, Cursor) {
        let fields = [TextField::new("", 64), TextField::secret(64)];
        (
            Self {
                size,
                fields,
                chosen: 0,
            },
            Cursor::default(),
        )
    }

    fn sheet(&mut self) -> Sheet<'_, usize> {
        let mut sheet = Sheet::new("Form").back(BACK);
        for field in &mut self.fields {
            sheet.field("Field", "", field);
        }
        sheet.choice("Choice", ["a", "b", "c"], &mut self.chosen);
        sheet.note("A note", palette::text());
        (4..4 + LINKS).for_each(|row| sheet.link("Link", "", row));
        sheet.button("Submit", SUBMIT);
        sheet
    }

    fn send(&mut self, cursor: &mut Cursor, inputs: &[Input]) -> Option<usize> {
        in_frame(self.size, inputs, |ui| cursor.show(self.sheet(), ui))
    }

    fn keys(&mut self, cursor: &mut Cursor, keys: &[Key]) -> Option<usize> {
        let inputs: Vec<_> = keys.iter().copied().map(Input::Key).collect();
        self.send(cursor, &inputs)
    }

    fn layout(&mut self) -> Layout {
        in_frame(self.size, &[], |ui| {
            Layout::new(&self.sheet(), None, ui.brush())
        })
    }
}

fn tap(at: Vec2) -> [Input; 3] {
    [Input::Press(at), Input::Touched, Input::Release(at)]
}

#[test]
fn enter_goes_through_the_empty_fields_and_then_submits() {
    let (mut form, mut cursor) = Form::new(DESKTOP);
    let [name, password] = ["Zoë", "secret"].map(|text| Input::Text(text.into()));
    let enter = Input::Key(Key::Enter);
    let action = form.send(&mut cursor, &[name, enter.clone(), password, enter]);
    assert_eq!(action, Some(SUBMIT));
    assert_eq!(
        form.fields.each_ref().map(TextField::text),
        ["Zoë", "secret"]
    );
}

#[test]
fn the_focus_skips_notes_and_wraps_around() {
    let (mut form, mut cursor) = Form::new(DESKTOP);
    let keys = [Key::Down, Key::Tab, Key::Left, Key::Down, Key::Enter];
    assert_eq!((form.keys(&mut cursor, &keys), form.chosen), (Some(4), 2));
    let keys = [Key::Up, Key::Up, Key::BackTab, Key::Up, Key::Enter];
    assert_eq!(form.keys(&mut cursor, &keys), Some(BACK));
}

#[test]
fn the_focused_row_is_scrolled_into_view() {
    let (mut form, mut cursor) = Form::new(PHONE_ON_ITS_SIDE);
    form.keys(&mut cursor, &[Key::Up; 3]);
    let layout = form.layout();
    let last = layout.area(Target::Row(3 + LINKS), cursor.scroll);
    assert!(last.y >= layout.body.y && last.bottom() <= layout.body.bottom());
}

#[test]
fn a_drag_scrolls_and_chooses_nothing() {
    let (mut form, mut cursor) = Form::new(PHONE);
    let layout = form.layout();
    let [to, from] = [5, 7].map(|row| layout.area(Target::Row(row), 0.0).center());
    let drag = [Input::Press(from), Input::Move(to), Input::Release(to)];
    assert_eq!(form.send(&mut cursor, &drag), None);
    assert_eq!(form.send(&mut cursor, &tap(to)), Some(7));
}

#[test]
fn a_row_that_is_scrolled_under_the_button_is_not_hit() {
    let (mut form, mut cursor) = Form::new(PHONE);
    let button = form.layout().buttons[0].center();
    assert_eq!(form.send(&mut cursor, &tap(button)), Some(SUBMIT));
}

#[test]
fn a_choice_turns_with_its_arrows() {
    let (mut form, mut cursor) = Form::new(PHONE);
    let row = form.layout().area(Target::Row(2), 0.0);
    let chosen = [1, 0, 0].map(|place| {
        form.send(&mut cursor, &tap(row_end(row, place).center()));
        form.chosen
    });
    assert_eq!(chosen, [2, 0, 1]);
}

#[test]
fn a_finger_on_a_field_brings_up_keys_that_type_into_it() {
    let (mut form, mut cursor) = Form::new(PHONE);
    let field = form.layout().area(Target::Row(0), 0.0).center();
    let keys = in_frame(PHONE, &[], |ui| Keyboard::area(ui.brush()));
    form.send(&mut cursor, &tap(field));
    form.send(&mut cursor, &tap(keys.point() + 20.0));
    assert_eq!(form.fields[0].text(), "1");
    // Esc puts the keys away before it leaves the sheet.
    assert_eq!(form.keys(&mut cursor, &[Key::Escape]), None);
    assert_eq!(form.keys(&mut cursor, &[Key::Escape]), Some(BACK));
}

#[test]
fn a_gamepad_types_with_the_keys_on_the_screen_and_submits() {
    use Key::*;
    let (mut form, mut cursor) = Form::new(DESKTOP);
    let typing = [Enter, Right, Enter, Down, Left, Enter, Escape].map(Input::Pad);
    assert_eq!(form.send(&mut cursor, &typing), None);
    assert_eq!(form.fields[0].text(), "wa");
    assert_eq!(
        form.send(&mut cursor, &[Up, Up, Enter].map(Input::Pad)),
        Some(SUBMIT)
    );
}

#[test]
fn the_focus_stays_on_its_row_when_another_comes_above_it() {
    let mut cursor = Cursor::default();
    let mut show = |rows: &[&'static str], key| {
        let mut sheet = Sheet::new("Lobby");
        rows.iter().for_each(|&row| sheet.link(row, "", row));
        in_frame(DESKTOP, &[Input::Key(key)], |ui| cursor.show(sheet, ui))
    };
    show(&["Ada", "Invite"], Key::Down);
    assert_eq!(show(&["Ada", "Bo", "Invite"], Key::Enter), Some("Invite"));
}

#[test]
fn at_every_size_the_card_fits_and_its_targets_fit_a_finger() {
    for size in [DESKTOP, PHONE, PHONE_ON_ITS_SIDE] {
        let layout = Form::new(size).0.layout();
        let card = layout.card;
        assert!(
            card.point().min_element() >= 0.0 && card.right() <= size.x && card.bottom() <= size.y
        );
        for target in [Target::Back, Target::Row(0), Target::Button(0)] {
            assert!(layout.area(target, 0.0).size().min_element() >= 44.0);
        }
    }
}

#[test]
fn wrapping_keeps_every_letter_and_breaks_a_word_only_if_it_must() {
    in_frame(PHONE, &[], |ui| {
        let (brush, text) = (
            ui.brush(),
            "join at ws://a-very-long-host.example:7000/friday now",
        );
        let lines = brush.wrap(text, 15.0, 120.0);
        assert_eq!(
            (lines[0].as_str(), lines.concat().as_str()),
            ("join at ", text)
        );
        assert!(
            lines
                .iter()
                .all(|line| brush.width(line.trim(), 15.0) <= 120.0)
        );
    });
}
