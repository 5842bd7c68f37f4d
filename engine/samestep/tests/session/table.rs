//! Sessions on a memory network, all updated at the same frame rate.

use std::time::Duration;

use samestep::keeper::{self, Keeper, RankedRound};
use samestep::replay::Replay;
use samestep::transport::{Address, Conditions, MemoryNetwork, MemoryTransport};
use samestep::{Error, Game, Notice, Options, Outcome, Phase, Room, RosterChange, Session};

use super::tally::{STEPS, Tally};

thread_local! {
    /// The peer that is being updated, so that rules can go wrong for one alone.
    pub static PEER: std::cell::Cell<Option<usize>> = const { std::cell::Cell::new(None) };
}

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn rtt(milliseconds: u64) -> Conditions {
    Conditions::default().rtt(ms(milliseconds))
}

pub fn room(peers: u8, ticks: u32) -> Room<Tally> {
    Room::new(0).seed(1).peers(peers).tick_limit(ticks)
}

pub struct Peer<G: Game> {
    pub session: Session<G>,
    pub address: Address,
    pub notices: Vec<Notice<G::Event>>,
    pub error: Option<Error>,
    /// Held by its first player. The second holds one more.
    pub input: u8,
    /// The sum of the inputs that it has been asked for.
    pub read: i32,
    /// A peer that isn't updated is suspended, or has crashed.
    pub is_running: bool,
    /// What each step of the rules costs it. It isn't updated until they are paid for.
    pub step_time: Duration,
    busy_until: Duration,
}

impl<G: Game> Peer<G> {
    pub fn tick(&self) -> u32 {
        self.session.view().map_or(0, |view| view.tick().0)
    }

    pub fn seat(&self) -> Option<u8> {
        self.session
            .players()
            .iter()
            .find(|player| player.is_local)
            .map(|player| player.wide_seat.number())
    }

    pub fn outcomes(&self) -> Vec<&Outcome> {
        self.notices
            .iter()
            .filter_map(|notice| {
                if let Notice::Finished(result) = notice {
                    Some(&result.outcome)
                } else {
                    None
                }
            })
            .collect()
    }

    pub fn roster(&self) -> Vec<(u32, u8, RosterChange)> {
        let change = |notice: &Notice<_>| match *notice {
            Notice::Roster {
                tick,
                wide_seat: seat,
                change,
                ..
            } => Some((tick.0, seat.number(), change)),
            _ => None,
        };
        self.notices.iter().filter_map(change).collect()
    }

    pub fn changes(&self) -> Vec<(u8, RosterChange)> {
        self.roster()
            .into_iter()
            .map(|(_, seat, change)| (seat, change))
            .collect()
    }

    pub fn replays(&self) -> Vec<Replay> {
        let open = |notice: &Notice<_>| {
            if let Notice::Recording(path) = notice {
                Replay::open(path).ok()
            } else {
                None
            }
        };
        self.notices.iter().filter_map(open).collect()
    }
}

pub struct Table<G: Game = Tally> {
    pub peers: Vec<Peer<G>>,
    /// With its address. It is `None` once it has crashed.
    pub keeper: Option<(Option<Keeper>, Address)>,
    pub ranked_rounds: Vec<RankedRound>,
    pub network: MemoryNetwork,
    pub now: Duration,
    pub frame: Duration,
    /// Whether every peer's input changes all the time.
    pub is_restless: bool,
    folder: tempfile::TempDir,
}

impl<G: Game<Input = u8>> Table<G> {
    pub fn empty(conditions: Conditions) -> Self {
        let (network, folder) = (
            MemoryNetwork::new(conditions, 1),
            tempfile::tempdir().unwrap(),
        );
        Self {
            peers: Vec::new(),
            keeper: None,
            ranked_rounds: Vec::new(),
            network,
            now: Duration::ZERO,
            frame: ms(4),
            is_restless: true,
            folder,
        }
    }

    /// In a ranked room, peer `n` has the account "account n".
    pub fn kept(room: Room<G>, conditions: Conditions, is_ranked: bool) -> Self {
        let mut table = Self::empty(conditions);
        let founder = table.open_keeper(is_ranked);
        let options = Options::new().bot::<samestep::testing::Monkey>();
        table.add(founder, options, |transport, options| {
            Session::host(transport, room, options)
        });
        table
    }

    /// Returns the transport of the player who is to open its room.
    pub fn open_keeper(&mut self, is_ranked: bool) -> MemoryTransport {
        let door = keeper::listen(&self.network);
        let (address, options) = (
            door.address(),
            Options::<G>::new().bot::<samestep::testing::Monkey>(),
        );
        let founder = self.network.connect(address);
        let keeper =
            Keeper::new(Box::new(door), options.into(), founder.address(), is_ranked).unwrap();
        self.keeper = Some((Some(keeper), address));
        founder
    }

    pub fn log_in(&mut self, peer: usize, account: Option<&str>) {
        if let Some((Some(keeper), _)) = &mut self.keeper {
            keeper.introduce(self.peers[peer].address, account).unwrap();
        }
    }

    pub fn host(room: Room<G>, conditions: Conditions, options: Options<G>) -> Self {
        let mut table = Self::empty(conditions);
        table.add(table.network.listen(), options, |transport, options| {
            Session::host(transport, room, options)
        });
        table
    }

    /// A room whose round is a second old, with peer `n` in seat `n`.
    pub fn playing(room: Room<G>, peers: usize, conditions: Conditions) -> Self {
        Self::host(room, conditions, Options::new()).filled(peers)
    }

    pub fn filled(self, peers: usize) -> Self {
        let mut table = self;
        for _ in 1..peers {
            let peer = table.join(Options::new());
            table.run_until(|table| table.peers[peer].seat().is_some());
        }
        table.run_until(|table| table.peers.iter().all(|peer| peer.tick() >= 60));
        table
    }

    pub fn join(&mut self, options: Options<G>) -> usize {
        self.add(self.knock(), options, Session::join)
    }

    pub fn watch(&mut self) -> usize {
        self.add(self.knock(), Options::new(), Session::watch)
    }

    /// A transport that leads to the first peer that is running.
    pub fn knock(&self) -> MemoryTransport {
        if let Some((_, address)) = self.keeper {
            return self.network.connect(address);
        }
        let door = self
            .peers
            .iter()
            .find(|peer| peer.is_running && peer.session.phase() != Phase::Closed);
        self.network.connect(door.unwrap_or(&self.peers[0]).address)
    }

    pub fn add(
        &mut self,
        transport: MemoryTransport,
        options: Options<G>,
        start: impl FnOnce(MemoryTransport, Options<G>) -> Result<Session<G>, Error>,
    ) -> usize {
        let address = transport.address();
        let session = start(
            transport,
            options.record(self.folder.path().join("round.replay")),
        )
        .unwrap();
        self.peers.push(Peer {
            session,
            address,
            notices: Vec::new(),
            error: None,
            input: 0,
            read: 0,
            is_running: true,
            step_time: Duration::ZERO,
            busy_until: Duration::ZERO,
        });
        let index = self.peers.len() - 1;
        self.log_in(index, Some(&format!("account {index}")));
        index
    }

    pub fn step(&mut self) {
        self.now += self.frame;
        self.network.set_time(self.now);
        if let Some((Some(keeper), _)) = &mut self.keeper {
            self.ranked_rounds.extend(keeper.update(self.now).unwrap());
        }
        for (index, peer) in self
            .peers
            .iter_mut()
            .enumerate()
            .filter(|(_, peer)| peer.is_running && self.now >= peer.busy_until)
        {
            let _span =
                tracing::info_span!("update", peer = index, ms = self.now.as_millis()).entered();
            if self.is_restless {
                peer.input = (self.now.as_millis() as usize / (70 + 13 * (index % 16)) % 100) as u8;
            }
            STEPS.set(0);
            let controls = |player: samestep::LocalPlayer| {
                peer.read += i32::from(peer.input);
                peer.input + player.index as u8
            };
            PEER.set(Some(index));
            peer.error = peer.session.update(self.now, controls).err();
            PEER.set(None);
            peer.busy_until = self.now + peer.step_time * STEPS.get();
            peer.notices.extend(peer.session.notices());
        }
    }

    pub fn run(&mut self, duration: Duration) {
        let end = self.now + duration;
        while self.now < end {
            self.step();
        }
    }

    /// Returns how long it took.
    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Duration {
        let start = self.now;
        while !is_done(self) {
            assert!(
                self.now < start + Duration::from_secs(90),
                "it never happens: {:?}",
                self.states()
            );
            self.step();
        }
        self.now - start
    }

    pub fn run_to_end(&mut self) {
        self.run_until(|table| {
            table
                .peers
                .iter()
                .all(|peer| !peer.is_running || peer.session.phase() == Phase::Closed)
        });
    }

    /// Plays to the end, and checks that these peers and their recordings agree on it.
    #[track_caller]
    pub fn finish(&mut self, peers: impl IntoIterator<Item = usize>) -> Outcome {
        self.run_to_end();
        let peers: Vec<&Peer<G>> = peers.into_iter().map(|index| &self.peers[index]).collect();
        let outcome = *peers[0]
            .outcomes()
            .last()
            .unwrap_or_else(|| panic!("no result: {:?}", self.states()));
        for peer in peers {
            assert_eq!(
                (&peer.error, peer.outcomes().last()),
                (&None, Some(&outcome))
            );
            let verified = peer.replays().last().unwrap().verify::<G>().unwrap();
            assert_eq!(
                (verified.checksum, verified.is_complete),
                (outcome.checksum, true)
            );
        }
        outcome.clone()
    }

    /// Runs for `duration`, and returns the longest time for which each peer's view stood still.
    pub fn freezes(&mut self, duration: Duration) -> Vec<Duration> {
        let start = self.now;
        let mut seen: Vec<_> = (self
            .peers
            .iter()
            .map(|peer| (peer.tick(), start, Duration::ZERO)))
        .collect();
        while self.now < start + duration {
            self.step();
            for (peer, (tick, since, longest)) in self.peers.iter().zip(&mut seen) {
                *longest = (self.now - *since).max(*longest);
                if std::mem::replace(tick, peer.tick()) != peer.tick() {
                    *since = self.now;
                }
            }
        }
        seen.into_iter().map(|(.., longest)| longest).collect()
    }

    /// Cuts or mends all of a peer's links.
    pub fn set_offline(&self, peer: usize, is_offline: bool) {
        let others = self.peers.iter().map(|other| other.address);
        for other in others.chain(self.keeper.as_ref().map(|(_, address)| *address)) {
            self.network
                .set_blocked(self.peers[peer].address, other, is_offline);
            self.network
                .set_blocked(other, self.peers[peer].address, is_offline);
        }
    }

    pub fn set_cut(&self, left: &[usize], right: &[usize], is_cut: bool) {
        for (one, other) in left
            .iter()
            .flat_map(|&one| right.iter().map(move |&other| (one, other)))
        {
            self.network
                .set_blocked(self.peers[one].address, self.peers[other].address, is_cut);
            self.network
                .set_blocked(self.peers[other].address, self.peers[one].address, is_cut);
        }
    }

    fn states(&self) -> Vec<(Phase, u32, &Option<Error>)> {
        self.peers
            .iter()
            .map(|peer| (peer.session.phase(), peer.tick(), &peer.error))
            .collect()
    }
}
