//! Every order of messages and faults, to a depth.
//!
//! A *step* is the arrival of one link's next message, or a fault: a crash, a goodbye, the news of a
//! crash at one member, a false suspicion, or a member's timers running out early. From each point
//! of an undisturbed cut, every sequence of up to `depth` steps is tried. Safety is checked after each
//! step. From the end of each sequence the network turns good, and the members must come together.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::node::{Node, Packet, true_row};
use crate::agreement::{ANY_GROUP_IS_A_QUORUM, CutStep, Hash, Ranks, Urgency};

/// What a node becomes, and what it sends to whom.
type Reaction = (NodeId, Vec<(usize, PacketId)>);
type NodeId = u32;
type PacketId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Input {
    Call(bool),
    Leave,
    Receive(usize, PacketId),
    Hear(usize, bool),
    Wait(Duration),
}

/// For telling how a failure came about.
#[derive(Clone, Copy, Debug)]
#[expect(dead_code, reason = "the members are only printed")]
enum Step {
    Arrives(usize, usize),
    Misses(usize, usize),
    SuspectsFalsely(usize, usize),
    Crashes(usize),
    Leaves(usize),
    TimesOut(usize),
}

impl Step {
    fn is_fault(self) -> bool {
        !matches!(self, Self::Arrives(..) | Self::Misses(..))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct World {
    nodes: Vec<NodeId>,
    /// By sender and receiver, and in order for each pair.
    in_flight: Vec<(usize, usize, PacketId)>,
    stopped: Vec<usize>,
    faults: u32,
}

/// A member's reaction depends on its own state alone, so each is worked out once.
#[derive(Default)]
struct Model {
    nodes: Vec<Node>,
    packets: Vec<Packet>,
    ids: HashMap<[u8; 16], u32>,
    reactions: HashMap<(NodeId, Input), Reaction>,
    commits: HashMap<(NodeId, NodeId), Option<PacketId>>,
    /// The depth that each world has been explored to.
    explored: HashMap<World, u32>,
    converging: HashSet<World>,
}

fn intern<T: std::fmt::Debug>(ids: &mut HashMap<[u8; 16], u32>, all: &mut Vec<T>, value: T) -> u32 {
    let key = Hash::of_bytes(format!("{value:x?}").as_bytes()).0;
    *ids.entry(key).or_insert_with(|| {
        all.push(value);
        all.len() as u32 - 1
    })
}

impl Model {
    fn node(&self, world: &World, index: usize) -> &Node {
        &self.nodes[world.nodes[index] as usize]
    }

    fn running(&self, world: &World) -> Vec<usize> {
        let runs =
            |&index: &usize| !world.stopped.contains(&index) && !self.node(world, index).is_dropped;
        (0..world.nodes.len()).filter(runs).collect()
    }

    fn apply(&mut self, world: &mut World, index: usize, input: Input) {
        let key = (world.nodes[index], input);
        if !self.reactions.contains_key(&key) {
            let mut node = self.node(world, index).clone();
            let sent = match input {
                Input::Call(true) => node.call(Urgency::Checkpoint),
                Input::Call(false) => node.call(Urgency::Change),
                Input::Leave => node.leave(),
                Input::Receive(from, packet) => {
                    node.receive(from, self.packets[packet as usize].clone())
                }
                Input::Wait(time) => node.wait(time),
                Input::Hear(other, hears) => {
                    node.unheard =
                        (node.unheard - Ranks::only(other)) | Ranks::only(other).filter(|_| !hears);
                    node.wait(Duration::ZERO)
                }
            };
            let sent = (sent.into_iter())
                .map(|(to, packet)| (to, intern(&mut self.ids, &mut self.packets, packet)));
            let sent = sent.collect();
            self.reactions
                .insert(key, (intern(&mut self.ids, &mut self.nodes, node), sent));
        }
        let (next, sent) = &self.reactions[&key];
        world.nodes[index] = *next;
        world
            .in_flight
            .extend(sent.iter().map(|&(to, packet)| (index, to, packet)));
        let running = self.running(world);
        world.in_flight.retain(|(_, to, _)| running.contains(to));
        world.in_flight.sort_by_key(|&(from, to, _)| (from, to));
    }

    fn deliver(&mut self, world: &mut World, at: usize) {
        let (from, to, packet) = world.in_flight.remove(at);
        self.apply(world, to, Input::Receive(from, packet));
    }

    fn commit(&mut self, world: &World, from: usize, to: usize) -> Option<Input> {
        let key = (world.nodes[from], world.nodes[to]);
        if !self.commits.contains_key(&key) {
            let packet = self.node(world, from).help(self.node(world, to));
            self.commits.insert(
                key,
                packet.map(|packet| intern(&mut self.ids, &mut self.packets, packet)),
            );
        }
        Some(Input::Receive(from, self.commits[&key]?))
    }

    fn successors(&mut self, world: &World, max_faults: u32) -> Vec<(Step, World)> {
        let mut next = Vec::new();
        let mut step = |model: &mut Self, name: Step, change: &dyn Fn(&mut Self, &mut World)| {
            let faults = world.faults + u32::from(name.is_fault());
            if faults <= max_faults {
                let mut world = World {
                    faults,
                    ..world.clone()
                };
                change(model, &mut world);
                next.push((name, world));
            }
        };
        for (at, &(from, to, _)) in world.in_flight.iter().enumerate() {
            if at == 0 || (world.in_flight[at - 1].0, world.in_flight[at - 1].1) != (from, to) {
                step(self, Step::Arrives(from, to), &|model, world| {
                    model.deliver(world, at)
                });
            }
        }
        let running = self.running(world);
        for &index in &running {
            for (name, last_words) in [
                (Step::Crashes(index), Input::Wait(Duration::ZERO)),
                (Step::Leaves(index), Input::Leave),
            ] {
                step(self, name, &|model, world| {
                    world.stopped.push(index);
                    model.apply(world, index, last_words);
                });
            }
            step(self, Step::TimesOut(index), &|model, world| {
                for _ in 0..2 {
                    model.apply(world, index, Input::Wait(Duration::from_secs(1)));
                }
            });
            let node = self.node(world, index);
            for other in (node.members() - node.unheard - Ranks::only(index)).iter() {
                let is_true = !running.contains(&other);
                let name = if is_true {
                    Step::Misses
                } else {
                    Step::SuspectsFalsely
                };
                step(self, name(index, other), &|model, world| {
                    // What a member that is gone had still to send is lost.
                    world
                        .in_flight
                        .retain(|&(from, to, _)| !is_true || (from, to) != (other, index));
                    model.apply(world, index, Input::Hear(other, false));
                });
            }
        }
        next
    }

    /// No two members ever hold different epochs in one place of one branch, nor any false input.
    fn check_safety(&self, world: &World) -> Result<(), String> {
        let mut epochs = HashMap::new();
        for segment in
            (0..world.nodes.len()).flat_map(|index| self.node(world, index).log.segments())
        {
            let (epoch, ticks) = (&segment.epoch, &segment.ticks);
            if *epochs
                .entry((epoch.branch, epoch.number.0))
                .or_insert(segment.hash)
                != segment.hash
            {
                return Err(format!("two epochs with the number {}", epoch.number.0));
            }
            for (tick, (row, _)) in
                (ticks.start().0..).zip(ticks.entries(ticks.start(), ticks.end()))
            {
                if ticks
                    .layout
                    .seats
                    .iter()
                    .any(|seat| row[seat] != true_row(tick)[seat])
                {
                    return Err(format!("a false input on tick {tick}"));
                }
            }
        }
        Ok(())
    }

    /// With all messages arriving and all suspicions true, the members that are left come to rest in
    /// epochs that hold only running members.
    fn check_liveness(&mut self, mut world: World) -> Result<(), String> {
        let mut path = Vec::new();
        world.faults = 0;
        for _ in 0..150 {
            if self.converging.contains(&world) {
                self.converging.extend(path);
                return Ok(());
            }
            path.push(world.clone());
            let before = world.clone();
            let running = self.running(&world);
            for (&index, other) in (running.iter())
                .flat_map(|index| (0..before.nodes.len()).map(move |other| (index, other)))
            {
                let branch = |index| self.node(&world, index).log.last().epoch.branch;
                let hears = running.contains(&other) && branch(index) == branch(other);
                if self.node(&world, index).unheard.contains(other) == hears {
                    self.apply(&mut world, index, Input::Hear(other, hears));
                }
                if let Some(commit) = self
                    .commit(&world, other, index)
                    .filter(|_| running.contains(&other))
                {
                    self.apply(&mut world, index, commit);
                }
            }
            while !world.in_flight.is_empty() {
                self.deliver(&mut world, 0);
            }
            self.check_safety(&world)?;
            let is_at_rest = |&index: &usize| {
                let node = self.node(&world, index);
                let is_with_us = |other| {
                    running.contains(&other)
                        && self.node(&world, other).log.last().id == node.log.last().id
                };
                node.agreement.step() == CutStep::Idle && node.members().iter().all(is_with_us)
            };
            if world == before && running.iter().all(is_at_rest) {
                self.converging.extend(path);
                return self.check_unity(&world);
            }
            if world == before {
                let time = Duration::from_millis(if path.len() < 60 { 450 } else { 8000 });
                (running.iter())
                    .for_each(|&index| self.apply(&mut world, index, Input::Wait(time)));
            }
        }
        Err("the members never come to rest".to_owned())
    }

    /// One that stops is no reason for the rest to split.
    fn check_unity(&self, world: &World) -> Result<(), String> {
        let has_split = |&index: &usize| self.node(world, index).log.last().epoch.branch != 0;
        let is_whole = self.running(world).len() + 1 >= world.nodes.len();
        match is_whole && self.running(world).iter().any(has_split) {
            true => Err("a quorum split off".to_owned()),
            false => Ok(()),
        }
    }

    fn explore(&mut self, world: World, depth: u32, max_faults: u32) -> Result<(), String> {
        if self.explored.get(&world).is_some_and(|&done| done >= depth) {
            return Ok(());
        }
        self.explored.insert(world.clone(), depth);
        self.check_safety(&world)?;
        if depth == 0 || world.in_flight.is_empty() {
            self.check_liveness(world.clone())?;
        }
        if depth > 0 {
            for (step, next) in self.successors(&world, max_faults) {
                (self.explore(next, depth - 1, max_faults))
                    .map_err(|rest| format!("{step:?}, {rest}"))?;
            }
        }
        Ok(())
    }

    /// Returns the number of worlds that it went through.
    fn check(mut self, count: usize, depth: u32, max_faults: u32) -> Result<usize, String> {
        for is_checkpoint in [true, false] {
            let mut world = World::default();
            for index in 0..count {
                let node = Node::new(index, count);
                world
                    .nodes
                    .push(intern(&mut self.ids, &mut self.nodes, node));
            }
            self.apply(&mut world, 1, Input::Call(is_checkpoint));
            let mut trace = format!("checkpoint: {is_checkpoint}, ");
            while let Some(&(from, to, _)) = world.in_flight.first() {
                (self.explore(world.clone(), depth, max_faults))
                    .map_err(|rest| format!("{trace}{rest}"))?;
                trace += &format!("{:?}, ", Step::Arrives(from, to));
                self.deliver(&mut world, 0);
            }
            let ends = (0..count).map(|index| self.node(&world, index).log.last().epoch.base.0);
            assert!(
                ends.eq(vec![3; count]),
                "the epoch ends with the longest log"
            );
        }
        Ok(self.explored.len())
    }
}

/// `DEEPER=N` adds as many steps.
fn check(count: usize, depth: u32, max_faults: u32) {
    let depth = depth + std::env::var("DEEPER").map_or(0, |text| text.parse().unwrap());
    let worlds = Model::default().check(count, depth, max_faults).unwrap();
    println!("{count} members, {depth} steps, {max_faults} faults: {worlds} worlds");
}

#[test]
fn three_members_agree_in_every_order_of_4_steps_with_2_faults() {
    check(3, 4, 2);
}

#[test]
fn four_members_agree_in_every_order_of_2_steps_with_2_faults() {
    check(4, 2, 2);
}

#[test]
fn the_search_finds_the_fork_that_a_missing_quorum_allows() {
    ANY_GROUP_IS_A_QUORUM.set(true);
    let found = Model::default().check(3, 3, 2).unwrap_err();
    assert!(found.ends_with("two epochs with the number 1"), "{found}");
}
