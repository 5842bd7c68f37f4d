//! The bodies that are awake and the shapes near them, as a step finds them.

use alloc::vec::Vec;

use crate::body::BodyRecord;
use crate::geometry::{Bounds, Hull};
use crate::limits::MARGIN;
use crate::real::Real;
use crate::shape::{Material, ShapeRecord};
use crate::solver::{Side, Solver};
use crate::store::Store;
use crate::vector::{Pose, Vector};

/// A body in this step.
#[derive(Clone, Copy, Default)]
pub struct Actor {
    pub body: u16,
    pub side: Side,
    pub pose: Pose,
    /// How far it goes if nothing stops it, and how far its turning may carry a corner.
    pub travel: Vector,
    pub swing: Real,
    /// Whether it is pressed deep into a fixed body.
    pub is_squeezed: bool,
    /// Whether it could sleep after this step.
    pub is_drowsy: bool,
    /// Whether something keeps it awake, however still it is.
    pub is_driven: bool,
}

impl Actor {
    /// For a body that doesn't move in this step.
    pub fn still(body: u16, record: &BodyRecord) -> Self {
        let side = Side {
            centre: record.centre,
            ..Side::default()
        };
        Self {
            body,
            side,
            pose: record.pose(),
            ..Self::default()
        }
    }
}

/// A shape in this step.
#[derive(Clone, Copy, Default)]
#[repr(C)] // What most pairs need comes first.
pub struct Placed {
    /// The one in the tree.
    pub bounds: Bounds,
    /// All that it may come near in this step.
    pub swept: Bounds,
    pub tight: Bounds,
    pub shape: u16,
    pub is_link: bool,
    pub material: Material,
    pub depth: Real,
    pub actor: Actor,
    pub hull: Hull,
}

/// The maps are never cleared, so that a step costs nothing for what sleeps. An entry counts only if
/// what it leads to agrees.
#[derive(Default)]
pub struct Stage {
    /// By their index in the solver.
    pub actors: Vec<Actor>,
    /// Only the first `placed_len` are of this step.
    placed: Vec<Placed>,
    placed_len: usize,
    actor_of_body: Vec<u16>,
    place_of_shape: Vec<u16>,
}

impl Stage {
    pub fn reset(&mut self, store: &Store) {
        self.actors.clear();
        self.actors.push(Actor {
            body: u16::MAX,
            ..Actor::default()
        });
        self.placed_len = 0;
        self.actor_of_body.resize(store.bodies.span(), 0);
        self.place_of_shape.resize(store.shapes.span(), 0);
    }

    /// Of a body that is awake.
    #[inline]
    pub fn actor_of(&self, body: u16) -> Option<&Actor> {
        let actor = self
            .actors
            .get(usize::from(self.actor_of_body[usize::from(body)]))?;
        (actor.body == body).then_some(actor)
    }

    #[inline]
    pub fn placed(&self, shape: u16) -> Option<&Placed> {
        let placed = self.placed[..self.placed_len]
            .get(usize::from(self.place_of_shape[usize::from(shape)]))?;
        (placed.shape == shape).then_some(placed)
    }

    /// Takes in the bodies that have woken since the last call, and wakes what they are joined to.
    pub fn admit(&mut self, store: &mut Store, solver: &mut Solver) {
        let (graph, settings) = (store.graph(), store.settings);
        let (rate, tick) = (settings.rate(), Real::ratio(1, settings.tick_rate()));
        let gravity = settings
            .vector_in(settings.gravity)
            .map(|part| part.over(rate));
        while let Some(&body) = store.awake.get(self.actors.len() - 1) {
            let record = &store.bodies[body];
            let (mass, traits) = (*record.mass, record.traits);
            let (pull, damping) = match record.is_dynamic() {
                true => (
                    gravity * traits.gravity_scale.into(),
                    traits.damping.map(Real::from),
                ),
                false => Default::default(),
            };
            let index = self.actors.len() as u16;
            let side = Side {
                index,
                kilograms: mass.kilograms,
                leverage: mass.leverage,
                radius: mass.leverage.inverse(),
                centre: record.centre,
            };
            solver.add_body(
                record.speeds,
                [pull.x.to_speed(), pull.y.to_speed(), 0],
                damping,
                &side,
                rate,
            );
            let actor = Actor {
                body,
                side,
                pose: record.pose(),
                travel: record.velocity() * tick,
                swing: (record.spin().abs() * tick).min(Real::int(2)) * mass.arm,
                ..Actor::default()
            };
            self.actors.push(actor);
            self.actor_of_body[usize::from(body)] = index;
            store.for_shapes_of(body, |store, shape| {
                let placed = self.place(shape, &store.shapes[shape], &actor);
                if !placed.bounds.contains(placed.swept) {
                    placed.bounds =
                        store.refit(shape, placed.tight.grown(actor.swing), actor.travel);
                }
            });
            for end in graph.of(body) {
                if self.actor_of(end.other).is_none() {
                    store.wake_if_dynamic(end.other);
                }
            }
        }
    }

    #[inline]
    fn place(&mut self, shape: u16, record: &ShapeRecord, actor: &Actor) -> &mut Placed {
        if self.placed(shape).is_none() {
            self.place_of_shape[usize::from(shape)] = self.placed_len as u16;
            self.placed_len += 1;
            if self.placed.len() < self.placed_len {
                self.placed.push(Placed::default());
            }
        }
        let placed = &mut self.placed[usize::from(self.place_of_shape[usize::from(shape)])];
        record.figure.place(actor.pose, &mut placed.hull);
        (placed.shape, placed.actor, placed.material) = (shape, *actor, record.material);
        (placed.depth, placed.is_link) = (record.figure.depth(), record.figure.is_link());
        (placed.bounds, placed.tight) = (record.bounds, placed.hull.bounds());
        placed.swept = placed
            .tight
            .swept(actor.travel)
            .grown(actor.swing + MARGIN.over(2));
        placed
    }

    #[inline]
    pub fn is_awake(&self, shape: u16) -> bool {
        self.placed(shape)
            .is_some_and(|placed| placed.actor.side.index != 0)
    }

    /// Places those of two shapes that aren't yet.
    #[inline]
    pub fn place_pair(&mut self, store: &Store, shapes: [u16; 2]) {
        for shape in shapes {
            if self.placed(shape).is_none() {
                let record = &store.shapes[shape];
                self.place(
                    shape,
                    record,
                    &Actor::still(record.body, &store.bodies[record.body]),
                );
            }
        }
    }

    /// Both have been placed.
    #[inline]
    pub fn pair(&self, shapes: [u16; 2]) -> [&Placed; 2] {
        shapes.map(|shape| &self.placed[usize::from(self.place_of_shape[usize::from(shape)])])
    }
}
