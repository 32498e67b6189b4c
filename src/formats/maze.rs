//! A maze as its file has it, so that it can be written back with only the paint added.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use super::layout::{Grid, Spacing};
use super::text::{self, Line};
use super::{Reading, picture};
use crate::grid::{Bitboard, Cell};
use crate::{Error, Result};

/// A maze from a drawing, a matrix of 0 and 1, a PNG or a Moving AI map. Reading and writing take linear time.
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
    /// Empty for a PNG.
    text: Cow<'a, str>,
    rows: Vec<Row>,
    first_line: usize,
    spacing: Spacing,
    has_markers: bool,
}

/// The marks that every maze is searched for. A row notes them as it is read, which spares a pass over the text each.
const NOTED: [u8; 4] = *b"*SE#";

#[derive(Clone, Debug)]
struct Row {
    /// Where it is in the text.
    span: Range<usize>,
    is_plain: bool,
    has_noted: [bool; NOTED.len()],
}

impl<'a> Maze<'a> {
    /// In a drawing, space and `.` are free, unless `free` names other characters. So is the start, which is every `*`
    /// or else a lone `S`, and the goal, which is a lone `E`.
    pub fn read(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<Self>> {
        let mut reading = Self::read_unmarked(bytes, free)?;
        let maze = &mut reading.value;
        maze.starts()
            .into_iter()
            .chain(maze.goal())
            .for_each(|cell| maze.open.insert(cell));
        Ok(reading)
    }

    fn read_unmarked(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<Self>> {
        if picture::is_png(bytes) {
            if free.is_some() {
                return Err(Error::input(
                    "--free does not apply to a PNG, where light is free",
                ));
            }
            let (open, spacing) = (picture::read(bytes, true)?, Spacing::AS_IT_STANDS);
            let value = Self {
                open,
                text: "".into(),
                rows: Vec::new(),
                first_line: 0,
                spacing,
                has_markers: false,
            };
            return Ok(Reading {
                value,
                notes: Vec::new(),
            });
        }
        let text = text::decode(bytes)?;
        let lines = text::all_lines(&text)?;
        let terrain = moving_ai_rows(&lines)?;
        let matrix = if terrain.is_none() {
            Grid::matrix(&lines, "*SE")?
        } else {
            None
        };
        if terrain.is_none() && matrix.is_none() && free.is_none() {
            Grid::refuse_spoilt_matrix(&lines, "*SE")?;
        }
        let usual = if terrain.is_some() {
            ".GS"
        } else if matrix.is_some() {
            "0"
        } else {
            " ."
        };
        let grid = matrix.unwrap_or_else(|| Grid::verbatim(terrain.unwrap_or(&lines)));
        if grid.is_matrix && free.is_none() {
            for line in grid.rows {
                if let Some(digit) = line.text.chars().find(|mark| ('2'..='9').contains(mark)) {
                    return Err(line.fault(format!(
                        "{digit:?} is neither 0 nor 1; name the free digits with --free"
                    )));
                }
            }
        }
        let size = grid.size(|line| width(grid.spacing, line))?;
        let (notes, has_markers) = (grid.notes().collect(), terrain.is_none());
        let Maze {
            open,
            rows,
            first_line,
            spacing,
            ..
        } = Maze::from_rows("", grid.rows, size, grid.spacing, free.unwrap_or(usual))?;
        Ok(Reading {
            value: Self {
                open,
                text,
                rows,
                first_line,
                spacing,
                has_markers,
            },
            notes,
        })
    }

    /// `text`, whose rows are these lines of it.
    pub(super) fn from_rows(
        text: &'a str,
        lines: &[Line],
        size: [usize; 2],
        spacing: Spacing,
        free: &str,
    ) -> Result<Self> {
        let (mut open, level) = (Bitboard::new(size[0], size[1])?, Level::new());
        let mut rows = Vec::with_capacity(lines.len());
        for (row, line) in lines.iter().enumerate() {
            let (span, is_plain) = (
                line.offset..line.offset + line.text.len(),
                is_plain(spacing, line),
            );
            let has_noted = NOTED.map(|mark| memchr::memchr(mark, line.text.as_bytes()).is_some());
            rows.push(Row {
                span,
                is_plain,
                has_noted,
            });
            if is_plain {
                dispatch!(level, simd => mark_bytes(simd, line.text.as_bytes(), free.as_bytes(), open.row_mut(row)));
            } else {
                open.fill_row(
                    row,
                    spacing
                        .cells(line.text)
                        .map(|(_, mark)| free.contains(mark)),
                );
            }
        }
        let first_line = lines.first().map_or(1, |line| line.number);
        Ok(Self {
            open,
            text: text.into(),
            rows,
            first_line,
            spacing,
            has_markers: true,
        })
    }

    /// The free cells.
    pub fn open(&self) -> &Bitboard {
        &self.open
    }

    /// The cells that are drawn with this character, in row-major order.
    pub fn find(&self, mark: char) -> Vec<Cell> {
        self.marked(mark).collect()
    }

    fn marked(&self, mark: char) -> impl Iterator<Item = Cell> {
        let noted = NOTED.iter().position(|&noted| char::from(noted) == mark);
        let rows = self
            .rows
            .iter()
            .enumerate()
            .filter(move |(_, line)| match noted {
                Some(noted) => line.has_noted[noted],
                None => self.text[line.span.clone()].contains(mark),
            });
        rows.flat_map(move |(row, line)| {
            let cells = self
                .spacing
                .cells(&self.text[line.span.clone()])
                .enumerate();
            cells
                .filter(move |(_, cell)| cell.1 == mark)
                .map(move |(col, _)| (row, col))
        })
    }

    fn lone(&self, mark: char) -> Option<Cell> {
        let mut cells = self.marked(mark).filter(|_| self.has_markers);
        cells.next().filter(|_| cells.next().is_none())
    }

    /// The start that the file marks: every `*`, or else a lone `S`. A PNG or a map marks none.
    pub fn starts(&self) -> Vec<Cell> {
        let stars = if self.has_markers {
            self.find('*')
        } else {
            Vec::new()
        };
        if stars.is_empty() {
            self.lone('S').into_iter().collect()
        } else {
            stars
        }
    }

    /// The goal that the file marks: a lone `E`.
    pub fn goal(&self) -> Option<Cell> {
        self.lone('E')
    }

    /// Makes a cell free or a wall. Panics if it is outside the grid.
    pub fn set_open(&mut self, cell: Cell, is_open: bool) {
        if is_open {
            self.open.insert(cell)
        } else {
            self.open.remove(cell)
        }
    }

    /// The line of the file that holds this row, if the maze is text.
    pub fn line_of(&self, row: usize) -> Option<usize> {
        (row < self.rows.len()).then_some(self.first_line + row)
    }

    /// `#`, or `o` where the walls are `#`.
    pub fn usual_paint(&self) -> char {
        if self.rows.is_empty() || self.marked('#').any(|cell| !self.open.contains(cell)) {
            'o'
        } else {
            '#'
        }
    }

    /// Writes the maze as it came in, with `paint` in place of each of `cells`, which must be free cells of it. A PNG
    /// is drawn with `#` and space.
    pub fn write_painted(
        &self,
        cells: &Bitboard,
        paint: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.write_span(0..self.text.len(), cells, paint, out)
    }

    /// As [`Self::write_painted`], for a part of the text that holds all the rows.
    pub(super) fn write_span(
        &self,
        span: Range<usize>,
        cells: &Bitboard,
        paint: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (text, level) = (self.text.as_bytes(), Level::new());
        let (mut buffer, mut written) = (Vec::new(), span.start);
        for row in 0..self.open.rows() {
            if let Some(Row {
                span: line,
                is_plain,
                ..
            }) = self.rows.get(row)
            {
                buffer.extend_from_slice(&text[written..line.start]);
                written = line.start;
                if let ([paint], true) = (paint.as_bytes(), is_plain) {
                    let (marks, words) = (&text[line.clone()], cells.row(row));
                    dispatch!(level, simd => paint_bytes(simd, marks, words, *paint, &mut buffer));
                    written = line.end;
                } else {
                    let marks = self.spacing.cells(&self.text[line.clone()]).enumerate();
                    for (_, (offset, _)) in marks.filter(|&(col, _)| cells.contains((row, col))) {
                        buffer.extend_from_slice(&text[written..line.start + offset]);
                        buffer.extend_from_slice(paint.as_bytes());
                        written = self.text.ceil_char_boundary(line.start + offset + 1);
                    }
                }
            } else {
                let mark = |cell| {
                    if cells.contains(cell) {
                        paint
                    } else if self.open.contains(cell) {
                        " "
                    } else {
                        "#"
                    }
                };
                buffer.extend(
                    (0..self.open.cols())
                        .flat_map(|col| mark((row, col)).bytes())
                        .chain(*b"\n"),
                );
            }
            if buffer.len() >= 1 << 17 {
                out.write_all(&buffer)?;
                buffer.clear();
            }
        }
        out.write_all(&buffer)?;
        out.write_all(&text[written..span.end])
    }
}

/// Whether each byte of the line is a cell.
fn is_plain(spacing: Spacing, line: &Line) -> bool {
    spacing == Spacing::AS_IT_STANDS && line.is_ascii
}

pub(super) fn width(spacing: Spacing, line: &Line) -> usize {
    if is_plain(spacing, line) {
        line.text.len()
    } else {
        spacing.cells(line.text).count()
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    let whole = bytes
        .try_into()
        .unwrap_or_else(|_| std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)));
    u8x64::load_array(simd, whole)
}

/// Sets the bits of the bytes that are among `free`.
#[inline(always)]
fn mark_bytes<S: Simd>(simd: S, line: &[u8], free: &[u8], words: &mut [u64]) {
    for (bytes, word) in line.chunks(64).zip(words) {
        let vector = load(simd, bytes);
        for &mark in free {
            *word |= vector.simd_eq(u8x64::splat(simd, mark)).to_bitmask()
                & u64::MAX >> (64 - bytes.len());
        }
    }
}

#[inline(always)]
fn paint_bytes<S: Simd>(simd: S, line: &[u8], words: &[u64], paint: u8, out: &mut Vec<u8>) {
    let end = out.len() + line.len();
    for (bytes, &word) in line.chunks(64).zip(words) {
        let painted =
            mask8x64::from_bitmask(simd, word).select(u8x64::splat(simd, paint), load(simd, bytes));
        out.extend_from_slice(&painted.to_array());
    }
    out.truncate(end);
}

/// The terrain of a Moving AI map, if the lines start as one does.
fn moving_ai_rows<'a, 'b>(lines: &'b [Line<'a>]) -> Result<Option<&'b [Line<'a>]>> {
    let lines = &lines[lines.iter().take_while(|line| line.is_blank()).count()..];
    let field = |name: &str| {
        lines
            .iter()
            .take(3)
            .find_map(|line| line.text.trim().strip_prefix(name))
            .map(str::trim)
    };
    let (Some(_), Some(height), Some(width)) = (field("type"), field("height"), field("width"))
    else {
        return Ok(None);
    };
    let (Ok(height), Ok(width), Some("map")) = (
        height.parse::<usize>(),
        width.parse::<usize>(),
        lines.get(3).map(|line| line.text.trim()),
    ) else {
        return Err(lines[0].fault(
            "a Moving AI map starts with the lines 'type ...', 'height N', 'width N' and 'map'",
        ));
    };
    Bitboard::check_size(height, width)?;
    let Some(rows) = lines[4..].get(..height) else {
        return Err(lines[lines.len() - 1].fault(format!(
            "the map ends after {} of its {height} rows",
            lines.len() - 4
        )));
    };
    match rows
        .iter()
        .find(|line| line.text.trim_end().chars().count() != width)
    {
        Some(line) => Err(line.fault(format!(
            "this row is not {width} cells wide, as the map's header says"
        ))),
        None => Ok(Some(rows)),
    }
}
