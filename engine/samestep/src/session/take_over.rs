//! Playing on from a point of a replay.

use samestep_core::{Game, Seat, SetupError, WideSeat};

use super::Session;
use crate::agreement::Epoch;
use crate::replay::{Playback, Rerun};
use crate::room::Terms;
use crate::transport::Offline;
use crate::{Error, Options, Room};

impl<G: Game> Playback<G> {
    /// Starts a local session from the current tick, with the local player in `seat` and the
    /// [bot](Options::bot) of `options` in the other playing seats. The playback stays as it is.
    ///
    /// # Errors
    ///
    /// If the round is over, nobody plays in `seat`, or the options pass a limit.
    pub fn take_over(&self, seat: Seat, options: Options<G>) -> Result<Session<G>, Error> {
        self.take_over_wide(seat.into(), options)
    }

    /// As [`take_over`](Self::take_over), for any seat of a wide game.
    ///
    /// # Errors
    ///
    /// As there.
    pub fn take_over_wide(&self, seat: WideSeat, options: Options<G>) -> Result<Session<G>, Error> {
        let Rerun {
            timeline,
            replay,
            seating,
            ..
        } = &self.rerun;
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
            || seat.number() >= G::__constants().seats
        {
            return Err(refuse("nobody is playing there; choose another seat"));
        }
        let snapshot = timeline
            .snapshot()
            .ok_or_else(|| refuse("the state is too large"))?;
        let header = replay.header();
        let setup = samestep_core::from_bytes(&header.setup)
            .map_err(|_| SetupError::new("the setup is malformed"))?;
        let room = Room::<G>::new(setup)
            .seed(header.seed)
            .tick_limit(header.tick_limit.0)
            .peers(1);
        let (mut session, tick) = (Session::new(Offline, options, true)?, snapshot.tick);
        session.out.records_keys = false;
        session.found(
            Terms::new(&room)?,
            |host, _| Epoch::taken_over(host, seating, seat, tick),
            Some(snapshot),
        )?;
        Ok(session)
    }
}
