//! The contest formats never panic.
#![no_main]

use std::time::Duration;

use tilecount::{Contest, Options};

/// The limits are small, so that a case that is too hard does not hold up the next input.
const TIMEOUT: Duration = Duration::from_millis(50);
const MEMORY: u64 = 64 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.timeout = Some(TIMEOUT);
    options.memory = Some(MEMORY);
    for contest in [Contest::Squares, Contest::Compose, Contest::Maze] {
        let _ = contest.solve(bytes, &options, &mut std::io::sink());
    }
});
