//! Rooms that a server keeps, and what it makes of a ranked round.

use samestep::replay::Replay;
use samestep::{Error, Netcode, Notice, Options, PeerRole, Phase, RosterChange, RoundResult};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

fn ranked(peers: u8) -> Table {
    Table::kept(room(peers, 6000), rtt(60), true).filled(peers.into())
}

fn result(table: &Table, peer: usize) -> Option<&RoundResult> {
    table.peers[peer]
        .notices
        .iter()
        .find_map(|notice| match notice {
            Notice::Finished(result) => Some(result),
            _ => None,
        })
}

/// Waits for the keeper's round, and returns who has a score in it.
fn stayers(table: &mut Table) -> Result<Vec<bool>, &'static str> {
    table.run_until(|table| !table.ranked_rounds.is_empty());
    let round = table.ranked_rounds.remove(0);
    let verified = Replay::from_bytes(round.replay)
        .unwrap()
        .verify::<Tally>()
        .unwrap();
    assert_eq!(
        (verified.ticks, verified.checksum),
        (round.outcome.ticks, round.outcome.checksum)
    );
    Ok(round
        .scores?
        .iter()
        .map(|(_, score)| score.is_some())
        .collect())
}

#[test]
fn no_players_crash_freezes_another_not_even_that_of_the_host_of_two() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let mut table =
            Table::kept(room(2, 600).netcode(netcode).bots(1), rtt(100), false).filled(2);
        let links = table.peers[1].session.links();
        assert_eq!(
            links
                .iter()
                .map(|it| (it.role, it.seat))
                .collect::<Vec<_>>(),
            [(PeerRole::Member, None)]
        );
        assert_eq!(table.peers[1].session.trouble(), None);
        table.peers[0].is_running = false;
        let freeze = table.freezes(ms(2000))[1];
        assert!(freeze <= ms(34), "{netcode:?} {freeze:?}");
        assert_eq!(table.peers[1].changes(), [(0, RosterChange::Away)]);
        assert!(table.finish([1]).scores[2] > Some(0));
    }
}

#[test]
fn every_input_counts_on_a_steady_line() {
    let mut table = Table::kept(room(2, 900), rtt(100).jitter(ms(10)).loss(2), false).filled(2);
    table.peers[0].session.missed_inputs().for_each(drop);
    table.run(ms(10_000));
    let missed = table.peers[0].session.missed_inputs().count();
    assert!(missed <= 2, "{missed}");
    assert!(table.peers[0].session.stats().input_delay <= 10);
}

#[test]
fn a_ranked_seat_has_its_accounts_name_and_comes_back_to_it_on_any_machine() {
    let mut table = Table::kept(room(2, 900).capacity(4), rtt(60), true);
    table.join(Options::new().players(["account 0"]));
    table.run_until(|table| table.peers[1].tick() > 60);
    let names: Vec<_> = table.peers[0]
        .session
        .players()
        .into_iter()
        .map(|it| it.name)
        .collect();
    assert_eq!(names, ["account 0", "account 1"]);

    let [twin, nobody, pair] =
        [1, 1, 2].map(|count| table.join(Options::new().players(vec![""; count])));
    table.log_in(twin, Some("account 1"));
    table.log_in(nobody, None);
    for (peer, cause) in [
        (twin, "already playing"),
        (nobody, "takes an account"),
        (pair, "one player"),
    ] {
        table.run_until(|table| table.peers[peer].error.is_some());
        let error = table.peers[peer].error.as_ref().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }

    let late = table.join(Options::new());
    table.peers[1].is_running = false;
    let back = table.join(Options::new());
    table.log_in(back, Some("account 1"));
    let outcome = table.finish([0, back, late]);
    assert_eq!(
        (table.peers[back].seat(), table.peers[late].seat()),
        (Some(1), None)
    );
    let scores = [0, 1].map(|seat| (format!("account {seat}"), outcome.scores[seat]));
    assert_eq!(table.ranked_rounds[0].scores, Ok(scores.to_vec()));
}

#[test]
fn a_quitter_loses_and_the_winner_is_told_at_once() {
    for quitter in [0, 1] {
        let mut table = ranked(2);
        table.peers[quitter].session.leave();
        let waited = table.run_until(|table| result(table, 1 - quitter).is_some());
        assert!(waited < ms(500), "{waited:?}");
        let result = result(&table, 1 - quitter).unwrap().clone();
        assert!(result.is_forfeit && result.outcome == table.ranked_rounds[0].outcome);
        assert_eq!(stayers(&mut table), Ok(vec![quitter != 0, quitter != 1]));
        table.run_to_end();
        let verified = table.peers[1 - quitter].replays()[0]
            .verify::<Tally>()
            .unwrap();
        assert_eq!(
            (verified.checksum, verified.is_complete),
            (result.outcome.checksum, false)
        );
    }
}

#[test]
fn a_round_goes_on_while_two_are_there_and_a_silent_player_has_the_grace_time() {
    let mut table = ranked(3);
    table.peers[0].session.leave();
    table.run(ms(15_000));
    table.peers[1].is_running = false;
    let waited = table.run_until(|table| result(table, 2).is_some());
    assert!((ms(10_000)..ms(12_000)).contains(&waited), "{waited:?}");
    assert_eq!(stayers(&mut table), Ok(vec![false, false, true]));
}

#[test]
fn to_quit_while_the_other_is_away_wins_only_if_they_stay_away() {
    for comes_back in [false, true] {
        let mut table = ranked(2);
        table.set_offline(1, true);
        table.run(ms(2000));
        table.peers[0].session.leave();
        table.run(ms(3000));
        table.set_offline(1, !comes_back);
        assert_eq!(stayers(&mut table), Ok(vec![!comes_back, comes_back]));
    }
}

#[test]
fn when_the_server_is_lost_the_players_are_told_and_the_round_does_not_count() {
    let mut table = ranked(2);
    (0..2).for_each(|peer| table.set_offline(peer, true));
    table.run(ms(1000));
    assert!(
        table
            .peers
            .iter()
            .all(|peer| peer.session.phase() == Phase::Reconnecting)
    );
    assert_eq!(
        stayers(&mut table),
        Err("the server lost all players at once")
    );
    table.run_to_end();
    assert!(
        table
            .peers
            .iter()
            .all(|peer| peer.error == Some(Error::ServerLost))
    );
    assert!(result(&table, 0).is_none());
}

#[test]
fn a_founder_cannot_make_a_ranked_room_that_would_not_count() {
    for room in [room(1, 600), room(2, 600).bots(1)] {
        let mut table = Table::kept(room, rtt(60), true);
        table.run_to_end();
        let error = table.peers[0].error.as_ref().unwrap().to_string();
        assert!(
            error.contains("two or more players, and no bots"),
            "{error}"
        );
    }
    let mut table = Table::kept(room(2, 1 << 23).grace(ms(3_600_000)), rtt(60), true).filled(2);
    assert_eq!(
        table.peers[1].session.tick_limit().map(|limit| limit.0),
        Some(60 * 3600)
    );
    table.peers[0].is_running = false;
    assert_eq!(stayers(&mut table), Ok(vec![false, true]));
}
