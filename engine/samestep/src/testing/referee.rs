//! Judges a finished simulation by what the peers told their programs and wrote to their recordings.

use std::collections::BTreeMap;
use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use super::stage::{Actor, Stage};
use crate::replay::{Replay, ReplayError, Rerun};
use crate::timeline::{Digest, Rules};
use crate::{Desync, Error, Notice, Outcome, RosterChange};

/// A peer that has had a player of its match in reach for this long must be back in. After half of
/// it, it must not give up.
const RECOVERY_TIME: Duration = Duration::from_secs(10);

/// The digest of each tick that some peer recorded, by branch and round seed.
type Records = BTreeMap<(u32, u64), BTreeMap<Tick, Digest>>;

/// Returns the first broken promise.
pub(super) fn judge(stage: &Stage) -> Result<(), String> {
    let (mut records, mut results) = (Records::new(), BTreeMap::new());
    // An altered state that wins a tie, or has nobody to differ from, becomes the match's. No
    // offline run can agree with that.
    let reported = || stage.actors.iter().flat_map(|actor| &actor.journal.desyncs);
    let was_blamed = |&(seat, tick): &(WideSeat, Tick)| {
        reported().any(|desync| desync.tick == tick && desync.wide_seats.contains(&seat))
    };
    let fault_prevailed = !stage.planted.iter().all(was_blamed);
    for (index, actor) in (stage.actors.iter().enumerate()).filter(|(_, actor)| actor.lie.is_none())
    {
        let seat = actor
            .journal
            .seat
            .map_or("no seat".to_owned(), |seat| format!("seat {seat}"));
        judge_desyncs(stage, actor)
            .and_then(|()| judge_fate(stage, actor))
            .and_then(|()| {
                if fault_prevailed {
                    Ok(())
                } else {
                    judge_recordings(
                        stage.rules,
                        actor,
                        stage.honest().count() < stage.actors.len(),
                        &mut records,
                    )
                }
            })
            .and_then(|()| judge_results(actor, &mut results))
            .map_err(|cause| format!("peer {index} ({seat}) {cause}"))?;
    }
    Ok(())
}

/// Each desync must have been planted, and be reported with the very field that was altered.
fn judge_desyncs(stage: &Stage, actor: &Actor) -> Result<(), String> {
    let journal = &actor.journal;
    let is_planted = |desync: &Desync| {
        let mut ticks = stage.planted.iter().map(|&(_, tick)| tick);
        ticks.any(|tick| tick == desync.tick || is_first_comparison(stage, desync, tick))
    };
    // Of two players, a liar can't be told from its victim.
    let is_a_lie = |desync: &Desync| {
        let liar = stage.actors.iter().find(|actor| actor.lie.is_some());
        liar.is_some_and(|liar| {
            desync.wide_seats[..] == *liar.journal.seat.as_slice()
                || stage.honest().any(|it| it.was_alone_with_liar)
        })
    };
    if let Some(desync) =
        (journal.desyncs.iter()).find(|desync| !is_planted(desync) && !is_a_lie(desync))
    {
        return Err(format!("reported a {desync}"));
    }
    // Any other mishap, or a second desync, may rightly take a desync's place or hide its fields.
    let is_calm = stage.actors.len() > 1
        && stage.actors.iter().all(|actor| {
            !actor.was_stopped
                && !actor.was_disturbed
                && actor.lie.is_none()
                && actor.began_at.is_zero()
        });
    let ([(seat, tick)], true) = (&stage.planted[..], is_calm) else {
        return Ok(());
    };
    let Some(altered) = journal
        .tapes
        .all()
        .pop()
        .and_then(|tape| altered_fields(stage.rules, tape, *tick))
    else {
        return Ok(());
    };
    let paths = |desync: &Desync| {
        desync
            .fields
            .iter()
            .map(|field| field.path.clone())
            .collect::<Vec<_>>()
    };
    // A carried peer finds its own desync, and hears of no other.
    let is_culprit = journal.seat == Some(*seat);
    let is_culprit_carried =
        (stage.holder(*seat)).is_some_and(|it| !stage.actors[it].journal.was_member);
    match &journal.desyncs[..] {
        [] if altered.is_empty()
            || (!is_culprit && (is_culprit_carried || !journal.was_member)) =>
        {
            Ok(())
        }
        [desync] if paths(desync) == altered && desync.wide_seats == [*seat] => Ok(()),
        reported => Err(format!(
            "was to report {altered:?} of seat {seat} on tick {tick}, and reported {reported:?}"
        )),
    }
}

/// A peer that is alone when its state is altered can't tell until it shares a tick with a newcomer.
fn is_first_comparison(stage: &Stage, desync: &Desync, altered_at: Tick) -> bool {
    let journals = || stage.actors.iter().map(|actor| &actor.journal);
    let mut reported = journals().flat_map(|journal| &journal.desyncs);
    let mut changes = journals().flat_map(|journal| &journal.roster_changes);
    reported.all(|other| other.tick == desync.tick)
        && changes.any(|&(tick, seat, change)| {
            matches!(change, RosterChange::Joined | RosterChange::Back)
                && desync.wide_seats == [seat]
                && altered_at <= tick
                && tick + 1 == desync.tick
        })
}

/// The fields that a fault on `tick` alters, worked out offline. `None` if the round ends before.
fn altered_fields(rules: &'static Rules, tape: Vec<u8>, tick: Tick) -> Option<Vec<String>> {
    let replay = Replay::from_bytes(tape).ok()?;
    let [sound, altered] = [None, Some(tick)].map(|fault| {
        let mut rerun = Rerun::new(rules, &replay).ok()?;
        rerun.timeline.plant_fault(fault);
        while rerun.timeline.tick() + 1 < tick {
            rerun.step(false).ok().filter(|&has_stepped| has_stepped)?;
        }
        // The recording holds only one of the two states.
        let _ = rerun.step(false);
        Some(rerun.timeline).filter(|timeline| timeline.tick() == tick)
    });
    let fields = sound?.confirmed().differences(altered?.confirmed());
    Some(fields.into_iter().map(|field| field.path).collect())
}

/// Each excuse here is one of the limits in docs/protocol.md.
fn judge_fate(stage: &Stage, actor: &Actor) -> Result<(), String> {
    let (journal, shut_out) = (&actor.journal, actor.shut_out);
    match &journal.error {
        Some(
            Error::NoAnswer
            | Error::MatchOver
            | Error::ConnectionLost
            | Error::ServerLost
            | Error::Suspended,
        ) if shut_out.at_close < RECOVERY_TIME / 2 => {}
        Some(Error::Desync(_)) if !stage.planted.is_empty() => {}
        Some(error) => return Err(format!("failed: {error}")),
        None if !actor.was_stopped && !has_finished(actor) => {
            return Err("closed without finishing".to_owned());
        }
        None => {}
    }
    if shut_out.at_split >= RECOVERY_TIME / 2 {
        return Err("went on alone although the others were in reach".to_owned());
    }
    if shut_out.longest >= RECOVERY_TIME {
        return Err("wasn't let in although the others were in reach".to_owned());
    }
    let is_spared = |actor: &Actor| !actor.was_disturbed && !actor.was_alone_with_liar;
    let is_wide = usize::from(stage.rules.seats()) > samestep_core::MAX_SEATS;
    let was_swamped = is_wide && actor.has_narrow_line && journal.was_member;
    if journal.drops > actor.orphaned
        && !was_swamped
        && !actor.was_alone_with_liar
        && stage.actors.iter().all(|actor| !actor.was_disturbed)
    {
        return Err("was dropped and lost confirmed ticks, although no link was cut".to_owned());
    }
    let got_further = |other: &Actor| {
        // Only a player is called back.
        (journal.seat.is_some() || actor.acquaintances.contains(&other.address))
            && is_spared(other)
            && has_finished(other)
            && (other.journal.seat.is_some() || other.is_keeper())
            && other.journal.branch == 0
    };
    let is_there = journal.starts > 0 && !actor.was_stopped && is_spared(actor);
    if is_there
        && stage.planted.is_empty()
        && stage.honest().any(got_further)
        && (!has_finished(actor) || journal.branch != 0)
    {
        return Err("missed the result of players that it could always reach".to_owned());
    }
    if let Some(tick) = journal.mishandled_event {
        return Err(format!("announced or ended an event of tick {tick} twice"));
    }
    if !journal.open_events.is_empty() {
        return Err("never ended a predicted event".to_owned());
    }
    Ok(())
}

fn has_finished(actor: &Actor) -> bool {
    actor
        .journal
        .results
        .last()
        .is_some_and(|result| result.is_last)
}

/// `results` holds the checksum of each round that some peer finished, by branch.
fn judge_results(actor: &Actor, results: &mut BTreeMap<(u32, u32), u64>) -> Result<(), String> {
    match actor.journal.results.last() {
        Some(last)
            if *results
                .entry((actor.journal.branch, last.round))
                .or_insert(last.outcome.checksum)
                != last.outcome.checksum =>
        {
            Err(format!(
                "finished round {} with another checksum than an earlier peer",
                last.round
            ))
        }
        _ => Ok(()),
    }
}

/// Runs each recording offline, and holds it against the peer's own account and the others' recordings.
fn judge_recordings(
    rules: &'static Rules,
    actor: &Actor,
    was_lied_to: bool,
    records: &mut Records,
) -> Result<(), String> {
    let journal = &actor.journal;
    let unreadable = |error: ReplayError| format!("made a bad recording: {error}");
    let (tapes, mut events, mut outcomes) =
        (journal.tapes.all(), Vec::new(), Vec::<Outcome>::new());
    // A liar can have confirmed ticks taken back, whose events were announced. So can being carried.
    let is_unbroken = !was_lied_to
        && journal.drops == 0
        && !journal.was_carried
        && journal.desyncs.is_empty()
        && tapes.len() <= journal.starts;
    let mut recorded_from = None;
    for (tape, &branch) in tapes.into_iter().zip(&journal.tape_branches) {
        let replay = Replay::from_bytes(tape).map_err(unreadable)?;
        let record = records.entry((branch, replay.info().seed)).or_default();
        let mut rerun = Rerun::new(rules, &replay).map_err(unreadable)?;
        recorded_from.get_or_insert(rerun.timeline.tick());
        while rerun.step(false).map_err(unreadable)? {
            let (tick, digest) = (rerun.timeline.tick(), rerun.timeline.digest());
            if *record.entry(tick).or_insert(digest) != digest {
                return Err(format!(
                    "recorded another history than an earlier peer, from tick {tick}"
                ));
            }
            while let Some(Notice::Event(event)) = rerun.notices.pop() {
                events.push((event.tick, event.value));
            }
        }
        outcomes.extend(replay.info().outcome.clone());
    }
    if !journal
        .results
        .iter()
        .map(|result| &result.outcome)
        .eq(&outcomes)
    {
        return Err("announced other results than it recorded".to_owned());
    }
    // An applicant that had to start over records from its last snapshot.
    let unrecorded = (journal.confirmed_events.iter().take(journal.early_events))
        .take_while(|&&(tick, _)| Some(tick) < recorded_from);
    let confirmed = &journal.confirmed_events[unrecorded.count()..];
    let events_match = if has_finished(actor) {
        confirmed == events
    } else {
        confirmed.starts_with(&events)
    };
    if is_unbroken && !events_match {
        return Err("confirmed other events than an offline run".to_owned());
    }
    Ok(())
}
