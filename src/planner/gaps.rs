//! Counts dimers on a wide board with a few optional cells, as a sum over the sets of *gaps*: the
//! cells that stay empty. Each term is a board with holes, which a determinant counts.

use super::solver::Solver;
use crate::arith::{Ring, Tally, Track};
use crate::engines::setup::orientation;
use crate::engines::{Forecast, Purpose};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Instance, Shortcut, Supply, Tile};
use crate::runtime::{Engine, Share};

/// Each optional cell doubles the terms. This many give 4,096, which an estimate can still plan.
const MOST_OPTIONAL_CELLS: u128 = 12;
/// A scan of this width takes about as long as one term. Each further column doubles its states.
const WIDTH_OF_ONE_TERM: f64 = 12.0;

pub(super) struct Gaps {
    /// The instance with no blank, in which every cell must be covered.
    without_blank: Instance,
    blank: Tile,
    optional_cells: Vec<Cell>,
}

impl Gaps {
    /// Gives the terms, if they are few and a determinant counts each.
    pub fn of(instance: &Instance) -> Option<Self> {
        let required = instance.required.as_ref()?;
        let blank = instance.tiles.iter().find(|tile| tile.is_blank)?;
        if instance.room_for(blank) > MOST_OPTIONAL_CELLS || instance.columns.is_some() {
            return None;
        }
        let mut without_blank = instance.clone().requiring(None);
        without_blank.tiles.retain(|tile| !tile.is_blank);
        if !leaves_dimers(&without_blank) {
            return None;
        }
        let optional = instance.board.cells().filter(|&cell| !required.has(cell));
        let stacks = instance.board.stacks();
        Some(Self {
            without_blank,
            blank: blank.clone(),
            optional_cells: optional.map(|cell| stacks.cell(cell)).collect(),
        })
    }

    fn promise_less_work_than_a_scan(&self) -> bool {
        let [narrowest, _] = orientation::best_two(&self.without_blank);
        let width = self.without_blank.transformed(narrowest).dimer_width();
        width >= WIDTH_OF_ONE_TERM + self.optional_cells.len() as f64
    }

    /// Lists the sets of gaps that the blank's supply allows.
    fn sets(&self) -> Vec<Vec<Cell>> {
        let members_of = |set: usize| {
            let cells = self.optional_cells.iter().enumerate();
            let members = cells.filter(|&(place, _)| set >> place & 1 == 1);
            members.map(|(_, &cell)| cell).collect::<Vec<_>>()
        };
        let supply = self.blank.supply.least..=self.blank.supply.most;
        let all = (0..1 << self.optional_cells.len()).map(members_of);
        all.filter(|gaps| supply.contains(&(gaps.len() as u64)))
            .collect()
    }

    fn term(&self, gaps: &[Cell]) -> Result<Instance> {
        let mut term = self.without_blank.clone();
        let runs = gaps.iter().map(|&(row, col)| (row, col..col + 1));
        term.board.remove(runs)?;
        Ok(term)
    }
}

/// Whether a determinant counts the plain form of each term. That has no weights and no supply if
/// there is just one tile, since the area then fixes its copies.
fn leaves_dimers(without_blank: &Instance) -> bool {
    let mut term = without_blank.clone();
    if let [tile] = &mut term.tiles[..] {
        tile.supply = Supply::ANY;
        (term.track, term.chooses_one) = (Track::Plain, false);
    }
    // A torus with holes needs two colours.
    let has_signs = !term.topology.is_torus() || term.has_two_colours();
    has_signs && term.grants(Shortcut::Determinant)
}

impl Solver {
    /// An engine that is asked for by name gets the instance as it is.
    pub(super) fn as_gaps(&self, instance: &Instance) -> Option<Gaps> {
        if self.asked() != Engine::Auto {
            return None;
        }
        Gaps::of(instance).filter(Gaps::promise_less_work_than_a_scan)
    }

    pub(super) fn count_gaps(
        &mut self,
        gaps: &Gaps,
        ring: Ring,
        purpose: Purpose,
        share: Share,
    ) -> Result<Tally> {
        let sets = gaps.sets();
        let mut sum = Tally::default();
        for (number, set) in sets.iter().enumerate() {
            self.control().check()?;
            let share = share.nth(number, sets.len());
            let tally = self.count(&gaps.term(set)?, ring, purpose, share)?;
            let of_blanks = u64::from(gaps.blank.weight) * set.len() as u64;
            for (weight, count) in &tally.0 {
                sum.add(weight.first() + of_blanks, count);
            }
        }
        Ok(sum.settled(ring, gaps.without_blank.track))
    }

    pub(super) fn forecast_gaps(
        &mut self,
        gaps: &Gaps,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Forecast> {
        let mut sum = Forecast {
            engine: self.report().engine,
            ..Forecast::default()
        };
        for set in gaps.sets() {
            self.control().check()?;
            sum = sum.then(self.forecast(&gaps.term(&set)?, ring, purpose)?);
        }
        Ok(sum)
    }
}
