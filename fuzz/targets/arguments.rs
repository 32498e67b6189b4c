//! Sizes, tile lists and shards never panic, and nor does counting with whatever parses.
#![no_main]

use std::time::Duration;

use tilecount::{Board, Options, Problem, Result, Shard, TileSet};

/// Small, so that a problem that is too hard does not hold up the next input.
const TIMEOUT: Duration = Duration::from_millis(20);
const MEMORY: u64 = 64 << 20;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<Shard>();
    let (size, list) = text.split_once('\n').unwrap_or(("3x4", text));
    let _ = count(size.parse(), tiles(list));
});

/// The list as shapes or, failing that, as squares.
fn tiles(list: &str) -> Result<TileSet> {
    let mut tiles = TileSet::default();
    if tiles.add_list(list).is_err() {
        tiles.add_squares(list)?;
    }
    Ok(tiles)
}

fn count(board: Result<Board>, tiles: Result<TileSet>) -> Result<()> {
    let mut problem = Problem::new(board?, tiles?);
    // An exact count of a long strip could be too large to hold.
    problem.modulus = Some(1000);
    let mut options = Options::default();
    options.timeout = Some(TIMEOUT);
    options.memory = Some(MEMORY);
    let count = problem.count_with(&options)?.count;
    assert!(problem.why_no_tiling().is_none() || count == 0_u8.into());
    Ok(())
}
