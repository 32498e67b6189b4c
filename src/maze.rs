//! Floods and shortest paths. Moves go up, down, left and right.

use crate::grid::flood::{self as words, Columns};
use crate::grid::{Bitboard, Cell};

/// The cells of `open` connected to any of `starts`, in time linear in the grid. Starts that are not open are ignored.
///
/// ```
/// use tilecount::{Bitboard, flood};
/// let open = Bitboard::from_fn(2, 5, |_, col| col != 2)?;
/// assert_eq!(format!("{:?}", flood(&open, &[(0, 0)])), "##.../##...");
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn flood(open: &Bitboard, starts: &[Cell]) -> Bitboard {
    words::reach(open, starts)
}

/// Calls `visit(cell, distance)` for each cell that [`flood`] reaches, nearest first, in linear time.
///
/// ```
/// let open = tilecount::Bitboard::from_fn(3, 4, |_, _| true)?;
/// let mut farthest = ((0, 0), 0);
/// tilecount::distances(&open, &[(0, 0)], |cell, distance| farthest = (cell, distance));
/// assert_eq!(farthest, ((2, 3), 5));
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn distances(open: &Bitboard, starts: &[Cell], mut visit: impl FnMut(Cell, usize)) {
    words::waves(open, starts, |distance, word, bits| {
        Columns::of(open)
            .cells(word, bits)
            .for_each(|cell| visit(cell, distance));
        true
    });
}

/// A shortest path from any of `starts` to `goal`, both ends included, in linear time and three bits per cell.
///
/// ```
/// let open = tilecount::Bitboard::from_fn(2, 3, |row, col| (row, col) != (0, 1))?;
/// let path = tilecount::shortest_path(&open, &[(0, 0)], (0, 2));
/// assert_eq!(path.unwrap(), [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn shortest_path(open: &Bitboard, starts: &[Cell], goal: Cell) -> Option<Vec<Cell>> {
    let columns = Columns::of(open);
    let goal_word = open.contains(goal).then(|| columns.word_of(goal))?;
    // Neighbours' distances differ by at most one, so the distance modulo 3 tells the way back. It is stored plus one.
    let (mut phases, mut length) = (vec![[0_u64; 2]; columns.words], None);
    words::waves(open, starts, |distance, word, bits| {
        let phase = distance as u64 % 3 + 1;
        phases[word] = [
            phases[word][0] | (bits * (phase & 1)),
            phases[word][1] | (bits * (phase >> 1)),
        ];
        length = (word == goal_word && bits >> (goal.1 % 64) & 1 == 1).then_some(distance);
        length.is_none()
    });
    let mut path = vec![goal; length? + 1];
    for distance in (0..length?).rev() {
        let (row, col) = path[distance + 1];
        let is_nearer = |&cell: &Cell| {
            let [low, high] = if cell.0 < open.rows() && cell.1 < open.cols() {
                phases[columns.word_of(cell)]
            } else {
                [0; 2]
            };
            (low >> (cell.1 % 64) & 1) + 2 * (high >> (cell.1 % 64) & 1) == distance as u64 % 3 + 1
        };
        let around = [
            (row.wrapping_sub(1), col),
            (row, col.wrapping_sub(1)),
            (row + 1, col),
            (row, col + 1),
        ];
        path[distance] = around.into_iter().find(is_nearer)?;
    }
    Some(path)
}
