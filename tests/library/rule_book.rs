//! Rules, packings and weights straight from their definitions, with none of the library's code.

use std::collections::{BTreeMap, BTreeSet};

use tilecount::{By, Cell, Problem, Rule, UBig, Weight};

use crate::brute::{self, SYMMETRIES, Tiling, copies, image, images, tiling_under};
use crate::cases::{Case, Tile, UNLIMITED, shape};

#[derive(Clone, Debug)]
pub struct Game {
    pub case: Case,
    pub pack: bool,
    pub rules: Vec<Rule>,
    /// The multiplicity of each tile.
    pub colours: Vec<u64>,
}

impl Game {
    pub fn problem(&self) -> Problem {
        let mut problem = self.case.problem();
        problem.pack = self.pack;
        problem.rules = self.rules.clone();
        for (tile, &colours) in self.case.tiles.iter().zip(&self.colours) {
            let weight = Weight::new(By::Tile(shape(&tile.cells)), colours);
            problem.weights.push(weight);
        }
        problem
    }

    /// Lists the tilings that obey the rules and weigh something.
    pub fn tilings(&self) -> Vec<Tiling> {
        let mut with_gaps = self.case.clone();
        if self.pack || self.rules.contains(&Rule::Maximal) {
            let cells = vec![(0, 0)];
            let supply = UNLIMITED;
            with_gaps.tiles.push(Tile { cells, supply });
        }
        let mut tilings = brute::tilings(&with_gaps);
        for tiling in &mut tilings {
            tiling.retain(|(tile, _)| *tile < self.case.tiles.len());
        }
        let places = brute::placements(&self.case);
        tilings.retain(|tiling| {
            let obeys = |&rule: &Rule| self.obeys(rule, tiling, &places);
            self.rules.iter().all(obeys) && self.colourings(tiling) > UBig::ZERO
        });
        tilings
    }

    pub fn colourings(&self, tiling: &Tiling) -> UBig {
        let colours = tiling.iter().map(|(tile, _)| self.colours[*tile]);
        colours.map(UBig::from).product()
    }

    pub fn obeys(&self, rule: Rule, tiling: &Tiling, places: &Tiling) -> bool {
        let owner = |cell: Cell| tiling.iter().position(|(_, cells)| cells.contains(&cell));
        let is_crossing = |&(row, col): &Cell| {
            let steps = [(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)];
            let ring = steps.map(|(down, right)| owner((row + down, col + right)));
            !ring.contains(&None) && ring.windows(2).all(|pair| pair[0] != pair[1])
        };
        let cuts_all = |coordinate: fn(&Cell) -> usize| {
            let lines = |cells: Vec<&Cell>| {
                let coordinates = || cells.iter().copied().map(coordinate);
                coordinates().min().unwrap_or(0)..coordinates().max().unwrap_or(0)
            };
            let pieces = tiling.iter();
            let cut = pieces.flat_map(|(_, cells)| lines(cells.iter().collect()));
            cut.collect::<BTreeSet<_>>() == lines(self.case.free.iter().collect()).collect()
        };
        match rule {
            Rule::Maximal => places
                .iter()
                .all(|(_, cells)| cells.iter().any(|&cell| owner(cell).is_some())),
            Rule::Tatami => !self.case.free.iter().any(is_crossing),
            Rule::FaultFreeRows => cuts_all(|cell| cell.0),
            Rule::FaultFreeCols => cuts_all(|cell| cell.1),
            _ => cuts_all(|cell| cell.0) && cuts_all(|cell| cell.1),
        }
    }

    /// The coloured tilings for each number of copies of one tile, or of all.
    pub fn counts(&self, counted: Option<usize>) -> BTreeMap<u64, UBig> {
        let mut counts = BTreeMap::new();
        for tiling in self.tilings() {
            *counts.entry(copies(&tiling, counted)).or_default() += self.colourings(&tiling);
        }
        counts
    }

    /// Counts the same up to symmetry: for one tiling of each class, its colourings up to what
    /// keeps it.
    pub fn distinct_counts(&self, counted: Option<usize>) -> BTreeMap<u64, UBig> {
        let free: Vec<_> = self.case.free.iter().copied().collect();
        let symmetries = self.symmetries(&free, counted);
        let mut seen = BTreeSet::new();
        let mut counts = BTreeMap::new();
        for tiling in self.tilings() {
            let under = |symmetry| tiling_under(&tiling, &free, symmetry);
            let least = symmetries.iter().map(|&symmetry| under(symmetry)).min();
            if !seen.insert(least) {
                continue;
            }
            let mut keeping = symmetries.clone();
            keeping.retain(|&symmetry| under(symmetry) == under(0));
            let kept =
                |&symmetry: &usize| self.colourings(&one_of_each_cycle(&tiling, &free, symmetry));
            let colourings = keeping.iter().map(kept).sum::<UBig>() / keeping.len();
            *counts.entry(copies(&tiling, counted)).or_default() += colourings;
        }
        counts
    }

    pub fn symmetries(&self, free: &[Cell], counted: Option<usize>) -> Vec<usize> {
        let tiles_under = |symmetry| {
            let tiles = brute::tiles_that_matter(&self.case).into_iter();
            let at_hand = tiles.filter(|&(index, _)| self.colours[index] > 0);
            let tiles = at_hand.map(|(index, supply)| {
                let cells = &self.case.tiles[index].cells;
                let images = images(&image(cells, symmetry), self.case.orient);
                (images, supply, counted == Some(index), self.colours[index])
            });
            tiles.collect::<BTreeSet<_>>()
        };
        let has = |rule| self.rules.contains(&rule) || self.rules.contains(&Rule::FaultFree);
        let axes_are_alike = has(Rule::FaultFreeRows) == has(Rule::FaultFreeCols);
        let keeps_all = |&symmetry: &usize| {
            let keeps_axes = symmetry % 2 == 0;
            image(free, symmetry) == image(free, 0)
                && tiles_under(symmetry) == tiles_under(0)
                && (keeps_axes || axes_are_alike)
        };
        (0..SYMMETRIES).filter(keeps_all).collect()
    }
}

/// Keeps one of each cycle of pieces that a symmetry of the tiling takes to each other.
fn one_of_each_cycle(tiling: &Tiling, free: &[Cell], symmetry: usize) -> Tiling {
    let under = |piece: usize, symmetry| tiling_under(&vec![tiling[piece].clone()], free, symmetry);
    let next = |piece| (0..tiling.len()).find(|&other| under(other, 0) == under(piece, symmetry));
    let is_first = |&piece: &usize| {
        let onwards = std::iter::successors(next(piece), |&other| next(other));
        onwards
            .take_while(|&other| other != piece)
            .all(|other| other > piece)
    };
    let firsts = (0..tiling.len()).filter(is_first);
    firsts.map(|piece| tiling[piece].clone()).collect()
}
