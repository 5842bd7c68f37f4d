//! A replay as data for other programs.

use std::ops::Range;

use samestep_core::__private::Kind;
use samestep_core::{Game, State, Tick, Value, WideSeat};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};

use super::cursor::Entry;
use super::exact::Exact;
use super::{Replay, ReplayError, Rerun};
use crate::rows::Row;
use crate::seating::{SeatHolder, Seating, profile_of, roster};
use crate::seats::SeatMap;
use crate::timeline::{Rules, Unpacker};

impl Replay {
    /// Returns the recorded part of `ticks` for any `serde` format, such as JSON: `info`, `setup`,
    /// `roster`, `inputs`, `chat` and `final_state`. docs/replays.md has an example.
    ///
    /// This simulates up to the end of `ticks`, and tells `progress` how far it has come. The inputs
    /// are decoded while they are serialised, so a long replay needs no more memory than a short one.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn export<G: Game>(
        &self,
        ticks: Range<Tick>,
        mut progress: impl FnMut(Tick),
    ) -> Result<impl Serialize, ReplayError> {
        self.export_by(Rules::of::<G>(), ticks, &mut progress)
    }

    fn export_by(
        &self,
        rules: &'static Rules,
        ticks: Range<Tick>,
        progress: &mut dyn FnMut(Tick),
    ) -> Result<Document<'_>, ReplayError> {
        let info = self.info();
        let to = ticks.end.clamp(info.first_tick, info.last_tick);
        let from = ticks.start.clamp(info.first_tick, to);
        let mut rerun = Rerun::new(rules, self)?;
        rerun.skip_to(to, progress)?;
        let stretch = Stretch {
            replay: self,
            from,
            to,
        };
        let outcome = rerun.timeline.outcome(&roster(&rerun.seating));
        let scores: SeatMap<i32> = outcome.wide_scores().collect();
        Ok(Document {
            info: Summary {
                game: &info.game.id,
                rules_version: info.game.rules_version,
                tick_rate: info.tick_rate,
                seed: info.seed,
                seed_text: info.seed.to_string(),
                from: from.0,
                to: to.0,
                complete: info.outcome.is_some(),
                checksum: format!("{:016x}", rerun.timeline.confirmed().checksum()),
                scores: Value::List(
                    WideSeat::all()
                        .take(rules.seat_count)
                        .map(|seat| State::inspect(&scores[seat]))
                        .collect(),
                ),
            },
            setup: Exact::new("setup", rerun.setup.value()),
            roster: Rosters(stretch, rules.profile),
            chat: Chat(stretch),
            inputs: Inputs(stretch, (rules.unpacker)(), rules.command),
            final_state: Exact::new("final_state", rerun.timeline.confirmed().value()),
        })
    }
}

#[derive(Serialize)]
struct Document<'a> {
    info: Summary<'a>,
    #[serde(flatten)]
    setup: Exact,
    roster: Rosters<'a>,
    inputs: Inputs<'a>,
    chat: Chat<'a>,
    #[serde(flatten)]
    final_state: Exact,
}

#[derive(Serialize)]
struct Summary<'a> {
    game: &'a str,
    rules_version: u32,
    tick_rate: u32,
    seed: u64,
    seed_text: String,
    from: u32,
    to: u32,
    complete: bool,
    checksum: String,
    scores: Value,
}

#[derive(Clone, Copy)]
struct Stretch<'a> {
    replay: &'a Replay,
    from: Tick,
    to: Tick,
}

/// The seating at the stretch's start, and each change to it.
struct Rosters<'a>(Stretch<'a>, Option<Kind>);

#[derive(Serialize)]
struct RosterLine {
    tick: u32,
    players: Vec<PlayerLine>,
}

#[derive(Serialize)]
struct PlayerLine {
    seat: u8,
    name: String,
    pick: u8,
    bot: bool,
    away: bool,
    #[serde(flatten)]
    profile: Option<Exact>,
}

impl RosterLine {
    fn new(tick: Tick, seating: &Seating, profile: Option<Kind>) -> Self {
        let line = |(seat, holder): (WideSeat, &SeatHolder)| PlayerLine {
            seat: seat.number(),
            name: holder.name.to_string(),
            pick: holder.pick,
            bot: holder.is_bot,
            away: holder.is_absent(),
            profile: profile.map(|_| Exact::new("profile", profile_of(profile, Some(holder)))),
        };
        Self {
            tick: tick.0,
            players: seating.iter().map(line).collect(),
        }
    }
}

impl Serialize for Rosters<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Stretch { replay, from, to } = self.0;
        let (mut lines, mut cursor) = (serializer.serialize_seq(None)?, replay.start());
        // Held back until the next change, since a later one on its tick replaces it.
        let (mut since, mut current) = (from, Seating::default());
        while let Some(entry) = replay.next(&mut cursor, |_| {}).map_err(S::Error::custom)?
            && cursor.tick() <= to
        {
            if let Entry::Seating(seating) = entry
                && seating != current
            {
                if cursor.tick() > since {
                    lines.serialize_element(&RosterLine::new(since, &current, self.1))?;
                    since = cursor.tick();
                }
                current = seating;
            }
        }
        lines.serialize_element(&RosterLine::new(since, &current, self.1))?;
        lines.end()
    }
}

struct Chat<'a>(Stretch<'a>);

#[derive(Serialize)]
struct SaidLine {
    tick: u32,
    seat: Option<u8>,
    name: String,
    text: String,
}

impl Serialize for Chat<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Stretch { replay, from, to } = self.0;
        let lines = replay
            .chat()
            .filter(|line| (from..=to).contains(&line.tick));
        serializer.collect_seq(lines.map(|line| SaidLine {
            tick: line.tick.0,
            seat: line.seat.map(WideSeat::number),
            name: line.name,
            text: line.text,
        }))
    }
}

/// `None` if the tick has none.
fn commands_of(row: &Row, kind: Option<Kind>) -> Option<Exact> {
    let kind = kind.filter(|_| !row.commands.is_empty())?;
    let lines = row.commands.iter().flat_map(|(seat, parcel)| {
        (parcel.read(kind.inspect))
            .map(|command| Value::Record(vec![("seat", seat.inspect()), ("command", command)]))
    });
    Some(Exact::new("commands", Value::List(lines.collect())))
}

struct Inputs<'a>(Stretch<'a>, Unpacker, Option<Kind>);

#[derive(Serialize)]
struct InputLine {
    tick: u32,
    /// By seat, up to the last one that plays.
    #[serde(flatten)]
    seats: Exact,
    #[serde(flatten)]
    commands: Option<Exact>,
}

impl Serialize for Inputs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Stretch { replay, from, to }, unpack, command) = self;
        let mut lines = serializer.serialize_seq(Some(to.since(*from) as usize))?;
        let (mut cursor, mut rows) = (replay.start(), Vec::new());
        while cursor.tick() < *to {
            let first = cursor.tick().0;
            let entry = replay.next(&mut cursor, |row| rows.push(row.clone()));
            if entry.map_err(S::Error::custom)?.is_none() {
                break;
            }
            let playing = cursor.playing_seats();
            let width = playing.iter().last().map_or(0, |seat| seat.index() + 1);
            for (row, tick) in rows.drain(..).zip(first..to.0) {
                if tick >= from.0 {
                    let input = |seat| {
                        Value::Option(
                            playing
                                .contains(seat)
                                .then(|| unpack(row[seat]).value().into()),
                        )
                    };
                    let seats = Value::List(WideSeat::all().take(width).map(input).collect());
                    let seats = Exact::new("seats", seats);
                    lines.serialize_element(&InputLine {
                        tick,
                        seats,
                        commands: commands_of(&row, *command),
                    })?;
                }
            }
        }
        lines.end()
    }
}
