//! Who stays in an attempt, whether they are enough, and what earlier votes bind them to.

use super::log::Segment;
use super::ranks::Ranks;
use super::statement::{Goodbye, Signed, Vote};

#[cfg(test)]
thread_local! {
    /// A planted mistake, for the tests that must be able to find one.
    pub(crate) static ANY_GROUP_IS_A_QUORUM: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The members that `own` would go on with: all but those that every one of the rest suspects. So
/// no complaint of one member's removes another.
///
/// # Errors
///
/// The members whose `suspects` are needed, and not yet known.
pub(super) fn stayers(
    members: Ranks,
    own: usize,
    suspects: impl Fn(usize) -> Option<Ranks>,
) -> Result<Ranks, Ranks> {
    let mut staying = Ranks::only(own);
    loop {
        let unsuspected = |rank| Some(members - suspects(rank)?);
        let more = (staying.iter().filter_map(unsuspected)).fold(staying, |all, more| all | more);
        if more == staying {
            let missing = staying.filter(|rank| suspects(rank).is_none());
            return if missing.is_empty() {
                Ok(staying)
            } else {
                Err(missing)
            };
        }
        staying = more;
    }
}

/// Whether `voters` are more than half of the members, or half with the one in the lowest seat.
/// Any two such groups share a member. Before the first round the room is its host's.
pub(super) fn is_quorum(segment: &Segment, voters: Ranks, goodbyes: &[Signed<Goodbye>]) -> bool {
    #[cfg(test)]
    if ANY_GROUP_IS_A_QUORUM.get() {
        return true;
    }
    if segment.epoch.round == 0 {
        return voters.contains(0);
    }
    // One that left without a vote in this epoch can be in no quorum of it, and so needn't count.
    let number = segment.epoch.number;
    let never_votes = |goodbye: &&Signed<Goodbye>| {
        goodbye.body.epoch_number < number
            || (goodbye.body.epoch_number == number && !goodbye.body.has_voted)
    };
    let excused =
        (goodbyes.iter().filter(never_votes)).filter_map(|bye| segment.rank_of(bye.signer));
    let counted = segment.members() - excused.collect();
    let twice = 2 * (voters & counted).len();
    let has_lowest = counted
        .iter()
        .next()
        .is_some_and(|rank| voters.contains(rank));
    twice > counted.len() || (twice == counted.len() && has_lowest)
}

/// The newest earlier vote that may have been completed somewhere. That is any vote of a quorum's,
/// unless one of its voters reports that it never cast it.
pub(super) fn binding_vote(
    staying: Ranks,
    lock: impl Fn(usize) -> Option<Vote>,
    is_quorum: impl Fn(Ranks) -> bool,
) -> Option<Vote> {
    let may_be_complete = |vote: &Vote| {
        let confirms =
            |other: Vote| other.next == vote.next && other.attempt.number >= vote.attempt.number;
        is_quorum(vote.voters)
            && ((vote.voters & staying).iter()).all(|rank| lock(rank).is_some_and(confirms))
    };
    (staying.iter())
        .filter_map(|rank| lock(rank).filter(|vote| vote.voters.contains(rank)))
        .filter(may_be_complete)
        .max_by_key(|vote| vote.attempt.number)
}
