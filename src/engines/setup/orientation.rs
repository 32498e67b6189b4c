//! Which way to scan a board. A guess is enough, since every way gives the same count.

use crate::cover::MOST_COLS;
use crate::grid::{Bitboard, Symmetry, flood, running_sums};
use crate::model::{Instance, Shape, Twist};

/// The turns and flips that make a scan go down, leftwards, rightwards and up. On a tie, the
/// earlier is taken.
const ORIENTATIONS: [Symmetry; 4] = [
    Symmetry::IDENTITY,
    Symmetry::ANTI_TRANSPOSE,
    Symmetry::TRANSPOSE,
    Symmetry::HALF_TURN,
];

/// A column's part of a state is roughly a height up to the reach, but neighbours are far from
/// independent. So the states grow with each column by about this power of the reach.
const POWER_OF_REACH: f64 = 0.6;
/// This is added to the reach, so that width still costs a little when no tile spans two rows.
const LEAST_REACH: f64 = 0.05;
/// The cost of the first line, where that of the last is one more.
const COST_OF_FIRST_LINE: f64 = 0.2;
/// Work is compared in steps of about 2%, so that noise does not decide.
const STEPS_PER_E_FOLD: f64 = 50.0;

/// The orientation that promises least work, and the best that scans in another direction.
pub(crate) fn best_two(instance: &Instance) -> [Symmetry; 2] {
    let ranked = if instance.lattice().is_drawn_as_stored() {
        ranked_on_squares(instance)
    } else {
        ranked_by_images(instance)
    };
    [ranked[0], ranked[1]]
}

/// Gives one orientation for each direction of the lattice, best first, by a look at each image of
/// the board.
fn ranked_by_images(instance: &Instance) -> Vec<Symmetry> {
    let board = &instance.board;
    let mut motions: Vec<_> = board
        .symmetries()
        .map(|symmetry| board.motion(symmetry))
        .collect();
    // Fewer tiles cross the cut if stacks are shallow, and keys are shorter if they are few.
    motions.sort_by_key(|motion| (motion.sides[2], motion.sides[1]));
    let mut directions: Vec<Symmetry> = Vec::new();
    for symmetry in motions.iter().map(|motion| motion.symmetry) {
        if !directions
            .iter()
            .any(|known| known.has_same_top_as(symmetry))
        {
            directions.push(symmetry);
        }
    }
    directions.sort_by_cached_key(|&symmetry| cost_of_image(instance, symmetry));
    directions
}

fn cost_of_image(instance: &Instance, symmetry: Symmetry) -> AxisCost {
    let motion = instance.board.motion(symmetry);
    let cols = motion.sides[1].saturating_mul(motion.sides[2]);
    let crossings = instance.board.cells_in_rows_of_image(&motion);
    let crossings = crossings.unwrap_or_else(|| vec![cols]);
    let heights = instance
        .images()
        .map(|(_, image)| image.0.motion(symmetry).sides[0]);
    let axis = ScanAxis {
        crossings: &crossings,
        width: cols,
        reach: instance.rules.depth_of_states(heights.max().unwrap_or(1)),
        wraps: false,
    };
    axis.cost(crossings.iter())
}

/// Squares have neighbours straight down and across, so their crossings are known more closely.
fn ranked_on_squares(instance: &Instance) -> Vec<Symmetry> {
    let crossings = Crossings::of(instance);
    let turned_rules = instance.rules.transformed(Symmetry::TRANSPOSE);
    let vertical = ScanAxis {
        crossings: &crossings.by_row,
        width: instance.board.cols(),
        reach: instance
            .rules
            .depth_of_states(longest(instance, Shape::rows)),
        wraps: instance.topology.wraps_rows || instance.topology.twist != Twist::None,
    };
    let horizontal = ScanAxis {
        crossings: &crossings.by_col,
        width: instance.board.rows(),
        reach: turned_rules.depth_of_states(longest(instance, Shape::cols)),
        wraps: instance.topology.wraps_cols || instance.topology.twist != Twist::None,
    };
    let costs = [
        vertical.cost(vertical.crossings.iter()),
        horizontal.cost(horizontal.crossings.iter().rev()),
        horizontal.cost(horizontal.crossings.iter()),
        vertical.cost(vertical.crossings.iter().rev()),
    ];
    let mut order = [0, 1, 2, 3];
    order.sort_by_key(|&index| costs[index]);
    order.map(|index| ORIENTATIONS[index]).into()
}

fn longest(instance: &Instance, side: fn(&Shape) -> u64) -> u64 {
    let sides = instance.images().map(|(_, image)| side(image));
    sides.max().unwrap_or(1)
}

/// For the line after each row, and after each column, the places where a tile could cross it.
/// On a rectangle one line stands for all.
struct Crossings {
    by_row: Vec<u64>,
    by_col: Vec<u64>,
}

impl Crossings {
    fn of(instance: &Instance) -> Self {
        let Some(free) = instance.board.pattern() else {
            return Self {
                by_row: vec![instance.board.cols()],
                by_col: vec![instance.board.rows()],
            };
        };
        // A tile with gaps may cross from any cell.
        let mut drawings = instance.images().filter_map(|(_, image)| image.0.pattern());
        let can_jump = drawings.any(has_gaps);
        let mut by_row = vec![0; free.rows()];
        // Each run adds one where its crossings begin, and takes one off where they end.
        let mut changes = vec![0_i64; free.cols() + 1];
        for (row, crossings) in by_row.iter_mut().enumerate() {
            let below = (row + 1 < free.rows()).then(|| free.row(row + 1));
            for (index, word) in free.row(row).iter().enumerate() {
                let open_below = below.map_or(0, |below| below[index]);
                let crossed = if can_jump { *word } else { word & open_below };
                *crossings += u64::from(crossed.count_ones());
            }
            for run in free.runs_in(row) {
                changes[run.start] += 1;
                changes[run.end - usize::from(!can_jump)] -= 1;
            }
        }
        let by_col = running_sums(&changes[..free.cols()]);
        Self { by_row, by_col }
    }
}

fn has_gaps(cells: &Bitboard) -> bool {
    let first: Vec<_> = cells.cells().take(1).collect();
    flood::reach(cells, &first) != *cells
}

/// A board as a scan along one of its axes meets it.
struct ScanAxis<'a> {
    crossings: &'a [u64],
    width: u64,
    /// The longest that a tile is along the axis, or more under a rule.
    reach: u64,
    /// Whether a state has two lines in it, as with a twist it has along either axis.
    wraps: bool,
}

/// The cost of scanning along an axis. Its fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AxisCost {
    is_too_wide: bool,
    /// The logarithm of the work, rounded.
    work: i128,
}

impl ScanAxis<'_> {
    /// Gives the cost of a scan that meets the lines' crossings in this order.
    fn cost<'a>(&self, lines: impl Iterator<Item = &'a u64>) -> AxisCost {
        let mut log_states_per_crossing = POWER_OF_REACH * (self.reach as f64 + LEAST_REACH).ln();
        // A scan that wraps must remember its first line too.
        if self.wraps {
            log_states_per_crossing *= 2.0;
        }
        // States are taken relative to the worst line's, so that they cannot overflow.
        let most = self.crossings.iter().copied().max().unwrap_or(0);
        let mut relative_work = 0.0;
        for (line, &places) in lines.enumerate() {
            // Counts lengthen as the scan goes on, so a wide line costs less when it comes early.
            let per_state = COST_OF_FIRST_LINE + line as f64 / self.crossings.len() as f64;
            let states = (-log_states_per_crossing * (most - places) as f64).exp();
            relative_work += per_state * states;
        }
        let log_work = log_states_per_crossing * most as f64 + f64::ln(relative_work);
        AxisCost {
            is_too_wide: self.width > MOST_COLS,
            work: (log_work * STEPS_PER_E_FOLD) as i128,
        }
    }
}
