//! Lists tilings straight from the definitions, with none of the library's code.

use std::collections::{BTreeMap, BTreeSet};

use tilecount::{Cell, Orient, Wrap};

use crate::cases::Case;

/// Each piece's tile and cells, sorted.
pub type Tiling = Vec<(usize, Vec<Cell>)>;

/// One of the eight turns and flips of a square that holds every board here. The first four are turns.
pub fn moved((row, col): Cell, symmetry: usize) -> Cell {
    let flipped = if symmetry < 4 {
        (row, col)
    } else {
        (row, 999 - col)
    };
    (0..symmetry % 4).fold(flipped, |(row, col), _| (col, 999 - row))
}

fn corner(cells: impl Iterator<Item = Cell>) -> Cell {
    cells.fold((usize::MAX, usize::MAX), |(top, left), (row, col)| {
        (top.min(row), left.min(col))
    })
}

fn shifted(cells: &[Cell], symmetry: usize, (top, left): Cell) -> Vec<Cell> {
    let cells = cells
        .iter()
        .map(|&cell| moved(cell, symmetry))
        .map(|(row, col)| (row - top, col - left));
    cells.collect::<BTreeSet<_>>().into_iter().collect()
}

/// The cells under a symmetry, pushed to the top left.
pub fn image(cells: &[Cell], symmetry: usize) -> Vec<Cell> {
    shifted(
        cells,
        symmetry,
        corner(cells.iter().map(|&cell| moved(cell, symmetry))),
    )
}

pub fn images(cells: &[Cell], orient: Orient) -> BTreeSet<Vec<Cell>> {
    let symmetries = match orient {
        Orient::Fixed => 1,
        Orient::Rotate => 4,
        _ => 8,
    };
    (0..symmetries)
        .map(|symmetry| image(cells, symmetry))
        .collect()
}

fn placements(case: &Case) -> Tiling {
    let rows = if case.wrap == Wrap::Torus {
        case.rows
    } else {
        usize::MAX
    };
    let cols = if case.wrap == Wrap::Flat {
        usize::MAX
    } else {
        case.cols
    };
    let mut found = Vec::new();
    for (index, tile) in case.tiles.iter().enumerate() {
        for image in images(&tile.cells, case.orient) {
            for (top, left) in (0..case.rows * case.cols).map(|at| (at / case.cols, at % case.cols))
            {
                let cells: BTreeSet<_> = image
                    .iter()
                    .map(|(row, col)| ((top + row) % rows, (left + col) % cols))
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
    fn extend(
        open: &mut BTreeSet<Cell>,
        placements: &Tiling,
        chosen: &mut Tiling,
        all: &mut Vec<Tiling>,
    ) {
        let Some(&first) = open.first() else {
            return all.push(chosen.clone());
        };
        for piece in placements.iter().filter(|(_, cells)| cells[0] == first) {
            if piece.1.iter().all(|cell| open.contains(cell)) {
                open.retain(|cell| !piece.1.contains(cell));
                chosen.push(piece.clone());
                extend(open, placements, chosen, all);
                chosen.pop();
                open.extend(&piece.1);
            }
        }
    }
    let mut all = Vec::new();
    extend(
        &mut case.free.clone(),
        &placements(case),
        &mut Vec::new(),
        &mut all,
    );
    all.retain(|tiling| {
        (0..case.tiles.len()).all(|tile| {
            case.tiles[tile]
                .supply
                .contains(&copies(tiling, Some(tile)))
        })
    });
    all
}

/// Of one tile, or of all.
pub fn copies(tiling: &Tiling, tile: Option<usize>) -> u64 {
    tiling
        .iter()
        .filter(|piece| tile.is_none_or(|tile| piece.0 == tile))
        .count() as u64
}

/// One tiling of each class under the symmetries that keep the board, the tiles and the `marked` tile.
pub fn classes(case: &Case, marked: Option<usize>) -> Vec<Tiling> {
    let free: Vec<_> = case.free.iter().copied().collect();
    let tile_set = |symmetry: usize| -> BTreeSet<_> {
        let tiles = case.tiles.iter().enumerate().map(|(index, tile)| {
            let images = images(&image(&tile.cells, symmetry), case.orient);
            (
                images,
                *tile.supply.start(),
                *tile.supply.end(),
                marked == Some(index),
            )
        });
        tiles.collect()
    };
    let keeps = |&symmetry: &usize| {
        image(&free, symmetry) == image(&free, 0) && tile_set(symmetry) == tile_set(0)
    };
    let group: Vec<_> = (0..8).filter(keeps).collect();
    let form = |tiling: &Tiling, symmetry: usize| -> BTreeSet<_> {
        let corner = corner(free.iter().map(|&cell| moved(cell, symmetry)));
        tiling
            .iter()
            .map(|(_, cells)| shifted(cells, symmetry, corner))
            .collect()
    };
    let by_form = tilings(case)
        .into_iter()
        .map(|tiling| (group.iter().map(|&by| form(&tiling, by)).min(), tiling));
    by_form.collect::<BTreeMap<_, _>>().into_values().collect()
}
