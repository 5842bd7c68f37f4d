//! What sessions say through `tracing`.

use std::fmt::Write;
use std::sync::{Arc, Mutex, OnceLock};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::DefaultGuard;
use tracing::{Dispatch, Event, Metadata, Subscriber};

use super::tally::Tally;
use crate::Room;
use crate::testing::Simulation;

/// The fields of the newest span, and a line for each event.
#[derive(Clone, Default)]
struct Lines(Arc<Mutex<(String, Vec<String>)>>);

impl Subscriber for Lines {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("samestep") && *metadata.level() <= tracing::Level::DEBUG
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let text = &mut self.0.lock().unwrap().0;
        text.clear();
        span.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            write!(text, "{field}={value:?} ").unwrap()
        });
        Id::from_u64(1)
    }

    fn event(&self, event: &Event<'_>) {
        let (span, lines) = &mut *self.0.lock().unwrap();
        let mut line = span.clone();
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            write!(line, "{field}={value:?} ").unwrap()
        });
        println!("{line}");
        lines.push(line);
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

/// Prints the log until the guard is dropped, so that a test that fails shows it.
pub fn print() -> DefaultGuard {
    collect(Lines::default())
}

fn collect(lines: Lines) -> DefaultGuard {
    // While there is only one subscriber, `tracing` lets a thread without it switch a line off for all.
    static SECOND: OnceLock<Dispatch> = OnceLock::new();
    SECOND.get_or_init(|| Dispatch::new(Lines::default()));
    tracing::subscriber::set_default(lines)
}

#[test]
fn a_crash_can_be_followed_in_the_log() {
    let simulation = Simulation::<Tally>::new(Room::new(0).peers(3).tick_limit(200));
    let lines = Lines::default();
    let _log = collect(lines.clone());
    let report = simulation.fault("crash:2@50".parse().unwrap()).run(1);
    assert_eq!(report.unwrap().failure, None);
    let lines = &lines.0.lock().unwrap().1;
    let mut own = lines.iter().filter(|line| line.starts_with("peer=0 "));
    for expected in [
        "round=1 tick=0 members=3",
        "lagging={2}",
        "voters={0, 1}",
        "members=2",
        "the round is over",
    ] {
        assert!(
            own.any(|line| line.contains(expected)),
            "{expected}: {lines:#?}"
        );
    }
}
