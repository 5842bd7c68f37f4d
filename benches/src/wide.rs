//! A wide room in virtual time, at a round trip of 100 ms and 2% loss. Each input has 4 bytes, and
//! all of them change five times a second. The rules do next to nothing.

use std::time::Duration;

use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Error, Game, Netcode, Options, Rng, Room, Session, SetupError, State, Stats, Step};

use crate::stopwatch::time;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const TICKS_AN_INPUT: u32 = 12;

#[derive(State)]
struct Mixing(u32);

impl Game for Mixing {
    const ID: &'static str = "mixing";
    const RULES_VERSION: u32 = 1;
    const SEATS: u8 = 128;
    type Setup = ();
    type Input = u32;
    type Event = ();

    fn start(_: &(), _: u64) -> Result<Self, SetupError> {
        Ok(Self(0))
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        self.0 = (step.wide_players()).fold(self.0, |mix, (_, input)| mix.rotate_left(1) ^ input);
    }
}

/// Each is that of the peer with the most. A *player* is no member.
pub struct Figures {
    /// In bytes a second.
    pub player_download: u64,
    /// In bytes a second.
    pub member_upload: u64,
    /// Sent in a second.
    pub member_packets: u64,
    /// The mean time of an update, of which there is one a tick.
    pub member_time: Duration,
    /// The same for a player.
    pub player_time: Duration,
}

struct Peer {
    session: Session<Mixing>,
    before: Stats,
    time: Duration,
}

/// Plays for `ticks` once the round is two seconds old.
///
/// # Errors
///
/// If a session fails.
pub fn measure(players: u8, netcode: Netcode, ticks: u32) -> Result<Figures, Error> {
    let network = MemoryNetwork::new(Conditions::default().rtt(6 * FRAME).loss(2), 1);
    let (door, room) = (
        network.listen(),
        Room::new(()).peers(players).netcode(netcode),
    );
    let address = door.address();
    let joiners = (1..players).map(|_| Session::join(network.connect(address), Options::new()));
    let mut peers = Vec::new();
    for session in [Session::host(door, room, Options::new())]
        .into_iter()
        .chain(joiners)
    {
        peers.push(Peer {
            session: session?,
            before: Stats::default(),
            time: Duration::ZERO,
        });
    }
    let mut frame = 0;
    let mut run_frame = |peers: &mut [Peer]| {
        frame += 1;
        network.set_time(FRAME * frame);
        for (index, peer) in (0..).zip(peers) {
            let input =
                Rng::new(u64::from((frame + index) / TICKS_AN_INPUT) << 8 | u64::from(index))
                    .next_u32();
            let (result, elapsed) = time(|| peer.session.update(FRAME * frame, |_| input));
            peer.session.notices().for_each(drop);
            peer.time += elapsed;
            result?;
        }
        Ok::<_, Error>(())
    };
    while peers[0]
        .session
        .view()
        .is_none_or(|view| view.tick().0 < 120)
    {
        run_frame(&mut peers)?;
    }
    for peer in &mut peers {
        (peer.before, peer.time) = (peer.session.stats(), Duration::ZERO);
    }
    (0..ticks).try_for_each(|_| run_frame(&mut peers))?;
    let is_carried =
        |peer: &&Peer| (peer.session.players().iter()).any(|it| it.is_local && it.is_carried);
    let (carried, members): (Vec<&Peer>, _) = peers.iter().partition(is_carried);
    let most = |peers: &[&Peer], total: fn(&Stats) -> u64| {
        let grown = peers
            .iter()
            .map(|peer| total(&peer.session.stats()) - total(&peer.before));
        grown.max().unwrap_or(0) * u64::from(Mixing::TICK_RATE) / u64::from(ticks)
    };
    let longest = |peers: &[&Peer]| {
        peers
            .iter()
            .map(|peer| peer.time / ticks)
            .max()
            .unwrap_or_default()
    };
    Ok(Figures {
        player_download: most(&carried, |stats| stats.bytes_received),
        member_upload: most(&members, |stats| stats.bytes_sent),
        member_packets: most(&members, |stats| stats.packets_sent),
        member_time: longest(&members),
        player_time: longest(&carried),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_128_players_none_downloads_more_than_16_kb_a_second() {
        let download = measure(128, Netcode::Rollback, 256)
            .unwrap()
            .player_download;
        assert!((3200..=16_000).contains(&download), "{download}");
    }
}
