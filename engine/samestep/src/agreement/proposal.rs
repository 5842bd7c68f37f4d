//! The next epoch, as every member works it out from the same reports: where this one ends, who
//! goes, who comes, whose state is right, and whether a round begins.

use samestep_core::Tick;

use super::arrangement::Pause;
use super::change::Change;
use super::epoch::{Config, Epoch, MAX_LEAD_TICKS};
use super::hash::Hash;
use super::log::Segment;
use super::merge::plurality;
use super::ranks::MAX_MEMBERS;
use super::ranks::Ranks;
use super::report::OpenReport;
use super::span::Span;
use super::statement::{Application, Goodbye, Heard, Signed};
use super::verdict::{Dissent, Verdict};
use crate::digest::Digest;
use crate::identity::PeerId;
use crate::transport::Address;

pub(super) struct Proposal<'a> {
    pub segment: &'a Segment,
    pub config: &'a Config,
    /// Of those who stay, by rank. Never empty.
    pub reports: &'a [&'a OpenReport],
    pub goodbyes: &'a [Signed<Goodbye>],
    pub merged: &'a Span,
    /// Whether this is a minority that goes on alone.
    pub splits: bool,
}

impl Proposal<'_> {
    pub fn epoch(&self) -> Epoch {
        let (before, end) = (&self.segment.epoch, self.merged.end());
        let mut epoch = Epoch {
            number: before.number.next(),
            parent: self.segment.id,
            parent_end: end,
            inputs: self.merged.last_mark().inputs,
            base: end,
            vacated: before
                .vacated
                .iter()
                .filter(|_| end == before.base)
                .collect(),
            verdict: self.verdict(),
            ..before.clone()
        };
        if self.reports[0].body().call.body.is_checkpoint() {
            return epoch;
        }
        epoch.is_forfeit |= self.config.is_kept && self.reports[0].body().wishes.forfeits;
        self.update_addresses(&mut epoch);
        let first_input = self.first_input();
        let has_removed = self.remove_suspects(&mut epoch, first_input);
        self.place_carried(&mut epoch);
        if self.splits {
            epoch.branch = Hash::of(&epoch).low_bits() as u32;
        } else {
            let has_changed = self.make_changes(&mut epoch);
            // A member that the host has removed has reported, and would be taken for a carrier.
            let has_seated = epoch.members.len() == self.reports.len()
                && self.seat_applicants(&mut epoch, first_input);
            if !has_removed && !has_changed && !has_seated {
                self.begin_round_if_ready(&mut epoch);
            }
        }
        self.end_pause(&mut epoch);
        self.appoint_stand_ins(&mut epoch, first_input);
        epoch.pass_on_rights();
        epoch.note_tenures(before);
        epoch.unheard = self.unheard(&epoch);
        epoch
    }

    fn report_of(&self, id: PeerId) -> Option<&OpenReport> {
        (self.reports.iter().copied()).find(|report| report.signed.signer == id)
    }

    /// Whether at least half of `count` members vouch for something. One of three can neither make
    /// it up nor prevent it.
    fn is_vouched(vouchers: usize, count: usize) -> bool {
        2 * vouchers >= count
    }

    fn is_in_round(&self) -> bool {
        self.segment.epoch.round > 0
            && !(self.reports.iter()).all(|report| report.body().wishes.has_finished)
    }

    /// The median wish. In a pause there is time enough.
    fn first_input(&self) -> Tick {
        if self.segment.epoch.arrangement.is_paused() {
            return self.merged.end();
        }
        let wishes = self
            .reports
            .iter()
            .map(|report| report.body().wishes.first_input);
        let mut wishes: Vec<Tick> = wishes.collect();
        wishes.sort_unstable();
        wishes[wishes.len() / 2].clamp(self.merged.end(), self.merged.end() + MAX_LEAD_TICKS)
    }

    fn update_addresses(&self, epoch: &mut Epoch) {
        for member in &mut epoch.members {
            self.update_address(member.identity.id(), &mut member.address);
        }
        for occupant in epoch.seats.values_mut() {
            if let Some(id) = occupant.carried {
                self.update_address(id, &mut occupant.last_address);
            }
        }
    }

    fn update_address(&self, id: PeerId, known: &mut Address) {
        let others = (self.reports.iter()).filter(|report| report.signed.signer != id);
        let sightings = others.clone().filter_map(|report| {
            let addresses = &report.body().wishes.addresses;
            Some(addresses.iter().find(|(seen, _)| *seen == id)?.1)
        });
        if let Some((address, count)) = plurality(sightings)
            && (Self::is_vouched(count, others.count()) || !known.is_known())
        {
            *known = address;
        }
    }

    fn remove_suspects(&self, epoch: &mut Epoch, first_input: Tick) -> bool {
        let (members, heir) = (epoch.members.clone(), self.reports[0].signed.signer);
        for member in &members {
            let id = member.identity.id();
            if self.report_of(id).is_none() {
                let has_left = self.goodbyes.iter().any(|goodbye| goodbye.signer == id);
                if self.may_carry()
                    && !has_left
                    && !self.splits
                    && self.is_present(&self.heard_from(id))
                {
                    epoch.demote(member);
                }
                epoch.remove(member, epoch.round > 0 && !has_left, heir, first_input);
            }
        }
        epoch.members.len() < members.len()
    }

    /// Two players have no majority to protect.
    fn may_carry(&self) -> bool {
        self.config.carries && self.segment.epoch.round > 0 && self.reports.len() > 1
    }

    fn heard_from(&self, id: PeerId) -> Vec<Heard> {
        let heard = self.reports.iter().filter_map(|report| {
            let heard = &report.body().wishes.heard;
            Some(heard.iter().find(|(peer, _)| *peer == id)?.1)
        });
        heard.collect()
    }

    /// It takes more than half, or one of two members could go on playing for a peer that has gone.
    fn is_present(&self, heard: &[Heard]) -> bool {
        let hearers = heard.iter().filter(|&&heard| heard != Heard::Goodbye);
        2 * hearers.count() > self.reports.len()
    }

    /// Lets go of the carried peers that are gone, and finds a carrier for each that needs one.
    fn place_carried(&self, epoch: &mut Epoch) {
        for id in epoch.carried_ids() {
            let heard = self.heard_from(id);
            if self.splits || !self.is_present(&heard) {
                let goodbyes = heard.iter().filter(|&&heard| heard == Heard::Goodbye);
                epoch.release(
                    id,
                    epoch.round > 0 && 2 * goodbyes.count() <= self.reports.len(),
                );
                continue;
            }
            let stays = |member: &PeerId| self.report_of(*member).is_some();
            let wanted = match plurality(heard.iter().copied()) {
                Some((Heard::WantsCarrier(member), count)) if 2 * count > heard.len() => {
                    Some(member)
                }
                _ => None,
            };
            let (before, base) = (self.segment.epoch.carrier_of(id), epoch.base);
            let carrier = (wanted.filter(stays).or(before.filter(stays)))
                .unwrap_or_else(|| self.least_loaded(epoch, id));
            if Some(carrier) != before {
                (epoch.carried_mut(id)).for_each(|it| (it.owner, it.first_input) = (carrier, base));
            }
        }
    }

    /// Of those who stay, the one that carries the fewest seats other than those of `id`.
    fn least_loaded(&self, epoch: &Epoch, id: PeerId) -> PeerId {
        let load = |member: &PeerId| {
            let others = epoch
                .occupants()
                .filter(|(_, it)| it.carried.is_some_and(|other| other != id));
            others.filter(|(_, it)| it.owner == *member).count()
        };
        let members = self.reports.iter().map(|report| report.signed.signer);
        members.min_by_key(load).expect("somebody stays")
    }

    /// A member speaks for itself. For a carried peer more than half must, and for a setup too, which
    /// each has tried.
    fn make_changes(&self, epoch: &mut Epoch) -> bool {
        let lists = || {
            self.reports
                .iter()
                .map(|it| (it.signed.signer, &it.body().wishes.changes))
        };
        let mut askers = Vec::new();
        for (signer, entry @ (id, asked)) in
            lists().flat_map(|(signer, list)| list.iter().map(move |entry| (signer, entry)))
        {
            let is_own_word = signer == *id && !matches!(asked.change, Change::Setup(_));
            if !askers.contains(id)
                && !epoch.arrangement.has_answered(*id, asked.serial)
                && (is_own_word
                    || 2 * lists().filter(|(_, list)| list.contains(entry)).count()
                        > self.reports.len())
                && epoch
                    .allows((*id, &asked.change), self.is_in_round(), self.config)
                    .is_ok()
            {
                epoch.change(*id, asked, self.config);
                askers.push(*id);
            }
        }
        !askers.is_empty()
    }

    fn end_pause(&self, epoch: &mut Epoch) {
        let vouchers = self
            .reports
            .iter()
            .filter(|report| report.body().wishes.is_pause_over);
        let pause = &mut epoch.arrangement.pause;
        if *pause == self.segment.epoch.arrangement.pause
            && Self::is_vouched(vouchers.count(), self.reports.len())
        {
            *pause = match pause {
                Pause::Held(_) => Pause::Ending,
                Pause::Ending | Pause::None => Pause::None,
            };
        }
    }

    fn appoint_stand_ins(&self, epoch: &mut Epoch, first_input: Tick) {
        let is_new_round = epoch.round != self.segment.epoch.round;
        let first_input = if is_new_round {
            epoch.base
        } else {
            first_input
        };
        let member = epoch.members[0].identity.id();
        for occupant in epoch.seats.values_mut() {
            if self.config.has_stand_ins && occupant.holder.is_away {
                *occupant = occupant.stood_in_for(member, first_input);
            }
        }
    }

    fn seat_applicants(&self, epoch: &mut Epoch, first_input: Tick) -> bool {
        let lists = || {
            self.reports
                .iter()
                .map(|report| &report.body().wishes.applicants)
        };
        let open = epoch.open_seats(self.is_in_round(), self.config);
        // New members come first, so that they can carry their share of the rest.
        let carries_all = self.config.is_kept || (self.config.carries && epoch.members.is_full());
        let mut seated = Vec::new();
        for application in lists().flatten() {
            let (contact, before) = (&application.contact, &self.segment.epoch);
            if seated.contains(&contact.identity) {
                continue;
            }
            let is_same = |other: &Application| {
                (other.contact.identity, &other.players, other.is_slow)
                    == (contact.identity, &application.players, application.is_slow)
            };
            let vouchers = lists().filter(|list| list.iter().any(is_same));
            let id = contact.identity.id();
            let is_carried = before.carrier_of(id).and(epoch.carrier_of(id)).is_some();
            let is_admitted = Self::is_vouched(vouchers.count(), self.reports.len())
                && self.config.takes(&application.players)
                && (is_carried || !before.has_player_with(contact.identity.key))
                && if carries_all || application.is_slow {
                    let carrier = self.least_loaded(epoch, id);
                    (carries_all || self.may_carry())
                        && epoch.admit_carried(*contact, &application.players, open, carrier)
                } else {
                    epoch.admit(*contact, &application.players, open, first_input)
                };
            seated.extend(is_admitted.then_some(contact.identity));
        }
        !seated.is_empty()
    }

    fn begin_round_if_ready(&self, epoch: &mut Epoch) {
        let picks = self.reports.iter().map(|report| {
            Some((
                report.signed.signer,
                report.body().wishes.ready_with.as_ref()?,
            ))
        });
        if let Some(picks) = picks.collect::<Option<Vec<_>>>()
            && !self.is_in_round()
            && epoch.round < self.config.rounds
        {
            (picks.into_iter()).for_each(|(id, picks)| epoch.apply_picks(id, picks));
            epoch.begin_next_round(self.config.start_of(epoch.round + 1));
            epoch.verdict = Verdict::None;
        }
    }

    /// Whom each member of `epoch` suspects, of those who stay nevertheless.
    fn unheard(&self, epoch: &Epoch) -> [Ranks; MAX_MEMBERS] {
        let ids: Vec<PeerId> = (epoch.members.iter().map(|member| member.identity.id())).collect();
        let mut unheard = [Ranks::NONE; MAX_MEMBERS];
        for (slot, report) in unheard
            .iter_mut()
            .zip(ids.iter().map(|&id| self.report_of(id)))
        {
            let suspects = report.map_or(Ranks::NONE, |report| report.body().suspects);
            *slot = Ranks::all(ids.len()).filter(|rank| {
                (self.segment.rank_of(ids[rank])).is_some_and(|before| suspects.contains(before))
            });
        }
        unheard
    }

    /// Compares digests on the last tick that all who have a state reached with the agreed inputs.
    fn verdict(&self) -> Verdict {
        let reach = |report: &OpenReport| {
            let end = report.ticks.end().min(self.merged.end());
            let end = report.ticks.first_difference(self.merged).unwrap_or(end);
            let is_on_log = report.ticks.leads_to(self.merged);
            (is_on_log && report.digest_at(self.merged.start()).is_some()).then_some(end)
        };
        let holders: Vec<&OpenReport> = (self
            .reports
            .iter()
            .copied()
            .filter(|report| reach(report).is_some()))
        .collect();
        let Some(tick) = holders.iter().filter_map(|report| reach(report)).min() else {
            return Verdict::None;
        };
        let holding = |digest: Digest| -> Vec<&OpenReport> {
            (holders
                .iter()
                .copied()
                .filter(|report| report.digest_at(tick) == Some(digest)))
            .collect()
        };
        let digests = || holders.iter().filter_map(|report| report.digest_at(tick));
        let most = plurality(digests()).map_or(0, |(_, count)| count);
        let tied = || digests().filter(|&digest| holding(digest).len() == most);
        if tied().count() > most && self.segment.epoch.verdict != Verdict::Tie {
            return Verdict::Tie;
        }
        let is_reproducible = |&digest: &Digest| {
            (holding(digest).iter()).all(|report| report.body().wishes.is_reproducible)
        };
        let Some(digest) = tied().find(is_reproducible).or(tied().next()) else {
            return Verdict::None;
        };
        let dissent = dissent(&holders, &holding(digest), tick, digest);
        Verdict::Decided {
            tick,
            digest,
            dissent,
        }
    }
}

/// Traces a difference on `tick` back for as long as the majority agrees and a dissenter differs.
fn dissent(
    holders: &[&OpenReport],
    majority: &[&OpenReport],
    tick: Tick,
    digest: Digest,
) -> Option<Dissent> {
    let ranks =
        |reports: &[&OpenReport]| reports.iter().map(|report| report.rank).collect::<Ranks>();
    let dissenters = ranks(holders) - ranks(majority);
    let bad_digest = |tick: Tick| {
        let mut digests = majority.iter().filter_map(|report| report.digest_at(tick));
        let digest = digests
            .next()
            .filter(|&first| digests.all(|other| other == first))?;
        let differs =
            |report: &&OpenReport| report.digest_at(tick).is_some_and(|own| own != digest);
        holders.iter().any(differs).then_some((tick, digest))
    };
    let earlier = (1..tick.0).rev().map(Tick).map_while(bad_digest);
    let (tick, digest) = earlier.last().unwrap_or((tick, digest));
    (!dissenters.is_empty()).then_some(Dissent {
        majority: ranks(majority),
        dissenters,
        tick,
        digest,
    })
}
