//! Reading a level from a map that the editor Tiled has saved as JSON.

mod format;
mod tiles;

use alloc::{format, string::String, string::ToString, vec::Vec};

use samestep_core::{Angle, Circle, Fx, List, Rect, SetupError, Vec2};

use super::level::{Level, MAX_PIECES, MAX_POINTS, Outline, Piece, Role};
use super::scenery::Scenery;
use format::{Layer, Map, Object, Tileset};

const CLASSES: [(&str, Class); 11] = [
    ("ground", Class::Piece(Role::Ground)),
    ("platform", Class::Piece(Role::Platform)),
    ("bumper", Class::Piece(Role::Bumper)),
    ("crate", Class::Piece(Role::Crate)),
    ("seesaw", Class::Piece(Role::Seesaw)),
    ("mill", Class::Piece(Role::Mill)),
    ("rope", Class::Piece(Role::Rope)),
    ("bridge", Class::Piece(Role::Bridge)),
    ("spawn", Class::Spawn),
    ("crown", Class::Crown),
    ("decoration", Class::Decoration),
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Piece(Role),
    Spawn,
    Crown,
    Decoration,
}

impl Class {
    fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace('-', "");
        CLASSES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, class)| class)
    }

    /// The class that is given, or else the one that the name spells.
    fn of(class: &str, name: &str) -> Result<Option<Self>, String> {
        if class.trim().is_empty() {
            return Ok(Self::named(name));
        }
        let known = CLASSES.map(|(name, _)| name).join(", ");
        (Self::named(class).map(Some)).ok_or(format!(
            "there is no class {class:?}; the classes are {known}"
        ))
    }
}

impl Level {
    /// Reads a map that Tiled has saved as JSON. The error names whatever is unsupported, and where it is.
    pub fn from_tiled(json: &str) -> Result<Self, SetupError> {
        let level = read(json.trim_start_matches('\u{feff}')).map_err(SetupError::new)?;
        Scenery::build(&level)?;
        Ok(level)
    }
}

fn read(json: &str) -> Result<Level, String> {
    if json.trim_start().starts_with('<') {
        return Err("Tiled's XML is unsupported; save the map as JSON (.tmj)".into());
    }
    let map: Map = serde_json::from_str(json)
        .map_err(|error| format!("this is no map in Tiled's JSON: {error}"))?;
    if !matches!(&*map.kind, "map" | "") {
        return Err(format!("this is a {:?}, not a map", map.kind));
    }
    if map.orientation != "orthogonal" {
        return Err(format!(
            "{:?} maps are unsupported; make it orthogonal",
            map.orientation
        ));
    }
    if ![map.tilewidth, map.tileheight]
        .iter()
        .all(|side| (1..=1024).contains(side))
    {
        return Err("a tile must be 1 to 1,024 pixels wide and high".into());
    }
    map.tilesets.iter().try_for_each(check_tileset)?;
    let mut reader = Reader {
        map: &map,
        cells: tiles::Budget::default(),
        crown: None,
        level: Level {
            crown: Vec2::ZERO,
            spawns: List::new(),
            pieces: List::new(),
        },
    };
    for layer in &map.layers {
        reader.read_layer(layer, Vec2::ZERO, None)?;
    }
    let crown = reader
        .crown
        .ok_or("a level needs a point of the class crown")?;
    Ok(Level {
        crown,
        ..reader.level
    })
}

fn check_tileset(
    Tileset {
        name,
        objectalignment,
        tiles,
    }: &Tileset,
) -> Result<(), String> {
    let cause = if tiles.iter().any(|tile| tile.objectgroup.is_some()) {
        "tiles' own collision shapes are unsupported; draw slopes as polygons in an object layer"
    } else if !matches!(
        objectalignment.as_deref(),
        None | Some("unspecified" | "bottomleft")
    ) {
        "object alignments other than bottom left are unsupported"
    } else {
        return Ok(());
    };
    Err(format!("tileset {name:?}: {cause}"))
}

struct Reader<'a> {
    map: &'a Map,
    cells: tiles::Budget,
    crown: Option<Vec2>,
    level: Level,
}

impl Reader<'_> {
    /// `offset`, in pixels, and `class` come from the groups around it.
    fn read_layer(
        &mut self,
        layer: &Layer,
        offset: Vec2,
        class: Option<Class>,
    ) -> Result<(), String> {
        if layer.visible == Some(false) {
            return Ok(());
        }
        let in_layer = |cause| format!("layer {:?}: {cause}", layer.name);
        let class = Class::of(&layer.class, &layer.name)
            .map_err(in_layer)?
            .or(class);
        if class == Some(Class::Decoration) {
            return Ok(());
        }
        let offset = offset + Vec2::new(layer.offsetx, layer.offsety);
        let (shift, cell) = (
            self.to_tiles(offset),
            self.to_tiles(Vec2::from_ints(
                self.map.tilewidth.into(),
                self.map.tileheight.into(),
            )),
        );
        for area in tiles::rectangles(layer, &mut self.cells).map_err(in_layer)? {
            let corners = area.corners().map(|corner| corner * cell + shift);
            self.add(class, Outline::Polygon(corners.into_iter().collect()))
                .map_err(in_layer)?;
        }
        for object in layer
            .objects
            .iter()
            .filter(|it| it.visible != Some(false) && it.text.is_none())
        {
            (self.read_object(object, offset, class))
                .map_err(|cause| format!("object {} in {}", object.id, in_layer(cause)))?;
        }
        (layer.layers.iter()).try_for_each(|inner| self.read_layer(inner, offset, class))
    }

    fn read_object(
        &mut self,
        object: &Object,
        offset: Vec2,
        class: Option<Class>,
    ) -> Result<(), String> {
        let class = Class::of(&object.class, &object.name)?.or(class);
        let size = Vec2::new(object.width, object.height);
        let place = |point: Vec2| {
            self.to_tiles(offset + Vec2::new(object.x, object.y) + point.rotated(object.rotation))
        };
        let placed = |points: &[Vec2]| match points.len() {
            ..=MAX_POINTS => Ok(points.iter().copied().map(place).collect()),
            count => Err(format!("it has {count} points, and may have {MAX_POINTS}")),
        };
        let outline = match object {
            _ if class == Some(Class::Decoration) => return Ok(()),
            Object {
                template: Some(_), ..
            } => return Err("templates are unsupported; detach it from its template".into()),
            Object { capsule: true, .. } => return Err("capsules are unsupported".into()),
            Object { gid: Some(_), .. } if class.is_none() => {
                return Err(
                    "a class that comes from a tile is unsupported; give the object its own".into(),
                );
            }
            Object { gid: Some(_), .. } => Outline::Polygon(placed(
                &Rect::spanning(Vec2::ZERO, Vec2::new(size.x, -size.y)).corners(),
            )?),
            Object {
                polygon: Some(points),
                ..
            } => Outline::Polygon(placed(points)?),
            Object {
                polyline: Some(points),
                ..
            } => Outline::Line(placed(points)?),
            Object { ellipse: true, .. } if (size.x - size.y).abs() <= size.x / 10 => {
                Outline::Circle(Circle::new(
                    place(size / 2),
                    self.to_tiles(size).x.midpoint(self.to_tiles(size).y) / 2,
                ))
            }
            Object { ellipse: true, .. } => Outline::Polygon(placed(&octagon(size))?),
            _ if size == Vec2::ZERO && class.is_none() => return Ok(()),
            _ => Outline::Polygon(placed(&Rect::spanning(Vec2::ZERO, size).corners())?),
        };
        self.add(class, outline)
    }

    fn add(&mut self, class: Option<Class>, outline: Outline) -> Result<(), String> {
        let center = outline.bounds().center();
        match class.unwrap_or(Class::Piece(Role::Ground)) {
            Class::Piece(role) => (self.level.pieces.push(Piece { role, outline }))
                .map_err(|_| format!("a level may have {MAX_PIECES} pieces")),
            Class::Spawn => self
                .level
                .spawns
                .push(center)
                .map_err(|_| "a level may have 64 spawns".to_string()),
            Class::Crown if self.crown.replace(center).is_some() => {
                Err("a level has only one crown".into())
            }
            Class::Crown | Class::Decoration => Ok(()),
        }
    }

    fn to_tiles(&self, pixels: Vec2) -> Vec2 {
        pixels / i32::from(self.map.tilewidth)
    }
}

/// Within an ellipse of this size.
fn octagon(size: Vec2) -> Vec<Vec2> {
    let directions = (0..8).map(|eighth| Angle::from_degrees(45 * eighth).direction());
    directions
        .map(|direction| (direction + Vec2::splat(Fx::ONE)) * size / 2)
        .collect()
}
