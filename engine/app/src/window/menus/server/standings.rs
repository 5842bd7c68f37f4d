//! What a server knows of ranked rounds: the leaderboard, and each account's matches.

use samestep::online::{Client, MatchRecord, Placing, Standing};

use super::query::Query;
use crate::palette;
use crate::window::menus::wording::{ago, count};
use crate::window::menus::{Context, Page, Step};
use crate::window::ui::{Cursor, Entry, Sheet, Ui};

pub struct LeaderboardPage {
    client: Client,
    /// The account that is logged in.
    own_name: Option<String>,
    standings: Query<Standing>,
    cursor: Cursor,
}

impl LeaderboardPage {
    pub fn new(client: Client, game: &str, own_name: Option<String>) -> Self {
        Self {
            standings: Query::new(client.leaderboard(game)),
            client,
            own_name,
            cursor: Cursor::default(),
        }
    }
}

impl Page<Context> for LeaderboardPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new(format!("{} leaderboard", cx.game().name)).back(None);
        let when_empty = "Nobody has finished a ranked round of this game yet.";
        for (place, standing) in (1..).zip(self.standings.poll(when_empty, &mut sheet)) {
            let (wins, rounds) = (
                count(standing.wins, "win"),
                count(standing.matches, "round"),
            );
            let is_own = self.own_name.as_ref() == Some(&standing.name);
            let entry = Entry::new(
                format!("{place}.  {}", standing.name),
                format!("{wins} in {rounds}"),
            );
            let entry = entry
                .figure(Some(standing.rating))
                .tint(is_own.then_some(palette::focus()));
            sheet.entry(entry.action(Some(standing.name.clone())));
        }
        Some(match self.cursor.show(sheet, ui)? {
            Some(name) => Step::open(HistoryPage::new(&self.client, name)),
            None => Step::Back,
        })
    }
}

pub struct HistoryPage {
    name: String,
    matches: Query<MatchRecord>,
    cursor: Cursor,
}

impl HistoryPage {
    pub fn new(client: &Client, name: String) -> Self {
        Self {
            matches: Query::new(client.history(&name)),
            name,
            cursor: Cursor::default(),
        }
    }
}

fn result(placing: &Placing) -> String {
    match placing.score {
        Some(score) => format!("{} {score}", placing.name),
        None => format!("{} left", placing.name),
    }
}

impl Page<Context> for HistoryPage {
    fn frame(&mut self, cx: &mut Context, ui: Ui<'_>) -> Option<Step> {
        let mut sheet = Sheet::new(format!("Matches of {}", self.name)).back(());
        for record in self.matches.poll("No ranked rounds yet.", &mut sheet) {
            let own = record.players.iter().find(|each| each.name == self.name);
            let change = own.map_or(0, |placing| placing.rating_change);
            let color = match change {
                ..0 => palette::bad(),
                0 => palette::muted(),
                1.. => palette::good(),
            };
            let results: Vec<String> = record.players.iter().map(result).collect();
            let detail = format!("{} · {}", cx.game_name(&record.game), ago(record.played_at));
            let entry = Entry::new(results.join(" · "), detail);
            sheet.entry(entry.tag(Some((&format!("{change:+}"), color))));
        }
        self.cursor.show(sheet, ui).map(|()| Step::Back)
    }
}
