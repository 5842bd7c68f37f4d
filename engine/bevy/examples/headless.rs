//! A bot joins tank war, in an app without a renderer.
//!
//!     samestep host tank --listen udp://127.0.0.1:7777
//!     cargo run --example headless -- udp://127.0.0.1:7777
//!
//! With the feature `webrtc` it takes `ws://SERVER:PORT/ROOM` too, and opens that room if told `host`
//! after it. In a browser the page's address gives those words: `index.html#ws://…,host`.

use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_time::TimePlugin;
use bevy_transform::prelude::*;
use samestep::transport::UdpTransport;
use samestep::{Bot, Error, Notice, Options, Seat, Session};
use samestep_bevy::*;
use samestep_games::tank::{TankBot, TankWar};

#[derive(Component, Clone, PartialEq, Eq, Hash)]
struct Tank(Seat);

impl Mirrored for Tank {
    type Game = TankWar;
    const MAX_GLIDE: f32 = 1.0;

    fn poses(war: &TankWar) -> impl Iterator<Item = (Self, Transform)> {
        war.tanks().map(|(seat, tank)| {
            let [x, y] = tank.position.to_f32();
            (Self(seat), Transform::from_xyz(x, y, 0.0))
        })
    }
}

#[derive(Resource)]
struct Pilot(TankBot);

fn main() -> Result<AppExit, Error> {
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(10));
    Ok(App::new()
        .add_plugins((frames, TimePlugin))
        .add_plugins(SamestepPlugin::default().mirror::<Tank>())
        .insert_resource(connect(&arguments())?)
        .insert_resource(Pilot(TankBot::new(1)))
        .add_systems(Update, steer.before(SamestepSystems::Drive))
        .add_systems(Update, report.after(SamestepSystems::Mirror))
        .add_systems(OnEnter(SessionPhase::Lobby), || say("in the lobby"))
        .add_systems(OnEnter(SessionPhase::Closed), exit)
        .run())
}

fn connect(words: &[String]) -> Result<Netplay<TankWar>, Error> {
    match words {
        [url] if url.starts_with("udp://") => {
            Ok(Session::join(UdpTransport::connect(&url[6..])?, Options::new())?.into())
        }
        #[cfg(feature = "webrtc")]
        [url, rest @ ..] => go_online(url, rest == ["host"]),
        _ => Err(Error::Options("give udp://HOST:PORT".into())),
    }
}

#[cfg(feature = "webrtc")]
fn go_online(url: &str, is_host: bool) -> Result<Netplay<TankWar>, Error> {
    use samestep::online::{Client, NewRoom, RoomUrl};

    let url: RoomUrl = url.parse()?;
    let (client, name) = (Client::new(&url), url.room().unwrap_or_default());
    let entry = match is_host {
        true => client.create(NewRoom::of::<TankWar>().name(name)),
        false => client.join(name, None),
    };
    let room = samestep::Room::new(Default::default()).tick_limit(600);
    Ok(Netplay::entering(entry, |entry| match entry.is_host {
        true => Session::host(entry.transport, room, Options::new()),
        false => Session::join(entry.transport, Options::new()),
    }))
}

fn steer(
    netplay: Res<Netplay<TankWar>>,
    mut pilot: ResMut<Pilot>,
    mut inputs: ResMut<LocalInputs<TankWar>>,
) {
    let own = netplay.players().into_iter().find(|player| player.is_local);
    if let Some((view, own)) = netplay.view().zip(own) {
        inputs[0] = pilot.0.play(view.newest(), view.setup(), own.seat);
    }
}

fn report(
    mut notices: MessageReader<SessionNotice<TankWar>>,
    mut failures: MessageReader<NetplayFailed>,
    mut exits: MessageWriter<AppExit>,
    tanks: Query<&Tank>,
) {
    for SessionNotice(notice) in notices.read() {
        if let Notice::Finished(result) = notice {
            let (checksum, tanks) = (result.outcome.checksum, tanks.count());
            say(&format!(
                "finished with {tanks} tanks and checksum {checksum:016x}"
            ));
        }
    }
    for failure in failures.read() {
        say(&format!("failed: {failure}"));
        exits.write(AppExit::error());
    }
}

fn exit(mut exits: MessageWriter<AppExit>) {
    exits.write(AppExit::Success);
}

fn arguments() -> Vec<String> {
    cfg_select! {
        target_arch = "wasm32" => {
            let hash = web_sys::window().and_then(|window| window.location().hash().ok());
            (hash.unwrap_or_default().split(['#', ',']).skip(1).map(Into::into)).collect()
        }
        _ => std::env::args().skip(1).collect(),
    }
}

fn say(line: &str) {
    cfg_select! {
        target_arch = "wasm32" => web_sys::console::log_1(&line.into()),
        _ => println!("{line}"),
    }
}
