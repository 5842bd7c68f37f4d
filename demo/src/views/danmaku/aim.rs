//! Turns a mouse, a stick or no device at all into a point of the arena.

use macroquad::prelude::*;
use samestep::{MAX_SEATS, Seat};
use samestep_app::Aim;
use samestep_games::danmaku::{Danmaku, Input, Setup, Weapon};

use crate::views::plane::{Plane, fixed, float};

/// How far from the player a fully tilted stick puts the cursor.
const STICK_REACH: f32 = 320.0;

/// What the last frame showed. Inputs are read between frames, without a view.
pub struct Sights {
    setup: Setup,
    plane: Plane,
    seats: [Option<Sight>; MAX_SEATS],
}

#[derive(Clone, Copy)]
struct Sight {
    position: Vec2,
    /// The cursor of a player who has nothing to aim with.
    automatic: Option<Vec2>,
}

impl Sights {
    pub fn new(game: &Danmaku, setup: &Setup, plane: Plane) -> Self {
        let mut seats = [None; MAX_SEATS];
        for (seat, fighter) in game.fighters() {
            let position = float(fighter.position);
            let rivals = game.fighters().filter(|(other, rival)| {
                *other != seat && !rival.is_knocked_out() && rival.shield_ticks == 0
            });
            let monsters = game.monsters().iter().map(|monster| monster.position);
            let nearest = (rivals.map(|(_, rival)| rival.position).chain(monsters))
                .map(|prey| float(prey) - position)
                .min_by(|a, b| a.length().total_cmp(&b.length()));
            let is_backward = fighter.weapon == Some(Weapon::BackwardArrows);
            let automatic = nearest.map(|way| position + if is_backward { -way } else { way });
            seats[seat] = Some(Sight {
                position,
                automatic,
            });
        }
        Self {
            setup: setup.clone(),
            plane,
            seats,
        }
    }

    /// Where `seat` is aiming, if there is anything to go by.
    pub fn cursor(&self, aim: Option<Aim>, seat: Seat) -> Option<Vec2> {
        let sight = self.seats[seat]?;
        let wanted = match aim {
            Some(Aim::At(pixel)) => self.plane.unproject(pixel),
            Some(Aim::Towards(tilt)) => sight.position + tilt * STICK_REACH,
            _ => sight.automatic?,
        };
        Some(stop_at_edge(
            sight.position,
            wanted,
            float(self.setup.arena().max),
        ))
    }

    pub fn aim(&self, input: Input, aim: Option<Aim>, seat: Seat) -> Input {
        (self.cursor(aim, seat)).map_or(input, |cursor| input.aiming(&self.setup, fixed(cursor)))
    }
}

/// An input holds only points of the arena, and the nearest one would bend the line of fire.
fn stop_at_edge(from: Vec2, to: Vec2, arena: Vec2) -> Vec2 {
    let inside = to.max(Vec2::ZERO).min(arena);
    if inside == to {
        return to;
    }
    let share = Vec2::select(inside.cmpeq(to), Vec2::ONE, (inside - from) / (to - from));
    from.lerp(to, share.min_element())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cursor(aim: Option<Aim>) -> Option<Vec2> {
        let (setup, seat) = (Setup::default(), Seat::new(0)?);
        let sight = Sight {
            position: vec2(160.0, 400.0),
            automatic: Some(vec2(7.0, 9.0)),
        };
        let plane = Plane::centred(vec2(640.0, 360.0), 0.5, Rect::new(0.0, 50.0, 640.0, 360.0));
        Sights {
            setup,
            plane,
            seats: [Some(sight); MAX_SEATS],
        }
        .cursor(aim, seat)
    }

    #[test]
    fn the_mouse_the_stick_and_no_device_each_give_a_point_of_the_arena() {
        assert_eq!(
            cursor(Some(Aim::At(vec2(100.0, 100.0)))),
            Some(vec2(200.0, 100.0))
        );
        assert_eq!(
            cursor(Some(Aim::Towards(Vec2::X))),
            Some(vec2(480.0, 400.0))
        );
        assert_eq!(cursor(None), Some(vec2(7.0, 9.0)));
    }

    #[test]
    fn aiming_past_the_edge_keeps_the_direction() {
        assert_eq!(
            cursor(Some(Aim::Towards(vec2(-1.0, 0.5)))),
            Some(vec2(0.0, 480.0))
        );
    }
}
