//! What has happened in a session.

use std::ffi::{c_char, c_void};
use std::fmt::Write;

use samestep::{Desync, EventStatus, Notice, RosterChange, Seat};

use super::handle::{self, Held, Lent, SamestepSession};
use super::pointers::{Growing, Out, c_text};
use super::status::{SAMESTEP_NONE, SAMESTEP_OK, SamestepStatus};
use crate::driver::News;

/// What a notice is about, and which of its members are set. Ignore a kind that you don't know.
pub type SamestepNoticeKind = u32;
/// This peer began to play or watch a round: `round`, `tick`, and its first `seat`.
pub const SAMESTEP_NOTICE_STARTED: SamestepNoticeKind = 1;
/// A round is over, the same for everyone: `round`, `tick`, `checksum`, `scores`.
pub const SAMESTEP_NOTICE_FINISHED: SamestepNoticeKind = 2;
/// An event happened on a predicted tick, and will be confirmed or cancelled, once: `tick`, `data`,
/// `event_id`, `is_new`.
pub const SAMESTEP_NOTICE_EVENT_PREDICTED: SamestepNoticeKind = 3;
/// An event really happened: the same members.
pub const SAMESTEP_NOTICE_EVENT_CONFIRMED: SamestepNoticeKind = 4;
/// A predicted event didn't happen: the same members.
pub const SAMESTEP_NOTICE_EVENT_CANCELLED: SamestepNoticeKind = 5;
/// A new player took `seat` on `tick`.
pub const SAMESTEP_NOTICE_JOINED: SamestepNoticeKind = 6;
/// The player in `seat` left for good on `tick`.
pub const SAMESTEP_NOTICE_LEFT: SamestepNoticeKind = 7;
/// The player in `seat` went silent on `tick`. The seat is kept until the next round.
pub const SAMESTEP_NOTICE_AWAY: SamestepNoticeKind = 8;
/// The player in `seat` returned on `tick`.
pub const SAMESTEP_NOTICE_BACK: SamestepNoticeKind = 9;
/// The others went on without this peer. It asks for its seat back by itself.
pub const SAMESTEP_NOTICE_DROPPED: SamestepNoticeKind = 10;
/// The others stayed out of reach, and the peers here go on as a match of their own.
pub const SAMESTEP_NOTICE_SPLIT: SamestepNoticeKind = 11;
/// States differed on `tick`, first for `seat`, and are repaired. `text` has a line for each field,
/// and one for the report's file.
pub const SAMESTEP_NOTICE_DESYNC: SamestepNoticeKind = 12;
/// A command of `seat` didn't get through: `data`, `may_have_counted`.
pub const SAMESTEP_NOTICE_COMMAND_RETURNED: SamestepNoticeKind = 13;
/// The round is being recorded to the file in `text`.
pub const SAMESTEP_NOTICE_RECORDING: SamestepNoticeKind = 14;
/// A recording, a report or the token can't be written, as `text` says. The session goes on.
pub const SAMESTEP_NOTICE_FILE_FAILED: SamestepNoticeKind = 15;

/// Something that has happened. Its pointers are valid until the next `samestep_next_notice`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamestepNotice {
    pub struct_size: usize,
    pub kind: SamestepNoticeKind,
    /// Counts from 1.
    pub round: u32,
    pub tick: u32,
    /// -1 for none.
    pub seat: i32,
    /// XXH3-64 of the last state's bytes.
    pub checksum: u64,
    /// The same in each notice of one event.
    pub event_id: u64,
    /// Never NULL.
    pub text: *const c_char,
    /// The event or the command.
    pub data: *const c_void,
    pub data_size: usize,
    /// By seat, with 0 for an empty one.
    pub scores: *const i32,
    /// Whether this is the event's first notice: the time to play its sound.
    pub is_new: bool,
    /// Whether the command was under way when the session closed, so that others may have applied it.
    pub may_have_counted: bool,
}

// SAFETY: numbers and pointers, after its size.
unsafe impl Growing for SamestepNotice {
    const NAME: &'static str = "SamestepNotice";
}

/// Takes the oldest notice, or returns `SAMESTEP_NONE`. The newest 65,536 are kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samestep_next_notice(
    session: *mut SamestepSession,
    notice: *mut SamestepNotice,
) -> SamestepStatus {
    let take = |held: &mut Held| {
        // SAFETY: the header's contract.
        let out = unsafe { Out::new(notice) }?;
        while let Some(news) = held.driver.next_news() {
            if let Some(notice) = translate(news, &mut held.lent) {
                out.write(notice);
                return Ok(SAMESTEP_OK);
            }
        }
        Ok(SAMESTEP_NONE)
    };
    // SAFETY: the header's contract.
    unsafe { handle::with(session, take) }
}

pub(super) fn describe(desync: &Desync) -> String {
    let mut text = desync.to_string();
    for field in desync.fields.iter().skip(1) {
        let _ = write!(text, "\n{field}");
    }
    if let Some(report) = &desync.report {
        let _ = write!(text, "\nthe report is {}", report.display());
    }
    text
}

fn number(seat: Option<Seat>) -> i32 {
    seat.map_or(-1, |seat| seat.number().into())
}

impl SamestepNotice {
    fn set_text(&mut self, text: &str, lent: &mut Lent) {
        lent.notice_text = c_text(text);
        self.text = lent.notice_text.as_ptr();
    }

    fn set_data(&mut self, data: &[u8], lent: &mut Lent) {
        lent.notice_data.assign(data);
        (self.data, self.data_size) = (lent.notice_data.bytes().as_ptr().cast(), data.len());
    }
}

/// `None` for what C has no use for, such as the answer to a request that it can't make.
fn translate(news: News, lent: &mut Lent) -> Option<SamestepNotice> {
    let mut out = SamestepNotice {
        seat: -1,
        text: c"".as_ptr(),
        ..Growing::zeroed()
    };
    let notice = match news {
        News::Notice(notice) => notice,
        News::Returned(returned) => {
            out.kind = SAMESTEP_NOTICE_COMMAND_RETURNED;
            out.seat = number(Some(returned.player.seat));
            out.may_have_counted = returned.may_have_counted;
            out.set_data(&returned.command, lent);
            return Some(out);
        }
    };
    out.kind = match notice {
        Notice::Started {
            round, tick, seat, ..
        } => {
            (out.round, out.tick, out.seat) = (round, tick.0, number(seat));
            SAMESTEP_NOTICE_STARTED
        }
        Notice::Finished(result) => {
            let outcome = result.outcome;
            lent.scores = outcome.scores.map(Option::unwrap_or_default);
            (out.round, out.tick) = (result.round, outcome.ticks.0);
            (out.checksum, out.scores) = (outcome.checksum, lent.scores.as_ptr());
            SAMESTEP_NOTICE_FINISHED
        }
        Notice::Event(event) => {
            (out.tick, out.event_id, out.is_new) = (event.tick.0, event.id.to_bits(), event.is_new);
            out.set_data(event.value.bytes(), lent);
            match event.status {
                EventStatus::Predicted => SAMESTEP_NOTICE_EVENT_PREDICTED,
                EventStatus::Confirmed => SAMESTEP_NOTICE_EVENT_CONFIRMED,
                EventStatus::Cancelled => SAMESTEP_NOTICE_EVENT_CANCELLED,
            }
        }
        Notice::Roster {
            tick, seat, change, ..
        } => {
            (out.tick, out.seat) = (tick.0, number(Some(seat)));
            match change {
                RosterChange::Joined => SAMESTEP_NOTICE_JOINED,
                RosterChange::Left => SAMESTEP_NOTICE_LEFT,
                RosterChange::Away => SAMESTEP_NOTICE_AWAY,
                RosterChange::Back => SAMESTEP_NOTICE_BACK,
                _ => return None,
            }
        }
        Notice::Dropped => SAMESTEP_NOTICE_DROPPED,
        Notice::Split => SAMESTEP_NOTICE_SPLIT,
        Notice::Desync(desync) => {
            (out.tick, out.seat) = (desync.tick.0, number(desync.seats.first().copied()));
            out.set_text(&describe(&desync), lent);
            SAMESTEP_NOTICE_DESYNC
        }
        Notice::Recording(path) => {
            out.set_text(&path.to_string_lossy(), lent);
            SAMESTEP_NOTICE_RECORDING
        }
        Notice::RecordingFailed(cause)
        | Notice::ReportFailed(cause)
        | Notice::SeatTokenFailed(cause) => {
            out.set_text(&cause, lent);
            SAMESTEP_NOTICE_FILE_FAILED
        }
        _ => return None,
    };
    Some(out)
}
