//! A member whose build was changed harms only itself.

mod commands;

use std::time::Duration;

use samestep_core::{Tick, WideSeat};
use tracing::subscriber::DefaultGuard;

use super::table::{Peer, Table, ms, room, rtt};
use super::tally::Tally;
use crate::RosterChange::{Away, Back, Joined};
use crate::agreement::statement::Report;
use crate::agreement::{Log, Urgency};
use crate::identity::{Credentials, PeerId};
use crate::room::Cheat;
use crate::room::message::Message;
use crate::room::status::Status;
use crate::rows::Row;
use crate::testing::liar::{LIES_TO_MEMBERS, Liar, Lie, STATUS_FIELDS};
use crate::{Netcode, Notice, Options, Phase, Room, Session};

const INPUT: u8 = 10;
const TICKS: u32 = 900;

/// A match in which everyone holds [`INPUT`], and one has begun to lie.
struct Scene {
    table: Table,
    liar: usize,
    /// By seat: the score if all its inputs count to the end.
    due: [i32; 8],
    _log: DefaultGuard,
}

impl Scene {
    fn new(peers: u8, liar: usize, lie: Lie) -> Self {
        Self::with(room(peers, TICKS), liar, Liar::new(lie, 1))
    }

    fn with(room: Room<Tally>, liar: usize, cheat: impl Cheat + 'static) -> Self {
        let (peers, _log) = (room.plan.peers.into(), super::log::print());
        let mut table = Table::playing(room, peers, rtt(100).loss(2));
        (table.is_restless, table.frame) = (false, ms(16));
        table.peers.iter_mut().for_each(|peer| peer.input = INPUT);
        table.run(ms(500));
        let view = table.peers[0].session.view().unwrap();
        let left = (TICKS - view.confirmed_tick().0) as i32;
        let due = view
            .confirmed()
            .sums
            .map(|sum| sum + left * i32::from(INPUT));
        tracing::info!(liar, peers, "lying");
        table.peers[liar].session.any.cheat(Box::new(cheat));
        Self {
            table,
            liar,
            due,
            _log,
        }
    }

    fn honest(&self) -> Vec<usize> {
        let is_honest = |&peer: &usize| peer != self.liar && self.table.peers[peer].is_running;
        (0..self.table.peers.len()).filter(is_honest).collect()
    }

    /// Plays to the end. The honest players finish together and in good time, with replays that
    /// verify. None is dropped or blamed, and every input of theirs has counted.
    #[track_caller]
    fn assert_unharmed(&mut self, case: impl std::fmt::Debug) {
        tracing::info!(?case, "playing to the end");
        let honest = self.honest();
        let is_closed = |peer: &Peer<Tally>| peer.session.phase() == Phase::Closed;
        self.table
            .run_until(|table| honest.iter().all(|&peer| is_closed(&table.peers[peer])));
        self.table.peers[self.liar].is_running = false;
        let outcome = self.table.finish(honest.clone());
        for &index in &honest {
            let peer = &self.table.peers[index];
            let is_harm = |notice: &&Notice<_>| match notice {
                Notice::Desync(desync) => desync.wide_seats != [seat(self.liar)],
                notice => **notice == Notice::Dropped,
            };
            assert_eq!(
                peer.notices.iter().find(is_harm),
                None,
                "{case:?}: peer {index}"
            );
            assert_eq!(
                outcome.scores[index],
                Some(self.due[index]),
                "{case:?}: peer {index}"
            );
        }
    }

    fn longest_stall(&self) -> Duration {
        let stalls = self
            .honest()
            .into_iter()
            .map(|peer| self.table.peers[peer].session.stats().longest_stall);
        stalls.max().unwrap()
    }

    /// How long it takes until the honest no longer wait for the liar: it is away, or carried.
    #[track_caller]
    fn time_to_removal(&mut self) -> Duration {
        let (honest, gone) = (self.honest(), (self.liar as u8, Away));
        let is_rid_of_it = |peer: &Peer<Tally>| {
            let mut players = peer.session.players().into_iter();
            peer.changes().contains(&gone)
                || players.any(|player| player.seat.number() == gone.0 && player.is_carried)
        };
        (self.table).run_until(|table| honest.iter().all(|&peer| is_rid_of_it(&table.peers[peer])))
    }
}

fn seat(number: usize) -> WideSeat {
    WideSeat::new(number as u8).unwrap()
}

fn desyncs(peer: &Peer<Tally>) -> Vec<&crate::Desync> {
    let desyncs = peer.notices.iter().filter_map(|notice| match notice {
        Notice::Desync(desync) => Some(desync),
        _ => None,
    });
    desyncs.collect()
}

#[test]
fn no_lie_from_any_seat_harms_the_others() {
    for (index, lie) in LIES_TO_MEMBERS.into_iter().enumerate() {
        for (peers, liar) in [(3, 0), (3, 2), (4, index % 4)] {
            let netcode = [Netcode::Rollback, Netcode::Lockstep][(index + liar) % 2];
            let mut scene =
                Scene::with(room(peers, TICKS).netcode(netcode), liar, Liar::new(lie, 1));
            scene.assert_unharmed((lie, peers, liar));
            assert!(
                scene.longest_stall() < ms(3000),
                "{lie:?} {peers} {liar}: {:?}",
                scene.longest_stall()
            );
            assert!(
                !scene
                    .honest()
                    .iter()
                    .any(|&peer| scene.table.peers[peer].notices.contains(&Notice::Split))
            );
        }
    }
}

#[test]
fn no_field_of_a_status_harms_the_others() {
    for seed in 0..2 * u64::from(STATUS_FIELDS) {
        let liar = (seed / u64::from(STATUS_FIELDS)) as usize;
        Scene::with(room(3, TICKS), liar, Liar::new(Lie::GarblesStatus, seed))
            .assert_unharmed(seed);
    }
}

#[test]
fn no_changed_byte_of_a_signed_statement_harms_the_others() {
    for seed in 0..30 {
        Scene::with(
            room(3, TICKS),
            seed % 3,
            Liar::new(Lie::GarblesStatements, seed as u64),
        )
        .assert_unharmed(seed);
    }
}

#[test]
fn one_of_two_who_commits_made_up_inputs_is_refused_and_out() {
    for liar in [0, 1] {
        let mut scene = Scene::new(2, liar, Lie::ForgesInputs);
        assert!(scene.time_to_removal() < ms(500));
        scene.assert_unharmed(liar);
    }
}

#[test]
fn one_who_tells_the_others_different_inputs_gets_nobody_a_strike_and_spoils_no_replay() {
    let mut scene = Scene::new(3, 2, Lie::Equivocates);
    scene.assert_unharmed(());
    assert!(
        scene
            .honest()
            .iter()
            .all(|&peer| desyncs(&scene.table.peers[peer]).is_empty())
    );
    assert!(
        scene.longest_stall() < ms(300),
        "{:?}",
        scene.longest_stall()
    );
}

#[test]
fn a_made_up_removal_just_before_the_end_is_ignored() {
    let mut scene = Scene::new(3, 0, Lie::SendsFalseStates);
    scene
        .table
        .run_until(|table| table.peers[0].tick() >= TICKS - 20);
    (scene.table.peers[0].session)
        .any
        .cheat(Box::new(Liar::new(Lie::ForgesRemoval, 1)));
    scene.assert_unharmed(());
    assert!(!scene.table.peers[2].changes().contains(&(1, Away)));
}

#[test]
fn one_who_calls_a_cut_and_never_ends_it_is_out_within_3_seconds() {
    for lie in [
        Lie::NeverVotes,
        Lie::FeignsCut,
        Lie::Interrupts,
        Lie::WithholdsFromAll,
    ] {
        for peers in [3, 4] {
            let waited = Scene::new(peers, 0, lie).time_to_removal();
            assert!(waited < ms(3000), "{lie:?} of {peers}: {waited:?}");
        }
    }
}

#[test]
fn the_host_of_two_can_hold_up_the_other_only_for_the_grace_time() {
    for lie in [
        Lie::NeverVotes,
        Lie::FeignsCut,
        Lie::Interrupts,
        Lie::WithholdsFromAll,
    ] {
        let mut scene = Scene::new(2, 0, lie);
        let waited = scene.table.run_until(|table| table.peers[1].tick() > 400);
        assert!(waited < ms(20_000), "{lie:?}: {waited:?}");
    }
}

#[test]
fn cuts_go_on_however_often_one_raises_an_alarm() {
    for lie in [Lie::CallsCheckpoints, Lie::FeignsDesync, Lie::Vetoes] {
        let mut scene = Scene::new(4, 2, lie);
        scene.table.run(ms(300));
        scene.table.peers[3].is_running = false;
        let waited = (scene.table).run_until(|table| table.peers[1].changes().contains(&(3, Away)));
        // A veto takes two attempts to tell from a good link.
        assert!(
            waited < ms(if lie == Lie::Vetoes { 7000 } else { 2000 }),
            "{lie:?}: {waited:?}"
        );
    }
}

#[test]
fn inputs_that_are_kept_from_one_player_reach_it_through_another() {
    let mut scene = Scene::new(3, 2, Lie::WithholdsFromVictim);
    scene.assert_unharmed(());
    assert_eq!(scene.table.peers[0].roster(), []);
    assert!(scene.table.now < ms(25_000), "{:?}", scene.table.now);
}

#[test]
fn a_false_state_for_a_repair_is_refused_and_another_member_asked() {
    let mut scene = Scene::new(3, 0, Lie::SendsFalseStates);
    scene.table.peers[2].session.any.plant_desync(Tick(300));
    scene.table.finish(1..3);
    let [desync] = desyncs(&scene.table.peers[2])[..] else {
        panic!("{:?}", desyncs(&scene.table.peers[2]))
    };
    assert_eq!((desync.tick, desync.fields.len()), (Tick(300), 1));
    assert_eq!(scene.table.peers[1].roster(), []);
}

#[test]
fn the_host_of_two_cannot_press_a_state_on_the_other_by_claiming_a_desync() {
    let mut scene = Scene::new(2, 0, Lie::FeignsDesync);
    scene
        .table
        .run_until(|table| table.peers[1].notices.contains(&Notice::Split));
    scene.table.peers[0].is_running = false;
    assert_eq!(scene.table.finish([1]).scores[1], Some(scene.due[1]));
}

#[test]
fn a_joiner_that_is_given_a_false_state_still_gets_its_seat_and_a_sound_replay() {
    let mut scene = Scene::new(3, 0, Lie::SendsFalseStates);
    let late = scene.table.join(Options::new());
    scene.table.finish([1, 2, late]);
    assert_eq!(scene.table.peers[1].changes(), [(3, Joined)]);
    assert!(
        scene.table.peers[late]
            .replays()
            .iter()
            .all(|replay| replay.verify::<Tally>().is_ok())
    );
}

/// Changes what it sends to guests, and nothing else.
struct FalseDonor<F>(F);

impl<F: FnMut(Message) -> Option<Message> + Send + Sync> Cheat for FalseDonor<F> {
    fn update(&mut self, _: Duration, _: &Log, _: &Credentials) -> Vec<(PeerId, Message)> {
        Vec::new()
    }

    fn status(&mut self, _: PeerId, _: &mut Status) {}

    fn row(&mut self, _: PeerId, _: Tick, row: Row) -> Option<Row> {
        Some(row)
    }

    fn calls(&mut self) -> Option<Urgency> {
        None
    }

    fn report(&mut self, report: &mut Report) {
        report.wishes.applicants.clear();
    }

    fn message(&mut self, _: PeerId, message: Message, _: &Credentials) -> Option<Message> {
        match message {
            Message::Statement(_) => Some(message),
            message => self.0(message),
        }
    }

    fn state(&mut self, _: &mut [u8]) {}
}

/// Changes that byte of each message that it can, or withholds all.
fn false_donor(byte: Option<usize>) -> impl Cheat + use<> {
    FalseDonor(move |message| {
        let mut encoded = samestep_core::to_bytes(&message);
        let index = byte?;
        let length = encoded.len();
        encoded[1 + index % (length - 1).max(1) - usize::from(length == 1)] ^= 1;
        samestep_core::from_bytes(&encoded).ok()
    })
}

#[test]
fn a_player_who_comes_back_gets_in_whatever_its_first_donor_sends() {
    for byte in (0..60).step_by(4).map(Some).chain([None]) {
        let mut scene = Scene::with(room(4, TICKS + 900), 0, FalseDonor(Some));
        scene.table.peers[3].is_running = false;
        scene.table.run(ms(2000));
        // It must be told that it was dropped before the lies begin.
        scene.table.peers[3].is_running = true;
        scene
            .table
            .run_until(|table| table.peers[3].notices.contains(&Notice::Dropped));
        scene.table.peers[0]
            .session
            .any
            .cheat(Box::new(false_donor(byte)));
        scene.table.set_cut(&[3], &[1, 2], true);
        scene.table.run(ms(300));
        scene.table.set_cut(&[3], &[1, 2], false);
        scene.table.finish(1..4);
        assert_eq!(
            scene.table.peers[1].changes(),
            [(3, Away), (3, Back)],
            "{byte:?}"
        );
        let replays = scene.table.peers[3].replays();
        assert!(
            replays
                .iter()
                .all(|replay| replay.verify::<Tally>().is_ok()),
            "{byte:?}"
        );
    }
}

#[test]
fn a_spectator_takes_no_epoch_that_the_members_did_not_sign() {
    let forger = FalseDonor(|mut message| {
        if let Message::Feed { slice, .. } = &mut message {
            (slice.later.iter_mut()).for_each(|(next, ..)| next.unchanged = Default::default());
        }
        Some(message)
    });
    let mut scene = Scene::with(room(4, TICKS), 0, forger);
    let spectator = scene
        .table
        .add(scene.table.knock(), Options::new(), Session::watch);
    scene.table.run(ms(2000));
    scene.table.peers[3].session.leave();
    scene.table.finish([1, 2, spectator]);
    assert_eq!(
        scene.table.peers[spectator].roster(),
        scene.table.peers[1].roster()
    );
}

#[test]
fn a_liar_who_comes_back_only_to_hold_up_the_match_is_kept_out_for_the_rest_of_a_minute() {
    let mut table = Table::playing(room(4, 100_000).wait_for_everyone(), 4, rtt(100));
    table.frame = ms(16);
    (table.peers[1].session)
        .any
        .cheat(Box::new(Liar::new(Lie::FeignsCut, 1)));
    let returns = |table: &Table| {
        let changes = table.peers[0].changes();
        changes.iter().filter(|&&it| it == (1, Back)).count()
    };
    table.run(ms(30_000));
    let tick = table.peers[0].tick();
    table.run(ms(30_000));
    assert_eq!(returns(&table), 3);
    assert!(table.peers[0].tick() >= tick + 1795);
    assert!(table.run_until(|table| returns(table) == 4) < ms(15_000));
}

#[test]
fn one_who_is_caught_in_a_lie_is_not_let_back_for_a_minute() {
    let room = room(4, 100_000).wait_for_everyone();
    let mut scene = Scene::with(room, 1, Liar::new(Lie::ReportsTwice, 1));
    scene.time_to_removal();
    let is_back = |table: &Table| table.peers[0].changes().contains(&(1, Back));
    scene.table.run(ms(55_000));
    assert!(!is_back(&scene.table));
    assert!(scene.table.run_until(is_back) < ms(15_000));
}

#[test]
fn a_liar_who_holds_up_the_match_to_be_carried_and_let_back_costs_it_a_few_seconds_a_minute() {
    for lie in [Lie::FeignsCut, Lie::NeverVotes, Lie::WithholdsFromAll] {
        let mut table = Table::playing(room(4, 100_000), 4, rtt(100));
        table.frame = ms(16);
        (table.peers[1].session)
            .any
            .cheat(Box::new(Liar::new(lie, 1)));
        let tick = table.peers[0].tick();
        table.run(ms(60_000));
        let played = table.peers[0].tick() - tick;
        assert!(played >= 54 * 60, "{lie:?}: {played}");
    }
}

/// Peer 3 is far away, and its carrier, peer 0, has begun to lie.
fn carried_by(cheat: impl Cheat + 'static) -> Scene {
    let mut scene = Scene::with(room(4, 2 * TICKS), 0, FalseDonor(Some));
    let far = scene.table.peers[3].address;
    scene.table.network.set_downlink(far, rtt(600));
    (scene.table).run_until(|table| table.peers[3].session.trouble().is_some());
    scene.table.run(ms(3000));
    scene.table.peers[3].session.missed_inputs().count();
    scene.table.peers[0].session.any.cheat(Box::new(cheat));
    scene
}

#[test]
fn a_carrier_that_forges_or_ignores_inputs_is_replaced_within_seconds() {
    for (lie, most) in [(Lie::ForgesCarried, 90), (Lie::IgnoresCarried, 270)] {
        let mut scene = carried_by(Liar::new(lie, 1));
        scene.table.finish(1..4);
        let carried = &mut scene.table.peers[3];
        let missed = carried.session.missed_inputs().count();
        assert!((1..most).contains(&missed), "{lie:?}: {missed}");
        assert!(carried.roster().is_empty() && !carried.notices.contains(&Notice::Dropped));
    }
}

#[test]
fn a_carried_player_records_and_finishes_the_true_round_whatever_its_carrier_feeds_it() {
    for byte in (0..36).step_by(3).map(Some).chain([None]) {
        let mut scene = carried_by(false_donor(byte));
        scene.table.finish(1..4);
        assert!(desyncs(&scene.table.peers[3]).len() <= 1, "{byte:?}");
        for replay in scene.table.peers[3].replays() {
            assert!(replay.verify::<Tally>().is_ok(), "{byte:?}");
        }
    }
}
