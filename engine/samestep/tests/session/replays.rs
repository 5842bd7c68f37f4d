//! Recording, reading and playing back.

pub mod chunks;
mod comparing;
mod forgeries;
mod reports;
mod seeking;

use std::io;
use std::time::Duration;

use samestep::replay::{Playback, Replay, ReplayError};
use samestep::{Error, Game, Notice, Options, Phase, Room, Session};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;
pub use seeking::straight_play;

/// A recording of 200 ticks in which a player leaves.
fn recording() -> Vec<u8> {
    let mut table = Table::playing(room(2, 200), 2, rtt(50));
    table.peers[1].session.leave();
    table.finish([0]);
    let path = |notice: &Notice<_>| {
        if let Notice::Recording(path) = notice {
            Some(path.clone())
        } else {
            None
        }
    };
    std::fs::read(table.peers[0].notices.iter().find_map(path).unwrap()).unwrap()
}

/// Inputs that change several times a second.
pub fn wander(tick: u32) -> u8 {
    (tick / 7 * 31) as u8
}

/// The recording of a local round, whose players give `input` of each tick.
pub fn play_alone<G: Game<Input = u8>>(
    room: Room<G>,
    options: Options<G>,
    input: impl Fn(u32) -> u8,
) -> Vec<u8> {
    play_out(options, |options| Session::local(room, options), input)
}

fn play_out<G: Game<Input = u8>>(
    options: Options<G>,
    start: impl FnOnce(Options<G>) -> Result<Session<G>, Error>,
    input: impl Fn(u32) -> u8,
) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let writer = file.reopen().unwrap();
    let mut session = start(options.record_with(move || writer.try_clone())).unwrap();
    let mut now = Duration::ZERO;
    while session.phase() != Phase::Closed {
        let tick = session.view().map_or(0, |view| view.tick().0);
        now += ms(16);
        session.update(now, |_| input(tick)).unwrap();
    }
    std::fs::read(file).unwrap()
}

#[test]
fn a_file_cut_at_any_byte_plays_its_whole_chunks() {
    let (bytes, mut reached) = (recording(), None);
    for length in 1..=bytes.len() {
        match Replay::from_bytes(bytes[..length].to_vec()) {
            Err(error) => assert!(matches!(error, ReplayError::NoHeader) && reached.is_none()),
            Ok(replay) => {
                let verified = replay.verify::<Tally>().unwrap();
                assert!(
                    Some(verified.ticks) >= reached
                        && verified.is_complete == (length == bytes.len())
                );
                reached = Some(verified.ticks);
            }
        }
    }
    assert_eq!(reached.unwrap().0, 200);
}

#[test]
fn any_changed_byte_is_an_error() {
    let bytes = recording();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 0x10;
        match (index, Replay::from_bytes(changed).err()) {
            (0..8, Some(ReplayError::NotAReplay))
            | (8..10, Some(ReplayError::NewerFormat(_)))
            | (10.., Some(ReplayError::Damaged { .. })) => {}
            (_, error) => panic!("byte {index}: {error:?}"),
        }
    }
    assert!(matches!(
        Replay::from_bytes(Vec::new()),
        Err(ReplayError::Empty)
    ));
}

#[test]
fn a_running_match_is_on_disk_up_to_less_than_a_second_ago() {
    // Written in place, because the recorder's own thread doesn't run in virtual time.
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_owned();
    let mut table = Table::host(room(3, 600), rtt(250).loss(5), Options::new());
    table.join(Options::new());
    let peer = table.add(table.knock(), Options::new(), |transport, options| {
        Session::join(
            transport,
            options.record_with(move || std::fs::File::create(&path)),
        )
    });
    table.run_until(|table| table.peers[peer].tick() >= 60);
    for _ in 0..50 {
        table.run(ms(70));
        let recorded = Replay::open(file.path()).unwrap().info().last_tick;
        assert!(table.peers[peer].tick() - recorded.0 < 60);
    }
}

#[test]
fn playback_runs_at_its_speed_and_gives_the_confirmed_events() {
    let replay = Replay::from_bytes(recording()).unwrap();
    let mut playback = Playback::<Tally>::new(&replay).unwrap();
    let mut now = Duration::ZERO;
    playback.update(now).unwrap();
    for (speed, tick, players) in [(100, 30, 2), (0, 30, 2), (400, 150, 1), (400, 200, 1)] {
        playback.set_speed(speed);
        for _ in 0..50 {
            now += ms(10);
            playback.update(now).unwrap();
        }
        assert_eq!(
            (
                playback.view().tick().0,
                playback.players().len(),
                playback.is_at_end()
            ),
            (tick, players, tick == 200)
        );
    }
    assert_eq!(
        samestep::checksum(playback.view().newest()),
        replay.info().outcome.as_ref().unwrap().checksum
    );
    assert!(playback.notices().count() > 5);
}

#[test]
fn a_full_disk_is_reported_once_and_the_match_goes_on() {
    let options = Options::new().record_with(|| Ok(io::Cursor::new([0; 150])));
    let mut session = Session::local(room(1, 600), options).unwrap();
    let (mut now, mut notices) = (Duration::ZERO, Vec::new());
    while session.phase() != Phase::Closed {
        now += ms(50);
        session.update(now, |_| 0).unwrap();
        notices.extend(session.notices());
    }
    assert!(
        matches!(
            notices[..],
            [
                Notice::Started { .. },
                Notice::RecordingFailed(_),
                Notice::Finished(_)
            ]
        ),
        "{notices:?}"
    );
}
