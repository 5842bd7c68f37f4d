//! Watching.

use samestep::{Error, Options, Phase};

use crate::table::{Table, ms, room, rtt};

#[test]
fn a_spectator_sees_even_motion_shortly_behind_the_players() {
    let mut table = Table::playing(room(2, 900), 2, rtt(100).loss(5).jitter(ms(10)));
    let spectator = table.watch();
    table.run(ms(5000));
    for _ in 0..50 {
        let before = table.peers[spectator].tick();
        table.run(ms(100));
        assert!((4..=8).contains(&(table.peers[spectator].tick() - before)));
    }
    assert!(table.peers[0].tick() - table.peers[spectator].tick() < 40);
    table.finish(0..3);
    assert_eq!(table.peers[spectator].seat(), None);
}

#[test]
fn the_delay_is_kept_by_the_sender() {
    let mut table = Table::playing(room(2, 900).spectator_delay(ms(5000)), 2, rtt(50));
    let spectator = table.watch();
    while table.peers[0].session.phase() == Phase::Playing {
        // What it has recorded is all that it was sent, whatever it chooses to show.
        let known = table.peers[spectator]
            .replays()
            .first()
            .map_or(0, |replay| replay.info().last_tick.0);
        assert!(
            known.max(table.peers[spectator].tick()) <= table.peers[0].tick().saturating_sub(300)
        );
        table.run(ms(100));
    }
    assert!(table.peers[spectator].tick() > 550);
    table.finish(0..3);
}

#[test]
fn spectators_that_come_pause_and_vanish_never_slow_a_player() {
    let mut table = Table::playing(room(2, 1200), 2, rtt(100));
    let (vanishing, pausing, leaving) = (table.watch(), table.watch(), table.watch());
    let start = table.peers[0].tick();
    table.run(ms(2000));
    (
        table.peers[vanishing].is_running,
        table.peers[pausing].is_running,
    ) = (false, false);
    table.peers[leaving].session.leave();
    table.run(ms(13_000));
    assert!(
        table.peers[0].tick() - start >= 895
            && table.peers[0].session.stats().longest_stall < ms(40)
    );
    table.peers[pausing].is_running = true;
    table.finish([0, 1, pausing]);
    assert_eq!(table.peers[pausing].replays().len(), 1);
}

#[test]
fn a_spectator_turns_to_another_player_when_its_own_goes() {
    for is_polite in [true, false] {
        let mut table = Table::host(room(3, 600), rtt(100).loss(5), Options::new());
        let spectator = table.watch();
        (0..2).for_each(|_| _ = table.join(Options::new()));
        table.run_until(|table| table.peers[spectator].tick() > 100);
        table.peers[0].session.leave();
        table.peers[0].is_running = is_polite;
        table.finish(1..4);
        assert_eq!(table.peers[spectator].replays()[0].info().first_tick.0, 0);
    }
}

#[test]
fn a_spectator_is_told_when_every_player_is_gone() {
    for is_polite in [true, false] {
        let mut table = Table::playing(room(1, 6000), 1, rtt(50));
        let spectator = table.watch();
        table.run(ms(2000));
        table.peers[0].session.leave();
        table.peers[0].is_running = is_polite;
        table.run_to_end();
        assert_eq!(table.peers[spectator].error, Some(Error::ConnectionLost));
    }
}

#[test]
fn spectators_beyond_the_limit_are_refused() {
    let mut table = Table::playing(room(1, 1200), 1, rtt(50));
    (0..16).for_each(|_| _ = table.watch());
    table.run(ms(1000));
    let extra = table.watch();
    assert!(table.run_until(|table| table.peers[extra].error.is_some()) < ms(10_000));
    assert_eq!(table.peers[extra].error, Some(Error::TooManySpectators));
    table.finish(0..17);
}
