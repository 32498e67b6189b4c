//! Floods and shortest paths. Steps go up, down, left and right.

use std::ops::ControlFlow;

use crate::grid::flood::reach;
use crate::grid::{Bitboard, Cell, WORD_BITS, WordColumns, column_bit, neighbours, waves};

/// Finds the cells of `open` that are connected to any of `starts`, in time linear in the grid.
/// Starts that are not open are ignored.
///
/// ```
/// use tilecount::{Bitboard, flood};
/// let open = Bitboard::from_fn(2, 5, |_, col| col != 2)?;
/// assert_eq!(format!("{:?}", flood(&open, &[(0, 0)])), "##.../##...");
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn flood(open: &Bitboard, starts: &[Cell]) -> Bitboard {
    reach(open, starts)
}

/// Calls `visit(cell, distance)` for each cell that [`flood`] reaches, nearest first, in linear
/// time.
///
/// ```
/// let open = tilecount::Bitboard::from_fn(3, 4, |_, _| true)?;
/// let mut farthest = ((0, 0), 0);
/// tilecount::distances(&open, &[(0, 0)], |cell, distance| farthest = (cell, distance));
/// assert_eq!(farthest, ((2, 3), 5));
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn distances(open: &Bitboard, starts: &[Cell], mut visit: impl FnMut(Cell, usize)) {
    let columns = WordColumns::of(open);
    let _: ControlFlow<()> = waves(open, starts, |distance, index, bits| {
        for cell in columns.cells(index, bits) {
            visit(cell, distance);
        }
        ControlFlow::Continue(())
    });
}

/// Finds the one of `goals` that is nearest to any of `starts`, in linear time. It gives `None` if
/// there is no way to any.
///
/// ```
/// let open = tilecount::Bitboard::from_fn(1, 5, |_, _| true)?;
/// assert_eq!(tilecount::nearest(&open, &[(0, 3)], &[(0, 0), (0, 4)]), Some((0, 4)));
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn nearest(open: &Bitboard, starts: &[Cell], goals: &[Cell]) -> Option<Cell> {
    let columns = WordColumns::of(open);
    let mut goal_words = vec![0; columns.words];
    for &goal in goals.iter().filter(|&&goal| open.contains(goal)) {
        goal_words[columns.word_of(goal)] |= column_bit(goal.1);
    }
    let search = waves(open, starts, |_, index, bits| {
        match columns.cells(index, bits & goal_words[index]).next() {
            Some(goal) => ControlFlow::Break(goal),
            None => ControlFlow::Continue(()),
        }
    });
    search.break_value()
}

/// Finds a shortest path from any of `starts` to `goal`, with both its ends, in linear time and
/// three bits per cell.
///
/// ```
/// let open = tilecount::Bitboard::from_fn(2, 3, |row, col| (row, col) != (0, 1))?;
/// let path = tilecount::shortest_path(&open, &[(0, 0)], (0, 2));
/// assert_eq!(path.unwrap(), [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn shortest_path(open: &Bitboard, starts: &[Cell], goal: Cell) -> Option<Vec<Cell>> {
    if !open.contains(goal) {
        return None;
    }
    let columns = WordColumns::of(open);
    let goal_index = columns.word_of(goal);
    let goal_bit = column_bit(goal.1);

    let mut phases = Phases::new(columns);
    let search = waves(open, starts, |distance, index, bits| {
        phases.set(index, bits, phase_of(distance));
        if index == goal_index && bits & goal_bit != 0 {
            ControlFlow::Break(distance)
        } else {
            ControlFlow::Continue(())
        }
    });
    let steps = search.break_value()?;

    // Walk back from the goal, each time to a neighbour that is one step nearer.
    let mut path = vec![goal; steps + 1];
    for distance in (0..steps).rev() {
        let phase = phase_of(distance);
        let is_nearer = |&cell: &Cell| open.in_rectangle(cell) && phases.get(cell) == phase;
        path[distance] = neighbours(path[distance + 1]).into_iter().find(is_nearer)?;
    }
    Some(path)
}

/// Gives all that need be kept of a distance. The distances of neighbours differ by at most one, so
/// modulo 3 they still tell which is nearer. A phase is from 1 to 3, which leaves 0 for a cell that
/// was not reached.
#[inline(always)]
fn phase_of(distance: usize) -> u64 {
    distance as u64 % 3 + 1
}

/// The phase of every cell.
struct Phases {
    columns: WordColumns,
    /// Each word of the grid has two here: the low bits of its cells' phases, and the high bits.
    words: Vec<[u64; 2]>,
}

impl Phases {
    fn new(columns: WordColumns) -> Self {
        let words = vec![[0; 2]; columns.words];
        Self { columns, words }
    }

    /// Gives a phase to some cells of one word, which have none yet.
    #[inline(always)]
    fn set(&mut self, index: usize, bits: u64, phase: u64) {
        // Multiplying by a bit of the phase keeps branches out of the search's inner loop.
        let [low, high] = &mut self.words[index];
        *low |= bits * (phase & 1);
        *high |= bits * (phase >> 1);
    }

    #[inline(always)]
    fn get(&self, (row, col): Cell) -> u64 {
        let [low, high] = self.words[self.columns.word_of((row, col))];
        let shift = col % WORD_BITS;
        ((low >> shift) & 1) + 2 * ((high >> shift) & 1)
    }
}
