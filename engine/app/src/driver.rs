//! Runs a session for the command, with or without a window, and reports what happens in it.

mod console;
mod requests;
mod room_news;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use samestep::erased::{AnyEvent, AnySession, HANDS_OFF, Packed};
use samestep::{
    Error, LinkStats, LocalPlayer, MAX_WIDE_SEATS, Notice, PeerRole, Phase, Player, RosterChange,
    RoundResult, Trouble,
};
use serde_json::json;

use crate::cli::Peer;
use crate::endpoint::Invitation;
use crate::failure::Failure;
use crate::output::{Output, complain, hex, score_of};
use crate::platform::note_lost_output;
use crate::request::Request;
use crate::storage::DataDir;
use crate::title::Listed;
use crate::visit::Visit;
use crate::way_back::WayBack;
use console::Console;
pub use requests::store;
use room_news::RoomNews;

/// How often a headless peer looks at the network.
pub const POLL_INTERVAL: Duration = Duration::from_millis(2);

const ROUTE_INTERVAL: Duration = Duration::from_millis(100);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes SIGINT and SIGTERM ask for a polite leave. A second signal ends the process at once.
#[cfg(not(target_arch = "wasm32"))]
pub fn catch_signals() {
    let on_signal = || {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    };
    if let Err(cause) = ctrlc::set_handler(on_signal) {
        complain(
            "warning",
            &format!("Ctrl-C will look like a crash to the other players: {cause}"),
        );
    }
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

pub fn leads_to_keeper(link: &LinkStats) -> bool {
    link.role == PeerRole::Member && link.seat.is_none()
}

pub struct Driver {
    pub session: AnySession,
    pub output: Output,
    pub title: &'static dyn Listed,
    data: DataDir,
    /// What this peer has last set the room's setup by.
    pub settings: Vec<String>,
    /// The one that the local players came with.
    pub profile: Option<String>,
    save_to: Option<PathBuf>,
    /// Whether a round has begun whose end has not come.
    is_in_round: bool,
    has_console: bool,
    room_news: RoomNews,
    /// The file that the current round is recorded to.
    pub replay: Option<String>,
    /// What others can join, in an online room.
    pub invitation: Option<Invitation>,
    /// How this peer came into that room.
    pub visit: Option<Visit>,
    pub is_host: bool,
    pub way_back: Option<WayBack<Self>>,
    /// Whether a recording was asked for, so that the command fails without it.
    must_record: bool,
    /// Why the session was given up, if that isn't its own error.
    failure: Option<Failure>,
    #[cfg(feature = "webrtc")]
    pub ranking: Option<crate::ranking::Ranking>,
    /// Who plays in the running round, or played in the last. The room's own list moves on.
    pub cast: Vec<Player>,
    /// By seat, whether its player was last reported as relayed.
    routes: [Option<bool>; MAX_WIDE_SEATS],
    routes_due: Duration,
    is_carried: bool,
    /// When the round started, if its time isn't the session's.
    wall_clock: Option<Instant>,
}

impl Driver {
    pub fn new(
        title: &'static dyn Listed,
        session: AnySession,
        peer: &Peer,
        output: Output,
    ) -> Self {
        Self {
            session,
            output,
            title,
            data: DataDir::new(peer.data_dir.as_deref()),
            settings: Vec::new(),
            profile: peer.profile.clone(),
            save_to: peer.save.clone(),
            is_in_round: false,
            has_console: peer.console,
            room_news: RoomNews::default(),
            replay: None,
            invitation: None,
            visit: None,
            is_host: false,
            way_back: None,
            must_record: peer.record.is_some(),
            failure: None,
            #[cfg(feature = "webrtc")]
            ranking: None,
            cast: Vec::new(),
            routes: [None; MAX_WIDE_SEATS],
            routes_due: Duration::ZERO,
            is_carried: false,
            wall_clock: None,
        }
    }

    /// Updates the session, and hands on its notices after reporting them.
    pub fn update(
        &mut self,
        now: Duration,
        controls: &mut dyn FnMut(LocalPlayer) -> Packed,
        on_notice: &mut dyn FnMut(Notice<AnyEvent>),
    ) -> Result<(), Failure> {
        if is_interrupted() {
            self.leave();
        }
        let result = self.session.update(now, controls);
        while let Some(notice) = self.session.next_notice() {
            self.update_cast(&notice);
            self.report(&notice);
            on_notice(notice);
        }
        self.room_news
            .follow((self.session.paused(), self.session.speed()), self.output);
        if self.session.phase() == Phase::Closed && std::mem::take(&mut self.is_in_round) {
            self.save_as_asked();
        }
        self.report_routes(now);
        self.report_trouble();
        #[cfg(feature = "webrtc")]
        if let Some(ranking) = &mut self.ranking {
            ranking.poll(self.output);
        }
        #[cfg(target_arch = "wasm32")]
        self.prepare_for_reload();
        if let Err(failure) = self.follow_way_back(result, now) {
            self.leave();
            // Whatever the session objects to now came from the room, not from the command line.
            self.failure
                .get_or_insert_with(|| Failure::Failed(failure.message().to_owned()));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn follow_way_back(&mut self, result: Result<(), Error>, now: Duration) -> Result<(), Failure> {
        let Some(way_back) = &mut self.way_back else {
            return Ok(result?);
        };
        let has_played = !self.cast.is_empty();
        if let Some(mut next) = way_back.follow((&mut self.session, has_played), result, now)? {
            for (index, player) in self
                .session
                .players()
                .iter()
                .filter(|it| it.is_local)
                .enumerate()
            {
                next.session.set_pick(index, player.pick);
                if player.is_ready {
                    next.session.set_ready(true);
                }
            }
            next.way_back = self.way_back.take();
            *self = next;
        }
        Ok(())
    }

    /// The session's, unless another is on its way.
    pub fn phase(&self) -> Phase {
        match self.way_back.as_ref().and_then(WayBack::news) {
            Some(_) => Phase::Connecting,
            None => self.session.phase(),
        }
    }

    pub fn leave(&mut self) {
        self.way_back = None;
        self.session.leave();
    }

    /// Whether this peer came to an online room to play, and not to watch.
    pub fn wants_seat(&self) -> bool {
        self.visit.as_ref().is_some_and(|visit| !visit.spectates)
    }

    pub fn awaits_verdict(&self) -> bool {
        #[cfg(feature = "webrtc")]
        return (self.ranking.as_ref()).is_some_and(|ranking| ranking.witness.is_waiting());
        #[cfg(not(feature = "webrtc"))]
        false
    }

    #[cfg(target_arch = "wasm32")]
    fn prepare_for_reload(&mut self) {
        if self.wants_seat() {
            crate::storage::keep_seat_token(self.session.seat_token());
        }
        let is_alone = self.session.phase() == Phase::Lobby
            && (self.session.players().iter()).all(|it| it.is_local || it.is_bot || it.is_away);
        let Some(visit) = &mut self.visit else { return };
        let mut has_changed = visit.is_alone.replace(is_alone) != Some(is_alone);
        if let Some(opening) = &mut visit.opening {
            let hosts_again =
                self.is_host && self.cast.is_empty() && !(opening.is_kept || opening.is_ranked);
            has_changed |= std::mem::replace(&mut opening.hosts_again, hosts_again) != hosts_again;
        }
        if has_changed {
            crate::storage::keep_visit(Some(visit));
        }
    }

    fn update_cast(&mut self, notice: &Notice<AnyEvent>) {
        match *notice {
            Notice::Started { .. } => self.cast = self.session.players(),
            Notice::Roster {
                wide_seat, change, ..
            } => {
                let is_there = |player: &Player| player.wide_seat == wide_seat;
                if matches!(change, RosterChange::Joined | RosterChange::Left) {
                    self.cast.retain(|player| !is_there(player));
                }
                if change == RosterChange::Joined {
                    self.cast
                        .extend(self.session.players().into_iter().find(is_there));
                    self.cast.sort_by_key(|player| player.wide_seat);
                }
                if let Some(player) = self.cast.iter_mut().find(|player| is_there(player)) {
                    player.is_away = change == RosterChange::Away;
                }
            }
            _ => {}
        }
    }

    /// Runs in real time until the session has closed and the server has given its verdicts.
    pub fn run_headless(mut self) -> Result<(), Failure> {
        let (start, console) = (Instant::now(), self.has_console.then(Console::open));
        while self.phase() != Phase::Closed || self.awaits_verdict() {
            self.update(start.elapsed(), &mut |_| HANDS_OFF, &mut drop)?;
            if let Some(console) = &console {
                self.attend(console);
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(())
    }

    /// Lines wait until this peer is in the room, with its seat if it is to have one.
    fn attend(&mut self, console: &Console) {
        let players = self.session.players();
        let own = players.iter().find(|player| player.is_local);
        match self.phase() {
            Phase::Lobby if own.is_some() || !self.wants_seat() => {
                self.room_news
                    .list(&players, self.session.is_locked(), self.output)
            }
            Phase::Playing | Phase::Watching => {}
            _ => return,
        }
        let is_news = |request: &Result<Request, String>| {
            *request != Ok(Request::Ready(true)) || own.is_some_and(|it| !it.is_ready)
        };
        if let Some(Err(cause)) =
            (console.next().filter(is_news)).map(|request| self.carry_out(request?))
        {
            room_news::refusal(&cause, self.output);
        }
    }

    /// Runs a local session as fast as it goes.
    pub fn run_flat_out(mut self) -> Result<(), Failure> {
        if self.has_console {
            return self.run_headless();
        }
        self.wall_clock = Some(Instant::now());
        let mut now = Duration::ZERO;
        while self.session.phase() != Phase::Closed {
            self.update(now, &mut |_| HANDS_OFF, &mut drop)?;
            now += Duration::from_secs(1) / self.title.card().tick_rate + Duration::from_nanos(1);
        }
        Ok(())
    }

    fn report_routes(&mut self, now: Duration) {
        if now < self.routes_due || self.session.phase() != Phase::Playing {
            return;
        }
        self.routes_due = now + ROUTE_INTERVAL;
        let is_kept = self.session.links().iter().any(leads_to_keeper);
        for player in self.session.players() {
            let is_behind_server = is_kept && !(player.is_local || player.is_bot || player.is_away);
            let route =
                (player.ping.map(|_| player.is_relayed)).or(is_behind_server.then_some(true));
            let seat = player.wide_seat;
            if std::mem::replace(&mut self.routes[seat], route) != route
                && let Some(is_relayed) = route
            {
                let way = if is_relayed { "relayed" } else { "direct" };
                let keys = json!({"seat": seat.number(), "way": way});
                self.output
                    .emit("route", keys, format!("the way to seat {seat} is {way}"));
            }
        }
    }

    fn report_trouble(&mut self) {
        let trouble = self.session.trouble();
        if self.session.phase() != Phase::Playing
            || std::mem::replace(&mut self.is_carried, trouble.is_some()) == self.is_carried
        {
            return;
        }
        let cause = match trouble {
            None => return (self.output).emit("member", json!({}), "no longer carried"),
            Some(Trouble::Distance) => "distance",
            Some(Trouble::Machine) => "machine",
            Some(_) => "connection",
        };
        let sentence = format!("carried because of our {cause}; late inputs no longer count");
        (self.output).emit("carried", json!({"cause": cause}), sentence);
    }

    fn report(&mut self, notice: &Notice<AnyEvent>) {
        let output = self.output;
        match notice {
            Notice::Started {
                round,
                tick,
                wide_seat: seat,
                ..
            } => {
                #[cfg(feature = "webrtc")]
                if let Some(ranking) = &mut self.ranking {
                    ranking.verdict = None;
                }
                self.is_in_round = true;
                let role = seat.map_or("watching".to_owned(), |seat| format!("in seat {seat}"));
                let keys =
                    json!({"seat": seat.map(|seat| seat.number()), "tick": tick.0, "round": round});
                output.emit(
                    "started",
                    keys,
                    format!("round {round}: {role} from tick {tick}"),
                );
            }
            Notice::Roster {
                tick,
                wide_seat: seat,
                change,
                ..
            } => {
                let keys =
                    json!({"tick": tick.0, "seat": seat.number(), "change": change.to_string()});
                output.emit("roster", keys, format!("tick {tick}: seat {seat} {change}"));
            }
            Notice::Dropped => output.emit(
                "dropped",
                json!({}),
                "the others went on without us; rejoining",
            ),
            Notice::Split => output.emit(
                "split",
                json!({}),
                "the others stay out of reach; going on without them",
            ),
            Notice::Desync(desync) => output.desync(desync),
            Notice::Finished(result) => {
                self.report_result(result);
                self.is_in_round = false;
                self.save_as_asked();
            }
            Notice::Chat(line) => room_news::chat(line, output),
            Notice::Refused(refusal) => room_news::refusal(&refusal.to_string(), output),
            Notice::Recording(path) => {
                let path = self.replay.insert(path.display().to_string());
                output.emit(
                    "recording",
                    json!({"path": path}),
                    format!("recording to {path}"),
                );
            }
            Notice::ReportFailed(cause) | Notice::SeatTokenFailed(cause) => {
                complain("warning", cause)
            }
            Notice::RecordingFailed(cause) => {
                self.replay = None;
                if self.must_record {
                    note_lost_output(cause.clone());
                }
                complain(
                    "warning",
                    &format!("{cause}; playing on without a recording"),
                );
            }
            _ => {}
        }
    }

    fn report_result(&self, result: &RoundResult) {
        let (outcome, stats) = (&result.outcome, &result.stats);
        let mut scores = Vec::new();
        for (seat, score) in outcome.wide_scores() {
            scores.resize(seat.index(), 0);
            scores.push(score);
        }
        let seconds = self
            .wall_clock
            .map_or(result.duration, |start| start.elapsed())
            .as_millis() as f64
            / 1000.0;
        let keys = json!({
            "ticks": outcome.ticks.0,
            "checksum": hex(outcome.checksum),
            "scores": scores,
        "scored_seats": outcome.wide_scores().map(|(seat, _)| seat.number()).collect::<Vec<_>>(),
            "seconds": seconds,
            "rollbacks": stats.rollbacks,
            "desyncs": stats.desyncs,
            "longest_stall_ms": if self.wall_clock.is_some() { 0 } else { stats.longest_stall.as_millis() as u64 },
            "bytes_sent": stats.bytes_sent,
            "packets_sent": stats.packets_sent,
            "packets_rejected": stats.packets_rejected,
            "round": result.round,
            "forfeit": result.is_forfeit,
        });
        let score = |player: &Player| {
            Some(format!(
                "\n  {:>5}  {}",
                score_of(player.wide_seat, outcome)?,
                player.name
            ))
        };
        let table: String = self.cast.iter().filter_map(score).collect();
        let sentence = format!(
            "finished{} after {} ticks with checksum {}{table}",
            if result.is_forfeit { " by forfeit" } else { "" },
            outcome.ticks,
            hex(outcome.checksum)
        );
        self.output.emit("finished", keys, sentence);
    }
}
