//! A world goes on in the same way wherever it runs and however it got there.

use alloc::vec;

use fearless_simd::Level;
use samestep_core::{Rng, State, checksum, from_bytes, to_bytes};

use super::*;

#[test]
fn every_vector_path_gives_the_pinned_checksum() {
    let best = Level::try_detect().unwrap_or(Level::baseline());
    #[allow(unused_mut, reason = "only x86 has more")]
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2()
            .map(Level::Sse4_2)
            .into_iter()
            .chain(best.as_avx2().map(Level::Avx2)),
    );
    for level in levels {
        let sum = fairground::play(|world| world.step_with(level));
        assert_eq!(sum, fairground::CHECKSUM, "{level:?} gives {sum:#018x}");
    }
}

#[test]
fn a_world_decoded_on_any_tick_of_a_collision_goes_on_bit_for_bit() {
    for seed in 0..3 {
        let (mut world, mut walker) = fairground::build(seed, 1).unwrap();
        let (mut twin, mut twin_walker, mut events) = (world.clone(), walker, 0);
        for tick in 0..400 {
            walker.walk(&mut world, n(-2.0));
            twin_walker.walk(&mut twin, n(-2.0));
            twin = from_bytes(&to_bytes(&twin)).unwrap();
            world.step();
            twin.step();
            events += world.events().len();
            assert!(
                to_bytes(&world) == to_bytes(&twin) && walker == twin_walker,
                "seed {seed}, tick {tick}"
            );
            assert_eq!(checksum(&world), checksum(&twin));
        }
        assert!(events > 100);
    }
}

/// Heaps that fall asleep, and are woken, thinned and added to.
fn meddle(world: &mut World, rng: &mut Rng) {
    let bodies: Vec<BodyId> = world.bodies().skip(1).map(BodyRef::id).collect();
    let [body, other] = [(); 2].map(|()| bodies[rng.below(bodies.len() as u32) as usize]);
    let place = v(f64::from(rng.between(-20, 20)), 6.0);
    match rng.below(400) {
        0 => assert!(world.remove_body(body)),
        1 | 2 => _ = add(world, Body::dynamic(place), rectangle(1.5, 0.5)),
        3 => world
            .body_mut(body)
            .unwrap()
            .teleport(place, Angle::ZERO)
            .unwrap(),
        4 => world.body_mut(body).unwrap().apply_impulse(v(1.0, 3.0)),
        5 => world
            .body_mut(body)
            .unwrap()
            .set_kind(crate::BodyKind::Fixed),
        6 => _ = world.add_shape(body, ball(0.8).sensor()).unwrap(),
        7 => {
            _ = world.add_joint(crate::Joint::rope(
                body,
                other,
                get(world, body).position(),
                get(world, other).position(),
                n(50.0),
            ))
        }
        _ => {}
    }
}

#[test]
fn rollbacks_and_decoding_change_nothing_while_bodies_sleep_wake_come_and_go() {
    let (mut world, mut rng, mut naps) = (floored(earth()), Rng::new(5), 0);
    for index in 0..150 {
        add_crate(
            &mut world,
            f64::from(index / 3 * 2 - 50),
            f64::from(index % 3) + 0.5,
        );
    }
    let (mut twin, mut saved) = (world.clone(), world.clone());
    for tick in 0..2000 {
        if tick % 16 == 0 {
            saved.copy_from(&twin);
            for _ in 0..4 {
                meddle(&mut twin, &mut Rng::new(tick));
                twin.step();
            }
            twin.copy_from(&saved);
        } else if tick % 50 == 1 {
            twin = from_bytes(&to_bytes(&twin)).unwrap();
        }
        meddle(&mut twin, &mut rng.duplicate());
        meddle(&mut world, &mut rng);
        world.step();
        twin.step();
        assert_eq!(checksum(&world), checksum(&twin), "tick {tick}");
        naps += u32::from(world.bodies().filter(|body| body.is_awake()).count() < 20);
    }
    assert!(naps > 1000, "{naps}");
}

#[test]
fn a_mirrored_scene_is_the_mirror_image_to_the_last_bit() {
    for seed in 0..4 {
        let [(mut left, mut left_walker), (mut right, mut right_walker)] =
            [-1, 1].map(|side| fairground::build(seed, side).unwrap());
        for tick in 0..600 {
            left_walker.walk(&mut left, n(2.0));
            right_walker.walk(&mut right, n(-2.0));
            left.step();
            right.step();
            for (a, b) in left.bodies().zip(right.bodies()) {
                let flipped = |point: Vec2| Vec2::new(-point.x, point.y);
                let mirrored = (
                    flipped(a.position()),
                    -a.angle(),
                    flipped(a.velocity()),
                    -a.spin(),
                );
                assert_eq!(
                    mirrored,
                    (b.position(), b.angle(), b.velocity(), b.spin()),
                    "seed {seed}, tick {tick}, {:?}",
                    a.id()
                );
            }
        }
    }
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut stack = floored(earth().sleeping(false));
    add_pyramid(&mut stack, 20);
    let (mut fair, mut walker) = fairground::build(1, 1).unwrap();
    let mut play = |ticks| {
        for _ in 0..ticks {
            stack.step();
            walker.walk(&mut fair, n(-2.0));
            fair.step();
        }
    };
    play(600);
    assert_eq!(allocation_counter::measure(|| play(300)).count_total, 0);
}

#[test]
fn a_resting_body_takes_at_most_256_bytes() {
    let mut world = floored(earth());
    let count = add_pyramid(&mut world, 20).len();
    run(&mut world, 300);
    assert!(is_asleep(&world));
    let bytes = to_bytes(&world).len() / count;
    assert!(bytes <= 256, "{bytes}");
}
