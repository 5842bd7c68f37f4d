//! What a session hands to its program: notices, recordings, reports and figures.

use std::path::PathBuf;

use samestep_core::Game;

use super::readings::Readings;
use crate::notice::Notices;
use crate::replay::Recorder;
use crate::stats::Meter;
use crate::{Desync, Notice, Options};

pub(crate) struct Output<G: Game> {
    pub notices: Notices<G::Event>,
    pub recorder: Recorder,
    pub meter: Meter,
    pub readings: Readings,
    pub(super) has_keyframes: bool,
    pub(super) report_folder: Option<PathBuf>,
    /// The last round whose start the program has been told of.
    pub(super) announced_round: u32,
}

impl<G: Game> Output<G> {
    pub fn new(options: &mut Options<G>) -> Self {
        Self {
            notices: Notices::new(),
            recorder: Recorder::new(std::mem::take(&mut options.destinations)),
            meter: Meter::default(),
            readings: Readings::default(),
            has_keyframes: options.has_keyframes,
            report_folder: options.report_folder.take(),
            announced_round: 0,
        }
    }

    pub(super) fn announce_desync(&mut self, desync: &Desync) {
        tracing::warn!(%desync, is_final = desync.is_final, "states differ");
        self.meter.stats.desyncs += 1;
        self.notices.push(Notice::Desync(desync.clone()));
    }
}
