//! The sheets against real sessions, by keys and by gamepad.

use std::time::Duration;

use samestep::erased::HANDS_OFF;
use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Notice, Room, Session};

use super::*;
use crate::cli::Peer;
use crate::endpoint::Invitation;
use crate::fixture::{Dots, title};
use crate::output::Output;
use crate::window::ui::tests::{DESKTOP, in_frame};
use crate::window::ui::{Input, Key};

/// Ann hosts, with the panel. Bo is the other player.
struct Table {
    network: MemoryNetwork,
    now: Duration,
    ann: Driver,
    bo: Session<Dots>,
    panel: Panel,
    folder: tempfile::TempDir,
}

impl Table {
    fn new() -> Self {
        let (network, folder) = (
            MemoryNetwork::new(Conditions::default(), 1),
            tempfile::tempdir().unwrap(),
        );
        let door = network.listen();
        let bo = Session::join(
            network.connect(door.address()),
            title().options().players(["Bo"]),
        )
        .unwrap();
        let ann = Session::host(
            door,
            Room::new(Default::default()),
            title().options().players(["Ann"]).wait_in_lobby(),
        );
        let peer = Peer {
            data_dir: Some(folder.path().into()),
            ..Peer::default()
        };
        let mut ann = Driver::new(
            title(),
            ann.unwrap().into(),
            &peer,
            Output { is_json: false },
        );
        ann.invitation = Some(Invitation {
            url: "udp://127.0.0.1:1".parse().unwrap(),
            code: None,
        });
        let mut table = Self {
            network,
            now: Duration::ZERO,
            ann,
            bo,
            panel: Panel::default(),
            folder,
        };
        table.run();
        table
    }

    fn run(&mut self) {
        for _ in 0..60 {
            self.now += Duration::from_millis(16);
            self.network.set_time(self.now);
            self.ann
                .update(self.now, &mut |_| HANDS_OFF, &mut drop)
                .unwrap();
            _ = self.bo.update(self.now, |_| false);
        }
    }

    /// A word is a gamepad's key, or else is typed.
    fn press(&mut self, place: Place, words: &str) {
        self.panel.close();
        self.panel.open(place, &RoomState::of(&self.ann, false));
        for word in words.split(' ') {
            let keys = [
                Key::Up,
                Key::Down,
                Key::Left,
                Key::Right,
                Key::Enter,
                Key::Escape,
            ];
            let key = keys.into_iter().find(|key| format!("{key:?}") == word);
            let (input, room) = (
                key.map_or(Input::Text(word.into()), Input::Pad),
                RoomState::of(&self.ann, false),
            );
            in_frame(DESKTOP, &[input], |ui| {
                self.panel.show(
                    (&room, &ChatLog::default()),
                    &mut |it| self.ann.carry_out(it),
                    ui,
                )
            });
            self.run();
        }
    }

    fn seats(&self) -> Vec<String> {
        (self
            .bo
            .players()
            .iter()
            .map(|it| format!("{} {}", it.seat, it.name)))
        .collect()
    }
}

#[test]
fn the_host_runs_the_lobby() {
    let mut table = Table::new();
    table.press(Place::Room, "Down Down Right Down Right Down Down Enter");
    assert_eq!((table.bo.speed(), table.bo.is_locked()), (150, true));
    assert_eq!(table.seats(), ["0 Ann", "1 Bo", "2 Bot 1"]);
    table.press(Place::Settings, "Right Escape");
    assert_eq!(samestep::to_bytes(table.bo.setup().unwrap()), [5, 9, 1]);
    let seat = |number| WideSeat::new(number).unwrap();
    table.press(Place::Player(seat(0)), "a Down Right Down Right Enter");
    assert_eq!(table.seats(), ["0 Bot 1", "1 Bo", "2 Anna"]);
    assert_eq!(table.bo.profile(seat(2)), 9);
    table.press(Place::Player(seat(1)), "Down Down Enter");
    assert_eq!(
        table.bo.update(table.now, |_| false),
        Err(samestep::Error::Removed)
    );
}

#[test]
fn a_player_chats_pauses_and_saves_from_the_menu() {
    let mut table = Table::new();
    table.ann.session.set_ready(true);
    table.run();
    table.press(Place::Chat(None), "hi Up Right Enter");
    let heard = table.bo.notices().find_map(|notice| match notice {
        Notice::Chat(line) => Some((line.text, line.to.len())),
        _ => None,
    });
    assert_eq!(
        (heard, table.panel.is_open()),
        (Some(("hi".into(), 1)), false)
    );
    table.press(Place::Menu, "Up Up Up Up Enter");
    let pause = table.bo.paused().unwrap();
    table.press(Place::Menu, "Up Enter");
    let save =
        samestep::replay::Replay::open(table.folder.path().join("replays/Dots-saved-1.replay"));
    assert_eq!(save.unwrap().info().last_tick, pause.tick);
    table.press(Place::Menu, "Up Up Up Up Enter");
    assert!(table.bo.countdown().is_some());
}
