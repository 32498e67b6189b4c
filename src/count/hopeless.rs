//! Spots hopeless work early, from narrow strips of the board.
//!
//! Tiles that stay inside vertical strips never meet, so the board has about as many states as the product of the
//! strips', or more. Work is refused here only if that product is far past the budget.

use super::graph::Graph;
use super::layout::Layout;
use crate::grid::Board;
use crate::model::{Instance, Supply};
use crate::run::{Job, describe_bytes};
use crate::{Error, Result};

/// A forecast costs milliseconds, so it waits until there are this many states.
const MANY_STATES: usize = 1 << 18;
/// How far past the budget a forecast must be, since some of the states that it counts may be dead.
const MARGIN: f64 = 64.0;
const MOST_NODES: usize = 1 << 16;
const MOST_STRIPS: usize = 48;

/// Makes a forecast when a scan first grows large, and again whenever it has grown much larger.
#[derive(Default)]
pub(super) struct Lookout {
    cleared: usize,
}

impl Lookout {
    pub fn watch(&mut self, layout: &Layout, row: usize, states: usize, job: &Job) -> Result<()> {
        let size = states * layout.words.div_ceil(8);
        if size < MANY_STATES.max(4 * self.cleared) {
            return Ok(());
        }
        self.cleared = size;
        refuse_hopeless(&layout.instance, row, job)
    }
}

/// Fails if the rows from `row` on need far more memory than the budget.
pub(super) fn refuse_hopeless(instance: &Instance, row: usize, job: &Job) -> Result<()> {
    let widths = [3, 4, 5, 6, 8, 12, 20, 40, 80, 160]
        .into_iter()
        .take_while(|&width| 2 * width <= instance.cols());
    let mut digits: f64 = 0.0;
    for width in widths {
        let strips = instance.cols() / width;
        let sampled = if instance.board.pattern().is_some() {
            strips.min(MOST_STRIPS)
        } else {
            1
        };
        let mut states = Vec::new();
        for sample in 0..sampled {
            job.check()?;
            states.push(strip_states(
                instance,
                row,
                sample * strips / sampled * width,
                width,
                job,
            ));
        }
        let mean = states
            .iter()
            .map(|&(states, _)| (states as f64).log10())
            .sum::<f64>()
            / sampled as f64;
        digits = digits.max(mean * strips as f64);
        if states.iter().any(|&(_, is_capped)| is_capped) {
            break;
        }
    }
    let bytes = 4.0 * 10_f64.powf(digits);
    if bytes < MARGIN * job.options.memory_limit() as f64 {
        return Ok(());
    }
    let bytes = if bytes.is_finite() {
        describe_bytes(bytes)
    } else {
        format!("10^{digits:.0} bytes")
    };
    Err(job.too_big(&format!("10^{:.0} states, or {bytes}", digits.floor())))
}

/// The most states between two rows of one strip, and whether the strip outgrew the effort allowed.
fn strip_states(
    instance: &Instance,
    row: usize,
    left: usize,
    width: usize,
    job: &Job,
) -> (usize, bool) {
    let rows = (instance.rows() - row).min(4 * width + 8);
    let board = match instance.board.pattern() {
        Some(_) => instance.board.cropped(row..row + rows, left..left + width),
        None => Board::rectangle(rows as u64, width as u64),
    };
    let is_usable = |tile: &&crate::model::Tile| {
        tile.supply == Supply::ANY && tile.area() <= (rows * width) as u128
    };
    let tiles = instance.tiles.iter().filter(is_usable).cloned().collect();
    let strip = Instance {
        board,
        tiles,
        wrap_rows: false,
        wrap_cols: false,
        fold: None,
        track: instance.track,
    };
    let mut most = 1;
    let mut scan = || {
        let layout = Layout::new(&strip, 1)?;
        let mut keys = layout.empty_key().to_vec();
        for row in 0..rows.min(2 * layout.reach) {
            let is_small = |nodes: usize| nodes * layout.words.div_ceil(4) < MOST_NODES;
            let watch = |nodes, _| {
                if is_small(nodes) {
                    Ok(())
                } else {
                    Err(Error::size("enough"))
                }
            };
            let exits = Graph::build(&layout.row_sweep(row, job)?, &keys, watch)?.exits;
            most = most.max(exits.len());
            keys = exits.flat().to_vec();
            keys.chunks_exact_mut(layout.words)
                .for_each(|key| layout.advance::<0>(key, row));
        }
        Ok::<(), Error>(())
    };
    let is_capped = scan().is_err();
    (most, is_capped)
}
