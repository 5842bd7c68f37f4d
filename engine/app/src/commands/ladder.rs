//! `rooms`, `account`, `leaderboard` and `history`: questions to a server.

use std::io::{self, BufRead, IsTerminal, Read};

use samestep::online::Client;
use serde_json::json;

use crate::cli::{Account, Credentials, History, Leaderboard, ServerUrl};
use crate::failure::Failure;
use crate::output::Output;
use crate::ranking::placings;
use crate::storage::DataDir;

/// More than a server takes as a password.
const MAX_LINE_BYTES: u64 = 1024;

pub fn rooms(server: &ServerUrl, output: Output) -> Result<(), Failure> {
    let rooms = Client::new(&server.url).rooms().wait()?;
    let lines = rooms.iter().map(|room| {
        let (name, code, game) = (
            room.name.as_deref().unwrap_or_default(),
            &room.code,
            &room.game,
        );
        let lock = if room.has_password { " (password)" } else { "" };
        let rank = if room.is_ranked { " (ranked)" } else { "" };
        format!(
            "{code}  {game:<8}  {} of {}  {name}{lock}{rank}",
            room.players, room.capacity
        )
    });
    output.emit(
        "rooms",
        json!({"rooms": rooms}),
        table(lines, "no room is listed"),
    );
    Ok(())
}

pub fn account(command: &Account, output: Output) -> Result<(), Failure> {
    let (Credentials { server, name }, is_new) = match command {
        Account::Register(credentials) => (credentials, true),
        Account::Login(credentials) => (credentials, false),
        Account::Logout(server) => return log_out(server, output),
    };
    let ask = if is_new {
        Client::register
    } else {
        Client::log_in
    };
    let login = ask(&Client::new(&server.url), name, &read_password(is_new)?).wait()?;
    let (name, expires_at) = (login.name.clone(), login.expires_at);
    data_dir(server).set_login(&server.url, Some(login))?;
    let keys = json!({"name": name, "expires_at": expires_at});
    output.emit("logged_in", keys, format!("logged in as {name}"));
    Ok(())
}

fn log_out(server: &ServerUrl, output: Output) -> Result<(), Failure> {
    if let Some(login) = data_dir(server).login(&server.url) {
        Client::new(&server.url).log_out(&login).wait()?;
        data_dir(server).set_login(&server.url, None)?;
    }
    output.emit("logged_out", json!({}), "logged out");
    Ok(())
}

pub fn leaderboard(board: &Leaderboard, output: Output) -> Result<(), Failure> {
    let client = Client::new(&board.url);
    let standings = client.leaderboard(&board.game).wait()?;
    let lines = standings.iter().zip(1..).map(|(standing, place)| {
        let (rating, wins, matches) = (standing.rating, standing.wins, standing.matches);
        format!(
            "{place:>3}. {rating:>5}  {} (won {wins} of {matches})",
            standing.name
        )
    });
    let sentence = table(lines, "nobody has played a ranked match");
    output.emit("leaderboard", json!({"standings": standings}), sentence);
    Ok(())
}

pub fn history(History { server, name }: &History, output: Output) -> Result<(), Failure> {
    let own = || Some(data_dir(server).login(&server.url)?.name);
    let name = (name.clone().or_else(own))
        .ok_or_else(|| Failure::Usage("name an account, or log in to see your own".into()))?;
    let matches = Client::new(&server.url).history(&name).wait()?;
    let lines = (matches.iter())
        .map(|record| format!("{}  {:<8}  {}", record.id, record.game, placings(record)));
    let sentence = table(lines, "no ranked match yet");
    output.emit("history", json!({"matches": matches}), sentence);
    Ok(())
}

fn table(lines: impl Iterator<Item = String>, if_empty: &str) -> String {
    let whole = lines.reduce(|above, line| above + "\n" + &line);
    whole.unwrap_or_else(|| if_empty.to_owned())
}

fn data_dir(server: &ServerUrl) -> DataDir {
    DataDir::new(server.data_dir.as_deref())
}

fn read_password(asks_twice: bool) -> Result<String, Failure> {
    let failed = |cause: io::Error| Failure::Failed(format!("can't read the password: {cause}"));
    if !io::stdin().is_terminal() {
        let mut line = String::new();
        (io::stdin().lock().take(MAX_LINE_BYTES).read_line(&mut line)).map_err(failed)?;
        return Ok(line.trim_end_matches(['\r', '\n']).to_owned());
    }
    let password = rpassword::prompt_password("password: ").map_err(failed)?;
    if asks_twice && rpassword::prompt_password("once more: ").map_err(failed)? != password {
        return Err(Failure::Failed(
            "the two passwords differ; try again".into(),
        ));
    }
    Ok(password)
}
