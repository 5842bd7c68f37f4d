//! Each of the referee's checks can fail: one mistake is planted for each.

use std::time::Duration;

use samestep_core::{Seat, Tick, WideSeat};

use super::tally::{Beep, Tally};
use super::{perform, varied};
use crate::event::AnyEvent;
use crate::testing::referee::judge;
use crate::testing::stage::Stage;
use crate::testing::{Simulation, journal::Tapes};
use crate::{Desync, Error, Room};

fn calm() -> Simulation<Tally> {
    Simulation::new(Room::new(0).peers(3).tick_limit(200))
}

fn played(simulation: &Simulation<Tally>, seed: u64) -> Stage {
    let stage = perform(simulation, seed).0;
    assert_eq!(judge(&stage), Ok(()));
    stage
}

fn taped(bytes: &[u8]) -> Tapes {
    let mut tapes = Tapes::default().start_next();
    std::io::Write::write_all(&mut tapes, bytes).unwrap();
    tapes
}

#[test]
fn each_mistake_in_a_peers_account_is_caught() {
    type Mistake = fn(&mut Stage);
    const LONG: Duration = Duration::from_secs(11);
    let mistakes: [(&str, Mistake); 15] = [
        ("reported a desync", |stage| {
            stage.actors[1].journal.desyncs.push(Desync::at(Tick(5)))
        }),
        ("was to report", |stage| {
            stage.planted.push((WideSeat::new(1).unwrap(), Tick(50)))
        }),
        ("failed: the room sent", |stage| {
            stage.actors[1].journal.error = Some(Error::BadPeer("x"))
        }),
        ("failed: lost the connection", |stage| {
            stage.actors[1].journal.error = Some(Error::ConnectionLost);
            stage.actors[1].shut_out.at_close = LONG;
        }),
        ("closed without finishing", |stage| {
            stage.actors[1].journal.results.clear()
        }),
        ("went on alone", |stage| {
            stage.actors[1].shut_out.at_split = LONG
        }),
        ("wasn't let in", |stage| {
            stage.actors[1].shut_out.longest = LONG
        }),
        ("was dropped", |stage| stage.actors[1].journal.drops = 1),
        ("missed the result", |stage| {
            stage.actors[1].journal.branch = 7
        }),
        ("twice", |stage| {
            stage.actors[1].journal.mishandled_event = Some(Tick(1))
        }),
        ("made a bad recording", |stage| {
            let mut bytes = stage.actors[1].journal.tapes.all().remove(0);
            bytes[300] ^= 1;
            stage.actors[1].journal.tapes = taped(&bytes);
        }),
        ("announced other results", |stage| {
            stage.actors[1].journal.results[0].outcome.scores[0] = None
        }),
        ("confirmed other events", |stage| {
            (stage.actors[1].journal.confirmed_events)
                .push((Tick(1), AnyEvent::new(Beep(Seat::new(0).unwrap(), 0))))
        }),
        ("another checksum", |stage| {
            // Without a recording, only the others' results tell.
            stage.planted.push((WideSeat::new(7).unwrap(), Tick(900)));
            stage.actors[1].journal.results[0].outcome.checksum ^= 1;
        }),
        ("never ended", |stage| {
            let event = stage.actors[1].journal.first_event.unwrap();
            stage.actors[1].journal.open_events.insert(event);
        }),
    ];
    for (expected, mistake) in mistakes {
        let mut stage = played(&calm(), 1);
        mistake(&mut stage);
        let found = judge(&stage).unwrap_err();
        assert!(found.contains(expected), "{found}, and not {expected}");
    }
}

#[test]
fn a_minority_that_goes_on_at_once_is_caught() {
    crate::agreement::ANY_GROUP_IS_A_QUORUM.set(true);
    assert!((0..300).any(|seed| {
        (varied::<Tally>(seed).run(seed).unwrap().failure)
            .is_some_and(|failure| failure.contains("recorded another history"))
    }));
}

#[test]
fn the_time_that_a_peer_is_shut_out_is_measured() {
    let faults = ["crash:2@50", "rejoin:2@150"].map(|fault| fault.parse().unwrap());
    let slow = calm().conditions(super::table::rtt(200));
    let stage = played(&faults.into_iter().fold(slow, Simulation::fault), 1);
    let [first, _, _, back] = &stage.actors[..] else {
        panic!()
    };
    assert!(first.shut_out.longest.is_zero() && back.shut_out.longest > Duration::from_millis(600));
}

#[test]
fn a_match_that_stands_still_is_caught() {
    // Nobody may be dropped for a minute, which is longer than the referee waits.
    let room = Room::<Tally>::new(0)
        .peers(3)
        .wait_for_everyone()
        .drop_after(Duration::from_secs(60));
    let report = Simulation::new(room)
        .fault("crash:1@50".parse().unwrap())
        .run(1)
        .unwrap();
    assert!(report.failure.unwrap().contains("stalled for good"));
}
