//! A `.dlx` file never panics, and both engines give it one count.
#![no_main]

use std::time::Duration;

use tilecount::{Engine, ExactCover, Options};

/// The limits are small, so that a case that is too hard does not hold up the next input.
const TIMEOUT: Duration = Duration::from_millis(50);
const MEMORY: u64 = 64 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(reading) = ExactCover::read(bytes) else {
        return;
    };
    let count_by = |engine| {
        let mut options = Options::default();
        (options.engine, options.timeout, options.memory) = (engine, Some(TIMEOUT), Some(MEMORY));
        reading.value.count_with(&options).map(|it| it.count)
    };
    if let (Ok(by_tree), Ok(by_search)) = (count_by(Engine::Tree), count_by(Engine::Backtrack)) {
        assert_eq!(by_tree, by_search);
    }
});
