//! The players in the arena: entering, leaving, moving and aiming.

use samestep_core::{Angle, Fx, MAX_SEATS, Presence, Rng, Seat, State, Step, Vec2};

use super::{Danmaku, Event, Player, Setup, Weapon, inner_point, nearest};
use crate::time::{per_tick, ticks};

/// A player takes the loneliest of this many spots: usually safe, and never predictable.
const SPOTS_DRAWN: usize = 4;

/// 1 / √2, so that a diagonal is no faster.
const DIAGONAL: Fx = Fx::from_bits(46_341);

/// A player's figure in the arena.
#[derive(State, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fighter {
    /// The centre of its hitbox.
    pub position: Vec2,
    /// How far it moved in the last tick.
    pub velocity: Vec2,
    /// The point that it last aimed at.
    pub cursor: Vec2,
    /// The direction that it fires in.
    pub aim: Angle,
    /// The damage that it can still take. It is 0 after a knock-out.
    pub health: u16,
    /// Its special weapon. Without one it fires the basic shot.
    pub weapon: Option<Weapon>,
    /// The volleys left in the special weapon.
    pub ammo: u16,
    /// Ticks until it can fire again.
    pub reload_ticks: u16,
    /// Ticks for which bullets still pass through it.
    pub shield_ticks: u16,
    /// Ticks until it returns from a knock-out.
    pub respawn_ticks: u16,
    /// Scatters its shots. With a shared generator they would depend on the order of the seats.
    pub(super) rng: Rng,
}

impl Fighter {
    /// Returns whether it is out of play, and waiting to return.
    pub fn is_knocked_out(&self) -> bool {
        self.health == 0
    }

    pub(super) fn arm(&mut self, setup: &Setup, weapon: Option<Weapon>) {
        self.weapon = weapon;
        self.ammo = weapon.map_or(0, |weapon| setup.gun(weapon).ammo);
    }
}

impl Danmaku {
    pub(super) fn seat_and_unseat_players(&mut self, step: &Step<'_, Self>) {
        for seat in Seat::all() {
            let presence = step.presence(seat);
            if presence != Presence::Playing && self.presence(seat) == Presence::Playing {
                // They would go on scoring, perhaps for whoever takes the seat next.
                self.player_bullets.remove_owned_by(seat);
                self.turrets.list.retain(|turret| turret.owner != seat);
            }
            match presence {
                Presence::Empty => self.players[seat] = Player::default(),
                _ => self.players[seat].presence = presence,
            }
        }
    }

    pub(super) fn bring_in_fighters(&mut self, step: &mut Step<'_, Self>) {
        let (mut waiting, mut count) = ([None; MAX_SEATS], 0);
        for (seat, _) in step.players() {
            match &mut self.players[seat].fighter {
                Some(fighter) if !fighter.is_knocked_out() => {
                    fighter.shield_ticks = fighter.shield_ticks.saturating_sub(1);
                }
                Some(fighter) if fighter.respawn_ticks > 1 => fighter.respawn_ticks -= 1,
                _ => {
                    // The order is drawn by lot, since each fighter narrows the choice for the next.
                    waiting[count] = Some(seat);
                    waiting.swap(count, self.rng.below(count as u32 + 1) as usize);
                    count += 1;
                }
            }
        }
        for seat in waiting.into_iter().flatten() {
            let fighter = self.new_fighter(step.setup());
            let position = fighter.position;
            self.players[seat].fighter = Some(fighter);
            step.emit(Event::Entered { seat, position });
        }
    }

    fn new_fighter(&mut self, setup: &Setup) -> Fighter {
        let cursor = setup.arena().max / 2;
        let spots = [(); SPOTS_DRAWN].map(|()| inner_point(setup, &mut self.rng));
        let loneliness = |&spot: &Vec2| {
            let fighters = self.standing().map(|(_, fighter)| fighter.position);
            let others = fighters.chain(self.monsters.iter().map(|monster| monster.position));
            nearest(spot, others).map(|other| (other - spot).length_squared())
        };
        let position = spots.into_iter().max_by_key(loneliness).unwrap_or(cursor);
        let mut fighter = Fighter {
            position,
            velocity: Vec2::ZERO,
            cursor,
            aim: (cursor - position).angle(),
            health: setup.health,
            weapon: None,
            ammo: 0,
            reload_ticks: 0,
            shield_ticks: ticks(setup.shield),
            respawn_ticks: 0,
            rng: Rng::new(self.rng.next_u64()),
        };
        fighter.arm(setup, setup.start_weapon);
        fighter
    }

    pub(super) fn move_fighters(&mut self, step: &Step<'_, Self>) {
        let setup = step.setup();
        for (seat, fighter) in Self::standing_mut(&mut self.players) {
            let (input, before) = (step.input(seat), fighter.position);
            fighter.position = walk(setup, before, input.movement(), 1);
            fighter.velocity = fighter.position - before;
            if let Some(cursor) = input.cursor(setup) {
                fighter.cursor = cursor;
                fighter.aim = (cursor - fighter.position).angle();
            }
        }
    }
}

/// Where a fighter ends up after holding `movement` for some ticks.
pub(super) fn walk(setup: &Setup, from: Vec2, (x, y): (i32, i32), ticks: i32) -> Vec2 {
    let stride = per_tick(setup.speed) * if x != 0 && y != 0 { DIAGONAL } else { Fx::ONE };
    let room = setup.arena().expanded(-setup.hitbox);
    room.clamp(from + Vec2::new(stride * x, stride * y) * ticks)
}
