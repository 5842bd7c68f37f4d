//! The recordings in the data folder.

use samestep::replay::{Info, Replay, ReplayError};

use super::dialog::Alert;
use super::playing::Playing;
use super::resume::ResumeDialog;
use super::wording::ago;
use super::{Context, Layer, Page, Step};
use crate::storage::StoredReplay;
#[cfg(target_arch = "wasm32")]
use crate::storage::files;
use crate::title::find;
use crate::window::roster::{standings, verdict};
use crate::window::screen::Home;
use crate::window::ui::{Cursor, Entry, Sheet, Ui};
use crate::{hud, palette};

/// Reading a replay checks all of it, so a long list is described a little at a time.
const READS_PER_FRAME: usize = 2;

#[derive(Default)]
pub struct ReplaysPage {
    /// Made anew on each return to this page, since the way back may have added or deleted one.
    listing: Option<Listing>,
    #[cfg(target_arch = "wasm32")]
    chooser: Option<files::Chooser>,
    cursor: Cursor,
}

struct Listing {
    files: Result<Vec<StoredReplay>, String>,
    /// For the first files: `None` if one can't be read.
    infos: Vec<Option<Info>>,
}

#[derive(Clone)]
enum Action {
    Choose(usize),
    #[cfg(target_arch = "wasm32")]
    OpenFile,
    Back,
}

fn describe<A>(file: &StoredReplay, info: Option<&Info>, cx: &Context) -> Entry<A> {
    let when = ago(file.saved_at);
    let Some(info) = info else {
        return Entry::new(file.name(), when).tag(Some(("unreadable", palette::bad())));
    };
    let ending = match &info.outcome {
        Some(outcome) => verdict(&standings(&info.players, Some(outcome), |_| None), |_| true),
        None if info.is_saved_match => "Saved".to_owned(),
        None if info.has_damaged_end => "Damaged at its end".to_owned(),
        None => "Unfinished".to_owned(),
    };
    let first = if info.is_saved_match {
        samestep::Tick(0)
    } else {
        info.first_tick
    };
    let length = hud::minutes(info.last_tick.since(first) / info.tick_rate.max(1));
    let names: Vec<&str> = info.players.iter().map(|player| &*player.name).collect();
    let entry = Entry::new(
        format!("{} · {ending}", cx.game_name(&info.game.id)),
        format!("{when} · {length} · {}", names.join(", ")),
    );
    entry.tag(
        file.is_take_over()
            .then_some(("take-over", palette::focus())),
    )
}

impl Page<Context> for ReplaysPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let Listing { files, infos } = self.listing.get_or_insert_with(|| Listing {
            files: (cx.data.replays()).map_err(|cause| format!("can't list the replays: {cause}")),
            infos: Vec::new(),
        });
        let listed = files.as_deref().unwrap_or_default();
        for file in listed.iter().skip(infos.len()).take(READS_PER_FRAME) {
            infos.push(file.open().ok().map(|replay| replay.info().clone()));
        }
        let mut sheet = Sheet::new("Replays").back(Action::Back);
        for (index, (file, info)) in listed.iter().zip(&*infos).enumerate() {
            sheet.entry(describe(file, info.as_ref(), cx).action(Action::Choose(index)));
        }
        match &files {
            Ok(files) if files.is_empty() => sheet.note(
                "None yet. Every match that you play is recorded here.",
                palette::muted(),
            ),
            files => sheet.trouble(files.as_ref().err().map(String::as_str)),
        }
        #[cfg(target_arch = "wasm32")]
        sheet.button("Open a file", Action::OpenFile);
        let action = self.cursor.show(sheet, ui);
        #[cfg(target_arch = "wasm32")]
        if let Some(bytes) = self.chooser.as_ref().and_then(files::Chooser::poll) {
            self.resume();
            return Some(match bytes {
                Ok(bytes) => match Replay::from_bytes(bytes) {
                    Ok(save) if save.info().is_saved_match => match cx.data.keep_save(&save) {
                        Ok(_) => return None,
                        Err(cause) => Step::open(Alert::new(
                            "Can't keep this saved match",
                            &cause.to_string(),
                        )),
                    },
                    replay => Step::Open(watch(replay, cx)),
                },
                Err(cause) => Step::open(Alert::new(CANNOT_PLAY, &cause)),
            });
        }
        match action? {
            Action::Choose(index) => Some(Step::open(ReplayDialog {
                file: listed[index].clone(),
                info: infos[index].clone(),
                is_deleting: false,
                cursor: Cursor::default(),
            })),
            #[cfg(target_arch = "wasm32")]
            Action::OpenFile => {
                self.chooser = files::Chooser::open();
                None
            }
            Action::Back => Some(Step::Back),
        }
    }

    fn resume(&mut self) {
        self.listing = None;
    }
}

/// What can be done with one replay.
struct ReplayDialog {
    file: StoredReplay,
    info: Option<Info>,
    is_deleting: bool,
    cursor: Cursor,
}

#[derive(Clone)]
enum Choice {
    Watch,
    Resume,
    #[cfg(target_arch = "wasm32")]
    Save,
    Delete,
    Back,
}

impl Page<Context> for ReplayDialog {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let is_saved_match = self.info.as_ref().is_some_and(|info| info.is_saved_match);
        let title = match (self.is_deleting, is_saved_match) {
            (true, _) => "Delete it for good?",
            (_, true) => "Saved match",
            (_, false) => "Replay",
        };
        let mut sheet = Sheet::new(title).back(Choice::Back);
        sheet.entry(describe(&self.file, self.info.as_ref(), cx));
        if self.is_deleting {
            sheet.button("Keep it", Choice::Back);
        } else {
            match is_saved_match {
                true => sheet.button("Go on", Choice::Resume),
                false => sheet.button("Watch", Choice::Watch),
            }
            #[cfg(target_arch = "wasm32")]
            sheet.button("Save", Choice::Save);
        }
        sheet.button("Delete", Choice::Delete);
        match self.cursor.show(sheet, ui)? {
            Choice::Resume => Some(ResumeDialog::open(
                self.file.path(),
                self.info.as_ref()?,
                cx,
            )),
            Choice::Watch => Some(Step::Replace(watch(self.file.open(), cx))),
            #[cfg(target_arch = "wasm32")]
            Choice::Save => {
                let game = self
                    .info
                    .as_ref()
                    .map_or("unreadable", |info| &info.game.id);
                files::save(
                    &format!("{game}-{}.replay", self.file.saved_at),
                    &self.file.bytes(),
                )?;
                Some(Step::Back)
            }
            Choice::Delete if !self.is_deleting => {
                (self.is_deleting, self.cursor) = (true, Cursor::default());
                None
            }
            Choice::Delete => Some(match self.file.delete() {
                Ok(()) => Step::Back,
                Err(cause) => {
                    Step::replace(Alert::new("Can't delete this replay", &cause.to_string()))
                }
            }),
            Choice::Back => Some(Step::Back),
        }
    }

    fn layer(&self) -> Layer {
        Layer::Dialog
    }
}

const CANNOT_PLAY: &str = "Can't play this replay";

fn watch(replay: Result<Replay, ReplayError>, cx: &Context) -> Box<dyn Page<Context>> {
    let viewer = replay
        .map_err(|error| error.to_string())
        .and_then(|replay| {
            let title =
                find(&cx.titles, &replay.info().game.id).map_err(|it| it.message().to_owned())?;
            (title.watch(replay, cx.data.clone(), Home::Menus, cx.output))
                .map_err(|error| error.to_string())
        });
    match viewer {
        Ok(viewer) => Box::new(Playing::new(viewer)),
        Err(message) => Box::new(Alert::new(CANNOT_PLAY, &message)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::menus::context::tests::context_in;
    use crate::window::menus::stack::Stack;
    use crate::window::ui::tests::{DESKTOP, in_frame};
    use crate::window::ui::{Input, Key};

    #[test]
    fn a_replay_is_deleted_only_after_a_question_and_then_leaves_the_list() {
        use Key::{Enter, Tab};
        let folder = tempfile::tempdir().unwrap();
        let (mut cx, file) = (
            context_in(folder.path()),
            folder.path().join("replays/a.replay"),
        );
        std::fs::create_dir(folder.path().join("replays")).unwrap();
        std::fs::write(&file, "damaged").unwrap();
        let mut pages = Stack::new(ReplaysPage::default());
        let mut press = |keys: &[Key]| {
            for &key in keys {
                in_frame(DESKTOP, &[Input::Pad(key)], |ui| pages.frame(&mut cx, ui));
            }
            (file.exists(), pages.depth())
        };
        assert_eq!(press(&[Enter, Tab, Enter, Enter]), (true, 1));
        assert_eq!(press(&[Enter, Tab, Enter, Tab, Enter]), (false, 1));
        assert_eq!(press(&[Enter]), (false, 1));
    }
}
