//! Forecasts for long boards, and the refusal of those that are too long.
//!
//! Along a board's length the states stay as many, and only their counts grow. So a few short parts
//! foretell the whole.

use super::parts::{length, long_axis};
use super::solver::Solver;
use crate::arith::{Ring, Track};
use crate::cover::MOST_ROWS;
use crate::engines::{Forecast, Goal, Query, Route, traits_of, years_if_past_one};
use crate::error::{Error, Result};
use crate::model::Supply;

/// The lengths of the parts. Each is twice the last.
pub(super) const SHORT_LENGTHS: [u64; 3] = [64, 128, 256];
/// From this length on, forecasting the parts takes at most a hundredth of the time of the scan.
const LEAST_LENGTH_TO_LOOK_AHEAD: u64 = 1 << 16;
/// Counts that lengthen steadily gain twice as much when the length is doubled again, and those
/// that have stopped gain nothing. This is between the two.
const STEADY_GROWTH: f64 = 1.5;
/// No scan gets through its table faster than this, even in the cache.
const MOST_BYTES_PER_SECOND: f64 = 1e10;
/// The memory that a long scan is forecast to need may be this many times too much.
const MARGIN_OF_MEMORY: f64 = 4.0;

impl Solver {
    /// Refuses a scan whose length alone puts it out of reach, which it would find out only late.
    pub(super) fn refuse_if_too_long(&mut self, query: Query, route: Route) -> Result<()> {
        let region = query.region;
        let is_scan = traits_of(route.method.engine()).scans_rows;
        let is_long = length(region) >= LEAST_LENGTH_TO_LOOK_AHEAD;
        if !is_scan || !is_long || query.goal != Goal::Count {
            return Ok(());
        }
        let mut scanned = route.rewrite.thinned(region).into_owned();
        // Counts that stop growing once a supply has run out would be forecast to grow for ever. A
        // scan without the limited tiles is less work, so that one is forecast.
        scanned
            .tiles
            .retain(|it| it.supply.most == Supply::ANY.most);
        // A scan of too many rows is refused at once anyway, and with better advice.
        if scanned.tiles.is_empty() || length(&scanned) > MOST_ROWS {
            return Ok(());
        }
        let forecast = match self.forecast_by_length(Query {
            region: &scanned,
            ..query
        }) {
            Err(error) if !error.is_stop() => return Ok(()),
            forecast => forecast?,
        };
        if let Some(years) = years_if_past_one(forecast.seconds) {
            return Err(Error::size(format!(
                "this scan would take at least {years} years, which is past the limit of one; \
                 try a shorter board"
            )));
        }
        // Long counts can be cut into residues, but a count for each weight cannot.
        let least_bytes = forecast.bytes / MARGIN_OF_MEMORY;
        let is_irreducible = region.track == Track::Every && query.ring != Ring::Exact;
        let budget = &self.bench.limits.budget;
        if is_irreducible
            && self.bench.limits.scratch.is_none()
            && !budget.could_hold(least_bytes as u64)
        {
            return Err(budget.refusal(least_bytes));
        }
        Ok(())
    }

    /// Forecasts a long board from short parts of it. It errs on the low side.
    pub(super) fn forecast_by_length(&mut self, query: Query) -> Result<Forecast> {
        let axis = long_axis(query.region);
        let mut sides = query.region.board.sides();
        let length = sides[axis];
        let mut forecasts = [Forecast::default(); 3];
        for (forecast, short_length) in forecasts.iter_mut().zip(SHORT_LENGTHS) {
            sides[axis] = short_length.min(length);
            let region = &query.region.middle_part(sides);
            if region.board.free_cells() > 0 {
                let goal = Goal::Forecast;
                let part = Query {
                    region,
                    goal,
                    ..query
                };
                *forecast = self.on_parts(|it| it.forecast_region(part))?;
            }
        }
        let [shortest, short, last] = forecasts;
        let lines_between = (SHORT_LENGTHS[2] - SHORT_LENGTHS[1]) as f64;
        let lines_beyond = length.saturating_sub(SHORT_LENGTHS[2]) as f64;
        let gains = [short.bytes - shortest.bytes, last.bytes - short.bytes];
        let is_steady =
            gains[0] > 0.0 && gains[1] > STEADY_GROWTH * gains[0] && shortest.engine == last.engine;
        let bytes_per_line = if is_steady {
            gains[1] / lines_between
        } else {
            0.0
        };
        let more_bytes = bytes_per_line * lines_beyond;
        let seconds_per_line = (last.seconds - short.seconds).max(0.0) / lines_between;
        let mean_seconds_per_line = seconds_per_line + more_bytes / 2.0 / MOST_BYTES_PER_SECOND;
        Ok(Forecast {
            bytes: last.bytes + more_bytes,
            seconds: last.seconds + mean_seconds_per_line * lines_beyond,
            ..last
        })
    }
}
