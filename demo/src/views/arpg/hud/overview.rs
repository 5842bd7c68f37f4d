//! The top of the view: the map, the teams' stores, and what to do next.

use macroquad::prelude::*;
use samestep::Game;
use samestep_app::Align;
use samestep_games::arpg::{Arpg, BOSS, CAMP_RADIUS, FIELD, Hero, MINES, ObstacleKind, Team, Who};

use super::{GLASS, Hud, icons};
use crate::views::arpg::colors;
use crate::views::arpg::orders::Button;
use crate::views::palette;
use crate::views::plane::{Plane, float};

const MAP_SIZE: (f32, f32) = (169.0, 110.5);
const STORES_WIDTH: f32 = 228.0;

impl Hud<'_> {
    pub(super) fn draw_minimap(&mut self) {
        let (shot, canvas) = (self.shot, self.canvas);
        let area = self.place(shot.frame.area.point(), (10.0, 10.0), MAP_SIZE);
        self.buttons.push((area, Button::Minimap));
        canvas.border(area, 3.0 * self.unit, GLASS);
        canvas.rect(area, Color::from_hex(0x22382c).with_alpha(0.92));
        let map = Plane::fit(FIELD, area, 0.0).on(canvas);
        for obstacle in shot.setup.map.layout().obstacles() {
            let (area, color) = (
                map.rect(obstacle.bounds),
                palette::shade(palette::MUTED, 0.8),
            );
            match obstacle.kind {
                ObstacleKind::Wall => canvas.rect(area, color),
                _ => canvas.disc(area.center(), area.w / 2.0, color.with_alpha(0.6)),
            }
        }
        for team in Team::ALL {
            map.disc(
                float(team.camp()),
                CAMP_RADIUS.to_f32(),
                colors::team(team).with_alpha(0.35),
            );
        }
        for (place, mine) in MINES.into_iter().zip(shot.game.mines()) {
            let size = 3.0 + 0.5 * f32::from(mine.crystals.min(8));
            icons::crystal(canvas, map.point(float(place)), size * self.unit);
        }
        for (who, body) in shot.game.bodies() {
            let place = float(body.position);
            match who {
                Who::Monster(index) => map.disc(
                    place,
                    if index == BOSS { 1.3 } else { 0.55 },
                    colors::DANGER,
                ),
                Who::Hero(seat) => {
                    map.disc(
                        place,
                        1.5,
                        if shot.followed == Some(seat) {
                            WHITE
                        } else {
                            BLACK
                        },
                    );
                    let team = shot.game.hero(seat).map(|hero| hero.team);
                    map.disc(place, 1.05, team.map_or(WHITE, colors::team));
                }
            }
        }
    }

    /// The stores are confirmed ones, so that they never go back.
    pub(super) fn draw_stores(&mut self) {
        let (area, game) = (self.shot.frame.area, self.shot.frame.view.confirmed());
        let beside_map = area.x + (MAP_SIZE.0 + 22.0 + STORES_WIDTH / 2.0) * self.unit;
        // In a narrow window, the corner belongs to the button that leaves the match.
        let drop = if self.is_wide() { 30.0 } else { 90.0 };
        let middle = vec2(area.center().x.max(beside_map), area.y + drop * self.unit);
        self.backing(self.place(middle, (-STORES_WIDTH / 2.0, -23.0), (STORES_WIDTH, 46.0)));
        icons::crystal(self.canvas, middle, 14.0 * self.unit);
        for (team, side) in Team::ALL.into_iter().zip([-1.0, 1.0]) {
            let is_own =
                self.shot.hero().is_some_and(|hero| hero.team == team) && self.shot.is_playing();
            let name = format!("{team:?}{}", if is_own { " (you)" } else { "" });
            let color = colors::team(team);
            self.text(
                &name,
                middle,
                (60.0 * side, -13.0),
                12.0,
                Align::Center,
                color,
            );
            self.text(
                &game.store(team).to_string(),
                middle,
                (60.0 * side, 7.0),
                24.0,
                Align::Center,
                color,
            );
        }
        if game.is_over() {
            let (text, color) = match game.leader() {
                Some(team) => (format!("The {team:?} tribe wins"), colors::team(team)),
                None => ("The tribes are level".to_owned(), palette::TEXT),
            };
            self.label(&text, middle + Vec2::Y * 46.0 * self.unit, 22.0, color);
        }
    }

    pub(super) fn draw_advice(&self, hero: &Hero) {
        let (area, game) = (self.shot.frame.area, self.shot.game);
        let below_hero = area.center() + Vec2::Y * 0.15 * area.h;
        if !hero.body.is_alive() {
            let seconds = u32::from(hero.body.respawn_ticks).div_ceil(Arpg::TICK_RATE);
            self.canvas.rect(area, Color::new(0.15, 0.0, 0.0, 0.3));
            return self.label(
                &format!("Back at camp in {seconds}"),
                below_hero,
                26.0,
                WHITE,
            );
        }
        let is_new = game.store(hero.team) == 0;
        let is_late = game.ticks_left() < 20 * Arpg::TICK_RATE;
        let advice = match hero.crystals {
            _ if game.is_over() || !self.shot.is_playing() => return,
            0 if is_new => "Stand by a mine to dig crystals",
            1.. if is_new || is_late => "Carry your crystals to your camp",
            _ => return,
        };
        let drop = if self.is_wide() { 70.0 } else { 140.0 };
        let at = vec2(area.center().x, area.y + drop * self.unit);
        self.label(advice, at, 17.0, palette::TEXT);
    }
}
