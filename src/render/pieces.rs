//! Tilings and compositions as pictures, in which each piece has a colour and a letter.

use std::collections::BTreeSet;

use tilecount::{Bitboard, Board, Cell, Lattice, Piece, Result};

use super::canvas::{Canvas, Cells};
use super::colour::{BLACK, Colour, WHITE, mix};
use super::picture::{Borders, Picture};

/// There is no X, which is a covered cell in a board's file.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnopqrstuvwyz0123456789";
/// For a piece whose neighbours have all the letters.
const NO_LETTER: char = '?';

/// One for each pentomino. The last is grey.
const PALETTE: [Colour; 12] = [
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
/// When the palette runs out it comes round again, first mixed with this much white ...
const PALER_PERCENT: usize = 45;
/// ... and then with this much black.
const DARKER_PERCENT: usize = 22;

impl Picture {
    /// Pieces of one tile share a colour. If there is only one tile, those that lie the same way
    /// do; dominoes must also start on one colour of a chessboard, so that their frozen regions show.
    /// But only its colour shows which cells of two layers are one piece, so solids differ.
    pub fn of_tiling(board: &Board, pieces: &[Piece]) -> Result<Self> {
        let mut picture = Self::of_covered_cells(board)?;
        let has_one_tile = pieces.iter().all(|piece| piece.name == pieces[0].name);
        let has_only_dominoes = board.lattice() == Lattice::Square && pieces.iter().all(is_domino);
        let cells = picture.kind_of_cells();
        let kind_of = |piece| {
            if has_only_dominoes {
                Kind::of_domino(piece, cells)
            } else if has_one_tile {
                Kind::by_orientation(piece, cells)
            } else {
                Kind::by_tile(piece)
            }
        };
        // Collecting would first make a list with a kind for each piece.
        let mut kinds = BTreeSet::new();
        kinds.extend(pieces.iter().map(kind_of));
        let kinds = Vec::from_iter(kinds);
        let has_alike_solids = board.lattice() == Lattice::Cube && kinds.len() < pieces.len();
        for (number, piece) in pieces.iter().enumerate() {
            let rank = kinds.binary_search(&kind_of(piece)).unwrap_or(0);
            let colour = nth_colour(if has_alike_solids { number } else { rank });
            picture.add_piece(&cells_of(piece, cells), colour);
        }
        let cells_covered: usize = pieces.iter().map(|piece| piece.cells.len()).sum();
        if (cells_covered as u128) < board.free_cells() {
            picture.outline_empty_cells(board);
        }
        Ok(picture)
    }

    pub fn of_composition(large: &Bitboard, pieces: &[Vec<Cell>]) -> Result<Self> {
        let canvas = Canvas::of_squares(large.rows(), large.cols());
        let mut picture = Self::blank(canvas, Borders::Outlined)?;
        for (cells, colour) in pieces.iter().zip(colours_in_turn()) {
            picture.add_piece(cells, colour);
        }
        Ok(picture)
    }

    pub fn of_composed_board(large: &Board, pieces: &[Piece]) -> Result<Self> {
        let mut picture = Self::of_covered_cells(large)?;
        for (piece, colour) in pieces.iter().zip(colours_in_turn()) {
            picture.add_piece(&cells_of(piece, picture.kind_of_cells()), colour);
        }
        Ok(picture)
    }

    fn add_piece(&mut self, cells: &[Cell], colour: Colour) {
        let letter = self.letter_for(cells);
        self.paint(cells.iter().copied(), colour, letter);
    }

    /// The first letter after the last piece's that none of these cells' neighbours has.
    fn letter_for(&self, cells: &[Cell]) -> char {
        let taken: BTreeSet<char> = cells
            .iter()
            .flat_map(|&cell| self.kind_of_cells().neighbours(cell))
            .map(|cell| self.region_at(cell).mark)
            .collect();
        let last_region = self.regions().last();
        let last_letter = last_region.and_then(|region| LETTERS.find(region.mark));
        let (passed, ahead) = LETTERS.split_at(last_letter.map_or(0, |index| index + 1));
        let mut letters = ahead.chars().chain(passed.chars());
        letters
            .find(|letter| !taken.contains(letter))
            .unwrap_or(NO_LETTER)
    }
}

/// What pieces of one colour have in common. Colours go to kinds in sorted order, so that they do
/// not depend on where the pieces lie.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind<'a> {
    area: usize,
    name: &'a str,
    /// Of the piece's cells from its first, if its orientation matters.
    offsets: Vec<Cell>,
    /// Likewise, which way its first triangle points, or the colour of a domino's first square.
    starts_dark: bool,
}

impl<'a> Kind<'a> {
    fn by_tile(piece: &'a Piece) -> Self {
        Self {
            area: piece.cells.len(),
            name: &piece.name,
            offsets: Vec::new(),
            starts_dark: false,
        }
    }

    fn by_orientation(piece: &'a Piece, cells: Cells) -> Self {
        let (first_row, first_col) = piece.cells[0];
        // No cell is above the first. One to its left wraps, which still tells kinds apart.
        let offset = |&(row, col): &Cell| (row - first_row, col.wrapping_sub(first_col));
        Self {
            offsets: piece.cells.iter().map(offset).collect(),
            starts_dark: cells.is_leading(piece.cells[0]),
            ..Self::by_tile(piece)
        }
    }

    fn of_domino(piece: &'a Piece, cells: Cells) -> Self {
        let (row, col) = piece.cells[0];
        Self {
            starts_dark: (row + col).is_multiple_of(2),
            ..Self::by_orientation(piece, cells)
        }
    }
}

fn is_domino(piece: &Piece) -> bool {
    matches!(piece.cells[..], [a, b] if a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1)
}

fn nth_colour(index: usize) -> Colour {
    let colour = PALETTE[index % PALETTE.len()];
    let round = index / PALETTE.len();
    match round % 3 {
        0 => colour,
        1 => mix(colour, WHITE, PALER_PERCENT, 100),
        _ => mix(colour, BLACK, DARKER_PERCENT, 100),
    }
}

/// The palette over and over, from its second colour and without the grey.
fn colours_in_turn() -> impl Iterator<Item = Colour> {
    let [colours @ .., _grey] = PALETTE;
    colours.into_iter().cycle().skip(1)
}

fn cells_of(piece: &Piece, cells: Cells) -> Vec<Cell> {
    let points = piece.points();
    points.flat_map(|point| cells.of_point(point)).collect()
}
