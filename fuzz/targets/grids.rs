//! Boards and shapes never panic, and text reads the same with CRLF and a BOM.
#![no_main]

use tilecount::{Bitboard, Board, Shape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = (
        Bitboard::read(bytes),
        Shape::read_all(bytes),
        Board::read(bytes, Some("o é")),
    );
    let board = |bytes: &[u8]| Board::read(bytes, None).ok().map(|reading| reading.value);
    let plain = board(bytes);
    if let Some(text) = str::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains(['\r', '\u{feff}']))
    {
        assert_eq!(
            plain,
            board(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes())
        );
    }
});
