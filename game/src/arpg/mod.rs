//! Two tribes and their monsters: dig crystals, take them from monsters and rivals, and carry them
//! home. The team with more crystals in its camp at the end wins.
//!
//! The origin is the middle of the map, which looks the same after half a turn.

mod body;
mod bot;
mod crystals;
mod event;
mod harm;
mod heroes;
mod input;
mod items;
mod map;
mod monsters;
mod routes;
mod seating;
mod setup;
mod skills;
#[cfg(test)]
mod tests;

use samestep_core::settings::Tunable;
use samestep_core::{Game, List, MAX_SEATS, Presence, Rng, Seat, SetupError, State, Step, Vec2};

pub use body::{Body, Who};
pub use bot::ArpgBot;
pub use crystals::Mine;
pub use event::{Deed, Event};
use harm::Harm;
pub use heroes::{Hero, MAX_LEVEL};
pub use input::{Input, Order};
pub use items::{BAG_SLOTS, Find, Gear, Grade, Item, Loot};
pub use map::{CAMP_RADIUS, FIELD, Layout, MINE_REACH, MINES, Obstacle, ObstacleKind};
pub use monsters::{Attack, BOSS, MONSTERS, Monster, Mood, Species};
pub use routes::Map;
pub use setup::Setup;
pub use skills::{Cloud, MAX_UPGRADES, Skill};

/// Beyond this many, the oldest loot gives way.
const MAX_LOOT: usize = 96;

/// The state of a match.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Arpg {
    ticks_left: u32,
    /// By team.
    stores: [u16; 2],
    presences: [Presence; MAX_SEATS],
    heroes: [Option<Hero>; MAX_SEATS],
    monsters: [Monster; MONSTERS],
    mines: [Mine; MINES.len()],
    loot: List<Loot, MAX_LOOT>,
    /// Drawn anew each tick. It settles ties, which would otherwise go to the lower seat.
    lot: u64,
    rng: Rng,
}

/// One of the two tribes.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// Camps toward −x.
    Sun,
    /// Camps toward +x.
    Moon,
}

impl Team {
    /// Both teams.
    pub const ALL: [Self; 2] = [Self::Sun, Self::Moon];

    /// Returns the other team.
    fn rival(self) -> Self {
        match self {
            Self::Sun => Self::Moon,
            Self::Moon => Self::Sun,
        }
    }

    /// Returns the middle of the team's camp.
    pub fn camp(self) -> Vec2 {
        self.mirror(map::SUN_CAMP)
    }

    /// Turns a point of the Sun's half into the matching one of this team's, and back.
    fn mirror(self, point: Vec2) -> Vec2 {
        match self {
            Self::Sun => point,
            Self::Moon => -point,
        }
    }
}

impl Game for Arpg {
    const ID: &'static str = "arpg";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = true;
    const PICKS: &'static [&'static str] = &["either", "sun", "moon"];

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        let mut rng = Rng::new(seed);
        Ok(Self {
            ticks_left: u32::from(setup.seconds) * Self::TICK_RATE,
            stores: [0; 2],
            presences: Default::default(),
            heroes: Default::default(),
            monsters: core::array::from_fn(|index| Monster::new(index, setup, &mut rng)),
            mines: [Mine::full(setup); MINES.len()],
            loot: List::new(),
            lot: 0,
            rng,
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        self.ticks_left -= 1;
        self.lot = self.rng.next_u64();
        self.seat_and_unseat_players(step);
        self.revive_heroes(step);
        self.follow_orders(step);
        self.walk_heroes(step);
        // Every blow of a tick is dealt before any is felt, so nobody strikes first.
        let mut harm = Harm::default();
        self.run_monsters(step, &mut harm);
        self.part_crowds(step.setup());
        self.swing_swords(step, &mut harm);
        self.cast_skills(step, &mut harm);
        self.spread_smoke(step.setup(), &mut harm);
        self.resolve_harm(step, &harm);
        self.pick_up_loot(step);
        self.work_mines(step);
        self.rest_in_camp(step);
    }

    /// Teammates share a score: the crystals in their camp.
    fn score(&self, seat: Seat) -> i32 {
        (self.heroes[seat].as_ref()).map_or(0, |hero| self.store(hero.team).into())
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// No skill is cast unasked. The order stays, or it would be carried out again when it comes back.
    fn stand_in(last: Input) -> Option<Input> {
        Some(Input {
            cast: [false; 3],
            ..last
        })
    }
}

impl Arpg {
    /// Returns the ticks until the match ends.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// Returns the crystals that `team` has brought to its camp.
    pub fn store(&self, team: Team) -> u16 {
        self.stores[team as usize]
    }

    /// Returns the team with more crystals, unless they are level.
    pub fn leader(&self) -> Option<Team> {
        (Team::ALL.into_iter()).find(|&team| self.store(team) > self.store(team.rival()))
    }

    /// Returns the hero of `seat`, alive or not. A player who is away has none.
    pub fn hero(&self, seat: Seat) -> Option<&Hero> {
        (self.heroes[seat].as_ref()).filter(|_| self.presences[seat] == Presence::Playing)
    }

    /// Returns the heroes of all who are playing, alive or not.
    pub fn heroes(&self) -> impl Iterator<Item = (Seat, &Hero)> {
        Seat::all().filter_map(|seat| Some((seat, self.hero(seat)?)))
    }

    /// Returns the monsters, alive or not. Each keeps its place in the list.
    pub fn monsters(&self) -> &[Monster; MONSTERS] {
        &self.monsters
    }

    /// Returns the mines, in the order of [`MINES`].
    pub fn mines(&self) -> &[Mine; MINES.len()] {
        &self.mines
    }

    /// Returns what lies on the ground, oldest first.
    pub fn loot(&self) -> &[Loot] {
        &self.loot
    }

    fn living_hero(&self, seat: Seat) -> Option<&Hero> {
        self.hero(seat).filter(|hero| hero.body.is_alive())
    }

    fn living_heroes(&self) -> impl Iterator<Item = (Seat, &Hero)> {
        self.heroes().filter(|(_, hero)| hero.body.is_alive())
    }

    fn living_hero_mut(&mut self, seat: Seat) -> Option<&mut Hero> {
        let is_playing = self.presences[seat] == Presence::Playing;
        (self.heroes[seat].as_mut()).filter(|hero| is_playing && hero.body.is_alive())
    }
}
