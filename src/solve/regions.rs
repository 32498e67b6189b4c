//! Parts a board into regions that no placement links, whose counts multiply.
//!
//! What a seed draws depends on the regions and their order, so those depend on the instance alone.

use std::collections::BTreeMap;

use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Cell, Figure, Lattice, Vector, bounds};
use crate::model::{Instance, Shape, Shortcut};
use crate::run::{Limits, Reservation, bytes_of};

// Past each of these limits the board is taken as one region, which is never wrong.
/// A rectangle is seldom parted, and may be too long to have a bit for each cell.
const MOST_RECTANGLE_CELLS: u128 = 1 << 20;
/// Cells are numbered in 32 bits.
const MOST_CELLS: u128 = u32::MAX as u128;
/// The cells of placements that may be looked at: about a second's worth, and some for each cell.
const MOST_EFFORT: u128 = 1 << 28;
const MOST_EFFORT_PER_CELL: u128 = 64;

/// Less effort than this is over before the clock is worth another look.
const EFFORT_BETWEEN_CHECKS: u128 = 1 << 16;

/// The distinct regions of a board, smallest first. A board with no free cell has none.
pub(super) struct Regions {
    pub list: Vec<Region>,
    /// Why the board was taken whole, if that was for want of memory.
    pub refusal: Option<Error>,
    _reservation: Option<Reservation>,
}

pub(super) struct Region {
    pub board: Figure,
    /// The top left corner of each of its copies.
    pub corners: Vec<Vector>,
}

impl Region {
    pub fn within(&self, whole: &Instance) -> Instance {
        whole.cut_to(self.board.clone(), self.corners[0])
    }
}

/// A free cell, and the least cell of its region. Both are numbered in row-major order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    root: u32,
    cell: u32,
}

impl Regions {
    pub fn whole(instance: &Instance) -> Self {
        let mut list = Vec::new();
        if instance.board.free_cells() > 0 {
            list.push(Region {
                board: instance.board.clone(),
                corners: vec![[0; 3]],
            });
        }
        Self {
            list,
            refusal: None,
            _reservation: None,
        }
    }

    /// What to report for an error in a region. If the board could not be parted, what it would
    /// need as a whole is no true figure.
    pub fn explain(&self, error: Error) -> Error {
        match &self.refusal {
            Some(refusal) if error.kind() == ErrorKind::Memory => refusal.clone(),
            _ => error,
        }
    }

    pub fn of(instance: &Instance, limits: &Limits) -> Result<Self> {
        let cells = u128::from(instance.board.rows()) * u128::from(instance.board.cols());
        let most_cells = if instance.is_rectangle() {
            MOST_RECTANGLE_CELLS
        } else {
            MOST_CELLS
        };
        let has_free_cell = instance.board.free_cells() > 0;
        if !has_free_cell || cells > most_cells || !instance.grants(Shortcut::Trim) {
            return Ok(Self::whole(instance));
        }
        // Such a tile overlaps itself as it slides to every cell, which is slow to see if it is
        // large.
        if instance.is_rectangle()
            && instance
                .images()
                .any(|(_, image)| is_thick_rectangle(image))
        {
            return Ok(Self::whole(instance));
        }
        let mut forest = Forest::new(instance, limits)?;
        if instance.grants(Shortcut::Regions) {
            forest.join_placements(instance, limits)?;
        } else {
            forest.join_all();
        }
        if instance.is_rectangle() && forest.sets == 1 {
            return Ok(Self::whole(instance));
        }

        let free_cells = instance.board.free_cells() as usize;
        let _reservation = limits
            .budget
            .reserve((free_cells * size_of::<Member>()) as u64)?;
        let mut members = Vec::with_capacity(free_cells);
        for cell in instance.board.to_bitboard()?.cells() {
            let cell = number(cell, instance);
            let root = forest.root(cell);
            members.push(Member { root, cell });
        }
        drop(forest);
        members.sort_unstable();
        Self::from_members(&members, instance, limits)
    }

    /// `members` are sorted by region.
    fn from_members(members: &[Member], instance: &Instance, limits: &Limits) -> Result<Self> {
        /// A region's entries in the map and then in the list, and its first corners.
        const BYTES_PER_REGION: u64 = 256;

        let mut reservation = limits.budget.reserve_nothing();
        let mut corners_by_board: BTreeMap<(usize, Figure), Vec<Vector>> = BTreeMap::new();
        for region in members.chunk_by(|a, b| a.root == b.root) {
            let (corner, free) = cut_out(region, instance)?;
            let board_bytes = free
                .pattern()
                .map_or(0, |free| size_of_val(free.words()) as u64);
            let corners = corners_by_board.entry((region.len(), free)).or_default();
            if corners.is_empty() {
                limits.control.check()?;
                reservation.grow(board_bytes + BYTES_PER_REGION)?;
            }
            let bytes_before = bytes_of(corners);
            corners.push(corner);
            reservation.grow(bytes_of(corners) - bytes_before)?;
        }
        let region = |((_, board), corners)| Region { board, corners };
        Ok(Self {
            list: corners_by_board.into_iter().map(region).collect(),
            refusal: None,
            _reservation: Some(reservation),
        })
    }
}

fn number((row, col): Cell, instance: &Instance) -> u32 {
    (row * instance.cols() + col) as u32
}

/// The corner of the least box around a region, and the region's cells within it.
fn cut_out(region: &[Member], instance: &Instance) -> Result<(Vector, Figure)> {
    let cols = instance.cols();
    let stacks = instance.board.stacks();
    let cell = |member: &Member| (member.cell as usize / cols, member.cell as usize % cols);
    let cells = region.iter().map(|member| stacks.coordinates(cell(member)));
    let (mut corner, mut sides) = bounds(instance.lattice(), cells.clone());
    // An axis that wraps cannot be shortened.
    for (axis, wraps) in [instance.wrap_rows, instance.wrap_cols]
        .into_iter()
        .enumerate()
    {
        if wraps {
            corner[axis] = 0;
            sides[axis] = instance.board.sides()[axis];
        }
    }
    let within_box = cells.map(|cell| std::array::from_fn(|axis| cell[axis] - corner[axis]));
    let free = Figure::full(instance.lattice(), sides).with_cells(within_box)?;
    Ok((corner, free))
}

/// A disjoint-set forest of the cells, in which the least of each set is its root.
struct Forest {
    parents: Vec<u32>,
    /// Among the free cells.
    sets: u128,
    _reservation: Reservation,
}

impl Forest {
    fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        let cells = instance.rows() * instance.cols();
        Ok(Self {
            _reservation: limits.budget.reserve((cells * size_of::<u32>()) as u64)?,
            parents: (0..cells as u32).collect(),
            sets: instance.board.free_cells(),
        })
    }

    fn root(&mut self, mut cell: u32) -> u32 {
        while self.parents[cell as usize] != cell {
            let grandparent = self.parents[self.parents[cell as usize] as usize];
            self.parents[cell as usize] = grandparent;
            cell = grandparent;
        }
        cell
    }

    fn join(&mut self, a: u32, b: u32) {
        let a = self.root(a);
        let b = self.root(b);
        if a != b {
            self.parents[a.max(b) as usize] = a.min(b);
            self.sets -= 1;
        }
    }

    fn join_all(&mut self) {
        self.parents.fill(0);
        self.sets = 1;
    }

    /// Joins the cells of each placement.
    fn join_placements(&mut self, instance: &Instance, limits: &Limits) -> Result<()> {
        let most_effort = MOST_EFFORT + MOST_EFFORT_PER_CELL * self.parents.len() as u128;
        let mut effort = 0;
        let mut next_check = EFFORT_BETWEEN_CHECKS;
        let mut cells = Vec::new();
        for image in images_that_link(instance) {
            if self.sets == 1 {
                break;
            }
            for top in instance.tops(image) {
                for left in instance.lefts(image) {
                    if instance.lay(image, (top, left), &mut cells) {
                        for &cell in &cells[1..] {
                            self.join(number(cells[0], instance), number(cell, instance));
                        }
                    }
                    effort += cells.len() as u128;
                    if effort > next_check {
                        next_check = effort + EFFORT_BETWEEN_CHECKS;
                        limits.control.check()?;
                    }
                    if effort > most_effort {
                        self.join_all();
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }
}

/// The images that may link cells which the images before them do not.
///
/// A rectangle of at least 2x2 can be slid about inside a larger one, overlapping itself all the
/// way. So the larger links nothing new.
fn images_that_link(instance: &Instance) -> Vec<&Shape> {
    let mut images = Vec::new();
    let mut thick_rectangles: Vec<&Shape> = Vec::new();
    for (_, image) in instance.images().filter(|(_, image)| image.area() > 1) {
        if image.is_rectangle() {
            let is_inside =
                |small: &&Shape| small.rows() <= image.rows() && small.cols() <= image.cols();
            if thick_rectangles.iter().any(is_inside) {
                continue;
            }
            if is_thick_rectangle(image) {
                thick_rectangles.push(image);
            }
        }
        images.push(image);
    }
    images
}

fn is_thick_rectangle(image: &Shape) -> bool {
    let is_of_squares = image.lattice() == Lattice::Square;
    is_of_squares && image.is_rectangle() && image.rows() > 1 && image.cols() > 1
}
