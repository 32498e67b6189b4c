//! The scheme and the numbers that the router gives `split`.

use super::{Router, memo, table_use};
use crate::arith::Ring;
use crate::cover::{Cover, Placing, SiteOrder};
use crate::engines::split::{Ending, Scheme};
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::files::stored::Purpose;
use crate::message::message;
use crate::model::{Instance, Shortcut};
use crate::planner::first_release;
use crate::planner::route::{Goal, Method, Numbers, Request};
use crate::planner::{trial, tuning};
use crate::runtime::Engine;
use crate::setting::Setting;

/// A state in `memo` takes at least its key, one word of count, and one word of index.
const MEMO_WORDS_BESIDE_KEY: u64 = 2;

impl Router {
    pub(super) fn split(&mut self, request: Request, instance: &Instance) -> Result<Method> {
        let mut scheme = match (request.goal, request.purpose) {
            (Goal::Draw, _) => first_release::whole_scheme(instance),
            (Goal::EachLength(rows), _) => first_release::row_by_row_scheme(instance, rows),
            (_, Purpose::Check) => tuning::checking_scheme(instance),
            (_, Purpose::Count) => match self.prepared.scheme_at_hand(instance) {
                Some(at_hand) => at_hand,
                None => self.prepared.lightest_scheme(instance)?,
            },
        };
        // Nearly all states are then dead, so no scan can do without.
        if instance.rules.keep_tiles_apart() && instance.grants(Shortcut::Foresight) {
            scheme.foresight = Placing::MOST_FORESIGHT;
        }
        if request.ring == Ring::Exact
            && request.goal != Goal::Draw
            && tuning::multiplicities_crowd_limbs(instance)
        {
            scheme.level_from = 0;
        }
        self.split_or_leaner(request, instance, scheme)
    }

    fn split_or_leaner(
        &mut self,
        request: Request,
        instance: &Instance,
        scheme: Scheme,
    ) -> Result<Method> {
        match self.split_by(request, instance, scheme) {
            Err(error) if error.kind() == ErrorKind::Memory => {
                self.leaner_method(request, instance, scheme, error)
            }
            planned => planned,
        }
    }

    fn split_by(
        &mut self,
        request: Request,
        instance: &Instance,
        scheme: Scheme,
    ) -> Result<Method> {
        let scheme = self.scheme_that_can_end(request, instance, scheme)?;
        let split = self.prepared.split(instance, scheme, table_use(request))?;
        let numbers = match (request.ring, request.goal) {
            (Ring::Modulo(modulus), _) => {
                tuning::residues(split, modulus, instance.track, &self.limits.budget)
            }
            (Ring::Bound, _) => tuning::bound(split),
            (Ring::Exact, Goal::Count | Goal::Forecast) => {
                let numbers = tuning::exact(split, instance.track, &self.limits)?;
                // A check keeps to one direction, so that it shares less with the count.
                if request.purpose == Purpose::Count && instance.grants(Shortcut::BothEnds) {
                    tuning::from_both_ends_if_better(numbers, split, &self.limits)?
                } else {
                    numbers
                }
            }
            // The other goals read exact counts from the table, which only limbs give.
            (Ring::Exact, _) => match split.limb_bits() {
                Some(bits) => Numbers::Limbs { bits },
                None => {
                    self.prepared.take_split();
                    return Ok(Method::Memo(memo(request, instance)));
                }
            },
        };
        // Where only a disk would do, this refusal makes `leaner_method` take a scheme that suits one.
        if !scheme.suits_disk() {
            let (ring, track, budget) = (request.ring, instance.track, &self.limits.budget);
            let arithmetic = tuning::arithmetic_of_scans(numbers, split, ring, track, budget);
            if tuning::disk_need(split, arithmetic, &self.limits)?.is_some() {
                return Err(budget.refusal_of("more for two tables", budget.limit() as f64));
            }
        }
        Ok(Method::Split { scheme, numbers })
    }

    /// This scheme, unless planning shows that its mirror does not hold.
    pub fn scheme_that_can_end(
        &mut self,
        request: Request,
        instance: &Instance,
        scheme: Scheme,
    ) -> Result<Scheme> {
        let split = self.prepared.split(instance, scheme, table_use(request))?;
        if split.survey().can_end {
            Ok(scheme)
        } else {
            Ok(first_release::whole_scheme(instance))
        }
    }

    pub(super) fn leaner_numbers(&mut self, numbers: Numbers) -> Option<Numbers> {
        let split = self.prepared.last_split()?;
        split.release_tables();
        match numbers {
            Numbers::LimbsFromBothEnds { bits, .. } => Some(Numbers::Limbs { bits }),
            Numbers::Limbs { .. } => Some(Numbers::Primes),
            // The primes that follow the bound will be in wide lanes, and may fit.
            Numbers::Floats if split.survey().is_sparse() => Some(Numbers::Formula),
            _ => None,
        }
    }

    /// Sends the next try at a scan that ran out of memory to the disk, or gives it smaller bands.
    /// Returns false if there is no such try left.
    pub(super) fn try_turning_to_disk(&mut self) -> bool {
        /// By then the bands are a small part of what is held.
        const MOST_SHORTFALLS: u32 = 2;

        let Some(split) = self.prepared.last_split() else {
            return false;
        };
        let can_turn = self.limits.scratch.is_some() && split.scheme().suits_disk();
        if !can_turn || split.shortfalls == MOST_SHORTFALLS {
            return false;
        }
        split.shortfalls += 1;
        true
    }

    /// What may fit in memory where this scheme did not, or else the refusal.
    pub(super) fn leaner_method(
        &mut self,
        request: Request,
        instance: &Instance,
        failed: Scheme,
        refusal: Error,
    ) -> Result<Method> {
        let plan = self.prepared.take_split();
        let states = plan.as_ref().map_or(0, |split| split.survey().most_states);
        let is_for_table = plan.is_some_and(|split| !split.survey().has_failed_to_plan);
        // Meeting halfway holds two tables at once, and a whole scan only one.
        if matches!(failed.ending, Ending::Halfway(_)) {
            return self.split_or_leaner(request, instance, trial::with_middle_anchors(instance));
        }
        self.had_no_room_for_table |=
            is_for_table && matches!(request.goal, Goal::Count | Goal::Stage);
        // A seed's draws must not depend on the budget, and a stage leaves this to its count.
        if request.goal != Goal::Count || self.engine_wanted(request) != Engine::Auto {
            return Err(refusal);
        }
        if !self.has_room_in_memo(instance, states)? {
            return Err(refusal);
        }
        // Where groups are tiny, tapes and padding can take more room than a hash table would.
        Ok(Method::Memo(memo(request, instance)))
    }

    fn has_room_in_memo(&self, instance: &Instance, states: u64) -> Result<bool> {
        let key_words = Cover::by_rows(instance, SiteOrder::LeftToRight)?.words() as u64;
        let bytes_per_state = (key_words + MEMO_WORDS_BESIDE_KEY) * size_of::<u64>() as u64;
        let bytes = states.saturating_mul(bytes_per_state);
        Ok(self.limits.budget.has_room_for(bytes))
    }

    /// Adds to the last route's refusal that a disk would have served an earlier one. The next
    /// region starts with no such history.
    pub fn with_advice_to_use_disk(&mut self, refusal: Error) -> Error {
        let would_help = std::mem::take(&mut self.had_no_room_for_table)
            || refusal.shortage() == Some(Shortage::Table);
        if !would_help || self.limits.scratch.is_some() || refusal.kind() != ErrorKind::Memory {
            return refusal;
        }
        refusal.and(message!(
            "with {}, the table can lie on disk",
            Setting::Scratch
        ))
    }
}
