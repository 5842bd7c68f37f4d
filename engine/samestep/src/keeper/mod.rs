//! A kept room, as a server drives it. It runs the rules, so that it can give joiners a true state,
//! tell a player who has diverged, and know when a round is over.
//!
//! This is public for `samestep-server`, which pins this crate's version. It is no part of the API.

mod ranking;

use std::io::{self, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::agreement::Keeping;
use crate::options::AnyOptions;
use crate::room::Reception;
use crate::rows::HANDS_OFF;
use crate::session::AnySession;
use crate::transport::{Address, MemoryNetwork, MemoryTransport, Transport};
use crate::{Error, Notice, Outcome, Phase};
use ranking::Ranking;

/// The endpoint of a keeper on `network`. To connect to its address is to enter a kept room.
pub fn listen(network: &MemoryNetwork) -> MemoryTransport {
    network.listen_at(Address::KEEPER)
}

/// The only member of a room.
pub struct Keeper {
    session: AnySession,
    tick_rate: u32,
    /// What has been recorded of the running round, in a ranked room.
    recorded: Option<mpsc::Receiver<Vec<u8>>>,
    ranking: Option<Ranking>,
}

/// A ranked round that has ended.
pub struct RankedRound {
    /// The keeper's own recording.
    pub replay: Vec<u8>,
    /// How it ended.
    pub outcome: Outcome,
    /// Each account's name, with its score unless it quit. Or else why the round doesn't count.
    pub scores: Result<Vec<(String, Option<i32>)>, &'static str>,
}

struct Recording(mpsc::Sender<Vec<u8>>);

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Keeper {
    /// The peer at `founder` says what is played. Of the `options`, the bot counts.
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn new(
        transport: Box<dyn Transport>,
        mut options: AnyOptions,
        founder: Address,
        is_ranked: bool,
    ) -> Result<Self, Error> {
        let (keeping, (pieces, recorded)) = (
            if is_ranked {
                Keeping::Ranked
            } else {
                Keeping::Server
            },
            mpsc::channel(),
        );
        if is_ranked {
            options.record_with(move || Ok(Recording(pieces.clone())));
        }
        Ok(Self {
            tick_rate: options.rules.tick_rate(),
            session: AnySession::keep(transport, options, Reception::new(keeping, founder)?)?,
            recorded: is_ranked.then_some(recorded),
            ranking: None,
        })
    }

    /// Tells which account plays from `address`, or that none does any more.
    ///
    /// # Errors
    ///
    /// If the system gives no random numbers.
    pub fn introduce(&mut self, address: Address, account: Option<&str>) -> Result<(), Error> {
        (self.session.reception()).map_or(Ok(()), |reception| reception.introduce(address, account))
    }

    /// Call this once a tick or more. Returns a ranked round when it has ended.
    ///
    /// # Errors
    ///
    /// When the room can't go on.
    pub fn update(&mut self, now: Duration) -> Result<Option<RankedRound>, Error> {
        self.session.update(now, &mut |_| HANDS_OFF)?;
        while let Some(notice) = self.session.next_notice() {
            match (notice, &mut self.ranking, &self.recorded) {
                (Notice::Started { .. }, _, Some(_)) => {
                    self.ranking = self
                        .session
                        .round_start()
                        .map(|(grace, players)| Ranking::new(players, grace, self.tick_rate));
                }
                (
                    Notice::Roster {
                        tick,
                        wide_seat,
                        change,
                        ..
                    },
                    Some(ranking),
                    _,
                ) => ranking.note(tick, wide_seat, change),
                (Notice::Finished(result), Some(ranking), Some(recorded)) => {
                    let round = RankedRound {
                        replay: recorded.try_iter().flatten().collect(),
                        scores: ranking.scores(&result.outcome),
                        outcome: result.outcome,
                    };
                    self.ranking = None;
                    return Ok(Some(round));
                }
                _ => {}
            }
        }
        let tick = self.session.view().map(|view| view.confirmed_tick());
        if (self.ranking.as_ref().zip(tick)).is_some_and(|(ranking, tick)| ranking.is_decided(tick))
        {
            self.session.forfeit();
        }
        Ok(None)
    }

    /// Whether a ranked round is running. It ends by itself when its players are gone.
    pub fn is_ranking(&self) -> bool {
        self.ranking.is_some()
    }

    /// Whether the last round has been played, and the players have heard so.
    pub fn is_closed(&self) -> bool {
        self.session.phase() == Phase::Closed
    }
}
