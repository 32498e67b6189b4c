//! Forecasts for boards that take too long to plan, made from narrow parts of them.
//!
//! The states grow by about one factor for each cell of the board's cross-section.

use super::long_scans::SHORT_LENGTHS;
use super::parts::{cross_section, length, narrow_sides};
use super::router;
use super::solver::Solver;
use crate::arith::{Ring, Track};
use crate::cover::has_many_counters;
use crate::engines::{BIDDERS, Forecast, Goal, Purpose, Query, Route, traits_of};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;

/// The growth of the states is measured over this share of the widest part, to even out its parity.
const SHARE_FOR_GROWTH: f64 = 0.25;

/// The forecast of a narrow part.
#[derive(Clone, Copy)]
struct Sample {
    cross_section: f64,
    as_routed: Forecast,
    /// The forecast of the method that the engine takes when it is short of memory, if it has one.
    leanest: Option<Forecast>,
}

impl Solver {
    /// Makes a forecast in whatever time the solver has.
    pub fn forecast_roughly(&mut self, whole: &Instance, ring: Ring) -> Result<Forecast> {
        if let Some(one) = self.as_one_column(whole) {
            return self.forecast_roughly(&one.instance, ring);
        }
        let guess = BIDDERS
            .iter()
            .filter(|it| it.traits().suit(whole))
            .find_map(|it| it.guess(whole, &mut self.bench).transpose());
        let by_width = |solver: &mut Self| solver.on_parts(|it| it.forecast_by_width(whole, ring));
        let forecast = match guess.transpose()? {
            None => by_width(self)?,
            // A box of pieces has few ways onto a narrow part of its board.
            Some(guess) if has_many_counters(whole) => guess,
            Some(guess) => match by_width(self) {
                Ok(scan) if scan.seconds < guess.seconds && self.fits(&scan) => scan,
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                _ => guess,
            },
        };
        Ok(Forecast {
            is_rough: true,
            ..forecast
        })
    }

    /// Forecasts ever wider parts of the board until the time is up, and goes on from the widest.
    fn forecast_by_width(&mut self, whole: &Instance, ring: Ring) -> Result<Forecast> {
        let query = Query {
            region: whole,
            ring,
            purpose: Purpose::Count,
            goal: Goal::Forecast,
        };
        let mut samples = Vec::new();
        for sides in narrow_sides(whole) {
            let region = &whole.middle_part(sides);
            if region.board.free_cells() == 0 {
                continue;
            }
            match self.sample(Query { region, ..query }) {
                Ok(sample) => samples.push(sample),
                Err(error) if samples.is_empty() || error.kind() == ErrorKind::Cancelled => {
                    return Err(error);
                }
                Err(_) => break,
            }
        }
        let widest = samples[samples.len() - 1];
        let widening = cross_section(whole) / widest.cross_section;
        let more_states = growth_of_states(&samples, cross_section(whole));
        // Exact counts lengthen in step with the width, and so do lists of counts by weight.
        let factor_if = |holds| if holds { widening } else { 1.0 };
        let more_weights = factor_if(whole.track == Track::Every);
        let more_digits = factor_if(query.ring == Ring::Exact);
        // A plan is made on halves of states, which are about as many as the square root of those.
        let grown = |whole: f64, of_plan: f64, per_state: f64| {
            of_plan * more_states.sqrt() * widening + (whole - of_plan) * more_states * per_state
        };
        let more_sums = more_weights * more_digits * widening;
        let widened = |narrow: Forecast, more_words: f64| Forecast {
            states: narrow.states * more_states,
            bytes: grown(narrow.bytes, narrow.plan_bytes, more_weights * more_words),
            seconds: grown(narrow.seconds, narrow.plan_seconds, more_sums),
            ..narrow
        };

        let mut forecast = widened(widest.as_routed, more_digits);
        if let Some(leanest) = widest.leanest.filter(|_| !self.fits(&forecast)) {
            forecast = widened(leanest, 1.0);
        }
        if !self.fits(&forecast)
            && traits_of(forecast.engine).uses_disk
            && self.bench.limits.scratch.is_some()
        {
            forecast.disk_bytes = forecast.bytes;
            forecast.bytes = self.bench.limits.budget.room() as f64;
        }
        Ok(forecast)
    }

    fn fits(&self, forecast: &Forecast) -> bool {
        self.bench.limits.budget.could_hold(forecast.bytes as u64)
    }

    /// Runs work whose regions are small parts of the board.
    pub(super) fn on_parts<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.bench.is_on_parts, true);
        let result = work(self);
        self.bench.is_on_parts = before;
        result
    }

    fn sample(&mut self, query: Query) -> Result<Sample> {
        let region = query.region;
        let is_short = length(region) <= SHORT_LENGTHS[2];
        let mut sample = Sample {
            cross_section: cross_section(region),
            as_routed: Forecast::default(),
            leanest: None,
        };
        if !is_short {
            sample.as_routed = self.forecast_by_length(query)?;
            return Ok(sample);
        }
        let route = router::choose(self.tender(query))?;
        sample.as_routed = self.forecast_route(query, route)?;
        if let Some(method) = route.method.leanest(query.ring) {
            sample.leanest = Some(self.forecast_route(query, Route { method, ..route })?);
        }
        Ok(sample)
    }
}

/// Says how many times as many states a board of this cross-section has as the widest sample.
fn growth_of_states(samples: &[Sample], cross_section: f64) -> f64 {
    let widest = samples[samples.len() - 1];
    let is_far_enough =
        |it: &&Sample| it.cross_section <= (1.0 - SHARE_FOR_GROWTH) * widest.cross_section;
    let Some(narrower) = samples.iter().rfind(is_far_enough) else {
        return 1.0;
    };
    let ratio = widest.as_routed.states / narrower.as_routed.states.max(1.0);
    let measured_over = widest.cross_section - narrower.cross_section;
    ratio
        .max(1.0)
        .powf((cross_section - widest.cross_section) / measured_over)
}
