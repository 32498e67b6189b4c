//! Follows the size of the counts through the passes, without computing them.
//!
//! It takes the two halves of a state to be independent within a link, so that each tape need be
//! run only once, on floats. That steers routes and estimates; no answer rests on it.

use super::plan::{Frontier, Pass, Tape};

pub(super) struct Magnitude {
    /// Each link's share of the total.
    link_shares: Vec<f64>,
    /// For each group, each member's share of it.
    active_shares: Vec<Vec<f64>>,
    passive_shares: Vec<Vec<f64>>,
    /// The length of the sum of all counts.
    pub bits: f64,
}

impl Magnitude {
    /// Makes the magnitude of the frontier that has one state.
    pub fn start() -> Self {
        Self {
            link_shares: vec![1.0],
            active_shares: vec![vec![1.0]],
            passive_shares: vec![vec![1.0]],
            bits: 0.0,
        }
    }

    pub fn advance(&mut self, before: &Frontier, pass: &Pass) {
        let new_groups = pass.after.passive().iter();
        let mut new_halves: Vec<_> = new_groups.map(|group| vec![0.0; group.members]).collect();
        let mut new_links = Vec::new();
        let mut slots = Vec::new();
        for (group, tape) in pass.tapes.iter().enumerate() {
            run_on_floats(tape, self.shares_loaded_by(group, before), &mut slots);
            let mut stored = tape.stores.iter().map(|&slot| slots[slot as usize]);
            for link in pass.after.links_of_active(group) {
                let mut link_total = 0.0;
                for (half, share) in new_halves[link.passive()].iter_mut().zip(&mut stored) {
                    *half += share;
                    link_total += share;
                }
                new_links.push(link_total);
            }
        }
        self.bits += normalise(&mut new_links).log2();
        for members in &mut new_halves {
            normalise(members);
        }
        self.link_shares = new_links;
        // The sides swap roles.
        self.active_shares = std::mem::replace(&mut self.passive_shares, new_halves);
    }

    /// The share of the total that each load of a passive group's tape stands for.
    fn shares_loaded_by(&self, group: usize, before: &Frontier) -> impl Iterator<Item = f64> {
        let links = before.links_of_passive(group);
        let numbered = links.zip(before.link_numbers_of_passive(group));
        numbered.flat_map(move |(link, number)| {
            let link_share = self.link_shares[number];
            let members = self.active_shares[before.active_of(link)].iter();
            members.map(move |member_share| member_share * link_share)
        })
    }
}

fn run_on_floats(tape: &Tape, loaded: impl Iterator<Item = f64>, slots: &mut Vec<f64>) {
    slots.clear();
    slots.resize(tape.slots(), 0.0);
    for (load, value) in tape.loads.iter().zip(loaded) {
        slots[load.slot()] += value;
    }
    for sum in tape.sums.list() {
        slots[sum.to as usize] = slots[sum.a as usize] + slots[sum.b as usize];
    }
}

/// Scales the values to add up to 1, and returns what they added up to.
fn normalise(values: &mut [f64]) -> f64 {
    let total = values.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for value in values {
        *value /= total;
    }
    total
}
