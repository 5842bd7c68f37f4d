//! Playing on from a point of a replay.

use samestep_core::WideSeat;

use super::AnySession;
use crate::Error;
use crate::agreement::Epoch;
use crate::options::{AnyOptions, AnyRoom, Plan};
use crate::replay::{AnyPlayback, Rerun};
use crate::room::Terms;
use crate::transport::Offline;

impl AnySession {
    pub fn taken_over(
        playback: &AnyPlayback,
        seat: WideSeat,
        options: AnyOptions,
    ) -> Result<Self, Error> {
        let Rerun {
            rules,
            timeline,
            replay,
            seating,
            ..
        } = &playback.rerun;
        let refuse = |cause: &str| {
            Error::Options(format!(
                "can't take over seat {seat} at tick {}: {cause}",
                timeline.tick()
            ))
        };
        if timeline.is_over() {
            return Err(refuse("the round is over; go back a little"));
        }
        if seating[seat].as_ref().is_none_or(|holder| holder.is_away)
            || seat.number() >= rules.seats()
        {
            return Err(refuse("nobody is playing there; choose another seat"));
        }
        let snapshot = timeline
            .snapshot()
            .ok_or_else(|| refuse("the state is too large"))?;
        let header = replay.header();
        let room = AnyRoom {
            setup: header.setup.to_vec(),
            plan: Plan {
                seed: Some(header.seed),
                tick_limit: Some(header.tick_limit.0),
                peers: 1,
                ..Plan::new(rules)
            },
        };
        let (mut session, tick) = (Self::new(Box::new(Offline), options, true)?, snapshot.tick);
        session.out.records_keys = false;
        session.found(
            Terms::new(&room, rules)?,
            |host, _| Epoch::taken_over(host, seating, seat, tick),
            Some(snapshot),
        )?;
        Ok(session)
    }
}
