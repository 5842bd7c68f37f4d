//! Finds a member to be fed by, and another when that one fails.

use std::time::Duration;

use super::Guest;
use crate::Error;
use crate::identity::PeerId;
use crate::net::{Interest, Link};
use crate::room::history::History;
use crate::room::mesh::{HEARTBEAT, Mesh, Peer};
use crate::room::message::{Download, Follow, MAX_STATE_MESSAGE_BYTES, Message, Resume, Welcome};
use crate::room::output::Output;
use crate::room::status::Stance;
use crate::token::{Claim, MatchId};

/// The member that feeds us is replaced when it has been silent or stranded for this long.
pub(super) const DONOR_TIMEOUT: Duration = Duration::from_millis(1500);
/// An attempt that has come to nothing by then starts over, with new links.
pub(super) const ATTEMPT_TIME: Duration = Duration::from_secs(5);
/// How long to look for the room beyond the grace time, after which a minority has moved on too.
const EXTRA_PATIENCE: Duration = Duration::from_secs(5);
/// How long to look for our own match before we take one that has split from it.
const BRANCH_PATIENCE: Duration = Duration::from_millis(2500);

/// Failures that are remembered.
const MAX_TRIED: usize = 32;

/// The member that feeds us.
pub(super) struct Donor {
    pub id: PeerId,
    pub is_welcomed: bool,
    pub has_given_up: bool,
    /// Whichever of the two has come first.
    pub welcome: Option<Welcome>,
    pub download: Option<Download>,
    /// When it was last fit to serve.
    fit_at: Duration,
    /// How much of the download has come, and when that last grew.
    progress: (u64, Duration),
}

impl Guest {
    /// Gives up on a donor that has gone, is cut off from the room, stalls or refused us.
    pub(super) fn check_donor(
        &mut self,
        history: Option<&History>,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<(), Error> {
        let (Some(donor), now) = (&mut self.donor, self.now) else {
            return Ok(());
        };
        let (link, is_refused) = (
            mesh.net.link(donor.id),
            self.was_refused || donor.has_given_up,
        );
        if let Some(link) = link.filter(|link| can_serve(link, now)) {
            donor.fit_at = now - link.silence(now);
            out.meter.stats.ping = link.estimate.rtt();
            if link.bulk_received() != donor.progress.0 {
                donor.progress = (link.bulk_received(), now);
            }
            if !is_refused
                && !link.peer.status.stance.is_frozen()
                && (donor.is_welcomed || self.tried.is_empty() || donor.progress.1 == now)
            {
                self.served_at = now;
            }
        }
        // Its goodbye says that we have everything it sent. It waits for one packet in answer.
        let has_left =
            link.is_some_and(|link| link.is_closing() && now >= donor.fit_at + 4 * HEARTBEAT);
        if has_left {
            self.known.retain(|member| member.identity.id() != donor.id);
            self.is_deserted = self.known.is_empty() || self.watch.has_everything;
        }
        // A spectator's welcome is held back for as long as the host likes.
        let is_owed_welcome =
            self.wants_seat && history.map_or(self.rules.joins_mid_round(), History::expects_seat);
        let stalls =
            is_owed_welcome && !donor.is_welcomed && now >= donor.progress.1 + ATTEMPT_TIME;
        let is_stuck = now >= self.served_at.max(self.attempt_began) + ATTEMPT_TIME
            && link.is_some_and(|link| link.peer.status.stance.is_frozen());
        if has_left || stalls || is_stuck || is_refused || now >= donor.fit_at + DONOR_TIMEOUT {
            self.drop_donor(mesh)?;
        }
        Ok(())
    }

    /// Starts over, with other members first.
    pub(super) fn drop_donor(&mut self, mesh: &mut Mesh) -> Result<(), Error> {
        self.tried.extend(self.donor.take().map(|donor| donor.id));
        self.tried
            .drain(..self.tried.len().saturating_sub(MAX_TRIED));
        (self.attempt_began, self.applying_since) = (self.now, None);
        mesh.net.start_afresh()
    }

    pub(super) fn find_donor(
        &mut self,
        claim: &mut Claim,
        history: Option<&History>,
        mesh: &mut Mesh,
    ) -> Result<(), Error> {
        let has_more_to_show =
            |history: &History| self.has_state && history.simulated < history.log.end();
        if self.is_deserted && history.is_some_and(has_more_to_show) {
            return Ok(());
        }
        // A newcomer doesn't know the grace time that such a member is waiting out.
        let is_stranded = |link: &Link<Peer>| {
            link.peer.status.stance == Stance::Stranded && link.is_alive(self.now, DONOR_TIMEOUT)
        };
        if history.is_none() && mesh.net.links.iter().any(is_stranded) {
            self.served_at = self.now;
        }
        if let Some(error) = self.failure(history, mesh) {
            return Err(error);
        }
        if self.now >= self.attempt_began + ATTEMPT_TIME {
            self.drop_donor(mesh)?;
        }
        while let Some((address, card)) =
            self.search
                .poll(&mut mesh.net, (claim, &self.known), self.now)?
        {
            let ours = (self.rules.mark)();
            if card.game == ours && mesh.has_room_to_dial() {
                claim.entry_point = mesh.net.entry_points().first().copied().unwrap_or_default();
                mesh.net.dial(&card, address, self.now);
            } else if card.game != ours
                && history.is_none()
                && mesh.net.entry_points().contains(&address)
            {
                return Err(Error::OtherGame {
                    ours: ours.info(),
                    theirs: card.game.info(),
                });
            }
        }
        for member in &self.known {
            mesh.net.connect(member, self.now);
        }
        if let Some(opening) = &self.opening {
            for link in (mesh.net.links.iter_mut()).filter(|link| link.interest == Interest::Active)
            {
                if !std::mem::replace(&mut link.peer.was_asked_to_open, true) {
                    link.send(&Message::Open(opening.clone()));
                }
            }
        }
        let home = history
            .map(History::match_id)
            .or(claim.last_match.filter(|_| self.wants_seat));
        self.choose_donor(home, history, mesh);
        Ok(())
    }

    /// Why it is no use to look any further.
    fn failure(&self, history: Option<&History>, mesh: &Mesh) -> Option<Error> {
        let patience =
            history.map_or(ATTEMPT_TIME, |history| history.terms.grace()) + EXTRA_PATIENCE;
        let has_searched = self.search.has_failed(self.now);
        let error = match history {
            Some(history)
                if self.is_deserted
                    && self.known.is_empty()
                    && history.round() == 0
                    && !history.terms.is_kept() =>
            {
                Error::HostLeft
            }
            Some(_) if self.is_deserted && self.known.is_empty() => Error::ConnectionLost,
            None if self.was_refused && has_searched => Error::TooManySpectators,
            None if has_searched && self.tried.is_empty() && mesh.net.links.is_empty() => {
                Error::NoAnswer
            }
            _ if self.now < self.served_at + patience || (history.is_none() && !has_searched) => {
                return None;
            }
            _ if self.was_refused => Error::TooManySpectators,
            _ => Error::ConnectionLost,
        };
        Some(self.complaint.clone().unwrap_or(error))
    }

    fn choose_donor(&mut self, home: Option<MatchId>, history: Option<&History>, mesh: &mut Mesh) {
        let has_no_other =
            self.now >= self.attempt_began + DONOR_TIMEOUT || mesh.net.leads_to_keeper();
        let is_at_home = |theirs: MatchId| match home {
            Some(home) if home.room == theirs.room => {
                home == theirs || self.now >= self.began.max(self.served_at) + BRANCH_PATIENCE
            }
            _ => history.is_none(),
        };
        let candidates = (mesh.net.links.iter_mut()).filter(|link| {
            link.interest == Interest::Active
                && can_serve(link, self.now)
                && is_at_home(link.peer.status.in_match)
                && (has_no_other || !self.tried.contains(&link.id))
        });
        let preference = |link: &&mut Link<Peer>| {
            let failures = self.tried.iter().filter(|&&tried| tried == link.id).count();
            (Some(link.peer.status.in_match) != home, failures)
        };
        let Some(link) = candidates.min_by_key(preference) else {
            return;
        };
        // A member refuses a guest that is ahead of it, but another branch numbers its own epochs.
        let can_resume = |history: &&History| {
            let theirs = &link.peer.status;
            let is_ahead = theirs.epoch_number < history.log.end().epoch;
            self.has_state && !(is_ahead && theirs.in_match != history.match_id())
        };
        let resume = history.filter(can_resume).map(|history| Resume {
            end: history.log.bookmark(history.log.end()),
            epoch_number: history.log.end().epoch,
            inputs: history.log.last().ticks.last_mark().inputs,
        });
        let (id, wants_seat) = (link.id, self.wants_seat);
        tracing::debug!(donor = ?id, resumes = resume.is_some(), "following a member");
        link.send(&Message::Follow(Follow { wants_seat, resume }));
        link.message_limit = MAX_STATE_MESSAGE_BYTES;
        self.donor = Some(Donor {
            id,
            is_welcomed: false,
            has_given_up: false,
            welcome: None,
            download: None,
            fit_at: self.now,
            progress: (link.bulk_received(), self.now),
        });
        (self.was_refused, self.is_deserted, self.opening) = (false, false, None);
        if !wants_seat {
            // A spectator costs the other players nothing.
            let others = mesh.net.links.iter_mut().filter(|link| link.id != id);
            others.for_each(|link| link.interest = Interest::Passing);
        }
    }
}

fn can_serve(link: &Link<Peer>, now: Duration) -> bool {
    let stance = link.peer.status.stance;
    stance.is_member()
        && stance != Stance::Stranded
        && link.is_alive(now, DONOR_TIMEOUT)
        && !link.is_closing()
}
