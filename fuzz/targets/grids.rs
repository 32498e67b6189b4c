//! Boards and shapes never panic, and text reads the same with CRLF and a byte-order mark.
#![no_main]

use tilecount::{Bitboard, Board, Lattice, Shape};

const BYTE_ORDER_MARK: char = '\u{feff}';

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Bitboard::read(bytes);
    let _ = Shape::read_all(bytes);
    let _ = Shape::read_pieces(bytes);
    for free in ["o é", "ab,10"] {
        let _ = Board::read(bytes, Some(free));
    }
    for lattice in [
        Lattice::Hex,
        Lattice::Triangle,
        Lattice::Cube,
        Lattice::Ball,
    ] {
        let _ = Shape::read_all_on(lattice, bytes);
        let _ = Shape::read_pieces_on(lattice, bytes);
        for free in [None, Some("o é")] {
            let _ = Board::read_on(lattice, bytes, free);
        }
    }

    let plain = board(bytes);
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(['\r', BYTE_ORDER_MARK])
    {
        let from_windows = format!("{BYTE_ORDER_MARK}{}", text.replace('\n', "\r\n"));
        assert_eq!(plain, board(from_windows.as_bytes()));
    }
});

fn board(bytes: &[u8]) -> Option<Board> {
    Some(Board::read(bytes, None).ok()?.value)
}
