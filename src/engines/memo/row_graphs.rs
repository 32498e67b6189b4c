//! Ranks the tilings of a narrow board, by keeping the counted graph of every row.

use dashu_int::UBig;

use crate::cover::{Cover, Graph, Growth, GrowthWatch, Layer};
use crate::engines::ranking::{CountedGraph, Ranking, pick};
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::Result;
use crate::model::Placed;
use crate::run::Limits;

/// A step is one row. It is a [`Ranking`] once it has finished.
pub(crate) struct RowGraphs {
    cover: Cover,
    rows: Vec<Row>,
    /// The states after the last of those rows, side by side, and the count of each.
    keys: Vec<u64>,
    counts: Vec<UBig>,
    watch: GrowthWatch,
}

struct Row {
    layer: Layer,
    graph: CountedGraph,
}

impl RowGraphs {
    pub fn new(cover: Cover) -> Self {
        Self {
            rows: Vec::new(),
            keys: cover.empty_key().to_vec(),
            counts: vec![UBig::ONE],
            watch: GrowthWatch::default(),
            cover,
        }
    }

    /// The last row's exits that are finished tilings, with their counts.
    fn endings(&self) -> impl Iterator<Item = (usize, &UBig)> {
        let keys = self.keys.chunks_exact(self.cover.words()).enumerate();
        let finished = keys.filter(|(_, key)| self.cover.accepts(key));
        finished.map(|(exit, _)| (exit, &self.counts[exit]))
    }
}

impl Scan for RowGraphs {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        let row = self.rows.len();
        let layer = self.cover.row_layer(row, limits)?;
        let watch = |growth: Growth| self.watch.check(&self.cover, row, growth.nodes, limits);
        let graph = Graph::unroll(&layer, &self.keys, limits, watch)?;
        let graph = CountedGraph::new(graph, std::mem::take(&mut self.counts), &limits.budget)?;
        self.keys = graph.exit_keys();
        self.cover.slide_all(&mut self.keys, row);
        self.counts = graph.exit_counts().to_vec();
        self.rows.push(Row { layer, graph });
        Ok(Status::finished_if(self.rows.len() == self.cover.rows()))
    }

    fn progress(&self) -> f64 {
        self.rows.len() as f64 / self.cover.rows() as f64
    }

    fn effort(&self) -> Effort {
        Effort::default()
    }
}

impl Ranking for RowGraphs {
    fn count(&self) -> UBig {
        self.endings().map(|(_, count)| count).sum()
    }

    fn tiling(&self, mut rank: UBig, _: &Limits) -> Result<Vec<Placed>> {
        let mut tiling = Vec::new();
        let mut exit = pick(self.endings(), &mut rank);
        for (row, Row { layer, graph }) in self.rows.iter().enumerate().rev() {
            let path = graph.walk_back(exit, &mut rank);
            for number in path.moves {
                tiling.push(self.cover.placed(layer, number, row));
            }
            // A row's inputs are the exits of the row before.
            exit = path.input;
        }
        Ok(tiling)
    }
}
