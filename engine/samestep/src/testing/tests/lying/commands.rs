//! Lies about commands, chat and the host's rights.

use samestep_core::__private::Bytes;

use super::super::orders::{Order, Orders};
use super::super::table::{Table, ms, room, rtt};
use super::seat;
use crate::identity::Credentials;
use crate::room::line::{Line, Speaker};
use crate::room::message::Message;
use crate::testing::liar::{LIES_ABOUT_COMMANDS, Liar, Lie};
use crate::{Notice, Options, Phase, Room};

/// Each peer sends an order every tenth of a second. Returns how many that were.
fn send_orders(table: &mut Table<Orders>, count: u32) -> u32 {
    for number in 0..count {
        for (sender, peer) in (0..).zip(&mut table.peers) {
            _ = peer
                .session
                .send_command(0, &Order::new(sender, number, 40));
        }
        table.run(ms(100));
    }
    count
}

fn finish(table: &mut Table<Orders>, liar: usize) -> Vec<usize> {
    let honest: Vec<usize> = (0..table.peers.len())
        .filter(|&peer| peer != liar)
        .collect();
    table.run_until(|table| {
        honest
            .iter()
            .all(|&peer| table.peers[peer].session.phase() == Phase::Closed)
    });
    table.peers[liar].is_running = false;
    table.finish(honest.clone());
    honest
}

#[test]
fn no_lie_about_its_own_commands_harms_the_others() {
    for (lie, liar) in LIES_ABOUT_COMMANDS
        .into_iter()
        .flat_map(|lie| [(lie, 0), (lie, 2)])
    {
        let mut table =
            Table::<Orders>::playing(Room::new(0).peers(3).tick_limit(1200), 3, rtt(100).loss(2));
        table.frame = ms(16);
        table.peers[liar]
            .session
            .any
            .cheat(Box::new(Liar::new(lie, 1)));
        let sent = send_orders(&mut table, 100);
        for peer in finish(&mut table, liar)
            .into_iter()
            .map(|index| (index, &table.peers[index]))
        {
            let (sender, session) = (peer.0 as u32, &peer.1.session);
            assert_eq!(
                session.view().unwrap().confirmed().count(sender),
                sent,
                "{lie:?}"
            );
            assert!(
                !peer
                    .1
                    .notices
                    .iter()
                    .any(|it| matches!(it, Notice::Dropped | Notice::Desync(_))),
                "{lie:?}"
            );
            assert!(session.stats().longest_stall < ms(3000), "{lie:?}");
            assert!(peer.1.replays()[0].as_bytes().len() < 1 << 20, "{lie:?}");
        }
    }
}

#[test]
fn a_carried_player_leaves_a_carrier_that_forges_or_drops_its_commands() {
    for (lie, most_lost) in [(Lie::ForgesCommands, 10), (Lie::IgnoresCommands, 0)] {
        let mut table =
            Table::<Orders>::playing(Room::new(0).peers(4).tick_limit(1500), 4, rtt(40));
        table.peers[0]
            .session
            .any
            .cheat(Box::new(Liar::new(lie, 1)));
        table.network.set_downlink(table.peers[3].address, rtt(600));
        table.run_until(|table| table.peers[3].session.trouble().is_some());
        let sent = send_orders(&mut table, 100);
        finish(&mut table, 0);
        let counted = table.peers[1].notices.iter().filter(|it| {
            matches!(it, Notice::Event(event) if event.value.0 == 3 && event.status == crate::EventStatus::Confirmed)
        });
        let lost = sent - counted.count() as u32;
        assert!(
            lost <= most_lost && (lost > 0) == (most_lost > 0),
            "{lie:?}: {lost}"
        );
    }
}

#[test]
fn nobody_but_the_host_has_its_rights() {
    for peers in [2, 3] {
        let mut table = Table::host(room(peers, 300), rtt(50), Options::new().wait_in_lobby());
        for peer in 1..usize::from(peers) {
            table.join(Options::new());
            table.run_until(|table| table.peers[peer].seat().is_some());
        }
        let liar = usize::from(peers) - 1;
        table.peers[liar]
            .session
            .any
            .cheat(Box::new(Liar::new(Lie::Usurps, 1)));
        table.run(ms(3000));
        table.peers[0].session.set_ready(true);
        table.run_until(|table| table.peers[0].tick() > 200);
        let host = &table.peers[0].session;
        assert_eq!(
            (host.players().len(), host.is_locked(), host.speed()),
            (peers.into(), false, 100)
        );
        assert!(table.now < ms(12_000), "{:?}", table.now);
    }
}

#[test]
fn a_line_counts_only_with_its_players_signature_and_only_once() {
    let mut table = Table::playing(room(3, 900), 3, rtt(50));
    let (victim, liar) = (
        table.peers[1].session.any.credentials(),
        table.peers[2].session.any.credentials(),
    );
    let room = table.peers[0]
        .session
        .seat_token()
        .claim
        .last_match
        .unwrap()
        .room;
    let line = |author: &Credentials, number, text: &str| Line {
        room,
        author: author.identity,
        serial: 1,
        speaker: Speaker::Player(seat(number), Default::default()),
        text: Bytes::new(text.as_bytes()).unwrap(),
    };
    let lines = [
        line(&victim, 1, "forged").signed(&liar),
        line(&liar, 1, "in another's seat").signed(&liar),
        Line {
            room: !room,
            ..line(&victim, 1, "from another room")
        }
        .signed(&victim),
        line(&liar, 2, "true\x1b").signed(&liar),
        line(&liar, 2, "true\x1b").signed(&liar),
    ];
    let flood = (2..200).map(|serial| {
        Line {
            serial,
            ..line(&liar, 2, "spam")
        }
        .signed(&liar)
    });
    let host = table.peers[0].session.any.credentials().id;
    (lines.into_iter().chain(flood))
        .for_each(|line| table.peers[2].session.any.send(host, Message::Chat(line)));
    table.run(ms(400));
    let heard = table.peers[0]
        .notices
        .iter()
        .filter_map(|notice| match notice {
            Notice::Chat(line) => Some(&*line.text),
            _ => None,
        });
    assert!(heard.eq(["true\u{fffd}"].into_iter().chain(["spam"; 15])));
}
