//! Hands out the plan of each pass, and keeps those that it has room for.
//!
//! Where rows are alike, frontiers soon recur, and then so do passes. A pass that was not kept is
//! planned again when it is next needed.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::draft::Draft;
use super::frontier::Frontier;
use super::pass::Pass;
use super::scheme::Scheme;
use crate::cover::{ANY_LENGTH, Cover, GrowthWatch, Key, KeySet, Layer, Span};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits};

/// Until the size of the table is known, what is kept may take this fraction of the budget.
const SHARE_OF_BUDGET: u64 = 6;
/// Once it is known, what is kept may take this fraction of the rest. Planning needs room too.
const SHARE_OF_REST: u64 = 2;

/// All that a span's layer depends on, wherever on the board it is.
#[derive(PartialEq, Eq, Hash)]
struct LayerName {
    span_within_window: Span,
    signature: Key,
}

/// All that a pass depends on.
#[derive(PartialEq, Eq, Hash)]
struct PassName {
    /// The address of a frontier that the planner keeps, which is quicker to hash than it is.
    before: usize,
    layer: LayerName,
    /// These decide the landings.
    rows_of_next_pass: usize,
}

pub(crate) struct Planner {
    cover: Cover,
    scheme: Scheme,
    cpu: Arc<Cpu>,
    start: Arc<Frontier>,
    frontiers: HashSet<Arc<Frontier>>,
    passes: HashMap<PassName, Arc<Pass>>,
    layers: HashMap<LayerName, Arc<Layer>>,
    /// What those three keep.
    kept_bytes: u64,
    table_bytes: Option<u64>,
    watch: GrowthWatch,
}

impl Planner {
    pub fn new(cover: Cover, scheme: Scheme, cpu: Arc<Cpu>, budget: &Budget) -> Result<Self> {
        let start = Arc::new(Frontier::start(cover.words(), budget)?);
        Ok(Self {
            cover,
            scheme,
            cpu,
            frontiers: [start.clone()].into(),
            start,
            passes: HashMap::new(),
            layers: HashMap::new(),
            kept_bytes: 0,
            table_bytes: None,
            watch: GrowthWatch::default(),
        })
    }

    pub fn cover(&self) -> &Cover {
        &self.cover
    }

    pub fn into_cover(self) -> Cover {
        self.cover
    }

    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    pub fn start(&self) -> Arc<Frontier> {
        self.start.clone()
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> + use<> {
        self.scheme.spans(self.cover.rows())
    }

    pub fn kept_bytes(&self) -> u64 {
        self.kept_bytes
    }

    /// Says what the counts will take, so that more plans can be kept beside them.
    pub fn expect_table_of(&mut self, bytes: u64) {
        self.table_bytes = Some(bytes);
    }

    pub fn layer(&mut self, span: Span, limits: &Limits) -> Result<Arc<Layer>> {
        let name = self.layer_name(span);
        if let Some(layer) = self.layers.get(&name) {
            return Ok(layer.clone());
        }
        let layer = Arc::new(self.cover.span_layer(span, limits)?);
        if self.has_room_to_keep(layer.bytes(), &limits.budget) {
            self.kept_bytes += layer.bytes();
            self.layers.insert(name, layer.clone());
        }
        Ok(layer)
    }

    /// The pass that scans `span` from the frontier `before`.
    pub fn pass(
        &mut self,
        span: Span,
        before: &Arc<Frontier>,
        limits: &Limits,
    ) -> Result<Arc<Pass>> {
        let next_span = self.scheme.span_after(span.done_after());
        let name = PassName {
            before: Arc::as_ptr(before) as usize,
            layer: self.layer_name(span),
            rows_of_next_pass: next_span.rows,
        };
        if let Some(pass) = self.passes.get(&name) {
            return Ok(pass.clone());
        }
        let pass = Arc::new(self.plan(span, next_span, before, limits)?);
        // The address of a frontier that is not kept could come to be another's.
        if self.keeps(before) && self.has_room_to_keep(pass.bytes(), &limits.budget) {
            self.kept_bytes += pass.bytes();
            self.frontiers.insert(pass.after.clone());
            self.passes.insert(name, pass.clone());
        }
        Ok(pass)
    }

    fn plan(
        &mut self,
        span: Span,
        next_span: Span,
        before: &Frontier,
        limits: &Limits,
    ) -> Result<Pass> {
        // A span of no rows, which only loads, has nothing to look ahead to.
        let next_on_same_side = Span {
            done: span.done_after(),
            rows: span.rows.min(1),
            ..span
        };
        let layer = self.layer(span, limits)?;
        let lookahead = self.layer(next_on_same_side, limits)?;
        let next_layer = self.layer(next_span, limits)?;
        let draft = Draft {
            cover: &self.cover,
            span,
            before,
            layer: &layer,
            lookahead: &lookahead,
            landings: &self.landings(&next_layer, span),
            least_subgroup: self.scheme.least_subgroup,
            cpu: &self.cpu,
            limits,
        };
        let (tapes, after) = draft.plan(&mut self.watch)?;
        let after = match self.frontiers.get(&after) {
            Some(known) => known.clone(),
            None => Arc::new(after),
        };
        Pass::new(tapes, after, &limits.budget)
    }

    /// For each move of the next pass that crosses to the side of `span`, its topmost cells there.
    fn landings(&self, next_layer: &Layer, span: Span) -> KeySet {
        let own_side = self.cover.side_bits(span.cut, span.side);
        let mut landings = KeySet::new(self.cover.words());
        for number in 0..next_layer.moves().len() {
            let words = next_layer.needs_clear::<ANY_LENGTH>(number).iter();
            let across: Key = words.zip(&own_side).map(|(word, own)| word & own).collect();
            if across.iter().any(|&word| word != 0) {
                landings.intern::<ANY_LENGTH>(&self.cover.top_row_of(&across));
            }
        }
        landings
    }

    fn layer_name(&self, span: Span) -> LayerName {
        LayerName {
            span_within_window: span.within_window(),
            signature: self.cover.signature(span.base()),
        }
    }

    fn keeps(&self, frontier: &Arc<Frontier>) -> bool {
        let equal = self.frontiers.get(frontier);
        equal.is_some_and(|equal| Arc::ptr_eq(equal, frontier))
    }

    fn has_room_to_keep(&self, more: u64, budget: &Budget) -> bool {
        let kept = self.kept_bytes + more;
        let fits_beside = |table: u64| budget.could_hold(table + kept * SHARE_OF_REST);
        budget.could_hold(kept * SHARE_OF_BUDGET) || self.table_bytes.is_some_and(fits_beside)
    }
}
