//! Peers that are not in our epoch: members that have missed it, and players who are away.

use std::time::Duration;

use super::remote::Remote;
use crate::agreement::{Agreement, Alibi, CutStep, Position, Reader, Segment};
use crate::identity::Credentials;
use crate::net::Answer;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::Message;
use crate::transport::Address;

/// How long a member may lag an epoch behind, beyond the round trip, before we send it ours.
const HELP_AFTER: Duration = Duration::from_millis(100);
/// A member that was lied to has other inputs than we do, so it is sent this many again.
const RESENT_TICKS: u32 = 512;
/// How often a player who is away is called back, and for how long beyond the grace time.
const CALL_BACK: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(120));
/// How long a stranded member waits for proof that it was dropped, before it takes a peer's word.
const PROOF_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Outsiders {
    /// Where the players who are away were, and when they went.
    away: Vec<(Address, Duration)>,
    next_call: Duration,
    stranded_since: Option<Duration>,
}

impl Outsiders {
    pub fn enter(&mut self, segment: &Segment, now: Duration) {
        let known = std::mem::take(&mut self.away);
        for address in segment.epoch.away_addresses() {
            let since = known.iter().find(|(known, _)| *known == address);
            self.away.push(since.copied().unwrap_or((address, now)));
        }
        self.away.dedup();
    }

    /// Whether a player who went away may still be waiting out the grace time.
    pub fn is_expecting(&self, history: &History) -> bool {
        (self.away.iter()).any(|&(_, since)| history.now < since + history.terms.grace())
    }

    /// Calls back those who are away, and looks for our own match if we may be one of them. Returns
    /// whether it has gone on without us, among members that can't prove so.
    pub fn update(
        &mut self,
        (agreement, alibi): (&Agreement<Credentials>, Option<Alibi>),
        history: &History,
        mesh: &mut Mesh,
    ) -> bool {
        let (segment, now) = (history.log.last(), history.now);
        if now >= self.next_call {
            self.next_call = now + CALL_BACK.0;
            for &(address, since) in &self.away {
                if now < since + history.terms.grace() + CALL_BACK.1 {
                    mesh.net.invite(address);
                }
            }
        }
        let is_stranded = agreement.step() == CutStep::Stranded;
        self.stranded_since = self.stranded_since.or(Some(now)).filter(|_| is_stranded);
        while let Some(answer) = mesh.net.take_answer() {
            if let Answer::Card(address, card) = answer
                && is_stranded
                && card.game == (history.rules.mark)()
                && mesh.has_room_to_dial()
            {
                mesh.net.dial(&card, address, now);
            }
        }
        let wait = PROOF_TIME.min(history.terms.grace() / 2);
        self.stranded_since.is_some_and(|since| now >= since + wait)
            && mesh.net.links.iter().any(|link| {
                let status = &link.peer.status;
                let is_gone = segment
                    .rank_of(link.id)
                    .is_some_and(|rank| agreement.gone().contains(rank));
                // The other of two may have gone on as a branch, and was right to.
                let is_our_match = status.in_match == history.match_id()
                    || (alibi == Some(Alibi::Fails) && status.in_match.room == history.terms.room);
                status.stance.is_member()
                    && is_our_match
                    && status.epoch_number > segment.epoch.number
                    && link.is_alive(now, agreement.timeout())
                    && !link.is_closing()
                    && !is_gone
                    && now >= link.peer.ahead_since.unwrap_or(now) + wait / 4
            })
    }
}

/// Sends the next epoch to each peer that should be in it or that it removes, and that is still in
/// an older one.
pub(super) fn pass_on_epochs(
    remotes: &[Remote],
    own_rank: usize,
    history: &History,
    mesh: &mut Mesh,
) {
    let (log, now) = (&history.log, history.now);
    let is_first =
        !(remotes.iter()).any(|remote| remote.rank < own_rank && remote.status.stance.is_member());
    for index in 0..mesh.net.links.len() {
        let link = &mut mesh.net.links[index];
        let (id, status) = (link.id, link.peer.status);
        let is_ahead = status.epoch_number > log.end().epoch && link.is_alive(now, PROOF_TIME);
        link.peer.ahead_since = link.peer.ahead_since.or(Some(now)).filter(|_| is_ahead);
        let (remote, is_newcomer) = (
            remotes.iter().find(|remote| remote.id == id),
            !status.stance.is_member(),
        );
        let is_due = match remote {
            Some(_) if is_newcomer && is_first => true,
            Some(remote) => now >= remote.in_step_at + remote.estimate.rtt() + HELP_AFTER,
            None => !is_newcomer && link.is_alive(now, history.terms.drop_after()),
        };
        if status.end.epoch == log.last().id
            || link.peer.helped_from == Some(status.end.epoch)
            || !is_due
        {
            continue;
        }
        let Some(theirs) = log.find(status.end.epoch) else {
            continue;
        };
        let mut later = log
            .segments()
            .filter(|segment| segment.epoch.number > theirs.epoch.number);
        let Some(next) = later.find(|next| !is_newcomer || next.member_ids.contains(&id)) else {
            continue;
        };
        let resent = RESENT_TICKS.min(log.config.max_packed_ticks() / 2) * u32::from(!is_newcomer);
        let tick = status.end.tick.min(theirs.ticks.end()) - resent;
        let from = Position {
            tick,
            ..theirs.start()
        };
        if let Some((slice, _)) = log.slice(from, next.start(), Reader::Member) {
            link.peer.helped_from = Some(status.end.epoch);
            mesh.send(id, Message::Commit(slice));
        }
    }
}
