//! What long work needs from its surroundings: memory, time, threads and a disk.
//!
//! A *run* is one call of the library, such as a count. Its caller describes it with [`Options`],
//! and watches or stops it through a [`Monitor`]. The run turns the options into:
//!
//! - a [`Control`], which says whether the work may go on;
//! - a [`Budget`], from which it reserves memory before it takes any;
//! - a [`Scratch`] folder, if it may keep a table on disk;
//! - a [`Cpu`], which has its threads and its SIMD level.
//!
//! [`Limits`] holds the first three together. Each is passed only to the code that uses it.

pub(crate) mod allocation;
mod budget;
mod cgroup;
mod clock;
mod control;
mod cpu;
mod engine;
pub(crate) mod huge_pages;
mod limits;
mod lock;
mod machine;
mod monitor;
mod options;
mod pool;
mod prefetch;
mod progress;
mod scratch;
#[cfg(test)]
mod tests;

pub(crate) use budget::{BYTES_PER_INTEGER_WORD, Budget, Reservation, bytes_of, describe_bytes};
#[cfg(test)]
pub(crate) use clock::Clock;
pub(crate) use control::Control;
pub(crate) use cpu::Cpu;
pub use engine::Engine;
pub(crate) use limits::Limits;
pub(crate) use lock::locked;
#[cfg(feature = "cli")]
pub(crate) use machine::Footprint;
pub use monitor::Monitor;
pub use options::Options;
pub(crate) use prefetch::{Urgency, prefetch};
pub(crate) use progress::Share;
pub(crate) use scratch::Scratch;
