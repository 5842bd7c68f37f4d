use samestep_core::{checksum, take_overflows};

use super::*;
use crate::snake::Cells;

#[test]
fn under_any_valid_setup_everything_lies_on_its_own_cell_of_the_board() {
    for seed in 0..150 {
        let setup = testing::extreme_setup(&mut Rng::new(seed), &[]);
        Match::new(setup, 8, seed).play_wildly::<SnakeBot>(seed, 300, |m| {
            let ((width, height), game) = (m.game.size(), &m.game);
            let bodies = game.bodies().flat_map(|(_, body)| body.cells());
            let cells: Vec<_> = bodies.chain(game.food().iter().map(|f| f.cell)).collect();
            let free = Cells::board(width, height).without(cells.iter().copied());
            assert_eq!(
                free.count() + cells.len() as u32,
                u32::from(width) * u32::from(height)
            );
        });
        assert_eq!(take_overflows(), None);
    }
}

#[test]
fn no_state_that_decodes_panics() {
    for seed in 0..300 {
        Match::new(setup_with("pace=0.1"), 8, seed).check_damaged_states::<SnakeBot>(seed);
    }
}

#[test]
fn any_bytes_as_a_setup_are_refused_or_play() {
    (0..200).for_each(Match::check_damaged_setup::<SnakeBot>);
}

#[test]
fn a_round_goes_on_the_same_from_a_snapshot() {
    Match::check_snapshot::<SnakeBot>(200);
}

#[test]
fn a_tick_allocates_only_when_a_snake_outgrows_its_list() {
    assert!(Match::steady_allocations::<SnakeBot>(1000) <= 2 * MAX_SEATS as u64);
}

/// If this fails, old replays no longer play: raise `RULES_VERSION` and keep the old rules.
#[test]
fn the_rules_of_version_1_have_one_checksum() {
    let mut m = Match::new(setup_with("food=16 extra_food=8"), 8, 1);
    let mut players: Vec<_> = (0..8)
        .map(|n| testing::random(n, 20, random_input))
        .collect();
    m.play(&mut players, 300);
    assert!(m.count(|event| matches!(event, Event::Ate { .. })) > 5);
    assert!((1..8).contains(&m.survivors().len()));
    assert_eq!(checksum(&m.game), 0x9035_f2cc_4768_6d00);
}
