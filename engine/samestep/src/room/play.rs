//! A member's work in a round: read inputs, exchange them, confirm ticks and predict the rest.

use std::time::Duration;

use samestep_core::{Bot, Game, MAX_SEATS, Seat, State, Tick};

use super::member::{fellows, fellows_mut};
use super::message::Status;
use super::pacing::{self, Latency};
use super::tracks::{KEPT_TICKS, Tracks};
use super::{Context, History};
use crate::clock::{self, Clock, SUBTICKS};
use crate::identity::PeerId;
use crate::net::{MAX_STATUS_BYTES, StatusBytes};
use crate::rollback::{MAX_DEPTH_TICKS, Predictor};
use crate::rows::{EMPTY_ROW, InputCodec, Layout, Row, SeatSet};
use crate::seating::playing_seats;
use crate::{Error, LocalPlayer, Netcode};

/// Inputs further ahead of the log than this would overwrite ones that are still needed.
const MAX_AHEAD_TICKS: u32 = KEPT_TICKS - 2;

/// Reads a local player's controls.
pub(crate) type Controls<'a, G> = &'a mut dyn FnMut(LocalPlayer) -> <G as Game>::Input;

pub(super) struct Play<G: Game> {
    round: u32,
    /// The ticks that the clock has counted. The log ends at or before it.
    pub tick: Tick,
    clock: Clock,
    /// How much longer the clock waits on the first tick.
    pub countdown: Duration,
    latency: Latency,
    tracks: Tracks,
    own_seats: SeatSet,
    /// Made when a prediction is first needed in an epoch.
    predictor: Option<Predictor>,
    bots: [Option<Box<dyn Bot<G>>>; MAX_SEATS],
    codec: InputCodec<G>,
    /// Whether there is an input that no packet has carried yet.
    pub has_news: bool,
}

impl<G: Game> Play<G> {
    pub fn new(round: u32, countdown: Duration) -> Self {
        Self {
            round,
            tick: Tick(0),
            clock: Clock::new(G::TICK_RATE),
            countdown,
            latency: Latency::default(),
            tracks: Tracks::new(),
            own_seats: SeatSet::default(),
            predictor: None,
            bots: Default::default(),
            codec: InputCodec::new(),
            has_news: false,
        }
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    /// Goes on in the log's last epoch.
    pub fn enter(&mut self, history: &History<G>, own: PeerId) {
        let (epoch, confirmed) = (&history.log.last().epoch, history.log.end().tick);
        self.tracks.enter(epoch, confirmed);
        self.own_seats = epoch.seats_of(own);
        self.tick = self.tick.max(confirmed);
        self.predictor = None;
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
    pub fn waits_for(&self, seats: SeatSet, history: &History<G>) -> bool {
        self.tracks
            .next(seats)
            .is_some_and(|next| next <= history.log.end().tick && next < self.tick)
    }

    pub fn is_about_this_round(&self, status: &Status) -> bool {
        status.stance.is_member() && status.round == self.round as u8
    }

    /// How far the sender's clock was ahead of ours when `status` came, in subticks.
    pub fn lead_of(&self, status: &Status, rtt: Duration) -> i64 {
        status.clock() + clock::subticks(rtt / 2, G::TICK_RATE) - self.clock.position(self.tick)
    }

    /// Takes a member's input rows, for the seats that are its own.
    pub fn receive(&mut self, sender: PeerId, status: &Status, rows: &[u8], history: &History<G>) {
        let owned = history.log.last().epoch.seats_of(sender);
        let horizon = history.log.end().tick + MAX_AHEAD_TICKS;
        let mut tick = status.rows_start;
        let layout = Layout {
            seats: status.seats,
            input_bytes: G::Input::MAX_BYTES,
        };
        // The rows before a malformed one are as good as any.
        let _ = layout.read(rows, 2 * KEPT_TICKS, |row| {
            for seat in owned
                .iter()
                .filter(|&seat| status.seats.contains(seat) && tick < horizon)
            {
                self.tracks.offer(seat, tick, row[seat]);
            }
            tick += 1;
        });
    }

    /// Writes `status` for a member that has our inputs up to `acked`, and the inputs after that.
    pub fn write(
        &self,
        mut status: Status,
        their_seats: SeatSet,
        acked: Tick,
        out: &mut StatusBytes,
    ) {
        status.set_clock(self.clock.position(self.tick));
        status.ack = self.tracks.next(their_seats).unwrap_or(status.end.tick);
        status.seats = self.own_seats;
        status.rows_start = status.within_reach(acked);
        status.write(out);
        let rows = (0..KEPT_TICKS)
            .map_while(|ahead| self.tracks.row(self.own_seats, status.rows_start + ahead));
        Layout {
            seats: self.own_seats,
            input_bytes: G::Input::MAX_BYTES,
        }
        .write(rows, &mut out.news, MAX_STATUS_BYTES);
    }

    /// Runs the ticks that are due. While `frozen`, ticks are predicted but not confirmed.
    pub fn run(
        &mut self,
        elapsed: Duration,
        frozen: bool,
        history: &mut History<G>,
        cx: &mut Context<G>,
        controls: Controls<'_, G>,
    ) -> Result<(), Error> {
        let elapsed = self.count_down(elapsed, cx);
        let awaited = self.keep_pace(elapsed, history, cx);
        let predicts = history.terms.netcode == Netcode::Rollback && cx.shows_predictions;
        if !predicts {
            self.predictor = None;
            history
                .timeline
                .iter_mut()
                .for_each(|timeline| timeline.stop_predicting());
        }
        while self.clock.is_due() && !history.is_over() {
            self.read_inputs(history, cx, controls);
            let has_room = self
                .tracks
                .next(awaited)
                .is_none_or(|next| self.tick.since(next) < self.latency.window)
                && self.tick.since(history.log.end().tick) < MAX_DEPTH_TICKS;
            if has_room {
                self.clock.take_tick();
                self.tick += 1;
            } else {
                self.clock.stall();
                self.forget_wrong_guesses(history);
            }
            if !frozen {
                self.confirm(predicts, history, cx)?;
            }
            if predicts {
                self.predict(history, cx);
            }
            if !has_room || !self.countdown.is_zero() {
                break;
            }
        }
        if !predicts && !frozen {
            // Without a prediction to show, a late input shouldn't wait for the next tick.
            self.confirm(predicts, history, cx)?;
        }
        self.clock.stall();
        Ok(())
    }

    /// Spends `elapsed` on the countdown, and returns the rest. A peer that entered the round late
    /// stops counting when the others start, so that all start together.
    fn count_down(&mut self, elapsed: Duration, cx: &mut Context<G>) -> Duration {
        if self.countdown.is_zero() || self.tick == Tick(0) {
            return elapsed;
        }
        let has_started =
            |status: &Status| self.is_about_this_round(status) && status.clock() > 2 * SUBTICKS;
        let others_have_started = fellows(cx).any(|(link, _)| has_started(&link.peer.status));
        let left = if others_have_started || self.tick > Tick(1) {
            Duration::ZERO
        } else {
            self.countdown
        };
        self.countdown = left.saturating_sub(elapsed);
        self.clock = Clock::new(G::TICK_RATE);
        cx.meter.excuse_stall();
        elapsed.saturating_sub(left)
    }

    /// Runs the clock in step with the others, and returns the seats whose inputs hold it back.
    fn keep_pace(
        &mut self,
        elapsed: Duration,
        history: &History<G>,
        cx: &mut Context<G>,
    ) -> SeatSet {
        let epoch = &history.log.last().epoch;
        // The cut that removes a leaver is under way, so there is no need to stop for it.
        let staying = || {
            cx.net
                .links
                .iter()
                .filter(|link| link.peer.fellow.is_some() && !link.is_closing())
        };
        let awaited = staying()
            .flat_map(|link| epoch.seats_of(link.id).iter())
            .collect();
        self.latency.adapt(
            staying().map(|link| link.gauge),
            history.terms.netcode,
            &cx.options,
            cx.now,
        );
        let is_up_to_speed = |peer| {
            let mut seats = epoch
                .occupants()
                .filter(|(_, occupant)| occupant.owner == peer);
            seats.any(|(_, occupant)| occupant.first_input <= self.tick)
        };
        let pacemakers = staying().filter(|link| is_up_to_speed(link.id));
        let speed =
            pacing::speed(pacemakers.filter_map(|link| link.peer.fellow.as_ref()?.lead.subticks()));
        let stats = &mut cx.meter.stats;
        stats.ping = staying()
            .map(|link| link.gauge.rtt())
            .max()
            .unwrap_or_default();
        (stats.input_delay, stats.prediction_window) = (self.latency.delay, self.latency.window);
        for fellow in fellows_mut(cx) {
            fellow.lead.discount(elapsed, G::TICK_RATE, speed);
        }
        self.clock.run(elapsed, speed);
        awaited
    }

    /// Fills our seats' tracks up to the delay. Controls are read at most once a tick, and only
    /// when the reading will be used, so a key tap is never thrown away.
    fn read_inputs(&mut self, history: &History<G>, cx: &Context<G>, controls: Controls<'_, G>) {
        let (epoch, last) = (&history.log.last().epoch, self.tick + self.latency.delay);
        let Some(timeline) = &history.timeline else {
            return;
        };
        for seat in self.own_seats.iter() {
            let Some(next) = self
                .tracks
                .next([seat].into_iter().collect())
                .filter(|&next| next <= last)
            else {
                continue;
            };
            let input = match epoch
                .players_of(cx.net.id())
                .position(|player| player == seat)
            {
                Some(index) if !cx.options.autopilot => controls(LocalPlayer { index, seat }),
                _ => {
                    let seed = history
                        .terms
                        .seed(self.round)
                        .wrapping_add(seat.number().into());
                    self.bots[seat] = self.bots[seat]
                        .take()
                        .or_else(|| cx.options.bot.map(|make| make(seed)));
                    let bot = self.bots[seat].as_mut();
                    bot.map(|bot| bot.play(timeline.newest(), &history.setup, seat))
                        .unwrap_or_default()
                }
            };
            let packed = self.codec.pack(input);
            (next.0..=last.0).for_each(|tick| self.tracks.offer(seat, Tick(tick), packed));
            self.has_news = true;
        }
    }

    /// Logs and simulates each tick up to the clock's for which every input is here.
    fn confirm(
        &mut self,
        predicts: bool,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<(), Error> {
        let playing = playing_seats(&history.log.last().roster);
        let complete = self
            .tracks
            .next(playing)
            .unwrap_or(self.tick)
            .min(self.tick);
        while history.log.end().tick < complete
            && !history.is_over()
            && let Some(row) = self.tracks.row(playing, history.log.end().tick)
        {
            history.log.push_row(&row);
            history.simulate(1, if predicts { self.tick } else { complete }, cx)?;
        }
        Ok(())
    }

    fn predict(&mut self, history: &mut History<G>, cx: &mut Context<G>) {
        let (segment, confirmed) = (history.log.last(), history.log.end().tick);
        let Some(timeline) = &mut history.timeline else {
            return;
        };
        let depth = self.tick.since(confirmed);
        self.predictor
            .take_if(|predictor| depth > predictor.max_depth());
        if self.predictor.is_none() && depth == 0 {
            return timeline.stop_predicting();
        }
        let predictor = self.predictor.get_or_insert_with(|| {
            let before = history
                .log
                .last_played()
                .and_then(|played| played.entry(confirmed - 1));
            let last_row: Row = before.map_or(EMPTY_ROW, |(row, _)| row);
            let others = segment.member_ids.iter().filter(|&&id| id != cx.net.id());
            Predictor::new(
                self.own_seats,
                others.map(|&id| segment.epoch.seats_of(id)),
                confirmed,
                last_row,
                depth,
            )
        });
        for _ in 0..self.tick.since(predictor.tick()) {
            predictor.advance(|seat, tick| self.tracks.get(seat, tick));
        }
        let revised = predictor.take_rollback();
        let guess = |tick| predictor.guess(tick);
        if let Some(taken_back) =
            timeline.predict(self.tick, &segment.roster, guess, revised, &mut cx.notices)
        {
            cx.meter.stats.rollbacks += 1;
            cx.meter.stats.rollback_depth = taken_back;
        }
    }

    /// GGRS corrects its guesses only when it advances. So that a stalled peer still shows the best
    /// picture it can, a predictor that a new input contradicts is replaced.
    fn forget_wrong_guesses(&mut self, history: &History<G>) {
        self.predictor.take_if(|predictor| {
            let is_wrong = |tick| {
                let guess = predictor.guess(tick);
                Seat::all().any(|seat| {
                    self.tracks
                        .get(seat, tick)
                        .is_some_and(|input| input != guess[seat])
                })
            };
            (history.log.end().tick.0..predictor.tick().0)
                .map(Tick)
                .any(is_wrong)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Room;
    use crate::identity::Contact;
    use crate::net::Network;
    use crate::room::{Epoch, Profile, Terms};
    use crate::testing::Tally;
    use crate::transport::Offline;

    #[test]
    fn a_member_cannot_send_the_input_of_another_seat() {
        let [own, victim, forger] = [1, 2, 3].map(|secret| {
            let identity = Network::<()>::new(Box::new(Offline), [secret; 32])
                .unwrap()
                .identity();
            Contact {
                identity,
                address: Default::default(),
            }
        });
        let (terms, everyone) = (
            Terms::new(&Room::<Tally>::new(0)).unwrap(),
            Seat::all().collect(),
        );
        let profile = Profile {
            players: [Default::default()].into_iter().collect(),
            ready_for: 0,
        };
        let mut epoch = Epoch::founded_by(own, &profile, &terms, 0, 1);
        assert!([victim, forger].into_iter().all(|contact| epoch.admit(
            contact,
            &profile,
            everyone,
            Tick(0)
        )));
        let history = History::<Tally>::new(terms, epoch, Tick(0), Default::default()).unwrap();
        let mut play = Play::new(0, Duration::ZERO);
        play.enter(&history, own.identity.id());

        let mut rows = Vec::new();
        Layout {
            seats: everyone,
            input_bytes: 1,
        }
        .write([[[7; 16]; MAX_SEATS]].into_iter(), &mut rows, usize::MAX);
        play.receive(
            forger.identity.id(),
            &Status {
                seats: everyone,
                ..Status::default()
            },
            &rows,
            &history,
        );
        let taken: Vec<_> = Seat::all()
            .take(3)
            .map(|seat| play.tracks.get(seat, Tick(0)).map(|input| input[0]))
            .collect();
        assert_eq!(taken, [None, None, Some(7)]);
    }
}
