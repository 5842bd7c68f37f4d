//! A peer without a seat: finds a member, follows its log, and applies for a seat if it wants one.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::message::{Follow, MAX_STATE_MESSAGE_BYTES, Message, Stance, Status};

use super::watch::Watch;
use super::{Context, HEARTBEAT, History, Peer};
use crate::identity::{Contact, PeerId};
use crate::net::{Interest, Link};
use crate::probe::Search;
use crate::version::GameMark;
use crate::{Desync, Error};

/// The member that feeds us is replaced when it has been silent or stranded for this long.
const DONOR_TIMEOUT: Duration = Duration::from_millis(1500);
/// An attempt that has come to nothing by then starts over, with new links.
const ATTEMPT_TIME: Duration = Duration::from_secs(5);
/// How long to look for the room beyond the grace time, after which a minority has moved on too.
const EXTRA_PATIENCE: Duration = Duration::from_secs(5);

/// The member that feeds us.
struct Donor {
    id: PeerId,
    is_welcomed: bool,
    /// When it was last fit to serve.
    fit_at: Duration,
}

pub(crate) struct Guest {
    search: Search,
    donor: Option<Donor>,
    /// The members that we last knew of, at the addresses where we last reached them.
    known: Vec<Contact>,
    /// Members that failed or refused us. Others are tried first.
    tried: Vec<PeerId>,
    was_refused: bool,
    watch: Watch,
    /// Whether the timeline is a true state of the log. It isn't after we were dropped.
    has_state: bool,
    attempt_began: Duration,
    /// When a member last served us.
    served_at: Duration,
    /// When no running peer was last seen holding our seat token.
    unrivalled_at: Duration,
    /// Every member that we knew has said goodbye.
    is_deserted: bool,
}

impl Guest {
    pub fn new(tick_rate: u32, now: Duration) -> Self {
        Self {
            search: Search::default(),
            donor: None,
            known: Vec::new(),
            tried: Vec::new(),
            was_refused: false,
            watch: Watch::new(tick_rate),
            has_state: false,
            attempt_began: now,
            served_at: now,
            unrivalled_at: now,
            is_deserted: false,
        }
    }

    /// A member that was dropped, on its way back in.
    pub fn returning<G: Game>(
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<Self, Error> {
        let mut guest = Self::new(G::TICK_RATE, cx.now);
        guest.remember_members(history, cx);
        history.rewind(cx);
        cx.net.start_afresh()?;
        Ok(guest)
    }

    pub fn is_following(&self) -> bool {
        self.is_deserted || self.donor.as_ref().is_some_and(|donor| donor.is_welcomed)
    }

    pub fn fraction(&self) -> f32 {
        self.watch.fraction()
    }

    /// Returns whether the log's last epoch now has us as a member.
    pub fn update<G: Game>(
        &mut self,
        elapsed: Duration,
        history: &mut Option<History<G>>,
        cx: &mut Context<G>,
    ) -> Result<bool, Error> {
        let mut stance = Stance::Guest;
        if !cx.is_leaving {
            if self.read_links(history, cx)? {
                return Ok(true);
            }
            self.check_donor(cx)?;
            if self.donor.is_none() {
                self.find_donor(history.as_ref(), cx)?;
            }
            if let Some(history) = history.as_mut().filter(|_| self.has_state) {
                if let Some(tick) = self.watch.run(elapsed, history, cx)? {
                    self.recover(tick, history, cx)?;
                } else if cx.wants_seat
                    && self.donor.as_ref().is_some_and(|donor| donor.is_welcomed)
                {
                    stance = self.apply(history, cx)?;
                }
            }
        }
        let end = history
            .as_ref()
            .map(|history| history.log.bookmark(history.log.end()));
        let status = Status {
            stance,
            end: end.unwrap_or_default(),
            ..Status::default()
        };
        cx.net
            .transmit(cx.now, |_| HEARTBEAT, |_, out| status.write(out));
        Ok(false)
    }

    fn read_links<G: Game>(
        &mut self,
        history: &mut Option<History<G>>,
        cx: &mut Context<G>,
    ) -> Result<bool, Error> {
        for index in 0..cx.net.links.len() {
            if let Some((bytes, peer)) = cx.net.links[index].take_status() {
                peer.status = Status::read(bytes).map_or(peer.status, |(status, _)| status);
            }
            while let Some(message) = cx.net.links[index].receive() {
                if self.read_message(index, message, history, cx)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn read_message<G: Game>(
        &mut self,
        index: usize,
        message: Message,
        history: &mut Option<History<G>>,
        cx: &mut Context<G>,
    ) -> Result<bool, Error> {
        let sender = cx.net.links[index].id;
        match (
            message,
            self.donor.as_mut().filter(|donor| donor.id == sender),
            history.as_mut(),
        ) {
            (Message::Profile(profile), ..) => cx.net.links[index].peer.profile = Some(profile),
            (Message::Prepare(from), ..) => cx.net.links[index].peer.prepare = Some(from),
            (Message::Crowded, Some(_), _) => self.was_refused = true,
            (Message::Welcome(welcome), Some(donor), _) if !donor.is_welcomed => {
                History::welcome(history, welcome, cx)?;
                (donor.is_welcomed, self.has_state) = (true, true);
                (self.attempt_began, self.unrivalled_at) = (cx.now, cx.now);
                self.tried.clear();
                history
                    .iter()
                    .for_each(|history| self.remember_members(history, cx));
            }
            (Message::Feed { slice, is_final }, Some(donor), Some(history))
                if donor.is_welcomed =>
            {
                let addition = history
                    .log
                    .fit(&slice, &history.terms)
                    .ok_or(Error::BadPeer("a log that doesn't fit"))?;
                history.log.extend(addition);
                self.watch.has_everything = is_final;
                self.remember_members(history, cx);
            }
            (Message::Commit(slice), _, Some(history))
                if cx.wants_seat
                    && self.has_state
                    && history.log.last().member_ids.contains(&sender) =>
            {
                if let Some(addition) = history.log.fit(&slice, &history.terms)
                    && addition
                        .new_segments()
                        .last()
                        .is_some_and(|last| last.member_ids.contains(&cx.net.id()))
                {
                    history.log.extend(addition);
                    return Ok(true);
                }
            }
            _ => {}
        }
        Ok(false)
    }

    fn remember_members<G: Game>(&mut self, history: &History<G>, cx: &Context<G>) {
        let others = history
            .log
            .last()
            .epoch
            .members
            .iter()
            .filter(|member| member.identity.key != cx.net.identity().key);
        let last_seen = |member: &Contact| {
            let linked = cx.net.links.iter().map(|link| &link.contact);
            let mut sightings = linked
                .chain(&self.known)
                .filter(|seen| seen.address.is_known());
            *sightings
                .find(|seen| seen.identity == member.identity)
                .unwrap_or(member)
        };
        self.known = others.map(last_seen).collect();
    }

    /// Gives up on a donor that has gone, is cut off from the room, or refused us.
    fn check_donor<G: Game>(&mut self, cx: &mut Context<G>) -> Result<(), Error> {
        let Some(donor) = &mut self.donor else {
            return Ok(());
        };
        let link = cx.net.link(donor.id);
        if let Some(link) = link.filter(|link| can_serve(link, cx.now)) {
            donor.fit_at = cx.now - link.silence(cx.now);
            cx.meter.stats.ping = link.gauge.rtt();
            if !self.was_refused && self.tried.is_empty() {
                self.served_at = cx.now;
            }
        }
        // Its goodbye says that we have everything it sent. It waits for one packet in answer.
        let has_left =
            link.is_some_and(|link| link.is_closing() && cx.now >= donor.fit_at + 4 * HEARTBEAT);
        if has_left {
            self.known.retain(|member| member.identity.id() != donor.id);
            self.is_deserted = self.known.is_empty() || self.watch.has_everything;
        }
        if has_left || self.was_refused || cx.now >= donor.fit_at + DONOR_TIMEOUT {
            self.tried.push(donor.id);
            self.start_over(cx)?;
        }
        Ok(())
    }

    /// Asks for a new snapshot after our state has left the members'.
    fn recover<G: Game>(
        &mut self,
        tick: Tick,
        history: &mut History<G>,
        cx: &mut Context<G>,
    ) -> Result<(), Error> {
        cx.strikes.add(cx.now);
        let desync = Desync {
            is_final: cx.strikes.are_too_many(),
            ..Desync::at(tick)
        };
        cx.announce_desync(&desync);
        if desync.is_final {
            return Err(Error::Desync(Box::new(desync)));
        }
        history.rewind(cx);
        self.has_state = false;
        self.start_over(cx)
    }

    fn start_over<G: Game>(&mut self, cx: &mut Context<G>) -> Result<(), Error> {
        (self.donor, self.attempt_began) = (None, cx.now);
        cx.net.start_afresh()
    }

    fn find_donor<G: Game>(
        &mut self,
        history: Option<&History<G>>,
        cx: &mut Context<G>,
    ) -> Result<(), Error> {
        let has_more_to_show =
            history.is_some_and(|history| self.has_state && history.simulated < history.log.end());
        if has_more_to_show && self.is_deserted {
            return Ok(());
        }
        let patience =
            history.map_or(ATTEMPT_TIME, |history| history.terms.grace()) + EXTRA_PATIENCE;
        match history {
            Some(history) if self.is_deserted && self.known.is_empty() && history.round() == 0 => {
                return Err(Error::HostLeft);
            }
            Some(_) if self.is_deserted && self.known.is_empty() => {
                return Err(Error::ConnectionLost);
            }
            None if self.was_refused && self.search.has_failed(cx.now) => {
                return Err(Error::TooManySpectators);
            }
            None if self.search.has_failed(cx.now) && cx.net.links.is_empty() => {
                return Err(Error::NoAnswer);
            }
            _ if cx.now >= self.served_at + patience
                && (history.is_some() || self.search.has_failed(cx.now)) =>
            {
                return Err(if self.was_refused {
                    Error::TooManySpectators
                } else {
                    Error::ConnectionLost
                });
            }
            _ if cx.now >= self.attempt_began + ATTEMPT_TIME => self.start_over(cx)?,
            _ => {}
        }
        if let Some((address, card)) = self.search.poll(&mut cx.net, &cx.token.claim, cx.now)? {
            let ours = GameMark::of::<G>();
            if card.game == ours {
                cx.token.claim.entry_point =
                    cx.net.entry_points().first().copied().unwrap_or_default();
                cx.net.connect(
                    &Contact {
                        identity: card.identity,
                        address,
                    },
                    cx.now,
                );
            } else if history.is_none() {
                return Err(Error::OtherGame {
                    ours: ours.info(),
                    theirs: card.game.info(),
                });
            }
        }
        for member in &self.known {
            cx.net.connect(member, cx.now);
        }
        self.choose_donor(history, cx);
        Ok(())
    }

    fn choose_donor<G: Game>(&mut self, history: Option<&History<G>>, cx: &mut Context<G>) {
        let takes_any = cx.now >= self.attempt_began + DONOR_TIMEOUT;
        let is_candidate = |link: &&mut Link<Peer>| {
            link.interest == Interest::Active
                && can_serve(link, cx.now)
                && (takes_any || !self.tried.contains(&link.id))
        };
        let Some(link) = cx.net.links.iter_mut().find(is_candidate) else {
            return;
        };
        let resume = history.map(|history| {
            (
                history.log.bookmark(history.log.end()),
                history.log.end().epoch,
            )
        });
        link.send(&Message::Follow(Follow {
            wants_seat: cx.wants_seat,
            resume,
            has_state: self.has_state,
        }));
        link.message_limit = MAX_STATE_MESSAGE_BYTES;
        let id = link.id;
        self.donor = Some(Donor {
            id,
            is_welcomed: false,
            fit_at: cx.now,
        });
        (self.was_refused, self.is_deserted) = (false, false);
        self.tried.retain(|tried| *tried != id || history.is_none());
        if !cx.wants_seat {
            // A spectator costs the other players nothing.
            cx.net
                .links
                .iter_mut()
                .filter(|link| link.id != id)
                .for_each(|link| link.interest = Interest::Passing);
        }
    }

    /// Links up with every member, and says whether we can be seated at once.
    fn apply<G: Game>(
        &mut self,
        history: &History<G>,
        cx: &mut Context<G>,
    ) -> Result<Stance, Error> {
        let (epoch, key) = (&history.log.last().epoch, cx.net.identity().key);
        let (taken, capacity) = (epoch.occupants().count(), history.terms.capacity);
        if !epoch.keeps_seat_for(key) && taken + cx.profile.players.len() > usize::from(capacity) {
            return Err(Error::Full {
                taken: taken as u8,
                capacity,
            });
        }
        // After a restart, the room takes a moment to notice that our earlier self is gone.
        let donor = self.donor.as_ref().and_then(|donor| cx.net.link(donor.id));
        let all_is_well = donor.is_some_and(|donor| {
            donor.peer.status.stance == Stance::Member && donor.peer.status.silent.is_empty()
        });
        if !epoch.has_member_with(key) || !all_is_well {
            self.unrivalled_at = cx.now;
        } else if cx.now >= self.unrivalled_at + super::member::timeout(history) + ATTEMPT_TIME / 2
        {
            return Err(Error::SeatInUse);
        }
        let mut reaches_all = true;
        for member in &self.known {
            reaches_all &= cx
                .net
                .connect(member, cx.now)
                .is_alive(cx.now, DONOR_TIMEOUT);
        }
        cx.share_profile(|link| link.interest == Interest::Active);
        if !history.has_seat_for(cx)
            || history.simulated != history.log.end()
            || epoch.has_member_with(key)
        {
            self.attempt_began = cx.now;
            return Ok(Stance::Guest);
        }
        if !reaches_all && cx.now >= self.attempt_began + 2 * ATTEMPT_TIME {
            self.start_over(cx)?;
        }
        Ok(if reaches_all {
            Stance::Applicant
        } else {
            Stance::Guest
        })
    }
}

fn can_serve(link: &Link<Peer>, now: Duration) -> bool {
    let stance = link.peer.status.stance;
    stance.is_member()
        && stance != Stance::Stranded
        && link.is_alive(now, DONOR_TIMEOUT)
        && !link.is_closing()
}
