//! Which way to scan a board. A guess is enough: every way gives the same count.

use super::layout::MAX_COLS;
use crate::grid::{Symmetry, flood};
use crate::model::{Instance, Shape};

/// The turn or flip after which a scan promises least work, and the next best, for checking. Each is its own inverse.
pub(crate) fn views(instance: &Instance) -> [Symmetry; 2] {
    let (board, [across, along]) = (&instance.board, crossings(instance));
    let [down, up] = costs(
        instance,
        &across,
        board.cols(),
        Shape::rows,
        instance.wrap_rows,
    );
    let [right, left] = costs(
        instance,
        &along,
        board.rows(),
        Shape::cols,
        instance.wrap_cols,
    );
    let mut views = [
        (down, Symmetry::IDENTITY),
        (left, Symmetry::ANTI_TRANSPOSE),
        (right, Symmetry::TRANSPOSE),
        (up, Symmetry::HALF_TURN),
    ];
    views.sort_by_key(|&(cost, _)| cost);
    [views[0].1, views[1].1]
}

/// For each line between two rows, and then between two columns, the places where a tile could cross it.
fn crossings(instance: &Instance) -> [Vec<u64>; 2] {
    let Some(free) = instance.board.pattern() else {
        return [vec![instance.board.cols()], vec![instance.board.rows()]];
    };
    let (mut across, mut along) = (vec![0; free.rows()], vec![0; free.cols()]);
    // A tile with gaps may cross from any cell.
    let has_gaps = instance
        .images()
        .filter_map(|(_, image)| image.0.pattern())
        .any(|cells| {
            let first: Vec<_> = cells.cells().take(1).collect();
            flood::reach(cells, &first) != *cells
        });
    for (row, col) in free.cells() {
        across[row] += u64::from(has_gaps || free.contains((row + 1, col)));
        along[col] += u64::from(has_gaps || free.contains((row, col + 1)));
    }
    [across, along]
}

/// Whether the width is past the limit, and a rounded logarithm of the work, scanning forwards and backwards.
fn costs(
    instance: &Instance,
    crossings: &[u64],
    width: u64,
    height: fn(&Shape) -> u64,
    wraps: bool,
) -> [(bool, i128); 2] {
    // A column's part of the frontier is roughly a height, and a scan that wraps must remember its first row too.
    let reach = instance
        .images()
        .map(|(_, image)| height(image))
        .max()
        .unwrap_or(1);
    let per_column = 0.6 * (reach as f64 + 0.05).ln() * if wraps { 2.0 } else { 1.0 };
    let most = crossings.iter().copied().max().unwrap_or(0);
    // Counts lengthen as the scan goes on, so wide rows cost less when they come early.
    let work = |lines: &mut dyn Iterator<Item = &u64>| {
        let lateness = (0..).map(|line| 0.2 + f64::from(line) / crossings.len() as f64);
        lines
            .zip(lateness)
            .map(|(&places, late)| late * (-per_column * (most - places) as f64).exp())
            .sum::<f64>()
    };
    let sums = [
        work(&mut crossings.iter()),
        work(&mut crossings.iter().rev()),
    ];
    sums.map(|sum| {
        (
            width > MAX_COLS,
            ((per_column * most as f64 + sum.ln()) * 50.0) as i128,
        )
    })
}
