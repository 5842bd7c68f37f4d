//! Leaving, crashing, coming back and coming late.

use samestep::RosterChange::{Away, Back, Joined, Left};
use samestep::testing::Monkey;
use samestep::{Error, Netcode, Notice, Options, Phase, Room, SeatToken, Session};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

#[test]
fn a_leave_reaches_players_and_a_spectator_on_the_same_tick() {
    let mut table = Table::playing(room(3, 400), 3, rtt(100).loss(5));
    let spectator = table.watch();
    table.run(ms(2000));
    table.peers[1].session.leave();
    assert_eq!(table.finish([0, 2, spectator]).scores[1], None);
    assert_eq!(table.peers[0].changes(), [(1, Left)]);
    assert!(
        [2, spectator]
            .iter()
            .all(|&peer| table.peers[peer].roster() == table.peers[0].roster())
    );
    assert!(
        !table.peers[1].replays()[0]
            .verify::<Tally>()
            .unwrap()
            .is_complete
    );
}

#[test]
fn a_restarted_player_has_the_same_seat_and_score() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut table = Table::playing(room(3, 600).netcode(netcode), 3, rtt(100).loss(5));
        table.peers[1].is_running = false;
        table.run(ms(2000));
        let score = table.peers[0].session.view().unwrap().confirmed().sums[1];
        let token = SeatToken::from_bytes(&table.peers[1].session.seat_token().to_bytes()).unwrap();
        let restarted = table.join(Options::new().seat_token(token));
        table.is_restless = false;
        assert_eq!(table.finish([0, 2, restarted]).scores[1], Some(score));
        assert!(score > 0 && table.peers[restarted].seat() == Some(1));
        assert_eq!(table.peers[2].changes(), [(1, Away), (1, Back)]);
    }
}

#[test]
fn a_session_keeps_its_token_in_the_folder_that_it_came_from() {
    let folder = tempfile::tempdir().unwrap();
    let token = SeatToken::open(folder.path()).unwrap();
    let at_first = token.to_bytes();
    let mut table = Table::playing(room(2, 600), 2, rtt(50));
    let third = table.join(Options::new().seat_token(token));
    table.run(ms(2000));
    let latest = table.peers[third].session.seat_token().to_bytes();
    // The file's thread doesn't run in virtual time. Dropping the session waits for it.
    drop(table);
    let stored = std::fs::read(folder.path().join("seat-1.token")).unwrap();
    assert_ne!(stored, at_first, "it has learnt where the others are");
    assert_eq!(stored, latest);
}

#[test]
fn a_kept_seat_is_not_given_to_anyone_without_its_token() {
    let mut table = Table::playing(room(2, 600).capacity(2), 2, rtt(50));
    table.peers[1].is_running = false;
    table.run(ms(2000));
    let impostor = table.join(Options::new().players(["Player 2"]));
    table.finish([0]);
    assert!(matches!(
        table.peers[impostor].error,
        Some(Error::Full { .. })
    ));
    assert_eq!(table.peers[0].changes(), [(1, Away)]);
}

#[test]
fn a_token_does_not_unseat_its_running_holder() {
    let mut table = Table::playing(room(2, 600), 2, rtt(50));
    let twin = table.join(Options::new().seat_token(table.peers[1].session.seat_token().clone()));
    table.finish(0..2);
    assert_eq!(
        (&table.peers[twin].error, table.peers[0].roster()),
        (&Some(Error::SeatInUse), vec![])
    );
}

#[test]
fn the_others_and_the_hosts_bots_play_on_when_it_quits_or_crashes() {
    for (is_polite, change) in [(true, Left), (false, Away)] {
        let options = || Options::new().bot::<Monkey>();
        let mut table = Table::host(room(3, 600).bots(1), rtt(100).loss(5), options());
        (0..2).for_each(|_| _ = table.join(options()));
        table.run_until(|table| table.peers[0].tick() > 60);
        table.peers[0].session.leave();
        table.peers[0].is_running = is_polite;
        table.run(ms(3000));
        let (bot_score, late) = (
            table.peers[1].session.view().unwrap().confirmed().sums[3],
            table.join(options()),
        );
        assert!(table.finish([1, 2, late]).scores[3] > Some(bot_score));
        assert_eq!(table.peers[1].changes()[0], (0, change));
    }
}

#[test]
fn a_seat_that_changes_hands_is_empty_in_between() {
    let mut table = Table::playing(room(2, 400), 2, rtt(20));
    let late = table.join(Options::new());
    table.run(ms(60));
    table.peers[1].session.leave();
    table.finish([0, late]);
    let roster = table.peers[0].roster();
    assert_eq!(table.peers[0].changes(), [(1, Left), (1, Joined)]);
    assert!(roster[0].0 < roster[1].0);
}

#[test]
fn a_suspended_peer_holds_nobody_up_and_catches_up_on_return() {
    for sleeper in [0, 2] {
        let mut table = Table::playing(room(3, 3000), 3, rtt(100));
        table.peers[sleeper].is_running = false;
        table.run(ms(30_000));
        assert!(table.peers[1].tick() > 1750);
        table.peers[sleeper].is_running = true;
        table.run(ms(3000));
        assert!(table.peers[sleeper].tick().abs_diff(table.peers[1].tick()) <= 2);
        table.finish(0..3);
        assert_eq!(
            table.peers[1].changes(),
            [(sleeper as u8, Away), (sleeper as u8, Back)]
        );
        // It adopted the others' history, so its recording has no hole.
        let replays = table.peers[sleeper].replays();
        assert_eq!((replays.len(), replays[0].info().first_tick.0), (1, 0));
    }
}

#[test]
fn joining_an_hour_in_costs_what_it_does_after_a_minute() {
    let [(early_time, early_bytes), (late_time, late_bytes)] = [1, 60].map(|minutes| {
        let mut table = Table::host(room(1, 300_000), rtt(100), Options::new());
        table.frame = ms(200);
        table.run(ms(minutes * 60_000));
        table.frame = ms(4);
        let (before, late) = (
            table.peers[0].session.stats().bytes_sent,
            table.join(Options::new()),
        );
        let time = table.run_until(|table| table.peers[late].session.phase() == Phase::Playing);
        assert!(u64::from(table.peers[late].tick()) >= minutes * 3590);
        (time, table.peers[0].session.stats().bytes_sent - before)
    });
    assert!(
        late_time <= early_time + ms(50) && late_bytes <= early_bytes * 11 / 10,
        "{early_bytes} {late_bytes}"
    );
}

#[test]
fn a_snapshot_of_300_kb_arrives_through_loss() {
    let mut table = Table::<Tally>::playing(
        Room::new(300_000).peers(2).tick_limit(600),
        2,
        rtt(100).loss(10),
    );
    let late = table.join(Options::new());
    table.finish(0..3);
    assert_eq!(table.peers[0].changes(), [(2, Joined)]);
    assert!(table.peers[late].replays()[0].info().first_tick.0 >= 60);
}

#[test]
fn where_the_game_allows_no_late_entry_a_newcomer_watches_and_plays_the_next_round() {
    let mut table =
        Table::<Tally<false>>::playing(Room::new(0).tick_limit(300).rounds(2), 2, rtt(100).loss(5));
    let late = table.join(Options::new());
    table.run(ms(2000));
    assert_eq!(table.peers[late].session.phase(), Phase::Watching);
    table.finish(0..3);
    let seat = |notice: &Notice<_>| {
        if let Notice::Started { seat, .. } = notice {
            Some(seat.map(|seat| seat.number()))
        } else {
            None
        }
    };
    assert_eq!(
        table.peers[late]
            .notices
            .iter()
            .filter_map(seat)
            .collect::<Vec<_>>(),
        [None, Some(2)]
    );
    assert_eq!(table.peers[late].outcomes(), table.peers[0].outcomes());
}

#[test]
fn a_token_finds_the_room_when_the_address_that_was_joined_is_dead() {
    let mut table = Table::playing(room(4, 900), 4, rtt(50));
    for peer in [0, 3] {
        table.peers[peer].is_running = false;
        table.run(ms(2000));
    }
    let options = Options::new().seat_token(table.peers[3].session.seat_token().clone());
    let restarted = table.add(
        table.network.connect(table.peers[0].address),
        options,
        Session::join,
    );
    table.finish([1, 2, restarted]);
    assert_eq!(table.peers[restarted].seat(), Some(3));
}

#[test]
fn a_crashed_host_gets_its_seat_back_by_joining_its_own_address() {
    let mut table = Table::playing(room(3, 600), 3, rtt(50));
    table.peers[0].is_running = false;
    let options = Options::new().seat_token(table.peers[0].session.seat_token().clone());
    let restarted = table.add(
        table.network.connect(table.peers[0].address),
        options,
        Session::join,
    );
    table.finish([1, 2, restarted]);
    assert_eq!(table.peers[1].changes(), [(0, Away), (0, Back)]);
}
