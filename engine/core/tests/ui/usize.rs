use samestep_core::State;

#[derive(State)]
struct World {
    score: u32,
    target: usize,
}

fn main() {}
