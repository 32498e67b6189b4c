//! A maze as its file has it: its free cells, its start and goal, and its text.

use std::io::{self, Write};

use super::maze_rows::write_if_full;
use super::maze_text::MazeText;
use super::outer_wall::OuterWall;
use super::picture::{self, Threshold};
use super::reading::Reading;
use crate::error::Result;
use crate::grid::{Bitboard, Cell};

/// A maze from a drawing, a matrix of 0 and 1, a PNG or a Moving AI map. Reading and writing take
/// linear time.
///
/// ```
/// use tilecount::{Maze, flood};
/// let maze = Maze::read(b"+-+-+\n|* | \n", None)?.value;
/// let reached = flood(maze.open(), &maze.find('*'));
/// let mut painted = Vec::new();
/// maze.write_painted(&reached, "#", &mut painted).unwrap();
/// assert_eq!(painted, b"+-+-+\n|##| \n");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Maze<'a> {
    open: Bitboard,
    source: MazeSource<'a>,
}

/// What a maze was read from.
#[derive(Clone, Debug)]
enum MazeSource<'a> {
    Text(MazeText<'a>),
    Png(&'a [u8]),
}

impl<'a> Maze<'a> {
    /// Reads a maze. In a drawing, space and `.` are free, unless `free` names other characters. So
    /// is the start, which is every `*` or else a lone `S`, and the goal, which is a lone `E`.
    pub fn read(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<Self>> {
        if picture::is_png(bytes) {
            picture::refuse_free(free)?;
            return Self::read_picture(bytes, Threshold::USUAL.0);
        }
        Ok(MazeText::read(bytes, free)?.map(|(text, mut open)| {
            for cell in text.starts().into_iter().chain(text.lone_marker('E')) {
                open.insert(cell);
            }
            let source = MazeSource::Text(text);
            Self { open, source }
        }))
    }

    /// Reads a PNG in which a pixel is free if its grey, from 0 (black) to 255, is at least
    /// `threshold`. [`Self::read`] takes 128.
    pub fn read_picture(bytes: &'a [u8], threshold: u8) -> Result<Reading<Self>> {
        let source = MazeSource::Png(bytes);
        let mut light = picture::read_light(bytes, Threshold(threshold))?;
        if light.notes.is_empty() && light.value.complement().is_empty() {
            light.add_note("the picture has no wall".into());
        }
        Ok(light.map(|open| Self { open, source }))
    }

    /// The free cells.
    pub fn open(&self) -> &Bitboard {
        &self.open
    }

    /// Finds the cells that are drawn with this character, in row-major order.
    pub fn find(&self, mark: char) -> Vec<Cell> {
        self.text()
            .map_or_else(Vec::new, |text| text.find(mark).collect())
    }

    /// Finds the start that the file marks: every `*`, unless the walls are stars, or else a lone
    /// `S`. A PNG or a map marks none.
    pub fn starts(&self) -> Vec<Cell> {
        self.text().map_or_else(Vec::new, MazeText::starts)
    }

    /// Finds the goal that the file marks, which is a lone `E`.
    pub fn goal(&self) -> Option<Cell> {
        self.text()?.lone_marker('E')
    }

    /// Whether this character marks places, as a letter or an arrow does that is not the wall.
    pub fn is_marker(&self, mark: char) -> bool {
        self.text()
            .is_some_and(|text| text.is_marker(mark, &self.open))
    }

    /// Frees a cell if it holds such a marker. In a picture, frees its whole patch of colour, if
    /// that is not the walls' colour. Returns whether the cell is now free.
    ///
    /// ```
    /// let mut maze = tilecount::Maze::read(b"##A##\n#   #\n", None)?.value;
    /// assert!(maze.open_marker((0, 2))? && !maze.open_marker((0, 1))?);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn open_marker(&mut self, cell: Cell) -> Result<bool> {
        if !self.open.in_rectangle(cell) || self.open.contains(cell) {
            return Ok(self.open.contains(cell));
        }
        match &self.source {
            MazeSource::Text(text) => {
                if text.mark_at(cell).is_some_and(|mark| self.is_marker(mark)) {
                    self.open.insert(cell);
                }
            }
            MazeSource::Png(bytes) => {
                if let Some(patch) = picture::mark_at(bytes, cell, &self.open)? {
                    self.open.toggle(&patch, (0, 0));
                }
            }
        }
        Ok(self.open.contains(cell))
    }

    /// Gives the free cells within the bounding box of the outer wall, and so without any margin.
    /// It gives `None` if there is no such wall. In text, that box's edge must be mostly wall, and
    /// the margin blank.
    ///
    /// ```
    /// let maze = tilecount::Maze::read(b" # ## \n #  # \n #### \n", None)?.value;
    /// assert_eq!(format!("{:?}", maze.inside().unwrap()), "..#.../..##../......");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn inside(&self) -> Option<Bitboard> {
        Some(self.outer_wall()?.confine(&self.open))
    }

    /// Lists the cells of each gap in the outer wall, however wide, in reading order.
    pub fn gaps(&self) -> Vec<Vec<Cell>> {
        self.outer_wall()
            .map_or_else(Vec::new, |wall| wall.gaps(&self.open))
    }

    /// Whether it was read from a PNG.
    pub fn is_picture(&self) -> bool {
        self.text().is_none()
    }

    fn outer_wall(&self) -> Option<OuterWall> {
        let mut walls = self.open.complement();
        let Some(maze @ MazeText { text, rows, .. }) = self.text() else {
            return Some(OuterWall::around(&walls)?.without_frame(&walls));
        };
        // Past the end of a short line there is no floor, but no wall either.
        for row in 0..walls.rows() {
            for col in rows.width(text, row)..walls.cols() {
                walls.remove((row, col));
            }
        }
        let wall = OuterWall::around(&walls).filter(|wall| wall.is_drawn(&walls))?;
        let is_in_a_field = maze.has_floor_outside(&self.open, &wall.confine(&self.open));
        (!is_in_a_field).then_some(wall)
    }

    fn text(&self) -> Option<&MazeText<'a>> {
        match &self.source {
            MazeSource::Text(text) => Some(text),
            MazeSource::Png(_) => None,
        }
    }

    /// Makes a cell free or a wall. Panics if it is outside the grid.
    pub fn set_open(&mut self, cell: Cell, is_open: bool) {
        if is_open {
            self.open.insert(cell);
        } else {
            self.open.remove(cell);
        }
    }

    /// The line of the file that holds this row, if the maze is text.
    pub fn line_of(&self, row: usize) -> Option<usize> {
        self.text()?.rows.line_of(row)
    }

    /// Gives the character to paint with: `#`, or `o` where the walls are `#`.
    pub fn usual_paint(&self) -> char {
        let has_hash_walls = match self.text() {
            Some(text) => text.find('#').any(|cell| !self.open.contains(cell)),
            None => true,
        };
        if has_hash_walls { 'o' } else { '#' }
    }

    /// Writes the maze as it came in, with `paint` in place of each of `cells`, which must be free
    /// cells of it. A PNG is drawn with `#` and space.
    pub fn write_painted(
        &self,
        cells: &Bitboard,
        paint: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        match self.text() {
            Some(MazeText { text, rows, .. }) => {
                rows.write_painted(text, 0..text.len(), cells, paint, out)
            }
            None => self.draw(cells, paint, out),
        }
    }

    /// Writes a maze that has no text of its own.
    fn draw(&self, cells: &Bitboard, paint: &str, out: &mut dyn Write) -> io::Result<()> {
        let mut buffer = Vec::new();
        for row in 0..self.open.rows() {
            for col in 0..self.open.cols() {
                if cells.contains((row, col)) {
                    buffer.extend_from_slice(paint.as_bytes());
                } else {
                    let is_open = self.open.contains((row, col));
                    buffer.push(if is_open { b' ' } else { b'#' });
                }
            }
            buffer.push(b'\n');
            write_if_full(&mut buffer, out)?;
        }
        out.write_all(&buffer)
    }
}
