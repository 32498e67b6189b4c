//! The factor by which a strip's counts grow with each row: its matrix's largest eigenvalue.

use super::automaton::{Automaton, Entry};
use crate::error::Result;
use crate::run::Control;

/// Only a matrix whose two largest eigenvalues nearly agree takes anything like this many.
const MOST_ITERATIONS: usize = 1_000_000;
/// A few roundings of an `f64`. Those of a row's sum grow as the root of its length.
const RELATIVE_ERROR: f64 = 4e-15;
/// Keeps the scale above 0 when the empty state has no way to itself yet.
const LEAST_SCALE: f64 = 1e-3;

impl Automaton {
    /// By power iteration. The eigenvalue lies between the least and the greatest factor by which
    /// an item of the vector grows, so the iteration ends when those meet.
    pub fn growth(&self, control: &Control) -> Result<f64> {
        let as_float = |entry: &Entry| (entry.state as usize, entry.ways.to_f64().value());
        let rows = self.rows().iter();
        let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(as_float).collect()).collect();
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
}
