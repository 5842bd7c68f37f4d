//! `samestep-physics` with its default settings.

use samestep_core::{Angle, Fx, Vec2};
use samestep_physics::{Body, BodyId, Joint, Settings, Shape, World};

use crate::scene::{Engine, Form, GRAVITY, Kind, Scene};

pub struct Ours {
    pub world: World,
    bodies: Vec<BodyId>,
}

impl Engine for Ours {
    fn new(scene: &Scene) -> Self {
        let (number, vector) = (Fx::from_f32, Vec2::from_f32);
        let settings = Settings::new(vector([0.0, GRAVITY])).sleeping(scene.sleeps);
        let (mut world, mut bodies) = (
            World::new(settings).expect("they are the defaults"),
            Vec::new(),
        );
        for body in &scene.bodies {
            let start = match body.kind {
                Kind::Fixed => Body::fixed,
                Kind::Kinematic => Body::kinematic,
                Kind::Dynamic => Body::dynamic,
            };
            let placed =
                start(vector(body.position)).angle(Angle::from_radians(number(body.angle)));
            let shapes = body.forms.iter().map(|form| {
                let shape = match *form {
                    Form::Circle(radius) => Shape::circle(number(radius)),
                    Form::Rectangle {
                        size: [width, height],
                        at,
                    } => Shape::rectangle(number(width), number(height)).at(vector(at)),
                };
                let shape = shape
                    .density(number(body.density))
                    .friction(number(body.friction));
                shape
                    .restitution(number(body.restitution))
                    .layers(1, body.mask())
            });
            let moving = placed
                .velocity(vector(body.velocity))
                .spin(number(body.spin));
            bodies.push(
                world
                    .add_body(moving, &shapes.collect::<Vec<_>>())
                    .expect("the scenes are in range"),
            );
        }
        for hinge in &scene.hinges {
            let [a, b] = hinge.bodies.map(|body| bodies[body]);
            world
                .add_joint(Joint::revolute(a, b, vector(hinge.pivot)))
                .expect("the scenes are in range");
        }
        Self { world, bodies }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, body: usize) -> [f32; 3] {
        let body = self.world.body(self.bodies[body]).expect("none is removed");
        let [x, y] = body.position().to_f32();
        [
            x,
            y,
            f32::from(body.angle().to_bits() as i16) * std::f32::consts::PI / 32768.0,
        ]
    }
}
