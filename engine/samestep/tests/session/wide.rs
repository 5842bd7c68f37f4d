//! Rooms of more than eight.

use samestep::replay::{Playback, Replay};
use samestep::testing::{Monkey, Simulation, SyncTest};
use samestep::{
    Error, Netcode, Notice, Options, Outcome, Phase, Room, RosterChange, Session, Tick, WideSeat,
};

use crate::table::{Table, ms, rtt};
use crate::tally::Tally;

type Crowd = Tally<true, 60, 128>;

fn room(peers: u8, ticks: u32) -> Room<Crowd> {
    Room::new(0).seed(1).peers(peers).tick_limit(ticks)
}

/// All join at once, and the round is a second old.
fn playing(room: Room<Crowd>, peers: usize, loss: u32) -> Table<Crowd> {
    let mut table = Table::host(room, rtt(100).loss(loss), Options::new().bot::<Monkey>());
    table.frame = ms(16);
    (1..peers).for_each(|_| _ = table.join(Options::new().bot::<Monkey>()));
    table.run_until(|table| table.peers.iter().all(|peer| peer.tick() >= 60));
    table
}

fn members(table: &Table<Crowd>, by: usize) -> Vec<u8> {
    let players = table.peers[by].session.players();
    let members = players
        .iter()
        .filter(|it| !it.is_carried && !it.is_bot && !it.is_away);
    members.map(|player| player.wide_seat.number()).collect()
}

fn peer_in(table: &Table<Crowd>, seat: u8) -> usize {
    (table
        .peers
        .iter()
        .position(|peer| peer.seat() == Some(seat)))
    .unwrap()
}

#[test]
fn a_room_of_128_fills_at_once_turns_the_next_away_and_ends_on_one_result() {
    let mut table = playing(room(128, 300), 128, 2);
    assert!(table.now < ms(6000), "{:?}", table.now);
    assert_eq!(members(&table, 100).len(), 8);
    let extra = table.join(Options::new());
    let outcome = table.finish(0..128);
    assert!(matches!(
        table.peers[extra].error,
        Some(Error::Full { taken: 128, .. })
    ));
    assert_eq!(
        outcome
            .wide_scores()
            .filter(|&(_, score)| score > 0)
            .count(),
        128
    );
    assert_eq!(
        samestep::from_bytes::<Outcome>(&samestep::to_bytes(&outcome)),
        Ok(outcome)
    );
}

#[test]
fn the_others_play_on_when_the_host_crashes_and_a_carried_player_takes_its_place() {
    for (netcode, longest) in [(Netcode::Rollback, 100), (Netcode::Lockstep, 1000)] {
        let mut table = playing(room(24, 900).netcode(netcode).bots(20), 24, 0);
        table.run(ms(5000));
        assert!(
            table
                .peers
                .iter()
                .all(|peer| peer.session.trouble().is_none())
        );
        table.peers[0].is_running = false;
        let freeze = table.freezes(ms(4000)).into_iter().skip(1).max().unwrap();
        assert!(freeze <= ms(longest), "{netcode:?} {freeze:?}");
        assert_eq!(members(&table, 23).len(), 8);
        assert_eq!(table.finish(1..24).wide_scores().count(), 44);
        for peer in &table.peers[1..] {
            assert_eq!(peer.changes(), [(0, RosterChange::Away)]);
        }
    }
}

#[test]
fn players_join_late_leave_and_come_back_while_a_spectator_watches() {
    let mut table = playing(room(12, 900), 12, 5);
    let (crashed, leaving) = (peer_in(&table, 10), peer_in(&table, 9));
    let (late, spectator) = (table.join(Options::new()), table.watch());
    table.run_until(|table| table.peers[late].seat() == Some(12));
    table.peers[crashed].is_running = false;
    table.peers[leaving].session.leave();
    table.run(ms(3000));
    let back =
        table.join(Options::new().seat_token(table.peers[crashed].session.seat_token().clone()));
    table.finish([0, late, spectator, back]);
    assert_eq!(table.peers[back].seat(), Some(10));
    use RosterChange::*;
    assert_eq!(
        table.peers[0].changes(),
        [(12, Joined), (9, Left), (10, Away), (10, Back)]
    );
    let started = table.peers[late]
        .notices
        .iter()
        .find_map(|notice| match notice {
            Notice::Started {
                seat, wide_seat, ..
            } => seat.zip(*wide_seat),
            _ => None,
        });
    assert_eq!(
        started.map(|(seat, wide)| (seat.number(), wide.number())),
        Some((4, 12))
    );
}

#[test]
fn the_lobby_shows_everyone_each_pick_and_waits_for_the_last() {
    let options = || Options::new().wait_in_lobby();
    let mut table = Table::host(room(12, 60).rounds(2), rtt(50), options());
    (1..12).for_each(|_| _ = table.join(options()));
    table.run_until(|table| {
        table
            .peers
            .iter()
            .all(|peer| peer.session.players().len() == 12)
    });
    let (last, other) = (peer_in(&table, 11), peer_in(&table, 10));
    for round in 1..=2 {
        table.peers[last].session.set_pick(0, round);
        (0..12).for_each(|peer| table.peers[peer].session.set_ready(peer != last));
        table.run(ms(1500));
        let seen = table.peers[other].session.players();
        assert!(seen[..11].iter().all(|player| player.is_ready));
        assert_eq!((seen[11].is_ready, seen[11].pick), (false, round));
        assert_eq!(table.peers[other].session.phase(), Phase::Lobby);
        table.peers[last].session.set_ready(true);
        table.run_until(|table| {
            table
                .peers
                .iter()
                .all(|peer| peer.outcomes().len() == usize::from(round))
        });
        assert_eq!(
            table.peers[other].session.view().unwrap().confirmed().picks[11],
            round
        );
    }
}

#[test]
fn a_carried_player_who_goes_before_the_first_round_frees_its_seat_and_the_rest_go_with_the_host() {
    let mut table = Table::host(room(20, 60), rtt(50), Options::new());
    (1..11).for_each(|_| _ = table.join(Options::new()));
    table.run_until(|table| {
        table
            .peers
            .iter()
            .all(|peer| peer.session.players().len() == 11)
    });
    let (gone, carried) = (peer_in(&table, 10), peer_in(&table, 9));
    table.peers[gone].is_running = false;
    table.run_until(|table| table.peers[carried].session.missing_peers() == 10);
    assert_eq!(table.peers[carried].session.players().len(), 10);
    table.peers[0].session.leave();
    table.run_to_end();
    assert_eq!(table.peers[carried].error, Some(Error::HostLeft));
}

#[test]
fn a_desync_in_any_seat_is_named_and_repaired() {
    for seat in [3, 11] {
        let simulation = Simulation::new(room(12, 400)).conditions(rtt(100));
        let report = simulation
            .fault(format!("desync:{seat}@200").parse().unwrap())
            .run(1)
            .unwrap();
        assert_eq!(report.failure, None);
        assert_eq!(report.desyncs[0].wide_seats, WideSeat::new(seat).as_slice());
        assert_eq!(report.desyncs[0].fields.len(), 1);
    }
}

#[test]
fn a_replay_of_128_has_format_2_and_can_be_compared_and_taken_over() {
    let record = |options: Options<Crowd>| {
        let mut table = Table::host(room(1, 200).bots(127), rtt(0), options);
        table.finish([0]);
        let path = table.peers[0]
            .notices
            .iter()
            .find_map(|notice| match notice {
                Notice::Recording(path) => Some(path),
                _ => None,
            });
        std::fs::read(path.unwrap()).unwrap()
    };
    struct Contrary(Monkey);
    impl samestep::Bot<Crowd> for Contrary {
        fn new(seed: u64) -> Self {
            Self(<Monkey as samestep::Bot<Crowd>>::new(seed))
        }

        fn play(&mut self, game: &Crowd, setup: &u32, seat: samestep::Seat) -> u8 {
            self.0.play(game, setup, seat)
        }

        fn play_wide(&mut self, game: &Crowd, setup: &u32, seat: WideSeat) -> u8 {
            self.0.play_wide(game, setup, seat) ^ u8::from(seat.number() == 99)
        }
    }
    let bytes = record(Options::new().bot::<Monkey>());
    assert_eq!(bytes[8..10], [2, 0]);
    let [replay, other] =
        [bytes, record(Options::new().bot::<Contrary>())].map(|it| Replay::from_bytes(it).unwrap());
    assert_eq!(replay.info().players[127].wide_seat.number(), 127);
    let found = replay.diff::<Crowd>(&other).unwrap().unwrap();
    assert_eq!(found.wide_seat, WideSeat::new(99));

    let mut playback = Playback::<Crowd>::new(&replay).unwrap();
    playback.seek(Tick(100)).unwrap();
    let session =
        playback.take_over_wide(WideSeat::new(77).unwrap(), Options::new().bot::<Monkey>());
    let local = session
        .unwrap()
        .players()
        .into_iter()
        .find(|player| player.is_local);
    assert_eq!(local.map(|player| player.wide_seat), WideSeat::new(77));
}

#[test]
fn a_sync_test_plays_every_seat() {
    let report = SyncTest::<Crowd>::new(0).ticks(50).run(1).unwrap();
    assert_eq!((report.desync, report.ticks), (None, Tick(50)));
}

#[test]
fn a_room_that_waits_for_everyone_has_at_most_eight_seats() {
    let open = |room| Session::<Crowd>::local(room, Options::new()).map(drop);
    assert_eq!(open(room(1, 9).wait_for_everyone()), Ok(()));
    let error = open(room(1, 9).wait_for_everyone().capacity(9)).unwrap_err();
    assert!(error.to_string().contains("waits for everyone"), "{error}");
}
