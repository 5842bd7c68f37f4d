//! `rooms`, `account`, `leaderboard` and `history`: questions to a server.

use samestep::Error;
use samestep::online::Client;
use serde_json::json;

use super::password::read_password;
use crate::cli::{Account, Credentials, History, Leaderboard, ServerUrl};
use crate::failure::Failure;
use crate::output::Output;
use crate::ranking::placings;
use crate::storage::DataDir;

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
    let Credentials { server, name } = match command {
        Account::Register(given)
        | Account::Login(given)
        | Account::Password(given)
        | Account::Delete(given) => given,
        Account::Logout(server) => return log_out(server, output),
    };
    let (client, data) = (Client::new(&server.url), data_dir(server));
    let password = read_password("password", matches!(command, Account::Register(_)))?;
    let (pending, news) = match command {
        Account::Register(_) => (client.register(name, &password), ""),
        Account::Password(_) => {
            let new = read_password("new password", true)?;
            (
                client.change_password(name, &password, &new),
                " with the new password, and nowhere else",
            )
        }
        Account::Delete(_) => {
            client.delete_account(name, &password).wait()?;
            // The server knows which spellings are one name.
            if let Some(login) = data.login(&server.url)
                && let Err(Error::Refused(_)) = client.history(&login.name).wait()
            {
                data.set_login(&server.url, None)?;
            }
            output.emit(
                "deleted",
                json!({"name": name}),
                format!("deleted the account {name}"),
            );
            return Ok(());
        }
        _ => (client.log_in(name, &password), ""),
    };
    let login = pending.wait()?;
    let (name, expires_at) = (login.name.clone(), login.expires_at);
    data.set_login(&server.url, Some(login))?;
    let keys = json!({"name": name, "expires_at": expires_at});
    output.emit("logged_in", keys, format!("logged in as {name}{news}"));
    Ok(())
}

fn log_out(server: &ServerUrl, output: Output) -> Result<(), Failure> {
    let (data, url) = (data_dir(server), server.url.server());
    let login = data.login(&url);
    if let Some(login) = &login {
        data.set_login(&url, None)?;
        Client::new(&url).log_out(login).wait().map_err(|error| {
            Failure::Failed(format!(
                "the login is forgotten here, but the server wasn't told: {error}"
            ))
        })?;
    }
    let others = data.logged_in_servers();
    let sentence = match (&login, &others[..]) {
        (Some(_), _) => "logged out".to_owned(),
        (None, []) => format!("there is no login for {url} here"),
        (None, _) => format!(
            "there is no login for {url} here, only for {}",
            others.join(", ")
        ),
    };
    let keys = json!({"was_logged_in": login.is_some(), "still_logged_in_at": others});
    output.emit("logged_out", keys, sentence);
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
