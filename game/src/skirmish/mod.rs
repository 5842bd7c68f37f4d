//! Skirmish: real-time strategy for up to eight. Mine crystal, raise an army, and raze every
//! building of the others.

mod bot;
mod combat;
mod economy;
mod fog;
mod orders;
mod pieces;
mod setup;
mod terrain;
#[cfg(test)]
mod tests;
mod tiles;

use samestep_core::nav::{Crowd, NavGrid};
use samestep_core::settings::Tunable;
use samestep_core::{
    Commanded, Fx, Game, MAX_SEATS, Pool, Presence, Scratch, Seat, SetupError, SpatialIndex, State,
    Step, Uses, Vec2,
};

pub use bot::SkirmishBot;
pub use orders::{Order, Refusal, Squad};
pub use pieces::{Building, BuildingKind, Mine, Target, Unit, UnitKind};
pub use setup::Setup;
pub use tiles::Tiles;

/// The most units that one player can have, counting those in training.
pub const MAX_ARMY: usize = 500;
const MAX_UNITS: usize = MAX_ARMY * MAX_SEATS;
const MAX_OWN_BUILDINGS: usize = 40;
/// Cells a tick. Orders to eight armies at once then add a quarter to a tick, for a third of a second.
const SEARCH_BUDGET: u32 = 3072;
const MAX_BUILDINGS: usize = MAX_OWN_BUILDINGS * MAX_SEATS;

/// The state of a round.
#[derive(State, Debug)]
pub struct Skirmish {
    ticks: u32,
    ticks_left: u32,
    players: [Player; MAX_SEATS],
    units: Pool<Unit, MAX_UNITS>,
    buildings: Pool<Building, MAX_BUILDINGS>,
    mines: Pool<Mine, 20>,
    rocks: Tiles,
    map: NavGrid,
    crowd: Crowd,
    targets: Scratch<SpatialIndex<(Seat, Target), { MAX_UNITS + MAX_BUILDINGS }>>,
    plans: Scratch<combat::Plans>,
}

/// What a seat has and knows.
#[derive(State, Clone, Debug, Default)]
#[non_exhaustive]
pub struct Player {
    /// Whether it began the round.
    pub has_played: bool,
    /// Whether it still has a building.
    pub is_standing: bool,
    /// What it can spend.
    pub crystal: u32,
    /// The price of all that it has destroyed.
    pub damage_done: u32,
    /// What its units and buildings see.
    pub visible: Tiles,
    /// What they have ever seen.
    pub explored: Tiles,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A unit died.
    Fell {
        /// Whose.
        seat: Seat,
        /// Where.
        at: Vec2,
    },
    /// A building was finished.
    Built {
        /// Whose.
        seat: Seat,
        /// Its centre.
        at: Vec2,
    },
    /// A building was destroyed.
    Razed {
        /// Whose.
        seat: Seat,
        /// Its centre.
        at: Vec2,
    },
    /// An order could not be carried out.
    Refused {
        /// Who gave it.
        seat: Seat,
        /// Why.
        cause: Refusal,
    },
}

impl Commanded for Skirmish {
    type Command = Order;
}

impl Game for Skirmish {
    const ID: &'static str = "skirmish";
    const RULES_VERSION: u32 = 1;
    const USES: Uses<Self> = Uses::NOTHING.commands();

    type Setup = Setup;
    type Input = ();
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        let mut game = Self {
            ticks: 0,
            ticks_left: u32::from(setup.minutes) * 60 * Self::TICK_RATE,
            players: Default::default(),
            units: Pool::new(),
            buildings: Pool::new(),
            mines: Pool::new(),
            rocks: Tiles::default(),
            map: NavGrid::new(setup.field(), Fx::ONE)?,
            crowd: Crowd::with_budget(SEARCH_BUDGET),
            targets: Scratch::default(),
            plans: Scratch::default(),
        };
        game.lay_out_land(setup, seed)?;
        Ok(game)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        (self.ticks, self.ticks_left) = (self.ticks.saturating_add(1), self.ticks_left - 1);
        if self.ticks == 1 {
            // That is work enough for one tick.
            self.found_bases(step);
            self.obey_orders(step);
            return self.lift_fog();
        }
        self.obey_orders(step);
        self.build_and_train(step);
        self.gather_crystal();
        self.fight();
        let agents = self.units.values_mut().map(|unit| &mut unit.agent);
        self.crowd.step(&self.map, agents);
        self.clear_the_fallen(step);
        self.lift_fog();
    }

    /// Whoever stands is ahead of all who are out.
    fn score(&self, seat: Seat) -> i32 {
        match &self.players[seat] {
            player if player.is_standing => 1_i32.saturating_add_unsigned(player.damage_done),
            _ => 0,
        }
    }

    fn is_over(&self) -> bool {
        let count = |is: fn(&&Player) -> bool| self.players.iter().filter(is).count();
        let standing = count(|player| player.is_standing);
        self.ticks_left == 0 || standing < count(|player| player.has_played).min(2)
    }
}

impl Skirmish {
    /// Returns the ticks until the round ends on time.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// Returns what `seat` has and knows.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat]
    }

    /// Returns everyone's units.
    pub fn units(&self) -> &Pool<Unit, MAX_UNITS> {
        &self.units
    }

    /// Returns everyone's buildings.
    pub fn buildings(&self) -> &Pool<Building, MAX_BUILDINGS> {
        &self.buildings
    }

    /// Returns the mines that still hold crystal.
    pub fn mines(&self) -> &Pool<Mine, 20> {
        &self.mines
    }

    /// Returns where the rocks are.
    pub fn rocks(&self) -> &Tiles {
        &self.rocks
    }

    /// Removes the dead, and all that belongs to a player who has left or lost every building.
    fn clear_the_fallen(&mut self, step: &mut Step<'_, Self>) {
        for seat in Seat::all() {
            let stands = |it: &Building| it.seat == seat && it.health > 0;
            self.players[seat].is_standing &=
                step.presence(seat) != Presence::Empty && self.buildings.values().any(stands);
        }
        self.buildings.retain(|_, building| {
            let (seat, at) = (building.seat, building.center);
            let stands = building.health > 0 && self.players[seat].is_standing;
            if !stands {
                self.map.remove_obstacle(&building.area().corners()).ok();
                step.emit(Event::Razed { seat, at });
            }
            stands
        });
        self.units.retain(|_, unit| {
            let (seat, at) = (unit.seat, unit.agent.position);
            let lives = unit.health > 0 && self.players[seat].is_standing;
            if !lives {
                step.emit(Event::Fell { seat, at });
            }
            lives
        });
    }
}
