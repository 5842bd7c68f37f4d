//! Gives ticks to the commands of the seats that this member owns.
//!
//! A small command gets the next one at once. A large one first goes to the other members on the bulk
//! lane, so that no input waits for it.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::__private::Bytes;
use samestep_core::{MAX_COMMAND_BYTES, Tick, WideSeat};

use super::remote::Remote;
use crate::agreement::{Epoch, EpochNumber};
use crate::identity::PeerId;
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::outbox::{MAX_SMALL_BYTES, MAX_TRANSFER_TIME, Submission};
use crate::rows::{BURST_BYTES, Parcel, cost};
use crate::seats::SeatMap;

/// Once most members have a large command, the rest get this long and as long again as those took.
const STRAGGLERS_TIME: Duration = Duration::from_secs(1);

struct Queue {
    tenure: EpochNumber,
    next_index: u32,
    /// Each with the tick that it is meant for.
    waiting: VecDeque<(Tick, Parcel)>,
    bytes: usize,
    /// Whether the members have the first, if that is large.
    is_delivered: bool,
}

struct Transfer {
    seat: WideSeat,
    began: Duration,
    deadline: Duration,
}

#[derive(Default)]
pub(super) struct Dispatcher {
    queues: SeatMap<Queue>,
    /// One at a time, so that an empty bulk lane shows that it has arrived.
    transfer: Option<Transfer>,
}

impl Dispatcher {
    /// Goes on in `epoch`, as the member `own`.
    pub fn enter(&mut self, epoch: &Epoch, own: PeerId) {
        self.queues.retain(|seat, queue| {
            (epoch.seats[seat].as_ref())
                .is_some_and(|it| (it.owner, it.tenure) == (own, queue.tenure))
        });
        self.transfer.take_if(|it| self.queues[it.seat].is_none());
    }

    /// Takes a command for one of our seats, under its present tenure, if it is that seat's next.
    pub fn accept(&mut self, submission: &Submission) -> bool {
        let queue = self.queues[submission.seat].get_or_insert_with(|| Queue {
            tenure: submission.tenure,
            next_index: 0,
            waiting: VecDeque::new(),
            bytes: 0,
            is_delivered: false,
        });
        let is_next = submission.index == queue.next_index && queue.bytes <= BURST_BYTES;
        if is_next {
            queue.next_index = queue.next_index.wrapping_add(1);
            queue.bytes += cost(&submission.parcel);
            let parcel = Parcel {
                count: 1,
                ..submission.parcel.clone()
            };
            queue.waiting.push_back((submission.tick, parcel));
        }
        is_next
    }

    /// Takes what our carried peers have sent, and moves a large command along.
    pub fn update(&mut self, remotes: &[Remote], history: &History, mesh: &mut Mesh) {
        let epoch = &history.log.last().epoch;
        for link in (mesh.net.links.iter_mut()).filter(|link| !link.peer.submissions.is_empty()) {
            if let Some(cheat) = &mesh.cheat {
                (link.peer.submissions).retain_mut(|it| cheat.carried_command(&mut it.parcel));
            }
            link.peer.submissions.sort_by_key(|it| it.index);
            link.peer.submissions.retain(|submission| {
                let is_current = (epoch.seats[submission.seat].as_ref()).is_some_and(|it| {
                    (it.owner, it.carried, it.tenure)
                        == (history.owner.id, Some(link.id), submission.tenure)
                });
                // Its sender may know of an epoch that we have yet to enter.
                submission.tenure > epoch.number || (is_current && !self.accept(submission))
            });
        }
        self.deliver(remotes, history.now, mesh);
    }

    fn deliver(&mut self, remotes: &[Remote], now: Duration, mesh: &mut Mesh) {
        let Some(transfer) = &mut self.transfer else {
            let heads = (self.queues.iter().filter(|(_, queue)| !queue.is_delivered))
                .filter_map(|(seat, queue)| Some((seat, queue.waiting.front()?)));
            let large = heads.filter(|(_, (_, parcel))| parcel.bytes.len() > MAX_SMALL_BYTES);
            if let Some((seat, (_, parcel))) = large
                .min_by_key(|(_, (tick, _))| *tick)
                .filter(|_| !remotes.is_empty())
            {
                (remotes.iter()).for_each(|remote| mesh.send_parcel(remote.id, parcel));
                let (began, deadline) = (now, now + MAX_TRANSFER_TIME);
                self.transfer = Some(Transfer {
                    seat,
                    began,
                    deadline,
                });
            }
            return;
        };
        let lacks_it = |remote: &&Remote| {
            !remote.is_excused(now)
                && mesh
                    .net
                    .link(remote.id)
                    .is_some_and(|link| link.bulk_backlog() > 0)
        };
        let lacking = remotes.iter().filter(lacks_it).count();
        if 2 * lacking <= remotes.len() {
            transfer.deadline =
                (transfer.deadline).min(now + (now - transfer.began) + STRAGGLERS_TIME);
        }
        if lacking == 0 || now >= transfer.deadline {
            (self.queues[transfer.seat].iter_mut()).for_each(|queue| queue.is_delivered = true);
            self.transfer = None;
        }
    }

    /// As many of `seat`'s commands as can go on `tick`. Nobody has to fetch them if we `are_alone`.
    pub fn next(&self, (seat, tick): (WideSeat, Tick), are_alone: bool) -> Option<Parcel> {
        let queue = self.queues[seat].as_ref()?;
        let (most, limit) = match (queue.is_delivered, are_alone) {
            (true, _) => (1, MAX_COMMAND_BYTES),
            (false, true) => (u8::MAX, MAX_COMMAND_BYTES),
            (false, false) => (u8::MAX, MAX_SMALL_BYTES),
        };
        let (mut bytes, mut last) = (Vec::new(), None);
        for (count, (meant_for, parcel)) in (1..=most).zip(&queue.waiting) {
            if *meant_for > tick || bytes.len() + parcel.bytes.len() > limit {
                break;
            }
            bytes.extend_from_slice(&parcel.bytes);
            last = Some((parcel.serial, count));
        }
        let (serial, count) = last?;
        Some(Parcel {
            serial,
            count,
            bytes: Bytes::new(&bytes)?,
        })
    }

    /// Forgets the commands of a parcel that came from [`next`](Self::next), and has its tick.
    pub fn remove(&mut self, seat: WideSeat, parcel: &Parcel) {
        if let Some(queue) = &mut self.queues[seat] {
            let removed = queue.waiting.drain(..usize::from(parcel.count));
            queue.bytes -= removed.map(|(_, parcel)| cost(&parcel)).sum::<usize>();
            queue.is_delivered = false;
        }
        self.transfer.take_if(|transfer| transfer.seat == seat);
    }
}
