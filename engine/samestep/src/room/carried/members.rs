//! What a carried peer makes of the members: whom to follow, where their clocks are, and how much
//! of the log that one of them feeds it the others bear out.

use std::time::Duration;

use samestep_core::Tick;

use crate::agreement::MAX_MEMBERS;
use crate::agreement::{Position, timeout};
use crate::clock;
use crate::identity::PeerId;
use crate::net::Link;
use crate::room::history::History;
use crate::room::mesh::{Mesh, Peer};
use crate::room::message::MAX_STATE_MESSAGE_BYTES;
use crate::room::status::{Check, Stance, Status};

/// A donor that has been silent for this long is left for another.
const DONOR_TIMEOUT: Duration = Duration::from_millis(400);
/// We rejoin when no member has been fit to feed us for this long, and for the drop time.
const CUT_OFF_TIME: Duration = Duration::from_millis(1500);
/// A donor is given up on when the log has grown for this long and it has sent none of that. A liar
/// among the members can keep ticks from becoming stable for 2 s.
const STARVING_TIME: Duration = Duration::from_secs(4);
/// Each loss holds the feed up for a round trip, so a donor gets three of those more, up to this.
const MAX_RESENDING_TIME: Duration = Duration::from_secs(3);
/// How long a member that wronged us is avoided.
const DISTRUST_TIME: Duration = Duration::from_secs(30);
/// We rejoin if such a member has carried us for this long since.
const MOVING_TIME: Duration = Duration::from_secs(3);
/// Or when this much of the log is not borne out, and we have been carried for as long.
const MAX_UNCONFIRMED: Duration = Duration::from_secs(6);
/// How long a member's clock is taken to run on after its last status.
const MAX_EXTRAPOLATION: Duration = Duration::from_millis(200);

struct Known {
    id: PeerId,
    status_at: Duration,
    /// Its check for a tick of a round that we have not been fed yet.
    waiting: Option<(u8, Tick, Check)>,
    /// The last point of our log that its check has matched.
    agreed: Option<Position>,
    distrusted_at: Option<Duration>,
}

pub(super) struct Members {
    /// By rank.
    known: Vec<Known>,
    donor: Option<PeerId>,
    /// When we last had a donor that was fit.
    served_at: Duration,
    /// When it last fed us, or had nothing to.
    fed_at: Duration,
    began: Duration,
    /// Since when a member that we distrust has carried us.
    held_since: Option<Duration>,
    /// A keeper is believed, and has nobody to be left for.
    is_kept: bool,
}

impl Members {
    /// The feed that seated us may go on at once, so there is a donor from the start.
    pub fn new(donor: Option<PeerId>, is_kept: bool, now: Duration) -> Self {
        Self {
            known: Vec::new(),
            donor,
            served_at: now,
            fed_at: now,
            began: now,
            held_since: None,
            is_kept,
        }
    }

    /// Links up with the members of the log's last epoch.
    pub fn enter(&mut self, history: &History, mesh: &mut Mesh) {
        let mut before = std::mem::take(&mut self.known);
        for contact in &history.log.last().epoch.members {
            let link = mesh.net.connect(contact, history.now);
            link.message_limit = MAX_STATE_MESSAGE_BYTES;
            let known = before.extract_if(.., |known| known.id == link.id).next();
            self.known.push(known.unwrap_or(Known {
                id: link.id,
                status_at: history.now,
                waiting: None,
                agreed: None,
                distrusted_at: None,
            }));
        }
    }

    /// The member that we ask to feed us, and to carry us.
    pub fn donor(&self) -> Option<PeerId> {
        self.donor
    }

    pub fn is_donor_silent(&self, now: Duration) -> bool {
        now > self.served_at
    }

    pub fn is_cut_off(&self, now: Duration) -> bool {
        now >= self.served_at + DONOR_TIMEOUT
    }

    /// While other members are there, the first round may have begun without our knowing yet.
    pub fn has_host_left(&self, history: &History, mesh: &Mesh) -> bool {
        let host = mesh.net.link(history.log.last().member_ids[0]);
        let mut present = self.present(mesh, (history.now, DONOR_TIMEOUT));
        !self.is_kept
            && host.is_some_and(|link| link.is_closing())
            && present.all(|(_, link)| link.is_closing())
    }

    pub fn note_status(&mut self, id: PeerId, status: &Status, now: Duration) {
        if let Some(known) = self.known.iter_mut().find(|known| known.id == id) {
            known.status_at = now;
            if status.stance.is_member() {
                (known.waiting).get_or_insert((status.round, status.end.tick, status.check));
            }
        }
    }

    pub fn note_feed(&mut self, now: Duration) {
        self.fed_at = now;
    }

    pub fn distrust(&mut self, id: PeerId, cause: &'static str, now: Duration) {
        if let Some(known) = self
            .known
            .iter_mut()
            .find(|known| known.id == id && !self.is_kept)
        {
            tracing::warn!(peer = ?id, cause, "turning to another member");
            known.distrusted_at.get_or_insert(now);
        }
    }

    /// The members that we hear, and that still say that they are members.
    fn present<'a>(
        &'a self,
        mesh: &'a Mesh,
        (now, timeout): (Duration, Duration),
    ) -> impl Iterator<Item = (&'a Known, &'a Link<Peer>)> + Clone {
        let linked =
            (self.known.iter()).filter_map(|known| Some((known, mesh.net.link(known.id)?)));
        linked.filter(move |(_, link)| {
            link.is_alive(now, timeout) && link.peer.status.stance.is_member()
        })
    }

    /// Chooses the donor. Returns whether we had better rejoin.
    pub fn update(&mut self, history: &History, mesh: &Mesh) -> bool {
        let (segment, now) = (history.log.last(), history.now);
        for known in &mut self.known {
            known.distrusted_at.take_if(|at| now >= *at + DISTRUST_TIME);
        }
        let most_say = |holds: &dyn Fn(&Status) -> bool| {
            let present = self.present(mesh, (now, DONOR_TIMEOUT));
            let agreeing = present.clone().filter(|(_, link)| holds(&link.peer.status));
            2 * agreeing.count() > present.count()
        };
        let is_released = most_say(&|status| {
            status.epoch_number > segment.epoch.number
                && status.carrier.is_none()
                && status.seats.is_empty()
        });
        let is_owed = most_say(&|status| {
            (status.epoch_number, status.end.tick) > (segment.epoch.number, segment.ticks.end())
        });
        let round_trip = (self.donor.and_then(|id| mesh.net.link(id))).map(|it| it.estimate.rtt());
        let patience = STARVING_TIME + (3 * round_trip.unwrap_or_default()).min(MAX_RESENDING_TIME);
        if !is_owed {
            self.fed_at = now;
        } else if let Some(donor) = self.donor.filter(|_| now >= self.fed_at + patience) {
            self.distrust(donor, "it holds back the log", now);
        }
        let carrier = segment.epoch.carrier_of(history.owner.id);
        let best = (self.present(mesh, (now, DONOR_TIMEOUT)))
            .filter(|(known, link)| {
                known.distrusted_at.is_none()
                    && link.peer.status.stance != Stance::Stranded
                    && !link.is_closing()
            })
            .map(|(known, _)| Some(known.id))
            .min_by_key(|&id| (id != carrier, id != self.donor));
        if let Some(best) = best {
            self.served_at = now;
            if std::mem::replace(&mut self.donor, best) != best {
                tracing::debug!(donor = ?best, "following a member");
                self.fed_at = now;
            }
        }
        let is_wronged = |known: &Known| Some(known.id) == carrier && known.distrusted_at.is_some();
        self.held_since =
            (self.held_since.or(Some(now))).filter(|_| self.known.iter().any(is_wronged));
        let is_held = self.held_since.is_some_and(|at| now >= at + MOVING_TIME);
        // What we followed as an applicant is borne out only now.
        let is_unconfirmed = history.in_round()
            && now >= self.began + MAX_UNCONFIRMED
            && history.simulated.tick.since(history.stable.tick)
                > clock::ticks(MAX_UNCONFIRMED, history.tick_rate());
        let is_cut_off =
            now >= self.served_at + CUT_OFF_TIME.max(timeout(&segment.epoch, &history.log.config));
        let is_starved = self.is_kept && now >= self.fed_at + patience;
        let is_lost = is_starved || is_released || is_held || is_unconfirmed || is_cut_off;
        if is_lost {
            tracing::debug!(
                is_starved,
                is_released,
                is_held,
                is_unconfirmed,
                is_cut_off,
                "not carried"
            );
        }
        is_lost
    }

    /// How far the log is known to be that of more than half of the members that we hear.
    pub fn borne_out(
        &mut self,
        has_everything: bool,
        history: &History,
        mesh: &Mesh,
    ) -> Option<Position> {
        let (log, now) = (&history.log, history.now);
        let (round, end) = (log.last().epoch.round, log.end().tick);
        for known in &mut self.known {
            // One that lies too far ahead makes way for a newer one.
            let is_due = |&mut (its_round, tick, _): &mut (u8, Tick, Check)| {
                its_round != round as u8
                    || tick <= end
                    || has_everything
                    || tick.since(end) > clock::ticks(MAX_UNCONFIRMED / 2, history.tick_rate())
            };
            if let Some((_, tick, check)) = known.waiting.take_if(is_due)
                && let Some(at) = log.position(round, tick)
                && log.mark_at(at).is_some_and(|mark| check.matches(mark))
            {
                known.agreed = known.agreed.max(Some(at));
            }
        }
        // While we hear nobody, that says nothing of the members.
        if self.is_donor_silent(now) && !has_everything {
            return None;
        }
        let (mut points, mut count) = ([Some(log.end()); MAX_MEMBERS + 1], 1);
        for (known, _) in self.present(mesh, (now, CUT_OFF_TIME)) {
            if Some(known.id) != self.donor {
                (points[count], count) = (known.agreed, count + 1);
            }
        }
        points[..count].sort_unstable();
        points[(count - 1) / 2]
    }

    /// Where the members' clocks are in `round`, in subticks. One liar can't put it ahead.
    pub fn clock(&self, round: u32, history: &History, mesh: &Mesh) -> Option<i64> {
        let (mut clocks, mut count) = ([0; MAX_MEMBERS], 0);
        for (known, link) in self.present(mesh, (history.now, DONOR_TIMEOUT)) {
            let status = &link.peer.status;
            if status.round == round as u8 && (status.carrier.is_some() || !status.seats.is_empty())
            {
                let age = (history.now - known.status_at).min(MAX_EXTRAPOLATION);
                let since = clock::subticks(link.estimate.rtt() / 2 + age, history.tick_rate());
                // A countdown holds it on the first tick.
                let is_running = status.clock() > history.log.config.end_of_countdown(round);
                (clocks[count], count) =
                    (status.clock() + since * i64::from(is_running), count + 1);
            }
        }
        clocks[..count].sort_unstable();
        Some(clocks[count.checked_sub(1)? / 2])
    }
}
