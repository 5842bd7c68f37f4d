//! Works out an epoch's last inputs from the reports of those who stay.

use samestep_core::{Tick, WideSeat};

use super::epoch::Config;
use super::log::Segment;
use super::ranks::MAX_MEMBERS;
use super::report::OpenReport;
use super::span::Span;
use crate::digest::Digest;
use crate::rows::{CommandRate, EMPTY_ROW, HANDS_OFF, Parcel, Row, Spent, cost};
use crate::seats::SeatMap;

/// More than an honest member has unstable and under way together.
const MAX_MEMBER_COMMAND_BYTES: usize = 3 << 20;

/// The value that comes most often, and how often. Of equals the first wins.
pub(super) fn plurality<T: PartialEq>(
    values: impl DoubleEndedIterator<Item = T> + Clone,
) -> Option<(T, usize)> {
    let count = |value: &T| values.clone().filter(|other| other == value).count();
    let counted = values.clone().rev().map(|value| (count(&value), value));
    counted
        .max_by_key(|&(count, _)| count)
        .map(|(count, value)| (value, count))
}

/// The inputs from the newest anchor that most `reports` lead to, up to the end of the longest log.
///
/// An honest anchor is on every honest log, so honest members speak for all ticks after that one.
/// A member that stays decides its own inputs, and those of a removed one go by plurality.
pub(super) fn merge(segment: &Segment, reports: &[&OpenReport], config: &Config) -> Option<Span> {
    let is_supported = |anchor: &&&OpenReport| {
        let supporters = (reports.iter()).filter(|report| report.ticks.leads_to(&anchor.ticks));
        2 * supporters.count() > reports.len()
    };
    let anchor = (reports.iter().filter(is_supported)).max_by_key(|report| report.ticks.start())?;
    let mut merged = anchor.ticks.fork(anchor.ticks.start())?;
    let longest = reports.iter().map(|report| report.ticks.end()).max()?;
    let end = (reports.iter().map(|report| report.sent_end())).fold(longest, Tick::min);
    let mut allowances = Allowances {
        rate: config.commands,
        seats: SeatMap::default(),
        members: [0; MAX_MEMBERS],
    };
    let has_ticks = segment.epoch.round > 0 && !segment.epoch.arrangement.is_paused();
    while merged.end() < end && has_ticks {
        let row = row_at(merged.end(), segment, reports, &mut allowances);
        merged.push(&row, Digest::default());
    }
    Some(merged)
}

/// Leaves out the commands that no honest member would have sent, or taken from a packet.
struct Allowances {
    rate: Option<CommandRate>,
    seats: SeatMap<Spent>,
    /// By rank, the cost of all so far.
    members: [usize; MAX_MEMBERS],
}

impl Allowances {
    fn admit(
        &mut self,
        (seat, tick): (WideSeat, Tick),
        parcel: &Parcel,
        segment: &Segment,
        row: &mut Row,
    ) {
        let rank = (segment.members().iter()).find(|&rank| segment.seats_of(rank).contains(seat));
        let (Some(rate), Some(rank)) = (self.rate, rank) else {
            return;
        };
        let beside =
            (row.commands.iter()).filter(|(other, _)| segment.seats_of(rank).contains(*other));
        let spent = self.seats[seat].get_or_insert_default();
        if self.members[rank] < MAX_MEMBER_COMMAND_BYTES
            && rate.admits(spent, (tick, parcel), beside.map(|(_, parcel)| parcel))
        {
            self.members[rank] += cost(parcel);
            row.add_parcel(seat, parcel.clone());
        }
    }
}

fn row_at(
    tick: Tick,
    segment: &Segment,
    reports: &[&OpenReport],
    allowances: &mut Allowances,
) -> Row {
    let logged: Vec<Row> = (reports.iter().filter_map(|report| report.ticks.row(tick))).collect();
    let mut row = EMPTY_ROW;
    let own_rows: Vec<_> = (reports.iter())
        .filter_map(|report| Some((report.signed.signer, report.own_row(tick)?)))
        .collect();
    for (seat, occupant) in segment.epoch.occupants() {
        let (input, parcel) = match own_rows
            .iter()
            .find(|(signer, _)| *signer == occupant.owner)
        {
            _ if tick < occupant.first_input => (HANDS_OFF, None),
            Some((_, own)) => own.of_seat(seat),
            None => plurality(logged.iter().map(|row| row.of_seat(seat)))
                .map_or((HANDS_OFF, None), |(most, _)| most),
        };
        row[seat] = input;
        if let Some(parcel) = parcel {
            allowances.admit((seat, tick), parcel, segment, &mut row);
        }
    }
    row
}

/// `merged`, extended back to the anchor of `own`. `None` if no report shows how our stable inputs
/// lead there.
pub(super) fn from_own_anchor(
    merged: &Span,
    own: &OpenReport,
    reports: &[&OpenReport],
) -> Option<Span> {
    let through = |other: &OpenReport| {
        let mut ticks = own.ticks.fork(own.ticks.start())?;
        ticks.extend_from(&own.ticks, other.ticks.start().min(merged.start()));
        ticks.extend_from(&other.ticks, merged.start());
        ticks.extend_from(merged, merged.end());
        let end = (ticks.end(), ticks.last_mark().inputs);
        (end == (merged.end(), merged.last_mark().inputs)).then_some(ticks)
    };
    through(own).or_else(|| reports.iter().find_map(|other| through(other)))
}
