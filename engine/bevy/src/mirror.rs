//! One entity for each thing in the state.

use std::collections::HashMap;
use std::hash::Hash;

use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::components::Transform;
use samestep::{Game, Smoother, View};

use crate::netplay::Netplay;

/// The distance between two unit quaternions that are a quarter turn apart. A rollback that turns
/// a thing by more is shown at once.
const MAX_TURN: f32 = 0.77;

/// A component that names a thing in the game's state, such as a seat or an [`Id`](samestep::Id).
///
/// For each that the newest state [lists](Self::poses), the plugin keeps one entity with that component
/// and a `Transform`, and despawns it when the thing is gone. A rollback that keeps the thing keeps its
/// entity, with all that you have added. Add its looks with `#[require]` or an observer of `Add`.
///
/// The transform lies between the last two ticks, and a rollback's jump is spread over about a tenth
/// of a second. It is written in every frame, so put animations on a child.
pub trait Mirrored: Component + Clone + Eq + Hash {
    /// Whose state it is in.
    type Game: Game;

    /// A longer move, in one tick or by a rollback, is a jump and is shown at once. It is in the
    /// transform's units.
    const MAX_GLIDE: f32;

    /// Lists the things in a state, and where they are. Of two that are equal, the first counts.
    fn poses(game: &Self::Game) -> impl Iterator<Item = (Self, Transform)>;
}

#[derive(Component, Default)]
pub(crate) struct Glide {
    translation: Smoother<3>,
    rotation: Smoother<4>,
    last_rotation: Quat,
}

/// A thing's poses in the view's previous and newest state.
type Poses = (Option<Transform>, Transform);

impl Glide {
    fn follow<M: Mirrored>(&mut self, view: &View<'_, M::Game>, (from, to): Poses) -> Transform {
        let is_near = |from: &Transform| from.translation.distance(to.translation) <= M::MAX_GLIDE;
        if from.is_some_and(|from| !is_near(&from)) {
            *self = Self::default();
        }
        let from = from.filter(is_near).unwrap_or(to);
        // A quaternion and its negative are one rotation, and only the nearer can be blended.
        let nearer = |to: Quat, of: Quat| if to.dot(of) < 0.0 { -to } else { to };
        let turned_from = nearer(from.rotation, self.last_rotation);
        self.last_rotation = nearer(to.rotation, turned_from);

        let [a, b] = [from.translation, to.translation].map(Into::into);
        let translation = self.translation.follow(view, a, b, M::MAX_GLIDE);
        let [a, b] = [turned_from, self.last_rotation].map(Into::into);
        let rotation = self.rotation.follow(view, a, b, MAX_TURN);
        Transform {
            translation: translation.into(),
            rotation: Quat::from_array(rotation).normalize(),
            scale: from.scale.lerp(to.scale, view.fraction()),
        }
    }
}

/// The entities themselves are the record of what is mirrored, so one that the app despawns comes back.
pub(crate) fn mirror<M: Mirrored>(
    netplay: Option<Res<Netplay<M::Game>>>,
    mut entities: Query<(Entity, &M, &mut Transform, &mut Glide)>,
    mut unmatched: Local<HashMap<M, Poses>>,
    mut commands: Commands,
) {
    let Some(view) = netplay.as_deref().and_then(Netplay::view) else {
        return (entities.iter()).for_each(|(entity, ..)| commands.entity(entity).try_despawn());
    };
    unmatched.clear();
    for (id, pose) in M::poses(view.newest()) {
        unmatched.entry(id).or_insert((None, pose));
    }
    for (id, pose) in M::poses(view.previous()) {
        if let Some((previous, _)) = unmatched.get_mut(&id) {
            previous.get_or_insert(pose);
        }
    }
    for (entity, id, mut transform, mut glide) in &mut entities {
        match unmatched.remove(id) {
            Some(poses) => _ = transform.set_if_neq(glide.follow::<M>(&view, poses)),
            None => commands.entity(entity).try_despawn(),
        }
    }
    if unmatched.is_empty() {
        return;
    }
    // In the state's order, and not the map's.
    for (id, _) in M::poses(view.newest()) {
        if let Some(poses) = unmatched.remove(&id) {
            let mut glide = Glide::default();
            commands.spawn((id, glide.follow::<M>(&view, poses), glide));
        }
    }
}
