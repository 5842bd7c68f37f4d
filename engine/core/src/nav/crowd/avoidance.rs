//! One tick of walking among others.
//!
//! Bodies move one after another, each against where the others are by then. Unlike moving all at
//! once, that can't overshoot, so a packed group comes to rest.

use alloc::vec::Vec;

use super::agent::Task;
use crate::nav::NavGrid;
use crate::nav::point::{Point, UNIT};

/// The most bodies that one looks at in each of three rows. It bounds the work where many are piled.
const MAX_IN_ROW: usize = 12;
const MAX_IMPATIENCE: u8 = 120;
/// A body that touches its group and is this impatient counts as arrived, however far the goal is.
const GIVE_UP: u8 = 90;

/// An agent in local points.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub at: Point,
    pub velocity: Point,
    /// [`UNIT`] long if it is walking, and else zero.
    pub heading: Point,
    pub goal: Point,
    pub radius: i32,
    pub speed: i32,
    pub task: Task,
    pub impatience: u8,
    /// Whether it is within the ground that those of its group who have arrived need.
    pub is_near_goal: bool,
    /// Whether its field leads no further.
    pub is_at_end: bool,
}

/// What a neighbour is to a body.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Fixed,
    Resting,
    Oncoming,
    /// Walks the same way, and has the right of way.
    Leader,
    Follower,
}

#[derive(Clone, Copy, Debug)]
struct Contact {
    kind: Kind,
    /// From the neighbour to the body, [`UNIT`] long.
    normal: Point,
    /// Negative where they overlap.
    gap: i32,
    velocity: Point,
}

#[derive(Debug, Default)]
pub struct Throng {
    pub bodies: Vec<Body>,
    /// Row, x and index of each body, sorted.
    keys: Vec<u64>,
    sorted: Vec<Body>,
    contacts: Vec<Contact>,
}

impl Throng {
    /// Moves each body, and hands it to `moved` with its index.
    pub fn advance(&mut self, grid: &NavGrid, mut moved: impl FnMut(usize, &Body)) {
        let widest = self.bodies.iter().map(|body| body.radius).max();
        // The height of a row, and how far a body sees: a gap of one radius between the widest.
        let reach = 3 * widest.unwrap_or(1);
        let key = |row: i32, x: i32| (row as u64) << 48 | (x.max(0) as u64) << 16;
        self.keys.clear();
        let bodies = self.bodies.iter().zip(0..);
        (self.keys)
            .extend(bodies.map(|(body, index)| key(body.at.y / reach + 1, body.at.x) | index));
        self.keys.sort_unstable();
        self.sorted.clear();
        (self.sorted).extend(
            self.keys
                .iter()
                .map(|&key| self.bodies[key as u16 as usize]),
        );

        // For the row above, its own and the one below, the bodies within reach of the one in hand.
        let mut windows = [0..0, 0..0, 0..0];
        for own in 0..self.sorted.len() {
            let mut body = self.sorted[own];
            let mut touches_group = false;
            self.contacts.clear();
            for (window, row) in windows.iter_mut().zip((self.keys[own] >> 48) as i32 - 1..) {
                let (first, end) = (key(row, body.at.x - reach), key(row, body.at.x + reach));
                while self.keys.get(window.start).is_some_and(|&key| key < first) {
                    window.start += 1;
                }
                while self.keys.get(window.end).is_some_and(|&key| key < end) {
                    window.end += 1;
                }
                let middle = if window.contains(&own) {
                    own
                } else {
                    window.start.midpoint(window.end)
                };
                let start = middle.saturating_sub(MAX_IN_ROW / 2).max(window.start);
                for index in
                    (start..window.end.min(start + MAX_IN_ROW)).filter(|&index| index != own)
                {
                    let other = &self.sorted[index];
                    if let Some(contact) = body.contact_with(other, [own, index]) {
                        touches_group |= other.task == Task::Arrived
                            && other.goal == body.goal
                            && contact.gap < body.radius / 4;
                        self.contacts.push(contact);
                    }
                }
            }
            body.advance(grid, &self.contacts, touches_group);
            self.sorted[own] = body;
            moved(self.keys[own] as u16 as usize, &body);
        }
    }
}

impl Body {
    #[inline]
    fn contact_with(&self, other: &Self, order: [usize; 2]) -> Option<Contact> {
        let is_walking = self.task.is_walking();
        let touching = self.radius + other.radius;
        let sight = touching + if is_walking { self.radius } else { 0 };
        let offset = self.at - other.at;
        if offset.dot(offset) >= i64::from(sight).pow(2) || self.task == Task::Hold {
            return None;
        }
        let distance = offset.length() as i32;
        let normal = match distance {
            0 => parting(order),
            _ => offset.scaled(UNIT, distance),
        };
        let is_mate = self.goal == other.goal;
        let least_alike = if is_mate { -UNIT } else { UNIT * 3 / 4 };
        let kind = match other.task {
            Task::Hold => Kind::Fixed,
            Task::Rest | Task::Arrived => Kind::Resting,
            _ if !is_walking || self.heading.along(other.heading) < least_alike => Kind::Oncoming,
            // Both see the same one as ahead, so two never wait for each other.
            _ if (self.heading + other.heading).dot(normal) < 0 => Kind::Leader,
            _ => Kind::Follower,
        };
        // Those who are stuck squeeze past strangers, so that no jam lasts.
        let are_strangers = is_walking != other.task.is_walking() && !is_mate
            || is_walking && kind == Kind::Oncoming;
        let impatience = self.impatience.max(other.impatience).min(MAX_IMPATIENCE);
        let squeeze = match are_strangers && kind != Kind::Fixed {
            true => touching / 160 * i32::from(impatience),
            // Without some play, rounding would keep a packed group astir.
            false => touching / 32,
        };
        // One who rests steps aside for a stranger, and isn't driven along.
        let normal = match !is_walking && are_strangers {
            true => (normal
                - other
                    .heading
                    .scaled(normal.along(other.heading) * 7 / 8, UNIT))
            .with_length(UNIT),
            false => normal,
        };
        Some(Contact {
            kind,
            normal,
            gap: distance - touching + squeeze,
            velocity: other.velocity,
        })
    }

    fn advance(&mut self, grid: &NavGrid, contacts: &[Contact], touches_group: bool) {
        let is_walking = self.task.is_walking();
        let mut push = Point::default();
        for contact in contacts.iter().filter(|contact| contact.gap < 0) {
            let eighths = match (is_walking, contact.kind) {
                (_, Kind::Fixed) | (false, Kind::Oncoming) => 6,
                (true, Kind::Resting | Kind::Follower) => 2,
                _ => 4,
            };
            push = push + contact.normal.scaled(-contact.gap * eighths / 8, UNIT);
        }
        let stride = if is_walking {
            self.stride(contacts)
        } else {
            Point::default()
        };
        let most = (self.speed + self.speed / 4)
            .max(self.radius / 8)
            .min(grid.side() / 2);
        let to = grid.slide(self.at, (stride + push).at_most(most), self.radius);
        let moved = to - self.at;
        if !is_walking && moved.dot(moved) < i64::from(self.radius / 64).pow(2) {
            self.velocity = Point::default();
            return;
        }
        (self.at, self.velocity) = (to, moved);
        if is_walking {
            self.note_progress(touches_group);
        }
    }

    /// Veers round what stands in the way, and then slows down for whatever it would walk into.
    fn stride(&self, contacts: &[Contact]) -> Point {
        let right = self.heading.perp();
        let mut veer = 0;
        for contact in contacts {
            let ahead = -contact.normal.along(self.heading);
            if ahead > 0 && !matches!(contact.kind, Kind::Leader | Kind::Follower) {
                // Both keep right unless they are well to the left already, which makes lanes.
                let bias = if contact.kind == Kind::Oncoming {
                    UNIT / 2
                } else {
                    0
                };
                let way = if contact.normal.along(right) + bias >= 0 {
                    1
                } else {
                    -1
                };
                let nearness = (self.radius - contact.gap).clamp(0, self.radius);
                veer +=
                    way * (i64::from(ahead) * i64::from(nearness) / i64::from(self.radius)) as i32;
            }
        }
        let left_to_go = (self.goal - self.at).length().min(self.speed as u64) as i32;
        let veer = right.scaled(veer.clamp(-2 * UNIT, 2 * UNIT), UNIT);
        let wish = (self.heading + veer).with_length(left_to_go);
        let mut stride = match left_to_go < self.speed {
            true => wish,
            false => wish - (wish - self.velocity).scaled(5, 8),
        };
        for contact in contacts.iter().filter(|of| of.kind != Kind::Follower) {
            let room = match contact.kind {
                Kind::Leader => (-contact.velocity.along(contact.normal)).max(0),
                Kind::Resting => self.speed / 2,
                _ => 0,
            };
            let excess = -stride.along(contact.normal) - room - contact.gap.max(0);
            if excess > 0 {
                stride = stride + contact.normal.scaled(excess, UNIT);
            }
        }
        stride
    }

    fn note_progress(&mut self, touches_group: bool) {
        self.impatience = match self.velocity.along(self.heading) < self.speed / 3 {
            true => self.impatience.saturating_add(2).min(MAX_IMPATIENCE),
            false => self.impatience.saturating_sub(1),
        };
        let is_there = self.at.distance_squared(self.goal) <= (self.radius as u64 / 16).pow(2)
            || touches_group && (self.is_near_goal || self.impatience >= GIVE_UP)
            || self.is_at_end && self.impatience >= 8
            // Somebody else, or a wall, is on the very spot.
            || self.impatience >= GIVE_UP && (self.goal - self.at).length() <= 3 * self.radius as u64;
        if is_there && self.task != Task::Steer {
            (self.task, self.heading, self.impatience) = (Task::Arrived, Point::default(), 0);
        }
    }
}

/// A direction in which to part two bodies on one spot. Theirs are opposite.
fn parting([own, other]: [usize; 2]) -> Point {
    let turn = (own.min(other) as u32 * 31 + own.max(other) as u32).wrapping_mul(0x9e37_79b9);
    let way = Point::new(
        i32::from((turn >> 24) as i8) | 1,
        i32::from((turn >> 16) as i8),
    );
    way.with_length(if own < other { UNIT } else { -UNIT })
}
