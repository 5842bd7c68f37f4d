//! A member's work in a round: read inputs, exchange them, confirm ticks and predict the rest.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use super::dispatch::Dispatcher;
use super::remote::Remote;
use super::tracks::{MAX_AHEAD_TICKS, Tracks};
use crate::agreement::Log;
use crate::clock::{self, Clock};
use crate::net::{MAX_STATUS_BYTES, StatusBytes};
use crate::rollback::MAX_DEPTH_TICKS;
use crate::room::controls::{Controls, Frame};
use crate::room::handover::{Handover, InputQueue};
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::output::Output;
use crate::room::pacing::{self, FixedLatency, Latency};
use crate::room::parcels::{Numbers, Parcels, REMEMBERED};
use crate::room::prediction::Prediction;
use crate::room::status::Status;
use crate::rows::{Layout, Packed, Row, cost};
use crate::seats::SeatSet;
use crate::timeline::Rules;
use crate::{Error, Netcode};

/// The most lost time that the clock makes up for by sprinting.
const MAX_LOST_TIME: Duration = Duration::from_secs(10);
/// A report holds the commands that aren't stable, and ours that aren't confirmed. Past this much of
/// the first no tick is confirmed, and past this much of the second no command gets a tick.
const MAX_UNSTABLE_COMMAND_BYTES: usize = 1 << 20;
const MAX_UNCONFIRMED_COMMAND_BYTES: usize = 1 << 19;

pub(super) struct Play {
    rules: &'static Rules,
    round: u32,
    /// At the room's speed.
    tick_rate: u32,
    /// The ticks that the clock has counted. The log ends at or before it.
    pub tick: Tick,
    clock: Clock,
    /// How far the clock has fallen behind real time.
    lost_time: Duration,
    /// How much longer the clock waits on the first tick.
    pub countdown: Duration,
    latency: Latency,
    tracks: Tracks,
    pub dispatcher: Dispatcher,
    own_seats: SeatSet,
    prediction: Prediction,
    controls: Controls,
    /// Whether there is an input that no packet has carried yet.
    pub has_news: bool,
    /// Whether a tick was due in the last update, and couldn't be taken.
    pub is_stalled: bool,
    /// Whether ticks are predicted but not confirmed, because of a cut.
    pub is_frozen: bool,
    /// Whether our state is known to be wrong. The others need our inputs even if it says that the
    /// round is over.
    pub is_repairing: bool,
}

impl Play {
    pub fn new(round: u32, countdown: Duration, history: &History) -> Self {
        Self {
            rules: history.rules,
            tick_rate: history.tick_rate(),
            round,
            tick: Tick(0),
            clock: Clock::new(history.tick_rate()),
            lost_time: MAX_LOST_TIME,
            countdown,
            latency: Latency::default(),
            tracks: Tracks::new(history.rules.seat_count),
            dispatcher: Dispatcher::default(),
            own_seats: SeatSet::default(),
            prediction: Prediction::default(),
            controls: Controls::new(history.rules),
            has_news: false,
            is_stalled: false,
            is_frozen: false,
            is_repairing: false,
        }
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    /// Goes on in the log's last epoch.
    pub fn enter(&mut self, history: &History, own_rank: usize) {
        let segment = history.log.last();
        self.tracks.enter(&history.log, own_rank);
        self.dispatcher.enter(&segment.epoch, history.owner.id);
        self.tick_rate = history.tick_rate();
        self.clock.set_rate(self.tick_rate);
        self.own_seats = segment.seats_of(own_rank);
        self.tick = self.tick.max(segment.ticks.end());
        self.prediction.reset();
    }

    /// Goes on from where this peer was while it was carried.
    pub fn take_over(&mut self, handover: &Handover, history: &History) {
        if handover.round == self.round {
            let furthest = history.log.end().tick + (MAX_DEPTH_TICKS - 1);
            self.tick = self.tick.max(handover.tick.min(furthest));
            self.countdown = handover.countdown;
            self.offer(self.own_seats, &handover.inputs);
        }
    }

    pub fn hand_over(&self, history: &History) -> Handover {
        let end = history.log.end().tick;
        Handover {
            round: self.round,
            tick: self.tick,
            countdown: self.countdown,
            inputs: InputQueue::new(end, self.own_rows(end)),
        }
    }

    /// Takes the inputs that the player of `seats` read while it was carried.
    pub fn offer(&mut self, seats: SeatSet, inputs: &InputQueue) {
        for (tick, row) in inputs.iter().take(MAX_AHEAD_TICKS as usize) {
            (seats.iter()).for_each(|seat| self.tracks.offer(seat, tick, row[seat]));
        }
    }

    /// Where the view is between its two states, given the tick that it shows.
    pub fn fraction(&self, shown: Tick) -> f32 {
        if shown < self.tick {
            1.0
        } else {
            self.clock.fraction()
        }
    }

    /// Whether the log can't grow for lack of an input from one of `seats`.
    pub fn waits_for(&self, seats: SeatSet, history: &History) -> bool {
        let is_lacking = |next| next <= history.log.end().tick && next < self.tick;
        self.is_running(history)
            && !history.is_paused()
            && self.tracks.next(seats).is_some_and(is_lacking)
    }

    /// Whether the inputs of `seats` have used up most of the prediction window.
    pub fn is_far_behind(&self, seats: SeatSet) -> bool {
        2 * self.lateness(seats) > self.latency.window
    }

    /// How many ticks the clock has counted for which an input of `seats` is missing.
    pub fn lateness(&self, seats: SeatSet) -> u32 {
        (self.tracks.next(seats)).map_or(0, |next| self.tick.since(next))
    }

    fn is_running(&self, history: &History) -> bool {
        !history.is_over()
            || (self.is_repairing && history.log.end().tick < history.terms.tick_limit)
    }

    pub fn is_about_this_round(&self, status: &Status) -> bool {
        // A peer that was carried goes on saying so until it learns that it is a member.
        (status.stance.is_member() || status.stance.is_carried())
            && status.round == self.round as u8
    }

    /// Our own seats' inputs from `from` on, as far as they have been read.
    pub fn own_rows(&self, from: Tick) -> impl Iterator<Item = Row> {
        (0..MAX_AHEAD_TICKS).map_while(move |ahead| self.tracks.row(self.own_seats, from + ahead))
    }

    /// Takes a member's input rows, for the `seats` that we take from it. Returns whether one of them
    /// names a parcel that has yet to come.
    pub fn receive(
        &mut self,
        (seats, status, mut rows): (SeatSet, &Status, &[u8]),
        parcels: &Parcels,
        log: &Log,
    ) -> bool {
        let (mut tick, horizon) = (status.rows_start, log.end().tick + MAX_AHEAD_TICKS);
        let layout = Layout {
            seats: status.seats,
            input_bytes: self.rules.input_bytes(),
        };
        let seats = (seats.iter())
            .filter(|&seat| status.seats.contains(seat))
            .collect();
        // Rows come again until they are acknowledged, so most are here already.
        let (Some(first_lacking), Ok(numbers)) =
            (self.tracks.next(seats), Numbers::read(&mut rows))
        else {
            return false;
        };
        let mut is_lacking = false;
        // The rows before a malformed one are as good as any.
        let _ = layout.read(rows, MAX_AHEAD_TICKS, |row| {
            for seat in seats
                .iter()
                .take_while(|_| (first_lacking..horizon).contains(&tick))
            {
                let number = numbers.get(tick.since(status.rows_start), seat);
                match number.map(|number| parcels.get(number).zip(log.config.commands)) {
                    None => self.tracks.offer(seat, tick, row[seat]),
                    Some(Some((parcel, rate))) => {
                        _ = self
                            .tracks
                            .offer_with((seat, tick), row[seat], parcel, rate)
                    }
                    Some(None) => is_lacking = true,
                }
            }
            tick += 1;
        });
        is_lacking
    }

    /// Sends `remote` the parcels in the rows of `seats` that it has yet to acknowledge.
    pub fn send_parcels(&self, remote: &Remote, seats: SeatSet, log: &Log, mesh: &mut Mesh) {
        let (mut count, mut bytes) = (0, 0);
        let from = remote.acked.max(log.end().tick - MAX_AHEAD_TICKS / 2);
        for tick in (from.0..self.tracks.next(seats).unwrap_or(from).0).map(Tick) {
            for (_, parcel) in self
                .tracks
                .commands(tick)
                .filter(|(seat, _)| seats.contains(*seat))
            {
                (count, bytes) = (count + 1, bytes + cost(parcel));
                mesh.send_parcel(remote.id, parcel);
            }
            // Later ones must not push these out.
            if 2 * count > REMEMBERED.parcels || 2 * bytes > REMEMBERED.bytes {
                return;
            }
        }
    }

    /// Completes `status` for a member that sends us `their_seats`, and has ours up to `acked`.
    pub fn address(&self, status: &mut Status, their_seats: SeatSet, acked: Tick) {
        status.set_clock(self.clock.position(self.tick));
        status.ack = self.tracks.next(their_seats).unwrap_or(status.end.tick);
        status.rows_start = status.within_reach(acked);
    }

    /// Completes `status` for a carried peer, whose inputs we have up to `ack`.
    pub fn address_carried(&self, status: &mut Status, ack: Tick) {
        status.set_clock(self.clock.position(self.tick));
        (status.ack, status.rows_start) = (ack, self.tick + self.latency.delay + 1);
    }

    /// Writes the rows that `status` announces, each as `filter` lets it through.
    pub fn write_rows(
        &self,
        (status, parcels): (&Status, &Parcels),
        mut filter: impl FnMut(Tick, Row) -> Option<Row>,
        out: &mut StatusBytes,
    ) {
        // Another member's inputs that came after its report must not reach one that still confirms.
        let is_held =
            self.is_frozen && !status.stance.is_frozen() && status.seats != self.own_seats;
        let rows = (0..MAX_AHEAD_TICKS)
            .map(|ahead| status.rows_start + ahead)
            .take_while(|&tick| {
                status.seats != SeatSet::default() && (!is_held || tick < status.end.tick)
            })
            .map_while(|tick| Some((tick, self.tracks.row(status.seats, tick)?)));
        let count = match self.rules.command.is_some() {
            true => parcels.write_numbers(rows.clone().map(|(_, row)| row), &mut out.news),
            false => usize::MAX,
        };
        let rows = rows.take(count).map_while(|(tick, row)| filter(tick, row));
        Layout {
            seats: status.seats,
            input_bytes: self.rules.input_bytes(),
        }
        .write(rows, &mut out.news, MAX_STATUS_BYTES);
    }

    /// Runs the ticks that are due. `carried` gives what the players of carried seats have sent.
    pub fn run(
        &mut self,
        frame: &mut Frame<'_>,
        remotes: &mut [Remote],
        carried: &dyn Fn(WideSeat, Tick) -> Option<Packed>,
        history: &mut History,
        out: &mut Output,
    ) -> Result<(), Error> {
        if history.is_paused() {
            (self.tick, self.clock, self.is_stalled) =
                (history.log.end().tick, Clock::new(self.tick_rate), false);
            (remotes.iter_mut())
                .for_each(|remote| (remote.lead, remote.clock) = Default::default());
            self.prediction.stop(history);
            return Ok(());
        }
        let elapsed = self.count_down(frame.elapsed, remotes, history, out);
        self.choose_latency(remotes, frame.choices.latency, history, out);
        self.lost_time = (self.lost_time + frame.real).min(MAX_LOST_TIME);
        self.run_clock(elapsed, remotes, history);
        let segment = history.log.last();
        // A carried seat comes with its carrier's, except right after it has changed hands.
        let is_carried = |seat: WideSeat| {
            (segment.epoch.seats[seat].as_ref()).is_some_and(|it| it.carried.is_some())
        };
        let awaited = (remotes
            .iter()
            .filter(|remote| !remote.is_excused(history.now)))
        .flat_map(|remote| segment.seats_of(remote.rank).iter())
        .filter(|&seat| !is_carried(seat))
        .collect();
        let predicts = history.terms.netcode == Netcode::Rollback && frame.shows_predictions;
        if !predicts {
            self.prediction.stop(history);
        }
        self.is_stalled = false;
        let is_due = self.clock.is_due() && self.is_running(history);
        while self.clock.is_due() && self.is_running(history) {
            self.read_inputs(frame, carried, history, out);
            let is_in_window = |next| self.tick.since(next) < self.latency.window;
            let has_room = self.tracks.next(awaited).is_none_or(is_in_window)
                && self.tick.since(history.log.end().tick) < MAX_DEPTH_TICKS
                && !out.steps.is_rationed();
            if has_room {
                self.clock.take_tick();
                self.tick += 1;
                self.lost_time =
                    (self.lost_time).saturating_sub(Duration::from_secs(1) / self.tick_rate);
            } else {
                self.is_stalled = true;
                self.clock.stall();
                let known = |seat, tick| self.tracks.get(seat, tick);
                (self.prediction)
                    .forget_wrong_guesses((history.log.end().tick, self.rules.seat_count), known);
            }
            self.confirm(predicts, history, out)?;
            if !has_room || !self.countdown.is_zero() {
                break;
            }
        }
        if !predicts {
            // Without a prediction to show, a late input shouldn't wait for the next tick.
            self.confirm(predicts, history, out)?;
        } else if is_due {
            let known = |_: &_, seat, tick| self.tracks.get(seat, tick);
            let (end, mut commands) = (history.log.end().tick, Vec::new());
            if self.rules.command.is_some() {
                let known = (end.0..self.tick.0).map(Tick).flat_map(|tick| {
                    self.tracks
                        .commands(tick)
                        .map(move |(seat, parcel)| (tick, *seat, parcel.clone()))
                });
                commands = known.chain(out.outbox.unplaced(end..self.tick)).collect();
                // A command that has got the tick that was expected for it has changed nothing.
                commands.sort_by_key(|&(tick, seat, _)| (tick, seat));
            }
            (self.prediction).run(self.tick, (self.own_seats, commands), known, history, out);
        }
        self.clock.stall();
        Ok(())
    }

    /// Spends `elapsed` on the countdown, and returns the rest. A peer that entered the round late
    /// stops counting when most others have started, so that all start together.
    fn count_down(
        &mut self,
        elapsed: Duration,
        remotes: &[Remote],
        history: &History,
        out: &mut Output,
    ) -> Duration {
        let config = &history.log.config;
        let start = config.start_of(self.round);
        if self.countdown.is_zero() || self.tick == start {
            return elapsed;
        }
        let has_started = |remote: &&Remote| {
            self.is_about_this_round(&remote.status)
                && remote.status.clock() > config.end_of_countdown(self.round)
        };
        let most_have_started = 2 * remotes.iter().filter(has_started).count() > remotes.len();
        let left = if most_have_started || self.tick > start + 1 {
            Duration::ZERO
        } else {
            self.countdown
        };
        self.countdown = left.saturating_sub(elapsed);
        self.clock = Clock::new(self.tick_rate);
        out.meter.excuse_stall();
        elapsed.saturating_sub(left)
    }

    fn choose_latency(
        &mut self,
        remotes: &[Remote],
        fixed: FixedLatency,
        history: &History,
        out: &mut Output,
    ) {
        let awaited = (remotes.iter()).filter(|remote| !remote.is_excused(history.now));
        let estimates = || awaited.clone().map(|remote| remote.estimate);
        (self.latency).adapt(
            estimates(),
            (history.terms.netcode, self.tick_rate),
            fixed,
            history.now,
        );
        let stats = &mut out.meter.stats;
        stats.ping = estimates()
            .map(|estimate| estimate.rtt())
            .max()
            .unwrap_or_default();
        (stats.input_delay, stats.prediction_window) = (self.latency.delay, self.latency.window);
    }

    /// Runs the clock in step with the others'.
    fn run_clock(&mut self, elapsed: Duration, remotes: &mut [Remote], history: &History) {
        let is_pacemaker = |remote: &&Remote| {
            let mut seats = history.log.last().epoch.occupants();
            let is_going =
                seats.any(|(_, seat)| seat.owner == remote.id && seat.first_input <= self.tick);
            is_going && !remote.is_closing
        };
        let leads =
            (remotes.iter().filter(is_pacemaker)).filter_map(|remote| remote.lead.subticks());
        let speed = pacing::speed(
            leads,
            self.lost_time > Duration::from_secs(2) / self.tick_rate,
        );
        self.clock.run(elapsed, speed);
        // Their statuses tell of this moment, so they are held against our clock after it has run.
        for remote in remotes {
            remote.lead.discount(elapsed, self.tick_rate, speed);
            if let Some(sent_at) = remote.clock.take() {
                let trip = clock::subticks(remote.estimate.rtt() / 2, self.tick_rate);
                (remote.lead).add_sample(sent_at + trip - self.clock.position(self.tick));
            }
        }
    }

    /// Fills our seats' tracks up to the delay. Controls are read once for each tick, and only when
    /// the reading will be used, so a key tap is neither thrown away nor counted twice.
    fn read_inputs(
        &mut self,
        frame: &mut Frame<'_>,
        carried: &dyn Fn(WideSeat, Tick) -> Option<Packed>,
        history: &History,
        out: &mut Output,
    ) {
        let (epoch, last) = (&history.log.last().epoch, self.tick + self.latency.delay);
        for seat in self.own_seats.iter().filter(|_| history.timeline.is_some()) {
            let only = SeatSet::only(seat);
            while let Some(next) = self.tracks.next(only).filter(|&next| next <= last) {
                let input = match epoch.seats[seat].as_ref().and_then(|it| it.carried) {
                    Some(_) => carried(seat, next)
                        .unwrap_or_else(|| self.controls.stand_in(self.tracks.last(seat))),
                    None => self.controls.read((seat, next), frame, history, out),
                };
                if !self.offer_with_commands((seat, next), input, history, out) {
                    self.tracks.offer(seat, next, input);
                }
                self.has_news = true;
            }
        }
    }

    /// Adds an input of one of our seats, if there are commands that can go with it.
    fn offer_with_commands(
        &mut self,
        at @ (seat, tick): (WideSeat, Tick),
        input: Packed,
        history: &History,
        out: &mut Output,
    ) -> bool {
        let (segment, Some(rate)) = (history.log.last(), history.log.config.commands) else {
            return false;
        };
        let is_ours = (segment.epoch.seats[seat].as_ref()).is_some_and(|it| it.carried.is_none());
        if is_ours {
            for submission in out.outbox.hand_over(at, &segment.epoch) {
                self.dispatcher.accept(&submission);
            }
        }
        let Some(parcel) = self.dispatcher.next(at, segment.member_ids.len() == 1) else {
            return false;
        };
        let unconfirmed =
            (segment.ticks.end().0..=tick.0).flat_map(|tick| self.tracks.commands(Tick(tick)));
        let own = unconfirmed.filter(|(seat, _)| self.own_seats.contains(*seat));
        let is_placed = own.map(|(_, parcel)| cost(parcel)).sum::<usize>()
            < MAX_UNCONFIRMED_COMMAND_BYTES
            && self.tracks.offer_with(at, input, &parcel, rate);
        if is_placed {
            self.dispatcher.remove(seat, &parcel);
            if is_ours {
                out.outbox.place(at, &parcel);
            }
        }
        is_placed
    }

    /// Logs and simulates each tick up to the clock's for which every input is here.
    fn confirm(
        &mut self,
        predicts: bool,
        history: &mut History,
        out: &mut Output,
    ) -> Result<(), Error> {
        let segment = history.log.last();
        let playing = segment.ticks.layout.seats;
        let is_alone = segment.member_ids.len() + segment.carried_ids.len() == 1;
        let stable = segment.start().max(history.stable).tick;
        let reportable = stable + history.log.config.max_packed_ticks();
        let complete = (self.tracks.next(playing).unwrap_or(self.tick))
            .min(self.tick)
            .min(reportable);
        while history.log.end().tick < complete
            && !self.is_frozen
            && self.is_running(history)
            && history.log.last().ticks.command_bytes_from(stable) < MAX_UNSTABLE_COMMAND_BYTES
            && let Some(row) = self.tracks.row(playing, history.log.end().tick)
            && (is_alone || out.steps.allow(1) == 1)
        {
            history.log.push_row(&row);
            history.simulate(if predicts { self.tick } else { complete }, out)?;
        }
        Ok(())
    }
}
