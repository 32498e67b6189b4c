//! A tiling that can draw itself.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::destination::{self, PICTURE_EXTENSIONS};
use super::output::cannot_write;
use super::pictures::{Canvas, Lettering, Letters, Picture, Sheets, TextStyle};
use crate::error::{Error, Result};
use crate::grid::{Board, Point};
use crate::model::{Piece, TileSet, Wrap};

/// Programs keep pickled tilings in files, so a change to [`Packed`] needs a new version. The
/// first had no optional cells and no words.
const PACKED_VERSION: u32 = 2;

/// Some pieces on their board, which can be drawn as text, as SVG or as PNG.
///
/// ```
/// use tilecount::{Board, Options, Problem, TileSet, Tiling};
/// let problem = Problem::new(Board::rectangle(1, 4), TileSet::parse("domino")?);
/// let pieces = problem.tilings(&Options::default())?.next().unwrap()?;
/// let tiling = Tiling::new(&problem.board, problem.wrap, &problem.tiles, pieces)?;
/// assert_eq!(tiling.text()?, "AABB\n");
/// assert!(tiling.svg()?.contains("<svg"));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiling {
    board: Board,
    wrap: Wrap,
    lettering: Lettering,
    /// The names of the pieces in the user's own box.
    own_names: Vec<String>,
    pieces: Vec<Piece>,
}

/// A tiling as plain data.
#[derive(Serialize, Deserialize)]
struct Packed {
    version: u32,
    lattice: String,
    /// The board's drawing, which reads back as the same board.
    board: String,
    #[serde(default)]
    words: Vec<(Point, String)>,
    wrap: Wrap,
    lettering: Lettering,
    own_names: Vec<String>,
    /// The name of each piece, its cells, and whether it was placed.
    pieces: Vec<(String, Vec<Point>, bool)>,
}

impl Tiling {
    /// Puts the pieces of a tiling on their board, to be drawn as `tilecount show` draws them. It
    /// fails if the board is too large to draw, or if a piece is not on it.
    pub fn new(board: &Board, wrap: Wrap, tiles: &TileSet, pieces: Vec<Piece>) -> Result<Self> {
        Canvas::of_board(board).check_size()?;
        if !pieces.iter().all(|piece| lies_on(piece, board)) {
            return Err(Error::input("a piece of this tiling is not on its board"));
        }
        Ok(Self {
            wrap,
            own_names: tiles.own_names().map(String::from).collect(),
            ..Self::on(board.clone(), pieces)
        })
    }

    /// Puts pieces that have no names of the user's own on a flat board.
    pub(crate) fn on(board: Board, pieces: Vec<Piece>) -> Self {
        Self {
            board,
            wrap: Wrap::Flat,
            lettering: Lettering::InTurn,
            own_names: Vec::new(),
            pieces,
        }
    }

    /// Letters its text by the names of the pieces, as `tilecount solve` does.
    pub fn lettered_by_name(mut self) -> Self {
        self.lettering = Lettering::ByName;
        self
    }

    /// The board that it lies on.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Its pieces, in the order in which they were given.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The lines of letters that the command prints for it.
    pub fn text(&self) -> Result<String> {
        let mut letters = self.owners_letters();
        if self.lettering == Lettering::ByName {
            letters.learn(&self.pieces);
        }
        let picture = Picture::of_tiling(self.board(), &self.pieces, &letters)?;
        written(|out| picture.write_text(TextStyle::Plain, out))
    }

    /// Its picture, as an SVG document.
    pub fn svg(&self) -> Result<String> {
        Canvas::of_board(self.board()).check_size_for_paths()?;
        let page = self.page()?;
        written(|out| page.write_svg(out))
    }

    /// Writes its picture to a file whose name ends in `.svg` or `.png`.
    pub fn save(&self, path: &Path) -> Result<()> {
        destination::check_extension(path, &PICTURE_EXTENSIONS)?;
        destination::check_picture_size(path, Canvas::of_board(self.board()))?;
        destination::save_picture(path, &self.page()?)
    }

    /// Text from which [`Self::unpack`] makes the tiling again.
    pub fn pack(&self) -> String {
        let fields = |it: &Piece| (it.name.clone(), it.points().collect(), it.is_placed);
        let packed = Packed {
            version: PACKED_VERSION,
            lattice: self.board.lattice().to_string(),
            board: self.board.to_string(),
            words: self.board.words().map(|(at, it)| (at, it.into())).collect(),
            wrap: self.wrap,
            lettering: self.lettering,
            own_names: self.own_names.clone(),
            pieces: self.pieces.iter().map(fields).collect(),
        };
        serde_json::to_string(&packed).expect("plain data can be written as JSON")
    }

    /// Fails unless the text is from [`Self::pack`].
    pub fn unpack(text: &str) -> Result<Self> {
        let damaged = || Error::input("this tiling is damaged, or from a later release");
        let packed: Packed = serde_json::from_str(text).map_err(|_| damaged())?;
        if !(1..=PACKED_VERSION).contains(&packed.version) {
            return Err(damaged());
        }
        let lattice = packed.lattice.parse()?;
        let board = Board::read_on(lattice, packed.board.as_bytes(), None)?.value;
        if packed
            .words
            .iter()
            .any(|&(at, _)| board.mark_at(at).is_none())
        {
            return Err(damaged());
        }
        let board = board.with_words(packed.words.into_iter().collect());
        let mut pieces = Vec::new();
        for (name, points, is_placed) in packed.pieces {
            let piece = Piece::new(name, is_placed, lattice, points.into_iter());
            if !lies_on(&piece, &board) {
                return Err(damaged());
            }
            pieces.push(piece);
        }
        Ok(Self {
            board,
            wrap: packed.wrap,
            lettering: packed.lettering,
            own_names: packed.own_names,
            pieces,
        })
    }

    fn owners_letters(&self) -> Letters {
        Letters::of_owner(self.own_names.iter().map(String::as_str))
    }

    fn page(&self) -> Result<Picture> {
        let mut sheets = Sheets::new(self.board(), self.wrap, self.owners_letters());
        sheets.next_page(std::slice::from_ref(&self.pieces))
    }
}

fn lies_on(piece: &Piece, board: &Board) -> bool {
    !piece.cells.is_empty() && piece.points().all(|point| board.mark_at(point).is_some())
}

pub(crate) fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(cannot_write("the picture"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
