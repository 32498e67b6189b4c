//! Boards with cells that may stay empty.

use tilecount::Board;

#[test]
fn a_cell_that_is_removed_is_optional_no_more() {
    let mut board = Board::rectangle(1, 3);
    board.make_optional(0..=0, 0..=0, 1..=2).unwrap();
    board.remove(0..=0, 2..=2).unwrap();
    assert_eq!(
        (board.to_string(), board.optional_cells()),
        (".+#\n".into(), 1)
    );

    let mut plain = Board::rectangle(1, 3);
    plain.remove(0..=0, 1..=2).unwrap();
    board.remove(0..=0, 1..=1).unwrap();
    assert_eq!(board, plain);
}
