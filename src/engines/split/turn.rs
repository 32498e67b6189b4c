//! Where a scan from both ends should turn.

use std::collections::HashSet;
use std::sync::Arc;

use super::cost::{Cost, Costs, PassCost, planes_for};
use super::engine::{Split, limb_bits};
use super::plan::ScanEnding;
use super::survey::gain_bits;
use crate::arith::vector::Arithmetic;
use crate::error::Result;
use crate::runtime::Limits;

impl Split {
    /// Gives the most bits that a limb can have if the passes from `turn` on go backwards. It gives
    /// `None` if they cannot, or if counts would grow too fast.
    pub fn limb_bits_from_both_ends(
        &mut self,
        turn: usize,
        limits: &Limits,
    ) -> Result<Option<u32>> {
        if !matches!(self.scheme().ending, ScanEnding::AfterRows(_)) {
            return Ok(None);
        }
        let mut most_gain_bits = self.survey().most_gain_bits;
        let mut frontier = self.planner.start();
        // They are held, so that no address comes to mean another pass.
        let mut backward_passes = Vec::new();
        let mut addresses = HashSet::new();
        for (number, span) in self.planner.spans().enumerate() {
            limits.control.check()?;
            let pass = self.planner.pass(span, &frontier, limits)?;
            frontier = pass.after.clone();
            if number >= turn && addresses.insert(Arc::as_ptr(&pass)) {
                let gain = pass.gain_backwards(self.replayer.cpu())?;
                most_gain_bits = most_gain_bits.max(gain_bits(gain));
                backward_passes.push(pass);
            }
        }
        let can_turn = frontier.is_one_state() && !backward_passes.is_empty();
        Ok(limb_bits(most_gain_bits).filter(|_| can_turn))
    }
}

impl Costs {
    /// Gives the cost of a scan from both ends. `turn` must be one that [`Self::by_turn`] gives.
    pub fn with_turn(&self, bits: u32, turn: usize) -> Cost {
        let found = self.by_turn(bits).find(|&(other, _)| other == turn);
        found.expect("a scan can turn there").1
    }

    /// Each number of passes that could go forwards, with the cost of the whole count in limbs.
    pub fn by_turn(&self, bits: u32) -> impl Iterator<Item = (usize, Cost)> {
        let planes = move |count_bits| planes_for(count_bits, Arithmetic::Limbs { bits });
        let forward_planes = move |pass: &PassCost| planes(pass.sum_bits - pass.spread_bits);

        // Item `i` is the cost of the way back to the frontier before pass `i`.
        let mut backward = vec![Cost::default(); self.passes.len() + 1];
        for (number, pass) in self.passes.iter().enumerate().rev() {
            // The ways to finish average the count over the ways to get there.
            let after = self.passes.get(number + 1);
            let longest_bits = after.map_or(0.0, |after| {
                self.count_bits - after.sum_bits + after.spread_bits
            });
            backward[number] = backward[number + 1].then(pass.per_plane, planes(longest_bits));
        }

        let mut forward = Cost::default();
        (1..self.passes.len()).map(move |turn| {
            let last = &self.passes[turn - 1];
            forward = forward.then(last.per_plane, forward_planes(last));
            let waiting_bytes = last.per_plane.bytes * forward_planes(last) as f64;
            let mut back = backward[turn];
            back.bytes += waiting_bytes;
            (turn, forward.then(back, 1))
        })
    }
}
