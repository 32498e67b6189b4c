//! Counts the tilings that have each placement, by the graph of each row.
//!
//! The scan forwards keeps the states before each row. The scan back makes the row's graph again,
//! and multiplies the ways to reach each edge by the ways to finish from it. Where tiles weigh, only
//! the lightest ways are counted.

use dashu_int::UBig;

use crate::cover::{Cover, Edge, Graph, Growth, GrowthWatch, Layer, SiteOrder};
use crate::engines::heat::{HeatTask, counts_disagree};
use crate::error::Result;
use crate::model::ByPlacement;
use crate::runtime::{BYTES_PER_INTEGER_WORD, Limits, Reservation, bytes_of};

/// This many nodes take about a millisecond.
const NODES_BETWEEN_CHECKS: usize = 1 << 12;
/// The scan back does all that the scan forwards does, and as much again.
const SHARE_OF_FORWARDS: f64 = 1.0 / 3.0;

/// The lightest ways between two states. If there are none, the weight means nothing.
#[derive(Clone, Default)]
struct Ways {
    weight: u64,
    count: UBig,
}

impl Ways {
    const ONE: Self = Self {
        weight: 0,
        count: UBig::ONE,
    };

    fn add(&mut self, other: Self) {
        if other.count.is_zero() {
            return;
        }
        if self.count.is_zero() || other.weight < self.weight {
            *self = other;
        } else if other.weight == self.weight {
            self.count += other.count;
        }
    }

    /// Gives these ways together with the move of an edge.
    fn with(&self, edge: &Edge, layer: &Layer) -> Self {
        let step = layer.moves()[edge.by_move as usize];
        Self {
            weight: self.weight + u64::from(step.weight),
            count: &self.count * step.multiplicity,
        }
    }
}

/// The states before a row, side by side, and the ways to reach each.
struct Line {
    keys: Vec<u64>,
    ways: Vec<Ways>,
    _reservation: Reservation,
}

/// The graph of a row, and the ways to reach each of its nodes.
struct Row {
    layer: Layer,
    graph: Graph,
    ways: Vec<Ways>,
    _reservation: Reservation,
}

struct RowScan<'a> {
    cover: Cover,
    limits: &'a Limits,
    watch: GrowthWatch,
    bytes_per_state: usize,
}

/// Counts the tilings that have each placement. There are this many `tilings` in all.
pub(crate) fn heat_counts(task: &HeatTask, tilings: &UBig) -> Result<ByPlacement<UBig>> {
    let mut scan = RowScan {
        cover: Cover::by_rows(task.instance, SiteOrder::LeftToRight)?,
        limits: task.limits,
        watch: GrowthWatch::default(),
        // The ways to a state may be more than the tilings, but seldom by more than two words.
        bytes_per_state: size_of::<Ways>()
            + (tilings.as_words().len() + 2) * BYTES_PER_INTEGER_WORD,
    };
    let rows = scan.cover.rows();
    let mut lines = Vec::new();
    let mut line = scan.line(scan.cover.empty_key().to_vec(), &[Ways::ONE])?;
    for number in 0..rows {
        let row = scan.row(number, &line)?;
        let mut keys = row.graph.exit_keys().to_vec();
        scan.cover.slide_all(&mut keys, number);
        let next = scan.line(keys, &row.ways[row.graph.inner()..])?;
        lines.push(std::mem::replace(&mut line, next));
        task.report(SHARE_OF_FORWARDS * (number + 1) as f64 / rows as f64);
    }

    let (mut finishing, all) = scan.endings(&line);
    if all.count != *tilings {
        return Err(counts_disagree());
    }
    let mut counts = ByPlacement::new();
    while let Some(line) = lines.pop() {
        let number = lines.len();
        let mut row = scan.row(number, &line)?;
        let by_move = row.go_back(finishing, all.weight, task.limits)?;
        for (by_move, count) in by_move.into_iter().enumerate() {
            let placed = scan.cover.placed(&row.layer, by_move, number);
            if let Some(mut placed) = placed.filter(|_| !count.is_zero()) {
                placed.cells.sort_unstable();
                *counts.entry(placed).or_default() += count;
            }
        }
        // A row's inputs are the exits of the row before.
        let inputs = row.graph.inputs().iter();
        finishing = inputs.map(|&it| row.ways[it as usize].clone()).collect();
        task.report(1.0 - (1.0 - SHARE_OF_FORWARDS) * number as f64 / rows as f64);
    }
    Ok(counts)
}

impl RowScan<'_> {
    fn line(&self, keys: Vec<u64>, ways: &[Ways]) -> Result<Line> {
        let bytes = bytes_of(&keys) + (ways.len() * self.bytes_per_state) as u64;
        Ok(Line {
            _reservation: self.limits.budget.reserve(bytes)?,
            keys,
            ways: ways.to_vec(),
        })
    }

    fn row(&mut self, number: usize, line: &Line) -> Result<Row> {
        let limits = self.limits;
        let layer = self.cover.row_layer(number, limits)?;
        let watch = |growth: Growth| self.watch.check(&self.cover, number, growth.nodes, limits);
        let graph = Graph::unroll(&layer, &line.keys, limits, watch)?;
        let bytes = graph.nodes() * self.bytes_per_state;
        let _reservation = limits.budget.reserve(bytes as u64)?;
        let mut ways = vec![Ways::default(); graph.nodes()];
        for (&node, arriving) in graph.inputs().iter().zip(&line.ways) {
            ways[node as usize].add(arriving.clone());
        }
        for node in 0..graph.inner() {
            if node.is_multiple_of(NODES_BETWEEN_CHECKS) {
                limits.control.check()?;
            }
            for edge in graph.edges(node) {
                let arriving = ways[node].with(edge, &layer);
                ways[edge.target as usize].add(arriving);
            }
        }
        Ok(Row {
            layer,
            graph,
            ways,
            _reservation,
        })
    }

    /// Gives the ways to finish from each state after the last row, and all the tilings.
    fn endings(&self, last: &Line) -> (Vec<Ways>, Ways) {
        let mut finishing = vec![Ways::default(); last.ways.len()];
        let mut all = Ways::default();
        for (state, key) in last.keys.chunks_exact(self.cover.words()).enumerate() {
            if self.cover.accepts(key) {
                finishing[state] = Ways::ONE;
                all.add(last.ways[state].clone());
            }
        }
        (finishing, all)
    }
}

impl Row {
    /// Replaces the ways to reach each node by the ways to finish from it, which start as those of
    /// the exits. It gives the tilings of this weight that make each move.
    fn go_back(&mut self, of_exits: Vec<Ways>, weight: u64, limits: &Limits) -> Result<Vec<UBig>> {
        let mut by_move = vec![UBig::ZERO; self.layer.moves().len()];
        self.ways.truncate(self.graph.inner());
        self.ways.extend(of_exits);
        for node in (0..self.graph.inner()).rev() {
            if node.is_multiple_of(NODES_BETWEEN_CHECKS) {
                limits.control.check()?;
            }
            let reaching = std::mem::take(&mut self.ways[node]);
            for edge in self.graph.edges(node) {
                let finishing = self.ways[edge.target as usize].with(edge, &self.layer);
                if reaching.weight + finishing.weight == weight {
                    by_move[edge.by_move as usize] += &reaching.count * &finishing.count;
                }
                self.ways[node].add(finishing);
            }
        }
        Ok(by_move)
    }
}
