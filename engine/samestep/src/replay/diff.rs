//! Finds where two replays part.

use std::fmt;

use samestep_core::{Game, Seat, State, Tick, Value, WideSeat};

use super::{Replay, ReplayError, Rerun};
use crate::seating::{profile_of, roster};
use crate::seats::SeatSet;
use crate::timeline::{AnyState, Rules, Unpacker};

/// The first thing that differs between two replays. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Divergence {
    /// What kind of thing it is.
    pub kind: DivergenceKind,
    /// Where it shows. An input or a roster counts for the step that starts from this tick.
    pub tick: Tick,
    /// Whose input or place in the roster it is.
    pub seat: Option<Seat>,
    /// The same, for any game.
    pub wide_seat: Option<WideSeat>,
    /// The way to the field, as in a [`Difference`](crate::Difference).
    pub path: String,
    /// The value in the first replay.
    pub ours: String,
    /// The value in the second replay.
    pub theirs: String,
}

/// What two replays disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DivergenceKind {
    /// The game, or the version of its rules.
    Game,
    /// A field of the setup.
    Setup,
    /// The seed.
    Seed,
    /// They have no tick in common. The values are their ranges of ticks.
    Ticks,
    /// Who is present, what they picked or their profile. Names count only if all the play is the same.
    Roster,
    /// A field of one seat's input.
    Input,
    /// One seat's commands. The values are the lists of all that it has on the tick.
    Command,
    /// A field of the state, although the inputs that both hold agree. Where a file holds only a
    /// digest of the state that its peer had, the path is empty and the values are the digests.
    State,
    /// They agree on the ticks that both hold, but one goes on for longer: the other is a prefix.
    End,
    /// They agree on the ticks that both hold and end alike, but one starts later.
    Start,
}

impl fmt::Display for DivergenceKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Game => "game",
            Self::Setup => "setup",
            Self::Seed => "seed",
            Self::Ticks => "ticks",
            Self::Roster => "roster",
            Self::Input => "input",
            Self::Command => "command",
            Self::State => "state",
            Self::End => "end",
            Self::Start => "start",
        })
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            kind,
            tick,
            path,
            ours,
            theirs,
            ..
        } = self;
        let seat = self
            .wide_seat
            .map(|seat| format!(" for seat {seat}"))
            .unwrap_or_default();
        match kind {
            Kind::Game | Kind::Setup | Kind::Seed => write!(out, "the {kind} differs"),
            Kind::Ticks => write!(out, "they have no tick in common"),
            Kind::End => write!(out, "they agree up to tick {tick}, where one of them stops"),
            Kind::Start => write!(out, "they agree from tick {tick}, where one of them starts"),
            _ => write!(out, "the {kind}{seat} differs at tick {tick}"),
        }?;
        let colon = if path.is_empty() { "" } else { ": " };
        write!(out, " ({path}{colon}{ours}, theirs {theirs})")
    }
}

type Kind = DivergenceKind;

/// Where a comparison looks.
#[derive(Clone, Copy)]
struct Spot(Kind, Tick, Option<WideSeat>);

impl Spot {
    fn values<T: PartialEq + ToString>(
        self,
        path: &str,
        [ours, theirs]: [T; 2],
    ) -> Option<Divergence> {
        let Self(kind, tick, seat) = self;
        (ours != theirs).then(|| Divergence {
            kind,
            tick,
            seat: seat.map(WideSeat::folded),
            wide_seat: seat,
            path: path.to_owned(),
            ours: ours.to_string(),
            theirs: theirs.to_string(),
        })
    }

    fn fields(self, [ours, theirs]: [&dyn AnyState; 2]) -> Option<Divergence> {
        let first = ours.differences(theirs).into_iter().next()?;
        self.values(&first.path, [first.ours, first.theirs])
    }
}

impl Replay {
    /// Returns the first thing that differs from `other`, or `None` if both record the same ticks
    /// of the same round. Keyframes and the split into chunks make no difference.
    ///
    /// Recordings that start at different ticks are compared from the later start on.
    ///
    /// # Errors
    ///
    /// If both are of one game and that is not `G`, or if the ticks that they share can't be reached
    /// or fail to verify in the same way.
    pub fn diff<G: Game>(&self, other: &Self) -> Result<Option<Divergence>, ReplayError> {
        self.diff_by(Rules::of::<G>(), other)
    }

    fn diff_by(
        &self,
        rules: &'static Rules,
        other: &Self,
    ) -> Result<Option<Divergence>, ReplayError> {
        let infos = [self.info(), other.info()];
        let (firsts, lasts) = (
            infos.map(|info| info.first_tick),
            infos.map(|info| info.last_tick),
        );
        let (start, end) = (firsts[0].max(firsts[1]), lasts[0].min(lasts[1]));
        let at = |kind, tick| Spot(kind, tick, None);
        if let found @ Some(_) = at(Kind::Game, start).values("", infos.map(|info| &info.game)) {
            return Ok(found);
        }
        let mut pair = Pair([Rerun::new(rules, self)?, Rerun::new(rules, other)?]);
        let ranges = infos.map(|info| format!("{} to {}", info.first_tick, info.last_tick));
        let in_header = at(Kind::Setup, start)
            .fields(pair.0.each_ref().map(|rerun| &*rerun.setup))
            .or_else(|| at(Kind::Seed, start).values("", infos.map(|info| info.seed)))
            .or_else(|| {
                at(Kind::Ticks, start)
                    .values("", ranges)
                    .filter(|_| start > end)
            });
        if in_header.is_some() {
            return Ok(in_header);
        }
        let (at_end, is_complete) = (at(Kind::End, end), infos.map(|info| info.outcome.is_some()));
        Ok(pair
            .compare(start, end)?
            .or_else(|| at_end.values("last_tick", lasts))
            .or_else(|| at_end.values("complete", is_complete))
            .or_else(|| at(Kind::Start, start).values("first_tick", firsts)))
    }
}

/// Runs of both replays, side by side.
struct Pair([Rerun; 2]);

impl Pair {
    fn rules(&self) -> &'static Rules {
        self.0[0].rules
    }

    fn compare(&mut self, start: Tick, end: Tick) -> Result<Option<Divergence>, ReplayError> {
        for rerun in &mut self.0 {
            rerun.skip_to(start, drop)?;
        }
        if let found @ Some(_) = self.states() {
            return Ok(found);
        }
        let (unpack, mut renamed) = ((self.rules().unpacker)(), None);
        for tick in (start.0..end.0).map(Tick) {
            if self.0[0].seating != self.0[1].seating {
                if let found @ Some(_) = self.rosters() {
                    return Ok(found);
                }
                renamed = renamed.or_else(|| self.names());
            }
            if let found @ Some(_) = self.inputs(&unpack).or_else(|| self.commands()) {
                return Ok(found);
            }
            match self.0.each_mut().map(|rerun| rerun.skip_to(tick + 1, drop)) {
                [Ok(()), Ok(())] => {}
                [Err(error), _] | [_, Err(error)] => {
                    return self.explain_failure().ok_or(error).map(Some);
                }
            }
        }
        Ok(self.states().or(renamed))
    }

    fn spot(&self, kind: Kind, seat: Option<WideSeat>) -> Spot {
        Spot(kind, self.0[0].tick(), seat)
    }

    fn rosters(&self) -> Option<Divergence> {
        let rosters = self.0.each_ref().map(|rerun| *roster(&rerun.seating));
        WideSeat::all().find_map(|seat| {
            let spot = self.spot(Kind::Roster, Some(seat));
            let presences = rosters.map(|roster| roster.presence(seat).inspect());
            spot.values("presence", presences)
                .or_else(|| spot.values("pick", rosters.map(|roster| roster.pick(seat))))
                .or_else(|| {
                    let holders = self.0.each_ref().map(|rerun| rerun.seating[seat].as_ref());
                    spot.values(
                        "profile",
                        holders.map(|it| profile_of(self.rules().profile, it)),
                    )
                })
        })
    }

    fn names(&self) -> Option<Divergence> {
        WideSeat::all().find_map(|seat| {
            let [ours, theirs] = self.0.each_ref().map(|rerun| rerun.seating[seat].as_ref());
            let (spot, holders) = (self.spot(Kind::Roster, Some(seat)), [ours?, theirs?]);
            spot.values("name", holders.map(|holder| &holder.name))
                .or_else(|| spot.values("bot", holders.map(|holder| holder.is_bot)))
        })
    }

    fn inputs(&self, unpack: &Unpacker) -> Option<Divergence> {
        let rows = [self.0[0].next_row()?, self.0[1].next_row()?];
        let mut differing = WideSeat::all().filter(|&seat| rows[0][seat] != rows[1][seat]);
        differing.find_map(|seat| {
            let inputs = rows.map(|row| unpack(row[seat]));
            self.spot(Kind::Input, Some(seat))
                .fields(inputs.each_ref().map(|it| &**it))
        })
    }

    fn commands(&self) -> Option<Divergence> {
        let (kind, rows) = (
            self.rules().command?,
            [self.0[0].next_row()?, self.0[1].next_row()?],
        );
        let seats: SeatSet = (rows.iter().flat_map(|row| &row.commands))
            .map(|&(seat, _)| seat)
            .collect();
        seats.iter().find_map(|seat| {
            let lists = rows.map(|row| {
                Value::List(
                    row.parcel(seat)
                        .iter()
                        .flat_map(|it| it.read(kind.inspect))
                        .collect(),
                )
            });
            self.spot(Kind::Command, Some(seat)).values("", lists)
        })
    }

    fn states(&self) -> Option<Divergence> {
        self.states_at(self.0[0].tick())
    }

    /// Compares what each peer wrote down for `tick`, or else what its inputs lead to.
    fn states_at(&self, tick: Tick) -> Option<Divergence> {
        let recorded = self.0.each_ref().map(|rerun| {
            let (_, bytes) = (rerun.replay.recorded_state(tick)).filter(|(at, _)| *at == tick)?;
            (rerun.rules.decode_state)(&bytes)
        });
        let [ours, theirs] = [0, 1].map(|side| {
            let reached = Some(&self.0[side]).filter(|rerun| rerun.tick() == tick);
            (recorded[side].as_deref()).or(reached.map(|rerun| rerun.timeline.confirmed()))
        });
        Spot(Kind::State, tick, None).fields([ours?, theirs?])
    }

    /// A peer that had another state than its inputs lead to shows which in its next keyframe, or
    /// in its report.
    fn explain_failure(&mut self) -> Option<Divergence> {
        let spot = self.spot(Kind::State, None);
        let digests = self.0.each_ref().map(|rerun| match rerun.has_failed() {
            true => rerun.recorded_digest().inspect(),
            false => rerun.timeline.digest().inspect(),
        });
        let failed = self.0.iter().filter(|rerun| rerun.has_failed());
        let witness = failed
            .filter_map(|rerun| Some(rerun.replay.recorded_state(rerun.tick())?.0))
            .min();
        let field = witness.and_then(|tick| {
            for rerun in &mut self.0 {
                // One that doesn't get there has no state to compare, which `states_at` sees.
                let _ = rerun.skip_to(tick, drop);
            }
            self.states_at(tick)
        });
        field.or_else(|| spot.values("", digests))
    }
}
