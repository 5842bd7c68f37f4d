//! The open bag: what is worn, and what is carried.

use macroquad::prelude::*;
use samestep_app::Align;
use samestep_games::arpg::{Gear, Hero, Item, Setup};

use super::{Hud, icons};
use crate::views::arpg::colors;
use crate::views::arpg::orders::Button;
use crate::views::palette;

const PITCH: f32 = 62.0;
const SIDE: f32 = 56.0;
const WIDTH: f32 = 3.0 * PITCH + SIDE;
/// In a narrow window it has to clear the upgrade buttons too.
pub const NARROW_RISE: f32 = 452.0;

fn effect(item: Item, setup: &Setup) -> String {
    match item {
        Item::Equipment(gear, grade) => {
            let bonus = gear.bonus(grade, setup);
            match gear {
                Gear::Blade => format!("+{bonus}% damage"),
                Gear::Armour => format!("stops {bonus}%"),
                Gear::Boots => format!("+{bonus}% speed"),
            }
        }
        supply => format!("heals {}", supply.healing(setup).unwrap_or(0)),
    }
}

impl Hud<'_> {
    pub(super) fn draw_bag(&mut self, hero: &Hero) {
        let (area, setup) = (self.shot.frame.area, self.shot.setup);
        let rise = if self.is_wide() { 400.0 } else { NARROW_RISE };
        let corner = vec2(area.right(), area.bottom()) - vec2(WIDTH + 20.0, rise) * self.unit;
        self.backing(self.place(corner, (-10.0, -10.0), (WIDTH + 20.0, 290.0)));
        for (row, gear) in Gear::ALL.into_iter().enumerate() {
            let at = corner + vec2(12.0, 12.0 + 25.0 * row as f32) * self.unit;
            let worn = hero.worn[gear as usize];
            let metal = worn.map_or(palette::shade(palette::MUTED, 0.5), colors::grade);
            icons::gear(self.canvas, gear, at, 10.0 * self.unit, metal);
            match worn.map(|grade| Item::Equipment(gear, grade)) {
                Some(item) => {
                    self.text(
                        &icons::name(item),
                        at,
                        (18.0, 0.0),
                        13.0,
                        Align::Left,
                        palette::TEXT,
                    );
                    self.text(
                        &effect(item, setup),
                        at,
                        (WIDTH - 12.0, 0.0),
                        13.0,
                        Align::Right,
                        palette::GOOD,
                    );
                }
                None => self.text(
                    "nothing worn",
                    at,
                    (18.0, 0.0),
                    13.0,
                    Align::Left,
                    palette::MUTED,
                ),
            }
        }
        let mut hint = match self.orders.is_discarding {
            true => "Choose what to throw away".to_owned(),
            false => "Choose an item to use or wear it".to_owned(),
        };
        for (slot, item) in (0..).zip(hero.bag) {
            let offset = (
                f32::from(slot % 4) * PITCH,
                82.0 + f32::from(slot / 4) * PITCH,
            );
            let area = self.place(corner, offset, (SIDE, SIDE));
            let rim = match item {
                Some(_) if self.orders.is_discarding => Some(colors::DANGER),
                _ => (hero.better_equipment() == Some(slot)).then_some(palette::WARNING),
            };
            self.button(area, Button::Slot(slot), rim);
            if let Some(item) = item {
                icons::item(self.canvas, item, area.center(), 19.0 * self.unit);
                if self.is_pointed_at(area) {
                    hint = format!("{}: {}", icons::name(item), effect(item, setup));
                }
            }
        }
        self.text(
            &hint,
            corner,
            (WIDTH / 2.0, 214.0),
            13.0,
            Align::Center,
            palette::MUTED,
        );
        let buttons = [
            (Button::Equip, "E", "Wear better"),
            (Button::Discard, "X", "Discard"),
        ];
        for (column, (button, key, name)) in buttons.into_iter().enumerate() {
            let area = self.place(
                corner,
                (2.0 * PITCH * column as f32, 228.0),
                (PITCH + SIDE, 44.0),
            );
            let is_on = button == Button::Discard && self.orders.is_discarding;
            self.button(area, button, is_on.then_some(colors::DANGER));
            self.key_label(area, key);
            self.text(
                name,
                area.center(),
                (0.0, 0.0),
                14.0,
                Align::Center,
                palette::TEXT,
            );
        }
    }
}
