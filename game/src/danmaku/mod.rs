//! Danmaku: a bullet-hell arena. Dodge, shoot monsters and each other, and take the monsters'
//! weapons. The highest score at the end of the round wins.
//!
//! The arena runs from the origin to its width and height. An angle of 0 points along +x, and
//! "down" is +y.

mod bot;
mod bullets;
mod event;
mod fighters;
mod guidance;
mod hits;
mod input;
mod items;
mod kinds;
mod monsters;
mod places;
mod records;
mod setup;
mod storm;
#[cfg(test)]
mod tests;
mod turrets;
mod weapons;

use samestep_core::settings::Tunable;
use samestep_core::{Game, List, MAX_SEATS, Presence, Rng, Seat, SetupError, State, Step};

pub use bot::DanmakuBot;
pub use bullets::Bullet;
pub use event::Event;
pub use fighters::Fighter;
pub use input::Input;
pub use items::Item;
pub use kinds::BulletKind;
pub use monsters::{Monster, MonsterKind};
pub use records::{Barrage, Flight, Gun, Homing, Species};
pub use setup::Setup;
pub use turrets::{Turret, TurretKind};
pub use weapons::Weapon;

use bullets::Bullets;
use items::MAX_ITEMS;
use monsters::MAX_MONSTERS;
use places::{edge_point, inner_point, nearest};
use turrets::Turrets;

/// The state of a round.
#[derive(State, Clone, Debug, PartialEq, Eq)]
pub struct Danmaku {
    ticks_left: u32,
    players: [Player; MAX_SEATS],
    monsters: List<Monster, MAX_MONSTERS>,
    /// Ticks until the next monster is due.
    monster_ticks: u16,
    items: List<Item, MAX_ITEMS>,
    turrets: Turrets,
    player_bullets: Bullets,
    /// The storm's too. Kept apart from the players', they are never tested against monsters.
    monster_bullets: Bullets,
    last_id: u32,
    rng: Rng,
}

#[derive(State, Clone, Debug, Default, PartialEq, Eq)]
struct Player {
    presence: Presence,
    score: i32,
    /// None until the player has first entered.
    fighter: Option<Fighter>,
}

impl Game for Danmaku {
    const ID: &'static str = "danmaku";
    const RULES_VERSION: u32 = 1;
    const JOIN_MID_ROUND: bool = true;

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        let mut game = Self {
            ticks_left: u32::from(setup.seconds) * Self::TICK_RATE,
            players: Default::default(),
            monsters: List::new(),
            monster_ticks: 0,
            items: List::new(),
            turrets: Turrets::default(),
            player_bullets: Bullets::default(),
            monster_bullets: Bullets::default(),
            last_id: 0,
            rng: Rng::new(seed),
        };
        game.gather_storm(setup);
        Ok(game)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        let setup = step.setup();
        self.ticks_left -= 1;
        self.seat_and_unseat_players(step);
        self.bring_in_fighters(step);
        self.spawn_monsters(step);

        self.move_fighters(step);
        self.move_monsters(setup);
        self.drift_and_collect_items(step);

        self.fire_weapons(step);
        self.fire_turrets(setup);
        self.fire_monsters(step);

        let targets = self.targets(setup);
        self.guide_bullets(step, &targets);
        self.resolve_hits(step, &targets);
        self.blow_storm(setup);
    }

    fn score(&self, seat: Seat) -> i32 {
        self.players[seat].score
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// All its controls are held, not tapped.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl Danmaku {
    /// Returns the ticks until the round ends.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// The presence of `seat` in the last tick.
    fn presence(&self, seat: Seat) -> Presence {
        self.players[seat].presence
    }

    /// Returns the fighter of `seat`, standing or knocked out. A player who is away has none.
    pub fn fighter(&self, seat: Seat) -> Option<&Fighter> {
        let player = &self.players[seat];
        (player.fighter.as_ref()).filter(|_| player.presence == Presence::Playing)
    }

    /// Returns every fighter, standing or knocked out.
    pub fn fighters(&self) -> impl Iterator<Item = (Seat, &Fighter)> {
        Seat::all().filter_map(|seat| Some((seat, self.fighter(seat)?)))
    }

    /// Returns the monsters, oldest first.
    pub fn monsters(&self) -> &[Monster] {
        &self.monsters
    }

    /// Returns the items, oldest first.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Returns the turrets, oldest first.
    pub fn turrets(&self) -> &[Turret] {
        &self.turrets.list
    }

    /// Returns every bullet: those of the storm and the monsters, and then the players'.
    pub fn bullets(&self) -> impl Iterator<Item = Bullet> {
        self.monster_bullets
            .iter()
            .chain(self.player_bullets.iter())
    }

    /// Returns the number of bullets.
    pub fn bullet_count(&self) -> usize {
        self.monster_bullets.len() + self.player_bullets.len()
    }

    /// The fighters that move, fire and pick things up.
    fn standing(&self) -> impl Iterator<Item = (Seat, &Fighter)> {
        Self::standing_in(&self.players)
    }

    fn standing_in(players: &[Player]) -> impl Iterator<Item = (Seat, &Fighter)> {
        Seat::all()
            .zip(players)
            .filter(|(_, player)| player.presence == Presence::Playing)
            .filter_map(|(seat, player)| Some((seat, player.fighter.as_ref()?)))
            .filter(|(_, fighter)| !fighter.is_knocked_out())
    }

    fn standing_mut(players: &mut [Player]) -> impl Iterator<Item = (Seat, &mut Fighter)> {
        Seat::all()
            .zip(players)
            .filter(|(_, player)| player.presence == Presence::Playing)
            .filter_map(|(seat, player)| Some((seat, player.fighter.as_mut()?)))
            .filter(|(_, fighter)| !fighter.is_knocked_out())
    }

    fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}
