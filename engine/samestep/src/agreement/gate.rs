//! The one way for another peer's epochs and inputs into our log.
//!
//! An epoch must bear the signatures of a quorum of its parent, and it names the hash of all inputs
//! before it. So anyone can check a closed epoch, whoever passes it on. One player of two can be a
//! quorum, so what only one has signed is also held against the inputs that we sent.

use samestep_core::Tick;

use super::epoch::{Epoch, EpochNumber};
use super::log::{Addition, Log, MAX_KEPT_EPOCHS, NextEpoch, Position, Run, Segment, Slice};
use super::quorum;
use super::ranks::Ranks;
use super::span::{Mark, Span};
use super::statement::{Certificate, Keys, Signed};
use crate::identity::PeerId;
use crate::rows::{EMPTY_ROW, HANDS_OFF, Row};

/// No more is taken while this much of the log is not stable. The longest delay for spectators, at
/// the highest tick rate, is 144,000 ticks.
const MAX_UNSTABLE_TICKS: u32 = 1 << 18;
const MAX_UNSTABLE_EPOCHS: u32 = 4 * MAX_KEPT_EPOCHS as u32;
/// In the whole log. No replay could hold more.
const MAX_COMMAND_BYTES: usize = 1 << 30;

/// The inputs that we sent as a member, for the ticks that aren't stable.
#[derive(Clone, Debug)]
pub(crate) struct Sent {
    pub id: PeerId,
    pub round: u32,
    pub from: Tick,
    pub rows: Vec<Row>,
}

/// Why a slice adds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rejection {
    /// We have all of it.
    Stale,
    /// It doesn't join our log. An honest peer with another history can send that.
    Unrelated,
    /// No honest peer sends this.
    Invalid(&'static str),
    /// These members of our last epoch vouch for inputs of ours that we never sent.
    Forged(Ranks),
}

/// What `slice` would add to `log`, of which nothing before `stable` may change.
pub(crate) fn admit<K: Keys>(
    log: &Log,
    stable: Position,
    sent: Option<&Sent>,
    slice: &Slice,
) -> Result<Addition, Rejection> {
    let last = log.last();
    let (start, run, later) = skip_known_epochs(log, slice)?;
    let floor = last.start().max(stable).tick;
    // Only a certified epoch can replace ticks that we have.
    let from = match later {
        [] => last.ticks.end(),
        _ => start.max(floor),
    };
    let overlap = last.ticks.fork(from).filter(|_| start <= from);
    let mut tail = last.with_ticks(overlap.ok_or(Rejection::Unrelated)?);
    let before = match slice.goes_on && slice.start.epoch == last.id {
        true => last.ticks.row_before(start).ok_or(Rejection::Unrelated)?,
        false => EMPTY_ROW,
    };
    append(&mut tail.ticks, (start, &before), run, log)?;
    let mut segments = vec![tail];
    for (next, certificate, run) in later {
        let parent = &segments[segments.len() - 1];
        let epoch = next
            .whole(&parent.epoch)
            .ok_or(Rejection::Invalid("an impossible epoch"))?;
        check_certificate::<K>(parent, &epoch, certificate, log)?;
        let mark = parent.ticks.last_mark();
        if (epoch.parent_end, epoch.inputs) != (parent.ticks.end(), mark.inputs) {
            return Err(Rejection::Unrelated);
        }
        let mark = Mark {
            digest: Default::default(),
            ..mark
        };
        let base = epoch.base;
        let mut next = Segment::new(epoch, base, mark, log.config.input_bytes);
        if next.hash != certificate.vote.next {
            return Err(Rejection::Invalid("a certificate for another epoch"));
        }
        next.certificate = Some(certificate.clone());
        append(&mut next.ticks, (base, &EMPTY_ROW), run, log)?;
        segments.push(next);
    }
    for (index, segment) in segments.iter().enumerate() {
        let signers = later
            .get(index)
            .map_or(0, |(_, certificate, _)| certificate.signatures.len());
        if signers < 2 && sent.is_some_and(|sent| !sent.is_kept_in(segment)) {
            let signers = later
                .first()
                .map(|(_, certificate, _)| certificate.vote.voters);
            return Err(Rejection::Forged(signers.unwrap_or_default()));
        }
    }
    for segment in segments
        .iter()
        .filter(|it| it.epoch.arrangement.is_paused())
    {
        if segment.ticks.end() > segment.epoch.base {
            return Err(Rejection::Invalid("ticks in a pause"));
        }
    }
    check_backlog(log, stable, &segments)?;
    let overlap = segments.remove(0).ticks;
    Ok(Addition { overlap, segments })
}

type Later<'a> = &'a [(NextEpoch, Certificate, Run)];

/// The slice from our last epoch on: the first tick, that epoch's run, and the later epochs.
fn skip_known_epochs<'a>(
    log: &Log,
    slice: &'a Slice,
) -> Result<(Tick, &'a Run, Later<'a>), Rejection> {
    let last = log.last();
    if slice.start.epoch == last.id {
        return Ok((slice.start.tick, &slice.first, &slice.later));
    }
    let known = log.find(slice.start.epoch).ok_or(Rejection::Unrelated)?;
    let skipped = (last.epoch.number.0 - known.epoch.number.0) as usize;
    match slice.later.get(skipped - 1..) {
        Some([(_, certificate, run), later @ ..]) if certificate.vote.next == last.hash => {
            Ok((last.epoch.base, run, later))
        }
        Some([_, ..]) => Err(Rejection::Unrelated),
        _ => Err(Rejection::Stale),
    }
}

/// Adds what `run`, which begins at `start` and follows the row `before`, has after the end of `ticks`.
fn append(
    ticks: &mut Span,
    (start, before): (Tick, &Row),
    run: &Run,
    log: &Log,
) -> Result<(), Rejection> {
    let rows = (run.rows.unpack_after(before, ticks.layout))
        .ok_or(Rejection::Invalid("malformed inputs"))?;
    if start + rows.len() as u32 > log.config.tick_limit {
        return Err(Rejection::Invalid("ticks past the round's limit"));
    }
    for (index, row) in (rows.iter().enumerate()).skip(ticks.end().since(start) as usize) {
        ticks.push(row, run.digests.get(index).copied().unwrap_or_default());
    }
    Ok(())
}

fn check_certificate<K: Keys>(
    parent: &Segment,
    epoch: &Epoch,
    certificate: &Certificate,
    log: &Log,
) -> Result<(), Rejection> {
    let require = |holds: bool, fault| holds.then_some(()).ok_or(Rejection::Invalid(fault));
    let (before, vote) = (&parent.epoch, certificate.vote);
    let goes_on = (epoch.round, epoch.base) == (before.round, epoch.parent_end);
    let starts_round = (epoch.round.checked_sub(1), epoch.base)
        == (Some(before.round), log.config.start_of(epoch.round));
    require(
        (epoch.parent, epoch.number, epoch.terms)
            == (parent.id, before.number.next(), before.terms)
            && (goes_on || starts_round)
            && epoch.is_valid(&log.config),
        "an impossible epoch",
    )?;
    let has_signed = |(rank, &signature)| {
        let signer: &PeerId = &parent.member_ids[rank];
        let signed = Signed {
            signer: *signer,
            body: vote,
            signature,
        };
        signed.verify::<K>(&before.members).is_some()
    };
    require(
        vote.attempt.epoch == parent.id
            && parent.members().includes(vote.voters)
            && vote.voters.len() == certificate.signatures.len()
            && (vote.voters.iter().zip(&certificate.signatures)).all(has_signed)
            && (certificate.goodbyes.iter()).all(|bye| bye.verify::<K>(&before.members).is_some()),
        "an epoch that its members didn't sign",
    )?;
    if epoch.branch == before.branch {
        let has_quorum = quorum::is_quorum(parent, vote.voters, &certificate.goodbyes);
        require(has_quorum, "an epoch without a quorum")
    } else {
        // Anyone may go on alone, but can take along only those who agreed to.
        let has_voted = |id| (parent.rank_of(id)).is_some_and(|rank| vote.voters.contains(rank));
        let all_agreed = (epoch.members.iter()).all(|member| has_voted(member.identity.id()));
        let carries_nobody = epoch.carried_ids().is_empty();
        require(
            all_agreed && carries_nobody,
            "a split that its members didn't sign",
        )
    }
}

fn check_backlog(log: &Log, stable: Position, added: &[Segment]) -> Result<(), Rejection> {
    let unstable = (log.segments().rev()).take_while(|segment| segment.end() > stable);
    let ticks: u64 = (unstable.chain(added))
        .map(|segment| u64::from(segment.ticks.end().since(segment.start().max(stable).tick)))
        .sum();
    let newest = added.last().map(|segment| segment.epoch.number);
    let allowed = EpochNumber(stable.epoch.0.saturating_add(MAX_UNSTABLE_EPOCHS));
    let commands: usize = (log.segments().chain(added))
        .map(|it| it.ticks.command_bytes_from(Tick(0)))
        .sum();
    match ticks > u64::from(MAX_UNSTABLE_TICKS)
        || commands > MAX_COMMAND_BYTES * usize::from(log.config.commands.is_some())
        || newest > Some(allowed)
    {
        true => Err(Rejection::Invalid("more log than can have been played")),
        false => Ok(()),
    }
}

impl Sent {
    /// Whether each input in `segment` for a seat that was ours is one that we sent.
    fn is_kept_in(&self, segment: &Segment) -> bool {
        let (epoch, ticks) = (&segment.epoch, &segment.ticks);
        let seats = epoch.seats_of(self.id);
        let is_ours = |tick: Tick, row: &Row| {
            let index = tick
                .0
                .checked_sub(self.from.0)
                .filter(|_| epoch.round == self.round);
            let sent = index.and_then(|index| self.rows.get(index as usize));
            seats.iter().all(|seat| match &epoch.seats[seat] {
                Some(occupant) if tick < occupant.first_input => {
                    row.of_seat(seat) == (HANDS_OFF, None)
                }
                _ => sent.is_some_and(|sent| sent.of_seat(seat) == row.of_seat(seat)),
            })
        };
        (ticks.start().0..)
            .zip(ticks.entries(ticks.start(), ticks.end()))
            .all(|(tick, (row, _))| is_ours(Tick(tick), &row))
    }
}
