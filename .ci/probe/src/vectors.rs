//! The engine's maths on inputs of every magnitude, far beyond what the games' replays reach.

use samestep::nav::{NavMesh, PathEnd};
use samestep::{
    Angle, Circle, Fate, Fx, List, Projectile, Projectiles, Rect, Rng, Roster, State, Vec2,
    checksum, from_bytes, schema_hash, to_bytes,
};

/// Computes the checksum of many results.
type Vector = fn() -> u64;

pub const ALL: &[(&str, Vector)] = &[
    ("rng", random_numbers),
    ("arithmetic", arithmetic),
    ("roots", roots),
    ("decimals", decimals),
    ("sine", sines),
    ("angles", angles),
    ("collision", collisions),
    ("fast-projectiles", fast_projectiles),
    ("slow-projectiles", slow_projectiles),
    ("paths", paths),
    ("encoding", encodings),
    ("schema", schema_hash::<Sample>),
];

const CASES: usize = 5000;

fn checksum_of_cases<T: State>(mut case: impl FnMut(&mut Rng) -> T) -> u64 {
    let mut rng = Rng::new(1);
    checksum(
        &(0..CASES)
            .map(|_| case(&mut rng))
            .collect::<List<T, CASES>>(),
    )
}

/// One in eight is an edge of the range, where processors' own instructions disagree.
fn number(rng: &mut Rng) -> Fx {
    const EDGES: [i32; 6] = [i32::MIN, -1, 0, 1, 1 << 16, i32::MAX];
    Fx::from_bits(if rng.chance(1, 8) {
        EDGES[rng.below(EDGES.len() as u32) as usize]
    } else {
        rng.next_u32() as i32 >> rng.below(24)
    })
}

fn vector(rng: &mut Rng) -> Vec2 {
    Vec2::new(number(rng), number(rng))
}

fn vector_within(rng: &mut Rng, reach: i32) -> Vec2 {
    let [x, y] = [(); 2].map(|()| rng.fx_between(Fx::from_int(-reach), Fx::from_int(reach)));
    Vec2::new(x, y)
}

fn random_numbers() -> u64 {
    checksum_of_cases(|source| {
        let mut rng = Rng::with_stream(source.next_u64(), source.next_u64());
        let [low, high] = [number(source), number(source)];
        (
            (rng.next_u64(), rng.below(source.next_u32())),
            (rng.fx_between(low, high), rng.chance(1, 3), rng.angle()),
        )
    })
}

fn arithmetic() -> u64 {
    checksum_of_cases(|rng| {
        let (a, b, u, v) = (number(rng), number(rng), vector(rng), vector(rng));
        let whole = b.to_int();
        (
            [
                a + b,
                a - b,
                a * b,
                a / b,
                -a,
                a.abs(),
                a * whole,
                a / whole,
            ],
            [u.dot(v), u.cross(v)].map(|wide| (wide.to_bits(), wide.to_fx())),
            [u + v, u * a],
        )
    })
}

fn roots() -> u64 {
    checksum_of_cases(|rng| {
        let (a, u, v) = (number(rng), vector(rng), vector(rng));
        ([a.sqrt(), u.dot(v).sqrt(), v.length()], v.with_length(a))
    })
}

/// Settings are typed as decimals, and become part of the setup.
fn decimals() -> u64 {
    checksum_of_cases(|rng| {
        let printed: List<u8, 32> = number(rng).to_string().bytes().collect();
        let typed = format!("{}.{}", rng.between(-40_000, 40_000), rng.next_u32());
        (printed, typed.parse::<Fx>().ok())
    })
}

fn sines() -> u64 {
    let directions = (0..=u16::MAX).map(|bits| Angle::from_bits(bits).direction());
    checksum(&directions.collect::<List<_, 65_536>>())
}

fn angles() -> u64 {
    checksum_of_cases(|rng| {
        let v = vector(rng);
        let converted = [Angle::from_radians(v.x), Angle::from_degrees(v.y.to_bits())];
        (v.angle(), converted, v.rotated(rng.angle()))
    })
}

fn collisions() -> u64 {
    checksum_of_cases(|rng| {
        let [a, b] = [(); 2].map(|()| Circle::new(vector(rng), number(rng)));
        let (rect, motion) = (Rect::spanning(b.center, vector(rng)), vector(rng));
        (
            [a.overlaps(b), a.overlaps_rect(rect)],
            [a.sweep(motion, b), a.sweep_rect(motion, rect)],
            [a.push_out(b), a.push_out_of_rect(rect)],
        )
    })
}

/// Speeds up to the whole range, which only the sweep can handle.
fn fast_projectiles() -> u64 {
    projectiles(vector)
}

/// Many and slow, so that AVX2 takes the sieve.
fn slow_projectiles() -> u64 {
    projectiles(|rng| vector_within(rng, 4))
}

/// Covers every tick's store, and the order and masks of its touches.
fn projectiles(velocity: fn(&mut Rng) -> Vec2) -> u64 {
    const REACH: i32 = 900;
    let around = |center: Vec2, reach| Circle::new(center, Fx::from_int(reach)).bounds();
    let (mut rng, mut trail) = (Rng::new(2), 0);
    let mut shots = Projectiles::<u32, 10_000>::new();
    for _ in 0..40 {
        for _ in 0..250 {
            let shot = Projectile {
                position: vector_within(&mut rng, REACH),
                velocity: velocity(&mut rng),
                ticks_left: rng.below(100) as u16,
                data: rng.next_u32(),
            };
            shots.spawn(shot).expect("the store holds every shot");
        }
        let zones = [(); 10].map(|()| around(vector_within(&mut rng, REACH), 20));
        shots.advance(around(Vec2::ZERO, REACH), &zones, |shot, mask| {
            trail = checksum(&(trail, shot.data, mask));
            shot.velocity = -shot.velocity;
            if rng.chance(1, 2) {
                Fate::Keep
            } else {
                Fate::Remove
            }
        });
        trail = checksum(&(trail, checksum(&shots)));
    }
    trail
}

/// Tilted obstacles that overlap need rounding, and a grid of squares has many shortest paths.
fn paths() -> u64 {
    const REACH: i32 = 100;
    let square = |center, reach| Circle::new(center, Fx::from_int(reach)).bounds().corners();
    let mut rng = Rng::new(4);
    let tilted = [(); 36].map(|()| {
        let (center, tilt) = (vector_within(&mut rng, REACH), rng.angle());
        square(Vec2::ZERO, rng.between(2, 15)).map(|corner| center + corner.rotated(tilt))
    });
    let grid = std::array::from_fn(|index| {
        let [x, y] = [index % 6, index / 6].map(|cell| Fx::from_int(30 * cell as i32 - 75));
        square(Vec2::new(x, y), 10)
    });
    let maps = [(tilted, 0), (tilted, 3), (grid, 0), (grid, 3)];
    checksum(&maps.map(|(obstacles, radius)| {
        let mesh = NavMesh::new(&square(Vec2::ZERO, REACH), &obstacles, Fx::from_int(radius))
            .expect("squares are valid shapes");
        checksum(&[(); 100].map(|()| {
            // Round ends make ties on the grid. Some lie off the mesh.
            let [from, to] = [(); 2].map(|()| {
                let [x, y] = [(); 2].map(|()| Fx::from_int(5 * rng.between(-22, 22)));
                Vec2::new(x, y)
            });
            let mut waypoints = List::<Vec2, 64>::new();
            let arrives = mesh.path(from, to, &mut waypoints) == PathEnd::Goal;
            checksum(&(waypoints, arrives, mesh.is_clear(from, to)))
        }))
    }))
}

#[derive(State, Clone, Copy)]
enum Shape {
    Point,
    Ray(Angle, bool),
    Disc { circle: Circle, owner: Option<i8> },
}

/// Each width of integer and of length. Integer columns take a short cut if little-endian.
#[derive(State)]
struct Sample {
    bytes: List<u8, 70_000>,
    halves: List<i16, 3000>,
    words: List<u32, 3000>,
    longs: [i64; 5],
    shapes: List<Shape, 255>,
    shots: Projectiles<u16, 3000>,
    engine: (Rng, Roster),
}

fn sample(rng: &mut Rng, length: u32) -> Sample {
    let mut shots = Projectiles::new();
    for ticks_left in 0..length as u16 {
        let shot = Projectile {
            position: vector(rng),
            velocity: vector(rng),
            ticks_left,
            data: rng.next_u32() as u16,
        };
        shots.spawn(shot).expect("the store holds every shot");
    }
    let shape = |rng: &mut Rng| match rng.below(3) {
        0 => Shape::Point,
        1 => Shape::Ray(rng.angle(), rng.chance(1, 2)),
        _ => Shape::Disc {
            circle: Circle::new(vector(rng), number(rng)),
            owner: rng.chance(1, 2).then(|| rng.next_u32() as i8),
        },
    };
    Sample {
        bytes: (0..length).map(|_| rng.next_u32() as u8).collect(),
        halves: (0..length).map(|_| rng.next_u32() as i16).collect(),
        words: (0..length).map(|_| rng.next_u32()).collect(),
        longs: [(); 5].map(|()| rng.next_u64() as i64),
        shapes: (0..length.min(255)).map(|_| shape(rng)).collect(),
        shots,
        engine: (rng.clone(), Roster::default()),
    }
}

/// Hashing, encoding and decoding are three separate paths through a state.
fn encodings() -> u64 {
    let mut rng = Rng::new(3);
    checksum(&[0, 1, 2, 7, 64, 255, 256, 3000].map(|length| {
        let sample = sample(&mut rng, length);
        let bytes = to_bytes(&sample);
        let decoded: Sample = from_bytes(&bytes).expect("an encoding decodes");
        let bytes: List<u8, 1_000_000> = bytes.into_iter().collect();
        [checksum(&sample), checksum(&bytes), checksum(&decoded)]
    }))
}
