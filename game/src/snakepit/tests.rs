use alloc::vec::Vec;

use samestep_core::{Bot, Presence, Tick, WideRoster, checksum, take_overflows};

use super::*;
use crate::snake::Direction;
use crate::testing::{self, A, B, setup_with};

type Match = testing::Match<Snakepit>;

/// A round of bots in any number of seats.
struct Crowd {
    game: Snakepit,
    setup: Setup,
    roster: WideRoster,
    bots: Vec<SnakepitBot>,
    events: Vec<Event>,
}

impl Crowd {
    fn new(settings: &str, players: usize) -> Self {
        let setup = setup_with(settings);
        let mut crowd = Self {
            game: Snakepit::start(&setup, 1).unwrap(),
            setup,
            roster: WideRoster::default(),
            bots: (0..MAX_WIDE_SEATS as u64).map(Bot::new).collect(),
            events: Vec::new(),
        };
        crowd.seat(players);
        crowd
    }

    fn seat(&mut self, players: usize) {
        (WideSeat::all().take(players))
            .for_each(|seat| self.roster.set(seat, Presence::Playing, 0));
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let inputs: Vec<_> = (WideSeat::all().zip(&mut self.bots))
                .map(|(seat, bot)| bot.play_wide(&self.game, &self.setup, seat))
                .collect();
            let (tick, events) = (Tick(self.game.ticks), &mut self.events);
            let mut step = Step::new_wide(&self.setup, tick, &self.roster, &inputs, events);
            self.game.step(&mut step);
            assert_nothing_overlaps(&self.game);
        }
    }
}

fn assert_nothing_overlaps(game: &Snakepit) {
    let covered = game.bodies().map(Body::length).sum::<usize>() + game.food.len();
    assert_eq!(
        game.free_cells().count() + covered as u32,
        u32::from(game.side).pow(2)
    );
}

fn has_crashed(event: &Event) -> bool {
    matches!(event, Event::Crashed { .. })
}

/// Seat 0 alone, heading right along the top row, with food in the first `meals` cells ahead.
fn lone_snake(meals: i8) -> Match {
    let mut m = Match::new(setup_with("food=1"), 1, 1);
    m.run(1);
    m.game.players[0].body = Some(Body::new(Cell { x: 0, y: 0 }, Direction::Right));
    let cells = (0..meals).map(|x| Cell { x: 2 + x, y: 0 });
    let cells = cells.chain([Cell { x: 5, y: 20 }]);
    m.game.food = cells.map(|cell| Food::at(cell, &mut m.game.rng)).collect();
    m
}

#[test]
fn all_128_enter_on_the_first_tick_and_are_safe_until_they_turn() {
    let mut crowd = Crowd::new("", 128);
    crowd.run(1);
    assert_eq!(crowd.game.bodies().count(), 128);
    assert_eq!((crowd.game.side(), crowd.game.food().len()), (123, 256));
    let hands_off = [Input::default(); MAX_WIDE_SEATS];
    for _ in 0..6 * crowd.setup.move_ticks() {
        let events = &mut crowd.events;
        let mut step = Step::new_wide(&crowd.setup, Tick(1), &crowd.roster, &hands_off, events);
        crowd.game.step(&mut step);
    }
    assert!(!crowd.events.iter().any(has_crashed));
}

#[test]
fn a_crash_leaves_food_and_the_score_and_the_snake_comes_back_short() {
    let mut m = lone_snake(6);
    while m.count(has_crashed) == 0 {
        m.run(1);
    }
    let left = m.game.food().iter().filter(|food| food.cell.y == 0);
    assert_eq!(
        left.map(|food| food.cell.x).collect::<Vec<_>>(),
        [22, 20, 18]
    );
    m.run(119);
    assert_eq!(m.game.body(A.into()), None);
    m.run(9);
    assert_eq!(m.game.body(A.into()).map(Body::length), Some(2));
    assert_eq!(m.game.score(A), 6);
}

#[test]
fn one_who_is_away_stays_out_and_one_who_leaves_loses_the_score() {
    let mut m = lone_snake(3);
    m.roster.set(A, Presence::Away, 0);
    m.run(600);
    assert_eq!((m.game.body(A.into()), m.game.score(A)), (None, 3));
    m.roster.set(A, Presence::Empty, 0);
    m.roster.set(B, Presence::Playing, 0);
    m.run(9);
    assert_eq!(m.game.score(A), 0);
    assert!(m.game.body(B.into()).is_some());
}

#[test]
fn the_board_grows_for_latecomers_and_the_round_ends_on_time() {
    let mut crowd = Crowd::new("seconds=10", 2);
    crowd.run(300);
    assert_eq!(crowd.game.side(), 24);
    crowd.seat(40);
    crowd.run(9);
    assert_eq!(crowd.game.side(), 69);
    assert!(crowd.game.bodies().count() >= 38);
    crowd.run(290);
    assert!(!crowd.game.is_over());
    crowd.run(1);
    assert!(crowd.game.is_over());
}

/// If the checksum changes, old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn a_full_pit_of_bots_eats_crashes_and_has_one_checksum() {
    let mut crowd = Crowd::new("", 128);
    crowd.run(900);
    assert!(WideSeat::all().all(|seat| crowd.game.wide_score(seat) > 0));
    assert!((5..60).contains(&crowd.events.iter().filter(|it| has_crashed(it)).count()));
    assert_eq!(checksum(&crowd.game), 9_410_458_309_817_667_894);
}

#[test]
fn under_any_valid_setup_everything_lies_on_its_own_cell_of_the_board() {
    for seed in 0..40 {
        let setup = testing::extreme_setup(&mut Rng::new(seed), &[]);
        Match::new(setup, 8, seed)
            .play_wildly::<SnakepitBot>(seed, 300, |m| assert_nothing_overlaps(&m.game));
    }
    Crowd::new("space=40 food=4 respawn=0 pace=0.05", 128).run(200);
    assert_eq!(take_overflows(), None);
}

#[test]
fn no_state_that_decodes_panics() {
    for seed in 0..60 {
        Match::new(setup_with("pace=0.1"), 8, seed).check_damaged_states::<SnakepitBot>(seed);
    }
}

#[test]
fn any_bytes_as_a_setup_are_refused_or_play() {
    (0..100).for_each(Match::check_damaged_setup::<SnakepitBot>);
}

#[test]
fn a_round_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<SnakepitBot>(200);
}
