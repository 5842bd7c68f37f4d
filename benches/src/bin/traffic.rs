//! Bytes and packets on each link at a round trip of 100 ms, beside stock GGRS, for a 4-byte input
//! whose 16-bit aim is random on every tick. The mean number of unconfirmed ticks shows how fast
//! each recovers from loss.

use std::time::{Duration, Instant};

use ggrs::{GgrsRequest, PlayerType, SessionBuilder, SessionState};
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Game, Options, Phase, Rng, Room, Session, SetupError, State, Step};
use samestep_benches::report::Report;
use samestep_benches::wire::Wire;
use serde_json::json;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const ONE_WAY_FRAMES: u32 = 3;
const FRAMES: u32 = 600;
const WINDOW: u32 = 16;

/// Buttons, which change five times a second, and the aim.
type Input = (u16, u16);

fn input(frame: u32, rng: &mut Rng) -> Input {
    ((frame / 12 % 64) as u16, rng.next_u32() as u16)
}

struct Figures {
    /// Bytes and packets of all peers.
    sent: [u64; 2],
    /// Summed over peers and frames.
    unconfirmed: u64,
}

#[derive(State)]
struct Aiming(u16);

impl Game for Aiming {
    const ID: &'static str = "aiming";
    const RULES_VERSION: u32 = 1;
    type Setup = ();
    type Input = Input;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.0 = step
            .players()
            .fold(self.0, |mix, (_, (buttons, aim))| mix ^ buttons ^ aim);
    }
}

impl ggrs::Config for Aiming {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = usize;
}

fn ours(players: usize, loss: u32) -> Result<Figures, samestep::Error> {
    let conditions = Conditions::default().rtt(FRAME * 2 * ONE_WAY_FRAMES);
    let network = MemoryNetwork::new(conditions, 1);
    let (door, options) = (network.listen(), || {
        Options::<Aiming>::new()
            .input_delay(0)
            .prediction_window(WINDOW)
    });
    let mut sessions = (1..players)
        .map(|_| Session::join(network.connect(door.address()), options()))
        .collect::<Result<Vec<_>, _>>()?;
    sessions.push(Session::host(
        door,
        Room::new(()).peers(players as u8),
        options(),
    )?);
    let (mut frames, mut rng) = (0.., Rng::new(1));
    let mut play = |sessions: &mut [Session<Aiming>]| {
        let frame = frames.next().unwrap_or(0);
        network.set_time(FRAME * frame);
        sessions
            .iter_mut()
            .try_for_each(|session| session.update(FRAME * frame, |_| input(frame, &mut rng)))
    };
    while sessions.iter().any(|session| {
        session.phase() != Phase::Playing || session.view().is_none_or(|view| view.tick().0 < 120)
    }) {
        play(&mut sessions)?;
    }
    network.set_conditions(conditions.loss(loss));
    let sent = |sessions: &[Session<Aiming>]| {
        let all = sessions.iter().map(Session::stats);
        all.fold([0; 2], |[bytes, packets], stats| {
            [bytes + stats.bytes_sent, packets + stats.packets_sent]
        })
    };
    let (before, mut unconfirmed) = (sent(&sessions), 0);
    for _ in 0..FRAMES {
        play(&mut sessions)?;
        unconfirmed += sessions
            .iter()
            .filter_map(Session::view)
            .map(|view| u64::from(view.tick().since(view.confirmed_tick())))
            .sum::<u64>();
    }
    let after = sent(&sessions);
    Ok(Figures {
        sent: [0, 1].map(|index| after[index] - before[index]),
        unconfirmed,
    })
}

fn stock(players: usize, loss: u32) -> Result<Figures, ggrs::GgrsError> {
    let wire = Wire::new(players, ONE_WAY_FRAMES);
    let start = |own: usize| {
        let mut builder = SessionBuilder::<Aiming>::new()
            .with_num_players(players)?
            .with_max_prediction_window(WINDOW as usize);
        for player in 0..players {
            builder = builder.add_player(
                if player == own {
                    PlayerType::Local
                } else {
                    PlayerType::Remote(player)
                },
                player,
            )?;
        }
        builder.start_p2p_session(wire.socket(own))
    };
    let mut sessions = (0..players).map(start).collect::<Result<Vec<_>, _>>()?;
    while sessions
        .iter()
        .any(|session| session.current_state() != SessionState::Running)
    {
        wire.next_frame();
        sessions
            .iter_mut()
            .for_each(|session| session.poll_remote_clients());
    }
    wire.start_meter(loss);
    let (began, mut rng, mut unconfirmed) = (Instant::now(), Rng::new(1), 0);
    for frame in 0..FRAMES {
        // GGRS's timers read the real clock.
        std::thread::sleep((FRAME * frame).saturating_sub(began.elapsed()));
        wire.next_frame();
        for (own, session) in sessions.iter_mut().enumerate() {
            session.add_local_input(own, input(frame, &mut rng))?;
            for request in session.advance_frame()? {
                if let GgrsRequest::SaveGameState { cell, frame } = request {
                    cell.save(frame, None, None);
                }
            }
            unconfirmed += (session.current_frame() - 1 - session.confirmed_frame()) as u64;
        }
    }
    Ok(Figures {
        sent: wire.sent(),
        unconfirmed,
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let report = Report::from_arguments();
    for (players, loss) in [(2, 0), (8, 0), (2, 20), (8, 20)] {
        for (engine, figures) in [
            ("samestep", ours(players, loss)?),
            ("ggrs", stock(players, loss)?),
        ] {
            let link_seconds = (players * (players - 1)) as f64 * (FRAME * FRAMES).as_secs_f64();
            let [bytes, packets] = figures.sent.map(|total| total as f64 / link_seconds);
            let unconfirmed = figures.unconfirmed as f64 / f64::from(FRAMES) / players as f64;
            report.line(
                &json!({
                    "engine": engine, "players": players, "loss_percent": loss,
                    "bytes_per_link_second": bytes, "packets_per_link_second": packets, "unconfirmed_ticks": unconfirmed,
                }),
                &format!("{engine:>8}, {players} players, {loss:>2}% loss: {bytes:.0} B/s, {packets:.0} packets/s, {unconfirmed:.2} ticks unconfirmed"),
            );
        }
    }
    Ok(())
}
