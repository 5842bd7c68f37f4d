//! A member's dealings with carried peers: their inputs, whether they are still there, and whether
//! they can be members again.
//!
//! Every member does this for all of them, so that any can become a carrier with no input lost.

use std::time::Duration;

use samestep_core::{Tick, WideSeat};

use super::lag::majority_rtt;
use super::remote::Remote;
use super::tracks::MAX_AHEAD_TICKS;
use crate::agreement::statement::Heard;
use crate::agreement::{Position, Segment, timeout};
use crate::identity::{PeerId, SeatKey};
use crate::net::Link;
use crate::room::handover::InputQueue;
use crate::room::history::History;
use crate::room::mesh::{Mesh, Peer};
use crate::room::status::{Stance, Status};
use crate::rows::{Layout, Packed};
use crate::seats::SeatSet;

/// How long a carried peer must be well to be a member again, the first time.
const PROBATION: Duration = Duration::from_secs(5);
/// That doubles, this many times at most, for each relapse.
const MAX_DOUBLINGS: u32 = 4;
/// To be carried again after this long as a member is no relapse.
const RELAPSE_TIME: Duration = Duration::from_secs(60);
/// A well peer's round trip is at most this much longer than that to a majority.
const NEAR: Duration = Duration::from_millis(120);
/// How long a carried peer has to link up with a member that is new to it.
const LINKING_TIME: Duration = Duration::from_secs(3);
/// It is fed only stable epochs, so of that time it has this much after ours has become so.
const LINKING_TIME_ONCE_TOLD: Duration = Duration::from_millis(1500);
/// Other members leave the call for a cut to the carrier for this long.
const CARRIERS_TURN: Duration = Duration::from_millis(300);
/// The least and the most time between our calls for one peer, which may be lying.
const CALL_SPACING: [Duration; 2] = [Duration::from_millis(600), Duration::from_secs(10)];

struct CarriedPeer {
    id: PeerId,
    key: SeatKey,
    seats: SeatSet,
    round: u32,
    /// From the end of our log on.
    inputs: InputQueue,
    /// Where we came to know of it, and when it must have linked up.
    known_from: Position,
    link_due: Duration,
    well_since: Option<Duration>,
    probation: Option<Duration>,
    /// Since when we have had a reason for a cut.
    wants_cut_since: Option<Duration>,
    /// When we may next call one, and how long to wait after that.
    next_call: (Duration, Duration),
}

/// A player's past in this room. It goes by the seat's key, so that coming back clears nothing.
struct Record {
    key: SeatKey,
    relapses: u32,
    carried_at: Option<Duration>,
    /// The round in which it was caught in a lie.
    lied_in: Option<u32>,
}

#[derive(Default)]
pub(super) struct Carrier {
    peers: Vec<CarriedPeer>,
    records: Vec<Record>,
}

impl Carrier {
    /// Goes on in the epoch of `segment`. Returns the inputs of those who are members again.
    pub fn enter(&mut self, segment: &Segment, now: Duration) -> Vec<(SeatSet, InputQueue)> {
        let (epoch, mut before) = (&segment.epoch, std::mem::take(&mut self.peers));
        (self.records).retain(|record| epoch.keeps_seat_for(record.key));
        for &id in &segment.carried_ids {
            let Some(key) = key_of(id, segment) else {
                continue;
            };
            let known = before.extract_if(.., |peer| peer.id == id).next();
            let mut peer = known.unwrap_or_else(|| {
                let record = self.record(key);
                let is_relapse = record.carried_at.is_some_and(|at| now < at + RELAPSE_TIME);
                record.relapses = (record.relapses + 1).min(MAX_DOUBLINGS) * u32::from(is_relapse);
                CarriedPeer::new((id, key), segment, now)
            });
            if std::mem::replace(&mut peer.round, epoch.round) != epoch.round {
                peer.inputs = InputQueue::default();
            }
            peer.seats = epoch.players_of(id).collect();
            peer.inputs.forget_before(segment.ticks.end());
            self.peers.push(peer);
        }
        (before.into_iter())
            .filter(|peer| peer.round == epoch.round && segment.member_ids.contains(&peer.id))
            .map(|peer| (peer.seats, peer.inputs))
            .collect()
    }

    fn record(&mut self, key: SeatKey) -> &mut Record {
        let known = self.records.iter().position(|record| record.key == key);
        let index = known.unwrap_or_else(|| {
            self.records.push(Record {
                key,
                relapses: 0,
                carried_at: None,
                lied_in: None,
            });
            self.records.len() - 1
        });
        &mut self.records[index]
    }

    /// Keeps the holder of `key` carried for the rest of `round`, if it comes to be.
    pub fn note_lie(&mut self, key: SeatKey, round: u32) {
        self.record(key).lied_in = Some(round);
    }

    /// Takes the rows of a status from `id`, if that is carried.
    pub fn receive(&mut self, id: PeerId, status: &Status, rows: &[u8], history: &History) {
        let is_sender = |peer: &&mut CarriedPeer| {
            let has_all_seats = peer.seats.iter().all(|seat| status.seats.contains(seat));
            peer.id == id && peer.round as u8 == status.round && has_all_seats
        };
        let Some(peer) = self.peers.iter_mut().find(is_sender) else {
            return;
        };
        let (mut tick, horizon) = (status.rows_start, history.log.end().tick + MAX_AHEAD_TICKS);
        let layout = Layout {
            seats: status.seats,
            input_bytes: history.rules.input_bytes(),
        };
        peer.inputs.forget_before(history.log.end().tick);
        // The rows before a malformed one are as good as any.
        let _ = layout.read(rows, MAX_AHEAD_TICKS, |row| {
            if tick == peer.inputs.end() && tick < horizon {
                peer.inputs.push(row.clone());
            }
            tick += 1;
        });
    }

    /// What the player of a carried seat has sent for `tick`.
    pub fn input(&self, seat: WideSeat, tick: Tick) -> Option<Packed> {
        let peer = self.peers.iter().find(|peer| peer.seats.contains(seat))?;
        Some(peer.inputs.get(tick)?[seat])
    }

    /// The first tick for which we lack the input of `id`, if that is carried.
    pub fn ack(&self, id: PeerId) -> Option<Tick> {
        Some(self.peers.iter().find(|peer| peer.id == id)?.inputs.end())
    }

    pub fn update(&mut self, remotes: &[Remote], history: &History, mesh: &Mesh) {
        let (segment, now) = (history.log.last(), history.now);
        let usual = majority_rtt(remotes, remotes.len() + 2);
        for index in 0..self.peers.len() {
            // Two players wait for each other.
            let has_company = remotes.len() + self.peers.len() > 1;
            let record = self.record(self.peers[index].key);
            record.carried_at = Some(now);
            let probation = (record.lied_in != Some(segment.epoch.round))
                .then(|| PROBATION * (u32::from(has_company) << record.relapses));
            let peer = &mut self.peers[index];
            if history.stable < peer.known_from {
                peer.link_due = peer.link_due.max(now + LINKING_TIME_ONCE_TOLD);
            }
            let is_well = mesh.net.link(peer.id).is_some_and(|link| {
                link.peer.status.stance == Stance::Recovered
                    && usual.is_none_or(|usual| link.estimate.rtt() <= usual + NEAR)
            });
            peer.well_since = peer.well_since.or(Some(now)).filter(|_| is_well);
            let wants_cut = peer.heard(history, mesh) != Some(Heard::Playing);
            peer.wants_cut_since = peer.wants_cut_since.or(Some(now)).filter(|_| wants_cut);
            peer.probation = probation;
            peer.inputs.forget_before(segment.ticks.end());
        }
    }

    /// Whether `id` is carried, and has been well for long enough to be a member.
    pub fn has_recovered(&self, id: PeerId, now: Duration) -> bool {
        self.peers.iter().any(|peer| {
            let due = peer.well_since.zip(peer.probation);
            peer.id == id && due.is_some_and(|(since, probation)| now >= since + probation)
        })
    }

    /// Whether to call a cut for a peer that has gone, or wants another carrier.
    pub fn calls(&mut self, history: &History) -> bool {
        let (epoch, now) = (&history.log.last().epoch, history.now);
        let is_due = |peer: &&mut CarriedPeer| {
            let is_ours = epoch.carrier_of(peer.id) == Some(history.owner.id);
            let wait = CARRIERS_TURN * u32::from(!is_ours);
            now >= peer.next_call.0
                && peer
                    .wants_cut_since
                    .is_some_and(|since| now >= since + wait)
        };
        let Some(peer) = self.peers.iter_mut().find(is_due) else {
            return false;
        };
        let (was_due, spacing) = peer.next_call;
        let spacing = spacing * 2 * u32::from(now < was_due + CALL_SPACING[1]);
        let spacing = spacing.clamp(CALL_SPACING[0], CALL_SPACING[1]);
        peer.next_call = (now + spacing, spacing);
        true
    }

    /// For our report.
    pub fn heard(&self, history: &History, mesh: &Mesh) -> impl Iterator<Item = (PeerId, Heard)> {
        (self.peers.iter()).filter_map(|peer| Some((peer.id, peer.heard(history, mesh)?)))
    }
}

impl CarriedPeer {
    fn new((id, key): (PeerId, SeatKey), segment: &Segment, now: Duration) -> Self {
        Self {
            id,
            key,
            seats: segment.epoch.players_of(id).collect(),
            round: segment.epoch.round,
            inputs: InputQueue::default(),
            known_from: segment.start(),
            link_due: now + LINKING_TIME,
            well_since: None,
            probation: None,
            wants_cut_since: None,
            next_call: Default::default(),
        }
    }

    /// `None` if it has been silent for the drop time.
    fn heard(&self, history: &History, mesh: &Mesh) -> Option<Heard> {
        let (segment, now) = (history.log.last(), history.now);
        let is_linked = |link: &&Link<Peer>| link.is_alive(now, Duration::MAX);
        let Some(link) = mesh.net.link(self.id).filter(is_linked) else {
            return (now < self.link_due).then_some(Heard::Playing);
        };
        let status = &link.peer.status;
        // In an older epoch it wouldn't know who carries it now.
        let wanted = (status.carrier)
            .filter(|_| status.stance.is_carried() && status.end.epoch == segment.id)
            .filter(|&id| {
                segment.member_ids.contains(&id) && segment.epoch.carrier_of(self.id) != Some(id)
            });
        match link.is_closing() {
            true => Some(Heard::Goodbye),
            false => (link.silence(now) < timeout(&segment.epoch, &history.log.config))
                .then_some(wanted.map_or(Heard::Playing, Heard::WantsCarrier)),
        }
    }
}

fn key_of(id: PeerId, segment: &Segment) -> Option<SeatKey> {
    let seat = segment.epoch.players_of(id).next()?;
    Some(segment.epoch.seats[seat].as_ref()?.holder.key)
}
