//! Commands: applied once, in order and in time, or handed back.

use std::time::Duration;

use samestep::replay::DivergenceKind;
use samestep::testing::{Simulation, SyncTest};
use samestep::transport::Conditions;
use samestep::{EventStatus, Netcode, Notice, Options, Phase, Room, SeatToken, Session, Tick};

use crate::orders::{Clerk, Order, Orders};
use crate::table::{Table, ms, rtt};

fn room(peers: u8, ticks: u32) -> Room<Orders> {
    Room::new(0).seed(1).peers(peers).tick_limit(ticks)
}

fn send(table: &mut Table<Orders>, peer: usize, number: u32, bytes: usize) {
    let order = Order::new(peer as u32, number, bytes);
    table.peers[peer].session.send_command(0, &order).unwrap();
}

/// How many of `sender`'s orders the confirmed state of `peer` has.
fn confirmed(table: &Table<Orders>, peer: usize, sender: usize) -> u32 {
    table.peers[peer]
        .session
        .view()
        .unwrap()
        .confirmed()
        .count(sender as u32)
}

/// Plays to the end, where the `sender`'s orders have each counted once.
#[track_caller]
fn assert_applied(table: &mut Table<Orders>, peers: &[usize], (sender, count): (usize, u32)) {
    let outcome = table.finish(peers.iter().copied());
    assert_eq!(
        outcome.wide_scores().next().unwrap().1,
        0,
        "repeats or gaps"
    );
    assert_eq!(confirmed(table, peers[0], sender), count);
    assert_eq!(table.peers[sender].session.returned_commands().count(), 0);
}

fn tables(conditions: Conditions, ticks: u32) -> [Table<Orders>; 3] {
    let lockstep = room(3, ticks).netcode(Netcode::Lockstep);
    [
        Table::playing(room(3, ticks), 3, conditions),
        Table::playing(lockstep, 3, conditions),
        Table::kept(room(3, ticks), conditions, false).filled(3),
    ]
}

#[test]
fn commands_of_every_size_count_once_and_in_order_under_loss() {
    for mut table in tables(rtt(100).jitter(ms(20)).loss(10), 900) {
        let sizes = [12, 400, 65_536, 20, 1024, 5000, 12, 12, 30_000, 100];
        for (number, bytes) in (0..).zip(sizes) {
            (0..3).for_each(|peer| send(&mut table, peer, number, bytes));
            table.run(ms(u64::from(number % 3) * 30));
        }
        assert_applied(&mut table, &[0, 1, 2], (1, 10));
        assert_eq!([0, 2].map(|sender| confirmed(&table, 1, sender)), [10; 2]);
    }
}

#[test]
fn a_kilobyte_is_confirmed_within_100_ms_of_the_input_sent_with_it() {
    for loss in [0, 5] {
        for mut table in tables(rtt(100).loss(loss), 3000) {
            table.run(ms(2000));
            for number in 0..40 {
                let session = &table.peers[1].session;
                let input_tick = session.view().unwrap().tick().0 + session.stats().input_delay + 1;
                let confirmed_tick = |table: &Table<Orders>| {
                    table.peers[1].session.view().unwrap().confirmed_tick().0
                };
                // In lockstep the view is behind the clock, so this tick is earlier than the input's.
                let is_lockstep = session.netcode() == Some(Netcode::Lockstep);
                send(&mut table, 1, number, 1024);
                table.run_until(|table| confirmed_tick(table) > input_tick);
                let later = table.run_until(|table| confirmed(table, 1, 1) > number);
                assert!(
                    later <= ms(100),
                    "{later:?} later, with {loss}% loss, lockstep {is_lockstep}"
                );
                table.run(ms(137));
            }
        }
    }
}

#[test]
fn the_longest_command_holds_up_nobody_on_a_narrow_line() {
    let freezes = |bytes| {
        let mut table = Table::playing(room(3, 1200).netcode(Netcode::Lockstep), 3, rtt(60));
        let line = Conditions::default().bandwidth(1_000_000).buffer(64_000);
        table.network.set_uplink(table.peers[1].address, line);
        table.run(ms(3000));
        send(&mut table, 1, 0, bytes);
        let longest = table.freezes(ms(5000)).into_iter().max().unwrap();
        assert_eq!(confirmed(&table, 0, 1), 1);
        longest
    };
    let (small, large) = (freezes(12), freezes(65_536));
    assert!(large <= small + ms(34), "{large:?} against {small:?}");
}

#[test]
fn in_rollback_the_sender_sees_its_command_as_soon_as_an_input() {
    for (bytes, is_kept) in [(20, false), (65_536, false), (20, true), (65_536, true)] {
        let mut table = match is_kept {
            true => Table::kept(room(2, 900), rtt(300), false).filled(2),
            false => Table::playing(room(2, 900), 2, rtt(300)),
        };
        table.run(ms(2000));
        let delay =
            Duration::from_secs((table.peers[1].session.stats().input_delay + 2).into()) / 60;
        send(&mut table, 1, 0, bytes);
        let is_shown =
            |table: &Table<Orders>| table.peers[1].session.view().unwrap().newest().count(1) == 1;
        let took = table.run_until(is_shown);
        assert!(
            took <= delay && confirmed(&table, 1, 1) == 0,
            "{took:?}, {bytes} bytes"
        );
        while confirmed(&table, 1, 1) == 0 {
            table.step();
            assert!(is_shown(&table), "it vanished on its way, {bytes} bytes");
        }
        assert_applied(&mut table, &[0, 1], (1, 1));
        let confirmations = table.peers[1].notices.iter().filter(|notice| matches!(notice, Notice::Event(event) if event.status == EventStatus::Confirmed));
        assert_eq!(confirmations.count(), 1);
    }
}

/// Sends an order every 20 ms for `duration`, and returns the next number.
fn keep_sending(table: &mut Table<Orders>, peer: usize, mut number: u32, duration: u64) -> u32 {
    for _ in 0..duration / 20 {
        send(
            table,
            peer,
            number,
            if number % 40 == 7 { 3000 } else { 30 },
        );
        number += 1;
        table.run(ms(20));
    }
    number
}

#[test]
fn commands_count_once_through_being_carried_a_crash_of_the_carrier_and_a_drop() {
    for outage in [400, 3000] {
        let mut table = Table::playing(room(5, 2400), 5, rtt(80).loss(3));
        let mut sent = keep_sending(&mut table, 4, 0, 500);
        table.set_offline(4, true);
        sent = keep_sending(&mut table, 4, sent, outage);
        table.set_offline(4, false);
        sent = keep_sending(&mut table, 4, sent, 1500);
        assert_eq!(table.peers[4].session.trouble().is_some(), outage == 400);
        assert_eq!(
            table.peers[4].notices.contains(&Notice::Dropped),
            outage == 3000
        );
        // The first member is the first carrier.
        table.peers[0].is_running = false;
        sent = keep_sending(&mut table, 4, sent, 15_000);
        assert_applied(&mut table, &[4, 1, 2, 3], (4, sent));
    }
}

#[test]
fn a_player_who_comes_back_by_a_snapshot_learns_which_commands_counted() {
    let room = room(3, 60 * 150)
        .grace(Duration::from_secs(600))
        .stand_ins();
    let mut table = Table::host(room, rtt(100), Options::new().bot::<Clerk>()).filled(3);
    table.frame = ms(16);
    // The first gets through, but never becomes stable at its sender.
    send(&mut table, 2, 0, 30);
    table.run(ms(40));
    table.set_offline(2, true);
    send(&mut table, 2, 1, 30);
    table.run(Duration::from_secs(130));
    assert_eq!(confirmed(&table, 0, 2), 1);
    table.set_offline(2, false);
    table.run_to_end();
    assert_eq!(table.peers[2].replays().len(), 2, "it began anew");
    assert_applied(&mut table, &[0, 1, 2], (2, 2));
}

#[test]
fn a_command_that_misses_its_round_or_its_session_is_handed_back() {
    let mut table = Table::playing(room(2, 200), 2, rtt(100));
    table.run_until(|table| table.peers[1].tick() == 200);
    send(&mut table, 1, 0, 500);
    table.finish(0..2);
    let returned: Vec<_> = table.peers[1].session.returned_commands().collect();
    assert_eq!(
        (
            returned.len(),
            &returned[0].command,
            returned[0].may_have_counted
        ),
        (1, &Order::new(1, 0, 500), false)
    );
    assert_eq!(confirmed(&table, 0, 1), 0);
    let refusal = table.peers[1]
        .session
        .send_command(0, &Order::new(1, 0, 12));
    assert_eq!(refusal.unwrap_err().to_string(), "no round is running");

    let mut table = Table::playing(room(2, 900), 2, rtt(100));
    send(&mut table, 1, 0, 12);
    table.run(ms(20));
    table.peers[1].session.leave();
    table.run_until(|table| table.peers[1].session.phase() == Phase::Closed);
    assert!(
        table.peers[1]
            .session
            .returned_commands()
            .next()
            .unwrap()
            .may_have_counted
    );
}

#[test]
fn commands_past_the_limits_wait_or_are_refused() {
    let mut table = Table::playing(room(2, 1200), 2, rtt(20));
    let mut refusal = |player, bytes| {
        table.peers[0]
            .session
            .send_command(player, &Order::new(0, 0, bytes))
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        refusal(0, 65_537),
        "the command takes 65537 bytes, and may take 65536"
    );
    assert_eq!(refusal(1, 12), "that player has no seat in this round");
    let (start, mut sent, mut refused) = (table.now, 0, 0);
    while table.now < start + ms(10_000) {
        match table.peers[0]
            .session
            .send_command(0, &Order::new(0, sent, 8192))
        {
            Ok(()) => sent += 1,
            Err(_) => refused += 1,
        }
        table.step();
    }
    // 256 KiB at once, and 32 KiB a second.
    assert!(
        (66..=72).contains(&confirmed(&table, 1, 0)) && refused > 0,
        "{}",
        confirmed(&table, 1, 0)
    );
    assert_applied(&mut table, &[0, 1], (0, sent));
}

#[test]
fn joiners_spectators_and_a_restarted_player_get_commands_and_profiles() {
    let token = SeatToken::generate().unwrap();
    let options = |card| Options::new().profile(&[card, 1].into_iter().collect());
    let mut table = Table::<Orders>::host(room(2, 900), rtt(50), options(10));
    table.join(options(20).seat_token(token.clone()));
    table.run_until(|table| table.peers[1].tick() > 30);
    assert_eq!(
        table.peers[1].session.view().unwrap().confirmed().decks[..3],
        [11, 21, 0]
    );
    table.watch();
    let sent = keep_sending(&mut table, 0, 0, 1000);
    table.peers[1].is_running = false;
    table.join(options(99).seat_token(token));
    table.join(options(30));
    let sent = keep_sending(&mut table, 0, sent, 6000);
    let decks = samestep::WideSeat::all()
        .take(3)
        .map(|seat| table.peers[2].session.profile(seat)[0]);
    assert!(decks.eq([10, 20, 30]));
    assert_applied(&mut table, &[0, 2, 3, 4], (0, sent));
}

#[test]
fn replays_verify_compare_and_export_commands() {
    let record = |bytes| {
        let mut table = Table::<Orders>::empty(rtt(0));
        let options = Options::new().profile(&[7].into_iter().collect());
        table.add(table.network.listen(), options, |_, options| {
            Session::local(room(1, 100), options)
        });
        table.run_until(|table| table.peers[0].tick() == 40);
        send(&mut table, 0, 0, 12);
        send(&mut table, 0, 1, bytes);
        table.finish([0]);
        table.peers[0].replays().remove(0)
    };
    let (replay, other) = (record(13), record(14));
    assert_eq!(replay.diff::<Orders>(&record(13)).unwrap(), None);
    let difference = replay.diff::<Orders>(&other).unwrap().unwrap();
    assert_eq!(
        (difference.kind, difference.tick),
        (DivergenceKind::Command, Tick(40))
    );
    let export = replay.export::<Orders>(Tick(39)..Tick(41), drop).unwrap();
    let export = serde_json::to_value(export).unwrap();
    assert_eq!(export["inputs"][0].get("commands"), None);
    let first = serde_json::json!({"seat": 0, "command": {"sender": 0, "number": 0, "units": []}});
    assert_eq!(export["inputs"][1]["commands"][0], first);
    assert_eq!(export["inputs"][1]["commands"][1]["command"]["number"], 1);
    assert_eq!(
        export["roster"][0]["players"][0]["profile"],
        serde_json::json!([7])
    );
}

#[test]
fn bots_and_monkeys_send_commands_in_the_sync_test_and_in_simulations() {
    struct Idle;
    impl samestep::Bot<Orders> for Idle {
        fn new(_: u64) -> Self {
            Self
        }
        fn play(&mut self, _: &Orders, _: &u32, _: samestep::Seat) -> u8 {
            0
        }
    }
    let test = || SyncTest::<Orders>::new(0).ticks(200);
    assert_eq!(test().bot::<Clerk>().run(1).unwrap().desync, None);
    let simulation = || Simulation::new(room(3, 300).bots(2)).conditions(rtt(100));
    assert_eq!(
        simulation().bot::<Idle>().run(1).unwrap().longest_command,
        None
    );
    for report in [simulation().run(1), simulation().bot::<Clerk>().run(1)] {
        let report = report.unwrap();
        assert_eq!(report.failure, None);
        assert!(
            (ms(50)..ms(900)).contains(&report.longest_command.unwrap()),
            "{report:?}"
        );
    }
}
