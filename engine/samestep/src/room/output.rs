//! What a session hands to its program: notices, recordings, reports and figures.

use std::path::PathBuf;
use std::time::Duration;

use super::outbox::Outbox;
use super::readings::Readings;
use super::step_budget::StepBudget;
use crate::desync::Strikes;
use crate::identity::PeerId;
use crate::notice::Notices;
use crate::options::AnyOptions;
use crate::replay::Recorder;
use crate::stats::Meter;
use crate::{Desync, Error, Notice};

pub(crate) struct Output {
    pub notices: Notices,
    pub recorder: Recorder,
    pub meter: Meter,
    pub readings: Readings,
    pub outbox: Outbox,
    /// Whether recordings name the seats' keys. Offline those are made up for the occasion.
    pub records_keys: bool,
    pub steps: StepBudget,
    /// This peer's own, in whichever role.
    pub(super) desyncs: Strikes,
    /// The member that fed it when it last diverged as a carried peer. That may have been a lie.
    pub(super) doubted_donor: Option<PeerId>,
    pub(super) has_keyframes: bool,
    pub(super) report_folder: Option<PathBuf>,
    /// The last round whose start the program has been told of.
    pub(super) announced_round: u32,
}

impl Output {
    pub fn new(options: &mut AnyOptions, first_serial: u32) -> Self {
        Self {
            notices: (options.rules.notices)(),
            recorder: Recorder::new(std::mem::take(&mut options.destinations)),
            meter: Meter::default(),
            readings: Readings::default(),
            outbox: Outbox::new(first_serial),
            records_keys: true,
            steps: StepBudget::default(),
            desyncs: Strikes::default(),
            doubted_donor: None,
            has_keyframes: options.has_keyframes,
            report_folder: options.report_folder.take(),
            announced_round: 0,
        }
    }

    /// Announces that our state has left the log that we are fed, and fails if it does so too often.
    pub(super) fn own_desync(&mut self, desync: Desync, now: Duration) -> Result<(), Error> {
        self.desyncs.add(now);
        let desync = Desync {
            is_final: self.desyncs.are_too_many(),
            ..desync
        };
        self.announce_desync(&desync);
        match desync.is_final {
            true => Err(Error::Desync(Box::new(desync))),
            false => Ok(()),
        }
    }

    pub(super) fn announce_desync(&mut self, desync: &Desync) {
        tracing::warn!(%desync, is_final = desync.is_final, "states differ");
        self.meter.stats.desyncs += 1;
        self.notices.push(Notice::Desync(desync.clone()));
    }
}
