//! What `compose` asks: whether copies of a small shape cover a large one.

use crate::args::{LatticeArg, values};
use crate::console::errors::bad_input;
use crate::console::input;
use crate::files::pictures::Canvas;
use crate::host::Host;
use crate::questions::compose::problem_of;
use crate::{Bitboard, Board, Cell, Lattice, Options, Orient, Piece, Result, Shape};

/// As in UVa 12291, where the question comes from.
const DEFAULT_COPIES: Copies = Copies::Exactly(2);

#[derive(clap::Args)]
pub struct ComposeArgs {
    /// A file ('#', '*' and 'X' are cells), a piece (T4), a size (2x3) or a drawing ('##/#.'); on
    /// the other lattices, also a named board
    pub large: String,
    /// A file, a piece, a size or a drawing
    pub small: String,
    /// The number of copies, or 'any' [default: 2]
    #[arg(long, value_name = "N")]
    pub copies: Option<String>,
    /// fixed (as drawn), rotate (turn only) or free (turn and flip) [default: fixed]
    #[arg(long, value_name = "HOW")]
    pub orient: Option<String>,
    #[command(flatten)]
    lattice: LatticeArg,
}

/// The question, with its shapes read.
pub struct Composition {
    large: Large,
    small: Shape,
    copies: Option<u64>,
    orient: Orient,
}

/// Squares have a faster search of their own.
enum Large {
    Squares(Bitboard),
    Others(Board),
}

/// The large shape, and the copies that cover it.
pub enum Cover<'a> {
    Squares(&'a Bitboard, Vec<Vec<Cell>>),
    Others(&'a Board, Vec<Piece>),
}

impl ComposeArgs {
    pub fn read(&self, host: &dyn Host) -> Result<Composition> {
        let expected = "a number from 1 up, or 'any'";
        let copies = values::parse_option("--copies", &self.copies, expected, Copies::parse)?;
        let orient = values::orient(&self.orient)?;
        let lattice = self.lattice.for_board(&self.large)?;
        let large = match lattice {
            Lattice::Square => Large::Squares(read_cells(host, &self.large)?),
            _ => Large::Others(read_large(host, &self.large, lattice)?),
        };
        Ok(Composition {
            large,
            small: read_shape(host, &self.small, lattice)?,
            copies: copies.unwrap_or(DEFAULT_COPIES).number(),
            orient: orient.unwrap_or(Orient::Fixed),
        })
    }
}

impl Composition {
    pub fn canvas(&self) -> Canvas {
        match &self.large {
            Large::Squares(cells) => Canvas::of_squares(cells.rows(), cells.cols()),
            Large::Others(board) => Canvas::of_board(board),
        }
    }

    pub fn search(&self, options: &Options) -> Result<Option<Cover<'_>>> {
        let (small, copies, orient) = (&self.small, self.copies, self.orient);
        Ok(match &self.large {
            Large::Squares(large) => crate::compose(large, small, copies, orient, options)?
                .map(|pieces| Cover::Squares(large, pieces)),
            Large::Others(large) => crate::compose_board(large, small, copies, orient, options)?
                .map(|pieces| Cover::Others(large, pieces)),
        })
    }

    /// The large shape as a board, and the copies as its pieces.
    pub fn as_tiling(&self, cover: Cover) -> Result<(Board, Vec<Piece>)> {
        let (large, copies) = match cover {
            Cover::Others(board, pieces) => return Ok((board.clone(), pieces)),
            Cover::Squares(large, copies) => (large, copies),
        };
        let problem = problem_of(large.clone().into(), &self.small, self.orient);
        let name = problem.tiles.names(&problem.board)?.concat();
        let piece = |cells| Piece::flat(name.clone(), cells);
        let mut pieces: Vec<_> = copies.into_iter().map(piece).collect();
        pieces.sort_unstable();
        Ok((problem.board, pieces))
    }
}

enum Copies {
    Exactly(u64),
    Any,
}

impl Copies {
    fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("any") {
            return Some(Self::Any);
        }
        let number = text.parse().ok()?;
        (number > 0).then_some(Self::Exactly(number))
    }

    fn number(self) -> Option<u64> {
        match self {
            Self::Exactly(number) => Some(number),
            Self::Any => None,
        }
    }
}

/// The cells of a shape that is spelled out, or is in a file.
fn read_cells(host: &dyn Host, argument: &str) -> Result<Bitboard> {
    match host.literal(argument, "a tile", str::parse::<Shape>)? {
        Some(shape) => shape.to_bitboard(),
        None => read_file(host, argument),
    }
}

/// A named board, or any shape.
fn read_large(host: &dyn Host, argument: &str, lattice: Lattice) -> Result<Board> {
    let parse = |text: &str| Board::parse_on(lattice, text);
    let is_a_name = argument.contains(':') || parse(argument).is_ok();
    if is_a_name && let Some(board) = host.literal(argument, "a size", parse)? {
        return Ok(board);
    }
    read_shape(host, argument, lattice).map(Board::from)
}

fn read_shape(host: &dyn Host, argument: &str, lattice: Lattice) -> Result<Shape> {
    if let Some(shape) = host.literal(argument, "a tile", |text| Shape::parse_on(lattice, text))? {
        return Ok(shape);
    }
    if lattice == Lattice::Square {
        return Shape::new(&read_file(host, argument)?);
    }
    let shapes = host.accept(argument, Shape::read_all_on(lattice, &host.read(argument)?))?;
    let [shape] = shapes.try_into().map_err(|shapes: Vec<_>| {
        bad_input(format!(
            "{} holds {} shapes with empty lines between; give one, with '--' between any layers",
            input::name(argument),
            shapes.len()
        ))
    })?;
    Ok(shape)
}

fn read_file(host: &dyn Host, path: &str) -> Result<Bitboard> {
    host.accept(path, Bitboard::read(&host.read(path)?))
}
