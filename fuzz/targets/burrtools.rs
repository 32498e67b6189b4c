//! A file of BurrTools never panics.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for number in [None, Some(2)] {
        let _ = tilecount::Problem::read_burrtools(bytes, number);
    }
});
