//! A maze as its file has it: its free cells, its start and goal, and its text.

use std::borrow::Cow;
use std::io::{self, Write};

use super::maze_rows::{MazeRows, write_if_full};
use super::reading::Reading;
use super::text::{self, Line};
use super::text_grid::Grid;
use super::{moving_ai, picture};
use crate::error::Result;
use crate::grid::{Bitboard, Cell};

/// The marks of a start and a goal, which a matrix may hold among its digits.
const MARKERS: &str = "*SE";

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
    /// `None` for a PNG.
    source: Option<Source<'a>>,
}

/// The text that a maze was read from.
#[derive(Clone, Debug)]
struct Source<'a> {
    text: Cow<'a, str>,
    rows: MazeRows,
    kind: Kind,
}

/// The ways to write a maze as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Drawing,
    Matrix,
    MovingAi,
}

impl Kind {
    /// The marks that are free unless the user names others.
    fn usual_free(self) -> &'static str {
        match self {
            Self::Drawing => " .",
            Self::Matrix => "0",
            Self::MovingAi => moving_ai::PASSABLE,
        }
    }
}

impl<'a> Maze<'a> {
    /// In a drawing, space and `.` are free, unless `free` names other characters. So is the start,
    /// which is every `*` or else a lone `S`, and the goal, which is a lone `E`.
    pub fn read(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<Self>> {
        if picture::is_png(bytes) {
            let open = picture::read_free(bytes, free)?;
            return Ok(Reading::without_notes(Self { open, source: None }));
        }

        let text = text::decode(bytes)?;
        let lines = text::all_lines(&text)?;
        let (kind, Grid { frame, spacing, .. }) = find_grid(&lines, free)?;
        let size = frame.size(|line| spacing.width(line))?;
        let notes = frame.notes();
        let free = free.unwrap_or(kind.usual_free());
        let mut open = Bitboard::new(size.rows, size.cols)?;
        let rows = MazeRows::scan(frame.rows, spacing, free, &mut open);

        let source = Some(Source { text, rows, kind });
        let mut maze = Self { open, source };
        for cell in maze.starts().into_iter().chain(maze.goal()) {
            maze.open.insert(cell);
        }
        Ok(Reading { value: maze, notes })
    }

    /// The free cells.
    pub fn open(&self) -> &Bitboard {
        &self.open
    }

    /// The cells that are drawn with this character, in row-major order.
    pub fn find(&self, mark: char) -> Vec<Cell> {
        match &self.source {
            Some(source) => source.find(mark).collect(),
            None => Vec::new(),
        }
    }

    /// The start that the file marks: every `*`, or else a lone `S`. A PNG or a map marks none.
    pub fn starts(&self) -> Vec<Cell> {
        let Some(source) = self.source_with_markers() else {
            return Vec::new();
        };
        let mut starts: Vec<_> = source.find('*').collect();
        if starts.is_empty() {
            starts.extend(source.find_lone('S'));
        }
        starts
    }

    /// The goal that the file marks: a lone `E`.
    pub fn goal(&self) -> Option<Cell> {
        self.source_with_markers()?.find_lone('E')
    }

    /// The text, unless it is a map, where letters are terrain.
    fn source_with_markers(&self) -> Option<&Source<'a>> {
        let source = self.source.as_ref()?;
        (source.kind != Kind::MovingAi).then_some(source)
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
        self.source.as_ref()?.rows.line_of(row)
    }

    /// `#`, or `o` where the walls are `#`.
    pub fn usual_paint(&self) -> char {
        let has_hash_walls = match &self.source {
            Some(source) => source.find('#').any(|cell| !self.open.contains(cell)),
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
        match &self.source {
            Some(Source { text, rows, .. }) => {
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

impl Source<'_> {
    fn find(&self, mark: char) -> impl Iterator<Item = Cell> {
        self.rows.find(&self.text, mark)
    }

    /// The cell that is drawn with `mark`, if just one is.
    fn find_lone(&self, mark: char) -> Option<Cell> {
        let mut cells = self.find(mark);
        let first = cells.next()?;
        cells.next().is_none().then_some(first)
    }
}

/// The rows of a maze, and which way they are written.
fn find_grid<'a>(lines: &'a [Line<'a>], free: Option<&str>) -> Result<(Kind, Grid<'a>)> {
    if let Some(rows) = moving_ai::rows(lines)? {
        return Ok((Kind::MovingAi, Grid::verbatim(rows)));
    }
    let Some(matrix) = Grid::matrix(lines, MARKERS, free)? else {
        // Spaces are cells and walls may be letters, so there is no telling a margin or a title.
        return Ok((Kind::Drawing, Grid::verbatim(lines)));
    };
    if free.is_none() {
        check_binary(matrix.frame.rows)?;
    }
    Ok((Kind::Matrix, matrix))
}

/// Fails on a digit that could be meant as a wall or as a free cell.
fn check_binary(rows: &[Line]) -> Result<()> {
    for line in rows {
        if let Some(digit) = line.text.chars().find(|mark| matches!(mark, '2'..='9')) {
            return Err(line.fault(format!(
                "{digit:?} is neither 0 nor 1; name the free digits with `free`"
            )));
        }
    }
    Ok(())
}
