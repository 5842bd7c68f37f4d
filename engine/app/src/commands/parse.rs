//! Reads the command line, with the app's name and games filled in.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Command, CommandFactory, FromArgMatches};

use crate::brand::{brand, command_name};
use crate::cli::Cli;
use crate::failure::{Failure, exit_status};
use crate::title::Card;

/// Exits with the help or a two-line error if there is nothing to run.
pub fn arguments(cards: &[&Card]) -> Cli {
    let parsed = command(cards)
        .try_get_matches()
        .and_then(|it| Cli::from_arg_matches(&it));
    parsed.unwrap_or_else(|error| {
        if !error.use_stderr()
            || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
        {
            error.exit();
        }
        let text = error.to_string();
        let paragraphs = text
            .split("\n\n")
            .filter(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
        let cause: Vec<&str> = paragraphs.flat_map(str::lines).map(str::trim).collect();
        let message = format!(
            "{}\nadd --help to see the options",
            cause.join(" ").trim_start_matches("error: ")
        );
        std::process::exit(exit_status(Err(Failure::Usage(message))).into())
    })
}

fn command(cards: &[&Card]) -> Command {
    let (name, ids): (_, Vec<_>) = (command_name(), cards.iter().map(|card| card.id).collect());
    let example = format!(
        "With no command, a window opens on the menus. Or try: {name} play {}",
        ids[0]
    );
    let as_listed = {
        let ids = ids.clone();
        move |typed: String| {
            let listed = ids.iter().find(|id| id.eq_ignore_ascii_case(&typed));
            listed.map_or(typed, |id| id.to_string())
        }
    };
    let games = PossibleValuesParser::new(ids).map(as_listed);
    let has = |command: &Command, id: &str| command.get_arguments().any(|it| it.get_id() == id);
    (Cli::command()
        .name(name)
        .version(brand().version)
        .after_help(example))
    // Players of a finished game have no use for it.
    .mut_subcommand("new", |new| new.hide(name != "samestep"))
    .mut_subcommands(|mut command| {
        if has(&command, "game") {
            command = command.mut_args(|arg| match arg.get_id() == "game" {
                true => arg.value_parser(games.clone()).ignore_case(true),
                false => arg,
            });
        }
        match has(&command, "settings") {
            true => command.after_help(settings_help(cards)),
            false => command,
        }
    })
}

fn settings_help(cards: &[&Card]) -> String {
    let describe = |card: &&Card| {
        let keys: String = card.keys.iter().map(|key| format!("  {key}\n")).collect();
        format!(
            "Keys of {} for --set, with their defaults and ranges:\n{keys}",
            card.id
        )
    };
    let parts: Vec<_> = cards
        .iter()
        .filter(|card| !card.keys.is_empty())
        .map(describe)
        .collect();
    parts.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::{self, Mode};
    use crate::fixture::title;

    #[test]
    fn a_game_and_a_netcode_are_read_in_any_case() {
        for (options, netcode) in [("", None), ("--netcode LockStep", Some(Mode::Lockstep))] {
            let line = format!("samestep simulate DOTS {options}");
            let matches = command(&[&title().card]).get_matches_from(line.split_whitespace());
            let Some(cli::Command::Simulate(simulate)) =
                Cli::from_arg_matches(&matches).unwrap().command
            else {
                panic!("{line} is read as another command");
            };
            assert_eq!(
                (simulate.rules.game.as_str(), simulate.netcode.mode),
                ("Dots", netcode)
            );
        }
    }
}
