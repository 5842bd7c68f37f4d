//! Where docs/tutorial.md starts: a single-player shooter that knows nothing of samestep.
//!
//!     cargo run --example shooter_solo

use macroquad::prelude::*;
use macroquad::rand::gen_range;

const FIELD: Vec2 = vec2(500.0, 600.0);
const SHIP_Y: f32 = 570.0;

struct Shooter {
    ship: Ship,
    shots: Vec<Vec2>,
    rocks: Vec<Rock>,
}

struct Ship {
    x: f32,
    reload_seconds: f32,
    lives: u8,
    score: i32,
}

struct Rock {
    position: Vec2,
    velocity: Vec2,
    radius: f32,
}

impl Shooter {
    fn update(&mut self, seconds: f32) {
        let ship = &mut self.ship;
        let steer = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        ship.x = (ship.x + steer * 300.0 * seconds).clamp(20.0, FIELD.x - 20.0);
        ship.reload_seconds -= seconds;
        if is_key_down(KeyCode::Space) && ship.reload_seconds <= 0.0 {
            ship.reload_seconds = 0.4;
            self.shots.push(vec2(ship.x, SHIP_Y));
        }

        self.shots.retain_mut(|shot| {
            shot.y -= 600.0 * seconds;
            shot.y > 0.0
        });
        self.rocks.retain_mut(|rock| {
            rock.position += rock.velocity * seconds;
            let touches =
                |point: Vec2, radius| point.distance(rock.position) < rock.radius + radius;
            if let Some(index) = self.shots.iter().position(|&shot| touches(shot, 4.0)) {
                self.shots.swap_remove(index);
                ship.score += 1;
                return false;
            }
            if ship.lives > 0 && touches(vec2(ship.x, SHIP_Y), 20.0) {
                ship.lives -= 1;
                return false;
            }
            rock.position.y < FIELD.y + rock.radius
        });
        while self.rocks.len() < 8 {
            self.rocks.push(Rock {
                position: vec2(gen_range(0.0, FIELD.x), -40.0),
                velocity: vec2(gen_range(-60.0, 60.0), gen_range(120.0, 300.0)),
                radius: gen_range(10.0, 40.0),
            });
        }
    }

    fn draw(&self) {
        for rock in &self.rocks {
            draw_poly(rock.position.x, rock.position.y, 7, rock.radius, 0.0, GRAY);
        }
        for shot in &self.shots {
            draw_circle(shot.x, shot.y, 4.0, YELLOW);
        }
        draw_poly(self.ship.x, SHIP_Y, 3, 20.0, -90.0, SKYBLUE);
        let status = format!("{} points, {} lives", self.ship.score, self.ship.lives);
        draw_text(status, 10.0, 24.0, 24.0, SKYBLUE);
    }
}

#[macroquad::main("Shooter")]
async fn main() {
    request_new_screen_size(FIELD.x, FIELD.y);
    let mut game = Shooter {
        ship: Ship {
            x: FIELD.x / 2.0,
            reload_seconds: 0.0,
            lives: 3,
            score: 0,
        },
        shots: Vec::new(),
        rocks: Vec::new(),
    };
    while game.ship.lives > 0 {
        game.update(get_frame_time());
        game.draw();
        next_frame().await;
    }
}
