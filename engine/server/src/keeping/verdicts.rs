//! What became of a kept room's last ranked rounds, for the players who ask.

use std::collections::VecDeque;
use std::time::Duration;

use samestep::relay::Verdict;
use tokio::sync::watch;

use crate::verification::upload::Round;

const MAX_REMEMBERED: usize = 16;
/// A quitter's question can come just before the end that it brings about.
const ENDING_TIME: Duration = Duration::from_secs(1);

/// A round that has ended has none while it is being verified.
#[derive(Default)]
pub struct Verdicts(watch::Sender<VecDeque<(Round, Option<Verdict>)>>);

impl Verdicts {
    pub fn note(&self, round: Round, verdict: Option<Verdict>) {
        self.0.send_modify(|all| {
            all.retain(|(other, _)| *other != round);
            all.push_front((round, verdict));
            all.truncate(MAX_REMEMBERED);
        });
    }

    pub async fn wait_for(&self, round: Round) -> Verdict {
        let find = |all: &VecDeque<(Round, Option<Verdict>)>| {
            Some(all.iter().find(|(other, _)| *other == round)?.1.clone())
        };
        let mut changes = self.0.subscribe();
        let _ = tokio::time::timeout(ENDING_TIME, async {
            changes.wait_for(|all| find(all).is_some()).await.is_ok()
        })
        .await;
        let settled = changes.wait_for(|all| find(all) != Some(None)).await;
        let verdict = settled.ok().and_then(|all| find(&all)?);
        verdict.unwrap_or(Verdict::Unknown("the round goes on without you".into()))
    }
}
