use samestep_core::State;

#[derive(State)]
struct World {
    score: u32,
    speed: f32,
}

fn main() {}
