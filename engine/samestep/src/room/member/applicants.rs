//! The guests that want a seat, the carried peers that would be members, and whether the next round can begin.

use std::time::Duration;

use samestep_core::{List, MAX_WIDE_SEATS};

use super::carrier::Carrier;
use super::failures::HoldUps;
use crate::agreement::statement::Application;
use crate::agreement::{MAX_MEMBERS, Players};
use crate::clock;
use crate::identity::PeerId;
use crate::net::Link;
use crate::room::history::History;
use crate::room::mesh::{Mesh, Peer};
use crate::room::status::Stance;

/// An applicant that has been quiet for longer might freeze everyone the moment it is seated.
const APPLICANT_TIMEOUT: Duration = Duration::from_millis(400);
/// An applicant must have followed the log to within this of its end.
const MAX_LAG: Duration = Duration::from_secs(4);
/// Time for the other members to hear a request too, since half of them must vouch for it.
const HEARING_TIME: Duration = Duration::from_millis(60);
/// An applicant that these many cuts didn't seat applies only to us. It can cause no more.
const MAX_CALLS: u8 = 4;
/// How long the next round waits for guests who want a seat in it.
const QUEUE_TIME: Duration = Duration::from_secs(3);

struct Applicant {
    id: PeerId,
    since: Duration,
    calls: u8,
}

/// In the order of their coming.
#[derive(Default)]
pub(super) struct Applicants(Vec<Applicant>);

impl Applicants {
    /// Returns whether to call a cut for one of them, if we `may_call`.
    pub fn update(
        &mut self,
        may_call: bool,
        (hold_ups, carrier): (&HoldUps, &Carrier),
        history: &History,
        mesh: &Mesh,
    ) -> bool {
        let segment = history.log.last();
        let has_vacancy = !segment.epoch.members.is_full() && !history.terms.is_kept();
        let reception = (mesh.reception.as_ref()).filter(|_| segment.carried_ids.is_empty());
        let may_apply = |link: &Link<Peer>| {
            (!segment.is_seated(link.id)
                || (has_vacancy && carrier.has_recovered(link.id, history.now)))
                && reception.is_none_or(|it| it.may_be_first(link.contact, history.now))
                && !hold_ups.are_too_many(link.contact.identity.key)
        };
        (self.0).retain(|applicant| mesh.net.link(applicant.id).is_some_and(may_apply));
        let mut calls = false;
        for link in mesh
            .net
            .links
            .iter()
            .filter(|link| may_apply(link) && players_to_seat(link, history).is_some())
        {
            match self.0.iter_mut().find(|applicant| applicant.id == link.id) {
                None => self.0.push(Applicant {
                    id: link.id,
                    since: history.now,
                    calls: 0,
                }),
                Some(known) => {
                    let is_alone = history.log.last().member_ids.len() == 1;
                    if may_call
                        && known.calls < MAX_CALLS
                        && (is_alone || history.now >= known.since + HEARING_TIME)
                    {
                        (known.calls, calls) = (known.calls + 1, true);
                    }
                }
            }
        }
        calls
    }

    /// Those that we vouch for, with players who are coming back first.
    pub fn list(&self, history: &History, mesh: &Mesh) -> List<Application, MAX_WIDE_SEATS> {
        let links = (self.0.iter()).filter_map(|applicant| mesh.net.link(applicant.id));
        let application = |link: &Link<Peer>| {
            Some(Application {
                contact: link.contact,
                players: players_to_seat(link, history)?.clone(),
                is_slow: link.peer.status.stance == Stance::SlowApplicant,
            })
        };
        let mut list: Vec<_> = links.filter_map(application).collect();
        let epoch = &history.log.last().epoch;
        list.sort_by_key(|it| !epoch.keeps_seat_for(it.contact.identity.key));
        // Of a crowd that would be members, all vouch for the same few.
        let recovered = (history.log.last().carried_ids.iter())
            .filter(|&&id| self.0.iter().any(|applicant| applicant.id == id));
        let passed_over: Vec<PeerId> = recovered.skip(MAX_MEMBERS).copied().collect();
        list.retain(|it| !passed_over.contains(&it.contact.identity.id()));
        list.into_iter().collect()
    }
}

/// The players at `link`, if it applies, has our log and state, and would fit in.
fn players_to_seat<'a>(link: &'a Link<Peer>, history: &History) -> Option<&'a Players> {
    let (status, segment) = (&link.peer.status, history.log.last());
    let is_asking = match status.stance {
        stance if segment.carried_ids.contains(&link.id) => stance == Stance::Recovered,
        Stance::SlowApplicant => history.can_carry(),
        stance => stance == Stance::Applicant,
    };
    let is_applying = is_asking
        && link.is_alive(history.now, APPLICANT_TIMEOUT)
        && !link.is_closing()
        && !history.has_ended();
    let players = &link.peer.profile.as_ref().filter(|_| is_applying)?.players;
    let at = history.log.locate(status.end)?;
    let is_current = history.log.segment(at.epoch)?.epoch.round == segment.epoch.round
        && segment.ticks.end().since(at.tick) <= clock::ticks(MAX_LAG, history.tick_rate())
        && status.check.matches(history.log.mark_at(at)?);
    let (epoch, config) = (&segment.epoch, &history.log.config);
    let mut open = epoch.open_seats(history.in_round(), config);
    if segment.ticks.end() > epoch.base && config.joins_mid_round {
        open = open | epoch.vacated;
    }
    let seats = epoch.seats_for(link.contact.identity, players, open);
    (is_current && seats.is_some() && config.takes(players)).then_some(players)
}

/// Whether this member would begin the next round.
pub(super) fn is_ready(history: &History, mesh: &Mesh) -> bool {
    let (segment, now) = (history.log.last(), history.now);
    // Someone who watched the last round should not miss this one for being a few ticks behind.
    let is_queueing = |link: &Link<Peer>| {
        let is_waiting = !segment.is_seated(link.id)
            && link.peer.profile.is_some()
            && !link.peer.status.stance.is_member();
        is_waiting && link.is_alive(now, APPLICANT_TIMEOUT) && !link.is_closing()
    };
    let is_unready = |link: &Link<Peer>| {
        segment.carried_ids.contains(&link.id)
            && (link.peer.profile.as_ref()).is_none_or(|it| !it.is_ready_after(segment.epoch.round))
    };
    !history.in_round()
        && !history.has_ended()
        && !mesh.net.links.iter().any(is_unready)
        && history.missing_peers() == 0
        && mesh.profile().is_ready_after(segment.epoch.round)
        && !(segment.epoch.round > 0
            && now < history.finished_at + QUEUE_TIME
            && mesh.net.links.iter().any(is_queueing))
}

/// What our players and those that we carry have picked, by seat.
pub(super) fn picks(history: &History, mesh: &Mesh) -> List<u8, MAX_WIDE_SEATS> {
    let epoch = &history.log.last().epoch;
    let picks = epoch.picked_by(history.owner.id).map(|(seat, occupant)| {
        let wish = || {
            let profile = match occupant.carried {
                Some(id) => mesh.net.link(id)?.peer.profile.as_ref()?,
                None => mesh.profile(),
            };
            let index = (epoch.players_of(occupant.player()?)).position(|other| other == seat)?;
            Some(profile.players.get(index)?.pick)
        };
        wish().unwrap_or(occupant.holder.pick)
    });
    picks.collect()
}
