//! Follows the size of the counts through the passes, without computing them.
//!
//! It takes the two halves of a state to be independent within a link, so that each tape need be
//! run only once, on floats. That steers routes and estimates; no answer rests on it.

use super::plan::{Frontier, Link, Pass, Tape};
use crate::error::Result;
use crate::runtime::Cpu;

/// The tapes are dealt into tasks of about this many additions. The deal does not depend on the
/// threads, so neither does the rounding.
const ADDITIONS_PER_TASK: usize = 100_000;
/// With more tasks, one thread would take long to add up their sums.
const MOST_TASKS: usize = 32;

/// The shares that some tapes store.
struct StoredShares {
    /// For each new group, the share of each member.
    halves: Vec<Vec<f64>>,
    /// Each tape's number, with the share of each of its links.
    links: Vec<(usize, Vec<f64>)>,
}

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

    pub fn advance(&mut self, before: &Frontier, pass: &Pass, cpu: &Cpu) -> Result<()> {
        let additions: usize = pass.tapes.iter().map(Tape::additions).sum();
        // Each task has a sum for every half, which must take less memory than its tapes do.
        let halves = pass.after.passive().iter().map(|group| group.members).sum();
        let tasks = (additions / ADDITIONS_PER_TASK.max(halves)).clamp(1, MOST_TASKS);
        let by_task = cpu.map_in_parallel(cpu.threads_for(tasks), tasks, |task| {
            Ok(self.run_tapes((task..pass.tapes.len()).step_by(tasks), before, pass))
        })?;
        let mut by_task = by_task.into_iter();
        let mut all = by_task.next().expect("there is a task");
        for mut part in by_task {
            all.links.append(&mut part.links);
            let halves = all.halves.iter_mut().flatten();
            for (half, share) in halves.zip(part.halves.into_iter().flatten()) {
                *half += share;
            }
        }
        all.links.sort_by_key(|&(group, _)| group);
        let mut new_links: Vec<_> = all.links.into_iter().flat_map(|(_, links)| links).collect();
        let mut new_halves = all.halves;
        self.bits += normalise(&mut new_links).log2();
        for members in &mut new_halves {
            normalise(members);
        }
        self.link_shares = new_links;
        // The sides swap roles.
        self.active_shares = std::mem::replace(&mut self.passive_shares, new_halves);
        Ok(())
    }

    fn run_tapes(
        &self,
        groups: impl Iterator<Item = usize>,
        before: &Frontier,
        pass: &Pass,
    ) -> StoredShares {
        let new_groups = pass.after.passive().iter();
        let mut halves: Vec<_> = new_groups.map(|group| vec![0.0; group.members]).collect();
        let mut links = Vec::new();
        let mut slots = Vec::new();
        for group in groups {
            let tape = &pass.tapes[group];
            run_on_floats(tape, self.shares_loaded_by(group, before), &mut slots);
            let mut stored = tape.stores.iter().map(|&slot| slots[slot as usize]);
            let store_link = |link: &Link| {
                let mut link_total = 0.0;
                for (half, share) in halves[link.passive()].iter_mut().zip(&mut stored) {
                    *half += share;
                    link_total += share;
                }
                link_total
            };
            let of_group = pass.after.links_of_active(group).iter().map(store_link);
            links.push((group, of_group.collect()));
        }
        StoredShares { halves, links }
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
    for (to, terms) in tape.sums.iter() {
        slots[to as usize] = terms.iter().map(|&term| slots[term as usize]).sum();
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
