//! Tests through the public API, and what they share. Floats appear only in expected values.

#![allow(clippy::float_arithmetic, clippy::disallowed_types)]

mod character;
mod contacts;
mod damaged;
mod determinism;
mod exercise;
mod fairground;
mod joints;
mod limits;
mod motion;
mod queries;
mod stability;

use alloc::vec::Vec;

use samestep_core::{Angle, Fx, Vec2};

use crate::{Body, BodyId, BodyRef, Event, Settings, Shape, World};

const GRAVITY: f64 = 10.0;

fn n(value: f64) -> Fx {
    Fx::from_bits((value * 65536.0).round() as i32)
}

fn v(x: f64, y: f64) -> Vec2 {
    Vec2::new(n(x), n(y))
}

fn float(value: Fx) -> f64 {
    f64::from(value.to_bits()) / 65536.0
}

fn degrees(angle: Angle) -> f64 {
    f64::from(angle.to_bits() as i16) * 360.0 / 65536.0
}

#[track_caller]
fn assert_near(value: Fx, expected: f64, tolerance: f64) {
    assert!(
        (float(value) - expected).abs() <= tolerance,
        "{value} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
fn assert_at(point: Vec2, [x, y]: [f64; 2], tolerance: f64) {
    let is_near = (float(point.x) - x).hypot(float(point.y) - y) <= tolerance;
    assert!(is_near, "{point:?} is not within {tolerance} of ({x}, {y})");
}

fn earth() -> Settings {
    Settings::new(v(0.0, -GRAVITY))
}

fn sky() -> World {
    World::new(earth()).unwrap()
}

fn space() -> World {
    World::new(Settings::new(Vec2::ZERO)).unwrap()
}

/// With a floor whose top is at a height of 0.
fn floored(settings: Settings) -> World {
    let mut world = World::new(settings).unwrap();
    add(&mut world, Body::fixed(v(0.0, -1.0)), rectangle(400.0, 2.0));
    world
}

fn rectangle(width: f64, height: f64) -> Shape {
    Shape::rectangle(n(width), n(height))
}

fn ball(radius: f64) -> Shape {
    Shape::circle(n(radius))
}

fn chain(points: &[[f64; 2]]) -> Shape {
    Shape::chain(&points.iter().map(|&[x, y]| v(x, y)).collect::<Vec<_>>())
}

fn add(world: &mut World, body: Body, shape: Shape) -> BodyId {
    world.add_body(body, &[shape]).unwrap()
}

/// Of 1 m and 1 kg.
fn add_crate(world: &mut World, x: f64, y: f64) -> BodyId {
    add(world, Body::dynamic(v(x, y)), rectangle(1.0, 1.0))
}

/// The last is the top.
fn add_pyramid(world: &mut World, rows: i32) -> Vec<BodyId> {
    let places = (0..rows).flat_map(|row| (0..rows - row).map(move |column| (row, column)));
    (places.map(|(row, column)| {
        add_crate(
            world,
            f64::from(2 * column + row + 1 - rows) / 2.0,
            f64::from(row) + 0.5,
        )
    }))
    .collect()
}

fn get(world: &World, body: BodyId) -> BodyRef<'_> {
    world.body(body).unwrap()
}

/// Returns the events.
fn run(world: &mut World, ticks: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step();
        events.extend_from_slice(world.events());
    }
    events
}

fn is_asleep(world: &World) -> bool {
    world.bodies().all(|body| !body.is_awake())
}

/// Of motion and of height, in joules.
fn energy(world: &World) -> f64 {
    let real = |value: crate::real::Real| value.0 as f64 / 2_f64.powi(32);
    let of = |(_, body): (u16, &crate::body::BodyRecord)| {
        let squares: f64 = body
            .speeds
            .iter()
            .map(|&speed| real(crate::real::Real::from_speed(speed)).powi(2))
            .sum();
        real(body.mass.kilograms) * (squares / 2.0 - float(world.gravity().y) * real(body.centre.y))
    };
    world.store.bodies.iter().map(of).sum()
}
