//! Pauses, the room's speed, and bots that stand in.

use std::time::Duration;

use samestep::RosterChange::{Away, Back};
use samestep::{Bot, Netcode, Notice, Options, Phase, Seat, SeatToken};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

fn ticks(table: &Table) -> Vec<u32> {
    table.peers.iter().map(|peer| peer.tick()).collect()
}

fn pause(table: &mut Table, peer: usize) {
    table.peers[peer].session.pause().unwrap();
    let is_held = |it: &crate::table::Peer<Tally>| {
        !it.is_running || it.session.paused().is_some_and(|it| it.by.is_some())
    };
    table.run_until(|table| table.peers.iter().all(is_held));
}

fn until_running(table: &mut Table) -> Duration {
    table.run_until(|table| table.peers[0].session.paused().is_none())
}

#[test]
fn a_pause_stops_everyone_on_one_tick_and_spends_none() {
    let network = rtt(120).jitter(ms(20)).loss(5);
    let lockstep = room(3, 400).netcode(Netcode::Lockstep);
    for mut table in [
        Table::playing(room(3, 400), 3, network),
        Table::playing(lockstep, 3, network),
        Table::kept(room(3, 400), network, false).filled(3),
    ] {
        let spectator = table.watch();
        table.run_until(|table| table.peers[spectator].tick() > 0);
        pause(&mut table, 2);
        let held = table.peers[0].session.paused().unwrap();
        assert_eq!(held.by.unwrap().number(), 2);
        table.run(ms(100));
        assert_eq!(ticks(&table), [held.tick.0; 4]);
        table.run(ms(30_000));
        assert_eq!(ticks(&table), [held.tick.0; 4]);
        assert!(
            table.peers[..3].iter().all(
                |it| it.session.phase() == Phase::Playing && it.session.waiting_for().is_none()
            )
        );

        table.peers[1].session.resume().unwrap();
        table.run_until(|table| table.peers[2].session.countdown().is_some());
        assert!(table.peers[2].session.countdown().unwrap() > ms(2900));
        assert!((ms(2500)..ms(3800)).contains(&until_running(&mut table)));
        assert_eq!(table.finish(0..4).ticks.0, 400);
        assert!(
            table
                .peers
                .iter()
                .all(|it| it.changes().is_empty() && it.session.stats().longest_stall < ms(1000))
        );
    }
}

#[test]
fn pauses_are_limited_in_number_and_length() {
    let mut table = Table::playing(room(2, 300).rounds(2).pauses(2, ms(5000)), 2, rtt(50));
    for _ in 0..2 {
        pause(&mut table, 1);
        assert!((ms(7500)..ms(8600)).contains(&until_running(&mut table)));
        table.run(ms(200));
    }
    let refusal = table.peers[1].session.pause().unwrap_err();
    assert_eq!(refusal.to_string(), "you have no pauses left in this round");
    pause(&mut table, 0);
    table.run_until(|table| table.peers[1].outcomes().len() == 1 && table.peers[1].tick() < 100);
    pause(&mut table, 1);
    table.finish(0..2);
}

#[test]
fn a_pause_ends_when_its_player_goes_and_takes_in_those_who_come() {
    let mut table = Table::playing(room(3, 600), 3, rtt(50));
    pause(&mut table, 1);
    let newcomer = table.join(Options::new());
    table.run_until(|table| table.peers[newcomer].session.phase() == Phase::Playing);
    assert_eq!(
        table.peers[newcomer].session.paused(),
        table.peers[0].session.paused()
    );
    table.peers[1].is_running = false;
    assert!(until_running(&mut table) < ms(5500));
    table.finish([0, 2, 3]);
}

#[test]
fn a_player_who_is_alone_pauses_at_will() {
    let mut table = Table::playing(room(1, 600).pauses(0, ms(0)), 1, rtt(0));
    for _ in 0..20 {
        pause(&mut table, 0);
        table.run(ms(2000));
        table.peers[0].session.resume().unwrap();
        assert!(until_running(&mut table) < ms(50));
    }
    assert!(table.peers[0].tick() < 80);
}

#[test]
fn the_host_changes_the_speed_for_everyone() {
    for mut table in [
        Table::playing(room(3, 3000), 3, rtt(80)),
        Table::kept(room(3, 3000), rtt(80), false).filled(3),
    ] {
        let spectator = table.watch();
        table.run_until(|table| table.peers[spectator].tick() > 0);
        assert_eq!(
            table.peers[1]
                .session
                .set_speed(200)
                .unwrap_err()
                .to_string(),
            "only the host can do that"
        );
        assert!(table.peers[0].session.set_speed(401).is_err());
        for percent in [200, 50, 400, 100] {
            table.peers[0].session.set_speed(percent).unwrap();
            table.run(ms(2000));
            let before = ticks(&table);
            table.run(ms(2000));
            for (peer, before) in table.peers.iter().zip(before) {
                let (ran, due) = (peer.tick() - before, 120 * percent / 100);
                // A spectator makes its buffer shorter or longer meanwhile.
                let tolerance = if peer.seat().is_some() {
                    due / 15
                } else {
                    due / 5
                };
                assert!(
                    ran.abs_diff(due) <= tolerance && peer.session.speed() == percent,
                    "{ran} of {due}"
                );
            }
        }
        table.finish(0..4);
        assert!(
            table
                .peers
                .iter()
                .all(|peer| !peer.notices.contains(&Notice::Dropped))
        );
    }
}

struct Steady;

impl Bot<Tally> for Steady {
    fn new(_: u64) -> Self {
        Self
    }

    fn play(&mut self, _: &Tally, _: &u32, _: Seat) -> u8 {
        2
    }
}

#[test]
fn a_bot_stands_in_and_hands_the_seat_back_with_its_score() {
    let (token, options) = (SeatToken::generate().unwrap(), || {
        Options::new().bot::<Steady>()
    });
    let mut table = Table::host(room(4, 1200).stand_ins(), rtt(60), options());
    table.is_restless = false;
    for options in [
        options(),
        options(),
        options().players(["Di"]).seat_token(token.clone()),
    ] {
        let peer = table.join(options);
        table.run_until(|table| table.peers[peer].seat().is_some());
    }
    table.run(ms(1000));
    let score = |table: &Table| table.peers[1].session.view().unwrap().confirmed().sums[3];
    table.peers[3].is_running = false;
    table.run(ms(3000));
    let player = &table.peers[1].session.players()[3];
    assert_eq!(
        (
            &*player.name,
            player.is_away,
            player.has_stand_in,
            player.is_bot
        ),
        ("Di", true, true, false)
    );
    // The member that plays it goes too.
    table.peers[0].session.leave();
    table.run(ms(1500));
    let before = score(&table);
    table.run(ms(1000));
    assert!(before > 150 && (110..130).contains(&(score(&table) - before)));

    let back = table.join(options().seat_token(token));
    table.run_until(|table| table.peers[back].session.phase() == Phase::Playing);
    table.run(ms(1000));
    let handed_back = score(&table);
    assert_eq!(table.peers[back].seat(), Some(3));
    assert_eq!(table.finish([1, 2, back]).scores[3], Some(handed_back));
    let changes = table.peers[1].changes().into_iter().filter(|it| it.0 == 3);
    assert!(changes.eq([(3, Away), (3, Back)]));
}
