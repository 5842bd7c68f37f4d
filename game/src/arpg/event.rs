//! What the rules tell the presentation.

use samestep_core::{Seat, Step, Vec2};

use super::{Arpg, Attack, Find, Skill, Team, Who};

/// Something to show or play a sound for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub deed: Deed,
    /// Where it happened.
    pub position: Vec2,
}

/// What an [`Event`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deed {
    /// A hero or a monster entered the field, for the first time or after falling.
    Entered(Who),
    /// A hero swung their sword along this unit vector.
    Swung(Seat, Vec2),
    /// A hero whirled their blade.
    Whirled(Seat),
    /// Lightning struck here, coming from that point. Each jump is an event.
    Lightning(Vec2),
    /// A hero's cloud of smoke appeared.
    Smoked(Seat),
    /// A monster's attack landed.
    Landed(Attack),
    /// A monster leapt aside.
    Dodged,
    /// Someone took this much damage, from all blows of the tick together.
    Hurt(Who, u16),
    /// Someone lost the last of their health.
    Fell(Who),
    /// A hero dug a crystal out of the mine here.
    Dug(Seat),
    /// A hero picked something up.
    PickedUp(Seat, Find),
    /// A team's store grew by this many crystals.
    Delivered(Team, u16),
    /// A hero regained this much health from a supply.
    Healed(Seat, u16),
    /// A hero put on a piece of equipment.
    Equipped(Seat),
    /// A hero reached a new level.
    Levelled(Seat),
    /// A hero upgraded a skill.
    Upgraded(Seat, Skill),
}

impl Deed {
    pub(super) fn announce(self, position: Vec2, step: &mut Step<'_, Arpg>) {
        step.emit(Event {
            deed: self,
            position,
        });
    }
}
