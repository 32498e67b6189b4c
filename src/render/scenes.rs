//! Tilings, compositions and mazes as pictures.

use std::collections::BTreeSet;

use tilecount::{Bitboard, Board, Cell, Piece, Result};

use super::Picture;
use super::picture::{Colour, INK};

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnopqrstuvwyz0123456789";
const COVERED: Colour = [96, 102, 116];
const PATH: Colour = [226, 38, 60];
/// From near the start to far from it. All are light, so that walls and the path stand out.
const DISTANCES: [Colour; 4] = [
    [253, 236, 140],
    [150, 218, 150],
    [96, 190, 212],
    [150, 140, 224],
];
const SHADES: usize = 96;

pub(super) const PALETTE: [Colour; 12] = [
    [250, 226, 160],
    [112, 178, 222],
    [238, 134, 112],
    [134, 200, 146],
    [182, 152, 216],
    [247, 178, 92],
    [104, 204, 200],
    [240, 164, 196],
    [196, 212, 108],
    [132, 146, 222],
    [204, 164, 132],
    [196, 204, 214],
];

/// The palette, and then paler and darker rounds of it.
fn colour(index: usize) -> Colour {
    let towards = [(0, 0), (255, 45), (0, 22)][index / PALETTE.len() % 3];
    PALETTE[index % PALETTE.len()].map(|channel| {
        ((u32::from(channel) * (100 - towards.1) + towards.0 * towards.1) / 100) as u8
    })
}

impl Picture {
    /// Adds a piece, with the next letter that none of its neighbours has.
    fn add_piece(&mut self, cells: &[Cell], colour: Colour) {
        let around = |&(row, col): &Cell| {
            [
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ]
        };
        let taken: BTreeSet<char> = cells
            .iter()
            .flat_map(around)
            .map(|cell| self.regions[self.region(cell) as usize].mark)
            .collect();
        let last = self.regions.last().and_then(|region| {
            LETTERS
                .iter()
                .position(|&letter| char::from(letter) == region.mark)
        });
        let mut letters = LETTERS
            .iter()
            .cycle()
            .skip(last.map_or(0, |last| last + 1))
            .take(LETTERS.len())
            .map(|&letter| char::from(letter));
        let region = self.add_region(
            colour,
            letters
                .find(|letter| !taken.contains(letter))
                .unwrap_or('?'),
        );
        cells.iter().for_each(|&cell| self.set(cell, region));
    }

    /// Pieces of one tile share a colour. If there is only one tile, those that lie the same way do.
    pub fn of_tiling(board: &Board, pieces: &[Piece]) -> Result<Self> {
        let mut picture = Self::blank(board.rows() as usize, board.cols() as usize, true)?;
        let covered = picture.add_region(COVERED, '#');
        let cells = (0..board.rows() as usize)
            .flat_map(|row| (0..board.cols() as usize).map(move |col| (row, col)));
        cells
            .filter(|&cell| !board.is_free(cell))
            .for_each(|cell| picture.set(cell, covered));
        let is_uniform = pieces.iter().all(|piece| piece.name == pieces[0].name);
        let kind = |piece: &Piece| {
            let (top, left) = piece.cells[0];
            let outline = piece
                .cells
                .iter()
                .filter(|_| is_uniform)
                .map(|&(row, col)| (row - top, col.wrapping_sub(left)));
            (
                piece.cells.len(),
                piece.name.clone(),
                outline.collect::<Vec<_>>(),
            )
        };
        let kinds: Vec<_> = pieces
            .iter()
            .map(kind)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        pieces.iter().for_each(|piece| {
            picture.add_piece(
                &piece.cells,
                colour(kinds.binary_search(&kind(piece)).unwrap_or(0)),
            )
        });
        Ok(picture)
    }

    pub fn of_composition(large: &Bitboard, pieces: &[Vec<Cell>]) -> Result<Self> {
        let mut picture = Self::blank(large.rows(), large.cols(), true)?;
        pieces.iter().zip(1..).for_each(|(cells, index)| {
            picture.add_piece(cells, PALETTE[index % (PALETTE.len() - 1)])
        });
        Ok(picture)
    }

    pub fn of_maze(
        open: &Bitboard,
        starts: &[Cell],
        goal: Option<Cell>,
        path: &[Cell],
    ) -> Result<Self> {
        let mut picture = Self::blank(open.rows(), open.cols(), false)?;
        let wall = picture.add_region(INK, '#');
        let cells = (0..open.rows()).flat_map(|row| (0..open.cols()).map(move |col| (row, col)));
        cells
            .filter(|&cell| !open.contains(cell))
            .for_each(|cell| picture.set(cell, wall));
        let shade = |shade: usize| {
            let (stop, part) = (shade * 3 / SHADES, shade * 3 % SHADES);
            let blend = |at: usize| {
                usize::from(DISTANCES[stop][at]) * (SHADES - part)
                    + usize::from(DISTANCES[stop + 1][at]) * part
            };
            std::array::from_fn(|at| (blend(at) / SHADES) as u8)
        };
        let shades: Vec<u32> = (0..SHADES)
            .map(|index| picture.add_region(shade(index), ' '))
            .collect();
        let mut farthest = 0;
        tilecount::distances(open, starts, |_, distance| farthest = distance);
        tilecount::distances(open, starts, |cell, distance| {
            picture.set(cell, shades[distance * SHADES / (farthest + 1)])
        });
        for (cells, colour) in [
            (path, PATH),
            (starts, [0, 140, 60]),
            (goal.as_slice(), [20, 60, 220]),
        ] {
            let region = picture.add_region(colour, 'o');
            cells.iter().for_each(|&cell| picture.set(cell, region));
        }
        Ok(picture)
    }
}
