//! Chat. A line goes to a member, from there to the other members, and from each to the peers that
//! it carries or feeds. Nothing waits for it, and a peer that is between donors misses it.

use std::time::Duration;

use samestep_core::__private::Bytes;
use samestep_core::WideSeat;

use super::history::History;
use super::line::{Line, SignedLine, Speaker};
use super::mesh::Mesh;
use super::message::Message;
use super::output::Output;
use super::quota::{Pace, Quota};
use crate::agreement::Epoch;
use crate::chat::MAX_LINE_BYTES;
use crate::identity::{PeerId, SeatKey};
use crate::name::printable;
use crate::replay::Said;
use crate::seats::SeatSet;
use crate::{ChatLine, Notice, Refusal};

/// What a peer lets itself say. Others allow it twice that, since lines bunch up on their way.
const SPEAKING: Pace = (8, Duration::from_secs(1));
const HEARING: Pace = (16, Duration::from_millis(500));
/// For all spectators together, since anyone can make up more of them.
const SPECTATORS: Pace = (32, Duration::from_millis(125));
/// Each line from a link costs a signature's check. A member passes on those of many.
const FROM_A_MEMBER: Pace = (256, Duration::from_millis(4));
const MAX_AUTHORS: usize = 512;
const MAX_MUTED: usize = 1024;
/// A peer that has this much still to acknowledge is sent no chat.
const MAX_BACKLOG_BYTES: usize = 256 << 10;

struct Author {
    id: PeerId,
    key: SeatKey,
    serial: u32,
    quota: Quota,
}

/// Whom this peer exchanges chat with, beside the members and those that it carries.
pub(crate) enum Hub {
    /// We are a member, and feed these peers.
    Ourselves(Vec<PeerId>),
    Donor(Option<PeerId>),
}

#[derive(Default)]
pub(crate) struct Chat {
    unsent: Vec<SignedLine>,
    serial: u32,
    own: Quota,
    spectators: Quota,
    /// The one that spoke last is last.
    authors: Vec<Author>,
    muted: Vec<SeatKey>,
}

impl Chat {
    /// Says `text` as this peer's first player, to the seats in `to` or else to all.
    pub fn say(
        &mut self,
        text: &str,
        to: SeatSet,
        history: &History,
        mesh: &Mesh,
    ) -> Result<(), Refusal> {
        let text = printable(text.trim().as_bytes());
        let text = (Bytes::new(text.as_bytes()).filter(|text| !text.is_empty()))
            .ok_or_else(|| Refusal::new(format!("a line takes 1 to {MAX_LINE_BYTES} bytes")))?;
        let epoch = &history.log.last().epoch;
        let speaker = match epoch.players_of(history.owner.id).next() {
            Some(seat) => Speaker::Player(seat, to),
            None if !to.is_empty() => {
                return Err(Refusal::new("a spectator can't talk to players"));
            }
            None => Speaker::Spectator(
                mesh.profile()
                    .players
                    .first()
                    .map(|it| it.name.clone())
                    .unwrap_or_default(),
            ),
        };
        if let Some(seat) = to.iter().find(|&seat| listener(epoch, seat).is_none()) {
            return Err(Refusal::new(format!("no player is there in seat {seat}")));
        }
        if !self.own.take(SPEAKING, history.now) {
            return Err(Refusal::new(
                "that is too many lines at once; wait a second",
            ));
        }
        self.serial += 1;
        let line = Line {
            room: history.terms.room,
            author: mesh.net.identity(),
            serial: self.serial,
            speaker,
            text,
        };
        self.unsent.push(line.signed(mesh.net.credentials()));
        Ok(())
    }

    pub fn is_muted(&self, key: SeatKey) -> bool {
        self.muted.contains(&key)
    }

    pub fn set_muted(&mut self, key: SeatKey, is_muted: bool) {
        self.muted.retain(|&known| known != key);
        self.muted.extend(is_muted.then_some(key));
        self.muted
            .drain(..self.muted.len().saturating_sub(MAX_MUTED));
    }

    pub fn has_work(&self, mesh: &Mesh) -> bool {
        !self.unsent.is_empty()
            || mesh
                .net
                .links
                .iter()
                .any(|link| !link.peer.lines.is_empty())
    }

    /// Shows, records and passes on our lines and those that have come.
    pub fn exchange(&mut self, hub: &Hub, history: &History, mesh: &mut Mesh, out: &mut Output) {
        let (segment, own) = (history.log.last(), history.owner.id);
        let mut lines: Vec<_> = self.unsent.drain(..).map(|line| (own, line)).collect();
        for link in &mut mesh.net.links {
            let is_relay = segment.member_ids.contains(&link.id)
                || matches!(hub, &Hub::Donor(donor) if donor == Some(link.id));
            let is_ours = matches!(hub, Hub::Ourselves(fed) if fed.contains(&link.id))
                || segment.is_seated(link.id);
            let (id, pace) = (link.id, if is_relay { FROM_A_MEMBER } else { HEARING });
            let is_taken = |it: &SignedLine| {
                (is_relay || (is_ours && it.line.author.id() == id))
                    && link.peer.line_quota.take(pace, history.now)
            };
            lines.extend(
                link.peer
                    .lines
                    .drain(..)
                    .filter(is_taken)
                    .map(|line| (id, line)),
            );
        }
        for (from, signed) in lines {
            if self.is_new(&signed, history).is_some() {
                for to in receivers((from, &signed.line), hub, history) {
                    if mesh
                        .net
                        .link(to)
                        .is_some_and(|link| link.backlog() < MAX_BACKLOG_BYTES)
                    {
                        mesh.send(to, Message::Chat(signed.clone()));
                    }
                }
                self.show(signed.line, history, out);
            }
        }
    }

    fn is_new(&mut self, signed: &SignedLine, history: &History) -> Option<()> {
        let (Line { author, serial, .. }, epoch) = (&signed.line, &history.log.last().epoch);
        let is_who_it_says = match signed.line.speaker {
            Speaker::Player(seat, _) => (epoch.seats[seat].as_ref())
                .is_some_and(|it| it.holder.is_person() && it.holder.key == author.key),
            Speaker::Spectator(_) => !epoch.arrangement.banned.contains(&author.key),
        };
        let known = self.authors.iter().position(|it| it.id == author.id());
        let is_later = known.is_none_or(|index| self.authors[index].serial < *serial);
        (is_who_it_says
            && is_later
            && signed.line.room == history.terms.room
            && signed.is_genuine())
        .then_some(())?;
        // A key can have any number of ids, and they share its quota.
        let mut quota = (self.authors.iter().rfind(|it| it.key == author.key))
            .map_or_else(Quota::default, |it| it.quota);
        quota.take(HEARING, history.now).then_some(())?;
        if matches!(signed.line.speaker, Speaker::Spectator(_)) {
            self.spectators
                .take(SPECTATORS, history.now)
                .then_some(())?;
        }
        let is_full = self.authors.len() == MAX_AUTHORS;
        let stranger = || {
            self.authors
                .iter()
                .position(|it| !history.log.last().is_seated(it.id))
        };
        if let Some(index) = known.or_else(|| stranger().filter(|_| is_full)) {
            self.authors.remove(index);
        }
        self.authors.push(Author {
            id: author.id(),
            key: author.key,
            serial: *serial,
            quota,
        });
        Some(())
    }

    fn show(&self, line: Line, history: &History, out: &mut Output) {
        let (segment, own) = (history.log.last(), history.owner.id);
        let (seat, name, to) = match line.speaker {
            Speaker::Player(seat, to) => {
                let name = segment.epoch.seats[seat]
                    .as_ref()
                    .map(|it| it.holder.name.clone());
                (Some(seat), name.unwrap_or_default(), to)
            }
            Speaker::Spectator(_) if segment.is_seated(own) => return,
            Speaker::Spectator(name) => (None, name, SeatSet::default()),
        };
        if let Some(seat) = seat.filter(|_| to.is_empty()) {
            let said = Said {
                seat,
                name: name.clone(),
                text: line.text.clone(),
            };
            out.recorder.push_chat(said, &mut out.notices);
        }
        let is_for_us = to.is_empty()
            || line.author.id() == own
            || to
                .iter()
                .any(|seat| listener(&segment.epoch, seat) == Some(own));
        if is_for_us && !self.is_muted(line.author.key) {
            out.notices.push(Notice::Chat(ChatLine {
                seat,
                name: name.to_string(),
                text: printable(&line.text),
                to: to.iter().collect(),
                tick: history.stable.tick,
            }));
        }
    }
}

fn listener(epoch: &Epoch, seat: WideSeat) -> Option<PeerId> {
    epoch.seats[seat].as_ref()?.player()
}

/// Whom we send a line that came `from` a peer, or from ourselves.
fn receivers((from, line): (PeerId, &Line), hub: &Hub, history: &History) -> Vec<PeerId> {
    let (segment, own) = (history.log.last(), history.owner.id);
    let fed = match hub {
        Hub::Ourselves(fed) => fed,
        Hub::Donor(donor) => return donor.iter().copied().filter(|_| from == own).collect(),
    };
    let is_first_member = from == own || !segment.member_ids.contains(&from);
    let members = segment
        .member_ids
        .iter()
        .copied()
        .filter(|_| is_first_member);
    let guests = fed.iter().copied().filter(|&id| !segment.is_seated(id));
    let carried = (segment.carried_ids.iter().copied())
        .filter(|&id| segment.epoch.carrier_of(id) == Some(own));
    let mut all: Vec<PeerId> = match line.speaker {
        Speaker::Spectator(_) => members.chain(guests).collect(),
        Speaker::Player(_, to) if to.is_empty() => members.chain(guests).chain(carried).collect(),
        Speaker::Player(_, to) => {
            let hears = |id: &PeerId| {
                let mut addressed = to
                    .iter()
                    .filter_map(|seat| segment.epoch.seats[seat].as_ref());
                addressed
                    .any(|it| it.player().is_some() && (it.owner == *id || it.carried == Some(*id)))
            };
            members.chain(carried).filter(hears).collect()
        }
    };
    all.retain(|&id| id != own && id != from);
    all
}
