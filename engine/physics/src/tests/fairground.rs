//! A small world with every kind of body, shape and joint in it. The probe that compares platforms
//! and the fuzzer use it too.

use samestep_core::{Angle, Fx, Rng, Vec2, checksum, fx};
use samestep_physics::{Body, Character, Error, Filter, Joint, Settings, Shape, World};

/// What [`play`] returns.
pub const CHECKSUM: u64 = 0x149c_819c_d4f2_2cef;

/// With a `side` of −1 it is the mirror image of that with 1.
pub fn build(seed: u64, side: i32) -> Result<(World, Character), Error> {
    let (mut world, mut rng) = (
        World::new(Settings::new(Vec2::from_ints(0, -10)))?,
        Rng::new(seed),
    );
    let at = |x: i32, y: i32| Vec2::new(Fx::ratio(x * side, 10), Fx::ratio(y, 10));
    let plank = |width: Fx| Shape::rectangle(width, fx!(0.2));
    let bowl = [
        at(-90, 90),
        at(-80, 0),
        at(-20, 0),
        at(40, 0),
        at(60, 5),
        at(70, 5),
        at(90, 90),
    ];
    let fittings = [
        Shape::chain(&bowl),
        plank(fx!(2))
            .at(at(-50, 15))
            .one_way(Angle::from_degrees(90)),
        Shape::circle(fx!(1)).sensor(),
    ];
    let ground = world.add_body(Body::fixed(Vec2::ZERO), &fittings)?;
    world.add_body(
        Body::kinematic(at(30, 12)).spin(fx!(2) * side),
        &[plank(fx!(2))],
    )?;

    let triangle = Shape::polygon(&[at(-4, -2), at(5, -2), at(1, 4)]);
    for index in 0..28 {
        let place = at(index % 7 * 11 - 65 + rng.between(0, 1), index / 7 * 11 + 6);
        let body = Body::dynamic(place).angle(Angle::from_degrees(rng.between(-20, 20) * side));
        let body = body
            .velocity(at(rng.between(-30, 30), rng.between(-90, 0)))
            .damping(fx!(0.1), fx!(0.2));
        match index % 5 {
            0 => world.add_body(body, &[Shape::circle(fx!(0.4)).restitution(fx!(0.7))]),
            1 => world.add_body(
                body,
                &[Shape::capsule(at(-2, 0), at(2, 0), fx!(0.25)).friction(fx!(0.2))],
            ),
            2 => world.add_body(
                body,
                &[
                    triangle.clone().density(fx!(5)),
                    Shape::circle(fx!(0.2)).at(at(1, 3)),
                ],
            ),
            _ => world.add_body(body, &[Shape::rectangle(fx!(0.8), fx!(0.7))]),
        }?;
    }
    world.add_body(
        Body::dynamic(at(-70, 70)).velocity(at(900, -700)),
        &[Shape::circle(fx!(0.1))],
    )?;

    let mut last = ground;
    for link in 0..10 {
        let next = world.add_body(Body::dynamic(at(link * 4 + 2, 60)), &[plank(fx!(0.4))])?;
        world.add_joint(Joint::revolute(last, next, at(link * 4, 60)))?;
        last = next;
    }
    let [cart, wheel, load, slider] = [at(55, 20), at(55, 15), at(55, 24), at(65, 40)]
        .map(|place| world.add_body(Body::dynamic(place), &[Shape::circle(fx!(0.25))]));
    let (cart, wheel, load, slider) = (cart?, wheel?, load?, slider?);
    for joint in [
        Joint::wheel(cart, wheel, at(55, 15), Vec2::Y)
            .spring(fx!(4), fx!(0.7))
            .motor(fx!(3) * side, fx!(1)),
        Joint::weld(cart, load, at(55, 22)).breaking_force(fx!(6)),
        Joint::prismatic(ground, slider, at(65, 40), at(3, 10)).limits(fx!(-0.5), fx!(1)),
        Joint::rope(slider, cart, at(65, 40), at(55, 20), fx!(2.4)),
        Joint::distance(last, slider, at(38, 60), at(65, 40)).spring(fx!(1), fx!(0.1)),
    ] {
        world.add_joint(joint)?;
    }
    let walker = Character::new(
        &mut world,
        Body::dynamic(at(15, 6)),
        Shape::capsule(at(0, -2), at(0, 2), fx!(0.3)),
    )?;
    Ok((world, walker))
}

/// Returns a checksum of every state and of some rays, in a second of what `step` does.
pub fn play(mut step: impl FnMut(&mut World)) -> u64 {
    let (mut world, mut walker) = build(1, 1).expect("the scene is valid");
    (0..60).fold(0, |sum, tick| {
        walker.walk(&mut world, fx!(-3));
        step(&mut world);
        let hit = world.cast_ray(
            Vec2::from_ints(0, 8),
            Vec2::from_ints(tick / 4 - 7, -1),
            Filter::SOLID,
        );
        checksum(&(
            [sum, checksum(&world)],
            walker,
            hit.map(|hit| (hit.point, hit.normal)),
        ))
    })
}
