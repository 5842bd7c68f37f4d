//! Decoded worlds of rigid bodies.

#[path = "../../engine/physics/src/tests/exercise.rs"]
mod exercise;
#[path = "../../engine/physics/src/tests/fairground.rs"]
#[expect(dead_code, reason = "it is shared with the physics' tests")]
mod fairground;

pub use exercise::exercise as feed;

/// At the start, in mid-collision, and mostly at rest.
pub fn seeds() -> Vec<Vec<u8>> {
    let after = |ticks| {
        let (mut world, walker) = fairground::build(1, 1).unwrap();
        (0..ticks).for_each(|_| world.step());
        samestep::to_bytes(&(world, walker))
    };
    [0, 30, 600].map(after).into()
}
