//! Who is in the match, and where new tanks enter.

use alloc::vec::Vec;

use samestep_core::{Presence, Seat, Step, Vec2};

use super::{Event, Model, Player, Setup, Tank, TankWar, hull, is_clear_of_walls};

/// Tanks enter on a lattice with this many gaps each way, which bounds the search on any map.
const LATTICE_GAPS: i32 = 16;

/// A tank takes the loneliest of this many free spots: usually safe, and never predictable.
const SPOTS_DRAWN: usize = 4;

impl TankWar {
    pub(super) fn seat_and_unseat_players(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            let presence = step.presence(seat);
            if presence == Presence::Empty && self.presence(seat) != Presence::Empty {
                self.players[seat] = Player::default();
                // They would score for whoever takes the seat next.
                self.shells.retain(|shell| shell.data != seat);
            }
            self.players[seat].presence = presence;
        }
    }

    pub(super) fn spawn_tanks(&mut self, step: &mut Step<'_, Self>) {
        let mut waiting = Vec::new();
        for (seat, _) in step.players() {
            match &mut self.players[seat].tank {
                Some(tank) if !tank.is_wreck() => {}
                Some(wreck) if wreck.respawn_ticks > 1 => wreck.respawn_ticks -= 1,
                _ => waiting.push(seat),
            }
        }
        // The order is drawn by lot, since each tank narrows the choice for the next.
        while !waiting.is_empty() {
            let seat = waiting.swap_remove(self.rng.below(waiting.len() as u32) as usize);
            let Some(position) = self.draw_free_spot(step.setup()) else {
                return;
            };
            let model = Model::from_pick(step.pick(seat));
            self.players[seat].tank = Some(Tank {
                model,
                position,
                velocity: Vec2::ZERO,
                heading: (step.setup().field().max / 2 - position).angle(),
                health: step.setup().armour(model),
                reload_ticks: 0,
                respawn_ticks: 0,
            });
            step.emit(Event::Respawned { seat, position });
        }
    }

    fn draw_free_spot(&mut self, setup: &Setup) -> Option<Vec2> {
        let taken: Vec<_> = self
            .fighters()
            .map(|(_, tank)| hull(setup, tank.position))
            .collect();
        let free: Vec<_> = spots(setup)
            .filter(|&spot| !taken.iter().any(|other| other.overlaps(hull(setup, spot))))
            .collect();
        (0..SPOTS_DRAWN)
            .filter_map(|_| {
                free.get(self.rng.below(free.len() as u32) as usize)
                    .copied()
            })
            .max_by_key(|&spot| {
                taken
                    .iter()
                    .map(|other| (other.center - spot).length_squared())
                    .min()
            })
    }
}

/// The places where a tank may enter, unless another is there.
pub(super) fn spots(setup: &Setup) -> impl Iterator<Item = Vec2> {
    let room = setup.field().expanded(-setup.tank_radius);
    let gap = (room.max - room.min) / LATTICE_GAPS;
    (0..=LATTICE_GAPS)
        .flat_map(|row| (0..=LATTICE_GAPS).map(move |column| (column, row)))
        .map(move |(column, row)| room.min + Vec2::new(gap.x * column, gap.y * row))
        .filter(|&spot| is_clear_of_walls(setup, spot))
}
