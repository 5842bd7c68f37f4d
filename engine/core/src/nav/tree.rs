//! A tree of bounding boxes, to find what lies near a point or a segment.

use alloc::vec::Vec;

use super::point::Point;

/// A box that includes its edge.
#[derive(Clone, Copy)]
pub struct Bounds {
    min: Point,
    max: Point,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let mut min = Point::new(i32::MAX, i32::MAX);
        let mut max = Point::new(i32::MIN, i32::MIN);
        for Point { x, y } in points {
            min = Point::new(min.x.min(x), min.y.min(y));
            max = Point::new(max.x.max(x), max.y.max(y));
        }
        Self { min, max }
    }

    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    fn distance_squared(&self, point: Point) -> u64 {
        let x = point.x.clamp(self.min.x, self.max.x);
        let y = point.y.clamp(self.min.y, self.max.y);
        point.distance_squared(Point::new(x, y))
    }
}

struct Node {
    bounds: Bounds,
    /// The node that follows this one's descendants. For a leaf, that is the very next.
    after: u32,
    /// Means something in a leaf only.
    item: u32,
}

/// A balanced binary tree with one item in each leaf, stored parent first.
pub struct BoxTree {
    nodes: Vec<Node>,
}

impl BoxTree {
    /// Items are numbered in the order given.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<(Bounds, u32)> = boxes.zip(0..).collect();
        let nodes = Vec::with_capacity(2 * items.len());
        let mut tree = Self { nodes };
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    fn add(&mut self, items: &mut [(Bounds, u32)]) {
        let bounds = Bounds::around(items.iter().flat_map(|(of, _)| [of.min, of.max]));
        let (index, item, after) = (self.nodes.len(), items[0].1, 0);
        self.nodes.push(Node {
            bounds,
            after,
            item,
        });
        if items.len() > 1 {
            let (size, half) = (bounds.max - bounds.min, items.len() / 2);
            // No two keys are equal, so the halves don't depend on how the selection works.
            items.select_nth_unstable_by_key(half, |&(of, item)| {
                let centre = of.min + of.max;
                (if size.x > size.y { centre.x } else { centre.y }, item)
            });
            self.add(&mut items[..half]);
            self.add(&mut items[half..]);
        }
        self.nodes[index].after = self.nodes.len() as u32;
    }

    /// The items whose boxes overlap `bounds`, in an order that keeps neighbours together.
    #[inline]
    pub fn overlapping(&self, bounds: Bounds) -> Overlapping<'_> {
        Overlapping {
            nodes: &self.nodes,
            bounds,
            next: 0,
            nodes_tested: 0,
        }
    }

    /// Offers `improve` each item whose box is nearer to `point` than the squared distance `best`,
    /// which it may lower.
    pub fn approach(&self, point: Point, best: &mut u64, improve: &mut dyn FnMut(u32, &mut u64)) {
        self.approach_under(0, point, best, improve);
    }

    fn approach_under(
        &self,
        index: usize,
        point: Point,
        best: &mut u64,
        improve: &mut dyn FnMut(u32, &mut u64),
    ) {
        if self.nodes[index].after as usize == index + 1 {
            return improve(self.nodes[index].item, best);
        }
        let [first, second] = [index + 1, self.nodes[index + 1].after as usize]
            .map(|child| (self.nodes[child].bounds.distance_squared(point), child));
        for (distance, child) in [first.min(second), first.max(second)] {
            if distance < *best {
                self.approach_under(child, point, best, improve);
            }
        }
    }
}

pub struct Overlapping<'a> {
    nodes: &'a [Node],
    bounds: Bounds,
    next: usize,
    pub nodes_tested: usize,
}

impl Iterator for Overlapping<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        loop {
            let node = self.nodes.get(self.next)?;
            self.nodes_tested += 1;
            if node.bounds.overlaps(&self.bounds) {
                self.next += 1;
                if node.after as usize == self.next {
                    return Some(node.item);
                }
            } else {
                self.next = node.after as usize;
            }
        }
    }
}
