use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samestep_core::{MAX_SEATS, Rng, State};

use super::columns::{BLOCK_ROWS, ZEROS};
use super::*;

/// Up to four blocks. Each column changes at a pace of its own, so that every form occurs.
fn tables() -> impl Strategy<Value = (Layout, Vec<Row>)> {
    tables_of(prop_oneof![narrow(), any::<u128>()])
}

fn narrow() -> impl Strategy<Value = u128> {
    any::<u8>().prop_map_into()
}

fn tables_of(seats: impl Strategy<Value = u128>) -> impl Strategy<Value = (Layout, Vec<Row>)> {
    let shapes = (seats, 0..=MAX_INPUT_BYTES, 1..=4 * BLOCK_ROWS);
    (shapes, any::<u64>()).prop_map(|((seats, input_bytes, count), seed)| {
        let (seats, mut rng) = (SeatSet::from_bits(seats), Rng::new(seed));
        let layout = Layout { seats, input_bytes };
        let mut rows = vec![EMPTY_ROW; count];
        // Only a table in which everything changes reaches the size that `write` allows for.
        let paces = if rng.chance(1, 4) {
            [100; 5]
        } else {
            [0, 2, 20, 80, 100]
        };
        let cells = |seat| (0..input_bytes).map(move |byte| (seat, byte));
        for (seat, byte) in seats.iter().flat_map(cells) {
            let percent = paces[rng.below(5) as usize];
            let mut value = 0;
            for row in &mut rows {
                if rng.chance(percent, 100) {
                    value = rng.next_u32() as u8;
                }
                row[seat][byte] = value;
            }
        }
        (layout, rows)
    })
}

fn write(layout: Layout, rows: &[Row]) -> Vec<u8> {
    let mut bytes = Vec::new();
    layout.write(rows.iter(), &mut bytes, usize::MAX);
    bytes
}

/// The rows that were given out, and whether the bytes were accepted.
fn read(layout: Layout, bytes: &[u8], max_rows: usize) -> (Vec<Row>, bool) {
    let mut rows = Vec::new();
    let result = layout.read(bytes, max_rows as u32, |row| rows.push(row.clone()));
    (rows, result.is_ok())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn rows_survive_the_round_trip((layout, rows) in tables()) {
        prop_assert!(read(layout, &write(layout, &rows), rows.len()) == (rows, true));
    }

    #[test]
    fn a_limit_holds_and_loses_no_row(
        (layout, rows) in tables_of(narrow()),
        fitting in 1..40usize,
        short_by in 0..3usize,
    ) {
        let (header, width) = (1 + layout.width().div_ceil(4), layout.width().max(1));
        let limit = header + (fitting + 1) * width - short_by.min(width);
        let (mut unsent, mut received) = (rows.iter().cloned(), Vec::new());
        while unsent.len() > 0 {
            let mut bytes = Vec::new();
            layout.write(&mut unsent, &mut bytes, limit);
            prop_assert!((1..=limit).contains(&bytes.len()), "{} bytes", bytes.len());
            received.extend(read(layout, &bytes, rows.len()).0);
        }
        prop_assert!(received == rows);
    }

    #[test]
    fn more_rows_than_allowed_are_refused((layout, rows) in tables(), excess in 1..40usize) {
        let allowed = rows.len().saturating_sub(excess);
        let (given, is_accepted) = read(layout, &write(layout, &rows), allowed);
        prop_assert!(!is_accepted && given.len() <= allowed && rows.starts_with(&given));
    }

    #[test]
    fn a_block_that_is_cut_short_is_refused((layout, rows) in tables_of(narrow())) {
        let bytes = write(layout, &rows[..rows.len().min(BLOCK_ROWS)]);
        for length in (1..bytes.len()).rev().step_by(bytes.len().div_ceil(16)) {
            prop_assert!(read(layout, &bytes[..length], BLOCK_ROWS) == (Vec::new(), false));
        }
    }

    /// Random bytes seldom get past their first, so they are spliced into real blocks.
    #[test]
    fn arbitrary_bytes_never_give_more_rows_than_allowed(
        (layout, rows) in tables(),
        noise: Vec<u8>,
        place: prop::sample::Index,
        allowed in 0..4 * BLOCK_ROWS,
    ) {
        let mut bytes = write(layout, &rows);
        let place = place.index(bytes.len() + 1);
        bytes.splice(place..place, noise.iter().copied());
        for bytes in [bytes, noise] {
            prop_assert!(read(layout, &bytes, allowed).0.len() <= allowed);
        }
    }
}

fn seat(number: u8) -> WideSeat {
    WideSeat::new(number).unwrap()
}

#[test]
fn changes_are_written_as_the_format_says_and_stop_at_a_limit() {
    let layout = Layout {
        seats: SeatSet::from_bits(u128::MAX - 1),
        input_bytes: 1,
    };
    let row = |seats: std::ops::Range<u8>| -> Row {
        seats
            .map(|number| (seat(number), 7u128.to_le_bytes()))
            .collect()
    };
    let rows = [row(100..102), row(100..102), row(101..119)];
    let mut bytes = vec![2, 100, 101, 7, 7, 0, 0xff];
    SeatSet::from_bits((1 << 119) - (1 << 102) + (1 << 100)).encode(&mut bytes);
    bytes.extend([0].into_iter().chain([7; 17]));
    assert!(layout.seats.len() > MAX_SEATS);
    assert_eq!(write(layout, &rows), bytes);
    assert_eq!(read(layout, &bytes, 3), (rows.to_vec(), true));

    let mut limited = Vec::new();
    layout.write(rows.iter(), &mut limited, bytes.len() - 1);
    assert_eq!(limited, bytes[..6]);
    limited.clear();
    layout.write_after(&rows[0], rows[1..].iter(), &mut limited, usize::MAX);
    assert_eq!(limited, bytes[5..]);
    for malformed in [&[1, 0, 7][..], &[1, 128, 7], &bytes[..4], &bytes[6..20]] {
        assert_eq!(read(layout, malformed, 3), (Vec::new(), false));
    }
}

#[test]
fn each_form_is_written_as_the_format_says() {
    let layout = Layout {
        seats: SeatSet::from_bits(0b101),
        input_bytes: 2,
    };
    let rows = [1, 2, 3, 4].map(|count| {
        let mut row = EMPTY_ROW;
        row[seat(0)][1] = 7;
        row[seat(2)][..2].copy_from_slice(&[if count > 2 { 9 } else { 0 }, count]);
        row
    });
    let bytes = [4, 0b11_10_01_00, 7, 0b0100, 9, 1, 2, 3, 4];
    assert_eq!(write(layout, &rows), bytes);
    assert_eq!(read(layout, &bytes, 4), (rows.to_vec(), true));
}

#[test]
fn a_block_holds_1_to_32_rows() {
    let layout = Layout {
        seats: SeatSet::from_bits(1),
        input_bytes: 1,
    };
    let is_accepted = |count| read(layout, &[count, ZEROS], 100).1;
    assert_eq!([0, 1, 32, 33].map(is_accepted), [false, true, true, false]);
}
