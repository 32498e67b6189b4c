//! All that is read from a file or written to one.
//!
//! | Module | Job |
//! |---|---|
//! | `input`, `read` | Gets the bytes of a file, and reads them as a board, as shapes or as a maze |
//! | `pictures`, `tiling` | Draws as text, SVG and PNG; and is the public tiling that draws itself |
//! | `stored`, `results` | Writes and opens checkpoints and the shards of a count; and the rows of a sweep |
//! | `destination`, `output` | Checks the name of an output before any work, and writes it |
//! | `atomic`, `unfinished` | Replaces a file in one step, and removes what a signal leaves half written |
//! | `text` | Lines up tables, rounds times, keeps JSON exact and a user's text inert |

pub(crate) mod atomic;
pub(crate) mod read;
pub(crate) mod stored;
pub(crate) mod unfinished;

#[cfg(feature = "cli")]
pub(crate) mod destination;
#[cfg(feature = "cli")]
pub(crate) mod input;
#[cfg(feature = "cli")]
pub(crate) mod output;
#[cfg(feature = "cli")]
pub(crate) mod pictures;
#[cfg(feature = "cli")]
pub(crate) mod results;
#[cfg(feature = "cli")]
pub(crate) mod text;
#[cfg(feature = "cli")]
pub(crate) mod tiling;

#[cfg(feature = "cli")]
pub use tiling::Tiling;
