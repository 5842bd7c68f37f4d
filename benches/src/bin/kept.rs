//! How many kept rooms of four one core of a server holds.
//!
//! The server is a process of its own, whose processor time Linux reports. The players are real
//! sessions of tank war with bots, which reach it over UDP on loopback.

use std::error::Error;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use samestep::online::{Client, NewRoom};
use samestep::{Netcode, Options, Room, Session};
use samestep_benches::report::Report;
use samestep_games::tank::{TankBot, TankWar};
use serde_json::json;

const PLAYERS: u8 = 4;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MEASURED: Duration = Duration::from_secs(10);
/// Set for the process that is the server.
const SERVER_VARIABLE: &str = "SAMESTEP_BENCH_SERVER";

/// Prints its address, and serves until its input closes.
fn serve() -> Result<(), Box<dyn Error>> {
    let config = samestep_server::Config::new("sqlite::memory:").game::<TankWar>();
    let server = config.start(TcpListener::bind("127.0.0.1:0")?)?;
    println!("{}", server.local_addr());
    Ok(std::io::stdin().read_to_end(&mut Vec::new()).map(drop)?)
}

fn processor_time(process: u32) -> Result<Duration, Box<dyn Error>> {
    let mut total = Duration::ZERO;
    for thread in std::fs::read_dir(format!("/proc/{process}/task"))? {
        let figures = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        total += Duration::from_nanos(figures.split(' ').next().unwrap_or_default().parse()?);
    }
    Ok(total)
}

fn open_room(client: &Client) -> Result<Vec<Session<TankWar>>, Box<dyn Error>> {
    let options = || Options::new().bot::<TankBot>().autopilot();
    let host = client.create(NewRoom::of::<TankWar>().kept()).wait()?;
    let mut sessions = Vec::new();
    for _ in 1..PLAYERS {
        let guest = client.join(host.url.room().unwrap_or_default(), None);
        sessions.push(Session::join(guest.wait()?.transport, options())?);
    }
    // Lockstep spares the players' core, and costs the server the same.
    let room = Room::new(Default::default()).netcode(Netcode::Lockstep);
    sessions.push(Session::host(
        host.transport,
        room.peers(PLAYERS),
        options(),
    )?);
    Ok(sessions)
}

/// Returns the confirmed ticks a second of the slowest player.
fn play(
    sessions: &mut [Session<TankWar>],
    length: Duration,
    clock: Instant,
) -> Result<f64, samestep::Error> {
    let tick = |it: &Session<TankWar>| it.view().map_or(0, |view| view.confirmed_tick().0);
    let (before, start): (Vec<_>, _) = (sessions.iter().map(tick).collect(), Instant::now());
    while start.elapsed() < length {
        let frame = Instant::now();
        for session in &mut *sessions {
            session.update(clock.elapsed(), |_| Default::default())?;
            session.notices().for_each(drop);
        }
        std::thread::sleep(TICK.saturating_sub(frame.elapsed()));
    }
    let gains = (sessions.iter().zip(before)).map(|(it, before)| tick(it).saturating_sub(before));
    Ok(f64::from(gains.min().unwrap_or(0)) / start.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    rlimit::increase_nofile_limit(1 << 16)?;
    if std::env::var_os(SERVER_VARIABLE).is_some() {
        return serve();
    }
    let (report, clock) = (Report::from_arguments(), Instant::now());
    let mut command = Command::new(std::env::current_exe()?);
    command.env(SERVER_VARIABLE, "1").stdin(Stdio::piped());
    let mut server = command.stdout(Stdio::piped()).spawn()?;
    let mut address = String::new();
    BufReader::new(server.stdout.take().ok_or("no pipe")?).read_line(&mut address)?;
    let (client, mut sessions) = (Client::new(&address.trim().parse()?), Vec::new());
    for rooms in [10, 25, 50, 100] {
        while sessions.len() < rooms * usize::from(PLAYERS) {
            sessions.extend(open_room(&client)?);
            play(&mut sessions, TICK, clock)?;
        }
        play(&mut sessions, Duration::from_secs(3), clock)?;
        let before = processor_time(server.id())?;
        let tick_rate = play(&mut sessions, MEASURED, clock)?;
        let cores = (processor_time(server.id())? - before).as_secs_f64() / MEASURED.as_secs_f64();
        let capacity = rooms as f64 / cores;
        report.line(
            &json!({"rooms": rooms, "ticks_per_second": tick_rate, "cores": cores, "rooms_per_core": capacity}),
            &format!("{rooms} rooms: {tick_rate:.1} ticks/s at worst, {cores:.2} cores, so {capacity:.0} rooms a core"),
        );
    }
    drop(server.stdin.take());
    Ok(server.wait().map(drop)?)
}
