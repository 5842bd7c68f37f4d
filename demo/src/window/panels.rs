//! The players as lines of a sheet: in the lobby, and in a round's results.

use samestep::{Game, Outcome, Player};

use super::palette;
use super::ui::{Entry, Sheet};

pub struct Roster<'a> {
    pub players: &'a [Player],
    /// The round that has just ended. Its scores rank the players.
    pub outcome: Option<&'a Outcome>,
    /// Whether a round can follow and there are others to wait for.
    pub shows_readiness: bool,
}

/// Who won, in words.
pub fn verdict(players: &[Player], outcome: &Outcome) -> String {
    let best = outcome.scores.iter().max().copied().flatten();
    let winners: Vec<&Player> = players
        .iter()
        .filter(|player| outcome.scores[player.seat] == best)
        .collect();
    match winners[..] {
        _ if outcome.scores.iter().flatten().count() < 2 => "Round over".to_owned(),
        [winner] => format!("{} wins", winner.name),
        [] => "Round over".to_owned(),
        _ if winners.len() == outcome.scores.iter().flatten().count() => "A draw".to_owned(),
        [first, second] => format!("{} and {} win", first.name, second.name),
        [first, ref others @ ..] => format!("{} and {} others win", first.name, others.len()),
    }
}

impl Roster<'_> {
    pub fn fill<G: Game, A>(&self, sheet: &mut Sheet<'_, A>) {
        let mut players: Vec<&Player> = self.players.iter().collect();
        players.sort_by_key(|player| std::cmp::Reverse(self.score(player)));
        for player in players {
            let status = match player {
                Player { is_away: true, .. } => Some(("away", palette::WARNING)),
                Player { is_bot: true, .. } => Some(("bot", palette::MUTED)),
                _ if !self.shows_readiness => None,
                Player { is_ready: true, .. } => Some(("ready", palette::GOOD)),
                _ => Some(("not ready", palette::WARNING)),
            };
            let color = palette::seat(player.seat);
            let entry = Entry::new(&player.name, detail::<G>(player)).dot(color);
            let entry = entry.tag(status).figure(self.score(player));
            sheet.entry(entry.tint(player.is_local.then_some(color)));
        }
    }

    fn score(&self, player: &Player) -> Option<i32> {
        self.outcome?.scores[player.seat]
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
