//! The join of a scan from both ends: the count is the sum, over the states, of the ways to reach
//! each times the ways to finish from it.

use dashu_int::UBig;

use super::counts::Counts;
use super::products::{Subtotal, total};
use super::table::Table;
use crate::arith::vector::Vector;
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
    let subtotals = cpu.map_in_parallel(threads, frontier.passive().len(), |group| {
        let reversed_links = backward.frontier().links_of_active(group);
        let links = frontier.links_of_passive(group).zip(reversed_links);
        let patches: Vec<_> = links.flat_map(patch_pairs).collect();
        let mut subtotal = Subtotal::default();
        let mut ways_to_reach = Vec::new();
        let mut ways_to_finish = Vec::new();
        for patches in patches.chunks(PATCHES_AT_ONCE) {
            limits.control.check()?;
            ways_to_reach.clear();
            for plane in 0..forward.format().planes {
                for &(patch, _) in patches {
                    ways_to_reach.extend_from_slice(forward.block(patch, plane));
                }
            }
            ways_to_finish.clear();
            for plane in 0..backward.format().planes {
                for &(_, patch) in patches {
                    ways_to_finish.extend(transposed(backward.block(patch, plane)));
                }
            }
            let per_plane = patches.len() * LANES;
            subtotal.add_products(
                forward.format().arithmetic,
                ways_to_reach.chunks_exact(per_plane),
                ways_to_finish.chunks_exact(per_plane),
            );
        }
        Ok(subtotal)
    })?;
    Ok(total(&subtotals, [forward.format(), backward.format()]))
}

/// Pairs each patch of a link with the patch of the reversed link that has the same states.
fn patch_pairs<'a>((link, reversed): (&'a Link, &'a Link)) -> impl Iterator<Item = (usize, usize)> {
    (0..link.active_members().div_ceil(LANES)).flat_map(move |active| {
        (0..link.passive_members().div_ceil(LANES)).map(move |passive| {
            (
                link.patch(LANES, active, passive),
                reversed.patch(LANES, passive, active),
            )
        })
    })
}

fn transposed(block: &[Vector]) -> [Vector; LANES] {
    let block = &block[..LANES];
    std::array::from_fn(|row| Vector(std::array::from_fn(|lane| block[lane].0[row])))
}
