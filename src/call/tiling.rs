//! A tiling that can draw itself.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::output::cannot_write;
use crate::render::{Canvas, Lettering, Letters, Picture, Sheets, TextStyle};
use crate::{Board, Piece, Result, Wrap};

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
        let mut letters = Letters::default();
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

    fn page(&self) -> Result<Picture> {
        let mut sheets = Sheets::new(self.board(), self.setting.wrap);
        sheets.next_page(std::slice::from_ref(&self.pieces))
    }
}

fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(cannot_write("the picture"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
