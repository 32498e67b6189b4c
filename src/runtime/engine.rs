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
    /// Whichever engine suits the problem.
    #[default]
    Auto,
    /// Depth-first search, in time proportional to the count or worse.
    Backtrack,
    /// The broken-profile DP in a hash table.
    Memo,
    /// The broken-profile DP planned on half-frontiers, and replayed with SIMD on all threads.
    Split,
    /// The linear recurrence of a plain strip, in time logarithmic in its length.
    Recurrence,
    /// Kasteleyn's determinant, in polynomial time: for dominoes, lozenges or dihexes, on a flat
    /// board, a cylinder or a torus.
    Determinant,
    /// A pruned depth-first search on all threads, for pieces that are each used a few times, for
    /// solids and large tiles, and for the fewest squares or rectangles.
    Search,
    /// Elimination along the best path or tree that can be found, on all threads: for rings, combs,
    /// boards with many holes, and other shapes that have far narrower cuts than their rows.
    Tree,
}

impl Engine {
    /// Every engine, in the order in which they are listed for a user.
    pub(crate) const ALL: &[Self] = &[
        Self::Auto,
        Self::Split,
        Self::Memo,
        Self::Tree,
        Self::Search,
        Self::Backtrack,
        Self::Recurrence,
        Self::Determinant,
    ];

    /// Gives the engine's name, and what its work is counted in.
    fn definition(self) -> (&'static str, &'static str) {
        match self {
            Self::Auto => ("auto", "states"),
            Self::Backtrack => ("backtrack", "nodes"),
            Self::Memo => ("memo", "states"),
            Self::Split => ("split", "states"),
            Self::Recurrence => ("recurrence", "states"),
            Self::Determinant => ("determinant", "equations"),
            Self::Search => ("search", "nodes"),
            Self::Tree => ("tree", "terms"),
        }
    }

    fn name(self) -> &'static str {
        self.definition().0
    }

    /// Gives the plural noun for what [`Outcome::work`](crate::Outcome::work) counts.
    #[cfg(feature = "cli")]
    pub(crate) fn unit_of_work(self) -> &'static str {
        self.definition().1
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut engines = Self::ALL.iter().copied();
        if let Some(engine) = engines.find(|it| it.name().eq_ignore_ascii_case(name)) {
            return Ok(engine);
        }
        let names: Vec<_> = Self::ALL.iter().map(|it| it.name()).collect();
        let (last, others) = names.split_last().expect("there are engines");
        let others = others.join(", ");
        Err(Error::input(format!(
            "'{name}' is none of {others} and {last}"
        )))
    }
}
