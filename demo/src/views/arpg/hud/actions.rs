//! The bar at the bottom: health, experience, and a button for each action.

use macroquad::prelude::*;
use samestep::Game;
use samestep_app::Align;
use samestep_games::arpg::{Arpg, Gear, Hero, Item, MAX_LEVEL, MAX_UPGRADES, Skill};

use super::{GLASS, Hud, icons};
use crate::views::arpg::colors;
use crate::views::arpg::orders::Button;
use crate::views::palette;

const SIDE: f32 = 60.0;
const PITCH: f32 = 67.0;
const WIDTH: f32 = 5.0 * PITCH + SIDE;
const BUTTONS: [(Button, &str, &str); 6] = [
    (Button::Strike, "Space", "Sword"),
    (Button::Cast(Skill::Whirl), "Q", "Whirl"),
    (Button::Cast(Skill::Lightning), "R", "Lightning"),
    (Button::Cast(Skill::Smoke), "T", "Smoke"),
    (Button::Heal, "F", "Heal"),
    (Button::Bag, "B", "Bag"),
];

impl Hud<'_> {
    pub(super) fn draw_actions(&mut self, hero: &Hero) {
        let area = self.shot.frame.area;
        let corner = vec2(area.center().x, area.bottom()) - vec2(WIDTH / 2.0, 106.0) * self.unit;
        self.backing(self.place(corner, (-8.0, -8.0), (WIDTH + 16.0, 108.0)));
        self.draw_vitals(hero, corner);
        for (index, (button, key, name)) in BUTTONS.into_iter().enumerate() {
            let x = index as f32 * PITCH;
            let area = self.place(corner, (x, 33.0), (SIDE, SIDE));
            let has_news = button == Button::Bag && hero.better_equipment().is_some();
            self.button(area, button, has_news.then_some(palette::WARNING));
            self.draw_face(hero, button, area);
            self.key_label(area, key);
            self.text(
                name,
                area.center(),
                (0.0, 22.0),
                10.5,
                Align::Center,
                palette::TEXT,
            );
            if let Button::Cast(skill) = button
                && hero.can_upgrade(skill, self.shot.setup)
            {
                let area = self.place(corner, (x, -58.0), (SIDE, 44.0));
                self.button(area, Button::Upgrade(skill), Some(palette::WARNING));
                let icon = area.center() - Vec2::X * 6.0 * self.unit;
                icons::skill(self.canvas, skill, icon, 11.0 * self.unit);
                self.text(
                    "+",
                    area.center(),
                    (15.0, 0.0),
                    22.0,
                    Align::Center,
                    palette::WARNING,
                );
                self.key_label(area, &index.to_string());
            }
        }
    }

    fn draw_vitals(&self, hero: &Hero, corner: Vec2) {
        let setup = self.shot.setup;
        let (level, health) = (hero.level(setup), hero.body.health);
        self.text(
            &format!("Lv {level}"),
            corner,
            (0.0, 12.0),
            16.0,
            Align::Left,
            palette::WARNING,
        );
        let bar = self.place(corner, (52.0, 1.0), (WIDTH - 112.0, 16.0));
        let share = f32::from(health) / f32::from(setup.health);
        let color = if share < 0.3 {
            colors::DANGER
        } else {
            Color::from_hex(0x3fae5c)
        };
        icons::bar(self.canvas, bar, share, color);
        self.label(
            &format!("{health} / {}", setup.health),
            bar.center(),
            12.0,
            WHITE,
        );
        let learned = match level {
            MAX_LEVEL => 1.0,
            _ => {
                f32::from(hero.experience % setup.level_experience)
                    / f32::from(setup.level_experience)
            }
        };
        icons::bar(
            self.canvas,
            self.place(corner, (52.0, 21.0), (WIDTH - 112.0, 4.0)),
            learned,
            palette::WARNING,
        );
        let purse = corner + vec2(WIDTH - 44.0, 12.0) * self.unit;
        icons::crystal(self.canvas, purse, 11.0 * self.unit);
        self.text(
            &hero.crystals.to_string(),
            purse,
            (11.0, 0.0),
            17.0,
            Align::Left,
            colors::CRYSTAL,
        );
    }

    fn draw_face(&self, hero: &Hero, button: Button, area: Rect) {
        let (canvas, setup) = (self.canvas, self.shot.setup);
        let (at, size) = (area.center() - Vec2::Y * self.unit, 15.0 * self.unit);
        let count = |count: usize| {
            self.text(
                &count.to_string(),
                area.point(),
                (SIDE - 4.0, 9.0),
                11.0,
                Align::Right,
                palette::TEXT,
            );
        };
        match button {
            Button::Cast(skill) => {
                icons::skill(canvas, skill, at, size);
                let left = f32::from(hero.cooldowns[skill as usize]);
                if left > 0.0 {
                    let h = area.h * (left / f32::from(hero.cooldown(skill, setup))).min(1.0);
                    self.canvas.panel(area, GLASS.with_alpha(0.35));
                    self.canvas.panel(
                        Rect {
                            y: area.bottom() - h,
                            h,
                            ..area
                        },
                        GLASS.with_alpha(0.55),
                    );
                    self.label(
                        &format!("{:.1}", (left / Arpg::TICK_RATE as f32).max(0.1)),
                        at,
                        17.0,
                        WHITE,
                    );
                }
                for pip in 0..MAX_UPGRADES {
                    let is_earned = pip < hero.upgrades[skill as usize];
                    let color = if is_earned { palette::WARNING } else { GLASS };
                    let offset = vec2(SIDE - 7.0, 8.0 + 8.0 * f32::from(pip));
                    canvas.disc(area.point() + offset * self.unit, 2.6 * self.unit, color);
                }
            }
            Button::Heal => {
                let supply = hero
                    .best_supply(setup)
                    .and_then(|slot| hero.bag[usize::from(slot)]);
                icons::item(canvas, supply.unwrap_or(Item::Potion), at, size);
                if supply.is_none() {
                    self.canvas.panel(area, GLASS.with_alpha(0.7));
                }
                count(
                    hero.bag
                        .iter()
                        .flatten()
                        .filter_map(|item| item.healing(setup))
                        .count(),
                );
            }
            Button::Bag => {
                icons::bag(canvas, at, size);
                count(hero.bag.iter().flatten().count());
            }
            _ => {
                let metal = hero.worn[Gear::Blade as usize].map_or(colors::IRON, colors::grade);
                icons::gear(
                    canvas,
                    Gear::Blade,
                    at + Vec2::Y * 2.0 * self.unit,
                    size * 0.9,
                    metal,
                );
            }
        }
    }
}
