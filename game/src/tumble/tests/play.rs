use alloc::{format, vec::Vec};

use samestep_core::{
    Bot, Fx, Game, Presence, Step, Tick, Vec2, WideRoster, WideSeat, checksum, fx, take_overflows,
};

use crate::testing::{self, A, B, setup_with};
use crate::tumble::{Crown, Event, Input, Level, Role, Setup, Tumble, TumbleBot};

type Match = testing::Match<Tumble>;

const FLOOR: &str = r#"{"x":-100,"y":0,"width":200,"height":10}"#;
const PRESS: Input = Input {
    x: 0,
    y: 0,
    action: true,
};
const RIGHT: Input = Input {
    x: 1,
    y: 0,
    action: false,
};

impl Match {
    /// A floor from -10 to 10 with `objects`, in tenths of a tile, and a player at rest on each of `spawns`.
    fn on(objects: &str, spawns: &[i32], crown_x: i32) -> Self {
        let spawns: Vec<_> = spawns
            .iter()
            .map(|x| format!(r#"{{"type":"spawn","x":{x},"y":-5}}"#))
            .collect();
        let crown = format!(r#"{{"type":"crown","x":{crown_x},"y":-5}}"#);
        let objects = format!("{objects}{FLOOR},{crown},{}", spawns.join(","));
        let map = format!(
            r#"{{"orientation":"orthogonal","tilewidth":10,"tileheight":10,"layers":[{{"objects":[{objects}]}}]}}"#
        );
        let level = Level::from_tiled(&map).unwrap();
        let mut m = Self::new(
            Setup {
                level,
                ..Setup::default()
            },
            spawns.len(),
            1,
        );
        m.run(100);
        m
    }

    fn at(&self, seat: samestep_core::Seat) -> Vec2 {
        self.game.position(seat.into()).unwrap()
    }

    /// The greatest height that A reaches in `ticks`.
    fn peak(&mut self, input: Input, ticks: u32) -> Fx {
        let heights = (0..ticks).map(|_| {
            self.hold(&[A], input, 1);
            -self.at(A).y - fx!(0.45)
        });
        heights.max().unwrap()
    }

    fn part(&self, role: Role) -> samestep_physics::BodyRef<'_> {
        let part = self.game.parts().iter().find(|it| it.role == role).unwrap();
        self.game.world().body(part.body).unwrap()
    }
}

#[test]
fn a_held_jump_is_higher_than_a_tap_and_a_dash_goes_higher_once() {
    let mut m = Match::on("", &[0], 80);
    assert!((fx!(2.7)..fx!(3.1)).contains(&m.peak(PRESS, 90)));
    m.run(1);
    m.hold(&[A], PRESS, 2);
    assert!(m.peak(Input::default(), 60) < fx!(1.6));

    m.hold(&[A], PRESS, 25);
    m.run(1);
    assert!(m.peak(Input { y: -1, ..PRESS }, 25) > fx!(5.8));
    m.run(1);
    m.hold(&[A], PRESS, 5);
    assert_eq!(m.count(|it| matches!(it, Event::Dashed(_))), 1);
}

#[test]
fn a_platform_is_jumped_through_stood_on_and_dropped_from() {
    let mut m = Match::on(
        r#"{"type":"platform","x":-20,"y":-20,"width":40,"height":4},"#,
        &[0],
        80,
    );
    m.hold(&[A], PRESS, 90);
    assert!((m.at(A).y + fx!(2.45)).abs() < fx!(0.02));
    m.hold(
        &[A],
        Input {
            y: 1,
            ..Input::default()
        },
        60,
    );
    assert!((m.at(A).y + fx!(0.45)).abs() < fx!(0.02));
}

#[test]
fn a_tumbler_stands_on_a_slope_and_tips_a_seesaw() {
    let mut m = Match::on(
        r#"{"x":10,"y":0,"polygon":[[0,0],[60,-30],[60,0]]},"#,
        &[0],
        -80,
    );
    m.hold(&[A], RIGHT, 35);
    m.run(30);
    let stop = m.at(A);
    m.run(120);
    assert!(
        stop.y < fx!(-1.2) && m.at(A).distance(stop) < fx!(0.1),
        "{stop:?} {:?}",
        m.at(A)
    );

    let mut m = Match::on(
        r#"{"type":"seesaw","x":-10,"y":-20,"width":60,"height":4},"#,
        &[-40],
        80,
    );
    m.hold(&[A], Input { x: 1, ..PRESS }, 35);
    m.run(80);
    assert!(
        m.part(Role::Seesaw).angle().sin() < fx!(-0.1),
        "{:?}",
        m.at(A)
    );
}

#[test]
fn a_rope_is_held_swung_on_and_jumped_from() {
    let mut m = Match::on(
        r#"{"type":"rope","x":0,"y":-80,"polyline":[[0,0],[0,55]]},"#,
        &[0],
        80,
    );
    m.hold(&[A], Input { y: -1, ..PRESS }, 60);
    m.run(120);
    assert!(m.at(A).y < fx!(-2), "{:?}", m.at(A));
    m.hold(&[A], RIGHT, 60);
    assert!(
        m.at(A).x > fx!(2) && m.at(A).distance(Vec2::from_ints(0, -8)) < fx!(6),
        "{:?}",
        m.at(A)
    );
    m.hold(&[A], PRESS, 120);
    assert!(m.at(A).y > fx!(-0.5));
}

#[test]
fn a_dash_knocks_the_crown_off_and_a_fall_scores_for_whoever_shoved() {
    let mut m = Match::on("", &[55, 80], 80);
    let (dasher, wearer) = if m.at(A).x < m.at(B).x {
        (A, B)
    } else {
        (B, A)
    };
    assert_eq!(m.game.crown(), Crown::Worn(wearer.into()));
    m.hold(&[dasher], PRESS, 2);
    m.run(1);
    m.hold(&[dasher], Input { x: 1, ..PRESS }, 10);
    assert!(m.events.contains(&Event::Shoved(wearer.into())));
    assert!(matches!(m.game.crown(), Crown::Loose { .. }));
    while m.game.tumbler(wearer.into()).is_some() && m.tick.0 < 400 {
        m.run(1);
    }
    assert_eq!([dasher, wearer].map(|seat| m.game.score(seat)), [3, 1]);
    m.run(90);
    assert!(m.game.tumbler(wearer.into()).is_some());
}

#[test]
fn a_crate_that_is_pushed_off_comes_back_and_a_bumper_flings() {
    let mut m = Match::on(
        r#"{"type":"crate","x":85,"y":-10,"width":10,"height":10},"#,
        &[60],
        -80,
    );
    m.hold(&[A], RIGHT, 40);
    assert!(m.part(Role::Crate).position().x > fx!(10));
    m.run(120);
    assert!(
        m.part(Role::Crate)
            .position()
            .distance(Vec2::new(fx!(9), fx!(-0.5)))
            < fx!(0.1)
    );

    let mut m = Match::on(
        r#"{"type":"bumper","ellipse":true,"x":10,"y":-10,"width":10,"height":10},"#,
        &[0],
        80,
    );
    m.hold(&[A], RIGHT, 10);
    m.run(25);
    assert!(m.events.contains(&Event::Bumped(A.into())) && m.at(A).x < fx!(-2));
}

#[test]
fn a_wearer_who_is_away_drops_the_crown_and_keeps_the_score() {
    let mut m = Match::on("", &[0], 0);
    m.roster.set(A, Presence::Away, 0);
    m.run(60);
    assert!(matches!(m.game.crown(), Crown::Loose { .. }));
    assert_eq!((m.game.score(A), m.game.tumblers().count()), (1, 0));
    m.roster.set(A, Presence::Empty, 0);
    m.run(1);
    assert_eq!(m.game.score(A), 0);
}

/// A whole round of bots.
fn party(settings: &str, players: usize, seed: u64) -> (Tumble, Vec<Event>) {
    let (setup, mut roster, mut events): (Setup, _, _) =
        (setup_with(settings), WideRoster::default(), Vec::new());
    WideSeat::all()
        .take(players)
        .for_each(|seat| roster.set(seat, Presence::Playing, 0));
    let (mut game, mut bots): (_, Vec<TumbleBot>) = (
        Tumble::start(&setup, seed).unwrap(),
        (0..16).map(Bot::new).collect(),
    );
    for tick in (0..game.ticks_left()).map(Tick) {
        let inputs: Vec<_> = WideSeat::all()
            .zip(&mut bots)
            .map(|(seat, bot)| bot.play_wide(&game, &setup, seat))
            .collect();
        game.step(&mut Step::new_wide(
            &setup,
            tick,
            &roster,
            &inputs,
            &mut events,
        ));
    }
    assert!(game.is_over());
    assert_eq!(take_overflows(), None);
    (game, events)
}

#[test]
fn on_every_level_a_lone_bot_gets_the_crown_and_four_take_it_from_each_other() {
    for level in ["yard", "gorge", "mill"] {
        let (alone, _) = party(&format!("level={level} seconds=30"), 1, 1);
        assert!(alone.score(A) >= 15, "{level}: {}", alone.score(A));
        let (game, events) = party(&format!("level={level} seconds=90"), 4, 1);
        let count = |is: fn(&Event) -> bool| events.iter().filter(|it| is(it)).count();
        let (crownings, falls) = (
            count(|it| matches!(it, Event::Crowned(_))),
            count(|it| matches!(it, Event::Fell(_))),
        );
        let scores: Vec<_> = WideSeat::all()
            .take(4)
            .map(|seat| game.wide_score(seat))
            .collect();
        assert!(
            crownings >= 8 && falls <= 25 && !scores.contains(&0),
            "{level}: {crownings} {falls} {scores:?}"
        );
    }
}

#[test]
fn of_two_bots_neither_gets_stuck_nor_out_of_the_others_reach() {
    for (level, seed) in ["yard", "gorge", "mill"]
        .into_iter()
        .flat_map(|it| (0..6).map(move |seed| (it, seed)))
    {
        let (game, _) = party(&format!("level={level}"), 2, seed);
        let scores = [A, B].map(|seat| game.score(seat));
        assert!(
            scores[0].min(scores[1]) >= 5 && scores[0] + scores[1] >= 70,
            "{level} {seed}: {scores:?}"
        );
    }
}

#[test]
fn a_party_of_sixteen_has_the_pinned_checksum() {
    let (game, events) = party("level=gorge seconds=20", 16, 1);
    assert!(
        WideSeat::all()
            .take(16)
            .all(|seat| events.contains(&Event::Jumped(seat)))
    );
    assert_eq!(checksum(&game), 0x9a61_8752_90aa_48c8);
}

#[test]
fn a_snapshot_goes_on_as_the_original() {
    Match::check_snapshot::<TumbleBot>(300);
}

#[test]
fn damaged_states_and_setups_cause_no_panic() {
    for seed in 0..4 {
        Match::new(Setup::default(), 8, seed).check_damaged_states::<TumbleBot>(seed);
    }
    (0..40).for_each(Match::check_damaged_setup::<TumbleBot>);
}
