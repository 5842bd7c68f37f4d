use std::time::Duration;

use samestep::transport::{Conditions, MemoryNetwork};
use samestep::{Options, Room, Session};
use samestep_games::tumble::Setup;

use super::*;

/// The jolts of the other peer's four bots in a minute at 60 frames a second, as drawn and as
/// simulated. A jolt is by how many tiles a move differs from the one in the frame before.
fn jolts(round_trip_ms: u64) -> [Vec<f32>; 2] {
    let line = Conditions::default().rtt(Duration::from_millis(round_trip_ms));
    let network = MemoryNetwork::new(line.jitter(Duration::from_millis(round_trip_ms / 15)), 1);
    let (door, room) = (
        network.listen(),
        Room::new(Setup::default()).seed(1).bots(4),
    );
    let mut guest =
        Session::<Tumble>::join(network.connect(door.address()), Options::new()).unwrap();
    let mut host = Session::host(door, room, Options::new().bot::<TumbleBot>()).unwrap();
    let (mut scene, mut trails) = (TumbleScene::default(), BTreeMap::<_, Vec<_>>::new());
    for now in (0..3600).map(|frame| Duration::from_secs(frame) / 60) {
        network.set_time(now);
        host.update(now, |_| Input::default()).unwrap();
        guest.update(now, |_| Input::default()).unwrap();
        let Some(view) = guest.view() else { continue };
        let poses = scene.poses(&view);
        for player in guest.players().iter().filter(|it| it.is_bot) {
            let [before, after] = [view.previous(), view.newest()]
                .map(|it| it.position(player.wide_seat).map(Vec2::from));
            if let (Some(before), Some(after), Some(it)) =
                (before, after, view.newest().tumbler(player.wide_seat))
            {
                let trail = trails.entry(it.body).or_default();
                trail.push([poses[&it.body].at, before.lerp(after, view.fraction())]);
            }
        }
    }
    [0, 1].map(|kind| {
        let runs = trails.values().flat_map(|trail| trail.array_windows());
        let mut jolts: Vec<f32> = runs
            .map(|[a, b, c]| (a[kind] + c[kind] - 2.0 * b[kind]).length())
            .collect();
        jolts.sort_by(f32::total_cmp);
        jolts
    })
}

#[test]
fn at_150_ms_rivals_are_drawn_with_hardly_more_jolts_than_on_a_lan() {
    let worst = |jolts: &[f32]| jolts[jolts.len() * 999 / 1000];
    let ([near, _], [drawn, simulated]) = (jolts(0), jolts(150));
    assert!(worst(&drawn) < 1.5 * worst(&near));
    assert!(worst(&simulated) > 2.0 * worst(&drawn));
}
