//! Where a maze's cells are in its text, so that it can be searched, and written back with only the
//! paint added.

use std::io::{self, Write};
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::ascii::{mark_bytes, paint_bytes};
use super::cell::mark_of;
use super::cutting::Cutting;
use super::free::Free;
use super::text::{Line, offset_in};
use crate::error::Result;
use crate::grid::{Bitboard, Cell};

/// The marks that every maze is searched for. Each row notes them while it is in cache from being
/// read, which spares going through the whole text again for each.
const NOTED: [u8; 4] = *b"*SE#";

/// Output is gathered to this size: enough to make writes few, and little enough to stay in cache.
const WRITE_SIZE: usize = 1 << 17;

/// An index of a maze's text. Its methods take the text, which it neither owns nor borrows.
#[derive(Clone, Debug)]
pub(crate) struct MazeRows {
    rows: Vec<MazeRow>,
    cutting: Cutting,
}

#[derive(Clone, Debug)]
struct MazeRow {
    line_number: usize,
    /// The bytes of the text that it takes.
    span: Range<usize>,
    /// Whether each of its bytes is a cell.
    is_bytewise: bool,
    /// Whether it has each of the marks in [`NOTED`].
    has_noted: [bool; NOTED.len()],
}

impl MazeRows {
    /// Indexes the lines, and adds to `open` the cells that are `free`.
    pub fn scan(lines: &[Line], cutting: Cutting, free: &Free, open: &mut Bitboard) -> Self {
        let level = Level::new();
        let mut rows = Vec::with_capacity(lines.len());
        for (row, line) in lines.iter().enumerate() {
            let bytes = line.text.as_bytes();
            let is_bytewise = cutting.is_bytewise(line);
            rows.push(MazeRow {
                line_number: line.number,
                span: line.span(),
                is_bytewise,
                has_noted: noted_marks_in(bytes),
            });
            if is_bytewise {
                let words = open.row_mut(row);
                let marks = free.marks().as_bytes();
                dispatch!(level, simd => mark_bytes(simd, bytes, marks, words));
            } else {
                open.fill_row(row, cutting.cells(line.text).map(|cell| free.has(cell)));
            }
        }
        Self { rows, cutting }
    }

    /// The number of the line that holds a row.
    pub fn line_of(&self, row: usize) -> Option<usize> {
        Some(self.rows.get(row)?.line_number)
    }

    /// Gives the mark of each cell of a row, where the cell has just one.
    pub fn marks<'t>(&self, text: &'t str, row: usize) -> impl Iterator<Item = Option<char>> + 't {
        let line = &text[self.rows[row].span.clone()];
        self.cutting.cells(line).map(mark_of)
    }

    /// Counts the cells of a row, which may be fewer than the longest row has.
    pub fn width(&self, text: &str, row: usize) -> usize {
        let MazeRow {
            span, is_bytewise, ..
        } = &self.rows[row];
        if *is_bytewise {
            span.len()
        } else {
            self.marks(text, row).count()
        }
    }

    /// Finds the cells that are drawn with `mark`, in row-major order.
    pub fn find(&self, text: &str, mark: char) -> impl Iterator<Item = Cell> {
        let noted = NOTED.iter().position(|&noted| char::from(noted) == mark);
        let has_mark = move |line: &MazeRow| match noted {
            Some(index) => line.has_noted[index],
            None => text[line.span.clone()].contains(mark),
        };
        let rows = self.rows.iter().enumerate();
        rows.filter(move |(_, line)| has_mark(line))
            .flat_map(move |(row, _)| self.find_in_row(text, row, mark))
    }

    /// Finds the cells that are not `open`, and whose marks are not `known`.
    pub fn others(
        &self,
        text: &str,
        open: &Bitboard,
        known: impl Fn(char) -> bool,
    ) -> Result<Bitboard> {
        let level = Level::new();
        let known_bytes = Vec::from_iter((0..=127).filter(|&byte| known(char::from(byte))));
        let mut others = Bitboard::new(open.rows(), open.cols())?;
        let mut settled = Vec::new();
        for (row, line) in self.rows.iter().enumerate() {
            if line.is_bytewise {
                let bytes = text[line.span.clone()].as_bytes();
                open.row(row).clone_into(&mut settled);
                dispatch!(level, simd => mark_bytes(simd, bytes, &known_bytes, &mut settled));
                let count: u32 = settled.iter().map(|word| word.count_ones()).sum();
                if count as usize == bytes.len() {
                    continue;
                }
            }
            let is_other = |(col, mark): (_, Option<_>)| {
                !open.contains((row, col)) && !mark.is_some_and(&known)
            };
            others.fill_row(row, self.marks(text, row).enumerate().map(is_other));
        }
        Ok(others)
    }

    fn find_in_row(&self, text: &str, row: usize, mark: char) -> impl Iterator<Item = Cell> {
        let marks = self.marks(text, row).enumerate();
        marks
            .filter(move |&(_, found)| found == Some(mark))
            .map(move |(col, _)| (row, col))
    }

    /// Writes the `span` of the text, which must hold all the rows, with `paint` in place of each
    /// of `cells`.
    pub fn write_painted(
        &self,
        text: &str,
        span: Range<usize>,
        cells: &Bitboard,
        paint: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let level = Level::new();
        let mut buffer = Vec::new();
        let mut copied = span.start;
        for (row, line) in self.rows.iter().enumerate() {
            // What lies between the rows goes out as it came in.
            buffer.extend_from_slice(&text.as_bytes()[copied..line.span.start]);
            let marks = &text[line.span.clone()];
            if line.is_bytewise
                && let &[paint] = paint.as_bytes()
            {
                let bytes = marks.as_bytes();
                let words = cells.row(row);
                dispatch!(level, simd => paint_bytes(simd, bytes, words, paint, &mut buffer));
            } else {
                let is_painted = |col| cells.contains((row, col));
                self.paint_characters(marks, is_painted, paint, &mut buffer);
            }
            copied = line.span.end;
            write_if_full(&mut buffer, out)?;
        }
        out.write_all(&buffer)?;
        out.write_all(&text.as_bytes()[copied..span.end])
    }

    /// Appends `line` to `out`, with `paint` in place of the cell in each column that `is_painted`.
    fn paint_characters(
        &self,
        line: &str,
        is_painted: impl Fn(usize) -> bool,
        paint: &str,
        out: &mut Vec<u8>,
    ) {
        let mut copied = 0;
        for (col, cell) in self.cutting.cells(line).enumerate() {
            if is_painted(col) {
                let offset = offset_in(line, cell);
                out.extend_from_slice(&line.as_bytes()[copied..offset]);
                out.extend_from_slice(paint.as_bytes());
                // Paint takes the place of the blank in an empty cell.
                let has_blank = cell.is_empty() && line[offset..].starts_with(' ');
                copied = offset + cell.len() + usize::from(has_blank);
            }
        }
        out.extend_from_slice(&line.as_bytes()[copied..]);
    }
}

/// Tells which of the marks in [`NOTED`] a row has. One search rules out the three that are rare.
fn noted_marks_in(row: &[u8]) -> [bool; NOTED.len()] {
    let [star, start, goal, wall] = NOTED;
    let from_first_rare = memchr::memchr3(star, start, goal, row).map_or(&[][..], |at| &row[at..]);
    NOTED.map(|mark| {
        let part = if mark == wall { row } else { from_first_rare };
        memchr::memchr(mark, part).is_some()
    })
}

/// Writes the buffer out and empties it, if it holds enough for that to be worthwhile.
pub(crate) fn write_if_full(buffer: &mut Vec<u8>, out: &mut dyn Write) -> io::Result<()> {
    if buffer.len() >= WRITE_SIZE {
        out.write_all(buffer)?;
        buffer.clear();
    }
    Ok(())
}
