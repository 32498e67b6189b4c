//! Counts one region: from the checkpoint as far as that goes, and then by one route after another
//! until one gets to its end.

use dashu_int::UBig;

use super::router;
use super::solver::Solver;
use crate::arith::{Ring, Tally, modular};
use crate::engines::{
    Attempt, Fate, Goal, Purpose, Query, Route, Scan, SnapshotReader, Status, Supervisor, Workbench,
};
use crate::error::Result;
use crate::files::stored::Part;
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::runtime::{Engine, Share};

/// What a checkpoint holds of one region in one ring.
enum StoredWork {
    Nothing,
    Finished(Tally),
    /// Only the route that saved a snapshot can read it, so the two are taken up together.
    Begun(Route, Option<SnapshotReader>),
}

impl Solver {
    pub(super) fn count_region(&mut self, query: Query, share: Share) -> Result<Tally> {
        let (resumed, snapshot) = match self.look_up(query) {
            StoredWork::Finished(tally) => return Ok(tally),
            StoredWork::Nothing => (None, None),
            StoredWork::Begun(route, snapshot) => {
                (router::resume(self.tender(query), route)?, snapshot)
            }
        };
        let mut snapshot = snapshot.filter(|_| resumed.is_some());
        let mut route = match resumed {
            Some(route) => route,
            None => router::choose(self.tender(query))?,
        };
        self.refuse_if_too_long(query, route)?;
        loop {
            match self.try_route(query, route, snapshot.take(), share)? {
                Fate::Counted(tally) => return Ok(tally),
                Fate::SetBack(setback) => {
                    route = router::reroute(self.tender(query), route, setback)?
                }
            }
        }
    }

    /// A part is named after its region as that was turned, so each orientation is tried. Thus
    /// stored work is found whichever way the router would turn the region today.
    fn look_up(&mut self, query: Query) -> StoredWork {
        let Some(checkpoint) = &mut self.driver.checkpoint else {
            return StoredWork::Nothing;
        };
        let orientations: Vec<_> = query.region.board.symmetries().collect();
        let names: Vec<_> = orientations
            .iter()
            .map(|&it| part_name(query, it))
            .collect();
        if let Some(tally) = names.iter().find_map(|part| checkpoint.finished(part)) {
            return StoredWork::Finished(tally.clone());
        }
        for (part, orientation) in names.iter().zip(orientations) {
            if let Some(route) = checkpoint.begun(part, query.region, orientation) {
                return StoredWork::Begun(route, checkpoint.take_snapshot(part));
            }
        }
        StoredWork::Nothing
    }

    /// Follows a route, and keeps the checkpoint's books on it.
    fn try_route(
        &mut self,
        query: Query,
        route: Route,
        snapshot: Option<SnapshotReader>,
        share: Share,
    ) -> Result<Fate> {
        let mut part = None;
        if let Some(checkpoint) = &mut self.driver.checkpoint {
            let name = part.insert(part_name(query, route.orientation));
            checkpoint.begin(name.clone(), route);
        }
        let engine = route.method.engine();
        let fate = route.method.count(Attempt {
            query,
            instance: &route.scanned(query.region),
            share,
            snapshot,
            limits: &self.bench.limits.clone(),
            cpu: &self.bench.cpu.clone(),
            supervisor: &mut Supervision {
                solver: self,
                query,
                engine,
                part: part.as_ref(),
            },
        })?;
        if let (Some(checkpoint), Some(part)) = (&mut self.driver.checkpoint, part) {
            match &fate {
                Fate::Counted(tally) => checkpoint.finish(part, tally.clone()),
                // A later run may have more memory, and must be free to choose.
                Fate::SetBack(_) => checkpoint.abandon(&part),
            }
            // What follows may be a long product, or the planning of another part.
            if checkpoint.is_due(0) {
                self.driver.save_finished_parts();
            }
        }
        if matches!(fate, Fate::Counted(_)) && query.purpose == Purpose::Count {
            self.record_engine(engine);
        }
        Ok(fate)
    }
}

/// The solver, at the service of the engine that is counting one region.
struct Supervision<'a> {
    solver: &'a mut Solver,
    query: Query<'a>,
    engine: Engine,
    /// The name under which the scan is saved, if there is a checkpoint.
    part: Option<&'a Part>,
}

impl Supervisor for Supervision<'_> {
    fn bench(&mut self) -> &mut Workbench {
        &mut self.solver.bench
    }

    fn drive(&mut self, scan: &mut dyn Scan, share: Share) -> Result<Status> {
        self.solver.driver.run(scan, share, self.part)
    }

    /// The bound and each prime are parts of their own in the checkpoint.
    fn count_by_primes(&mut self, most_stages: f64, share: Share) -> Result<Tally> {
        let stage = |ring| Query {
            ring,
            goal: Goal::Stage(self.engine),
            ..self.query
        };
        let share_of_bound = share.between(0.0, 1.0 / most_stages);
        let bound = self
            .solver
            .count_region(stage(Ring::Bound), share_of_bound)?;
        let primes = modular::primes_for(&bound.total(), 0);
        let mut residues = Vec::new();
        for (index, &prime) in primes.iter().enumerate() {
            let share = share.nth(index + 1, primes.len() + 1);
            let residue = self
                .solver
                .count_region(stage(Ring::Modulo(prime)), share)?;
            residues.push((prime, residue));
        }
        Ok(modular::combine(&residues))
    }

    fn first_terms(&mut self, strip: &Instance, ring: Ring, needed: usize) -> Result<Vec<UBig>> {
        self.solver.scan_first_terms(strip, ring, needed)
    }
}

/// Names a part after its region before any rewriting, so that stored work is found whichever
/// rewrite would be chosen today.
pub(super) fn part_name(query: Query, orientation: Symmetry) -> Part {
    Part {
        purpose: query.purpose,
        region: query.region.transformed(orientation).fingerprint(),
        ring: query.ring,
    }
}
