use alloc::vec::Vec;

use samestep_core::{Bot, Extras, Id, Rng, checksum, from_bytes, fx, take_overflows, to_bytes};

use super::*;
use crate::testing::{self, A, B, extreme_setup, setup_with};

type Match = testing::Match<Skirmish>;

const MINUTE: u32 = 3600;

impl Match {
    /// After the tick that founds the bases.
    fn begun(settings: &str, players: usize) -> Self {
        let mut m = Self::new(setup_with(settings), players, 1);
        m.run(1);
        m
    }

    fn give(&mut self, orders: impl IntoIterator<Item = (Seat, Order)>) {
        let extras =
            (orders.into_iter()).fold(Extras::new(), |all, (seat, it)| all.command(seat, &it));
        let step = Step::new(
            &self.setup,
            self.tick,
            &self.roster,
            &self.inputs,
            &mut self.events,
        );
        self.game.step(&mut step.with(&extras));
        self.tick += 1;
    }

    /// Returns why it was refused, if it was.
    fn order(&mut self, seat: Seat, order: Order) -> Option<Refusal> {
        self.events.clear();
        self.give([(seat, order)]);
        self.events.iter().find_map(|event| match event {
            Event::Refused { cause, .. } => Some(*cause),
            _ => None,
        })
    }

    fn play_bots(&mut self, count: usize, seed: u64, ticks: u32) {
        let mut bots: Vec<_> = (0..count as u64)
            .map(|n| SkirmishBot::new(8 * seed + n))
            .collect();
        for _ in 0..ticks {
            if self.game.is_over() {
                return;
            }
            let orders: Vec<_> = (Seat::all().zip(&mut bots))
                .flat_map(|(seat, bot)| {
                    bot.orders(&self.game, &self.setup, seat)
                        .into_iter()
                        .map(move |it| (seat, it))
                })
                .collect();
            self.give(orders);
        }
    }

    fn hall(&self, seat: Seat) -> (Id<Building>, Vec2) {
        let (id, hall) = (self.game.buildings.iter().find(|(_, it)| it.seat == seat)).unwrap();
        (id, hall.center)
    }

    fn squad(&self, seat: Seat, is_worker: bool) -> Squad {
        let is_in = |it: &Unit| it.seat == seat && (it.kind == UnitKind::Worker) == is_worker;
        (self
            .game
            .units
            .iter()
            .filter(|(_, it)| is_in(it))
            .map(|(id, _)| id))
        .collect()
    }
}

#[test]
fn workers_bring_in_what_the_mines_lose_and_move_on_from_an_empty_one() {
    let mut m = Match::begun("crystal=0", 2);
    let stock = |game: &Skirmish| -> u32 {
        let carried = game.units.values().map(|it| u32::from(it.load));
        let banked = game.players.iter().map(|it| it.crystal);
        (game
            .mines
            .values()
            .map(|it| u32::from(it.crystal))
            .chain(carried)
            .chain(banked))
        .sum()
    };
    let pieces::Job::Gather(first) = m.game.units[m.squad(A, true)[0]].job else {
        panic!("the first workers are idle");
    };
    m.game.mines[first].crystal = 25;
    let (before, spot) = (stock(&m.game), m.game.mines[first].area.center());
    m.run(MINUTE);
    assert_eq!(stock(&m.game), before);
    assert!(
        m.game.players[A].crystal > 500,
        "{}",
        m.game.players[A].crystal
    );
    assert!(!m.game.mines.contains(first) && m.game.map.contains(spot));
}

#[test]
fn a_barracks_rises_trains_its_queue_in_order_and_sends_it_to_the_rally_point() {
    let mut m = Match::begun("crystal=1000 army=0", 2);
    let (at, rally) = (
        m.hall(A).1 + Vec2::from_ints(-2, 9),
        m.hall(A).1 + Vec2::from_ints(-12, 0),
    );
    assert_eq!(m.order(A, Order::Build(BuildingKind::Barracks, at)), None);
    assert!(!m.game.map.contains(at));
    let barracks = m.game.buildings.ids().last().unwrap();
    for kind in [UnitKind::Archer, UnitKind::Soldier, UnitKind::Soldier] {
        assert_eq!(m.order(A, Order::Train(barracks, kind)), None);
    }
    m.give([
        (A, Order::Cancel(barracks)),
        (A, Order::Rally(barracks, rally)),
    ]);
    assert_eq!((m.game.players[A].crystal, m.game.population(A)), (630, 14));

    m.run(900 + 600);
    let kinds = |m: &Match| {
        m.squad(A, false)
            .iter()
            .map(|&id| m.game.units[id].kind)
            .collect::<Vec<_>>()
    };
    assert_eq!(kinds(&m), [UnitKind::Archer; 4]);
    assert_eq!(m.game.buildings[barracks].health, 1800);
    m.run(540 + 300);
    assert_eq!(kinds(&m)[4..], [UnitKind::Soldier; 4]);
    assert!(
        (m.squad(A, false).iter())
            .all(|&id| m.game.units[id].agent.position.distance(rally) < fx!(4))
    );
}

#[test]
fn an_order_that_breaks_a_rule_is_refused_and_costs_nothing() {
    let mut m = Match::begun("crystal=399", 2);
    let ((hall, home), (theirs, away)) = (m.hall(A), m.hall(B));
    let beside = Vec2::from_ints(0, 9);
    for (order, cause) in [
        (
            Order::Build(BuildingKind::Hall, home + beside),
            Refusal::Crystal,
        ),
        (
            Order::Build(BuildingKind::Tower, home + Vec2::from_ints(4, 0)),
            Refusal::Ground,
        ),
        (
            Order::Build(BuildingKind::Tower, away + beside),
            Refusal::Reach,
        ),
        (
            Order::Build(BuildingKind::Tower, Vec2::splat(Fx::MIN)),
            Refusal::Reach,
        ),
        (Order::Train(hall, UnitKind::Archer), Refusal::Building),
        (Order::Train(theirs, UnitKind::Worker), Refusal::Building),
        (Order::Cancel(theirs), Refusal::Building),
    ] {
        assert_eq!(m.order(A, order.clone()), Some(cause), "{order:?}");
    }
    assert_eq!((m.game.players[A].crystal, take_overflows()), (399, None));
    m.order(A, Order::Move(m.squad(B, false), home));
    assert!(
        m.squad(B, false)
            .iter()
            .all(|&id| m.game.units[id].is_idle())
    );

    let mut full = Match::begun("army=494", 1);
    let order = Order::Train(full.hall(A).0, UnitKind::Worker);
    assert_eq!(full.order(A, order), Some(Refusal::Full));
}

#[test]
fn an_army_that_moves_runs_past_enemies_and_one_that_attacks_fights_them() {
    let dealt = |order: fn(Squad, Vec2) -> Order| {
        let mut m = Match::begun("army=20", 2);
        let (from, to) = (m.hall(A).1, m.hall(B).1);
        let [near, far] = [fx!(0.25), fx!(0.75)].map(|share| from.lerp(to, share));
        m.give([
            (A, order(m.squad(A, false), far)),
            (B, Order::Move(m.squad(B, false), near)),
        ]);
        m.run(1000);
        let health = m
            .squad(B, false)
            .iter()
            .map(|&id| u32::from(m.game.units[id].health))
            .sum::<u32>();
        10 * 145 - health
    };
    assert_eq!(dealt(Order::Move), 0);
    assert!(dealt(Order::Attack) > 300);
}

#[test]
fn fog_lifts_where_units_go_and_what_was_seen_stays_known() {
    let mut m = Match::begun("", 2);
    let (home, middle) = (m.hall(A).1, m.setup.field().center());
    let sight = |m: &Match| {
        (
            m.game.sees(&m.setup, A, middle),
            m.game.knows(&m.setup, A, middle),
        )
    };
    assert_eq!(sight(&m), (false, false));
    for (to, expected) in [(middle, (true, true)), (home, (false, true))] {
        m.order(A, Order::Move(m.squad(A, false), to));
        m.run(800);
        assert_eq!(sight(&m), expected);
    }
    assert!(!m.game.knows(&m.setup, B, home));
}

#[test]
fn a_player_who_leaves_is_out_and_one_who_is_away_is_not() {
    let mut m = Match::begun("", 2);
    m.roster.set(B, Presence::Away, 0);
    m.run(10);
    assert!(!m.game.is_over());
    let site = m.hall(B).1;
    m.roster.set(B, Presence::Empty, 0);
    m.run(1);
    assert!(m.game.is_over() && m.game.map.contains(site));
    assert_eq!(
        (m.game.score(A), m.game.score(B), m.game.population(B)),
        (1, 0, 0)
    );
}

#[test]
fn the_bot_razes_an_idle_player_and_two_bots_fight_to_the_end() {
    for (bots, seed) in [(1, 1), (1, 2), (2, 3), (2, 4)] {
        let mut m = Match::new(Setup::default(), 2, seed);
        m.play_bots(bots, seed, 29 * MINUTE);
        assert!(m.game.is_over(), "seed {seed}");
        assert!(
            bots == 2 || m.game.players[A].is_standing && m.tick.0 < 8 * MINUTE,
            "{}",
            m.tick
        );
        assert_eq!(
            (
                m.count(|it| matches!(it, Event::Refused { .. })),
                take_overflows()
            ),
            (0, None)
        );
    }
}

#[test]
fn every_site_can_be_reached_on_any_map() {
    let rng = &mut Rng::new(1);
    for seed in 0..30 {
        let setup: Setup = extreme_setup(rng, &[]);
        let (game, mut waypoints) = (
            Skirmish::start(&setup, seed).unwrap(),
            samestep_core::List::<Vec2, 64>::new(),
        );
        for site in setup.sites() {
            let end = game
                .map
                .path(site, setup.field().center(), &mut waypoints, &mut 1_000_000);
            assert_eq!(end, samestep_core::nav::PathEnd::Goal);
        }
    }
}

#[test]
fn a_war_of_four_thousand_has_one_checksum_with_or_without_a_snapshot() {
    let play = |is_restored: bool| {
        let mut m = Match::begun("preset=war", 8);
        assert_eq!(m.game.units.len(), 4000);
        m.play_bots(8, 1, 50);
        if is_restored {
            m.game = from_bytes(&to_bytes(&m.game)).unwrap();
        }
        m.play_bots(8, 1, 400);
        assert!(m.game.units.len() < 4000);
        checksum(&m.game)
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn damaged_states_and_setups_cause_no_panic() {
    for seed in 0..4 {
        Match::new(Setup::default(), 8, seed).check_damaged_states::<SkirmishBot>(seed);
        Match::check_damaged_setup::<SkirmishBot>(seed);
    }
}
