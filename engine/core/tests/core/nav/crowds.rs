//! Agents by the hundred.

use samestep_core::nav::{Agent, Crowd, NavGrid};
use samestep_core::{Fx, List, Rng, State, Vec2, checksum, from_bytes, to_bytes};

use super::changing::ground;
use super::{distance, rectangle};
use crate::at;

const WIDTH: f64 = 0.8;

#[derive(State)]
struct World {
    map: NavGrid,
    crowd: Crowd,
    agents: List<Agent, 5000>,
}

impl World {
    fn new(side: i32, walls: &[[Vec2; 4]]) -> Self {
        let mut map = ground(side);
        walls
            .iter()
            .for_each(|wall| map.add_obstacle(wall).unwrap());
        let (crowd, agents) = (Crowd::new(), List::new());
        Self { map, crowd, agents }
    }

    /// A wall down the middle of 64 cells, with a gate four wide.
    fn with_gate() -> Self {
        Self::new(64, &[rectangle(31, 0, 33, 30), rectangle(31, 34, 33, 64)])
    }

    fn send(&mut self, count: i32, corner: Vec2, goal: Vec2) {
        for index in 0..count {
            let place = corner + at(index % count.isqrt(), index / count.isqrt());
            let mut agent = Agent::new(place, Fx::ratio(2, 5), Fx::ratio(1, 8));
            agent.go_to(goal);
            self.agents.push(agent).unwrap();
        }
    }

    fn step(&mut self) -> u32 {
        self.crowd.step(&self.map, &mut self.agents)
    }

    /// Returns the ticks that it took. Nobody is in a wall on any of them.
    #[track_caller]
    fn run_until_arrived(&mut self, most: u32) -> u32 {
        let ticks = (1..=most).find(|_| {
            self.step();
            assert!(self.agents.iter().all(|it| self.map.contains(it.position)));
            self.agents.iter().all(|agent| agent.goal().is_none())
        });
        ticks.expect("some are still on their way")
    }

    #[track_caller]
    fn assert_comes_to_rest(&mut self) {
        (0..180).for_each(|_| _ = self.step());
        let rested = self.agents.clone();
        for _ in 0..60 {
            self.step();
            assert!(self.agents == rested, "somebody stirs");
        }
        assert!(self.closest() > 0.8 * WIDTH, "{}", self.closest());
    }

    fn closest(&self) -> f64 {
        let all = || self.agents.iter().map(|agent| agent.position).enumerate();
        let pairs =
            all().flat_map(|(index, a)| all().take(index).map(move |(_, b)| distance(a, b)));
        pairs.fold(f64::MAX, f64::min)
    }

    fn farthest(&self, agents: std::ops::Range<usize>, goal: Vec2) -> f64 {
        (self.agents[agents]
            .iter()
            .map(|agent| distance(agent.position, goal)))
        .fold(0.0, f64::max)
    }
}

#[test]
fn two_groups_pass_through_one_gate_gather_and_come_to_rest() {
    let mut world = World::with_gate();
    world.send(150, at(8, 26), at(54, 32));
    world.send(150, at(44, 26), at(10, 32));
    world.run_until_arrived(1500);
    world.assert_comes_to_rest();
    assert!(world.farthest(0..150, at(54, 32)) < 9.0);
    assert!(world.farthest(150..300, at(10, 32)) < 9.0);
}

#[test]
fn two_who_meet_head_on_pass_without_touching() {
    let mut world = World::new(32, &[]);
    world.send(1, at(4, 16), at(28, 16));
    world.send(1, at(28, 16), at(4, 16));
    for _ in 0..220 {
        world.step();
        assert!(world.closest() > 0.9 * WIDTH, "{}", world.closest());
    }
    assert!(world.agents.iter().all(Agent::has_arrived));
    assert!(world.farthest(0..1, at(28, 16)) < 0.05);
}

#[test]
fn one_who_holds_is_walked_round_and_one_who_rests_makes_way() {
    let mut world = World::new(32, &[rectangle(20, 0, 24, 16), rectangle(20, 17, 24, 32)]);
    let line = Vec2::new(Fx::ZERO, Fx::ratio(33, 2));
    for x in [4, 10, 22] {
        world.send(1, line + at(x, 0), line + at(30, 0));
    }
    world.agents[1].hold();
    world.agents[2].stop();
    world.run_until_arrived(500);
    assert_eq!(world.agents[1].position, line + at(10, 0));
    assert!(world.farthest(0..1, line + at(30, 0)) < 1.0);
}

#[test]
fn a_group_follows_the_map_as_it_changes() {
    let mut world = World::with_gate();
    world.send(50, at(8, 28), at(56, 32));
    (0..60).for_each(|_| _ = world.step());
    // The gate shuts, another opens, and a building lands on the group.
    world.map.add_obstacle(&rectangle(31, 30, 33, 34)).unwrap();
    world
        .map
        .remove_obstacle(&rectangle(31, 0, 33, 30))
        .unwrap();
    world.map.add_obstacle(&rectangle(31, 5, 33, 30)).unwrap();
    world.map.add_obstacle(&rectangle(16, 29, 21, 34)).unwrap();
    world.run_until_arrived(1200);
    assert!(world.farthest(0..50, at(56, 32)) < 6.0);
}

#[test]
fn those_who_are_cut_off_or_sent_into_a_building_stop_at_its_wall() {
    let mut world = World::new(64, &[rectangle(30, 0, 33, 64), rectangle(10, 50, 16, 56)]);
    world.send(40, at(4, 4), at(60, 20));
    world.send(40, at(4, 30), at(13, 53));
    world.run_until_arrived(900);
    world.assert_comes_to_rest();
    assert!(world.farthest(0..40, at(30, 20)) < 12.0);
    assert!(world.farthest(40..80, at(13, 53)) < 9.0);
}

#[test]
fn a_pile_on_one_spot_spreads_out() {
    let mut world = World::new(64, &[]);
    let agent = Agent::new(at(32, 32), Fx::ratio(2, 5), Fx::ratio(1, 8));
    world.agents = (0..200).map(|_| agent).collect();
    (0..300).for_each(|_| _ = world.step());
    world.assert_comes_to_rest();
}

#[test]
fn a_group_shares_one_search_which_keeps_to_the_budget_of_each_tick() {
    let steps_for = |count| {
        let mut world = World::with_gate();
        world.crowd = Crowd::with_budget(300);
        world.send(count, at(4, 4), at(56, 8));
        let steps: Vec<u32> = (0..40).map(|_| world.step()).collect();
        assert_eq!((steps.iter().max(), steps[39]), (Some(&300), 0));
        world.run_until_arrived(1500);
        steps.iter().sum::<u32>()
    };
    assert!(steps_for(100) < steps_for(1) * 11 / 10);
}

#[test]
fn more_goals_than_fields_are_served_in_turn() {
    let mut world = World::with_gate();
    for index in 0..300 {
        let offset = at(index % 12 * 2, index / 12 * 2);
        world.send(1, at(3, 7) + offset, at(38, 7) + offset);
    }
    world.run_until_arrived(4000);
    assert!(
        world
            .agents
            .iter()
            .all(|agent| agent.position.x > Fx::from_int(33))
    );
}

#[test]
fn a_world_that_is_decoded_or_rolled_back_in_mid_search_has_the_pinned_checksum() {
    let play = |disturb: fn(&mut World, u32)| {
        let (mut world, rng) = (World::with_gate(), &mut Rng::new(1));
        world.crowd = Crowd::with_budget(500);
        world.send(60, at(8, 26), at(54, 12));
        world.send(60, at(44, 26), at(10, 52));
        for tick in 0..300 {
            if tick % 25 == 0 {
                let (x, y) = (rng.between(0, 60), rng.between(0, 60));
                world
                    .map
                    .add_obstacle(&rectangle(x, y, x + 3, y + 3))
                    .unwrap();
            }
            disturb(&mut world, tick);
            world.step();
        }
        checksum(&world)
    };
    let decode = |world: &mut World, _| *world = from_bytes(&to_bytes(world)).unwrap();
    let roll_back = |world: &mut World, tick| {
        let saved = world.duplicate();
        world.map.add_obstacle(&rectangle(20, 20, 40, 40)).unwrap();
        (0..tick % 4).for_each(|_| _ = world.step());
        world.copy_from(&saved);
    };
    assert_eq!(
        [play(|_, _| {}), play(decode), play(roll_back)],
        [13_383_140_203_295_518_538; 3]
    );
}

#[test]
fn a_steady_tick_does_not_allocate() {
    let mut world = World::with_gate();
    world.send(200, at(8, 26), at(54, 12));
    (0..200).for_each(|_| _ = world.step());
    let counted = allocation_counter::measure(|| (0..50).for_each(|_| _ = world.step()));
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_damaged_world_steps_without_a_panic() {
    let mut world = World::new(12, &[rectangle(5, 0, 6, 10)]);
    world.crowd = Crowd::with_budget(40);
    world.send(9, at(1, 1), at(10, 2));
    world.send(9, at(8, 6), at(1, 9));
    (0..8).for_each(|_| _ = world.step());
    let (bytes, rng, mut decoded) = (to_bytes(&world), &mut Rng::new(1), 0);
    for _ in 0..6000 {
        let mut damaged = bytes.clone();
        for _ in 0..rng.between(1, 24) {
            // The grid's origin and cell size lead the encoding.
            let among = if rng.chance(1, 8) {
                12
            } else {
                bytes.len() as u32
            };
            damaged[rng.below(among) as usize] =
                [0, 0x7f, 0x80, 0xff, rng.next_u32() as u8][rng.below(5) as usize];
        }
        if let Ok(mut world) = from_bytes::<World>(&damaged) {
            decoded += 1;
            _ = world.map.add_obstacle(&rectangle(2, 2, 4, 4));
            _ = world.map.remove_obstacle(&rectangle(5, 0, 6, 10));
            (0..6).for_each(|_| _ = world.step());
            world
                .map
                .path(at(1, 1), at(10, 2), &mut List::<Vec2, 8>::new(), &mut 1000);
        }
    }
    assert!(decoded > 1000, "{decoded}");
}
