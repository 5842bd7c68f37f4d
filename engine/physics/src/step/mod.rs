//! One step of a world.

mod advance;
mod collide;
mod joints;
mod pairs;
mod sleep;
mod stage;

use fearless_simd::Level;

use crate::solver::Solver;
use crate::store::Store;
use collide::Collisions;
use joints::Joints;
use pairs::Pairs;
use sleep::Islands;
use stage::Stage;

/// A step's working memory. Nothing in it outlives the step but its capacity.
#[derive(Default)]
pub struct Stepper {
    stage: Stage,
    pairs: Pairs,
    collisions: Collisions,
    joints: Joints,
    islands: Islands,
    solver: Solver,
}

impl Stepper {
    pub fn step(&mut self, store: &mut Store, level: Level) {
        store.events.clear();
        _ = store.events.append(&mut store.later_events);
        self.stage.reset(store);
        self.pairs.reset();
        self.solver.reset();
        self.gather(store);
        if collide::wake_sleepers(store, &mut self.stage, &self.solver) {
            self.gather(store);
        }

        let Self {
            stage,
            collisions,
            joints,
            islands,
            solver,
            ..
        } = self;
        for (body, gain) in store.forces.drain(..) {
            if let Some(actor) = stage.actor_of(body).filter(|actor| actor.side.yields()) {
                solver.add_force(actor.side.index, gain);
            }
        }
        solver.begin_constraints();
        islands.links.clear();
        collisions.prepare(store, stage, solver, &mut islands.links);
        joints.prepare(store, stage, solver, &mut islands.links);
        solver.run(level, store.settings.substeps);
        let has_idle_contacts = collisions.finish(store, stage, solver);
        solver.bounce();
        joints.finish(store, stage, solver);
        advance::advance(store, stage, solver);
        if islands.sleep(store, &mut stage.actors) || has_idle_contacts {
            sleep::rest_contacts(store);
        }
    }

    /// Finds the bodies and the pairs of this step. Each may wake more of the other.
    fn gather(&mut self, store: &mut Store) {
        loop {
            self.stage.admit(store, &mut self.solver);
            self.pairs.search(store);
            if self.stage.actors.len() > store.awake.len() {
                return self.pairs.merge(store);
            }
        }
    }
}
