//! Large states on real lines, and rounds that end while a peer is out of touch.

use samestep::RosterChange::{Away, Back, Joined};
use samestep::transport::Conditions;
use samestep::{Error, Notice, Options, Phase, Room, Session};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

#[test]
fn four_megabytes_reach_a_joiner_in_three_and_a_half_seconds() {
    let mut table =
        Table::<Tally>::playing(Room::new(4_000_000).peers(1).tick_limit(400), 1, rtt(120));
    let line = Conditions::default().bandwidth(40_000_000);
    table.network.set_uplink(table.peers[0].address, line);
    table.frame = ms(16);
    let late = table.join(Options::new());
    let waited = table.run_until(|table| table.peers[late].session.view().is_some());
    println!("{waited:?}");
    assert!(waited <= ms(3500), "{waited:?}");
    table.finish(0..2);
}

#[test]
fn three_joiners_behind_a_narrow_uplink_are_slow_and_nobody_else_notices() {
    let mut table =
        Table::<Tally>::playing(Room::new(200_000).peers(3).tick_limit(3600), 3, rtt(100));
    let line = Conditions::default().bandwidth(360_000).buffer(64_000);
    table.network.set_uplink(table.peers[0].address, line);
    table.frame = ms(16);
    (0..3).for_each(|_| _ = table.join(Options::new()));
    table.finish(0..6);
    let mut changes = table.peers[1].changes();
    changes.sort_by_key(|&(seat, _)| seat);
    assert_eq!(changes, [(3, Joined), (4, Joined), (5, Joined)]);
    for peer in &table.peers[..3] {
        assert!(
            peer.session.stats().longest_stall < ms(200),
            "{:?}",
            peer.session.stats()
        );
    }
}

#[test]
fn a_restarted_player_finds_its_own_match_and_not_the_one_that_the_host_split_off() {
    let mut table = Table::playing(room(4, 2400).grace(ms(2000)), 4, rtt(100));
    table.set_cut(&[0], &[1, 2, 3], true);
    table.run_until(|table| table.peers[0].notices.contains(&Notice::Split));
    table.peers[3].is_running = false;
    let options = Options::new().seat_token(table.peers[3].session.seat_token().clone());
    let restarted = table.add(
        table.network.connect(table.peers[0].address),
        options,
        Session::join,
    );
    table.finish([1, 2, restarted]);
    assert_eq!(table.peers[1].changes(), [(0, Away), (3, Away), (3, Back)]);
}

#[test]
fn a_player_is_told_when_only_a_match_that_split_from_its_own_is_left() {
    let mut table = Table::playing(room(3, 2400).grace(ms(2000)), 3, rtt(100));
    table.set_cut(&[0], &[1, 2], true);
    table.run_until(|table| table.peers[0].notices.contains(&Notice::Split));
    (table.peers[1].is_running, table.peers[2].is_running) = (false, false);
    let restarted =
        table.join(Options::new().seat_token(table.peers[2].session.seat_token().clone()));
    table.finish([0, restarted]);
    assert!(table.peers[restarted].notices.contains(&Notice::Split));
}

#[test]
fn a_player_gets_into_a_match_that_split_off_and_has_had_fewer_epochs() {
    let mut table = Table::playing(room(3, 3600).grace(ms(4000)), 3, rtt(100));
    table.set_cut(&[0], &[1, 2], true);
    table.run_until(|table| table.peers[0].notices.contains(&Notice::Split));
    for _ in 0..2 {
        table.run(ms(3000));
        table.set_cut(&[1], &[2], true);
        table.run(ms(2500));
        table.set_cut(&[1], &[2], false);
    }
    let is_drop = |notice: &&Notice<_>| **notice == Notice::Dropped;
    table.run_until(|table| table.peers[2].notices.iter().filter(is_drop).count() == 2);
    table.peers[1].is_running = false;
    table.set_cut(&[0], &[2], false);
    table.finish([0, 2]);
    assert_eq!(table.peers[0].changes().last(), Some(&(2, Back)));
}

#[test]
fn a_dropped_player_is_called_back_by_members_that_it_never_knew() {
    let mut table = Table::playing(room(3, 2400), 3, rtt(50));
    table.set_cut(&[2], &[0, 1], true);
    table.run(ms(1500));
    let late = table.join(Options::new());
    table.set_cut(&[2], &[late], true);
    table.run_until(|table| table.peers[late].session.phase() == Phase::Playing);
    (0..2).for_each(|peer| table.peers[peer].session.leave());
    table.run(ms(1000));
    table.set_cut(&[2], &[late], false);
    table.finish([2, late]);
    assert!(!table.peers[2].notices.contains(&Notice::Split));
    assert_eq!(table.peers[late].changes().last(), Some(&(2, Back)));
}

#[test]
fn a_crash_at_the_very_end_costs_no_player_or_spectator_the_result() {
    for frames in 0..30 {
        let mut table = Table::playing(room(3, 200), 3, rtt(100));
        let spectator = table.watch();
        table.run_until(|table| table.peers[0].tick() >= 195);
        // Its last words reach one of the two.
        table.set_cut(&[0], &[2], true);
        table.run(ms(12 * frames));
        table.peers[0].is_running = false;
        let waited = table.run_until(|table| !table.peers[2].outcomes().is_empty());
        table.finish([1, 2, spectator]);
        assert!(waited < ms(2000), "{frames}: {waited:?}");
    }
}

#[test]
fn a_peer_that_sleeps_through_the_end_gets_the_result_or_is_told_why_not() {
    for (sleeper, peers, sleep_ms) in [
        (0, 3, 2500),
        (2, 3, 2500),
        (2, 3, 20_000),
        (0, 2, 20_000),
        (1, 2, 20_000),
    ] {
        let mut table = Table::playing(room(peers, 120), peers.into(), rtt(50));
        table.peers[sleeper].is_running = false;
        table.run(ms(sleep_ms));
        table.peers[sleeper].is_running = true;
        if sleep_ms < 3000 {
            table.finish(0..peers.into());
        } else {
            table.run_to_end();
            let sleeper = &table.peers[sleeper];
            assert_eq!(
                (&sleeper.error, sleeper.outcomes()),
                (&Some(Error::Suspended), vec![])
            );
        }
    }
}

#[test]
fn a_minutes_outage_within_the_grace_time_costs_no_seat_and_breaks_no_recording() {
    let mut table = Table::playing(room(3, 4200).grace(ms(90_000)), 3, rtt(100));
    table.frame = ms(16);
    table.set_cut(&[2], &[0, 1], true);
    table.run(ms(60_000));
    table.set_cut(&[2], &[0, 1], false);
    table.finish(0..3);
    assert_eq!(table.peers[0].changes(), [(2, Away), (2, Back)]);
    assert_eq!(table.peers[2].replays().len(), 1);
}
