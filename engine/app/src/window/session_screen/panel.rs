//! The sheets that a player opens on top of a lobby or a round. They know no game: they are shown
//! [how the room stands](RoomState), and answer with requests.

mod chat;
mod menu;
mod player;
mod room;
#[cfg(test)]
mod tests;

use samestep::{Pause, Phase, Player, WideSeat};

use crate::driver::Driver;
use crate::palette;
use crate::request::Request;
use crate::title::Card;
use crate::window::chat_log::ChatLog;
use crate::window::tuning::{Tuning, TuningForm};
use crate::window::ui::{Cursor, Sheet, Ui};
use chat::ChatSheet;
use player::PlayerSheet;

pub struct RoomState {
    pub card: &'static Card,
    pub players: Vec<Player>,
    pub capacity: u8,
    pub is_online: bool,
    pub is_in_round: bool,
    pub is_locked: bool,
    /// Whether this is the lobby of a saved match.
    pub is_resuming: bool,
    pub can_start_over: bool,
    pub pause: Option<Pause>,
    pub speed: u32,
    pub tick_rate: u32,
    pub settings: Vec<String>,
}

impl RoomState {
    pub fn of(driver: &Driver, can_start_over: bool) -> Self {
        let session = &driver.session;
        Self {
            card: driver.title.card(),
            players: session.players(),
            capacity: session.capacity().unwrap_or(0),
            is_online: driver.invitation.is_some(),
            is_in_round: session.phase() != Phase::Lobby,
            is_locked: session.is_locked(),
            is_resuming: session.is_resuming(),
            can_start_over,
            pause: session.paused(),
            speed: session.speed(),
            tick_rate: driver.title.card().tick_rate,
            settings: driver.settings.clone(),
        }
    }

    fn locals(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().filter(|player| player.is_local)
    }

    fn is_host(&self) -> bool {
        self.locals().any(|player| player.is_host)
    }

    /// What P does.
    pub fn pause_or_resume(&self) -> Request {
        match self.pause.and_then(|pause| pause.by) {
            Some(_) => Request::Resume,
            None => Request::Pause,
        }
    }
}

/// One of the sheets, to open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Menu,
    /// With the seat to whisper to.
    Chat(Option<WideSeat>),
    Room,
    Player(WideSeat),
    Settings,
}

/// What a sheet comes to.
#[derive(Clone)]
enum Step {
    Open(Place),
    /// The sheet stays.
    Ask(Request),
    /// It closes, unless one of these is refused.
    Finish(Vec<Request>),
    StartOver,
}

enum Open {
    Menu(Cursor),
    Chat(ChatSheet),
    Room(Cursor),
    Player(PlayerSheet),
    Settings(TuningForm),
}

#[derive(Default)]
pub struct Panel {
    sheets: Vec<Open>,
    pub news: News,
    /// Each choice that was made here: a local player, and a profile of the card's.
    profiles: Vec<(usize, usize)>,
    /// The host's last choices, which the room takes a moment to follow.
    wishes: room::Wishes,
    /// The one that they came with.
    pub first_profile: usize,
}

impl Panel {
    pub fn is_open(&self) -> bool {
        !self.sheets.is_empty()
    }

    pub fn close(&mut self) {
        (self.sheets, self.news) = Default::default();
    }

    pub fn open(&mut self, place: Place, room: &RoomState) {
        self.news = None;
        self.sheets.extend(match place {
            Place::Menu => Some(Open::Menu(Cursor::on_button())),
            Place::Chat(to) => Some(Open::Chat(ChatSheet::new(to))),
            Place::Room => Some(Open::Room(Cursor::on_button())),
            Place::Player(seat) => {
                let index = room.locals().position(|player| player.wide_seat == seat);
                let chosen = self
                    .profiles
                    .iter()
                    .rfind(|(player, _)| Some(*player) == index);
                PlayerSheet::new(seat, chosen.map_or(self.first_profile, |it| it.1), room)
                    .map(Open::Player)
            }
            Place::Settings => Some(Open::Settings(TuningForm::new(
                Tuning::of(room.card, &room.settings),
                false,
            ))),
        });
    }

    /// Shows the top sheet, and has its requests carried out. Returns whether the player starts over.
    pub fn show(
        &mut self,
        (room, log): (&RoomState, &ChatLog),
        carry_out: &mut dyn FnMut(Request) -> Result<(), String>,
        ui: Ui<'_>,
    ) -> bool {
        ui.dim();
        let news = &self.news;
        let step = match self.sheets.last_mut() {
            None => None,
            Some(Open::Menu(cursor)) => menu::show(cursor, room, news, ui),
            Some(Open::Chat(sheet)) => sheet.show((room, log), news, ui),
            Some(Open::Room(cursor)) => room::show(cursor, (room, &mut self.wishes), news, ui),
            Some(Open::Player(sheet)) => sheet.show(room, news, ui),
            Some(Open::Settings(form)) => form.show(ui).map(|is_taken| {
                Step::Finish(
                    is_taken
                        .then(|| Request::Set(form.draft.assignments()))
                        .into_iter()
                        .collect(),
                )
            }),
        };
        let (requests, closes) = match step {
            None => return false,
            Some(Step::StartOver) => return true,
            Some(Step::Open(place)) => {
                self.open(place, room);
                return false;
            }
            Some(Step::Ask(request)) => (vec![request], false),
            Some(Step::Finish(requests)) => (requests, true),
        };
        self.news = None;
        for request in requests {
            if let Err(cause) = carry_out(request.clone()) {
                // A form has no line for it.
                self.sheets
                    .pop_if(|sheet| matches!(sheet, Open::Settings(_)));
                self.news = Some(Err(cause));
                return false;
            }
            self.note(&request, room);
        }
        self.sheets.pop_if(|_| closes);
        false
    }

    fn note(&mut self, done: &Request, room: &RoomState) {
        match (done, self.sheets.last_mut()) {
            (Request::Save(_), _) => self.news = Some(Ok("Saved. Go on from it under Replays.")),
            (Request::Say(..), Some(Open::Chat(sheet))) => sheet.clear(),
            (Request::Profile(player, name), _) => self
                .profiles
                .extend(room.card.profile_named(name).map(|index| (*player, index))),
            _ => {}
        }
    }
}

/// What came of the last request, if there is anything to say: good news, or a refusal.
type News = Option<Result<&'static str, String>>;

fn tell<A>(news: &News, sheet: &mut Sheet<'_, A>) {
    match news {
        Some(Ok(text)) => sheet.status(*text, palette::good()),
        Some(Err(cause)) => sheet.trouble(Some(cause)),
        None => {}
    }
}
