//! A maze as its file has it: its free cells, its start and goal, and its text.

use std::io::{self, Write};

use super::maze_rows::write_if_full;
use super::maze_text::MazeText;
use super::outer_wall::OuterWall;
use super::reader::Reader;
use super::reading::Reading;
use super::text::excerpt;
use super::{board_picture, picture};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell, Lattice, flood, neighbours};
use crate::message::{Message, message};
use crate::setting::Setting;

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
    /// A picture keeps its bytes if its pixels are the cells.
    Png(Option<&'a [u8]>),
}

impl Reader {
    /// Reads a maze of squares. In a drawing, space and `.` are free. So are the start, which is
    /// every `*` or else a lone `S`, and the goal, which is a lone `E`. A PNG has a cell for each
    /// pixel, unless [`Self::cell`] is given. [`Maze::check_marks`] refuses the marks that may be wall or floor.
    pub fn maze<'a>(&self, bytes: &'a [u8]) -> Result<Reading<Maze<'a>>> {
        let reader = Self {
            lattice: Lattice::Square,
            ..self.clone()
        };
        if reader.is_picture_of_floor(bytes)? {
            let mut open = picture::read_light(bytes, self.threshold)?;
            let side = self.cell.filter(|side| side.get() > 1);
            if side.is_some() {
                open = board_picture::reduced(bytes, open, side)?;
            }
            let has_no_wall = open.len() == open.rows() as u64 * open.cols() as u64;
            let notes = Vec::from_iter(has_no_wall.then(|| "the picture has no wall".into()));
            let source = MazeSource::Png(side.is_none().then_some(bytes));
            return Ok(Reading::new(Maze { open, source }, notes));
        }
        Ok(MazeText::read(bytes, &reader)?.map(|(text, mut open)| {
            let ends = ['S', 'E'].into_iter().filter_map(|it| text.lone_marker(it));
            for cell in text.starts().into_iter().chain(ends) {
                open.insert(cell);
            }
            let source = MazeSource::Text(text);
            Maze { open, source }
        }))
    }
}

impl<'a> Maze<'a> {
    /// Reads a maze as [`Reader::maze`] does. `free` names other free characters.
    pub fn read(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<Self>> {
        let mut reader = Reader::on(Lattice::Square);
        reader.free = free.map(String::from);
        reader.maze(bytes)
    }

    /// Reads a PNG in which a pixel is free if its grey, from 0 (black) to 255, is at least
    /// `threshold`. [`Self::read`] takes 128.
    pub fn read_picture(bytes: &'a [u8], threshold: u8) -> Result<Reading<Self>> {
        let mut reader = Reader::on(Lattice::Square);
        reader.threshold = Some(threshold);
        reader.maze(bytes)
    }

    /// Fails if a way from these starts leads to a mark that is neither free nor known to be a
    /// wall, such as a key in a corridor. Naming the free characters settles all marks.
    ///
    /// ```
    /// let maze = tilecount::Maze::read(b"#####\n#S k#\n#####\n", None)?.value;
    /// assert!(maze.check_marks(&maze.starts()).is_err());
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn check_marks(&self, starts: &[Cell]) -> Result<()> {
        let Some(text) = self.text() else {
            return Ok(());
        };
        let Some(doubtful) = text.doubtful_cells(&self.open)?.filter(|it| !it.is_empty()) else {
            return Ok(());
        };
        let reached = flood(&self.open, starts);
        let is_met = |&cell: &Cell| neighbours(cell).into_iter().any(|it| reached.contains(it));
        let Some(cell @ (row, _)) = doubtful.cells().find(is_met) else {
            return Ok(());
        };
        let mark = text.mark_at(cell).unwrap_or_default();
        let advice = match mark {
            'E' => message!("give {} E for the nearest, or ", Setting::To),
            _ => Message::default(),
        };
        let mark = excerpt(&mark.to_string());
        let cause = message!(
            "{mark} may be wall or floor; {}name all the free marks with {}",
            advice,
            Setting::Free
        );
        Err(Error::at_line(
            text.rows.line_of(row).unwrap_or_default(),
            cause,
        ))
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
        self.text().is_some_and(|text| text.is_marker(mark))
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
            MazeSource::Png(None) => {}
            MazeSource::Png(Some(bytes)) => {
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
