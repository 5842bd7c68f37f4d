//! Adding, reading and changing joints.

use samestep_core::{Fx, Vec2};

use super::World;
use crate::error::Error;
use crate::id::{BodyId, JointId};
use crate::joint::{Joint, JointKind, JointRecord};
use crate::settings::Settings;
use crate::store::Store;
use crate::vector::Vector;

/// A value from a game as a joint keeps it: an angle as it is, and a length in metres.
fn measure_in(settings: &Settings, value: Fx, is_angle: bool) -> Fx {
    if is_angle {
        value
    } else {
        settings.length_in(value).to_fx()
    }
}

impl World {
    /// Joins two bodies.
    pub fn add_joint(&mut self, joint: Joint) -> Result<JointId, Error> {
        let (
            store,
            Joint {
                kind, mut options, ..
            },
        ) = (&mut *self.store, joint);
        let [Some(a), Some(b)] = joint.bodies.map(|id| store.bodies.find(id.0)) else {
            return Err(Error::NoSuchBody);
        };
        let (settings, records) = (&store.settings, [&store.bodies[a], &store.bodies[b]]);
        let (poses, points) = (
            records.map(|record| record.pose()),
            joint.points.map(|point| settings.vector_in(point)),
        );
        options.limits = (options.limits).map(|limits| {
            limits.map(|limit| measure_in(settings, limit, kind.position_is_angle()))
        });
        options.motor = (options.motor)
            .map(|[speed, strength]| [measure_in(settings, speed, kind.motor_turns()), strength]);
        let (axis, _) = Vector::from(joint.axis).split().unwrap_or_default();
        let record = JointRecord {
            kind,
            bodies: [a, b],
            anchors: [0, 1].map(|side| poses[side].to_local(points[side]).to_vec2()),
            axis: axis.unturned(poses[0].facing).to_vec2(),
            angle: records[1].angle.minus(records[0].angle),
            length: joint
                .length
                .map_or((points[1] - points[0]).length(), |length| {
                    settings.length_in(length)
                })
                .to_fx(),
            options,
            impulses: Default::default(),
        };
        record.check()?;
        if store.joints.room() == 0 {
            return Err(Error::Full("joints"));
        }
        Ok(JointId(store.add_joint(record)))
    }

    /// Removes a joint. Returns whether it was there.
    pub fn remove_joint(&mut self, id: JointId) -> bool {
        self.store
            .joints
            .find(id.0)
            .map(|joint| self.store.remove_joint(joint))
            .is_some()
    }

    /// Returns a joint to read, if it is there.
    pub fn joint(&self, id: JointId) -> Option<JointRef<'_>> {
        Some(JointRef {
            store: &self.store,
            joint: self.store.joints.find(id.0)?,
        })
    }

    /// Returns a joint to change, if it is there.
    pub fn joint_mut(&mut self, id: JointId) -> Option<JointMut<'_>> {
        Some(JointMut {
            joint: self.store.joints.find(id.0)?,
            store: &mut self.store,
        })
    }

    /// Returns every joint, in the order of their slots.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.store.joints.iter().map(|(joint, _)| JointRef {
            store: &self.store,
            joint,
        })
    }
}

/// A joint in a world.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    store: &'a Store,
    joint: u16,
}

impl JointRef<'_> {
    /// Returns its id.
    pub fn id(self) -> JointId {
        JointId(self.store.joints.key(self.joint))
    }

    /// Returns the bodies that it joins.
    pub fn bodies(self) -> [BodyId; 2] {
        self.store.joints[self.joint]
            .bodies
            .map(|body| self.store.body_id(body))
    }

    /// Returns where it holds each of them, such as the ends of a rope.
    pub fn points(self) -> [Vec2; 2] {
        self.exact_points()
            .map(|point| self.store.settings.vector_out(point))
    }

    fn exact_points(self) -> [Vector; 2] {
        let record = &self.store.joints[self.joint];
        [0, 1].map(|side| {
            self.store.bodies[record.bodies[side]]
                .pose()
                .to_world(record.anchors[side].into())
        })
    }

    /// Returns its position, as [`Joint`] defines it.
    pub fn position(self) -> Fx {
        let (record, [from, to]) = (&self.store.joints[self.joint], self.exact_points());
        let length = match record.kind {
            JointKind::Revolute | JointKind::Weld => {
                return self.store.joint_turn(record).radians().to_fx();
            }
            JointKind::Distance => (to - from).length(),
            JointKind::Prismatic | JointKind::Wheel => Vector::from(record.axis)
                .turned(self.store.bodies[record.bodies[0]].pose().facing)
                .dot(to - from),
        };
        self.store.settings.length_out(length)
    }
}

/// A joint in a world, to change. Its methods take what those of [`Joint`] do, and wake its bodies if
/// they change it.
pub struct JointMut<'a> {
    store: &'a mut Store,
    joint: u16,
}

impl JointMut<'_> {
    /// Sets its [motor](Joint::motor). A `strength` of 0 lets it run free.
    pub fn set_motor(&mut self, speed: Fx, strength: Fx) -> Result<(), Error> {
        self.change(|record, settings| {
            record.options.motor = Some([
                measure_in(settings, speed, record.kind.motor_turns()),
                strength,
            ]);
        })
    }

    /// Sets its [limits](Joint::limits), as when a rope is wound in.
    pub fn set_limits(&mut self, least: Fx, most: Fx) -> Result<(), Error> {
        self.change(|record, settings| {
            record.options.limits = Some(
                [least, most]
                    .map(|limit| measure_in(settings, limit, record.kind.position_is_angle())),
            );
        })
    }

    /// Sets its [spring](Joint::spring).
    pub fn set_spring(&mut self, hertz: Fx, damping: Fx) -> Result<(), Error> {
        self.change(|record, _| record.options.spring = Some([hertz, damping]))
    }

    /// Sets a distance joint's [length](Joint::length).
    pub fn set_length(&mut self, length: Fx) -> Result<(), Error> {
        self.change(|record, settings| record.length = measure_in(settings, length, false))
    }

    fn change(&mut self, change: impl FnOnce(&mut JointRecord, &Settings)) -> Result<(), Error> {
        let old = self.store.joints[self.joint];
        let mut new = old;
        change(&mut new, &self.store.settings);
        new.check()?;
        if (new.options, new.length) != (old.options, old.length) {
            self.store.joints[self.joint] = new;
            new.bodies
                .into_iter()
                .for_each(|body| self.store.wake_if_dynamic(body));
        }
        Ok(())
    }
}
