//! The workload on samestep as a user would first write it: a `List` of structs, and the core's maths.

use samestep::{Circle, Fx, Game, Rect, Rng, SetupError, State, Step, Vec2};

use crate::bullets::{Tag, point};
use crate::workload::{self, BULLET_LIFE, BULLET_SPEED, HEIGHT, HIT_RADIUS, PLAYERS, WIDTH};

#[derive(State, Clone, Copy)]
struct Shot {
    position: Vec2,
    velocity: Vec2,
    ticks_left: u16,
    tag: Tag,
}

/// Its setup is the number of bullets.
#[derive(State)]
pub struct Plain {
    players: [Vec2; PLAYERS],
    hits: [u32; PLAYERS],
    shots: samestep::List<Shot, 1_000_000>,
    rng: Rng,
}

impl Game for Plain {
    const ID: &'static str = "plain";
    const RULES_VERSION: u32 = 1;
    type Setup = u32;
    type Input = [i8; 2];
    type Event = ();

    fn start(_: &u32, seed: u64) -> Result<Self, SetupError> {
        let players = std::array::from_fn(|player| point(workload::start_position(player)));
        Ok(Self {
            players,
            hits: [0; PLAYERS],
            shots: Default::default(),
            rng: Rng::new(seed),
        })
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, input) in step.players() {
            self.players[seat] += point(input.map(i32::from));
        }
        let targets = self
            .players
            .map(|player| Circle::new(player, Fx::from_int(HIT_RADIUS)));
        let field = Rect::new(Vec2::ZERO, point([WIDTH, HEIGHT]));
        let mut index = 0;
        while let Some(shot) = self.shots.get_mut(index) {
            shot.position += shot.velocity;
            shot.ticks_left -= 1;
            let tip = Circle::new(shot.position, Fx::ZERO);
            let hit = (0..PLAYERS).find(|&player| {
                player != usize::from(shot.tag.owner) && tip.overlaps(targets[player])
            });
            hit.into_iter().for_each(|player| self.hits[player] += 1);
            if hit.is_some() || shot.ticks_left == 0 || !field.contains(shot.position) {
                self.shots.swap_remove(index);
            } else {
                index += 1;
            }
        }
        while self.shots.len() < *step.setup() as usize {
            let mut between =
                |least, most| self.rng.fx_between(Fx::from_int(least), Fx::from_int(most));
            let position = Vec2::new(between(0, WIDTH), between(0, HEIGHT));
            let velocity = Vec2::new(
                between(-BULLET_SPEED, BULLET_SPEED),
                between(-BULLET_SPEED, BULLET_SPEED),
            );
            let ticks_left = 1 + self.rng.below(BULLET_LIFE) as u16;
            let tag = Tag {
                owner: self.rng.below(PLAYERS as u32) as u8,
                kind: 0,
            };
            self.shots
                .push(Shot {
                    position,
                    velocity,
                    ticks_left,
                    tag,
                })
                .unwrap();
        }
    }
}
