//! An exactly uniform tiling of a region with no holes, by coupling from the past (Propp and
//! Wilson, 1996).
//!
//! Random flips take any tiling to a uniform one in the end. The same flips are made on the highest
//! tiling and on the lowest, from further and further in the past. Once those two have met by the
//! present, so has every tiling between them, and no earlier start could change the result.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::faces::Faces;
use super::flips::{DimerTiling, Extreme};
use super::graph::PlanarGraph;
use super::matching::perfect_matching;
use crate::error::Result;
use crate::model::{Instance, Placed};
use crate::runtime::{Control, Limits, Reservation};

/// A draw holds the two extremes, the two tilings that are flipped, and as much again for the
/// wishes.
const TILINGS_HELD: u64 = 5;
/// This many words take under a millisecond.
const WORDS_BETWEEN_CHECKS: usize = 1 << 14;

pub(crate) struct Coupling {
    graph: PlanarGraph,
    extremes: [DimerTiling; 2],
    _reservation: Reservation,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NoCoupling {
    NoTiling,
    /// Flips do not lead from each tiling to every other.
    HasHoles,
}

impl Coupling {
    /// Finds the highest and the lowest tiling of an instance that grants flips.
    pub fn of(
        instance: &Instance,
        limits: &Limits,
    ) -> Result<std::result::Result<Self, NoCoupling>> {
        let graph = PlanarGraph::of(instance, limits)?;
        let is_dark = graph.two_colours().expect("squares and triangles have two");
        let Some(partners) = perfect_matching(&graph, &is_dark, &limits.control)? else {
            return Ok(Err(NoCoupling::NoTiling));
        };
        let bytes = TILINGS_HELD * DimerTiling::bytes_for(&instance.board);
        let _reservation = limits.budget.reserve(bytes)?;
        let mut any = DimerTiling::empty(&instance.board);
        // Each face but the outside must be around a point.
        let is_no_point = |&length: &usize| length != any.cells_at_a_point();
        if Faces::of(&graph).lengths().filter(is_no_point).count() > 1 {
            return Ok(Err(NoCoupling::HasHoles));
        }
        for (vertex, partner) in graph.vertices().zip(partners) {
            if vertex < partner {
                any.lay([vertex, partner].map(|end| graph.cell(end)));
            }
        }
        let highest = flipped_to(Extreme::Highest, any.clone(), &limits.control)?;
        let lowest = flipped_to(Extreme::Lowest, any, &limits.control)?;
        Ok(Ok(Self {
            graph,
            extremes: [highest, lowest],
            _reservation,
        }))
    }

    pub fn draw(&self, random: &mut impl Rng, control: &Control) -> Result<Vec<Placed>> {
        // Epoch `i` has 2^i sweeps, and comes before all those of lesser numbers.
        let mut epochs = Vec::new();
        loop {
            epochs.push(ChaCha8Rng::from_rng(random));
            let mut tilings = self.extremes.clone();
            for (number, epoch) in epochs.iter().enumerate().rev() {
                let same_words = ChaCha8Rng::from_seed(epoch.get_seed());
                sweep_both(&mut tilings, 1 << number, same_words, control)?;
            }
            if tilings[0] == tilings[1] {
                return Ok(self.placed(&tilings[0]));
            }
        }
    }

    fn placed(&self, tiling: &DimerTiling) -> Vec<Placed> {
        let mut placed = Vec::new();
        for arc in self.graph.arcs().iter().filter(|arc| arc.from < arc.to) {
            let cells = [arc.from, arc.to].map(|end| self.graph.cell(end));
            if tiling.has(cells) {
                placed.push(Placed {
                    tile: arc.tile as usize,
                    cells: cells.into(),
                });
            }
        }
        placed
    }
}

fn flipped_to(extreme: Extreme, mut tiling: DimerTiling, control: &Control) -> Result<DimerTiling> {
    let wishes = tiling.wishes_for(extreme);
    loop {
        control.check()?;
        let before = tiling.clone();
        tiling.sweep(&wishes);
        if tiling == before {
            return Ok(tiling);
        }
    }
}

fn sweep_both(
    tilings: &mut [DimerTiling; 2],
    sweeps: usize,
    mut random: ChaCha8Rng,
    control: &Control,
) -> Result<()> {
    let mut wishes = vec![0; tilings[0].words_of_points()];
    let sweeps_between_checks = WORDS_BETWEEN_CHECKS.div_ceil(wishes.len().max(1));
    for sweep in 0..sweeps {
        if sweep.is_multiple_of(sweeps_between_checks) {
            control.check()?;
        }
        wishes.fill_with(|| random.next_u64());
        for tiling in tilings.iter_mut() {
            tiling.sweep(&wishes);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::grid::{Bitboard, Board, Lattice};

    fn named(lattice: Lattice, name: &str, tiles: &str) -> Instance {
        let board = Board::parse_on(lattice, name).unwrap();
        Instance::on(board.cell_set().clone(), tiles)
    }

    fn dominoes(rows: usize, cols: usize, is_free: fn(usize, usize) -> bool) -> Instance {
        let board = Bitboard::from_fn(rows, cols, is_free).unwrap();
        Instance::on(board.into(), "domino")
    }

    #[test]
    fn every_tiling_is_as_likely() {
        const DRAWS_PER_TILING: usize = 100;

        let limits = Limits::none();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        // Each bound is passed by a fair draw once in a thousand times.
        for (instance, tilings, most_deviation) in [
            (dominoes(2, 3, |_, _| true), 3, 13.8),
            (dominoes(4, 4, |_, _| true), 36, 66.6),
            (dominoes(3, 66, |_, col| col >= 62), 11, 29.6),
            (dominoes(3, 6, |row, col| row == 0 || col / 2 != 1), 9, 26.1),
            (named(Lattice::Square, "aztec:3", "domino"), 64, 103.4),
            (named(Lattice::Triangle, "hexagon:2", "lozenge"), 20, 43.8),
            (
                named(Lattice::Triangle, "hexagon:3,2,2", "lozenge"),
                50,
                85.4,
            ),
        ] {
            let coupling = Coupling::of(&instance, &limits).unwrap().unwrap();
            let mut seen: BTreeMap<Vec<_>, f64> = BTreeMap::new();
            for _ in 0..tilings * DRAWS_PER_TILING {
                let tiling = coupling.draw(&mut random, &limits.control).unwrap();
                let cells = tiling.into_iter().map(|placed| placed.cells);
                *seen.entry(cells.collect()).or_default() += 1.0;
            }
            let expected = DRAWS_PER_TILING as f64;
            let deviations = seen.values().map(|times| (times - expected).powi(2));
            let deviation = deviations.sum::<f64>() / expected;
            assert_eq!(seen.len(), tilings);
            assert!(deviation < most_deviation, "{deviation} for {tilings}");
        }
    }

    #[test]
    fn holes_and_boards_with_no_tiling_are_told() {
        let why = |instance| Coupling::of(&instance, &Limits::none()).unwrap().err();
        let ring = dominoes(3, 3, |row, col| (row, col) != (1, 1));
        assert_eq!(why(ring), Some(NoCoupling::HasHoles));
        let mutilated = dominoes(4, 4, |row, col| row != col || row % 3 != 0);
        assert_eq!(why(mutilated), Some(NoCoupling::NoTiling));
    }
}
