//! The broken-profile DP in hash tables, a row at a time.

use std::io;

use smallvec::SmallVec;

use super::hopeless::Lookout;
use super::keys::{Key, KeySet, by_length};
use super::layout::Layout;
use super::recurrence::Sweep;
use super::repeat::Repeat;
use super::viable::Viable;
use crate::arith::{Record, Ring, Tally};
use crate::run::{Job, SavedScan, ScanWriter};
use crate::{Error, Result};

/// Counts are zeroed this many words ahead. A word read just after its own `memset` would stall.
const ZEROED_AHEAD: usize = 256;
/// Fewer rows than this would not repay looking for a [`Repeat`].
const LEAST_REPEATS: usize = 8;

/// States and their counts. While a table fills, zeros may follow its last count.
#[derive(Clone)]
struct Table {
    keys: KeySet,
    values: Vec<u64>,
}

impl Table {
    fn new(words: usize) -> Self {
        Self {
            keys: KeySet::new(words),
            values: Vec::new(),
        }
    }

    fn bytes(&self) -> u64 {
        self.keys.bytes() + self.values.capacity() as u64 * 8
    }

    /// The value of `key`, zero if it is new. `held` counts the bytes of all tables.
    #[inline(always)]
    fn value<const N: usize>(
        &mut self,
        key: &[u64],
        stride: usize,
        held: &mut u64,
        job: &Job,
    ) -> Result<&mut [u64]> {
        if self.keys.len() == self.keys.capacity() {
            self.reserve(self.keys.len().max(8), stride, held, job)?;
        }
        let start = self.keys.intern::<N>(key) * stride;
        if start + stride > self.values.len() {
            self.values.resize(
                (start + stride + ZEROED_AHEAD).min(self.values.capacity()),
                0,
            );
        }
        Ok(&mut self.values[start..][..stride])
    }

    #[cold]
    fn reserve(&mut self, more: usize, stride: usize, held: &mut u64, job: &Job) -> Result<()> {
        if self.keys.len() + more >= 1 << 31 {
            return Err(Error::size(
                "memo holds at most 2^31 states; try --engine split",
            ));
        }
        let before = self.bytes();
        let capacity = KeySet::capacity_for(self.keys.len() + more);
        job.afford(*held - before + (capacity * (8 * (self.keys.words() + stride) + 9)) as u64)?;
        self.keys.reserve(more);
        self.values
            .reserve_exact(self.keys.capacity() * stride - self.values.len());
        *held += self.bytes() - before;
        Ok(())
    }
}

/// The rows just scanned that all have one outlook.
struct Alike {
    outlook: Key,
    sweep: Sweep,
    /// The number of states before the last of them, and when a repeat was last looked for.
    states: usize,
    tried: usize,
    repeat: Option<Repeat>,
}

/// A scan, between two rows.
pub(super) struct Memo<'a> {
    layout: &'a Layout,
    pub row: usize,
    record: Record,
    states: Table,
    alike: Option<Alike>,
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
            alike: None,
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
        let states = self
            .states
            .keys
            .iter()
            .zip(self.states.values.chunks_exact(self.record.words()));
        for (_, value) in states.filter(|(key, _)| self.layout.accepts(key)) {
            self.record.add_to_tally(value, &mut tally);
        }
        tally.settled(self.record.ring, self.record.track)
    }

    /// Scans one row, unless one of its stations has over `most` states.
    pub fn advance(&mut self, most: usize, job: &Job) -> Result<bool> {
        let outlook = self.layout.outlook(self.row);
        let mut alike = match self.alike.take() {
            Some(alike) if alike.outlook == outlook => alike,
            _ => Alike {
                outlook,
                sweep: self.layout.row_sweep(self.row, job)?,
                states: 0,
                tried: 0,
                repeat: None,
            },
        };
        let (sweep, states) = (&alike.sweep, self.states.keys.len());
        let is_steady =
            std::mem::replace(&mut alike.states, states) == states && self.viable.is_none();
        if is_steady
            && alike.tried != states
            && self.row + LEAST_REPEATS < self.layout.instance.rows()
        {
            (alike.tried, alike.repeat) = (
                states,
                Repeat::find(self.layout, self.row, sweep, &self.states.keys, job)?,
            );
        }
        let records = [self.record, self.record_after(sweep)];
        alike
            .repeat
            .take_if(|repeat| !repeat.apply(sweep, &mut self.states.values, records, job));
        let finished = alike.repeat.is_some()
            || by_length!(self.layout.words, N => self.scan_row::<N>(sweep, records[1], most, job))?;
        (self.alike, self.record, self.row) =
            (Some(alike), records[usize::from(finished)], self.row + 1);
        Ok(finished)
    }

    /// A record with room for all that a row can make of the counts.
    fn record_after(&self, sweep: &Sweep) -> Record {
        let choices = || {
            sweep
                .stations
                .iter()
                .map(|station| &sweep.choices[station.choices.clone()])
        };
        let ways = choices()
            .map(<[_]>::len)
            .chain([self.states.keys.len()])
            .map(|ways| (ways.max(1) as f64).log2());
        let weight = choices()
            .filter_map(|choices| choices.iter().map(|choice| choice.weight as usize).max())
            .sum();
        self.record.grown(&self.states.values, ways.sum(), weight)
    }

    fn scan_row<const N: usize>(
        &mut self,
        sweep: &Sweep,
        record: Record,
        most: usize,
        job: &Job,
    ) -> Result<bool> {
        let (layout, last) = (self.layout, sweep.stations.len());
        let stride = record.words();

        // A state waits at its first uncovered station, so covered cells cost nothing.
        let mut waiting = vec![Table::new(layout.words); last + 1];
        let (mut held, mut next) = (
            self.states.bytes() + self.viable.as_ref().map_or(0, Viable::bytes),
            layout.empty_key(),
        );
        let scratch = &mut layout.empty_key()[..];
        let states = std::mem::replace(&mut self.states, Table::new(layout.words));
        for (key, value) in states
            .keys
            .iter()
            .zip(states.values.chunks_exact(self.record.words()))
        {
            next.copy_from_slice(key);
            let station = sweep.settle(key, 0);
            if station == last {
                layout.advance::<N>(&mut next, self.row);
            }
            self.record.convert(
                value,
                record,
                waiting[station].value::<N>(&next, stride, &mut held, job)?,
            );
        }
        held -= states.bytes();
        drop(states);

        for station in 0..last {
            let all: SmallVec<[u32; 64]> = sweep.stations[station]
                .choices
                .clone()
                .map(|choice| choice as u32)
                .collect();
            let table = std::mem::replace(&mut waiting[station], Table::new(layout.words));
            let crowd = table.keys.len();
            let alive = crowd
                + waiting
                    .iter()
                    .skip(station)
                    .take(64)
                    .map(|later| later.keys.len())
                    .sum::<usize>();
            if alive > most {
                return Ok(false);
            }
            job.record_states(alive as u64, crowd as u64);
            // The next stations will be about as crowded as this one, and growing by doubling would rehash them often.
            for later in waiting[station + 1..]
                .iter_mut()
                .take(3)
                .filter(|later| later.keys.capacity() < crowd)
            {
                if job.fits(4 * (held + table.bytes())) {
                    later.reserve(crowd - later.keys.len(), stride, &mut held, job)?;
                }
            }
            for (id, value) in table.values.chunks_exact(stride).take(crowd).enumerate() {
                if id % 4096 == 4095 {
                    job.check_within_step()?;
                    self.lookout.watch(layout, self.row, alive, job)?;
                }
                let key = table.keys.get::<N>(id);
                let choices = self.viable.as_ref().map_or(&all[..], |viable| {
                    viable.choices::<N>(self.row, key, scratch)
                });
                let choices = choices.iter().map(|&choice| choice as usize);
                sweep.expand_among::<N>(
                    choices,
                    station,
                    key,
                    &mut next,
                    |choice, station, key| {
                        if station == last {
                            layout.advance::<N>(key, self.row);
                        }
                        let sum = waiting[station].value::<N>(key, stride, &mut held, job)?;
                        record.add(sum, value, sweep.choices[choice].weight);
                        Ok(())
                    },
                )?;
            }
            held -= table.bytes();
        }
        self.states = waiting.swap_remove(last);
        self.states.values.truncate(self.states.keys.len() * stride);
        Ok(true)
    }

    fn save(&self, out: &mut ScanWriter) -> io::Result<()> {
        let sizes = [
            self.row,
            self.states.keys.len(),
            self.layout.words,
            self.record.limbs,
            self.record.depth,
        ];
        out.write(&sizes.map(|size| size as u64))?;
        out.write(self.states.keys.flat())?;
        out.write(&self.states.values)
    }

    fn restore(&mut self, mut saved: SavedScan, job: &Job) -> Result<()> {
        let [row, states, words, limbs, depth] = saved.numbers()?.map(|size| size as usize);
        if words != self.layout.words || row > self.layout.instance.rows() {
            return Err(SavedScan::unfit());
        }
        (self.row, self.record, self.states) = (
            row,
            Record {
                limbs,
                depth,
                ..self.record
            },
            Table::new(words),
        );
        self.states
            .reserve(states, self.record.words(), &mut 0, job)?;
        let mut key = self.layout.empty_key();
        for _ in 0..states {
            saved.read(&mut key)?;
            self.states.keys.intern::<0>(&key);
        }
        self.states.values.resize(states * self.record.words(), 0);
        saved.read(&mut self.states.values)
    }
}
