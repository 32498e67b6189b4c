//! The state of a scan with several columns, between two rows.

use std::io;

use dashu_int::UBig;

use super::lists::List;
use super::row::ListCrossing;
use crate::arith::{Layout, Ring, Tally, Track};
use crate::cover::{ANY_LENGTH, Cover, Graph, Growth, GrowthWatch, KeySet, Layer};
use crate::engines::memo::scan::gain_bits;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation, bytes_of};

/// A step is one row.
pub(crate) struct ColumnScan<'a> {
    cover: &'a Cover,
    /// The rows that have been scanned.
    row: usize,
    /// The layout of one count.
    layout: Layout,
    /// The states side by side, and the list of each.
    keys: Vec<u64>,
    lists: Vec<List>,
    lines: KeySet,
    reservation: Reservation,
    watch: GrowthWatch,
    effort: Effort,
}

impl<'a> ColumnScan<'a> {
    pub fn new(cover: &'a Cover, ring: Ring, budget: &Budget) -> Self {
        let (layout, one_way) = Layout::start(ring, Track::Plain);
        let mut lines = KeySet::new(cover.instance().weights_per_tile());
        let no_weight = lines.intern::<ANY_LENGTH>(&vec![0; lines.words()]);
        Self {
            cover,
            row: 0,
            layout,
            keys: cover.empty_key().to_vec(),
            lists: vec![List {
                lines: vec![no_weight as u32],
                counts: one_way,
            }],
            lines,
            reservation: budget.reserve_nothing(),
            watch: GrowthWatch::default(),
            effort: Effort::default(),
        }
    }

    /// The tilings of the rows scanned so far.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let states = self.keys.chunks_exact(self.cover.words()).zip(&self.lists);
        for (_, list) in states.filter(|(key, _)| self.cover.accepts(key)) {
            for (line, count) in list.entries(self.layout) {
                let weights = self.lines.get::<ANY_LENGTH>(line as usize).iter();
                tally.add_at(weights.copied().collect(), &UBig::from_words(count));
            }
        }
        tally
    }

    /// The mean length of the states' lists.
    pub(super) fn lines_per_state(&self) -> f64 {
        self.entries() as f64 / self.lists.len().max(1) as f64
    }

    fn entries(&self) -> usize {
        self.lists.iter().map(|list| list.lines.len()).sum()
    }

    /// A layout with room for all that a layer can make of the counts.
    fn layout_after(&self, layer: &Layer) -> Layout {
        let mut union = vec![0; self.layout.limbs];
        for (_, count) in self.lists.iter().flat_map(|list| list.entries(self.layout)) {
            for (seen, word) in union.iter_mut().zip(count) {
                *seen |= word;
            }
        }
        (self.layout).grown(&union, gain_bits(layer, self.lists.len()), 0)
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn restore(&mut self, mut saved: SnapshotReader) -> Result<()> {
        let [row, states, words, limbs, lines, columns] = saved.sizes()?;
        let is_of_cover = words == self.cover.words() && columns == self.lines.words();
        if !is_of_cover || row > self.cover.rows() || limbs == 0 {
            return Err(unfit_checkpoint());
        }
        (self.row, self.layout.limbs) = (row, limbs);
        self.keys = self.read_words(&mut saved, [states, words])?;
        self.lines.clear();
        for weights in (self.read_words(&mut saved, [lines, columns])?).chunks_exact(columns) {
            self.lines.intern::<ANY_LENGTH>(weights);
        }
        self.lists.clear();
        for _ in 0..states {
            let mut lines = Vec::new();
            saved.half_words(&mut lines)?;
            if lines.iter().any(|&line| line as usize >= self.lines.len()) {
                return Err(unfit_checkpoint());
            }
            let counts = self.read_words(&mut saved, [lines.len(), limbs])?;
            self.lists.push(List { lines, counts });
        }
        self.reservation.resize(self.bytes())
    }

    fn read_words(&mut self, saved: &mut SnapshotReader, sides: [usize; 2]) -> Result<Vec<u64>> {
        saved.expect(&sides)?;
        let length: usize = sides.iter().product();
        self.reservation.grow((length * size_of::<u64>()) as u64)?;
        let mut words = vec![0; length];
        saved.fill(&mut words)?;
        Ok(words)
    }

    fn status(&self) -> Status {
        Status::finished_if(self.row == self.cover.rows() || self.lists.is_empty())
    }
}

impl Scan for ColumnScan<'_> {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        if self.status() == Status::Finished {
            return Ok(Status::Finished);
        }
        let (cover, row) = (self.cover, self.row);
        let layer = cover.row_layer(row, limits)?;
        let watch = |growth: Growth| self.watch.check(cover, row, growth.nodes, limits);
        let graph = Graph::unroll(&layer, &self.keys, limits, watch)?;

        let layout = self.layout_after(&layer);
        let mut crossing = ListCrossing::new(cover, &graph, &layer, layout, limits)?;
        // The crossing accounts for the lists from here on.
        self.reservation.resize(self.lines.bytes())?;
        crossing.enter(std::mem::take(&mut self.lists), &self.lines, self.layout)?;
        let crossed = crossing.run()?;

        (self.lists, self.lines, self.layout) = (crossed.lists, crossed.lines, layout);
        self.keys = graph.exit_keys().to_vec();
        cover.slide_all(&mut self.keys, row);
        self.reservation.resize(self.bytes())?;
        self.effort.record(self.entries() as u64, crossed.work);
        self.row += 1;
        Ok(self.status())
    }

    fn progress(&self) -> f64 {
        self.row as f64 / self.cover.rows() as f64
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for ColumnScan<'_> {
    fn bytes(&self) -> u64 {
        let of_lists: u64 = self.lists.iter().map(List::bytes).sum();
        of_lists + bytes_of(&self.lists) + bytes_of(&self.keys) + self.lines.bytes()
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        out.sizes([self.row, self.lists.len(), self.cover.words()])?;
        out.sizes([self.layout.limbs, self.lines.len(), self.lines.words()])?;
        out.words(&self.keys)?;
        out.words(self.lines.flat())?;
        for list in &self.lists {
            out.half_words(&list.lines)?;
            out.words(&list.counts)?;
        }
        Ok(())
    }
}
