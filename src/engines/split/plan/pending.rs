//! The nodes that a trace has reached and not yet visited.

use crate::grid::{WORD_BITS, ones};

/// A set of nodes, which are taken out in rising order. Most traces reach a small part of the
/// graph, so a second level of bits lets them skip the rest.
pub(super) struct PendingNodes {
    /// A bit for each node.
    words: Vec<u64>,
    /// A bit for each of those words that is not zero.
    summary: Vec<u64>,
}

impl PendingNodes {
    pub fn new(nodes: usize) -> Self {
        let words = nodes.div_ceil(WORD_BITS);
        Self {
            words: vec![0; words],
            summary: vec![0; words.div_ceil(WORD_BITS)],
        }
    }

    /// Adds a node, and tells whether it was there already.
    #[inline(always)]
    pub fn insert(&mut self, node: usize) -> bool {
        let word = node / WORD_BITS;
        let bit = 1 << (node % WORD_BITS);
        let was_there = self.words[word] & bit != 0;
        self.words[word] |= bit;
        self.summary[word / WORD_BITS] |= 1 << (word % WORD_BITS);
        was_there
    }

    /// Returns the lowest node, given that none is below `from`.
    #[inline(always)]
    pub fn lowest(&self, from: usize) -> Option<usize> {
        let first_section = from / WORD_BITS / WORD_BITS;
        let mut sections = self.summary.iter().enumerate().skip(first_section);
        let (section, bits) = sections.find(|(_, bits)| **bits != 0)?;
        let word = section * WORD_BITS + bits.trailing_zeros() as usize;
        Some(word * WORD_BITS + self.words[word].trailing_zeros() as usize)
    }

    /// Takes out nodes below `end` in rising order, until `taken` has about `most`. None may be
    /// below `from`.
    #[inline(always)]
    pub fn take(&mut self, from: usize, end: usize, most: usize, taken: &mut Vec<u32>) {
        for section in from / WORD_BITS / WORD_BITS..end.div_ceil(WORD_BITS * WORD_BITS) {
            while self.summary[section] != 0 {
                let word = section * WORD_BITS + self.summary[section].trailing_zeros() as usize;
                let first = word * WORD_BITS;
                if first >= end || taken.len() >= most {
                    return;
                }
                let is_below_end = u64::MAX >> (first + WORD_BITS).saturating_sub(end);
                for bit in ones(self.words[word] & is_below_end) {
                    taken.push((first + bit) as u32);
                }
                self.words[word] &= !is_below_end;
                if self.words[word] != 0 {
                    return;
                }
                self.summary[section] &= self.summary[section] - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_are_taken_in_order_and_only_below_the_end() {
        let mut pending = PendingNodes::new(20_000);
        let were_there = [9000, 70, 1, 66, 1].map(|node| pending.insert(node));
        assert_eq!(were_there, [false, false, false, false, true]);
        let mut taken = Vec::new();
        pending.take(0, 70, 10, &mut taken);
        assert_eq!((&taken[..], pending.lowest(70)), (&[1, 66][..], Some(70)));
        pending.take(70, 20_000, 10, &mut taken);
        assert_eq!(
            (&taken[..], pending.lowest(0)),
            (&[1, 66, 70, 9000][..], None)
        );
    }
}
