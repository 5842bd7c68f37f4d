//! Tumble: a party game for up to 16, among crates, ropes and seesaws. Wear the crown, and dash
//! into whoever has it.

mod bot;
mod crown;
mod level;
mod moving;
mod scenery;
mod seating;
mod setup;
mod shoving;
#[cfg(test)]
mod tests;
mod tiled;

use samestep_core::settings::Tunable;
use samestep_core::{Fx, Game, Rng, Seat, SetupError, State, Step, Vec2, WideSeat, fx};
use samestep_physics::{BodyId, JointId, World};

pub use bot::TumbleBot;
pub use crown::Crown;
pub use level::{Level, Outline, Piece, Role};
pub use scenery::Part;
use scenery::Scenery;
pub use setup::Setup;

/// The radius of a tumbler, in tiles.
pub const RADIUS: Fx = fx!(0.45);
const SEATS: usize = 16;

/// The state of a round.
#[derive(State, Debug)]
pub struct Tumble {
    ticks_left: u32,
    scenery: Scenery,
    players: [Player; SEATS],
    crown: Crown,
    rng: Rng,
}

/// One player's controls.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// Left if negative, and right if positive.
    pub x: i8,
    /// Up if negative, which takes hold of a rope. Down drops through a platform.
    pub y: i8,
    /// The one button: a jump on the ground, and a dash in the air.
    pub action: bool,
}

#[derive(State, Clone, Debug, Default)]
struct Player {
    crowned_ticks: u32,
    knockout_points: u16,
    /// Until it may enter again.
    wait_ticks: u8,
    tumbler: Option<Tumbler>,
}

/// A player in the level.
#[derive(State, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tumbler {
    /// Its body.
    pub body: BodyId,
    /// Whether it last steered to the left.
    pub faces_left: bool,
    /// What is left of its dash.
    pub dash_ticks: u8,
    /// For how long it can't steer.
    pub stunned_ticks: u8,
    /// For how long it can't be shoved.
    pub shield_ticks: u8,
    grip: Option<JointId>,
    has_dash: bool,
    rest_ticks: u8,
    /// For how long it can still jump: on the ground, and a moment after leaving it.
    footing_ticks: u8,
    /// For how long a press of the button still counts.
    wish_ticks: u8,
    is_rising: bool,
    was_pressing: bool,
    /// Who gets the points if it falls, and for how much longer.
    shoved_by: Option<(WideSeat, u8)>,
}

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// This player came into the level.
    Entered(WideSeat),
    /// This player jumped.
    Jumped(WideSeat),
    /// This player dashed.
    Dashed(WideSeat),
    /// This player was sent flying by a dash.
    Shoved(WideSeat),
    /// This player was flung by a bumper.
    Bumped(WideSeat),
    /// This player picked up the crown.
    Crowned(WideSeat),
    /// This player fell off the level.
    Fell(WideSeat),
}

impl Game for Tumble {
    const ID: &'static str = "tumble";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = SEATS as u8;
    const JOIN_MID_ROUND: bool = true;

    type Setup = Setup;
    type Input = Input;
    type Event = Event;

    fn start(setup: &Setup, seed: u64) -> Result<Self, SetupError> {
        setup.check_ranges()?;
        let mut scenery = Scenery::build(&setup.level)?;
        Ok(Self {
            ticks_left: u32::from(setup.seconds) * Self::TICK_RATE,
            crown: Crown::laid(&mut scenery.world, setup.level.crown),
            scenery,
            players: Default::default(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        if self.is_over() {
            return;
        }
        self.ticks_left -= 1;
        self.seat_and_unseat_players(step);
        self.steer_tumblers(step);
        self.shove_rivals(step);
        self.scenery.world.step();
        self.fling_from_bumpers(step);
        self.clear_the_fallen(step);
        self.pass_the_crown(step);
    }

    fn score(&self, seat: Seat) -> i32 {
        self.wide_score(seat.into())
    }

    fn wide_score(&self, seat: WideSeat) -> i32 {
        (self.players.get(seat.index())).map_or(0, |it| {
            (it.crowned_ticks / Self::TICK_RATE) as i32 + i32::from(it.knockout_points)
        })
    }

    fn is_over(&self) -> bool {
        self.ticks_left == 0
    }

    /// Only a change of the button counts, so holding it repeats nothing.
    fn stand_in(last: Input) -> Option<Input> {
        Some(last)
    }
}

impl Tumble {
    /// Returns the ticks until the round ends.
    pub fn ticks_left(&self) -> u32 {
        self.ticks_left
    }

    /// Returns the world that holds all bodies.
    pub fn world(&self) -> &World {
        &self.scenery.world
    }

    /// Returns the level's bodies.
    pub fn parts(&self) -> &[Part] {
        &self.scenery.parts
    }

    /// Returns where the crown is.
    pub fn crown(&self) -> Crown {
        self.crown
    }

    /// Returns everyone who is in the level.
    pub fn tumblers(&self) -> impl Iterator<Item = (WideSeat, Tumbler)> {
        (WideSeat::all().zip(&self.players))
            .filter_map(|(seat, player)| Some((seat, player.tumbler?)))
    }

    /// Returns the tumbler of `seat`, while it is in the level.
    pub fn tumbler(&self, seat: WideSeat) -> Option<Tumbler> {
        self.players.get(seat.index())?.tumbler
    }

    /// Returns where that tumbler is.
    pub fn position(&self, seat: WideSeat) -> Option<Vec2> {
        Some(self.world().body(self.tumbler(seat)?.body)?.position())
    }

    fn places(&self) -> impl Iterator<Item = (WideSeat, Vec2)> {
        self.tumblers()
            .filter_map(|(seat, _)| Some((seat, self.position(seat)?)))
    }
}

impl Tumbler {
    /// Returns whether a press in the air would be a dash.
    pub fn can_dash(&self) -> bool {
        self.has_dash && self.rest_ticks == 0 && self.stunned_ticks == 0
    }
}
