//! Start positions, words, coordinates and pictures never panic, and each board that is read is
//! drawn so that it reads back.
#![no_main]

use std::num::NonZeroUsize;

use tilecount::{Lattice, ReadAs, Reader, TileSet};

const LATTICES: [Lattice; 5] = [
    Lattice::Square,
    Lattice::Hex,
    Lattice::Triangle,
    Lattice::Cube,
    Lattice::Ball,
];
const READINGS: [ReadAs; 4] = [
    ReadAs::Coordinates,
    ReadAs::Matrix,
    ReadAs::Drawing,
    ReadAs::Words,
];
/// A few coordinates can span a board that takes long to draw.
const MOST_CELLS_TO_DRAW: u64 = 1 << 12;

// The first byte picks the settings. A box of pieces may come before the board, with a '|' between.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else {
        return;
    };
    let choice = usize::from(choice);
    let mut reader = Reader::on(LATTICES[choice % 5]);
    reader.read_as = READINGS.get(choice / 5 % 8).copied();
    reader.cell = NonZeroUsize::new(choice / 80);
    let (pieces, board) = bytes.split_at(bytes.iter().position(|&it| it == b'|').unwrap_or(0));
    let board = board.strip_prefix(b"|").unwrap_or(board);

    let mut tiles = TileSet::on(reader.lattice);
    for piece in reader.pieces(pieces).into_iter().flat_map(|it| it.value) {
        tiles.add_named(piece, 1..=1);
    }
    let _ = reader.pieces(board);
    let _ = reader.tiles(board);
    let Ok(start) = reader.start_position(board, &tiles) else {
        return;
    };
    let board = start.value.board;
    if board.free_cells() > 0 && board.layers() * board.rows() * board.cols() < MOST_CELLS_TO_DRAW {
        let drawing = board.to_string();
        let again = Reader::on(reader.lattice).board(drawing.as_bytes());
        assert_eq!(again.unwrap().value.to_string(), drawing);
    }
});
