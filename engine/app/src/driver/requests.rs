//! Carries out a player's requests, and writes the match that was to be saved.

use std::path::Path;

use samestep::Refusal;
use samestep::replay::Replay;
use serde_json::json;

use super::Driver;
use crate::output::{Output, complain};
use crate::platform::note_lost_output;
use crate::request::Request;
use crate::saves;
use crate::storage::DataDir;

impl Driver {
    /// Returns why not, in words for the player.
    pub fn carry_out(&mut self, request: Request) -> Result<(), String> {
        let session = &mut self.session;
        let asked = match request {
            Request::Say(to, text) if to.is_empty() => session.say(&text),
            Request::Say(to, text) => session.whisper(&to, &text),
            Request::Mute(seat, is_muted) => {
                session.set_muted(seat, is_muted);
                Ok(())
            }
            Request::Pause => session.pause(),
            Request::Resume => session.resume(),
            Request::Speed(percent) => session.set_speed(percent),
            Request::Save(path) => {
                return store(session.save(), path.as_deref(), &self.data, self.output);
            }
            Request::Ready(is_ready) => {
                session.set_ready(is_ready);
                Ok(())
            }
            Request::Seat(player, seat) => session.set_seat(player, seat),
            Request::Name(player, name) => session.set_name(player, &name),
            Request::Profile(player, name) => {
                let card = self.title.card();
                session.set_profile(player, &card.encoded_profiles[card.profile_named(&name)?])
            }
            Request::Set(settings) => {
                let setup = self
                    .title
                    .encoded_setup(&settings)
                    .map_err(|it| it.message().to_owned())?;
                session.set_setup(&setup).map(|()| self.settings = settings)
            }
            Request::AddBot if self.title.card().bots.is_none() => {
                return Err("this game has no bot".into());
            }
            Request::AddBot => session.add_bot(),
            Request::Remove(seat) => session.remove_player(seat),
            Request::Lock(is_locked) => session.set_locked(is_locked),
            Request::Leave => {
                self.leave();
                Ok(())
            }
        };
        asked.map_err(|refusal| refusal.to_string())
    }

    /// For `--save`, when a round has ended or has been left.
    pub(super) fn save_as_asked(&mut self) {
        let Some(path) = &self.save_to else { return };
        let save = self.session.save();
        let is_lost = save.is_ok();
        if let Err(cause) = store(save, Some(path), &self.data, self.output) {
            complain("warning", &cause);
            if is_lost {
                note_lost_output(cause);
            }
        }
    }
}

/// Writes `save` to `path`, or else among the replays, and reports that.
pub fn store(
    save: Result<Replay, Refusal>,
    path: Option<&Path>,
    data: &DataDir,
    output: Output,
) -> Result<(), String> {
    let save = save.map_err(|refusal| format!("nothing is saved: {refusal}"))?;
    let path = match path {
        Some(path) => saves::write(&save, path).map(|()| path.to_owned())?,
        None => {
            (data.keep_save(&save)).map_err(|cause| format!("can't save the match: {cause}"))?
        }
    };
    let (path, tick) = (path.display().to_string(), save.info().last_tick);
    output.emit(
        "saved",
        json!({"path": path, "tick": tick.0}),
        format!("saved tick {tick} to {path}"),
    );
    Ok(())
}
