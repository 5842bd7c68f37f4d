//! Puts bodies to sleep, together with all that they touch or are joined to.

use alloc::vec::Vec;

use super::stage::Actor;
use crate::store::Store;

#[derive(Default)]
pub struct Islands {
    /// The bodies of each constraint, by their index in the solver.
    pub links: Vec<[u16; 2]>,
    /// Each body's leads to the one that stands for its island.
    parents: Vec<u16>,
}

impl Islands {
    fn root(&mut self, index: u16) -> usize {
        let mut index = usize::from(index);
        while usize::from(self.parents[index]) != index {
            self.parents[index] = self.parents[usize::from(self.parents[index])];
            index = self.parents[index].into();
        }
        index
    }

    /// Returns whether any body fell asleep.
    pub fn sleep(&mut self, store: &mut Store, actors: &mut [Actor]) -> bool {
        if !actors.iter().any(|actor| actor.is_drowsy) {
            return false;
        }
        actors[0].is_drowsy = true;
        self.parents.clear();
        self.parents.extend(0..actors.len() as u16);
        for link in 0..self.links.len() {
            let [a, b] = self.links[link].map(|index| self.root(index));
            let is_drowsy = actors[a].is_drowsy && actors[b].is_drowsy;
            for root in [a, b] {
                actors[root].is_drowsy &= is_drowsy || !actors[root].side.yields();
            }
            // What can't be pushed passes nothing on, so it joins no islands.
            if actors[a].side.yields() && actors[b].side.yields() {
                self.parents[a.max(b)] = a.min(b) as u16;
            }
        }
        let awake = store.awake.len();
        for index in 1..actors.len() {
            if actors[self.root(index as u16)].is_drowsy {
                let record = &mut store.bodies[actors[index].body];
                (*record.is_awake, record.speeds, record.still_ticks) = (false, [0; 3], 0);
            }
        }
        store.awake.retain(|&body| *store.bodies[body].is_awake);
        store.awake.len() < awake
    }
}

/// Takes the contacts of which neither body is awake out of the step's way.
pub fn rest_contacts(store: &mut Store) {
    let mut contacts = core::mem::take(&mut store.contacts);
    contacts.retain(|contact| {
        let is_awake = contact
            .shapes
            .iter()
            .any(|&shape| *store.bodies[store.shapes[shape].body].is_awake);
        is_awake || contact.is_touching && !store.lay_to_rest(*contact)
    });
    store.contacts = contacts;
}
