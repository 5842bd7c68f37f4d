//! Polyanya's mesh format, version 2, and lists of queries.

use std::collections::BTreeSet;
use std::str::{FromStr, SplitWhitespace};

use samestep::nav::{NavError, NavMesh};
use samestep::{Fx, Vec2, Wide};

use super::{Query, fixed};

/// Stands for a wall where a polygon's index is expected.
const WALL: i64 = -1;

/// Convex polygons of ground.
pub struct MeshFile {
    /// Each with the polygons around it.
    vertices: Vec<([f64; 2], Vec<i64>)>,
    /// The vertices of each, and its neighbours: one across the edge that ends at each vertex.
    polygons: Vec<(Vec<u32>, Vec<i64>)>,
}

struct Words<'a>(SplitWhitespace<'a>);

impl Words<'_> {
    fn take<T: FromStr>(&mut self, what: &str) -> Result<T, String> {
        let word = (self.0.next()).ok_or_else(|| format!("expected {what}, but found the end"))?;
        word.parse()
            .map_err(|_| format!("expected {what}, but found {word:?}"))
    }

    fn point(&mut self) -> Result<[f64; 2], String> {
        let point: [f64; 2] = [self.take("a coordinate")?, self.take("a coordinate")?];
        (point.iter().all(|part| part.is_finite()).then_some(point))
            .ok_or_else(|| format!("{point:?} is not a point"))
    }

    fn indices(&mut self, count: u32, range: std::ops::Range<i64>) -> Result<Vec<i64>, String> {
        let index = |_| match self.take("an index")? {
            index if range.contains(&index) => Ok(index),
            index => Err(format!("the index {index} is out of range")),
        };
        (0..count).map(index).collect()
    }
}

impl MeshFile {
    /// Reads a mesh, or says what is wrong with it.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut words = Words(text.split_whitespace());
        if [words.0.next(), words.0.next()] != [Some("mesh"), Some("2")] {
            return Err("expected the header \"mesh 2\"".to_owned());
        }
        let vertex_count: u32 = words.take("the number of vertices")?;
        let polygon_count: u32 = words.take("the number of polygons")?;
        let (mut vertices, mut polygons) = (Vec::new(), Vec::new());
        for _ in 0..vertex_count {
            let (point, count) = (words.point()?, words.take("a count")?);
            vertices.push((point, words.indices(count, WALL..polygon_count.into())?));
        }
        for _ in 0..polygon_count {
            let count = words.take("a count")?;
            let corners = words.indices(count, 0..vertex_count.into())?;
            let corners = corners.into_iter().map(|index| index as u32).collect();
            polygons.push((corners, words.indices(count, WALL..polygon_count.into())?));
        }
        Ok(Self { vertices, polygons })
    }

    /// Builds our own mesh of the same ground.
    pub fn ours(&self) -> Result<NavMesh, NavError> {
        let point = |index: u32| fixed(self.vertices[index as usize].0);
        let (mut tiles, mut walls) = (Vec::new(), BTreeSet::new());
        for (corners, neighbours) in &self.polygons {
            // Rounding could make a thin polygon cross itself, but never a triangle.
            let fan = corners.windows(2).skip(1);
            tiles.extend(fan.map(|pair| [corners[0], pair[0], pair[1]].map(point)));
            for (index, _) in neighbours
                .iter()
                .enumerate()
                .filter(|&(_, &across)| across == WALL)
            {
                walls.insert((
                    corners[(index + corners.len() - 1) % corners.len()],
                    corners[index],
                ));
            }
        }
        // The union of the tiles would lose a wall with ground on both sides, so it gets a width.
        let mut fences: Vec<[Vec2; 3]> = (walls.iter())
            .filter(|&&(a, b)| walls.contains(&(b, a)))
            .map(|&(a, b)| {
                let (a, b) = (point(a), point(b));
                let aside = Vec2::new(a.y - b.y, b.x - a.x).with_length(Fx::from_bits(8));
                [a, b, (a + b) / 2 + aside]
            })
            .collect();
        for triangles in [&mut tiles, &mut fences] {
            triangles.retain(|&[a, b, c]| (b - a).cross(c - a) != Wide::ZERO);
        }
        NavMesh::from_outlines(&tiles, &fences, Fx::ZERO)
    }

    /// The same mesh that the crate's own reader gives, which panics on other white space.
    pub fn theirs(&self) -> Option<polyanya::Mesh> {
        let vertices = self.vertices.iter().map(|([x, y], around)| {
            let around = around.iter().map(|&polygon| polygon as u32).collect();
            polyanya::Vertex::new(glam::vec2(*x as f32, *y as f32), around)
        });
        let polygons = self.polygons.iter().map(|(corners, neighbours)| {
            let exits = neighbours.iter().filter(|&&across| across != WALL).count();
            polyanya::Polygon::new(corners.clone(), exits <= 1)
        });
        std::panic::catch_unwind(|| {
            polyanya::Mesh::new(vertices.collect(), polygons.collect()).ok()
        })
        .ok()?
    }
}

/// Reads one query from each line that isn't blank. What follows its four numbers is ignored.
pub fn parse_queries(text: &str) -> Result<Vec<Query>, String> {
    let query = |line: &str| {
        let mut words = Words(line.split_whitespace());
        Ok([words.point()?, words.point()?])
    };
    (text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty()))
    .map(|(line, number)| query(line).map_err(|error: String| format!("line {number}: {error}")))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nav::lengths;

    /// Two squares side by side, and a third far off.
    fn squares(left_sees: i64, right_sees: i64) -> String {
        format!(
            "mesh 2 10 3  0 0 0  1 0 0  2 0 0  2 1 0  1 1 0  0 1 0  5 0 0  6 0 0  6 1 0  5 1 0
             4 0 1 4 5 -1 -1 {left_sees} -1  4 1 2 3 4 {right_sees} -1 -1 -1  4 6 7 8 9 -1 -1 -1 -1"
        )
    }

    #[test]
    fn a_query_has_a_length_only_if_both_ends_are_joined_by_ground() {
        let queries = parse_queries("0 0 2 0 2\n\n0 0 5 0\n-1 0 1 0\n0 0 3 0\n5 1 6 1").unwrap();
        let lengths =
            |text: &str| lengths(&MeshFile::parse(text).unwrap().ours().unwrap(), &queries);
        assert_eq!(
            lengths(&squares(1, 0)),
            [Some(2.0), None, None, None, Some(1.0)]
        );
        assert_eq!(
            lengths(&squares(WALL, WALL)),
            [None, None, None, None, Some(1.0)]
        );
    }

    #[test]
    fn a_damaged_file_is_refused_with_the_reason() {
        let error = |text: &str| MeshFile::parse(text).err().unwrap();
        assert_eq!(error(&squares(3, 0)), "the index 3 is out of range");
        assert_eq!(
            error("mesh 2 4000000000 1"),
            "expected a coordinate, but found the end"
        );
        assert_eq!(
            parse_queries("1 2 3 4\n1 2 x 4").unwrap_err(),
            "line 2: expected a coordinate, but found \"x\""
        );
    }
}
