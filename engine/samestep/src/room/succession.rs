//! What a coordinator puts in the next epoch: who goes, who comes, and whether a round begins.

use std::time::Duration;

use samestep_core::{Game, Presence, Seat, Tick};

use super::epoch::{Epoch, MAX_LEAD_TICKS};
use super::member::fellows;
use super::message::{Ranks, Stance};
use super::{Context, History, Peer, Profile};
use crate::clock;
use crate::identity::PeerId;
use crate::net::Link;
use crate::rows::SeatSet;

/// Time for a new owner to get the commit and catch up, on top of two round trips.
const SETTLING_IN: Duration = Duration::from_millis(350);
/// An applicant that has been quiet for longer might freeze everyone the moment it is seated.
const APPLICANT_TIMEOUT: Duration = Duration::from_millis(400);
/// An applicant must have followed the log to within this of its end.
const MAX_APPLICANT_LAG_TICKS: u32 = 240;
/// How long the next round waits for guests who want a seat in it.
const QUEUE_TIME: Duration = Duration::from_secs(3);

pub(super) struct Plan<'a> {
    pub leaving_out: Ranks,
    /// Those who said goodbye. The seats of the others are kept.
    pub departed: &'a [PeerId],
    /// Whether this is a minority that goes on alone.
    pub splits: bool,
    pub clock: Tick,
}

impl Plan<'_> {
    /// Whether there is someone to seat or a round to begin.
    pub fn has_business<G: Game>(&self, history: &History<G>, cx: &Context<G>) -> bool {
        let can_be_seated = |(link, profile): (&Link<Peer>, _)| {
            history.log.last().epoch.clone().admit(
                link.contact,
                profile,
                open_seats(history),
                self.clock,
            )
        };
        applicants(history, cx).any(can_be_seated) || can_begin_round(history, cx)
    }

    /// The epoch that follows the log as it ends now.
    pub fn next_epoch<G: Game>(&self, history: &History<G>, cx: &Context<G>) -> Epoch {
        let (last, own) = (history.log.last(), cx.net.id());
        let mut epoch = Epoch {
            number: last.epoch.number.next(),
            parent: last.id,
            proposer: own,
            base: last.end().tick,
            ..last.epoch.clone()
        };
        let first_input = self.first_input(epoch.base, history, cx);
        for (_, &id) in last
            .member_ids
            .iter()
            .enumerate()
            .filter(|(rank, _)| self.leaving_out.contains(*rank))
        {
            epoch.remove(
                id,
                epoch.round > 0 && !self.departed.contains(&id),
                own,
                first_input,
            );
        }
        for member in &mut epoch.members {
            let seen_at = cx
                .net
                .link(member.identity.id())
                .map(|link| link.contact.address);
            member.address = seen_at.unwrap_or(member.address);
        }
        let mut has_newcomers = false;
        for (link, profile) in applicants(history, cx) {
            has_newcomers |= epoch.admit(link.contact, profile, open_seats(history), first_input);
        }
        if self.splits {
            epoch.branch = samestep_core::checksum(&epoch) as u32;
        } else if self.leaving_out.is_empty() && !has_newcomers && can_begin_round(history, cx) {
            epoch.free_away_seats();
            epoch.apply_picks(own, &cx.profile);
            for (link, profile) in
                fellows(cx).filter_map(|(link, _)| Some((link, link.peer.profile.as_ref()?)))
            {
                epoch.apply_picks(link.id, profile);
            }
            epoch.begin_next_round();
        }
        epoch
    }

    fn first_input<G: Game>(&self, base: Tick, history: &History<G>, cx: &Context<G>) -> Tick {
        let links = fellows(cx)
            .map(|(link, _)| link)
            .chain(applicants(history, cx).map(|(link, _)| link));
        let slowest = links.map(|link| link.gauge.rtt()).max().unwrap_or_default();
        (self.clock + clock::ticks(2 * slowest + SETTLING_IN, G::TICK_RATE))
            .clamp(base, base + MAX_LEAD_TICKS)
    }
}

fn is_established<G: Game>(history: &History<G>) -> bool {
    history.stable.epoch == history.log.end().epoch
}

/// The guests that are ready for a seat. They wait while an epoch is still being established.
fn applicants<'a, G: Game>(
    history: &'a History<G>,
    cx: &'a Context<G>,
) -> impl Iterator<Item = (&'a Link<Peer>, &'a Profile)> {
    let is_current = |link: &Link<Peer>| {
        let end = history.log.end();
        let at = history.log.locate(link.peer.status.end);
        at.is_some_and(|at| {
            at.epoch == end.epoch && end.tick.since(at.tick) <= MAX_APPLICANT_LAG_TICKS
        })
    };
    (cx.net.links.iter())
        .filter(|link| link.peer.status.stance == Stance::Applicant && link.peer.fellow.is_none())
        .filter(|link| link.is_alive(cx.now, APPLICANT_TIMEOUT) && !link.is_closing())
        .filter(move |link| is_established(history) && is_current(link))
        .filter_map(|link| Some((link, link.peer.profile.as_ref()?)))
}

/// The seats that a newcomer may take. In a round, the rules must first have seen a seat empty.
fn open_seats<G: Game>(history: &History<G>) -> SeatSet {
    let was_empty = |seat| {
        let played = history.log.last_played().unwrap_or(history.log.last());
        [played, history.log.last()]
            .iter()
            .all(|segment| segment.roster.presence(seat) == Presence::Empty)
    };
    let seats = Seat::all().take(history.terms.capacity.into());
    seats
        .filter(|&seat| !history.in_round() || (G::JOIN_MID_ROUND && was_empty(seat)))
        .collect()
}

fn can_begin_round<G: Game>(history: &History<G>, cx: &Context<G>) -> bool {
    let round = history.log.last().epoch.round;
    let is_ready = |profile: &Profile| profile.ready_for > round;
    // Someone who watched the last round should not miss this one for being a few ticks behind.
    let is_queueing = |link: &Link<Peer>| {
        let is_waiting = link.peer.fellow.is_none()
            && link.peer.profile.is_some()
            && !link.peer.status.stance.is_member();
        is_waiting && link.is_alive(cx.now, APPLICANT_TIMEOUT) && !link.is_closing()
    };
    !history.in_round()
        && !history.has_ended()
        && is_established(history)
        && history.missing_peers() == 0
        && is_ready(&cx.profile)
        && fellows(cx).all(|(link, _)| link.peer.profile.as_ref().is_some_and(is_ready))
        && !(cx.now < history.finished_at + QUEUE_TIME
            && round > 0
            && cx.net.links.iter().any(is_queueing))
}
