//! Whether to scan along diagonals.
//!
//! A slant wins where few tiles cross a diagonal and the diagonals are short, as for monomers and
//! dimers on a diamond or a square. It loses for large tiles, which span more diagonals than rows.

use super::overhangs;
use crate::engines::Purpose;
use crate::engines::split::schemes;
use crate::error::Result;
use crate::grid::Symmetry;
use crate::model::{Instance, Shortcut};

/// The turns after which the slanted scan starts from each corner of the board.
const ORIENTATIONS: [Symmetry; 4] = [
    Symmetry::IDENTITY,
    Symmetry::HALF_TURN,
    Symmetry::FLIP_ROWS,
    Symmetry::FLIP_COLS,
];
/// A scan of rows that meets fewer states than this in all is over before a slant is planned.
const LEAST_WORK: f64 = 3e6;
/// With more images than this, a rectangle's diagonals have far more states than its rows.
const MOST_IMAGES_ON_RECTANGLE: usize = 6;
/// A slant must seem this many times as fast, since its rows are never alike or mirrored.
const LEAST_GAIN: f64 = 3.0;
/// A check takes a slant only if it gains this much, since it would then not check that rewrite.
const LEAST_GAIN_FOR_CHECK: f64 = 30.0;

/// Gives the best two orientations for a slanted scan, if the first beats a scan of rows in the
/// orientation `straight`.
pub(super) fn best_two(
    instance: &Instance,
    straight: Symmetry,
    purpose: Purpose,
) -> Result<Option<[Symmetry; 2]>> {
    let straight = instance.transformed(straight);
    // A state has at most a height in each column.
    let most_states = (straight.reach() as f64).powf(straight.cols() as f64);
    let may_be_long = most_states * straight.rows() as f64 >= LEAST_WORK;
    let may_gain = !instance.is_uniform() || instance.images().count() <= MOST_IMAGES_ON_RECTANGLE;
    if !may_be_long
        || !may_gain
        || !instance.grants(Shortcut::Slant)
        || !overhangs::are_few(instance)
    {
        return Ok(None);
    }
    let work_of = |it: &Instance| overhangs::work_of_all_passes(it, schemes::whole(it));
    let straight_work = work_of(&straight)?;
    if straight_work < LEAST_WORK {
        return Ok(None);
    }
    let least_gain = match purpose {
        Purpose::Count => LEAST_GAIN,
        Purpose::Check => LEAST_GAIN_FOR_CHECK,
    };
    let mut ranked = Vec::new();
    for orientation in ORIENTATIONS {
        let Some(slanted) = instance.transformed(orientation).slanted() else {
            return Ok(None);
        };
        ranked.push((work_of(&slanted)?, orientation));
    }
    ranked.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let (best_work, best) = ranked[0];
    Ok((best_work * least_gain < straight_work).then_some([best, ranked[1].1]))
}
