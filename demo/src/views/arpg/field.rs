//! What changes on the field besides the figures: mines, loot, marked circles and the path.

use macroquad::prelude::*;
use samestep_games::arpg::{Attack, CAMP_RADIUS, Find, Loot, MINE_REACH, MINES, Mood, Team};

use super::bounds::Bounds;
use super::clay::{Clay, to};
use super::hud::icons;
use super::{Shot, colors, figures};
use crate::views::palette;
use crate::views::plane::{Surface, float};

/// Loot blinks for this many ticks before it vanishes.
const BLINK_TICKS: u16 = 180;

pub fn draw_marks(shot: &Shot<'_>, plane: Surface<'_>) {
    let is_in_view = |place, radius| {
        shot.camera
            .has_in_view(Bounds::standing(place, radius, 0.1))
    };
    let zone = |place: Vec2, radius: f32, color: Color| {
        if is_in_view(place, radius) {
            plane.disc(place, radius, color.with_alpha(0.12 * color.a));
            plane.ring(place, radius, 0.07, color.with_alpha(0.7 * color.a));
        }
    };
    for team in Team::ALL {
        zone(float(team.camp()), CAMP_RADIUS.to_f32(), colors::team(team));
    }
    for (place, mine) in MINES.into_iter().zip(shot.game.mines()) {
        let color = if mine.is_contested {
            colors::DANGER
        } else {
            colors::CRYSTAL.with_alpha(0.5)
        };
        zone(float(place), MINE_REACH.to_f32(), color);
    }
    for (_, hero) in shot.game.heroes() {
        if let Some(cloud) = hero.cloud {
            let place = float(cloud.position);
            zone(
                place,
                shot.setup.smoke_radius.to_f32(),
                colors::team(hero.team),
            );
        }
    }
    for monster in shot.game.monsters() {
        if let Mood::Attack {
            attack,
            target,
            ticks_left,
        } = monster.mood
            && attack != Attack::Stab
        {
            let (place, radius) = (float(target), attack.radius().to_f32());
            zone(place, radius, colors::DANGER.with_alpha(1.4));
            let done = shot.progress(ticks_left, attack.wind_up_ticks());
            plane.disc(place, radius * done, colors::DANGER.with_alpha(0.3));
        }
    }
    for loot in shown_loot(shot) {
        let color = match loot.find {
            Find::Crystals(_) => colors::CRYSTAL,
            Find::Item(_) => palette::WARNING,
        };
        plane.blot(float(loot.position), 0.8, color.with_alpha(0.35));
    }
}

/// Dots along the followed hero's path, counted from its end so that they stay in place.
pub fn draw_path(shot: &Shot<'_>, from: Vec2, plane: Surface<'_>) {
    const GAP: f32 = 0.6;
    let Some(hero) = shot.hero() else { return };
    let mut corners = (hero.body.path().iter().rev().map(|&corner| float(corner))).chain([from]);
    let Some(mut here) = corners.next().filter(|_| !hero.body.path().is_empty()) else {
        return;
    };
    plane.ring(
        here,
        0.3 + 0.05 * (shot.clock * 8.0).sin(),
        0.08,
        palette::GOOD,
    );
    let mut ahead = GAP;
    for corner in corners {
        // Bounded, since a state from a file may have its corners anywhere.
        let length = here.distance(corner).min(80.0);
        while ahead < length {
            plane.disc(
                here.move_towards(corner, ahead),
                0.07,
                palette::GOOD.with_alpha(0.7),
            );
            ahead += GAP;
        }
        (here, ahead) = (corner, ahead - length);
    }
}

pub fn draw_crystals(shot: &Shot<'_>) {
    let cluster = |place: Vec2, height: f32, size: f32, turn: f32, shards: u8| {
        let bounds = Bounds::standing(place, size, height + 1.5 * size);
        if let Some(mut clay) = shot.camera.detail(bounds).map(Clay::new) {
            let frame = to(place.x, place.y, height)
                * Mat4::from_rotation_z(turn)
                * Mat4::from_scale(Vec3::splat(size));
            figures::crystals(&mut clay, frame, shards);
            shot.draw_model(&clay, place);
        }
    };
    for (place, mine) in MINES.into_iter().zip(shot.game.mines()) {
        let size = 0.7 + 0.06 * f32::from(mine.crystals.min(8));
        cluster(float(place), 0.3, size, 0.0, mine.crystals.min(12));
    }
    for loot in shown_loot(shot) {
        if let Find::Crystals(count) = loot.find {
            let size = 0.4 + 0.012 * f32::from(count.min(30));
            cluster(
                float(loot.position),
                0.05,
                size,
                shot.clock,
                count.min(7) as u8,
            );
        }
    }
}

/// Items hover as the icons that they have in the bag.
pub fn draw_items(shot: &Shot<'_>) {
    let canvas = shot.frame.canvas;
    for loot in shown_loot(shot) {
        if let Find::Item(item) = loot.find {
            let bob = 0.1 * (3.0 * shot.clock + loot.position.x.to_f32()).sin();
            let (at, unit) = shot.spot(float(loot.position).extend(0.6 + bob));
            canvas.blot(at, 0.55 * unit, BLACK.with_alpha(0.55));
            icons::item(canvas, item, at, 0.34 * unit);
        }
    }
}

fn shown_loot<'a>(shot: &'a Shot<'_>) -> impl Iterator<Item = &'a Loot> {
    shot.game.loot().iter().filter(|loot| {
        (loot.ticks_left > BLINK_TICKS || loot.ticks_left % 20 < 14)
            && shot
                .camera
                .has_in_view(Bounds::standing(float(loot.position), 0.8, 1.0))
    })
}
