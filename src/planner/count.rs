//! Counts an instance, as the product of the counts of its regions.

use dashu_int::UBig;

use super::regions::Region;
use super::solver::Solver;
use crate::arith::{Ring, Tally, Track};
use crate::engines::Purpose;
use crate::engines::{Goal, Query};
use crate::error::{Error, Result, Shortage};
use crate::model::{Instance, OneColumn};
use crate::runtime::{Control, Share};

impl Solver {
    pub fn count(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        share: Share,
    ) -> Result<Tally> {
        // A bound on all tilings is a bound on those of each line, and is far cheaper.
        if ring == Ring::Bound && instance.columns.is_some() {
            return self.count(&instance.without_columns(), ring, purpose, share);
        }
        if let Some(one) = self.as_one_column(instance) {
            let tally = self.count(&one.instance, ring, purpose, share)?;
            return Ok(one.in_all_columns(&tally));
        }
        if let Some(lines) = self.as_lines(instance) {
            return self.count_lines(&lines, ring, purpose, share);
        }
        if let Some(plain) = self.plain_form(instance, ring, purpose)? {
            return self.count_plain_form(&plain, instance.track, ring, purpose, share);
        }
        if let Some(gaps) = self.as_gaps(instance) {
            return self.count_gaps(&gaps, ring, purpose, share);
        }
        let Some(regions) = self.regions_to_count(instance)? else {
            return Ok(Tally::default());
        };
        let mut product = Tally::weightless(UBig::ONE).settled(ring, instance.track);
        let shares = shares_of(&regions.list, share);
        for (index, (region, share)) in regions.list.iter().zip(shares).enumerate() {
            let query = Query {
                region: &region.within(instance),
                ring,
                purpose,
                goal: Goal::Count,
            };
            self.bench.remedy = None;
            let tally = self.count_region(query, share);
            let tally = tally.map_err(|error| self.with_remedy(error));
            let tally = tally.map_err(|error| regions.explain(error))?;
            let multiplier = Multiplier {
                ring,
                track: instance.track,
                control: &self.bench.limits.control,
            };
            let of_all_copies = multiplier.power(tally, region.corners.len() as u64)?;
            // A lone count is not multiplied by 1, so that it is never lost to the time limit.
            product = match index {
                0 => of_all_copies,
                _ => multiplier.product(&product, &of_all_copies)?,
            };
            if product.is_empty() {
                break;
            }
        }
        Ok(product)
    }

    /// The engine that checks the others counts by all the columns.
    pub(super) fn as_one_column(&self, instance: &Instance) -> Option<OneColumn> {
        instance.with_one_column().filter(|_| !self.is_for_oracle())
    }

    /// Adds to the refusal of a region's last route what would have served an earlier one.
    fn with_remedy(&mut self, refusal: Error) -> Error {
        if refusal.shortage() == Some(Shortage::Table) {
            self.bench.advise_disk();
        }
        self.bench.with_remedy(refusal)
    }
}

/// Time grows much faster than area, so the largest regions get nearly all of the bar.
fn shares_of(regions: &[Region], whole: Share) -> Vec<Share> {
    let guessed_time = |region: &Region| (region.board.free_cells() as f64).powi(3);
    let total: f64 = regions.iter().map(guessed_time).sum();
    let mut shares = Vec::with_capacity(regions.len());
    let mut start = 0.0;
    for region in regions {
        let end = start + guessed_time(region) / total;
        shares.push(whole.between(start, end));
        start = end;
    }
    shares
}

/// Multiplies the tallies of independent regions.
pub(super) struct Multiplier<'a> {
    pub ring: Ring,
    pub track: Track,
    pub control: &'a Control,
}

impl Multiplier<'_> {
    fn product(&self, a: &Tally, b: &Tally) -> Result<Tally> {
        let product = a.times(b, || self.control.check())?;
        Ok(product.settled(self.ring, self.track))
    }

    /// Raises a tally to a power by squaring. The exponent must be at least 1.
    pub fn power(&self, base: Tally, exponent: u64) -> Result<Tally> {
        if exponent == 1 {
            return Ok(base);
        }
        let mut power = base.clone();
        for bit in (0..exponent.ilog2()).rev() {
            power = self.product(&power, &power)?;
            if exponent >> bit & 1 == 1 {
                power = self.product(&power, &base)?;
            }
        }
        Ok(power)
    }
}
