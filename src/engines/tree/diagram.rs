//! Sets of keys, as decision diagrams.
//!
//! A key has a value for each live item of its table: the number of times that the item is taken.
//! A node stands for a set of the ends of keys, and has an edge for each value that they start
//! with. Equal sets are one node. A node does not name its item, so the same set on other items,
//! as further along a corridor, is the same node too.
//!
//! A table holds its counts in the order of their keys, so the keys themselves are never stored.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::runtime::bytes_of;

/// A node of a diagram, and so a set of keys that are all equally long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Keys(u32);

impl Keys {
    /// The set with no key.
    pub const NONE: Self = Self(0);
    /// The set of the one key that has no values.
    pub const END: Self = Self(1);
}

/// The keys of a set that start with one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub value: u32,
    pub rest: Keys,
}

struct Node {
    edges: Range<u32>,
    /// The number of keys. It is exact for any table that fits a memory.
    len: f64,
}

/// The nodes of any number of diagrams.
pub(super) struct Diagrams {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// It finds a node by its edges, and holds a part of their hash beside it.
    index: HashTable<(Keys, u32)>,
    hasher: DefaultHashBuilder,
}

impl Diagrams {
    /// Nodes and edges have 32-bit numbers, and callers stop well before those run out.
    pub const MOST_EDGES: usize = 1 << 31;

    pub fn new() -> Self {
        Self {
            nodes: [0.0, 1.0].map(|len| Node { edges: 0..0, len }).into(),
            edges: Vec::new(),
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    #[inline]
    pub fn len(&self, keys: Keys) -> f64 {
        self.nodes[keys.0 as usize].len
    }

    /// Gives the numbers of a node's edges, which are in rising order of their values.
    #[inline]
    pub fn edge_numbers(&self, keys: Keys) -> Range<u32> {
        self.nodes[keys.0 as usize].edges.clone()
    }

    #[inline]
    pub fn edge(&self, number: u32) -> Edge {
        self.edges[number as usize]
    }

    #[inline]
    pub fn edges(&self, keys: Keys) -> &[Edge] {
        let numbers = self.edge_numbers(keys);
        &self.edges[numbers.start as usize..numbers.end as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Finds or makes the node with these edges. Their values must rise, and each must have keys.
    pub fn node(&mut self, edges: &[Edge]) -> Keys {
        if edges.is_empty() {
            return Keys::NONE;
        }
        let short_hash = self.hasher.hash_one(edges) as u32;
        let is_it = |&(keys, hash): &_| hash == short_hash && self.edges(keys) == edges;
        if let Some(&(known, _)) = self.index.find(spread(short_hash), is_it) {
            return known;
        }
        let keys = Keys(self.nodes.len() as u32);
        let first = self.edges.len() as u32;
        self.edges.extend_from_slice(edges);
        self.nodes.push(Node {
            edges: first..self.edges.len() as u32,
            len: edges.iter().map(|edge| self.len(edge.rest)).sum(),
        });
        let entry = (keys, short_hash);
        (self.index).insert_unique(spread(short_hash), entry, |&(_, hash)| spread(hash));
        keys
    }

    /// Makes the set of these keys, which must be sorted, distinct and equally long.
    pub fn of_sorted(&mut self, keys: &[&[u32]]) -> Keys {
        let Some(first) = keys.first() else {
            return Keys::NONE;
        };
        // Going up from the last level, each run of keys with one start has its node at its first.
        let mut nodes = vec![Keys::END; keys.len()];
        let shared_start = |pair: &[&[u32]]| {
            let values = pair[0].iter().zip(pair[1]);
            values.take_while(|(one, other)| one == other).count()
        };
        let shared: Vec<_> = keys.windows(2).map(shared_start).collect();
        let mut edges = Vec::new();
        for level in (0..first.len()).rev() {
            for number in (0..keys.len()).rev() {
                let with_previous = number.checked_sub(1).map(|it| shared[it]);
                if with_previous.is_none_or(|length| length <= level) {
                    let (value, rest) = (keys[number][level], nodes[number]);
                    edges.push(Edge { value, rest });
                }
                if with_previous.is_none_or(|length| length < level) {
                    edges.reverse();
                    nodes[number] = self.node(&edges);
                    edges.clear();
                }
            }
        }
        nodes[0]
    }

    /// Gives up the index, after which no node may be made.
    pub fn freeze(&mut self) {
        self.index = HashTable::new();
        self.nodes.shrink_to_fit();
        self.edges.shrink_to_fit();
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.nodes) + bytes_of(&self.edges) + self.index.allocation_size() as u64
    }
}

/// The index reads both ends of a hash, so a short one is put at both.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
