use std::collections::VecDeque;

use proptest::prelude::*;
use samestep_core::{Full, Queue};

use super::{check_state, operations};

const N: usize = 6;

proptest! {
    #[test]
    fn a_queue_is_a_vec_deque_that_refuses_to_pass_its_bound(operations in operations(11)) {
        let (mut queue, mut model, mut copy) = (Queue::<u8, N>::new(), VecDeque::new(), Queue::new());
        for (kind, a, b) in operations {
            let (before, at) = (model.clone(), usize::from(a) % (model.len() + 1));
            let mut outcome = Ok(());
            match kind {
                0 | 1 => (outcome, ()) = (queue.push_back(a), model.push_back(a)),
                2 => (outcome, ()) = (queue.push_front(a), model.push_front(a)),
                3 => (outcome, ()) = (queue.insert(at, b), model.insert(at, b)),
                4 => (outcome, ()) = (queue.extend(a..b), model.extend(a..b)),
                5 => assert_eq!(queue.pop_front(), model.pop_front()),
                6 => assert_eq!(queue.pop_back(), model.pop_back()),
                7 => assert_eq!(queue.remove(a.into()), model.remove(a.into())),
                8 => assert!(queue.drain(..at).eq(model.drain(..at))),
                9 => _ = (queue.retain(|&it| it != a), model.retain(|&it| it != a)),
                _ => _ = (queue.make_contiguous().sort(), model.make_contiguous().sort()),
            }
            assert_eq!(outcome == Err(Full), model.len() > N);
            if outcome.is_err() {
                model = before;
            }
            assert!(queue.iter().eq(&model));
            assert_eq!(
                (queue.front(), queue.back(), queue.get(at), queue.contains(&b)),
                (model.front(), model.back(), model.get(at), model.contains(&b))
            );
            check_state(&queue, &mut copy);
        }
    }
}
