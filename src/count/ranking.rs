//! Numbers all the tilings of one region, and finds the tiling with any number.

use std::sync::Arc;

use dashu_int::UBig;

use super::hopeless::Lookout;
use super::layout::Layout;
use super::solver::{Choice, choose_engine};
use super::split::Tables;
use super::trail::{Trail, choose};
use crate::Result;
use crate::grid::Cell;
use crate::model::Instance;
use crate::run::Job;

pub(crate) struct Ranking(Stored);

enum Stored {
    Split(Tables),
    Rows(Rows),
}

impl Ranking {
    /// Keeps the counts of the whole scan, while `held` bytes are in use elsewhere.
    pub fn new(instance: &Instance, held: u64, job: &Job) -> Result<Self> {
        let tables = match choose_engine(instance, job)? {
            Choice::Split => Tables::new(instance, held, job)?,
            Choice::Memo => None,
        };
        Ok(Self(match tables {
            Some(tables) => Stored::Split(tables),
            None => Stored::Rows(Rows::new(instance, held, job)?),
        }))
    }

    pub fn bytes(&self) -> u64 {
        match &self.0 {
            Stored::Split(tables) => tables.bytes(),
            Stored::Rows(rows) => rows.trails.iter().map(Trail::bytes).sum(),
        }
    }

    pub fn count(&self) -> UBig {
        match &self.0 {
            Stored::Split(tables) => tables.count(),
            Stored::Rows(rows) => rows.endings.iter().map(|(_, count)| count).sum(),
        }
    }

    /// The tile and cells of each piece of the tiling of this rank, which must be below the count.
    pub fn tiling(&self, rank: UBig) -> Result<Vec<(usize, Vec<Cell>)>> {
        match &self.0 {
            Stored::Split(tables) => tables.tiling(rank),
            Stored::Rows(rows) => Ok(rows.tiling(rank)),
        }
    }
}

/// The graph of every row, for the problems that suit `memo`.
struct Rows {
    layout: Layout,
    trails: Vec<Trail>,
    /// The last row's exits that are finished tilings.
    endings: Vec<(usize, UBig)>,
}

impl Rows {
    fn new(instance: &Instance, mut held: u64, job: &Job) -> Result<Self> {
        let (layout, mut lookout) = (Layout::new(instance, 1)?, Lookout::default());
        let (mut keys, mut counts, mut trails) =
            (layout.empty_key().to_vec(), vec![UBig::ONE], Vec::new());
        for row in 0..instance.rows() {
            let sweep = layout.row_sweep(row, job)?;
            held += 8 * (sweep.masks.len() + 6 * sweep.choices.len() + 64) as u64;
            let trail = Trail::new(Arc::new(sweep), &keys, counts, |nodes, bytes| {
                job.check()
                    .and_then(|()| lookout.watch(&layout, row, nodes, job))
                    .and(job.afford(held + bytes))
            })?;
            (keys, counts) = (
                trail.exits(&layout, Some(row)),
                trail.exit_counts().to_vec(),
            );
            held += trail.bytes();
            trails.push(trail);
            job.progress(row as f64 / instance.rows() as f64);
        }
        let is_finished = |(exit, _): &(usize, UBig)| {
            layout.accepts(&keys[exit * layout.words..][..layout.words])
        };
        let endings = counts.into_iter().enumerate().filter(is_finished).collect();
        Ok(Self {
            layout,
            trails,
            endings,
        })
    }

    fn tiling(&self, mut rank: UBig) -> Vec<(usize, Vec<Cell>)> {
        let (mut exit, mut pieces) = (
            choose(
                self.endings.iter().map(|(exit, count)| (*exit, count)),
                &mut rank,
            ),
            Vec::new(),
        );
        for (row, trail) in self.trails.iter().enumerate().rev() {
            exit = trail.walk_back(exit, &mut rank, &self.layout, row, &mut pieces);
        }
        pieces
    }
}
