//! The keys and the picture. Floats and clocks are fine here, since nothing goes back to the rules.

use macroquad::prelude::*;
use samestep::{Circle, MAX_SEATS, Notice, Session, Smoother};

use crate::rules::{Explosion, FIELD, Input, Shooter};

const COLORS: [Color; MAX_SEATS] = [SKYBLUE, ORANGE, GREEN, PINK, YELLOW, VIOLET, BEIGE, RED];
const BLAST_SECONDS: f64 = 0.3;

pub fn read_keys() -> Input {
    Input {
        steer: i8::from(is_key_down(KeyCode::Right)) - i8::from(is_key_down(KeyCode::Left)),
        fire: is_key_down(KeyCode::Space),
    }
}

pub struct Screen {
    smoothers: [Smoother<2>; MAX_SEATS],
    /// Where, and since when.
    blasts: Vec<(Circle, f64)>,
}

impl Screen {
    pub fn open() -> Self {
        request_new_screen_size(FIELD.x.to_f32(), FIELD.y.to_f32());
        Self {
            smoothers: Default::default(),
            blasts: Vec::new(),
        }
    }

    pub fn hear(&mut self, notice: Notice<Explosion>) {
        match notice {
            Notice::Event(event) if event.is_new => self.blasts.push((event.value.0, get_time())),
            Notice::Desync(desync) => eprintln!("{desync}"),
            Notice::RecordingFailed(cause) | Notice::SeatTokenFailed(cause) => eprintln!("{cause}"),
            _ => {}
        }
    }

    pub fn draw(&mut self, session: &Session<Shooter>) {
        let Some(view) = session.view() else {
            draw_text("waiting for the other player", 90.0, 300.0, 26.0, GRAY);
            return;
        };
        for rock in &view.newest().rocks {
            let behind = Vec2::from(rock.velocity.to_f32()) * (1.0 - view.fraction());
            let place = Vec2::from(rock.body.center.to_f32()) - behind;
            draw_poly(place.x, place.y, 7, rock.body.radius.to_f32(), 0.0, GRAY);
        }
        for &(seat, shot) in &view.newest().shots {
            let [x, y] = shot.center.to_f32();
            draw_circle(x, y, shot.radius.to_f32(), COLORS[seat]);
        }
        for (row, player) in session.players().into_iter().enumerate() {
            let (seat, name) = (player.seat, player.name);
            let Some(ship) = view.newest().ships[seat] else {
                continue;
            };
            let before = view.previous().ships[seat].unwrap_or(ship);
            let (from, to) = (before.body.center.to_f32(), ship.body.center.to_f32());
            let [x, y] = self.smoothers[seat].follow(&view, from, to, 100.0);
            if ship.lives > 0 {
                draw_poly(x, y, 3, 20.0, -90.0, COLORS[seat]);
            }
            let status = format!("{name}: {} points, {} lives", ship.score, ship.lives);
            draw_text(status, 10.0, 24.0 * (row + 1) as f32, 24.0, COLORS[seat]);
        }
        self.blasts.retain(|&(rock, since)| {
            let (age, [x, y]) = ((get_time() - since) / BLAST_SECONDS, rock.center.to_f32());
            draw_circle_lines(x, y, rock.radius.to_f32() * (1.0 + age as f32), 3.0, ORANGE);
            age < 1.0
        });
    }
}
