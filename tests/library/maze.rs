//! Floods, distances, paths and painting, against a search of one cell at a time.

use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Bitboard, Cell, Maze, distances, flood, shortest_path};

use crate::cases::seeded;

/// Finds the distance of every cell that can be reached.
fn plain_search(open: &Bitboard, starts: &[Cell]) -> BTreeMap<Cell, usize> {
    let mut found = BTreeMap::new();
    let mut queue: VecDeque<_> = starts.iter().map(|&start| (start, 0)).collect();
    while let Some(((row, col), distance)) = queue.pop_front() {
        if open.contains((row, col)) && !found.contains_key(&(row, col)) {
            found.insert((row, col), distance);
            let around = [
                (row.wrapping_sub(1), col),
                (row + 1, col),
                (row, col.wrapping_sub(1)),
                (row, col + 1),
            ];
            queue.extend(around.map(|cell| (cell, distance + 1)));
        }
    }
    found
}

/// Makes random open cells in rows that end near the edge of a word, and picks at least two cells
/// of the grid.
fn mazes() -> impl Strategy<Value = (Bitboard, Vec<Cell>)> {
    let widths = select(&[1, 2, 62, 63, 64, 65, 127, 128, 129, 200][..]);
    (1..14_usize, widths, 0.55..0.99).prop_flat_map(|(rows, cols, share_open)| {
        let cells = prop::collection::vec(prop::bool::weighted(share_open), rows * cols);
        let open = cells.prop_map(move |cells| {
            Bitboard::from_fn(rows, cols, |row, col| cells[row * cols + col]).unwrap()
        });
        (open, prop::collection::vec((0..rows, 0..cols), 2..5))
    })
}

fn are_neighbours(a: Cell, b: Cell) -> bool {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1
}

/// Draws the maze as text, with `o` on the `painted` cells.
fn draw(open: &Bitboard, painted: &BTreeMap<Cell, usize>, wall: char, ending: &str) -> String {
    let mut text = String::new();
    for row in 0..open.rows() {
        for col in 0..open.cols() {
            text.push(match (row, col) {
                cell if painted.contains_key(&cell) => 'o',
                cell if open.contains(cell) => '.',
                _ => wall,
            });
        }
        text.push_str(ending);
    }
    text
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn floods_and_paths_match_a_plain_search((open, cells) in mazes()) {
        let (&goal, starts) = cells.split_first().unwrap();
        let expected = plain_search(&open, starts);
        prop_assert!(flood(&open, starts).cells().eq(expected.keys().copied()));

        let mut visited = Vec::new();
        distances(&open, starts, |cell, distance| visited.push((cell, distance)));
        prop_assert!(visited.is_sorted_by_key(|&(_, distance)| distance));
        visited.sort();
        prop_assert!(visited.into_iter().eq(expected.clone()));

        let path = shortest_path(&open, starts, goal).unwrap_or_default();
        let steps = path.len().checked_sub(1);
        prop_assert_eq!(steps, expected.get(&goal).copied());
        if let Some(steps) = steps {
            prop_assert!(starts.contains(&path[0]));
            prop_assert_eq!(path[steps], goal);
        }
        prop_assert!(path.iter().all(|&cell| open.contains(cell)));
        prop_assert!(path.windows(2).all(|step| are_neighbours(step[0], step[1])));
    }

    #[test]
    fn painting_changes_only_the_cells_reached(
        (open, starts) in mazes(),
        wall in select(&['#', '█'][..]),
        ending in select(&["\n", "\r\n"][..]),
    ) {
        let text = draw(&open, &BTreeMap::new(), wall, ending);
        let maze = Maze::read(text.as_bytes(), None).unwrap().value;
        let mut written = Vec::new();
        maze.write_painted(&flood(maze.open(), &starts), "o", &mut written).unwrap();

        let expected = draw(&open, &plain_search(&open, &starts), wall, ending);
        prop_assert_eq!(String::from_utf8(written).unwrap(), expected);
    }
}

#[test]
fn nothing_leaks_through_a_diagonal_or_round_a_row_end() {
    for cols in [63, 64, 65, 128] {
        let chequered = Bitboard::from_fn(4, cols, |row, col| (row + col) % 2 == 0).unwrap();
        for start in chequered.cells() {
            assert_eq!(flood(&chequered, &[start]).len(), 1);
        }
        let edges = Bitboard::from_fn(4, cols, |_, col| col == 0 || col == cols - 1).unwrap();
        for start in edges.cells() {
            assert_eq!(flood(&edges, &[start]).len(), 4);
        }
    }
}
