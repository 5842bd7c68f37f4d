//! Turns a player's choices into a running session, for the commands and the menus alike.

use std::time::Duration;

use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{MAX_SEATS, Options, Room, Session};

use crate::catalog::{self, Title};
use crate::cli::{Mode, Peer, Play, RoomSettings, Rules};
use crate::connecting::{Connected, Role};
use crate::driver::Driver;
use crate::failure::Failure;
use crate::output::Output;
use crate::storage::DataDir;
use crate::window::Scene;

const COUNTDOWN: Duration = Duration::from_secs(3);

/// A match on this machine.
pub fn local<G: Title>(play: &Play, output: Output) -> Result<Driver<G>, Failure> {
    let (peer, options) = (&play.peer, options::<G>(&play.peer)?);
    let bots = play
        .bots
        .unwrap_or(G::BOTS.min(G::SEATS.saturating_sub(local_players(peer))));
    let room = room(&play.rules, play.netcode, peer)?
        .bots(bots)
        .rounds(default_rounds(&play.rules, peer));
    let mut session = Session::local(room, options)?;
    if !peer.headless {
        session.set_ready(true);
    }
    Ok(Driver::new(session, output))
}

/// A match in the room that was reached. `G` is its [game](Connected::game).
pub fn online<G: Title>(connected: Connected, output: Output) -> Result<Driver<G>, Failure> {
    let Connected {
        role,
        peer,
        transport,
        token,
        invitation,
        witness,
        ..
    } = connected;
    let mut options = options::<G>(&peer)?.seat_token(token);
    if let Some(witness) = &witness {
        options = options
            .players([witness.name()])
            .record_with(witness.recorder());
    }
    let session = match &role {
        Role::Host(rules, room_settings) => Session::host(
            transport,
            hosted_room(rules, room_settings, &peer)?,
            options,
        )?,
        Role::Player => Session::join(transport, options)?,
        Role::Spectator => Session::watch(transport, options)?,
    };
    let mut driver = Driver::new(session, output);
    driver.wants_seat = !matches!(role, Role::Spectator);
    (driver.invitation, driver.witness) = (Some(invitation), witness);
    Ok(driver)
}

/// Finds what a session would refuse, before a room is opened for it.
pub fn check<G: Title>(
    rules: &Rules,
    room_settings: &RoomSettings,
    peer: &Peer,
) -> Result<(), Failure> {
    let nowhere = MemoryNetwork::new(Conditions::default(), 0).listen();
    Session::host(
        nowhere,
        hosted_room(rules, room_settings, peer)?,
        unrecorded::<G>(peer)?,
    )?;
    Ok(())
}

/// A room that waits for everyone has no seats beyond those of its members.
pub fn capacity<G: Title>(room_settings: &RoomSettings) -> u8 {
    let most = match room_settings.wait_for_everyone {
        true => G::SEATS.min(MAX_SEATS as u8),
        false => G::SEATS,
    };
    room_settings.capacity.unwrap_or(most)
}

fn hosted_room<G: Title>(
    rules: &Rules,
    room_settings: &RoomSettings,
    peer: &Peer,
) -> Result<Room<G>, Failure> {
    let room = room(rules, room_settings.netcode, peer)?
        .peers(room_settings.players)
        .bots(room_settings.bots)
        .capacity(capacity::<G>(room_settings))
        .rounds(room_settings.rounds.unwrap_or(default_rounds(rules, peer)))
        .spectator_delay(Duration::from_millis(room_settings.spectator_delay))
        .drop_after(Duration::from_millis(room_settings.drop_after))
        .grace(Duration::from_millis(room_settings.grace));
    Ok(match room_settings.wait_for_everyone {
        true => room.wait_for_everyone(),
        false => room,
    })
}

fn room<G: Title>(rules: &Rules, mode: Mode, peer: &Peer) -> Result<Room<G>, Failure> {
    let mut room = Room::new(catalog::setup::<G>(&rules.settings)?).netcode(mode.into());
    if let Some(seed) = rules.seed {
        room = room.seed(seed);
    }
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

fn unrecorded<G: Title>(peer: &Peer) -> Result<Options<G>, Failure> {
    let (count, layouts) = (usize::from(local_players(peer)), G::Scene::CONTROLS.len());
    if peer.names.len() > count {
        return Err(Failure::Usage(format!(
            "there are {} names for {count} local players",
            peer.names.len()
        )));
    }
    if !peer.headless && count > layouts {
        return Err(Failure::Usage(format!(
            "{} has controls for {layouts} local players, not {count}",
            G::ID
        )));
    }
    let names = (0..count).map(|index| peer.names.get(index).cloned().unwrap_or_default());
    let mut options = Options::new().players(names).bot::<G::Bot>();
    options = if peer.headless {
        options.autopilot()
    } else {
        options.wait_in_lobby()
    };
    if let Some(pick) = &peer.pick {
        let Some(index) = G::PICKS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(pick.trim()))
        else {
            let choices = if G::PICKS.is_empty() {
                "none".to_owned()
            } else {
                G::PICKS.join(", ")
            };
            return Err(Failure::Usage(format!(
                "{} has no pick {pick:?}; it has {choices}",
                G::ID
            )));
        };
        options = options.pick(index as u8);
    }
    if let Some(ticks) = peer.input_delay {
        options = options.input_delay(ticks);
    }
    if let Some(ticks) = peer.prediction_window {
        options = options.prediction_window(ticks);
    }
    Ok(options)
}

fn options<G: Title>(peer: &Peer) -> Result<Options<G>, Failure> {
    let mut options = unrecorded::<G>(peer)?;
    if peer.keyframes {
        options = options.keyframes();
    }
    let data = DataDir::new(peer.data_dir.as_deref());
    options = data.keep_reports(options);
    Ok(match &peer.record {
        Some(path) => options.record(path),
        None if peer.headless => options,
        None => data.record(options),
    })
}
