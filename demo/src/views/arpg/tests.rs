//! The orders, against the buttons that a real frame draws.

use std::time::Duration;

use samestep::{Options, Room, Session};
use samestep_app::Aim;
use samestep_games::arpg::{FIELD, Order, Skill};

use super::orders::Button;
use super::*;

const PHONES: [Vec2; 2] = [vec2(390.0, 800.0), vec2(844.0, 400.0)];

/// A scene that shows a new hero with an open bag.
struct Fixture {
    scene: ArpgScene,
    area: Rect,
}

impl Fixture {
    fn new(size: Vec2) -> Self {
        let mut session =
            Session::local(Room::<Arpg>::new(Setup::default()), Options::new()).unwrap();
        session.set_ready(true);
        let mut now = Duration::ZERO;
        while session.view().is_none_or(|view| view.tick().0 < 2) {
            session.update(now, |_| Input::default()).unwrap();
            now += Duration::from_millis(20);
        }
        let (mut scene, area) = (ArpgScene::default(), Rect::new(0.0, 0.0, size.x, size.y));
        scene.orders.is_bag_open = true;
        Frame::rehearse(
            &mut scene,
            session.view().unwrap(),
            &session.players(),
            size,
        );
        Self { scene, area }
    }

    fn shown(&self) -> &Shown {
        self.scene.orders.shown.as_ref().unwrap()
    }

    fn area_of(&self, button: Button) -> Rect {
        let mut buttons = self.shown().buttons.iter();
        buttons.find(|(_, shown)| *shown == button).unwrap().0
    }

    fn read(&mut self, change: impl FnOnce(&mut Controls)) -> Input {
        let mut controls = Controls::default();
        change(&mut controls);
        self.scene.orders.has_read_presses = false;
        self.scene.orders.read(&controls)
    }

    /// A finger that is up again before the tick.
    fn tap_at(&mut self, pixel: Vec2) -> Input {
        self.read(|it| (it.aim, it.clicked, it.fires) = (Some(Aim::At(pixel)), true, true))
    }

    fn tap(&mut self, button: Button) -> Input {
        self.tap_at(self.area_of(button).center())
    }

    fn press(&mut self, keys: &[KeyCode]) -> Input {
        self.read(|it| it.keys = keys.to_vec())
    }
}

#[test]
fn a_tap_on_a_button_does_what_its_key_does_and_walks_nowhere() {
    let casts = Skill::ALL.map(Button::Cast).into_iter();
    for (button, key) in
        casts
            .chain([Button::Heal])
            .zip([KeyCode::Q, KeyCode::R, KeyCode::T, KeyCode::F])
    {
        let tapped = Fixture::new(PHONES[0]).tap(button);
        assert_eq!(tapped, Fixture::new(PHONES[0]).press(&[key]));
        assert!(tapped != Input::default() && tapped.destination.is_none() && !tapped.strike);
    }
    assert!(Fixture::new(PHONES[0]).tap(Button::Strike).strike);
}

#[test]
fn the_hero_walks_on_while_another_finger_taps_a_skill() {
    let mut fixture = Fixture::new(PHONES[0]);
    let (ground, skill) = (
        vec2(60.0, 400.0),
        fixture.area_of(Button::Cast(Skill::Whirl)),
    );
    let hold = |it: &mut Controls| (it.aim, it.is_pointer_down) = (Some(Aim::At(ground)), true);
    let walking = fixture.read(|it| {
        hold(it);
        it.clicked = true;
    });
    let casting = fixture.read(|it| {
        hold(it);
        it.further_taps = vec![skill.center()];
    });
    assert!(walking.destination.is_some() && casting.cast[Skill::Whirl as usize]);
    assert_eq!(casting.destination, walking.destination);
}

#[test]
fn on_a_phone_the_open_bag_leaves_the_hero_in_view() {
    for size in PHONES {
        let fixture = Fixture::new(size);
        let Shown {
            camera,
            hero,
            buttons,
            ..
        } = fixture.shown();
        let foot = camera
            .stage
            .pixel(Vec2::from(hero.body.position.to_f32()).extend(0.0));
        assert!(!buttons.iter().any(|(area, _)| area.contains(foot)));
    }
}

#[test]
fn a_slot_is_used_unless_discarding_was_chosen_first() {
    let mut fixture = Fixture::new(PHONES[1]);
    assert_eq!(fixture.tap(Button::Slot(5)).order, Some(Order::Use(5)));
    fixture.tap(Button::Discard);
    assert_eq!(fixture.tap(Button::Slot(0)).order, Some(Order::Discard(0)));
    fixture.tap(Button::Bag);
    assert!(!fixture.scene.orders.is_bag_open);
}

#[test]
fn a_press_counts_once_though_a_slow_frame_runs_two_ticks() {
    let (mut orders, keys) = (Fixture::new(PHONES[0]).scene.orders, vec![KeyCode::B]);
    let mut controls = Controls::default();
    controls.keys = keys;
    orders.read(&controls);
    orders.read(&controls);
    assert!(!orders.is_bag_open);
}

#[test]
fn equal_orders_in_a_row_have_an_empty_tick_between_them() {
    let (mut fixture, upgrade) = (Fixture::new(PHONES[0]), Some(Order::Upgrade(Skill::Smoke)));
    let presses: [&[_]; 4] = [&[KeyCode::Key3], &[KeyCode::Key3], &[], &[]];
    assert_eq!(
        presses.map(|keys| fixture.press(keys).order),
        [upgrade, None, upgrade, None]
    );
}

#[test]
fn a_tap_on_the_ground_or_the_map_sets_the_destination() {
    let mut fixture = Fixture::new(vec2(1280.0, 700.0));
    let camp = fixture.shown().hero.team.camp();
    let pixel =
        fixture
            .shown()
            .camera
            .stage
            .pixel(vec3(camp.x.to_f32().signum() * 16.02, 2.02, 0.0));
    assert_eq!(
        fixture.tap_at(pixel).destination,
        Some([camp.x.to_int().signum() as i16 * 256, 32])
    );
    assert_eq!(fixture.press(&[]), Input::default());
    let corner = fixture.area_of(Button::Minimap).point();
    let [x, y] = fixture.tap_at(corner).destination.unwrap();
    let [wanted_x, wanted_y] = Input::default().going_to(FIELD.min).destination.unwrap();
    assert!(x.abs_diff(wanted_x) <= 1 && y.abs_diff(wanted_y) <= 1);
}

#[test]
fn on_a_phone_every_button_is_in_view_uncovered_and_large_enough_for_a_thumb() {
    for size in PHONES {
        let fixture = Fixture::new(size);
        let buttons = &fixture.shown().buttons;
        for (index, &(area, button)) in buttons.iter().enumerate() {
            assert_eq!(fixture.area.combine_with(area).size(), size);
            if button != Button::Backing {
                assert!(area.size().min_element() >= 36.0, "{area:?}");
                assert!(
                    !buttons[index + 1..]
                        .iter()
                        .any(|(later, _)| later.overlaps(&area))
                );
            }
        }
    }
}

#[test]
fn a_gamepads_right_stick_chooses_what_firing_casts() {
    for (way, skill) in [Vec2::NEG_X, Vec2::NEG_Y, Vec2::X]
        .into_iter()
        .zip(Skill::ALL)
    {
        let input =
            Fixture::new(PHONES[0]).read(|it| (it.aim, it.fires) = (Some(Aim::Towards(way)), true));
        assert_eq!(input.cast, Skill::ALL.map(|other| other == skill));
        assert_eq!(
            (input.strike, input.order),
            (true, Some(Order::Upgrade(skill)))
        );
    }
}
