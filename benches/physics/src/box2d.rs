//! Box2D v3 with its default settings, four substeps and AVX2.

use boxdd_sys::ffi::*;

use crate::scene::{Engine, Form, GRAVITY, Kind, Point, Scene, TICK_SECONDS};

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
}

fn vector([x, y]: Point) -> b2Vec2 {
    b2Vec2 { x, y }
}

impl Engine for Box2d {
    fn new(scene: &Scene) -> Self {
        // SAFETY: each definition starts from Box2D's default and outlives its call, and each id is
        // of this world.
        unsafe {
            let gravity = vector([0.0, GRAVITY]);
            let world = b2CreateWorld(&b2WorldDef {
                gravity,
                enableSleep: scene.sleeps,
                ..b2DefaultWorldDef()
            });
            let mut bodies = Vec::new();
            for body in &scene.bodies {
                let definition = b2BodyDef {
                    type_: match body.kind {
                        Kind::Fixed => b2BodyType_b2_staticBody,
                        Kind::Kinematic => b2BodyType_b2_kinematicBody,
                        Kind::Dynamic => b2BodyType_b2_dynamicBody,
                    },
                    position: vector(body.position),
                    rotation: b2Rot {
                        c: body.angle.cos(),
                        s: body.angle.sin(),
                    },
                    linearVelocity: vector(body.velocity),
                    angularVelocity: body.spin,
                    ..b2DefaultBodyDef()
                };
                let (id, mut shape) = (b2CreateBody(world, &definition), b2DefaultShapeDef());
                shape.density = body.density;
                (shape.material.friction, shape.material.restitution) =
                    (body.friction, body.restitution);
                shape.filter.maskBits = body.mask().into();
                for &form in &body.forms {
                    match form {
                        Form::Circle(radius) => b2CreateCircleShape(
                            id,
                            &shape,
                            &b2Circle {
                                center: vector([0.0; 2]),
                                radius,
                            },
                        ),
                        Form::Rectangle {
                            size: [width, height],
                            at,
                        } => {
                            let upright = b2Rot { c: 1.0, s: 0.0 };
                            let polygon =
                                b2MakeOffsetBox(width / 2.0, height / 2.0, vector(at), upright);
                            b2CreatePolygonShape(id, &shape, &polygon)
                        }
                    };
                }
                bodies.push(id);
            }
            for &hinge in &scene.hinges {
                let mut joint = b2DefaultRevoluteJointDef();
                [joint.base.bodyIdA, joint.base.bodyIdB] = hinge.bodies.map(|body| bodies[body]);
                [joint.base.localFrameA.p, joint.base.localFrameB.p] =
                    scene.anchors(hinge).map(vector);
                b2CreateRevoluteJoint(world, &joint);
            }
            Self { world, bodies }
        }
    }

    fn step(&mut self) {
        // SAFETY: the world lives until `drop`.
        unsafe { b2World_Step(self.world, TICK_SECONDS, 4) }
    }

    fn pose(&self, body: usize) -> [f32; 3] {
        // SAFETY: bodies live as long as their world.
        let pose = unsafe { b2Body_GetTransform(self.bodies[body]) };
        [pose.p.x, pose.p.y, pose.q.s.atan2(pose.q.c)]
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing uses its ids after this.
        unsafe { b2DestroyWorld(self.world) }
    }
}
