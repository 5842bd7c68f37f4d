//! Who hears what is said.

use samestep::replay::Playback;
use samestep::{ChatLine, Game, Notice, Options, Phase, Room, WideSeat};

use crate::table::{Peer, Table, ms, room, rtt};
use crate::tally::Tally;

fn seat(number: u8) -> WideSeat {
    WideSeat::new(number).unwrap()
}

fn lines<G: Game>(peer: &Peer<G>) -> impl Iterator<Item = &ChatLine> {
    peer.notices.iter().filter_map(|notice| match notice {
        Notice::Chat(line) => Some(line),
        _ => None,
    })
}

/// The peers that have heard `text`, once for each time.
fn hearers<G: Game<Input = u8>>(table: &mut Table<G>, text: &str) -> Vec<usize> {
    table.run(ms(1500));
    let each = table.peers.iter().enumerate();
    each.flat_map(|(index, peer)| {
        lines(peer)
            .filter(|line| line.text == text)
            .map(move |_| index)
    })
    .collect()
}

fn assert_kept_apart<G: Game<Input = u8>>(mut table: Table<G>) {
    let players = table.peers.len();
    let (last, spectators) = (players - 1, [table.watch(), players + 1]);
    let door = table
        .keeper
        .as_ref()
        .map_or(table.peers[1].address, |keeper| keeper.1);
    table.add(
        table.network.connect(door),
        Options::new().players(["Eve"]),
        samestep::Session::watch,
    );
    table.run_until(|table| {
        spectators
            .iter()
            .all(|&it| table.peers[it].session.phase() == Phase::Watching)
    });

    table.peers[last].session.say("to all").unwrap();
    assert_eq!(
        hearers(&mut table, "to all"),
        Vec::from_iter(0..players + 2)
    );
    table.peers[last]
        .session
        .whisper(&[seat(0), seat(last as u8 - 1)], "psst")
        .unwrap();
    assert_eq!(hearers(&mut table, "psst"), [0, last - 1, last]);
    table.peers[spectators[1]]
        .session
        .say("behind you")
        .unwrap();
    assert_eq!(hearers(&mut table, "behind you"), spectators);
    let line = lines(&table.peers[spectators[0]]).last().unwrap();
    assert_eq!((line.seat, &*line.name), (None, "Eve"));
    assert!(
        table.peers[spectators[0]]
            .session
            .whisper(&[seat(0)], "psst")
            .is_err()
    );
}

#[test]
fn a_line_reaches_all_a_whisper_its_seats_and_a_spectator_only_spectators() {
    let network = rtt(80).loss(10);
    assert_kept_apart(Table::playing(room(4, 9000), 4, network));
    assert_kept_apart(Table::kept(room(4, 9000), network, false).filled(4));
    assert_kept_apart(Table::<Tally<true, 60, 128>>::playing(
        Room::new(0).peers(11),
        11,
        network,
    ));
}

#[test]
fn what_is_said_to_all_is_recorded_as_plain_text_from_the_lobby_on() {
    let mut table = Table::host(
        room(2, 400),
        rtt(50),
        Options::new().players(["Ann"]).wait_in_lobby(),
    );
    table.join(Options::new());
    table.run_until(|table| table.peers[1].seat().is_some());
    table.peers[0]
        .session
        .say(" <b>準備</b>\x1b[2J\nok? ")
        .unwrap();
    let text = "<b>準備</b>\u{fffd}[2J\u{fffd}ok?";
    assert_eq!(hearers(&mut table, text), [0, 1]);
    table.peers[0].session.set_ready(true);
    table.run_until(|table| table.peers[1].tick() >= 100);
    table.peers[1].session.say("gl").unwrap();
    table.peers[1]
        .session
        .whisper(&[seat(0)], "secret")
        .unwrap();
    table.finish(0..2);
    for peer in &table.peers {
        let replay = peer.replays().remove(0);
        let said: Vec<_> = replay.chat().collect();
        assert!(
            said.iter()
                .map(|it| (&*it.name, &*it.text))
                .eq([("Ann", text), ("Player 2", "gl")])
        );
        assert!(
            said[0].tick.0 == 0 && (85..115).contains(&said[1].tick.0),
            "{said:?}"
        );
        let mut playback = Playback::<Tally>::new(&replay).unwrap();
        (0..100).for_each(|frame| playback.update(ms(frame * 100)).unwrap());
        let played = playback
            .notices()
            .filter(|notice| matches!(notice, Notice::Chat(_)));
        assert!(played.eq(said.into_iter().map(Notice::Chat)));
    }
    let [ours, theirs] = [0, 1].map(|peer| table.peers[peer].replays().remove(0));
    assert_eq!(ours.diff::<Tally>(&theirs).unwrap(), None);
}

#[test]
fn a_muted_player_is_unheard_there_alone() {
    let mut table = Table::playing(room(3, 9000), 3, rtt(50));
    table.peers[0].session.set_muted(seat(1), true);
    assert!(table.peers[0].session.players()[1].is_muted);
    table.peers[1].session.say("spam").unwrap();
    assert_eq!(hearers(&mut table, "spam"), [1, 2]);
    table.peers[0].session.set_muted(seat(1), false);
    table.peers[1].session.say("sorry").unwrap();
    assert_eq!(hearers(&mut table, "sorry"), [0, 1, 2]);
}

#[test]
fn lines_past_the_limits_are_refused() {
    let mut table = Table::playing(room(2, 9000), 2, rtt(50));
    let session = &mut table.peers[0].session;
    for text in ["  ", &"é".repeat(251)] {
        assert_eq!(
            session.say(text).unwrap_err().to_string(),
            "a line takes 1 to 500 bytes"
        );
    }
    assert_eq!(
        session.whisper(&[seat(5)], "hi").unwrap_err().to_string(),
        "no player is there in seat 5"
    );
    assert_eq!((0..20).filter(|_| session.say("hi").is_ok()).count(), 8);
    assert_eq!(hearers(&mut table, "hi").len(), 16);
    assert_eq!(table.peers[0].session.say("again"), Ok(()));
}
