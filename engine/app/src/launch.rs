//! Turns a player's choices into a running session, for the commands and the menus alike.

use std::time::Duration;

use samestep::erased::{AnyOptions, AnyPlayback, AnySession};
#[cfg(feature = "webrtc")]
use samestep::online::{NewRoom, Witness};
use samestep::replay::{Playback, Replay, ReplayError};
use samestep::transport::{Conditions, MemoryNetwork, Transport};
use samestep::{Game, MAX_SEATS, Options, Room, SeatToken, Session};

use crate::cli::{NetcodeFlag, Peer, Play, Resume, RoomSettings, Rules};
use crate::driver::Driver;
use crate::failure::Failure;
use crate::output::{Output, complain};
use crate::platform::IS_PAGE;
use crate::saves;
use crate::storage::DataDir;
use crate::title::{Card, Listed, Title};
use crate::visit::Opening;

const COUNTDOWN: Duration = Duration::from_secs(3);

/// A title's sessions. These alone take its game's type.
pub trait Playable: Listed {
    fn local_session(&self, play: &Play) -> Result<AnySession, Failure>;

    /// Finds what a session would refuse, before a room is opened for it.
    fn check_opening(&self, opening: &Opening, peer: &Peer) -> Result<(), Failure>;

    fn online_session(&self, door: Door<'_>, peer: &Peer) -> Result<AnySession, Failure>;

    /// Bots among themselves, for ever.
    fn bot_match(&self) -> Option<AnySession>;

    fn playback(&self, replay: &Replay) -> Result<AnyPlayback, ReplayError>;

    fn options_to_take_over(&self, pick: u8, data: &DataDir) -> AnyOptions;

    #[cfg(feature = "webrtc")]
    fn new_room(&self) -> NewRoom;
}

/// How a peer comes into an online room.
pub struct Door<'a> {
    pub transport: Box<dyn Transport>,
    pub token: SeatToken,
    /// Present if this peer opens the room.
    pub opening: Option<&'a Opening>,
    pub spectates: bool,
    #[cfg(feature = "webrtc")]
    pub witness: Option<&'a Witness>,
}

impl<G: Game> Playable for Title<G> {
    fn local_session(&self, play: &Play) -> Result<AnySession, Failure> {
        let (peer, mut options) = (&play.peer, options(self, &play.peer)?);
        warn_of_webrtc_options(peer, "offline");
        let free = G::SEATS.saturating_sub(local_players(peer));
        let bots = play.bots.unwrap_or(self.card.bots.unwrap_or(0).min(free));
        warn_of_saved_options(&play.resume, &play.rules, play.bots.is_some());
        (peer.save.as_deref().map_or(Ok(()), saves::check_path)).map_err(Failure::Usage)?;
        // A save finds its players by their tokens.
        if play.resume.file.is_some() || peer.save.is_some() {
            options = options.seat_token(DataDir::new(peer.data_dir.as_deref()).seat_token()?);
        }
        let mut room = room(
            self,
            (&play.rules, &play.resume),
            (play.netcode, bots),
            peer,
        )?
        .rounds(default_rounds(&play.rules, peer));
        if self.card.bots.is_some() {
            room = room.stand_ins();
        }
        Ok(Session::local(room, options)?.into())
    }

    fn check_opening(&self, opening: &Opening, peer: &Peer) -> Result<(), Failure> {
        let nowhere = MemoryNetwork::new(Conditions::default(), 0).listen();
        Session::host(
            nowhere,
            hosted_room(self, opening, peer)?,
            unrecorded(self, peer)?,
        )?;
        Ok(())
    }

    fn online_session(&self, door: Door<'_>, peer: &Peer) -> Result<AnySession, Failure> {
        let options = options(self, peer)?.seat_token(door.token);
        #[cfg(feature = "webrtc")]
        let options = match door.witness {
            Some(witness) => (options.players([witness.name()])).record_with(witness.recorder()),
            None => options,
        };
        let session = match door.opening {
            Some(it) => Session::host(door.transport, hosted_room(self, it, peer)?, options),
            None if door.spectates => Session::watch(door.transport, options),
            None => Session::join(door.transport, options),
        };
        Ok(session?.into())
    }

    fn bot_match(&self) -> Option<AnySession> {
        let bots = self.card.bots?.min(G::SEATS - 1);
        let room = Room::new(self.setup(&[]).ok()?).bots(bots).rounds(u32::MAX);
        Some(
            Session::local(room, self.options().players(["Bot"]).autopilot())
                .ok()?
                .into(),
        )
    }

    fn playback(&self, replay: &Replay) -> Result<AnyPlayback, ReplayError> {
        Ok(Playback::<G>::unindexed(replay)?.into())
    }

    fn options_to_take_over(&self, pick: u8, data: &DataDir) -> AnyOptions {
        data.record(self.options().pick(pick), true).into()
    }

    #[cfg(feature = "webrtc")]
    fn new_room(&self) -> NewRoom {
        NewRoom::of::<G>()
    }
}

/// A match on this machine.
pub fn local(title: &'static dyn Playable, play: &Play, output: Output) -> Result<Driver, Failure> {
    let mut session = title.local_session(play)?;
    if !play.peer.headless {
        session.set_ready(true);
    }
    let mut driver = Driver::new(title, session, &play.peer, output);
    driver.settings.clone_from(&play.rules.settings);
    Ok(driver)
}

pub fn warn_of_saved_options(resume: &Resume, rules: &Rules, has_bots: bool) {
    for (flag, is_given) in [
        ("--seed", rules.seed.is_some()),
        ("--set", !rules.settings.is_empty()),
        ("--bots", has_bots),
    ] {
        if is_given && resume.file.is_some() {
            complain(
                "warning",
                &format!("{flag} does nothing with --resume; the saved match has its own"),
            );
        }
    }
}

pub fn warn_of_webrtc_options(peer: &Peer, place: &str) {
    // A page has --relay-only from its address, for whatever it plays.
    for (flag, is_given) in [
        ("--ice", !peer.ice.is_empty()),
        ("--relay-only", peer.relay_only && !IS_PAGE),
    ] {
        if is_given {
            complain("warning", &format!("{flag} does nothing {place}"));
        }
    }
}

/// A room that waits for everyone has no seats beyond those of its members.
pub fn capacity(card: &Card, room_settings: &RoomSettings) -> u8 {
    let most = match room_settings.wait_for_everyone {
        true => card.seats.min(MAX_SEATS),
        false => card.seats,
    };
    room_settings.capacity.unwrap_or(most as u8)
}

fn hosted_room<G: Game>(
    title: &Title<G>,
    Opening {
        rules,
        resume,
        room_settings,
        ..
    }: &Opening,
    peer: &Peer,
) -> Result<Room<G>, Failure> {
    let mut room = room(
        title,
        (rules, resume),
        (room_settings.netcode, room_settings.bots),
        peer,
    )?
    .capacity(capacity(&title.card, room_settings))
    .rounds(room_settings.rounds.unwrap_or(default_rounds(rules, peer)))
    .spectator_delay(Duration::from_millis(room_settings.spectator_delay))
    .drop_after(Duration::from_millis(room_settings.drop_after))
    .grace(Duration::from_millis(room_settings.grace));
    if room_settings.players.is_some() || resume.file.is_none() {
        room = room.peers(room_settings.peers());
    }
    if title.card.bots.is_some() && !room_settings.no_stand_ins {
        room = room.stand_ins();
    }
    Ok(match room_settings.wait_for_everyone {
        true => room.wait_for_everyone(),
        false => room,
    })
}

fn room<G: Game>(
    title: &Title<G>,
    (rules, resume): (&Rules, &Resume),
    (netcode, bots): (NetcodeFlag, u8),
    peer: &Peer,
) -> Result<Room<G>, Failure> {
    if bots > 0 && title.card.bots.is_none() {
        return Err(Failure::Usage(format!("{} has no bot", G::ID)));
    }
    let mut room = match (saves::room(resume)?, rules.seed) {
        (Some(saved), _) => saved,
        (None, None) => Room::new(title.setup(&rules.settings)?).bots(bots),
        (None, Some(seed)) => Room::new(title.setup(&rules.settings)?)
            .bots(bots)
            .seed(seed),
    }
    .netcode(netcode.or(title.card.netcode));
    if let Some(ticks) = rules.ticks {
        room = room.tick_limit(ticks);
    }
    Ok(if peer.headless {
        room
    } else {
        room.countdown(COUNTDOWN)
    })
}

/// People expect a rematch, and scripts expect an end.
fn default_rounds(rules: &Rules, peer: &Peer) -> u32 {
    if peer.headless || rules.ticks.is_some() {
        1
    } else {
        u32::MAX
    }
}

pub fn local_players(peer: &Peer) -> u8 {
    peer.local_players
        .unwrap_or(peer.names.len().clamp(1, u8::MAX.into()) as u8)
}

/// One for each local player.
fn names(card: &Card, peer: &Peer) -> Result<Vec<String>, Failure> {
    let (count, layouts) = (usize::from(local_players(peer)), card.hints.len());
    if peer.names.len() > count {
        return Err(Failure::Usage(format!(
            "there are {} names for {count} local players",
            peer.names.len()
        )));
    }
    if !peer.headless && count > layouts {
        return Err(Failure::Usage(format!(
            "{} has controls for {layouts} local players, not {count}",
            card.id
        )));
    }
    let mut names = peer.names.clone();
    names.resize(count, String::new());
    Ok(names)
}

fn pick_named(Card { id, picks, .. }: &Card, pick: &str) -> Result<u8, Failure> {
    let index = (picks.iter()).position(|name| name.eq_ignore_ascii_case(pick.trim()));
    index.map(|index| index as u8).ok_or_else(|| {
        let choices = if picks.is_empty() {
            "none".to_owned()
        } else {
            picks.join(", ")
        };
        Failure::Usage(format!("{id} has no pick {pick:?}; it has {choices}"))
    })
}

fn unrecorded<G: Game>(title: &Title<G>, peer: &Peer) -> Result<Options<G>, Failure> {
    let mut options = title.options().players(names(&title.card, peer)?);
    options = title
        .with_profile(options, peer.profile.as_deref())
        .map_err(Failure::Usage)?;
    if peer.headless {
        options = options.autopilot();
    }
    if !peer.headless || peer.console {
        options = options.wait_in_lobby();
    }
    if let Some(pick) = &peer.pick {
        options = options.pick(pick_named(&title.card, pick)?);
    }
    if let Some(ticks) = peer.input_delay {
        options = options.input_delay(ticks);
    }
    if let Some(ticks) = peer.prediction_window {
        options = options.prediction_window(ticks);
    }
    Ok(options)
}

fn options<G: Game>(title: &Title<G>, peer: &Peer) -> Result<Options<G>, Failure> {
    let mut options = unrecorded(title, peer)?;
    if peer.keyframes {
        options = options.keyframes();
        if peer.headless && peer.record.is_none() {
            complain(
                "warning",
                "--keyframes does nothing without a recording; add --record FILE",
            );
        }
    }
    let data = DataDir::new(peer.data_dir.as_deref());
    options = data.keep_reports(options);
    Ok(match &peer.record {
        Some(path) => options.record(path),
        None if peer.headless => options,
        None => data.record(options, false),
    })
}
