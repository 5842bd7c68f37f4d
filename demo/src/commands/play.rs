//! `play`, `host` and `join`.

use std::time::{Duration, Instant};

use samestep::transport::Transport;
use samestep::{Error, Options, Probe, Room, Session};
use serde_json::json;

use super::Invocation;
use crate::catalog::{self, Job, Title, with_game};
use crate::cli::{Host, Join, Mode, Peer, Play, Rules};
use crate::driver::{self, Driver};
use crate::failure::Failure;
use crate::output::Output;
use crate::storage::{DataDir, StoredSeat};
use crate::window::{self, Scene};

const COUNTDOWN: Duration = Duration::from_secs(3);

impl Job for Invocation<'_, Play> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(play, output) = self;
        let (peer, options) = (&play.peer, options::<G>(&play.peer)?);
        let bots = play
            .bots
            .unwrap_or(G::BOTS.min(G::SEATS.saturating_sub(local_players(peer))));

        let mut session = Session::local(
            room(&play.rules, play.netcode, peer)?
                .bots(bots)
                .rounds(default_rounds(&play.rules, peer)),
            options,
        )?;
        prepare(peer)?;
        if peer.headless {
            return Driver::new(session, None, output).run_flat_out();
        }
        session.set_ready(true);
        window::show_session(Driver::new(session, None, output))
    }
}

impl Job for Invocation<'_, Host> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let Self(host, output) = self;
        let (peer, options) = (&host.peer, options::<G>(&host.peer)?);
        let room = room(&host.rules, host.netcode, peer)?
            .peers(host.players)
            .bots(host.bots)
            .capacity(host.capacity.unwrap_or(G::SEATS))
            .rounds(host.rounds.unwrap_or(default_rounds(&host.rules, peer)))
            .spectator_delay(Duration::from_millis(host.spectator_delay))
            .drop_after(Duration::from_millis(host.drop_after))
            .grace(Duration::from_millis(host.grace));
        prepare(peer)?;
        let seat = DataDir::new(peer.data_dir.as_deref()).seat()?;
        let (transport, url) = host.listen.listen(&peer.ice)?;
        let session = Session::host(transport, room, options.seat_token(seat.token.clone()))?;
        let invitation = format!("samestep join {url}");
        output.emit(
            "listening",
            json!({"url": url.to_string()}),
            format!("the room is open: {invitation}"),
        );
        let mut driver = Driver::new(session, Some(seat), output);
        driver.invitation = Some(invitation);
        drive(driver, peer)
    }
}

/// Asks the room for its game, and joins with that.
pub fn join(join: &Join, output: Output) -> Result<(), Failure> {
    prepare(&join.peer)?;
    let seat = DataDir::new(join.peer.data_dir.as_deref()).seat()?;
    let mut probe = Probe::new(join.url.connect(&join.peer.ice)?, &seat.token)?;
    let start = Instant::now();
    while !driver::is_interrupted() {
        match probe.update(start.elapsed()) {
            Ok(Some(game)) => {
                return with_game(
                    &game.id,
                    Joining {
                        join,
                        transport: probe.into_transport(),
                        seat,
                        output,
                    },
                )?;
            }
            Ok(None) => std::thread::sleep(driver::POLL_INTERVAL),
            Err(Error::NoAnswer) => {
                let url = &join.url;
                return Err(Failure::Failed(format!(
                    "nobody is listening at {url}; check the address, and that the host is running"
                )));
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

struct Joining<'a> {
    join: &'a Join,
    transport: Box<dyn Transport>,
    seat: StoredSeat,
    output: Output,
}

impl Job for Joining<'_> {
    type Output = Result<(), Failure>;

    fn run<G: Title>(self) -> Self::Output {
        let options = options::<G>(&self.join.peer)?.seat_token(self.seat.token.clone());
        let start = if self.join.spectate {
            Session::watch
        } else {
            Session::join
        };
        // A spectator must not hold on to a token that a restarted player may be looking for.
        let seat = Some(self.seat).filter(|_| !self.join.spectate);
        drive(
            Driver::new(start(self.transport, options)?, seat, self.output),
            &self.join.peer,
        )
    }
}

fn prepare(peer: &Peer) -> Result<(), Failure> {
    driver::catch_signals();
    if peer.headless {
        Ok(())
    } else {
        window::require_display()
    }
}

fn drive<G: Title>(driver: Driver<G>, peer: &Peer) -> Result<(), Failure> {
    if peer.headless {
        driver.run_headless()
    } else {
        window::show_session(driver)
    }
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

fn local_players(peer: &Peer) -> u8 {
    peer.local_players
        .unwrap_or(peer.names.len().clamp(1, u8::MAX.into()) as u8)
}

fn options<G: Title>(peer: &Peer) -> Result<Options<G>, Failure> {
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
    if peer.keyframes {
        options = options.keyframes();
    }
    let data = DataDir::new(peer.data_dir.as_deref());
    options = options.report_folder(data.report_folder());
    let by_default = || (!peer.headless).then(|| data.replay_path(G::ID));
    Ok(match peer.record.clone().or_else(by_default) {
        Some(path) => options.record(path),
        None => options,
    })
}
