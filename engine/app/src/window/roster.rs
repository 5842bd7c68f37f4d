//! The players as lines of a sheet: in the lobby, and in a round's results.

use std::cmp::Reverse;

use macroquad::color::Color;
use samestep::{Outcome, Player};

use super::ui::{Entry, Sheet};
use crate::output::score_of;
use crate::palette;

/// Of a crowd, so many are listed beside the local players.
const MAX_LISTED: usize = 8;

/// A player, with their part in the round that has just ended, if any.
#[derive(Clone)]
pub struct Standing {
    pub player: Player,
    pub team: Option<String>,
    pub score: Option<i32>,
    /// Whether they have left the room since.
    pub is_gone: bool,
}

pub fn standings(
    players: &[Player],
    outcome: Option<&Outcome>,
    team: impl Fn(&Player) -> Option<String>,
) -> Vec<Standing> {
    let standing = |player: &Player| Standing {
        player: player.clone(),
        team: team(player),
        score: outcome.and_then(|outcome| score_of(player.wide_seat, outcome)),
        is_gone: false,
    };
    players.iter().map(standing).collect()
}

/// A round's results as they were played, with who is in the room now and how they are doing.
pub fn with_present(results: &[Standing], present: &[Player]) -> Vec<Standing> {
    let mut lines: Vec<_> = (results.iter())
        .map(|line| Standing {
            is_gone: true,
            ..line.clone()
        })
        .collect();
    for player in present {
        let is_same = |line: &&mut Standing| {
            (line.player.wide_seat, &line.player.name) == (player.wide_seat, &player.name)
        };
        match lines.iter_mut().find(is_same) {
            Some(line) => {
                let pick = line.player.pick;
                (line.player, line.is_gone) = (player.clone(), false);
                line.player.pick = pick;
            }
            None => lines.extend(standings(std::slice::from_ref(player), None, |_| None)),
        }
    }
    lines
}

/// Who won, in words, of those who `may_win`.
pub fn verdict(standings: &[Standing], may_win: impl Fn(&Player) -> bool) -> String {
    let rivals = || standings.iter().filter(|line| line.score.is_some());
    let contenders = || rivals().filter(|line| may_win(&line.player));
    let best = contenders().map(|line| line.score).max();
    let winners: Vec<_> = contenders()
        .filter(|line| Some(line.score) == best)
        .collect();
    match winners[..] {
        _ if rivals().count() < 2 => "Round over".to_owned(),
        [] => "Round over".to_owned(),
        [first, ..]
            if let Some(team) = &first.team
                && winners.iter().all(|it| it.team == first.team) =>
        {
            format!("{team} wins")
        }
        [winner] => format!("{} wins", winner.player.name),
        _ if winners.len() == rivals().count() => "A draw".to_owned(),
        [first, second] => format!("{} and {} win", first.player.name, second.player.name),
        [first, ref others @ ..] => {
            format!("{} and {} others win", first.player.name, others.len())
        }
    }
}

/// `shows_readiness` is for when a round can follow and there are others to wait for.
pub fn fill<A>(
    mut lines: Vec<Standing>,
    picks: &[&str],
    shows_readiness: bool,
    sheet: &mut Sheet<'_, A>,
) {
    // Before a round, what matters about a crowd is who is holding it up.
    let (is_crowd, mut unlisted) = (lines.len() > MAX_LISTED, 0);
    lines.sort_by_key(|line| (Reverse(line.score), is_crowd && line.player.is_ready));
    for (place, line) in (1..).zip(&lines) {
        let player = &line.player;
        if place > MAX_LISTED && !player.is_local {
            unlisted += 1;
            continue;
        }
        let color = palette::seat(player.seat);
        let name = match line.score {
            Some(_) if is_crowd => format!("{place}. {}", player.name),
            _ => player.name.clone(),
        };
        let entry = Entry::new(name, detail(line, picks, shows_readiness)).dot(color);
        let entry = entry.tag(status(line, shows_readiness)).figure(line.score);
        sheet.entry(entry.tint(player.is_local.then_some(color)));
    }
    if unlisted > 0 {
        sheet.note(format!("And {unlisted} more."), palette::muted());
    }
}

fn status(line: &Standing, shows_readiness: bool) -> Option<(&'static str, Color)> {
    match line.player {
        Player { is_bot: true, .. } => Some(("bot", palette::muted())),
        _ if line.is_gone => Some(("left", palette::muted())),
        Player {
            has_stand_in: true, ..
        } => Some(("a bot stands in", palette::warning())),
        Player { is_away: true, .. } => Some(("away", palette::warning())),
        _ if !shows_readiness => None,
        Player { is_ready: true, .. } => Some(("ready", palette::good())),
        _ => Some(("not ready", palette::warning())),
    }
}

fn detail(
    Standing {
        player,
        team,
        is_gone,
        ..
    }: &Standing,
    picks: &[&str],
    has_company: bool,
) -> String {
    let pick = (picks.get(usize::from(player.pick))).map(|pick| pick.to_string());
    let path = if player.is_relayed {
        "relayed"
    } else {
        "direct"
    };
    let link =
        (player.ping.filter(|_| !is_gone)).map(|ping| format!("{} ms {path}", ping.as_millis()));
    let host = (player.is_host && !is_gone && has_company).then(|| "host".to_owned());
    let parts: Vec<String> = host
        .into_iter()
        .chain(link)
        .chain(team.clone().or(pick))
        .collect();
    parts.join(" · ")
}

#[cfg(test)]
mod tests {
    use samestep::{Room, Session};

    use super::*;
    use crate::fixture::title;

    fn players(names: &[&str]) -> Vec<Player> {
        let options = title().options().players(names.iter().copied());
        Session::local(Room::new(Default::default()), options)
            .unwrap()
            .players()
    }

    fn results(
        names: &[&str],
        scores: &[i32],
        team: impl Fn(&Player) -> Option<String>,
    ) -> Vec<Standing> {
        let mut lines = standings(&players(names), None, team);
        (lines.iter_mut().zip(scores)).for_each(|(line, &score)| line.score = Some(score));
        lines
    }

    #[test]
    fn a_result_stays_as_it_was_played_when_a_newcomer_takes_the_winners_seat() {
        let mut present = players(&["Cy", "Bo"]);
        present[1].pick = 1;
        let lines = with_present(&results(&["Ada", "Bo"], &[3, 0], |_| None), &present);
        let shown = lines
            .iter()
            .map(|it| (&*it.player.name, it.score, it.is_gone, it.player.pick));
        assert_eq!(
            shown.collect::<Vec<_>>(),
            [
                ("Ada", Some(3), true, 0),
                ("Bo", Some(0), false, 0),
                ("Cy", None, false, 0)
            ]
        );
        assert_eq!(verdict(&lines, |_| true), "Ada wins");
    }

    #[test]
    fn a_quitter_does_not_win_and_a_team_wins_by_its_name() {
        let lines = results(&["Ada", "Bo"], &[3, 0], |_| None);
        assert_eq!(verdict(&lines, |player| player.name != "Ada"), "Bo wins");
        let team = |player: &Player| Some(["Sun", "Moon"][player.seat.index() % 2].to_owned());
        let headings = [[1, 5, 1, 5], [5; 4]]
            .map(|scores| verdict(&results(&["a", "b", "c", "d"], &scores, team), |_| true));
        assert_eq!(headings, ["Moon wins", "A draw"]);
    }
}
