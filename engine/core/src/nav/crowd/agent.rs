//! One member of a crowd.

use crate::{Fx, State, Vec2};

/// A disc that a [`Crowd`](super::Crowd) moves. Make it a field of your unit.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    /// Its centre. One that is in an obstacle, such as a new building, is moved out.
    pub position: Vec2,
    /// Counts as at least 1/32 of a cell, and at most half of one.
    pub radius: Fx,
    /// The distance that it walks in a tick. Counts as at most half a cell.
    pub speed: Fx,
    pub(super) velocity: Vec2,
    pub(super) goal: Vec2,
    pub(super) task: Task,
    /// Rises while it gets nowhere, and falls while it gets on.
    pub(super) impatience: u8,
}

#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Rest,
    Hold,
    Arrived,
    /// Has a new goal, and hasn't yet looked whether the way is straight.
    SetOut,
    FollowField,
    WalkStraight,
    Steer,
}

impl Task {
    #[inline]
    pub fn is_walking(self) -> bool {
        !matches!(self, Self::Rest | Self::Hold | Self::Arrived)
    }
}

impl Agent {
    /// Returns an agent at rest.
    pub const fn new(position: Vec2, radius: Fx, speed: Fx) -> Self {
        Self {
            position,
            radius,
            speed,
            velocity: Vec2::ZERO,
            goal: position,
            task: Task::Rest,
            impatience: 0,
        }
    }

    /// Sends it round obstacles to `goal`, or as near as it can get. Agents with the same goal are a
    /// group: they share a search, and gather round it. Repeating the order changes nothing.
    pub fn go_to(&mut self, goal: Vec2) {
        if self.goal != goal || matches!(self.task, Task::Rest | Task::Hold | Task::Steer) {
            (self.goal, self.task, self.impatience) = (goal, Task::SetOut, 0);
        }
    }

    /// Sends it straight at `point`, without a search. It suits a chase, whose goal moves each tick.
    pub fn steer(&mut self, point: Vec2) {
        (self.goal, self.task) = (point, Task::Steer);
    }

    /// Ends its walk. It makes way for others.
    pub fn stop(&mut self) {
        (self.task, self.impatience) = (Task::Rest, 0);
    }

    /// Ends its walk. Nobody can push it, so others go round.
    pub fn hold(&mut self) {
        (self.task, self.impatience) = (Task::Hold, 0);
    }

    /// Returns where it is going, unless it has arrived or stopped.
    pub fn goal(&self) -> Option<Vec2> {
        self.task.is_walking().then_some(self.goal)
    }

    /// Returns whether it has ended a [`go_to`](Self::go_to): at the goal, among those who came
    /// first, or at what cuts it off.
    pub fn has_arrived(&self) -> bool {
        self.task == Task::Arrived
    }

    /// Returns how far it moved in the last tick.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }
}
