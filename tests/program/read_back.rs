//! All that tilecount draws reads back: boards, pieces and solutions, on every lattice.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use tilecount::{Board, Lattice, Shape};

use crate::seeded::seeded;
use crate::shell::Shell;

/// Each lattice comes with a small board, and with a family that can be packed into it.
const LATTICES: [(&str, &str, &str); 5] = [
    ("square", "4x5", "tetrominoes"),
    ("hex", "hexagon:3", "tetrahexes"),
    ("triangle", "hexagon:2", "pentiamonds"),
    ("cube", "2x3x3", "soma"),
    ("ball", "pyramid:3", "trispheres"),
];

/// Gives the options that cover some cells of a board and make others optional. Each number picks a
/// cell, and an even one covers it.
fn with_changes(lattice: Lattice, name: &str, picks: &[usize]) -> String {
    let board = Board::parse_on(lattice, name).unwrap();
    let mut cells = Vec::new();
    for layer in 0..board.layers() as usize {
        for row in 0..board.rows() as usize {
            let cols = 0..board.cols() as usize;
            let free =
                cols.filter(|&col| board.mark_at((layer, row, col)).is_some_and(|it| it != '#'));
            let layer = if lattice.has_layers() {
                format!("{layer},")
            } else {
                String::new()
            };
            cells.extend(free.map(|col| format!("{layer}{row},{col}")));
        }
    }
    let change = |pick: &usize| {
        let option = ["remove", "optional"][pick % 2];
        format!(" --{option} {}", cells[pick / 2 % cells.len()])
    };
    format!(
        "{name} --lattice {lattice}{}",
        String::from_iter(picks.iter().map(change))
    )
}

/// Draws a shape that need not be connected, with a cell for each bit that is set.
fn drawing(lattice: Lattice, bits: u16) -> String {
    let mark = |row: usize, col: usize| match lattice {
        _ if bits >> (4 * row + col) & 1 == 0 => '.',
        Lattice::Hex if (row + col) % 2 == 1 => '.',
        Lattice::Triangle => ['^', 'v'][(row + col) % 2],
        _ => '#',
    };
    let rows = [0, 1, 2, 3].map(|row| String::from_iter((0..4).map(|col| mark(row, col))));
    let between_halves = if lattice.has_layers() { "//" } else { "/" };
    [rows[..2].join("/"), rows[2..].join("/")].join(between_halves)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_board_reads_back((lattice, name, _) in select(&LATTICES[..]), picks in vec(0..999_usize, 0..12)) {
        let shell = Shell::new();
        let board = with_changes(lattice.parse().unwrap(), name, &picks);
        let drawn = shell.ok(&format!("tilecount board {board} | tee board.txt"));
        prop_assert_eq!(&shell.ok(&format!("tilecount board board.txt --lattice {lattice}")), &drawn);
        if lattice == "square" {
            let script = format!("tilecount board {board} -o board.png; tilecount board board.png");
            prop_assert_eq!(shell.ok(&script), drawn);
        }
    }

    #[test]
    fn pieces_read_back_with_their_names_and_supplies(
        (lattice, _, _) in select(&LATTICES[..]),
        shapes in vec((any::<u16>(), any::<u16>(), 1..3_u8, 0..2_u8), 1..7),
    ) {
        let shell = Shell::new();
        let entry = |&(bits, mask, least, more): &(u16, u16, u8, u8)| {
            // The first bit is a cell on every lattice.
            let text = drawing(lattice.parse().unwrap(), bits & mask | 1);
            let shape = Shape::parse_on(lattice.parse().unwrap(), &text).unwrap();
            format!("{}:{least}..{}", shape.drawing().unwrap(), least + more)
        };
        let list = Vec::from_iter(shapes.iter().map(entry)).join(",");
        let pieces = |rest: &str| shell.ok(&format!("tilecount pieces --lattice {lattice} {rest}"));
        let drawn = pieces(&format!("'{list}' | tee box"));
        prop_assert_eq!(&pieces("--pieces box"), &drawn);
        prop_assert_eq!(&pieces("--tile-file box"), &drawn);
    }

    #[test]
    fn a_solution_reads_back_as_a_start_position(
        // Letters do not show which way a triangle points.
        (lattice, name, family) in select(&LATTICES[..]).prop_filter("", |it| it.0 != "triangle"),
        picks in vec(0..999_usize, 0..3),
        seed in 0..99_u8,
    ) {
        let shell = Shell::new();
        let board = with_changes(lattice.parse().unwrap(), name, &picks);
        let tiles = format!("--tiles {family}:0..1 --pack");
        let solved = shell.json(&format!("tilecount solve {board} {tiles} --seed {seed} --json"));
        shell.ok(&format!("tilecount solve {board} {tiles} --seed {seed} > start"));
        let again = shell.json(&format!("tilecount solve start --lattice {lattice} {tiles} --json"));
        let cells = |tiling: &serde_json::Value, is_wanted: fn(&&serde_json::Value) -> bool| {
            let pieces = tiling["tiles"].as_array().unwrap().iter().filter(is_wanted);
            Vec::from_iter(pieces.map(|piece| piece["cells"].clone()))
        };
        prop_assert_eq!(cells(&again, |piece| piece["placed"] == true), cells(&solved, |_| true));
    }
}
