//! Works out an epoch's last inputs from the reports of those who stay.

use samestep_core::Tick;

use super::log::Segment;
use super::report::OpenReport;
use super::span::Span;
use crate::digest::Digest;
use crate::rows::{EMPTY_ROW, HANDS_OFF, Row};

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
pub(super) fn merge(segment: &Segment, reports: &[&OpenReport]) -> Option<Span> {
    let is_supported = |anchor: &&&OpenReport| {
        let supporters = (reports.iter()).filter(|report| report.ticks.leads_to(&anchor.ticks));
        2 * supporters.count() > reports.len()
    };
    let anchor = (reports.iter().filter(is_supported)).max_by_key(|report| report.ticks.start())?;
    let mut merged = anchor.ticks.fork(anchor.ticks.start())?;
    let longest = reports.iter().map(|report| report.ticks.end()).max()?;
    let end = (reports.iter().map(|report| report.sent_end())).fold(longest, Tick::min);
    while merged.end() < end && segment.epoch.round > 0 {
        merged.push(&row_at(merged.end(), segment, reports), Digest::default());
    }
    Some(merged)
}

fn row_at(tick: Tick, segment: &Segment, reports: &[&OpenReport]) -> Row {
    let logged: Vec<Row> = (reports.iter().filter_map(|report| report.ticks.row(tick))).collect();
    let mut row = EMPTY_ROW;
    let own_rows: Vec<_> = (reports.iter())
        .filter_map(|report| Some((report.signed.signer, report.own_row(tick)?)))
        .collect();
    for (seat, occupant) in segment.epoch.occupants() {
        row[seat] = match own_rows
            .iter()
            .find(|(signer, _)| *signer == occupant.owner)
        {
            _ if tick < occupant.first_input => HANDS_OFF,
            Some((_, own)) => own[seat],
            None => {
                plurality(logged.iter().map(|row| row[seat])).map_or(HANDS_OFF, |(most, _)| most)
            }
        };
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
