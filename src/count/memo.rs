//! The broken-profile DP in hash tables, a row at a time.

use std::io;

use smallvec::SmallVec;

use super::hopeless::Lookout;
use super::keys::{KeySet, by_length};
use super::layout::Layout;
use super::recurrence::Sweep;
use super::viable::Viable;
use crate::arith::{Record, Ring, Tally};
use crate::run::{Job, SavedScan, ScanWriter};
use crate::{Error, Result};

/// States and their counts.
#[derive(Clone)]
struct Table {
    keys: KeySet,
    values: Vec<u64>,
}

impl Table {
    fn new(words: usize) -> Self {
        Self { keys: KeySet::new(words), values: Vec::new() }
    }

    fn bytes(&self) -> u64 {
        self.keys.bytes() + self.values.capacity() as u64 * 8
    }

    /// The value of `key`, zero if it is new. `held` counts the bytes of all tables.
    #[inline(always)]
    fn value<const N: usize>(&mut self, key: &[u64], stride: usize, held: &mut u64, job: &Job) -> Result<&mut [u64]> {
        if self.keys.len() == self.keys.capacity() {
            self.reserve(self.keys.len().max(8), stride, held, job)?;
        }
        let start = self.keys.intern::<N>(key) * stride;
        if start == self.values.len() {
            self.values.resize(start + stride, 0);
        }
        Ok(&mut self.values[start..][..stride])
    }

    #[cold]
    fn reserve(&mut self, more: usize, stride: usize, held: &mut u64, job: &Job) -> Result<()> {
        if self.keys.len() + more >= 1 << 31 {
            return Err(Error::size("memo holds at most 2^31 states; try --engine split"));
        }
        let before = self.bytes();
        let capacity = KeySet::capacity_for(self.keys.len() + more);
        job.afford(*held - before + (capacity * (8 * (self.keys.words() + stride) + 9)) as u64)?;
        self.keys.reserve(more);
        self.values.reserve_exact(self.keys.capacity() * stride - self.values.len());
        *held += self.bytes() - before;
        Ok(())
    }
}

/// A scan, between two rows.
pub(super) struct Memo<'a> {
    layout: &'a Layout,
    pub row: usize,
    record: Record,
    states: Table,
    sweep: Option<(super::keys::Key, Sweep)>,
    lookout: Lookout,
    viable: Option<Viable>,
}

impl<'a> Memo<'a> {
    pub fn new(layout: &'a Layout, ring: Ring) -> Self {
        let (record, values) = Record::start(ring, layout.instance.track);
        let mut keys = KeySet::new(layout.words);
        keys.intern::<0>(&layout.empty_key());
        Self {
            layout,
            row: 0,
            record,
            states: Table { keys, values },
            sweep: None,
            lookout: Lookout::default(),
            viable: None,
        }
    }

    /// Scans the whole board, from the checkpoint if there is one. `None` as soon as there are over `most` states.
    pub fn count(mut self, label: &str, most: usize, job: &Job) -> Result<Option<Tally>> {
        if let Some(saved) = job.saved_scan(label) {
            self.restore(saved, job)?;
        }
        if self.layout.has_many_counters() {
            self.viable = Viable::find(self.layout, job)?;
        }
        let rows = self.layout.instance.rows();
        while self.row < rows && self.states.keys.len() > 0 {
            if !self.advance(most, job)? {
                return Ok(None);
            }
            job.progress(self.row as f64 / rows as f64);
            job.end_step(label, self.states.bytes(), |out| self.save(out))?;
        }
        Ok(Some(self.finished()))
    }

    pub fn value_words(&self) -> usize {
        self.record.words()
    }

    /// The tilings of the rows scanned so far.
    pub fn finished(&self) -> Tally {
        let mut tally = Tally::default();
        let states = self.states.keys.iter().zip(self.states.values.chunks_exact(self.record.words()));
        for (_, value) in states.filter(|(key, _)| self.layout.accepts(key)) {
            self.record.add_to_tally(value, &mut tally);
        }
        tally.settled(self.record.ring, self.record.track)
    }

    /// Scans one row, unless one of its stations has over `most` states.
    pub fn advance(&mut self, most: usize, job: &Job) -> Result<bool> {
        let outlook = self.layout.outlook(self.row);
        let sweep = match self.sweep.take() {
            Some((known, sweep)) if known == outlook => sweep,
            _ => self.layout.row_sweep(self.row, job)?,
        };
        let finished = by_length!(self.layout.words, N => self.scan_row::<N>(&sweep, most, job))?;
        self.sweep = Some((outlook, sweep));
        self.row += 1;
        Ok(finished)
    }

    fn scan_row<const N: usize>(&mut self, sweep: &Sweep, most: usize, job: &Job) -> Result<bool> {
        let (layout, last) = (self.layout, sweep.stations.len());
        let choices = || sweep.stations.iter().map(|station| &sweep.choices[station.choices.clone()]);
        let ways = choices().map(<[_]>::len).chain([self.states.keys.len()]).map(|ways| (ways.max(1) as f64).log2());
        let weight = choices().filter_map(|choices| choices.iter().map(|choice| choice.weight as usize).max()).sum();
        let record = self.record.grown(&self.states.values, ways.sum(), weight);
        let stride = record.words();

        // A state waits at its first uncovered station, so covered cells cost nothing.
        let mut waiting = vec![Table::new(layout.words); last + 1];
        let (mut held, mut next) =
            (self.states.bytes() + self.viable.as_ref().map_or(0, Viable::bytes), layout.empty_key());
        let scratch = &mut layout.empty_key()[..];
        let states = std::mem::replace(&mut self.states, Table::new(layout.words));
        for (key, value) in states.keys.iter().zip(states.values.chunks_exact(self.record.words())) {
            next.copy_from_slice(key);
            let station = sweep.settle(key, 0);
            if station == last {
                layout.advance::<N>(&mut next, self.row);
            }
            self.record.convert(value, record, waiting[station].value::<N>(&next, stride, &mut held, job)?);
        }
        held -= states.bytes();
        drop(states);

        for station in 0..last {
            let all: SmallVec<[u32; 64]> =
                sweep.stations[station].choices.clone().map(|choice| choice as u32).collect();
            let table = std::mem::replace(&mut waiting[station], Table::new(layout.words));
            let alive =
                table.keys.len() + waiting.iter().skip(station).take(64).map(|later| later.keys.len()).sum::<usize>();
            if alive > most {
                return Ok(false);
            }
            job.record_states(alive as u64, table.keys.len() as u64);
            for (id, value) in table.values.chunks_exact(stride).enumerate() {
                if id % 4096 == 4095 {
                    job.check_within_step()?;
                    self.lookout.watch(layout, self.row, alive, job)?;
                }
                let key = table.keys.get::<N>(id);
                let choices =
                    self.viable.as_ref().map_or(&all[..], |viable| viable.choices::<N>(self.row, key, scratch));
                let choices = choices.iter().map(|&choice| choice as usize);
                sweep.expand_among::<N>(choices, station, key, &mut next, |choice, station, key| {
                    if station == last {
                        layout.advance::<N>(key, self.row);
                    }
                    let sum = waiting[station].value::<N>(key, stride, &mut held, job)?;
                    record.add(sum, value, sweep.choices[choice].weight);
                    Ok(())
                })?;
            }
            held -= table.bytes();
        }
        (self.record, self.states) = (record, waiting.swap_remove(last));
        Ok(true)
    }

    fn save(&self, out: &mut ScanWriter) -> io::Result<()> {
        let sizes = [self.row, self.states.keys.len(), self.layout.words, self.record.limbs, self.record.depth];
        out.write(&sizes.map(|size| size as u64))?;
        out.write(self.states.keys.flat())?;
        out.write(&self.states.values)
    }

    fn restore(&mut self, mut saved: SavedScan, job: &Job) -> Result<()> {
        let [row, states, words, limbs, depth] = saved.numbers()?.map(|size| size as usize);
        if words != self.layout.words || row > self.layout.instance.rows() {
            return Err(SavedScan::unfit());
        }
        (self.row, self.record, self.states) = (row, Record { limbs, depth, ..self.record }, Table::new(words));
        self.states.reserve(states, self.record.words(), &mut 0, job)?;
        let mut key = self.layout.empty_key();
        for _ in 0..states {
            saved.read(&mut key)?;
            self.states.keys.intern::<0>(&key);
        }
        self.states.values.resize(states * self.record.words(), 0);
        saved.read(&mut self.states.values)
    }
}
