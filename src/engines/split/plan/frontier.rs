//! The set of states between two passes, without their counts.
//!
//! A state is an active half, a claim on that half, and a passive half. The coming pass will
//! advance the active halves, and leave the passive ones as they are. A link says that the members
//! of one active group, under one claim, occur with those of one passive group. Its counts form a
//! matrix, which is dense unless a group is a bundle.
//!
//! A group's members are taken in *batches* of as many as a vector has lanes. That cuts a link's
//! matrix into square *patches*, one for each pair of an active and a passive batch. The frontier
//! numbers the patches, and so says where each count lies in a table.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::band::TableBand;
use super::occupancy::Occupancy;
use crate::error::Result;
use crate::runtime::{Budget, Reservation, bytes_of};

/// The lanes of a vector, and so the side of a patch, in wide and in narrow arithmetic.
const LANE_COUNTS: [usize; 2] = [8, 16];

/// A number for each of [`LANE_COUNTS`], since one plan serves every arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct ByLanes([usize; 2]);

impl ByLanes {
    /// Returns the number of batches of a group of this many members.
    fn batches(members: usize) -> Self {
        Self(LANE_COUNTS.map(|lanes| members.div_ceil(lanes)))
    }

    fn add(&mut self, other: Self) {
        self.0 = std::array::from_fn(|index| self.0[index] + other.0[index]);
    }

    fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] * other.0[index]))
    }

    #[inline(always)]
    fn get(self, lanes: usize) -> usize {
        let [wide, narrow] = self.0;
        debug_assert!(LANE_COUNTS.contains(&lanes));
        if lanes == LANE_COUNTS[0] {
            wide
        } else {
            narrow
        }
    }
}

/// A group: some halves that are given the same additions while they are passive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct HalfGroup {
    pub members: usize,
    /// The members' keys, side by side.
    pub keys: Vec<u64>,
    /// Whether each member is a class of its own. In any other group all are of one class.
    pub is_bundle: bool,
    /// Whether each member also stands for its reflection, which the table leaves out.
    pub is_paired: bool,
}

impl HalfGroup {
    /// Returns the length of a key, in words.
    pub fn words(&self) -> usize {
        self.keys.len() / self.members
    }

    pub fn members_per_class(&self) -> usize {
        if self.is_bundle { 1 } else { self.members }
    }

    /// Lists the keys of each class, side by side.
    pub fn keys_by_class(&self) -> impl Iterator<Item = &[u64]> {
        self.keys
            .chunks_exact(self.members_per_class() * self.words())
    }

    /// Returns a group of this many of the members, which says only where counts lie.
    fn without_keys(&self, members: usize) -> Self {
        Self {
            members,
            keys: Vec::new(),
            ..*self
        }
    }
}

/// The numbers of the claimed group and the passive group that a link joins.
#[derive(Clone, Copy)]
pub(super) struct LinkEnds {
    pub claimed: u32,
    pub passive: u32,
    pub occupancy: Occupancy,
}

/// A claimed group and a passive group, whose members make states in the pairs that are occupied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Link {
    claimed: u32,
    passive: u32,
    active_members: u32,
    passive_members: u32,
    first_patch: ByLanes,
    occupancy: Occupancy,
}

impl Link {
    pub(super) fn claimed(&self) -> usize {
        self.claimed as usize
    }

    pub(super) fn occupancy(&self) -> Occupancy {
        self.occupancy
    }

    pub fn passive(&self) -> usize {
        self.passive as usize
    }

    #[inline(always)]
    pub fn active_members(&self) -> usize {
        self.active_members as usize
    }

    #[inline(always)]
    pub fn passive_members(&self) -> usize {
        self.passive_members as usize
    }

    /// Returns the number of the patch for one batch of each group. No two patches of a frontier
    /// have the same number, which replay relies on to hand each block to one thread.
    #[inline(always)]
    pub fn patch(&self, lanes: usize, active_batch: usize, passive_batch: usize) -> usize {
        let passive_batches = self.passive_members().div_ceil(lanes);
        self.first_patch.get(lanes) + active_batch * passive_batches + passive_batch
    }
}

/// The groups and claims that a frontier's links refer to.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Halves {
    /// The length of a key, in words.
    pub words: usize,
    pub active: Vec<HalfGroup>,
    pub passive: Vec<HalfGroup>,
    /// The claim of each claimed group, as keys side by side.
    pub claims: Vec<u64>,
    /// The active group of each claimed group, in rising order.
    pub claimed: Vec<u32>,
}

/// The states between two passes, as groups of halves and the links between them.
#[derive(Debug)]
pub(crate) struct Frontier {
    halves: Halves,
    /// The links, sorted by claimed group and so by active group.
    links: Vec<Link>,
    /// The range of `links` that each active group has.
    links_of_active: Vec<Range<usize>>,
    /// The numbers of the links that each passive group has.
    links_of_passive: Vec<Vec<u32>>,
    /// The number of batches before each passive group, followed by the number in all.
    first_batches: Vec<ByLanes>,
    /// The patches of one batch of each active group, and of each passive group.
    patches_of_active: Vec<ByLanes>,
    patches_of_passive: Vec<ByLanes>,
    patches: ByLanes,
    states: u64,
    reservation: Reservation,
}

impl Frontier {
    /// Makes the frontier before the first pass, whose one state is the empty board.
    pub(super) fn start(words: usize, budget: &Budget) -> Result<Self> {
        let empty = HalfGroup {
            members: 1,
            keys: vec![0; words],
            is_bundle: false,
            is_paired: false,
        };
        let halves = Halves {
            words,
            active: vec![empty.clone()],
            passive: vec![empty],
            claims: vec![0; words],
            claimed: vec![0],
        };
        let ends = LinkEnds {
            claimed: 0,
            passive: 0,
            occupancy: Occupancy::SINGLE,
        };
        Self::new(halves, 1, [ends], budget)
    }

    /// Makes a frontier with this many `links`, whose ends must be sorted by claimed group.
    pub(super) fn new(
        halves: Halves,
        links: usize,
        ends: impl IntoIterator<Item = LinkEnds>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut batches = ByLanes::default();
        let mut first_batches = vec![batches];
        for group in &halves.passive {
            batches.add(ByLanes::batches(group.members));
            first_batches.push(batches);
        }
        let mut frontier = Self {
            reservation: budget.reserve((links * size_of::<Link>()) as u64)?,
            links: Vec::with_capacity(links),
            links_of_active: vec![0..0; halves.active.len()],
            links_of_passive: vec![Vec::new(); halves.passive.len()],
            first_batches,
            patches_of_active: vec![ByLanes::default(); halves.active.len()],
            patches_of_passive: vec![ByLanes::default(); halves.passive.len()],
            patches: ByLanes::default(),
            states: 0,
            halves,
        };
        for ends in ends {
            frontier.push_link(ends);
        }
        frontier.reservation.resize(frontier.allocated_bytes())?;
        Ok(frontier)
    }

    /// Returns a frontier of the same links with active and passive exchanged, sorted by the group
    /// that is passive here. It says only where counts lie, so it has no keys.
    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        let without_keys = |group: &HalfGroup| group.without_keys(group.members);
        let groups = 0..self.passive().len() as u32;
        let halves = Halves {
            words: 0,
            active: self.passive().iter().map(without_keys).collect(),
            passive: self.active().iter().map(without_keys).collect(),
            claims: Vec::new(),
            claimed: groups.clone().collect(),
        };
        let exchanged = |link: &Link| LinkEnds {
            claimed: link.passive,
            passive: self.active_of(link) as u32,
            occupancy: link.occupancy.reversed(),
        };
        let links = groups.flat_map(|group| self.links_of_passive(group as usize));
        Self::new(halves, self.links.len(), links.map(exchanged), budget)
    }

    /// Returns the frontier of just the states whose halves lie in these two bands. The groups keep
    /// their numbers, so a pass's tapes serve it too. It says only where counts lie, so it has no
    /// keys.
    pub fn restricted_to(
        &self,
        active: &TableBand,
        passive: &TableBand,
        budget: &Budget,
    ) -> Result<Self> {
        let cut_to = |band: &TableBand, groups: &[HalfGroup]| -> Vec<HalfGroup> {
            let cut = |(number, group): (usize, &HalfGroup)| {
                group.without_keys(band.members(number, group.members).len())
            };
            groups.iter().enumerate().map(cut).collect()
        };
        let halves = Halves {
            words: 0,
            active: cut_to(active, self.active()),
            passive: cut_to(passive, self.passive()),
            claims: Vec::new(),
            claimed: self.halves.claimed.clone(),
        };
        let has_states = |link: &&Link| {
            halves.active[self.active_of(link)].members > 0
                && halves.passive[link.passive()].members > 0
        };
        let ends = |link: &Link| LinkEnds {
            claimed: link.claimed,
            passive: link.passive,
            occupancy: link.occupancy,
        };
        let ends: Vec<_> = self.links.iter().filter(has_states).map(ends).collect();
        Self::new(halves, ends.len(), ends, budget)
    }

    fn push_link(&mut self, ends: LinkEnds) {
        let LinkEnds {
            claimed,
            passive,
            occupancy,
        } = ends;
        let active = self.halves.claimed[claimed as usize] as usize;
        let active_members = self.halves.active[active].members;
        let passive_members = self.halves.passive[passive as usize].members;
        let number = self.links.len();
        self.links.push(Link {
            claimed,
            passive,
            active_members: active_members as u32,
            passive_members: passive_members as u32,
            first_patch: self.patches,
            occupancy,
        });
        let active_batches = ByLanes::batches(active_members);
        let passive_batches = ByLanes::batches(passive_members);
        self.patches_of_active[active].add(passive_batches);
        self.patches_of_passive[passive as usize].add(active_batches);
        self.patches.add(active_batches.times(passive_batches));
        let per_class = [
            &self.halves.active[active],
            &self.halves.passive[passive as usize],
        ];
        let per_class = per_class.map(|group| group.members_per_class() as u64);
        self.states += u64::from(occupancy.pairs()) * per_class[0] * per_class[1];
        let earlier_links = self.links_of_active[active].len();
        self.links_of_active[active] = number - earlier_links..number + 1;
        self.links_of_passive[passive as usize].push(number as u32);
    }

    fn allocated_bytes(&self) -> u64 {
        let Halves {
            active,
            passive,
            claims,
            claimed,
            ..
        } = &self.halves;
        let keys: u64 = active
            .iter()
            .chain(passive)
            .map(|group| bytes_of(&group.keys))
            .sum();
        let halves = keys + bytes_of(active) + bytes_of(passive) + bytes_of(claims);
        let link_lists: u64 = self.links_of_passive.iter().map(bytes_of).sum();
        let of_active = bytes_of(&self.links_of_active) + bytes_of(&self.patches_of_active);
        let of_passive = bytes_of(&self.links_of_passive) + bytes_of(&self.patches_of_passive);
        let indices = of_active + of_passive + bytes_of(&self.first_batches);
        let links = bytes_of(claimed) + bytes_of(&self.links) + link_lists + indices;
        size_of::<Self>() as u64 + halves + links
    }

    pub fn bytes(&self) -> u64 {
        self.reservation.bytes()
    }

    pub fn states(&self) -> u64 {
        self.states
    }

    /// Tells whether there is just one state, with no gaps beside it.
    pub fn is_one_state(&self) -> bool {
        matches!(&self.links[..], [link] if link.active_members == 1 && link.passive_members == 1)
    }

    /// Tells whether there is no state, so that no tiling goes on.
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn patches(&self, lanes: usize) -> usize {
        self.patches.get(lanes)
    }

    /// Returns the number of patches that the last pass wrote for one batch of an active group.
    #[inline(always)]
    pub fn patches_of_active_batch(&self, group: usize, lanes: usize) -> usize {
        self.patches_of_active[group].get(lanes)
    }

    /// Returns the number of patches that the coming pass reads for one batch of a passive group.
    #[inline(always)]
    pub fn patches_of_passive_batch(&self, group: usize, lanes: usize) -> usize {
        self.patches_of_passive[group].get(lanes)
    }

    /// Returns the number of loads on a passive group's tape.
    pub(super) fn loads_of(&self, group: usize) -> usize {
        self.links_of_passive(group).map(Link::active_members).sum()
    }

    /// Returns the number that a passive group's first batch has among all passive batches.
    #[inline(always)]
    pub fn first_batch(&self, group: usize, lanes: usize) -> usize {
        self.first_batches[group].get(lanes)
    }

    pub fn passive_batches(&self, lanes: usize) -> usize {
        self.first_batch(self.passive().len(), lanes)
    }

    /// Lists the passive batches, each as its group and its number within that group.
    pub fn each_passive_batch(&self, lanes: usize) -> impl Iterator<Item = (usize, usize)> {
        self.passive()
            .iter()
            .enumerate()
            .flat_map(move |(number, group)| {
                (0..group.members.div_ceil(lanes)).map(move |batch| (number, batch))
            })
    }

    /// Lists the passive batch of each patch.
    pub fn batch_of_each_patch(&self, lanes: usize) -> impl Iterator<Item = usize> {
        self.links.iter().flat_map(move |link| {
            let batches = self.first_batch(link.passive(), lanes)
                ..self.first_batch(link.passive() + 1, lanes);
            std::iter::repeat_n(batches, link.active_members().div_ceil(lanes)).flatten()
        })
    }

    pub fn active(&self) -> &[HalfGroup] {
        &self.halves.active
    }

    pub fn passive(&self) -> &[HalfGroup] {
        &self.halves.passive
    }

    /// Lists each active group under each of its claims, with the key of that claim.
    pub(super) fn claimed_groups(&self) -> impl Iterator<Item = (&HalfGroup, &[u64])> {
        let groups = self.halves.claimed.iter();
        let groups = groups.map(|&active| &self.active()[active as usize]);
        groups.zip(self.halves.claims.chunks_exact(self.halves.words))
    }

    pub fn claim_of(&self, link: &Link) -> &[u64] {
        let words = self.halves.words;
        &self.halves.claims[link.claimed() * words..][..words]
    }

    /// Returns the number of the link's active group.
    pub fn active_of(&self, link: &Link) -> usize {
        self.halves.claimed[link.claimed()] as usize
    }

    /// Lists the keys of the link's active group.
    pub fn active_halves(&self, link: &Link) -> std::slice::ChunksExact<'_, u64> {
        let group = &self.active()[self.active_of(link)];
        group.keys.chunks_exact(self.halves.words)
    }

    pub fn passive_half(&self, group: usize, member: usize) -> &[u64] {
        let words = self.halves.words;
        &self.passive()[group].keys[member * words..][..words]
    }

    /// Returns an active group's links, in the order in which the last pass stored them.
    #[inline(always)]
    pub fn links_of_active(&self, group: usize) -> &[Link] {
        &self.links[self.links_of_active[group].clone()]
    }

    /// Lists a passive group's links, in the order in which the coming pass loads them.
    #[inline(always)]
    pub fn links_of_passive(&self, group: usize) -> impl Iterator<Item = &Link> + Clone {
        self.link_numbers_of_passive(group)
            .map(|number| &self.links[number])
    }

    /// Lists the numbers that the links of [`Self::links_of_passive`] have among all links.
    #[inline(always)]
    pub fn link_numbers_of_passive(&self, group: usize) -> impl Iterator<Item = usize> + Clone {
        self.links_of_passive[group]
            .iter()
            .map(|&number| number as usize)
    }

    /// Returns a checksum of the order of the states. It is the same in every release that lays the
    /// counts out alike, so that a checkpoint is never misread.
    pub fn checksum(&self) -> u64 {
        let mut checksum = crc32fast::Hasher::new();
        for group in self.active().iter().chain(self.passive()) {
            checksum.update(bytemuck::cast_slice(&group.keys));
        }
        for link in &self.links {
            let groups = [self.active_of(link) as u32, link.passive];
            checksum.update(bytemuck::cast_slice(self.claim_of(link)));
            checksum.update(bytemuck::cast_slice(&groups));
        }
        checksum.finalize().into()
    }
}

// All else in a frontier follows from its halves and its links.
impl PartialEq for Frontier {
    fn eq(&self, other: &Self) -> bool {
        self.halves == other.halves && self.links == other.links
    }
}

impl Eq for Frontier {}

// These few numbers tell nearly all frontiers apart, and take no time to hash.
impl Hash for Frontier {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.states, self.patches, self.links.len()).hash(hasher);
        self.passive().last().hash(hasher);
    }
}
