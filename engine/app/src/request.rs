//! What a player can ask for in a room, by a screen or by a line on the console.

use std::path::PathBuf;
use std::str::FromStr;

use samestep::WideSeat;

/// A `usize` counts the local players.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To these seats, or with none to all.
    Say(Vec<WideSeat>, String),
    Mute(WideSeat, bool),
    Pause,
    Resume,
    Speed(u32),
    /// To this file, or else among the replays.
    Save(Option<PathBuf>),
    Ready(bool),
    Seat(usize, WideSeat),
    Name(usize, String),
    Profile(usize, String),
    /// The standard setup with each `KEY=VALUE`.
    Set(Vec<String>),
    AddBot,
    Remove(WideSeat),
    Lock(bool),
    Leave,
}

const USAGE: &str = "/to SEAT,SEAT TEXT, /mute SEAT, /unmute SEAT, /pause, /resume, /speed PERCENT, /save FILE, \
    /ready, /unready, /seat SEAT, /name TEXT, /profile NAME, /set KEY=VALUE…, /bot, /remove SEAT, /lock, /unlock and /leave";

fn seat(text: &str) -> Result<WideSeat, String> {
    (text.trim().parse().ok().and_then(WideSeat::new))
        .ok_or_else(|| format!("{text:?} is no seat; seats count from 0"))
}

impl FromStr for Request {
    type Err = String;

    /// A line is chat unless it begins with one slash.
    fn from_str(line: &str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let words = match line.strip_prefix('/') {
            None => return Ok(Self::Say(Vec::new(), line.to_owned())),
            Some(text) if text.starts_with('/') => {
                return Ok(Self::Say(Vec::new(), text.to_owned()));
            }
            Some(words) => words,
        };
        let (verb, rest) = first_word(words);
        Ok(match (&*verb.to_lowercase(), rest) {
            ("to", _) => {
                let (seats, text) = first_word(rest);
                Self::Say(
                    seats.split(',').map(seat).collect::<Result<_, _>>()?,
                    text.to_owned(),
                )
            }
            ("mute", _) => Self::Mute(seat(rest)?, true),
            ("unmute", _) => Self::Mute(seat(rest)?, false),
            ("pause", "") => Self::Pause,
            ("resume", "") => Self::Resume,
            ("speed", _) => {
                Self::Speed((rest.trim_end_matches(['%', ' ']).parse()).map_err(|_| {
                    format!("{rest:?} is no speed; write a percentage, such as 200")
                })?)
            }
            ("save", _) => Self::Save((!rest.is_empty()).then(|| rest.trim_matches('"').into())),
            ("ready", "") => Self::Ready(true),
            ("unready", "") => Self::Ready(false),
            ("seat", _) => Self::Seat(0, seat(rest)?),
            ("name", _) => Self::Name(0, rest.to_owned()),
            ("profile", _) => Self::Profile(0, rest.to_owned()),
            ("set", _) => Self::Set(rest.split_whitespace().map(str::to_owned).collect()),
            ("bot", "") => Self::AddBot,
            ("remove", _) => Self::Remove(seat(rest)?),
            ("lock", "") => Self::Lock(true),
            ("unlock", "") => Self::Lock(false),
            ("leave", "") => Self::Leave,
            _ => return Err(format!("{line:?} is not understood; there are {USAGE}")),
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    (text.split_once(char::is_whitespace)).map_or((text, ""), |(first, rest)| (first, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_read_as_people_type_it() {
        let [one, two] = [1, 2].map(|number| WideSeat::new(number).unwrap());
        for (line, request) in [
            ("\u{feff}/PAUSE \r", Request::Pause),
            (
                " hello /there\r",
                Request::Say(vec![], "hello /there".into()),
            ),
            ("//shrug", Request::Say(vec![], "/shrug".into())),
            (
                "/to\t1,2  go  left",
                Request::Say(vec![one, two], "go  left".into()),
            ),
            ("/speed 150 %", Request::Speed(150)),
            (
                "/save \"my game.save\"",
                Request::Save(Some("my game.save".into())),
            ),
        ] {
            assert_eq!(line.parse(), Ok(request));
        }
        for (line, cause) in [
            ("/remove Bo", "\"Bo\" is no seat"),
            ("/lock off", "not understood"),
            ("/speed fast", "no speed"),
        ] {
            assert!(line.parse::<Request>().unwrap_err().contains(cause));
        }
    }
}
