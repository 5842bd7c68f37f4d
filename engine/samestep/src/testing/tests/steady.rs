//! A steady tick allocates nothing of the engine's own, and only the log grows.

use std::time::Duration;

use allocation_counter::{measure, opt_out};

use super::tally::Tally;
use crate::transport::{Address, Conditions, MemoryNetwork, MemoryTransport, Transport};
use crate::{Error, Netcode, Options, Room, Session};

/// Keeps the memory network's own buffers out of the count.
struct Uncounted(MemoryTransport);

impl Transport for Uncounted {
    fn send(&mut self, to: Address, datagram: &[u8]) {
        opt_out(|| self.0.send(to, datagram));
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Result<Option<(Address, usize)>, Error> {
        let mut received = Ok(None);
        opt_out(|| received = self.0.receive(buffer));
        received
    }

    fn entry_points(&self) -> &[Address] {
        self.0.entry_points()
    }
}

#[test]
fn a_steady_tick_allocates_nothing_apart_from_ggrs() {
    for netcode in [Netcode::Rollback, Netcode::Lockstep] {
        let network = MemoryNetwork::new(Conditions::default().rtt(Duration::from_millis(100)), 1);
        let (door, options) = (network.listen(), || {
            Options::new().record_with(|| Ok(std::io::sink()))
        });
        let join = || {
            Session::<Tally>::join(Uncounted(network.connect(door.address())), options()).unwrap()
        };
        let mut sessions = vec![join(), join()];
        let room = Room::new(1000).peers(3).seed(1).netcode(netcode);
        sessions.push(Session::host(Uncounted(door), room, options()).unwrap());
        let mut play = |frames: std::ops::Range<u32>| {
            for frame in frames {
                let now = Duration::from_secs(1) * frame / 60;
                network.set_time(now);
                for session in &mut sessions {
                    session.update(now, |_| (frame / 5) as u8).unwrap();
                    session.notices().for_each(drop);
                }
            }
        };
        // The log doubles its room now and then, but not between these ticks.
        play(0..6000);
        assert_eq!(measure(|| play(6000..8000)).count_total, 0, "{netcode:?}");
        assert_eq!(
            sessions[0].stats().rollbacks > 100,
            netcode == Netcode::Rollback
        );
    }
}
