//! The connection to the meeting point: entering its room, relaying, and coming back after a break.

use std::time::Duration;

use web_time::Instant;

use super::keeper_path::KeeperPath;
use super::signal::Signal;
use crate::Error;
use crate::relay::{Admission, EntryRequest, MAX_CLIENTS, MAX_RELAYED_BYTES};
use crate::relay::{ClientId, DATAGRAM, Reply, Request, RoomChoice, Ticket, to_json};
use crate::signalling::RoomUrl;
use crate::signalling::socket::{Incoming, Socket};

const SIGNAL: u8 = DATAGRAM + 1;
/// A flood can't hold up an update for longer than it takes to read this many messages.
const MAX_READS: usize = 1024;
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(5);
const RETRY_AFTER_REFUSAL: Duration = Duration::from_secs(60);
/// A shorter break, such as a proxy's restart, is not worth telling.
const LOST_AFTER: Duration = Duration::from_secs(3);

/// What one peer sends another through the relay.
pub(super) enum Parcel {
    Datagram(Vec<u8>),
    Signal(Signal),
}

impl Parcel {
    pub fn parse(message: &[u8]) -> Option<(ClientId, Self)> {
        let (from, payload) = ClientId::split(message)?;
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
    entry: EntryRequest,
    client_id: ClientId,
    state: State,
    /// The first one.
    admission: Option<Admission>,
    others: Option<Vec<ClientId>>,
    retry_after: Duration,
    heard_at: Instant,
    /// The server has said that the room is gone.
    is_refused: bool,
    is_quick: bool,
    /// What this connection was last told.
    is_gathering: Option<bool>,
}

impl Uplink {
    pub fn open(url: &RoomUrl, entry: EntryRequest) -> Self {
        Self {
            url: url.server(),
            client_id: ClientId::of(&entry.secret),
            state: State::Asking(Socket::open(url, &Request::Enter(entry.clone()))),
            is_quick: matches!(entry.choice, RoomChoice::Quick(_)),
            is_refused: false,
            is_gathering: None,
            entry,
            admission: None,
            others: None,
            retry_after: FIRST_RETRY,
            heard_at: Instant::now(),
        }
    }

    pub fn url(&self) -> &RoomUrl {
        &self.url
    }

    pub fn client_id(&self) -> ClientId {
        self.client_id
    }

    pub fn admission(&self) -> Option<&Admission> {
        self.admission.as_ref()
    }

    pub fn is_kept(&self) -> bool {
        (self.admission().and_then(|it| it.listing.as_ref())).is_some_and(|room| room.is_kept)
    }

    /// `None` at a host's own meeting point, which goes with its host.
    pub fn server_silence(&self, now: Instant) -> Option<Duration> {
        self.admission()?.listing.as_ref()?;
        Some(now - self.heard_at)
    }

    pub fn open_keeper_path(&self) -> Option<KeeperPath> {
        let State::Inside(socket) = &self.state else {
            return None;
        };
        KeeperPath::open(
            socket.ends()?,
            self.admission()?.stun_port?,
            Ticket::of(&self.entry.secret),
        )
    }

    pub fn is_up(&self) -> bool {
        matches!(self.state, State::Inside(_))
    }

    pub fn is_lost(&self, now: Instant) -> bool {
        self.admission.is_some()
            && !self.is_up()
            && (self.is_refused || now - self.heard_at >= LOST_AFTER)
    }

    pub fn set_gathering(&mut self, is_gathering: bool) {
        if let State::Inside(socket) = &mut self.state
            && self.is_quick
            && self.is_gathering != Some(is_gathering)
            && socket.send_text(&to_json(&Request::Gathering(is_gathering)))
        {
            self.is_gathering = Some(is_gathering);
        }
    }

    /// The others in the room, if that has changed since the last call.
    pub fn take_others(&mut self) -> Option<Vec<ClientId>> {
        self.others.take()
    }

    pub fn send_datagram(&mut self, to: ClientId, datagram: &[u8]) {
        self.send(to, DATAGRAM, datagram);
    }

    pub fn send_signal(&mut self, to: ClientId, signal: &Signal) {
        self.send(
            to,
            SIGNAL,
            &postcard::to_allocvec(signal).unwrap_or_default(),
        );
    }

    fn send(&mut self, to: ClientId, kind: u8, payload: &[u8]) {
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
    pub fn poll(&mut self, now: Instant) -> Result<Vec<(ClientId, Parcel)>, Error> {
        let mut parcels = Vec::new();
        if let Err(error) = self.advance(now, &mut parcels) {
            // A server that has lost the room counts each request for it as a guess.
            if matches!((&self.state, &error), (State::Asking(_), Error::Refused(_))) {
                (self.retry_after, self.is_refused) = (RETRY_AFTER_REFUSAL, true);
            }
            if matches!(error, Error::Transport(_)) && self.take_folder_for_room() {
                self.ask();
                return Ok(parcels);
            }
            self.admission.as_ref().ok_or(error)?;
            self.state = State::WaitingUntil(now + self.retry_after);
            self.retry_after = (2 * self.retry_after).min(LAST_RETRY);
        }
        Ok(parcels)
    }

    fn advance(
        &mut self,
        now: Instant,
        parcels: &mut Vec<(ClientId, Parcel)>,
    ) -> Result<(), Error> {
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
                    let Some(incoming) = socket.receive()? else {
                        break;
                    };
                    self.heard_at = now;
                    match incoming {
                        Incoming::Binary(message) => parcels.extend(Parcel::parse(&message)),
                        Incoming::Reply(Reply::Clients(all)) => {
                            let others = all.into_iter().filter(|&other| other != self.client_id);
                            self.others = Some(others.take(MAX_CLIENTS).collect());
                        }
                        Incoming::Reply(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    /// `ws://HOST/x/` is a server behind a proxy. If none is there, it is the room `x` with a stray slash.
    fn take_folder_for_room(&mut self) -> bool {
        let Some((server, folder)) = self.url.split_folder().filter(|_| self.admission.is_none())
        else {
            return false;
        };
        match &mut self.entry.choice {
            RoomChoice::Join { room, .. } if room.is_empty() => *room = folder,
            RoomChoice::Create(plan) if plan.name.is_none() => plan.name = Some(folder),
            _ => return false,
        }
        self.url = server;
        true
    }

    fn ask(&mut self) {
        let request = Request::Enter(self.entry.clone());
        self.state = State::Asking(Socket::open(&self.url, &request));
    }

    fn hear_answer(&mut self, reply: Reply, now: Instant) -> Result<(), Error> {
        match reply {
            Reply::Entered(admission) => {
                if let Some(listing) = &admission.listing {
                    let wants_keeper =
                        matches!(&self.entry.choice, RoomChoice::Create(plan) if plan.is_kept);
                    if (wants_keeper || listing.is_ranked) && !listing.is_kept {
                        let cause = "the server is too old to keep a room, as a ranked one must be; ask for it to be updated";
                        return Err(Error::Refused(cause.into()));
                    }
                    self.entry.choice = way_back(&self.entry.choice, &listing.code);
                }
                let is_wide = self.admission.get_or_insert(admission).is_wide;
                (self.heard_at, self.is_refused, self.is_gathering) = (now, false, None);
                (self.entry.is_returning, self.retry_after) = (true, FIRST_RETRY);
                if let State::Asking(mut socket) =
                    std::mem::replace(&mut self.state, State::WaitingUntil(now))
                {
                    socket.enter_room(is_wide);
                    self.state = State::Inside(socket);
                }
            }
            Reply::Moved(url) if !self.entry.was_moved && self.admission.is_none() => {
                // The password and the login must not follow it out of TLS.
                let url = (url.parse::<RoomUrl>().ok())
                    .filter(|url| url.is_secure() || !self.url.is_secure())
                    .ok_or(Error::BadPeer(
                        "us on to an address that is unfit or has no TLS",
                    ))?;
                (self.url, self.entry.was_moved) = (url.server(), true);
                self.ask();
            }
            _ => return Err(Error::BadPeer("an answer to another question")),
        }
        Ok(())
    }
}

/// How to get into the room with this code again.
fn way_back(choice: &RoomChoice, code: &str) -> RoomChoice {
    let (password, is_spectator) = match choice {
        RoomChoice::Create(plan) => (plan.password.clone(), false),
        RoomChoice::Quick(_) => (None, false),
        RoomChoice::Join {
            password,
            is_spectator,
            ..
        } => (password.clone(), *is_spectator),
    };
    RoomChoice::Join {
        room: code.to_owned(),
        password,
        is_spectator,
    }
}
