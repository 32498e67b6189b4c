//! Takes up the route that a checkpoint holds, in place of choosing one.

use super::first_release;
use super::rewrite::Rewrite;
use super::route::{Method, Numbers, Request, Route};
use super::router::Router;
use crate::arith::Ring;
use crate::cover::{Anchors, rows_to_halfway};
use crate::engines::split::{Ending, LEAST_LIMB_BITS, Scheme, Split, TableUse};
use crate::engines::unfit_checkpoint;
use crate::error::Result;
use crate::files::stored::Begun;
use crate::grid::Symmetry;
use crate::model::{Instance, Shortcut};
use crate::runtime::{Engine, Limits};

impl Router {
    /// The route by which a checkpoint's part was begun, unless another engine is asked for now.
    /// `orientation` is one that gives the region the part's name.
    pub fn resume(
        &mut self,
        request: Request,
        begun: Begun<Route>,
        orientation: Symmetry,
    ) -> Result<Option<Route>> {
        let rewrite = match begun {
            Begun::By(route) => route.rewrite,
            Begun::InVersion1(_) => Rewrite::default(),
        };
        let instance = rewrite.apply(request.region, orientation);
        let mut method = match begun {
            Begun::By(route) => route.method,
            Begun::InVersion1(work) => {
                first_release::implied_method(work, &instance, request.purpose)
            }
        };
        let wanted = self.engine_wanted(request);
        if wanted != Engine::Auto && wanted != method.engine() {
            return Ok(None);
        }
        // Once `memo` is asked for by name, it is no longer on trial.
        if let (Method::Memo(settings), Engine::Memo) = (&mut method, wanted) {
            settings.most_states = None;
        }
        self.prepared.keep_only_for(&instance);
        let is_sound = match &mut method {
            Method::Backtrack => false,
            Method::Memo(_) | Method::Search { .. } => true,
            Method::Determinant { .. } => instance.grants(Shortcut::Determinant),
            Method::Strip { .. } => instance.grants(Shortcut::Strip),
            Method::Split { scheme, .. } if !is_sound_scheme(*scheme, &instance) => false,
            Method::Split { scheme, numbers } => {
                // Release 0.1 gave up a mirror that did not hold, before it began to scan.
                *scheme = self.scheme_that_can_end(request, &instance, *scheme)?;
                let split = self.prepared.split(&instance, *scheme, TableUse::Made)?;
                are_sound_numbers(*numbers, split, request.ring, &instance, &self.limits)?
            }
        };
        if !is_sound {
            return Err(unfit_checkpoint());
        }
        Ok(Some(Route {
            orientation,
            rewrite,
            method,
        }))
    }
}

fn is_sound_scheme(scheme: Scheme, instance: &Instance) -> bool {
    if !scheme.placing().is_allowed_on(instance) {
        return false;
    }
    let ends_level = match scheme.ending {
        Ending::AfterRows(rows) => {
            rows == scheme.anchors.rows_of_whole_scan(instance) && scheme.level_from < rows
        }
        Ending::Halfway(rows) => {
            rows == rows_to_halfway(instance) && scheme.level_from < instance.rows() / 2
        }
        Ending::Mirror => {
            let holds = instance.grants(Shortcut::Mirror) && scheme.anchors == Anchors::First;
            holds && scheme.level_from < instance.rows() / 2
        }
        Ending::ColouredMirror => {
            let holds =
                instance.grants(Shortcut::ColouredMirror) && scheme.anchors == Anchors::First;
            holds && scheme.level_from < instance.rows().saturating_sub(1) / 2
        }
    };
    ends_level && scheme.cut <= instance.cols()
}

fn are_sound_numbers(
    numbers: Numbers,
    split: &mut Split,
    ring: Ring,
    instance: &Instance,
    limits: &Limits,
) -> Result<bool> {
    let can_scan = numbers.arithmetic(ring, instance.track).is_some();
    Ok(match numbers {
        Numbers::LimbsFromBothEnds { bits, turn } => {
            let can_turn = can_scan && instance.grants(Shortcut::BothEnds);
            can_turn
                && bits >= LEAST_LIMB_BITS
                && Some(bits) <= split.limb_bits_from_both_ends(turn, limits)?
        }
        Numbers::Limbs { bits } => {
            can_scan && bits >= LEAST_LIMB_BITS && Some(bits) <= split.limb_bits()
        }
        Numbers::Floats => can_scan && split.can_use_floats(),
        Numbers::NarrowResidues | Numbers::WideResidues => can_scan,
        Numbers::Primes => ring == Ring::Exact,
        Numbers::Formula => ring == Ring::Bound,
    })
}
