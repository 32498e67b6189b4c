//! Sorts the halves that a pass makes into the passive groups of the next.
//!
//! Two halves can share a tape if they occur with exactly the same claimed groups. Such halves form
//! a *class*. Classes are found by partition refinement: all halves start in one, and each claimed
//! group splits every class into the halves that it occurs with and the rest.

use hashbrown::HashMap;

use super::frontier::HalfGroup;
use crate::cover::{KeySet, overlap};

/// The class of the halves that have occurred with nothing.
const UNUSED: u32 = 0;

/// A partition of the new halves, which is refined by one claimed group after another.
pub(super) struct HalfClasses {
    /// The class of each half.
    class_of: Vec<u32>,
    classes: Vec<Class>,
    /// The classes that have lost all their halves, and whose numbers can be used again.
    vacant: Vec<u32>,
    /// The number of refinements so far.
    round: u32,
}

#[derive(Clone, Copy, Default)]
struct Class {
    size: u32,
    /// The last round that took halves from this class, and the class that it put them in.
    split_in_round: u32,
    split_into: u32,
}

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

/// What the members of one group have in common, and no other half has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GroupKey {
    class: u32,
    /// A digest of the next pass's claims that they block, if the class is divided by those.
    blocked: Option<u64>,
}

impl HalfClasses {
    pub fn new(halves: usize) -> Self {
        // The size of this class never falls to 0, so that its number is never given to another.
        let unused = Class {
            size: u32::MAX,
            ..Class::default()
        };
        Self {
            class_of: vec![UNUSED; halves],
            classes: vec![unused],
            vacant: Vec::new(),
            round: 0,
        }
    }

    /// Separates the halves that one claimed group occurs with from all others.
    ///
    /// No half may be listed twice. Then no half leaves a class that it entered in this round, so
    /// an emptied class can be used again at once, whatever it was last split into.
    pub fn refine(&mut self, halves: impl Iterator<Item = u32>) {
        self.round += 1;
        for half in halves {
            let old = self.class_of[half as usize] as usize;
            if self.classes[old].split_in_round != self.round {
                self.classes[old].split_into = self.empty_class();
                self.classes[old].split_in_round = self.round;
            }
            let new = self.classes[old].split_into;
            self.class_of[half as usize] = new;
            self.classes[new as usize].size += 1;
            self.classes[old].size -= 1;
            if self.classes[old].size == 0 {
                self.vacant.push(old as u32);
            }
        }
    }

    fn empty_class(&mut self) -> u32 {
        self.vacant.pop().unwrap_or_else(|| {
            self.classes.push(Class::default());
            self.classes.len() as u32 - 1
        })
    }

    /// Makes the groups from the halves' keys, which come in rising order. Groups are numbered in
    /// the order of their first members.
    ///
    /// A group is a class, or a part of one. `next_claims` holds the topmost cells of each claim
    /// that the next pass could make. If all the members of a group block one, its tape can leave
    /// out the moves that make that claim, and the table stores no counts for them. So a class is
    /// divided by what its halves block, wherever that gives a subgroup of `least_subgroup` or
    /// more. Its other halves stay together.
    pub fn into_groups<'a>(
        self,
        halves: impl Iterator<Item = &'a [u64]> + Clone,
        next_claims: &KeySet,
        least_subgroup: u32,
    ) -> Grouping {
        let group_keys = self.group_keys(halves.clone(), next_claims, least_subgroup);
        let mut group_of_key = HashMap::new();
        let mut groups: Vec<HalfGroup> = Vec::new();
        let mut memberships = Vec::with_capacity(group_keys.len());
        for (half, group_key) in halves.zip(group_keys) {
            if group_key.class == UNUSED {
                memberships.push(Membership::NOWHERE);
                continue;
            }
            let number = *group_of_key.entry(group_key).or_insert(groups.len());
            if number == groups.len() {
                groups.push(HalfGroup::default());
            }
            let group = &mut groups[number];
            memberships.push(Membership {
                group: number as u32,
                member: group.members as u32,
            });
            group.keys.extend_from_slice(half);
            group.members += 1;
        }
        Grouping {
            memberships,
            groups,
        }
    }

    /// Returns the key of each half's group.
    fn group_keys<'a>(
        &self,
        halves: impl Iterator<Item = &'a [u64]>,
        next_claims: &KeySet,
        least_subgroup: u32,
    ) -> Vec<GroupKey> {
        // In a smaller class, one subgroup would leave only a sliver for the rest.
        let least_class = least_subgroup.saturating_add(least_subgroup / 2);
        let mut group_keys = Vec::with_capacity(self.class_of.len());
        let mut subgroup_sizes: HashMap<GroupKey, u32> = HashMap::new();
        for (half, &class) in halves.zip(&self.class_of) {
            let is_large = self.classes[class as usize].size >= least_class;
            let blocked = is_large.then(|| blocked_claims(half, next_claims));
            let group_key = GroupKey { class, blocked };
            if is_large {
                *subgroup_sizes.entry(group_key).or_default() += 1;
            }
            group_keys.push(group_key);
        }
        for group_key in &mut group_keys {
            if group_key.blocked.is_some() && subgroup_sizes[&*group_key] < least_subgroup {
                group_key.blocked = None;
            }
        }
        group_keys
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
    use super::*;

    /// Groups the halves 0 to 7, each of which is its own key.
    fn groups(occurrences: &[&[u32]], next_claim: u64, least_subgroup: u32) -> Vec<Vec<u64>> {
        let keys: Vec<u64> = (0..8).collect();
        let mut classes = HalfClasses::new(keys.len());
        for halves in occurrences {
            classes.refine(halves.iter().copied());
        }
        let mut next_claims = KeySet::new(1);
        next_claims.intern::<1>(&[next_claim]);
        let grouping = classes.into_groups(keys.chunks(1), &next_claims, least_subgroup);
        grouping
            .groups
            .into_iter()
            .map(|group| group.keys)
            .collect()
    }

    #[test]
    fn halves_share_a_group_if_they_occur_alike() {
        let occurrences: [&[u32]; 3] = [&[0, 1, 2, 4], &[1, 4, 5], &[0, 1, 2, 4]];
        assert_eq!(
            groups(&occurrences, 0, 64),
            [vec![0, 2], vec![1, 4], vec![5]]
        );
    }

    #[test]
    fn a_class_is_divided_by_a_blocked_claim_only_if_it_is_large() {
        let all: [&[u32]; 1] = [&[0, 1, 2, 3, 4, 5, 6, 7]];
        assert_eq!(groups(&all, 0b1, 4), [[0, 2, 4, 6], [1, 3, 5, 7]]);
        assert_eq!(groups(&all, 0b1, 5), [[0, 1, 2, 3, 4, 5, 6, 7]]);
    }
}
