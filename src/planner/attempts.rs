//! Counts one region: from the checkpoint as far as that goes, and then by one route after another
//! until one gets to its end.

use super::follow::{Attempt, Fate};
use super::route::{Request, Route};
use super::solver::Solver;
use crate::arith::Tally;
use crate::engines::SnapshotReader;
use crate::error::Result;
use crate::files::stored::{Begun, Part, Purpose};
use crate::grid::Symmetry;
use crate::runtime::Share;

/// What a checkpoint holds of one region in one ring.
enum Stored {
    Nothing,
    Finished(Tally),
    Begun {
        begun: Begun<Route>,
        /// It gives the region the name of the stored part.
        orientation: Symmetry,
        snapshot: Option<SnapshotReader>,
    },
}

impl Solver {
    pub(super) fn count_region(&mut self, request: Request, share: Share) -> Result<Tally> {
        // Only the route that saved a snapshot can read it, so the two are taken up together.
        let (mut route, mut snapshot) = match self.look_up(request) {
            Stored::Finished(tally) => return Ok(tally),
            Stored::Nothing => (self.router.choose(request)?, None),
            Stored::Begun {
                begun,
                orientation,
                snapshot,
            } => match self.router.resume(request, begun, orientation)? {
                Some(route) => (route, snapshot),
                None => (self.router.choose(request)?, None),
            },
        };
        self.refuse_if_too_long(request, route)?;
        loop {
            match self.try_route(request, route, snapshot.take(), share)? {
                Fate::Counted(tally) => return Ok(tally),
                Fate::SetBack(setback) => route = self.router.reroute(request, route, setback)?,
            }
        }
    }

    /// A part is named after its region as that was turned, so each orientation is tried. Thus
    /// stored work is found whichever way the router would turn the region today.
    fn look_up(&mut self, request: Request) -> Stored {
        let Some(checkpoint) = &mut self.driver.checkpoint else {
            return Stored::Nothing;
        };
        let orientations: Vec<_> = request.region.board.symmetries().collect();
        let names: Vec<_> = orientations
            .iter()
            .map(|&orientation| part_name(request, orientation))
            .collect();
        if let Some(tally) = names.iter().find_map(|part| checkpoint.finished(part)) {
            return Stored::Finished(tally.clone());
        }
        for (part, orientation) in names.iter().zip(orientations) {
            if let Some(begun) = checkpoint.begun(part) {
                let snapshot = checkpoint.take_snapshot(part);
                return Stored::Begun {
                    begun,
                    orientation,
                    snapshot,
                };
            }
        }
        Stored::Nothing
    }

    /// Follows a route, and keeps the checkpoint's books on it.
    fn try_route(
        &mut self,
        request: Request,
        route: Route,
        snapshot: Option<SnapshotReader>,
        share: Share,
    ) -> Result<Fate> {
        let instance = route.scanned(request.region);
        let mut part = None;
        if let Some(checkpoint) = &mut self.driver.checkpoint {
            let name = part.insert(part_name(request, route.orientation));
            checkpoint.begin(name.clone(), route);
        }
        let attempt = Attempt {
            request,
            instance: &instance,
            share,
            part: part.as_ref(),
            snapshot,
        };
        let fate = self.follow(route.method, attempt)?;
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
        if matches!(fate, Fate::Counted(_)) && request.purpose == Purpose::Count {
            self.record_engine(route.method.engine());
        }
        Ok(fate)
    }
}

/// It is that of the region before any rewriting, so that stored work is found whichever rewriting
/// the router would choose today.
fn part_name(request: Request, orientation: Symmetry) -> Part {
    Part {
        purpose: request.purpose,
        region: request.region.transformed(orientation).fingerprint(),
        ring: request.ring,
    }
}
