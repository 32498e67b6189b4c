//! The search of one branch of a skyline.

use std::sync::Arc;

use super::bounds::{Allowance, Stock};
use super::outline::{Outline, Valley};
use super::tree::{Rectangle, SkylineTree};
use crate::arith::Tally;
use crate::engines::search::score::Score;
use crate::engines::search::tree::{Branch, Descent, Halt};
use crate::model::Placed;

pub(super) struct SkylineDescent {
    tree: Arc<SkylineTree>,
    /// Whether the top of the branch has yet to be visited.
    is_fresh: bool,
    /// There is a frame before each move, and one after the last. The rest are kept for their
    /// memory.
    frames: Vec<Frame>,
    moves: Vec<u32>,
    /// The copies of each tile among those moves.
    copies: Vec<u64>,
    /// The children that have yet to be visited. The next is the last.
    untried: Vec<Untried>,
    nodes: u64,
}

#[derive(Default)]
struct Frame {
    outline: Outline,
    open_area: u64,
    /// The next tile goes here.
    valley: Valley,
}

#[derive(Clone, Copy)]
struct Untried {
    /// The number of moves before this one.
    depth: u32,
    by_move: u32,
}

impl SkylineDescent {
    pub fn new(tree: Arc<SkylineTree>, branch: Branch) -> Self {
        let start = Frame {
            outline: tree.start.clone(),
            open_area: tree.instance.board.free_cells() as u64,
            valley: Valley::default(),
        };
        let mut descent = Self {
            tree: tree.clone(),
            is_fresh: false,
            frames: vec![start],
            moves: Vec::new(),
            copies: vec![0; tree.instance.tiles.len()],
            untried: Vec::new(),
            nodes: 0,
        };
        descent.is_fresh = (branch.moves.iter()).all(|&number| descent.try_move(number, &tree));
        descent
    }

    /// Makes the next move of the branch, or gives false if it does not fit.
    fn try_move(&mut self, number: u32, tree: &SkylineTree) -> bool {
        let (terrain, rectangle) = (&tree.terrain, tree.rectangles[number as usize]);
        let frame = &mut self.frames[self.moves.len()];
        let Some(valley) = frame.outline.narrowest_valley(terrain.rows) else {
            return false;
        };
        frame.valley = valley;
        let is_deep_enough =
            |col| valley.row + rectangle.height <= terrain.end_below(valley.row, col);
        let fits = rectangle.width <= valley.width
            && (valley.col..valley.col + rectangle.width).all(is_deep_enough)
            && self.stock(tree).of(rectangle) > 0;
        if fits {
            self.make_move(number, tree);
        }
        fits
    }

    #[inline(always)]
    fn stock<'a>(&'a self, tree: &'a SkylineTree) -> Stock<'a> {
        let copies = &self.copies;
        Stock { tree, copies }
    }

    #[inline(always)]
    fn make_move(&mut self, number: u32, tree: &SkylineTree) {
        let rectangle = tree.rectangles[number as usize];
        self.moves.push(number);
        self.copies[rectangle.tile] += 1;
        if self.frames.len() == self.moves.len() {
            self.frames.push(Frame::default());
        }
        let [.., parent, child] = &mut self.frames[..=self.moves.len()] else {
            unreachable!("a child has a parent");
        };
        let size = [rectangle.height, rectangle.width];
        (child.outline).follow(&parent.outline, parent.valley, size, &tree.terrain);
        child.open_area = parent.open_area - rectangle.area();
    }

    /// Adds the children of the last frame, or gives true if it is a tiling.
    #[inline(always)]
    fn visit(&mut self, tree: &SkylineTree) -> bool {
        let tiles_laid = self.moves.len();
        let frame = &mut self.frames[tiles_laid];
        let allowance = match tree.most_tiles {
            None => Some(Allowance::UNLIMITED),
            Some(most_tiles) => (most_tiles.checked_sub(tiles_laid as u32))
                .and_then(|left| Allowance::of(&frame.outline, frame.open_area, left, tree)),
        };
        let Some(allowance) = allowance else {
            tree.note_cut_off();
            return false;
        };
        let Some(valley) = frame.outline.narrowest_valley(tree.terrain.rows) else {
            let mut tiles = tree.instance.tiles.iter().zip(&self.copies);
            return tiles.all(|(tile, &copies)| copies >= tile.supply.least);
        };
        frame.valley = valley;
        let [left, right] = valley.depths;
        if !tree.may_run_short
            || self
                .stock(tree)
                .may_fill_valley(valley.width, left.min(right))
        {
            self.add_children(valley, &allowance, tree);
        }
        false
    }

    /// Whether a rectangle that fits is in stock, and may lead to a tiling that the tree has.
    #[inline(always)]
    fn is_worth_trying(&mut self, number: u32, valley: Valley, tree: &SkylineTree) -> bool {
        let rectangle = tree.rectangles[number as usize];
        let is_left_to_image = tree.is_mirrored
            && is_top_right(valley, rectangle, tree)
            && (self.moves.first()).is_some_and(|&top_left| top_left < number);
        !is_left_to_image
            && self.stock(tree).of(rectangle) > 0
            && (!tree.may_run_short || self.leaves_enough(rectangle, valley, tree))
    }

    /// Whether the stock may still fill what a rectangle leaves, beside it and below it.
    #[inline(always)]
    fn leaves_enough(&mut self, rectangle: Rectangle, valley: Valley, tree: &SkylineTree) -> bool {
        let [_, on_right] = valley.depths;
        let gap = tree.terrain.rows - valley.row - rectangle.height;
        self.copies[rectangle.tile] += 1;
        let stock = self.stock(tree);
        let is_enough = stock.may_fill_valley(
            valley.width - rectangle.width,
            rectangle.height.min(on_right),
        ) && stock.may_fill_gap(rectangle.width, gap);
        self.copies[rectangle.tile] -= 1;
        is_enough
    }

    /// The widest rectangle is added last, and so is tried first.
    #[inline(always)]
    fn add_children(&mut self, valley: Valley, allowance: &Allowance, tree: &SkylineTree) {
        let depth = self.moves.len() as u32;
        // The first `cols_seen` columns of the valley are free down to `end`.
        let (mut cols_seen, mut end) = (0, tree.terrain.rows);
        let mut has_cut_off = false;
        for (by_move, &rectangle) in (0..).zip(&tree.rectangles) {
            if rectangle.width > valley.width {
                break;
            }
            while tree.terrain.has_holes() && cols_seen < rectangle.width {
                end = end.min(tree.terrain.end_below(valley.row, valley.col + cols_seen));
                cols_seen += 1;
            }
            if valley.row + rectangle.height > end {
                continue;
            }
            if !allowance.admits(rectangle, valley, tree) {
                has_cut_off = true;
            } else if self.is_worth_trying(by_move, valley, tree) {
                self.untried.push(Untried { depth, by_move });
            }
        }
        if has_cut_off {
            tree.note_cut_off();
        }
    }
}

#[inline(always)]
fn is_top_right(valley: Valley, rectangle: Rectangle, tree: &SkylineTree) -> bool {
    valley.row == 0 && valley.col + rectangle.width == tree.terrain.cols
}

impl Descent for SkylineDescent {
    fn advance(&mut self, most_nodes: u64) -> Halt {
        let tree = &*self.tree.clone();
        while self.nodes < most_nodes {
            if let Some(Untried { depth, by_move }) = self.untried.pop() {
                for number in self.moves.drain(depth as usize..) {
                    self.copies[tree.rectangles[number as usize].tile] -= 1;
                }
                self.make_move(by_move, tree);
            } else if !std::mem::take(&mut self.is_fresh) {
                return Halt::Exhausted;
            }
            self.nodes += 1;
            if self.visit(tree) {
                return Halt::AtTiling;
            }
        }
        Halt::Paused
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn rest(&self) -> Vec<Branch> {
        let moves_of = |it: &Untried| [&self.moves[..it.depth as usize], &[it.by_move]].concat();
        let top = self.is_fresh.then(|| self.moves.clone());
        let all = self.untried.iter().map(moves_of).chain(top);
        all.map(|moves| Branch { moves, times: 1 }).collect()
    }

    fn count(&self, tally: &mut Tally) {
        let tree = &*self.tree;
        let rectangle = |number: u32| tree.rectangles[number as usize];
        let differs_at_top_right = |(&number, frame): (&u32, &Frame)| {
            is_top_right(frame.valley, rectangle(number), tree) && number != self.moves[0]
        };
        let mut laid = self.moves.iter().zip(&self.frames);
        let stands_for_image = tree.is_mirrored && laid.any(differs_at_top_right);
        let mut score = Score::new(if stands_for_image { 2 } else { 1 });
        for &number in &self.moves {
            score.add_tile(&tree.instance.tiles[rectangle(number).tile], 1);
        }
        score.enter(&tree.instance, tally);
    }

    fn tiling(&self) -> Vec<Placed> {
        let placed = |(&number, Frame { valley, .. }): (&u32, &Frame)| {
            let Rectangle {
                width,
                height,
                tile,
            } = self.tree.rectangles[number as usize];
            let cols = valley.col as usize..(valley.col + width) as usize;
            let rows = valley.row as usize..(valley.row + height) as usize;
            let cells = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
            let cells = cells.collect();
            Placed { tile, cells }
        };
        self.moves.iter().zip(&self.frames).map(placed).collect()
    }
}
