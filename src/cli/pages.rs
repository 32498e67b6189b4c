//! The files of a picture that may run to several pages: `FILE.svg`, `FILE-2.svg`, and so on.

use std::path::PathBuf;

use crate::cli::terminal::output::note;
use crate::files::destination;
use crate::files::pictures::{Canvas, Letters, Sheets};
use crate::{Error, Piece, Problem, Result};

/// A picture has at most this many pages, since `--all` must not fill a folder.
const MOST_PAGES: usize = 100;
/// A picture of even a large board has room for this many tilings.
const LEAST_ROOM: usize = 1024;

pub struct Pages<'a> {
    path: PathBuf,
    /// No page may be written over one of these.
    inputs: Vec<String>,
    canvas: Canvas,
    per_page: usize,
    sheets: Sheets<'a>,
    /// The tilings of the page that is being filled.
    waiting: Vec<Vec<Piece>>,
    written: usize,
}

impl<'a> Pages<'a> {
    /// Fails if so many tilings would not fit, or if another file has the name of one of their
    /// pages.
    pub fn new(
        path: PathBuf,
        problem: &'a Problem,
        tilings: usize,
        inputs: Vec<String>,
    ) -> Result<Self> {
        destination::check_place(&path, &inputs)?;
        let canvas = Canvas::of_board(&problem.board);
        let pages = Self {
            path,
            inputs,
            canvas,
            per_page: canvas.copies_per_page(),
            sheets: Sheets::new(
                &problem.board,
                problem.wrap,
                Letters::of_owner(problem.tiles.own_names()),
            ),
            waiting: Vec::new(),
            written: 0,
        };
        pages.check_room_for(tilings)?;
        for page in 2..=tilings.div_ceil(pages.per_page) {
            destination::check_is_free_for_page(&pages.path_of(page))?;
        }
        Ok(pages)
    }

    fn check_room_for(&self, tilings: usize) -> Result<()> {
        let room = LEAST_ROOM.max(MOST_PAGES * self.per_page);
        if tilings > room {
            return Err(Error::size(format!(
                "the pages of a picture hold at most {room} tilings of this board"
            )));
        }
        destination::check_picture_size(&self.path, self.canvas.first_page(tilings))
    }

    pub fn add(&mut self, tiling: Vec<Piece>) -> Result<()> {
        self.check_room_for(self.written * self.per_page + self.waiting.len() + 1)?;
        self.waiting.push(tiling);
        if self.waiting.len() == self.per_page {
            self.write_page()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if !self.waiting.is_empty() {
            self.write_page()?;
        }
        if self.written > 1 {
            let [first, last] = [1, self.written].map(|page| self.path_of(page));
            let (pages, first, last) = (self.written, first.display(), last.display());
            note(format!(
                "the picture has {pages} pages, from {first} to {last}"
            ));
        }
        let next = self.path_of(self.written + 1);
        if self.written > 0 && next.exists() {
            note(format!("{} is no page of this picture", next.display()));
        }
        Ok(())
    }

    fn write_page(&mut self) -> Result<()> {
        let page = self.sheets.next_page(&std::mem::take(&mut self.waiting))?;
        let path = self.path_of(self.written + 1);
        destination::check_place(&path, &self.inputs)?;
        match self.written {
            0 => destination::save_picture(&path, &page)?,
            _ => destination::save_further_page(&path, &page)?,
        }
        self.written += 1;
        Ok(())
    }

    /// Pages count from 1.
    fn path_of(&self, page: usize) -> PathBuf {
        if page == 1 {
            return self.path.clone();
        }
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{page}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}
