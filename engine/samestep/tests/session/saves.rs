//! Saved matches, and how they go on.

mod updates;

use std::time::Duration;

use samestep::replay::{Playback, Replay};
use samestep::testing::Monkey;
use samestep::{Error, Notice, Options, Phase, Room, SeatToken, Session, Tick};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

type Closed = Tally<false>;

const NAMES: [&str; 3] = ["Ann", "Bo", "Cy"];

struct Match {
    tokens: [SeatToken; 3],
    /// At tick 200 or so, by Cy.
    save: Replay,
    table: Table<Closed>,
}

impl Match {
    /// Three players who each hold one input, and play 400 ticks.
    fn new(room: Room<Closed>) -> Self {
        let tokens = [(); 3].map(|()| SeatToken::generate().unwrap());
        let options = |player: usize| {
            Options::new()
                .players([NAMES[player]])
                .pick(player as u8)
                .bot::<Monkey>()
                .seat_token(tokens[player].clone())
        };
        let mut table = Table::host(room.seed(7).peers(3).tick_limit(400), rtt(60), options(0));
        for player in 1..3 {
            table.join(options(player));
            table.run_until(|table| table.peers[player].seat().is_some());
        }
        table.is_restless = false;
        (1..)
            .zip(&mut table.peers)
            .for_each(|(input, peer)| peer.input = input);
        table.run_until(|table| table.peers[2].tick() >= 200);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("friday.save");
        std::fs::write(&path, "an earlier save").unwrap();
        table.peers[2].session.save().unwrap().write(&path).unwrap();
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
        let save = Replay::open(path).unwrap();
        table.finish(0..3);
        Self {
            tokens,
            save,
            table,
        }
    }

    /// Without a name or a pick, which are to come from the save.
    fn options(&self, player: usize) -> Options<Closed> {
        Options::new()
            .bot::<Monkey>()
            .seat_token(self.tokens[player].clone())
    }

    /// The players come in this order, and hold their inputs again.
    fn resume(&self, room: Room<Closed>, order: [usize; 3], is_kept: bool) -> Table<Closed> {
        let mut table = Table::empty(rtt(60).loss(5));
        let door = if is_kept {
            table.open_keeper(false)
        } else {
            table.network.listen()
        };
        table.add(door, self.options(order[0]), |door, options| {
            Session::host(door, room, options)
        });
        for player in &order[1..] {
            table.run(ms(1000));
            table.join(self.options(*player));
        }
        table.is_restless = false;
        (table.peers.iter_mut().zip(order))
            .for_each(|(peer, player)| peer.input = player as u8 + 1);
        table
    }
}

fn seats(session: &Session<Closed>) -> String {
    let mark = |it: &samestep::Player| {
        [(it.is_bot, "+"), (it.is_away, "?"), (it.has_stand_in, "+")]
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .collect::<String>()
    };
    let players = session.players();
    players
        .iter()
        .map(|it| format!("{}{}", it.name, mark(it)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn any_player_hosts_and_each_gets_their_seat_and_the_same_inputs_give_the_same_result() {
    let played = Match::new(Room::new(0).countdown(ms(1000)));
    let (info, unbroken) = (played.save.info(), played.table.peers[0].outcomes()[0]);
    assert!(info.is_saved_match && (190..200).contains(&info.first_tick.0));
    assert_eq!(
        played.save.verify::<Closed>().unwrap().ticks,
        info.first_tick
    );
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let room = Room::resume(&played.save).unwrap().countdown(ms(1000));
        let mut table = played.resume(room, order, false);
        assert_eq!(&table.finish(0..3), unbroken);
        for (peer, player) in table.peers.iter().zip(order) {
            let is_start = |it: &Notice<_>| matches!(*it, Notice::Started { tick, seat: Some(seat), .. } if (tick, seat.index()) == (info.first_tick, player));
            assert!(peer.notices.iter().any(is_start) && peer.changes().is_empty());
            assert_eq!(seats(&peer.session), "Ann Bo Cy");
        }
        let whole = played.table.peers[0].replays().remove(0);
        let difference = whole
            .diff::<Closed>(&table.peers[0].replays()[0])
            .unwrap()
            .unwrap();
        assert_eq!(difference.kind, samestep::replay::DivergenceKind::Start);
    }
    let mut kept = played.resume(Room::resume(&played.save).unwrap(), [1, 2, 0], true);
    assert!(
        kept.finish(0..3).scores[..3]
            .iter()
            .zip([400, 800, 1200])
            .all(|(score, most)| (most * 9 / 10..=most).contains(&score.unwrap()))
    );
}

#[test]
fn any_tick_of_a_replay_goes_on_likewise() {
    let played = Match::new(Room::new(0));
    let mut playback = Playback::<Closed>::new(&played.table.peers[1].replays()[0]).unwrap();
    for tick in [333, 0] {
        playback.seek(Tick(tick)).unwrap();
        let room = Room::resume(&playback.save().unwrap()).unwrap();
        let outcome = played.resume(room, [2, 0, 1], false).finish(0..3);
        assert_eq!(&outcome, played.table.peers[0].outcomes()[0]);
    }
    // A whole replay goes on from its end, past the limit that ended it.
    let room = Room::resume(&played.table.peers[1].replays()[0]).unwrap();
    let too_short = Session::local(room.clone().tick_limit(400), played.options(0));
    assert_eq!(
        too_short.err().unwrap().to_string(),
        "the tick limit must be from 401 to 8388608, not 400"
    );
    let outcome = played
        .resume(room.tick_limit(500), [1, 0, 2], false)
        .finish(0..3);
    assert_eq!(outcome.scores[..3], [500, 1000, 1500].map(Some));
}

#[test]
fn a_newcomer_takes_a_missing_players_seat_and_makes_way_for_its_owner() {
    let played = Match::new(Room::new(0).bots(1));
    let mut table = Table::host(
        Room::resume(&played.save).unwrap(),
        rtt(60),
        played.options(2).wait_in_lobby(),
    );
    assert!(table.peers[0].session.is_resuming());
    assert_eq!(seats(&table.peers[0].session), "Ann? Bo? Cy Bot 1+");
    table.join(Options::new().players(["Di"]));
    table.run(ms(2000));
    assert_eq!(seats(&table.peers[0].session), "Di Bo? Cy Bot 1+");
    table.join(played.options(0));
    table.run(ms(2000));
    assert_eq!(seats(&table.peers[1].session), "Ann Di Cy Bot 1+");
    let late = table.join(Options::new());
    table.run_until(|table| table.peers[late].error.is_some());
    assert!(matches!(table.peers[late].error, Some(Error::Full { .. })));
    assert!(table.peers[0].session.set_setup(&1).is_err());
    table.peers[0].session.set_ready(true);
    assert!(table.finish(0..3).scores[1] > Some(400));
    assert_eq!(
        table.peers[1].session.view().unwrap().confirmed().picks[..3],
        [0, 1, 2]
    );
}

#[test]
fn a_missing_players_seat_is_kept_with_a_bot_in_it_or_without() {
    let played = Match::new(Room::new(0));
    let room = Room::resume(&played.save).unwrap().tick_limit(900).peers(2);
    let mut table = Table::host(room, rtt(60), played.options(1));
    table.peers[0].session.add_bot().unwrap();
    table.run_until(|table| table.peers[0].tick() > 300);
    assert_eq!(seats(&table.peers[0].session), "Ann?+ Bo Cy?");
    table.join(played.options(2));
    table.join(played.options(0));
    table.finish(0..3);
    assert_eq!(seats(&table.peers[0].session), "Ann Bo Cy");
}

#[test]
fn without_tokens_seats_go_by_name() {
    let played = Match::new(Room::new(0));
    let (room, options) = (
        Room::resume(&played.save).unwrap().stand_ins(),
        Options::new().bot::<Monkey>(),
    );
    let mut session = Session::<Closed>::local(room, options.players(["Bo"])).unwrap();
    (0..3).for_each(|frame| session.update(ms(frame), |_| 0).unwrap());
    assert_eq!(
        (session.phase(), &*seats(&session)),
        (Phase::Playing, "Ann?+ Bo Cy?+")
    );
    let crowd = Session::<Closed>::local(
        Room::resume(&played.save).unwrap(),
        Options::new().players([""; 4]),
    );
    assert_eq!(
        crowd.err().unwrap().to_string(),
        "the saved match has seats for 3 players, and 4 are at this machine"
    );
}

#[test]
fn a_state_of_64_mib_is_saved_and_resumed_online() {
    let mut session = Session::local(room(1, 2).seed(1), Options::new()).unwrap();
    session.set_setup(&(64 << 20)).unwrap();
    let mut now = Duration::ZERO;
    while session.phase() != Phase::Closed {
        now += ms(17);
        session.update(now, |_| 5).unwrap();
    }
    let save = Replay::from_bytes(session.save().unwrap().as_bytes().to_vec()).unwrap();
    assert!(save.as_bytes().len() > 64 << 20);
    let room = Room::<Tally>::resume(&save).unwrap().peers(2).tick_limit(4);
    let mut table = Table::host(room, rtt(20), Options::new());
    table.frame = ms(16);
    table.join(Options::new());
    assert!(table.finish(0..2).scores[0] >= Some(10));
}
