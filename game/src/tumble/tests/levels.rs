//! The files in saved/ are one map, as Tiled 1.8 wrote it in each of its formats.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

use samestep_core::{Rect, Rng, Vec2, fx};

use crate::Tunable;
use crate::tumble::{Level, Role, Setup};

const CSV: &str = include_str!("saved/csv.tmj");
const ZLIB: &str = include_str!("saved/zlib.tmj");

fn refusal(json: &str) -> String {
    Level::from_tiled(json).unwrap_err().to_string()
}

#[track_caller]
fn changed(json: &str, from: &str, to: &str) -> String {
    assert!(json.contains(from), "{from}");
    json.replacen(from, to, 1)
}

#[test]
fn tiles_objects_groups_and_turns_land_where_tiled_draws_them() {
    let level = Level::from_tiled(CSV).unwrap();
    let pieces: Vec<_> = (level.pieces().iter())
        .map(|it| (it.role, it.outline.bounds()))
        .collect();
    let area = |left, top, right, bottom| {
        Rect::new(
            Vec2::from_ints(left, top) / 4,
            Vec2::from_ints(right, bottom) / 4,
        )
    };
    assert_eq!(
        pieces,
        [
            (Role::Ground, area(0, 12, 32, 16)),
            (Role::Ground, area(24, 4, 28, 12)),
            (Role::Crate, area(4, 8, 8, 12)),
            (Role::Platform, area(15, 0, 16, 4)),
        ]
    );
    assert_eq!(level.crown, Vec2::from_ints(5, 1));
    assert!(level.spawns[0].distance(Vec2::new(fx!(2.5208), fx!(2))) < fx!(0.001));
}

#[test]
fn every_way_to_save_a_map_gives_one_level() {
    for json in [
        ZLIB.into(),
        include_str!("saved/base64.tmj").into(),
        include_str!("saved/infinite.tmj").into(),
        format!("\u{feff}{}", CSV.replace('\n', "\r\n")),
        changed(CSV, r#""type":"Crate""#, r#""class":" crate""#),
        changed(CSV, r#""rotation":90"#, r#""rotation":-2.7e2"#),
        changed(CSV, r#""y":56"#, r#""y":55.9999999999999"#),
    ] {
        assert_eq!(Level::from_tiled(&json), Level::from_tiled(CSV), "{json}");
    }
}

#[test]
fn what_is_unsupported_or_wrong_is_named_with_its_place() {
    let crown = r#""type":"crown""#;
    for (json, cause) in [
        (
            include_str!("saved/gzip.tmj").into(),
            r#"layer "Tile Layer 1": "gzip" compression is unsupported"#,
        ),
        (
            "<?xml version=\"1.0\"?><map/>".into(),
            "save the map as JSON",
        ),
        (CSV[..900].into(), "EOF while parsing"),
        (
            changed(CSV, "orthogonal", "isometric"),
            r#""isometric" maps are unsupported"#,
        ),
        (
            changed(CSV, r#""type":"map""#, r#""type":"tileset""#),
            "not a map",
        ),
        (
            changed(CSV, crown, r#""type":"crwon""#),
            r#"object 4 in layer "Object Layer 1": there is no class "crwon""#,
        ),
        (
            changed(CSV, crown, r#""type":"decoration""#),
            "needs a point of the class crown",
        ),
        (
            changed(CSV, r#""name":"spawn""#, r#""name":"crown""#),
            "only one crown",
        ),
        (
            changed(CSV, r#""name":"spawn""#, r#""name":"""#),
            "needs a point of the class spawn",
        ),
        (
            changed(CSV, crown, r#""template":"a.tj""#),
            "templates are unsupported",
        ),
        (
            changed(CSV, r#""type":"Crate""#, r#""type":"""#),
            "give the object its own",
        ),
        (
            changed(CSV, r#""type":"Crate""#, r#""type":"rope""#),
            "the rope at tile 2, 3: it must be drawn as a polyline",
        ),
        (
            changed(
                CSV,
                r#""margin":0"#,
                r#""tiles":[{"id":0,"objectgroup":{}}]"#,
            ),
            "collision shapes are unsupported",
        ),
        (
            changed(CSV, r#""x":48"#, r#""x":4800"#),
            "at most 200 tiles",
        ),
        (
            changed(CSV, r#""x":48"#, r#""x":48000"#),
            "48000 is out of range",
        ),
        (
            changed(CSV, "[0, 0, ", "[0, "),
            "31 cells don't make rows of 8",
        ),
        (
            changed(ZLIB, r#""data":"eJ"#, r#""data":"eA"#),
            "can't be unpacked",
        ),
    ] {
        assert!(refusal(&json).contains(cause), "{}", refusal(&json));
    }
}

#[test]
fn the_key_takes_a_name_or_a_maps_text_and_passes_its_error_on() {
    let mut setup = Setup::default();
    setup.set("level", CSV).unwrap();
    assert_eq!(Ok(&setup.level), Level::from_tiled(CSV).as_ref());
    assert!(
        setup
            .set("level", "mine.tmj")
            .unwrap_err()
            .to_string()
            .contains("or @FILE")
    );
    assert_eq!(
        setup.set("level", "{}").unwrap_err().to_string(),
        refusal("{}")
    );
    assert!(setup.set("seconds", CSV).unwrap_err().to_string().len() < 200);
}

#[test]
fn damaged_maps_load_or_are_refused() {
    let (rng, mut loaded) = (&mut Rng::new(1), 0);
    for json in [ZLIB, include_str!("../levels/gorge.tmj")].repeat(150) {
        let mut json = json.to_string();
        let digits: Vec<usize> = json
            .match_indices(|it: char| it.is_ascii_digit())
            .map(|it| it.0)
            .collect();
        let at = *rng.choose(&digits).unwrap();
        json.replace_range(
            at..=at,
            rng.choose(&["0", "9", "99", "999", "-1", "1e4", "0.001"])
                .unwrap(),
        );
        loaded += u32::from(Level::from_tiled(&json).is_ok());
    }
    assert!((50..290).contains(&loaded), "{loaded}");
}
