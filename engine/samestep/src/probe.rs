//! Finding a room, and asking what it plays.

use std::time::Duration;

use crate::clock::Stopwatch;
use crate::identity::Contact;
use crate::net::{Answer, Card, Network};
use crate::token::Claim;
use crate::transport::{Address, Transport};
use crate::{Error, GameInfo, SeatToken};

const KNOCK_INTERVAL: Duration = Duration::from_millis(100);
/// How long the entry points get before the addresses in a seat token are tried as well.
const FALLBACK_AFTER: Duration = Duration::from_secs(1);
/// Sixty knocks: enough at any loss that a match could be played at.
const GIVE_UP_AFTER: Duration = Duration::from_secs(6);

/// Knocks until a member of the room answers.
#[derive(Default)]
pub(crate) struct Search {
    /// When there first was somewhere to knock.
    began: Option<Duration>,
    next_knock: Duration,
}

impl Search {
    pub fn poll<T: Default>(
        &mut self,
        net: &mut Network<T>,
        (claim, known): (&Claim, &[Contact]),
        now: Duration,
    ) -> Result<Option<(Address, Card)>, Error> {
        match net.take_answer() {
            Some(Answer::Card(address, card)) => return Ok(Some((address, card))),
            Some(Answer::OtherProtocol(version)) => return Err(Error::OtherProtocol(version)),
            None => {}
        }
        if now >= self.next_knock && !net.entry_points().is_empty() {
            self.next_knock = now + KNOCK_INTERVAL;
            let mut doors = net.entry_points().to_vec();
            if now >= *self.began.get_or_insert(now) + FALLBACK_AFTER {
                doors.extend(claim.fallbacks(&doors));
                // A member that has rejoined has another id, which only its card tells.
                for address in known.iter().map(|member| member.address) {
                    if address.is_known() && !doors.contains(&address) {
                        doors.push(address);
                    }
                }
            }
            doors.into_iter().for_each(|address| net.knock(address));
        }
        Ok(None)
    }

    pub fn has_failed(&self, now: Duration) -> bool {
        self.began.is_some_and(|began| now >= began + GIVE_UP_AFTER)
    }
}

/// Asks a room which game it plays, for a program that has several.
pub struct Probe {
    net: Network<()>,
    claim: Claim,
    search: Search,
    stopwatch: Stopwatch,
    now: Duration,
}

impl Probe {
    /// Starts asking. The `token` tells where else the room may be if its host is gone.
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn new(transport: impl Transport, token: &SeatToken) -> Result<Self, Error> {
        Ok(Self {
            net: Network::new(Box::new(transport), token.claim.secret)?,
            claim: token.claim.clone(),
            search: Search::default(),
            stopwatch: Stopwatch::default(),
            now: Duration::ZERO,
        })
    }

    /// Call this often until it returns the game. `now` is as for
    /// [`Session::update`](crate::Session::update).
    ///
    /// # Errors
    ///
    /// If the transport fails, nobody answers for 6 seconds, or the room speaks another protocol.
    pub fn update(&mut self, now: Duration) -> Result<Option<GameInfo>, Error> {
        self.now += self.stopwatch.lap(now).1;
        self.net.receive(self.now)?;
        match self
            .search
            .poll(&mut self.net, (&self.claim, &[]), self.now)?
        {
            None if self.search.has_failed(self.now) => Err(Error::NoAnswer),
            found => Ok(found.map(|(_, card)| card.game.info())),
        }
    }

    /// The transport, still connected, to join with.
    pub fn into_transport(self) -> Box<dyn Transport> {
        self.net.into_transport()
    }
}
