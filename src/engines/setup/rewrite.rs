//! The rewriting of a region as an easier instance, with as many tilings of each weight.
//!
//! Checkpoints store it as part of a route, so names here are part of a file format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::engines::{Goal, Purpose, Query};
use crate::grid::Symmetry;
use crate::model::Instance;

/// With no longer tiles than this, a state has one bit for each column as it is.
const MOST_SIDE_OF_SHORT_TILES: u64 = 2;
/// Up to this many cells in the frontier, large tiles slow a scan by a small factor only.
const MOST_AFFORDABLE_FRONTIER: u128 = 1024;
/// A scan may try a move on a state this many times. It makes far fewer tries than their bound, and
/// these take a second.
const MOST_AFFORDABLE_TRIALS: f64 = 4e9;

/// The steps to take, in their order. One that does not apply to the region leaves it as it is, so
/// any stored value is sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rewrite {
    pub divides_factors: bool,
    pub shrinks_bands: bool,
    pub opens_ends: bool,
    pub slants: bool,
}

impl Rewrite {
    /// Chooses the steps for a scan. Only a total may be rewritten, since the other goals need the
    /// region's own rows or tiles.
    pub fn choose(query: Query) -> Self {
        if !matches!(query.goal, Goal::Count | Goal::Stage(_) | Goal::Forecast) {
            return Self::default();
        }
        let rewrite = Self::all_that_help(query.region);
        // A check of the region as it is also checks the rewriting.
        if query.purpose == Purpose::Check && !rewrite.is_needed_for(query.region) {
            return Self::default();
        }
        rewrite
    }

    pub fn all_that_help(region: &Instance) -> Self {
        let divided = region.divided();
        let region = divided.as_ref().unwrap_or(region);
        let shrunk = region.shrunk();
        let region = shrunk.as_ref().unwrap_or(region);
        let has_long_tiles = longest_side(region) > MOST_SIDE_OF_SHORT_TILES;
        Self {
            divides_factors: divided.is_some(),
            shrinks_bands: shrunk.is_some(),
            opens_ends: has_long_tiles && region.whole_family().is_some(),
            // Whether a slant helps depends on the direction, and is decided with that.
            slants: false,
        }
    }

    /// Whether a scan of the region as it is may cost far more, and too much to wait for.
    pub fn is_needed_for(self, region: &Instance) -> bool {
        if self == Self::default() {
            return false;
        }
        let width = region.board.rows().min(region.board.cols());
        let reach = longest_side(region);
        if u128::from(width) * u128::from(reach) > MOST_AFFORDABLE_FRONTIER {
            return true;
        }
        // A state of a whole family has any height in each column.
        let states = (reach as f64).powf(width as f64);
        let moves = region.board.free_cells() as f64 * region.images().count() as f64;
        self.opens_ends && states * moves > MOST_AFFORDABLE_TRIALS
    }

    /// Keeps just the steps that only take out rows and columns.
    pub fn thinning(self) -> Self {
        Self {
            opens_ends: false,
            slants: false,
            ..self
        }
    }

    /// Gives the region after the steps that only take out rows and columns. It still shows which
    /// way round the scan is best made.
    pub fn thinned(self, region: &Instance) -> Cow<'_, Instance> {
        let region = Cow::Borrowed(region);
        let divided = step(region, self.divides_factors, Instance::divided);
        step(divided, self.shrinks_bands, Instance::shrunk)
    }

    /// Gives the region as it is scanned in this orientation.
    pub fn apply(self, region: &Instance, orientation: Symmetry) -> Instance {
        let turned = Cow::Owned(self.thinned(region).transformed(orientation));
        let open_ended = step(turned, self.opens_ends, Instance::open_ended);
        let slanted = step(open_ended, self.slants, Instance::slanted);
        slanted.into_owned().interleaved()
    }
}

fn step(
    instance: Cow<'_, Instance>,
    is_wanted: bool,
    rewritten: fn(&Instance) -> Option<Instance>,
) -> Cow<'_, Instance> {
    if is_wanted && let Some(rewritten) = rewritten(&instance) {
        return Cow::Owned(rewritten);
    }
    instance
}

fn longest_side(region: &Instance) -> u64 {
    let images = region.images().map(|(_, image)| image);
    let sides = images.map(|image| image.rows().max(image.cols()));
    sides.max().unwrap_or(1)
}
