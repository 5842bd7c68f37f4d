//! Food, and where it appears.

use samestep_core::{Rng, State, Step};

use super::grid::CellSet;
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

impl Food {
    /// Any fruit.
    pub(crate) fn at(cell: Cell, rng: &mut Rng) -> Self {
        let fruit = FRUITS[rng.below(FRUITS.len() as u32) as usize];
        Self { cell, fruit }
    }

    /// Any fruit on any of the `free` cells.
    pub(crate) fn among<const SIDE: usize>(free: &CellSet<SIDE>, rng: &mut Rng) -> Option<Self> {
        Some(Self::at(free.nth(rng.below(free.count()))?, rng))
    }
}

impl Snake {
    pub(super) fn serve_food(&mut self, step: &mut Step<'_, Self>) {
        for _ in self.food.len()..self.food_wanted.into() {
            let free = (self.open_cells()).without(self.food.iter().map(|food| food.cell));
            let Some(food) = Food::among(&free, &mut self.rng) else {
                return;
            };
            if self.food.push(food).is_ok() {
                step.emit(Event::FoodAppeared { food });
            }
        }
    }
}
