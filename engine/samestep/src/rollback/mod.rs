//! The only user of GGRS, which predicts missing inputs and says when to roll back.
//!
//! GGRS never touches the network. Its handshake is answered here, and it is handed inputs that
//! the links have already authenticated, ordered and acknowledged. So none of its timers matter,
//! and starting it anew for an epoch takes no round trip.

mod mirror;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use samestep_core::{Seat, Tick};

use crate::rows::{EMPTY_ROW, Packed, Row, SeatSet};

/// How far the clock may run ahead of the confirmed tick, even while a cut holds that back.
/// Well under GGRS's 128-slot input queue.
pub(crate) const MAX_DEPTH_TICKS: u32 = 48;
/// Longer than any round, so that GGRS never disconnects anyone.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);
/// GGRS's handshake takes five round trips.
const HANDSHAKE_POLLS: usize = 6;

struct Config;

impl ggrs::Config for Config {
    type Input = Packed;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The timeline keeps the states.
    type State = ();
    /// Each remote seat is an endpoint of its own, named by its handle.
    type Address = usize;
}

#[derive(Default)]
struct Mailbox {
    handshake_is_over: bool,
    messages: Vec<(usize, ggrs::Message)>,
}

#[derive(Clone, Default)]
struct Socket(Arc<Mutex<Mailbox>>);

impl Socket {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, &handle: &usize) {
        let mut mailbox = self.mailbox();
        if !mailbox.handshake_is_over {
            mailbox
                .messages
                .extend(mirror::answer_handshake(message).map(|reply| (handle, reply)));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        std::mem::take(&mut self.mailbox().messages)
    }
}

/// The best guess at each unconfirmed tick's inputs.
pub(crate) struct Predictor {
    ggrs: P2PSession<Config>,
    socket: Socket,
    /// By handle. Local seats have no writer.
    players: Vec<(Seat, Option<mirror::InputWriter>)>,
    /// The tick of GGRS's frame 1. Frame 0 is `last_row`, which seeds the first predictions.
    base: Tick,
    last_row: Row,
    /// The guesses for the most recent ticks before [`tick`](Self::tick).
    guesses: VecDeque<Row>,
    rolled_back: bool,
}

impl Predictor {
    /// Starts predicting at `base`. `last_row` holds the inputs of the tick before it.
    pub fn new(playing: SeatSet, local: SeatSet, base: Tick, last_row: Row) -> Self {
        let players: Vec<_> = playing
            .iter()
            .map(|seat| (seat, (!local.contains(seat)).then(Default::default)))
            .collect();
        let socket = Socket::default();
        let mut ggrs =
            start_ggrs(&players, socket.clone()).expect("a member's own seat is playing");
        (0..HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
        debug_assert_eq!(ggrs.current_state(), SessionState::Running);
        socket.mailbox().handshake_is_over = true;
        let mut predictor = Self {
            ggrs,
            socket,
            players,
            base,
            last_row,
            guesses: VecDeque::new(),
            rolled_back: true,
        };
        predictor.advance(|_, _| None);
        predictor
    }

    /// The first tick without a guess.
    pub fn tick(&self) -> Tick {
        self.base + (self.ggrs.current_frame().max(1) - 1) as u32
    }

    /// The inputs to simulate `tick` with.
    pub fn guess(&self, tick: Tick) -> &Row {
        let index = self
            .guesses
            .len()
            .checked_sub(self.tick().since(tick) as usize);
        index
            .and_then(|index| self.guesses.get(index))
            .unwrap_or(&EMPTY_ROW)
    }

    /// Whether earlier guesses have changed since the last call.
    pub fn take_rollback(&mut self) -> bool {
        std::mem::take(&mut self.rolled_back)
    }

    /// Guesses one more tick, and corrects earlier guesses by the inputs that are `known` by now.
    /// Those must include the local seats' for the new tick.
    pub fn advance(&mut self, known: impl Fn(Seat, Tick) -> Option<Packed>) {
        let (frame, base, last_row) = (self.ggrs.current_frame(), self.base, &self.last_row);
        let input = |seat: Seat, frame: i32| match frame {
            0 => Some(last_row[seat]),
            _ => known(seat, base + (frame - 1) as u32),
        };
        let player_count = self.players.len();
        for (handle, (seat, writer)) in self.players.iter_mut().enumerate() {
            let Some(writer) = writer else {
                let added = self
                    .ggrs
                    .add_local_input(handle, input(*seat, frame).unwrap_or_default());
                debug_assert!(added.is_ok());
                continue;
            };
            let mut inputs = (writer.next_frame..=frame)
                .map_while(|frame| input(*seat, frame))
                .peekable();
            if inputs.peek().is_some() {
                let message = writer.write(inputs, player_count, frame - 1);
                self.socket
                    .mailbox()
                    .messages
                    .extend(message.map(|message| (handle, message)));
            }
        }
        for request in self.ggrs.advance_frame().unwrap_or_default() {
            self.fulfil(request, frame);
        }
    }

    fn fulfil(&mut self, request: GgrsRequest<Config>, current_frame: i32) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
            GgrsRequest::LoadGameState { frame, .. } => {
                self.guesses.truncate(
                    self.guesses
                        .len()
                        .saturating_sub((current_frame - frame) as usize),
                );
                self.rolled_back = true;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let mut row = EMPTY_ROW;
                for ((seat, _), (input, _)) in self.players.iter().zip(inputs) {
                    row[*seat] = input;
                }
                if self.guesses.len() > MAX_DEPTH_TICKS as usize {
                    self.guesses.pop_front();
                }
                self.guesses.push_back(row);
            }
        }
    }
}

fn start_ggrs(
    players: &[(Seat, Option<mirror::InputWriter>)],
    socket: Socket,
) -> Result<P2PSession<Config>, ggrs::GgrsError> {
    let mut builder = SessionBuilder::new()
        .with_num_players(players.len())?
        // The session stops its clock first, so GGRS's own limit is never met.
        .with_max_prediction_window(MAX_DEPTH_TICKS as usize + 2)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for (handle, (_, writer)) in players.iter().enumerate() {
        let kind = if writer.is_some() {
            PlayerType::Remote(handle)
        } else {
            PlayerType::Local
        };
        builder = builder.add_player(kind, handle)?;
    }
    builder.start_p2p_session(socket)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCAL: Seat = Seat::new(2).unwrap();
    const REMOTE: Seat = Seat::new(5).unwrap();

    fn predictor() -> Predictor {
        let mut last_row = EMPTY_ROW;
        last_row[REMOTE] = [9; 16];
        let (playing, local) = (
            [LOCAL, REMOTE].into_iter().collect(),
            [LOCAL].into_iter().collect(),
        );
        Predictor::new(playing, local, Tick(100), last_row)
    }

    /// Each input is its tick's low byte. The remote seat's are known below `arrived`.
    fn known(arrived: Tick) -> impl Fn(Seat, Tick) -> Option<Packed> {
        move |seat, tick| (seat == LOCAL || tick < arrived).then_some([tick.0 as u8; 16])
    }

    #[test]
    fn a_missing_input_is_guessed_from_the_tick_before_the_epoch() {
        let mut predictor = predictor();
        predictor.advance(known(Tick(100)));
        assert_eq!(predictor.tick(), Tick(101));
        assert_eq!(predictor.guess(Tick(100))[REMOTE], [9; 16]);
        assert_eq!(predictor.guess(Tick(100))[LOCAL], [100; 16]);
    }

    #[test]
    fn late_inputs_correct_the_guesses_at_any_depth_for_a_long_time() {
        for lag in [1, 8, MAX_DEPTH_TICKS - 1] {
            let mut predictor = predictor();
            for tick in (100..700).map(Tick) {
                let arrived = (tick + 1 - lag).max(Tick(100));
                predictor.take_rollback();
                predictor.advance(known(arrived));
                assert_eq!(predictor.tick(), tick + 1);
                if arrived > Tick(100) {
                    let newest = [(arrived - 1).0 as u8; 16];
                    assert!(predictor.take_rollback());
                    assert_eq!(predictor.guess(arrived - 1)[REMOTE], newest);
                    assert_eq!(predictor.guess(tick)[REMOTE], newest);
                }
            }
        }
    }
}
