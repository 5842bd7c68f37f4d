//! Follows each event from its first prediction to its one ending.

use samestep_core::Tick;

use crate::event::{EventId, EventStatus, GameEvent};
use crate::notice::{Notice, NoticeQueue};

struct Prediction<E> {
    tick: Tick,
    value: E,
    id: EventId,
    is_claimed: bool,
}

/// The events that were announced as predicted and have not ended.
///
/// One that a rollback removes is cancelled only when its tick is confirmed, because the next
/// rollback may bring it back, and an event must end only once.
pub(super) struct Ledger<E> {
    open: Vec<Prediction<E>>,
    issued: u64,
}

impl<E: Clone + PartialEq> Ledger<E> {
    pub fn new() -> Self {
        Self {
            open: Vec::new(),
            issued: 0,
        }
    }

    /// Takes the events of one run of `tick`, with the status that they have in that run.
    pub fn post(
        &mut self,
        tick: Tick,
        emitted: &mut Vec<E>,
        status: EventStatus,
        notices: &mut NoticeQueue<E>,
    ) {
        for value in emitted.drain(..) {
            // Equal values on one tick pair up in order.
            let earlier = self
                .open
                .iter_mut()
                .find(|open| open.tick == tick && !open.is_claimed && open.value == value);
            let is_new = earlier.is_none();
            let id = if let Some(earlier) = earlier {
                earlier.is_claimed = true;
                earlier.id
            } else {
                self.issued += 1;
                EventId(self.issued)
            };
            if is_new && status == EventStatus::Predicted {
                self.open.push(Prediction {
                    tick,
                    value: value.clone(),
                    id,
                    is_claimed: true,
                });
            }
            if is_new || status == EventStatus::Confirmed {
                notices.push(Notice::Event(GameEvent {
                    value,
                    tick,
                    id,
                    status,
                    is_new,
                }));
            }
        }
        if status == EventStatus::Confirmed {
            self.close(|open_tick| open_tick == tick, notices);
        } else {
            self.open
                .iter_mut()
                .for_each(|open| open.is_claimed = false);
        }
    }

    /// Forgets the predictions of the chosen ticks, and cancels those that weren't confirmed.
    pub fn close(&mut self, chosen: impl Fn(Tick) -> bool, notices: &mut NoticeQueue<E>) {
        for Prediction {
            tick,
            value,
            id,
            is_claimed,
        } in self.open.extract_if(.., |open| chosen(open.tick))
        {
            if !is_claimed {
                let status = EventStatus::Cancelled;
                notices.push(Notice::Event(GameEvent {
                    value,
                    tick,
                    id,
                    status,
                    is_new: false,
                }));
            }
        }
    }

    /// Goes on numbering where `earlier` stopped.
    pub fn continue_from(&mut self, earlier: &Self) {
        self.issued = earlier.issued;
    }
}

#[cfg(test)]
mod tests {
    use super::EventStatus::{Cancelled, Confirmed, Predicted};
    use super::*;

    /// Runs one tick several times, and returns each announcement's value, id, status and newness.
    fn announcements(runs: &[(&str, EventStatus)]) -> Vec<(char, u64, EventStatus, bool)> {
        let (mut ledger, mut notices) = (Ledger::new(), NoticeQueue::new());
        for (values, status) in runs {
            ledger.post(
                Tick(5),
                &mut values.chars().collect(),
                *status,
                &mut notices,
            );
        }
        assert!(ledger.open.is_empty());
        std::iter::from_fn(|| match notices.pop()? {
            Notice::Event(event) => Some((event.value, event.id.0, event.status, event.is_new)),
            _ => None,
        })
        .collect()
    }

    #[test]
    fn an_event_first_seen_in_a_resimulation_is_new_once() {
        let runs = [
            ("", Predicted),
            ("a", Predicted),
            ("a", Predicted),
            ("a", Confirmed),
        ];
        assert_eq!(
            announcements(&runs),
            [('a', 1, Predicted, true), ('a', 1, Confirmed, false)]
        );
    }

    #[test]
    fn an_event_whose_cause_is_rolled_back_is_cancelled() {
        assert_eq!(
            announcements(&[("a", Predicted), ("b", Confirmed)]),
            [
                ('a', 1, Predicted, true),
                ('b', 2, Confirmed, true),
                ('a', 1, Cancelled, false)
            ]
        );
    }

    #[test]
    fn an_event_that_vanishes_and_returns_ends_once() {
        let runs = [
            ("a", Predicted),
            ("", Predicted),
            ("a", Predicted),
            ("a", Confirmed),
        ];
        assert_eq!(
            announcements(&runs),
            [('a', 1, Predicted, true), ('a', 1, Confirmed, false)]
        );
    }

    #[test]
    fn equal_events_on_one_tick_are_counted() {
        assert_eq!(
            announcements(&[("aa", Predicted), ("a", Confirmed)]),
            [
                ('a', 1, Predicted, true),
                ('a', 2, Predicted, true),
                ('a', 1, Confirmed, false),
                ('a', 2, Cancelled, false)
            ]
        );
    }
}
