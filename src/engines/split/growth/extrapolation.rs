//! Makes a better vector from the last few of a power iteration. No bound rests on this.
//!
//! The error of each vector is mostly a few slow eigenvectors, and some mix of the vectors cancels
//! those. It is taken to be the mix that would change least in one more step (Anderson's method).
//! The bounds need small items to be as exact as large ones, so each change is relative.

use super::layout::{LANES, STATES_PER_PATCH};
use super::states::members;
use super::table::{FloatTable, Floats, Sweeper};
use crate::error::Result;

/// A step that adds less than this share of its square to those after it is mostly rounding.
const LEAST_NOVELTY: f64 = 1e-13;
/// No item changes by more than this factor, which keeps it positive.
const MOST_CHANGE: f64 = 4.0;

/// Replaces the last of some successive vectors by a guess at their limit.
pub(super) fn extrapolate(vectors: &mut [FloatTable], floor: f64, sweeper: Sweeper) -> Result<()> {
    if vectors.len() < 3 {
        return Ok(());
    }
    let shares = least_squares(inner_products(vectors, sweeper)?);
    let (last, earlier) = vectors.split_last_mut().expect("there are vectors");
    let earlier: Vec<_> = earlier.iter().rev().map(FloatTable::floats).collect();
    sweeper.rewrite(last, floor, |patch, floats| {
        let mut guess = *floats;
        let mut later = &*floats;
        for (share, vector) in shares.iter().zip(&earlier) {
            for ((guess, later), sooner) in guess.iter_mut().zip(later).zip(&vector[patch]) {
                *guess -= share * (later - sooner);
            }
            later = &vector[patch];
        }
        for (float, guess) in floats.iter_mut().zip(guess) {
            *float = guess.max(*float / MOST_CHANGE).min(*float * MOST_CHANGE);
        }
    })
}

/// Replaces the last of some successive vectors by the mean of all. That never widens the bounds,
/// and it damps the rotation of a sector that returns only every few cycles.
pub(super) fn average(vectors: &mut [FloatTable], floor: f64, sweeper: Sweeper) -> Result<()> {
    let share = 1.0 / vectors.len() as f64;
    let (last, earlier) = vectors.split_last_mut().expect("there are vectors");
    let earlier: Vec<_> = earlier.iter().map(FloatTable::floats).collect();
    sweeper.rewrite(last, floor, |patch, floats| {
        for (state, float) in floats.iter_mut().enumerate() {
            let others: f64 = earlier.iter().map(|vector| vector[patch][state]).sum();
            *float = (*float + others) * share;
        }
    })
}

/// Gives the upper triangle of the inner products of some columns. Those are the differences
/// between successive steps, from the latest back, and then the latest step itself.
fn inner_products(vectors: &[FloatTable], sweeper: Sweeper) -> Result<Vec<Vec<f64>>> {
    let latest_first: Vec<_> = vectors.iter().rev().map(FloatTable::floats).collect();
    let size = vectors.len() - 1;
    let of_stretches = sweeper.survey(|patches| {
        let mut products = vec![vec![0.0; size]; size];
        let mut columns = vec![[0.0; STATES_PER_PATCH]; size];
        for patch in patches {
            let states = sweeper.states.patches()[patch];
            fill_columns(&mut columns, &latest_first, patch, states);
            for (row, products) in products.iter_mut().enumerate() {
                for (product, column) in products.iter_mut().zip(&columns).skip(row) {
                    *product += dot(&columns[row], column);
                }
            }
        }
        products
    })?;
    let mut products = vec![vec![0.0; size]; size];
    for of_stretch in of_stretches {
        for (total, part) in products.iter_mut().flatten().zip(of_stretch.concat()) {
            *total += part;
        }
    }
    Ok(products)
}

fn fill_columns(columns: &mut [Floats], latest_first: &[&[Floats]], patch: usize, states: u64) {
    let mut scales = [0.0; STATES_PER_PATCH];
    for state in members(states) {
        scales[state] = 1.0 / latest_first[0][patch][state];
    }
    let (latest_step, differences) = columns.split_last_mut().expect("there are columns");
    for (column, three) in differences.iter_mut().zip(latest_first.windows(3)) {
        let [a, b, c] = [0, 1, 2].map(|number| &three[number][patch]);
        for state in 0..STATES_PER_PATCH {
            column[state] = ((a[state] - b[state]) - (b[state] - c[state])) * scales[state];
        }
    }
    let [a, b] = [0, 1].map(|number| &latest_first[number][patch]);
    for state in 0..STATES_PER_PATCH {
        latest_step[state] = (a[state] - b[state]) * scales[state];
    }
}

/// Each lane has a sum of its own, so that the compiler may use vectors.
fn dot(a: &Floats, b: &Floats) -> f64 {
    let mut sums = [0.0; LANES];
    for first in (0..STATES_PER_PATCH).step_by(LANES) {
        for lane in 0..LANES {
            sums[lane] += a[first + lane] * b[first + lane];
        }
    }
    sums.iter().sum()
}

/// Finds the shares of the other columns that come nearest to the last, by elimination. Once a
/// column is nearly a mix of earlier ones, it and all later ones get no share.
fn least_squares(mut products: Vec<Vec<f64>>) -> Vec<f64> {
    let unknowns = products.len() - 1;
    let squares: Vec<_> = (0..unknowns).map(|row| products[row][row]).collect();
    let mut used = 0;
    while used < unknowns && products[used][used] > LEAST_NOVELTY * squares[used] {
        let pivot_row = products[used].clone();
        for (row, products) in products.iter_mut().enumerate().skip(used + 1) {
            let multiple = pivot_row[row] / pivot_row[used];
            for (product, above) in products.iter_mut().zip(&pivot_row).skip(row) {
                *product -= multiple * above;
            }
        }
        used += 1;
    }
    let mut shares = vec![0.0; used];
    for row in (0..used).rev() {
        let known = (row + 1..used).map(|column| products[row][column] * shares[column]);
        shares[row] = (products[row][unknowns] - known.sum::<f64>()) / products[row][row];
    }
    shares
}
