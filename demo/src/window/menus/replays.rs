//! The recordings in the data folder.

use samestep::replay::{Info, Playback, Replay};

use super::dialog::Alert;
use super::playing::Playing;
use super::wording::ago;
use super::{Context, Page, Step};
use crate::catalog::{Job, Title, with_game};
use crate::storage::{DataDir, StoredReplay};
use crate::window::panels::verdict;
use crate::window::replay_screen::ReplayScreen;
use crate::window::ui::{Cursor, Entry, Sheet, Ui};
use crate::window::{hud, palette};

/// Reading a replay checks all of it, so a long list is described a little at a time.
const READS_PER_FRAME: usize = 2;

pub struct ReplaysPage {
    files: Result<Vec<StoredReplay>, String>,
    /// For the first files: `None` if one can't be read.
    infos: Vec<Option<Info>>,
    cursor: Cursor,
}

impl ReplaysPage {
    pub fn new(data: &DataDir) -> Self {
        Self {
            files: (data.replays()).map_err(|cause| format!("can't list the replays: {cause}")),
            infos: Vec::new(),
            cursor: Cursor::default(),
        }
    }
}

fn describe(file: &StoredReplay, info: Option<&Info>, cx: &Context) -> Entry<Option<usize>> {
    let when = ago(file.saved_at);
    let Some(info) = info else {
        return Entry::new(file.name(), when).tag(Some(("unreadable", palette::BAD)));
    };
    let ending = match &info.outcome {
        Some(outcome) => verdict(&info.players, outcome),
        None => "Unfinished".to_owned(),
    };
    let length = hud::minutes(info.last_tick.since(info.first_tick) / info.tick_rate.max(1));
    let names: Vec<&str> = info.players.iter().map(|player| &*player.name).collect();
    Entry::new(
        format!("{} · {ending}", cx.game_name(&info.game.id)),
        format!("{when} · {length} · {}", names.join(", ")),
    )
}

impl Page<Context> for ReplaysPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let files = self.files.as_deref().unwrap_or_default();
        for file in files.iter().skip(self.infos.len()).take(READS_PER_FRAME) {
            self.infos
                .push(file.open().ok().map(|replay| replay.info().clone()));
        }
        let mut sheet = Sheet::new("Replays").back(None);
        for (index, (file, info)) in files.iter().zip(&self.infos).enumerate() {
            sheet.entry(describe(file, info.as_ref(), cx).action(Some(index)));
        }
        match &self.files {
            Ok(files) if files.is_empty() => {
                sheet.note(
                    "None yet. Every match that you play is recorded here.",
                    palette::MUTED,
                );
            }
            listed => sheet.trouble(listed.as_ref().err().map(String::as_str)),
        }
        let Some(index) = self.cursor.show(sheet, ui)? else {
            return Some(Step::Back);
        };
        let refuse = |message: String| Step::open(Alert::new("Can't play this replay", &message));
        Some(watch(&files[index], cx).unwrap_or_else(refuse))
    }
}

fn watch(file: &StoredReplay, cx: &Context) -> Result<Step, String> {
    let replay = file.open().map_err(|error| error.to_string())?;
    let game = replay.info().game.id.clone();
    with_game(&game, Watch(replay, cx)).map_err(|unknown| unknown.message().to_owned())?
}

struct Watch<'a>(Replay, &'a Context);

impl Job for Watch<'_> {
    type Output = Result<Step, String>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(replay, cx) = self;
        let playback = Playback::<G>::unindexed(&replay).map_err(|error| error.to_string())?;
        let screen = ReplayScreen::new(replay, playback, cx.data.clone(), cx.output);
        Ok(Step::open(Playing::new(screen.in_menus())))
    }
}
