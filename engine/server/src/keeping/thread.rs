//! A keeper's thread, and its transport.

use std::collections::BTreeMap;
use std::panic::RefUnwindSafe;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use samestep::erased::AnyOptions;
use samestep::keeper::{Keeper, RankedRound};
use samestep::relay::{ClientId, DATAGRAM};
use samestep::transport::{Address, Transport};
use samestep::{Error, Game, Options};
use tokio::sync::mpsc;
use tungstenite::Bytes;

use super::line::Line;
use crate::sync::lock;

/// Keeps a room of one game, until it is over.
pub type Runner = Arc<dyn Fn(Start) + Send + Sync + RefUnwindSafe>;

pub struct Start {
    pub(super) founder: ClientId,
    pub(super) is_ranked: bool,
    pub(super) mail: mpsc::Receiver<Bytes>,
    pub(super) visits: Receiver<Visit>,
    /// It is closed when the server stops.
    pub(super) rounds: mpsc::UnboundedSender<RankedRound>,
}

pub(super) enum Visit {
    /// With the account's name.
    Came(Arc<Line>, Option<String>),
    Went(Arc<Line>),
}

type Visitors = Arc<Mutex<BTreeMap<ClientId, Arc<Line>>>>;

struct KeeperTransport {
    mail: mpsc::Receiver<Bytes>,
    visitors: Visitors,
}

impl Transport for KeeperTransport {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        if let Some(line) = lock(&self.visitors).get(&ClientId::at(to)) {
            line.send(datagram, Instant::now());
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let Ok(message) = self.mail.try_recv() else {
            return Ok(None);
        };
        // Anything else is handed on as empty, so that it counts toward what one update reads.
        let Some((from, [DATAGRAM, datagram @ ..])) = ClientId::split(&message) else {
            return Ok(Some((Address::default(), 0)));
        };
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Ok(Some((from.address(), length)))
    }

    fn entry_points(&self) -> &[Address] {
        &[]
    }
}

pub fn runner<G: Game>(options: fn() -> Options<G>) -> Runner {
    Arc::new(move |start| {
        if let Err(cause) = keep(start, options().into(), G::TICK_RATE) {
            tracing::warn!(%cause, game = G::ID, "a kept room has failed");
        }
    })
}

fn keep(start: Start, options: AnyOptions, tick_rate: u32) -> Result<(), Error> {
    let visitors = Visitors::default();
    let transport = KeeperTransport {
        mail: start.mail,
        visitors: visitors.clone(),
    };
    let mut keeper = Keeper::new(
        Box::new(transport),
        options,
        start.founder.address(),
        start.is_ranked,
    )?;
    let (began, tick) = (Instant::now(), 1_000_000_000_u64.div_ceil(tick_rate.into()));
    while !keeper.is_closed() && !start.rounds.is_closed() {
        // Time goes in whole ticks, so that a late waking doesn't leave a tick to the next update.
        let now = Duration::from_nanos((began.elapsed().as_nanos() as u64 / tick + 1) * tick);
        std::thread::sleep(now.saturating_sub(began.elapsed()));
        loop {
            match start.visits.try_recv() {
                Ok(visit) => note(visit, &visitors, &mut keeper)?,
                Err(TryRecvError::Disconnected) if !keeper.is_ranking() => return Ok(()),
                Err(_) => break,
            }
        }
        if let Some(round) = keeper.update(now)? {
            let _ = start.rounds.send(round);
        }
    }
    Ok(())
}

fn note(visit: Visit, visitors: &Visitors, keeper: &mut Keeper) -> Result<(), Error> {
    let mut visitors = lock(visitors);
    match visit {
        Visit::Came(line, account) => {
            keeper.introduce(line.client.address(), account.as_deref())?;
            visitors.insert(line.client, line);
        }
        // The client may have connected again meanwhile.
        Visit::Went(line)
            if (visitors.get(&line.client)).is_some_and(|it| Arc::ptr_eq(it, &line)) =>
        {
            keeper.introduce(line.client.address(), None)?;
            visitors.remove(&line.client);
        }
        Visit::Went(_) => {}
    }
    Ok(())
}
