//! rapier2d with `enhanced-determinism` and its default settings, which have four substeps.

use rapier2d::prelude::*;

use crate::scene::{Engine, Form, GRAVITY, Kind, Scene};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

/// What a step changes. The pipeline is only working memory.
#[derive(Clone)]
pub struct Snapshot(
    IslandManager,
    BroadPhaseBvh,
    NarrowPhase,
    RigidBodySet,
    ColliderSet,
    ImpulseJointSet,
);

impl Rapier {
    pub fn with_substeps(mut self, substeps: usize) -> Self {
        self.world.integration_parameters.num_solver_iterations = substeps;
        self
    }

    pub fn save(&self) -> Snapshot {
        let world = &self.world;
        Snapshot(
            world.islands.clone(),
            world.broad_phase.clone(),
            world.narrow_phase.clone(),
            world.bodies.clone(),
            world.colliders.clone(),
            world.impulse_joints.clone(),
        )
    }

    pub fn load(&mut self, snapshot: &Snapshot) {
        let world = &mut self.world;
        Snapshot(
            world.islands,
            world.broad_phase,
            world.narrow_phase,
            world.bodies,
            world.colliders,
            world.impulse_joints,
        ) = snapshot.clone();
    }

    pub fn awake(&self) -> usize {
        self.world
            .bodies
            .iter()
            .filter(|(_, body)| body.is_dynamic() && !body.is_sleeping())
            .count()
    }
}

impl Engine for Rapier {
    fn new(scene: &Scene) -> Self {
        let (mut world, mut bodies) = (PhysicsWorld::new(), Vec::new());
        world.gravity = Vector::new(0.0, GRAVITY);
        for body in &scene.bodies {
            let builder = match body.kind {
                Kind::Fixed => RigidBodyBuilder::fixed(),
                Kind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
                Kind::Dynamic => RigidBodyBuilder::dynamic(),
            };
            let placed = builder
                .translation(body.position.into())
                .rotation(body.angle);
            let handle = world.insert_body(
                placed
                    .linvel(body.velocity.into())
                    .angvel(body.spin)
                    .can_sleep(scene.sleeps),
            );
            for &form in &body.forms {
                let collider = match form {
                    Form::Circle(radius) => ColliderBuilder::ball(radius),
                    Form::Rectangle {
                        size: [width, height],
                        at,
                    } => ColliderBuilder::cuboid(width / 2.0, height / 2.0).translation(at.into()),
                };
                let groups = InteractionGroups::all()
                    .with_memberships(Group::GROUP_1)
                    .with_filter(Group::from_bits_retain(body.mask()));
                let collider = collider
                    .density(body.density)
                    .friction(body.friction)
                    .restitution(body.restitution);
                world.insert_collider(collider.collision_groups(groups), Some(handle));
            }
            bodies.push(handle);
        }
        for &hinge in &scene.hinges {
            let ([a, b], [on_a, on_b]) = (hinge.bodies, scene.anchors(hinge));
            let joint = RevoluteJointBuilder::new()
                .local_anchor1(on_a.into())
                .local_anchor2(on_b.into());
            world.insert_impulse_joint(bodies[a], bodies[b], joint.contacts_enabled(false));
        }
        Self { world, bodies }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, body: usize) -> [f32; 3] {
        let body = &self.world.bodies[self.bodies[body]];
        [
            body.translation().x,
            body.translation().y,
            body.rotation().angle(),
        ]
    }
}
