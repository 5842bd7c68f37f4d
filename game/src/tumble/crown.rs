//! The crown, which scores for whoever wears it.

use samestep_core::{Fx, State, Step, Vec2, WideSeat, fx};
use samestep_physics::{Body, BodyId, Shape, World};

use super::scenery::layer;
use super::{Event, Tumble};

const REACH: Fx = fx!(0.95);
/// A crown that is knocked off flies for this long before anyone can take it.
const FLIGHT_TICKS: u8 = 20;
/// A new wearer gets a head start, or a crowd would never let go.
const SHIELD_TICKS: u8 = 70;
/// A crown that nobody takes for this long may be out of reach, and goes back to its place.
const MOST_LOOSE_TICKS: u16 = 900;

/// Where the crown is.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crown {
    /// On this player's head.
    Worn(WideSeat),
    /// In the level.
    Loose {
        /// Its body, unless the world had no room for one.
        body: Option<BodyId>,
        /// For how long it has been loose.
        ticks: u16,
    },
}

impl Crown {
    pub(super) fn laid(world: &mut World, at: Vec2) -> Self {
        Self::thrown(world, at, Vec2::ZERO)
    }

    fn thrown(world: &mut World, at: Vec2, velocity: Vec2) -> Self {
        let body = Body::dynamic(at)
            .upright()
            .velocity(velocity)
            .gravity_scale(fx!(0.6));
        let shape = Shape::circle(fx!(0.35))
            .restitution(fx!(0.35))
            .layers(layer::CROWN, layer::FIXED | layer::CRATE);
        Self::Loose {
            body: world.add_body(body, &[shape]).ok(),
            ticks: 0,
        }
    }
}

impl Tumble {
    /// Returns where the crown lies, or where its wearer is.
    pub fn crown_position(&self) -> Option<Vec2> {
        match self.crown {
            Crown::Worn(seat) => self.position(seat),
            Crown::Loose { body, .. } => Some(self.world().body(body?)?.position()),
        }
    }

    pub(super) fn lay_crown(&mut self, at: Vec2) {
        self.remove_loose_crown();
        self.crown = Crown::laid(&mut self.scenery.world, at);
    }

    /// It flies up, and a little the way of the `shove`.
    pub(super) fn knock_crown_off(&mut self, seat: WideSeat, shove: Vec2) {
        if let Some(at) = self
            .position(seat)
            .filter(|_| self.crown == Crown::Worn(seat))
        {
            self.crown =
                Crown::thrown(&mut self.scenery.world, at, Vec2::new(shove.x / 6, fx!(-9)));
        }
    }

    pub(super) fn pass_the_crown(&mut self, step: &mut Step<'_, Self>) {
        match &mut self.crown {
            Crown::Worn(seat) => {
                if let Some(wearer) = self.players.get_mut(seat.index()) {
                    wearer.crowned_ticks = wearer.crowned_ticks.saturating_add(1);
                }
            }
            Crown::Loose {
                ticks: MOST_LOOSE_TICKS..,
                ..
            } => self.lay_crown(step.setup().level.crown),
            Crown::Loose { ticks, .. } => {
                *ticks += 1;
                if *ticks > u16::from(FLIGHT_TICKS)
                    && let Some(seat) = self.nearest_taker()
                {
                    self.remove_loose_crown();
                    self.crown = Crown::Worn(seat);
                    if let Some(wearer) = &mut self.players[seat.index()].tumbler {
                        wearer.shield_ticks = SHIELD_TICKS;
                    }
                    step.emit(Event::Crowned(seat));
                }
            }
        }
    }

    fn nearest_taker(&self) -> Option<WideSeat> {
        let crown = self.crown_position()?;
        let able = self.tumblers().filter(|(_, it)| it.stunned_ticks == 0);
        let distances =
            able.filter_map(|(seat, _)| Some((self.position(seat)?.distance(crown), seat)));
        distances
            .min()
            .filter(|&(distance, _)| distance <= REACH)
            .map(|(_, seat)| seat)
    }

    fn remove_loose_crown(&mut self) {
        if let Crown::Loose {
            body: Some(body), ..
        } = self.crown
        {
            self.scenery.world.remove_body(body);
        }
    }
}
