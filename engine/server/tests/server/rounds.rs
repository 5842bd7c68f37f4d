//! Two real sessions in a kept room.

use std::time::Instant;

use samestep::online::{Client, Entry, NewRoom, Verdict, Witness};
use samestep::{Error, Notice, Options, Room, RoundResult, Session};

use crate::fixture::*;

pub struct Player {
    pub session: Session<Sums>,
    pub witness: Option<Witness>,
    pub input: u8,
    pub result: Option<RoundResult>,
    pub verdict: Option<Verdict>,
    pub error: Option<Error>,
}

pub struct Match(pub Vec<Player>, Instant);

impl Match {
    /// The first hosts. Each holds its number as its input, and plays under a name not its own.
    pub fn new(clients: [Client; 2], new_room: NewRoom, room: Room<Sums>) -> Self {
        let host = clients[0].create(new_room).wait().unwrap();
        let start = |(input, entry): (u8, Entry)| {
            let mut options = Options::new()
                .players(["Ann"])
                .bot::<samestep::testing::Monkey>();
            if let Some(witness) = &entry.witness {
                options = options.record_with(witness.recorder());
            }
            let session = match entry.is_host {
                true => Session::host(entry.transport, room.clone(), options),
                false => Session::join(entry.transport, options),
            };
            Player {
                session: session.unwrap(),
                witness: entry.witness,
                input,
                result: None,
                verdict: None,
                error: None,
            }
        };
        let guest = clients[1]
            .join(host.url.room().unwrap(), None)
            .wait()
            .unwrap();
        Self(
            (1..).zip([host, guest]).map(start).collect(),
            Instant::now(),
        )
    }

    pub fn ranked(site: &Site, ticks: u32) -> Self {
        let clients = ["Ann", "霊夢"].map(|name| site.member(name));
        Self::new(
            clients,
            NewRoom::of::<Sums>().ranked().name("ladder"),
            Room::new(()).tick_limit(ticks),
        )
    }

    #[track_caller]
    pub fn run_until(&mut self, is_done: impl Fn(&Player) -> bool) {
        eventually(|| {
            for player in &mut self.0 {
                player.error = player
                    .session
                    .update(self.1.elapsed(), |_| player.input)
                    .err();
                for notice in player.session.notices() {
                    if let Notice::Finished(result) = notice {
                        player.result = Some(result);
                    }
                }
                player.verdict =
                    (player.witness.as_mut().and_then(Witness::poll)).or(player.verdict.take());
            }
            self.0.iter().all(&is_done).then_some(())
        });
    }
}

pub fn is_playing(player: &Player) -> bool {
    player
        .session
        .view()
        .is_some_and(|view| view.confirmed_tick().0 > 30)
}

pub fn placings(player: &Player) -> Vec<(&str, Option<i32>, i64)> {
    let Some(Verdict::Stored(record)) = &player.verdict else {
        panic!("{:?}", player.verdict);
    };
    (record
        .players
        .iter()
        .map(|it| (&*it.name, it.score, it.rating_change)))
    .collect()
}
