//! Words as runs of cells. The lowest bit is the leftmost cell.

/// The number of cells in a word.
pub(crate) const WORD_BITS: usize = u64::BITS as usize;

/// The bit that stands for a column, in the word that holds it.
#[inline(always)]
pub(crate) fn column_bit(col: usize) -> u64 {
    1 << (col % WORD_BITS)
}

/// Gives the positions of a word's set bits, from the lowest up.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The 64 bits of `words` from bit `start` on, with zeros past the end.
#[inline(always)]
pub(crate) fn window(words: &[u64], start: usize) -> u64 {
    let index = start / WORD_BITS;
    let low = words.get(index).copied().unwrap_or(0);
    let high = words.get(index + 1).copied().unwrap_or(0);
    let both = u128::from(low) | u128::from(high) << WORD_BITS;
    (both >> (start % WORD_BITS)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_spans_two_words_and_is_zero_past_the_end() {
        let words = [1 << 63, 0b101];
        assert_eq!(window(&words, 0), 1 << 63);
        assert_eq!(window(&words, 63), 0b1011);
        assert_eq!(window(&words, 65), 0b10);
        assert_eq!(window(&words, 128), 0);
    }
}
