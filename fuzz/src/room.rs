//! Whole matches, with joins, crashes and desyncs, in which members send authentic but wrong
//! messages and packets.
//!
//! The first byte chooses the match. Each piece then changes one thing that is sent.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use samestep::fuzz::{Outgoing, with_tampering};
use samestep::testing::{Monkey, Simulation};
use samestep::transport::Conditions;
use samestep::{Bot, Netcode, Rng, Room, Seat, State};

use crate::tally::Tally;
use crate::{piece, pieces};

const FAULTS: [&[&str]; 8] = [
    &[],
    &["join:2@20"],
    &["crash:0@20"],
    &["leave:1@20"],
    &["rejoin:2@10"],
    &["desync:1@20"],
    &["desync:0@10", "join:2@15"],
    &["crash:1@10", "join:3@20", "leave:0@40"],
];

/// Which bytes a piece changes, and how.
#[derive(State)]
struct Edit {
    /// The lowest bit chooses between a message and a packet. The next cuts off what follows.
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
            _ => (Outgoing::Packet, 1024),
        };
        kind == wanted && self.number % count == number
    }

    fn apply(&self, mask: &[u8], bytes: &mut Vec<u8>) {
        let start = usize::from(self.offset) % (bytes.len() + 1);
        if self.flags & 2 != 0 {
            bytes.truncate(start);
            bytes.extend(mask);
        } else {
            (bytes[start..].iter_mut().zip(mask)).for_each(|(byte, mask)| *byte ^= mask);
        }
    }
}

/// A peer that was told other terms may rightly play for days. This player walks out.
struct Impatient(Monkey);

struct WalkedOut;

thread_local! {
    static INPUTS_LEFT: Cell<u32> = const { Cell::new(0) };
}

impl Bot<Tally> for Impatient {
    fn new(seed: u64) -> Self {
        Self(Bot::<Tally>::new(seed))
    }

    fn play(&mut self, game: &Tally, setup: &u32, seat: Seat) -> u8 {
        match INPUTS_LEFT.get().checked_sub(1) {
            Some(left) => INPUTS_LEFT.set(left),
            // Unlike a panic, this doesn't reach the fuzzer's hook.
            None => resume_unwind(Box::new(WalkedOut)),
        }
        self.0.play(game, setup, seat)
    }
}

/// Makes keys and ids the same in each run.
pub fn fix_secret(rng: &mut Rng, bytes: &mut [u8]) {
    bytes.fill_with(|| rng.next_u32() as u8);
}

pub fn feed(data: &[u8]) -> bool {
    let Some((&choice, rest)) = data.split_first() else {
        return false;
    };
    let room = Room::<Tally>::new(u32::from(choice >> 6 & 1) * 1500)
        .peers(3)
        .netcode([Netcode::Rollback, Netcode::Lockstep][usize::from(choice >> 3 & 1)])
        .bots(choice >> 4 & 1)
        .rounds(1 + u32::from(choice >> 5 & 1))
        .tick_limit(60)
        .drop_after(Duration::from_millis(500))
        .grace(Duration::from_secs(1));
    let network = Conditions::default().rtt(Duration::from_millis(40));
    let simulation = (FAULTS[usize::from(choice & 7)].iter())
        .map(|fault| fault.parse().unwrap())
        .fold(Simulation::new(room).conditions(network), Simulation::fault);

    let edits: Vec<(Edit, Vec<u8>)> = pieces(rest)
        .map(|(edit, mask)| (edit, mask.into()))
        .collect();
    let (mut rng, mut counts) = (Rng::new(1), [0u16; 2]);
    let tamperer = move |kind, bytes: &mut Vec<u8>| match kind {
        Outgoing::Secret => fix_secret(&mut rng, bytes),
        Outgoing::Greeting | Outgoing::Handshake | Outgoing::Frame => {}
        Outgoing::Message | Outgoing::Packet => {
            let count = &mut counts[usize::from(kind == Outgoing::Packet)];
            for (edit, mask) in edits.iter().filter(|(edit, _)| edit.is_for(kind, *count)) {
                edit.apply(mask, bytes);
            }
            *count = count.saturating_add(1);
        }
    };
    INPUTS_LEFT.set(2000);
    let play = AssertUnwindSafe(|| simulation.bot::<Impatient>().run(1));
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
    let seed = |choice: u8| {
        let number = u16::from(choice);
        [
            vec![choice],
            edit(0, number, number / 4),
            edit(1, 5 * number, 6),
        ]
        .concat()
    };
    (0..128).step_by(3).map(seed).collect()
}
