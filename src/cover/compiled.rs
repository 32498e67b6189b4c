//! An instance as a DP sees it: what its keys mean, and a layer for each stretch of the scan.

use smallvec::smallvec;

use super::anchor::{Anchors, Middles};
use super::compiler::Compiler;
use super::counter::{Counter, most_to_count};
use super::goal::Goal;
use super::keys::{ANY_LENGTH, Key, flip_bit, key_of, set_bits, union, words_for};
use super::layer::Layer;
use super::marks::{MarkBit, MarkPlanes};
use super::span::{CutSide, Span};
use super::walk::{Meeting, SiteOrder, Walk};
use super::window::{Lines, MOST_COLS, MOST_ROWS, Window};
use crate::arith::Track;
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::model::{Demand, Instance, Placed, Placement, Shortcut};
use crate::runtime::Limits;

/// A pass of `split` spans two rows, and looks ahead to a third.
const ROWS_SEEN_AHEAD: usize = 3;

/// What a DP sees of an instance. Layers are compiled when asked for, since a long board has
/// too many to hold.
pub(crate) struct Cover {
    instance: Instance,
    reach: usize,
    window: Window,
    /// By tile. They follow the window's lines in a key.
    counters: Vec<Option<Counter>>,
    /// If one tile is chosen, whether it has been. No side owns the bit.
    chosen_bit: Option<usize>,
    mark_planes: MarkPlanes,
    /// The bits that may be set many times.
    repeatable: Key,
    goal: Goal,
    order: SiteOrder,
    placing: Placing,
    /// With middle anchors.
    middles: Option<Middles>,
}

/// Which placements are the moves of a site, and how hard dead states are looked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placing {
    pub anchors: Anchors,
    /// How many more rows a half must be able to cover, after a pass, to be kept.
    pub foresight: usize,
    /// Whether to place no tile whose middle is below the line that halves the board.
    pub stops_halfway: bool,
    /// Whether the tiles that cross into the first row past the middle row or rows have one colour.
    pub plain_past_middle: bool,
}

impl Placing {
    /// Further rows than this find hardly a dead state more.
    pub const MOST_FORESIGHT: usize = 2;

    pub fn is_allowed_on(self, instance: &Instance) -> bool {
        let can_anchor = self.anchors == Anchors::First || instance.grants(Shortcut::MiddleAnchors);
        let can_foresee = self.foresight == 0 || instance.grants(Shortcut::Foresight);
        let can_stop = !self.stops_halfway
            || self.anchors == Anchors::Middle && instance.grants(Shortcut::Halfway);
        can_anchor && can_foresee && can_stop && self.foresight <= Self::MOST_FORESIGHT
    }
}

impl Cover {
    /// For a scan of one whole row at a time.
    pub fn by_rows(instance: &Instance, order: SiteOrder) -> Result<Self> {
        check_size(instance, MOST_ROWS)?;
        Self::new(instance, 1, order, Placing::default())
    }

    /// For a scan of up to two rows of one side at a time.
    pub fn by_spans(instance: &Instance, placing: Placing) -> Result<Self> {
        check_size(instance, MOST_ROWS)?;
        let mut cover = Self::new(instance, 2, SiteOrder::LeftToRight, placing)?;
        // The side that ends first has no stop for a mark with a cell on the other.
        let last_marks = cover.sliding_marks(instance.rows());
        let untested = cover.key_of_demanded(last_marks.iter());
        cover.goal.set = union(&cover.goal.set, &untested).collect();
        Ok(cover)
    }

    /// For a strip, of which only one row is ever compiled, so that it may be of any length.
    pub fn of_strip(instance: &Instance) -> Result<Self> {
        check_size(instance, u64::MAX)?;
        let order = SiteOrder::LeftToRight;
        if instance.rules.is_empty() {
            return Self::new(instance, 1, order, Placing::default());
        }
        Self::new(&instance.endless(), 1, order, Placing::default())
    }

    fn new(
        instance: &Instance,
        layer_rows: usize,
        order: SiteOrder,
        placing: Placing,
    ) -> Result<Self> {
        let middles = (placing.anchors == Anchors::Middle).then(|| Middles::of(instance));
        let mark_planes = MarkPlanes::new(instance)?;
        let lines = Lines::new(instance, layer_rows, middles, mark_planes.room)?;
        let mut bits = lines.bits();
        let mut counters = Vec::new();
        for tile in &instance.tiles {
            let most = most_to_count(instance, tile);
            counters.push(most.map(|most| Counter::after(&mut bits, most)));
        }
        let chosen_bit = instance.chooses_one.then_some(bits);
        let words = words_for(chosen_bit.map_or(bits, |bit| bit + 1));

        let lasting_marks = mark_planes.lasting(instance, lines);
        let lasting = || lasting_marks.iter().map(|one| one.bit);
        let repeatable = lines.bits_of_planes(|plane| mark_planes.is_repeatable(plane));
        Ok(Self {
            instance: instance.clone(),
            reach: instance.reach(),
            window: Window::new(lines, words),
            counters,
            chosen_bit,
            repeatable: key_of(repeatable.chain(lasting()), words),
            goal: Goal {
                clear: key_of(lines.bits_of_planes(|plane| plane == 0), words),
                set: key_of(lasting(), words),
            },
            mark_planes,
            order,
            placing,
            middles,
        })
    }

    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    pub(super) fn lines(&self) -> Lines {
        self.window.lines
    }

    pub(super) fn counter(&self, tile: usize) -> Option<Counter> {
        self.counters[tile]
    }

    /// Whether a key counts the copies of this tile.
    pub fn is_limited(&self, tile: usize) -> bool {
        self.counters[tile].is_some()
    }

    /// It is 0 unless the tile is limited.
    #[inline(always)]
    pub fn copies_used(&self, tile: usize, key: &[u64]) -> u64 {
        self.counters[tile].map_or(0, |counter| counter.read(key))
    }

    /// The bit of a cell, if a key has one when its window starts at row `base`.
    pub fn bit_of(&self, cell: Cell, base: usize) -> Option<usize> {
        let lines = self.lines();
        let is_in_window = lines.rows_in_window(base).contains(&cell.0);
        is_in_window.then(|| lines.bit(base, cell))
    }

    pub(super) fn chosen_bit(&self) -> Option<usize> {
        self.chosen_bit
    }

    pub(super) fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Those that a key has when its window starts at row `base`.
    pub(super) fn sliding_marks(&self, base: usize) -> Vec<MarkBit> {
        let lines = self.lines();
        let homes = lines.rows_with_lines(base);
        self.mark_planes.sliding(&self.instance, lines, base, homes)
    }

    pub(super) fn lasting_marks(&self) -> Vec<MarkBit> {
        self.mark_planes.lasting(&self.instance, self.lines())
    }

    /// Those of the marks that must be set at least once.
    fn key_of_demanded<'a>(&self, marks: impl Iterator<Item = &'a MarkBit>) -> Key {
        let demanded = marks.filter(|one| one.demand() == Demand::AtLeastOnce);
        key_of(demanded.map(|one| one.bit), self.words())
    }

    /// Whether a site may be left open, for a later tile to cover.
    pub(super) fn leaves_dents(&self) -> bool {
        self.middles.is_some()
    }

    /// The ways to make a placement. A tiling that a fold keeps has one colour for each orbit.
    pub(super) fn multiplicity_of(&self, placement: &Placement) -> u64 {
        let is_past_middle = |&(row, _): &Cell| row > self.rows() / 2;
        if self.placing.plain_past_middle && placement.cells.iter().any(is_past_middle) {
            return 1;
        }
        self.instance.tiles[placement.tile].multiplicity
    }

    /// When a walk places the tile that has these cells.
    pub(super) fn meeting(&self, walk: &Walk, cells: &[Cell]) -> Meeting {
        match self.middles {
            None => walk.first_meeting(cells),
            Some(middles) if self.placing.stops_halfway && middles.is_past_halfway(cells) => {
                Meeting::After
            }
            Some(middles) => walk.first_meeting(&[middles.anchor(cells, walk.cut())]),
        }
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

    /// The row that stands for every row of a strip. It is so far down that it has all the marks.
    pub fn steady_row(&self) -> usize {
        self.rows_of_marks()
    }

    /// The state of a strip that starts at [`Self::steady_row`]. What lies above asks for no mark.
    pub fn start_of_strip(&self) -> Key {
        let row = self.steady_row();
        let marks = self.sliding_marks(row);
        self.key_of_demanded(marks.iter().filter(|one| one.mark.cells[0].0 < row))
    }

    /// More than the rows that a sliding mark spans with its home, or 0 if there are none.
    fn rows_of_marks(&self) -> usize {
        match self.mark_planes.room.rows_to_home {
            0 => 0,
            rows_to_home => self.reach + rows_to_home,
        }
    }

    /// Whether a finished tiling is anything but the state before any move.
    pub fn has_marks(&self) -> bool {
        !self.instance.rules.is_empty()
    }

    /// Whether a half has no room for a claim on it.
    #[inline(always)]
    pub fn collide(&self, half: &[u64], claim: &[u64]) -> bool {
        let shared = half.iter().zip(claim).map(|(half, claim)| half & claim);
        let mut words = shared.zip(&self.repeatable[..]);
        words.any(|(shared, repeatable)| shared & !repeatable != 0)
    }

    /// The bits that one side of a cut owns. Neither side owns those of the counters.
    pub fn side_bits(&self, cut: usize, side: CutSide) -> Key {
        self.window.side_bits(cut, side)
    }

    /// All bits but those of the counters.
    pub fn profile_bits(&self) -> Key {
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

    /// All that the layers near a row depend on. Rows with equal signatures share their layers.
    pub fn signature(&self, row: usize) -> Key {
        const ANY_ROW: u64 = u64::MAX;

        let instance = &self.instance;
        let lines = self.window.lines;
        let rows_ahead = self.reach + lines.tail_rows + ROWS_SEEN_AHEAD + self.placing.foresight;
        let rows_of_marks = self.rows_of_marks();
        let end = row.saturating_add(rows_ahead + rows_of_marks);
        let rows_seen = lines.rows_from(row.saturating_sub(rows_of_marks), end);
        let meets_the_seam = instance.topology.wraps_rows && row < self.reach;
        let is_near_halfway = row + ROWS_SEEN_AHEAD > instance.rows() / 2;
        let ends_halfway = self.placing.stops_halfway || self.placing.plain_past_middle;
        let meets_the_stop = ends_halfway && is_near_halfway;
        let rows_differ = instance.fold.is_some() || !instance.laid.is_empty();
        let is_unique = rows_differ || meets_the_seam || meets_the_stop;
        let which_row = if is_unique { row as u64 } else { ANY_ROW };
        let phase = row % instance.topology.twist.period();
        let rows_above = row - rows_seen.start;
        let mut signature: Key =
            [rows_above, rows_seen.len(), phase].map(|rows| rows as u64)[..].into();
        signature.push(which_row);
        if let Some(free) = instance.board.pattern() {
            for row in rows_seen {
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

    /// The bits of the longest count that there could be.
    pub fn most_bits_of_count(&self) -> f64 {
        self.instance.most_bits_of_count()
    }

    /// The tile and the cells of a move of the layer whose window starts at row `base`, if it
    /// places one.
    pub fn placed(&self, layer: &Layer, number: usize, base: usize) -> Option<Placed> {
        let bits = layer.sets::<ANY_LENGTH>(number);
        Some(Placed {
            tile: layer.moves()[number].tile()?,
            cells: self.window.lines.cells(bits, base),
        })
    }

    pub fn row_layer(&self, row: usize, limits: &Limits) -> Result<Layer> {
        let walk = Walk::along_row(row, self.instance.cols(), self.order);
        Compiler::new(self, &walk, limits)?.layer()
    }

    pub fn span_layer(&self, span: Span, limits: &Limits) -> Result<Layer> {
        let walk = Walk::towards_cut(span, self.instance.rows(), self.instance.cols());
        let compiler = Compiler::new(self, &walk, limits)?;
        let layer = compiler.layer()?;
        if !self.leaves_dents() && self.placing.foresight == 0 {
            return Ok(layer);
        }
        // A half is tried on the layer of its next row, which is the first row of its foresight.
        layer.with_outlook(compiler.outlook(self.placing.foresight.saturating_sub(1))?)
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
