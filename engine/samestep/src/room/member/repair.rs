//! What follows when a cut finds a desync: the two sides swap the states that they had on its first
//! bad tick, each reports the fields, and those who differ from the majority take over its state.

use std::time::Duration;

use samestep_core::Tick;

use crate::agreement::{Dissent, EpochId, Segment};
use crate::desync::Findings;
use crate::digest::{Digest, StateBytes};
use crate::identity::PeerId;
use crate::net::Bulk;
use crate::patch::{PageIndex, Patch};
use crate::room::history::History;
use crate::room::mesh::Mesh;
use crate::room::message::{DisputedState, Message};
use crate::room::output::Output;
use crate::room::report;
use crate::timeline::SharedState;
use crate::{Desync, Error};

/// A member that sends less of its state than this in that time is given up on.
const LEAST_PROGRESS: (u64, Duration) = (8 << 10, Duration::from_secs(3));
/// So is one that takes longer than this in all, while another could be asked.
const MAX_TRANSFER_TIME: Duration = Duration::from_secs(120);
/// The majority needs a wrong state only for its report, and doesn't wait longer or fetch more
/// than this outside of pages.
const REPORT_WAIT: Duration = Duration::from_secs(5);
const MAX_REPORTED_BYTES: usize = 8 << 20;
/// How long our state is kept for those who may ask for it.
const SERVING_TIME: Duration = Duration::from_secs(150);
const MAX_CASES: usize = 4;

/// What we do with the other side's state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Majority,
    /// We take it over.
    Dissenter,
    /// It is one member's word against a state that we have checked twice, so we keep ours.
    Unconvinced,
}

/// How a case ended, beyond its announcement.
pub(super) enum RepairOutcome {
    Repaired,
    /// No good state came, so we must rejoin.
    Unrepaired,
    /// We can't play on with these members.
    Part(Vec<PeerId>),
}

struct Fetch {
    from: PeerId,
    since: Duration,
    /// The link's count of bytes, and when it had last grown enough.
    progress: (u64, Duration),
}

/// Our state on the bad tick.
struct Ours {
    /// The digest of the tick before.
    previous: Digest,
    state: SharedState,
    bytes: StateBytes,
    pages: PageIndex,
    /// The answer to all who have no pages.
    whole: Option<Bulk>,
}

impl Ours {
    fn of(tick: Tick, history: &History) -> Option<Self> {
        let state = history.state_at(tick)?;
        let (whole, pages) = Patch::with_index(&*state, &PageIndex::default(), 0)?;
        Some(Self {
            previous: history.digest_at(tick - 1).unwrap_or_default(),
            state,
            bytes: whole.fresh,
            pages,
            whole: None,
        })
    }

    fn answer(&mut self, verdict: EpochId, pages: &PageIndex, mesh: &mut Mesh) -> Option<Bulk> {
        if pages.is_empty() && self.whole.is_some() {
            return self.whole.clone();
        }
        let (previous, mut state) = (self.previous, Patch::new(&*self.state, pages)?);
        (mesh.cheat.iter_mut()).for_each(|cheat| cheat.state(&mut state.fresh));
        let answer = Bulk::new(&Message::State(DisputedState {
            verdict,
            previous,
            state,
        }));
        if pages.is_empty() {
            self.whole = Some(answer.clone());
        }
        Some(answer)
    }
}

struct Case {
    verdict: EpochId,
    round: u32,
    opened_at: Duration,
    side: Side,
    desync: Desync,
    /// The true digest of the bad tick.
    digest: Digest,
    ours: Option<Ours>,
    /// The other side: those who may still ask us, and those whom we may still ask.
    askers: Vec<PeerId>,
    sources: Vec<PeerId>,
    /// Those to part from once this is announced.
    parting: Vec<PeerId>,
    fetch: Option<Fetch>,
    received: Option<DisputedState>,
    is_announced: bool,
}

#[derive(Default)]
pub(super) struct Repairs(Vec<Case>);

impl Repairs {
    /// Takes up the `dissent` in the verdict of the log's last epoch, whose parent is `judged`.
    /// `struck_out` are the dissenters that have now diverged too often.
    pub fn open(
        &mut self,
        (dissent, judged): (Dissent, &Segment),
        side: Side,
        struck_out: Vec<PeerId>,
        history: &History,
    ) {
        let ids = |ranks: crate::agreement::Ranks| -> Vec<PeerId> {
            (ranks
                .iter()
                .filter_map(|rank| judged.member_ids.get(rank).copied()))
            .collect()
        };
        let (majority, dissenters) = (ids(dissent.majority), ids(dissent.dissenters));
        let seats = dissenters
            .iter()
            .flat_map(|&id| judged.epoch.players_of(id));
        let desync = Desync {
            is_final: !struck_out.is_empty(),
            ..Desync::of(seats.collect(), dissent.tick)
        };
        let ours = Ours::of(dissent.tick, history);
        let others = if side == Side::Majority {
            dissenters
        } else {
            majority
        };
        let is_worth_fetching = side != Side::Majority
            || ours
                .as_ref()
                .is_some_and(|ours| ours.bytes.len() - ours.pages.bytes() <= MAX_REPORTED_BYTES);
        if self.0.len() >= MAX_CASES {
            let oldest_idle = self
                .0
                .iter()
                .position(|case| case.is_announced || case.side == Side::Majority);
            self.0.remove(oldest_idle.unwrap_or(0));
        }
        self.0.push(Case {
            verdict: history.log.last().id,
            round: history.round(),
            opened_at: history.now,
            side,
            desync,
            digest: dissent.digest,
            ours,
            sources: others
                .iter()
                .copied()
                .filter(|_| is_worth_fetching)
                .rev()
                .collect(),
            parting: if side == Side::Unconvinced {
                others.clone()
            } else {
                struck_out
            },
            askers: others,
            fetch: None,
            received: None,
            is_announced: false,
        });
    }

    /// Whether our state has lost a verdict that is not yet carried out.
    pub fn is_repairing(&self) -> bool {
        (self.0.iter()).any(|case| case.side != Side::Majority && !case.is_announced)
    }

    /// Whether a desync is yet to be announced.
    pub fn is_busy(&self) -> bool {
        self.0.iter().any(|case| !case.is_announced)
    }

    pub fn receive(&mut self, from: PeerId, state: DisputedState) {
        let is_awaited = |case: &&mut Case| {
            case.verdict == state.verdict
                && case.fetch.as_ref().is_some_and(|fetch| fetch.from == from)
        };
        if let Some(case) = self.0.iter_mut().find(is_awaited) {
            case.received = Some(state);
        }
    }

    /// Sends our state to each member of the other side that asks for it, once.
    pub fn serve(&mut self, mesh: &mut Mesh, now: Duration) {
        for case in &mut self.0 {
            case.askers.retain(|&id| {
                let Some(link) = mesh.net.link_mut(id) else {
                    return false;
                };
                let asked = (link.peer.wants_state).take_if(|(asked, _)| *asked == case.verdict);
                let Some((verdict, pages)) = asked else {
                    return true;
                };
                let answer = (case.ours.as_mut()).and_then(|it| it.answer(verdict, &pages, mesh));
                if let Some((link, answer)) = mesh.net.link_mut(id).zip(answer) {
                    link.send_bulk(answer);
                }
                false
            });
        }
        (self.0).retain(|case| {
            !case.is_announced || (!case.askers.is_empty() && now < case.opened_at + SERVING_TIME)
        });
    }

    /// Fetches the other side's state, and closes a case that has it or can't get it.
    ///
    /// # Errors
    ///
    /// If this peer has diverged too often to go on.
    pub fn update(
        &mut self,
        history: &mut History,
        mesh: &mut Mesh,
        out: &mut Output,
    ) -> Result<Option<RepairOutcome>, Error> {
        for case in self.0.iter_mut().filter(|case| !case.is_announced) {
            // A patch that doesn't fit gives no bytes, which are no true state either.
            let theirs = case.received.take().map(|theirs| {
                let state = theirs.state.apply(case.our_bytes());
                (theirs.previous, state.unwrap_or_default())
            });
            let is_ours_final = case.parting.contains(&history.owner.id);
            let takes_over = case.side == Side::Dissenter && !is_ours_final;
            if let Some(theirs) = &theirs.as_ref().filter(|_| takes_over)
                && !history.is_true_state((case.desync.tick, case.digest), theirs)
            {
                tracing::warn!("a state that was sent as a repair is not the certified one");
                case.fetch = None;
                continue;
            }
            if theirs.is_none() && case.keep_fetching(mesh, history.now) {
                continue;
            }
            case.announce(theirs.as_ref().map(|(_, state)| &state[..]), history, out);
            if is_ours_final {
                return Err(Error::Desync(Box::new(case.desync.clone())));
            }
            return Ok(Some(match theirs.filter(|_| takes_over) {
                Some(theirs) => {
                    history.repair((case.desync.tick, case.digest), theirs, out)?;
                    RepairOutcome::Repaired
                }
                None if takes_over => RepairOutcome::Unrepaired,
                None => RepairOutcome::Part(std::mem::take(&mut case.parting)),
            }));
        }
        Ok(None)
    }

    /// Announces what is known of the cases that are still open.
    pub fn abandon(&mut self, history: &History, out: &mut Output) {
        for case in self.0.iter_mut().filter(|case| !case.is_announced) {
            case.announce(None, history, out);
        }
    }
}

impl Case {
    /// Returns false when nobody is left to ask.
    fn keep_fetching(&mut self, mesh: &mut Mesh, now: Duration) -> bool {
        let received = |id| mesh.net.link(id).map_or(0, |link| link.bulk_received());
        if let Some(fetch) = &mut self.fetch {
            if received(fetch.from) >= fetch.progress.0 + LEAST_PROGRESS.0 {
                fetch.progress = (received(fetch.from), now);
            }
            let is_too_slow = now >= fetch.since + MAX_TRANSFER_TIME && !self.sources.is_empty();
            if is_too_slow || now >= fetch.progress.1 + LEAST_PROGRESS.1 {
                self.fetch = None;
            }
        }
        if self.fetch.is_none()
            && let Some(from) = self.sources.pop()
        {
            let progress = (received(from), now);
            self.fetch = Some(Fetch {
                from,
                since: now,
                progress,
            });
            let pages = self.ours.as_ref().map(|ours| ours.pages.clone());
            mesh.send(
                from,
                Message::AskState(self.verdict, pages.unwrap_or_default()),
            );
        }
        self.fetch.is_some() && (self.side != Side::Majority || now < self.opened_at + REPORT_WAIT)
    }

    fn our_bytes(&self) -> &[u8] {
        self.ours.as_ref().map_or(&[], |ours| &ours.bytes)
    }

    fn announce(&mut self, theirs: Option<&[u8]>, history: &History, out: &mut Output) {
        self.is_announced = true;
        let states =
            [self.ours.as_ref().map(|ours| &ours.bytes[..]), theirs].map(Option::unwrap_or_default);
        if let Some(fields) = history.rules.differences(states) {
            self.desync.fields = fields;
        }
        if self.round == history.round() && self.desync.tick > Tick(0) {
            let findings = Findings::new(&self.desync, states[0], states[1]);
            self.desync.report = report::write(findings, self.digest, history, out);
        }
        out.announce_desync(&self.desync);
    }
}
