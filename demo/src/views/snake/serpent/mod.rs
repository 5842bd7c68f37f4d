//! Where one snake lies in this frame, and how thick it is along the way.

mod looks;

use std::f32::consts::PI;

use macroquad::prelude::*;
use samestep::{Game, Smoother, WideSeat};
use samestep_app::Frame;
use samestep_games::snake::{Body, Direction};

use super::spine::Spine;
use super::{centre, offset};

pub const RADIUS: f32 = 0.35;
/// How far the snout and the tail's tip reach beyond the middles of their cells.
const OVERHANG: f32 = 0.48;
const SHRIVEL_SECONDS: f32 = 0.35;
/// The head swings to a newly steered direction with this half-life.
const TURN_SECONDS: f32 = 0.02;
/// A rollback's correction bends this many cells behind the snout.
const NECK: f32 = 3.0;

pub struct Serpent {
    seat: WideSeat,
    is_local: bool,
    has_moved: bool,
    heading: Direction,
    spine: Spine,
    /// The snout's place on the spine, and the distance from there to the tail's tip.
    snout: f32,
    length: f32,
    /// Where the head will leave its cell.
    exit: Vec2,
    /// The last two cells that the tail left. The state forgets the older, whose bend it needs.
    wake: [Vec2; 2],
    smoother: Smoother<2>,
    correction: Vec2,
    /// 1 while it lives. It then shrivels to 0, unless a rollback revives it.
    vigour: f32,
}

/// How far the snakes are between two moves.
#[derive(Clone, Copy)]
pub struct Pace {
    pub ticks_since_move: u16,
    pub move_ticks: u16,
}

/// A cut across the body.
struct Ring {
    centre: Vec3,
    forward: Vec2,
    radius: f32,
}

impl Serpent {
    /// Keeps `shown` in step with the snake of `seat`.
    pub fn follow<G: Game>(
        shown: &mut Option<Self>,
        (seat, body): (WideSeat, Option<&Body>),
        pace: Pace,
        frame: &Frame<'_, G>,
    ) {
        if let Some(body) = body {
            (shown.get_or_insert_with(|| Self::new(seat, body))).glide(body, pace, frame);
        } else if let Some(serpent) = shown {
            serpent.vigour -= frame.seconds / SHRIVEL_SECONDS;
            shown.take_if(|serpent| serpent.vigour <= 0.0);
        }
    }

    fn new(seat: WideSeat, body: &Body) -> Self {
        Self {
            seat,
            is_local: false,
            has_moved: false,
            heading: body.heading(),
            spine: Spine::default(),
            snout: 0.0,
            length: 0.0,
            exit: offset(body.heading()),
            wake: [Vec2::NEG_ONE; 2],
            smoother: Smoother::default(),
            correction: Vec2::ZERO,
            vigour: 1.0,
        }
    }

    fn glide<G: Game>(&mut self, body: &Body, pace: Pace, frame: &Frame<'_, G>) {
        let view = &frame.view;
        self.is_local = frame.is_local(self.seat);
        (self.heading, self.vigour) = (body.heading(), 1.0);
        let kept = 0.5f32.powf(frame.seconds / TURN_SECONDS);
        self.exit = offset(body.next_heading()).lerp(self.exit, kept);

        let (Some(head), Some(tail)) = (body.segments().next(), body.segments().last()) else {
            return;
        };
        let left = centre(tail.from);
        if left != self.wake[0] {
            self.wake = [left, self.wake[0]];
        }
        let vacated = Some(left).filter(|_| tail.from != tail.to);
        let cells = || body.cells().map(centre).chain(vacated);
        let inward = cells()
            .nth(cells().count().saturating_sub(2))
            .unwrap_or(left);
        let behind = Some(self.wake[1])
            .filter(|&older| older.distance_squared(left) == 1.0 && older != inward)
            .unwrap_or(left * 2.0 - inward);
        self.spine.lay(centre(head.to) + self.exit, cells(), behind);

        // How much of its move a segment has still to glide, at a fraction of this tick.
        let lag = |has_moved: bool, fraction: f32| {
            let ticks = f32::from(pace.ticks_since_move) + fraction;
            f32::from(has_moved) * (1.0 - ticks / f32::from(pace.move_ticks))
        };
        self.has_moved = head.from != head.to;
        let head_lag = |fraction| lag(head.from != head.to, fraction);
        self.snout = head_lag(view.fraction()) - OVERHANG;
        let tip = (body.length() - 1) as f32 + lag(vacated.is_some(), view.fraction()) + OVERHANG;
        self.length = tip - self.snout;

        let [before, after] = [0.0, 1.0].map(|fraction| self.spine.at(head_lag(fraction)).0);
        let smooth = self.smoother.follow(view, before.into(), after.into(), 2.0);
        self.correction = Vec2::from(smooth) - before.lerp(after, view.fraction());
    }

    pub fn heading(&self) -> Direction {
        self.heading
    }

    pub fn head(&self) -> Vec2 {
        self.ring(OVERHANG).centre.truncate()
    }

    /// Up to `most` places, spread along the body.
    pub fn places(&self, most: usize) -> impl Iterator<Item = Vec2> {
        let count = (self.length.round() as usize).min(most);
        (0..count).map(move |index| {
            let distance = (index as f32 + 0.5) / count as f32 * self.length;
            self.ring(distance).centre.truncate()
        })
    }

    /// The body's radius at `distance` from the snout.
    fn radius(&self, distance: f32) -> f32 {
        let rounded = |share: f32| (1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(2)).sqrt();
        let to_tip = self.length - distance;
        let skull = 1.0 + 0.26 * (-((distance - 0.5) / 0.36).powi(2)).exp();
        let taper = 0.3 + 0.7 * ((to_tip / (self.length * 0.6).min(2.5)).min(1.0) * PI / 2.0).sin();
        RADIUS * rounded(distance / 0.45) * skull * taper * rounded(to_tip / 0.15) * self.vigour
    }

    fn ring(&self, distance: f32) -> Ring {
        let (point, forward) = self.spine.at(self.snout + distance);
        let pull = (1.0 - distance / NECK).max(0.0);
        let radius = self.radius(distance);
        Ring {
            // The snout keeps the skull's height, while the tail sinks as it thins.
            centre: (point + self.correction * pull).extend(self.radius(distance.max(0.5)) * 0.8),
            forward,
            radius,
        }
    }
}
