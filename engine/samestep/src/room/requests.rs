//! The changes that this peer has asked the room for. The first stands in its profile until an epoch
//! answers it.

use std::collections::VecDeque;
use std::time::Duration;

use super::history::History;
use super::mesh::Mesh;
use super::output::Output;
use crate::agreement::{Asked, Change};
use crate::identity::PeerId;
use crate::{Notice, Refusal};

const MAX_WAITING: usize = 256;
/// Longer than a cut takes that has to get past a silent member in the lobby.
const PATIENCE: Duration = Duration::from_secs(12);

#[derive(Default)]
pub(crate) struct Requests {
    waiting: VecDeque<Change>,
    serial: u32,
    /// Under which id we asked for the first, and when.
    asked: Option<(PeerId, Duration)>,
}

impl Requests {
    /// One that comes behind others is checked when its turn has come.
    pub fn ask(
        &mut self,
        change: Change,
        history: &History,
        mesh: &mut Mesh,
    ) -> Result<(), Refusal> {
        if self.waiting.len() == MAX_WAITING {
            return Err(Refusal::new("too many changes are waiting"));
        }
        if self.waiting.is_empty() {
            history
                .allows(history.owner.id, &change)
                .map_err(Refusal::new)?;
            self.put_forward(&change, history, mesh);
        }
        self.waiting.push_back(change);
        Ok(())
    }

    fn put_forward(&mut self, change: &Change, history: &History, mesh: &mut Mesh) {
        self.serial += 1;
        self.asked = Some((history.owner.id, history.now));
        mesh.profile_mut().asked = Some(Asked {
            serial: self.serial,
            change: change.clone(),
        });
    }

    pub fn update(&mut self, history: &History, mesh: &mut Mesh, out: &mut Output) {
        while let (Some(change), Some((id, since))) = (self.waiting.front(), self.asked) {
            let objection = match history.allows(id, change) {
                _ if history
                    .log
                    .last()
                    .epoch
                    .arrangement
                    .has_answered(id, self.serial) =>
                {
                    None
                }
                Err(objection) => Some(objection),
                Ok(()) if history.now >= since + PATIENCE => {
                    Some("the room didn't agree to that in time")
                }
                Ok(()) => return,
            };
            match (objection, change) {
                (Some(objection), _) => out.notices.push(Notice::Refused(Refusal::new(objection))),
                // What we would come back with, if we lost our seats.
                (None, Change::Rename(player, name)) => {
                    (mesh.player_mut(*player).into_iter()).for_each(|it| it.name = name.clone())
                }
                (None, Change::Profile(player, bytes)) => {
                    (mesh.player_mut(*player).into_iter()).for_each(|it| it.profile = bytes.clone())
                }
                (None, _) => {}
            }
            self.waiting.pop_front();
            (self.asked, mesh.profile_mut().asked) = (None, None);
            if let Some(next) = self.waiting.front().cloned() {
                self.put_forward(&next, history, mesh);
            }
        }
    }
}
