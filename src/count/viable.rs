//! The frontiers from which the board can be finished, supplies aside.
//!
//! With many limited tiles, each frontier occurs with many sets of used tiles, and most frontiers are dead ends.
//! Finding those once, without the counters, spares `memo` all their copies.

use super::keys::{Key, KeySet, by_length};
use super::layout::Layout;
use super::recurrence::Sweep;
use crate::Result;
use crate::run::Job;

/// A supply can also keep a scan far smaller than the one without it, so the effort is capped.
const MOST_WORDS: usize = 1 << 22;

pub(super) struct Viable {
    cells: Key,
    rows: Vec<Row>,
}

/// A row's frontiers that are no dead ends, and the choices that lead from each to another.
struct Row {
    live: KeySet,
    starts: Vec<usize>,
    choices: Vec<u32>,
}

impl Viable {
    /// `None` if there are too many frontiers, or if a tile of one cell can fill any gap.
    pub fn find(layout: &Layout, job: &Job) -> Result<Option<Self>> {
        if layout
            .instance
            .tiles
            .iter()
            .any(|tile| tile.area() == 1 && tile.supply.most > 2)
        {
            return Ok(None);
        }
        by_length!(layout.words, N => Self::search::<N>(layout, job))
    }

    fn search<const N: usize>(layout: &Layout, job: &Job) -> Result<Option<Self>> {
        let (cells, mut next) = (
            layout.side_mask(layout.instance.cols(), 0),
            layout.empty_key(),
        );
        let strip_counters = |key: &mut [u64]| {
            key.iter_mut()
                .zip(&cells)
                .for_each(|(word, cells)| *word &= cells)
        };
        let (mut reached, mut starts, mut words) =
            (Vec::<(Sweep, Vec<KeySet>)>::new(), next.to_vec(), 0);
        for row in 0..layout.instance.rows() {
            let sweep = layout.row_sweep(row, job)?;
            let mut waiting = vec![KeySet::new(layout.words); sweep.stations.len() + 1];
            starts
                .chunks_exact(layout.words)
                .for_each(|key| _ = waiting[sweep.settle(key, 0)].intern::<N>(key));
            words += 2 * sweep.masks.len() + 8 * sweep.choices.len();
            for station in 0..sweep.stations.len() {
                let (done, later) = waiting.split_at_mut(station + 1);
                words += done[station].flat().len() + 8;
                if words > MOST_WORDS || !job.fits(words as u64 * 256) {
                    return Ok(None);
                }
                job.check()?;
                for key in done[station].iter() {
                    sweep.expand::<N>(station, key, &mut next, |_, to, key| {
                        strip_counters(key);
                        later[to - station - 1].intern::<N>(key);
                        Ok(())
                    })?;
                }
            }
            starts = waiting[sweep.stations.len()].flat().to_vec();
            starts
                .chunks_exact_mut(layout.words)
                .for_each(|key| layout.advance::<N>(key, row));
            reached.push((sweep, waiting));
        }

        let (mut rows, mut ending) = (Vec::<Row>::new(), KeySet::new(layout.words));
        ending.intern::<N>(&layout.empty_key());
        for (row, (sweep, waiting)) in reached.into_iter().enumerate().rev() {
            let (mut live, mut starts, mut choices) =
                (KeySet::new(layout.words), vec![0], Vec::new());
            for (station, keys) in waiting.iter().enumerate().rev() {
                for key in keys.iter() {
                    let is_live = if station == sweep.stations.len() {
                        next.copy_from_slice(key);
                        layout.advance::<N>(&mut next, row);
                        rows.last()
                            .map_or(&ending, |below| &below.live)
                            .number::<N>(&next)
                            .is_some()
                    } else {
                        sweep.expand::<N>(station, key, &mut next, |choice, _, key| {
                            strip_counters(key);
                            choices.extend(live.number::<N>(key).map(|_| choice as u32));
                            Ok(())
                        })?;
                        choices.len() > starts[live.len()]
                    };
                    if is_live {
                        live.intern::<N>(key);
                        starts.push(choices.len());
                    }
                }
            }
            rows.push(Row {
                live,
                starts,
                choices,
            });
        }
        rows.reverse();
        Ok(Some(Self { cells, rows }))
    }

    /// The choices that may lead to a tiling, from a state within this row.
    #[inline(always)]
    pub fn choices<const N: usize>(&self, row: usize, key: &[u64], scratch: &mut [u64]) -> &[u32] {
        let (
            Row {
                live,
                starts,
                choices,
            },
            words,
        ) = (&self.rows[row], key.iter().zip(&self.cells[..]));
        scratch
            .iter_mut()
            .zip(words)
            .for_each(|(frontier, (word, cells))| *frontier = word & cells);
        live.number::<N>(scratch).map_or(&[], |frontier| {
            &choices[starts[frontier]..starts[frontier + 1]]
        })
    }

    pub fn bytes(&self) -> u64 {
        self.rows
            .iter()
            .map(|row| row.live.bytes() + (row.starts.len() * 8 + row.choices.len() * 4) as u64)
            .sum()
    }
}
