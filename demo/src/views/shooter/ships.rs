//! The players' ships.

use std::f32::consts::FRAC_PI_4;

use macroquad::prelude::*;
use samestep::{Seat, Smoother};
use samestep_app::Frame;
use samestep_games::shooter::{Ship, Shooter};

use super::FIRE;
use crate::views::palette;
use crate::views::plane::{Surface, float};

const HULL: Color = Color::from_hex(0xe3e9f2);
const GLASS: Color = Color::from_hex(0x14263f);
/// A ship leans into its motion with this half-life.
const BANK_SECONDS: f32 = 0.05;

/// Half an outline of a ship with radius 1, whose nose points to −y.
type Half = [(f32, f32)];

/// They tell seats apart where their colours don't.
const WINGS: [&Half; 4] = [
    &[(0.1, -0.55), (1.0, 0.35), (1.0, 0.62), (0.1, 0.4)],
    &[
        (0.1, -0.1),
        (0.65, -0.1),
        (1.0, -0.6),
        (0.95, 0.35),
        (0.1, 0.55),
    ],
    &[
        (0.1, -0.5),
        (0.7, -0.35),
        (1.0, 0.1),
        (0.9, 0.7),
        (0.55, 0.3),
        (0.1, 0.45),
    ],
    &[
        (0.1, -0.3),
        (1.0, -0.2),
        (1.0, 0.12),
        (0.5, 0.2),
        (0.7, 0.7),
        (0.1, 0.45),
    ],
];
const FUSELAGE: &Half = &[
    (0.0, -1.05),
    (0.2, -0.55),
    (0.3, 0.2),
    (0.2, 0.58),
    (0.0, 0.58),
];
const COCKPIT: &Half = &[(0.0, -0.55), (0.13, -0.2), (0.11, 0.08), (0.0, 0.14)];
const CANNON: &Half = &[(0.88, -0.75), (1.02, -0.75), (1.06, 0.4), (0.84, 0.4)];

/// A ship where it is drawn in this frame.
pub struct Pose {
    pub seat: Seat,
    pub ship: Ship,
    pub position: Vec2,
    pub radius: f32,
    pub is_local: bool,
    bank: f32,
}

impl Pose {
    pub fn new(
        seat: Seat,
        ship: Ship,
        smoother: &mut Smoother<1>,
        bank: &mut f32,
        frame: &Frame<'_, Shooter>,
    ) -> Self {
        let (view, radius) = (&frame.view, ship.body.radius.to_f32());
        let before = float(view.previous().ship(seat).unwrap_or(ship).body.position);
        let now = float(ship.body.position);
        let speed = view.setup().ship_speed.to_f32();
        // A wrong guess of the direction is out by twice the speed for each predicted tick.
        let [x] = smoother.follow(view, [before.x], [now.x], 24.0 * speed);
        let lean = (now.x - before.x) / speed;
        *bank = lean + (*bank - lean) * 0.5f32.powf(frame.seconds / BANK_SECONDS);
        Self {
            seat,
            ship,
            position: vec2(x, now.y),
            radius,
            is_local: frame.is_local(seat),
            bank: *bank,
        }
    }

    pub fn draw(&self, plane: Surface<'_>, clock: f32) {
        let color = palette::seat(self.seat);
        let wings = WINGS[self.seat.index() % WINGS.len()];
        if self.is_local {
            plane.disc(self.position, self.radius, color.with_alpha(0.25));
            // Copies all around make an outline.
            for step in 0..8u8 {
                let shift = Vec2::from_angle(f32::from(step) * FRAC_PI_4) * self.radius * 0.09;
                let copy = Self {
                    position: self.position + shift,
                    ..*self
                };
                for part in [wings, FUSELAGE] {
                    copy.fill(plane, part, WHITE);
                }
            }
        }
        let flicker = (clock * 43.0 + f32::from(self.seat.number())).sin() * 0.1;
        let reach = 1.25 + flicker + 0.15 * self.bank.abs();
        let flame = |width, reach| [(0.0, 0.5), (width * 0.7, 0.5), (width, 0.7), (0.0, reach)];
        self.fill(plane, &flame(0.24, reach), FIRE);
        self.fill(plane, &flame(0.11, reach - 0.3), WHITE);
        if self.ship.gun_level > 1 {
            self.fill(plane, CANNON, HULL);
        }
        self.fill(plane, wings, color);
        let has_pale_hull = self.seat.index() < WINGS.len();
        let hull = if has_pale_hull {
            HULL
        } else {
            palette::shade(color, 0.6)
        };
        self.fill(plane, FUSELAGE, hull);
        self.fill(plane, COCKPIT, if has_pale_hull { GLASS } else { HULL });
    }

    /// Draws `half` and its mirror image, the one that faces away from the light darker.
    fn fill(&self, plane: Surface<'_>, half: &Half, color: Color) {
        let turn = Vec2::from_angle(self.bank * 0.14) * self.radius;
        for (side, light) in [(-1.0, 1.0), (1.0, 0.78)] {
            let span = side * (1.0 - 0.2 * self.bank.abs());
            // Drawn forward of its centre, so that the flame fits above the bottom edge.
            let outline: Vec<_> = (half.iter())
                .map(|&(x, y)| {
                    plane.point(self.position + turn.rotate(vec2(x * span, y * 0.88 - 0.22)))
                })
                .collect();
            let hub = outline.iter().sum::<Vec2>() / outline.len() as f32;
            plane
                .canvas
                .fan(hub, &outline, palette::shade(color, light));
        }
    }
}
