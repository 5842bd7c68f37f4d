//! A member's service to guests: a snapshot, and then the stable log as it grows.
//!
//! The member never waits for a guest. One that falls behind just has a longer way to go.

use std::time::Duration;

use samestep_core::{Game, Tick};

use super::log::Position;
use super::message::{Follow, Message, Welcome};
use super::{Context, HEARTBEAT, History};
use crate::clock;

/// Spectators that one member serves. Guests who want a seat have as many places again.
const MAX_FOLLOWERS: usize = 16;
/// No more is queued for a guest that has this much still to acknowledge.
const MAX_BACKLOG_BYTES: usize = 64 << 10;
/// A guest that was spared the spectators' delay and isn't seated by then is delayed after all.
const SEATING_TIME: Duration = Duration::from_secs(20);
const FOLLOWER_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Follower {
    wants_seat: bool,
    /// Until when it is fed without the spectators' delay.
    live_until: Duration,
    /// Held back until the point that it describes may be shown.
    welcome: Option<(Position, Message)>,
    sent: Position,
    sent_at: Duration,
}

/// Answers the request of the guest on link `index`.
pub(super) fn accept<G: Game>(
    index: usize,
    request: &Follow,
    history: &History<G>,
    cx: &mut Context<G>,
) {
    let rivals = (cx.net.links.iter())
        .filter(|link| link.is_alive(cx.now, FOLLOWER_TIMEOUT) && !link.is_closing())
        .filter(|link| {
            link.peer
                .follower
                .as_ref()
                .is_some_and(|rival| rival.wants_seat == request.wants_seat)
        })
        .count();
    let link = &mut cx.net.links[index];
    if link.peer.follower.is_some() || link.backlog() >= MAX_BACKLOG_BYTES {
        return;
    }
    // A welcome costs a snapshot, so none is made for a guest that is turned away.
    let offer = (rivals < MAX_FOLLOWERS).then(|| welcome(request, history));
    let Some((welcome, sent)) = offer.flatten() else {
        return link.send(&Message::Crowded);
    };
    let is_kept = history
        .log
        .last()
        .epoch
        .keeps_seat_for(link.contact.identity.key);
    let is_joining_now =
        request.wants_seat && (G::JOIN_MID_ROUND || is_kept || !history.in_round());
    let shows = if welcome.snapshot.is_none() && welcome.resumes {
        sent
    } else {
        history.simulated
    };
    link.peer.follower = Some(Follower {
        wants_seat: request.wants_seat,
        live_until: if is_joining_now {
            cx.now + SEATING_TIME
        } else {
            cx.now
        },
        welcome: Some((shows, Message::Welcome(welcome))),
        sent,
        sent_at: cx.now,
    });
}

/// The welcome and where the feed starts. `None` if this member can't serve the guest.
fn welcome<G: Game>(request: &Follow, history: &History<G>) -> Option<(Welcome, Position)> {
    let (segment, at) = (history.current(), history.simulated);
    let is_same_round = |from: &Position| {
        history
            .log
            .segment(from.epoch)
            .is_some_and(|from| from.epoch.round == segment.epoch.round)
    };
    let resume = request
        .resume
        .and_then(|(mark, _)| history.log.locate(mark));
    let resume = resume.filter(|from| request.has_state || is_same_round(from));
    if resume.is_none() && request.resume.is_some_and(|(_, number)| number > at.epoch) {
        return None;
    }
    let needs_state = if resume.is_some() {
        !request.has_state
    } else {
        history.in_round()
    };
    let snapshot = match history
        .timeline
        .as_ref()
        .filter(|_| needs_state && segment.epoch.round > 0)
    {
        Some(timeline) => Some(timeline.snapshot()?),
        None => None,
    };
    let welcome = Welcome {
        terms: history.terms.clone(),
        // Between rounds, a member that never had the state can't give the guest one to resume with.
        resumes: resume.is_some() && (request.has_state || snapshot.is_some()),
        epoch: segment.epoch.clone(),
        tick: at.tick,
        digest: segment.digest_at(at.tick)?,
        snapshot,
    };
    let start = resume.filter(|_| welcome.resumes).unwrap_or(at);
    Some((welcome, start))
}

/// Sends each guest what has become stable, and is old enough for it to see.
pub(super) fn serve<G: Game>(history: &History<G>, cx: &mut Context<G>) {
    for link in &mut cx.net.links {
        let Some(mut follower) = link.peer.follower.take() else {
            continue;
        };
        let limit = if cx.now < follower.live_until {
            history.stable
        } else {
            delayed(history)
        };
        if let Some((_, welcome)) = follower.welcome.take_if(|(shows, _)| *shows <= limit) {
            link.send(&welcome);
        }
        let is_due = cx.now >= follower.sent_at + HEARTBEAT || cx.is_leaving || !history.in_round();
        while is_due
            && follower.welcome.is_none()
            && follower.sent < limit
            && link.backlog() < MAX_BACKLOG_BYTES
        {
            let Some((slice, reached)) = history.log.slice(follower.sent, limit) else {
                // What it needs has been forgotten. It will ask again, for a snapshot.
                link.send(&Message::Crowded);
                follower.sent = limit;
                break;
            };
            link.send(&Message::Feed {
                slice,
                is_final: !history.in_round(),
            });
            (follower.sent, follower.sent_at) = (reached, cx.now);
        }
        link.peer.follower = Some(follower);
    }
}

/// Turns away the guests whose snapshot hasn't gone out yet, because it has proved wrong.
pub(super) fn withdraw_welcomes<G: Game>(cx: &mut Context<G>) {
    for link in &mut cx.net.links {
        if link
            .peer
            .follower
            .take_if(|follower| follower.welcome.is_some())
            .is_some()
        {
            link.send(&Message::Crowded);
        }
    }
}

/// The newest point that spectators may see. When a round is over, nothing is left to give away.
fn delayed<G: Game>(history: &History<G>) -> Position {
    let delay = clock::ticks(history.terms.spectator_delay(), G::TICK_RATE);
    if delay == 0 || !history.in_round() {
        return history.stable;
    }
    let tick = history.stable.tick.0.checked_sub(delay).map(Tick);
    let visible = history.log.segments().rev().find_map(|segment| match tick {
        _ if segment.epoch.round < history.round() => Some(segment.end()),
        Some(tick) if segment.start().tick <= tick => Some(Position {
            tick,
            ..segment.start()
        }),
        _ => None,
    });
    visible
        .unwrap_or(Position {
            epoch: Default::default(),
            tick: Tick(0),
        })
        .min(history.stable)
}
