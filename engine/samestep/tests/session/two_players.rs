//! Two players who lose each other, in a room whose server relays for them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use samestep::transport::{Address, MemoryTransport, Transport};
use samestep::{Error, Notice, Options, Phase, RosterChange, Session};

use crate::table::{Table, ms, room, rtt};

/// With the milliseconds for which its server has been silent.
struct Served(MemoryTransport, Arc<AtomicU64>);

impl Transport for Served {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.0.send(to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        self.0.receive(buffer)
    }

    fn entry_points(&self) -> &[Address] {
        self.0.entry_points()
    }

    fn server_silence(&self) -> Option<Duration> {
        Some(ms(self.1.load(Ordering::Relaxed)))
    }
}

fn playing() -> (Table, [Arc<AtomicU64>; 2]) {
    let (mut table, silences) = (Table::empty(rtt(100)), <[Arc<AtomicU64>; 2]>::default());
    let [first, second] = silences.clone();
    table.add(
        table.network.listen(),
        Options::new(),
        |transport, options| Session::host(Served(transport, first), room(2, 1500), options),
    );
    table.add(table.knock(), Options::new(), |transport, options| {
        Session::join(Served(transport, second), options)
    });
    table.run_until(|table| table.peers[1].tick() > 60);
    (table, silences)
}

#[test]
fn the_survivor_plays_on_within_two_seconds_whichever_crashes() {
    for crashed in [0, 1] {
        let (mut table, _) = playing();
        table.peers[crashed].is_running = false;
        let freeze = table.freezes(ms(3000))[1 - crashed];
        assert!(freeze < ms(1200), "{freeze:?}");
        assert_eq!(
            table.peers[1 - crashed].changes(),
            [(crashed as u8, RosterChange::Away)]
        );
    }
}

#[test]
fn the_one_whose_line_failed_waits_and_then_rejoins_the_other() {
    for (lost, is_asleep) in [(0, false), (1, false), (0, true)] {
        let (mut table, silences) = playing();
        table.set_offline(lost, true);
        table.peers[lost].is_running = !is_asleep;
        for waited in (0..4000).step_by(100) {
            silences[lost].store(waited, Ordering::Relaxed);
            table.run(ms(100));
        }
        assert_eq!(table.peers[lost].changes(), []);
        assert!(is_asleep || table.peers[lost].session.phase() == Phase::Reconnecting);
        silences[lost].store(0, Ordering::Relaxed);
        table.set_offline(lost, false);
        table.peers[lost].is_running = true;
        table.finish([0, 1]);
        let changes = [RosterChange::Away, RosterChange::Back].map(|change| (lost as u8, change));
        assert_eq!(table.peers[1 - lost].changes(), changes);
    }
}

#[test]
fn two_who_reach_each_other_play_on_without_the_server() {
    let (mut table, silences) = playing();
    (silences.iter()).for_each(|silence| silence.store(60_000, Ordering::Relaxed));
    table.run(ms(3000));
    table.peers[1].session.leave();
    assert!(table.freezes(ms(2000))[0] < ms(300));
    assert!(!table.peers[0].notices.contains(&Notice::Split));
    table.finish([0]);
}
