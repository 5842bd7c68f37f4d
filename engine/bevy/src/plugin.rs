//! Puts the parts into an app.

use std::marker::PhantomData;

use bevy_app::{App, Plugin, Update};
use bevy_ecs::prelude::*;
use bevy_state::app::{AppExtStates, StatesPlugin};
use bevy_state::state::State;
use samestep::{Commanded, Game};

use crate::commands::{CommandFailed, SendCommand, send_commands};
use crate::drive::drive;
use crate::inputs::LocalInputs;
use crate::messages::{NetplayFailed, RulesEvent, SessionNotice};
use crate::mirror::{Mirrored, mirror};
use crate::phase::SessionPhase;

/// Drives the [`Netplay<G>`](crate::Netplay) whenever there is one. Add it after `DefaultPlugins` or
/// `MinimalPlugins`, since it needs their `Time`.
pub struct SamestepPlugin<G> {
    additions: Vec<fn(&mut App)>,
    game: PhantomData<fn() -> G>,
}

/// The plugin's systems. They run in `Update`, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SamestepSystems {
    /// Runs the ticks that are due, and writes the messages. Set inputs before it, or they wait a frame.
    Drive,
    /// Spawns, moves and despawns the [mirrored](Mirrored) entities.
    Mirror,
}

impl<G> Default for SamestepPlugin<G> {
    fn default() -> Self {
        Self {
            additions: Vec::new(),
            game: PhantomData,
        }
    }
}

impl<G: Game> SamestepPlugin<G> {
    /// Keeps an entity for each `M` in the game's state.
    #[must_use]
    pub fn mirror<M: Mirrored<Game = G>>(mut self) -> Self {
        self.additions.push(|app| {
            app.add_systems(Update, mirror::<M>.in_set(SamestepSystems::Mirror));
        });
        self
    }

    /// Adds the messages [`SendCommand`] and [`CommandFailed`].
    #[must_use]
    pub fn commands(mut self) -> Self
    where
        G: Commanded,
    {
        self.additions.push(|app| {
            let send = send_commands::<G>.before(drive::<G>);
            (app.add_message::<SendCommand<G>>())
                .add_message::<CommandFailed<G>>()
                .add_systems(Update, send.in_set(SamestepSystems::Drive));
        });
        self
    }
}

impl<G: Game> Plugin for SamestepPlugin<G> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        // Another game's plugin may have done so.
        if !app.world().contains_resource::<State<SessionPhase>>() {
            app.init_state::<SessionPhase>();
        }
        app.init_resource::<LocalInputs<G>>()
            .add_message::<RulesEvent<G>>()
            .add_message::<SessionNotice<G>>()
            .add_message::<NetplayFailed>()
            .configure_sets(
                Update,
                SamestepSystems::Drive.before(SamestepSystems::Mirror),
            )
            .add_systems(Update, drive::<G>.in_set(SamestepSystems::Drive));
        self.additions.iter().for_each(|add| add(app));
    }
}
