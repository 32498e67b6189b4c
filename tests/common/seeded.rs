//! The one source of the seed and the number of cases for the property tests.

use proptest::test_runner::{Config, RngSeed};

/// This variable multiplies the number of cases of every test. `.ci/full` sets it.
const FACTOR_VARIABLE: &str = "TILECOUNT_CASES_FACTOR";
/// Any seed would do. It is fixed so that a failure can be repeated.
const SEED: u64 = 11256;

/// Configures a property test. `quick_cases` should take a few seconds at most. A longer run begins
/// with the same cases.
pub fn seeded(quick_cases: u32) -> Config {
    let factor = match std::env::var(FACTOR_VARIABLE) {
        Ok(factor) => factor.parse().expect("the factor is a whole number"),
        Err(_) => 1,
    };
    Config {
        cases: quick_cases * factor,
        rng_seed: RngSeed::Fixed(SEED),
        failure_persistence: None,
        ..Config::default()
    }
}
