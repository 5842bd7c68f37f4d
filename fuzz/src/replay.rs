//! Replays, saved matches and desync reports, through everything that reads one.
//!
//! A file's checksums would stop nearly every change. So unless the input starts like a file, its
//! pieces are chunks, which are sealed first.

#[path = "../../engine/samestep/tests/session/replays/chunks.rs"]
#[expect(dead_code, reason = "it is shared with the engine's tests")]
pub mod chunks;

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use samestep::relay::{Transcript, round_of};
use samestep::replay::{Playback, Replay};
use samestep::testing::Monkey;
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Game, Options, Room, Seat, Session, Tick};

use crate::orders::{Order, Orders};
use crate::{piece, pieces};

/// A setup chooses the size of this game's state, and an export rightly takes 32 times as much.
type Tally = crate::tally::Tally<true, 60, 8, { 1 << 20 }>;

/// A host's recording with a keyframe, that of a late joiner, and a report.
static FILES: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let [early, late] = ["early", "late"].map(|name| folder.path().join(name));
    let network = MemoryNetwork::new(Conditions::default(), 1);
    let door = network.listen();
    let line = network.connect(door.address());
    let room = Room::<Tally>::new(3).peers(1).seed(1).tick_limit(630);
    let mut host = Session::host(door, room, Options::new().keyframes().record(&early)).unwrap();
    let mut joiner = Session::<Tally>::join(line, Options::new().record(&late)).unwrap();
    for frame in 0..800 {
        let now = Duration::from_millis(17) * frame;
        network.set_time(now);
        host.update(now, |_| (frame / 50) as u8).unwrap();
        if frame > 500 {
            joiner.update(now, |_| (frame / 7) as u8).unwrap();
        }
    }
    let report = include_bytes!("../../demo/tests/golden/report.replay");
    [
        fs::read(early).unwrap(),
        fs::read(late).unwrap(),
        report.into(),
    ]
});

/// A recording with commands, a profile and chat, and its saved match.
fn files_with_commands() -> [Vec<u8>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("orders");
    let deck = [3, 4].into_iter().collect();
    let options = Options::new().profile(&deck).record(&path);
    let mut session =
        Session::local(Room::<Orders>::new(3).seed(1).tick_limit(40), options).unwrap();
    for frame in 0..60 {
        session
            .update(Duration::from_millis(17) * frame, |_| 1)
            .unwrap();
        if frame % 10 == 5 && frame < 30 {
            session
                .send_command(0, &Order::new(0, frame / 10, 20))
                .unwrap();
            session.say("go").unwrap();
        }
    }
    [
        fs::read(path).unwrap(),
        session.save().unwrap().as_bytes().to_vec(),
    ]
}

pub fn feed(data: &[u8]) -> bool {
    let file = if data.starts_with(b"SS") {
        data.to_vec()
    } else {
        chunks::seal(&Vec::from_iter(
            pieces(data).map(|(kind, body)| (kind, body.to_vec())),
        ))
    };
    _ = round_of(&file);
    let Ok(replay) = Replay::from_bytes(file) else {
        return false;
    };
    _ = Transcript::of(&replay).map(|transcript| transcript.ticks());
    match replay.info().game.id == <Orders>::ID {
        true => read::<Orders>(&replay),
        false => read::<Tally>(&replay),
    }
    true
}

fn read<G: Game<Input = u8>>(replay: &Replay) {
    let (first, last) = (replay.info().first_tick, replay.info().last_tick);
    let play = |mut session: Session<G>| {
        (0..3).for_each(|frame| _ = session.update(Duration::from_millis(40) * frame, |_| 1));
    };
    if let Ok(room) = Room::resume(replay) {
        _ = Session::local(room, Options::new().bot::<Monkey>()).map(play);
    }
    _ = replay.verify::<G>();
    _ = replay.diff::<G>(&Replay::from_bytes(FILES[0].clone()).unwrap());
    if let Ok(export) = replay.export::<G>(last - 20..Tick(u32::MAX), |_| {}) {
        _ = serde_json::to_vec(&export);
    }
    if let Ok(mut playback) = Playback::<G>::unindexed(replay) {
        playback.index(100);
        for (frame, tick) in (0..).zip([last, first + 5, last - 5]) {
            _ = playback.seek(tick);
            _ = playback.update(Duration::from_millis(40) * frame);
            _ = (playback.players(), playback.view().tick());
        }
        let (seat, options) = (Seat::new(0).unwrap(), Options::new().bot::<Monkey>());
        _ = playback.save();
        _ = playback.take_over(seat, options).map(play);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let unsealed = |file: &Vec<u8>| {
        (chunks::split(file)
            .iter()
            .flat_map(|(kind, body)| piece(*kind, body)))
        .collect()
    };
    let files = [&FILES[..], &files_with_commands()].concat();
    files.iter().map(unsealed).chain(files.clone()).collect()
}
