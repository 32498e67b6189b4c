//! Multiplies a count by a move's multiplicity, using only sums on a tape.
//!
//! The count is doubled, and perhaps added to, once for each bit of the factor. So replay needs no
//! product, and a tape's gain bounds its counts whatever the multiplicities are.

use super::symbols::SymbolSum;
use crate::cover::{Graph, Layer};
use crate::error::{Error, Result};

/// The most sums on a tape. Symbols are numbered in 31 bits, and as many again may be loaded.
const MOST_SUMS: usize = 1 << 30;

/// Returns the most sums that one trace of this graph can make.
pub(super) fn most_sums(graph: &Graph, layer: &Layer) -> Result<usize> {
    let moves = layer.moves();
    let mut sums = graph.edge_count();
    if moves.iter().any(|one| one.multiplicity > 1) {
        let edges = (0..graph.inner()).flat_map(|node| graph.edges(node));
        let factors = edges.map(|edge| moves[edge.by_move as usize].multiplicity);
        sums += factors.map(sums_to_multiply_by).sum::<usize>();
    }
    check_sums(sums)?;
    Ok(sums)
}

pub(super) fn check_sums(sums: usize) -> Result<()> {
    if sums > MOST_SUMS {
        return Err(Error::size("a row has more than the limit of 2^30 sums"));
    }
    Ok(())
}

fn sums_to_multiply_by(factor: u64) -> usize {
    (factor.ilog2() + factor.count_ones() - 1) as usize
}

/// Writes the sums that make `factor` times a symbol, and returns their number. The first makes the
/// symbol `next`, and the last the multiple. The factor must be more than 1.
pub(super) fn multiply(symbol: u32, factor: u64, next: usize, sums: &mut [SymbolSum]) -> usize {
    let mut written = 0;
    let mut add = |a, b| {
        sums[written] = SymbolSum { a, b, weight: 0 };
        written += 1;
        (next + written - 1) as u32
    };
    let mut multiple = symbol;
    for bit in (0..factor.ilog2()).rev() {
        multiple = add(multiple, multiple);
        if factor >> bit & 1 == 1 {
            multiple = add(multiple, symbol);
        }
    }
    written
}
