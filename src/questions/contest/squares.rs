//! NTHU 11256: the size of a board, the sides of some squares, and the board, with `1` for a
//! covered cell. The answer is the number of tilings.

use std::io::Write;

use super::answer::write_answer;
use crate::error::{Error, Result};
use crate::files::read::text::{Line, excerpt};
use crate::grid::Bitboard;
use crate::model::TileSet;
use crate::questions::Problem;
use crate::runtime::Options;

/// Answers the one case, which starts at `first`.
pub(super) fn solve(
    first: &Line,
    rest: &[Line],
    options: &Options,
    out: &mut dyn Write,
) -> Result<()> {
    let mut input = Scanner::new(first, rest);
    let rows = input.number("the number of rows", 0)?;
    let cols = input.number("the number of columns", 0)?;
    let mut free = Bitboard::new(rows as usize, cols as usize)?;
    let tiles = read_squares(&mut input)?;
    read_board(&mut input, &mut free)?;

    let outcome = Problem::new(free.into(), tiles).count_with(options)?;
    write_answer(outcome.count, out)
}

fn read_squares(input: &mut Scanner) -> Result<TileSet> {
    let squares = input.number("the number of squares", 0)?;
    let mut sides = Vec::new();
    for _ in 0..squares {
        sides.push(input.number("the side of a square", 1)?);
    }
    TileSet::squares(sides)
}

/// Reads the rest of the input as a digit for each cell, with or without spaces between them.
fn read_board(input: &mut Scanner, free: &mut Bitboard) -> Result<()> {
    let rows = free.rows();
    let cols = free.cols();
    for index in 0..rows * cols {
        let row = index / cols;
        match input.next_mark() {
            Some('0') => free.insert((row, index % cols)),
            Some('1') => {}
            Some(other) => {
                let cause = format!("{other:?} is neither 0 (free) nor 1 (covered)");
                return Err(input.line.fault(cause));
            }
            None => {
                let what = format!("row {} of the board is complete", row + 1);
                return Err(input.ends_before(&what));
            }
        }
    }
    if input.next_mark().is_some() {
        let cause = format!("there is more here than a board of {rows}x{cols} holds");
        return Err(input.line.fault(cause));
    }
    Ok(())
}

/// Reads as the contest's own programs would, with no regard for where lines end.
struct Scanner<'a> {
    /// The line of what was read last. Once the input has run out, it is the last line.
    line: &'a Line<'a>,
    /// The rest of that line.
    unread: &'a str,
    later: &'a [Line<'a>],
}

impl<'a> Scanner<'a> {
    fn new(line: &'a Line<'a>, later: &'a [Line<'a>]) -> Self {
        Self {
            line,
            unread: line.text,
            later,
        }
    }

    /// Reads the next word as a number of at least `least`. `what` names it in an error.
    fn number(&mut self, what: &str, least: u64) -> Result<u64> {
        let Some(word) = self.next_word() else {
            return Err(self.ends_before(what));
        };
        match word.parse() {
            Ok(number) if number >= least => Ok(number),
            _ => Err(self
                .line
                .fault(format!("{} cannot be {what}", excerpt(word)))),
        }
    }

    fn next_word(&mut self) -> Option<&'a str> {
        self.skip_whitespace();
        let word = self.unread.split_whitespace().next()?;
        self.unread = &self.unread[word.len()..];
        Some(word)
    }

    fn next_mark(&mut self) -> Option<char> {
        self.skip_whitespace();
        let mark = self.unread.chars().next()?;
        self.unread = &self.unread[mark.len_utf8()..];
        Some(mark)
    }

    fn skip_whitespace(&mut self) {
        self.unread = self.unread.trim_start();
        while self.unread.is_empty()
            && let [line, later @ ..] = self.later
        {
            self.line = line;
            self.unread = line.text.trim_start();
            self.later = later;
        }
    }

    fn ends_before(&self, what: &str) -> Error {
        self.line.fault(format!("the input ends before {what}"))
    }
}
