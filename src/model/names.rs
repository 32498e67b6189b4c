//! The ways to spell the names of pieces and families, and the nearest names to a wrong one.

use super::catalogue::{self, Piece};
use super::{OpenFamily, polyforms};
use crate::grid::Lattice;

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

/// What comes before `hex` and `cube` for one cell, two cells and so on.
const PREFIXES: [&str; 8] = [
    "mono", "di", "tri", "tetra", "penta", "hexa", "hepta", "octa",
];
/// Likewise before `iamond`.
const PREFIXES_OF_IAMONDS: [&str; 8] = ["mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct"];

const STAIRCASES: &str = "staircases";
const SOMA: &str = "soma";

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
    let mut of_slanted_lattices = [Lattice::Hex, Lattice::Triangle]
        .into_iter()
        .flat_map(catalogue::pieces);
    if let Some(piece) = of_slanted_lattices.find(|piece| is_form_of(&name, piece.name)) {
        return Some(piece);
    }
    let (letter, word) = name.split_at_checked(1)?;
    catalogue::piece(&format!("{letter}{}", area_of_word(word)?))
}

/// The lattice, and the digits of the area, that are meant by `pentominoes`, `5-omino`,
/// `tetrahexes` or the like.
pub(super) fn polyforms(name: &str) -> Option<(Lattice, String)> {
    let name = plain(name);
    if let Some(area) = area_of_word(&name) {
        return Some((Lattice::Square, area.to_string()));
    }
    Lattice::ALL.into_iter().find_map(|lattice| {
        let (prefix, ending) = name.rsplit_once(singular_suffix(lattice))?;
        let area = match prefixes(lattice).iter().position(|known| *known == prefix) {
            Some(index) => (index + 1).to_string(),
            None => prefix.into(),
        };
        let is_number = !area.is_empty() && area.bytes().all(|byte| byte.is_ascii_digit());
        (is_number && is_form_of(ending, "")).then_some((lattice, area))
    })
}

fn singular_suffix(lattice: Lattice) -> &'static str {
    match lattice {
        Lattice::Square => "omino",
        Lattice::Hex => "hex",
        Lattice::Triangle => "iamond",
        Lattice::Cube => "cube",
    }
}

/// Polyominoes have whole words in their place.
fn prefixes(lattice: Lattice) -> &'static [&'static str] {
    match lattice {
        Lattice::Square => &[],
        Lattice::Hex | Lattice::Cube => &PREFIXES,
        Lattice::Triangle => &PREFIXES_OF_IAMONDS,
    }
}

pub(super) fn is_soma(name: &str) -> bool {
    plain(name) == SOMA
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

/// The names on a lattice that are most like this one, if any is like it.
pub(super) fn nearest(name: &str, lattice: Lattice) -> Vec<String> {
    let name = plain(name);
    let known = known_on(lattice);
    let automorphism =
        |known: &String| strsim::normalized_damerau_levenshtein(&name, &plain(known));
    let best = known.iter().map(automorphism);
    let best = best.fold(LEAST_LIKENESS, f64::max);
    let matches = known
        .into_iter()
        .filter(|known| automorphism(known) >= best);
    matches.take(MOST_MATCHES).collect()
}

fn known_on(lattice: Lattice) -> Vec<String> {
    let pieces = catalogue::pieces(lattice).iter();
    let mut known: Vec<String> = pieces.map(|piece| piece.name.into()).collect();
    let mut families = Vec::new();
    if !lattice.is_slanted() {
        known.extend(OpenFamily::ALL.map(|family| family.name().into()));
        known.push(STAIRCASES.into());
        families.extend(POLYOMINOES.map(|words| format!("{}es", words[0])));
    }
    if lattice == Lattice::Cube {
        known.push(SOMA.into());
    }
    let suffix = polyforms::suffix(lattice);
    families.extend(
        prefixes(lattice)
            .iter()
            .map(|prefix| format!("{prefix}{suffix}")),
    );
    known.extend(
        families
            .into_iter()
            .filter(|family| piece(family).is_none()),
    );
    known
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
