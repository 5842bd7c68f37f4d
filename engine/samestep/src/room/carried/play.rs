//! A carried peer's work in a round: keep the members' time, read inputs early enough for the
//! carrier, see whether they counted, and predict.

use std::time::Duration;

use samestep_core::Tick;

use super::members::Members;
use crate::Netcode;
use crate::agreement::Log;
use crate::clock::{self, Clock, SUBTICKS};
use crate::identity::PeerId;
use crate::net::{MAX_STATUS_BYTES, StatusBytes};
use crate::options::MAX_LATENCY_TICKS;
use crate::rollback::MAX_DEPTH_TICKS;
use crate::room::controls::{Controls, Frame};
use crate::room::handover::{Handover, InputQueue};
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::Message;
use crate::room::outbox::{MAX_SMALL_BYTES, MAX_TRANSFER_TIME};
use crate::room::output::Output;
use crate::room::pacing::{self, Lead};
use crate::room::prediction::Prediction;
use crate::room::status::Status;
use crate::room::step_budget::LONGEST_UPDATE;
use crate::rows::{EMPTY_ROW, HANDS_OFF, Layout, Row};
use crate::seats::SeatSet;
use crate::timeline::Rules;

/// Further from the members' clocks than this, ours jumps or stops. Nobody waits for it.
const MAX_DRIFT: Duration = Duration::from_millis(100);
/// How far the clock follows the members' beyond the log.
const MAX_AHEAD_TICKS: u32 = 2048;
const MAX_DELAY_TICKS: u32 = 3 * MAX_LATENCY_TICKS;
/// The most that missed ticks add to the delay, and how often a tick is taken off that again.
const MAX_MARGIN: Duration = Duration::from_millis(200);
const EASE_AFTER: Duration = Duration::from_secs(2);
/// Inputs that miss their ticks for this long are trouble, and for that long the carrier's fault.
const MISSING_TIME: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(3)];

pub(super) struct Play {
    rules: &'static Rules,
    round: u32,
    /// At the room's speed.
    tick_rate: u32,
    seats: SeatSet,
    tick: Tick,
    clock: Clock,
    lead: Lead,
    pub countdown: Duration,
    /// Ours, for the ticks that have not been compared with the log.
    inputs: InputQueue,
    last_row: Row,
    compared: Tick,
    /// Where the log was when it last showed one of our commands.
    commands_moved_at: Tick,
    /// The inputs that have been replaced since one last showed that it counted.
    misses: u32,
    /// The ticks of delay that misses have added, and when that last changed.
    margin: (u32, Duration),
    /// The first tick that was read with that margin.
    margin_from: Tick,
    /// The longest of the recent gaps between updates.
    frame_time: Duration,
    delay: u32,
    prediction: Prediction,
    controls: Controls,
    /// Whether there is an input that no packet has carried yet.
    pub has_news: bool,
}

impl Play {
    pub fn new(handover: Handover, history: &History) -> Self {
        Self {
            rules: history.rules,
            tick_rate: history.tick_rate(),
            round: handover.round,
            seats: (history.log.last().epoch.players_of(history.owner.id)).collect(),
            tick: handover.tick,
            clock: Clock::new(history.tick_rate()),
            lead: Lead::default(),
            countdown: handover.countdown,
            last_row: handover
                .inputs
                .iter()
                .last()
                .map_or(EMPTY_ROW, |(_, row)| row.clone()),
            compared: history.log.end().tick,
            commands_moved_at: history.log.end().tick,
            margin_from: handover.inputs.end(),
            inputs: handover.inputs,
            misses: 0,
            margin: (0, history.now),
            frame_time: Duration::ZERO,
            delay: 0,
            prediction: Prediction::default(),
            controls: Controls::new(history.rules),
            has_news: false,
        }
    }

    pub fn hand_over(&mut self) -> Handover {
        Handover {
            round: self.round,
            tick: self.tick,
            countdown: self.countdown,
            inputs: std::mem::take(&mut self.inputs),
        }
    }

    /// Goes on in the log's last epoch, or from another state.
    pub fn enter(&mut self, history: &History) {
        let round = history.log.last().epoch.round;
        if round != self.round {
            let tick = history.log.config.start_of(round);
            let start = Handover {
                round,
                tick,
                countdown: history.terms.countdown(),
                inputs: InputQueue::new(tick, std::iter::empty()),
            };
            *self = Self {
                margin: self.margin,
                compared: tick,
                ..Self::new(start, history)
            };
        }
        self.tick_rate = history.tick_rate();
        self.clock.set_rate(self.tick_rate);
        self.prediction.reset();
    }

    pub fn fraction(&self, shown: Tick) -> f32 {
        match shown < self.tick {
            true => 1.0,
            false => self.clock.fraction(),
        }
    }

    pub fn is_missing_ticks(&self) -> bool {
        self.misses >= clock::ticks(MISSING_TIME[0], self.tick_rate).max(2)
    }

    /// Holds the new part of the log against our inputs. Returns a carrier that has put anything but
    /// a stand-in in their place, or has let none count for long. The same goes for our commands.
    pub fn compare_with_log(&mut self, history: &History, out: &mut Output) -> Option<PeerId> {
        let (log, mut culprit) = (&history.log, None);
        for tick in (self.compared.0..log.end().tick.0).map(Tick) {
            let Some((row, segment)) = log.row(self.round, tick) else {
                continue;
            };
            let before = log.row(self.round, tick - 1).filter(|_| tick > Tick(0));
            let before = before.map_or(EMPTY_ROW, |(row, _)| row);
            let (mut has_missed, carrier) = (false, segment.epoch.carrier_of(history.owner.id));
            for seat in self.seats.iter() {
                if let Some(parcel) = row.parcel(seat).filter(|_| carrier.is_some()) {
                    match out.outbox.place((seat, tick), parcel) {
                        true => self.commands_moved_at = tick,
                        false => culprit = carrier,
                    }
                }
                let sent = self.inputs.get(tick).map(|sent| sent[seat]);
                let is_stand_in =
                    [HANDS_OFF, self.controls.stand_in(before[seat])].contains(&row[seat]);
                match (sent == Some(row[seat]), is_stand_in) {
                    (true, true) => {}
                    (true, false) => self.misses = 0,
                    (false, true) => has_missed |= sent.is_some(),
                    (false, false) => culprit = carrier,
                }
            }
            self.misses += u32::from(has_missed);
            if has_missed && tick >= self.margin_from {
                let most = clock::ticks(MAX_MARGIN, self.tick_rate);
                self.margin = ((self.margin.0 + 1).min(most), history.now);
                self.margin_from = self.inputs.end();
            }
            if self.misses >= clock::ticks(MISSING_TIME[1], self.tick_rate) {
                (self.misses, culprit) = (0, carrier);
            }
        }
        // A player who has let go of the controls has nothing to show that they count.
        if history.now >= self.margin.1 + EASE_AFTER {
            self.margin = (self.margin.0.saturating_sub(1), history.now);
            self.misses = 0;
        }
        self.compared = log.end().tick;
        self.inputs.forget_before(self.compared);
        let carrier = log.last().epoch.carrier_of(history.owner.id);
        culprit.or(carrier.filter(|_| self.is_command_overdue(history, out)))
    }

    fn is_command_overdue(&self, history: &History, out: &Output) -> bool {
        let waiting = history
            .log
            .config
            .commands
            .zip(out.outbox.longest_waiting());
        waiting.is_some_and(|(rate, (meant_for, parcel))| {
            // It goes to the carrier, and from there to the other members.
            let transfers = 2 * MAX_TRANSFER_TIME * u32::from(parcel.bytes.len() > MAX_SMALL_BYTES);
            let patience =
                clock::ticks(MISSING_TIME[1] + transfers, self.tick_rate) + rate.ticks_for(parcel);
            self.compared.since(meant_for.max(self.commands_moved_at)) > patience
        })
    }

    /// Runs the clock in step with the members'.
    pub fn run_clock(
        &mut self,
        frame: &Frame<'_>,
        members: &Members,
        history: &History,
        mesh: &Mesh,
    ) {
        let end = history.log.end().tick;
        if history.is_paused() {
            (self.tick, self.clock, self.lead) = (end, Clock::new(self.tick_rate), Lead::default());
            return;
        }
        self.tick = self.tick.max(end);
        self.countdown = self.countdown.saturating_sub(frame.elapsed);
        let Some(theirs) = members.clock(self.round, history, mesh) else {
            return;
        };
        let is_counting_down = theirs <= history.log.config.end_of_countdown(self.round);
        self.countdown *= u32::from(is_counting_down);
        let drift = clock::subticks(MAX_DRIFT, self.tick_rate).max(2 * SUBTICKS);
        let speed = pacing::speed(self.lead.subticks().into_iter(), false);
        if self.clock.position(self.tick) < theirs + drift * i64::from(!is_counting_down) {
            self.clock.run(frame.elapsed, speed);
            self.lead.discount(frame.elapsed, self.tick_rate, speed);
        }
        let lead = theirs - self.clock.position(self.tick);
        if lead > drift {
            self.tick += (lead / SUBTICKS).min(MAX_AHEAD_TICKS.into()) as u32;
            self.lead = Lead::default();
        } else {
            self.lead.add_sample(lead.max(-drift));
        }
        while self.clock.is_due() {
            self.clock.take_tick();
            self.tick += 1;
        }
        self.tick = self.tick.min(end + MAX_AHEAD_TICKS);
    }

    /// Fills our queue as far ahead as the carrier needs it. Controls are read only for the ticks
    /// that an input can still reach it in time for.
    pub fn read_inputs(
        &mut self,
        frame: &mut Frame<'_>,
        members: &Members,
        history: &History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) {
        let Some(link) = members.donor().and_then(|id| mesh.net.link(id)) else {
            return;
        };
        let (status, estimate) = (&link.peer.status, link.estimate);
        let ticks = |duration| clock::ticks(duration, self.tick_rate);
        self.frame_time = (self.frame_time.saturating_sub(frame.elapsed / 16))
            .max(frame.real * u32::from(frame.real <= 2 * LONGEST_UPDATE));
        // The carrier closes our ticks as it reads its own inputs, which is ahead of its clock.
        let its_delay = (status
            .rows_start
            .since(Tick((status.clock() / SUBTICKS) as u32)))
        .min(MAX_LATENCY_TICKS + 1)
            * u32::from(status.carrier.is_some());
        let least = its_delay + ticks(estimate.rtt() / 2);
        let wanted = its_delay
            + ticks(estimate.rtt() / 2 + 2 * estimate.jitter() + self.frame_time)
            + estimate.loss_percent().div_ceil(10).min(3)
            + self.margin.0;
        let wanted =
            (wanted.max(frame.choices.latency.input_delay.unwrap_or(0))).min(MAX_DELAY_TICKS);
        // It would otherwise go up and down with every rounding.
        self.delay = self.delay.clamp(wanted, wanted + 1);
        let stats = &mut out.meter.stats;
        (stats.ping, stats.input_delay) = (estimate.rtt(), self.delay);
        stats.prediction_window = MAX_DEPTH_TICKS - 1;
        if history.round() != self.round || history.is_over() || history.is_paused() {
            return;
        }
        while self.inputs.end() <= self.tick + self.delay {
            let tick = self.inputs.end();
            for seat in self.seats.iter() {
                self.last_row[seat] = match tick + 1 < self.tick + least.min(self.delay) {
                    true => self.controls.stand_in(self.last_row[seat]),
                    false => self.controls.read((seat, tick), frame, history, out),
                };
            }
            self.submit(tick, history, mesh, out);
            self.inputs.push(self.last_row.clone());
            self.has_news = true;
        }
    }

    /// Sends our carrier the commands that go with the inputs of `tick`.
    fn submit(&self, tick: Tick, history: &History, mesh: &mut Mesh, out: &mut Output) {
        let epoch = &history.log.last().epoch;
        for seat in self
            .seats
            .iter()
            .filter(|_| history.rules.command.is_some())
        {
            let Some(carrier) = epoch.carrier_of(history.owner.id) else {
                return;
            };
            for submission in out.outbox.hand_over((seat, tick), epoch) {
                mesh.send(carrier, Message::Submit(submission));
            }
        }
    }

    /// Brings the view up to the clock.
    pub fn predict(&mut self, frame: &Frame<'_>, history: &mut History, out: &mut Output) {
        let end = history.log.end().tick;
        let target = (self.tick.min(end + (MAX_DEPTH_TICKS - 1))).min(self.inputs.end());
        let predicts = history.terms.netcode == Netcode::Rollback
            && frame.shows_predictions
            && history.simulated == history.log.end()
            && !history.is_over()
            && !history.is_muted();
        if !predicts {
            return self.prediction.stop(history);
        }
        let (round, seats, inputs) = (self.round, self.seats, &self.inputs);
        let known = |log: &Log, seat, tick| {
            let own = || Some(inputs.get(tick).filter(|_| seats.contains(seat))?[seat]);
            log.input(round, (seat, tick)).or_else(own)
        };
        let commands = out.outbox.unplaced(end..target);
        self.prediction
            .run(target, (seats, commands), known, history, out);
    }

    /// Completes `status` for a member that last sent us `theirs`.
    pub fn address(&self, status: &mut Status, theirs: &Status) {
        status.set_clock(self.clock.position(self.tick));
        (status.seats, status.ack) = (self.seats, status.end.tick);
        let acked = Some(theirs.ack).filter(|_| theirs.round == status.round);
        status.rows_start = status.within_reach(acked.unwrap_or_default().max(status.end.tick));
    }

    pub fn write_rows(&self, status: &Status, out: &mut StatusBytes) {
        let rows = (0..2 * MAX_DELAY_TICKS)
            .take_while(|_| !status.seats.is_empty())
            .map_while(|ahead| self.inputs.get(status.rows_start + ahead));
        let layout = Layout {
            seats: status.seats,
            input_bytes: self.rules.input_bytes(),
        };
        layout.write(rows, &mut out.news, MAX_STATUS_BYTES);
    }
}
