//! What long work needs from its surroundings: a budget of memory, a way to be stopped, and the
//! processor. Each is passed only to the code that uses it.

pub(crate) mod allocation;
mod budget;
mod cgroup;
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
mod progress;
mod scratch;

pub(crate) use budget::{BYTES_PER_INTEGER_WORD, Budget, Reservation, bytes_of, describe_bytes};
pub(crate) use control::Control;
pub(crate) use cpu::Cpu;
pub use engine::Engine;
pub(crate) use limits::Limits;
#[cfg(feature = "cli")]
pub(crate) use lock::locked;
#[cfg(feature = "cli")]
pub(crate) use machine::Footprint;
pub use monitor::Monitor;
pub use options::Options;
pub(crate) use progress::Share;
pub(crate) use scratch::Scratch;
