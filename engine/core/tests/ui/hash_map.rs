use std::collections::HashMap;

use samestep_core::State;

#[derive(State)]
struct World {
    score: u32,
    owners: HashMap<u32, u8>,
}

fn main() {}
