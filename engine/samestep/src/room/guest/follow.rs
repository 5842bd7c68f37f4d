//! Reads what members send a guest: a welcome, the log, and the epoch that seats it.

use super::Guest;
use crate::agreement::MAX_MEMBERS;
use crate::agreement::gate::{self, Rejection};
use crate::agreement::{Addition, Slice};
use crate::identity::Credentials;
use crate::name::printable;
use crate::net::Interest;
use crate::room::history::{History, Owner};
use crate::room::mesh::Mesh;
use crate::room::message::{Download, Message, Welcome};
use crate::room::output::Output;
use crate::room::status::Stance;
use crate::timeline::Snapshot;
use crate::token::Claim;
use crate::{Error, Notice};

impl Guest {
    /// Returns whether the log's last epoch now has us as a member, or carries us.
    pub(super) fn read_messages(
        &mut self,
        claim: &Claim,
        history: &mut Option<History>,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<bool, Error> {
        for index in 0..mesh.net.links.len() {
            // A message can end all links.
            while let Some(message) = mesh.receive(index, history.as_ref().map(|it| &it.log)) {
                match self.read_message((index, message), claim, history, mesh, out) {
                    Ok(false) => {}
                    Err(complaint @ Error::BadPeer(_)) => {
                        tracing::warn!(%complaint, "asking another member");
                        self.complaint = Some(complaint);
                        return self.drop_donor(mesh).map(|()| false);
                    }
                    ended => return ended,
                }
            }
        }
        Ok(false)
    }

    fn read_message(
        &mut self,
        (index, message): (usize, Message),
        claim: &Claim,
        history: &mut Option<History>,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<bool, Error> {
        let is_from_keeper = mesh.net.leads_to_keeper();
        let link = &mut mesh.net.links[index];
        let is_member = |history: &History| history.log.last().member_ids.contains(&link.id);
        let is_member =
            self.wants_seat && self.has_state && history.as_ref().is_some_and(is_member);
        let donor = self.donor.as_mut().filter(|donor| donor.id == link.id);
        match (message, donor, history.as_mut()) {
            (Message::Profile(profile), ..) => link.peer.profile = Some(profile),
            (Message::Statement(statement), ..) if self.wants_seat => {
                link.peer.keep_for_later(statement)
            }
            (Message::Referral(members), None, _) if link.interest == Interest::Active => {
                let own = mesh.net.identity().key;
                for member in members.iter().filter(|member| member.identity.key != own) {
                    let is_new = (self.known.iter()).all(|known| known.identity != member.identity);
                    if is_new && self.known.len() < 2 * MAX_MEMBERS && !self.is_welcomed() {
                        self.known.push(*member);
                    }
                }
            }
            (Message::Refusal(cause), ..) if is_from_keeper => {
                return Err(Error::Refused(printable(&cause)));
            }
            (Message::Rekey(secret), Some(_), None) if is_from_keeper => {
                if mesh.profile().players.len() > 1 {
                    let cause = "a ranked room takes one player for each account";
                    return Err(Error::Options(cause.into()));
                }
                mesh.net.start_as(Credentials::new(secret)?);
                self.donor = None;
            }
            (Message::Crowded, Some(_), _) => self.was_refused = true,
            (Message::AskAgain, Some(donor), _) => donor.has_given_up = true,
            (Message::Welcome(welcome), Some(donor), _) if !donor.is_welcomed => {
                donor.welcome = Some(welcome)
            }
            (Message::Download(download), Some(donor), _) if !donor.is_welcomed => {
                donor.download = Some(download)
            }
            (Message::Download(download), Some(_), _) => self.skip.receive(download, self.rules),
            (Message::Resumed, Some(donor), Some(history))
                if !donor.is_welcomed && self.has_state =>
            {
                self.note_welcome(history, mesh);
            }
            (Message::Feed { slice, is_final }, Some(donor), Some(history))
                if donor.is_welcomed =>
            {
                match self.admit(&slice, history) {
                    Ok(addition) => self.extend(addition, history, mesh, out)?,
                    Err(Rejection::Stale) => {}
                    Err(Rejection::Invalid(fault)) => return Err(Error::BadPeer(fault)),
                    Err(Rejection::Forged(_)) => {
                        return Err(Error::BadPeer("inputs that we never sent"));
                    }
                    Err(Rejection::Unrelated) => {
                        return Err(Error::BadPeer("a log that doesn't fit"));
                    }
                }
                self.watch.has_everything = is_final;
                return Ok(self.is_seated(history));
            }
            (Message::Commit(slice), _, Some(history)) if is_member => {
                let own = history.owner.id;
                let seats_us = |addition: &Addition| {
                    (addition.new_segments().last()).is_some_and(|last| {
                        last.member_ids.contains(&own) && last.ticks.end() == last.epoch.base
                    })
                };
                if let Some(addition) = self.admit(&slice, history).ok().filter(seats_us) {
                    self.extend(addition, history, mesh, out)?;
                    return Ok(self.is_seated(history));
                }
            }
            _ => {}
        }
        if let Some(donor) = self.donor.as_mut().filter(|donor| donor.download.is_some())
            && let Some(welcome) = donor.welcome.take()
            && let Some(download) = donor.download.take()
        {
            if welcome.terms.is_kept() != is_from_keeper {
                return Err(Error::BadPeer("a room that is not kept as it should be"));
            }
            let owner = Owner {
                id: mesh.net.id(),
                key: mesh.net.identity().key,
                wants_seat: self.wants_seat,
            };
            let home = history.as_ref().map(History::match_id).or(claim.last_match);
            let history = self.begin((welcome, download), owner, history, out)?;
            let theirs = history.match_id();
            if self.wants_seat
                && home.is_some_and(|home| home.room == theirs.room && home != theirs)
            {
                out.notices.push(Notice::Split);
            }
            self.note_welcome(history, mesh);
        }
        Ok(false)
    }

    fn is_seated(&self, history: &History) -> bool {
        self.wants_seat && self.has_state && history.log.last().is_seated(history.owner.id)
    }

    fn admit(&self, slice: &Slice, history: &History) -> Result<Addition, Rejection> {
        gate::admit::<Credentials>(&history.log, history.stable, self.sent.as_ref(), slice)
    }

    fn extend(
        &mut self,
        addition: Addition,
        history: &mut History,
        mesh: &Mesh,
        out: &mut Output,
    ) -> Result<(), Error> {
        let home = history.match_id();
        if (addition.new_segments().iter()).any(|segment| segment.epoch.branch != home.branch) {
            // Any member can sign a split of its own.
            let goes_on = mesh.net.links.iter().any(|link| {
                let status = &link.peer.status;
                let is_donor = self.donor.as_ref().is_some_and(|donor| donor.id == link.id);
                status.stance == Stance::Member
                    && status.in_match == home
                    && !is_donor
                    && status.epoch_number > history.log.end().epoch
                    && link.is_alive(self.now, super::DONOR_TIMEOUT)
            });
            if goes_on {
                return Err(Error::BadPeer("a match that has split from ours"));
            }
            if self.wants_seat {
                out.notices.push(Notice::Split);
            }
        }
        if !history.extend(addition, out)? {
            self.has_state = false;
            return Err(Error::BadPeer("a log that was taken back"));
        }
        self.remember_members(history, mesh);
        Ok(())
    }

    /// Starts a history from a member's welcome, in place of the `earlier` one.
    fn begin<'a>(
        &self,
        (welcome, download): (Welcome, Download),
        owner: Owner,
        earlier: &'a mut Option<History>,
        out: &mut Output,
    ) -> Result<&'a mut History, Error> {
        let Welcome {
            terms,
            epoch,
            tick,
            mark,
            receipts,
        } = welcome;
        if (earlier.as_ref()).is_some_and(|earlier| earlier.terms != terms) {
            return Err(Error::BadPeer("the terms of another room"));
        }
        if epoch
            .members
            .iter()
            .any(|member| member.identity.id() == owner.id)
        {
            return Err(Error::BadPeer("an impossible welcome"));
        }
        let mut history = History::new(
            self.rules,
            (terms, download.setup),
            epoch,
            (tick, mark),
            owner,
        )?;
        (history.now, history.receipts) = (self.now, receipts);
        match download.state {
            state if history.round() == 0 && history.terms.saved.is_some() => {
                history.hold_saved(state)?
            }
            Some(state) => {
                let digest = mark.digest;
                history.begin_from(
                    Snapshot {
                        tick,
                        digest,
                        state,
                    },
                    earlier.as_mut(),
                    out,
                )?;
            }
            None if history.has_ended() => return Err(Error::MatchOver),
            None => out.recorder.close(&mut out.notices),
        }
        Ok(earlier.insert(history))
    }

    fn note_welcome(&mut self, history: &History, mesh: &Mesh) {
        tracing::debug!(tick = history.log.end().tick.0, "welcomed");
        self.donor
            .iter_mut()
            .for_each(|donor| donor.is_welcomed = true);
        (self.has_state, self.complaint, self.watch.has_everything) = (true, None, false);
        (self.attempt_began, self.unrivalled_at) = (self.now, self.now);
        self.remember_members(history, mesh);
    }
}
