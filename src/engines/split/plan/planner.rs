//! Hands out the plan of each pass, and caches those that it has room for.
//!
//! Where rows are alike, frontiers soon recur, and then so do passes. A pass that was not kept is
//! planned again when it is next needed.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::builder::PassBuilder;
use super::frontier::Frontier;
use super::pass::Pass;
use super::scheme::Scheme;
use super::tape::Tape;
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

/// A key under which a pass is cached. It holds all that the pass depends on.
#[derive(PartialEq, Eq, Hash)]
struct PassCacheKey {
    /// The address of a frontier that the planner keeps, which is quicker to hash than its
    /// contents.
    before: usize,
    layers: LayersKey,
}

/// The two ways to say which layers a pass is planned from.
#[derive(PartialEq, Eq, Hash)]
enum LayersKey {
    /// This needs no layer to be at hand.
    BySignature {
        own: LayerCacheKey,
        rows_of_next_pass: usize,
    },
    /// This also finds the passes near an edge, where a signature tells rows apart that are alike.
    ByContents {
        /// The addresses of layers that the planner keeps.
        layers: [usize; 3],
        span_within_window: Span,
        row_from_tail: Option<usize>,
    },
}

/// The layers that a pass is planned from.
pub(super) struct PassLayers {
    pub own: Arc<Layer>,
    /// The layer of the next row on the same side, on which dead halves are found out.
    pub next_row: Arc<Layer>,
    /// The layer of the next pass, on which dead claims are found out. Its own claims decide how
    /// the new halves are grouped.
    pub next_pass: Arc<Layer>,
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
    /// The distinct layers.
    distinct_layers: HashSet<Arc<Layer>>,
    /// The steps of all the tapes that have been planned.
    steps_planned: usize,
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
            distinct_layers: HashSet::new(),
            steps_planned: 0,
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

    pub fn steps_planned(&self) -> usize {
        self.steps_planned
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
        let layer = self.cover.span_layer(span, limits)?;
        let (layer, bytes) = match self.distinct_layers.get(&layer) {
            Some(known) => (known.clone(), 0),
            None => {
                let bytes = layer.bytes();
                (Arc::new(layer), bytes)
            }
        };
        let bytes =
            bytes + (size_of::<LayerCacheKey>() + size_of_val(&cache_key.signature[..])) as u64;
        if self.has_room_to_keep(bytes, &limits.budget) {
            self.kept_bytes += bytes;
            self.distinct_layers.insert(layer.clone());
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
        let key_for = |layers| PassCacheKey {
            before: Arc::as_ptr(before).addr(),
            layers,
        };
        let by_signature = key_for(LayersKey::BySignature {
            own: self.layer_cache_key(span),
            rows_of_next_pass: self.scheme.span_after(span.done_after()).rows,
        });
        if let Some(pass) = self.passes.get(&by_signature) {
            return Ok(pass.clone());
        }
        let layers = self.layers_of_pass(span, limits)?;
        let each_layer = [&layers.own, &layers.next_row, &layers.next_pass];
        let by_contents = key_for(LayersKey::ByContents {
            layers: each_layer.map(|layer| Arc::as_ptr(layer).addr()),
            span_within_window: span.within_window(),
            row_from_tail: self.cover.row_from_tail(span.base()),
        });
        if let Some(pass) = self.passes.get(&by_contents) {
            return Ok(pass.clone());
        }

        let pass = Arc::new(self.plan(span, &layers, before, limits)?);
        self.steps_planned += pass.tapes.iter().map(Tape::steps).sum::<usize>();
        // The address of what is not kept could come to be another's.
        if is_kept(before, &self.frontiers) && self.has_room_to_keep(pass.bytes(), &limits.budget) {
            self.kept_bytes += pass.bytes();
            self.frontiers.insert(pass.after.clone());
            self.passes.insert(by_signature, pass.clone());
            if each_layer
                .iter()
                .all(|layer| is_kept(layer, &self.distinct_layers))
            {
                self.passes.insert(by_contents, pass.clone());
            }
        }
        Ok(pass)
    }

    fn layers_of_pass(&mut self, span: Span, limits: &Limits) -> Result<PassLayers> {
        // A span of no rows, which only loads, has nothing to look ahead to.
        let next_row = Span {
            done: span.done_after(),
            rows: span.rows.min(1),
            ..span
        };
        Ok(PassLayers {
            own: self.layer(span, limits)?,
            next_row: self.layer(next_row, limits)?,
            next_pass: self.layer(self.scheme.span_after(span.done_after()), limits)?,
        })
    }

    fn plan(
        &mut self,
        span: Span,
        layers: &PassLayers,
        before: &Frontier,
        limits: &Limits,
    ) -> Result<Pass> {
        let builder = PassBuilder {
            cover: &self.cover,
            scheme: self.scheme,
            span,
            before,
            layers,
            next_claims: &self.tops_of_next_claims(&layers.next_pass, span),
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

    /// Tells whether plans of this size would be kept, whatever the size of the table.
    pub fn could_keep(bytes: u64, budget: &Budget) -> bool {
        budget.could_hold(bytes.saturating_mul(SHARE_OF_BUDGET))
    }

    fn has_room_to_keep(&self, more: u64, budget: &Budget) -> bool {
        let kept = self.kept_bytes + more;
        let fits_beside = |table: u64| budget.could_hold(table + kept * SHARE_OF_REST);
        Self::could_keep(kept, budget) || self.table_bytes.is_some_and(fits_beside)
    }
}

/// Tells whether this very item is in the set.
fn is_kept<T: Hash + Eq>(item: &Arc<T>, kept: &HashSet<Arc<T>>) -> bool {
    kept.get(item).is_some_and(|equal| Arc::ptr_eq(equal, item))
}
