//! One player's recording of one round, as it arrives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use samestep::relay::{KeyframeFilter, round_of};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::names::Name;
use crate::refusal::Refusal;

/// An hour of eight players' inputs. Keyframes are left out, but each must fit while it arrives.
const MAX_BYTES: usize = 8 << 20;
/// A header's setup is at most 1 MiB. One that is longer holds a large state, or is no header.
const MAX_HEADER_BYTES: usize = 2 << 20;
/// A broken upload may start again within this time.
const RESUME_TIME: Duration = Duration::from_secs(15);

/// A hash of a round's game, setup and seed.
pub type Round = [u8; 32];

#[derive(Clone, Copy)]
pub enum Progress {
    Arriving,
    BrokeAt(Instant),
    EndedAt(Instant),
}

pub struct Upload {
    pub account: Name,
    pub id: u64,
    pub bytes: Vec<u8>,
    /// Known once the header is in.
    pub round: Option<Round>,
    pub progress: Progress,
    /// Whether it has been held against the others, with whatever result.
    pub is_judged: bool,
    keeps_ticks: bool,
    filter: KeyframeFilter,
    memory: Option<OwnedSemaphorePermit>,
}

impl Upload {
    pub fn new(account: Name, id: u64) -> Self {
        Self {
            account,
            id,
            bytes: Vec::new(),
            round: None,
            progress: Progress::Arriving,
            is_judged: false,
            keeps_ticks: true,
            filter: KeyframeFilter::default(),
            memory: None,
        }
    }

    /// One that is read only to learn its round.
    pub fn header_only() -> Self {
        Self {
            keeps_ticks: false,
            ..Self::new(Name::default(), 0)
        }
    }

    pub fn append(&mut self, bytes: &[u8], memory: &Arc<Semaphore>) -> Result<(), Refusal> {
        if self.round.is_some() && !self.keeps_ticks {
            return Ok(());
        }
        let limit = if self.round.is_some() {
            MAX_BYTES
        } else {
            MAX_HEADER_BYTES
        };
        let size = self.bytes.len() + self.filter.held_bytes() + bytes.len();
        if size > limit {
            return Err(format!("the recording is larger than {} MiB", limit >> 20).into());
        }
        let held = self.memory.as_ref().map_or(0, |held| held.num_permits());
        let more = (memory
            .clone()
            .try_acquire_many_owned(size.saturating_sub(held) as u32))
        .map_err(|_| "the server is following too many ranked rounds")?;
        match &mut self.memory {
            Some(held) => held.merge(more),
            None => self.memory = Some(more),
        }
        (self.filter.push(bytes, &mut self.bytes)).map_err(|cause| cause.to_string())?;
        if self.round.is_none() && !self.bytes.is_empty() {
            self.round = round_of(&self.bytes).map_err(|cause| cause.to_string())?;
        }
        Ok(())
    }

    /// Whether no more of it is to be expected.
    pub fn is_final(&self) -> bool {
        match self.progress {
            Progress::Arriving => false,
            Progress::BrokeAt(time) => time.elapsed() > RESUME_TIME,
            Progress::EndedAt(_) => true,
        }
    }

    /// How long nothing has come.
    pub fn age(&self) -> Duration {
        match self.progress {
            Progress::Arriving => Duration::ZERO,
            Progress::BrokeAt(time) | Progress::EndedAt(time) => time.elapsed(),
        }
    }
}
