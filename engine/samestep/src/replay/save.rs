//! Saved matches: replays without ticks, which also say where their fields lie.

use std::sync::Arc;

use samestep_core::__private::{Bytes, Kind, Stored, describe};
use samestep_core::{Game, OldSave, SetupError, Tick, to_bytes};

use super::format::{Format, Header, Layouts};
use super::{Draft, Replay, ReplayError, Rerun};
use crate::Refusal;
use crate::seat_key::SeatKey;
use crate::seating::Seating;
use crate::timeline::{AnySetup, AnyTimeline, Rules, Snapshot};

const TOO_LARGE: &str = "its state takes more than 128 MiB";
const OVER: &str = "the match is over";

/// Where a match goes on from, in this build's encoding.
pub(crate) struct SavedMatch {
    pub snapshot: Snapshot,
    pub seating: Seating,
}

impl SavedMatch {
    /// How many were playing. Each player of a replay without keys is taken for one.
    pub fn peers(&self) -> u8 {
        let mut keys = Vec::new();
        for (_, holder) in self
            .seating
            .iter()
            .filter(|(_, it)| !it.is_bot && !it.is_away)
        {
            if holder.key == SeatKey::default() || !keys.contains(&holder.key) {
                keys.push(holder.key);
            }
        }
        keys.len().max(1) as u8
    }
}

impl Replay {
    /// Saves the confirmed state of `timeline`.
    pub(crate) fn of_match(
        rules: &Rules,
        (timeline, seating): (&dyn AnyTimeline, &Seating),
        (setup, seed, tick_limit): (&[u8], u64, Tick),
    ) -> Result<Self, Refusal> {
        if timeline.is_decided() {
            return Err(Refusal::new(OVER));
        }
        let snapshot = timeline.snapshot().ok_or(Refusal::new(TOO_LARGE))?;
        let description = |layout, bytes| Bytes::new(&describe(layout, bytes)).unwrap_or_default();
        let ([of_state, of_setup], of_profile) =
            ((rules.layouts)(), rules.profile.map(|kind| (kind.layout)()));
        let brought = seating.iter().filter(|(_, it)| !it.profile.is_empty());
        let layouts = Layouts {
            state: description(&of_state, &snapshot.state),
            setup: description(&of_setup, setup),
            profiles: brought
                .filter_map(|(seat, it)| {
                    Some((seat, description(of_profile.as_ref()?, &it.profile)))
                })
                .collect(),
        };
        let header = Header::new(rules, tick_limit, seed, setup, Some(snapshot));
        let mut draft = Draft::new(&(Format::of(rules), header), seating);
        draft.push_layouts(&layouts);
        Self::from_bytes(std::mem::take(draft.bytes()))
            .map_err(|error| Refusal::new(error.to_string()))
    }

    /// The setup, and the match on its last tick.
    pub(crate) fn point_to_resume(
        &self,
        rules: &'static Rules,
        migrate: fn(&OldSave<'_>) -> Result<Migrated, SetupError>,
    ) -> Result<(AnySetup, SavedMatch), ReplayError> {
        let refuse = |cause: &str| ReplayError::NotResumable(cause.to_owned());
        let (header, ours) = (self.header(), (rules.mark)());
        let is_older = header.game != ours
            && header.game.id == ours.id
            && header.game.rules_version <= ours.rules_version;
        let mut seating = self.last_seating()?;
        let (setup, snapshot, is_over) = match (self.layouts(), &header.snapshot) {
            (Some(layouts), Some(old)) if is_older => {
                let Migrated {
                    setup,
                    state,
                    is_over,
                } = migrate_profiles(rules.profile, layouts, &mut seating)
                    .and_then(|()| migrate(&old_save(header, layouts, old)?))
                    .map_err(|error| refuse(&error.to_string()))?;
                let snapshot = state
                    .try_into()
                    .ok()
                    .map(|state| Snapshot { state, ..*old });
                (setup, snapshot, is_over)
            }
            _ => {
                let mut rerun = Rerun::new(rules, self)?;
                rerun.skip_to(self.info().last_tick, drop)?;
                (
                    rerun.setup,
                    rerun.timeline.snapshot(),
                    rerun.timeline.is_decided(),
                )
            }
        };
        if is_over {
            return Err(refuse(OVER));
        }
        if let Some((seat, _)) = seating
            .iter()
            .find(|(seat, _)| seat.number() >= rules.seats())
        {
            return Err(refuse(&format!("the game has no seat {seat} any more")));
        }
        let snapshot = snapshot.ok_or_else(|| refuse(TOO_LARGE))?;
        Ok((setup, SavedMatch { snapshot, seating }))
    }
}

fn old_save<'a>(
    header: &'a Header,
    layouts: &'a Layouts,
    saved: &'a Snapshot,
) -> Result<OldSave<'a>, SetupError> {
    Ok(OldSave {
        rules_version: header.game.rules_version,
        state: Stored::new("state", &layouts.state, &saved.state)?,
        setup: Stored::new("setup", &layouts.setup, &header.setup)?,
    })
}

/// A save of older rules, as this build has it.
pub(crate) struct Migrated {
    setup: AnySetup,
    state: Vec<u8>,
    is_over: bool,
}

pub(crate) fn migrate<G: Game>(old: &OldSave<'_>) -> Result<Migrated, SetupError> {
    let (mut setup, mut state): (G::Setup, G) = (old.setup("")?, old.state("")?);
    state.migrate(&mut setup, old)?;
    Ok(Migrated {
        setup: Arc::new(setup),
        state: to_bytes(&state),
        is_over: state.is_over(),
    })
}

fn migrate_profiles(
    kind: Option<Kind>,
    layouts: &Layouts,
    seating: &mut Seating,
) -> Result<(), SetupError> {
    let layout = kind.map(|kind| (kind.layout)());
    for (seat, description) in layouts.profiles.iter() {
        for holder in seating[seat].iter_mut() {
            let old = Stored::new("profile", description, &holder.profile)?;
            let bytes = layout
                .as_ref()
                .map(|new| old.convert("", new))
                .transpose()?;
            holder.profile = bytes
                .and_then(|bytes| Bytes::new(&bytes))
                .unwrap_or_default();
        }
    }
    Ok(())
}
