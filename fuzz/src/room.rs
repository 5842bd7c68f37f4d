//! Whole matches, with joins, crashes and desyncs, in which members send authentic but wrong
//! messages and packets.
//!
//! A [`Setting`] chooses the match. Each piece then changes one thing that is sent.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use samestep::fuzz::{Outgoing, with_tampering};
use samestep::testing::{Fault, FaultKind, Monkey, Simulation};
use samestep::transport::Conditions;
use samestep::{Bot, Command, Game, Netcode, Rng, Room, Seat, State, Tick, WideSeat};

use crate::orders::{Clerk, Orders};
use crate::tally::Tally;
use crate::{piece, pieces};

/// The first bytes of an input. Every value means something.
#[derive(State, Clone, Copy)]
struct Setting {
    /// A bit each for lockstep, a bot, two rounds, a state of two packets, a keeper, a third peer, loss,
    /// and a game with commands.
    flags: u8,
    /// Each as its kind, its seat and its tick.
    faults: [(u8, u8, u8); 3],
}

const TICKS: u8 = 48;
const FAULT_KINDS: [FaultKind; 5] = [
    FaultKind::Join,
    FaultKind::Crash,
    FaultKind::Leave,
    FaultKind::Rejoin,
    FaultKind::Desync,
];

impl Setting {
    fn simulation<G: Game<Setup = u32>>(self) -> Simulation<G> {
        let bit = |number: u8| self.flags >> number & 1;
        let room = Room::<G>::new(u32::from(bit(3)) * 1500)
            .peers(2 + bit(5))
            .netcode([Netcode::Rollback, Netcode::Lockstep][usize::from(bit(0))])
            .bots(bit(1))
            .rounds(1 + u32::from(bit(2)))
            .tick_limit(TICKS.into())
            .drop_after(Duration::from_millis(500))
            .grace(Duration::from_secs(1));
        let network = Conditions::default().rtt(Duration::from_millis(40));
        let mut simulation = Simulation::new(room).conditions(network.loss(u32::from(bit(6)) * 10));
        if bit(4) == 1 {
            simulation = simulation.kept();
        }
        let fault = |(kind, seat, tick): (u8, u8, u8)| {
            let kind = *FAULT_KINDS.get(usize::from(kind % 8).checked_sub(1)?)?;
            Some(Fault::new(
                kind,
                Seat::new(seat % 4)?,
                Tick((tick % TICKS).into()),
            ))
        };
        self.faults
            .into_iter()
            .filter_map(fault)
            .fold(simulation, Simulation::fault)
    }
}

/// Which bytes a piece changes, and how.
#[derive(State)]
struct Edit {
    /// The lowest bit chooses between a message and a packet, and the next two the change.
    flags: u8,
    /// Counts all peers' messages or packets.
    number: u16,
    offset: u16,
}

impl Edit {
    fn is_for(&self, kind: Outgoing, number: u16) -> bool {
        // About as many as a match sends, so that most edits strike.
        let (wanted, count) = match self.flags & 1 {
            0 => (Outgoing::Message, 64),
            _ => (Outgoing::Packet, 512),
        };
        kind == wanted && self.number % count == number
    }

    /// `earlier` is all of that kind that any peer has sent.
    fn apply(&self, mask: &[u8], earlier: &[Vec<u8>], bytes: &mut Vec<u8>) {
        let start = usize::from(self.offset) % (bytes.len() + 1);
        let pairs = bytes[start..].iter_mut().zip(mask);
        match self.flags >> 1 & 3 {
            0 => pairs.for_each(|(byte, mask)| *byte ^= mask),
            // Near misses of ticks, ranks and lengths get past checks that other values don't.
            1 => pairs.for_each(|(byte, mask)| *byte = byte.wrapping_add(mask % 5).wrapping_sub(2)),
            2 => drop(bytes.splice(start.., mask.iter().copied())),
            _ => bytes.clone_from(&earlier[usize::from(self.offset) % earlier.len()]),
        }
    }
}

/// A peer that was told other terms may rightly play for days. This player walks out.
struct Impatient<B>(B);

struct WalkedOut;

thread_local! {
    static INPUTS_LEFT: Cell<u32> = const { Cell::new(0) };
}

impl<G: Game, B: Bot<G>> Bot<G> for Impatient<B> {
    fn new(seed: u64) -> Self {
        Self(B::new(seed))
    }

    fn play(&mut self, game: &G, setup: &G::Setup, seat: Seat) -> G::Input {
        match INPUTS_LEFT.get().checked_sub(1) {
            Some(left) => INPUTS_LEFT.set(left),
            // Unlike a panic, this doesn't reach the fuzzer's hook.
            None => resume_unwind(Box::new(WalkedOut)),
        }
        self.0.play(game, setup, seat)
    }

    fn commands(&mut self, game: &G, setup: &G::Setup, seat: WideSeat) -> Vec<Command<G>> {
        self.0.commands(game, setup, seat)
    }
}

/// Makes keys and ids the same in each run.
pub fn fix_secret(rng: &mut Rng, bytes: &mut [u8]) {
    bytes.fill_with(|| rng.next_u32() as u8);
}

pub fn feed(mut rest: &[u8]) -> bool {
    let Ok(setting) = Setting::decode(&mut rest) else {
        return false;
    };
    let edits: Vec<(Edit, Vec<u8>)> = pieces(rest)
        .map(|(edit, mask)| (edit, mask.into()))
        .collect();
    let (mut rng, mut sent) = (Rng::new(1), [Vec::new(), Vec::new()]);
    let tamperer = move |kind, bytes: &mut Vec<u8>| match kind {
        Outgoing::Secret => fix_secret(&mut rng, bytes),
        Outgoing::Greeting | Outgoing::Handshake | Outgoing::Frame => {}
        Outgoing::Message | Outgoing::Packet => {
            let earlier = &mut sent[usize::from(kind == Outgoing::Packet)];
            let Ok(count @ ..512) = u16::try_from(earlier.len()) else {
                return;
            };
            earlier.push(bytes.clone());
            for (edit, mask) in edits.iter().filter(|(edit, _)| edit.is_for(kind, count)) {
                edit.apply(mask, earlier, bytes);
            }
        }
    };
    INPUTS_LEFT.set(2000);
    let play = AssertUnwindSafe(|| match setting.flags >> 7 {
        0 => setting
            .simulation::<Tally>()
            .bot::<Impatient<Monkey>>()
            .run(1),
        _ => setting
            .simulation::<Orders>()
            .bot::<Impatient<Clerk>>()
            .run(1),
    });
    match with_tampering(tamperer, || catch_unwind(play)) {
        Ok(report) => report.is_ok_and(|report| report.outcome.is_some()),
        Err(cause) if cause.is::<WalkedOut>() => false,
        Err(panic) => resume_unwind(panic),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    // These change nothing yet.
    let edit = |flags, number, offset| {
        piece(
            Edit {
                flags,
                number,
                offset,
            },
            &[0; 4],
        )
    };
    let (join, crash, leave, rejoin, desync) = (1, 2, 3, 4, 5);
    let none = (0, 0, 0);
    let schedules = [
        [none; 3],
        [(join, 2, 20), none, none],
        [(crash, 0, 20), none, none],
        [(leave, 1, 20), none, none],
        [(rejoin, 1, 10), none, none],
        [(desync, 1, 20), none, none],
        [(desync, 0, 10), (join, 2, 15), none],
        [(crash, 1, 10), (join, 3, 20), (leave, 0, 40)],
    ];
    let seed = |(number, (faults, flags))| {
        let setting = samestep::to_bytes(&Setting { flags, faults });
        [setting, edit(0, number, number / 4), edit(1, 5 * number, 6)].concat()
    };
    let flags = [0b10_0000, 0b10_1001, 0b11_0010, 0b110_0100, 0b1010_0010];
    let settings = schedules
        .into_iter()
        .flat_map(|faults| flags.map(|flags| (faults, flags)));
    // Two peers without faults are the quickest match.
    (0..)
        .zip(settings.chain([(schedules[0], 0), (schedules[5], 0)]))
        .map(seed)
        .collect()
}
