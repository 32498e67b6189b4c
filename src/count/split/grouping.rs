//! Sorts the halves that a pass produces into the groups of the next pass.

use hashbrown::HashMap;

use super::frontier::Group;
use crate::count::keys::{KeySet, overlap};

/// A group is split by which tiles fit across the cut only into parts this large, since each part needs a tape.
const LEAST_PART: u32 = 64;

/// Halves are alike if they occur in exactly the same blocks.
pub(super) struct Classes {
    /// By half; 0 for those in no block.
    class: Vec<u32>,
    /// By class: the last block that split it, and the class of its halves in that block.
    splits: Vec<(u32, u32)>,
    sizes: Vec<u32>,
    vacant: Vec<u32>,
    blocks: u32,
}

/// The group of each half and its place there, and the groups.
pub(super) struct Grouping {
    pub places: Vec<(u32, u32)>,
    pub groups: Vec<Group>,
}

impl Classes {
    pub fn new(halves: usize) -> Self {
        Self {
            class: vec![0; halves],
            splits: vec![(0, 0)],
            sizes: vec![u32::MAX],
            vacant: Vec::new(),
            blocks: 0,
        }
    }

    pub fn add_block(&mut self, halves: impl Iterator<Item = u32>) {
        self.blocks += 1;
        for half in halves {
            let old = self.class[half as usize] as usize;
            if self.splits[old].0 != self.blocks {
                let fresh = self.vacant.pop().unwrap_or_else(|| {
                    self.splits.push((0, 0));
                    self.sizes.push(0);
                    self.sizes.len() as u32 - 1
                });
                self.splits[old] = (self.blocks, fresh);
            }
            let new = self.splits[old].1;
            self.class[half as usize] = new;
            self.sizes[new as usize] += 1;
            self.sizes[old] -= 1;
            if self.sizes[old] == 0 {
                self.vacant.push(old as u32);
            }
        }
    }

    /// Groups the halves, given in rising order. Halves that bar different `probes` are kept apart where that pays,
    /// so that the next pass stores no counts for tiles that would collide.
    pub fn group<'a>(
        self,
        halves: impl Iterator<Item = &'a [u64]> + Clone,
        probes: &KeySet,
    ) -> Grouping {
        let barred = |half| {
            probes.iter().fold(0_u64, |barred, probe| {
                barred.rotate_left(1) ^ u64::from(overlap(half, probe))
            })
        };
        let is_large = |class: u32| self.sizes[class as usize] >= LEAST_PART + LEAST_PART / 2;
        let kinds = halves
            .clone()
            .zip(&self.class)
            .map(|(half, &class)| (class, is_large(class).then(|| barred(half))));
        let kinds: Vec<_> = kinds.collect();
        let mut sizes = HashMap::new();
        kinds
            .iter()
            .filter(|kind| kind.1.is_some())
            .for_each(|&kind| *sizes.entry(kind).or_insert(0) += 1);

        let (mut numbers, mut groups) = (HashMap::new(), Vec::new());
        let places = halves.zip(kinds).map(|(half, (class, barred))| {
            if class == 0 {
                return (u32::MAX, u32::MAX);
            }
            let kind = (
                class,
                barred.filter(|_| sizes[&(class, barred)] >= LEAST_PART),
            );
            let number = *numbers.entry(kind).or_insert_with(|| {
                groups.push(Group {
                    members: 0,
                    keys: Vec::new(),
                });
                groups.len() - 1
            });
            let group: &mut Group = &mut groups[number];
            group.keys.extend_from_slice(half);
            group.members += 1;
            (number as u32, group.members as u32 - 1)
        });
        Grouping {
            places: places.collect(),
            groups,
        }
    }
}
