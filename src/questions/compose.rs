//! Whether copies of one shape make up another, by shift and mask.

use super::Problem;
use crate::error::Result;
use crate::grid::{Bitboard, Board, Cell, Lattice};
use crate::model::{Orient, Piece, Shape, TileSet};
use crate::planner::Aim;
use crate::runtime::{Control, Limits, Options};

/// After this many copies have been taken off again, the search gives way to the engines.
const PATIENCE: u64 = 100_000;
/// A large shape gets this many retreats more for each copy, since a few are no sign of trouble.
const PATIENCE_PER_COPY: u64 = 16;
/// A retreat may follow a long advance, so the clock is looked at after only this many.
const RETREATS_BETWEEN_CHECKS: u64 = 256;
const COPIES_BETWEEN_CHECKS: usize = 1024;

/// The cells of each copy.
type Pieces = Vec<Vec<Cell>>;

/// The cells of each piece, if copies of `small` can cover exactly the cells of `large` without
/// overlap. `copies` is their number, or `None` for any.
///
/// With [`Orient::Fixed`] the first uncovered cell forces the next copy, so there is no search.
/// Otherwise a search that does not end soon is handed to the engines, as for
/// [`Problem::solutions`].
///
/// ```
/// use tilecount::{Options, Orient, Shape, compose};
/// let (large, small) = ("2x3".parse::<Shape>()?.to_bitboard()?, "L3".parse()?);
/// assert_eq!(compose(&large, &small, Some(2), Orient::Fixed, &Options::default())?, None);
/// assert_eq!(compose(&large, &small, Some(2), Orient::Rotate, &Options::default())?.unwrap().len(), 2);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn compose(
    large: &Bitboard,
    small: &Shape,
    copies: Option<u64>,
    orient: Orient,
    options: &Options,
) -> Result<Option<Vec<Vec<Cell>>>> {
    small.check_is_of(Lattice::Square)?;
    let limits = Limits::new(options);
    let area = u128::from(large.len());
    let Some(needed) = copies_needed(area, small, copies) else {
        return Ok(None);
    };
    let _reservation = limits
        .budget
        .reserve(search_bytes(large) + answer_bytes(area, needed))?;
    let mut search = ShiftSearch::new(large, small, orient)?;
    let mut verdict = search.run(
        Some(PATIENCE + PATIENCE_PER_COPY * needed as u64),
        &limits.control,
    )?;
    if verdict == Verdict::OutOfPatience {
        let problem = problem_of(large.clone().into(), small, orient);
        match any_tiling(&problem, &limits.what_is_left_of(options)) {
            // The search needs no more memory, and may yet end.
            Err(error) if error.is_for_size() => {}
            tiling => {
                let cells = |pieces: Vec<Piece>| pieces.into_iter().map(|it| it.cells).collect();
                return Ok(tiling?.map(cells));
            }
        }
        verdict = search.run(None, &limits.control)?;
    }
    Ok((verdict == Verdict::Covered).then(|| search.pieces()))
}

/// Does as [`compose()`] does for the free cells of a board on any lattice, by the engines alone.
///
/// ```
/// use tilecount::{Board, Lattice, Options, Orient, Shape, compose_board};
/// let (large, small) = (Board::cuboid(2, 2, 3)?, Shape::parse_on(Lattice::Cube, "L3")?);
/// let pieces = compose_board(&large, &small, None, Orient::Rotate, &Options::default())?;
/// assert_eq!(pieces.unwrap().len(), 4);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn compose_board(
    large: &Board,
    small: &Shape,
    copies: Option<u64>,
    orient: Orient,
    options: &Options,
) -> Result<Option<Vec<Piece>>> {
    small.check_is_of(large.lattice())?;
    if copies_needed(large.free_cells(), small, copies).is_none() {
        return Ok(None);
    }
    any_tiling(&problem_of(large.clone(), small, orient), options)
}

/// Gives the number of copies, or `None` if the area or the number that is wanted rules out a
/// composition.
fn copies_needed(area: u128, small: &Shape, wanted: Option<u64>) -> Option<u128> {
    let needed = area / small.area();
    let is_wanted = wanted.is_none_or(|wanted| needed == wanted.into());
    (area.is_multiple_of(small.area()) && is_wanted).then_some(needed)
}

/// Gives the memory of the shape itself, and of the copy that tells which cells are uncovered.
fn search_bytes(large: &Bitboard) -> u64 {
    2 * size_of_val(large.words()) as u64
}

/// Gives the memory of the answer's cells, and for each copy of its list and its place on the
/// search's stack. Lists that grow by doubling may be half empty.
fn answer_bytes(cells: u128, copies: u128) -> u64 {
    let per_copy = 2 * (size_of::<Vec<Cell>>() + size_of::<LaidCopy>());
    (cells * size_of::<Cell>() as u128 + copies * per_copy as u128) as u64
}

pub(crate) fn problem_of(large: Board, small: &Shape, orient: Orient) -> Problem {
    let mut tiles = TileSet::on(large.lattice());
    tiles.orient = orient;
    tiles.add(small.clone());
    Problem::new(large, tiles)
}

fn any_tiling(problem: &Problem, options: &Options) -> Result<Option<Vec<Piece>>> {
    problem.listing(Aim::Verdict, options)?.next().transpose()
}

struct ImageBits {
    cells: Bitboard,
    /// How far its first cell lies from its left edge.
    lead: usize,
}

/// A copy that is on the large shape.
#[derive(Clone, Copy)]
struct LaidCopy {
    image: usize,
    corner: Cell,
}

#[derive(PartialEq, Eq)]
enum Verdict {
    Covered,
    Impossible,
    OutOfPatience,
}

/// The first uncovered cell can only be covered by the first cell of a copy, so the search tries
/// each image there.
struct ShiftSearch {
    images: Vec<ImageBits>,
    uncovered: Bitboard,
    laid: Vec<LaidCopy>,
    /// The first uncovered cell, and the first image that has not been tried there.
    cell: Option<Cell>,
    untried: usize,
    retreats: u64,
}

impl ShiftSearch {
    fn new(large: &Bitboard, small: &Shape, orient: Orient) -> Result<Self> {
        let mut images = Vec::new();
        for image in small.images(orient) {
            if image.rows() > large.rows() as u64 || image.cols() > large.cols() as u64 {
                continue;
            }
            let cells = image.to_bitboard()?;
            let lead = cells.cells().next().map_or(0, |(_, col)| col);
            images.push(ImageBits { cells, lead });
        }
        Ok(Self {
            images,
            uncovered: large.clone(),
            laid: Vec::new(),
            cell: large.first_from((0, 0)),
            untried: 0,
            retreats: 0,
        })
    }

    /// Searches on, until there have been `most_retreats` in all, if that is a number.
    fn run(&mut self, most_retreats: Option<u64>, control: &Control) -> Result<Verdict> {
        while let Some(cell) = self.cell {
            if let Some(next) = self.next_that_fits(cell) {
                self.lay(next, cell);
                if self.laid.len().is_multiple_of(COPIES_BETWEEN_CHECKS) {
                    control.check()?;
                }
                continue;
            }
            // With one image, every copy was forced.
            if self.images.len() <= 1 {
                return Ok(Verdict::Impossible);
            }
            let Some(last) = self.laid.pop() else {
                return Ok(Verdict::Impossible);
            };
            self.take_off(last);
            if self.retreats.is_multiple_of(RETREATS_BETWEEN_CHECKS) {
                control.check()?;
            }
            if Some(self.retreats) == most_retreats {
                return Ok(Verdict::OutOfPatience);
            }
        }
        Ok(Verdict::Covered)
    }

    fn next_that_fits(&self, (row, col): Cell) -> Option<LaidCopy> {
        for (image, ImageBits { cells, lead }) in self.images.iter().enumerate().skip(self.untried)
        {
            if let Some(left) = col.checked_sub(*lead)
                && self.uncovered.covers(cells, (row, left))
            {
                let corner = (row, left);
                return Some(LaidCopy { image, corner });
            }
        }
        None
    }

    fn lay(&mut self, copy: LaidCopy, first_cell: Cell) {
        self.uncovered
            .toggle(&self.images[copy.image].cells, copy.corner);
        self.laid.push(copy);
        self.cell = self.uncovered.first_from(first_cell);
        self.untried = 0;
    }

    fn take_off(&mut self, copy: LaidCopy) {
        let image = &self.images[copy.image];
        let (top, left) = copy.corner;
        self.uncovered.toggle(&image.cells, copy.corner);
        self.cell = Some((top, left + image.lead));
        self.untried = copy.image + 1;
        self.retreats += 1;
    }

    fn pieces(&self) -> Pieces {
        let cells_of = |copy: &LaidCopy| {
            let (top, left) = copy.corner;
            let cells = self.images[copy.image].cells.cells();
            cells.map(|(row, col)| (top + row, left + col)).collect()
        };
        self.laid.iter().map(cells_of).collect()
    }
}
