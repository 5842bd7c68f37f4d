//! What the host and the players can change in the lobby.

use samestep::testing::Monkey;
use samestep::{Error, Notice, Options, Phase, Room, WideSeat};

use crate::orders::Orders;
use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

fn seat(number: u8) -> WideSeat {
    WideSeat::new(number).unwrap()
}

fn options(name: &str) -> Options<Tally> {
    Options::new()
        .players([name])
        .bot::<Monkey>()
        .wait_in_lobby()
}

/// Ann, Bo and Cy, in a room of their own and in a kept one.
fn lobbies(room: Room<Tally>) -> [Table; 2] {
    let network = rtt(80).loss(5);
    let mut kept = Table::kept(room.clone(), network, false);
    kept.run_until(|table| table.peers[0].seat().is_some());
    kept.peers[0].session.set_ready(false);
    kept.peers[0].session.set_name(0, "Ann").unwrap();
    [Table::host(room, network, options("Ann")), kept].map(|mut table| {
        for name in ["Bo", "Cy"] {
            let peer = table.join(options(name));
            table.run_until(|table| table.peers[peer].seat().is_some());
        }
        table.run(ms(1000));
        table
    })
}

/// As `peer` sees them after a while, with a star for the host.
fn seats(table: &mut Table, peer: usize) -> String {
    table.run(ms(3000));
    let players = table.peers[peer].session.players().into_iter();
    let entries = players.map(|it| {
        format!(
            "{}:{}{}",
            it.seat,
            it.name,
            if it.is_host { "*" } else { "" }
        )
    });
    entries.collect::<Vec<_>>().join(" ")
}

fn play_round(table: &mut Table, peers: &[usize]) {
    let rounds = table.peers[peers[0]].outcomes().len();
    peers
        .iter()
        .for_each(|&peer| table.peers[peer].session.set_ready(true));
    table.run_until(|table| {
        peers
            .iter()
            .all(|&peer| table.peers[peer].outcomes().len() > rounds)
    });
}

#[test]
fn the_host_changes_the_setup_between_rounds() {
    for mut table in lobbies(room(3, 60).rounds(3)) {
        let host = &mut table.peers[0].session;
        assert_eq!(
            host.set_setup(&u32::MAX).unwrap_err().to_string(),
            "too much ballast"
        );
        host.set_setup(&100).unwrap();
        assert!(table.peers[1].session.set_setup(&5).is_err());
        play_round(&mut table, &[0, 1, 2]);
        table.peers[0].session.set_setup(&2000).unwrap();
        table.run(ms(2000));
        let late = table.join(options("Di"));
        table.run_until(|table| table.peers[late].seat().is_some());
        assert!(
            table
                .peers
                .iter()
                .all(|peer| peer.session.setup() == Some(&2000))
        );
        assert_eq!(table.peers[1].session.view().unwrap().setup(), &100);
        table.peers[late].session.set_ready(true);
        (0..3).for_each(|peer| table.peers[peer].session.set_ready(true));
        table.run_until(|table| table.peers[0].session.phase() == Phase::Playing);
        let refusal = table.peers[0].session.set_setup(&1).unwrap_err();
        assert_eq!(refusal.to_string(), "that can only be done between rounds");
        table.run_until(|table| {
            table
                .peers
                .iter()
                .all(|peer| peer.session.phase() == Phase::Lobby)
        });
        table.run(ms(500));
        for replay in table.peers.iter().flat_map(|peer| peer.replays()) {
            assert!(replay.verify::<Tally>().unwrap().is_complete);
        }
        assert_eq!(table.peers[late].session.view().unwrap().setup(), &2000);
    }
}

#[test]
fn the_host_adds_bots_in_place_of_peers_and_takes_them_out() {
    for mut table in lobbies(room(5, 120).capacity(5)) {
        assert_eq!(table.peers[2].session.missing_peers(), 2);
        (0..3).for_each(|_| table.peers[0].session.add_bot().unwrap());
        assert_eq!(seats(&mut table, 2), "0:Ann* 1:Bo 2:Cy 3:Bot 1 4:Bot 2");
        let is_refusal = |it: &Notice<_>| matches!(it, Notice::Refused(cause) if cause.to_string() == "no seat is free");
        assert!(table.peers[0].notices.iter().any(is_refusal));
        table.peers[0].session.remove_player(seat(3)).unwrap();
        assert_eq!(seats(&mut table, 1), "0:Ann* 1:Bo 2:Cy 4:Bot 2");
        assert_eq!(table.peers[2].session.missing_peers(), 1);
        table.peers[0].session.add_bot().unwrap();
        play_round(&mut table, &[0, 1, 2]);
        assert!(table.finish(0..3).scores[3] > Some(0));
    }
}

#[test]
fn a_removed_player_is_told_and_stays_out_and_so_do_newcomers_to_a_locked_room() {
    for mut table in lobbies(room(3, 600)) {
        assert!(table.peers[1].session.remove_player(seat(2)).is_err());
        assert!(table.peers[0].session.remove_player(seat(0)).is_err());
        table.peers[0].session.remove_player(seat(1)).unwrap();
        assert_eq!(seats(&mut table, 2), "0:Ann* 2:Cy");
        table.run_until(|table| table.peers[1].error.is_some());
        assert_eq!(table.peers[1].error, Some(Error::Removed));
        let token = table.peers[1].session.seat_token().clone();
        let again = table.join(options("Bo").seat_token(token));
        table.run_until(|table| table.peers[again].error.is_some());
        assert_eq!(table.peers[again].error, Some(Error::Removed));

        table.peers[0].session.set_locked(true).unwrap();
        [0, 2]
            .into_iter()
            .for_each(|peer| table.peers[peer].session.set_ready(true));
        table.run_until(|table| table.peers[2].tick() > 30);
        let (stranger, spectator) = (table.join(options("Mal")), table.watch());
        let token = table.peers[2].session.seat_token().clone();
        table.peers[2].is_running = false;
        let back = table.join(options("Cy").seat_token(token));
        table.finish([0, back, spectator]);
        assert_eq!(
            (&table.peers[stranger].error, table.peers[back].seat()),
            (&Some(Error::Locked), Some(2))
        );
    }
}

#[test]
fn players_choose_their_seats_and_names_and_the_host_stays_the_host() {
    for mut table in lobbies(room(3, 120)) {
        table.peers[0].session.add_bot().unwrap();
        table.peers[0].session.set_seat(0, seat(6)).unwrap();
        assert_eq!(
            table.peers[2]
                .session
                .set_seat(0, seat(1))
                .unwrap_err()
                .to_string(),
            "that seat is not free"
        );
        table.run(ms(2000));
        table.peers[2].session.set_seat(0, seat(3)).unwrap();
        table.peers[2].session.set_name(0, " 霊夢 ").unwrap();
        // Two ask for one seat.
        table.peers[1].session.set_seat(0, seat(3)).unwrap();
        let seen = seats(&mut table, 0);
        assert!(
            ["1:Bo 2:Bot 1 3:霊夢 6:Ann*", "1:Bot 1 2:霊夢 3:Bo 6:Ann*"].contains(&&*seen),
            "{seen}"
        );
        let late = table.join(options("Di"));
        table.run_until(|table| table.peers[late].seat() == Some(0));
        table.is_restless = false;
        (0..4).for_each(|peer| table.peers[peer].input = u8::from(peer == 0));
        play_round(&mut table, &[0, 1, 2, 3]);
        let scores = table.finish(0..4).scores;
        assert!(
            scores[6] > Some(80) && scores[0] == Some(0) && scores[3] == Some(0),
            "{scores:?}"
        );
    }
}

#[test]
fn the_hosts_rights_pass_on_when_it_goes() {
    for mut table in lobbies(room(3, 60).rounds(u32::MAX)) {
        play_round(&mut table, &[0, 1, 2]);
        table.peers[0].session.leave();
        assert_eq!(seats(&mut table, 2), "1:Bo* 2:Cy");
        table.peers[1].session.remove_player(seat(2)).unwrap();
        assert_eq!(seats(&mut table, 1), "1:Bo*");
    }
}

#[test]
fn a_ranked_room_has_no_host_and_keeps_its_names() {
    let mut table = Table::kept(room(3, 60), rtt(50), true);
    table.run_until(|table| table.peers[0].seat().is_some());
    let session = &mut table.peers[0].session;
    assert!(!session.players()[0].is_host);
    assert!(
        session.add_bot().is_err()
            && session.set_locked(true).is_err()
            && session.set_speed(50).is_err()
    );
    assert_eq!(
        session.set_name(0, "Champion").unwrap_err().to_string(),
        "a ranked room goes by its accounts"
    );
}

#[test]
fn a_profile_that_is_changed_just_before_the_round_counts_in_it() {
    let mut table = Table::<Orders>::host(Room::new(0).tick_limit(60), rtt(100), Options::new());
    table.join(Options::new().wait_in_lobby());
    table.run_until(|table| table.peers[1].seat().is_some());
    table.peers[1]
        .session
        .set_profile(0, &(1..=60).collect())
        .unwrap();
    table.peers[1].session.set_ready(true);
    table.finish(0..2);
    assert_eq!(
        table.peers[0].session.view().unwrap().confirmed().decks[..2],
        [0, 1830]
    );
}
