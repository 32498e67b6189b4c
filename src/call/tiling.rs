//! A tiling that can draw itself.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::output::cannot_write;
use crate::files::pictures::{Canvas, Lettering, Letters, Picture, Sheets, TextStyle};
use crate::{Board, Error, Piece, Point, Result, Wrap};

/// Programs keep pickled tilings in files, so a change to [`Packed`] needs a new version.
const PACKED_VERSION: u32 = 1;

/// Some pieces on their board.
#[derive(Clone, Debug)]
pub struct Tiling {
    setting: Arc<Setting>,
    pieces: Vec<Piece>,
}

/// What all the tilings of a call have in common.
#[derive(Debug)]
pub(super) struct Setting {
    pub board: Board,
    pub wrap: Wrap,
    pub lettering: Lettering,
    /// The names of the pieces in the user's own box.
    pub own_names: Vec<String>,
}

/// A tiling as plain data.
#[derive(Serialize, Deserialize)]
struct Packed {
    version: u32,
    lattice: String,
    /// The board's drawing, which reads back as the same board.
    board: String,
    wrap: Wrap,
    lettering: Lettering,
    own_names: Vec<String>,
    /// The name of each piece, its cells, and whether it was placed.
    pieces: Vec<(String, Vec<Point>, bool)>,
}

impl Tiling {
    pub(super) fn new(setting: Arc<Setting>, pieces: Vec<Piece>) -> Self {
        Self { setting, pieces }
    }

    /// The board that it lies on.
    pub fn board(&self) -> &Board {
        &self.setting.board
    }

    /// Its pieces, in the order of their first cells.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The lines of letters that the command prints for it.
    pub fn text(&self) -> Result<String> {
        let mut letters = self.owners_letters();
        if self.setting.lettering == Lettering::ByName {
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
        let setting = &self.setting;
        let fields = |it: &Piece| (it.name.clone(), it.points().collect(), it.is_placed);
        let packed = Packed {
            version: PACKED_VERSION,
            lattice: setting.board.lattice().to_string(),
            board: setting.board.to_string(),
            wrap: setting.wrap,
            lettering: setting.lettering,
            own_names: setting.own_names.clone(),
            pieces: self.pieces.iter().map(fields).collect(),
        };
        serde_json::to_string(&packed).expect("plain data can be written as JSON")
    }

    /// Fails unless the text is from [`Self::pack`].
    pub fn unpack(text: &str) -> Result<Self> {
        let damaged = || Error::input("this tiling is damaged, or from a later release");
        let packed: Packed = serde_json::from_str(text).map_err(|_| damaged())?;
        if packed.version != PACKED_VERSION {
            return Err(damaged());
        }
        let lattice = packed.lattice.parse()?;
        let board = Board::read_on(lattice, packed.board.as_bytes(), None)?.value;
        let mut pieces = Vec::new();
        for (name, points, is_placed) in packed.pieces {
            if points.is_empty() || points.iter().any(|&point| board.mark_at(point).is_none()) {
                return Err(damaged());
            }
            pieces.push(Piece::new(name, is_placed, lattice, points.into_iter()));
        }
        let setting = Setting {
            board,
            wrap: packed.wrap,
            lettering: packed.lettering,
            own_names: packed.own_names,
        };
        Ok(Self::new(Arc::new(setting), pieces))
    }

    fn owners_letters(&self) -> Letters {
        Letters::of_owner(self.setting.own_names.iter().map(String::as_str))
    }

    fn page(&self) -> Result<Picture> {
        let mut sheets = Sheets::new(self.board(), self.setting.wrap, self.owners_letters());
        sheets.next_page(std::slice::from_ref(&self.pieces))
    }
}

fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(cannot_write("the picture"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
