//! Before a round and between two.

use samestep::testing::Monkey;
use samestep::{
    Error, Game, Netcode, Notice, Options, Phase, Probe, Room, SeatToken, Session, SetupError,
    State, Step,
};

use crate::table::{Table, ms, room, rtt};
use crate::tally::Tally;

fn names(session: &Session<Tally>) -> Vec<(u8, String)> {
    session
        .players()
        .into_iter()
        .map(|player| (player.seat.number(), player.name))
        .collect()
}

#[test]
fn seats_stay_put_when_others_come_and_go() {
    let mut table = Table::host(room(5, 60), rtt(50), Options::new().players(["Ann"]));
    for options in [
        Options::new().players(["Bo"]),
        Options::new().players(["霊夢"]),
    ] {
        table.join(options);
        table.run(ms(1000));
    }
    table.peers[1].session.leave();
    table.run(ms(1000));
    assert_eq!(
        names(&table.peers[2].session),
        [(0, "Ann".into()), (2, "霊夢".into())]
    );
    assert_eq!(table.peers[2].session.missing_peers(), 3);
    table.join(Options::new());
    table.run(ms(1000));
    assert_eq!(
        names(&table.peers[0].session),
        [
            (0, "Ann".into()),
            (1, "Player 2".into()),
            (2, "霊夢".into())
        ]
    );
}

#[test]
fn the_round_waits_until_all_are_ready_at_once_and_starts_with_their_picks() {
    let mut table = Table::host(
        room(2, 60),
        rtt(50).loss(20),
        Options::new().wait_in_lobby(),
    );
    table.join(Options::new().wait_in_lobby().pick(1));
    for (peer, is_ready) in [(1, true), (1, false), (0, true)] {
        table.peers[peer].session.set_ready(is_ready);
        table.run(ms(2000));
        assert!(
            table
                .peers
                .iter()
                .all(|each| each.session.phase() == Phase::Lobby
                    && each.session.players()[peer].is_ready == is_ready)
        );
    }
    table.peers[1].session.set_pick(0, 2);
    table.peers[1].session.set_ready(true);
    table.finish(0..2);
    assert_eq!(
        table.peers[0].session.view().unwrap().confirmed().picks[..2],
        [0, 2]
    );
}

#[test]
fn a_joiner_learns_the_setup_the_seed_and_the_netcode() {
    let mut table = Table::<Tally>::playing(
        Room::new(777)
            .seed(42)
            .netcode(Netcode::Lockstep)
            .tick_limit(200),
        2,
        rtt(100),
    );
    table.finish(0..2);
    let joiner = &table.peers[1];
    assert_eq!(
        (
            *joiner.session.view().unwrap().setup(),
            joiner.replays()[0].info().seed
        ),
        (777, 42)
    );
    assert_eq!(joiner.session.stats().rollbacks, 0);
}

#[test]
fn several_local_players_and_bots_share_a_room() {
    let mut table = Table::host(
        room(2, 100).bots(2),
        rtt(50),
        Options::new().players(["a", "b"]).bot::<Monkey>(),
    );
    table.join(Options::new().players(["c", "d"]));
    (
        table.is_restless,
        table.peers[0].input,
        table.peers[1].input,
    ) = (false, 1, 10);
    let scores = table.finish(0..2).scores;
    let names: Vec<String> = names(&table.peers[1].session)
        .into_iter()
        .map(|(_, name)| name)
        .collect();
    assert_eq!(names, ["a", "b", "c", "Bot 1", "Bot 2", "d"]);
    assert_eq!(
        [0, 1, 2, 5].map(|seat| scores[seat]),
        [100, 200, 1000, 1100].map(Some)
    );
    assert!(scores[3] > Some(0) && scores[3] != scores[4]);
}

#[test]
fn of_two_who_race_for_the_last_seat_one_is_told_that_the_room_is_full() {
    let mut table = Table::host(room(2, 300).capacity(2), rtt(50), Options::new());
    (0..2).for_each(|_| _ = table.join(Options::new()));
    table.finish([0]);
    let errors: Vec<_> = table
        .peers
        .iter()
        .filter_map(|peer| peer.error.as_ref())
        .collect();
    assert!(
        matches!(
            errors[..],
            [Error::Full {
                taken: 2,
                capacity: 2,
                ..
            }]
        ),
        "{errors:?}"
    );
}

#[derive(State)]
struct Other<const VERSION: u32>;

impl<const VERSION: u32> Game for Other<VERSION> {
    const ID: &'static str = "other";
    const RULES_VERSION: u32 = VERSION;
    type Setup = ();
    type Input = u8;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, _: &mut Step<'_, Self>) {}
}

fn refusal<Host: Game<Input = u8>, Joiner: Game>(table: &mut Table<Host>) -> String {
    let mut joiner = Session::<Joiner>::join(table.knock(), Options::new()).unwrap();
    let deadline = table.now + ms(10_000);
    while table.now < deadline {
        table.step();
        if let Err(error) = joiner.update(table.now, |_| Default::default()) {
            return error.to_string();
        }
    }
    panic!("not refused");
}

#[test]
fn another_game_or_rules_version_or_nobody_is_named() {
    let mut table = Table::<Other<2>>::host(Room::new(()), rtt(100).loss(20), Options::new());
    assert!(refusal::<_, Tally>(&mut table).contains("the room plays other (rules version 2"));
    assert!(refusal::<_, Other<1>>(&mut table).contains("this build has other (rules version 1"));
    assert_eq!(table.peers[0].session.players().len(), 1);
    table.peers[0].is_running = false;
    assert!(refusal::<_, Other<2>>(&mut table).contains("nobody answers"));
}

#[test]
fn a_probe_names_the_game_and_hands_the_transport_on() {
    let mut table = Table::host(room(2, 60), rtt(100), Options::new());
    let mut probe = Probe::new(table.knock(), &SeatToken::generate().unwrap()).unwrap();
    let game = loop {
        table.step();
        if let Some(game) = probe.update(table.now).unwrap() {
            break game;
        }
    };
    assert_eq!(game.id, "tally");
    table.add(table.knock(), Options::new(), |_, options| {
        Session::join(probe.into_transport(), options)
    });
    table.finish(0..2);
}

#[test]
fn guests_are_told_when_the_host_goes_before_the_first_round() {
    for is_polite in [true, false] {
        let mut table = Table::host(room(3, 60), rtt(50), Options::new());
        table.join(Options::new());
        table.run(ms(1000));
        table.peers[0].session.leave();
        table.peers[0].is_running = is_polite;
        assert!(table.run_until(|table| table.peers[1].error.is_some()) < ms(10_000));
        assert_eq!(table.peers[1].error, Some(Error::HostLeft));
    }
}

#[test]
fn a_host_who_leaves_as_the_first_round_begins_takes_nobody_along() {
    let mut table = Table::host(room(3, 300), rtt(100), Options::new().wait_in_lobby());
    (0..2).for_each(|_| _ = table.join(Options::new()));
    table.run(ms(2000));
    table.peers[0].session.set_ready(true);
    // After the reports and before the votes, so that peer 1 hears the goodbye first.
    table.run(ms(80));
    table.set_cut(&[1], &[2], true);
    table.run_until(|table| table.peers[0].session.phase() == Phase::Playing);
    table.peers[0].session.leave();
    table.run(ms(60));
    assert_eq!(table.peers[1].session.phase(), Phase::Lobby);
    table.set_cut(&[1], &[2], false);
    table.finish(1..3);
}

#[test]
fn a_rematch_has_a_new_seed_and_needs_no_host() {
    let mut table = Table::host(
        room(3, 60).rounds(2),
        rtt(50),
        Options::new().wait_in_lobby(),
    );
    (0..2).for_each(|_| _ = table.join(Options::new()));
    table.peers[0].session.set_ready(true);
    table.run(ms(6000));
    assert!(
        table
            .peers
            .iter()
            .all(|peer| peer.outcomes().len() == 1 && peer.session.phase() == Phase::Lobby)
    );
    table.peers[0].is_running = false;
    assert_eq!(
        table.finish(1..3).scores.map(|score| score.is_some())[..4],
        [false, true, true, false]
    );
    let replays = table.peers[1].replays();
    assert_ne!(replays[0].info().seed, replays[1].info().seed);
}

#[test]
fn a_countdown_holds_the_first_tick_and_then_all_start_together() {
    let mut table = Table::host(room(2, 120).countdown(ms(2000)), rtt(200), Options::new());
    table.join(Options::new());
    table.run_until(|table| {
        table.peers.iter().all(|peer| {
            peer.notices
                .iter()
                .any(|notice| matches!(notice, Notice::Started { .. }))
        })
    });
    table.run(ms(1500));
    assert!(
        table
            .peers
            .iter()
            .all(|peer| peer.tick() == 1 && peer.session.countdown() < Some(ms(600)))
    );
    table.run_until(|table| table.peers[0].tick() == 60);
    assert!(
        table.peers[1].tick().abs_diff(60) <= 4 && table.peers[1].session.countdown().is_none()
    );
    assert!(table.peers[0].session.stats().longest_stall < ms(100));
}

#[test]
fn impossible_options_are_refused_at_once_with_the_reason() {
    let plain = || (room(1, 60), Options::<Tally>::new());
    for ((room, options), reason) in [
        ((plain().0.bots(1), plain().1), "Options::bot"),
        ((plain().0.bots(8), plain().1.bot::<Monkey>()), "don't fit"),
        ((plain().0.capacity(9), plain().1), "capacity"),
        ((plain().0.tick_limit(0), plain().1), "tick limit"),
        ((plain().0.rounds(0), plain().1), "rounds"),
        ((plain().0.drop_after(ms(1)), plain().1), "silence"),
        ((Room::new(u32::MAX), plain().1), "too much ballast"),
        ((plain().0, plain().1.autopilot()), "autopilot"),
        ((plain().0, plain().1.players([""; 0])), "local players"),
        (
            (plain().0, plain().1.players(["x".repeat(65)])),
            "longer than 64 bytes",
        ),
        ((plain().0, plain().1.pick(3)), "pick"),
        (
            (plain().0, plain().1.prediction_window(0)),
            "prediction window",
        ),
    ] {
        let message = Session::local(room, options).err().unwrap().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn someone_left_alone_in_an_endless_room_waits_for_company() {
    let mut table = Table::playing(room(2, 120).rounds(u32::MAX), 2, rtt(50));
    table.peers[0].session.leave();
    table.run(ms(10_000));
    assert_eq!(
        (
            table.peers[1].outcomes().len(),
            table.peers[1].session.missing_peers()
        ),
        (1, 1)
    );
    let newcomer = table.join(Options::new());
    table.run_until(|table| !table.peers[newcomer].outcomes().is_empty());
    assert_eq!(table.peers[1].session.missing_peers(), 0);
}

#[test]
fn a_session_can_move_to_another_thread() {
    let mut session = Session::local(room(1, 60), Options::new()).unwrap();
    let thread = std::thread::spawn(move || {
        (0..10).for_each(|frame| session.update(ms(16 * frame), |_| 1).unwrap());
        session.phase()
    });
    assert_eq!(thread.join().unwrap(), Phase::Playing);
}
