//! Verifying the replay of a match of bots, beside the bare steps and checksums of that match.

use std::hint::black_box;
use std::io::{self, Write};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use samestep::replay::Replay;
use samestep::{
    Bot, Checksummer, Game, MAX_SEATS, Options, Phase, Presence, Room, Roster, Seat, Session,
    State, Step, Tick,
};
use samestep_benches::report::Report;
use samestep_benches::stopwatch::{medians, time};
use samestep_games::danmaku::{Danmaku, DanmakuBot};
use samestep_games::tank::{TankBot, TankWar};
use serde_json::json;

const SEED: u64 = 1;
/// A minute, which is less than a round of either game.
const TICKS: u32 = 3600;

type Inputs<G> = [<G as Game>::Input; MAX_SEATS];

/// Plays a match with no session, and returns its last checksum. It takes one on every tick.
fn play_bare<G: Game>(setup: &G::Setup, mut inputs_for: impl FnMut(&G, u32) -> Inputs<G>) -> u64 {
    let mut roster = Roster::default();
    Seat::all().for_each(|seat| roster.set(seat, Presence::Playing, 0));
    let mut game = G::start(setup, SEED).expect("the default setup is valid");
    let (mut events, mut checksummer, mut checksum) = (Vec::new(), Checksummer::new(), 0);
    for tick in 0..TICKS {
        let inputs = inputs_for(&game, tick);
        game.step(&mut Step::new(
            setup,
            Tick(tick),
            &roster,
            &inputs,
            &mut events,
        ));
        events.clear();
        checksum = black_box(checksummer.checksum(&game));
    }
    checksum
}

fn inputs_of_bots<G: Game, B: Bot<G>>(setup: &G::Setup) -> Vec<Inputs<G>> {
    let mut bots: Vec<B> = (0..MAX_SEATS as u64).map(B::new).collect();
    let mut log = Vec::new();
    play_bare::<G>(setup, |game, _| {
        let mut inputs = Inputs::<G>::default();
        for (seat, bot) in Seat::all().zip(&mut bots) {
            inputs[seat] = bot.play(game, setup, seat);
        }
        log.push(inputs);
        inputs
    });
    log
}

/// Passes on what a session records.
struct Tape(Sender<Vec<u8>>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Returns the file that a session records when it is given these inputs.
fn record<G: Game>(setup: &G::Setup, log: &[Inputs<G>]) -> Vec<u8> {
    let (sender, written) = channel();
    let options = Options::new()
        .players([""; MAX_SEATS])
        .input_delay(0)
        .record_with(move || Ok(Tape(sender.clone())));
    let room = Room::new(setup.duplicate()).seed(SEED).tick_limit(TICKS);
    let mut session = Session::<G>::local(room, options).expect("the game has eight seats");
    let (mut now, mut rows) = (Duration::ZERO, [(); MAX_SEATS].map(|()| log.iter()));
    while session.phase() != Phase::Closed {
        now += Duration::from_secs(1) / G::TICK_RATE;
        session
            .update(now, |player| {
                rows[player.seat]
                    .next()
                    .map(|row| row[player.seat])
                    .unwrap_or_default()
            })
            .expect("a local match has no peer to fail");
        session.notices().for_each(drop);
    }
    written.try_iter().flatten().collect()
}

fn measure<G: Game<Setup: Default>, B: Bot<G>>(report: &Report) {
    let setup = G::Setup::default();
    let log = inputs_of_bots::<G, B>(&setup);
    let replay = Replay::from_bytes(record::<G>(&setup, &log)).expect("the recording is whole");
    let verify = || replay.verify::<G>().expect("the replay holds").checksum;
    let bare = || play_bare::<G>(&setup, |_, tick| log[tick as usize]);
    assert_eq!(verify(), bare(), "both play the same match");

    let [verify, bare] = medians([
        Box::new(|| Some(time(verify).1)),
        Box::new(|| Some(time(bare).1)),
    ]);
    let (game, ratio) = (G::ID, verify / bare);
    report.line(
        &json!({"game": game, "ticks": TICKS, "verify_us": verify, "bare_us": bare, "ratio": ratio}),
        &format!("{game}, {TICKS} ticks: verified in {verify:.0} µs, {ratio:.2}× the bare steps and checksums"),
    );
}

fn main() {
    let report = Report::from_arguments();
    measure::<TankWar, TankBot>(&report);
    measure::<Danmaku, DanmakuBot>(&report);
}
