//! A colouring with its numbers: the check that it is a proof, and the proof in words.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;

use super::combinations::MODULUS;
use super::pattern::Pattern;
use crate::arith::gcd;
use crate::grid::Vector;
use crate::model::Instance;

/// Whole numbers up to this size are easier to follow than residues.
const LARGEST_PLAIN_NUMBER: i64 = 9;
/// The largest prime power in [`MODULUS`].
const LARGEST_MODULUS: i64 = 128;
/// A sentence names the sums of at most this many tiles.
const MOST_TILES_NAMED: usize = 12;

/// A number for each cell, such that the numbers under each copy of a tile have the same sum
/// wherever it lies. If the tiles together then have another sum than the board, there is no
/// tiling.
#[derive(Clone, Debug)]
pub(super) struct Colouring {
    pattern: Pattern,
    /// The number of each colour.
    numbers: Vec<i64>,
    /// The sums are taken modulo this, if it is a number.
    modulus: Option<i64>,
    /// The sum under each tile. It is 0 for a tile whose number of copies is not fixed.
    under_tiles: Vec<i64>,
    /// The board's cells of each colour.
    of_board: Vec<u128>,
}

impl Colouring {
    /// Lists the colourings that numbers modulo [`MODULUS`] may come down to, from the plainest on.
    pub(super) fn forms(
        pattern: Pattern,
        numbers: Vec<i64>,
        under_tiles: Vec<i64>,
        of_board: Vec<u128>,
    ) -> impl Iterator<Item = Self> {
        let all = numbers.iter().chain(&under_tiles);
        let sizes = all.map(|number| u128::from(number.unsigned_abs()));
        let factor = sizes.clone().fold(MODULUS.into(), gcd) as i64;
        let is_plain = sizes.max().unwrap_or(0) as i64 / factor <= LARGEST_PLAIN_NUMBER;
        let divisors = (2..=LARGEST_MODULUS).filter(move |it| MODULUS as i64 / factor % it == 0);
        let moduli = is_plain
            .then_some(None)
            .into_iter()
            .chain(divisors.map(Some));
        moduli.map(move |modulus| {
            let reduced =
                |list: &[i64]| list.iter().map(|it| reduce(it / factor, modulus)).collect();
            Self {
                pattern,
                numbers: reduced(&numbers),
                modulus,
                under_tiles: reduced(&under_tiles),
                of_board: of_board.clone(),
            }
        })
    }

    pub fn number_at(&self, cell: Vector) -> i64 {
        self.numbers[self.pattern.colour(cell)]
    }

    /// Whether each placement of the instance has its tile's sum.
    pub(super) fn holds_under_each_tile(&self, instance: &Instance) -> bool {
        let stacks = instance.board.stacks();
        let mut holds = true;
        for row in 0..instance.rows() {
            let visited = instance.unfolded_placements(row, |tile, cells| {
                let numbers = cells
                    .iter()
                    .map(|&it| self.number_at(stacks.coordinates(it)));
                holds &= reduce(numbers.sum(), self.modulus) == self.under_tiles[tile];
                Ok(())
            });
            holds &= visited.is_ok();
        }
        holds
    }

    /// Whether the tiles of any tiling would have another sum than the board.
    pub(super) fn has_unequal_sums(&self, instance: &Instance) -> bool {
        let mut tiles = instance.tiles.iter().zip(&self.under_tiles);
        let is_sum_fixed = tiles.all(|(tile, &sum)| sum == 0 || tile.supply.exact().is_some());
        is_sum_fixed && self.sum_of_tiles(instance) != self.sum_of_board()
    }

    fn sum_of_board(&self) -> IBig {
        self.sum(self.of_board.iter().copied(), &self.numbers)
    }

    fn sum_of_tiles(&self, instance: &Instance) -> IBig {
        let copies = instance.tiles.iter().map(|tile| tile.supply.least.into());
        self.sum(copies, &self.under_tiles)
    }

    fn sum(&self, times: impl Iterator<Item = u128>, numbers: &[i64]) -> IBig {
        let sum: IBig = times
            .zip(numbers)
            .map(|(times, &it)| IBig::from(times) * it)
            .sum();
        match self.modulus {
            Some(modulus) => sum.rem_euclid(IBig::from(modulus)).into(),
            None => sum,
        }
    }

    /// Says why the instance that it was found for has no tiling.
    pub(super) fn reason(&self, instance: &Instance) -> String {
        let is_imbalance = self.modulus.is_none() && self.under_tiles.iter().all(|&sum| sum == 0);
        if is_imbalance && self.pattern.is_chessboard(instance.lattice()) {
            let (more, than) = match self.of_board[0].abs_diff(self.of_board[1]) {
                0 => ("as many".into(), "as"),
                excess => (format!("{excess} more"), "than"),
            };
            let imbalance = instance
                .lattice()
                .geometry()
                .imbalance_in_words(&more, than);
            return format!("{imbalance}, which these tiles cannot match");
        }
        let modulo = self
            .modulus
            .map(|it| format!(" modulo {it}"))
            .unwrap_or_default();
        format!(
            "with {}, the numbers under {}{modulo}, but those on the board add up to {}",
            self.describe_numbers(instance),
            self.describe_sums(instance),
            self.sum_of_board()
        )
    }

    fn describe_numbers(&self, instance: &Instance) -> String {
        let Pattern { periods, .. } = self.pattern;
        if self.pattern.is_chessboard(instance.lattice()) {
            let [dark, light] = [self.numbers[0], self.numbers[1]];
            return format!("{dark} and {light} on the two colours of a chessboard");
        }
        if !self.pattern.is_block() {
            return format!("numbers on the diagonals that repeat after {}", periods[0]);
        }
        let axes = if instance.lattice().has_layers() {
            3
        } else {
            2
        };
        let sides: Vec<_> = periods[..axes].iter().map(u64::to_string).collect();
        format!(
            "numbers on the cells that repeat in blocks of {}",
            sides.join("x")
        )
    }

    fn describe_sums(&self, instance: &Instance) -> String {
        let mut names_by_sum: BTreeMap<i64, Vec<String>> = BTreeMap::new();
        for (tile, &sum) in instance.tiles.iter().zip(&self.under_tiles) {
            if sum != 0 {
                names_by_sum.entry(sum).or_default().push(tile.name());
            }
        }
        let named: usize = names_by_sum.values().map(Vec::len).sum();
        if named == 0 {
            return "each tile add up to 0".into();
        }
        let mut each: Vec<_> = (names_by_sum.iter())
            .map(|(sum, names)| format!("{sum} under {}", names.join(" or ")))
            .collect();
        if named < instance.tiles.len() {
            each.push("0 under any other".into());
        }
        let details = match named {
            ..=MOST_TILES_NAMED => format!(" ({})", each.join(", ")),
            _ => String::new(),
        };
        format!(
            "all the tiles{details} add up to {}",
            self.sum_of_tiles(instance)
        )
    }
}

fn reduce(number: i64, modulus: Option<i64>) -> i64 {
    modulus.map_or(number, |modulus| number.rem_euclid(modulus))
}
