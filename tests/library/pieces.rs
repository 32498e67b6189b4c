//! Several entries for one shape, and the reasons for a count of 0.

use proptest::prelude::*;
use tilecount::{Board, TileSet};

use crate::cases::{plain, problem, seeded, varied};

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
