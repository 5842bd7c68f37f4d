//! A game for tests whose state tells of every command that came twice, late or never.

use samestep_core::{
    Bot, Command, Commanded, Game, List, Profiled, Rng, Seat, SetupError, State, Step, Uses,
    WideSeat, checksum,
};

#[derive(State, Clone, Debug, PartialEq)]
pub struct Order {
    /// Each sender counts its orders from 0.
    pub sender: u32,
    pub number: u32,
    pub units: List<u8, { 1 << 17 }>,
}

impl Order {
    /// It takes this many `bytes` encoded, 12 at least, and they don't compress.
    pub fn new(sender: u32, number: u32, bytes: usize) -> Self {
        let mut rng = Rng::new(u64::from(sender) << 32 | u64::from(number));
        let units = (12..bytes).map(|_| rng.next_u32() as u8).collect();
        Self {
            sender,
            number,
            units,
        }
    }
}

#[derive(State)]
pub struct Orders<const SEATS: u8 = 8> {
    pub tick: u32,
    pub mix: u64,
    /// Of each seat and sender, the number that is due next.
    pub due: List<(WideSeat, u32, u32), 4096>,
    pub repeats: u32,
    pub gaps: u32,
    /// The sum of each seat's deck, as the first tick saw it.
    pub decks: [u32; 8],
}

impl<const SEATS: u8> Orders<SEATS> {
    /// How many of `sender`'s orders it has had.
    pub fn count(&self, sender: u32) -> u32 {
        (self.due.iter().filter(|it| it.1 == sender))
            .map(|it| it.2)
            .sum()
    }
}

impl<const SEATS: u8> Commanded for Orders<SEATS> {
    type Command = Order;
}

impl<const SEATS: u8> Profiled for Orders<SEATS> {
    type Profile = List<u8, 60>;
}

impl<const SEATS: u8> Game for Orders<SEATS> {
    const ID: &'static str = "orders";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = SEATS;
    const JOIN_MID_ROUND: bool = true;
    const USES: Uses<Self> = Uses::NOTHING.commands().profiles();

    type Setup = u32;
    type Input = u8;
    /// The sender and the number of an order that was carried out.
    type Event = (u32, u32);

    fn start(setup: &u32, seed: u64) -> Result<Self, SetupError> {
        Ok(Self {
            tick: 0,
            mix: seed ^ u64::from(*setup),
            due: List::new(),
            repeats: 0,
            gaps: 0,
            decks: [0; 8],
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for seat in Seat::all().filter(|_| self.tick == 0) {
            self.decks[seat] = step.profile(seat).into_iter().map(u32::from).sum();
        }
        self.tick += 1;
        for (seat, input) in step.wide_players() {
            self.mix = checksum(&(self.mix, seat, input));
        }
        for (seat, order) in step.wide_commands() {
            self.mix = checksum(&(self.mix, seat, checksum(&order)));
            if self
                .due
                .iter()
                .all(|it| (it.0, it.1) != (seat, order.sender))
            {
                _ = self.due.push((seat, order.sender, 0));
            }
            for (.., due) in self
                .due
                .iter_mut()
                .filter(|it| (it.0, it.1) == (seat, order.sender))
            {
                self.repeats += u32::from(order.number < *due);
                self.gaps += u32::from(order.number > *due);
                *due = order.number.saturating_add(1).max(*due);
            }
            step.emit((order.sender, order.number));
        }
    }

    /// The same for all seats: the orders that came twice in thousands, and the gaps.
    fn wide_score(&self, _: WideSeat) -> i32 {
        (1000 * self.repeats + self.gaps.min(999)) as i32
    }
}

/// Sends a few orders at a time, mostly short ones.
pub struct Clerk {
    rng: Rng,
    /// From the state in which it began, which tells it from the seat's earlier bots.
    sender: Option<u32>,
    sent: u32,
}

impl<const SEATS: u8> Bot<Orders<SEATS>> for Clerk {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::new(seed),
            sender: None,
            sent: 0,
        }
    }

    fn play(&mut self, _: &Orders<SEATS>, _: &u32, _: Seat) -> u8 {
        self.rng.below(4) as u8 / 3
    }

    fn commands(
        &mut self,
        game: &Orders<SEATS>,
        _: &u32,
        _: WideSeat,
    ) -> Vec<Command<Orders<SEATS>>> {
        let count = self.rng.chance(1, 15).then(|| 1 + self.rng.below(3));
        let orders = (0..count.unwrap_or(0)).map(|_| {
            let sender = *self
                .sender
                .get_or_insert(game.tick ^ checksum(&game.mix) as u32);
            let bytes = [20, 20, 20, 20, 60, 60, 200, 200, 1024, 3000][self.rng.below(10) as usize];
            self.sent += 1;
            Command::new(&Order::new(sender, self.sent - 1, bytes))
        });
        orders.collect()
    }
}
