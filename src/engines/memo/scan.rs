//! The state of `memo` between two rows.

use std::io;

use super::alike::Alike;
use super::leap::{self, Leap};
use super::row::RowCrossing;
use super::states::States;
use super::viable::Viable;
use crate::arith::{Layout, Ring, Tally, Track};
use crate::cover::{ANY_LENGTH, Cover, GrowthWatch, Layer};
use crate::engines::scan::{Effort, RowByRow, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Limits};

/// The scan of `memo`. A step is one row, or a leap over many.
pub(crate) struct Memo<'a> {
    cover: &'a Cover,
    /// The rows that have been scanned, and those to scan in all.
    row: usize,
    end: usize,
    most_states: Option<usize>,
    layout: Layout,
    states: States,
    alike: Option<Alike>,
    viable: Option<Viable>,
    /// The first row at which a leap is worth trying.
    next_leap: usize,
    watch: GrowthWatch,
    effort: Effort,
}

impl<'a> Memo<'a> {
    pub fn new(cover: &'a Cover, ring: Ring, budget: &Budget) -> Result<Self> {
        let (layout, one_way) = Layout::start(ring, cover.track());
        let mut states = States::new(cover.words(), layout.words(), budget);
        let start = states.push::<ANY_LENGTH>(&cover.empty_key())?;
        start.copy_from_slice(&one_way);
        Ok(Self {
            cover,
            row: 0,
            end: cover.rows(),
            most_states: None,
            layout,
            states,
            alike: None,
            viable: None,
            next_leap: 0,
            watch: GrowthWatch::default(),
            effort: Effort::default(),
        })
    }

    /// Scans no more than the first `rows` rows, and each of them in a step of its own.
    pub fn stop_after(&mut self, rows: usize) {
        self.next_leap = usize::MAX;
        self.end = self.end.min(rows);
    }

    /// Gives up as soon as it holds more states than this, if that is a number.
    pub fn give_up_past(&mut self, most_states: Option<usize>) {
        self.most_states = most_states;
    }

    /// Makes only those moves from now on after which the whole board can be finished. The counts
    /// of shorter boards are then wrong.
    pub fn avoid_dead_ends(&mut self, limits: &Limits) -> Result<()> {
        self.viable = Viable::find(self.cover, limits)?;
        Ok(())
    }

    /// The words that one state's counts take now.
    pub fn value_words(&self) -> usize {
        self.layout.words()
    }

    /// The tilings of the rows scanned so far.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let due = self.cover.marks_due_at(self.row);
        for (key, value) in self.states.iter() {
            let lacks_a_mark = key.iter().zip(&due).any(|(word, due)| due & !word != 0);
            if self.cover.accepts(key) && !lacks_a_mark {
                self.layout.add_to_tally(value, &mut tally);
            }
        }
        tally.settled(self.layout.ring, self.layout.track)
    }

    fn status(&self) -> Status {
        Status::finished_if(self.row == self.end || self.states.len() == 0)
    }

    /// A layout with room for all that a layer can make of the counts.
    fn layout_after(&self, layer: &Layer) -> Layout {
        let gain_bits = gain_bits(layer, self.states.len());
        let mut weight_gained = 0;
        for site in 0..layer.end() {
            let moves = &layer.moves()[layer.moves_at(site)];
            let heaviest = moves.iter().map(|one| one.weight).max();
            weight_gained += heaviest.unwrap_or(0) as usize;
        }
        let union = self.states.union_of_values();
        self.layout.grown(&union, gain_bits, weight_gained)
    }

    /// Takes the states through the row by hashing. It gives false if there came to be too many.
    fn cross_row(&mut self, layer: &Layer, layout: Layout, limits: &Limits) -> Result<bool> {
        let no_states = States::new(self.cover.words(), layout.words(), &limits.budget);
        let states = std::mem::replace(&mut self.states, no_states);
        let crossing = RowCrossing {
            cover: self.cover,
            row: self.row,
            layer,
            layout_before: self.layout,
            layout,
            viable: self.viable.as_ref(),
            most_states: self.most_states,
            watch: &mut self.watch,
            effort: &mut self.effort,
            limits,
        };
        let Some(states) = crossing.run(states)? else {
            return Ok(false);
        };
        self.states = states;
        Ok(true)
    }

    /// Leaps over the run of rows that starts here, if it is long and has few states.
    fn try_leap(&mut self, layer: &Layer, limits: &Limits) -> Result<bool> {
        let (Ring::Modulo(modulus), Track::Plain) = (self.layout.ring, self.layout.track) else {
            return Ok(false);
        };
        if self.row < self.next_leap
            || self.end - self.row < leap::LEAST_ROWS
            || self.viable.is_some()
        {
            return Ok(false);
        }
        let rows = self.cover.rows_alike_from(self.row, &limits.control)?;
        self.next_leap = self.row + rows;
        let (cover, row) = (self.cover, self.row);
        let leap = Leap {
            cover,
            row,
            layer,
            modulus,
        };
        if rows >= leap::LEAST_ROWS
            && let Some(states) = leap.over(rows, &self.states, limits)?
        {
            self.effort.record(states.len() as u64, states.len() as u64);
            (self.states, self.row) = (states, self.next_leap);
            return Ok(true);
        }
        Ok(false)
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn restore(&mut self, mut saved: SnapshotReader, budget: &Budget) -> Result<()> {
        let [row, count, words, limbs, depth] = saved.sizes()?;
        if words != self.cover.words() || row > self.end || limbs == 0 || depth == 0 {
            return Err(unfit_checkpoint());
        }
        saved.expect(&[count, words])?;
        saved.expect(&[count, limbs, depth])?;
        self.row = row;
        // A table that is past the limit was saved by a scan that had none.
        self.most_states.take_if(|most| count > *most);
        self.layout = Layout {
            limbs,
            depth,
            ..self.layout
        };
        self.states = States::new(words, self.layout.words(), budget);
        let mut key = self.cover.empty_key();
        for _ in 0..count {
            saved.fill(&mut key)?;
            self.states.push::<ANY_LENGTH>(&key)?;
        }
        (0..count).try_for_each(|state| saved.fill(self.states.value_mut(state)))
    }
}

/// Bounds the bits that the counts of so many states gain in a layer. At worst, all states merge,
/// by every sequence of moves.
pub(super) fn gain_bits(layer: &Layer, states: usize) -> f64 {
    let mut bits = (states.max(1) as f64).log2();
    for site in 0..layer.end() {
        let moves = &layer.moves()[layer.moves_at(site)];
        let ways: f64 = moves.iter().map(|one| one.multiplicity as f64).sum();
        bits += ways.max(1.0).log2();
    }
    bits
}

impl Scan for Memo<'_> {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        if self.status() == Status::Finished {
            return Ok(Status::Finished);
        }
        let mut alike = Alike::of_row(self.alike.take(), self.cover, self.row, limits)?;
        if self.try_leap(&alike.layer, limits)? {
            return Ok(self.status());
        }
        // Which moves are viable differs from row to row, even where the layer does not.
        if self.viable.is_none() {
            alike.look_for_repeat(self.cover, self.row, &self.states, limits)?;
        }
        let layout = self.layout_after(&alike.layer);
        let repeated = alike.try_repeat(&mut self.states, self.layout, layout, &limits.budget)?;
        if let Some(effort) = repeated {
            self.effort = self.effort.then(effort);
        } else if !self.cross_row(&alike.layer, layout, limits)? {
            return Ok(Status::GaveUp);
        }
        self.alike = Some(alike);
        self.layout = layout;
        self.row += 1;
        Ok(self.status())
    }

    fn progress(&self) -> f64 {
        self.row as f64 / self.end as f64
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl RowByRow for Memo<'_> {
    fn tally_of_rows_done(&self) -> Option<Tally> {
        Some(self.tally())
    }
}

impl Snapshot for Memo<'_> {
    fn bytes(&self) -> u64 {
        self.states.bytes()
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        out.sizes([self.row, self.states.len(), self.cover.words()])?;
        out.sizes([self.layout.limbs, self.layout.depth])?;
        write_joined(self.states.keys(), out)?;
        write_joined(self.states.values(), out)
    }
}

/// Writes the pieces side by side, many at once, since the checksum is slow on a few words.
fn write_joined<'a>(
    pieces: impl Iterator<Item = &'a [u64]>,
    out: &mut SnapshotWriter,
) -> io::Result<()> {
    /// A page, beside which the cost of a call does not show.
    const WORDS_PER_WRITE: usize = 512;

    let mut joined = Vec::new();
    for piece in pieces {
        joined.extend_from_slice(piece);
        if joined.len() >= WORDS_PER_WRITE {
            out.words(&joined)?;
            joined.clear();
        }
    }
    out.words(&joined)
}
