//! Parts a board into regions that no placement links, whose counts multiply.
//!
//! What a seed draws depends on the regions and their order, so those depend on the instance alone.

use std::collections::BTreeMap;

use super::links::{Links, is_thick_rectangle};
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{CellSet, Run, Vector, bounds};
use crate::model::{Instance, Shortcut, Topology};
use crate::runtime::{Limits, Reservation, bytes_of};

// Past each of these limits the board is taken as one region, which is never wrong.
/// A rectangle is seldom parted, and may be too long to have a bit for each cell.
const MOST_RECTANGLE_CELLS: u128 = 1 << 20;
/// Cells are numbered in 32 bits.
const MOST_CELLS: u128 = u32::MAX as u128;
/// This many small regions are cut out in about a millisecond.
const REGIONS_BETWEEN_CHECKS: usize = 1 << 12;
/// This many segments are sorted into their regions in about as long.
const SEGMENTS_BETWEEN_CHECKS: usize = 1 << 16;

/// The distinct regions of a board, smallest first. A board with no free cell has none.
pub(super) struct Regions {
    pub list: Vec<Region>,
    /// Why the board was taken whole, if that was for want of memory.
    pub refusal: Option<Error>,
    _reservation: Option<Reservation>,
}

pub(super) struct Region {
    pub board: CellSet,
    /// The top left corner of each of its copies.
    pub corners: Vec<Vector>,
}

impl Region {
    pub fn within(&self, whole: &Instance) -> Instance {
        whole.cut_to(self.board.clone(), self.corners[0])
    }
}

/// A run of cells that are all in one region.
struct Member {
    row: u32,
    start: u32,
    end: u32,
    /// The region's next member. The last has 0, which follows no other.
    next: u32,
}

/// The members of every region, in row-major order.
struct Members {
    all: Vec<Member>,
    /// The first member of each region, rising.
    firsts: Vec<u32>,
    _reservation: Reservation,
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
        let most_cells = if instance.is_uniform() {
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
        if !instance.has_holes()
            && instance
                .images()
                .any(|(_, image)| is_thick_rectangle(image))
        {
            return Ok(Self::whole(instance));
        }
        if is_long_and_linked(instance, limits)? {
            return Ok(Self::whole(instance));
        }
        let links = Links::of(instance, limits)?;
        if !instance.has_holes() && links.sets() == 1 {
            return Ok(Self::whole(instance));
        }
        let members = Members::of(links, instance.rows(), limits)?;
        Self::from_members(&members, instance, limits)
    }

    fn from_members(members: &Members, instance: &Instance, limits: &Limits) -> Result<Self> {
        /// This covers a region's entries in the map and then in the list, and its first corners.
        const BYTES_PER_REGION: u64 = 256;

        let mut reservation = limits.budget.reserve_nothing();
        let mut corners_by_board: BTreeMap<_, Vec<Vector>> = BTreeMap::new();
        for (number, &first) in members.firsts.iter().enumerate() {
            let cells: usize = members.runs_from(first).map(|(_, cols)| cols.len()).sum();
            let (corner, free) = cut_out(members.runs_from(first), instance)?;
            // Two regions are copies only if the same cells of both are optional.
            let required = instance.required_within(&free, corner);
            let board_bytes = free.bytes() + required.as_ref().map_or(0, CellSet::bytes);
            let corners = corners_by_board.entry((cells, free, required)).or_default();
            if corners.is_empty() {
                reservation.grow(board_bytes + BYTES_PER_REGION)?;
            }
            if corners.is_empty() || number.is_multiple_of(REGIONS_BETWEEN_CHECKS) {
                limits.control.check()?;
            }
            let bytes_before = bytes_of(corners);
            corners.push(corner);
            reservation.grow(bytes_of(corners) - bytes_before)?;
        }
        let region = |((_, board, _), corners)| Region { board, corners };
        Ok(Self {
            list: corners_by_board.into_iter().map(region).collect(),
            refusal: None,
            _reservation: Some(reservation),
        })
    }
}

/// Whether the board is a long rectangle of which a short part is one region. It is then one too,
/// since copies of that part overlap all along it.
fn is_long_and_linked(instance: &Instance, limits: &Limits) -> Result<bool> {
    /// A side of this many cells has room for most tiles many times over.
    const SHORT_SIDE: u64 = 128;

    let sides = instance.board.sides();
    let short_sides = sides.map(|side| side.min(SHORT_SIDE));
    if instance.has_holes() || short_sides == sides {
        return Ok(false);
    }
    let mut part = instance.middle_part(short_sides);
    part.topology = Topology::FLAT;
    Ok(Links::of(&part, limits)?.sets() == 1)
}

impl Members {
    fn of(mut links: Links, rows: usize, limits: &Limits) -> Result<Self> {
        let bytes_each = size_of::<Member>() + size_of::<u32>();
        let bytes = links.segments() * bytes_each + links.sets() * size_of::<u32>();
        let _reservation = limits.budget.reserve(bytes as u64)?;
        let mut all: Vec<Member> = Vec::with_capacity(links.segments());
        let mut firsts = Vec::with_capacity(links.sets());
        // For the first member of each region, this has the last so far.
        let mut lasts = vec![0; links.segments()];
        let mut next_check = 0;
        for row in 0..rows {
            if all.len() >= next_check {
                next_check = all.len() + SEGMENTS_BETWEEN_CHECKS;
                limits.control.check()?;
            }
            links.visit_row(row, |cols, first| {
                let number = all.len() as u32;
                let last = std::mem::replace(&mut lasts[first as usize], number);
                if first == number {
                    firsts.push(first);
                } else {
                    all[last as usize].next = number;
                }
                all.push(Member {
                    row: row as u32,
                    start: cols.start as u32,
                    end: cols.end as u32,
                    next: 0,
                });
            });
        }
        Ok(Self {
            all,
            firsts,
            _reservation,
        })
    }

    /// The runs of the region that has this first member.
    fn runs_from(&self, first: u32) -> impl Iterator<Item = Run> + Clone {
        let next = |member: &&Member| (member.next != 0).then(|| &self.all[member.next as usize]);
        let members = std::iter::successors(Some(&self.all[first as usize]), next);
        members.map(|member| {
            (
                member.row as usize,
                member.start as usize..member.end as usize,
            )
        })
    }
}

/// The corner of the least box around a region, and the region's cells within it.
fn cut_out(
    runs: impl Iterator<Item = Run> + Clone,
    instance: &Instance,
) -> Result<(Vector, CellSet)> {
    let board = &instance.board;
    let lines = runs.clone().flat_map(|run| board.lines_of(run));
    let (mut corner, mut sides) = bounds(instance.lattice(), lines.flat_map(|line| line.ends()));
    // An axis that wraps cannot be shortened.
    for (axis, wraps) in [instance.topology.wraps_rows, instance.topology.wraps_cols]
        .into_iter()
        .enumerate()
    {
        if wraps {
            corner[axis] = 0;
            sides[axis] = board.sides()[axis];
        }
    }
    let full = CellSet::full(instance.lattice(), sides);
    // A run that goes from one stack into the next keeps the box as deep as the board, so it is
    // still a run there.
    let within_box = runs.map(|(row, cols)| {
        let first = board.stacks().coordinates((row, cols.start));
        let (row, start) = full
            .stacks()
            .cell(std::array::from_fn(|axis| first[axis] - corner[axis]));
        (row, start..start + cols.len())
    });
    Ok((corner, full.with_runs(within_box)?))
}
