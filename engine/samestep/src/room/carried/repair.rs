//! A carried peer whose state has left the log takes its donor's, and plays on.
//!
//! If the donor no longer has the state of the first bad tick, it sends its newest. Ours is then
//! stepped on to that tick, and the fields are compared there.

use std::time::Duration;

use samestep_core::Tick;

use crate::agreement::Position;
use crate::desync::Findings;
use crate::room::history::History;
use crate::room::output::Output;
use crate::room::report;
use crate::room::skip::Skip;
use crate::{Desync, Error};

/// Without a state that the members bear out by then, we rejoin.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) struct Repair {
    /// The first bad one.
    pub tick: Tick,
    pub since: Duration,
}

pub(super) enum Progress {
    Waiting,
    Done,
    Failed,
}

impl Repair {
    /// Announces the desync, unless it is still waiting. The log is known to be the members' as far
    /// as it is `borne_out`.
    pub fn update(
        self,
        borne_out: Option<Position>,
        skip: &mut Skip,
        history: &mut History,
        out: &mut Output,
    ) -> Result<Progress, Error> {
        let is_borne_out = |&tick: &Tick| history.log.position(history.round(), tick) <= borne_out;
        let Some((tick, state)) = skip.take(history, is_borne_out) else {
            if history.now < self.since + PATIENCE {
                return Ok(Progress::Waiting);
            }
            return self.abandon(history, out).map(|()| Progress::Failed);
        };
        let (mut desync, agreed) = (self.desync(history), history.digest_at(tick));
        if let Some(ours) = history.stray_to(tick, out)
            && let Some(fields) = history.rules.differences([&ours.state, &state])
        {
            desync.fields = fields;
            let findings = Findings {
                tick,
                ..Findings::new(&desync, &ours.state, &state)
            };
            desync.report = report::write(findings, agreed.unwrap_or_default(), history, out);
        }
        out.own_desync(desync, history.now)?;
        Ok(history
            .skip_to(tick, state, out)
            .map_or(Progress::Failed, |()| Progress::Done))
    }

    pub fn abandon(self, history: &History, out: &mut Output) -> Result<(), Error> {
        out.own_desync(self.desync(history), history.now)
    }

    fn desync(self, history: &History) -> Desync {
        let seats = history.current().epoch.players_of(history.owner.id);
        Desync::of(seats.collect(), self.tick)
    }
}
