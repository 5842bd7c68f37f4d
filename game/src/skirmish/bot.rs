//! A player who mines, builds, defends and attacks in waves. It acts on what the fog lets it see.

use alloc::vec::Vec;

use samestep_core::{Bot, Command, Fx, Id, Rng, Seat, Vec2, WideSeat, fx};

use super::{
    Building, BuildingKind, MAX_ARMY, Mine, Order, Setup, Skirmish, Squad, Unit, UnitKind,
};

const TICKS_BETWEEN_THOUGHTS: u32 = 45;
const WORKERS_A_HALL: usize = 14;
/// An enemy this near to a building is a threat.
const HOME_GROUND: Fx = fx!(20);

/// The bot of [`Skirmish`].
pub struct SkirmishBot {
    rng: Rng,
    /// How many idle fighters it gathers before it attacks.
    wave: usize,
    last_thought: u32,
}

/// The game as one seat has it.
struct Outlook<'a> {
    game: &'a Skirmish,
    setup: &'a Setup,
    seat: Seat,
    home: Vec2,
}

impl Bot<Skirmish> for SkirmishBot {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        Self {
            wave: rng.between(24, 60) as usize,
            last_thought: 0,
            rng,
        }
    }

    fn play(&mut self, _: &Skirmish, _: &Setup, _: Seat) {}

    fn commands(
        &mut self,
        game: &Skirmish,
        setup: &Setup,
        seat: WideSeat,
    ) -> Vec<Command<Skirmish>> {
        let orders = seat.narrow().map(|seat| self.orders(game, setup, seat));
        orders.iter().flatten().map(Command::new).collect()
    }
}

impl SkirmishBot {
    pub(super) fn orders(&mut self, game: &Skirmish, setup: &Setup, seat: Seat) -> Vec<Order> {
        let is_due = game.ticks.abs_diff(self.last_thought) >= TICKS_BETWEEN_THOUGHTS;
        let Some(first) = game.buildings.values().find(|it| is_due && it.seat == seat) else {
            return Vec::new();
        };
        self.last_thought = game.ticks;
        let home = first.center;
        let outlook = Outlook {
            game,
            setup,
            seat,
            home,
        };
        let orders = [
            outlook.employ_workers(),
            self.spend(&outlook),
            self.lead_army(&outlook),
        ];
        orders.into_iter().flatten().collect()
    }

    /// Buys the first thing that it lacks, or saves up for it.
    fn spend(&mut self, outlook: &Outlook<'_>) -> Option<Order> {
        let Outlook {
            game, seat, home, ..
        } = *outlook;
        let count = |kind| outlook.town().filter(|it| it.kind == kind).count();
        let workers = outlook
            .own()
            .filter(|it| it.kind == UnitKind::Worker)
            .count();
        let crystal = game.players[seat].crystal;

        let halls = || outlook.town().filter(|it| it.kind == BuildingKind::Hall);
        if let Some(mine) = outlook
            .nearest_mine()
            .map(|id| game.mines[id].area.center())
            && halls().all(|hall| hall.center.distance(mine) > HOME_GROUND)
            && workers > 0
        {
            return self.build(outlook, BuildingKind::Hall, mine, fx!(8));
        }
        let barracks = count(BuildingKind::Barracks);
        if barracks < (1 + workers / 7 + crystal as usize / 600).min(6) {
            return self.build(outlook, BuildingKind::Barracks, home, fx!(13));
        }
        if count(BuildingKind::Tower) < (game.ticks / 9000).min(3) as usize {
            return self.build(outlook, BuildingKind::Tower, home, fx!(12));
        }
        let fighter = *self.rng.choose(&[UnitKind::Soldier, UnitKind::Archer])?;
        let wanted = (workers < WORKERS_A_HALL).then_some(UnitKind::Worker);
        wanted.into_iter().chain([fighter]).find_map(|kind| {
            let is_free = |it: &Building| {
                it.seat == seat && it.kind == kind.trained_in() && it.queue.is_empty()
            };
            let (id, _) = game.buildings.iter().find(|(_, it)| is_free(it))?;
            let has_room = game.population(seat) + usize::from(kind.batch()) <= MAX_ARMY;
            (crystal >= kind.price() && has_room).then_some(Order::Train(id, kind))
        })
    }

    fn build(
        &mut self,
        outlook: &Outlook<'_>,
        kind: BuildingKind,
        near: Vec2,
        distance: Fx,
    ) -> Option<Order> {
        let is_off_the_mines = |at: Vec2| {
            let mut mines = outlook.game.mines.values();
            kind == BuildingKind::Hall
                || mines.all(|mine| mine.area.center().distance(at) > fx!(11))
        };
        (0..12)
            .map(|_| {
                near + self.rng.angle().direction()
                    * self.rng.fx_between(distance * fx!(0.7), distance)
            })
            .find(|&at| {
                is_off_the_mines(at) && outlook.game.check_site(outlook.seat, kind, at).is_ok()
            })
            .map(|at| Order::Build(kind, at))
    }

    fn lead_army(&mut self, outlook: &Outlook<'_>) -> Option<Order> {
        let idle = outlook.squad(|unit| unit.kind != UnitKind::Worker && unit.is_idle());
        let center = |squad: &Squad| outlook.game.units[squad[squad.len() / 2]].agent.position;
        if idle.is_empty() {
            return None;
        }
        if let Some(threat) = outlook.threat() {
            return Some(Order::Attack(idle, threat));
        }
        // An army that is out in the field presses on, whatever is left of it.
        let is_afield = |unit: &Unit| unit.agent.position.distance(outlook.home) > HOME_GROUND * 2;
        let is_broke = outlook.game.mines.is_empty()
            || outlook.town().all(|it| it.kind != BuildingKind::Hall)
            || outlook.own().all(|it| it.kind != UnitKind::Worker);
        let squad = match idle.len() >= self.wave || is_broke {
            true => idle,
            false => {
                outlook.squad(|it| it.kind != UnitKind::Worker && it.is_idle() && is_afield(it))
            }
        };
        let from = center(Some(&squad).filter(|squad| !squad.is_empty())?);
        self.wave = (self.wave + squad.len() / 8).min(MAX_ARMY / 3);
        let anywhere =
            Vec2::new(self.rng.next_fx(), self.rng.next_fx()) * outlook.setup.field().size();
        Some(Order::Attack(squad, outlook.prey(from).unwrap_or(anywhere)))
    }
}

impl Outlook<'_> {
    fn own(&self) -> impl Iterator<Item = &Unit> {
        self.game.units.values().filter(|it| it.seat == self.seat)
    }

    fn town(&self) -> impl Iterator<Item = &Building> {
        self.game
            .buildings
            .values()
            .filter(|it| it.seat == self.seat)
    }

    fn squad(&self, is_in: impl Fn(&Unit) -> bool) -> Squad {
        let members = (self.game.units.iter()).filter(|(_, it)| it.seat == self.seat && is_in(it));
        members.map(|(id, _)| id).collect()
    }

    /// Mines are in the same places on every map.
    fn nearest_mine(&self) -> Option<Id<Mine>> {
        let mines = self.game.mines.iter();
        Some(
            mines
                .min_by_key(|(_, it)| it.area.center().distance_squared(self.home))?
                .0,
        )
    }

    fn employ_workers(&self) -> Option<Order> {
        let idle = self.squad(|unit| unit.kind == UnitKind::Worker && unit.is_idle());
        (!idle.is_empty()).then_some(Order::Gather(idle, self.nearest_mine()?))
    }

    fn threat(&self) -> Option<Vec2> {
        let enemies = self.game.units.values().filter(|it| it.seat != self.seat);
        (enemies.map(|it| it.agent.position))
            .filter(|&at| self.game.sees(self.setup, self.seat, at))
            .find(|&at| self.town().any(|it| it.center.distance(at) < HOME_GROUND))
    }

    /// The nearest building of an enemy that it knows of, or else the nearest site that it hasn't seen.
    fn prey(&self, from: Vec2) -> Option<Vec2> {
        let knows = |at: &Vec2| self.game.knows(self.setup, self.seat, *at);
        let enemies = self
            .game
            .buildings
            .values()
            .filter(|it| it.seat != self.seat);
        let known =
            (enemies.map(|it| it.center).filter(knows)).min_by_key(|at| at.distance_squared(from));
        let unseen = self.setup.sites().into_iter().filter(|at| !knows(at));
        known.or(unseen.min_by_key(|at| at.distance_squared(from)))
    }
}
