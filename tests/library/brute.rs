//! Lists tilings straight from the definitions, with none of the library's code.

use std::collections::{BTreeMap, BTreeSet};

use tilecount::{Cell, Orient, UBig, Wrap};

use crate::cases::{Case, all_cells};

/// The index of a tile, and the cells of one copy of it, sorted.
type Piece = (usize, Vec<Cell>);

/// Each piece's tile and cells. The pieces are sorted.
pub type Tiling = Vec<Piece>;

/// The last row and column of a square that holds every board here.
const FAR: usize = 999;

/// Symmetries are numbered. The first four are the turns, and the rest flip before they turn.
const TURNS: usize = 4;
pub const SYMMETRIES: usize = 8;

/// Where a symmetry of that square takes a cell.
pub fn moved((row, col): Cell, symmetry: usize) -> Cell {
    let mut cell = if symmetry < TURNS {
        (row, col)
    } else {
        (row, FAR - col)
    };
    for _ in 0..symmetry % TURNS {
        cell = (cell.1, FAR - cell.0);
    }
    cell
}

/// The top left corner of the cells under a symmetry.
fn corner(cells: &[Cell], symmetry: usize) -> Cell {
    let mut top = usize::MAX;
    let mut left = usize::MAX;
    for &cell in cells {
        let (row, col) = moved(cell, symmetry);
        top = top.min(row);
        left = left.min(col);
    }
    (top, left)
}

/// The cells under a symmetry, measured from `(top, left)` and sorted.
fn shifted(cells: &[Cell], symmetry: usize, (top, left): Cell) -> Vec<Cell> {
    let cells = cells
        .iter()
        .map(|&cell| moved(cell, symmetry))
        .map(|(row, col)| (row - top, col - left));
    cells.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The cells under a symmetry, pushed to the top left.
pub fn image(cells: &[Cell], symmetry: usize) -> Vec<Cell> {
    shifted(cells, symmetry, corner(cells, symmetry))
}

pub fn images(cells: &[Cell], orient: Orient) -> BTreeSet<Vec<Cell>> {
    let symmetries = match orient {
        Orient::Fixed => 1,
        Orient::Rotate => TURNS,
        _ => SYMMETRIES,
    };
    (0..symmetries)
        .map(|symmetry| image(cells, symmetry))
        .collect()
}

/// A cell past an edge that is joined comes back in at the other.
pub fn wrapped(case: &Case, (row, col): Cell) -> Cell {
    let is_upside_down = col / case.cols % 2 == 1;
    let flipped = |row: usize| {
        if is_upside_down {
            case.rows - 1 - row
        } else {
            row
        }
    };
    match case.wrap {
        Wrap::Flat => (row, col),
        Wrap::Mobius if row >= case.rows => (row, col),
        Wrap::Mobius | Wrap::Klein => (flipped(row % case.rows), col % case.cols),
        Wrap::Torus => (row % case.rows, col % case.cols),
        _ => (row, col % case.cols),
    }
}

/// Every way to lay a tile on free cells without its overlapping itself.
pub fn placements(case: &Case) -> Vec<Piece> {
    let mut found = Vec::new();
    for (index, tile) in case.tiles.iter().enumerate() {
        for image in images(&tile.cells, case.orient) {
            for (top, left) in all_cells(case.rows, case.cols) {
                let cells: BTreeSet<_> = image
                    .iter()
                    .map(|(row, col)| wrapped(case, (top + row, left + col)))
                    .collect();
                if cells.len() == image.len() && cells.is_subset(&case.free) {
                    found.push((index, cells.into_iter().collect()));
                }
            }
        }
    }
    found
}

pub fn tilings(case: &Case) -> Vec<Tiling> {
    let mut open = case.free.clone();
    let mut all = Vec::new();
    extend(&mut open, &placements(case), &mut Vec::new(), &mut all);
    all.retain(|tiling| is_within_supply(case, tiling));
    all
}

/// Adds to `all` every tiling that has the `chosen` pieces, which leave the `open` cells.
fn extend(
    open: &mut BTreeSet<Cell>,
    placements: &[Piece],
    chosen: &mut Tiling,
    all: &mut Vec<Tiling>,
) {
    let Some(&first) = open.first() else {
        all.push(chosen.clone());
        return;
    };
    for (tile, cells) in placements {
        if cells[0] == first && cells.iter().all(|cell| open.contains(cell)) {
            open.retain(|cell| !cells.contains(cell));
            chosen.push((*tile, cells.clone()));
            extend(open, placements, chosen, all);
            chosen.pop();
            open.extend(cells);
        }
    }
}

/// Counts the tilings that may leave the `optional` cells empty, on a board with too many to list.
/// The tiles must be unlimited.
pub fn count_cell_by_cell(case: &Case, optional: &[Cell]) -> UBig {
    let mut placements: Vec<_> = placements(case).into_iter().map(|it| it.1).collect();
    placements.extend(optional.iter().map(|&cell| vec![cell]));
    // Each count is kept by the cells ahead that are covered.
    let mut counts = BTreeMap::from([(BTreeSet::new(), UBig::ONE)]);
    for cell in &case.free {
        let starting: Vec<_> = placements.iter().filter(|it| it[0] == *cell).collect();
        for (mut covered, count) in std::mem::take(&mut counts) {
            if covered.remove(cell) {
                *counts.entry(covered).or_default() += count;
                continue;
            }
            for cells in &starting {
                if !cells.iter().any(|cell| covered.contains(cell)) {
                    let ahead = covered.iter().chain(&cells[1..]).copied().collect();
                    *counts.entry(ahead).or_default() += &count;
                }
            }
        }
    }
    counts.into_values().sum()
}

fn is_within_supply(case: &Case, tiling: &Tiling) -> bool {
    let mut tiles = case.tiles.iter().enumerate();
    tiles.all(|(index, tile)| tile.supply.contains(&copies(tiling, Some(index))))
}

/// Counts the copies of one tile, or of all.
pub fn copies(tiling: &Tiling, tile: Option<usize>) -> u64 {
    tiling
        .iter()
        .filter(|piece| tile.is_none_or(|tile| piece.0 == tile))
        .count() as u64
}

/// One tiling of each class under the symmetries that keep the board, the tiles and the `marked`
/// tile.
pub fn classes(case: &Case, marked: Option<usize>) -> Vec<Tiling> {
    classes_among(tilings(case), case, marked, &[])
}

/// Sorts some tilings as [`classes`] does, by the symmetries that also keep the `optional` cells.
pub fn classes_among(
    tilings: Vec<Tiling>,
    case: &Case,
    marked: Option<usize>,
    optional: &[Cell],
) -> Vec<Tiling> {
    let free: Vec<_> = case.free.iter().copied().collect();
    let optional_under = |symmetry| shifted(optional, symmetry, corner(&free, symmetry));
    let keeps_all = |&symmetry: &usize| {
        image(&free, symmetry) == image(&free, 0)
            && optional_under(symmetry) == optional_under(0)
            && tiles_under(case, marked, symmetry) == tiles_under(case, marked, 0)
    };
    let symmetries: Vec<_> = (0..SYMMETRIES).filter(keeps_all).collect();

    // Tilings are of one class just when their least images are the same.
    let mut classes = BTreeMap::new();
    for tiling in tilings {
        let least = symmetries
            .iter()
            .map(|&symmetry| tiling_under(&tiling, &free, symmetry))
            .min();
        classes.insert(least, tiling);
    }
    classes.into_values().collect()
}

/// All that tells one tile from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Automorphism {
    images: BTreeSet<Vec<Cell>>,
    supply: (u64, u64),
    is_marked: bool,
}

/// The tiles that can be laid, each by its index and with its limit cut to the board's area.
pub fn tiles_that_matter(case: &Case) -> Vec<(usize, (u64, u64))> {
    let placements = placements(case);
    let mut tiles = Vec::new();
    for (index, tile) in case.tiles.iter().enumerate() {
        let room = (case.free.len() / tile.cells.len()) as u64;
        let (least, most) = tile.supply.clone().into_inner();
        if most > 0 && placements.iter().any(|(tile, _)| *tile == index) {
            tiles.push((index, (least, most.min(room))));
        }
    }
    tiles
}

fn tiles_under(case: &Case, marked: Option<usize>, symmetry: usize) -> BTreeSet<Automorphism> {
    let automorphism = |(index, supply): (usize, _)| Automorphism {
        images: images(&image(&case.tiles[index].cells, symmetry), case.orient),
        supply,
        is_marked: marked == Some(index),
    };
    tiles_that_matter(case)
        .into_iter()
        .map(automorphism)
        .collect()
}

/// The cells of each piece, once a symmetry has been applied to the whole board of `free` cells.
pub fn tiling_under(tiling: &Tiling, free: &[Cell], symmetry: usize) -> BTreeSet<Vec<Cell>> {
    let corner = corner(free, symmetry);
    tiling
        .iter()
        .map(|(_, cells)| shifted(cells, symmetry, corner))
        .collect()
}
