//! Where each state of a frontier lies, in a set of states or in a table of floats.
//!
//! The patches that one batch writes follow each other, so each thread has a slice to itself.
//! Within a patch, the states of one active half follow each other.

use crate::engines::split::plan::{Frontier, Link};
use crate::engines::split::replay::State;

/// The side of a patch. A vector has this many floats, and a byte this many bits.
pub(super) const LANES: usize = 8;
pub(super) const STATES_PER_PATCH: usize = LANES * LANES;

/// Gives the position of the link's patch for one batch of each of its groups.
#[inline]
fn patch_at(frontier: &Frontier, link: &Link, active_batch: usize, passive_batch: usize) -> usize {
    let group = frontier.active_of(link);
    let of_group = frontier.links_of_active(group)[0].patch(LANES, 0, 0);
    let of_earlier_links = link.patch(LANES, 0, 0) - of_group;
    let within_batch = of_earlier_links / link.active_members().div_ceil(LANES) + passive_batch;
    of_group + active_batch * frontier.patches_of_active_batch(group, LANES) + within_batch
}

pub(super) fn position_of(state: State, frontier: &Frontier) -> usize {
    let State {
        link,
        active,
        passive,
    } = state;
    let patch = patch_at(frontier, link, active / LANES, passive / LANES);
    patch * STATES_PER_PATCH + active % LANES * LANES + passive % LANES
}

/// Lists the patches that a batch of a passive group loads, each with its number of loads.
#[inline]
pub(super) fn patches_loaded(
    before: &Frontier,
    group: usize,
    batch: usize,
) -> impl Iterator<Item = (usize, usize)> {
    before.links_of_passive(group).flat_map(move |link| {
        let first = patch_at(before, link, 0, batch);
        let stride = before.patches_of_active_batch(before.active_of(link), LANES);
        let sizes = sizes_of_batches(link.active_members()).enumerate();
        sizes.map(move |(number, loads)| (first + number * stride, loads))
    })
}

/// Lists the number of stores to each patch that a batch of this group writes.
#[inline]
pub(super) fn stores_per_patch(after: &Frontier, group: usize) -> impl Iterator<Item = usize> {
    let links = after.links_of_active(group).iter();
    links.flat_map(|link| sizes_of_batches(link.passive_members()))
}

#[inline]
fn sizes_of_batches(members: usize) -> impl Iterator<Item = usize> {
    (0..members.div_ceil(LANES)).map(move |batch| LANES.min(members - batch * LANES))
}
