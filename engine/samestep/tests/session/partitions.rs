//! Networks that fall apart.

use samestep::RosterChange::{Away, Back};
use samestep::{Notice, Phase};

use crate::table::{Table, ms, room, rtt};

#[test]
fn of_two_halves_the_one_with_the_lowest_seat_goes_on_and_the_other_rejoins_when_it_heals() {
    let mut table = Table::playing(room(4, 900), 4, rtt(100).loss(5));
    table.set_cut(&[0, 3], &[1, 2], true);
    table.run(ms(5000));
    let phases: Vec<Phase> = table
        .peers
        .iter()
        .map(|peer| peer.session.phase())
        .collect();
    assert_eq!(
        phases,
        [
            Phase::Playing,
            Phase::Reconnecting,
            Phase::Reconnecting,
            Phase::Playing
        ]
    );
    assert!(table.peers[0].tick() > table.peers[1].tick() + 200);
    table.set_cut(&[0, 3], &[1, 2], false);
    table.finish(0..4);
    assert_eq!(
        table.peers[0]
            .changes()
            .iter()
            .filter(|(_, change)| *change == Back)
            .count(),
        2
    );
    assert!(table.peers[1].notices.contains(&Notice::Dropped));
}

#[test]
fn a_majority_goes_on_without_the_lowest_seat() {
    let mut table = Table::playing(room(5, 900), 5, rtt(100));
    table.set_cut(&[0, 1], &[2, 3, 4], true);
    table.run(ms(4000));
    assert!(table.peers[2].tick() > table.peers[0].tick() + 150);
    table.set_cut(&[0, 1], &[2, 3, 4], false);
    table.finish(0..5);
}

#[test]
fn after_the_grace_time_a_minority_is_told_and_plays_a_match_of_its_own() {
    let mut table = Table::playing(room(5, 900).grace(ms(3000)), 5, rtt(100));
    table.set_cut(&[0, 1, 2], &[3, 4], true);
    let waited = table.run_until(|table| {
        table.peers[3..]
            .iter()
            .all(|peer| peer.notices.contains(&Notice::Split))
    });
    assert!((ms(4000)..ms(5000)).contains(&waited), "{waited:?}");
    table.set_cut(&[0, 1, 2], &[3, 4], false);
    assert_ne!(table.finish(0..3).checksum, table.finish(3..5).checksum);
    assert_eq!(table.peers[0].changes(), [(3, Away), (4, Away)]);
    assert!(!table.peers[0].notices.contains(&Notice::Split));
}

#[test]
fn the_survivor_of_two_is_told_at_once_and_can_choose_to_go_on() {
    let mut table = Table::playing(room(2, 600), 2, rtt(100).loss(5));
    table.peers[0].is_running = false;
    let told = table.run_until(|table| table.peers[1].session.waiting_for().is_some());
    let asked = told + table.run_until(|table| table.peers[1].session.grace_left().is_some());
    assert!(told < ms(600) && asked < ms(1200), "{told:?}, {asked:?}");
    table.run(ms(2000));
    let left = table.peers[1].session.grace_left().unwrap();
    assert!((ms(7900)..=ms(8000)).contains(&left), "{left:?}");

    let tick = table.peers[1].tick();
    table.peers[1].session.go_on_alone();
    assert!(table.run_until(|table| table.peers[1].tick() > tick) < ms(50));
    let survivor = &table.peers[1].session;
    assert_eq!(
        (survivor.grace_left(), survivor.waiting_for()),
        (None, None)
    );
    table.finish([1]);
    assert!(table.peers[1].notices.contains(&Notice::Split));
    assert_eq!(table.peers[1].changes(), [(0, Away)]);
}

#[test]
fn only_a_player_who_is_cut_off_from_all_can_go_on_alone_and_the_wish_is_not_kept() {
    let mut table = Table::playing(room(4, 1500), 4, rtt(100));
    table.peers[3].session.go_on_alone();
    table.set_cut(&[0, 1], &[2, 3], true);
    table.run(ms(3000));
    assert_eq!(table.peers[3].session.phase(), Phase::Reconnecting);
    assert_eq!(table.peers[3].session.grace_left(), None);
    table.peers[3].session.go_on_alone();
    table.set_cut(&[2], &[3], true);
    table.run(ms(3000));
    assert!(table.peers[3].session.grace_left().is_some());
    table.set_cut(&[0, 1, 2], &[2, 3], false);
    table.finish(0..4);
    assert!(!table.peers[3].notices.contains(&Notice::Split));
}

#[test]
fn an_outage_of_everyone_costs_nobody_their_seat() {
    let mut table = Table::playing(room(3, 400), 3, rtt(100));
    table.network.set_conditions(rtt(100).loss(100));
    table.run(ms(6000));
    table.network.set_conditions(rtt(100));
    table.finish(0..3);
    assert_eq!(table.peers[0].roster(), []);
}

#[test]
fn a_broken_link_is_routed_through_a_third_peer_and_no_other_pair_is() {
    for is_one_way in [false, true] {
        let mut table = Table::playing(room(4, 900), 4, rtt(60).loss(5));
        table
            .network
            .set_blocked(table.peers[2].address, table.peers[3].address, true);
        table
            .network
            .set_blocked(table.peers[3].address, table.peers[2].address, !is_one_way);
        table.run(ms(5000));
        let pings: Vec<_> = table.peers[2]
            .session
            .players()
            .iter()
            .filter_map(|player| player.ping)
            .collect();
        assert!(
            pings[0] < ms(75) && pings[1] < ms(75) && pings[2] > ms(85),
            "{pings:?}"
        );
        table.finish(0..4);
        assert_eq!(table.peers[0].roster(), []);
        assert!(
            table
                .peers
                .iter()
                .all(|peer| peer.session.stats().longest_stall < ms(400))
        );
    }
}

#[test]
fn joiners_who_can_only_reach_the_host_still_play() {
    let mut table = Table::host(room(4, 300), rtt(60), Default::default());
    (0..3).for_each(|_| _ = table.join(Default::default()));
    table.set_cut(&[1, 2, 3], &[1, 2, 3], true);
    assert_eq!(table.finish(0..4).scores.iter().flatten().count(), 4);
    assert_eq!(table.peers[0].roster(), []);
}

#[test]
fn two_peers_that_no_third_connects_get_their_inputs_through_the_others() {
    // A chain, 2 - 0 - 1 - 3, whose ends are three links apart.
    let mut table = Table::playing(room(4, 900), 4, rtt(60));
    table.set_cut(&[2], &[1, 3], true);
    table.set_cut(&[0], &[3], true);
    table.finish(0..4);
    assert_eq!(table.peers[0].changes(), []);
    assert!(table.peers[0].session.stats().longest_stall < ms(2500));
}
