//! Hands out the plan of each pass, and caches those that it has room for.
//!
//! Where rows are alike, frontiers soon recur, and then so do passes. A pass that was not kept is
//! planned again when it is next needed.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::builder::PassBuilder;
use super::frontier::Frontier;
use super::pass::Pass;
use super::scheme::Scheme;
use crate::cover::{ANY_LENGTH, Cover, GrowthWatch, Key, KeySet, Layer, Span};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits};

/// Until the size of the table is known, the caches may take one part in this many of the budget.
const SHARE_OF_BUDGET: u64 = 6;
/// Once it is known, they may take one part in this many of the rest. Planning needs room too.
const SHARE_OF_REST: u64 = 2;

/// The key under which a layer is cached. It holds all that the layer depends on, wherever on the
/// board its span is.
#[derive(PartialEq, Eq, Hash)]
struct LayerCacheKey {
    span_within_window: Span,
    signature: Key,
}

/// The key under which a pass is cached. It holds all that the pass depends on.
#[derive(PartialEq, Eq, Hash)]
struct PassCacheKey {
    /// The address of a frontier that the planner keeps, which is quicker to hash than its
    /// contents.
    before: usize,
    layer: LayerCacheKey,
    /// The rows of the next pass decide which claims it can make, and so how the new halves are
    /// grouped.
    rows_of_next_pass: usize,
}

/// Plans the passes of one cover under one scheme.
pub(crate) struct PassPlanner {
    cover: Cover,
    scheme: Scheme,
    cpu: Arc<Cpu>,
    start: Arc<Frontier>,
    frontiers: HashSet<Arc<Frontier>>,
    passes: HashMap<PassCacheKey, Arc<Pass>>,
    layers: HashMap<LayerCacheKey, Arc<Layer>>,
    /// The memory that the cached frontiers, passes and layers take.
    kept_bytes: u64,
    /// The memory that the counts will take, once that is known.
    table_bytes: Option<u64>,
    watch: GrowthWatch,
}

impl PassPlanner {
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

    /// Returns the layer of a span, from the cache if it is there.
    pub fn layer(&mut self, span: Span, limits: &Limits) -> Result<Arc<Layer>> {
        let cache_key = self.layer_cache_key(span);
        if let Some(layer) = self.layers.get(&cache_key) {
            return Ok(layer.clone());
        }
        let layer = Arc::new(self.cover.span_layer(span, limits)?);
        if self.has_room_to_keep(layer.bytes(), &limits.budget) {
            self.kept_bytes += layer.bytes();
            self.layers.insert(cache_key, layer.clone());
        }
        Ok(layer)
    }

    /// Returns the pass that scans `span` from the frontier `before`, from the cache if it is
    /// there.
    pub fn pass(
        &mut self,
        span: Span,
        before: &Arc<Frontier>,
        limits: &Limits,
    ) -> Result<Arc<Pass>> {
        let next_span = self.scheme.span_after(span.done_after());
        let cache_key = PassCacheKey {
            before: Arc::as_ptr(before) as usize,
            layer: self.layer_cache_key(span),
            rows_of_next_pass: next_span.rows,
        };
        if let Some(pass) = self.passes.get(&cache_key) {
            return Ok(pass.clone());
        }
        let pass = Arc::new(self.plan(span, next_span, before, limits)?);
        // The address of a frontier that is not kept could come to be another's.
        if self.keeps(before) && self.has_room_to_keep(pass.bytes(), &limits.budget) {
            self.kept_bytes += pass.bytes();
            self.frontiers.insert(pass.after.clone());
            self.passes.insert(cache_key, pass.clone());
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
        let builder = PassBuilder {
            cover: &self.cover,
            span,
            before,
            layer: &layer,
            lookahead: &lookahead,
            next_claims: &self.tops_of_next_claims(&next_layer, span),
            least_subgroup: self.scheme.least_subgroup,
            cpu: &self.cpu,
            limits,
        };
        let (tapes, after) = builder.plan(&mut self.watch)?;
        let after = match self.frontiers.get(&after) {
            Some(known) => known.clone(),
            None => Arc::new(after),
        };
        Pass::new(tapes, after, &limits.budget)
    }

    /// Collects the topmost cells of each claim that a move of the next pass would make on the side
    /// of `span`. A half that covers one of those cells blocks that move.
    fn tops_of_next_claims(&self, next_layer: &Layer, span: Span) -> KeySet {
        let own_side = self.cover.side_bits(span.cut, span.side);
        let mut next_claims = KeySet::new(self.cover.words());
        for number in 0..next_layer.moves().len() {
            let words = next_layer.needs_clear::<ANY_LENGTH>(number).iter();
            let across: Key = words.zip(&own_side).map(|(word, own)| word & own).collect();
            if across.iter().any(|&word| word != 0) {
                next_claims.intern::<ANY_LENGTH>(&self.cover.top_row_of(&across));
            }
        }
        next_claims
    }

    fn layer_cache_key(&self, span: Span) -> LayerCacheKey {
        LayerCacheKey {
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
