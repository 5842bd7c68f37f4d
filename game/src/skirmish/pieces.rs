//! Units, buildings and mines, with their numbers.

use samestep_core::nav::Agent;
use samestep_core::{Fx, Id, Queue, Rect, Seat, State, Vec2, fx};

/// What a unit is good for.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnitKind {
    /// Carries crystal from a mine to a hall.
    Worker,
    /// Tough, and fights hand to hand.
    Soldier,
    /// Frail, and shoots over others and over rocks.
    Archer,
}

/// What a building is good for.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildingKind {
    /// Takes in crystal, and trains workers.
    Hall,
    /// Trains soldiers and archers.
    Barracks,
    /// Shoots.
    Tower,
}

pub(super) struct Weapon {
    pub range: Fx,
    pub damage: u16,
    pub reload_ticks: u8,
}

impl Weapon {
    const fn new(range: Fx, damage: u16, reload_ticks: u8) -> Self {
        Self {
            range,
            damage,
            reload_ticks,
        }
    }
}

pub(super) const TOWER_WEAPON: Weapon = Weapon::new(fx!(9), 22, 30);

impl UnitKind {
    /// Returns how many are trained together.
    pub fn batch(self) -> u16 {
        if self == Self::Worker { 1 } else { 4 }
    }

    /// Returns the crystal that a batch costs.
    pub fn price(self) -> u32 {
        [50, 100, 120][self as usize]
    }

    /// Returns the ticks that a batch takes to train.
    pub fn training_ticks(self) -> u16 {
        [300, 540, 600][self as usize]
    }

    /// Returns the health of a new one.
    pub fn health(self) -> u16 {
        [40, 100, 45][self as usize]
    }

    /// Returns where it is trained.
    pub fn trained_in(self) -> BuildingKind {
        match self {
            Self::Worker => BuildingKind::Hall,
            Self::Soldier | Self::Archer => BuildingKind::Barracks,
        }
    }

    pub(super) fn weapon(self) -> Weapon {
        match self {
            Self::Worker => Weapon::new(fx!(1.2), 4, 50),
            Self::Soldier => Weapon::new(fx!(1.2), 10, 45),
            Self::Archer => Weapon::new(fx!(6), 8, 60),
        }
    }
}

impl BuildingKind {
    /// Returns the crystal that it costs.
    pub fn price(self) -> u32 {
        [400, 150, 150][self as usize]
    }

    /// Returns the ticks that it takes to rise.
    pub fn building_ticks(self) -> u16 {
        [1800, 900, 900][self as usize]
    }

    /// Returns the health of a finished one.
    pub fn health(self) -> u16 {
        [3600, 1800, 900][self as usize]
    }

    /// Returns the ground that one covers around `center`, which is rounded to a corner of cells.
    pub fn area(self, center: Vec2) -> Rect {
        let side = [fx!(6), fx!(4), fx!(2)][self as usize];
        Rect::from_center_size(center.round(), Vec2::splat(side))
    }
}

/// Something to attack.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A unit.
    Unit(Id<Unit>),
    /// A building.
    Building(Id<Building>),
}

#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    /// Stands, and fights whoever comes near.
    Guard,
    /// Walks, whatever happens.
    Move,
    /// Walks there, and fights whoever it meets.
    Attack(Vec2),
    Gather(Id<Mine>),
}

/// A worker or a fighter.
#[derive(State, Clone, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// Whose it is.
    pub seat: Seat,
    /// What it is.
    pub kind: UnitKind,
    /// What it has left.
    pub health: u16,
    /// Where it is, and how it moves.
    pub agent: Agent,
    /// Whom it fights.
    pub target: Option<Target>,
    /// Ticks since it last struck, up to 255.
    pub rested: u8,
    /// The crystal that it carries.
    pub load: u8,
    pub(super) job: Job,
}

impl Unit {
    pub(super) fn new(seat: Seat, kind: UnitKind, position: Vec2) -> Self {
        Self {
            seat,
            kind,
            health: kind.health(),
            agent: Agent::new(position, fx!(0.4), fx!(0.07)),
            target: None,
            rested: u8::MAX,
            load: 0,
            job: Job::Guard,
        }
    }

    /// Returns whether it has no order to carry out.
    pub fn is_idle(&self) -> bool {
        self.job == Job::Guard
    }
}

/// A building, finished or rising.
#[derive(State, Clone, Debug)]
#[non_exhaustive]
pub struct Building {
    /// Whose it is.
    pub seat: Seat,
    /// What it is.
    pub kind: BuildingKind,
    /// Where it is.
    pub center: Vec2,
    /// What it has left. That grows while it rises.
    pub health: u16,
    /// Ticks until it is finished.
    pub ticks_to_build: u16,
    /// The batches that are paid for. The first is in training.
    pub queue: Queue<UnitKind, 5>,
    /// Ticks for which the first has trained.
    pub trained: u16,
    /// Where new units go.
    pub rally: Option<Vec2>,
    /// Whom a tower shot last.
    pub target: Option<Target>,
    /// Ticks since then, up to 255.
    pub rested: u8,
}

impl Building {
    pub(super) fn finished(seat: Seat, kind: BuildingKind, center: Vec2) -> Self {
        Self {
            seat,
            kind,
            center: center.round(),
            health: kind.health(),
            ticks_to_build: 0,
            queue: Queue::new(),
            trained: 0,
            rally: None,
            target: None,
            rested: u8::MAX,
        }
    }

    /// Returns the ground that it covers.
    pub fn area(&self) -> Rect {
        self.kind.area(self.center)
    }
}

/// A heap of crystal.
#[derive(State, Clone, Debug)]
#[non_exhaustive]
pub struct Mine {
    /// The ground that it covers.
    pub area: Rect,
    /// What it has left.
    pub crystal: u16,
}
