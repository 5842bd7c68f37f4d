//! What we hold against other members, beyond their silence. It outlives epochs.

use std::time::Duration;

use super::log::Segment;
use super::ranks::Ranks;
use super::statement::{Goodbye, Goodbyes, Report, Signed};
use crate::identity::PeerId;

/// How long a member that held us up stays suspected. Otherwise it could do so in every epoch anew.
const BLAME_TIME: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Default)]
pub(super) struct Suspicion {
    /// Members that we know to have lied.
    convicted: Vec<PeerId>,
    /// Members that we can't go on with, although they may be honest.
    shunned: Vec<PeerId>,
    /// Members that held us up, which an honest one can do too, and until when that counts.
    blamed: Vec<(PeerId, Duration)>,
    pub goodbyes: Goodbyes,
    /// The last report of another's that each member passed on, unchecked. It may be half a proof.
    passed_on: Vec<(PeerId, Signed<Report>)>,
}

impl Suspicion {
    /// Forgets those who are no members of `segment`.
    pub fn enter(&mut self, segment: &Segment) {
        let is_member = |id: &PeerId| segment.member_ids.contains(id);
        self.convicted.retain(is_member);
        self.shunned.retain(is_member);
        self.blamed.retain(|(id, _)| is_member(id));
        self.goodbyes.retain(|goodbye| is_member(&goodbye.signer));
        self.passed_on.retain(|(id, _)| is_member(id));
    }

    /// Keeps a report that `from` passed on, and returns the one before.
    pub fn note_passed_on(
        &mut self,
        from: PeerId,
        report: Signed<Report>,
    ) -> Option<Signed<Report>> {
        let held = self.passed_on.iter().position(|&(id, _)| id == from);
        self.passed_on.push((from, report));
        held.map(|index| self.passed_on.remove(index).1)
    }

    pub fn convict(&mut self, id: PeerId, cause: &'static str) {
        if !self.convicted.contains(&id) {
            tracing::warn!(peer = ?id, cause, "a member is not believed any more");
            self.convicted.push(id);
        }
    }

    pub fn shun(&mut self, id: PeerId, cause: &'static str) {
        if !self.shunned.contains(&id) {
            tracing::warn!(peer = ?id, cause, "giving up on a member");
            self.shunned.push(id);
        }
    }

    pub fn blame(&mut self, id: PeerId, now: Duration) {
        self.blamed.retain(|&(other, _)| other != id);
        self.blamed.push((id, now + BLAME_TIME));
    }

    pub fn forgive_blamed(&mut self) {
        self.blamed.clear();
    }

    pub fn note_goodbye(&mut self, goodbye: &Signed<Goodbye>) {
        if !(self.goodbyes.iter()).any(|known| known.signer == goodbye.signer) {
            let pushed = self.goodbyes.push(goodbye.clone());
            assert!(pushed.is_ok(), "only members' goodbyes are kept");
        }
    }

    /// The members that we will never again go on with by choice.
    pub fn gone(&self, segment: &Segment) -> Ranks {
        let departed = self.goodbyes.iter().map(|goodbye| &goodbye.signer);
        (departed.chain(&self.convicted).chain(&self.shunned))
            .filter_map(|&id| segment.rank_of(id))
            .collect()
    }

    pub fn liars(&self, segment: &Segment) -> Ranks {
        (self.convicted.iter())
            .filter_map(|&id| segment.rank_of(id))
            .collect()
    }

    pub fn blamed(&self, segment: &Segment, now: Duration) -> Ranks {
        (self.blamed.iter().filter(|&&(_, until)| now < until))
            .filter_map(|&(id, _)| segment.rank_of(id))
            .collect()
    }
}
