//! A large world in paged containers: what its repairs send, and what its keyframes store.

use samestep::replay::{Playback, Replay, ReplayError};
use samestep::{
    Game, List, Netcode, Notice, Options, PagedGrid, PagedList, Rng, Room, SetupError, State, Step,
    Tick, checksum,
};

use crate::replays::chunks::{self, KEYFRAME, PATCHED_KEYFRAME};
use crate::replays::{play_alone, straight_play, wander};
use crate::table::{PEER, Table, ms, rtt};

const MIB: u64 = 1 << 20;
/// Peer 1 goes wrong on this tick, if the world has such a cell of ore.
const FAULT: (Tick, usize) = (Tick(200), 777_777);

#[derive(State)]
struct Mine {
    /// Its length changes, which moves every page in the encoding.
    recent: List<u8, 7>,
    ore: PagedList<u64, { 8 << 20 }>,
    rock: PagedGrid<u8, 500, 500>,
}

impl Game for Mine {
    const ID: &'static str = "mine";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = true;
    /// The MiB of ore, which doesn't compress.
    type Setup = u8;
    type Input = u8;
    type Event = ();

    fn start(mib: &u8, seed: u64) -> Result<Self, SetupError> {
        let mut rng = Rng::new(seed);
        Ok(Self {
            recent: List::new(),
            ore: (0..u32::from(*mib) << 17).map(|_| rng.next_u64()).collect(),
            rock: PagedGrid::filled(500, 300, 9)?,
        })
    }

    /// Writes a page of ore, and another after each second.
    fn step(&mut self, step: &mut Step<'_, Self>) {
        if (PEER.get(), step.tick() + 1) == (Some(1), FAULT.0)
            && let Some(ore) = self.ore.get_mut(FAULT.1)
        {
            *ore ^= 1;
        }
        let second = step.tick().0 / 60;
        for (seat, input) in step.players() {
            if self.recent.push(input).is_err() {
                self.recent.clear();
            }
            let ore = &mut self.ore[second as usize * 1031];
            *ore = ore.wrapping_mul(31).wrapping_add(input.into());
            self.rock[(second as i32, seat.index() as i32)] ^= input;
        }
    }
}

fn mine(mib: u8, peers: u8) -> Room<Mine> {
    Room::new(mib).seed(1).peers(peers).tick_limit(300)
}

/// Plays past the fault, which `told` hear of. Returns the bytes that peer 1 takes in.
fn repair_bytes(mut table: Table<Mine>, told: &[usize]) -> u64 {
    let received = |table: &Table<Mine>| table.peers[1].session.stats().bytes_received;
    let before = received(&table);
    table.finish(0..3);
    for peer in told.iter().map(|&peer| &table.peers[peer]) {
        let desyncs = peer.notices.iter().filter_map(|notice| match notice {
            Notice::Desync(desync) => Some(desync),
            _ => None,
        });
        let [desync] = Vec::from_iter(desyncs)[..] else {
            panic!("{:?}", peer.notices);
        };
        assert_eq!((desync.tick, desync.fields.len()), (FAULT.0, 1));
        assert_eq!(desync.fields[0].path, "ore[777777]");
        assert!(peer.roster().is_empty() && !peer.notices.contains(&Notice::Dropped));
    }
    received(&table) - before
}

#[test]
fn a_repair_names_the_field_on_both_sides_and_sends_only_the_pages_that_differ() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let table = Table::playing(mine(10, 3).netcode(netcode), 3, rtt(60).loss(5));
        let bytes = repair_bytes(table, &[0, 1, 2]);
        assert!(bytes < MIB / 8, "{bytes}");
    }
}

#[test]
fn so_does_the_repair_of_a_carried_player() {
    let bytes = repair_bytes(Table::kept(mine(10, 3), rtt(60), false).filled(3), &[1]);
    assert!(bytes < MIB / 8, "{bytes}");
}

#[test]
#[ignore = "it writes and reads three reports of 128 MiB; .ci/run runs it"]
fn a_paged_state_of_64_mib_is_repaired_by_its_pages() {
    let bytes = repair_bytes(Table::playing(mine(64, 3), 3, rtt(60)), &[0, 1, 2]);
    assert!(bytes < MIB / 2, "{bytes}");
}

#[test]
fn a_newcomer_and_one_who_was_cut_off_agree_with_the_rest() {
    let mut table = Table::playing(mine(1, 3).tick_limit(600), 3, rtt(60).loss(5));
    table.join(Options::new());
    table.run_until(|table| table.peers[3].seat().is_some());
    table.set_offline(2, true);
    table.run(ms(3000));
    table.set_offline(2, false);
    table.finish(0..4);
    assert!((table.peers.iter()).all(|peer| peer.session.stats().desyncs == 0));
}

fn recording() -> Vec<u8> {
    let room = mine(1, 1).tick_limit(3100);
    play_alone(room, Options::new().keyframes(), wander)
}

#[test]
fn keyframes_store_the_pages_that_changed_and_a_seek_finds_the_rest() {
    let file = recording();
    let keyframes = (chunks::split(&file).into_iter())
        .filter(|(kind, _)| [KEYFRAME, PATCHED_KEYFRAME].contains(kind))
        .map(|(_, body)| body.len() / 4096);
    // Ten pages of ore, and one of rock.
    assert_eq!(Vec::from_iter(keyframes), [292, 11, 11, 11, 11]);
    let replay = Replay::from_bytes(file).unwrap();
    assert!(replay.info().keyframes == 5 && replay.verify::<Mine>().unwrap().is_complete);
    let seen = straight_play::<Mine>(&replay);
    let mut playback = Playback::<Mine>::unindexed(&replay).unwrap();
    for tick in [3000, 1250, 2400, 600, 1800] {
        playback.seek(Tick(tick)).unwrap();
        assert_eq!(checksum(playback.view().newest()), seen[tick as usize].0);
    }
}

#[test]
fn a_keyframe_that_points_at_other_bytes_is_found_out() {
    let chunks = chunks::split(&recording());
    let with_last_start = |change: fn(u32) -> u32| {
        let mut chunks = chunks.clone();
        let place = chunks::position(&chunks, PATCHED_KEYFRAME, 1);
        let start = &mut chunks[place].1.as_rchunks_mut::<8>().1.last_mut().unwrap()[..4];
        let changed = change(u32::from_le_bytes(start.try_into().unwrap()));
        start.copy_from_slice(&changed.to_le_bytes());
        Replay::from_bytes(chunks::seal(&chunks))
    };
    assert!(matches!(
        with_last_start(|start| start + (1 << 20)),
        Err(ReplayError::Damaged { .. })
    ));
    assert!(matches!(
        with_last_start(|start| start + 1).unwrap().verify::<Mine>(),
        Err(ReplayError::Mismatch(Tick(1800)))
    ));
}
