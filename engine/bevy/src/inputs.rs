//! The controls, between frames and ticks.

use std::ops::{Index, IndexMut};

use bevy_ecs::prelude::*;
use samestep::{Game, MAX_SEATS};

/// What this peer's players are doing, indexed by [`LocalPlayer::index`](samestep::LocalPlayer::index):
/// 0 for the only one, and below 8.
///
/// A frame can have no tick, or several. Each tick takes the input and leaves its
/// [`Game::stand_in`], or the same input in a game without one. So assign what is held, add a tap with
/// `|=`, and have `stand_in` clear it: it then counts exactly once.
#[derive(Resource)]
pub struct LocalInputs<G: Game>([G::Input; MAX_SEATS]);

impl<G: Game> LocalInputs<G> {
    pub(crate) fn take(&mut self, player: usize) -> G::Input {
        let input = self[player];
        self[player] = G::stand_in(input).unwrap_or(input);
        input
    }
}

impl<G: Game> Default for LocalInputs<G> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<G: Game> Index<usize> for LocalInputs<G> {
    type Output = G::Input;

    fn index(&self, player: usize) -> &G::Input {
        &self.0[player]
    }
}

impl<G: Game> IndexMut<usize> for LocalInputs<G> {
    fn index_mut(&mut self, player: usize) -> &mut G::Input {
        &mut self.0[player]
    }
}
