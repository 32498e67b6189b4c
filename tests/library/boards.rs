//! Named boards against their definitions, and drawings of boards read back.

use proptest::prelude::*;
use tilecount::{Bitboard, Board, Cell, ErrorKind, Problem};

use crate::brute;
use crate::cases::{Case, Tile, all_cells, seeded, varied};

fn by_definition(rows: usize, cols: usize, is_free: impl Fn(usize, usize) -> bool) -> Board {
    Bitboard::from_fn(rows, cols, is_free).unwrap().into()
}

fn free_cells(board: &Board) -> Vec<Cell> {
    let cells = all_cells(board.rows() as usize, board.cols() as usize);
    cells.filter(|&cell| board.is_free(cell)).collect()
}

fn any_board() -> impl Strategy<Value = Board> {
    let sides = (0..9_usize, prop_oneof![0..9_usize, 60..70_usize]);
    (sides, 0.0..=1.0).prop_flat_map(|((rows, cols), share_free)| {
        let cells = prop::collection::vec(prop::bool::weighted(share_free), rows * cols);
        cells.prop_map(move |free| by_definition(rows, cols, |row, col| free[row * cols + col]))
    })
}

fn transposed(case: &Case) -> Case {
    let swap = |&(row, col): &Cell| (col, row);
    let swap_tile = |tile: &Tile| Tile {
        cells: tile.cells.iter().map(swap).collect(),
        supply: tile.supply.clone(),
    };
    Case {
        rows: case.cols,
        cols: case.rows,
        free: case.free.iter().map(swap).collect(),
        tiles: case.tiles.iter().map(swap_tile).collect(),
        ..case.clone()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn named_boards_match_their_definitions(n in 0..140_usize) {
        // The offset is twice the distance of a cell's middle from the board's.
        let offset = |position: usize| (2 * position + 1).abs_diff(2 * n);
        let diamond = by_definition(2 * n, 2 * n, |row, col| offset(row) + offset(col) <= 2 * n);
        prop_assert_eq!(format!("aztec:{n}").parse::<Board>().unwrap(), diamond);
        let staircase = by_definition(n, n, |row, col| col <= row);
        prop_assert_eq!(format!("Staircase:{n}").parse::<Board>().unwrap(), staircase);
    }

    #[test]
    fn a_removal_covers_just_its_block(
        board in any_board(),
        (top, bottom) in (0..6_u64, 0..9_u64),
        (left, right) in (0..66_u64, prop_oneof![0..6_u64, 60..70_u64]),
    ) {
        let (rows, cols) = (top..=bottom, left..=right);
        let mut removed = board.clone();
        let result = removed.remove(rows.clone(), cols.clone());
        let is_past_an_edge = bottom >= board.rows() || right >= board.cols();
        if is_past_an_edge && !rows.is_empty() && !cols.is_empty() {
            prop_assert_eq!(result.unwrap_err().kind(), ErrorKind::Input);
            prop_assert_eq!(removed, board);
        } else {
            let is_in_block = |row, col| rows.contains(&(row as u64)) && cols.contains(&(col as u64));
            let is_free = |row, col| board.is_free((row, col)) && !is_in_block(row, col);
            let expected = by_definition(board.rows() as usize, board.cols() as usize, is_free);
            prop_assert_eq!(removed, expected);
        }
    }

    #[test]
    fn a_drawing_reads_back_as_the_same_board(board in any_board()) {
        let reading = Board::read(board.to_string().as_bytes(), None).unwrap();
        prop_assert!(reading.notes.is_empty(), "{:?}", reading.notes);
        prop_assert_eq!(free_cells(&reading.value), free_cells(&board));
        if board.rows() > 0 && board.cols() > 0 {
            prop_assert_eq!(reading.value, board);
        }
    }

    #[test]
    fn problems_with_one_name_have_one_count(case in varied(1..=3, 1..=4)) {
        let name = |problem: Problem| problem.canonical_name().ok();
        let all_turned = transposed(&case);
        let board_turned = Case { tiles: case.tiles.clone(), ..all_turned.clone() };
        if case.wrap != tilecount::Wrap::Cylinder && case.orient != tilecount::Orient::Rotate {
            prop_assert_eq!(name(all_turned.problem()), name(case.problem()));
        }
        for other in [all_turned, board_turned] {
            if name(other.problem()) == name(case.problem()) {
                prop_assert_eq!(brute::tilings(&other).len(), brute::tilings(&case).len());
            }
        }
    }
}

#[test]
fn a_board_too_large_to_hold_is_refused() {
    for name in [
        "aztec:40000",
        "aztec:18446744073709551615",
        "staircase:70000",
    ] {
        assert_eq!(name.parse::<Board>().unwrap_err().kind(), ErrorKind::Size);
    }
}

#[test]
fn a_canonical_name_is_shared_by_mirror_images_and_by_no_other_question() {
    let notched = |col| {
        let mut board = Board::rectangle(3, 5);
        board.remove(0..=0, col..=col).unwrap();
        Problem::new(board, tilecount::TileSet::parse("domino,L3").unwrap())
    };
    let name = |problem: Problem| problem.canonical_name().unwrap();
    assert_eq!(name(notched(1)), name(notched(3)));
    assert_ne!(name(notched(1)), name(notched(2)));
    let changes: [fn(&mut Problem); 4] = [
        |problem| problem.by = Some(tilecount::By::Total),
        |problem| problem.modulus = Some(7),
        |problem| problem.distinct = true,
        |problem| problem.fewest = true,
    ];
    for change in changes {
        let mut other = notched(1);
        change(&mut other);
        assert_ne!(name(other), name(notched(1)));
    }
}
