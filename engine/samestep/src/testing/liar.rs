//! Members whose build was changed.

use std::time::Duration;

use samestep_core::{MAX_COMMAND_BYTES, Rng, State, Tick, WideSeat};

use crate::agreement::statement::{Attempt, Certificate, Report, Signed, Statement, Vote};
use crate::agreement::{Asked, Change, Epoch, Hash, Log, NextEpoch, PackedRows, Ranks, Run, Slice};
use crate::identity::{Credentials, PeerId};
use crate::room::Cheat;
use crate::room::message::Message;
use crate::room::status::{Flags, Stance, Status};
use crate::rows::{EMPTY_ROW, Layout, Packed, Parcel, Row};
use crate::seats::SeatSet;

/// What a liar does. Its *victim* is the first other member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    not(test),
    expect(
        dead_code,
        reason = "chaos draws no lie that needs commands or a lobby"
    )
)]
pub(crate) enum Lie {
    /// Sends everyone an epoch that only it has signed, after 600 made-up ticks.
    ForgesInputs,
    /// Sends its victim such an epoch, without the victim in it.
    ForgesRemoval,
    /// Now and then sends its victim another input or command than the rest.
    Equivocates,
    /// It also says that its victim lags, as do the next and the accuser.
    WithholdsFromVictim,
    /// Sends its victim inputs only now and then.
    SlowsVictim,
    WithholdsFromAll,
    /// Makes up the inputs of the players that it carries.
    ForgesCarried,
    /// Takes all their inputs for missing.
    IgnoresCarried,
    /// Calls cuts, and sends neither its vote nor the certificate.
    NeverVotes,
    /// Says that it has reported for a cut, and hasn't.
    FeignsCut,
    CallsCheckpoints,
    CallsCuts,
    /// Calls a new attempt before the last can end.
    Interrupts,
    /// Signs another report for its victim than for the rest.
    ReportsTwice,
    /// Calls cuts, in which it suspects its victim.
    Accuses,
    /// Suspects nobody, ever.
    Vetoes,
    /// Calls cuts, in which it reports other inputs for every seat.
    ReportsFalseInputs,
    ReportsFalseAnchor,
    /// Its checks and digests are of no state.
    FeignsDesync,
    /// Alters each state that it sends for a repair or to a guest.
    SendsFalseStates,
    /// Keeps changing one field of its status.
    GarblesStatus,
    /// Changes a byte of many statements, and signs them anew.
    GarblesStatements,
    /// Names commands to its victim that it never sends.
    WithholdsCommands,
    /// Makes up the commands of the players that it carries.
    ForgesCommands,
    /// Takes none of them.
    IgnoresCommands,
    /// Calls cuts, in which it reports the longest command on every tick.
    ReportsCommands,
    /// Calls cuts, in which it asks for what only the host may, in its own name and the host's.
    Usurps,
}

/// Those that are aimed at members. A spectator has to believe its feeder.
pub(super) const LIES_TO_MEMBERS: [Lie; 21] = {
    use Lie::*;
    [
        ForgesInputs,
        ForgesRemoval,
        Equivocates,
        WithholdsFromVictim,
        WithholdsFromAll,
        NeverVotes,
        FeignsCut,
        CallsCheckpoints,
        CallsCuts,
        Interrupts,
        ReportsTwice,
        Accuses,
        Vetoes,
        ReportsFalseInputs,
        ReportsFalseAnchor,
        FeignsDesync,
        GarblesStatus,
        GarblesStatements,
        SlowsVictim,
        ForgesCarried,
        IgnoresCarried,
    ]
};

/// Those that a member can tell of its own commands.
#[cfg(test)]
pub(super) const LIES_ABOUT_COMMANDS: [Lie; 3] = [
    Lie::Equivocates,
    Lie::WithholdsCommands,
    Lie::ReportsCommands,
];

/// The number of fields that [`garble`] can change.
pub(super) const STATUS_FIELDS: u32 = 17;

pub(crate) struct Liar {
    lie: Lie,
    rng: Rng,
    victim: Option<PeerId>,
    victim_rank: usize,
    victim_seats: SeatSet,
    own_seats: SeatSet,
    now: Duration,
    layout: Option<Layout>,
    next_move: Duration,
    /// The status field that is wrong now, and the seed of its value.
    pub(super) garbled: (u32, u64),
    last_report: Option<Report>,
}

impl Liar {
    pub fn new(lie: Lie, seed: u64) -> Self {
        Self {
            lie,
            rng: Rng::new(seed),
            victim: None,
            victim_rank: 0,
            victim_seats: SeatSet::default(),
            own_seats: SeatSet::default(),
            now: Duration::ZERO,
            layout: None,
            next_move: Duration::ZERO,
            garbled: (seed as u32 % STATUS_FIELDS, seed),
            last_report: None,
        }
    }

    /// A slice that ends the epoch on its signer's word alone.
    fn forge(&self, log: &Log, keys: &Credentials) -> Option<Slice> {
        let last = log.last();
        let (start, mut ticks) = (last.end(), last.ticks.fork(last.ticks.end())?);
        let invented = if self.lie == Lie::ForgesInputs {
            600
        } else {
            0
        };
        while ticks.end() < (start.tick + invented).min(log.config.tick_limit) {
            ticks.push(&invented_row(), Default::default());
        }
        let mut epoch = Epoch {
            number: last.epoch.number.next(),
            parent: last.id,
            parent_end: ticks.end(),
            inputs: ticks.last_mark().inputs,
            base: ticks.end(),
            unheard: Default::default(),
            ..last.epoch.clone()
        };
        if self.lie == Lie::ForgesRemoval {
            epoch.remove(
                &last.epoch.members[self.victim_rank],
                true,
                keys.id,
                ticks.end(),
            );
        }
        let vote = Vote {
            attempt: Attempt {
                epoch: last.id,
                epoch_number: last.epoch.number,
                number: 1,
            },
            voters: Ranks::only(last.rank_of(keys.id)?),
            next: Hash::of(&epoch),
        };
        let certificate = Certificate {
            vote,
            signatures: [Signed::new(vote, keys).signature].into_iter().collect(),
            goodbyes: Default::default(),
        };
        Some(Slice {
            start: log.bookmark(start),
            goes_on: false,
            first: Run {
                rows: ticks.pack(start.tick, ticks.end()),
                digests: Default::default(),
            },
            later: [(
                NextEpoch::new(epoch, &last.epoch),
                certificate,
                Run::default(),
            )]
            .into_iter()
            .collect(),
        })
    }

    fn says_that_victim_lags(&self) -> bool {
        let lies = [Lie::WithholdsFromVictim, Lie::SlowsVictim, Lie::Accuses];
        self.victim.is_some() && lies.contains(&self.lie)
    }

    fn garble_bytes<T: State>(&mut self, value: &T) -> Option<T> {
        let mut bytes = samestep_core::to_bytes(value);
        let byte = self.rng.below(bytes.len() as u32) as usize;
        bytes[byte] =
            [bytes[byte] ^ 1, 0, 0xff, self.rng.next_u32() as u8][self.rng.below(4) as usize];
        samestep_core::from_bytes(&bytes).ok()
    }
}

impl Cheat for Liar {
    fn update(&mut self, now: Duration, log: &Log, keys: &Credentials) -> Vec<(PeerId, Message)> {
        let last = log.last();
        let others = || last.member_ids.iter().copied().filter(|&id| id != keys.id);
        (self.victim, self.layout) = (others().next(), Some(last.ticks.layout));
        self.victim_rank = (self.victim.and_then(|id| last.rank_of(id))).unwrap_or(0);
        (self.victim_seats, self.now) = (last.seats_of(self.victim_rank), now);
        self.own_seats = last.epoch.seats_of(keys.id);
        if now < self.next_move || self.victim.is_none() {
            return Vec::new();
        }
        self.next_move = now
            + Duration::from_millis(if self.lie == Lie::Interrupts {
                60
            } else {
                1000
            });
        self.garbled.1 = self.rng.next_u64();
        let message = match self.lie {
            Lie::ForgesInputs | Lie::ForgesRemoval => self.forge(log, keys).map(Message::Commit),
            Lie::Interrupts => self.last_report.as_mut().map(|report| {
                let (mut attempt, _) = (report.call.body, report.lock.take());
                attempt.number += 1;
                report.call = Signed::new(attempt, keys);
                Message::Statement(Statement::Report(Signed::new(report.clone(), keys)))
            }),
            _ => None,
        };
        let receivers =
            others().filter(|&id| self.lie != Lie::ForgesRemoval || Some(id) == self.victim);
        receivers
            .filter_map(|id| Some((id, message.clone()?)))
            .collect()
    }

    fn calls(&mut self) -> Option<crate::agreement::Urgency> {
        use crate::agreement::Urgency::{Change, Checkpoint};
        match self.lie {
            Lie::CallsCheckpoints => Some(Checkpoint),
            Lie::CallsCuts | Lie::NeverVotes | Lie::Interrupts => Some(Change),
            Lie::ReportsTwice
            | Lie::Accuses
            | Lie::ReportsFalseInputs
            | Lie::ReportsFalseAnchor
            | Lie::ReportsCommands
            | Lie::Usurps
            | Lie::GarblesStatements => {
                (self.rng.chance(1, 60)).then(|| [Checkpoint, Change][self.rng.below(2) as usize])
            }
            _ => None,
        }
    }

    fn status(&mut self, _: PeerId, status: &mut Status) {
        match self.lie {
            _ if self.says_that_victim_lags() => status.lagging = self.victim_seats,
            Lie::FeignsCut => status.stance = Stance::Frozen,
            Lie::FeignsDesync => status.check.bytes[0] ^= 1,
            Lie::GarblesStatus => garble(
                status,
                (self.garbled.0, self.victim),
                Rng::new(self.garbled.1),
            ),
            _ => {}
        }
    }

    fn row(&mut self, to: PeerId, tick: Tick, mut row: Row) -> Option<Row> {
        let is_victim = Some(to) == self.victim;
        if self.lie == Lie::Equivocates && is_victim && tick.0.is_multiple_of(40) {
            WideSeat::all().for_each(|seat| row[seat][0] ^= 1);
        }
        let withholds = self.lie == Lie::WithholdsFromAll
            || (self.lie == Lie::WithholdsFromVictim && is_victim)
            || (self.lie == Lie::SlowsVictim && is_victim && self.now.as_millis() % 1000 < 900);
        (!withholds).then_some(row)
    }

    fn carried_input(&self, sent: Option<Packed>) -> Option<Packed> {
        match self.lie {
            Lie::ForgesCarried => Some([99; 16]),
            Lie::IgnoresCarried => None,
            _ => sent,
        }
    }

    fn carried_command(&self, parcel: &mut Parcel) -> bool {
        if self.lie == Lie::ForgesCommands {
            *parcel = altered(parcel);
        }
        self.lie != Lie::IgnoresCommands
    }

    fn report(&mut self, report: &mut Report) {
        if self.says_that_victim_lags() {
            report.lagging |= Ranks::only(self.victim_rank);
        }
        match (self.lie, self.layout) {
            (Lie::Accuses, _) if self.victim.is_some() => {
                report.suspects |= Ranks::only(self.victim_rank)
            }
            (Lie::Vetoes, _) => (report.suspects, report.lagging) = Default::default(),
            (Lie::ReportsFalseInputs, Some(layout)) => {
                let count = report.rows.unpack(layout).map_or(0, |rows| rows.len());
                report.rows = PackedRows::new(layout, std::iter::repeat_n(invented_row(), count));
            }
            (Lie::ReportsCommands, Some(layout)) => {
                let (mut row, seats) = (EMPTY_ROW, self.own_seats);
                row.commands
                    .extend(seats.iter().zip(Parcel::of(&[0; MAX_COMMAND_BYTES])));
                report.sent =
                    PackedRows::new(Layout { seats, ..layout }, std::iter::repeat_n(row, 50));
            }
            (Lie::Usurps, _) => {
                let seat = self
                    .victim_seats
                    .iter()
                    .last()
                    .into_iter()
                    .chain(WideSeat::new(1));
                let changes = seat.map(Change::Remove).chain([
                    Change::Speed(25),
                    Change::Lock(true),
                    Change::Pause,
                ]);
                let askers = [self.victim, Some(report.call.signer)]
                    .into_iter()
                    .flatten();
                let asked = changes.map(|change| Asked {
                    serial: u32::MAX,
                    change,
                });
                report.wishes.changes = asked
                    .flat_map(|asked| askers.clone().map(move |id| (id, asked.clone())))
                    .filter(|(id, it)| it.change != Change::Pause || Some(*id) == self.victim)
                    .collect();
            }
            (Lie::ReportsFalseAnchor, _) => report.anchor.1.0[0] ^= 1,
            (Lie::FeignsDesync, _) => {
                (report.digests.last_mut().into_iter()).for_each(|digest| *digest = digest.then(1));
                report.wishes.is_reproducible = true;
            }
            _ => {}
        }
        self.last_report = Some(report.clone());
    }

    fn message(&mut self, to: PeerId, message: Message, keys: &Credentials) -> Option<Message> {
        if let (Message::Parcel(number, parcel), true) = (&message, Some(to) == self.victim) {
            return match self.lie {
                Lie::Equivocates if self.rng.chance(1, 4) => {
                    Some(Message::Parcel(*number, altered(parcel)))
                }
                Lie::WithholdsCommands => None,
                _ => Some(message),
            };
        }
        let Message::Statement(statement) = message else {
            let keeps_it = self.lie == Lie::NeverVotes && matches!(message, Message::Commit(_));
            return (!keeps_it).then_some(message);
        };
        let garbles = self.lie == Lie::GarblesStatements && self.rng.chance(1, 4);
        Some(Message::Statement(match statement {
            Statement::Vote(_) if matches!(self.lie, Lie::NeverVotes | Lie::Interrupts) => {
                return None;
            }
            Statement::Report(mut report)
                if self.lie == Lie::ReportsTwice
                    && Some(to) == self.victim
                    && report.signer == keys.id =>
            {
                report.body.wishes.applicants.clear();
                report.body.digests.pop();
                Statement::Report(Signed::new(report.body, keys))
            }
            Statement::Report(report) if garbles => {
                Statement::Report(Signed::new(self.garble_bytes(&report.body)?, keys))
            }
            Statement::Vote(vote) if garbles => {
                Statement::Vote(Signed::new(self.garble_bytes(&vote.body)?, keys))
            }
            statement if garbles => self.garble_bytes(&statement)?,
            statement => statement,
        }))
    }

    fn state(&mut self, bytes: &mut [u8]) {
        if self.lie == Lie::SendsFalseStates {
            bytes.iter_mut().take(1).for_each(|byte| *byte ^= 1);
        }
    }
}

fn altered(parcel: &Parcel) -> Parcel {
    let bytes: Vec<u8> = (0..)
        .zip(&*parcel.bytes)
        .map(|(index, byte)| byte ^ u8::from(index == 3))
        .collect();
    Parcel {
        bytes: Parcel::of(&bytes).unwrap_or_default().bytes,
        ..parcel.clone()
    }
}

fn invented_row() -> Row {
    WideSeat::all().map(|seat| (seat, [99; 16])).collect()
}

/// Gives one field of `status` a value that is a little off, or at an extreme.
fn garble(status: &mut Status, (field, victim): (u32, Option<PeerId>), mut rng: Rng) {
    let (kind, random) = (rng.below(5) as usize, rng.next_u32());
    let wrong = |value: u32| {
        [
            value.wrapping_add(1 + random % 40),
            value.wrapping_sub(1 + random % 40),
            0,
            u32::MAX,
            random,
        ][kind]
    };
    let stances = [
        Stance::Guest,
        Stance::Applicant,
        Stance::Member,
        Stance::Frozen,
        Stance::Stranded,
        Stance::Carried,
        Stance::Recovered,
        Stance::SlowApplicant,
    ];
    match field {
        0 => status.stance = stances[random as usize % stances.len()],
        1 => status.flags = Flags(wrong(status.flags.0.into()) as u8),
        2 => status.in_match.room = wrong(status.in_match.room),
        3 => status.in_match.branch = wrong(status.in_match.branch),
        4 => status.end.epoch.0 = random.into(),
        5 => status.end.tick.0 = wrong(status.end.tick.0),
        6 => status.epoch_number.0 = wrong(status.epoch_number.0),
        7 => status.check.salt = random,
        8 => status.check.bytes[0] ^= 1,
        9 => status.round = wrong(status.round.into()) as u8,
        10 => status.clock_quarters = wrong(status.clock_quarters.into()) as u8,
        11 => status.ack.0 = wrong(status.ack.0),
        12 => status.seats = SeatSet::from_bits(wrong(0) as i32 as u128),
        13 => status.lagging = SeatSet::from_bits(wrong(0) as i32 as u128),
        14 => status.carrier = [None, victim][kind % 2],
        15 => status.is_held_up = true,
        _ => status.rows_start.0 = wrong(status.rows_start.0),
    }
}
