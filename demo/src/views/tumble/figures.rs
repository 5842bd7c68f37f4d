//! Tumblers, their names and the crown.

use macroquad::prelude::*;
use samestep::WideSeat;
use samestep_app::Frame;
use samestep_games::tumble::{RADIUS, Tumble, Tumbler};

use crate::views::palette::{self, BACKDROP, TEXT, shade};
use crate::views::plane::Surface;

pub const GOLD: Color = Color::from_hex(0xffd23f);

/// Where a body is drawn in this frame.
#[derive(Clone, Copy)]
pub struct Pose {
    pub at: Vec2,
    /// Its x axis.
    pub facing: Vec2,
    pub velocity: Vec2,
}

impl Pose {
    pub fn place(self, local: Vec2) -> Vec2 {
        self.at + self.facing.rotate(local)
    }

    /// The top of a tumbler.
    pub fn head(self) -> Vec2 {
        self.at - Vec2::Y * (RADIUS.to_f32() - 0.08)
    }
}

pub fn color(seat: WideSeat) -> Color {
    palette::seat(seat.folded())
}

pub fn draw_tumbler(
    plane: Surface<'_>,
    seat: WideSeat,
    tumbler: Tumbler,
    pose: Pose,
    is_local: bool,
) {
    let (radius, color) = (RADIUS.to_f32(), color(seat));
    if tumbler.dash_ticks > 0 || tumbler.stunned_ticks > 0 {
        for ghost in [3.0, 2.0, 1.0] {
            plane.disc(
                pose.at - pose.velocity * 0.018 * ghost,
                radius * (1.0 - 0.15 * ghost),
                color.with_alpha(0.22),
            );
        }
    }
    // It stretches the way that it flies.
    let (way, stretch) = (
        pose.velocity.try_normalize().unwrap_or(Vec2::X),
        1.0 + 0.2 * (pose.velocity.length() / 18.0).min(1.0).powi(2),
    );
    let blob = |radius: f32, color| {
        let rim: Vec<Vec2> = (0..24)
            .map(|step| {
                Vec2::from_angle(step as f32 / 24.0 * std::f32::consts::TAU)
                    * vec2(stretch, 1.0 / stretch)
            })
            .map(|point| plane.point(pose.at + way.rotate(point) * radius))
            .collect();
        plane.canvas.fan(rim[0], &rim, color);
    };
    blob(
        radius + if is_local { 0.06 } else { 0.0 },
        if is_local { WHITE } else { shade(color, 0.4) },
    );
    blob(
        radius - 0.05,
        if tumbler.can_dash() {
            color
        } else {
            shade(color, 0.72)
        },
    );
    // A pale belly tells the seats from 8 on from those of the same colour.
    if seat.narrow().is_none() {
        plane.disc(pose.at + Vec2::Y * 0.19, 0.2, shade(color, 1.75));
    }
    let gaze = (vec2(
        if tumbler.faces_left { -1.0 } else { 1.0 },
        pose.velocity.y / 14.0,
    ))
    .normalize();
    for side in [-0.15, 0.15] {
        let eye = pose.at + vec2(side, -0.08) + gaze * 0.1;
        if tumbler.stunned_ticks > 0 {
            [0.8, -0.8]
                .into_iter()
                .for_each(|turn| plane.slab(eye, vec2(0.24, 0.06), turn, BACKDROP));
        } else {
            plane.disc(eye, 0.125, WHITE);
            plane.disc(eye + gaze * 0.045, 0.068, BACKDROP);
        }
    }
    if tumbler.shield_ticks > 0 {
        plane.ring(
            pose.at,
            radius + 0.2,
            0.06,
            WHITE.with_alpha((f32::from(tumbler.shield_ticks) / 30.0).min(0.7)),
        );
    }
}

/// Beyond the edge of `area`, it is drawn at the edge, so that everyone knows where to go.
pub fn draw_crown(plane: Surface<'_>, foot: Vec2, area: Rect) {
    let margin = Vec2::splat(0.8 * plane.scale).min(area.size() / 2.0);
    let foot = plane.unproject(
        plane
            .point(foot)
            .max(area.point() + margin)
            .min(area.point() + area.size() - margin),
    );
    plane.blot(foot - Vec2::Y * 0.2, 1.1, GOLD.with_alpha(0.35));
    let corners = [
        (-0.3, 0.0),
        (-0.4, -0.46),
        (-0.17, -0.26),
        (0.0, -0.56),
        (0.17, -0.26),
        (0.4, -0.46),
        (0.3, 0.0),
        (-0.3, 0.0),
    ];
    let outline = corners.map(|corner| plane.point(foot + Vec2::from(corner)));
    plane
        .canvas
        .fan(plane.point(foot - Vec2::Y * 0.08), &outline, GOLD);
    plane.slab(
        foot - Vec2::Y * 0.05,
        vec2(0.62, 0.1),
        0.0,
        shade(GOLD, 0.75),
    );
}

/// In a crowd, only one's own and the wearer's.
pub fn draw_name(
    plane: Surface<'_>,
    frame: &Frame<'_, Tumble>,
    seat: WideSeat,
    pose: Pose,
    is_crowned: bool,
) {
    let is_shown = frame.players.len() <= 8 || is_crowned || frame.is_local(seat);
    if let Some(player) = frame.player(seat).filter(|_| is_shown) {
        let canvas = frame.canvas;
        let above = plane.point(pose.head() - Vec2::Y * if is_crowned { 0.65 } else { 0.2 })
            - Vec2::Y * 8.0 * canvas.scale();
        let name = canvas.shorten(&player.name, 12.0, 90.0 * canvas.scale());
        canvas.label(
            &name,
            above,
            12.0,
            TEXT.with_alpha(if player.is_local { 1.0 } else { 0.7 }),
        );
    }
}
