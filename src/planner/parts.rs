//! Short and narrow parts of a board, which can be planned where the whole cannot.

use crate::model::Instance;

/// Each narrow part is this many times as wide as the last, or one cell wider if that is more.
const WIDENING: f64 = 1.15;

/// The axes along which a board may have any length.
fn axes(instance: &Instance) -> std::ops::Range<usize> {
    if instance.lattice().has_layers() {
        0..3
    } else {
        0..2
    }
}

pub(super) fn long_axis(instance: &Instance) -> usize {
    let sides = instance.board.sides();
    axes(instance).max_by_key(|&axis| sides[axis]).unwrap_or(0)
}

pub(super) fn length(instance: &Instance) -> u64 {
    instance.board.sides()[long_axis(instance)]
}

fn axes_across(instance: &Instance) -> impl Iterator<Item = usize> {
    axes(instance).filter(|&axis| axis != long_axis(instance))
}

pub(super) fn cross_section(instance: &Instance) -> f64 {
    let sides = instance.board.sides();
    axes_across(instance)
        .map(|axis| sides[axis] as f64)
        .product()
}

/// The sides of ever wider parts of the board, from one cell across up to the whole.
pub(super) fn narrow_sides(instance: &Instance) -> impl Iterator<Item = [u64; 3]> {
    let whole = instance.board.sides();
    let mut narrowest = whole;
    axes_across(instance).for_each(|axis| narrowest[axis] = 1);
    std::iter::successors(Some(narrowest), move |&(mut sides)| {
        let short_axes = axes_across(instance).filter(|&axis| sides[axis] < whole[axis]);
        let axis = short_axes.min_by_key(|&axis| sides[axis])?;
        let widened = (sides[axis] as f64 * WIDENING) as u64;
        sides[axis] = widened.clamp(sides[axis] + 1, whole[axis]);
        Some(sides)
    })
}
