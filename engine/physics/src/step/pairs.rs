//! Finds the new neighbours of shapes that have moved or woken.

use alloc::vec::Vec;

use crate::contact::Contact;
use crate::limits::{MAX_CONTACTS, MAX_FINDS};
use crate::store::Store;
use crate::tree::Marks;

#[derive(Default)]
pub struct Pairs {
    found: Vec<u16>,
    fresh: Vec<Contact>,
    /// How many more shapes this step may find.
    budget: usize,
}

impl Pairs {
    pub fn reset(&mut self) {
        self.fresh.clear();
        self.budget = MAX_FINDS;
    }

    /// A body whose resting contact is found wakes, and is searched in its turn.
    pub fn search(&mut self, store: &mut Store) {
        let (graph, mut done) = (store.graph(), 0);
        while let Some(&shape) = store.moved.get(done)
            && self.budget > 0
            && self.fresh.len() < 2 * MAX_CONTACTS
        {
            done += 1;
            let record = &mut store.shapes[shape];
            *record.is_moved = false;
            let (body, bounds, mask) = (record.body, record.bounds, record.material.mask);
            if !*store.bodies[body].is_awake {
                continue;
            }
            self.found.clear();
            (store.tree).search(
                |theirs, marks| theirs.overlaps(bounds) & (marks & Marks::from(mask) != 0),
                |other| self.found.push(other),
            );
            self.budget = self.budget.saturating_sub(self.found.len());
            self.found.retain(|&other| {
                store.may_meet([shape, other], &graph)
                    && store.find_contact(&Contact::between(shape, other)).is_err()
            });
            self.found.sort_unstable();
            for &other in &self.found {
                let blank = Contact::between(shape, other);
                let resting = store.take_resting(blank.shapes);
                if resting.is_some() && !store.has_sensor(blank.shapes) {
                    store.wake_if_dynamic(store.shapes[other].body);
                }
                self.fresh.push(resting.unwrap_or(blank));
            }
        }
        store.moved.drain(..done);
    }

    /// Adds what was found to the store's contacts, as far as there is room.
    pub fn merge(&mut self, store: &mut Store) {
        // A pair may be found from both ends, and then only one has what it rested with.
        self.fresh.sort_unstable_by_key(|contact| {
            (contact.key(), !contact.is_touching, contact.impulses)
        });
        self.fresh.dedup_by_key(|contact| contact.key());
        let mut old = store.contacts.len();
        self.fresh.truncate(MAX_CONTACTS - old);
        _ = store.contacts.extend_from_slice(&self.fresh);
        while let Some(contact) = self.fresh.pop() {
            let place = store.contacts[..old].partition_point(|other| other.key() < contact.key());
            store
                .contacts
                .copy_within(place..old, place + self.fresh.len() + 1);
            store.contacts[place + self.fresh.len()] = contact;
            old = place;
        }
    }
}
