//! Where everything stands. The tables give one half of the map, in tenths of a unit.

use samestep_core::{Circle, Fx, Rect, State, Vec2};

/// All the ground that can be walked on.
pub const FIELD: Rect = Rect::new(at(-260, -170), at(260, 170));
/// A hero this near to the middle of their camp heals and delivers crystals.
pub const CAMP_RADIUS: Fx = Fx::from_int(3);
/// The mines' middles: one on the side of each team, and two halfway between the camps.
pub const MINES: [Vec2; 4] = [at(-120, 110), at(120, -110), at(0, -125), at(0, 125)];
/// A hero this near to the middle of a mine digs it.
pub const MINE_REACH: Fx = Fx::ratio(5, 2);

pub(super) const SUN_CAMP: Vec2 = at(-215, 0);
/// How far every body keeps from obstacles, whatever its size in a fight.
pub(super) const FOOTPRINT: Fx = Fx::ratio(2, 5);

/// The posts that the goblins of the Sun's half walk between.
pub(super) const GOBLIN_POSTS: [[Vec2; 3]; 5] = [
    [at(-90, 90), at(-85, 125), at(-135, 140)],
    [at(-30, -105), at(-30, -150), at(-45, -90)],
    [at(30, -150), at(25, -100), at(0, -90)],
    [at(-160, -110), at(-150, -65), at(-190, -115)],
    [at(-95, -95), at(-90, -45), at(-100, -145)],
];
pub(super) const BOSS_POSTS: [Vec2; 4] = [at(0, -20), at(20, 0), at(0, 20), at(-20, 0)];

/// Both layouts have the first this many.
const FURNITURE: usize = 5;
const HALF: [(ObstacleKind, [i32; 4]); 22] = {
    use ObstacleKind::{Boulder, Fire, Mine, Tree, Wall};
    [
        round(Mine, -120, 110, 8),
        round(Mine, 0, -125, 8),
        round(Fire, -238, 0, 6),
        round(Fire, -42, -42, 4),
        round(Fire, 42, -42, 4),
        (Wall, [-70, -70, -25, -60]),
        (Wall, [-70, -60, -60, -25]),
        (Wall, [25, -70, 70, -60]),
        (Wall, [60, -60, 70, -25]),
        (Wall, [-165, -30, -155, 30]),
        (Wall, [-160, 60, -100, 70]),
        (Wall, [-130, -130, -120, -60]),
        (Wall, [-60, 115, -50, 170]),
        (Wall, [-220, -85, -175, -75]),
        round(Boulder, -112, -12, 10),
        round(Boulder, -195, 95, 12),
        round(Boulder, -68, -128, 9),
        round(Tree, -220, -130, 5),
        round(Tree, -160, -148, 5),
        round(Tree, -228, 135, 5),
        round(Tree, -170, 140, 5),
        round(Fire, -165, 92, 4),
    ]
};

static OBSTACLES: [Obstacle; 2 * HALF.len()] = {
    let mut all = [Obstacle {
        kind: ObstacleKind::Wall,
        bounds: FIELD,
    }; 2 * HALF.len()];
    let mut index = 0;
    while index < all.len() {
        let (kind, [x0, y0, x1, y1]) = HALF[index / 2];
        let bounds = match index % 2 {
            0 => Rect::new(at(x0, y0), at(x1, y1)),
            _ => Rect::new(at(-x1, -y1), at(-x0, -y0)),
        };
        all[index] = Obstacle { kind, bounds };
        index += 1;
    }
    all
};

pub(super) const fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(Fx::ratio(x, 10), Fx::ratio(y, 10))
}

const fn round(kind: ObstacleKind, x: i32, y: i32, radius: i32) -> (ObstacleKind, [i32; 4]) {
    (kind, [x - radius, y - radius, x + radius, y + radius])
}

/// A choice of obstacles. Camps, mines and monsters are in the same places in all.
#[derive(State, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Walls, boulders and trees.
    Ruins,
    /// Nothing but the mines and the fires.
    Meadow,
}

/// Something that nobody can walk through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// What it is.
    pub kind: ObstacleKind,
    /// A wall fills this box. All other kinds are the circle that fits it.
    pub bounds: Rect,
}

/// What an obstacle is. Only a wall also blocks sight, and with it every attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// A straight stretch of masonry.
    Wall,
    /// A rock.
    Boulder,
    /// A trunk.
    Tree,
    /// A camp fire or a brazier. It burns nobody.
    Fire,
    /// The rock that a mine's crystals grow on.
    Mine,
}

impl Obstacle {
    pub(super) fn circle(&self) -> Circle {
        let Rect { min, max } = self.bounds;
        Circle::new((min + max) / 2, (max.x - min.x) / 2)
    }

    fn push(&self, body: Circle) -> Option<Vec2> {
        match self.kind {
            ObstacleKind::Wall => body.push_out_of_rect(self.bounds),
            _ => body.push_out(self.circle()),
        }
    }
}

impl Layout {
    /// Returns everything that stands in the way.
    pub fn obstacles(self) -> &'static [Obstacle] {
        match self {
            Self::Ruins => &OBSTACLES,
            Self::Meadow => &OBSTACLES[..2 * FURNITURE],
        }
    }

    /// Returns whether no wall lies between two points.
    pub(super) fn is_in_sight(self, from: Vec2, to: Vec2) -> bool {
        // A circle without a radius would slip through the joint of two walls.
        let (ray, span) = (
            Circle::new(from, Fx::ratio(1, 100)),
            Rect::spanning(from, to),
        );
        !self.obstacles().iter().any(|obstacle| {
            obstacle.kind == ObstacleKind::Wall
                && obstacle.bounds.overlaps(span)
                && ray.sweep_rect(to - from, obstacle.bounds).is_some()
        })
    }

    /// Where a short step ends. It slides along whatever it meets.
    pub(super) fn slide(self, from: Vec2, motion: Vec2) -> Vec2 {
        let room = FIELD.expanded(-FOOTPRINT);
        let wanted = room.clamp(from + motion);
        let mut body = Circle::new(wanted, FOOTPRINT);
        let bounds = body.bounds();
        for obstacle in self.obstacles() {
            if obstacle.bounds.overlaps(bounds) {
                body.center += obstacle.push(body).unwrap_or_default();
            }
        }
        // In a corner, one obstacle can push it into the next.
        if body.center == wanted || self.has_room_at(body.center) {
            body.center
        } else {
            from
        }
    }

    pub(super) fn has_room_at(self, point: Vec2) -> bool {
        let body = Circle::new(point, FOOTPRINT);
        let bounds = body.bounds();
        let blocks = |other: &Obstacle| other.bounds.overlaps(bounds) && other.push(body).is_some();
        FIELD.expanded(-FOOTPRINT).contains(point) && !self.obstacles().iter().any(blocks)
    }
}
