//! The connected parts of a drawing, as pieces.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell, neighbours};
use crate::model::Shape;

/// Far more than any puzzle has, and few enough to hold in a map.
const MOST_CELLS: usize = 1 << 20;

/// Cells, each with its letter or number if it has one.
#[derive(Default)]
pub(super) struct Lettered(BTreeMap<Cell, Option<String>>);

impl Lettered {
    pub fn insert(&mut self, cell: Cell, letter: Option<String>) -> Result<()> {
        if self.0.len() == MOST_CELLS {
            return Err(Error::size("the pieces are past the limit of 2^20 cells"));
        }
        self.0.insert(cell, letter);
        Ok(())
    }

    /// The connected parts, each divided by its letters. One letter among plain marks, such as a
    /// pivot, divides nothing.
    pub fn into_pieces(self) -> Vec<Self> {
        let divide = |part: Self| {
            if part.letters().len() > 1 {
                part.into_parts(|letter, other| letter == other)
            } else {
                vec![part]
            }
        };
        let parts = self.into_parts(|_, _| true);
        parts.into_iter().flat_map(divide).collect()
    }

    fn letters(&self) -> BTreeSet<&str> {
        self.0.values().flatten().map(String::as_str).collect()
    }

    /// The letter that all the cells have, if they do.
    pub fn letter(&self) -> Option<&str> {
        let mut letters = self.0.values();
        let first = letters.next()?;
        first
            .as_deref()
            .filter(|_| letters.all(|other| other == first))
    }

    pub fn left(&self) -> usize {
        self.0.keys().map(|&(_, col)| col).min().unwrap_or(0)
    }

    pub fn shape(&self) -> Result<Shape> {
        let top = self.0.keys().next().map_or(0, |&(row, _)| row);
        let left = self.left();
        let cells = || self.0.keys().map(|&(row, col)| (row - top, col - left));
        let rows = cells().map(|(row, _)| row + 1).max().unwrap_or(0);
        let cols = cells().map(|(_, col)| col + 1).max().unwrap_or(0);
        let mut drawing = Bitboard::new(rows, cols)?;
        for cell in cells() {
            drawing.insert(cell);
        }
        Shape::new(&drawing)
    }

    /// In the order of their first cells. Neighbours are in one part if `joins` their letters.
    fn into_parts(mut self, joins: impl Fn(&Option<String>, &Option<String>) -> bool) -> Vec<Self> {
        let mut parts = Vec::new();
        while let Some(first) = self.0.pop_first() {
            let mut part = Self::default();
            let mut found = vec![first];
            while let Some((cell, letter)) = found.pop() {
                for next in neighbours(cell) {
                    if self.0.get(&next).is_some_and(|other| joins(&letter, other)) {
                        found.extend(self.0.remove_entry(&next));
                    }
                }
                part.0.insert(cell, letter);
            }
            parts.push(part);
        }
        parts
    }
}
