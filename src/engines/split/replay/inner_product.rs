//! The join of a scan from both ends: the count is the sum, over the states, of the ways to reach
//! each times the ways to finish from it.

use dashu_int::UBig;
use fearless_simd::Simd;

use super::counts::Counts;
use super::products::{Subtotal, total};
use super::table::Table;
use crate::arith::vector::{Vector, transpose};
use crate::engines::split::plan::Link;
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

/// Only limbs gain by a scan from both ends, and their lanes are wide.
const LANES: usize = 8;
/// Fewer patches than this are not worth waking a thread for.
const PATCHES_PER_THREAD: usize = 1000;
/// This many patches are multiplied at a time, which is enough to hide the cost of a long sum, and
/// few enough to stay in the cache.
const PATCHES_AT_ONCE: usize = 16;
/// A patch is prefetched this many before its turn.
const PREFETCH_DISTANCE: usize = 4;

/// Returns the sum, over the states, of the product of their counts in the two tables. The frontier
/// of `backward` must be the reverse of that of `forward`.
pub(crate) fn inner_product(
    forward: &Table,
    backward: &Table,
    cpu: &Cpu,
    limits: &Limits,
) -> Result<UBig> {
    let frontier = forward.frontier();
    let threads = cpu.threads_for(frontier.patches(LANES) / PATCHES_PER_THREAD);
    let batches = frontier.each_passive_batch(LANES).collect::<Vec<_>>();
    let subtotals = cpu.map_in_parallel(threads, batches.len(), |task| {
        limits.control.check()?;
        let (group, batch) = batches[task];
        let reversed_links = backward.frontier().links_of_active(group);
        let links = frontier.links_of_passive(group).zip(reversed_links);
        let pairs: Vec<_> = links.flat_map(|links| patch_pairs(links, batch)).collect();
        Ok(fearless_simd::dispatch!(cpu.simd(), simd => multiply(simd, forward, backward, &pairs)))
    })?;
    Ok(total(&subtotals, [forward.format(), backward.format()]))
}

/// Pairs each patch of one passive batch of a link with the patch of the reversed link that has the
/// same states.
fn patch_pairs<'a>(
    (link, reversed): (&'a Link, &'a Link),
    passive: usize,
) -> impl Iterator<Item = (usize, usize)> {
    (0..link.active_members().div_ceil(LANES)).map(move |active| {
        (
            link.patch(LANES, active, passive),
            reversed.patch(LANES, passive, active),
        )
    })
}

/// Sums the products of the counts in each pair of patches.
#[inline(always)]
fn multiply<S: Simd>(
    simd: S,
    forward: &Table,
    backward: &Table,
    pairs: &[(usize, usize)],
) -> Subtotal {
    let room = |table: &Table| vec![[Vector::ZERO; LANES]; table.format().planes * PATCHES_AT_ONCE];
    let mut ways_to_reach = room(forward);
    let mut ways_to_finish = room(backward);
    let mut subtotal = Subtotal::default();
    let mut coming = pairs.iter().skip(PREFETCH_DISTANCE);
    for pairs in pairs.chunks(PATCHES_AT_ONCE) {
        for (place, &(of_forward, of_backward)) in pairs.iter().enumerate() {
            if let Some(&(of_forward, of_backward)) = coming.next() {
                forward.prefetch(of_forward);
                backward.prefetch(of_backward);
            }
            for (plane, blocks) in ways_to_reach.chunks_mut(PATCHES_AT_ONCE).enumerate() {
                blocks[place].copy_from_slice(forward.block(of_forward, plane));
            }
            for (plane, blocks) in ways_to_finish.chunks_mut(PATCHES_AT_ONCE).enumerate() {
                let rows = backward.block(of_backward, plane).first_chunk::<LANES>();
                let rows = rows.expect("limbs have wide lanes").each_ref();
                transpose(simd, rows, &mut blocks[place]);
            }
        }
        subtotal.add_products(
            forward.format().arithmetic,
            planes_of(&ways_to_reach, pairs.len()),
            planes_of(&ways_to_finish, pairs.len()),
        );
    }
    subtotal
}

/// Lists the vectors of the first few patches in each plane.
fn planes_of(
    blocks: &[[Vector; LANES]],
    patches: usize,
) -> impl Iterator<Item = &[Vector]> + Clone {
    let planes = blocks.chunks(PATCHES_AT_ONCE);
    planes.map(move |plane| plane[..patches].as_flattened())
}
