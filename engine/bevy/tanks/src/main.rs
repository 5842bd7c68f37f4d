//! Tank war with Bevy's sprites, in the same rooms as the `samestep` command.
//!
//!     samestep host tank --listen udp://127.0.0.1:7777
//!     cargo run -p samestep-bevy-tanks -- udp://127.0.0.1:7777
//!
//! W and S drive, A and D turn, Space fires and Esc leaves. Given a file instead, it plays that replay.

mod art;
mod effects;
mod field;

use bevy::prelude::*;
use samestep::replay::{Playback, Replay};
use samestep::transport::UdpTransport;
use samestep::{Game, Notice, Options, Session};
use samestep_bevy::*;
use samestep_games::tank::{Input, TankWar};

fn main() -> Result<AppExit, BevyError> {
    let source = std::env::args()
        .nth(1)
        .ok_or("give udp://HOST:PORT, or a replay")?;
    let netplay: Netplay<TankWar> = match source.strip_prefix("udp://") {
        Some(host) => Session::join(UdpTransport::connect(host)?, Options::new())?.into(),
        None => Playback::new(&Replay::open(source)?)?.into(),
    };
    Ok(App::new()
        .add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()))
        .add_plugins(SamestepPlugin::default().mirror::<field::Tank>())
        .add_plugins((field::plugin, effects::plugin))
        .init_resource::<art::Art>()
        .insert_resource(netplay)
        .add_systems(Update, steer.before(SamestepSystems::Drive))
        .add_systems(Update, (show_scores, report).after(SamestepSystems::Drive))
        .add_systems(OnEnter(SessionPhase::Closed), exit)
        .run())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut inputs: ResMut<LocalInputs<TankWar>>,
    mut netplay: ResMut<Netplay<TankWar>>,
) {
    let axis = |more, less| i8::from(keys.pressed(more)) - i8::from(keys.pressed(less));
    inputs[0] = Input {
        drive: axis(KeyCode::KeyW, KeyCode::KeyS),
        turn: axis(KeyCode::KeyD, KeyCode::KeyA),
        fire: keys.pressed(KeyCode::Space),
    };
    if keys.just_pressed(KeyCode::Escape) {
        netplay.leave();
    }
}

fn show_scores(netplay: Res<Netplay<TankWar>>, mut window: Single<&mut Window>) {
    let mut title = String::from("Tank war");
    if let Some(view) = netplay.view() {
        for player in netplay.players() {
            title += &format!(" · {} {}", player.name, view.confirmed().score(player.seat));
        }
    }
    if window.title != title {
        window.title = title;
    }
}

fn report(
    mut notices: MessageReader<SessionNotice<TankWar>>,
    mut failures: MessageReader<NetplayFailed>,
    mut exits: MessageWriter<AppExit>,
) {
    for SessionNotice(notice) in notices.read() {
        match notice {
            Notice::Started { .. } => println!("started"),
            Notice::Finished(result) => {
                println!("finished with checksum {:016x}", result.outcome.checksum)
            }
            _ => {}
        }
    }
    for failure in failures.read() {
        eprintln!("error: {failure}");
        exits.write(AppExit::error());
    }
}

fn exit(mut exits: MessageWriter<AppExit>) {
    exits.write(AppExit::Success);
}
