//! No bytes make a world panic.

use samestep_core::{Rng, to_bytes};

use super::exercise::exercise;
use super::*;

#[test]
fn a_damaged_world_is_refused_or_runs() {
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    let samples = [0, 30, 600].map(|ticks| {
        let (mut world, walker) = fairground::build(1, 1).unwrap();
        add(&mut world, Body::fixed(v(30.0, -0.5)), rectangle(4.0, 1.0));
        _ = [0.5, 1.5].map(|y| add_crate(&mut world, 30.0, y));
        run(&mut world, ticks);
        to_bytes(&(world, walker))
    });
    for round in 0..ROUNDS {
        let mut bytes = samples[round % 3].clone();
        for _ in 0..rng.between(1, 4) {
            let place = rng.below(bytes.len() as u32 - 4) as usize;
            match rng.below(4) {
                0 => bytes[place] ^= 1 << rng.below(8),
                1 => bytes[place] = rng.next_u32() as u8,
                2 => bytes[place..place + 4].copy_from_slice(
                    &[i32::MIN, i32::MAX, -1, 0][rng.below(4) as usize].to_le_bytes(),
                ),
                _ => bytes[place] = bytes[place].wrapping_add(1),
            }
        }
        accepted += usize::from(exercise(&bytes));
    }
    assert!(
        (ROUNDS / 10..ROUNDS * 9 / 10).contains(&accepted),
        "{accepted}"
    );
}

const ROUNDS: usize = 6000;

#[test]
fn a_world_that_is_cut_short_is_refused() {
    let bytes = to_bytes(&fairground::build(1, 1).unwrap());
    assert!(exercise(&bytes));
    assert!(
        (0..bytes.len())
            .step_by(7)
            .all(|len| !exercise(&bytes[..len]))
    );
}

/// Of any magnitude, with the ends of the range.
fn wild(rng: &mut Rng) -> Fx {
    if rng.chance(1, 10) {
        [Fx::MIN, Fx::MAX, Fx::ZERO][rng.below(3) as usize]
    } else {
        Fx::from_bits(rng.next_u32() as i32 >> rng.below(24))
    }
}

#[test]
fn extreme_values_through_the_api_leave_a_world_that_runs_and_decodes() {
    use crate::{Character, Joint};
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let point = |rng: &mut Rng| Vec2::new(wild(rng), wild(rng));
        let settings = Settings::new(point(rng))
            .ticks_per_second(rng.between(20, 240) as u16)
            .substeps(rng.between(1, 8) as u8);
        let mut world = World::new(settings).unwrap();
        let walker = Character::new(&mut world, Body::dynamic(Vec2::ZERO), ball(1.0)).unwrap();
        let mut walker = walker
            .step_height(wild(rng))
            .acceleration(wild(rng), wild(rng));
        let mut bodies = Vec::from([walker.body()]);
        for _ in 0..40 {
            let body = [Body::fixed, Body::kinematic, Body::dynamic, Body::dynamic]
                [rng.below(4) as usize](point(rng) / 256);
            let body = body
                .velocity(point(rng))
                .spin(wild(rng))
                .gravity_scale(wild(rng))
                .damping(wild(rng).abs(), Fx::ZERO);
            let shapes = [
                Shape::circle(wild(rng).abs()),
                Shape::capsule(point(rng), point(rng), wild(rng).abs()),
                Shape::rectangle(wild(rng).abs(), wild(rng).abs()).at(point(rng)),
                Shape::polygon(&[point(rng), point(rng), point(rng)]),
                Shape::chain(&[point(rng), point(rng), point(rng)]),
            ];
            let shape = shapes[rng.below(5) as usize]
                .clone()
                .density(wild(rng).abs())
                .restitution(Fx::ONE)
                .friction(n(10.0));
            bodies.extend(world.add_body(body, &[shape]));
            let [a, b] = [(); 2].map(|()| bodies[rng.below(bodies.len() as u32) as usize]);
            let (first, second) = (point(rng), point(rng));
            let joints = [
                Joint::distance(a, b, first, second),
                Joint::revolute(a, b, first),
                Joint::prismatic(a, b, first, second),
                Joint::weld(a, b, first),
                Joint::wheel(a, b, first, second),
            ];
            let joint = joints[rng.below(5) as usize];
            let options = [
                joint,
                joint.motor(wild(rng), wild(rng)),
                joint.spring(wild(rng), wild(rng)),
                joint.limits(wild(rng), wild(rng)),
                joint.breaking_force(wild(rng)),
            ];
            _ = world.add_joint(options[rng.below(5) as usize]);
            let mut body = world.body_mut(a).unwrap();
            body.apply_impulse_at(point(rng), point(rng));
            body.apply_force_at(point(rng), point(rng));
            walker.walk(&mut world, wild(rng));
            _ = world.cast_ray(point(rng), point(rng), crate::Filter::SOLID);
            world.step();
        }
        assert!(exercise(&to_bytes(&(world, walker))), "seed {seed}");
    }
}
