//! A server's part in a room that it keeps: the only member, with no seat of its own.

use super::{AnySession, Role};
use crate::Error;
use crate::agreement::{Epoch, Keeping, Players};
use crate::options::{AnyOptions, in_range};
use crate::room::message::{MAX_OPENING_BYTES, Message, Opening};
use crate::room::status::Status;
use crate::room::{HEARTBEAT, Reception};
use crate::transport::Transport;

impl AnySession {
    /// Waits for the room's founder to say what is played.
    pub(crate) fn keep(
        transport: Box<dyn Transport>,
        options: AnyOptions,
        reception: Reception,
    ) -> Result<Self, Error> {
        let mut session = Self::new(transport, options, true)?;
        (session.role, session.shows_predictions) = (Role::Vacant, false);
        session.mesh.reception = Some(reception);
        session.mesh.profile_mut().players.clear();
        session.mesh.net.answer_knocks((session.rules.mark)());
        Ok(session)
    }

    pub(super) fn await_opening(&mut self) {
        let founder = self.mesh.reception.as_ref().map(|it| it.founder);
        for index in 0..self.mesh.net.links.len() {
            let link = &mut self.mesh.net.links[index];
            if Some(link.contact.address) != founder {
                continue;
            }
            link.message_limit = MAX_OPENING_BYTES;
            while let Some(message) = self.mesh.net.links[index].receive() {
                match message {
                    Message::Open(opening) => match self.open(opening) {
                        Ok(()) => return,
                        Err(error) => {
                            self.mesh.net.links[index].send(&Message::refusal(&error.to_string()))
                        }
                    },
                    _ => continue,
                }
            }
        }
        (self.mesh.net).transmit(
            self.now,
            |_| HEARTBEAT,
            |_, bytes| Status::default().write(bytes),
        );
    }

    fn open(&mut self, opening: Opening) -> Result<(), Error> {
        let Opening {
            terms,
            setup,
            players,
            bots,
            saved,
        } = opening;
        let Some(reception) = &mut self.mesh.reception else {
            return Ok(());
        };
        reception.opened_at = self.now;
        let mut terms = terms.kept(reception.keeping, self.rules);
        terms.has_stand_ins &= self.choices.bot.is_some();
        terms.validate(self.rules)?;
        in_range(
            "the number of bots",
            bots,
            0,
            terms.capacity.saturating_sub(players.max(1)),
        )?;
        if terms.keeping == Keeping::Ranked && (bots > 0 || terms.peers < 2) {
            return Err(Error::Options(
                "a ranked room takes two or more players, and no bots".into(),
            ));
        }
        if bots > 0 && self.choices.bot.is_none() {
            return Err(Error::Options(
                "this server has no bot for the game; open the room without bots".into(),
            ));
        }
        if saved.is_some() != terms.saved.is_some()
            || (saved.is_some() && terms.keeping == Keeping::Ranked)
        {
            return Err(Error::Options("a ranked room takes no saved match".into()));
        }
        if let Some(saved) = saved {
            // A room that can't open must not be left half open.
            return self
                .found_on_save((terms, setup), saved)
                .inspect_err(|_| (self.history, self.role) = (None, Role::Vacant));
        }
        let picks = self.bot_picks(bots);
        let epoch = |keeper, none: &Players| Epoch::founded_by(keeper, none, players, picks);
        self.found((terms, setup), epoch, None)
    }

    pub(crate) fn reception(&mut self) -> Option<&mut Reception> {
        self.mesh.reception.as_mut()
    }

    /// The grace time, and who sat where when the round began.
    pub(crate) fn round_start(&self) -> Option<(std::time::Duration, Vec<crate::Player>)> {
        let history = self.history.as_ref()?;
        let first = history
            .log
            .segments()
            .find(|it| it.epoch.round == history.round())?;
        Some((
            history.terms.grace(),
            crate::Player::list(&first.epoch.seating()),
        ))
    }

    /// Ends the running round at once.
    pub(crate) fn forfeit(&mut self) {
        if let (Role::Member(member), Some(history)) = (&mut self.role, &self.history) {
            member.forfeited_round = Some(history.round());
        }
    }
}
