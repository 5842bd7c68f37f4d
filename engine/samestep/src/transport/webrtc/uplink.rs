//! The connection to the meeting point: entering its room, relaying, and coming back after a break.

use std::time::Duration;

use web_time::Instant;

use super::signal::Signal;
use crate::Error;
use crate::online::RoomUrl;
use crate::online::socket::{Incoming, Socket};
use crate::relay::{Admission, Application, MAX_RELAYED_BYTES, MAX_STATIONS};
use crate::relay::{Reply, Request, Station, Wish};

const DATAGRAM: u8 = 0;
const SIGNAL: u8 = 1;
/// A flood can't hold up an update for longer than it takes to read this many messages.
const MAX_READS: usize = 1024;
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(5);
const RETRY_AFTER_REFUSAL: Duration = Duration::from_secs(60);

/// What one peer sends another through the relay.
pub(super) enum Parcel {
    Datagram(Vec<u8>),
    Signal(Signal),
}

impl Parcel {
    pub fn parse(message: &[u8]) -> Option<(Station, Self)> {
        let (from, payload) = Station::split(message)?;
        let parcel = match payload.split_first()? {
            _ if message.len() > MAX_RELAYED_BYTES => return None,
            (&DATAGRAM, datagram) => Self::Datagram(datagram.to_vec()),
            (&SIGNAL, signal) => Self::Signal(postcard::from_bytes(signal).ok()?),
            _ => return None,
        };
        Some((from, parcel))
    }
}

enum State {
    Asking(Socket),
    Inside(Socket),
    WaitingUntil(Instant),
}

pub(super) struct Uplink {
    url: RoomUrl,
    application: Application,
    station: Station,
    state: State,
    /// The first one.
    admission: Option<Admission>,
    others: Option<Vec<Station>>,
    retry_after: Duration,
}

impl Uplink {
    pub fn open(url: &RoomUrl, application: Application) -> Self {
        Self {
            url: url.server(),
            station: Station::of(&application.secret),
            state: State::Asking(Socket::open(url, &Request::Enter(application.clone()))),
            application,
            admission: None,
            others: None,
            retry_after: FIRST_RETRY,
        }
    }

    pub fn url(&self) -> &RoomUrl {
        &self.url
    }

    pub fn station(&self) -> Station {
        self.station
    }

    pub fn admission(&self) -> Option<&Admission> {
        self.admission.as_ref()
    }

    pub fn is_up(&self) -> bool {
        matches!(self.state, State::Inside(_))
    }

    /// The others in the room, if that has changed since the last call.
    pub fn take_others(&mut self) -> Option<Vec<Station>> {
        self.others.take()
    }

    pub fn send_datagram(&mut self, to: Station, datagram: &[u8]) {
        self.send(to, DATAGRAM, datagram);
    }

    pub fn send_signal(&mut self, to: Station, signal: &Signal) {
        self.send(
            to,
            SIGNAL,
            &postcard::to_allocvec(signal).unwrap_or_default(),
        );
    }

    fn send(&mut self, to: Station, kind: u8, payload: &[u8]) {
        let message = [&to.0[..], &[kind], payload].concat();
        if let State::Inside(socket) = &mut self.state
            && message.len() <= MAX_RELAYED_BYTES
        {
            socket.send(message);
        }
    }

    pub fn flush(&mut self) {
        if let State::Inside(socket) = &mut self.state {
            socket.flush();
        }
    }

    /// # Errors
    ///
    /// Only if it never got in. Later the session deals with silence, while this keeps trying.
    pub fn poll(&mut self, now: Instant) -> Result<Vec<(Station, Parcel)>, Error> {
        let mut parcels = Vec::new();
        if let Err(error) = self.advance(now, &mut parcels) {
            // A server that has lost the room counts each request for it as a guess.
            if matches!((&self.state, &error), (State::Asking(_), Error::Refused(_))) {
                self.retry_after = RETRY_AFTER_REFUSAL;
            }
            self.admission.as_ref().ok_or(error)?;
            self.state = State::WaitingUntil(now + self.retry_after);
            self.retry_after = (2 * self.retry_after).min(LAST_RETRY);
        }
        Ok(parcels)
    }

    fn advance(&mut self, now: Instant, parcels: &mut Vec<(Station, Parcel)>) -> Result<(), Error> {
        match &mut self.state {
            State::WaitingUntil(time) if now >= *time => self.ask(),
            State::WaitingUntil(_) => {}
            State::Asking(socket) => {
                if let Some(reply) = socket.first_reply()? {
                    self.hear_answer(reply, now)?;
                }
            }
            State::Inside(socket) => {
                for _ in 0..MAX_READS {
                    match socket.receive()? {
                        Some(Incoming::Binary(message)) => parcels.extend(Parcel::parse(&message)),
                        Some(Incoming::Reply(Reply::Stations(all))) => {
                            let others = all.into_iter().filter(|&other| other != self.station);
                            self.others = Some(others.take(MAX_STATIONS).collect());
                        }
                        Some(Incoming::Reply(_)) => {}
                        None => break,
                    }
                }
            }
        }
        Ok(())
    }

    fn ask(&mut self) {
        let request = Request::Enter(self.application.clone());
        self.state = State::Asking(Socket::open(&self.url, &request));
    }

    fn hear_answer(&mut self, reply: Reply, now: Instant) -> Result<(), Error> {
        match reply {
            Reply::Entered(admission) => {
                if let Some(listing) = &admission.listing {
                    self.application.wish = way_back(&self.application.wish, &listing.code);
                }
                self.admission.get_or_insert(admission);
                (self.application.is_returning, self.retry_after) = (true, FIRST_RETRY);
                if let State::Asking(socket) =
                    std::mem::replace(&mut self.state, State::WaitingUntil(now))
                {
                    self.state = State::Inside(socket);
                }
            }
            Reply::Moved(url) if !self.application.was_moved && self.admission.is_none() => {
                // The password and the login must not follow it out of TLS.
                let url = (url.parse::<RoomUrl>().ok())
                    .filter(|url| url.is_secure() || !self.url.is_secure())
                    .ok_or(Error::BadPeer(
                        "us on to an address that is unfit or has no TLS",
                    ))?;
                (self.url, self.application.was_moved) = (url.server(), true);
                self.ask();
            }
            _ => return Err(Error::BadPeer("an answer to another question")),
        }
        Ok(())
    }
}

/// How to get into the room with this code again.
fn way_back(wish: &Wish, code: &str) -> Wish {
    let (password, is_spectator) = match wish {
        Wish::Create(plan) => (plan.password.clone(), false),
        Wish::Quick(_) => (None, false),
        Wish::Join {
            password,
            is_spectator,
            ..
        } => (password.clone(), *is_spectator),
    };
    Wish::Join {
        room: code.to_owned(),
        password,
        is_spectator,
    }
}
