//! Guesses what a scan of rows would take, which is the time that a tree must beat.
//!
//! A first guess from the lengths of the rows says whether a tree is worth looking for at all. The
//! second is by the size model of the trees, so that the errors of the two mostly cancel.

use super::orders::{self, Direction};
use super::scope::SizeModel;
use crate::arith::Ring;
use crate::cover::explicit::ExplicitCover;
use crate::cover::{counter_values, has_many_counters};
use crate::engines::split::schemes;
use crate::engines::{Goal, Query};
use crate::model::{Instance, Shortcut};

// These times are in nanoseconds of one core.
/// `split` does the work of one sum of a tree in this long.
const NANOS_PER_SUM: f64 = 0.15;
/// It plans one move of one half of a state in this long.
const NANOS_PER_HALF: f64 = 200.0;
/// Listing the placements and finding a tree takes this long for each cell, and for each cell of
/// each tile that may lie on it.
const NANOS_TO_LOOK_PER_CELL: f64 = 3000.0;
const NANOS_TO_LOOK_PER_TILE_CELL: f64 = 200.0;
/// A tree is looked for only if the scan may take this many times as long as the look.
const LEAST_GAIN_OF_LOOK: f64 = 10.0;
/// On more cells than this, a tree is looked for only once the scan has been refused.
const MOST_CELLS_TO_LOOK: u128 = 1 << 21;
/// With one hole for each this many cells of its length, a board has too few to make a wall.
const LENGTH_PER_IDLE_HOLE: u64 = 8;
/// After this many heights of a tile, rows that are alike have the same plan.
const ROWS_TO_SETTLE: usize = 2;

/// Whether the board is a plain rectangle or cylinder, or nearly one. No cut of that is much
/// narrower than a row, and nor does one help if the tiles are a box of pieces. A counter or two
/// are not plain, since they break up the groups of `split`.
pub(super) fn is_made_for_rows(instance: &Instance) -> bool {
    let has_two_lines = instance.topology.is_torus() || instance.topology.is_twisted();
    let is_plain = !has_two_lines && instance.fold.is_none() && instance.rules.act_as_small_tiles();
    let suits_rows = is_plain && !instance.has_supply() && !instance.lattice().has_layers();
    is_nearly_full(instance) && (suits_rows || has_many_counters(instance))
}

fn is_nearly_full(instance: &Instance) -> bool {
    let board = &instance.board;
    let holes = board.volume() - board.free_cells();
    holes <= (board.rows().max(board.cols()) / LENGTH_PER_IDLE_HOLE).into()
}

/// Whether a scan of the rows as they lie may take far longer than the search for a tree.
pub(super) fn is_worth_a_look(instance: &Instance) -> bool {
    let cells = instance.board.free_cells();
    if cells > MOST_CELLS_TO_LOOK || is_made_for_rows(instance) {
        return false;
    }
    let tile_cells: f64 = instance.images().map(|(_, it)| it.area() as f64).sum();
    let look = cells as f64 * (NANOS_TO_LOOK_PER_CELL + NANOS_TO_LOOK_PER_TILE_CELL * tile_cells);
    most_nanos_of_scan(instance) > LEAST_GAIN_OF_LOOK * look
}

/// Guesses from the lengths of the rows how long a scan of them may take.
fn most_nanos_of_scan(instance: &Instance) -> f64 {
    // A state has a height in each column, and in as many more if the rows are joined.
    let heights = instance.rules.depth_of_states(instance.reach() as u64) as f64;
    let has_two_lines = instance.topology.wraps_rows || instance.topology.is_twisted();
    let lines = if has_two_lines { 2.0 } else { 1.0 };
    let counters = counter_values(instance);
    let sums_of = |cells: usize| cells as f64 * heights.powf(lines * cells as f64) * counters;

    let Some(free) = instance.board.pattern() else {
        // Of a rectangle only the first rows are planned, unless a fold makes each row differ.
        let per_state = if instance.fold_keeps_rows() {
            NANOS_PER_SUM
        } else {
            NANOS_PER_HALF
        };
        return instance.rows() as f64 * sums_of(instance.cols()) * per_state;
    };
    let cut = schemes::balanced_cut(instance);
    let mut nanos = 0.0;
    let mut rows_alike = 0;
    for row in 0..free.rows() {
        let runs = free.runs_in(row);
        let is_alike = row > 0 && runs.clone().eq(free.runs_in(row - 1));
        rows_alike = if is_alike { rows_alike + 1 } else { 0 };
        let cells: usize = runs.clone().map(|run| run.len()).sum();
        nanos += sums_of(cells) * NANOS_PER_SUM;
        if rows_alike <= ROWS_TO_SETTLE * instance.reach() || !instance.fold_keeps_rows() {
            let on_left: usize = runs.map(|run| run.end.min(cut) - run.start.min(cut)).sum();
            // A half also holds the cells across the cut that its tiles reach.
            let of_half = on_left.max(cells - on_left) + instance.reach();
            nanos += sums_of(of_half.min(cells)) * NANOS_PER_HALF;
        }
    }
    nanos
}

/// Guesses the time of the best scan of the instance, as it lies or on a slant.
pub(super) fn nanos_of_scan(query: Query, instance: &Instance, cover: &ExplicitCover) -> f64 {
    let mut directions = vec![[1, 0, 0]];
    if query.goal != Goal::Draw && instance.grants(Shortcut::Slant) {
        directions.extend([[1, 1, 0], [1, -1, 0]]);
    }
    // The limbs of an exact count grow as the scan goes, and each takes a lane of twice the width.
    let lanes = match query.ring {
        Ring::Modulo(_) => 1.0,
        Ring::Exact | Ring::Bound => 2.0 + cover.rough_bits_of_count() / 64.0,
    };
    let moves_per_half = (cover.options.len() as f64 / cover.items.cells as f64).sqrt();
    let model = SizeModel::of(cover);
    let nanos_along = |direction| {
        let work = ScanWork::along(direction, instance, model);
        work.states * lanes * NANOS_PER_SUM + work.halves * moves_per_half * NANOS_PER_HALF
    };
    (directions.into_iter().map(nanos_along)).fold(f64::INFINITY, f64::min)
}

/// What a scan by `split` meets, added up over its sites.
#[derive(Default)]
struct ScanWork {
    states: f64,
    /// The halves of states on the site's side of the cut, in the rows that must be planned.
    halves: f64,
}

impl ScanWork {
    fn along(direction: Direction, instance: &Instance, model: SizeModel) -> Self {
        let cover = model.cover;
        let [down, sideways, _] = direction;
        let row_of = |cell: u32| {
            let [row, stack, _] = cover.items.positions[cell as usize];
            row * down + stack * sideways
        };
        let col_of = |cell: u32| {
            let [row, stack, place] = cover.items.positions[cell as usize];
            (stack * down - row * sideways, place)
        };
        let order = orders::sweep(&cover.items, direction);
        let mut cols: Vec<_> = order.iter().copied().map(col_of).collect();
        let (_, &mut cut, _) = cols.select_nth_unstable(order.len() / 2);

        let mut work = Self::default();
        let mut frontier = Frontier::new(model);
        let mut last_row: &[u32] = &[];
        let mut rows_alike = 0;
        for row in order.chunk_by(|&one, &other| row_of(one) == row_of(other)) {
            let cols = |row: &[u32]| row.iter().copied().map(col_of).collect::<Vec<_>>();
            let is_alike = instance.fold_keeps_rows() && cols(row) == cols(last_row);
            rows_alike = if is_alike { rows_alike + 1 } else { 0 };
            last_row = row;
            for &cell in row {
                let side = usize::from(col_of(cell) >= cut);
                let side_of = |item| match cover.is_cell(item) {
                    true => usize::from(col_of(item) >= cut),
                    false => side,
                };
                frontier.pass(cell, side_of);
                work.states += frontier.bits.iter().sum::<f64>().exp2();
                // A plan is used again once the frontier has settled.
                if rows_alike <= ROWS_TO_SETTLE * instance.reach() {
                    work.halves +=
                        (frontier.bits[side] + frontier.bits[Frontier::BOTH_SIDES]).exp2();
                }
            }
        }
        work
    }
}

/// The items that the placements of a scan have taken so far.
struct Frontier<'a> {
    model: SizeModel<'a>,
    is_placed: Vec<bool>,
    /// For each item, this has its options so far, and the part of a state that it is in.
    items: Vec<(u32, usize)>,
    /// The bits of a state on the left of the cut, on the right and on both sides, and those of its
    /// weights.
    bits: [f64; 4],
}

impl<'a> Frontier<'a> {
    const BOTH_SIDES: usize = 2;
    const WEIGHTS: usize = 3;

    fn new(model: SizeModel<'a>) -> Self {
        Self {
            model,
            is_placed: vec![false; model.cover.options.len()],
            items: vec![(0, Self::BOTH_SIDES); model.cover.items.all.len()],
            bits: [0.0; 4],
        }
    }

    fn pass(&mut self, cell: u32, side_of: impl Fn(u32) -> usize) {
        let cover = self.model.cover;
        let bits = |item, takers| match cover.is_settled_by(item, takers) {
            true => 0.0,
            false => f64::from(self.model.bits(item, takers)),
        };
        for &option in &cover.takers[cell] {
            if std::mem::replace(&mut self.is_placed[option as usize], true) {
                continue;
            }
            for (item, _) in cover.uses(option) {
                let (takers, part) = &mut self.items[item as usize];
                if *takers == 0 && (item as usize) < cover.items.local {
                    *part = side_of(item);
                } else if cover.items.tallied == Some(item) {
                    *part = Self::WEIGHTS;
                }
                self.bits[*part] += bits(item, *takers + 1) - bits(item, *takers);
                *takers += 1;
            }
        }
    }
}
