//! Steady play: time, prediction and delay.

use std::collections::HashSet;
use std::time::Duration;

use samestep::{EventStatus, Netcode, Notice, Options, Session};

use crate::table::{Table, ms, room, rtt};

#[test]
fn a_correction_that_arrives_while_stalled_is_applied() {
    let mut table = Table::playing(room(3, 600), 3, rtt(40));
    table.is_restless = false;
    table.peers[1].input = 0;
    table.run(ms(500));
    // Peer 2 holds everyone up, and peer 1's change of input reaches peer 0 only during the stall.
    table.peers[2].is_running = false;
    table
        .network
        .set_blocked(table.peers[1].address, table.peers[0].address, true);
    table.peers[1].input = 50;
    table.run(ms(450));
    let shown = |table: &Table| {
        (
            table.peers[0].tick(),
            table.peers[0].session.view().unwrap().newest().sums[1],
        )
    };
    let (tick, sum) = shown(&table);
    table
        .network
        .set_blocked(table.peers[1].address, table.peers[0].address, false);
    table.run(ms(250));
    assert!(
        shown(&table).0 <= tick + 2 && shown(&table).1 > sum + 400,
        "{tick} {sum} {:?}",
        shown(&table)
    );
}

#[test]
fn a_mispredicted_first_input_at_300_ms_raises_no_alarm() {
    let mut table = Table::host(room(2, 60), rtt(300), Options::new().input_delay(0));
    table.join(Options::new().input_delay(0));
    (
        table.is_restless,
        table.peers[0].input,
        table.peers[1].input,
    ) = (false, 3, 5);
    assert_eq!(table.finish(0..2).scores[..2], [Some(180), Some(300)]);
    assert!(table.peers[0].session.stats().rollbacks > 0);
}

#[test]
fn every_mix_of_delay_and_window_finishes() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        for (delay, window) in [(0, 1), (0, 32), (32, 1), (32, 32)] {
            let mut table = Table::host(
                room(2, 150).netcode(netcode),
                rtt(100).loss(5),
                Options::new().input_delay(delay).prediction_window(window),
            );
            table.join(
                Options::new()
                    .input_delay(32 - delay)
                    .prediction_window(window),
            );
            table.finish(0..2);
            assert_eq!(table.peers[0].session.stats().input_delay, delay);
        }
    }
}

#[test]
fn lockstep_at_100_ms_runs_at_full_speed_with_a_delay_of_about_one_way() {
    let mut table = Table::playing(
        room(2, 2000).netcode(Netcode::Lockstep),
        2,
        rtt(100).jitter(ms(10)),
    );
    table.run(ms(3000));
    let start = table.peers[0].tick();
    table.run(ms(10_000));
    let (peer, view) = (&table.peers[0], table.peers[0].session.view().unwrap());
    assert!((598..=602).contains(&(peer.tick() - start)));
    assert!(
        (4..=6).contains(&peer.session.stats().input_delay),
        "{:?}",
        peer.session.stats()
    );
    assert_eq!(view.tick(), view.confirmed_tick());
    assert!(!peer.notices.iter().any(
        |notice| matches!(notice, Notice::Event(event) if event.status != EventStatus::Confirmed)
    ));
}

#[test]
fn the_delay_follows_the_ping_up_and_down_without_a_freeze() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut table = Table::playing(room(3, 2400).netcode(netcode), 3, rtt(20));
        let delays = [20, 220, 20].map(|ping| {
            table.network.set_conditions(rtt(ping));
            table.run(ms(12_000));
            table.peers[1].session.stats().input_delay
        });
        assert!(
            delays[1] >= delays[0] + 3 && delays[2] == delays[0],
            "{delays:?}"
        );
        assert!(
            table.peers[1].session.stats().longest_stall <= ms(130),
            "{:?}",
            table.peers[1].session.stats()
        );
        table.finish(0..3);
    }
}

#[test]
fn any_display_rate_gives_the_same_speed_even_motion_and_one_reading_a_tick() {
    for hertz in [30, 60, 144] {
        let mut session = Session::local(room(1, 1000), Options::new()).unwrap();
        let mut readings = 0;
        for frame in 0..=5 * hertz {
            session
                .update(Duration::from_secs(1) * frame / hertz, |_| {
                    readings += 1;
                    1
                })
                .unwrap();
            let view = session.view().unwrap();
            let (from, to) = (view.previous().sums[0] as f32, view.newest().sums[0] as f32);
            let expected = (frame * 60) as f32 / hertz as f32 - 1.0;
            assert!(
                expected < 0.0 || (from + (to - from) * view.fraction() - expected).abs() < 0.01,
                "frame {frame} at {hertz} Hz"
            );
        }
        assert_eq!(readings, session.view().unwrap().tick().0);
    }
}

#[test]
fn no_reading_of_the_controls_is_thrown_away_when_the_delay_shrinks() {
    let mut table = Table::playing(room(2, 900).netcode(Netcode::Lockstep), 2, rtt(250));
    table.network.set_conditions(rtt(10));
    table.is_restless = false;
    table.peers[0].input = 0;
    table.run(ms(1000));
    let sum = |table: &Table| table.peers[0].session.view().unwrap().confirmed().sums[0];
    let (before, delay, mut taps) = (sum(&table), table.peers[0].session.stats().input_delay, 0);
    table.peers[0].is_running = false;
    for _ in 0..1500 {
        table.step();
        table.peers[0]
            .session
            .update(table.now, |_| {
                taps += 1;
                1
            })
            .unwrap();
    }
    table.peers[0].is_running = true;
    table.run(ms(1000));
    assert!(table.peers[0].session.stats().input_delay < delay);
    assert_eq!(sum(&table) - before, taps);
}

#[test]
fn clocks_that_fall_apart_come_together_gently() {
    let mut table = Table::playing(room(2, 2000), 2, rtt(60));
    table.peers[1].is_running = false;
    table.run(ms(400));
    table.peers[1].is_running = true;
    table.run(ms(4000));
    assert!(table.peers[0].tick().abs_diff(table.peers[1].tick()) <= 1);
    let start = table.peers[0].tick();
    table.run(ms(10_000));
    assert!((599..=601).contains(&(table.peers[0].tick() - start)));
}

#[test]
fn the_view_can_show_confirmed_ticks_only() {
    let mut table = Table::playing(room(2, 400), 2, rtt(200));
    for show in [false, true] {
        table.peers[0].session.show_predictions(show);
        table.run(ms(1000));
        let view = table.peers[0].session.view().unwrap();
        assert_eq!(view.tick() > view.confirmed_tick(), show);
    }
    table.finish(0..2);
}

#[test]
fn damaged_and_oversized_packets_are_dropped_and_counted() {
    let mut table = Table::playing(
        room(3, 600),
        3,
        rtt(50).damage(10).duplication(10).jitter(ms(30)),
    );
    table.finish(0..3);
    for peer in &table.peers {
        assert!(
            (80..250).contains(&peer.session.stats().packets_rejected),
            "{:?}",
            peer.session.stats()
        );
        assert_eq!(peer.roster(), []);
    }
}

#[test]
fn the_clock_runs_true_at_any_frame_rate() {
    for (hertz, ping) in [(10, 0), (30, 0), (30, 100), (50, 30), (60, 0), (144, 100)] {
        let mut table = Table::playing(room(2, 5000), 2, rtt(ping));
        table.frame = Duration::from_secs(1) / hertz;
        table.run(ms(5000));
        let start = (table.peers[0].tick(), table.now);
        table.run(ms(60_000));
        let due = ((table.now - start.1).as_millis() * 60 / 1000) as u32;
        let ticks = table.peers[0].tick() - start.0;
        assert!(
            ticks.abs_diff(due) <= 2,
            "{ticks} of {due} at {hertz} Hz and {ping} ms"
        );
    }
}

#[test]
fn a_latched_tap_counts_once_however_the_delay_swings() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut table = Table::playing(room(2, 6000).netcode(netcode), 2, rtt(40));
        (table.is_restless, table.peers[0].input) = (false, 0);
        table.run(ms(1000));
        let sum = |table: &Table| table.peers[0].session.view().unwrap().confirmed().sums[0];
        let (before, mut latched, mut delays) = (sum(&table), 0, HashSet::new());
        table.peers[0].is_running = false;
        for frame in 0..306 * 50 {
            table
                .network
                .set_conditions(rtt([40, 160][frame / 1500 % 2]));
            table.step();
            latched += u8::from(frame % 50 == 0);
            let session = &mut table.peers[0].session;
            session
                .update(table.now, |_| std::mem::take(&mut latched))
                .unwrap();
            delays.insert(session.stats().input_delay);
        }
        table.peers[0].is_running = true;
        table.run(ms(1000));
        assert!(delays.len() > 1);
        assert_eq!(sum(&table) - before, 306);
    }
}
