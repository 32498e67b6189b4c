//! The counts of one state, by line.

use crate::arith::Layout;
use crate::runtime::bytes_of;

/// Distinct lines in any order, with their counts side by side. A line stays in the list even if
/// the residue of its count is 0.
#[derive(Default)]
pub(super) struct List {
    pub lines: Vec<u32>,
    pub counts: Vec<u64>,
}

impl List {
    #[inline(always)]
    pub fn entries(&self, layout: Layout) -> impl Iterator<Item = (u32, &[u64])> {
        let counts = self.counts.chunks_exact(layout.limbs);
        self.lines.iter().copied().zip(counts)
    }

    pub fn bytes(&self) -> u64 {
        /// The allocator takes about this much more for the two parts.
        const OVERHEAD: u64 = 32;

        match self.lines.len() {
            0 => 0,
            _ => bytes_of(&self.lines) + bytes_of(&self.counts) + OVERHEAD,
        }
    }
}

const ABSENT: u32 = u32::MAX;

/// Adds up lists. It finds each line's place by its number, with no search.
pub(super) struct ListSum {
    layout: Layout,
    sum: List,
    /// The place of each line in the sum.
    places: Vec<u32>,
}

impl ListSum {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            sum: List::default(),
            places: Vec::new(),
        }
    }

    /// Makes room for lines with numbers below this.
    pub fn expect_lines(&mut self, lines: usize) {
        self.places.resize(lines.max(self.places.len()), ABSENT);
    }

    /// Adds a list so many times, with each of its lines changed into another.
    #[inline(always)]
    pub fn add(&mut self, addend: &List, times: u64, changed: impl Fn(u32) -> u32) {
        let (layout, List { lines, counts }) = (self.layout, &mut self.sum);
        counts.resize((lines.len() + addend.lines.len()) * layout.limbs, 0);
        for (line, count) in addend.entries(layout) {
            let line = changed(line);
            let place = &mut self.places[line as usize];
            if *place == ABSENT {
                *place = lines.len() as u32;
                lines.push(line);
            }
            let sum = &mut counts[*place as usize * layout.limbs..][..layout.limbs];
            match times {
                1 => layout.add(sum, count, 0),
                _ => layout.add_times(sum, count, 0, times),
            }
        }
        counts.truncate(lines.len() * layout.limbs);
    }

    /// Gives the sum, and starts another.
    pub fn take(&mut self) -> List {
        let taken = List {
            lines: self.sum.lines.clone(),
            counts: self.sum.counts.clone(),
        };
        self.clear();
        taken
    }

    /// Does as [`Self::take`] does, but keeps only the line that has the least weights.
    pub fn take_lightest<'a>(&mut self, weights_of: impl Fn(u32) -> &'a [u64]) -> List {
        let entries = self.sum.entries(self.layout);
        let lightest = entries.min_by_key(|&(line, _)| weights_of(line));
        let taken = lightest.map(|(line, count)| List {
            lines: vec![line],
            counts: count.into(),
        });
        self.clear();
        taken.unwrap_or_default()
    }

    fn clear(&mut self) {
        for line in self.sum.lines.drain(..) {
            self.places[line as usize] = ABSENT;
        }
        self.sum.counts.clear();
    }

    pub fn bytes(&self) -> u64 {
        self.sum.bytes() + bytes_of(&self.places)
    }
}
