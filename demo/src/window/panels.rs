//! The players as lines of a sheet: in the lobby, and in a round's results.

use samestep::{Game, Outcome, Player};

use super::palette;
use super::ui::{Entry, Sheet};
use crate::output::score_of;

/// Of a crowd, so many are listed beside the local players.
const MAX_LISTED: usize = 8;

pub struct Roster<'a> {
    pub players: &'a [Player],
    /// The round that has just ended. Its scores rank the players.
    pub outcome: Option<&'a Outcome>,
    /// Whether a round can follow and there are others to wait for.
    pub shows_readiness: bool,
}

/// Who won, in words.
pub fn verdict(players: &[Player], outcome: &Outcome) -> String {
    let scores = || outcome.wide_scores().map(|(_, score)| score);
    let best = scores().max();
    let winners: Vec<&Player> = players
        .iter()
        .filter(|player| score_of(player.wide_seat, outcome) == best)
        .collect();
    match winners[..] {
        _ if scores().count() < 2 => "Round over".to_owned(),
        [winner] => format!("{} wins", winner.name),
        [] => "Round over".to_owned(),
        _ if winners.len() == scores().count() => "A draw".to_owned(),
        [first, second] => format!("{} and {} win", first.name, second.name),
        [first, ref others @ ..] => format!("{} and {} others win", first.name, others.len()),
    }
}

impl Roster<'_> {
    pub fn fill<G: Game, A>(&self, sheet: &mut Sheet<'_, A>) {
        let mut players: Vec<&Player> = self.players.iter().collect();
        // Before a round, what matters about a crowd is who is holding it up.
        let is_crowd = players.len() > MAX_LISTED;
        players
            .sort_by_cached_key(|it| (std::cmp::Reverse(self.score(it)), is_crowd && it.is_ready));
        let mut unlisted = 0;
        for (place, player) in (1..).zip(players) {
            if place > MAX_LISTED && !player.is_local {
                unlisted += 1;
                continue;
            }
            let status = match player {
                Player { is_away: true, .. } => Some(("away", palette::WARNING)),
                Player { is_bot: true, .. } => Some(("bot", palette::MUTED)),
                _ if !self.shows_readiness => None,
                Player { is_ready: true, .. } => Some(("ready", palette::GOOD)),
                _ => Some(("not ready", palette::WARNING)),
            };
            let color = palette::seat(player.seat);
            let name = match self.outcome {
                Some(_) if is_crowd => format!("{place}. {}", player.name),
                _ => player.name.clone(),
            };
            let entry = Entry::new(name, detail::<G>(player)).dot(color);
            let entry = entry.tag(status).figure(self.score(player));
            sheet.entry(entry.tint(player.is_local.then_some(color)));
        }
        if unlisted > 0 {
            sheet.note(format!("And {unlisted} more."), palette::MUTED);
        }
    }

    fn score(&self, player: &Player) -> Option<i32> {
        score_of(player.wide_seat, self.outcome?)
    }
}

fn detail<G: Game>(player: &Player) -> String {
    let pick = (G::PICKS.get(usize::from(player.pick))).map(|pick| pick.to_string());
    let path = if player.is_relayed {
        "relayed"
    } else {
        "direct"
    };
    let link = (player.ping).map(|ping| format!("{} ms {path}", ping.as_millis()));
    let parts: Vec<String> = link.into_iter().chain(pick).collect();
    parts.join(" · ")
}
