//! The ways to colour a lattice with a few colours that repeat.

use std::collections::BTreeSet;

use crate::grid::{CellSet, Lattice, Vector};
use crate::model::{Instance, Shortcut};

/// Every period up to this is tried, and beyond it the sides of the tiles.
const LONGEST_USUAL_PERIOD: u64 = 6;
/// The work on a pattern grows with the cube of its colours.
const MOST_COLOURS: u64 = 512;
/// With more kinds of side than this, the tiles fit together in too many ways for any colouring.
const MOST_SIDES: usize = 8;

/// A cell's colour is the sum of its coordinates, each taken modulo its period and multiplied by
/// its stride, modulo the number of colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pattern {
    pub periods: [u64; 3],
    strides: [u64; 3],
    pub colours: u64,
}

impl Pattern {
    /// Lists the patterns that are worth trying, from the fewest colours up.
    pub fn all_for(instance: &Instance) -> Vec<Self> {
        let lattice = instance.lattice();
        let images = instance.images();
        let mut sides: BTreeSet<_> = images.flat_map(|(_, image)| image.0.sides()).collect();
        sides.insert(1);
        let sides: Vec<_> = sides.into_iter().take(MOST_SIDES).collect();
        // Two colours are all that can be held against dimers.
        let are_dimers = instance.grants(Shortcut::Determinant);
        let usual = 2..=if are_dimers { 2 } else { LONGEST_USUAL_PERIOD };
        let periods: BTreeSet<_> = usual.chain(sides.iter().copied()).collect();

        let mut patterns = Vec::new();
        for &period in periods.range(2..=MOST_COLOURS) {
            patterns.extend(Self::diagonals(lattice, period));
            patterns.push(Self::block(lattice, [period; 3]));
        }
        let fitting = || sides.iter().copied().filter(|&side| side <= MOST_COLOURS);
        for (rows, stacks) in fitting().flat_map(|rows| fitting().map(move |it| (rows, it))) {
            patterns.extend(fitting().map(|places| Self::block(lattice, [rows, stacks, places])));
        }
        let longest_side = instance.board.sides().into_iter().max().unwrap_or(0);
        patterns.retain(|it| (2..=MOST_COLOURS).contains(&it.colours));
        patterns.retain(|it| it.periods[..2].iter().all(|&period| period <= longest_side));
        // Among equals, the diagonals come first. The chessboard is one of them.
        patterns.sort_by_key(|it| (it.colours, it.is_block(), it.periods, it.strides));
        patterns.dedup();
        patterns
    }

    /// Makes the pattern in which each cell of a block has a colour of its own. Where the lattice
    /// fixes the depth of a stack, a block has whole stacks.
    fn block(lattice: Lattice, [rows, stacks, places]: [u64; 3]) -> Self {
        let places = lattice.stack_depth().unwrap_or(places);
        Self {
            periods: [rows, stacks, places],
            strides: [stacks * places, places, 1],
            colours: rows * stacks * places,
        }
    }

    /// Makes the patterns of diagonal stripes, in each direction.
    fn diagonals(lattice: Lattice, period: u64) -> Vec<Self> {
        let steps = [1, period - 1];
        let of_stacks = |depth: u64, step: u64| Self {
            periods: [period, period, depth],
            strides: [depth, step * depth, 1],
            colours: period * depth,
        };
        let of_cubes = |across: u64, deep: u64| Self {
            periods: [period; 3],
            strides: [1, across, deep],
            colours: period,
        };
        match lattice.stack_depth() {
            Some(depth) => steps.map(|step| of_stacks(depth, step)).into(),
            None => (steps.map(|across| steps.map(|deep| of_cubes(across, deep)))).concat(),
        }
    }

    /// The number of cells after which it repeats in every direction.
    pub fn volume(self) -> u64 {
        self.periods.into_iter().product()
    }

    pub fn is_block(self) -> bool {
        self.colours == self.volume()
    }

    /// Whether it has two colours, which tell every cell from its neighbours.
    pub fn is_chessboard(self, lattice: Lattice) -> bool {
        let differs = |next| self.colour(next) != self.colour([0; 3]);
        self.colours == 2 && lattice.neighbours([0; 3]).all(differs)
    }

    pub fn colour(self, cell: Vector) -> usize {
        let term = |axis: usize| {
            let within_period = (cell[axis] as i64).rem_euclid(self.periods[axis] as i64);
            within_period as u64 * self.strides[axis]
        };
        ((0..3).map(term).sum::<u64>() % self.colours) as usize
    }

    /// Counts the cells of each colour. It also gives the number of cells that it looked at.
    pub fn tally(self, cells: &CellSet) -> (Vec<u128>, u64) {
        let mut tally = vec![0; self.colours as usize];
        let mut looked_at = 0;
        let mut add = |cell, repeats: u128| {
            tally[self.colour(cell)] += repeats;
            looked_at += 1;
        };
        if cells.pattern().is_none() {
            let sides = cells.sides();
            let block = std::array::from_fn(|axis| sides[axis].min(self.periods[axis]));
            for cell in CellSet::full(cells.lattice(), block).cells() {
                let along =
                    |axis: usize| (sides[axis] - cell[axis] as u64).div_ceil(self.periods[axis]);
                add(cell, (0..3).map(along).map(u128::from).product());
            }
        } else {
            for line in cells.lines() {
                let axis = line.step.iter().position(|&step| step != 0);
                let period = self.periods[axis.expect("a line has a direction")] as usize;
                for index in 0..line.length.min(period) {
                    add(
                        line.cell(index),
                        (line.length - index).div_ceil(period) as u128,
                    );
                }
            }
        }
        (tally, looked_at)
    }
}
