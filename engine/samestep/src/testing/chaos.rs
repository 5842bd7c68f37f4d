//! Draws mishaps from the seed and inflicts them.

use std::time::Duration;

use samestep_core::Tick;

use super::liar::LIES_TO_MEMBERS;
use super::stage::Stage;
use crate::Error;
use crate::agreement::{CutStep, MAX_MEMBERS};
use crate::transport::Conditions;

/// What can happen in a match with chaos.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Incident {
    Crash,
    TwoCrashesAtOnce,
    /// The last packets reach only some peers, so their logs differ.
    OneWayLossThenCrash,
    Leave,
    Restart,
    Join,
    SpectatorComes,
    SpectatorGoes,
    Outage,
    /// The process stops for a while, like a hidden tab.
    Pause,
    CutLink,
    OneWayCutLink,
    /// Two halves, or as near as the number of players allows.
    Partition,
    CrashDuringCut,
    CrashAfterCalling,
    CrashWithSomeReports,
    CrashAfterVoting,
    /// One player at most, who goes on lying to the end.
    Liar,
    /// It updates 10 to 20 times a second from now on.
    SlowMachine,
    /// One player's, or everyone's.
    OutageOfAMinute,
    /// At once, or after an outage.
    NewAddress,
    /// Its uplink carries little more than its inputs, behind a long queue.
    NarrowLine,
    /// Its round trips grow by 200 to 800 ms, for good or for a while.
    FarAway,
    /// It stops for up to 0.9 s every few seconds.
    Hitches,
    /// Each step takes it twice as long as a tick lasts, for good or for a while.
    SlowSteps,
}

/// These last, so a match has fewer of them.
pub(super) const HARDSHIPS: [Incident; 8] = {
    use Incident::*;
    [
        Liar,
        SlowMachine,
        OutageOfAMinute,
        NewAddress,
        NarrowLine,
        FarAway,
        Hitches,
        SlowSteps,
    ]
};

pub(super) const INCIDENTS: [Incident; 17] = {
    use Incident::*;
    [
        Crash,
        TwoCrashesAtOnce,
        OneWayLossThenCrash,
        Leave,
        Restart,
        Join,
        SpectatorComes,
        SpectatorGoes,
        Outage,
        Pause,
        CutLink,
        OneWayCutLink,
        Partition,
        CrashDuringCut,
        CrashAfterCalling,
        CrashWithSomeReports,
        CrashAfterVoting,
    ]
};

enum FollowUp {
    Crash(usize),
    Restart(usize),
    /// It stops for this long, and again later.
    Hitch(usize, Duration),
    Recover(usize),
}

#[derive(Default)]
pub(super) struct Chaos {
    /// Latest first.
    planned: Vec<(Tick, Incident)>,
    follow_ups: Vec<(Duration, FollowUp)>,
    /// An incident that waits for its step of the next cut.
    ambush: Option<Incident>,
    /// Seats that have been handed out, as far as known.
    seats_used: u8,
    capacity: u8,
    /// What really happened, with the number of players at the time.
    pub happened: Vec<(Incident, usize)>,
}

impl Chaos {
    /// Plans up to six incidents and two hardships in the first two thirds of the round. Half the incidents follow hard on
    /// the one before, so that they meet the room while it is still recovering.
    pub fn draw(stage: &mut Stage, ticks: u32, seats_used: u8, capacity: u8) -> Self {
        let rng = &mut stage.rng;
        let (mut planned, mut tick) = (Vec::new(), 0);
        for _ in 0..=rng.below(6) {
            tick = if rng.chance(1, 2) {
                tick + rng.below(stage.rules.tick_rate() * 3 / 2)
            } else {
                rng.below(ticks / 3 * 2)
            };
            planned.push((
                Tick(tick + 1),
                INCIDENTS[rng.below(INCIDENTS.len() as u32) as usize],
            ));
        }
        for _ in 0..rng.below(3) {
            let hardship = HARDSHIPS[rng.below(HARDSHIPS.len() as u32) as usize];
            planned.push((Tick(1 + rng.below(ticks / 3 * 2)), hardship));
        }
        planned.sort_by(|a, b| b.cmp(a));
        Self {
            planned,
            seats_used,
            capacity,
            ..Self::default()
        }
    }

    /// Acts after the update of the actor `updated`.
    pub fn act(&mut self, stage: &mut Stage, updated: usize) -> Result<(), Error> {
        self.spring_ambush(stage, updated);
        while let Some((_, incident)) = self.planned.pop_if(|(tick, _)| *tick <= stage.tick()) {
            let players = stage.players().count();
            if self.inflict(incident, stage)?.is_some() {
                self.happened.push((incident, players));
            }
        }
        while let Some(index) = self.follow_ups.iter().position(|(at, _)| *at <= stage.now) {
            match self.follow_ups.remove(index).1 {
                FollowUp::Crash(actor) => _ = self.crash(stage, actor),
                FollowUp::Restart(actor) => stage.restart(actor)?,
                FollowUp::Hitch(actor, length) => self.hitch(stage, actor, length),
                FollowUp::Recover(actor) => {
                    stage.actors[actor].step_time = Duration::ZERO;
                    (stage.network)
                        .set_downlink(stage.actors[actor].address, Conditions::default());
                }
            }
        }
        Ok(())
    }

    /// Crashes an actor unless it is the last player. Half of them are restarted soon.
    fn crash(&mut self, stage: &mut Stage, actor: usize) -> Option<()> {
        let victim = &stage.actors[actor];
        (victim.session.as_ref())
            .filter(|_| !victim.was_stopped && victim.lie.is_none() && !victim.is_keeper())?;
        stage.players().find(|&other| other != actor)?;
        stage.crash(actor);
        if stage.rng.chance(1, 2) {
            self.follow_ups.push((
                stage.now + milliseconds(stage, 0, 3000),
                FollowUp::Restart(actor),
            ));
        }
        Some(())
    }

    /// Returns `None` if the incident isn't possible now, or hasn't happened yet.
    fn inflict(&mut self, incident: Incident, stage: &mut Stage) -> Result<Option<()>, Error> {
        let mut players: Vec<usize> = stage.players().collect();
        for index in 1..players.len() {
            players.swap(index, stage.rng.below(index as u32 + 1) as usize);
        }
        // Of a crowd, the few members matter most.
        if players.len() > MAX_MEMBERS && stage.rng.chance(2, 3) {
            players.sort_by_key(|&index| !stage.actors[index].is_honest_member());
        }
        let (Some(&first), second) = (players.first(), players.get(1).copied()) else {
            return Ok(None);
        };
        let duration = milliseconds(stage, 100, 4000);
        tracing::info!(?incident, first, ?second, ?duration, "inflicting");
        match (incident, second) {
            (Incident::Crash, _) => return Ok(self.crash(stage, first)),
            (Incident::TwoCrashesAtOnce, Some(second)) => {
                return Ok(self.crash(stage, first).and(self.crash(stage, second)));
            }
            (Incident::OneWayLossThenCrash, Some(_)) => {
                let lead_time = milliseconds(stage, 20, 240);
                players[1..=players.len() / 2]
                    .iter()
                    .for_each(|&deaf| stage.block(Some(first), Some(deaf), lead_time));
                self.follow_ups
                    .push((stage.now + lead_time, FollowUp::Crash(first)));
            }
            (Incident::Leave, Some(_)) => stage.leave(first),
            (Incident::Restart, Some(_)) => stage.restart(first)?,
            (Incident::Join, _) if self.seats_used < self.capacity => {
                self.seats_used += 1;
                stage.join(None, false)?;
            }
            (Incident::SpectatorComes, _) => stage.join(None, true)?,
            (Incident::SpectatorGoes, _) => {
                stage.join(None, true)?;
                self.follow_ups.push((
                    stage.now + duration,
                    FollowUp::Crash(stage.actors.len() - 1),
                ));
            }
            (Incident::Outage, Some(_)) => cut_off(stage, first, duration),
            (Incident::Pause, Some(_)) => stage.pause(first, duration),
            (Incident::CutLink, Some(second)) => cut(stage, &[first], &[second], duration),
            (Incident::OneWayCutLink, Some(second)) => {
                stage.block(Some(first), Some(second), duration)
            }
            (Incident::Partition, Some(_)) => {
                let (left, right) = players.split_at(players.len() / 2);
                let others = (0..stage.actors.len())
                    .filter(|index| !left.contains(index) && !right.contains(index));
                cut(
                    stage,
                    left,
                    &right.iter().copied().chain(others).collect::<Vec<_>>(),
                    duration,
                );
            }
            (
                Incident::CrashDuringCut
                | Incident::CrashAfterCalling
                | Incident::CrashWithSomeReports
                | Incident::CrashAfterVoting,
                Some(_),
            ) => {
                self.ambush = Some(incident);
                let causes = [Incident::Crash, Incident::Leave, Incident::Join];
                self.planned
                    .push((Tick(0), causes[stage.rng.below(3) as usize]));
                return Ok(None);
            }
            (Incident::Liar, Some(_)) if stage.actors.iter().all(|actor| actor.lie.is_none()) => {
                let lie = LIES_TO_MEMBERS[stage.rng.below(LIES_TO_MEMBERS.len() as u32) as usize];
                stage.corrupt(first, lie);
            }
            (Incident::SlowMachine, _) => {
                stage.actors[first].frame_time = milliseconds(stage, 50, 100)
            }
            (Incident::OutageOfAMinute, Some(_)) => {
                let count = if stage.rng.chance(1, 3) {
                    players.len()
                } else {
                    1
                };
                (players[..count].iter())
                    .for_each(|&player| cut_off(stage, player, Duration::from_secs(60)));
            }
            (Incident::NewAddress, Some(_)) => {
                if stage.rng.chance(1, 2) {
                    cut_off(stage, first, duration);
                }
                stage.relocate(first);
            }
            (Incident::NarrowLine, _) => {
                let bits_per_second = u64::from(stage.rules.tick_rate().max(60)) * 8000;
                let line = Conditions::default()
                    .bandwidth(bits_per_second)
                    .buffer(64_000);
                stage.network.set_uplink(stage.actors[first].address, line);
                stage.actors[first].has_narrow_line = true;
            }
            (Incident::FarAway | Incident::SlowSteps, _) => {
                let line = Conditions::default().rtt(2 * milliseconds(stage, 200, 800));
                let actor = &mut stage.actors[first];
                actor.was_disturbed = true;
                match incident {
                    Incident::FarAway => stage.network.set_downlink(actor.address, line),
                    _ => actor.step_time = Duration::from_secs(2) / stage.rules.tick_rate(),
                }
                if stage.rng.chance(1, 2) {
                    (self.follow_ups).push((stage.now + 2 * duration, FollowUp::Recover(first)));
                }
            }
            (Incident::Hitches, Some(_)) => {
                let length = milliseconds(stage, 200, 900);
                self.hitch(stage, first, length);
            }
            _ => return Ok(None),
        }
        Ok(Some(()))
    }

    fn hitch(&mut self, stage: &mut Stage, actor: usize, length: Duration) {
        // A longer pause must not be cut short.
        let is_running = stage.actors[actor].next_update < stage.now + length;
        if stage.actors[actor].session.is_some() && is_running {
            stage.pause(actor, length);
            let again_at = stage.now + milliseconds(stage, 2000, 8000);
            (self.follow_ups).push((again_at, FollowUp::Hitch(actor, length)));
        }
    }

    fn spring_ambush(&mut self, stage: &mut Stage, actor: usize) {
        let (Some(incident), Some(session)) = (self.ambush, &stage.actors[actor].session) else {
            return;
        };
        let is_time = matches!(
            (incident, session.cut_step()),
            (
                Incident::CrashDuringCut,
                CutStep::Collecting(_) | CutStep::Voted
            ) | (Incident::CrashAfterCalling, CutStep::Collecting(0))
                | (Incident::CrashWithSomeReports, CutStep::Collecting(1..))
                | (Incident::CrashAfterVoting, CutStep::Voted)
        );
        let players = stage.players().count();
        if is_time && self.crash(stage, actor).is_some() {
            // Its last words reach only some of the others.
            for other in &stage.actors {
                if stage.rng.chance(1, 2) {
                    stage
                        .network
                        .lose_in_flight(stage.actors[actor].address, other.address);
                }
            }
            self.ambush = None;
            self.happened.push((incident, players));
        }
    }
}

/// Now and then the actor pauses, goes on, changes the speed or says something, if it may.
pub(super) fn meddle(stage: &mut Stage, actor: usize) {
    let choice = stage.rng.below(40 * stage.rules.tick_rate());
    if let Some(session) = &mut stage.actors[actor].session {
        _ = match choice {
            0 => session.pause(),
            1..=3 => session.set_speed(50 * choice),
            4..=40 => session.resume(),
            41..=50 => session.say("hello"),
            _ => Ok(()),
        };
    }
}

fn cut_off(stage: &mut Stage, actor: usize, duration: Duration) {
    stage.block(Some(actor), None, duration);
    stage.block(None, Some(actor), duration);
}

fn cut(stage: &mut Stage, left: &[usize], right: &[usize], duration: Duration) {
    for (&one, &other) in left
        .iter()
        .flat_map(|one| right.iter().map(move |other| (one, other)))
    {
        stage.block(Some(one), Some(other), duration);
        stage.block(Some(other), Some(one), duration);
    }
}

fn milliseconds(stage: &mut Stage, least: u32, most: u32) -> Duration {
    Duration::from_millis((least + stage.rng.below(most - least)).into())
}
