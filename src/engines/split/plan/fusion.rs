//! Joins a tape's sums into fewer and longer ones.
//!
//! Most sums are used just once, as a term of a later sum. If that later sum takes over their
//! terms, their result stays in a register, and is neither written to a slot nor read back.

use super::sums::MOST_TERMS;
use super::symbols::Symbols;

/// Sums are sorted into series within windows of this many, which keeps them near their order for
/// the cache.
const WINDOW: usize = 512;
/// The numbers of terms that a sum can have.
const LENGTHS: u32 = MOST_TERMS as u32 - 1;

/// A sum of several symbols.
#[derive(Clone, Copy)]
pub(super) struct LongSum {
    /// The symbol that it makes.
    pub made: u32,
    len: u32,
    terms: [u32; MOST_TERMS],
}

impl LongSum {
    pub fn terms(&self) -> &[u32] {
        &self.terms[..self.len as usize]
    }
}

/// How a symbol is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Uses {
    /// It is not needed, or its terms have been taken over.
    Never,
    Once,
    /// It needs a slot, since it is stored or is a term of several sums.
    InSlot,
}

/// Returns long sums that make all the `stored` symbols, in about this `order` of the short ones.
pub(super) fn fuse(symbols: Symbols, order: &[u32], stored: &[u32]) -> Vec<LongSum> {
    let mut uses = count_uses(symbols, stored);
    let mut sums = Vec::new();
    for &number in order.iter().rev() {
        let made = symbols.made_by(number as usize);
        if uses[made] != Uses::Never {
            sums.push(longest_sum(symbols, made, &mut uses));
        }
    }
    sums.reverse();
    sort_into_series(&mut sums, symbols.len());
    sums
}

fn count_uses(symbols: Symbols, stored: &[u32]) -> Vec<Uses> {
    let mut uses = vec![Uses::Never; symbols.len()];
    for &symbol in stored {
        uses[symbol as usize] = Uses::InSlot;
    }
    for (number, sum) in symbols.sums.iter().enumerate().rev() {
        if uses[symbols.made_by(number)] == Uses::Never {
            continue;
        }
        for term in [sum.a, sum.b] {
            let uses = &mut uses[term as usize];
            *uses = if *uses == Uses::Never {
                Uses::Once
            } else {
                Uses::InSlot
            };
        }
    }
    uses
}

/// Writes a symbol as a sum of as many terms as it can take over.
fn longest_sum(symbols: Symbols, made: usize, uses: &mut [Uses]) -> LongSum {
    let terms_of = |symbol: usize| {
        let sum = symbols.sums[symbol - symbols.loaded];
        (sum.a, sum.b)
    };
    let mut terms = [0; MOST_TERMS];
    (terms[0], terms[1]) = terms_of(made);
    let (mut settled, mut len) = (0, 2);
    while settled < len && len < MOST_TERMS {
        let term = terms[settled] as usize;
        if term >= symbols.loaded && uses[term] == Uses::Once {
            uses[term] = Uses::Never;
            (terms[settled], terms[len]) = terms_of(term);
            len += 1;
        } else {
            settled += 1;
        }
    }
    LongSum {
        made: made as u32,
        len: len as u32,
        terms,
    }
}

/// Brings sums of one length together. The lengths take turns, and each sum takes the first turn of
/// its length that is no earlier than those of its terms. The sort is stable, so within a turn a
/// sum still follows its terms.
fn sort_into_series(sums: &mut [LongSum], symbols: usize) {
    let mut turns = vec![0_u32; symbols];
    let mut last_turn = 0;
    for window in sums.chunks_mut(WINDOW) {
        let first_turn = last_turn;
        for sum in &*window {
            let of_terms = sum.terms().iter().map(|&term| turns[term as usize]);
            let earliest = of_terms.fold(first_turn, u32::max);
            let wait = (sum.len + LENGTHS - earliest % LENGTHS) % LENGTHS;
            turns[sum.made as usize] = earliest + wait;
            last_turn = last_turn.max(earliest + wait);
        }
        window.sort_by_key(|sum| turns[sum.made as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::symbols::SymbolSum;
    use super::*;

    #[test]
    fn only_a_sum_that_is_used_once_is_taken_over() {
        // Symbols 0 to 2 are loaded. 3 is used once, 4 twice, and 7 never.
        let sums = [(0, 1), (3, 2), (4, 0), (4, 5), (3, 3)];
        let sums = sums.map(|(a, b)| SymbolSum { a, b, weight: 0 });
        let symbols = Symbols {
            loaded: 3,
            sums: &sums,
        };
        let fused = fuse(symbols, &[0, 1, 2, 3, 4], &[6]);
        let fused: Vec<_> = fused.iter().map(|sum| (sum.made, sum.terms())).collect();
        assert_eq!(fused, [(4, &[0, 2, 1][..]), (6, &[4, 4, 0])]);
    }
}
