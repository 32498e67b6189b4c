//! How a region is turned and rewritten before an engine sees it. No choice here changes a count.
//!
//! A `rewrite` gives an easier instance. The direction of the scan comes from a quick guess in
//! `orientation`, or on a wide board with holes from a closer look at its `overhangs`. Those
//! also tell whether a `slant` is better still.

pub(crate) mod orientation;
pub(crate) mod overhangs;
mod rewrite;
mod slant;

pub(crate) use rewrite::Rewrite;

use super::Method;
use super::query::{Goal, Purpose, Query};
use super::route::Route;
use crate::error::Result;
use crate::grid::Symmetry;
use crate::model::Instance;

/// The part of a route that is no engine's own, and the instance that it leads to.
pub(crate) struct Setup {
    pub orientation: Symmetry,
    rewrite: Rewrite,
    pub instance: Instance,
}

impl Setup {
    pub fn new(region: &Instance, rewrite: Rewrite, orientation: Symmetry) -> Self {
        Self {
            orientation,
            rewrite,
            instance: rewrite.apply(region, orientation),
        }
    }

    /// Turns the region the way that promises a scan the least work. A check takes the next best.
    pub fn for_scan(query: Query, rewrite: Rewrite) -> Result<Self> {
        let region = query.region;
        if matches!(query.goal, Goal::EachLength(_)) {
            return Ok(Self::new(region, rewrite, Symmetry::IDENTITY));
        }
        // An axis that wraps is never thinned, so beside a thinned one it would look too costly.
        let thinned = region.is_flat().then(|| rewrite.thinned(region));
        let thinned = thinned.as_deref().unwrap_or(region);
        let mut orientations = overhangs::best_two(thinned)?;
        let mut rewrite = rewrite;
        // A draw needs the region's own cells, and the junctions of open ends lie in long rows.
        let may_slant = query.goal != Goal::Draw && !rewrite.opens_ends;
        if may_slant
            && let Some(slanted) = slant::best_two(thinned, orientations[0], query.purpose)?
        {
            (orientations, rewrite.slants) = (slanted, true);
        }
        let orientation = match query.purpose {
            Purpose::Count => orientations[0],
            Purpose::Check => orientations[1],
        };
        Ok(Self::new(region, rewrite, orientation))
    }

    pub fn route(&self, method: Method) -> Route {
        Route {
            orientation: self.orientation,
            rewrite: self.rewrite,
            method,
        }
    }
}
