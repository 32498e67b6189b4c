//! Counts an instance by its plain form.

use dashu_int::UBig;

use super::attempts::part_name;
use super::solver::Solver;
use crate::arith::{Ring, Tally, Track, Weights, modular};
use crate::engines::{Goal, Purpose, Query};
use crate::error::Result;
use crate::model::{Instance, PlainForm};
use crate::runtime::Share;

impl Solver {
    /// Gives the plain form to count in the instance's place, if there is one. The engine that
    /// checks the others takes the instance as it is, and so does work that a checkpoint holds.
    pub(super) fn plain_form(
        &self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Option<PlainForm>> {
        if self.is_for_oracle() {
            return Ok(None);
        }
        match instance.plain_form(self.control())? {
            Some(_) if self.has_stored_work_on(instance, ring, purpose)? => Ok(None),
            plain => Ok(plain),
        }
    }

    fn has_stored_work_on(
        &self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<bool> {
        let Some(checkpoint) = &self.driver.checkpoint else {
            return Ok(false);
        };
        let Some(regions) = self.regions_to_count(instance)? else {
            return Ok(false);
        };
        Ok(regions.list.iter().any(|region| {
            let query = Query {
                region: &region.within(instance),
                ring,
                purpose,
                goal: Goal::Count,
            };
            let mut orientations = region.board.symmetries();
            orientations.any(|it| checkpoint.knows(&part_name(query, it)))
        }))
    }

    /// Counts the plain form of an instance that has this track.
    pub(super) fn count_plain_form(
        &mut self,
        plain: &PlainForm,
        track: Track,
        ring: Ring,
        purpose: Purpose,
        share: Share,
    ) -> Result<Tally> {
        if plain.factors.contains(&0) {
            return Ok(Tally::default());
        }
        let mut tally = self.count(&plain.instance, ring, purpose, share)?;
        // The least weight is an answer even if its count's residue is 0, but not if the count is.
        let may_have_lost_weight = track == Track::Least && plain.instance.track == Track::Plain;
        let is_in_doubt =
            tally.is_empty() && may_have_lost_weight && matches!(ring, Ring::Modulo(_));
        if is_in_doubt && self.has_tiling(&plain.instance, purpose, share)? {
            tally.add(0, &UBig::ZERO);
        }
        let factor: UBig = plain.factors.iter().map(|&it| UBig::from(it)).product();
        let moved =
            |(weights, count): (Weights, _)| (weights.plus(&plain.weight.into()), count * &factor);
        Ok(Tally(tally.0.into_iter().map(moved).collect()).settled(ring, track))
    }

    /// A residue that is not 0 shows a tiling, so an exact count is seldom needed.
    fn has_tiling(&mut self, instance: &Instance, purpose: Purpose, share: Share) -> Result<bool> {
        // The first of these primes is a favourite modulus.
        let prime = modular::narrow_primes().nth(1).expect("there are many");
        for ring in [Ring::Modulo(prime), Ring::Exact] {
            if !self.count(instance, ring, purpose, share)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
