//! One member: an agreement, its log, and the least that their owner must do.

use std::collections::VecDeque;
use std::time::Duration;

use samestep_core::{MAX_SEATS, Tick, WideSeat};

use crate::agreement::Reader;
use crate::agreement::gate::Sent;
use crate::agreement::statement::{Keys, Statement};
use crate::agreement::{
    Agreement, Config, Effect, Epoch, Facts, Hash, Log, Mark, Observation, Position, Ranks, Slice,
    Transition, Urgency,
};
use crate::identity::{Contact, Identity, PeerId, SeatKey, Signature};
use crate::rows::Row;

/// Every member has sent its inputs up to here.
pub const SENT_TICKS: u32 = 4;

/// Signs with a hash, which is quick. Nobody here signs for another.
#[derive(Clone, Debug)]
pub struct Seal(pub usize);

impl Keys for Seal {
    fn id(&self) -> PeerId {
        contact(self.0).identity.id()
    }

    fn sign(&self, message: &[u8]) -> Signature {
        let mut bytes = [0; 64];
        bytes[..16].copy_from_slice(&Hash::of_bytes(&[&[self.0 as u8], message].concat()).0);
        Signature(bytes)
    }

    fn verify(key: &SeatKey, message: &[u8], signature: &Signature) -> bool {
        Self(key.0[0].into()).sign(message) == *signature
    }
}

pub fn contact(node: usize) -> Contact {
    Contact {
        identity: Identity {
            key: SeatKey([node as u8; 32]),
            nonce: 0,
        },
        address: Default::default(),
    }
}

/// What the members really sent.
pub fn true_row(tick: u32) -> Row {
    let input = |seat: WideSeat| u128::from((1 + u32::from(seat.number()) * 10 + tick) as u8);
    (WideSeat::all()
        .take(MAX_SEATS)
        .map(|seat| (seat, input(seat).to_le_bytes())))
    .collect()
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all are statements")]
pub enum Packet {
    Statement(Statement),
    Commit(Slice),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub index: usize,
    pub agreement: Agreement<Seal>,
    pub log: Log,
    pub is_dropped: bool,
    /// The nodes that it can't hear.
    pub unheard: Ranks,
    stable: Position,
    now: Duration,
    early: VecDeque<(usize, Statement)>,
}

impl Node {
    /// The member in seat `index` of `count`, in mid-round. No two neighbours have confirmed as much.
    pub fn new(index: usize, count: usize) -> Self {
        let (mut epoch, players) = (Epoch::default(), [Default::default()].into_iter().collect());
        for node in 0..count {
            assert!(epoch.admit(contact(node), &players, WideSeat::all().collect(), Tick(0)));
        }
        epoch.round = 1;
        let config = Config {
            input_bytes: 1,
            capacity: 8,
            rounds: 1,
            tick_limit: Tick(1000),
            joins_mid_round: true,
            is_kept: false,
            carries: false,
            drop_after: Duration::from_secs(1),
            grace: Duration::from_secs(30),
            ..Config::default()
        };
        let mut log = Log::new(config, epoch, Tick(0), Mark::default());
        let stable = log.end();
        (0..Self::confirmed(index)).for_each(|tick| log.push_row(&true_row(tick)));
        Self {
            index,
            agreement: Agreement::new(Seal(index), &log, Duration::ZERO),
            log,
            is_dropped: false,
            unheard: Ranks::NONE,
            stable,
            now: Duration::ZERO,
            early: VecDeque::new(),
        }
    }

    pub fn confirmed(index: usize) -> u32 {
        [1, 3, 0, 2][index]
    }

    pub fn sent(&self) -> Sent {
        Sent {
            id: Seal(self.index).id(),
            round: 1,
            from: Tick(0),
            rows: (0..SENT_TICKS).map(true_row).collect(),
        }
    }

    /// The nodes that are members of its epoch.
    pub fn members(&self) -> Ranks {
        let members = self.log.last().epoch.members.iter();
        members
            .map(|member| member.identity.key.0[0].into())
            .collect()
    }

    pub fn call(&mut self, urgency: Urgency) -> Vec<(usize, Packet)> {
        self.agreement.call(self.now, urgency);
        self.work(None)
    }

    pub fn leave(&mut self) -> Vec<(usize, Packet)> {
        self.agreement.leave();
        self.work(None)
    }

    pub fn wait(&mut self, time: Duration) -> Vec<(usize, Packet)> {
        self.now += time;
        self.work(None)
    }

    pub fn receive(&mut self, from: usize, packet: Packet) -> Vec<(usize, Packet)> {
        match packet {
            Packet::Statement(statement) => {
                self.early.push_back((from, statement));
                self.work(None)
            }
            Packet::Commit(slice) => self.work(Some((from, slice))),
        }
    }

    /// Delivers what node `from` has `sent`, and all that follows from it, in order.
    pub fn exchange(nodes: &mut [Self], from: usize, sent: Vec<(usize, Packet)>) {
        let mut queue: VecDeque<_> = sent.into_iter().map(|sent| (from, sent)).collect();
        while let Some((from, (to, packet))) = queue.pop_front() {
            let answers = nodes[to].receive(from, packet);
            queue.extend(answers.into_iter().map(|sent| (to, sent)));
        }
    }

    /// The epoch after `other`'s, if it has that.
    pub fn help(&self, other: &Self) -> Option<Packet> {
        let theirs = self.log.find(other.log.last().id)?;
        let next = self.log.segment(theirs.epoch.number.next())?;
        Some(Packet::Commit(
            self.log
                .slice(theirs.start(), next.start(), Reader::Member)?
                .0,
        ))
    }

    fn work(&mut self, mut commit: Option<(usize, Slice)>) -> Vec<(usize, Packet)> {
        let mut sent = Vec::new();
        while !self.is_dropped {
            let nodes: Vec<usize> = self.members().iter().collect();
            let failed = Ranks::all(nodes.len()).filter(|rank| self.unheard.contains(nodes[rank]));
            let seen = Observation {
                failed,
                ..Observation::default()
            };
            self.agreement.handle_timeout(self.now, seen);
            while let Some(due) =
                (self.early.iter()).position(|(_, next)| !self.agreement.is_early(next))
            {
                let (from, statement) = self.early.remove(due).unwrap();
                self.agreement.handle(self.now, Seal(from).id(), statement);
            }
            let (from, slice) = match (self.agreement.poll(), &commit) {
                (Some(Effect::Send(to, statement)), _) => {
                    sent.extend(
                        to.iter()
                            .map(|rank| (nodes[rank], Packet::Statement(statement.clone()))),
                    );
                    continue;
                }
                (Some(Effect::Report), _) => {
                    let facts = Facts {
                        stable: self.stable,
                        sent: (self.log.end().tick.0..SENT_TICKS).map(true_row).collect(),
                        has_state: false,
                        wishes: Default::default(),
                    };
                    self.agreement.report(self.now, &self.log, facts, |_| {});
                    continue;
                }
                (Some(Effect::Certified(slice)), _) => (self.index, slice),
                (None, Some(_)) => commit.take().unwrap(),
                (None, None) => break,
            };
            let own = self.sent();
            match (self.agreement).admit(Seal(from).id(), &slice, (&self.log, self.stable), &own) {
                Some(Transition::Enter(addition)) => {
                    assert_eq!(
                        self.log.extend(addition),
                        None,
                        "a confirmed tick was taken back"
                    );
                    self.agreement.enter(&self.log, self.now);
                }
                Some(Transition::Dropped | Transition::Carried(_) | Transition::Expelled) => {
                    self.is_dropped = true
                }
                None => assert_ne!(from, self.index, "its own certificate was refused"),
            }
        }
        sent
    }
}
