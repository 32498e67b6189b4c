//! What a count would take, found from the route of each region without following it to its end.

use super::router;
use super::solver::Solver;
use crate::arith::Ring;
use crate::engines::{Forecast, Goal, Purpose, Query, Route, Setback};
use crate::error::Result;
use crate::model::Instance;

impl Solver {
    pub fn forecast(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Forecast> {
        if let Some(one) = self.as_one_column(instance) {
            return self.forecast(&one.instance, ring, purpose);
        }
        if let Some(lines) = self.as_lines(instance) {
            return self.forecast_lines(&lines, ring, purpose);
        }
        if let Some(plain) = self.plain_form(instance, ring, purpose)? {
            return self.forecast(&plain.instance, ring, purpose);
        }
        if let Some(gaps) = self.as_gaps(instance) {
            return self.forecast_gaps(&gaps, ring, purpose);
        }
        let mut sum = Forecast {
            engine: self.report().engine,
            ..Forecast::default()
        };
        let Some(regions) = self.regions_to_count(instance)? else {
            return Ok(sum);
        };
        for region in &regions.list {
            let forecast = self.forecast_region(Query {
                region: &region.within(instance),
                ring,
                purpose,
                goal: Goal::Forecast,
            });
            sum = sum.then(forecast.map_err(|error| regions.explain(error))?);
        }
        Ok(sum)
    }

    pub(super) fn forecast_region(&mut self, query: Query) -> Result<Forecast> {
        let route = router::choose(self.tender(query))?;
        self.forecast_route(query, route)
    }

    /// Forecasts a route, and the routes that would follow it if it gave up.
    pub(super) fn forecast_route(&mut self, query: Query, route: Route) -> Result<Forecast> {
        let instance = route.scanned(query.region);
        let forecast = route
            .method
            .forecast(&instance, query.ring, &mut self.bench)?;
        if !forecast.gives_up {
            return Ok(forecast);
        }
        let next = router::reroute(self.tender(query), route, Setback::GaveUp)?;
        Ok(forecast.then(self.forecast_route(query, next)?))
    }
}
