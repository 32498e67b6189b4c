//! A maze that is text, and what its marks mean.

use std::borrow::Cow;

use super::free::Free;
use super::maze_rows::MazeRows;
use super::reader::Reader;
use super::reading::Reading;
use super::walls::{self, Walls};
use super::{form, maze_grid, moving_ai, text};
use crate::error::Result;
use crate::grid::{Bitboard, Cell};

#[derive(Clone, Debug)]
pub(super) struct MazeText<'a> {
    pub text: Cow<'a, str>,
    pub rows: MazeRows,
    walls: Walls,
    /// Whether the user has named the floor, so that all else is wall.
    has_named_floor: bool,
    /// Whether it is a map, in which letters are terrain.
    is_map: bool,
}

impl<'a> MazeText<'a> {
    /// Reads the text and its free cells, which do not yet include its start and goal.
    pub fn read(bytes: &'a [u8], reader: &Reader) -> Result<Reading<(Self, Bitboard)>> {
        let text = text::decode(bytes)?;
        let found = maze_grid::find(&form::blocks(&text)?, reader)?;
        let scanned = found.try_map(|(grid, floor)| {
            let is_map = floor == moving_ai::PASSABLE;
            let free = match &reader.free {
                Some(named) => Free::named(named, grid.cutting, &grid.rows),
                None => walls::check_style(&grid).map(|()| Free::of_marks(floor))?,
            };
            let mut open = Bitboard::new(grid.rows.len(), grid.cols())?;
            let rows = MazeRows::scan(&grid.rows, grid.cutting, &free, &mut open);
            let walls = Walls::of(&grid, &free, !open.is_empty());
            Result::Ok((rows, walls, is_map, open))
        })?;
        Ok(scanned.map(|(rows, walls, is_map, open)| {
            let has_named_floor = reader.free.is_some();
            (
                Self {
                    text,
                    rows,
                    walls,
                    has_named_floor,
                    is_map,
                },
                open,
            )
        }))
    }

    pub fn find(&self, mark: char) -> impl Iterator<Item = Cell> {
        self.rows.find(&self.text, mark)
    }

    pub fn starts(&self) -> Vec<Cell> {
        match self.is_marker('*') && self.find('*').next().is_some() {
            true => self.find('*').collect(),
            false => Vec::from_iter(self.lone_marker('S')),
        }
    }

    /// Finds the cell that is drawn with `mark`, if just one is.
    pub fn lone_marker(&self, mark: char) -> Option<Cell> {
        let mut cells = self.find(mark);
        let first = cells.next()?;
        (!self.is_map && cells.next().is_none()).then_some(first)
    }

    pub fn mark_at(&self, (row, col): Cell) -> Option<char> {
        self.rows.marks(&self.text, row).nth(col)?
    }

    /// Whether `mark` names places, and is not what the walls or the floor are drawn with.
    pub fn is_marker(&self, mark: char) -> bool {
        !self.is_map && !self.walls.has(mark) && !" .0".contains(mark)
    }

    /// Finds the cells that are not `open`, and yet are not known to be walls, if there can be any.
    pub fn doubtful_cells(&self, open: &Bitboard) -> Result<Option<Bitboard>> {
        if self.is_map || self.has_named_floor {
            return Ok(None);
        }
        self.rows
            .others(&self.text, open, |mark| mark == ' ' || self.walls.has(mark))
            .map(Some)
    }

    /// Whether some of the `open` cells that are not `inside` are drawn as floor, and so are meant
    /// to be walked on.
    pub fn has_floor_outside(&self, open: &Bitboard, inside: &Bitboard) -> bool {
        let mut rows = (0..open.rows()).filter(|&row| open.row(row) != inside.row(row));
        rows.any(|row| {
            let mut marks = self.rows.marks(&self.text, row).enumerate();
            marks.any(|(col, mark)| {
                let is_outside = open.contains((row, col)) && !inside.contains((row, col));
                is_outside && !matches!(mark, Some(' ' | '*' | 'A'..='Z'))
            })
        })
    }
}
