//! The factor by which a strip's counts grow with each row: its matrix's largest eigenvalue.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::automaton::Automaton;
use super::matrix::{MatrixEntry, SparseRow, transposed};
use crate::error::Result;
use crate::runtime::Control;

/// Only a matrix whose two largest eigenvalues nearly agree takes anything like this many.
const MOST_ITERATIONS: usize = 1_000_000;
/// This allows for a few roundings of an `f64`. Those of a row's sum grow as the root of its
/// length.
const RELATIVE_ERROR: f64 = 4e-15;
/// Keeps the scale above 0 when the first state has no way to itself yet.
const LEAST_SCALE: f64 = 1e-3;

/// For each state, its targets and the ways to each.
type Floats = Vec<Vec<(usize, f64)>>;

impl Automaton {
    /// The bits that a count gains with each row, or more if floats cannot hold the matrix.
    pub fn bits_per_row(&self, control: &Control) -> Result<f64> {
        /// This keeps a growth of 1 that is found a hair too high from giving a count any length.
        const ROUNDING_MARGIN: f64 = 1.0 - 1e-12;

        let growth = self.growth(control)?;
        if growth.is_finite() {
            return Ok((growth * ROUNDING_MARGIN).max(1.0).log2());
        }
        let ways_from = |row: &SparseRow| row.iter().map(|entry| &entry.ways).sum::<UBig>();
        let bits = self.rows().iter().map(|row| ways_from(row).bit_len());
        Ok(bits.max().unwrap_or(0) as f64)
    }

    /// Finds the growth, which is infinite if the ways through one row are too many for a float.
    ///
    /// Under a rule, not every state leads to every other. The part that grows fastest decides.
    pub fn growth(&self, control: &Control) -> Result<f64> {
        let rows = self.rows();
        let sources = transposed(rows);
        let mut is_left = vec![true; rows.len()];
        let mut growth: f64 = 0.0;
        while let Some(first) = is_left.iter().position(|&is_left| is_left) {
            let onwards = reached_from(first, rows, &is_left);
            let is_in_part = reached_from(first, &sources, &onwards);
            let part: Vec<_> = (0..rows.len()).filter(|&state| is_in_part[state]).collect();
            growth = growth.max(largest_eigenvalue(&among(&part, rows), control)?);
            for state in part {
                is_left[state] = false;
            }
        }
        Ok(growth)
    }
}

/// Says for each state whether a path through allowed states leads there.
fn reached_from(start: usize, rows: &[SparseRow], is_allowed: &[bool]) -> Vec<bool> {
    let mut is_reached = vec![false; rows.len()];
    let mut unvisited = vec![start];
    while let Some(state) = unvisited.pop() {
        if is_allowed[state] && !is_reached[state] {
            is_reached[state] = true;
            unvisited.extend(rows[state].iter().map(|entry| entry.state as usize));
        }
    }
    is_reached
}

/// The matrix of just these states, which are rising.
fn among(states: &[usize], rows: &[SparseRow]) -> Floats {
    let as_float = |entry: &MatrixEntry| {
        let target = states.binary_search(&(entry.state as usize)).ok()?;
        Some((target, entry.ways.to_f64().value()))
    };
    let row_of = |&state: &usize| rows[state].iter().filter_map(as_float).collect();
    states.iter().map(row_of).collect()
}

/// Finds the largest eigenvalue by power iteration, where every state leads to every other. It lies
/// between the least and the greatest factor by which an item of the vector grows, so the iteration
/// ends when those meet.
fn largest_eigenvalue(rows: &Floats, control: &Control) -> Result<f64> {
    let tolerance = RELATIVE_ERROR * (rows.len() as f64).sqrt();
    let mut vector = vec![1.0; rows.len()];
    let mut growth = 0.0;
    for _ in 0..MOST_ITERATIONS {
        control.check()?;
        let product = |&(state, ways): &(usize, f64)| ways * vector[state];
        let image: Vec<f64> = rows
            .iter()
            .map(|row| row.iter().map(product).sum())
            .collect();
        let factors = image.iter().zip(&vector).map(|(new, old)| new / old);
        let least = factors.clone().fold(f64::MAX, f64::min);
        let greatest = factors.fold(0.0, f64::max);
        growth = least.midpoint(greatest);
        if greatest - least <= tolerance * greatest || greatest.is_infinite() {
            break;
        }
        // Mixing in the old vector damps the rotation of a strip that can be tiled only at
        // some lengths.
        let scale = image[0] / vector[0] + LEAST_SCALE;
        for (old, new) in vector.iter_mut().zip(image) {
            *old = old.midpoint(new / scale);
        }
    }
    Ok(growth)
}
