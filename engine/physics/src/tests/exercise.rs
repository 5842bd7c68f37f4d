//! What must hold for any bytes that claim to be a world. The fuzzer uses it too.

use samestep_core::{Angle, Vec2, checksum, from_bytes, fx, to_bytes};
use samestep_physics::{Character, Filter, Shape, World};

/// Returns whether they decode. If so, they are the world's one encoding, every call works on it, and
/// what it becomes decodes again to a world that goes on in the same way.
pub fn exercise(bytes: &[u8]) -> bool {
    let Ok((mut world, mut walker)) = from_bytes::<(World, Character)>(bytes) else {
        return false;
    };
    assert!(to_bytes(&(world.clone(), walker)) == bytes);
    for round in 0..3 {
        walker.walk(&mut world, fx!(3));
        world.step();
        let (from, to) = (Vec2::from_ints(-7, 6), Vec2::from_ints(5, -1));
        _ = (
            world.cast_ray(from, to, Filter::SOLID),
            world.overlap_shape(&Shape::circle(fx!(3)), to, Filter::SOLID),
        );
        let Some(body) = world.bodies().nth(round * 2).map(|body| body.id()) else {
            break;
        };
        _ = world.body(body).map(|body| body.touches());
        match round {
            0 => walker.jump(&mut world, fx!(5)),
            1 => _ = world.remove_body(body),
            _ => {
                _ = world
                    .body_mut(body)
                    .map(|mut body| body.teleport(Vec2::Y, Angle::ZERO))
            }
        }
    }
    world.outlines().for_each(|outline| _ = outline.lines());
    world
        .joints()
        .for_each(|joint| _ = (joint.points(), joint.position()));
    let mut twin: World = from_bytes(&to_bytes(&world)).expect("a world decodes what it encodes");
    world.step();
    twin.step();
    assert_eq!(checksum(&world), checksum(&twin));
    true
}
