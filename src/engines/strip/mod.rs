//! Plain strips: the linear recurrence of their counts, and its far terms.
//!
//! The counts are entries of the powers of a matrix, so they obey a recurrence no longer than the
//! matrix has states. Twice that many first terms therefore prove which recurrence it is.
//!
//! | Files | Job |
//! |---|---|
//! | `offer`, `scan` | When it is chosen, and the count of one long strip |
//! | `automaton`, `matrix` | The transfer matrix, made small |
//! | `first_terms`, `shortest`, `far_term` | The first counts, their recurrence, and a far term of that |
//! | `series`, `growth` | The generating function, and the growth rate |
//! | `dot` | The inner loop on residues |

mod automaton;
mod dot;
mod far_term;
mod first_terms;
mod growth;
mod matrix;
mod offer;
mod scan;
mod series;
mod shortest;

pub(crate) use offer::{StripBidder, StripMethod, StripWorth, series_of};
pub(crate) use series::Series;
