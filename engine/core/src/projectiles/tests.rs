//! Every build of the kernel against the rules written out plainly.

use alloc::vec::Vec;

use proptest::collection::vec;
use proptest::prelude::*;
use twox_hash::XxHash3_64;

use super::kernel::{FORECAST_TICKS, STRETCH, Version};
use crate::{
    Checksummer, Fate, Fx, Projectile, Projectiles, Rect, Rng, State, Vec2, from_bytes, to_bytes,
};

type Shot = Projectile<u16>;
type Store = Projectiles<u16, 20_000>;

/// Uses all that a game may do in a touch, and logs the call.
fn touch(log: &mut Vec<(Shot, u64)>, shot: &mut Shot, zones: u64) -> Fate {
    log.push((*shot, zones));
    match shot.data % 6 {
        0 => return Fate::Remove,
        1 => shot.velocity = Vec2::new(shot.velocity.y, shot.velocity.x),
        2 => shot.position = Vec2::new(shot.position.y, shot.position.x),
        3 => shot.ticks_left ^= 1,
        4 => shot.velocity += shot.velocity,
        _ => shot.data /= 2,
    }
    Fate::Keep
}

fn reference(shots: &mut Vec<Shot>, field: Rect, zones: &[Rect], log: &mut Vec<(Shot, u64)>) {
    let meets = |a: Fx, b: Fx, min: Fx, max: Fx| min <= max && a.min(b) <= max && a.max(b) >= min;
    let add = |a: Fx, b: Fx| a.to_bits().checked_add(b.to_bits()).map(Fx::from_bits);
    for index in (0..shots.len()).rev() {
        let shot = &mut shots[index];
        let from = shot.position;
        let (Some(x), Some(y)) = (add(from.x, shot.velocity.x), add(from.y, shot.velocity.y))
        else {
            shots.swap_remove(index);
            continue;
        };
        shot.position = Vec2::new(x, y);
        shot.ticks_left = shot.ticks_left.saturating_sub(1);
        let mut near = 0;
        for (bit, Rect { min, max }) in zones.iter().enumerate() {
            if meets(from.x, x, min.x, max.x) && meets(from.y, y, min.y, max.y) {
                near |= 1 << bit.min(63);
            }
        }
        let hit = near != 0 && touch(log, shot, near) == Fate::Remove;
        let inside = (field.min.x..=field.max.x).contains(&shot.position.x)
            && (field.min.y..=field.max.y).contains(&shot.position.y);
        if hit || shot.ticks_left == 0 || !inside {
            shots.swap_remove(index);
        }
    }
}

/// Numbers of up to `bits` bits. Many lie on or next to a coarse lattice, so that edges coincide.
fn number(bits: u32) -> impl Strategy<Value = Fx> + Clone {
    prop_oneof![
        10 => any::<i32>().prop_map(move |n| n >> (32 - bits)),
        10 => (-8..8, -1..=1).prop_map(move |(n, off): (i32, i32)| (n << (bits - 4)).wrapping_add(off)),
        2 => -1..=1,
        1 => prop::sample::select(&[i32::MIN, i32::MIN + 1, -1 << 30, 1 << 30, i32::MAX][..]),
    ]
    .prop_map(Fx::from_bits)
}

fn point(bits: u32) -> impl Strategy<Value = Vec2> + Clone {
    (number(bits), number(bits)).prop_map(|(x, y)| Vec2::new(x, y))
}

fn scene() -> impl Strategy<Value = (Vec<Shot>, Rect, Vec<Rect>)> {
    (8..=32u32, 0..12u32).prop_flat_map(|(bits, brake)| {
        // One fast shot would widen the sieve's zones over the whole field, and hide its mistakes.
        let most = Fx::from_bits(i32::MAX >> (32 - bits) >> brake);
        let allowed = Rect::default().expanded(most);
        let velocity = prop_oneof![point(4), point(bits - 4), point(bits)]
            .prop_map(move |velocity| if brake == 0 { velocity } else { allowed.clamp(velocity) });
        let ticks = prop_oneof![0..4u16, any::<u16>()];
        let shot = (point(bits), velocity, ticks, any::<u16>()).prop_map(
            |(position, velocity, ticks_left, data)| Shot {
                position,
                velocity,
                ticks_left,
                data,
            },
        );
        let all = Fx::from_bits(i32::MAX >> (32 - bits));
        let field = prop_oneof![
            3 => Just(Rect::default().expanded(all)),
            3 => (point(bits), point(bits)).prop_map(|(a, b)| Rect::spanning(a, b)),
            1 => (point(bits), point(bits)).prop_map(|(a, b)| Rect::new(a, b)),
        ];
        let zone = prop_oneof![
            9 => (point(bits), point(bits - 2)).prop_map(|(a, size)| Rect::spanning(a, a + size)),
            1 => (point(bits), point(bits - 2)).prop_map(|(a, size)| Rect::new(a, a + size)),
        ];
        let zones = prop_oneof![3 => vec(zone.clone(), 0..9), 1 => vec(zone.clone(), 9..20), 1 => vec(zone, 62..70)];
        (vec(shot, 0..400), field, zones)
    })
}

fn store_of(shots: &[Shot]) -> Store {
    let mut store = Store::new();
    shots.iter().for_each(|&shot| store.spawn(shot).unwrap());
    store
}

fn assert_follows_reference(store: &mut Store, version: Version, field: Rect, zones: &[Rect]) {
    let mut expected: Vec<Shot> = store.iter().collect();
    let (mut log, mut expected_log) = (Vec::new(), Vec::new());
    reference(&mut expected, field, zones, &mut expected_log);
    store.advance_on(version, field, zones, |shot, near| {
        touch(&mut log, shot, near)
    });
    assert_eq!(log, expected_log, "{version:?}");
    assert_eq!(store.iter().collect::<Vec<_>>(), expected, "{version:?}");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(600))]

    #[test]
    fn every_instruction_set_follows_the_plain_rules((shots, field, zones) in scene()) {
        for version in Version::all() {
            let mut store = store_of(&shots);
            for _ in 0..3 {
                assert_follows_reference(&mut store, version, field, &zones);
            }
        }
    }

    /// The store is left as it is, as one in a prediction would be, to the end of its forecast.
    #[test]
    fn so_does_a_forecast((shots, field, mut zones) in scene(), choice: usize, wider_on in 1..40u8) {
        let versions = Vec::from_iter(Version::all());
        let version = versions[choice % versions.len()];
        // Those that never end keep the share of changes low.
        let idle = Shot { position: field.min, velocity: Vec2::ZERO, ticks_left: 99, data: 5 };
        let mut store = store_of(&[&shots[..], &[idle; 1000]].concat());
        store.flights.share_anew(store.len(), version, field);
        zones.retain(|zone| !zone.contains(idle.position));
        for tick in 0..FORECAST_TICKS + 2 {
            let field = field.expanded(if tick == wider_on { Fx::MAX } else { Fx::ZERO });
            let shown = &zones[usize::from(tick) % 3 * zones.len() / 4..];
            store = store.duplicate();
            assert_follows_reference(&mut store, version, field, shown);
        }
    }
}

/// Slow shots all over a field with small zones, which is what the sieve is for.
fn crowd(count: usize) -> (Vec<Shot>, Rect, [Rect; 8]) {
    let mut rng = Rng::new(count as u64);
    let mut within = |most: i32| {
        let mut number = || rng.fx_between(Fx::from_int(-most), Fx::from_int(most));
        Vec2::new(number(), number())
    };
    let shots = (0..count).map(|index| Shot {
        position: within(500),
        velocity: within(2),
        ticks_left: (index * 7 % 900) as u16,
        data: index as u16,
    });
    let shots = shots.collect();
    let zones = [(); 8]
        .map(|()| within(500))
        .map(|at| Rect::new(at, at).expanded(Fx::from_int(9)));
    (shots, Rect::default().expanded(Fx::from_int(500)), zones)
}

#[test]
fn a_crowd_follows_the_plain_rules_across_stretches_and_remeasured_speeds() {
    for (count, ticks) in [
        (STRETCH, 3),
        (STRETCH + 1, 3),
        (3 * STRETCH - 1, 3),
        (1500, 300),
    ] {
        let (shots, field, zones) = crowd(count);
        for version in Version::all() {
            let mut store = store_of(&shots);
            (0..ticks).for_each(|_| assert_follows_reference(&mut store, version, field, &zones));
        }
    }
}

#[test]
fn the_sieve_learns_of_fast_shots_however_they_get_into_a_store() {
    let (slow, field, zones) = crowd(2000);
    let hasten = |shot: &mut Shot| {
        shot.velocity *= 40;
        true
    };
    let mut steered = store_of(&slow);
    steered.retain_mut(hasten);
    let mut copied = store_of(&slow);
    copied.copy_from(&steered);
    let mut touched = store_of(&slow);
    touched.advance(field, &[field], |shot, _| {
        hasten(shot);
        Fate::Keep
    });
    for store in [
        from_bytes(&to_bytes(&steered)).unwrap(),
        steered,
        copied,
        touched,
    ] {
        for version in Version::all() {
            assert_follows_reference(&mut store.duplicate(), version, field, &zones);
        }
    }
}

#[test]
fn a_store_that_has_levelled_off_keeps_its_memory() {
    let (shots, ..) = crowd(9000);
    let mut store = store_of(&shots[..5000]).duplicate();
    let addresses = |store: &Store| (store.flights.blocks(0).as_ptr(), store.data.as_ptr());
    let before = addresses(&store);
    shots[5000..]
        .iter()
        .for_each(|&shot| store.spawn(shot).unwrap());
    store.copy_from(&store_of(&shots));
    assert_eq!(addresses(&store), before);
    assert!(store.iter().eq(shots));
}

#[test]
fn a_forecast_misses_no_touch_of_a_shot_that_is_about_to_wrap() {
    let (mut shots, field, _) = crowd(100);
    let velocity = Vec2::new(Fx::ONE, Fx::ZERO);
    let position = Vec2::new(Fx::MAX, Fx::ZERO) - velocity * 2;
    shots[0] = Shot {
        position,
        velocity,
        ticks_left: 9,
        data: 0,
    };
    for version in Version::all() {
        let mut store = store_of(&shots);
        store.flights.share_anew(store.len(), version, field);
        assert_follows_reference(&mut store, version, field, &[Rect::new(position, position)]);
    }
}

/// As a session does: one store is stepped for good, and copies of it run ahead and are taken back.
#[test]
fn copies_that_share_their_flights_each_follow_the_plain_rules() {
    let (shots, field, zones) = crowd(2 * STRETCH + 70);
    let (mut rng, mut checksummer) = (Rng::new(1), Checksummer::new());
    let mut step = |(store, plain): &mut (Store, Vec<Shot>), version, tick: u32| {
        // Now and then so many are touched that sharing stops in mid-tick.
        let zones = if tick % 100 == 70 {
            &[field][..]
        } else {
            &zones
        };
        let (mut log, mut expected_log) = (Vec::new(), Vec::new());
        reference(plain, field, zones, &mut expected_log);
        store.advance_on(version, field, zones, |shot, near| {
            touch(&mut log, shot, near)
        });
        for _ in 0..rng.below(if tick % 100 < 50 { 100 } else { 10 }) {
            let shot = shots[rng.below(shots.len() as u32) as usize];
            plain.extend(store.spawn(shot).map(|()| shot));
        }
        if tick % 100 == 95 {
            store.retain(|shot| shot.data % 50 > 0);
            plain.retain(|shot| shot.data % 50 > 0);
        }
        assert!(
            log == expected_log && store.iter().eq(plain.iter().copied()),
            "{tick}"
        );
        let bytes = to_bytes(store);
        assert!(bytes == to_bytes(&store_of(plain)), "{tick}");
        assert_eq!(checksummer.checksum(store), XxHash3_64::oneshot(&bytes));
    };
    let [mut confirmed, mut predicted] = [(); 2].map(|()| (store_of(&shots), shots.clone()));
    let (versions, mut shared_ticks) = (Vec::from_iter(Version::all()), 0);
    for (tick, &version) in (0..290).zip(versions.iter().cycle()) {
        if tick % 4 == 0 {
            predicted.0.copy_from(&confirmed.0);
            predicted.1.clone_from(&confirmed.1);
        }
        step(&mut confirmed, version, tick);
        step(&mut predicted, version, tick + 1);
        shared_ticks += u32::from(predicted.0.flights.is_sharing());
    }
    assert!((100..250).contains(&shared_ticks), "{shared_ticks}");
}

#[test]
fn a_large_store_and_its_copies_settle_on_their_memory() {
    let (shots, field, zones) = crowd(10_000);
    let (mut store, mut fresh) = (store_of(&shots), shots.iter().cycle());
    let mut copies = [(); 4].map(|()| store.duplicate());
    let mut play = |ticks| {
        for tick in 0..ticks {
            store.advance(field, &zones, |_, _| Fate::Remove);
            (store.len()..10_000).for_each(|_| store.spawn(*fresh.next().unwrap()).unwrap());
            copies[tick % 4].copy_from(&store);
        }
    };
    play(400);
    assert_eq!(allocation_counter::measure(|| play(400)).count_total, 0);
    assert!(store.flights.is_sharing());
}
