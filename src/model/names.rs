//! The ways to spell the names of pieces and families, and the nearest names to a wrong one.

use super::OpenFamily;
use super::catalogue::{self, CataloguePiece};
use crate::grid::Lattice;

const STAIRCASES: &str = "staircases";

/// The families `bars`, `rectangles` and `staircases` are made of this lattice's cells.
pub(super) const LATTICE_OF_OPEN_FAMILIES: Lattice = Lattice::Square;

/// A name must have this share of its letters right for a match to be of any help.
const LEAST_SIMILARITY: f64 = 0.4;
/// This many matches are enough for a letter that names a piece of each size.
const MOST_MATCHES: usize = 4;

/// Finds the piece that is meant by `L3`, `dominoes`, `L-tromino` or the like.
pub(super) fn piece(name: &str) -> Option<&'static CataloguePiece> {
    if let Some(piece) = catalogue::piece(name) {
        return Some(piece);
    }
    let name = plain(name);
    if let Some((lattice, area)) = polyforms_by_word(&name) {
        // Most areas have several shapes, and so no piece that goes by their word.
        let usual_word = lattice.spec().tiles.polyforms.words[area - 1][0];
        return catalogue::piece(usual_word);
    }
    // A name that is a word, such as `lozenge`, has a plural. One such as `L3` has none.
    let is_meant = |piece: &&CataloguePiece| {
        piece.name.chars().all(char::is_alphabetic) && is_form_of(&name, piece.name)
    };
    if let Some(piece) = catalogue::all_pieces().find(is_meant) {
        return Some(piece);
    }
    let (letter, word) = name.split_at_checked(1)?;
    let (lattice, area) = polyforms_by_word(word)?;
    let piece = catalogue::piece(&format!("{letter}{area}"))?;
    (piece.shape.lattice() == lattice).then_some(piece)
}

/// Finds the lattice, and the area or range of areas, that are meant by `pentominoes`, `5-omino`,
/// `1..4-hexes` or the like.
pub(super) fn polyforms(name: &str) -> Option<(Lattice, String)> {
    let name = plain(name);
    if let Some((lattice, area)) = polyforms_by_word(&name) {
        return Some((lattice, area.to_string()));
    }
    let suffix = name.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    let area = &name[..name.len() - suffix.len()];
    let has_suffix = |lattice: &Lattice| is_form_of(suffix, lattice.spec().tiles.polyforms.suffix);
    let lattice = Lattice::ALL.into_iter().find(has_suffix)?;
    (!area.is_empty()).then(|| (lattice, area.into()))
}

/// Gives the `1..4` of `1..4-ominoes`.
#[cfg(feature = "cli")]
pub(crate) fn areas_of_polyforms(name: &str) -> Option<String> {
    polyforms(name).map(|(_, areas)| areas)
}

/// Finds the lattice and the area that a word such as `pentominoes` stands for.
fn polyforms_by_word(word: &str) -> Option<(Lattice, usize)> {
    let has_word = |words: &&[&str]| words.iter().any(|known| is_form_of(word, known));
    Lattice::ALL.into_iter().find_map(|lattice| {
        let mut by_area = lattice.spec().tiles.polyforms.words.iter();
        Some((lattice, by_area.position(has_word)? + 1))
    })
}

/// Finds the lattice and the drawings of a set of pieces such as `soma`.
pub(super) fn set(name: &str) -> Option<(Lattice, &'static [&'static str])> {
    let name = plain(name);
    Lattice::ALL.into_iter().find_map(|lattice| {
        let mut sets = lattice.spec().tiles.sets.iter();
        let &(_, drawings) = sets.find(|(known, _)| *known == name)?;
        Some((lattice, drawings))
    })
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

/// Finds the names on a lattice that are most like this one, if any is like it.
pub(super) fn nearest(name: &str, lattice: Lattice) -> Vec<String> {
    let name = plain(name);
    let similarity = |known: &String| strsim::normalized_damerau_levenshtein(&name, &plain(known));
    let mut known = known_on(lattice);
    let best = known
        .iter()
        .map(similarity)
        .fold(LEAST_SIMILARITY, f64::max);
    known.retain(|known| similarity(known) >= best);
    known.truncate(MOST_MATCHES);
    known
}

/// Lists the usual name of every piece and every family that a lattice takes.
fn known_on(lattice: Lattice) -> Vec<String> {
    let pieces = catalogue::pieces(lattice).iter();
    let mut known: Vec<String> = pieces.map(|piece| piece.name.into()).collect();
    if lattice.takes_tiles_of(LATTICE_OF_OPEN_FAMILIES) {
        known.extend(OpenFamily::ALL.map(|family| family.name().into()));
        known.push(STAIRCASES.into());
    }
    for owner in Lattice::ALL {
        if lattice.takes_tiles_of(owner) {
            let sets = owner.spec().tiles.sets.iter();
            known.extend(sets.map(|&(name, _)| name.into()));
            let polyforms = &owner.spec().tiles.polyforms;
            let plural = |words: &&[&str]| format!("{}{}", words[0], polyforms.plural);
            let families = polyforms.words.iter().map(plural);
            known.extend(families.filter(|family| piece(family).is_none()));
        }
    }
    known
}

/// Puts a name in lower case, and drops what may stand between its parts.
fn plain(name: &str) -> String {
    // A leading `-` is a sign, and stays.
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    (first.to_owned() + &rest.replace(['-', '_', ' '], "")).to_lowercase()
}

/// Whether the word is this one in the singular or the plural.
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
            assert_eq!(polyforms(spelling).unwrap(), (Lattice::Square, "3".into()));
        }
        for spelling in ["ominoes", "-3-ominoes", "3"] {
            assert_eq!(polyforms(spelling), None);
        }
        for (spelling, lattice) in [
            ("hexahexes", Lattice::Hex),
            ("Hexiamond", Lattice::Triangle),
            ("6-cubes", Lattice::Cube),
        ] {
            assert_eq!(polyforms(spelling).unwrap(), (lattice, "6".into()));
        }
        assert_eq!(open_family("Rectangle"), Some(OpenFamily::Rectangles));
    }

    #[test]
    fn a_wrong_name_gets_the_nearest() {
        assert_eq!(nearest("hexamonds", Lattice::Triangle), ["hexiamonds"]);
        let nearest = |name| nearest(name, Lattice::Square);
        assert_eq!(nearest("pentominoe"), ["pentominoes"]);
        assert_eq!(nearest("L"), ["L3", "L4", "L5"]);
        assert!(nearest("floor-plan.txt").is_empty());
    }
}
