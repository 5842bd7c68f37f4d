//! Reads and checks a replay's chunks, without the game's rules.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use samestep_core::Tick;

use super::ReplayError;
use super::cursor::{Cursor, Entry};
use super::format::{ChunkReader, Header, Keyframe, Layouts, MAX_FILE_BYTES};
use crate::rows::Row;
use crate::seating::Seating;
use crate::system::replace_private;
use crate::timeline::Snapshot;
use crate::{ChatLine, Desync, GameInfo, Outcome, Player};

/// What a replay says about itself. [`Replay::verify`] shows whether it is true.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The rules that it needs.
    pub game: GameInfo,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The round's seed.
    pub seed: u64,
    /// Above 0 if it was recorded by a peer that came in mid-round.
    pub first_tick: Tick,
    /// Where its inputs end.
    pub last_tick: Tick,
    /// The tick on which the round would end at the latest.
    pub tick_limit: Tick,
    /// The last holder of each seat that had one.
    pub players: Vec<Player>,
    /// `None` if the recording stops before the round's end.
    pub outcome: Option<Outcome>,
    /// What differed, if this is a [desync report](crate::Options::report_folder).
    pub desync: Option<Desync>,
    /// How many [keyframes](crate::Options::keyframes) it holds.
    pub keyframes: usize,
    /// Whether the file ends in zeros, as after a power cut. It counts up to those.
    pub has_damaged_end: bool,
    /// Whether it is a [saved match](crate::Session::save), which later rules can resume too.
    pub is_saved_match: bool,
}

/// A replay whose chunks have been checked. Cloning it is cheap.
///
/// ```
#[doc = include_str!("../doc_game.txt")]
/// # use samestep::{Options, Phase, Room, Session, Tick};
/// use samestep::replay::{Playback, Replay};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("round.replay");
/// # let (room, mut now) = (Room::new(()).tick_limit(100), std::time::Duration::ZERO);
/// # let mut session = Session::<MyGame>::local(room, Options::new().record(&path))?;
/// # while session.phase() != Phase::Closed {
/// #     now += std::time::Duration::from_millis(16);
/// #     session.update(now, |_| 1)?;
/// # }
///
/// let replay = Replay::open(path)?;
/// assert!(replay.verify::<MyGame>()?.is_complete);
///
/// let mut playback = Playback::<MyGame>::new(&replay)?;
/// playback.seek(Tick(50))?;
/// assert_eq!(playback.view().tick(), Tick(50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Replay(Arc<Contents>);

struct Contents {
    bytes: Vec<u8>,
    header: Header,
    start: Cursor,
    /// The places just before the keyframes, in order.
    keyframes: Vec<Cursor>,
    /// The place just before a report's findings.
    findings: Option<Cursor>,
    layouts: Option<Layouts>,
    info: Info,
}

impl Replay {
    /// Reads a file of up to 1 GiB.
    ///
    /// # Errors
    ///
    /// If it can't be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        let mut file = File::open(path)?;
        let mut bytes = Vec::new();
        // Another kind of file is refused by its first bytes, however long it is.
        file.by_ref().take(64).read_to_end(&mut bytes)?;
        ChunkReader::new(&bytes)?;
        if file.metadata()?.len() > MAX_FILE_BYTES {
            return Err(ReplayError::TooLarge);
        }
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(bytes)
    }

    /// Checks every chunk. A replay that is cut short, or ends in zeros, counts up to its last whole chunk.
    ///
    /// # Errors
    ///
    /// If the bytes are no replay, are of a newer format, or have changed.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ReplayError> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let (header, start) = Cursor::after_header(&bytes)?;
        let (mut cursor, mut holders, mut outcome) = (start, Seating::default(), None);
        let mut layouts = None;
        let (mut before, mut keyframes, mut report) = (start, Vec::new(), None);
        while let Some(entry) = cursor.next(&bytes, |_| {})? {
            match entry {
                Entry::Seating(seating) => {
                    (seating.iter())
                        .for_each(|(seat, holder)| holders[seat] = Some(holder.clone()));
                }
                Entry::Outcome(recorded) => outcome = Some(recorded),
                Entry::Keyframe(_) => keyframes.push(before),
                Entry::Desync(findings) => report = Some((before, findings.desync())),
                Entry::Layouts(found) => layouts = Some(found),
                Entry::Ticks(_) | Entry::Chat(_) => {}
            }
            before = cursor;
        }
        let (findings, desync) = report.unzip();
        // They describe the header's state, which is of no use once ticks have followed it.
        let layouts =
            layouts.filter(|_| header.snapshot.is_some() && cursor.tick() == start.tick());
        let info = Info {
            game: header.game.info(),
            tick_rate: header.tick_rate,
            seed: header.seed,
            first_tick: start.tick(),
            last_tick: cursor.tick(),
            tick_limit: header.tick_limit,
            players: Player::list(&holders),
            outcome,
            desync,
            keyframes: keyframes.len(),
            has_damaged_end: cursor.is_at_blank_end(&bytes),
            is_saved_match: layouts.is_some(),
        };
        Ok(Self(Arc::new(Contents {
            bytes,
            header,
            start,
            keyframes,
            findings,
            layouts,
            info,
        })))
    }

    /// What the replay says about itself.
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    /// What its players said to all, in order.
    pub fn chat(&self) -> impl Iterator<Item = ChatLine> {
        let mut cursor = self.start();
        let entries = std::iter::from_fn(move || {
            Some((self.next(&mut cursor, |_| {}).ok()??, cursor.tick()))
        });
        entries.filter_map(|(entry, tick)| match entry {
            Entry::Chat(said) => Some(said.line(tick)),
            _ => None,
        })
    }

    /// The file's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// Writes it to `path`, in place of any file there. Whenever the machine stops, the old file or
    /// the new one is there in whole.
    ///
    /// # Errors
    ///
    /// If it can't be written.
    pub fn write(&self, path: impl AsRef<Path>) -> std::io::Result<()> {
        replace_private(path.as_ref(), &self.0.bytes)
    }

    pub(super) fn layouts(&self) -> Option<&Layouts> {
        self.0.layouts.as_ref()
    }

    /// Who sits where at its end.
    pub(super) fn last_seating(&self) -> Result<Seating, ReplayError> {
        let mut cursor = self.start();
        while self.next(&mut cursor, |_| {})?.is_some() {}
        self.seating(&cursor)
    }

    pub(crate) fn header(&self) -> &Header {
        &self.0.header
    }

    pub(super) fn start(&self) -> Cursor {
        self.0.start
    }

    /// The place just before the last keyframe that is not after `tick`.
    pub(super) fn keyframe_until(&self, tick: Tick) -> Option<Cursor> {
        let keyframes = &self.0.keyframes;
        keyframes[..keyframes.partition_point(|place| place.tick() <= tick)]
            .last()
            .copied()
    }

    /// The first state from `tick` on that the recording peer itself wrote down, encoded.
    pub(super) fn recorded_state(&self, tick: Tick) -> Option<(Tick, Vec<u8>)> {
        let mut places = self.0.keyframes.iter().chain(&self.0.findings).copied();
        let mut place = places.find(|place| place.tick() >= tick)?;
        match self.next(&mut place, |_| {}).ok()?? {
            Entry::Keyframe(keyframe) => self
                .snapshot(keyframe)
                .map(|it| (it.tick, it.state.to_vec())),
            Entry::Desync(findings) => Some((findings.tick, findings.ours.to_vec())),
            _ => None,
        }
    }

    /// The whole state of one of this replay's keyframes.
    pub(super) fn snapshot(&self, keyframe: Keyframe) -> Option<Snapshot> {
        Some(Snapshot {
            tick: keyframe.tick,
            digest: keyframe.digest,
            state: keyframe.state.apply(&self.0.bytes)?,
        })
    }

    /// Who sits where at `cursor`.
    pub(super) fn seating(&self, cursor: &Cursor) -> Result<Seating, ReplayError> {
        cursor.seating(&self.0.bytes)
    }

    pub(super) fn next(
        &self,
        cursor: &mut Cursor,
        each_row: impl FnMut(&Row),
    ) -> Result<Option<Entry>, ReplayError> {
        cursor.next(&self.0.bytes, each_row)
    }
}
