//! All that a world remembers.
//!
//! Whatever rests is in paged lists, so a snapshot costs what is awake. No islands are kept: a body
//! that wakes searches for its neighbours, finds their contacts where they were laid to rest, and
//! wakes them in turn.

mod changes;
mod check;
mod sweep;

use alloc::{sync::Arc, vec::Vec};

use samestep_core::{List, PagedList, State};

use crate::body::{BodyKind, BodyRecord};
use crate::cached::Cached;
use crate::contact::{Contact, Event, Touch};
use crate::geometry::{Bounds, Figure, Hull, Manifold};
use crate::id::{BodyId, ShapeId};
use crate::joint::{JointGraph, JointRecord};
use crate::limits::{MARGIN, MAX_BODIES, MAX_CONTACTS, MAX_EVENTS, MAX_JOINTS, MAX_SHAPES};
use crate::real::Real;
use crate::settings::Settings;
use crate::shape::ShapeRecord;
use crate::slots::Slots;
use crate::tree::Tree;
use crate::vector::{Turn, Vector};
pub use sweep::Impact;

/// Equal shapes in a plane average six neighbours, and a contact may rest with either of its two.
const RESTING_PER_SHAPE: usize = 12;
const MAX_FORCES: usize = 2 * MAX_BODIES;

#[derive(State)]
pub struct Store {
    pub settings: Settings,
    pub bodies: Slots<BodyRecord, MAX_BODIES>,
    pub shapes: Slots<ShapeRecord, MAX_SHAPES>,
    pub joints: Slots<JointRecord, MAX_JOINTS>,
    /// In the order in which they woke.
    pub awake: List<u16, MAX_BODIES>,
    /// The shapes that wait to be searched for new neighbours.
    pub moved: List<u16, MAX_SHAPES>,
    /// Sorted by their shapes.
    pub contacts: List<Contact, MAX_CONTACTS>,
    /// For each shape, contacts that touch and of which neither body is awake. They are only ever
    /// looked up by two shapes that exist, so nothing rests on their being right.
    pub resting: PagedList<List<Contact, RESTING_PER_SHAPE>, MAX_SHAPES>,
    /// What each substep of the next step adds to a body's speeds.
    pub forces: List<(u16, [i32; 3]), MAX_FORCES>,
    pub events: List<Event, MAX_EVENTS>,
    /// Those that the next step reports.
    pub later_events: List<Event, MAX_EVENTS>,
    pub tree: Cached<Tree>,
    /// None after a joint has come or gone.
    pub graph: Cached<Option<Arc<JointGraph>>>,
}

impl Store {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            bodies: Slots::new(),
            shapes: Slots::new(),
            joints: Slots::new(),
            awake: List::new(),
            moved: List::new(),
            contacts: List::new(),
            resting: PagedList::new(),
            forces: List::new(),
            events: List::new(),
            later_events: List::new(),
            tree: Cached::default(),
            graph: Cached::default(),
        }
    }

    pub fn graph(&mut self) -> Arc<JointGraph> {
        Arc::clone(
            (self.graph).get_or_insert_with(|| Arc::new(JointGraph::new(self.joints.iter()))),
        )
    }

    pub fn shapes_of(&self, body: u16) -> impl Iterator<Item = u16> + Clone {
        core::iter::successors(*self.bodies[body].first_shape, |&shape| {
            *self.shapes[shape].next
        })
    }

    /// The `change` may remove the shape that it is given.
    pub fn for_shapes_of(&mut self, body: u16, mut change: impl FnMut(&mut Self, u16)) {
        let mut next = *self.bodies[body].first_shape;
        while let Some(shape) = next {
            next = *self.shapes[shape].next;
            change(self, shape);
        }
    }

    pub fn hull(&self, shape: u16) -> Hull {
        let shape = &self.shapes[shape];
        shape.figure.hull(self.bodies[shape.body].pose())
    }

    /// Sorted.
    pub fn neighbours(&self, bounds: Bounds) -> Vec<u16> {
        let mut found = Vec::new();
        (self.tree).search(
            |theirs, _| theirs.overlaps(bounds),
            |shape| found.push(shape),
        );
        found.sort_unstable();
        found
    }

    /// Has the next step look at a body of any kind, and at all that it touches or is joined to.
    pub fn wake(&mut self, body: u16) {
        if !*self.bodies[body].is_awake {
            let record = &mut self.bodies[body];
            (*record.is_awake, record.still_ticks) = (true, 0);
            _ = self.awake.push(body);
            self.for_shapes_of(body, Self::mark_moved);
        }
    }

    /// Wakes a body, and starts its wait for sleep anew.
    pub fn rouse(&mut self, body: u16) {
        self.wake(body);
        self.bodies[body].still_ticks = 0;
    }

    pub fn wake_if_dynamic(&mut self, body: u16) {
        if self.bodies[body].is_dynamic() {
            self.wake(body);
        }
    }

    pub fn mark_moved(&mut self, shape: u16) {
        if !*self.shapes[shape].is_moved {
            *self.shapes[shape].is_moved = true;
            _ = self.moved.push(shape);
        }
    }

    /// Gives a shape a box around `tight`, with room for a few ticks of its `travel`.
    pub fn refit(&mut self, shape: u16, tight: Bounds, travel: Vector) -> Bounds {
        let record = &mut self.shapes[shape];
        let bounds = roomy(tight, &record.figure).swept(travel.map(|part| part.times(3)));
        record.bounds = bounds;
        self.tree.update(*record.leaf, bounds);
        self.mark_moved(shape);
        bounds
    }

    /// Whether two shapes may have a contact.
    #[inline]
    pub fn may_meet(&self, shapes: [u16; 2], graph: &JointGraph) -> bool {
        self.are_compatible(shapes)
            && !graph.parts(self.shapes[shapes[0]].body, self.shapes[shapes[1]].body)
    }

    /// As [`may_meet`](Self::may_meet), whatever joints there are.
    #[inline]
    fn are_compatible(&self, shapes: [u16; 2]) -> bool {
        let [a, b] = shapes.map(|shape| &self.shapes[shape]);
        if a.body == b.body
            || !a.material.meets(&b.material)
            || a.figure.is_link() && b.figure.is_link()
        {
            return false;
        }
        let kinds = [a, b].map(|shape| self.bodies[shape.body].traits.kind);
        match [a.material.is_sensor, b.material.is_sensor] {
            [false, false] => kinds.contains(&BodyKind::Dynamic),
            [true, true] => false,
            _ => kinds != [BodyKind::Fixed; 2],
        }
    }

    pub fn has_sensor(&self, shapes: [u16; 2]) -> bool {
        shapes
            .iter()
            .any(|&shape| self.shapes[shape].material.is_sensor)
    }

    #[inline]
    pub fn find_contact(&self, like: &Contact) -> Result<usize, usize> {
        self.contacts
            .binary_search_by_key(&like.key(), Contact::key)
    }

    /// The shape that a resting contact lies with, and where in its list.
    pub fn find_resting(&self, shapes: [u16; 2]) -> Option<(usize, usize)> {
        shapes.into_iter().map(usize::from).find_map(|owner| {
            let position = self.resting[owner]
                .iter()
                .position(|contact| contact.shapes == shapes)?;
            Some((owner, position))
        })
    }

    pub fn take_resting(&mut self, shapes: [u16; 2]) -> Option<Contact> {
        let (owner, position) = self.find_resting(shapes)?;
        self.resting[owner].remove(position)
    }

    /// Returns whether there was room. The smaller shape is asked first: it has fewer neighbours.
    pub fn lay_to_rest(&mut self, contact: Contact) -> bool {
        let mut owners = contact.shapes;
        owners.sort_unstable_by_key(|&shape| (self.shapes[shape].bounds.girth(), !shape));
        (owners.into_iter()).any(|owner| self.resting[owner.into()].push(contact).is_ok())
    }

    /// How far a joint's second body has turned against its first since the joint was made.
    pub fn joint_turn(&self, joint: &JointRecord) -> Turn {
        let [a, b] = joint.bodies.map(|body| self.bodies[body].angle);
        b.minus(a).minus(joint.angle)
    }

    pub fn body_id(&self, body: u16) -> BodyId {
        BodyId(self.bodies.key(body))
    }

    fn ids(&self, shapes: [u16; 2]) -> ([BodyId; 2], [ShapeId; 2]) {
        let bodies = shapes.map(|shape| self.body_id(self.shapes[shape].body));
        (bodies, shapes.map(|shape| ShapeId(self.shapes.key(shape))))
    }

    pub fn ended(&self, shapes: [u16; 2]) -> Event {
        let (bodies, shapes) = self.ids(shapes);
        Event::Ended { bodies, shapes }
    }

    pub fn touch(&self, shapes: [u16; 2], manifold: &Manifold) -> Touch {
        let (point, records) = (manifold.point(), shapes.map(|shape| &self.shapes[shape]));
        let [first, second] = records.map(|shape| self.bodies[shape.body].velocity_at(point));
        let (bodies, shapes) = self.ids(shapes);
        Touch {
            bodies,
            shapes,
            is_sensor: records.iter().any(|shape| shape.material.is_sensor),
            point: self.settings.vector_out(point),
            normal: manifold.normal.to_vec2(),
            speed: self
                .settings
                .length_out(manifold.normal.dot(first - second)),
        }
    }
}

/// More room means fewer changes to the tree, but more pairs to test.
fn roomy(tight: Bounds, figure: &Figure) -> Bounds {
    tight.grown(MARGIN + figure.depth().over(4).min(Real::ratio(1, 10)))
}
