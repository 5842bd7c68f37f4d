//! What the renderer gets.

use samestep_core::{Game, Tick};

/// Two consecutive states to draw between.
pub struct View<'a, G: Game> {
    pub(super) previous: &'a G,
    pub(super) newest: &'a G,
    pub(super) confirmed: &'a G,
    pub(super) setup: &'a G::Setup,
    pub(super) tick: Tick,
    pub(super) confirmed_tick: Tick,
    pub(super) fraction: f32,
    /// Goes up whenever a state that was shown is taken back.
    pub(super) corrections: u32,
}

impl<'a, G: Game> View<'a, G> {
    /// The state one tick before [`newest`](Self::newest), or the same state if there is none.
    pub fn previous(&self) -> &'a G {
        self.previous
    }

    /// The newest state. In rollback it is usually a prediction.
    pub fn newest(&self) -> &'a G {
        self.newest
    }

    /// Where to draw between the previous state (0) and the newest (1).
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The ticks simulated in the newest state.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The newest state that rests on everyone's real inputs. Take scores from here.
    pub fn confirmed(&self) -> &'a G {
        self.confirmed
    }

    /// The ticks simulated in the confirmed state.
    pub fn confirmed_tick(&self) -> Tick {
        self.confirmed_tick
    }

    /// The setup that the room agreed on.
    pub fn setup(&self) -> &'a G::Setup {
        self.setup
    }
}
