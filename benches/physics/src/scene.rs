//! Scenes as plain data, so that each engine is given the same one. Lengths are in metres.

pub const GRAVITY: f32 = -10.0;
pub const TICK_SECONDS: f32 = 1.0 / 60.0;

const SMALL_BOX: f32 = 0.25;

pub type Point = [f32; 2];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy)]
pub enum Form {
    Circle(f32),
    Rectangle { size: Point, at: Point },
}

#[derive(Clone)]
pub struct Body {
    pub kind: Kind,
    pub position: Point,
    /// In radians.
    pub angle: f32,
    pub velocity: Point,
    pub spin: f32,
    pub forms: Vec<Form>,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub collides: bool,
}

impl Body {
    pub fn new(kind: Kind, position: Point, form: Form) -> Self {
        Self {
            kind,
            position,
            angle: 0.0,
            velocity: [0.0; 2],
            spin: 0.0,
            forms: vec![form],
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            collides: true,
        }
    }

    /// Each shape is in layer 1. One that doesn't collide still has a mask, so no engine can skip it.
    pub fn mask(&self) -> u32 {
        if self.collides { u32::MAX } else { !1 }
    }

    pub fn square(position: Point, side: f32) -> Self {
        Self::new(Kind::Dynamic, position, rectangle(side, side))
    }

    /// Its top is at a height of 0.
    pub fn floor(width: f32) -> Self {
        Self::new(Kind::Fixed, [0.0, -1.0], rectangle(width, 2.0))
    }
}

pub fn rectangle(width: f32, height: f32) -> Form {
    Form::Rectangle {
        size: [width, height],
        at: [0.0; 2],
    }
}

/// A revolute joint between two bodies that are not turned at first.
#[derive(Clone, Copy)]
pub struct Hinge {
    pub bodies: [usize; 2],
    pub pivot: Point,
}

#[derive(Clone, Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub hinges: Vec<Hinge>,
    pub sleeps: bool,
}

/// An engine with a scene in it.
pub trait Engine {
    fn new(scene: &Scene) -> Self
    where
        Self: Sized;
    fn step(&mut self);
    /// A body's x, y and angle.
    fn pose(&self, body: usize) -> [f32; 3];
}

impl Scene {
    pub fn dynamic_bodies(&self) -> impl Iterator<Item = usize> {
        (0..self.bodies.len()).filter(|&body| self.bodies[body].kind == Kind::Dynamic)
    }

    /// A hinge's pivot in the coordinates of each of its bodies.
    pub fn anchors(&self, hinge: Hinge) -> [Point; 2] {
        (hinge.bodies)
            .map(|body| [0, 1].map(|axis| hinge.pivot[axis] - self.bodies[body].position[axis]))
    }

    /// Its bodies, without floors and drums.
    pub fn size(&self) -> usize {
        if self.hinges.is_empty() {
            self.dynamic_bodies().count()
        } else {
            self.bodies.len()
        }
    }

    /// How far the last body has sunk.
    pub fn sag(&self, engine: &dyn Engine) -> f32 {
        let last = self.bodies.len() - 1;
        self.bodies[last].position[1] - engine.pose(last)[1]
    }

    /// By how much the two nearest of a tumbler's boxes are nearer than their width.
    pub fn overlap(&self, engine: &dyn Engine) -> f32 {
        let poses: Vec<_> = self
            .dynamic_bodies()
            .map(|body| engine.pose(body))
            .collect();
        let pairs = (0..poses.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let square = |(a, b): (usize, usize)| {
            (poses[a][0] - poses[b][0]).powi(2) + (poses[a][1] - poses[b][1]).powi(2)
        };
        SMALL_BOX - pairs.map(square).fold(SMALL_BOX.powi(2), f32::min).sqrt()
    }

    /// The widest gap in a hinge.
    pub fn stretch(&self, engine: &dyn Engine) -> f32 {
        let gap = |&hinge: &Hinge| {
            let [a, b] = [0, 1].map(|side| {
                let ([x, y, angle], [along, across]) =
                    (engine.pose(hinge.bodies[side]), self.anchors(hinge)[side]);
                let (sine, cosine) = angle.sin_cos();
                [
                    x + along * cosine - across * sine,
                    y + along * sine + across * cosine,
                ]
            });
            (a[0] - b[0]).hypot(a[1] - b[1])
        };
        self.hinges.iter().map(gap).fold(0.0, f32::max)
    }

    /// The last body is the top.
    pub fn pyramid(rows: u16) -> Self {
        let mut bodies = vec![Body::floor(200.0)];
        for row in 0..rows {
            let left = f32::from(row + 1) / 2.0 - f32::from(rows) / 2.0;
            let place = |column| [left + f32::from(column), f32::from(row) + 0.5];
            bodies.extend((0..rows - row).map(|column| Body::square(place(column), 1.0)));
        }
        Self {
            bodies,
            ..Self::default()
        }
    }

    /// Small boxes in a square drum of this `width`, which turns by 25° a second.
    pub fn tumbler(centre: Point, width: f32, [columns, rows]: [u16; 2]) -> Self {
        let half = width / 2.0;
        let walls = [-half, half].into_iter().flat_map(|side| {
            [([1.0, width], [side, 0.0]), ([width, 1.0], [0.0, side])]
                .map(|(size, at)| Form::Rectangle { size, at })
        });
        let drum = Body::new(Kind::Kinematic, centre, Form::Circle(1.0));
        let mut bodies = vec![Body {
            forms: walls.collect(),
            spin: 25_f32.to_radians(),
            ..drum
        }];
        for index in 0..columns * rows {
            let offset = |place, count| (f32::from(place) - f32::from(count - 1) / 2.0) * 0.375;
            let [x, y] = [
                offset(index % columns, columns),
                offset(index / columns, rows),
            ];
            bodies.push(Body::square([centre[0] + x, centre[1] + y], SMALL_BOX));
        }
        Self {
            bodies,
            ..Self::default()
        }
    }

    /// A net of discs that pass through each other, hung from the middle seven of its top row.
    pub fn joint_grid(side: usize) -> Self {
        let mut scene = Self::default();
        for index in 0..side * side {
            let (column, row) = (index / side, index % side);
            let [x, y] = [column as f32, -(row as f32)];
            let kind = if row == 0 && column.abs_diff(side / 2) <= 3 {
                Kind::Fixed
            } else {
                Kind::Dynamic
            };
            scene.bodies.push(Body {
                collides: false,
                ..Body::new(kind, [x, y], Form::Circle(0.4))
            });
            if row > 0 {
                scene.hinges.push(Hinge {
                    bodies: [index - 1, index],
                    pivot: [x, y + 0.5],
                });
            }
            if column > 0 {
                scene.hinges.push(Hinge {
                    bodies: [index - side, index],
                    pivot: [x - 0.5, y],
                });
            }
        }
        scene
    }

    /// 100 boxes that a drum keeps awake, and 9,900 that fall asleep in stacks of three on shelves.
    pub fn mostly_asleep() -> Self {
        let mut scene = Self {
            sleeps: true,
            ..Self::tumbler([0.0, -20.0], 6.0, [10, 10])
        };
        for shelf in 0..33_u16 {
            let level = f32::from(shelf) * 8.0;
            scene.bodies.push(Body {
                position: [0.0, level - 1.0],
                ..Body::floor(210.0)
            });
            let place = |index: u16| {
                [
                    f32::from(index / 3) * 2.0 - 100.0,
                    level + f32::from(index % 3) + 0.5,
                ]
            };
            scene
                .bodies
                .extend((0..300).map(|index| Body::square(place(index), 1.0)));
        }
        scene
    }
}
