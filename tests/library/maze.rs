use std::collections::{BTreeMap, VecDeque};

use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Bitboard, Cell, Maze, distances, flood, shortest_path};

use crate::cases::seeded;

fn plain_search(open: &Bitboard, starts: &[Cell]) -> BTreeMap<Cell, usize> {
    let (mut found, mut queue) = (
        BTreeMap::new(),
        starts
            .iter()
            .map(|&start| (start, 0))
            .collect::<VecDeque<_>>(),
    );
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

fn mazes() -> impl Strategy<Value = (Bitboard, Vec<Cell>)> {
    (
        1..14_usize,
        select(&[1, 2, 62, 63, 64, 65, 127, 128, 129, 200][..]),
        0.55..0.99,
    )
        .prop_flat_map(|(rows, cols, share)| {
            let cells = prop::collection::vec(prop::bool::weighted(share), rows * cols);
            let open = cells.prop_map(move |cells| {
                Bitboard::from_fn(rows, cols, |row, col| cells[row * cols + col]).unwrap()
            });
            (open, prop::collection::vec((0..rows, 0..cols), 2..5))
        })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn floods_and_paths_match_a_plain_search((open, cells) in mazes()) {
        let (goal, starts) = (cells[0], &cells[1..]);
        let expected = plain_search(&open, starts);
        prop_assert!(flood(&open, starts).cells().eq(expected.keys().copied()));
        let mut visited = Vec::new();
        distances(&open, starts, |cell, distance| visited.push((cell, distance)));
        prop_assert!(visited.is_sorted_by_key(|visit| visit.1));
        visited.sort();
        prop_assert!(visited.into_iter().eq(expected.clone()));

        let path = shortest_path(&open, starts, goal).unwrap_or_default();
        prop_assert_eq!(path.len().checked_sub(1), expected.get(&goal).copied());
        prop_assert!(path.last().is_none_or(|last| *last == goal && starts.contains(&path[0])));
        prop_assert!(path.iter().all(|&cell| open.contains(cell)));
        prop_assert!(path.windows(2).all(|step| step[0].0.abs_diff(step[1].0) + step[0].1.abs_diff(step[1].1) == 1));
    }

    #[test]
    fn painting_changes_only_the_cells_reached(
        (open, starts) in mazes(),
        wall in select(&['#', '█'][..]),
        end in select(&["\n", "\r\n"][..]),
    ) {
        let draw = |painted: &BTreeMap<Cell, usize>| -> String {
            let mark = |cell| if painted.contains_key(&cell) { 'o' } else if open.contains(cell) { '.' } else { wall };
            (0..open.rows()).map(|row| (0..open.cols()).map(|col| mark((row, col))).collect::<String>() + end).collect()
        };
        let (text, mut written) = (draw(&BTreeMap::new()), Vec::new());
        let maze = Maze::read(text.as_bytes(), None).unwrap().value;
        maze.write_painted(&flood(maze.open(), &starts), "o", &mut written).unwrap();
        prop_assert_eq!(String::from_utf8(written).unwrap(), draw(&plain_search(&open, &starts)));
    }
}

#[test]
fn nothing_leaks_through_a_diagonal_or_round_a_row_end() {
    for cols in [63, 64, 65, 128] {
        let chequered = Bitboard::from_fn(4, cols, |row, col| (row + col) % 2 == 0).unwrap();
        assert!(
            chequered
                .cells()
                .all(|start| flood(&chequered, &[start]).len() == 1)
        );
        let edges = Bitboard::from_fn(4, cols, |_, col| col == 0 || col == cols - 1).unwrap();
        assert!(
            edges
                .cells()
                .all(|start| flood(&edges, &[start]).len() == 4)
        );
    }
}
