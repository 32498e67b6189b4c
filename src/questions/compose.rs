//! Whether copies of one shape make up another, by shift and mask.

use std::time::Duration;

use super::Problem;
use crate::error::{Error, ErrorKind, Result};
use crate::grid::{Bitboard, Board, Cell, Lattice};
use crate::model::Piece;
use crate::model::{Orient, Shape, TileSet};
use crate::runtime::{Control, Limits, Options};

/// After this many copies have been taken off again, the search gives way to the DP.
const PATIENCE: u64 = 100_000;
/// About as long, for the search that any lattice has.
const PATIENT_TIME: Duration = Duration::from_millis(200);
/// A retreat may follow a long advance, so the clock is looked at after only this many.
const RETREATS_BETWEEN_CHECKS: u64 = 256;
const COPIES_BETWEEN_CHECKS: usize = 1024;

/// The cells of each copy.
type Pieces = Vec<Vec<Cell>>;

/// The cells of each piece, if copies of `small` can cover exactly the cells of `large` without
/// overlap. `copies` is their number, or `None` for any.
///
/// With [`Orient::Fixed`] the first uncovered cell forces the next copy, so there is no search.
/// Otherwise a search that does not end soon is handed to the DP, whose cost is exponential in the
/// narrow side of `large`.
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
    let mut search = Search::new(large, small, orient)?;
    let mut verdict = search.run(Some(PATIENCE), &limits.control)?;
    if verdict == Verdict::OutOfPatience {
        match by_dp(large, small, orient, &limits.what_is_left_of(options)) {
            // The search needs no memory, and may yet end.
            Err(error) if is_too_large(&error) => {}
            answer => return answer,
        }
        verdict = search.run(None, &limits.control)?;
    }
    Ok((verdict == Verdict::Covered).then(|| search.pieces()))
}

/// As [`compose()`], for the free cells of a board on any lattice. It searches by backtracking, and
/// hands over to the DP likewise.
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
    let limits = Limits::new(options);
    let problem = problem_of(large.clone(), small, orient);
    let briefly = Options {
        timeout: Some(
            options
                .timeout
                .map_or(PATIENT_TIME, |limit| limit.min(PATIENT_TIME)),
        ),
        ..options.clone()
    };
    match problem.first_by_backtracking(&briefly) {
        Err(error) if error.kind() == ErrorKind::Timeout => {}
        answer => return answer,
    }
    match any_tiling(&problem, &limits.what_is_left_of(options)) {
        Err(error) if is_too_large(&error) => {
            problem.first_by_backtracking(&limits.what_is_left_of(options))
        }
        answer => answer,
    }
}

/// `None` if the area, or the number of copies that is wanted, rules out a composition.
fn copies_needed(area: u128, small: &Shape, wanted: Option<u64>) -> Option<u128> {
    let needed = area / small.area();
    let is_wanted = wanted.is_none_or(|wanted| needed == wanted.into());
    (area.is_multiple_of(small.area()) && is_wanted).then_some(needed)
}

fn is_too_large(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size)
}

/// The shape itself, and the copy that tells which cells are uncovered.
fn search_bytes(large: &Bitboard) -> u64 {
    2 * size_of_val(large.words()) as u64
}

/// The answer's cells, and for each copy its list and its place on the search's stack. Lists that
/// grow by doubling may be half empty.
fn answer_bytes(cells: u128, copies: u128) -> u64 {
    let per_copy = 2 * (size_of::<Vec<Cell>>() + size_of::<Laid>());
    (cells * size_of::<Cell>() as u128 + copies * per_copy as u128) as u64
}

fn by_dp(
    large: &Bitboard,
    small: &Shape,
    orient: Orient,
    options: &Options,
) -> Result<Option<Pieces>> {
    let tiling = any_tiling(&problem_of(large.clone().into(), small, orient), options)?;
    Ok(tiling.map(|pieces| pieces.into_iter().map(|piece| piece.cells).collect()))
}

pub(crate) fn problem_of(large: Board, small: &Shape, orient: Orient) -> Problem {
    let mut tiles = TileSet::on(large.lattice());
    tiles.orient = orient;
    tiles.add(small.clone());
    Problem::new(large, tiles)
}

/// Any tiling will do, so any seed will.
fn any_tiling(problem: &Problem, options: &Options) -> Result<Option<Vec<Piece>>> {
    problem.samples(0, options)?.next().transpose()
}

struct Image {
    cells: Bitboard,
    /// How far its first cell lies from its left edge.
    lead: usize,
}

/// A copy that is on the large shape.
#[derive(Clone, Copy)]
struct Laid {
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
struct Search {
    images: Vec<Image>,
    uncovered: Bitboard,
    laid: Vec<Laid>,
    /// The first uncovered cell, and the first image that has not been tried there.
    cell: Option<Cell>,
    untried: usize,
    retreats: u64,
}

impl Search {
    fn new(large: &Bitboard, small: &Shape, orient: Orient) -> Result<Self> {
        let mut images = Vec::new();
        for image in small.images(orient) {
            if image.rows() > large.rows() as u64 || image.cols() > large.cols() as u64 {
                continue;
            }
            let cells = image.to_bitboard()?;
            let lead = cells.cells().next().map_or(0, |(_, col)| col);
            images.push(Image { cells, lead });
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

    fn next_that_fits(&self, (row, col): Cell) -> Option<Laid> {
        for (image, Image { cells, lead }) in self.images.iter().enumerate().skip(self.untried) {
            if let Some(left) = col.checked_sub(*lead)
                && self.uncovered.covers(cells, (row, left))
            {
                let corner = (row, left);
                return Some(Laid { image, corner });
            }
        }
        None
    }

    fn lay(&mut self, copy: Laid, first_cell: Cell) {
        self.uncovered
            .toggle(&self.images[copy.image].cells, copy.corner);
        self.laid.push(copy);
        self.cell = self.uncovered.first_from(first_cell);
        self.untried = 0;
    }

    fn take_off(&mut self, copy: Laid) {
        let image = &self.images[copy.image];
        let (top, left) = copy.corner;
        self.uncovered.toggle(&image.cells, copy.corner);
        self.cell = Some((top, left + image.lead));
        self.untried = copy.image + 1;
        self.retreats += 1;
    }

    fn pieces(&self) -> Pieces {
        let cells_of = |copy: &Laid| {
            let (top, left) = copy.corner;
            let cells = self.images[copy.image].cells.cells();
            cells.map(|(row, col)| (top + row, left + col)).collect()
        };
        self.laid.iter().map(cells_of).collect()
    }
}
