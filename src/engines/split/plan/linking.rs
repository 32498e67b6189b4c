//! Makes the links of the frontier after a pass, and puts each tape's stores in their order.
//!
//! The sides swap roles here. A tape's passive group is active in the next pass, and the new
//! halves that the tape stores become the passive ones. Each run of its exits that share a claim
//! is one claimed group, which is linked to every new group that the run holds.

use super::exits::{Exit, Exits};
use super::frontier::{ClaimedGroup, LinkEnds};
use super::grouping::{Grouping, HalfClasses, Membership};
use super::recorder::Recording;
use super::tape::Tape;
use crate::error::Result;
use crate::runtime::{Budget, bytes_of};

/// The finished tapes of a pass, with the claimed groups and links of the frontier after it.
pub(super) struct LinkedTapes {
    pub tapes: Vec<Tape>,
    pub claimed: Vec<ClaimedGroup>,
    pub ends: Vec<LinkEnds>,
}

/// Divides a recording's exits into one run for each claim.
fn runs<'a>(recording: &'a Recording, exits: &'a Exits) -> impl Iterator<Item = &'a [u32]> {
    let claim = |number: u32| exits.live[number as usize].claim;
    recording.exits.chunk_by(move |&a, &b| claim(a) == claim(b))
}

/// Finds the classes of the new halves.
pub(super) fn classify(recordings: &[Recording], exits: &Exits, words: usize) -> HalfClasses {
    let mut classes = HalfClasses::new(exits.halves.len() / words);
    for recording in recordings {
        for run in runs(recording, exits) {
            classes.refine(run.iter().map(|&number| exits.live[number as usize].half));
        }
    }
    classes
}

/// Makes the links and finishes the tapes. There is one recording for each active group of the new
/// frontier, in order.
pub(super) fn link(
    recordings: Vec<Recording>,
    exits: &Exits,
    grouping: &Grouping,
    budget: &Budget,
) -> Result<LinkedTapes> {
    let mut linker = Linker {
        exits,
        grouping,
        links: LinkedTapes {
            tapes: Vec::with_capacity(recordings.len()),
            claimed: Vec::new(),
            ends: Vec::new(),
        },
        first_store: vec![0; grouping.groups.len()],
        destinations: Vec::new(),
    };
    let mut reservation = budget.reserve_nothing();
    for recording in recordings {
        linker.add(recording);
        reservation.resize(bytes_of(&linker.links.claimed) + bytes_of(&linker.links.ends))?;
    }
    Ok(linker.links)
}

struct Linker<'a> {
    exits: &'a Exits,
    grouping: &'a Grouping,
    links: LinkedTapes,
    /// For each new group, the position in the current tape at which the stores of its latest link
    /// start.
    first_store: Vec<usize>,
    /// For each store of the current tape, as it was recorded, its position in the order of the
    /// links.
    destinations: Vec<u32>,
}

impl Linker<'_> {
    fn add(&mut self, recording: Recording) {
        self.destinations.clear();
        for run in runs(&recording, self.exits) {
            self.add_claimed_group(run);
        }
        let mut tape = recording.tape;
        tape.stores = self.rearranged(&tape.stores);
        tape.store_weights = self.rearranged(&tape.store_weights);
        self.links.tapes.push(tape);
    }

    /// Adds the claimed group of one run of exits, with its links.
    ///
    /// A run holds all the members of a new group or none, since they are of one class. Its halves
    /// rise, and so do a group's members, so each group's first member comes first.
    fn add_claimed_group(&mut self, run: &[u32]) {
        let exit = |number: u32| -> Exit { self.exits.live[number as usize] };
        let claimed = self.links.claimed.len() as u32;
        self.links.claimed.push(ClaimedGroup {
            active: self.links.tapes.len() as u32,
            claim: exit(run[0]).claim,
        });
        let mut stores_so_far = self.destinations.len();
        for &number in run {
            let Membership { group, member } =
                self.grouping.memberships[exit(number).half as usize];
            let first_store = &mut self.first_store[group as usize];
            if member == 0 {
                self.links.ends.push(LinkEnds {
                    claimed,
                    passive: group,
                });
                *first_store = stores_so_far;
                stores_so_far += self.grouping.groups[group as usize].members;
            }
            self.destinations.push(*first_store as u32 + member);
        }
    }

    /// Puts a list into the order of the links. The list has an item for each store, or is empty.
    fn rearranged(&self, by_store: &[u32]) -> Vec<u32> {
        let mut rearranged = vec![0; by_store.len()];
        for (&item, &destination) in by_store.iter().zip(&self.destinations) {
            rearranged[destination as usize] = item;
        }
        rearranged
    }
}
