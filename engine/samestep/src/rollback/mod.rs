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
use samestep_core::{Tick, WideSeat};

use crate::rows::{EMPTY_ROW, Guesser, Packed, Row};
use crate::seats::SeatSet;
use mirror::Input;

/// How far the clock may run ahead of the confirmed tick, even while a cut holds that back.
/// Well under GGRS's 128-slot input queue.
pub(crate) const MAX_DEPTH_TICKS: u32 = 48;
/// Longer than any round, so that GGRS never disconnects anyone.
const NEVER: Duration = Duration::from_secs(365 * 24 * 3600);
/// GGRS's handshake takes five round trips.
const HANDSHAKE_POLLS: usize = 6;

const WORD_BYTES: usize = size_of::<u32>();

struct Config;

impl ggrs::InputPredictor<Input> for Config {
    fn predict([_, guess]: Input) -> Input {
        [guess; 2]
    }
}

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = Self;
    /// The timeline keeps the states.
    type State = ();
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
    fn send_to(&mut self, message: &ggrs::Message, &address: &usize) {
        let mut mailbox = self.mailbox();
        if !mailbox.handshake_is_over {
            mailbox
                .messages
                .extend(mirror::answer_handshake(message).map(|reply| (address, reply)));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        std::mem::take(&mut self.mailbox().messages)
    }
}

/// The seats of one other peer. GGRS sees them as one endpoint, whose address is its index.
struct Remote {
    seats: SeatSet,
    writer: mirror::InputWriter,
}

/// The best guess at each unconfirmed tick's inputs.
pub(crate) struct Predictor {
    ggrs: P2PSession<Config>,
    socket: Socket,
    /// Each has this many `words`, and GGRS's handles count those.
    playing: SeatSet,
    words: usize,
    local: SeatSet,
    remotes: Vec<Remote>,
    max_depth: u32,
    /// The tick of GGRS's frame 1. Frame 0 is `last_row`, which seeds the first predictions.
    base: Tick,
    last_row: Row,
    guesser: Guesser,
    /// The guesses for the most recent ticks before [`tick`](Self::tick).
    guesses: VecDeque<Row>,
    rolled_back: bool,
}

impl Predictor {
    /// Starts predicting at `base`, with room for somewhat more than `depth` unconfirmed ticks.
    /// `last_row` holds the inputs of the tick before `base`.
    pub fn new(
        local: SeatSet,
        remotes: impl Iterator<Item = SeatSet>,
        (base, last_row): (Tick, Row),
        (guesser, input_bytes): (Guesser, usize),
        depth: u32,
    ) -> Self {
        let remotes: Vec<_> = remotes
            .map(|seats| Remote {
                seats,
                writer: Default::default(),
            })
            .collect();
        let playing = remotes
            .iter()
            .flat_map(|remote| remote.seats.iter())
            .chain(local.iter())
            .collect();
        let words = input_bytes.div_ceil(WORD_BYTES).max(1);
        // GGRS scans twice its window several times a frame, so it gets no more than it needs.
        let (socket, max_depth) = (Socket::default(), (depth + 2).next_multiple_of(10));
        let mut ggrs = start_ggrs((playing, words), &remotes, max_depth, socket.clone())
            .expect("a member's own seat is playing");
        (0..HANDSHAKE_POLLS).for_each(|_| ggrs.poll_remote_clients());
        debug_assert_eq!(ggrs.current_state(), SessionState::Running);
        socket.mailbox().handshake_is_over = true;
        let guesses = VecDeque::with_capacity(MAX_DEPTH_TICKS as usize + 1);
        let mut predictor = Self {
            ggrs,
            socket,
            playing,
            local,
            remotes,
            max_depth,
            base,
            last_row,
            guesser,
            words,
            guesses,
            rolled_back: true,
        };
        predictor.advance(|_, _| None);
        predictor
    }

    /// The most unconfirmed ticks that it can hold.
    pub fn max_depth(&self) -> u32 {
        self.max_depth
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
            .unwrap_or(const { &EMPTY_ROW })
    }

    /// Whether earlier guesses have changed since the last call.
    pub fn take_rollback(&mut self) -> bool {
        std::mem::take(&mut self.rolled_back)
    }

    /// Guesses one more tick, and corrects earlier guesses by the inputs that are `known` by now.
    /// Those must include the local seats' for the new tick.
    pub fn advance(&mut self, known: impl Fn(WideSeat, Tick) -> Option<Packed>) {
        // GGRS and its messages allocate. The test that nothing else does counts them apart.
        #[cfg(test)]
        allocation_counter::opt_out(|| self.advance_ggrs(known));
        #[cfg(not(test))]
        self.advance_ggrs(known);
    }

    fn advance_ggrs(&mut self, known: impl Fn(WideSeat, Tick) -> Option<Packed>) {
        let (frame, base, last_row) = (self.ggrs.current_frame(), self.base, &self.last_row);
        let input = |seat: WideSeat, frame: i32| match frame {
            0 => Some(last_row[seat]),
            _ => known(seat, base + (frame - 1) as u32),
        };
        for (place, seat) in self
            .playing
            .iter()
            .enumerate()
            .filter(|(_, seat)| self.local.contains(*seat))
        {
            let own = input(seat, frame).unwrap_or_default();
            for (handle, word) in (place * self.words..).zip(words(own, own).take(self.words)) {
                let added = self.ggrs.add_local_input(handle, word);
                debug_assert!(added.is_ok());
            }
        }
        for (address, Remote { seats, writer }) in self.remotes.iter_mut().enumerate() {
            let with_guess = |seat, frame| {
                let input = input(seat, frame)?;
                Some(words(input, (self.guesser)(input).unwrap_or(input)).take(self.words))
            };
            if let Some(message) =
                writer.write(*seats, with_guess, self.playing.len() * self.words, frame)
            {
                self.socket.mailbox().messages.push((address, message));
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
                for (seat, words) in self.playing.iter().zip(inputs.chunks(self.words)) {
                    for (bytes, ([word, _], _)) in row[seat].as_chunks_mut().0.iter_mut().zip(words)
                    {
                        *bytes = word.to_le_bytes();
                    }
                }
                if self.guesses.len() > MAX_DEPTH_TICKS as usize {
                    self.guesses.pop_front();
                }
                self.guesses.push_back(row);
            }
        }
    }
}

fn words(input: Packed, guess: Packed) -> impl Iterator<Item = Input> {
    let word = |bytes: &Packed, index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
    (0..input.len() / WORD_BYTES).map(move |index| [word(&input, index), word(&guess, index)])
}

fn start_ggrs(
    (playing, words): (SeatSet, usize),
    remotes: &[Remote],
    max_depth: u32,
    socket: Socket,
) -> Result<P2PSession<Config>, ggrs::GgrsError> {
    let mut builder = SessionBuilder::new()
        .with_num_players(playing.len() * words)?
        // A predictor is replaced before it gets that deep, so GGRS's own limit is never met.
        .with_max_prediction_window(max_depth as usize + 2)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for (handle, seat) in (playing
        .iter()
        .flat_map(|seat| std::iter::repeat_n(seat, words)))
    .enumerate()
    {
        let address = remotes
            .iter()
            .position(|remote| remote.seats.contains(seat));
        builder = builder.add_player(
            address.map_or(PlayerType::Local, PlayerType::Remote),
            handle,
        )?;
    }
    builder.start_p2p_session(socket)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOCAL: WideSeat = WideSeat::new(2).unwrap();
    const REMOTE: WideSeat = WideSeat::new(105).unwrap();

    fn predictor(depth: u32) -> Predictor {
        guessing(depth, |last| last)
    }

    fn guessing(depth: u32, guesser: fn(Packed) -> Packed) -> Predictor {
        let mut last_row = EMPTY_ROW;
        last_row[REMOTE] = [9; 16];
        let [local, remote] = [LOCAL, REMOTE].map(|seat| [seat].into_iter().collect());
        let (remotes, start) = ([remote].into_iter(), (Tick(100), last_row));
        Predictor::new(
            local,
            remotes,
            start,
            (Box::new(move |last| Some(guesser(last))), 16),
            depth,
        )
    }

    /// Each input is its tick's low byte. The remote seat's are known below `arrived`.
    fn known(arrived: Tick) -> impl Fn(WideSeat, Tick) -> Option<Packed> {
        move |seat, tick| (seat == LOCAL || tick < arrived).then_some([tick.0 as u8; 16])
    }

    #[test]
    fn a_missing_input_is_guessed_from_the_tick_before_the_epoch() {
        let mut predictor = predictor(1);
        predictor.advance(known(Tick(100)));
        assert_eq!(predictor.tick(), Tick(101));
        assert_eq!(predictor.guess(Tick(100))[REMOTE], [9; 16]);
        assert_eq!(predictor.guess(Tick(100))[LOCAL], [100; 16]);
    }

    #[test]
    fn short_inputs_are_guessed_and_corrected_too() {
        let [local, remote] = [LOCAL, REMOTE].map(SeatSet::only);
        let short = |tick: Tick| u128::from(tick.0 << 24 | 1).to_le_bytes();
        let (start, guesser) = ((Tick(100), EMPTY_ROW), Box::new(|_| None));
        let mut predictor = Predictor::new(local, [remote].into_iter(), start, (guesser, 4), 3);
        for now in (100..200).map(Tick) {
            predictor.advance(|seat, tick| (seat == LOCAL || tick + 2 < now).then(|| short(tick)));
        }
        assert_eq!(predictor.guess(Tick(199))[LOCAL], short(Tick(199)));
        assert_eq!(predictor.guess(Tick(199))[REMOTE], short(Tick(196)));
    }

    #[test]
    fn a_stand_in_is_the_guess_and_only_another_input_than_it_causes_a_rollback() {
        for (comes, rolls_back) in [(8, false), (9, true)] {
            let mut predictor = guessing(2, |last| last.map(|byte| byte & !1));
            predictor.advance(known(Tick(100)));
            assert_eq!(predictor.guess(Tick(100))[REMOTE], [8; 16]);
            predictor.take_rollback();
            predictor.advance(|_, tick| (tick == Tick(100)).then_some([comes; 16]));
            assert_eq!(predictor.take_rollback(), rolls_back);
            assert_eq!(predictor.guess(Tick(100))[REMOTE], [comes; 16]);
            assert_eq!(predictor.guess(Tick(101))[REMOTE], [8; 16]);
        }
    }

    #[test]
    fn late_inputs_correct_the_guesses_at_any_depth_for_a_long_time() {
        for lag in [1, 8, MAX_DEPTH_TICKS - 1] {
            let mut predictor = predictor(lag);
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
