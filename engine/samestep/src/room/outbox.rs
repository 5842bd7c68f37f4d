//! This peer's commands, from when they are sent until they are in the stable log.
//!
//! A command is handed to the member that owns its seat, under that seat's *tenure*. That member
//! logs them in order. When the stable log shows another tenure, the rest never will be logged, and
//! are handed over anew. So nobody has to tell copies apart.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use samestep_core::__private::Bytes;
use samestep_core::{MAX_COMMAND_BYTES, State, Tick, WideSeat};

use crate::agreement::{Epoch, EpochNumber};
use crate::rows::{BURST_BYTES, Parcel, cost};
use crate::seats::SeatMap;
use crate::{LocalPlayer, Refusal, ReturnedCommand};

/// A longer command goes on the bulk lane, where nothing waits behind it. This one still rides in
/// every packet of the ordinary lane until it is acknowledged.
pub(super) const MAX_SMALL_BYTES: usize = 1100;
/// How long a member waits for the others to have such a one. A liar may never acknowledge it.
pub(super) const MAX_TRANSFER_TIME: Duration = Duration::from_secs(10);
/// Keeps memory bounded in a program that never asks.
const MAX_RETURNED: usize = 4096;

/// A command on its way to the member that is to log it.
#[derive(State, Clone, Debug)]
pub(crate) struct Submission {
    pub seat: WideSeat,
    pub tenure: EpochNumber,
    /// Counts those of the tenure, since either lane can overtake the other.
    pub index: u32,
    /// The earliest that it is meant for.
    pub tick: Tick,
    pub parcel: Parcel,
}

/// The serial of the last stable command of each seat's player.
pub(crate) type Receipts = SeatMap<u32>;

#[derive(Clone, Copy)]
struct Handed {
    tenure: EpochNumber,
    meant_for: Tick,
    placed: Option<Tick>,
}

struct Pending {
    seat: WideSeat,
    /// `None` for one of the room's bots.
    player: Option<LocalPlayer>,
    round: u32,
    parcel: Parcel,
    sent_at: Duration,
    handed: Option<Handed>,
    is_confirmed: bool,
}

pub(crate) struct Outbox {
    pending: VecDeque<Pending>,
    /// It starts at random, so that no receipt from before a restart is taken for one of ours.
    next_serial: u32,
    /// By seat: a tenure, and how many were handed over under it.
    counts: SeatMap<(EpochNumber, u32)>,
    pub returned: VecDeque<ReturnedCommand<Bytes<MAX_COMMAND_BYTES>>>,
}

impl Outbox {
    pub fn new(first_serial: u32) -> Self {
        Self {
            pending: VecDeque::new(),
            next_serial: first_serial,
            counts: SeatMap::default(),
            returned: VecDeque::new(),
        }
    }

    pub fn send(
        &mut self,
        (seat, player): (WideSeat, Option<LocalPlayer>),
        command: &[u8],
        (round, now): (u32, Duration),
    ) -> Result<(), Refusal> {
        let mut parcel = Parcel::of(command).ok_or_else(|| {
            let bytes = command.len();
            Refusal::new(format!(
                "the command takes {bytes} bytes, and may take {MAX_COMMAND_BYTES}"
            ))
        })?;
        let is_rival = |it: &&Pending| it.seat == seat || (it.player.is_some() && player.is_some());
        let waiting: usize = (self
            .pending
            .iter()
            .filter(is_rival)
            .map(|it| cost(&it.parcel)))
        .sum();
        if waiting + cost(&parcel) > BURST_BYTES {
            return Err(Refusal::new("too many commands are under way; send fewer"));
        }
        (parcel.serial, self.next_serial) = (self.next_serial, self.next_serial.wrapping_add(1));
        self.pending.push_back(Pending {
            seat,
            player,
            round,
            parcel,
            sent_at: now,
            handed: None,
            is_confirmed: false,
        });
        Ok(())
    }

    /// Whether all of `seat`'s commands are in the confirmed state.
    pub(super) fn is_idle(&self, seat: WideSeat) -> bool {
        (self.pending.iter()).all(|it| it.seat != seat || it.is_confirmed)
    }

    /// Those of `seat`, which is ours in `epoch`, that can be handed over now. They are meant for `tick`.
    pub(super) fn hand_over(
        &mut self,
        (seat, tick): (WideSeat, Tick),
        epoch: &Epoch,
    ) -> Vec<Submission> {
        let mut submissions = Vec::new();
        let Some(tenure) = epoch.seats[seat].as_ref().map(|it| it.tenure) else {
            return submissions;
        };
        for pending in
            (self.pending.iter_mut()).filter(|it| (it.seat, it.round) == (seat, epoch.round))
        {
            match pending.handed {
                // It may have to be sent again, and must then come first.
                Some(earlier) if earlier.tenure != tenure => break,
                Some(_) => continue,
                None => {
                    pending.handed = Some(Handed {
                        tenure,
                        meant_for: tick,
                        placed: None,
                    })
                }
            }
            let count = self.counts[seat].filter(|&(counted, _)| counted == tenure);
            let index = count.map_or(0, |(_, count)| count);
            self.counts[seat] = Some((tenure, index + 1));
            let parcel = pending.parcel.clone();
            submissions.push(Submission {
                seat,
                tenure,
                index,
                tick,
                parcel,
            });
        }
        submissions
    }

    /// Notes that `seat` has `parcel` on `tick`. Returns false unless that holds our next commands.
    pub(super) fn place(&mut self, (seat, tick): (WideSeat, Tick), parcel: &Parcel) -> bool {
        let is_open = |it: &&mut Pending| {
            it.seat == seat
                && it
                    .handed
                    .is_some_and(|it| it.placed.is_none_or(|placed| placed == tick))
        };
        let mut next: Vec<_> = (self.pending.iter_mut().filter(is_open))
            .take(parcel.count.into())
            .collect();
        let is_ours = next.len() == usize::from(parcel.count)
            && next
                .last()
                .is_some_and(|last| last.parcel.serial == parcel.serial)
            && (next.iter().flat_map(|it| it.parcel.bytes.iter())).eq(parcel.bytes.iter());
        for handed in (next.iter_mut().filter(|_| is_ours)).flat_map(|it| &mut it.handed) {
            handed.placed = Some(tick);
        }
        is_ours
    }

    /// The commands that have no tick among the `predicted` ones, each on the one that it is shown on.
    pub(super) fn unplaced(&self, predicted: Range<Tick>) -> Vec<(Tick, WideSeat, Parcel)> {
        let (mut unplaced, mut earliest) = (Vec::new(), SeatMap::<Tick>::default());
        for (pending, handed) in (self.pending.iter()).filter_map(|it| Some((it, it.handed?))) {
            let placed = handed.placed.filter(|&tick| tick < predicted.end);
            let tick = (placed.unwrap_or(handed.meant_for))
                .max(earliest[pending.seat].unwrap_or(predicted.start));
            earliest[pending.seat] = Some(tick);
            unplaced.extend(
                placed
                    .is_none()
                    .then(|| (tick, pending.seat, pending.parcel.clone())),
            );
        }
        unplaced
    }

    /// Of the first command that has been handed over and has no tick: the one that it is meant for.
    pub(super) fn longest_waiting(&self) -> Option<(Tick, &Parcel)> {
        self.pending.iter().find_map(|it| {
            let handed = it.handed.filter(|handed| handed.placed.is_none())?;
            Some((handed.meant_for, &it.parcel))
        })
    }

    /// Notes those that the `current` epoch's state of `tick` has. Returns the longest that one took.
    pub(super) fn confirm(
        &mut self,
        (current, tick): (&Epoch, Tick),
        now: Duration,
    ) -> Option<Duration> {
        let mut longest = None;
        for pending in self.pending.iter_mut().filter(|it| !it.is_confirmed) {
            let tenure = current.seats[pending.seat].as_ref().map(|it| it.tenure);
            pending.is_confirmed = (pending.handed).is_some_and(|it| {
                it.placed.is_some_and(|placed| placed < tick) && Some(it.tenure) == tenure
            });
            longest = longest.max(pending.is_confirmed.then(|| now - pending.sent_at));
        }
        // A bot decides anew when its seat changes hands.
        (self.pending).retain(|it| it.player.is_some() || !it.is_confirmed);
        longest
    }

    /// Forgets the commands that are stable, and takes back those that can't become so any more.
    /// `stable` is the epoch of the stable tick, and rounds up to `finished` are over.
    pub(super) fn settle(&mut self, receipts: &Receipts, stable: &Epoch, finished: u32) {
        for (seat, &serial) in receipts
            .iter()
            .filter(|_| !self.pending.is_empty())
            .collect::<Vec<_>>()
        {
            let is_last = |it: &Pending| (it.seat, it.parcel.serial) == (seat, serial);
            let mut left = self
                .pending
                .iter()
                .position(is_last)
                .map_or(0, |last| last + 1);
            self.pending.retain(|it| {
                let is_stable = left > 0 && it.seat == seat;
                left = left.saturating_sub(1);
                !is_stable
            });
        }
        self.pending.retain_mut(|pending| {
            let tenure = stable.seats[pending.seat].as_ref().map(|it| it.tenure);
            let has_ended =
                |it: &mut Handed| it.tenure <= stable.number && Some(it.tenure) != tenure;
            let is_lost = pending.handed.take_if(has_ended).is_some();
            pending.is_confirmed &= !is_lost;
            pending.player.is_some() || !is_lost
        });
        while let Some(pending) = self.pending.pop_front_if(|it| it.round <= finished) {
            self.give_back(pending, false);
        }
    }

    /// Gives all back, because the session is over.
    pub fn close(&mut self) {
        while let Some(pending) = self.pending.pop_front() {
            let was_handed_over = pending.handed.is_some();
            self.give_back(pending, was_handed_over);
        }
    }

    fn give_back(&mut self, pending: Pending, may_have_counted: bool) {
        if self.returned.len() == MAX_RETURNED {
            self.returned.pop_front();
        }
        self.returned
            .extend(pending.player.map(|player| ReturnedCommand {
                player,
                command: pending.parcel.bytes,
                may_have_counted,
            }));
    }
}
