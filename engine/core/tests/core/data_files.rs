//! Numbers, vectors and shapes through `serde`.
#![expect(clippy::disallowed_types)]

use std::fmt::Debug;

use samestep_core::{Angle, Circle, ConvexPolygon, Fx, Ray, Rect, Segment, Vec2, Vec3, Wide, fx};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::at;
use crate::bounds::{STEPS, assert_near, repeat};
use crate::maths_vectors::{number, point, polygon, wide};

fn read<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

fn read_quoted<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    read(&serde_json::to_string(text).unwrap())
}

#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(json: &str, cause: &str) {
    let error = read::<T>(json).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    let (json, bytes) = (serde_json::to_string(&value), postcard::to_allocvec(&value));
    assert_eq!(read(&json.unwrap()).as_ref(), Ok(&value));
    assert_eq!(postcard::from_bytes(&bytes.unwrap()), Ok(value));
}

#[test]
fn everything_comes_back_bit_for_bit() {
    repeat(3000, |rng| {
        let (a, b, n) = (point(rng), point(rng), number(rng));
        assert_round_trip((n, wide(rng), rng.angle(), a, b.extend(n)));
        assert_round_trip((Rect::new(a, b), Circle::new(a, n), Segment::new(a, b)));
        let (ray, shape) = (Ray::new(a, b), polygon(rng, point));
        assert_round_trip((ray, ray.cast_polygon(&shape), shape));
    });
    let neighbours = Wide::from_int(10) + Wide::ONE / 5;
    (-9..9).for_each(|step| assert_round_trip(neighbours + Wide::from_bits(step)));
}

#[test]
fn every_spelling_of_a_number_gives_the_same_bits() {
    let bare = [
        "1",
        "1.0",
        "1e0",
        "10E-1",
        "0.1e+1",
        "1.000000000000000000000000",
    ];
    let typed = [" 1 ", "+1", "1.", "01", ".1e1", "\u{a0}1\r\n"];
    for text in bare {
        assert_eq!((read(text), read(text)), (Ok(Fx::ONE), Ok(Wide::ONE)));
    }
    for text in bare.into_iter().chain(typed) {
        assert_eq!(
            (read_quoted(text), read_quoted(text)),
            (Ok(Fx::ONE), Ok(Wide::ONE))
        );
    }
    for text in [
        "-0",
        "-0.0",
        "1e-400",
        "\"1e-2000000000\"",
        "\"0e2000000000\"",
    ] {
        assert_eq!((read(text), read(text)), (Ok(Fx::ZERO), Ok(Wide::ZERO)));
    }
    assert_eq!(
        (read("-32768.0"), read("32767.99998")),
        (Ok(Fx::MIN), Ok(Fx::MAX))
    );
    assert_eq!(read("-2147483648.0"), Ok(Wide::MIN));
}

#[test]
fn quotes_change_nothing_even_halfway_between_two_numbers() {
    let mut refused = 0;
    repeat(3000, |rng| {
        let halfway = (f64::from(number(rng).to_bits().min(i32::MAX - 1)) + 0.5) / STEPS;
        for digits in 6..=22 {
            let text = format!("{halfway:.*e}", digits - 1);
            let (bare, quoted) = (read::<Fx>(&text), read_quoted::<Fx>(&text));
            if let Ok(parsed) = text.parse() {
                assert_near(parsed, text.parse().unwrap(), 0.507, &text);
            }
            if let Ok(quoted) = quoted {
                assert_near(quoted, text.parse().unwrap(), 0.500_01, &text);
            }
            match bare {
                Err(error) if (12..17).contains(&digits) && error.contains("in quotes") => {
                    refused += 1
                }
                bare => assert_eq!(bare.ok(), quoted.ok(), "{text}"),
            }
        }
    });
    assert!(refused > 0, "no case came near the margin");
}

#[test]
fn six_decimal_places_give_the_bits_of_parsing() {
    repeat(5000, |rng| {
        let halfway = (f64::from(number(rng).to_bits()) + 0.5) / STEPS;
        let text = format!("{halfway:.*}", rng.between(4, 6) as usize);
        assert_eq!(read::<Fx>(&text).ok(), text.parse().ok(), "{text}");
    });
}

#[test]
fn an_f32_that_a_tool_printed_in_full_is_accepted() {
    repeat(10_000, |rng| {
        let float = number(rng).to_f32() / 3.0;
        assert_eq!(read(&f64::from(float).to_string()), Ok(Fx::from_f32(float)));
    });
}

#[test]
fn a_wide_number_of_15_digits_needs_no_quotes() {
    repeat(20_000, |rng| {
        let text = format!("{:.*e}", rng.below(15) as usize, wide(rng).to_f64() / 1.1);
        assert_eq!(read::<Wide>(&text), Ok(text.parse().unwrap()), "{text}");
    });
    assert_refused::<Wide>("1000000000.1234567", "put it in quotes");
}

#[test]
fn a_wide_number_parses_to_the_nearest_even_just_short_of_halfway() {
    repeat(5000, |rng| {
        let (below, places) = (rng.next_u32(), rng.between(12, 24) as usize);
        let halfway = (2 * u128::from(below) + 1) * 5_u128.pow(33);
        let text = format!("0.{}", &format!("{halfway:033}")[..places]);
        assert_eq!(text.parse(), Ok(Wide::from_bits(below.into())), "{text}");
    });
}

#[test]
fn a_bad_number_is_named_with_its_cause() {
    for (json, cause) in [
        (
            "32768",
            "32768 is out of range; it must be from -32768 to 32767.99998",
        ),
        ("-32768.5", "-32768.5 is out of range"),
        ("1e300", "1e300 is out of range"),
        (
            "18446744073709551615",
            "18446744073709551615 is out of range",
        ),
        ("\"1e2000000000\"", "\"1e2000000000\" is out of range"),
        ("\"1,5\"", "\"1,5\" has a comma; write a decimal point"),
        ("null", "expected a number from -32768"),
    ] {
        assert_refused::<Fx>(json, cause);
    }
    for text in [
        "",
        ".",
        "NaN",
        "inf",
        "-Infinity",
        "1 000",
        "1.2.3",
        "50%",
        "0x10",
        "1@2",
        "−1",
    ] {
        assert_refused::<Fx>(
            &format!("\"{text}\""),
            &format!("\"{text}\" is not a decimal"),
        );
    }
    assert_refused::<Wide>("3e9", "3000000000.0 is out of range");
    assert!(read_quoted::<Fx>(&"é".repeat(100_000)).unwrap_err().len() < 200);
}

#[test]
fn floats_that_are_no_numbers_are_named() {
    use serde::de::{Deserialize, value};

    for (float, cause) in [
        (f64::NAN, "NaN is not a"),
        (f64::NEG_INFINITY, "-inf is out of"),
    ] {
        let error = Fx::deserialize(value::F64Deserializer::<value::Error>::new(float));
        assert!(error.unwrap_err().to_string().starts_with(cause));
    }
    repeat(10_000, |rng| {
        let float = f64::from_bits(rng.next_u64());
        let read = postcard::from_bytes::<Fx>(&float.to_le_bytes());
        assert_eq!(read.is_ok(), float.abs() < 32_768.0, "{float}");
    });
}

#[test]
fn angles_are_degrees() {
    for degrees in -720..720 {
        assert_eq!(read(&degrees.to_string()), Ok(Angle::from_degrees(degrees)));
    }
    repeat(5000, |rng| {
        let degrees = f64::from(rng.between(0, 359_000_000)) / 1e6;
        let steps = read::<Angle>(&degrees.to_string()).unwrap().to_bits();
        assert!((f64::from(steps) - degrees / 360.0 * STEPS).abs() < 0.502);
    });
    assert_eq!(serde_json::to_string(&Angle::QUARTER_TURN).unwrap(), "90.0");
}

#[test]
fn a_vector_is_an_array_or_an_object() {
    for json in ["[1, 2]", r#"{"y": "2", "x": 1.0}"#] {
        assert_eq!(read(json), Ok(at(1, 2)));
    }
    assert_eq!(
        read(r#"{"x": 1, "y": 2, "z": 3}"#),
        Ok(Vec3::from_ints(1, 2, 3))
    );
    let circle = read(r#"{"center": [1, 2], "radius": 0.1}"#);
    assert_eq!(circle, Ok(Circle::new(at(1, 2), fx!(0.1))));
    assert_refused::<Vec2>("[1,5, 2,5]", "invalid length 4, expected 2 numbers");
    assert_refused::<Vec3>("[1, 2]", "invalid length 2, expected 3 numbers");
    assert_refused::<Vec2>(r#"{"x": 1, "y": 2, "z": 3}"#, "unknown field `z`");
    assert_refused::<Vec2>(r#"{"x": 1}"#, "missing field `y`");
    assert_refused::<Rect>(r#"{"min": [0, 0], "size": [1, 1]}"#, "unknown field `size`");
}

#[test]
fn a_polygon_in_a_file_is_checked() {
    type Quad = ConvexPolygon<4>;
    let clockwise = read::<Quad>("[[0, 0], [0, 4], [4, 0]]").unwrap();
    assert_eq!(clockwise.vertices(), [at(0, 0), at(4, 0), at(0, 4)]);
    assert_refused::<Quad>("[[0, 0], [4, 0], [1, 1], [0, 4]]", "not convex at [1, 1]");
    assert_refused::<Quad>(
        "[[0, 0], [4, 0], [0, 4], [0, 0]]",
        "repeats the vertex [0, 0]",
    );
    assert_refused::<Quad>(
        "[[0, 0], [1, 0], [2, 1], [2, 2], [0, 2]]",
        "at most 4 vertices",
    );
    let endless = postcard::to_allocvec(&u32::MAX).unwrap();
    assert!(postcard::from_bytes::<Quad>(&endless).is_err());
}
