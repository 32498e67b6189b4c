//! Which way the router has a region scanned.

use super::Router;
use crate::engines::split::TableUse;
use crate::error::{ErrorKind, Result};
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::run::Engine;
use crate::solve::orientation;
use crate::solve::rewrite::Rewrite;
use crate::solve::route::{Goal, Method, Request, Route};
use crate::solve::tuning::{self};
use crate::store::Purpose;

impl Router {
    /// The orientation that promises least work, and the others that are worth a closer look.
    pub(super) fn orientations(
        &self,
        request: Request,
        rewrite: Rewrite,
    ) -> (Symmetry, Vec<Symmetry>) {
        let region = rewrite.thinned(request.region);
        // A strip cannot run around a cylinder.
        let must_be_strip = self.engine_wanted(request) == Engine::Recurrence;
        let rows_are_given = matches!(request.goal, Goal::EachLength(_) | Goal::Series);
        if rows_are_given || must_be_strip && region.wrap_cols {
            return (Symmetry::IDENTITY, Vec::new());
        }
        let [best, next_best, third, last] = orientation::best_first(&region);
        match (request.purpose, request.goal) {
            // No count goes this way.
            (Purpose::Check, _) => (next_best, Vec::new()),
            // Holes make the guess a rough one.
            (_, Goal::Count | Goal::Forecast | Goal::Stage) if !region.is_rectangle() => {
                (best, vec![third, last])
            }
            _ => (best, Vec::new()),
        }
    }

    /// This route, or one in another orientation if planning shows that to take less work.
    pub(super) fn lightest_way(&mut self, request: Request, route: Route) -> Result<Route> {
        let Some(mut least_work) = self.work_worth_lessening(request, route) else {
            return Ok(route);
        };
        let (_, others) = self.orientations(request, route.rewrite);
        if others.is_empty() {
            return Ok(route);
        }
        let mut lightest = route.orientation;
        for other in others {
            let work = self.work_of_scan(&route.rewrite.apply(request.region, other))?;
            if work < least_work {
                (least_work, lightest) = (work, other);
            }
        }
        let instance = route.rewrite.apply(request.region, lightest);
        Ok(Route {
            orientation: lightest,
            method: self.split(request, &instance)?,
            ..route
        })
    }

    /// The work of the route's scan, if planning it other ways would take a small part of its time.
    fn work_worth_lessening(&mut self, request: Request, route: Route) -> Option<f64> {
        let is_split = matches!(route.method, Method::Split { .. });
        let is_whole_count = matches!(request.goal, Goal::Count | Goal::Forecast);
        if !is_split || !is_whole_count {
            return None;
        }
        let survey = self.prepared.last_split()?.survey();
        tuning::repays_other_plans(survey, request.ring).then(|| survey.work())
    }

    /// Infinite if the scan would not fit.
    fn work_of_scan(&mut self, instance: &Instance) -> Result<f64> {
        let scheme = self.prepared.lightest_scheme(instance)?;
        match self.prepared.split(instance, scheme, TableUse::Made) {
            Ok(split) => Ok(split.survey().work()),
            Err(error) if error.kind() == ErrorKind::Memory => Ok(f64::INFINITY),
            Err(error) => Err(error),
        }
    }
}
