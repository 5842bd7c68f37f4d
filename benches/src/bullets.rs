//! The workload with `Projectiles`. It needs only the core, so that the wasm benchmark can share it.

use samestep::{
    Circle, Fate, Fx, Game, Projectile, Projectiles, Rect, Rng, SetupError, State, Step, Vec2,
};

use crate::workload::{self, BULLET_LIFE, BULLET_SPEED, HEIGHT, HIT_RADIUS, PLAYERS, WIDTH};

#[derive(State, Clone, Copy)]
pub(crate) struct Tag {
    pub owner: u8,
    pub kind: u8,
}

/// The workload. Its setup is the number of bullets.
#[derive(State)]
pub struct Bullets {
    players: [Vec2; PLAYERS],
    hits: [u32; PLAYERS],
    bullets: Projectiles<Tag, 1_000_000>,
    rng: Rng,
}

pub(crate) fn point([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(Fx::from_int(x), Fx::from_int(y))
}

impl Bullets {
    fn refill(&mut self, count: u32) {
        for _ in self.bullets.len()..count as usize {
            let mut between =
                |least, most| self.rng.fx_between(Fx::from_int(least), Fx::from_int(most));
            let position = Vec2::new(between(0, WIDTH), between(0, HEIGHT));
            let velocity = Vec2::new(
                between(-BULLET_SPEED, BULLET_SPEED),
                between(-BULLET_SPEED, BULLET_SPEED),
            );
            let ticks_left = 1 + self.rng.below(BULLET_LIFE) as u16;
            let data = Tag {
                owner: self.rng.below(PLAYERS as u32) as u8,
                kind: 0,
            };
            self.bullets
                .spawn(Projectile {
                    position,
                    velocity,
                    ticks_left,
                    data,
                })
                .expect("the store holds a million");
        }
    }
}

impl Game for Bullets {
    const ID: &'static str = "bullets";
    const RULES_VERSION: u32 = 1;
    type Setup = u32;
    type Input = [i8; 2];
    type Event = ();

    fn start(count: &u32, seed: u64) -> Result<Self, SetupError> {
        let players = std::array::from_fn(|player| point(workload::start_position(player)));
        let mut game = Self {
            players,
            hits: [0; PLAYERS],
            bullets: Projectiles::new(),
            rng: Rng::new(seed),
        };
        game.refill(*count);
        Ok(game)
    }

    fn step(&mut self, step: &mut Step<'_, Self>) {
        for (seat, input) in step.players() {
            self.players[seat] += point(input.map(i32::from));
        }
        let targets = self
            .players
            .map(|player| Circle::new(player, Fx::from_int(HIT_RADIUS)));
        let field = Rect::new(Vec2::ZERO, point([WIDTH, HEIGHT]));
        self.bullets
            .advance(field, &targets.map(Circle::bounds), |bullet, near| {
                let tip = Circle::new(bullet.position, Fx::ZERO);
                let is_hit = |&player: &usize| {
                    near >> player & 1 == 1
                        && player != usize::from(bullet.data.owner)
                        && tip.overlaps(targets[player])
                };
                let Some(player) = (0..PLAYERS).find(is_hit) else {
                    return Fate::Keep;
                };
                self.hits[player] += 1;
                Fate::Remove
            });
        self.refill(*step.setup());
    }
}
