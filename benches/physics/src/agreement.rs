//! Our bodies go where Box2D's do.

use std::sync::Mutex;

use crate::box2d::Box2d;
use crate::ours::Ours;
use crate::scene::{Body, Engine, Form, Hinge, Kind, Scene, rectangle};

/// Box2D keeps its worlds in one table, without a lock.
static BOX2D: Mutex<()> = Mutex::new(());

/// Calls `look` with both engines after each tick.
fn run(scene: &Scene, ticks: u32, mut look: impl FnMut([&dyn Engine; 2])) {
    let _turn = BOX2D.lock();
    let (mut ours, mut theirs) = (Ours::new(scene), Box2d::new(scene));
    for _ in 0..ticks {
        ours.step();
        theirs.step();
        look([&ours, &theirs]);
    }
}

/// On every tick, each body is within `metres` of Box2D's, and within as many radians.
#[track_caller]
fn assert_agree(scene: &Scene, ticks: u32, metres: f32) {
    let mut most = 0.0_f32;
    run(scene, ticks, |engines| {
        for body in scene.dynamic_bodies() {
            let [a, b] = engines.map(|engine| engine.pose(body));
            most = most
                .max((a[0] - b[0]).hypot(a[1] - b[1]))
                .max(2.0 * ((a[2] - b[2]) / 2.0).sin().abs());
        }
    });
    assert!(most <= metres, "{most} apart");
}

fn on_floor(bodies: impl IntoIterator<Item = Body>) -> Scene {
    Scene {
        bodies: [Body::floor(200.0)].into_iter().chain(bodies).collect(),
        ..Scene::default()
    }
}

fn disc(position: [f32; 2]) -> Body {
    Body::new(Kind::Dynamic, position, Form::Circle(0.5))
}

/// Of links of 1 m, level at first. The last is `load` times as heavy as the others.
fn chain(links: usize, load: f32) -> Scene {
    let mut scene = Scene::default();
    scene.bodies.push(Body {
        collides: false,
        ..Body::new(Kind::Fixed, [0.0; 2], Form::Circle(0.1))
    });
    for link in 0..links {
        let (x, density) = (link as f32, if link + 1 == links { load } else { 1.0 });
        scene.bodies.push(Body {
            density,
            collides: false,
            ..Body::new(Kind::Dynamic, [x + 0.5, 0.0], rectangle(1.0, 0.2))
        });
        scene.hinges.push(Hinge {
            bodies: [link, link + 1],
            pivot: [x, 0.0],
        });
    }
    scene
}

#[test]
fn a_crate_slides_and_a_disc_begins_to_roll_as_in_box2d() {
    let moving = [Body::square([0.0, 0.5], 1.0), disc([20.0, 0.5])].map(|body| Body {
        velocity: [8.0, 0.0],
        ..body
    });
    assert_agree(&on_floor(moving), 180, 0.05);
}

#[test]
fn a_crate_and_a_disc_go_down_a_slope_as_in_box2d() {
    let (sine, cosine) = 0.7_f32.sin_cos();
    let place = |along: f32| [along * cosine - sine, along * sine + cosine];
    let slope = Body::new(Kind::Fixed, [0.0; 2], rectangle(100.0, 1.0));
    let bodies = [slope, Body::square(place(10.0), 1.0), disc(place(0.0))]
        .map(|body| Body { angle: 0.7, ..body });
    assert_agree(
        &Scene {
            bodies: bodies.into(),
            ..Scene::default()
        },
        120,
        0.05,
    );
}

#[test]
fn a_plank_topples_as_in_box2d() {
    let plank = Body {
        angle: 0.3,
        ..Body::new(Kind::Dynamic, [0.0, 1.49], rectangle(0.4, 3.0))
    };
    assert_agree(&on_floor([plank]), 180, 0.05);
}

#[test]
fn a_ball_bounces_as_high_as_in_box2d() {
    let (scene, mut tick, mut peaks) = (
        on_floor([Body {
            restitution: 0.7,
            ..disc([0.0, 5.5])
        }]),
        0,
        [0.0_f32; 2],
    );
    run(&scene, 130, |engines| {
        tick += 1;
        for (peak, engine) in peaks.iter_mut().zip(engines).filter(|_| tick > 70) {
            *peak = peak.max(engine.pose(1)[1]);
        }
    });
    assert!(
        peaks[0] > 2.0 && (peaks[0] - peaks[1]).abs() < 0.1,
        "{peaks:?}"
    );
}

#[test]
fn a_pyramid_settles_as_in_box2d() {
    assert_agree(&Scene::pyramid(20), 600, 0.02);
}

#[test]
fn a_heavy_crate_rests_on_a_light_one_as_in_box2d() {
    assert_agree(
        &on_floor([
            Body::square([0.0, 0.5], 1.0),
            Body {
                density: 100.0,
                ..Body::square([0.0, 1.5], 1.0)
            },
        ]),
        600,
        0.03,
    );
}

#[test]
fn a_double_pendulum_and_a_net_swing_as_in_box2d() {
    assert_agree(&chain(2, 1.0), 120, 0.02);
    assert_agree(&Scene::joint_grid(20), 120, 0.05);
}

#[test]
fn a_whipping_chain_of_30_links_parts_no_more_than_in_box2d() {
    for load in [1.0, 100.0] {
        let (scene, mut widest) = (chain(30, load), [0.0_f32; 2]);
        run(&scene, 3600, |engines| {
            widest = [0, 1].map(|side| widest[side].max(scene.stretch(engines[side])))
        });
        assert!(widest[0] <= widest[1] * 1.5, "{widest:?}");
    }
}

#[test]
fn a_tumbler_lifts_its_heap_as_high_as_in_box2d() {
    let (scene, mut means) = (Scene::tumbler([0.0; 2], 8.0, [15, 15]), [[0.0; 2]; 2]);
    run(&scene, 1200, |engines| {
        for (mean, engine) in means.iter_mut().zip(engines) {
            for [x, y, _] in scene.dynamic_bodies().map(|body| engine.pose(body)) {
                assert!(x.hypot(y) < 5.0, "a box has left the drum");
                *mean = [mean[0] + x / 225.0 / 1200.0, mean[1] + y / 225.0 / 1200.0];
            }
        }
    });
    assert!(
        (means[0][0] - means[1][0]).hypot(means[0][1] - means[1][1]) < 0.1,
        "{means:?}"
    );
}
