//! What a member tells each peer in its packets.

use std::time::Duration;

use super::{Member, applicants};
use crate::agreement::CutStep;
use crate::room::history::History;
use crate::room::mesh::{HEARTBEAT, Mesh, SLOW_HEARTBEAT};
use crate::room::status::{Check, Flag, Flags, Stance, Status};

/// A member that has lacked an input for this long says so.
const WAITING_AFTER: Duration = Duration::from_millis(300);

impl Member {
    fn status(&self, history: &History, mesh: &Mesh) -> Status {
        let (segment, now) = (history.log.last(), history.now);
        let is_waiting =
            history.in_round() && !history.is_paused() && now >= self.confirmed.1 + WAITING_AFTER;
        Status {
            stance: match self.agreement.step() {
                CutStep::Stranded => Stance::Stranded,
                _ if self.agreement.is_frozen() => Stance::Frozen,
                _ => Stance::Member,
            },
            flags: Flags::default()
                .with(Flag::Finished, !history.in_round())
                .with(
                    Flag::Done,
                    history.has_ended() && self.feed.is_done(mesh, now) && !self.repairs.is_busy(),
                )
                .with(Flag::Ready, applicants::is_ready(history, mesh))
                .with(Flag::Repairing, self.repairs.is_repairing())
                .with(Flag::InCut, self.agreement.step() != CutStep::Idle)
                .with(Flag::Waiting, is_waiting)
                .with(Flag::Suspicious, !self.agreement.suspects(now).is_empty()),
            in_match: history.match_id(),
            end: history.log.bookmark(segment.end()),
            epoch_number: segment.epoch.number,
            round: segment.epoch.round as u8,
            lagging: self.lagging_seats(history),
            is_held_up: self.is_held_up(now),
            ..Status::default()
        }
    }

    pub(super) fn transmit(&mut self, history: &History, mesh: &mut Mesh) {
        let (segment, own_rank) = (history.log.last(), self.agreement.rank());
        let common = self.status(history, mesh);
        for remote in self
            .remotes
            .iter()
            .filter(|_| history.rules.command.is_some())
        {
            let seats = segment.seats_between(own_rank, remote.rank);
            self.play.send_parcels(remote, seats, &history.log, mesh);
        }
        // One packet a tick carries each new input. A stalled peer keeps nearly the same pace.
        let between_members = match std::mem::take(&mut self.play.has_news) {
            true => Duration::ZERO,
            false
                if (history.in_round() && !history.is_paused())
                    || history.has_ended()
                    || self.has_left =>
            {
                (Duration::from_millis(1250) / history.tick_rate()).min(HEARTBEAT)
            }
            false => HEARTBEAT,
        };
        let remote = |id| self.remotes.iter().find(|remote| remote.id == id);
        let cheat = &mut mesh.cheat;
        mesh.net.transmit(
            history.now,
            |link| match remote(link.id) {
                Some(_) => between_members,
                None if segment.is_crowded()
                    && link.peer.status.stance.is_carried()
                    && link.peer.status.carrier != Some(history.owner.id) =>
                {
                    SLOW_HEARTBEAT
                }
                None => HEARTBEAT,
            },
            |link, bytes| {
                let mut status = Status {
                    check: Check::new(segment.ticks.last_mark(), link.peer.salt),
                    ..common
                };
                if let Some(remote) = remote(link.id) {
                    status.seats = segment.seats_between(own_rank, remote.rank);
                    (self.play).address(&mut status, remote.seats, remote.acked);
                } else if let Some(ack) = self.carrier.ack(link.id) {
                    status.carrier = segment.epoch.carrier_of(link.id);
                    self.play.address_carried(&mut status, ack);
                }
                cheat
                    .iter_mut()
                    .for_each(|cheat| cheat.status(link.id, &mut status));
                status.write(bytes);
                let filter = |tick, row| match cheat.as_mut() {
                    Some(cheat) => cheat.row(link.id, tick, row),
                    None => Some(row),
                };
                if remote(link.id).is_some() {
                    self.play
                        .write_rows((&status, &link.peer.parcels), filter, bytes);
                }
            },
        );
    }
}
