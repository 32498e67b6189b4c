//! Sorts the halves that a pass makes into the passive groups of the next.
//!
//! A group is a class, a part of a large class, or a bundle of halves from small ones.

use hashbrown::HashMap;

use super::classes::{Digest, HalfDigests};
use super::frontier::HalfGroup;
use super::occupancy::BUNDLE_SIZE;
use crate::cover::{KeySet, overlap};
use crate::error::Result;
use crate::runtime::Cpu;

/// Fewer halves than this are not worth waking a thread for.
const HALVES_PER_THREAD: usize = 2000;

/// The group that a half ended up in, and its number among that group's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Membership {
    pub group: u32,
    pub member: u32,
}

impl Membership {
    /// The membership of a half that occurs in no state.
    const NOWHERE: Self = Self {
        group: u32::MAX,
        member: u32::MAX,
    };
}

/// The passive groups of the next pass.
pub(super) struct Grouping {
    /// The membership of each half.
    pub memberships: Vec<Membership>,
    pub groups: Vec<HalfGroup>,
}

/// The new halves of a pass, by rising key, and the rules for grouping them.
pub(super) struct Grouper<'a> {
    /// The keys of the halves, side by side.
    pub keys: &'a [u64],
    /// Whether each half stands for its reflection too.
    pub is_paired: &'a [bool],
    /// The topmost cells of each claim that the next pass could make.
    pub next_claims: &'a KeySet,
    pub least_subgroup: u32,
    pub least_class: u32,
}

impl Grouper<'_> {
    /// Makes the groups, which are numbered in the order of their first members.
    pub fn group(&self, digests: &HalfDigests, cpu: &Cpu) -> Result<Grouping> {
        let mut by_class: HashMap<(bool, Digest), Vec<u32>> = HashMap::new();
        for (half, (&is_paired, &class)) in (0..).zip(self.is_paired.iter().zip(&digests.0)) {
            if class != Digest::EMPTY {
                by_class.entry((is_paired, class)).or_default().push(half);
            }
        }
        let mut by_class: Vec<_> = by_class.into_iter().collect();
        by_class.sort_unstable_by_key(|&(class, _)| class);

        let mut whole_classes = Vec::new();
        let mut to_bundle = [Vec::new(), Vec::new()];
        for ((is_paired, _), halves) in by_class {
            if halves.len() < self.least_class as usize {
                to_bundle[usize::from(is_paired)].extend(halves);
            } else {
                whole_classes.push(halves);
            }
        }
        let threads = cpu.threads_for(digests.0.len() / HALVES_PER_THREAD);
        let divide = |class: usize| Ok(self.subgroups(&whole_classes[class]));
        let divided = cpu
            .map_in_parallel(threads, whole_classes.len(), divide)?
            .concat();
        let bundles = to_bundle
            .iter()
            .flat_map(|halves| halves.chunks(BUNDLE_SIZE));
        let classes = divided.iter().map(|halves| (&halves[..], false));
        Ok(self.numbered(
            classes
                .chain(bundles.map(|halves| (halves, true)))
                .collect(),
        ))
    }

    fn key(&self, half: u32) -> &[u64] {
        let words = self.next_claims.words();
        &self.keys[half as usize * words..][..words]
    }

    /// Divides a class by the claims that its halves block, wherever that gives a subgroup of
    /// `least_subgroup` or more. Its other halves stay together.
    ///
    /// If all the members of a group block a claim, its tape can leave out the moves that make it,
    /// and the table stores no counts for them.
    fn subgroups(&self, class: &[u32]) -> Vec<Vec<u32>> {
        let least = self.least_subgroup as usize;
        // In a smaller class, one subgroup would leave only a sliver for the rest.
        if class.len() < least + least / 2 {
            return vec![class.to_vec()];
        }
        let mut by_blocked: HashMap<u64, Vec<u32>> = HashMap::new();
        for &half in class {
            let blocked = blocked_claims(self.key(half), self.next_claims);
            by_blocked.entry(blocked).or_default().push(half);
        }
        let is_large = |halves: &Vec<u32>| halves.len() >= least;
        let (mut subgroups, small): (Vec<_>, Vec<_>) = by_blocked.into_values().partition(is_large);
        if !small.is_empty() {
            let mut rest = small.concat();
            rest.sort_unstable();
            subgroups.push(rest);
        }
        subgroups
    }

    /// Makes the groups, each of which is given as its halves and whether it is a bundle.
    fn numbered(&self, mut groups: Vec<(&[u32], bool)>) -> Grouping {
        groups.sort_unstable_by_key(|(halves, _)| halves[0]);
        let mut grouping = Grouping {
            memberships: vec![Membership::NOWHERE; self.is_paired.len()],
            groups: Vec::with_capacity(groups.len()),
        };
        for (group, (halves, is_bundle)) in (0..).zip(groups) {
            let mut keys = Vec::with_capacity(halves.len() * self.next_claims.words());
            for (member, &half) in (0..).zip(halves) {
                grouping.memberships[half as usize] = Membership { group, member };
                keys.extend_from_slice(self.key(half));
            }
            grouping.groups.push(HalfGroup {
                members: halves.len(),
                keys,
                is_bundle,
                is_paired: self.is_paired[halves[0] as usize],
            });
        }
        grouping
    }
}

/// Returns a bit for each of the claims that the half overlaps. Past 64 claims the bits wrap
/// around, which at worst leaves two subgroups as one.
fn blocked_claims(half: &[u64], next_claims: &KeySet) -> u64 {
    let mut digest: u64 = 0;
    for next_claim in next_claims.iter() {
        digest = digest.rotate_left(1) ^ u64::from(overlap(half, next_claim));
    }
    digest
}

#[cfg(test)]
mod tests {
    use super::super::occupancy::Members;
    use super::super::runs::{Run, Runs, Stored};
    use super::*;

    /// Groups the halves 0 to 15, each of which is its own key. Each occurrence is one tape's run.
    fn groups(occurrences: &[&[u32]], next_claim: u64, least: [u32; 2]) -> Vec<Vec<u64>> {
        let keys: Vec<u64> = (0..16).collect();
        let mut digests = HalfDigests::new(keys.len());
        for (tape, halves) in occurrences.iter().enumerate() {
            let members = Members(1);
            let run = Run {
                claim: Default::default(),
                stores: 0..halves.len(),
            };
            let runs = Runs {
                runs: vec![run],
                stored: halves
                    .iter()
                    .map(|&half| Stored { half, members })
                    .collect(),
            };
            let group = HalfGroup {
                members: 1,
                keys: vec![tape as u64],
                ..HalfGroup::default()
            };
            digests.add(&group, &runs);
        }
        let mut next_claims = KeySet::new(1);
        next_claims.intern::<1>(&[next_claim]);
        let [least_class, least_subgroup] = least;
        let grouper = Grouper {
            keys: &keys,
            is_paired: &[false; 16],
            next_claims: &next_claims,
            least_subgroup,
            least_class,
        };
        let groups = grouper.group(&digests, &Cpu::new(None)).unwrap().groups;
        groups.into_iter().map(|group| group.keys).collect()
    }

    #[test]
    fn halves_share_a_group_if_they_occur_alike() {
        let occurrences: [&[u32]; 3] = [&[0, 1, 2, 4], &[1, 4, 5], &[0, 1, 2, 4]];
        assert_eq!(
            groups(&occurrences, 0, [0, 64]),
            [vec![0, 2], vec![1, 4], vec![5]]
        );
    }

    #[test]
    fn a_class_is_divided_by_a_blocked_claim_only_if_it_is_large() {
        let all: [&[u32]; 1] = [&[0, 1, 2, 3, 4, 5, 6, 7]];
        assert_eq!(groups(&all, 0b1, [0, 4]), [[0, 2, 4, 6], [1, 3, 5, 7]]);
        assert_eq!(groups(&all, 0b1, [0, 5]), [[0, 1, 2, 3, 4, 5, 6, 7]]);
    }

    #[test]
    fn only_the_halves_of_small_classes_are_bundled() {
        let occurrences: [&[u32]; 3] = [&[0, 2, 4], &[1, 3], &[5]];
        let mut groups = groups(&occurrences, 0, [3, 64]);
        groups[1].sort_unstable();
        assert_eq!(groups, [[0, 2, 4], [1, 3, 5]]);
    }
}
