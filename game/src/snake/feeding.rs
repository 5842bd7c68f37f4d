//! Food, and where it appears.

use samestep_core::{State, Step};

use super::{Cell, Event, Snake};

/// A piece of food. It stays on its cell until it is eaten.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Food {
    /// Where it lies.
    pub cell: Cell,
    /// What it looks like.
    pub fruit: Fruit,
}

/// The look of a piece of food. Each adds one segment.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fruit {
    /// Round and red.
    Apple,
    /// Oval and yellow.
    Lemon,
    /// A purple bunch.
    Grapes,
    /// Large, with green stripes.
    Melon,
}

const FRUITS: [Fruit; 4] = [Fruit::Apple, Fruit::Lemon, Fruit::Grapes, Fruit::Melon];

impl Snake {
    pub(super) fn serve_food(&mut self, step: &mut Step<'_, Self>) {
        for _ in self.food.len()..self.food_wanted.into() {
            let free = (self.open_cells()).without(self.food.iter().map(|food| food.cell));
            let Some(cell) = free.iter().nth(self.rng.below(free.count()) as usize) else {
                return;
            };
            let fruit = FRUITS[self.rng.below(FRUITS.len() as u32) as usize];
            let food = Food { cell, fruit };
            if self.food.push(food).is_ok() {
                step.emit(Event::FoodAppeared { food });
            }
        }
    }
}
