use proptest::prelude::*;
use samestep_core::{Full, List};

use super::{check_state, operations};

const N: usize = 8;

proptest! {
    #[test]
    fn a_list_is_a_vec_that_refuses_to_pass_its_bound(operations in operations(13)) {
        let (mut list, mut model, mut copy) = (List::<u8, N>::new(), Vec::new(), List::new());
        for (kind, a, b) in operations {
            let (before, at) = (model.clone(), usize::from(a) % (model.len() + 1));
            let (few, is_even) = (Vec::from_iter(a..b), |it: &mut u8| it.is_multiple_of(2));
            let mut outcome = Ok(());
            match kind {
                0 => (outcome, ()) = (list.push(a), model.push(a)),
                1 => (outcome, ()) = (list.insert(at, b), model.insert(at, b)),
                2 => (outcome, ()) = (list.extend(a..b), model.extend(a..b)),
                3 => (outcome, ()) = (list.extend_from_slice(&few), model.extend(few)),
                4 => (outcome, ()) = (list.resize(a.into(), b), model.resize(a.into(), b)),
                5 => {
                    let mut other = List::<u8, 12>::try_from(&few[..]).unwrap();
                    outcome = list.append(&mut other);
                    assert_eq!(other, if outcome.is_ok() { &[] } else { &few[..] });
                    model.extend(few);
                }
                6 => assert!(list.drain(..at).eq(model.drain(..at))),
                7 => assert_eq!(list.split_off(at), model.split_off(at)[..]),
                8 => assert_eq!(list.pop_if(is_even), model.pop_if(is_even)),
                9 => assert!(list.extract_if(at.., is_even).eq(model.extract_if(at.., is_even))),
                10 => _ = (list.dedup(), model.dedup()),
                11 => _ = (list.dedup_by_key(is_even), model.dedup_by_key(is_even)),
                _ => _ = (list.dedup_by(|a, b| a < b), model.dedup_by(|a, b| a < b)),
            }
            assert_eq!(outcome == Err(Full), model.len() > N);
            if outcome.is_err() {
                model = before.clone();
            }
            assert_eq!(list, model[..]);
            assert_eq!(list.cmp(&copy), model.cmp(&before));
            check_state(&list, &mut copy);
        }
    }
}

#[test]
fn a_list_comes_from_an_array_and_an_endless_extension_ends() {
    let mut list = List::<u8, 3>::from([1, 2]);
    assert_eq!(list.extend(std::iter::repeat(0)), Err(Full));
    assert_eq!(list.resize(usize::MAX, 0), Err(Full));
    assert_eq!(list, [1, 2]);
}
