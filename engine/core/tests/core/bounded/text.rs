use std::fmt::Write;

use proptest::prelude::*;
use samestep_core::{DecodeError, Text, from_bytes};

use super::{check_state, operations};

const N: usize = 10;

proptest! {
    #[test]
    fn a_text_is_a_string_that_refuses_to_pass_its_bound(operations in operations(6)) {
        let (mut text, mut model, mut copy) = (Text::<N>::new(), String::new(), Text::new());
        for (kind, a, b) in operations {
            let (before, letter) = (model.clone(), ['a', '\n', 'é', '€', '🦀'][usize::from(a % 5)]);
            let word = format!("{b}{letter}");
            let mut fits = true;
            match kind {
                0 => (fits, ()) = (text.push(letter).is_ok(), model.push(letter)),
                1 => (fits, ()) = (text.push_str(&word).is_ok(), model.push_str(&word)),
                2 => (fits, ()) = (write!(text, "{b}{letter}").is_ok(), model.push_str(&word)),
                3 => assert_eq!(text.pop(), model.pop()),
                4 => _ = (text.retain(|it| it != letter), model.retain(|it| it != letter)),
                _ => {
                    text.truncate(b.into());
                    while model.len() > usize::from(b) {
                        model.pop();
                    }
                }
            }
            assert_eq!((fits, model.parse::<Text<N>>().is_ok()), (model.len() <= N, fits));
            if !fits {
                model = before;
            }
            assert_eq!(text.to_string(), model);
            check_state(&text, &mut copy);
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_refused() {
    assert_eq!(from_bytes::<Text<4>>(&[1, 0xc3]), Err(DecodeError::Invalid));
}
