//! The contest formats never panic.
#![no_main]

use tilecount::{Contest, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    (options.timeout, options.memory) =
        (Some(std::time::Duration::from_millis(50)), Some(64 << 20));
    for contest in [Contest::Squares, Contest::Compose, Contest::Maze] {
        let _ = contest.solve(bytes, &options, &mut std::io::sink());
    }
});
