//! Refuses hopeless work early, by counting the states of narrow vertical slices of the board.
//!
//! Tiles that stay inside different slices never meet, so the board has about as many states as the
//! product of the slices' states, or more. Work is refused here only if that product is far past
//! the budget.

use super::compiled::Cover;
use super::graph::Graph;
use super::walk::SiteOrder;
use crate::error::{Result, Shortage};
use crate::message::message;
use crate::model::{Instance, Supply, Tile};
use crate::runtime::{Limits, Scratch, describe_bytes};
use crate::setting::Setting;

/// Looking at the slices costs milliseconds, so the first look waits until a scan has this many
/// states.
const MANY_STATES: usize = 1 << 18;
/// Each further look waits until the scan has grown by this factor.
const GROWTH_BETWEEN_LOOKS: usize = 4;
/// A row is looked at before its time if it has this many times the cells of the scan's row.
const WIDENING_WORTH_A_LOOK: f64 = 1.5;
/// Keys longer than this are costly even to set up, so the look then comes before the scan.
const LONG_KEY_BITS: u128 = 1024;
/// The product must be this many times past the budget, since some of the states in it may be dead.
const MARGIN: f64 = 64.0;
/// No engine stores a state in less than a 32-bit residue.
const LEAST_BYTES_PER_STATE: f64 = 4.0;
/// A table that is larger than this would fit no disk, so its refusal does not advise one.
const BYTES_OF_LARGE_DISK: f64 = 1e14;
/// The widths of slice that are tried. Wider slices tell more and cost more, and large tiles need
/// wide ones to fit at all.
const SLICE_WIDTHS: [usize; 10] = [3, 4, 5, 6, 8, 12, 20, 40, 80, 160];
/// Once the number of states has more digits than this, no wider slice could change the verdict.
const DIGITS_PAST_DOUBT: f64 = 100.0;
/// The most slices of one width that are sampled, on a board whose slices differ.
const MOST_SLICES: usize = 48;
/// The most nodes that the graph of one row of one slice may have, if its keys are short.
const MOST_NODES: usize = 1 << 16;

/// Looks at the slices when a scan first grows large, and again whenever it has grown much larger.
#[derive(Clone, Default)]
pub(crate) struct GrowthWatch {
    /// The size of the scan at the last look.
    size_at_last_look: usize,
    has_looked_ahead: bool,
}

impl GrowthWatch {
    /// Fails if a scan that has this many states at `row` is found to be hopeless.
    pub fn check(
        &mut self,
        cover: &Cover,
        row: usize,
        states: usize,
        limits: &Limits,
    ) -> Result<()> {
        // A state with a long key counts once for each cache line.
        let size = states * cover.words().div_ceil(8);
        if size < MANY_STATES.max(GROWTH_BETWEEN_LOOKS * self.size_at_last_look) {
            return Ok(());
        }
        self.size_at_last_look = size;
        refuse_if_hopeless(cover.instance(), row, limits)?;
        self.look_ahead(cover.instance(), row, states as u64, limits)
    }

    /// Fails if a scan that has this many states at `row` is hopeless at a much wider row below.
    /// The states of a diamond or a slant grow so gently that it would take long to get there.
    pub fn look_ahead(
        &mut self,
        instance: &Instance,
        row: usize,
        states: u64,
        limits: &Limits,
    ) -> Result<()> {
        if states < MANY_STATES as u64 || std::mem::replace(&mut self.has_looked_ahead, true) {
            return Ok(());
        }
        let Some(free) = instance.board.pattern() else {
            return Ok(());
        };
        let cells_in = |row: usize| free.runs_in(row).map(|run| run.len()).sum::<usize>();
        let is_much_wider =
            |&ahead: &usize| cells_in(ahead) as f64 >= WIDENING_WORTH_A_LOOK * cells_in(row) as f64;
        // Of equally wide rows the first is taken, so that its slices have room below it.
        let widest = (row..free.rows()).rev().max_by_key(|&it| cells_in(it));
        match widest.filter(is_much_wider) {
            Some(widest) => refuse_if_hopeless(instance, widest, limits),
            None => Ok(()),
        }
    }
}

/// Fails if the board's keys are long and its scan is hopeless. Call it before making a cover.
pub(crate) fn refuse_if_wide_and_hopeless(instance: &Instance, limits: &Limits) -> Result<()> {
    let key_bits = instance.reach() as u128 * u128::from(instance.board.cols());
    if key_bits <= LONG_KEY_BITS {
        return Ok(());
    }
    refuse_if_hopeless(instance, 0, limits)
}

/// Fails if the rows from `row` on need far more memory than the budget.
fn refuse_if_hopeless(instance: &Instance, row: usize, limits: &Limits) -> Result<()> {
    // Under such a rule the tiles of two slices constrain each other, so the product is no bound.
    if instance.rules.keep_tiles_apart() {
        return Ok(());
    }
    // A fold may leave open only one cell of a row for each of its motions.
    let folded_by = instance.fold.as_ref().map_or(1, |fold| fold.order());
    let digits = digits_of_states(instance, row, limits)? / folded_by as f64;
    let bytes = LEAST_BYTES_PER_STATE * 10_f64.powf(digits);
    let on_disk = limits.scratch.as_ref().map_or(Ok(0), Scratch::free_bytes)?;
    if bytes < MARGIN * limits.budget.limit().max(on_disk) as f64 {
        return Ok(());
    }
    let size = if bytes.is_finite() {
        describe_bytes(bytes)
    } else {
        format!("10^{digits:.0} bytes")
    };
    let need = format!("10^{:.0} states, or {size}", digits.floor());
    let refusal = limits.budget.refusal_of(&need, bytes);
    Err(match limits.scratch {
        Some(_) => refusal.and(message!(
            "{} has only {} free",
            Setting::Scratch,
            describe_bytes(on_disk as f64)
        )),
        None if bytes < BYTES_OF_LARGE_DISK => refusal.for_want_of(Shortage::Table),
        None => refusal,
    })
}

/// Returns the decimal logarithm of the largest product of the slices' states, over the widths that
/// can be tried.
fn digits_of_states(instance: &Instance, row: usize, limits: &Limits) -> Result<f64> {
    let mut most_digits: f64 = 0.0;
    let [_, stacks, depth] = instance.board.sides().map(|side| side as usize);
    for width in SLICE_WIDTHS {
        // Slices lie so far apart that no leap links two.
        let pitch = width + instance.rules.longest_leap() as usize;
        // Where a stack has many cells, a slice takes no more of them than its width.
        let slices_deep = (depth / pitch).max(1);
        let slices = stacks / pitch * slices_deep;
        if slices < 2 {
            break;
        }
        let samples = if instance.is_uniform() {
            1
        } else {
            slices.min(MOST_SLICES)
        };
        let mut digits = 0.0;
        let mut was_cut_short = false;
        for sample in 0..samples {
            limits.control.check()?;
            let number = sample * slices / samples;
            let corner = [
                row,
                number / slices_deep * pitch,
                number % slices_deep * pitch,
            ];
            let census = Census::of(&slice(instance, corner, width), limits)?;
            digits += (census.most_states as f64).log10();
            was_cut_short |= !census.is_complete;
        }
        most_digits = most_digits.max(digits / samples as f64 * slices as f64);
        if was_cut_short || most_digits > DIGITS_PAST_DOUBT {
            break;
        }
    }
    Ok(most_digits)
}

/// Cuts one slice out of the board, with no wrapping and no rule but the leaps, and with the
/// unlimited tiles that it has room for.
fn slice(instance: &Instance, [top, left, front]: [usize; 3], width: usize) -> Instance {
    // The slice is long enough that its bottom edge does not thin out the rows that are scanned.
    let rows = (instance.rows() - top).min(4 * width + 8);
    let [.., depth] = instance.board.sides().map(|side| side as usize);
    let part = [
        top..top + rows,
        left..left + width,
        front..front + width.min(depth),
    ];
    let board = instance.board.cropped(part);
    let is_usable = |tile: &&Tile| tile.supply == Supply::ANY && tile.area() <= board.volume();
    let tiles = instance.tiles.iter().filter(is_usable).cloned().collect();
    let required = instance.required_within(&board, [top, left, front].map(|at| at as i128));
    let mut slice = Instance::plain(board, tiles).requiring(required);
    slice.rules = instance.rules.just_leaps();
    slice
}

/// The most states that a slice has between any two of its first rows.
struct Census {
    most_states: usize,
    /// Whether all those rows were scanned. It is false if the slice outgrew the effort allowed.
    is_complete: bool,
}

impl Census {
    fn of(slice: &Instance, limits: &Limits) -> Result<Self> {
        let mut census = Self {
            most_states: 1,
            is_complete: false,
        };
        match census.take(slice, limits) {
            Ok(()) => Ok(census),
            Err(error) if error.is_for_size() => Ok(census),
            Err(error) => Err(error),
        }
    }

    fn take(&mut self, slice: &Instance, limits: &Limits) -> Result<()> {
        let cover = Cover::by_rows(slice, SiteOrder::LeftToRight)?;
        let most_nodes = MOST_NODES / cover.words().div_ceil(4);
        let mut keys = cover.empty_key().to_vec();
        // After twice the height of a tile, most states have appeared.
        for row in 0..cover.rows().min(2 * cover.reach()) {
            let layer = cover.row_layer(row, limits)?;
            let Some(graph) = Graph::unroll_if_small(&layer, &keys, most_nodes, limits)? else {
                return Ok(());
            };
            self.most_states = self.most_states.max(graph.exits());
            keys = graph.exit_keys().to_vec();
            cover.slide_all(&mut keys, row);
        }
        self.is_complete = true;
        Ok(())
    }
}
