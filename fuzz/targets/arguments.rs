//! Sizes, tile lists and shards never panic, and nor does counting with whatever parses.
#![no_main]

use tilecount::{Board, Options, Problem, Shard, TileSet};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<Shard>();
    let mut options = Options::default();
    (options.timeout, options.memory) =
        (Some(std::time::Duration::from_millis(20)), Some(64 << 20));
    let (size, list) = text.split_once('\n').unwrap_or(("3x4", text));
    let mut tiles = TileSet::default();
    if let (Ok(board), Ok(())) = (
        size.parse::<Board>(),
        tiles.add_list(list).or_else(|_| tiles.add_squares(list)),
    ) {
        let mut problem = Problem::new(board, tiles);
        problem.modulus = Some(1000);
        let _ = problem.count_with(&options);
    }
});
