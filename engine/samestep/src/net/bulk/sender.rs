//! The sending end of the bulk lane: what is in flight, and what was lost.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use samestep_core::State;

use super::codec::Bulk;
use super::congestion::{Congestion, Surroundings};
use super::{MAX_SPAN, SEGMENT_BYTES};
use crate::net::rtt::RttEstimator;

/// This many timeouts in a row are an outage.
const MAX_BACKOFF: u32 = 4;
/// A line that hasn't been used for this long is measured anew.
const IDLE_RESTART: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    InFlight,
    Lost,
    Acked,
}

struct Segment {
    message: Bulk,
    range: Range<usize>,
    sent_at: Duration,
    first_sent_at: Duration,
    fate: Fate,
    was_lost: bool,
}

#[derive(Default)]
pub(in crate::net) struct BulkSender {
    queue: VecDeque<Bulk>,
    /// How much of the first in the queue has been cut into segments.
    offset: usize,
    sent: VecDeque<Segment>,
    first_sent: u32,
    lost: VecDeque<u32>,
    /// How many at the front of `sent` the congestion control has been told the outcome of.
    reported: usize,
    backlog: usize,
    in_flight_bytes: usize,
    /// When the newest segment that is known to have arrived was sent.
    delivered_up_to: Duration,
    progressed_at: Duration,
    backoff: u32,
    congestion: Option<Congestion>,
}

impl BulkSender {
    pub fn push(&mut self, message: Bulk) {
        self.backlog += message.bytes().len();
        self.queue.push_back(message);
    }

    /// Compressed bytes that the peer has not yet acknowledged.
    pub fn backlog(&self) -> usize {
        self.backlog
    }

    /// For an update with nothing to send.
    pub fn rest(&mut self, now: Duration) {
        (self.congestion).take_if(|_| now >= self.progressed_at + IDLE_RESTART);
    }

    /// Finds what was lost, and works out how much this update may send.
    pub fn begin_update(&mut self, now: Duration, rtt: &RttEstimator, around: Surroundings) {
        let congestion = (self.congestion).get_or_insert_with(|| Congestion::new(now, rtt, around));
        let reordering = congestion.reordering();
        // Doubled only once: the link's packets still get through, so this is most likely chance.
        // And not at all for a lone segment, which burdens no line and is lost by chance most often.
        let most = 1 + u32::from(self.in_flight_bytes > SEGMENT_BYTES);
        let timeout = congestion.timeout(rtt) * self.backoff.clamp(1, most);
        let mut has_timed_out = false;
        for (index, segment) in (self.first_sent..).zip(&mut self.sent) {
            let is_overtaken = segment.sent_at + reordering < self.delivered_up_to;
            if segment.fate == Fate::InFlight && (is_overtaken || now >= segment.sent_at + timeout)
            {
                segment.fate = Fate::Lost;
                self.lost.push_back(index);
                self.in_flight_bytes -= segment.range.len();
                segment.was_lost = true;
                has_timed_out |= segment.sent_at >= self.progressed_at;
            }
        }
        if has_timed_out && self.in_flight_bytes == 0 {
            self.backoff = (self.backoff + 1).min(MAX_BACKOFF);
            if self.backoff == MAX_BACKOFF {
                congestion.on_outage();
            }
        }
        congestion.begin_update(now, around);
    }

    /// Writes the next segment with its index, if one may be sent now.
    pub fn write(&mut self, now: Duration, out: &mut Vec<u8>) -> Option<()> {
        if self.backlog == 0
            || !self
                .congestion
                .as_mut()?
                .may_send(self.in_flight_bytes, now)
        {
            return None;
        }
        let at = self.next_lost().or_else(|| self.cut_segment(now))?;
        let segment = &mut self.sent[at];
        (segment.fate, segment.sent_at) = (Fate::InFlight, now);
        self.in_flight_bytes += segment.range.len();
        self.congestion
            .as_mut()?
            .on_sent(segment.range.len(), self.in_flight_bytes);
        (self.first_sent + at as u32).encode(out);
        out.extend_from_slice(&segment.message.bytes()[segment.range.clone()]);
        Some(())
    }

    fn next_lost(&mut self) -> Option<usize> {
        std::iter::from_fn(|| self.lost.pop_front())
            .filter_map(|index| Some(index.checked_sub(self.first_sent)? as usize))
            .find(|&at| self.sent[at].fate == Fate::Lost)
    }

    fn cut_segment(&mut self, now: Duration) -> Option<usize> {
        let message = self.queue.front().filter(|_| self.sent.len() < MAX_SPAN)?;
        let length = message.bytes().len();
        let range = self.offset..length.min(self.offset + SEGMENT_BYTES);
        self.offset = range.end % length;
        self.sent.push_back(Segment {
            message: message.clone(),
            range,
            sent_at: now,
            first_sent_at: now,
            fate: Fate::InFlight,
            was_lost: false,
        });
        if self.offset == 0 {
            self.queue.pop_front();
        }
        Some(self.sent.len() - 1)
    }

    /// Reads an acknowledgement. It can only speak of segments that had been sent at `sent_at`,
    /// the time of the newest that the peer has.
    pub fn read_ack(
        &mut self,
        mut frame: &[u8],
        sent_at: Duration,
        now: Duration,
        rtt: &RttEstimator,
    ) -> Option<()> {
        let (update_interval_ms, first_missing) = <(u8, u32)>::decode(&mut frame).ok()?;
        let Some(congestion) = &mut self.congestion else {
            return Some(());
        };
        congestion.peer_update_interval = Duration::from_millis(update_interval_ms.into());
        let has_come = |ahead: u32| {
            (frame.get(ahead as usize / 8)).is_some_and(|bits| bits >> (ahead % 8) & 1 == 1)
        };
        let mut acked_bytes = 0;
        for (index, segment) in (self.first_sent..).zip(&mut self.sent) {
            if segment.fate != Fate::Acked
                && segment.first_sent_at <= sent_at
                && index.checked_sub(first_missing).is_none_or(has_come)
            {
                if segment.fate == Fate::InFlight {
                    self.in_flight_bytes -= segment.range.len();
                }
                segment.fate = Fate::Acked;
                acked_bytes += segment.range.len();
            }
        }
        self.delivered_up_to = self.delivered_up_to.max(sent_at);
        if acked_bytes > 0 {
            congestion.on_ack(acked_bytes, sent_at, now, rtt);
            self.backlog -= acked_bytes;
            (self.progressed_at, self.backoff) = (now, 0);
        }
        // In order, since a loss shows later than a delivery and would otherwise be undercounted.
        while let Some(segment) = self.sent.get(self.reported)
            && (segment.was_lost || segment.fate == Fate::Acked)
        {
            congestion.on_outcome(segment.first_sent_at, segment.was_lost);
            self.reported += 1;
        }
        while (self
            .sent
            .pop_front_if(|segment| segment.fate == Fate::Acked))
        .is_some()
        {
            self.first_sent += 1;
            self.reported -= 1;
        }
        Some(())
    }
}
