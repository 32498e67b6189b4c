//! Boxes of pieces, several entries for one shape, and the reasons for a count of 0.

use proptest::prelude::*;
use tilecount::{Board, Shape, TileSet};

use crate::cases::{plain, problem, seeded, varied};

/// Describes a box of pieces in one line, such as `A=##/#. -=#`.
fn pieces_in(text: &str) -> String {
    let pieces =
        Shape::read_pieces(text.as_bytes()).unwrap_or_else(|error| panic!("{text}{error}"));
    let spell = |piece: &tilecount::NamedShape| {
        let name = piece.name.as_deref().unwrap_or("-");
        format!("{name}={:?}", piece.shape.to_bitboard().unwrap())
    };
    pieces.value.iter().map(spell).collect::<Vec<_>>().join(" ")
}

#[test]
fn pieces_are_connected_parts_with_their_letters_or_labels() {
    for (text, pieces) in [
        ("##  @@@\n#\n\n*\n", "-=##/#. -=### -=#"),
        ("AAB\nABB\nCCC\n", "A=##/#. B=.#/## C=###"),
        ("A A B\nA B B\n", "A=##/#. B=.#/##"),
        ("XX.X\nX..X\n", "-=##/#. -=#/#"),
        ("#o#\n.#.\n", "-=###/.#."),
        ("11 22\n1   2\n", "1=##/#. 2=##/.#"),
        ("9 9 10\n9 10 10\n", "9=##/#. 10=.#/##"),
        (" 1  1  2\n 1  2  2\n", "1=##/#. 2=.#/##"),
        ("[[1. 1. 10.]\n [1. 10. 10.]]", "1=##/#. 10=.#/##"),
        ("     1     1\n     1     0\n", "-=##/#."),
        ("L\nX.\nXX\n", "-=#./##"),
        ("1\n11\n10\n\n2\n111\n", "-=##/#. -=###"),
        ("I = [1,1,1]\nD = [1,1]\n", "-=### -=##"),
        ("{\"L\": [[1,0],[1,1]], \"D\": [[1,1]]}", "-=#./## -=##"),
        ("1.0 1.0\n1.0 0.0\n", "-=##/#."),
        ("A,A,,B\n,,,B\n", "A=## B=#/#"),
        ("[[[1, 1]], [[1, 0], [1, 1]]]", "-=## -=#./##"),
        ("0:\n##\n#.\nlong bar:\n\n###\n", "0=##/#. long bar=###"),
        ("a:   b:\n     ##\n##   #\n", "a=## b=##/#."),
        ("My puzzle\nAAB\nABB\n", "A=##/#. B=.#/##"),
        ("L3\n##\n#.\n", "-=##/#."),
        ("2 2\n1 1\n1 0\n", "-=##/#."),
    ] {
        assert_eq!(pieces_in(text), pieces, "{text}");
    }
}

#[test]
fn a_doubtful_box_of_pieces_gets_a_note_or_an_error() {
    for (text, words) in [
        ("#-\n##\n", "'-'"),
        ("L3\n##\n#.\n", "title"),
        ("bar:\n##  ##\n", "2 unconnected"),
        ("bar: ###\n", "line of its own"),
        ("a: b:\n##\n", "names 2"),
        ("##\nlast:\n", "no piece follows"),
        ("\u{1b}[2J:\n##\n", "control"),
        ("...\n", "no piece"),
        ("[(0,0),(0,1),(1,0)]", "coordinates"),
        ("0,1,2\n1,1,0\n", "numbers the columns"),
        ("10 11\n10 11\n", "commas"),
        ("1 1\n1\n", "as the size"),
        ("11\n10\n1 3\n111\n", "empty line"),
    ] {
        let said = match Shape::read_pieces(text.as_bytes()) {
            Ok(read) => read.notes.concat(),
            Err(error) => error.to_string(),
        };
        assert!(said.contains(words), "{text}{said}");
    }
}

#[test]
fn entries_for_one_shape_add_up_or_replace_their_family() {
    for (size, list, same) in [
        ("2x4", "L4:1,J4:1", "L4:2"),
        ("3x4", "domino:1..2,1x2:0..3,1x1", "domino:1..5,1x1"),
        ("3x4", "trominoes,I3:2", "L3,I3:2"),
        ("3x4", "I3:0,trominoes:4", "L3:4"),
        ("3x3", "bars:0..1,1x1", "1x1,1x2:0..1,1x3:0..1"),
    ] {
        let [given, plain] = [list, same].map(|tiles| problem(size, tiles));
        assert_ne!(plain.count().unwrap(), 0_u8.into());
        assert_eq!(given.count().unwrap(), plain.count().unwrap(), "{list}");
        assert_eq!(given.tiles.notes(&given.board).unwrap().len(), 1, "{list}");
        assert!(plain.tiles.notes(&plain.board).unwrap().is_empty());
    }
    for list in ["L4,J4:1", "trominoes,3-ominoes:1"] {
        let tiles = TileSet::parse(list).unwrap();
        assert!(tiles.names(&Board::rectangle(4, 4)).is_err(), "{list}");
    }
}

#[test]
fn a_plain_reason_for_no_tiling_is_given() {
    for (drawing, tiles, words) in [
        ("...\n...\n...", "domino", "area of 9"),
        ("...\n...", "I4:1,domino", "I4 must be used"),
        ("...\n...", "I4", "no tile fits"),
        ("....\n....\n....", "2x2", "side"),
        ("#...\n....\n....\n...#", "domino", "chessboard"),
        ("...\n###\n.#.\n.##", "I3,L3", "cell 2,0"),
    ] {
        let mut problem = problem("1x1", tiles);
        problem.board = Board::read(drawing.as_bytes(), None).unwrap().value;
        let reason = problem.why_no_tiling().unwrap();
        assert!(reason.contains(words), "{tiles}: {reason}");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_reason_is_given_where_there_is_a_tiling(
        case in prop_oneof![plain(1..=5, 1..=5), varied(1..=4, 1..=5)],
    ) {
        let problem = case.problem();
        if let Some(reason) = problem.why_no_tiling() {
            prop_assert_eq!(problem.count().unwrap(), 0_u8.into(), "{}", reason);
        }
    }
}
