//! Whether the players' own recordings agree with one whole recording of a round.

use std::collections::BTreeMap;

use samestep::relay::{SeatSpan, Transcript};
use samestep::replay::Replay;

use crate::refusal::Refusal;

/// What a crash can cut from the end of a recording, with room for a slow upload.
const SLACK_SECONDS: u32 = 3;
pub const MAX_ROUND_SECONDS: u32 = 3600;
/// The highest that a session allows. A file can claim any.
const MAX_TICK_RATE: u32 = 240;

/// A recording that has been read, and not yet believed.
pub struct Recording {
    pub replay: Replay,
    pub transcript: Transcript,
}

impl Recording {
    pub fn read(bytes: Vec<u8>) -> Result<Self, Refusal> {
        let replay = Replay::from_bytes(bytes).map_err(|cause| cause.to_string())?;
        if replay.info().last_tick.0 > ticks_in(MAX_ROUND_SECONDS, &replay) {
            return Err("a ranked round can last an hour at most".into());
        }
        let transcript = Transcript::of(&replay).map_err(|cause| cause.to_string())?;
        Ok(Self { replay, transcript })
    }

    /// Each player's spans, by name.
    pub fn players(&self) -> BTreeMap<&str, Vec<&SeatSpan>> {
        let mut players = BTreeMap::<_, Vec<_>>::new();
        for span in &self.transcript.spans {
            players.entry(span.name.as_str()).or_default().push(span);
        }
        players
    }

    /// The score of a player who was there at the end.
    pub fn score(&self, spans: &[&SeatSpan]) -> Option<i32> {
        let last = (spans.last()).filter(|last| last.ticks.end == self.transcript.ticks().end)?;
        let mut scores = self.replay.info().outcome.as_ref()?.wide_scores();
        Some(scores.find(|&(seat, _)| seat == last.seat)?.1)
    }

    /// `uploads_of` gives all that a player sent about this round.
    pub fn cross_check(&self, uploads_of: impl Fn(&str) -> Vec<Transcript>) -> Result<(), Refusal> {
        let (claim, players) = (&self.transcript, self.players());
        let overlap = |pair: &[&SeatSpan]| pair[0].ticks.end > pair[1].ticks.start;
        if players.len() < 2
            || claim.spans.iter().any(|span| span.is_bot)
            || players.values().any(|spans| spans.windows(2).any(overlap))
        {
            return Err(
                "a ranked round takes two or more accounts, one seat each, and no bots".into(),
            );
        }
        let slack = ticks_in(SLACK_SECONDS, &self.replay) as usize;
        let (mut stayers, mut dissenters) = (0, 0);
        for (name, spans) in players {
            let uploads = uploads_of(name);
            let has_stayed = self.score(&spans).is_some();
            let contradicts =
                |upload: &Transcript| upload.ticks().any(|tick| upload.at(tick) != claim.at(tick));
            let dissents = uploads.iter().any(contradicts);
            if dissents && has_stayed {
                return Err(format!("the recordings disagree: \"{name}\" saw other inputs").into());
            }
            let is_vouched = |tick| uploads.iter().any(|own| own.at(tick) == claim.at(tick));
            let played = spans.iter().flat_map(|span| span.ticks.clone());
            let unvouched = played.filter(|&tick| !is_vouched(tick)).count();
            if uploads.is_empty() || unvouched > slack * uploads.len() {
                return Err(
                    format!("\"{name}\" has not vouched for the inputs of that seat").into(),
                );
            }
            stayers += usize::from(has_stayed);
            dissenters += usize::from(dissents);
        }
        // After a split, each side says that the other went away.
        if dissenters >= stayers {
            return Err("the recordings disagree on who left the match".into());
        }
        Ok(())
    }
}

fn ticks_in(seconds: u32, replay: &Replay) -> u32 {
    seconds * replay.info().tick_rate.min(MAX_TICK_RATE)
}
