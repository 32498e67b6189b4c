//! The letters that stand for pieces.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Piece;

/// Pieces take these letters in turn. There is no X, which is a covered cell in a board's file.
const IN_TURN: &str = "ABCDEFGHIJKLMNOPQRSTUVWYZabcdefghijklmnopqrstuvwyz0123456789";
/// This stands for a piece whose neighbours have all the letters.
const NO_LETTER: char = '?';
/// This many letters are never kept for names, which leaves enough for the neighbours of other
/// pieces.
const LEAST_IN_TURN: usize = 16;
/// From here on, a letter may take two columns of a terminal.
const FIRST_WIDE_LETTER: char = '\u{1100}';

/// How the pieces of a tiling get their letters in text, if their owner has not named them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lettering {
    InTurn,
    ByName,
}

/// The letters that are kept for names. All other pieces take the remaining letters in turn.
#[derive(Clone, Debug, Default)]
pub struct Letters {
    of_names: BTreeMap<String, char>,
    kept: BTreeSet<char>,
}

impl Letters {
    /// Keeps letters for the pieces of the user's own box, whether or not a tiling has them.
    pub fn of_owner<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.into_iter().collect();
        // A name that is just a letter has the first claim to it.
        names.sort_by_key(|name| name.chars().count() > 1);
        let mut letters = Self::default();
        letters.keep_all(&names);
        letters
    }

    /// Keeps a letter for each new name that has just one piece here. Larger pieces choose first,
    /// so `L5` is `L` and `L4` is `l`.
    pub fn learn(&mut self, pieces: &[Piece]) {
        let mut copies: BTreeMap<(usize, &str), usize> = BTreeMap::new();
        for piece in pieces.iter().filter(|piece| self.of(piece).is_none()) {
            *copies.entry((piece.cells.len(), &piece.name)).or_default() += 1;
        }
        let single = copies.into_iter().rev().filter(|&(_, copies)| copies == 1);
        let names: Vec<_> = single.map(|((_, name), _)| name).collect();
        self.keep_all(&names);
    }

    /// Gives each name its initial if that is free, or else that in lower case, or else any letter.
    fn keep_all(&mut self, names: &[&str]) {
        for name in names {
            self.keep(name, initial(name));
        }
        for name in names {
            self.keep(
                name,
                initial(name).map(|letter| letter.to_ascii_lowercase()),
            );
        }
        for name in names {
            let has_spare = self.free().count() > LEAST_IN_TURN;
            let spare = self.free().next().filter(|_| has_spare);
            self.keep(name, spare);
        }
    }

    /// Keeps a letter for a name, unless the name has a letter or the letter has a name.
    fn keep(&mut self, name: &str, letter: Option<char>) {
        if let Some(letter) = letter
            && !self.of_names.contains_key(name)
            && self.kept.insert(letter)
        {
            self.of_names.insert(name.into(), letter);
        }
    }

    fn free(&self) -> impl Iterator<Item = char> {
        IN_TURN.chars().filter(|letter| !self.kept.contains(letter))
    }

    pub(super) fn of(&self, piece: &Piece) -> Option<char> {
        self.of_names.get(&piece.name).copied()
    }

    /// Gives the first letter after `last` that no name has, and that is not taken.
    pub(super) fn in_turn(&self, last: char, taken: &BTreeSet<char>) -> char {
        let (passed, ahead) = IN_TURN.split_at(IN_TURN.find(last).map_or(0, |index| index + 1));
        let mut letters = ahead.chars().chain(passed.chars());
        let is_free = |letter: &char| !taken.contains(letter) && !self.kept.contains(letter);
        letters.find(is_free).unwrap_or(NO_LETTER)
    }
}

/// Whether a tile has no other name than its drawing.
pub(super) fn is_drawing(name: &str) -> bool {
    name.contains(['#', '^', '/'])
}

fn initial(name: &str) -> Option<char> {
    match name {
        // A family has these by their sizes, but puzzlers know them by their letters.
        "1x3" | "1x4" | "1x5" | "1x1x4" | "1x1x5" => return Some('I'),
        "2x2" | "1x2x2" => return Some('O'),
        _ if is_drawing(name) => return None,
        _ => {}
    }
    let first = name.chars().next()?;
    let is_size = first.is_ascii_digit() && name.contains('x');
    (first.is_alphanumeric() && first < FIRST_WIDE_LETTER && !is_size).then_some(first)
}
