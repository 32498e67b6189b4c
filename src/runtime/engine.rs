//! The names of the engines.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;

/// A method of counting. All give the same answer.
///
/// ```
/// assert_eq!("memo".parse::<tilecount::Engine>()?.to_string(), "memo");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the problem.
    #[default]
    Auto,
    /// Depth-first search, in time proportional to the count or worse.
    Backtrack,
    /// The broken-profile DP in a hash table.
    Memo,
    /// The same DP planned on half-frontiers, and replayed with SIMD on all threads.
    Split,
    /// The linear recurrence of a plain strip, in time logarithmic in its length.
    Recurrence,
    /// Kasteleyn's determinant, in polynomial time: for dominoes, lozenges or dihexes, on a flat
    /// board or a cylinder.
    Determinant,
    /// A pruned depth-first search on all threads, for pieces that are each used a few times. It
    /// takes boards of up to 1024 cells.
    Search,
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Auto => "auto",
            Self::Backtrack => "backtrack",
            Self::Memo => "memo",
            Self::Split => "split",
            Self::Recurrence => "recurrence",
            Self::Determinant => "determinant",
            Self::Search => "search",
        })
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let engines = [
            Self::Auto,
            Self::Backtrack,
            Self::Memo,
            Self::Split,
            Self::Recurrence,
            Self::Determinant,
            Self::Search,
        ];
        for engine in engines {
            if engine.to_string().eq_ignore_ascii_case(name) {
                return Ok(engine);
            }
        }
        let known = "auto, split, memo, search, backtrack, recurrence and determinant";
        Err(Error::input(format!("'{name}' is none of {known}")))
    }
}
