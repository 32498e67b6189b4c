//! The ways to spell the names of pieces and families, and the nearest names to a wrong one.

use super::OpenFamily;
use super::catalogue::{self, Piece};

/// The words for a polyomino of one cell, two cells and so on. The first of each is the usual one.
const POLYOMINOES: [&[&str]; 10] = [
    &["monomino", "monomer"],
    &["domino", "dimer"],
    &["tromino", "triomino", "trimino"],
    &["tetromino", "tetramino", "tetrimino"],
    &["pentomino", "pentamino"],
    &["hexomino", "hexamino"],
    &["heptomino", "septomino"],
    &["octomino"],
    &["nonomino", "enneomino"],
    &["decomino"],
];

const STAIRCASES: &str = "staircases";

/// A name must have this share of its letters right for a match to be of any help.
const LEAST_LIKENESS: f64 = 0.4;
/// Enough for a letter that names a piece of each size.
const MOST_MATCHES: usize = 4;

/// The piece that is meant by `L3`, `dominoes`, `L-tromino` or the like.
pub(super) fn piece(name: &str) -> Option<&'static Piece> {
    if let Some(piece) = catalogue::piece(name) {
        return Some(piece);
    }
    let name = plain(name);
    if let Some(area) = area_of_word(&name) {
        // Larger areas have several shapes, and so no piece of this name.
        return catalogue::piece(POLYOMINOES[area - 1][0]);
    }
    let (letter, word) = name.split_at_checked(1)?;
    catalogue::piece(&format!("{letter}{}", area_of_word(word)?))
}

/// The digits of the area that is meant by `pentominoes`, `5-omino` or the like.
pub(super) fn area_of_family(name: &str) -> Option<String> {
    let name = plain(name);
    if let Some(area) = area_of_word(&name) {
        return Some(area.to_string());
    }
    let word = name.trim_start_matches(|mark: char| mark.is_ascii_digit());
    let digits = name.strip_suffix(word)?;
    (!digits.is_empty() && is_form_of(word, "omino")).then(|| digits.into())
}

pub(super) fn open_family(name: &str) -> Option<OpenFamily> {
    let name = plain(name);
    let is_meant = |family: &OpenFamily| is_form_of(&name, family.name().trim_end_matches('s'));
    OpenFamily::ALL.into_iter().find(is_meant)
}

/// Only the plural names the family: `staircase:3` would be three of each, and look like a board.
pub(super) fn is_staircases(name: &str) -> bool {
    plain(name) == STAIRCASES
}

/// The known names that are most like this one, if any is like it.
pub(super) fn nearest(name: &str) -> Vec<String> {
    let name = plain(name);
    let likeness = |known: &String| strsim::normalized_damerau_levenshtein(&name, &plain(known));
    let best = known().map(|known| likeness(&known));
    let best = best.fold(LEAST_LIKENESS, f64::max);
    let matches = known().filter(|known| likeness(known) >= best);
    matches.take(MOST_MATCHES).collect()
}

fn known() -> impl Iterator<Item = String> {
    let usual_words = POLYOMINOES.iter().map(|words| words[0]);
    let families = usual_words.filter(|word| catalogue::piece(word).is_none());
    let open_families = OpenFamily::ALL.map(OpenFamily::name);
    catalogue::names()
        .chain(open_families)
        .chain([STAIRCASES])
        .map(String::from)
        .chain(families.map(|word| format!("{word}es")))
}

/// In lower case, and without what may stand between the parts of a name.
fn plain(name: &str) -> String {
    // A sign is no such thing.
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    (first.to_owned() + &rest.replace(['-', '_', ' '], "")).to_lowercase()
}

fn area_of_word(word: &str) -> Option<usize> {
    let has_word = |words: &&[&str]| words.iter().any(|known| is_form_of(word, known));
    Some(POLYOMINOES.iter().position(has_word)? + 1)
}

fn is_form_of(word: &str, singular: &str) -> bool {
    matches!(word.strip_prefix(singular), Some("" | "s" | "es"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_go_by_their_usual_spellings() {
        for (spelling, name) in [
            ("Dominoes", "domino"),
            ("dominos", "domino"),
            ("monomers", "monomino"),
            ("L-tromino", "L3"),
            ("t tetrominoes", "T4"),
            ("X_pentamino", "X5"),
        ] {
            assert_eq!(piece(spelling).unwrap().name, name);
        }
        for spelling in ["pentomino", "X-tromino", "é", ""] {
            assert!(piece(spelling).is_none(), "{spelling}");
        }
    }

    #[test]
    fn families_go_by_their_usual_spellings() {
        for spelling in ["triominoes", "tromino", "Trominos", "3-omino", "3ominoes"] {
            assert_eq!(area_of_family(spelling).unwrap(), "3");
        }
        for spelling in ["ominoes", "-3-ominoes", "3"] {
            assert_eq!(area_of_family(spelling), None);
        }
        assert_eq!(open_family("Rectangle"), Some(OpenFamily::Rectangles));
    }

    #[test]
    fn a_wrong_name_gets_the_nearest() {
        assert_eq!(nearest("pentominoe"), ["pentominoes"]);
        assert_eq!(nearest("L"), ["L3", "L4", "L5"]);
        assert!(nearest("floor-plan.txt").is_empty());
    }
}
