//! A state's counts as a fixed number of words, for tables that hold one state at a time.

use dashu_int::UBig;

use super::{Ring, Tally, Track};

/// `depth` counts of `limbs` words each. Under [`Track::Least`] one more word comes last: the weight plus one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub ring: Ring,
    pub track: Track,
    pub limbs: usize,
    pub depth: usize,
}

impl Record {
    /// The smallest record, and the empty tiling in it.
    pub fn start(ring: Ring, track: Track) -> (Self, Vec<u64>) {
        let record = Self {
            ring,
            track,
            limbs: 1,
            depth: 1,
        };
        let mut words = vec![1; record.words()];
        words[0] = u64::from(ring != Ring::Modulo(1));
        (record, words)
    }

    #[inline(always)]
    pub fn words(self) -> usize {
        self.limbs * self.depth + usize::from(self.track == Track::Least)
    }

    /// Adds `addend`, made heavier by `weight`, to `sum`. The record must have room for the result.
    #[inline(always)]
    pub fn add(self, sum: &mut [u64], addend: &[u64], weight: u32) {
        match self.track {
            Track::Plain => self.add_counts(sum, addend),
            Track::Every => self.add_counts(&mut sum[weight as usize * self.limbs..], addend),
            Track::Least => {
                let (ours, theirs) = (sum[self.limbs], addend[self.limbs] + u64::from(weight));
                if ours == theirs {
                    self.add_counts(&mut sum[..self.limbs], addend);
                } else if ours == 0 || theirs < ours {
                    sum.copy_from_slice(addend);
                    sum[self.limbs] = theirs;
                }
            }
        }
    }

    #[inline(always)]
    fn add_counts(self, sum: &mut [u64], addend: &[u64]) {
        let pairs = sum.iter_mut().zip(addend);
        if let Ring::Modulo(modulus) = self.ring {
            pairs.for_each(|(sum, addend)| {
                *sum = (*sum + addend).min((*sum + addend).wrapping_sub(modulus))
            });
        } else {
            let carry = pairs.fold(false, |carry, (sum, &addend)| {
                let carried;
                (*sum, carried) = sum.carrying_add(addend, carry);
                carried
            });
            debug_assert!(!carry);
        }
    }

    /// A record for `values` after they have been summed in at most 2^`gain_bits` ways and gained at most `weight`.
    pub fn grown(self, values: &[u64], gain_bits: f64, weight: usize) -> Self {
        let mut seen = vec![0; self.words()];
        for value in values.chunks_exact(self.words()) {
            seen.iter_mut()
                .zip(value)
                .for_each(|(seen, word)| *seen |= word);
        }
        let counts = seen[..self.limbs * self.depth].chunks_exact(self.limbs);
        let bits = |count: &[u64]| {
            count
                .iter()
                .rposition(|&limb| limb != 0)
                .map(|at| at * 64 + count[at].ilog2() as usize + 1)
        };
        let limbs =
            (counts.clone().filter_map(bits).max().unwrap_or(0) + gain_bits.ceil() as usize + 1)
                .div_ceil(64);
        let depth = counts
            .clone()
            .rposition(|count| bits(count).is_some())
            .unwrap_or(0)
            + 1
            + weight;
        Self {
            limbs: if matches!(self.ring, Ring::Modulo(_)) {
                1
            } else {
                limbs.max(self.limbs)
            },
            depth: if self.track == Track::Every { depth } else { 1 },
            ..self
        }
    }

    /// Copies a value into a zeroed one of a grown record.
    #[inline(always)]
    pub fn convert(self, value: &[u64], grown: Self, into: &mut [u64]) {
        if self == grown {
            return into.copy_from_slice(value);
        }
        for (count, into) in value
            .chunks_exact(self.limbs)
            .zip(into.chunks_exact_mut(grown.limbs))
            .take(self.depth)
        {
            into[..self.limbs].copy_from_slice(count);
        }
        if self.track == Track::Least {
            into[grown.limbs] = value[self.limbs];
        }
    }

    pub fn add_to_tally(self, value: &[u64], tally: &mut Tally) {
        let least = if self.track == Track::Least {
            value[self.limbs] - 1
        } else {
            0
        };
        for (weight, count) in (least..).zip(value.chunks_exact(self.limbs).take(self.depth)) {
            tally.add(weight, &UBig::from_words(count));
        }
    }
}
