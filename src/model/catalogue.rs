//! Named pieces and families.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Shape;
use super::parse::drawing;
use crate::grid::Bitboard;

const DRAWINGS: [(&str, &str); 23] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

const FAMILIES: [(&str, usize); 4] = [
    ("trominoes", 3),
    ("tetrominoes", 4),
    ("pentominoes", 5),
    ("hexominoes", 6),
];

static PIECES: LazyLock<[(&str, Shape); 23]> = LazyLock::new(|| {
    DRAWINGS.map(|(name, text)| {
        (
            name,
            drawing(text).expect("the catalogue's drawings are valid"),
        )
    })
});

/// The piece of this name, in any letter case, with its name as the catalogue spells it.
pub(super) fn piece(name: &str) -> Option<(&'static str, Shape)> {
    PIECES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .cloned()
}

/// The first name that any of `images` has.
pub(super) fn name_of(images: &[Shape]) -> Option<&'static str> {
    PIECES
        .iter()
        .find(|(_, shape)| images.contains(shape))
        .map(|(name, _)| *name)
}

/// Every fixed polyomino of the family with this name.
pub(super) fn family(name: &str) -> Option<BTreeSet<Shape>> {
    let (_, area) = FAMILIES
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let mut shapes = BTreeSet::from([PIECES[0].1.clone()]);
    for _ in 1..area {
        shapes = shapes.iter().flat_map(grown).collect();
    }
    Some(shapes)
}

/// The shapes made by adding one cell beside this one's.
fn grown(shape: &Shape) -> Vec<Shape> {
    let (rows, cols) = (shape.rows() as usize + 2, shape.cols() as usize + 2);
    let inside =
        |row: usize, col: usize| shape.0.is_free((row.wrapping_sub(1), col.wrapping_sub(1)));
    let beside = |row: usize, col: usize| {
        let around = [
            (row + 1, col),
            (row.wrapping_sub(1), col),
            (row, col + 1),
            (row, col.wrapping_sub(1)),
        ];
        !inside(row, col) && around.into_iter().any(|(row, col)| inside(row, col))
    };
    let with = |added| {
        Shape::new(&Bitboard::from_fn(rows, cols, |row, col| {
            inside(row, col) || (row, col) == added
        })?)
    };
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    cells
        .filter(|&(row, col)| beside(row, col))
        .flat_map(with)
        .collect()
}
