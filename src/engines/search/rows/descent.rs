//! The search of one branch, which can be paused.

use std::sync::Arc;

use super::tree::{Node, RowTree};
use crate::arith::Tally;
use crate::engines::search::score::Score;
use crate::engines::search::tree::{Branch, Descent, Halt};
use crate::grid::ones;
use crate::model::Placed;

/// This stands for the move that made the top of a branch, where there is none.
const NO_MOVE: u32 = u32::MAX;

pub(super) struct RowDescent {
    tree: Arc<RowTree>,
    /// The number of branches that this one stands for.
    times: u64,
    /// For each site, the cells from there on that are holes or under the branch's moves. The cell
    /// after the last is open, and stops the look for an open one.
    ground: Vec<u128>,
    /// The nodes that have been made and not yet visited. The next is the last.
    waiting: Vec<Waiting>,
    /// The moves of the node that was visited last, with those of the branch.
    moves: Vec<u32>,
    nodes: u64,
}

#[derive(Clone, Copy)]
struct Waiting {
    node: Node,
    /// The number of moves before the one that made the node.
    depth: u32,
    by_move: u32,
}

impl RowDescent {
    pub fn new(tree: Arc<RowTree>, branch: Branch) -> Self {
        let mut ground = tree.holes.clone();
        let mut stock = tree.fields.full();
        for &number in &branch.moves {
            let one = &tree.moves[number as usize];
            stock -= one.spends;
            one.cell_numbers().for_each(|cell| ground[cell] = 1);
        }
        // Each entry has its own cell so far, and takes in those of the next.
        for site in (0..tree.end() as usize).rev() {
            ground[site] |= ground[site + 1] << 1;
        }
        let start = Node {
            site: 0,
            covered: ground[0],
            stock,
        };
        let top = Waiting {
            node: at_open_cell(start, &ground),
            depth: branch.moves.len() as u32,
            by_move: NO_MOVE,
        };
        Self {
            tree,
            times: branch.times,
            moves: branch.moves,
            ground,
            waiting: vec![top],
            nodes: 0,
        }
    }

    #[inline(always)]
    fn add_children(&mut self, tree: &RowTree, parent: &Node) {
        let depth = self.moves.len() as u32;
        for set in tree.sets_at(parent.site) {
            let first_move = tree.first_moves[set];
            for place in ones(tree.fits.fitting(set, parent)) {
                let by_move = first_move + place as u32;
                let node = after(tree, parent, by_move, &self.ground);
                // Pockets are too irregular to branch on, so the child is added and taken back.
                let kept = self.waiting.len() + usize::from(!tree.pockets.are_in(&node));
                self.waiting.push(Waiting {
                    node,
                    depth,
                    by_move,
                });
                self.waiting.truncate(kept);
            }
        }
    }
}

impl Descent for RowDescent {
    fn advance(&mut self, most_nodes: u64) -> Halt {
        let tree = &*self.tree.clone();
        while self.nodes < most_nodes {
            let Some(next) = self.waiting.pop() else {
                return Halt::Exhausted;
            };
            self.nodes += 1;
            if next.by_move != NO_MOVE {
                self.moves.truncate(next.depth as usize);
                self.moves.push(next.by_move);
            }
            if next.node.site != tree.end() {
                self.add_children(tree, &next.node);
            } else if tree.accepts(&self.moves, next.node.stock) {
                return Halt::AtTiling;
            }
        }
        Halt::Paused
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn rest(&self) -> Vec<Branch> {
        let branch = |next: &Waiting| {
            let mut moves = self.moves[..next.depth as usize].to_vec();
            moves.extend(Some(next.by_move).filter(|&number| number != NO_MOVE));
            let times = self.times;
            Branch { moves, times }
        };
        self.waiting.iter().map(branch).collect()
    }

    fn count(&self, tally: &mut Tally) {
        let instance = &self.tree.instance;
        let mut score = Score::new(self.times);
        for &number in &self.moves {
            let one = &self.tree.moves[number as usize];
            score.add_tile(&instance.tiles[one.tile as usize], one.copies);
        }
        score.enter(instance, tally);
    }

    fn tiling(&self) -> Vec<Placed> {
        let placed = |&number: &u32| Placed {
            tile: self.tree.moves[number as usize].tile as usize,
            cells: self.tree.cells_of(number),
        };
        self.moves.iter().map(placed).collect()
    }
}

#[inline(always)]
fn after(tree: &RowTree, node: &Node, number: u32, ground: &[u128]) -> Node {
    let made = &tree.moves[number as usize];
    let covered = node.covered | made.cells;
    let stock = node.stock - made.spends;
    let site = node.site;
    let moved = Node {
        site,
        covered,
        stock,
    };
    at_open_cell(moved, ground)
}

#[inline(always)]
fn at_open_cell(mut node: Node, ground: &[u128]) -> Node {
    while node.covered == u128::MAX {
        node.site += u128::BITS;
        node.covered = ground[node.site as usize];
    }
    let passed = node.covered.trailing_ones();
    node.site += passed;
    node.covered = node.covered >> passed | ground[node.site as usize];
    node
}
