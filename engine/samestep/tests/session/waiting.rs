//! What a session says of its links, and of whom it waits for.

use std::time::Duration;

use samestep::transport::Conditions;
use samestep::{Netcode, Options, PeerRole, Wait, WideSeat};

use crate::table::{Table, ms, room, rtt};

fn players(seats: &[usize]) -> Wait {
    Wait::Players(seats.iter().map(|&seat| self::seat(seat)).collect())
}

fn seat(number: usize) -> WideSeat {
    WideSeat::new(number as u8).unwrap()
}

/// Rooms that wait for everyone, in both modes, on good and bad lines.
fn tables(peers: usize) -> impl Iterator<Item = Table> {
    let lines = [rtt(20), rtt(100).loss(5), rtt(250).jitter(ms(20)).loss(20)];
    let modes = [Netcode::Rollback, Netcode::Lockstep].into_iter();
    (modes.flat_map(move |netcode| lines.map(|line| (netcode, line)))).map(
        move |(netcode, line)| {
            let room = room(peers as u8, 100_000).wait_for_everyone();
            Table::playing(room.netcode(netcode), peers, line)
        },
    )
}

/// What each running peer says that it waits for, in order, with `disturb` called before each step.
fn told(
    table: &mut Table,
    duration: Duration,
    mut disturb: impl FnMut(&mut Table, Duration),
) -> Vec<Vec<Wait>> {
    let (mut told, start) = (vec![Vec::new(); table.peers.len()], table.now);
    while table.now < start + duration {
        disturb(table, table.now - start);
        table.step();
        for (peer, told) in table.peers.iter().zip(&mut told) {
            told.extend(
                peer.session
                    .waiting_for()
                    .filter(|wait| !told.contains(wait)),
            );
        }
    }
    told
}

fn named(told: &[Wait]) -> Vec<Wait> {
    let names = told.iter().filter(|wait| matches!(wait, Wait::Players(_)));
    names.cloned().collect()
}

/// Checks that each of the others named `troubled` and nobody else, and that it named nobody.
#[track_caller]
fn assert_named(told: &[Vec<Wait>], troubled: usize) {
    for (peer, waits) in told.iter().enumerate() {
        let expected = Vec::from_iter((peer != troubled).then(|| players(&[troubled])));
        assert_eq!(named(waits), expected, "peer {peer} of {told:?}");
    }
}

#[test]
fn nobody_is_waited_for_while_the_match_keeps_its_pace() {
    for mut table in tables(4) {
        assert_eq!(told(&mut table, ms(10_000), |_, _| {}).concat(), []);
    }
}

#[test]
fn a_crashed_player_is_named_until_the_others_go_on() {
    for (index, mut table) in tables(4).enumerate() {
        table.peers[index % 4].is_running = false;
        assert_named(&told(&mut table, ms(3000), |_, _| {}), index % 4);
        assert_eq!(told(&mut table, ms(1000), |_, _| {}).concat(), []);
    }
}

#[test]
fn a_player_whose_line_fails_is_named_by_the_others_and_names_none_of_them() {
    for (index, mut table) in tables(4).enumerate() {
        table.set_cut(&[index % 4], &[0, 1, 2, 3], true);
        let told = told(&mut table, ms(3000), |_, _| {});
        assert_named(&told, index % 4);
        assert_eq!(told[index % 4], [Wait::Everyone]);
    }
}

#[test]
fn a_player_who_hitches_is_named_and_blames_nobody_on_waking() {
    for (index, mut table) in tables(4).enumerate() {
        let hitch = |table: &mut Table, time: Duration| {
            table.peers[index % 4].is_running = time.as_millis() % 3700 >= 700;
        };
        assert_named(&told(&mut table, ms(11_000), hitch), index % 4);
    }
}

#[test]
fn a_slow_machine_is_named_without_a_break() {
    for (index, mut table) in tables(4).enumerate() {
        let (slow, other) = (index % 4, (index + 1) % 4);
        table.peers[slow].step_time = ms(33);
        let mut is_named = Vec::new();
        let watch = |table: &mut Table, _| {
            is_named.push(table.peers[other].session.waiting_for() == Some(players(&[slow])));
        };
        assert_named(&told(&mut table, ms(8000), watch), slow);
        is_named.dedup();
        assert_eq!(is_named, [false, true], "table {index}");
    }
}

#[test]
fn a_player_too_far_away_to_predict_is_named() {
    for (index, mut table) in tables(4).enumerate() {
        let far = Conditions::default().rtt(ms(1300));
        let address = table.peers[index % 4].address;
        table.network.set_uplink(address, far);
        table.network.set_downlink(address, far);
        assert_named(&told(&mut table, ms(8000), |_, _| {}), index % 4);
    }
}

#[test]
fn two_who_crash_together_are_both_named() {
    for mut table in tables(5) {
        (table.peers[1].is_running, table.peers[3].is_running) = (false, false);
        table.run(ms(900));
        assert_eq!(table.peers[0].session.waiting_for(), Some(players(&[1, 3])));
    }
}

#[test]
fn of_two_players_neither_is_blamed_for_the_line_between_them() {
    for mut table in tables(2) {
        table.set_cut(&[0], &[1], true);
        let told = told(&mut table, ms(900), |_, _| {});
        assert_eq!(told, [[Wait::Everyone], [Wait::Everyone]]);
    }
}

#[test]
fn a_player_who_is_late_only_for_lack_of_anothers_inputs_is_not_named() {
    for mut table in tables(4) {
        // The last packets of peer 3 reach only peer 0, so peers 1 and 2 stall first.
        table.set_cut(&[1, 2], &[3], true);
        let crash = |table: &mut Table, time| table.peers[3].is_running = time < ms(240);
        let told = told(&mut table, ms(3000), crash);
        assert_named(&told[..3], 3);
    }
}

#[test]
fn each_link_is_listed_with_its_role_and_its_own_figures() {
    let mut table = Table::playing(room(3, 100_000), 3, rtt(40));
    let line = rtt(200).jitter(ms(6)).loss(25);
    table.network.set_uplink(table.peers[2].address, line);
    let spectator = table.watch();
    table.run(ms(5000));
    let roles = |table: &Table, peer: usize| -> Vec<_> {
        let links = table.peers[peer].session.links();
        links.iter().map(|link| (link.role, link.seat)).collect()
    };
    let member = |number| (PeerRole::Member, Some(seat(number)));
    assert_eq!(
        roles(&table, 0),
        [member(1), member(2), (PeerRole::Spectator, None)]
    );
    assert_eq!(roles(&table, 1), [member(0), member(2)]);
    assert_eq!(roles(&table, spectator), [member(0)]);

    let [good, bad, _] = &table.peers[0].session.links()[..] else {
        unreachable!()
    };
    assert!((ms(38)..ms(50)).contains(&good.round_trip), "{good:?}");
    assert!((ms(130)..ms(160)).contains(&bad.round_trip), "{bad:?}");
    assert!(good.jitter < bad.jitter && bad.jitter < ms(10), "{bad:?}");
    assert!(good.loss_percent == 0 && (15..35).contains(&bad.loss_percent));
    assert!(good.silence < ms(100) && !good.is_relayed);

    let joiner = table.join(Options::new());
    table.run_until(|table| roles(table, 0).contains(&(PeerRole::Joiner, None)));
    table.run_until(|table| table.peers[joiner].seat().is_some());
    table.peers[spectator].is_running = false;
    table.run(ms(2500));
    assert_eq!(roles(&table, 0), [member(1), member(2), member(3)]);
}
