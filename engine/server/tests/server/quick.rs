//! Quick matches among players who are suspended, leave, or differ in rating.

use std::time::{Duration, Instant};

use samestep::online::{Client, NewRoom, RoomUrl};
use samestep::{Options, Phase, Room, Session};
use samestep_server::Config;

use crate::fixture::*;
use crate::rounds::*;

/// One who is never ready, and so stays in the lobby.
struct Seeker {
    session: Session<Sums>,
    room: RoomUrl,
    began: Instant,
}

fn pair() -> NewRoom {
    NewRoom::of::<Sums>().capacity(2)
}

/// Asks while the `others` keep running.
fn seek(client: &Client, room: NewRoom, others: &mut [&mut Seeker]) -> Seeker {
    let mut pending = client.quick_match(room);
    let entry = eventually(|| {
        others.iter_mut().for_each(|other| other.update());
        pending.poll()
    });
    let (entry, options) = (entry.unwrap(), Options::new().wait_in_lobby());
    let session = match entry.is_host {
        true => Session::host(entry.transport, Room::new(()).peers(2).capacity(2), options),
        false => Session::join(entry.transport, options),
    };
    let mut seeker = Seeker {
        session: session.unwrap(),
        room: entry.url,
        began: Instant::now(),
    };
    eventually(|| {
        others.iter_mut().for_each(|other| other.update());
        seeker.update();
        (seeker.session.phase() == Phase::Lobby).then_some(())
    });
    seeker
}

impl Seeker {
    fn update(&mut self) {
        _ = self.session.update(self.began.elapsed(), |_| 0);
    }
}

fn run_until(seekers: &mut [&mut Seeker], is_done: impl Fn(&Seeker) -> bool) {
    eventually(|| {
        seekers.iter_mut().for_each(|seeker| seeker.update());
        seekers.iter().any(|seeker| is_done(seeker)).then_some(())
    });
}

fn run_for(seekers: &mut [&mut Seeker], time: Duration) {
    let start = Instant::now();
    run_until(seekers, |_| start.elapsed() > time);
}

#[test]
fn two_meet_past_a_suspended_waiter_who_is_offered_again_on_waking() {
    let guest = Site::new();
    let client = guest.guest();
    let mut asleep = seek(&client, pair(), &mut []);
    run_for(&mut [&mut asleep], Duration::from_millis(300));
    std::thread::sleep(Duration::from_millis(300));
    let mut first = seek(&client, pair(), &mut []);
    let mut second = seek(&client, pair(), &mut [&mut first]);
    assert!(first.room == second.room && first.room != asleep.room);

    run_for(
        &mut [&mut asleep, &mut first, &mut second],
        Duration::from_millis(600),
    );
    assert_eq!(
        seek(&client, pair(), &mut [&mut asleep, &mut first, &mut second]).room,
        asleep.room
    );
}

#[test]
fn a_third_takes_the_place_of_one_who_left_the_lobby() {
    let site = Site::new();
    let mut first = seek(&site.guest(), pair(), &mut []);
    let mut second = seek(&site.guest(), pair(), &mut [&mut first]);
    run_until(&mut [&mut first, &mut second], |it| {
        it.session.players().len() == 2
    });
    second.session.leave();
    run_until(&mut [&mut first, &mut second], |it| {
        it.session.phase() == Phase::Closed
    });
    drop(second);
    run_until(&mut [&mut first], |it| it.session.missing_peers() == 1);
    run_for(&mut [&mut first], Duration::from_millis(600));
    assert_eq!(
        seek(&site.guest(), pair(), &mut [&mut first]).room,
        first.room
    );
}

#[test]
fn unlike_ratings_wait_apart_until_the_later_one_is_sent_to_the_other() {
    let site = Site::new();
    let players = ["Ann", "Bob"].map(|name| site.member(name));
    for number in 0..5 {
        let room = NewRoom::of::<Sums>().ranked().name(number.to_string());
        Match::new(players.clone(), room, Room::new(()).tick_limit(60))
            .run_until(|it| it.verdict.is_some());
    }
    let board = site.guest().leaderboard("sums").wait().unwrap();
    assert!(board[0].rating - board[1].rating > 120, "{board:?}");

    let ranked = |seconds| pair().ranked().sought_for(Duration::from_secs(seconds));
    let mut ann = seek(&players[0], ranked(99), &mut []);
    let mut bob = seek(&players[1], ranked(0), &mut [&mut ann]);
    assert_ne!(ann.room, bob.room);
    run_until(&mut [&mut ann, &mut bob], |it| {
        it.session.is_closed_to_newcomers()
    });
    drop(bob);
    assert_eq!(seek(&players[1], ranked(3), &mut [&mut ann]).room, ann.room);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn seekers_on_two_servers_of_one_postgres_meet() {
    let database = new_postgres_database("seekers");
    let sites = [(); 2].map(|()| Site::with(Config::new(&database)));
    let room = || pair().sought_for(Duration::ZERO);
    let mut first = seek(&sites[0].guest(), room(), &mut []);
    assert_eq!(
        seek(&sites[1].guest(), room(), &mut [&mut first]).room,
        first.room
    );
}
