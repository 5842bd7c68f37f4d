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
