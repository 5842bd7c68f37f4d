//! A balanced tree of boxes, which finds the shapes in a region.
//!
//! Its form depends on its history, and a decoded world builds another. So no caller may depend on
//! the order of what it finds.

use alloc::vec::Vec;

use crate::geometry::Bounds;

const NONE: u16 = u16::MAX;

/// A shape's layers, and above them the bit [`FIXED`].
pub type Marks = u64;
/// Of a shape on a fixed body.
pub const FIXED: Marks = 1 << 32;

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    /// Those of all its shapes.
    marks: Marks,
    /// Of a free node, the next free one.
    parent: u16,
    /// A leaf's first is its shape.
    children: [u16; 2],
    height: u16,
}

/// It isn't paged: a copy of all nodes takes less time than pages add to a step's many visits.
pub struct Tree {
    nodes: Vec<Node>,
    root: u16,
    free: u16,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            root: NONE,
            free: NONE,
        }
    }
}

impl Clone for Tree {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        (self.root, self.free) = (source.root, source.free);
    }
}

impl Tree {
    /// Returns the new leaf.
    pub fn insert(&mut self, shape: u16, bounds: Bounds, marks: Marks) -> u16 {
        let leaf = self.allocate(Node {
            bounds,
            marks,
            parent: NONE,
            children: [shape, NONE],
            height: 0,
        });
        if self.root == NONE {
            self.root = leaf;
        } else {
            let fork = self.allocate(*self.node(leaf));
            self.attach(leaf, fork, self.root);
        }
        leaf
    }

    pub fn remove(&mut self, leaf: u16) {
        if leaf == self.root {
            self.root = NONE;
        } else {
            let fork = self.node(leaf).parent;
            self.detach(leaf);
            self.release(fork);
        }
        self.release(leaf);
    }

    pub fn update(&mut self, leaf: u16, bounds: Bounds) {
        let node = self.node_mut(leaf);
        node.bounds = bounds;
        let fork = node.parent;
        if fork != NONE && !self.node(fork).bounds.contains(bounds) {
            self.detach(leaf);
            self.attach(leaf, fork, self.root);
        }
    }

    /// After the marks of a leaf's shape have changed.
    pub fn set_marks(&mut self, leaf: u16, marks: Marks) {
        let node = self.node_mut(leaf);
        node.marks = marks;
        let fork = node.parent;
        self.mend(fork);
    }

    /// Visits each shape whose box and marks pass `test`, which also passes any that hold those.
    #[inline]
    pub fn search(&self, test: impl Fn(Bounds, Marks) -> bool, mut visit: impl FnMut(u16)) {
        let Some(root) = (self.root != NONE).then(|| self.node(self.root)) else {
            return;
        };
        // Siblings differ in height by one at most, so the tree is less than 24 high.
        let (mut stack, mut len) = ([root; 32], usize::from(test(root.bounds, root.marks)));
        while len > 0 {
            len -= 1;
            let node = stack[len % 32];
            if node.height == 0 {
                visit(node.children[0]);
                continue;
            }
            // Without a branch, since no processor guesses which children pass.
            for child in node.children.map(|child| self.node(child)) {
                stack[len % 32] = child;
                len += usize::from(test(child.bounds, child.marks));
            }
        }
    }

    #[inline]
    fn node(&self, index: u16) -> &Node {
        &self.nodes[usize::from(index)]
    }

    #[inline]
    fn node_mut(&mut self, index: u16) -> &mut Node {
        &mut self.nodes[usize::from(index)]
    }

    fn allocate(&mut self, node: Node) -> u16 {
        let index = self.free;
        if index == NONE {
            self.nodes.push(node);
            return (self.nodes.len() - 1) as u16;
        }
        self.free = core::mem::replace(self.node_mut(index), node).parent;
        index
    }

    fn release(&mut self, index: u16) {
        self.node_mut(index).parent = core::mem::replace(&mut self.free, index);
    }

    /// Makes the unused `fork` the parent of `leaf` and of the leaf under `sibling` that suits it best.
    fn attach(&mut self, leaf: u16, fork: u16, mut sibling: u16) {
        let bounds = self.node(leaf).bounds;
        while let node @ Node {
            height: 1..,
            children,
            ..
        } = self.node(sibling)
        {
            let [first, second] = children.map(|child| {
                let theirs = self.node(child).bounds;
                let joined = theirs.union(bounds).girth();
                (joined - theirs.girth(), joined)
            });
            sibling = node.children[usize::from(second < first)];
        }
        let parent = self.node(sibling).parent;
        self.replace_child(parent, sibling, fork);
        self.node_mut(leaf).parent = fork;
        self.node_mut(sibling).parent = fork;
        self.set_children(fork, [sibling, leaf]);
        self.mend(parent);
    }

    /// Takes `leaf` and its parent out of the tree.
    fn detach(&mut self, leaf: u16) {
        let fork = self.node(leaf).parent;
        let Node {
            parent, children, ..
        } = *self.node(fork);
        self.replace_child(parent, fork, children[usize::from(children[0] == leaf)]);
        self.mend(parent);
    }

    fn replace_child(&mut self, parent: u16, old: u16, new: u16) {
        self.node_mut(new).parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let children = &mut self.node_mut(parent).children;
            children[usize::from(children[1] == old)] = new;
        }
    }

    /// Returns whether the node changed for its parent.
    fn set_children(&mut self, index: u16, children: [u16; 2]) -> bool {
        let [first, second] = children.map(|child| self.node(child));
        let fitted = (
            first.bounds.union(second.bounds),
            first.marks | second.marks,
            1 + first.height.max(second.height),
        );
        let node = self.node_mut(index);
        let changed = (node.bounds, node.marks, node.height) != fitted;
        ((node.bounds, node.marks, node.height), node.children) = (fitted, children);
        changed
    }

    /// Balances and refits from `index` upward, as far as anything changes.
    fn mend(&mut self, mut index: u16) {
        while index != NONE {
            let Node {
                parent,
                mut children,
                ..
            } = *self.node(index);
            if self.node(children[0]).height > self.node(children[1]).height {
                children.swap(0, 1);
            }
            let [short, tall] = children;
            if let Some([raised, kept]) = self.rotation(short, tall) {
                self.node_mut(raised).parent = index;
                self.node_mut(short).parent = tall;
                self.set_children(tall, [short, kept]);
                children = [raised, tall];
            }
            if !self.set_children(index, children) {
                return;
            }
            index = parent;
        }
    }

    /// Which child of `tall` should change places with `short`, and which stay: to restore the
    /// balance, or to shrink a box where that keeps it.
    fn rotation(&self, short: u16, tall: u16) -> Option<[u16; 2]> {
        let (short, tall) = (self.node(short), self.node(tall));
        if tall.height == short.height {
            return None;
        }
        let [first, second] = tall.children;
        let must = tall.height > short.height + 1;
        let mut best = (if must { i64::MAX } else { tall.bounds.girth() }, None);
        for [raised, kept] in [[first, second], [second, first]] {
            let girth = short.bounds.union(self.node(kept).bounds).girth();
            if self.node(raised).height + 1 == tall.height && girth < best.0 {
                best = (girth, Some([raised, kept]));
            }
        }
        best.1
    }
}
