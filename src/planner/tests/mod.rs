//! Tests that need a hand on the route, the SIMD level or the driver.

mod arithmetic;
mod disk;
mod leaps;
mod optional;
mod pairing;
mod ranks;
mod resuming;
mod rewriting;
mod routes;
mod schemes;
#[path = "../../../tests/common/seeded.rs"]
mod seeded;
mod support;
