//! What each player sees. The rules never ask: it is for views and bots.

use samestep_core::{Fx, MAX_SEATS, Seat, Vec2, fx};

use super::{Setup, Skirmish};

const UNIT_SIGHT: Fx = fx!(10);
const BUILDING_SIGHT: Fx = fx!(14);

impl Skirmish {
    /// Renews one player's sight on each tick, and everyone's on the first.
    pub(super) fn lift_fog(&mut self) {
        let is_due = |seat: &Seat| {
            self.ticks == 1 || self.ticks % MAX_SEATS as u32 == u32::from(seat.number())
        };
        for seat in Seat::all().filter(is_due) {
            let player = &mut self.players[seat];
            player.visible.clear();
            for unit in self.units.values().filter(|unit| unit.seat == seat) {
                player.visible.add_disc(unit.agent.position, UNIT_SIGHT);
            }
            for building in self.buildings.values().filter(|it| it.seat == seat) {
                player.visible.add_disc(building.center, BUILDING_SIGHT);
            }
            player.explored.add_all(&player.visible);
        }
    }

    /// Returns whether `seat` sees the units at `point`.
    pub fn sees(&self, setup: &Setup, seat: Seat, point: Vec2) -> bool {
        !setup.fog || self.players[seat].visible.covers(point)
    }

    /// Returns whether `seat` has been near `point`, and so knows of the buildings there.
    pub fn knows(&self, setup: &Setup, seat: Seat, point: Vec2) -> bool {
        !setup.fog || self.players[seat].explored.covers(point)
    }
}
