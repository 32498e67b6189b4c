//! Makes the links of the frontier after a pass, and puts each tape's stores in their order.
//!
//! The sides swap roles here. A tape's passive group is active in the next pass, and the new
//! halves that the tape stores become the passive ones. Each of its runs is one claimed group,
//! which is linked to every new group that the run has a member of.

use super::frontier::LinkEnds;
use super::grouping::{Grouping, Membership};
use super::occupancy::Occupancy;
use super::recorder::Recording;
use super::runs::Stored;
use super::tape::ZERO_SLOT;

/// Links tape after tape. Each thread has one linker.
pub(super) struct Linker<'a> {
    grouping: &'a Grouping,
    /// The link that the current run has with each new group. It is empty if there is none.
    occupancies: Vec<Occupancy>,
    /// The new groups that the current run is linked to.
    linked: Vec<u32>,
    /// For each of those, the position in the tape at which the stores of that link start.
    first_stores: Vec<usize>,
    /// For each store of the current tape, as it was recorded, its position in the order of the
    /// links.
    destinations: Vec<u32>,
}

impl<'a> Linker<'a> {
    pub fn new(grouping: &'a Grouping) -> Self {
        Self {
            grouping,
            occupancies: vec![Occupancy::default(); grouping.groups.len()],
            linked: Vec::new(),
            first_stores: vec![0; grouping.groups.len()],
            destinations: Vec::new(),
        }
    }

    /// Finishes a tape, and returns its links. Their claimed groups are numbered within the tape.
    pub fn link(&mut self, Recording { tape, runs }: &mut Recording) -> Vec<LinkEnds> {
        let mut links = Vec::new();
        let mut stores = 0;
        self.destinations.resize(runs.stored.len(), 0);
        for (claimed, run) in (0..).zip(&runs.runs) {
            self.find_links(&runs.stored[run.stores.clone()]);
            for passive in self.linked.drain(..) {
                let group = passive as usize;
                links.push(LinkEnds {
                    claimed,
                    passive,
                    occupancy: std::mem::take(&mut self.occupancies[group]),
                });
                self.first_stores[group] = stores;
                stores += self.grouping.groups[group].members;
            }
            for store in run.stores.clone() {
                let Membership { group, member } = self.membership(runs.stored[store]);
                self.destinations[store] = self.first_stores[group as usize] as u32 + member;
            }
        }
        tape.stores = self.rearranged(&tape.stores, stores, ZERO_SLOT);
        if !tape.store_weights.is_empty() {
            tape.store_weights = self.rearranged(&tape.store_weights, stores, 0);
        }
        runs.stored = Vec::new();
        links
    }

    #[inline(always)]
    fn membership(&self, stored: Stored) -> Membership {
        self.grouping.memberships[stored.half as usize]
    }

    /// Lists the groups that a run is linked to, in order, and fills in their occupancies.
    fn find_links(&mut self, run: &[Stored]) {
        for &stored in run {
            let Membership { group, member } = self.membership(stored);
            let occupancy = &mut self.occupancies[group as usize];
            if *occupancy == Occupancy::default() {
                self.linked.push(group);
            }
            let is_bundle = self.grouping.groups[group as usize].is_bundle;
            occupancy.insert(stored.members, if is_bundle { member as usize } else { 0 });
        }
        self.linked.sort_unstable();
    }

    /// Puts a list with an item for each store into the order of the links, and fills their gaps.
    fn rearranged(&self, by_store: &[u32], len: usize, gap: u32) -> Vec<u32> {
        let mut rearranged = vec![gap; len];
        for (&item, &destination) in by_store.iter().zip(&self.destinations) {
            rearranged[destination as usize] = item;
        }
        rearranged
    }
}
