//! Cases with a place for which there is no room. In a single count that is most likely a slip, but
//! a sweep over positions or sizes is bound to have some, and no tiling has such a place.

use crate::{Options, Outcome, Problem, Result};

/// Checks a case, and says whether its places fit.
pub fn validate(problem: &Problem, options: &Options) -> Result<bool> {
    match problem.validate(options) {
        Err(_) if problem.has_place_without_room() => {
            problem.without_places().validate(options).map(|()| false)
        }
        validated => validated.map(|()| true),
    }
}

pub fn count(problem: &Problem, options: &Options) -> Result<Outcome> {
    match problem.count_with(options) {
        Err(error) if !error.is_stop() && problem.has_place_without_room() => {
            problem.without_places().outcome_of_no_tiling(options)
        }
        counted => counted,
    }
}
