//! The transfer matrix of an endless strip, made as small as exact merging of states can make it.

use std::collections::BTreeMap;

use dashu_int::UBig;
use hashbrown::HashMap;

use crate::count::graph::Graph;
use crate::count::hopeless::Lookout;
use crate::count::keys::KeySet;
use crate::count::layout::Layout;
use crate::run::Job;
use crate::{Error, ErrorKind, Result};

/// `(state, ways)`, by rising state.
type Row = Vec<(u32, UBig)>;

/// The count for `n` rows is the entry at `(0, 0)` of the `n`th power of this matrix.
pub(super) struct Automaton {
    rows: Vec<Row>,
}

impl Automaton {
    /// `None` if the strip has over `most` states.
    pub fn new(layout: &Layout, most: usize, job: &Job) -> Result<Option<Self>> {
        let (sweep, mut lookout) = (layout.row_sweep(0, job)?, Lookout::default());
        let mut states = KeySet::new(layout.words);
        states.intern::<0>(&layout.empty_key());
        let (mut rows, mut entries, mut key) = (Vec::new(), 0, layout.empty_key());
        while rows.len() < states.len() {
            let held = states.bytes() + 96 * entries;
            let graph = Graph::build(
                &sweep,
                &states.flat()[rows.len() * layout.words..],
                |nodes, bytes| {
                    if nodes / (8 * sweep.stations.len()) > most {
                        return Err(Error::new(ErrorKind::Mismatch, "too many states"));
                    }
                    job.check()
                        .and_then(|()| lookout.watch(layout, 0, nodes, job))
                        .and(job.afford(held + bytes))
                },
            );
            let graph = match graph {
                Err(error) if error.kind() == ErrorKind::Mismatch => return Ok(None),
                graph => graph?,
            };
            let intern = |exit: &[u64]| {
                key.copy_from_slice(exit);
                layout.advance::<0>(&mut key, 0);
                states.intern::<0>(&key) as u32
            };
            let targets: Vec<u32> = graph.exits.iter().map(intern).collect();
            if states.len() > most {
                return Ok(None);
            }
            for &entry in &graph.entries {
                let row = paths(&graph, entry, &targets);
                entries += row.len() as u64;
                job.check()
                    .and(job.afford(states.bytes() + graph.bytes() + 96 * entries))?;
                rows.push(row);
            }
        }
        job.record_states(states.len() as u64, entries);
        let mut automaton = Self { rows }.trimmed();
        // The entry at (0, 0) is the same for the transpose, so states merge by their pasts as well as their futures.
        for _ in 0..2 {
            automaton = automaton.lumped(job)?.transposed();
        }
        Ok(Some(automaton))
    }

    /// No recurrence that the counts satisfy need be longer than this.
    pub fn states(&self) -> usize {
        self.rows.len()
    }

    pub fn entries(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    fn transposed(&self) -> Self {
        let mut rows = vec![Row::new(); self.rows.len()];
        for (source, row) in (0..).zip(&self.rows) {
            row.iter()
                .for_each(|(target, ways)| rows[*target as usize].push((source, ways.clone())));
        }
        Self { rows }
    }

    /// Without the states that never lead back to the empty one.
    fn trimmed(self) -> Self {
        let (sources, mut numbers, mut kept) =
            (self.transposed().rows, vec![None; self.rows.len()], vec![0]);
        numbers[0] = Some(0);
        let mut next = 0;
        while let Some(&state) = kept.get(next) {
            for &(source, _) in &sources[state as usize] {
                numbers[source as usize].get_or_insert_with(|| {
                    kept.push(source);
                    kept.len() as u32 - 1
                });
            }
            next += 1;
        }
        Self {
            rows: kept
                .iter()
                .map(|&state| merged(&self.rows[state as usize], |target| numbers[target]))
                .collect(),
        }
    }

    /// With one state for each class of states that have equally many ways into every class.
    fn lumped(self, job: &Job) -> Result<Self> {
        let mut classes: Vec<u32> = (0..self.rows.len())
            .map(|state| u32::from(state > 0))
            .collect();
        loop {
            job.check()?;
            let mut numbers: HashMap<(u32, Row), u32> = HashMap::new();
            let refine = |(row, &class): (&Row, &u32)| {
                let fresh = numbers.len() as u32;
                *numbers
                    .entry((class, merged(row, |target| Some(classes[target]))))
                    .or_insert(fresh)
            };
            let refined: Vec<u32> = self.rows.iter().zip(&classes).map(refine).collect();
            if refined == classes {
                let mut rows = vec![Row::new(); numbers.len()];
                numbers
                    .into_iter()
                    .for_each(|((_, row), number)| rows[number as usize] = row);
                return Ok(Self { rows });
            }
            classes = refined;
        }
    }

    /// The counts for 0, 1, ... rows.
    pub fn terms(&self, length: usize, job: &Job) -> Result<Vec<UBig>> {
        // Targets with equal ways are summed first, since adding is much cheaper than multiplying.
        let by_ways = |row| {
            let mut targets = BTreeMap::<&UBig, Vec<u32>>::new();
            <&Row>::into_iter(row)
                .for_each(|(target, ways)| targets.entry(ways).or_default().push(*target));
            targets.into_iter().collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.rows.iter().map(by_ways).collect();
        let mut counts: Vec<UBig> = (0..rows.len())
            .map(|state| u8::from(state == 0).into())
            .collect();
        let mut terms = Vec::new();
        while terms.len() < length {
            let words = counts
                .iter()
                .map(|count| count.as_words().len())
                .max()
                .unwrap_or(0)
                + 4;
            job.check()
                .and(job.afford((words * 10 * (2 * rows.len() + terms.len())) as u64))?;
            job.progress((terms.len() as f64 / length as f64).powi(2));
            let sum = |targets: &[u32]| {
                targets
                    .iter()
                    .fold(UBig::ZERO, |sum, &target| sum + &counts[target as usize])
            };
            let next = rows
                .iter()
                .map(|row| row.iter().map(|(ways, targets)| sum(targets) * *ways).sum())
                .collect();
            terms.push(std::mem::replace(&mut counts, next).swap_remove(0));
        }
        Ok(terms)
    }

    pub fn terms_modulo(&self, length: usize, modulus: u64, job: &Job) -> Result<Vec<u64>> {
        let reduced = |row: &Row| {
            row.iter()
                .map(|(target, ways)| (*target, ways % modulus))
                .collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.rows.iter().map(reduced).collect();
        let mut counts: Vec<u64> = (0..rows.len())
            .map(|state| u64::from(state == 0) % modulus)
            .collect();
        let mut terms = Vec::new();
        while terms.len() < length {
            job.check()?;
            job.progress(terms.len() as f64 / length as f64);
            let dot = |row: &Vec<(u32, u64)>| {
                super::dot(
                    row.iter().map(|&(at, ways)| (counts[at as usize], ways)),
                    modulus,
                )
            };
            let next = rows.iter().map(dot).collect();
            terms.push(std::mem::replace(&mut counts, next)[0]);
        }
        Ok(terms)
    }

    /// The matrix's largest eigenvalue, by power iteration until its lower and upper bounds meet.
    pub fn growth(&self, job: &Job) -> Result<f64> {
        let floats = |row: &Row| {
            row.iter()
                .map(|(target, ways)| (*target, ways.to_f64().value()))
                .collect::<Vec<_>>()
        };
        let rows: Vec<_> = self.rows.iter().map(floats).collect();
        let (mut vector, mut growth) = (vec![1.0; rows.len()], 0.0);
        for _ in 0..1_000_000 {
            job.check()?;
            let image: Vec<f64> = rows
                .iter()
                .map(|row| {
                    row.iter()
                        .map(|&(at, ways)| ways * vector[at as usize])
                        .sum()
                })
                .collect();
            let ratios = image.iter().zip(&vector).map(|(new, old)| new / old);
            let (low, high) = ratios.fold((f64::MAX, 0.0_f64), |(low, high), ratio| {
                (low.min(ratio), high.max(ratio))
            });
            growth = low.midpoint(high);
            if high - low <= 4e-15 * high * (rows.len() as f64).sqrt() || high.is_infinite() {
                break;
            }
            // Adding the old vector damps the rotation of a strip that can be tiled only at some lengths.
            let scale = image[0] / vector[0] + 1e-3;
            vector
                .iter_mut()
                .zip(image)
                .for_each(|(old, new)| *old = old.midpoint(new / scale));
        }
        Ok(growth)
    }
}

/// The number of paths from one node to each state.
fn paths(graph: &Graph, start: u32, targets: &[u32]) -> Row {
    let (mut waiting, mut row) = (BTreeMap::from([(start, UBig::ONE)]), Row::new());
    while let Some((node, ways)) = waiting.pop_first() {
        match (node as usize).checked_sub(graph.inner()) {
            Some(exit) => row.push((targets[exit], ways)),
            None => graph
                .edges(node as usize)
                .iter()
                .for_each(|edge| *waiting.entry(edge.target).or_default() += &ways),
        }
    }
    row
}

/// A row with its states renamed or dropped, and equal ones summed.
fn merged(row: &Row, rename: impl Fn(usize) -> Option<u32>) -> Row {
    let mut renamed: Vec<_> = row
        .iter()
        .filter_map(|(target, ways)| Some((rename(*target as usize)?, ways)))
        .collect();
    renamed.sort_unstable_by_key(|entry| entry.0);
    renamed
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum()))
        .collect()
}
