//! How many fully relayed rooms of four one server holds.
//!
//! Each player has a real transport and sends a session's traffic: 34 bytes to each of the three
//! others, 60 times a second. They all run on one thread beside the server, so they take a core
//! from it, and the time that a datagram waits for its receiver's next tick counts as delay.

use std::error::Error;
use std::net::TcpListener;
use std::time::{Duration, Instant};

use samestep::online::{Client, NewRoom};
use samestep::transport::{Transport, WebRtcOptions, WebRtcTransport};
use samestep_benches::report::Report;
use samestep_games::tank::TankWar;
use serde_json::json;

const PLAYERS: usize = 4;
const DATAGRAM_BYTES: usize = 34;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TICKS: u32 = 600;

/// Every player's turn comes once a tick. Returns each delivered datagram's delay.
fn run_ticks(
    players: &mut [WebRtcTransport],
    ticks: u32,
    clock: Instant,
    sends: bool,
) -> Result<Vec<Duration>, samestep::Error> {
    let (start, count, mut delays) = (Instant::now(), players.len() as u32, Vec::new());
    for turn in 0..ticks * count {
        let wait = (TICK * turn / count).saturating_sub(start.elapsed());
        if wait > Duration::from_micros(500) {
            std::thread::sleep(wait);
        }
        let (player, mut datagram) = (&mut players[(turn % count) as usize], [0; DATAGRAM_BYTES]);
        while player.receive(&mut datagram)?.is_some() {
            let sent_at = u64::from_le_bytes(std::array::from_fn(|index| datagram[index]));
            delays.push(clock.elapsed() - Duration::from_micros(sent_at));
        }
        if sends {
            datagram[..8].copy_from_slice(&(clock.elapsed().as_micros() as u64).to_le_bytes());
            for other in player.entry_points().to_vec() {
                player.send(other, &datagram);
            }
            player.flush();
        }
    }
    Ok(delays)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (report, clock) = (Report::from_arguments(), Instant::now());
    rlimit::increase_nofile_limit(1 << 16)?;
    let server = samestep_server::Config::new("sqlite::memory:")
        .game::<TankWar>()
        .start(TcpListener::bind("127.0.0.1:0")?)?;
    let client = Client::new(&server.local_addr().to_string().parse()?)
        .webrtc(WebRtcOptions::default().relay_only());
    let mut players = Vec::new();
    for rooms in [50, 125, 250, 375, 500] {
        while players.len() < rooms * PLAYERS {
            let host = client.create(NewRoom::of::<TankWar>()).wait()?;
            for _ in 1..PLAYERS {
                let guest = client
                    .join(host.url.room().unwrap_or_default(), None)
                    .wait()?;
                players.push(guest.transport);
            }
            players.push(host.transport);
        }
        run_ticks(&mut players, 30, clock, false)?;
        let start = Instant::now();
        let mut delays = run_ticks(&mut players, TICKS, clock, true)?;
        let tick_rate = f64::from(TICKS) / start.elapsed().as_secs_f64();
        delays.extend(run_ticks(&mut players, 30, clock, false)?);
        delays.sort();
        let sent = players.len() * (PLAYERS - 1) * TICKS as usize;
        let delivered = 100.0 * delays.len() as f64 / sent as f64;
        let percentile = |percent| {
            delays
                .get(delays.len() * percent / 100)
                .map(Duration::as_millis)
        };
        let [median, worst] = [50, 99].map(|percent| percentile(percent).unwrap_or_default());
        report.line(
            &json!({
                "rooms": rooms, "ticks_per_second": tick_rate, "delivered_percent": delivered,
                "median_ms": median, "p99_ms": worst,
            }),
            &format!(
                "{rooms} rooms: {tick_rate:.1} ticks/s, {delivered:.2}% delivered, delay {median} ms, p99 {worst} ms"
            ),
        );
    }
    Ok(())
}
