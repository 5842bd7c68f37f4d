//! The figures behind `/metrics`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use samestep::relay::RelayCounters;

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    pub fn count(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[derive(Default)]
pub struct Metrics {
    pub relay: Arc<RelayCounters>,
    pub refusals: Counter,
    pub results_stored: Counter,
    pub results_refused: Counter,
}

impl Metrics {
    /// Prometheus's text format.
    pub fn render(&self, rooms: usize, connections: usize, results_waiting: usize) -> String {
        let read = |counter: &AtomicU64| counter.load(Ordering::Relaxed);
        let relay = &self.relay;
        [
            ("rooms", rooms as u64, "Open rooms"),
            ("connections", connections as u64, "Open TCP connections"),
            (
                "results_waiting",
                results_waiting as u64,
                "Verified rounds that are not yet stored",
            ),
            (
                "relayed_messages_total",
                read(&relay.messages),
                "Datagrams and signals relayed",
            ),
            ("relayed_bytes_total", read(&relay.bytes), "Their bytes"),
            (
                "dropped_messages_total",
                read(&relay.dropped),
                "Those for an absent or slow peer",
            ),
            (
                "refusals_total",
                read(&self.refusals.0),
                "Requests and connections refused",
            ),
            (
                "results_stored_total",
                read(&self.results_stored.0),
                "Ranked rounds stored",
            ),
            (
                "results_refused_total",
                read(&self.results_refused.0),
                "Recordings refused",
            ),
        ]
        .map(|(name, value, help)| {
            let kind = if name.ends_with("_total") {
                "counter"
            } else {
                "gauge"
            };
            let name = format!("samestep_{name}");
            format!("# HELP {name} {help}.\n# TYPE {name} {kind}\n{name} {value}\n")
        })
        .concat()
    }
}
