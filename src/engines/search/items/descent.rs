//! The search of one branch, which renumbers the live options onto fewer pages as they thin out.

use std::sync::Arc;

use dashu_int::UBig;
use fearless_simd::{Simd, dispatch};

use super::matrix::{Matrix, worth};
use super::node::{Node, Outlook};
use super::pages::{OPTIONS_PER_PAGE, OptionSet, Page, fill_pages};
use super::tree::{ItemTree, NO_OPTION};
use crate::arith::Tally;
use crate::engines::search::score::Score;
use crate::engines::search::tree::{Branch, Descent, Halt};
use crate::model::Placed;

pub(super) struct ItemDescent {
    tree: Arc<ItemTree>,
    branch: Branch,
    /// Whether the top of the branch has yet to be visited.
    is_fresh: bool,
    /// The nodes from the top of the branch down. Those past `depth` are kept for their memory.
    frames: Vec<Frame>,
    /// The frame that was visited last.
    depth: usize,
    /// The numberings that the frames use, after the matrix's own. Each has at most half the pages
    /// of the one before.
    numberings: Vec<Vec<Page>>,
    /// The children that have yet to be visited. The next is the last.
    untried: Vec<Untried>,
    nodes: u64,
}

#[derive(Default)]
struct Frame {
    node: Node,
    /// It is 0 for the matrix's own pages.
    numbering: usize,
    /// The item that the node branches on, and the option that is being tried.
    item: u32,
    option: u32,
}

#[derive(Clone, Copy)]
struct Untried {
    /// The frame of the parent.
    depth: u32,
    /// The option's place in the parent's pages, or [`NO_OPTION`].
    place: u32,
}

impl ItemDescent {
    pub fn new(tree: Arc<ItemTree>, branch: Branch) -> Self {
        let top = tree.top_of(&branch);
        Self {
            is_fresh: top.is_some(),
            frames: vec![Frame {
                node: top.unwrap_or_default(),
                ..Frame::default()
            }],
            tree,
            branch,
            depth: 0,
            numberings: Vec::new(),
            untried: Vec::new(),
            nodes: 0,
        }
    }

    #[inline(always)]
    fn search(&mut self, matrix: &Matrix, most_nodes: u64, simd: impl Simd) -> Halt {
        while self.nodes < most_nodes {
            let is_sound = match self.untried.pop() {
                Some(child) => self.step_down(child, matrix),
                None if std::mem::take(&mut self.is_fresh) => true,
                None => return Halt::Exhausted,
            };
            self.nodes += 1;
            if is_sound && self.visit(matrix, simd) {
                return Halt::AtTiling;
            }
        }
        Halt::Paused
    }

    /// Makes the frame of a child. It gives false if that breaks a limit.
    #[inline(always)]
    fn step_down(&mut self, Untried { depth, place }: Untried, matrix: &Matrix) -> bool {
        self.depth = depth as usize + 1;
        if self.frames.len() == self.depth {
            self.frames.push(Frame::default());
        }
        let [.., parent, child] = &mut self.frames[..=self.depth] else {
            unreachable!("a child has a parent");
        };
        child.numbering = parent.numbering;
        child.node.copy_from(&parent.node);
        let pages = pages_of(parent.numbering, &self.numberings, matrix);
        parent.option = option_at(place, pages);
        if place == NO_OPTION {
            return true;
        }
        // The tilings that have this option are all below this child, so its siblings go without.
        parent.node.bar(place as usize);
        child.node.choose(parent.option, pages, matrix)
    }

    /// Adds the children of the last frame, or gives true if it is a tiling.
    #[inline(always)]
    fn visit(&mut self, matrix: &Matrix, simd: impl Simd) -> bool {
        let depth = self.depth as u32;
        let frame = &mut self.frames[self.depth];
        let pages = pages_of(frame.numbering, &self.numberings, matrix);
        frame.item = match frame.node.outlook(pages, matrix, simd) {
            Outlook::DeadEnd => return false,
            Outlook::Tiling => return true,
            Outlook::MustTake(item) => item,
            Outlook::MayTake(cell) => {
                let place = NO_OPTION;
                self.untried.push(Untried { depth, place });
                cell
            }
        };
        // The top is spared this, since it is often visited only for its children.
        if pages.len() > 1 && depth > 0 {
            frame.renumber_if_thin(&mut self.numberings, matrix);
        }
        let pages = pages_of(frame.numbering, &self.numberings, matrix);
        frame.node.for_each_taker(frame.item, pages, |place| {
            let place = place as u32;
            self.untried.push(Untried { depth, place });
        });
        false
    }

    /// Gives the moves from the root of the tree down to a frame.
    fn moves_to(&self, depth: usize) -> Vec<u32> {
        let below_top = self.frames[..depth].iter();
        let moves = below_top.flat_map(|frame| [frame.item, frame.option]);
        self.branch.moves.iter().copied().chain(moves).collect()
    }

    /// Gives the options that are chosen at the last frame, in the order of their choosing.
    fn options(&self) -> Vec<u32> {
        let options = self.moves_to(self.depth).into_iter().skip(1).step_by(2);
        options.filter(|&option| option != NO_OPTION).collect()
    }
}

impl Frame {
    /// Gives the live options a numbering of their own, if they fit half of their pages.
    #[inline(always)]
    fn renumber_if_thin(&mut self, numberings: &mut Vec<Vec<Page>>, matrix: &Matrix) {
        let live = &self.node.live;
        let length: usize = live.iter().map(OptionSet::len).sum();
        if length > live.len() / 2 * OPTIONS_PER_PAGE {
            return;
        }
        let mut options = Vec::with_capacity(length);
        for (live, page) in live
            .iter()
            .zip(pages_of(self.numbering, numberings, matrix))
        {
            live.for_each(|place| options.push(page.options[place]));
        }
        if numberings.len() == self.numbering {
            numberings.push(Vec::new());
        }
        let pages = &mut numberings[self.numbering];
        let items_of = |option| &matrix.cover().options[option];
        fill_pages(pages, &options, matrix.items(), items_of);
        self.node.make_all_live(pages);
        self.numbering += 1;
    }
}

#[inline(always)]
fn pages_of<'a>(numbering: usize, others: &'a [Vec<Page>], matrix: &'a Matrix) -> &'a [Page] {
    match numbering {
        0 => &matrix.pages,
        _ => &others[numbering - 1],
    }
}

#[inline(always)]
fn option_at(place: u32, pages: &[Page]) -> u32 {
    match place {
        NO_OPTION => NO_OPTION,
        _ => pages[place as usize / OPTIONS_PER_PAGE].options[place as usize % OPTIONS_PER_PAGE],
    }
}

impl Descent for ItemDescent {
    fn advance(&mut self, most_nodes: u64) -> Halt {
        let tree = self.tree.clone();
        dispatch!(tree.simd, simd => self.search(&tree.matrix, most_nodes, simd))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn rest(&self) -> Vec<Branch> {
        if self.is_fresh {
            return vec![self.branch.clone()];
        }
        let branch = |child: &Untried| {
            let parent = &self.frames[child.depth as usize];
            let pages = pages_of(parent.numbering, &self.numberings, &self.tree.matrix);
            let mut moves = self.moves_to(child.depth as usize);
            moves.extend([parent.item, option_at(child.place, pages)]);
            let times = self.branch.times;
            Branch { moves, times }
        };
        self.untried.iter().map(branch).collect()
    }

    fn count(&self, tally: &mut Tally) {
        let matrix = &self.tree.matrix;
        let mut options = self.options();
        let mut score = Score::new(self.branch.times);
        score.ways *= UBig::from(self.tree.share_of(&options));
        if matrix.fillers_score {
            options.extend(matrix.fillers_beside(&options));
        }
        for option in options {
            let worth = worth(matrix.cover(), option);
            score.add(worth.weight.into(), worth.multiplicity);
        }
        tally.add(score.weight, &score.ways);
    }

    fn tiling(&self) -> Vec<Placed> {
        let matrix = &self.tree.matrix;
        let options = self.options();
        let fillers = matrix.fillers_beside(&options);
        let all = options.into_iter().chain(fillers);
        all.map(|option| matrix.placed.placed(option)).collect()
    }
}
