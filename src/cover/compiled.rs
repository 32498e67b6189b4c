//! Compiles an instance into layers. Here cells become bits, and placements become moves.

use smallvec::smallvec;

use super::counter::{Counter, most_to_count};
use super::keys::{ANY_LENGTH, Key, flip_bit, set_bits, words_for};
use super::layer::{Layer, Move};
use super::span::{CutSide, Span};
use super::walk::{SiteOrder, Walk};
use super::window::{Lines, MOST_COLS, MOST_ROWS, Window};
use crate::arith::Track;
use crate::error::{Error, Result};
use crate::model::{Instance, Placed, Placement};
use crate::run::{Limits, bytes_of};

/// A pass of `split` spans two rows, and looks ahead to a third.
const ROWS_SEEN_AHEAD: usize = 3;
/// With keys longer than this many words, one placement takes long enough to look at the clock.
const SLOW_KEY_WORDS: usize = 64;

/// What a DP sees of an instance. Layers are compiled when asked for, since a long board has
/// too many to hold.
pub(crate) struct Cover {
    instance: Instance,
    reach: usize,
    window: Window,
    /// By tile. They follow the window's lines in a key.
    counters: Vec<Option<Counter>>,
    order: SiteOrder,
}

/// A move that has yet to be filed under its site.
struct Found {
    /// Its site's place in the walk.
    position: usize,
    /// Where its bits start in a list of keys.
    offset: usize,
    made: Move,
}

impl Cover {
    /// For a scan of one whole row at a time.
    pub fn by_rows(instance: &Instance, order: SiteOrder) -> Result<Self> {
        check_size(instance, MOST_ROWS)?;
        Self::new(instance, 1, order)
    }

    /// For a scan of up to two rows of one side at a time.
    pub fn by_spans(instance: &Instance) -> Result<Self> {
        check_size(instance, MOST_ROWS)?;
        Self::new(instance, 2, SiteOrder::LeftToRight)
    }

    /// For a strip, of which only the first row is ever compiled, so that it may be of any length.
    pub fn of_strip(instance: &Instance) -> Result<Self> {
        check_size(instance, u64::MAX)?;
        Self::new(instance, 1, SiteOrder::LeftToRight)
    }

    fn new(instance: &Instance, layer_rows: usize, order: SiteOrder) -> Result<Self> {
        let lines = Lines::new(instance, layer_rows)?;
        let mut bits = lines.bits();
        let mut counters = Vec::new();
        for tile in &instance.tiles {
            let most = most_to_count(instance, tile);
            counters.push(most.map(|most| Counter::after(&mut bits, most)));
        }
        Ok(Self {
            instance: instance.clone(),
            reach: instance.reach(),
            window: Window::new(lines, words_for(bits)),
            counters,
            order,
        })
    }

    pub(super) fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The length of a key.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.window.words
    }

    pub fn rows(&self) -> usize {
        self.instance.rows()
    }

    pub fn sites_per_row(&self) -> usize {
        self.instance.cols()
    }

    /// The most rows that a move spans.
    pub fn reach(&self) -> usize {
        self.reach
    }

    pub fn track(&self) -> Track {
        self.instance.track
    }

    /// The state before any move.
    pub fn empty_key(&self) -> Key {
        smallvec![0; self.words()]
    }

    /// The bits that one side of a cut owns. Neither side owns those of the counters.
    pub fn side_bits(&self, cut: usize, side: CutSide) -> Key {
        self.window.side_bits(cut, side)
    }

    /// All bits but those of the counters.
    pub fn cell_bits(&self) -> Key {
        self.side_bits(self.instance.cols(), CutSide::Left)
    }

    /// Those bits of `key` that lie in the first row in which it has any.
    pub fn top_row_of(&self, key: &[u64]) -> Key {
        let row_of = |bit: usize| bit / self.instance.cols();
        let top = set_bits(key).next().map(row_of);
        let mut top_row = self.empty_key();
        for bit in set_bits(key).take_while(|&bit| Some(row_of(bit)) == top) {
            flip_bit(&mut top_row, bit);
        }
        top_row
    }

    /// Turns a key that has filled row `base` into a key for the row after.
    #[inline(always)]
    pub fn slide<const N: usize>(&self, key: &mut [u64], base: usize) {
        self.window.slide::<N>(key, base);
    }

    /// [`Self::slide`] for keys that lie side by side.
    pub fn slide_all(&self, keys: &mut [u64], base: usize) {
        for key in keys.chunks_exact_mut(self.words()) {
            self.slide::<ANY_LENGTH>(key, base);
        }
    }

    /// Whether a state between two rows is a finished tiling of the rows above.
    pub fn accepts(&self, key: &[u64]) -> bool {
        if self.window.has_covered_cell(key) {
            return false;
        }
        let mut supplies = self.counters.iter().zip(&self.instance.tiles);
        supplies.all(|(counter, tile)| {
            let used = counter.map_or(0, |counter| counter.read(key));
            used >= tile.supply.least
        })
    }

    /// All that the layers near a row depend on. Rows with equal signatures share their layers.
    pub fn signature(&self, row: usize) -> Key {
        const ANY_ROW: u64 = u64::MAX;

        let instance = &self.instance;
        let rows_that_matter = self.reach + self.window.lines.tail_rows + ROWS_SEEN_AHEAD;
        let rows_seen = rows_that_matter.min(instance.rows() - row);
        let meets_the_seam = instance.wrap_rows && row < self.reach;
        let is_unique = instance.fold.is_some() || meets_the_seam;
        let which_row = if is_unique { row as u64 } else { ANY_ROW };
        let mut signature: Key = smallvec![rows_seen as u64, which_row];
        if let Some(free) = instance.board.pattern() {
            for row in row..row + rows_seen {
                signature.extend_from_slice(free.row(row));
            }
        }
        signature
    }

    /// Whether a tile of one cell is plentiful enough that few states are dead ends.
    pub fn can_fill_any_gap(&self) -> bool {
        /// Up to this many single cells, most gaps still cannot be filled.
        const FEW_SINGLE_CELLS: u64 = 2;
        let mut tiles = self.instance.tiles.iter();
        tiles.any(|tile| tile.area() == 1 && tile.supply.most > FEW_SINGLE_CELLS)
    }

    /// About the most that the tiles within the first `rows` rows can weigh.
    pub fn most_weight_within(&self, rows: usize) -> usize {
        let weighty = self.instance.tiles.iter().filter(|tile| tile.weight > 0);
        let least_area = weighty.map(|tile| tile.area()).min().unwrap_or(1);
        let cells = rows * self.instance.cols();
        (cells as u128 / least_area) as usize
    }

    /// The tile and the cells of a move of the layer whose window starts at row `base`.
    pub fn placed(&self, layer: &Layer, number: usize, base: usize) -> Placed {
        let bits = layer.sets::<ANY_LENGTH>(number);
        Placed {
            tile: layer.moves()[number].tile as usize,
            cells: self.window.lines.cells(bits, base),
        }
    }

    pub fn row_layer(&self, row: usize, limits: &Limits) -> Result<Layer> {
        let walk = Walk::along_row(row, self.instance.cols(), self.order);
        self.compile(&walk, limits)
    }

    pub fn span_layer(&self, span: Span, limits: &Limits) -> Result<Layer> {
        let walk = Walk::towards_cut(span, self.instance.rows(), self.instance.cols());
        self.compile(&walk, limits)
    }

    /// Each open cell of the walk is a site. Each placement is a move of the first site it covers.
    fn compile(&self, walk: &Walk, limits: &Limits) -> Result<Layer> {
        let mut found = Vec::new();
        let mut keys = Vec::new();
        let mut reservation = limits.budget.reserve_nothing();
        for row in walk.rows_of_first_cells() {
            self.instance.placements(row, |placement| {
                let Some(position) = walk.first_meeting(placement.cells) else {
                    return Ok(());
                };
                let (made, bits) = self.as_move(&placement, walk.base());
                found.push(Found {
                    position,
                    offset: keys.len(),
                    made,
                });
                keys.extend_from_slice(&bits);
                if self.words() > SLOW_KEY_WORDS {
                    limits.control.check()?;
                }
                reservation.resize(bytes_of(&found) + bytes_of(&keys))
            })?;
        }
        found.sort_unstable_by_key(|found| (found.position, found.offset));

        let words = self.words();
        let sites = walk.cells().filter(|&cell| self.instance.is_open(cell));
        let mut layer = Layer::with_capacity(words, sites.count(), found.len(), &limits.budget)?;
        let mut unfiled = found.iter().peekable();
        for (position, cell) in walk.cells().enumerate() {
            if self.instance.is_open(cell) {
                layer.push_site(self.window.lines.bit(walk.base(), cell));
            }
            while let Some(next) = unfiled.next_if(|found| found.position == position) {
                // A cell is covered exactly once, so the bits that are set must all be clear.
                let bits = &keys[next.offset..][..words];
                layer.push_move(next.made, bits, bits);
            }
        }
        Ok(layer)
    }

    /// A placement as a move, and its bits while row `base` is the top of the window.
    fn as_move(&self, placement: &Placement, base: usize) -> (Move, Key) {
        let mut bits = self.empty_key();
        for &cell in placement.cells {
            flip_bit(&mut bits, self.window.lines.bit(base, cell));
        }
        let mut counter = self.counters[placement.tile];
        // A tile that may be used once is as good as one more cell, which is quicker to test.
        if let Some(bit) = counter.and_then(Counter::single_bit)
            && placement.copies == 1
        {
            flip_bit(&mut bits, bit);
            counter = None;
        }
        let made = Move {
            tile: placement.tile as u32,
            weight: self.instance.tiles[placement.tile].weight * placement.copies,
            copies: placement.copies,
            counter,
        };
        (made, bits)
    }
}

fn check_size(instance: &Instance, most_rows: u64) -> Result<()> {
    let rows = instance.board.rows();
    let cols = instance.board.cols();
    if cols <= MOST_COLS && rows <= most_rows {
        return Ok(());
    }
    Err(Error::size(format!(
        "{rows}x{cols} is past the limit: a scan takes at most {MOST_COLS} columns and 2^32 rows; \
         only a plain strip with unlimited tiles, on the default engine, may be longer"
    )))
}
