//! A state's counts as a fixed number of words, for tables that hold one state at a time.

use dashu_int::UBig;

use super::{Ring, Tally, Track};

const LIMB_BITS: usize = u64::BITS as usize;
/// A loop must save the carry flag at each turn, so each turn adds this many words of a long count.
const WORDS_PER_RUN: usize = 8;

/// The last word of a value that no tiling has reached yet, under [`Track::Least`].
const UNREACHED: u64 = 0;

/// The layout of the *values* of a table, one of which belongs to each state. A value has `depth`
/// counts of `limbs` words each, lowest limb first.
///
/// | Track | A value |
/// |---|---|
/// | [`Track::Plain`] | One count |
/// | [`Track::Every`] | A count for each weight from 0 |
/// | [`Track::Least`] | One count, and then its weight plus one |
///
/// In every case, a value of all zeros holds no tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub ring: Ring,
    pub track: Track,
    pub limbs: usize,
    pub depth: usize,
}

impl Layout {
    /// Returns the smallest layout, and the value in it that holds just the empty tiling.
    pub fn start(ring: Ring, track: Track) -> (Self, Vec<u64>) {
        let layout = Self {
            ring,
            track,
            limbs: 1,
            depth: 1,
        };
        let one = if ring == Ring::Modulo(1) { 0 } else { 1 };
        let value = match track {
            Track::Plain | Track::Every => vec![one],
            Track::Least => vec![one, 1],
        };
        (layout, value)
    }

    /// Returns the length of a value, in words.
    #[inline(always)]
    pub fn words(self) -> usize {
        let counts = self.limbs * self.depth;
        match self.track {
            Track::Plain | Track::Every => counts,
            Track::Least => counts + 1,
        }
    }

    /// Lists the counts of a value, by rising weight.
    #[inline(always)]
    fn counts(self, value: &[u64]) -> impl Iterator<Item = &[u64]> {
        value.chunks_exact(self.limbs).take(self.depth)
    }

    /// Adds `addend`, made heavier by `weight`, to `sum`. The layout must have room for the result.
    #[inline(always)]
    pub fn add(self, sum: &mut [u64], addend: &[u64], weight: u32) {
        match self.track {
            Track::Plain => self.add_counts(sum, addend),
            Track::Every => self.add_counts(&mut sum[weight as usize * self.limbs..], addend),
            Track::Least => self.add_least(sum, addend, weight),
        }
    }

    /// Works as [`Self::add`] does, for a `sum` that is all zeros.
    #[inline(always)]
    pub fn add_to_zero(self, sum: &mut [u64], addend: &[u64], weight: u32) {
        if weight == 0 {
            Self::copy(sum, addend);
        } else {
            self.add(sum, addend, weight);
        }
    }

    /// Works as [`Self::add`] does, with the addend multiplied by `times`.
    #[inline(never)]
    pub fn add_times(self, sum: &mut [u64], addend: &[u64], weight: u32, times: u64) {
        let counts = match self.track {
            Track::Plain => sum,
            Track::Every => &mut sum[weight as usize * self.limbs..],
            Track::Least => {
                let (count, ours) = sum.split_at_mut(self.limbs);
                let theirs = addend[self.limbs] + u64::from(weight);
                if ours[0] == UNREACHED || theirs < ours[0] {
                    count.fill(0);
                    ours[0] = theirs;
                } else if theirs > ours[0] {
                    return;
                }
                count
            }
        };
        let mut carry = 0;
        for (sum, &addend) in counts.iter_mut().zip(addend) {
            let total = u128::from(addend) * u128::from(times) + u128::from(*sum) + carry;
            (*sum, carry) = match self.ring {
                Ring::Modulo(modulus) => ((total % u128::from(modulus)) as u64, 0),
                Ring::Exact | Ring::Bound => (total as u64, total >> LIMB_BITS),
            };
        }
        debug_assert_eq!(carry, 0);
    }

    /// Keeps the lighter of the two values, or adds their counts if they weigh the same.
    #[inline(always)]
    fn add_least(self, sum: &mut [u64], addend: &[u64], weight: u32) {
        let ours = sum[self.limbs];
        let theirs = addend[self.limbs] + u64::from(weight);
        if ours == theirs {
            self.add_counts(&mut sum[..self.limbs], addend);
        } else if ours == UNREACHED || theirs < ours {
            sum.copy_from_slice(addend);
            sum[self.limbs] = theirs;
        }
    }

    /// Adds counts word by word, as far as `sum` goes.
    #[inline(always)]
    fn add_counts(self, sum: &mut [u64], addend: &[u64]) {
        if let Ring::Modulo(modulus) = self.ring {
            add_residues(sum, addend, modulus);
        } else {
            // No count overflows its limbs, so one chain of carries serves for all of them.
            add_with_carries(sum, addend);
        }
    }

    /// Returns a layout with room for some values after they have been summed in at most
    /// 2^`gain_bits` ways, and have gained at most `weight`. `union` is the bitwise OR of those
    /// values, in which each count is as long as the longest of its weight.
    pub fn grown(self, union: &[u64], gain_bits: f64, weight: usize) -> Self {
        let mut most_bits = 0;
        let mut heaviest = 0;
        for (weight, count) in self.counts(union).enumerate() {
            let bits = bit_length(count);
            if bits > 0 {
                most_bits = most_bits.max(bits);
                heaviest = weight;
            }
        }

        // One more bit allows for the rounding in `gain_bits`.
        let bits_needed = most_bits + gain_bits.ceil() as usize + 1;
        let limbs = match self.ring {
            Ring::Modulo(_) => 1,
            Ring::Exact | Ring::Bound => bits_needed.div_ceil(LIMB_BITS).max(self.limbs),
        };
        let depth = match self.track {
            Track::Every => heaviest + weight + 1,
            Track::Plain | Track::Least => 1,
        };
        Self {
            limbs,
            depth,
            ..self
        }
    }

    /// Copies a value over another of the same layout.
    #[inline(always)]
    pub fn copy(into: &mut [u64], value: &[u64]) {
        with_constant_if_short(
            into.len(),
            #[inline(always)]
            |words| into[..words].copy_from_slice(&value[..words]),
        );
    }

    /// Copies a value into a zeroed one of a grown layout.
    #[inline(always)]
    pub fn convert(self, value: &[u64], grown: Self, into: &mut [u64]) {
        if self == grown {
            Self::copy(into, value);
            return;
        }
        for (count, wider) in self.counts(value).zip(into.chunks_exact_mut(grown.limbs)) {
            wider[..self.limbs].copy_from_slice(count);
        }
        if self.track == Track::Least {
            into[grown.limbs] = value[self.limbs];
        }
    }

    /// Adds each count of a value to the tally, under its weight.
    pub fn add_to_tally(self, value: &[u64], tally: &mut Tally) {
        let lightest = match self.track {
            Track::Plain | Track::Every => 0,
            Track::Least => value[self.limbs] - 1,
        };
        for (weight, count) in (lightest..).zip(self.counts(value)) {
            tally.add(weight, &UBig::from_words(count));
        }
    }
}

#[inline(always)]
fn add_residues(sum: &mut [u64], addend: &[u64], modulus: u64) {
    let add = |sum: &mut u64, addend: &u64| {
        // Below the modulus, the difference wraps round and is the larger of the two.
        let total = *sum + addend;
        *sum = total.min(total.wrapping_sub(modulus));
    };
    match sum {
        // One residue is the usual case, and would not repay setting up a loop.
        [only] => add(only, &addend[0]),
        _ => {
            for (sum, addend) in sum.iter_mut().zip(addend) {
                add(sum, addend);
            }
        }
    }
}

/// Adds two long numbers. The addend may be longer than the sum, if the rest of it is zeros.
#[inline(always)]
fn add_with_carries(sum: &mut [u64], addend: &[u64]) {
    with_constant_if_short(
        sum.len(),
        #[inline(always)]
        |words| {
            let (sum_runs, sum_rest) = sum[..words].as_chunks_mut::<WORDS_PER_RUN>();
            let (addend_runs, addend_rest) = addend[..words].as_chunks::<WORDS_PER_RUN>();
            let mut carry = false;
            for (sum_run, addend_run) in sum_runs.iter_mut().zip(addend_runs) {
                carry = add_run(sum_run, addend_run, carry);
            }
            carry = add_run(sum_rest, addend_rest, carry);
            debug_assert!(!carry);
        },
    );
}

/// Adds with a carry in, and gives the carry out.
#[inline(always)]
fn add_run(sum: &mut [u64], addend: &[u64], mut carry: bool) -> bool {
    for (sum, &addend) in sum.iter_mut().zip(addend) {
        (*sum, carry) = sum.carrying_add(addend, carry);
    }
    carry
}

/// Calls `work(words)`, which is compiled apart for each short length. On a few words, a loop or a
/// call of `memcpy` would cost more than the work itself.
#[inline(always)]
fn with_constant_if_short(words: usize, work: impl FnOnce(usize)) {
    match words {
        1 => work(1),
        2 => work(2),
        3 => work(3),
        4 => work(4),
        5 => work(5),
        6 => work(6),
        _ => work(words),
    }
}

/// Returns the number of bits in a count, without its leading zeros.
fn bit_length(count: &[u64]) -> usize {
    match count.iter().rposition(|&limb| limb != 0) {
        Some(top) => top * LIMB_BITS + count[top].ilog2() as usize + 1,
        None => 0,
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn tally(layout: Layout, value: &[u64]) -> Tally {
        let mut tally = Tally::default();
        layout.add_to_tally(value, &mut tally);
        tally.settled(layout.ring, layout.track)
    }

    /// Starts from the empty tiling, and `times` times over adds the value to itself and makes it
    /// heavier by `weight`.
    fn doubled(track: Track, times: usize, weight: u32) -> Tally {
        let (mut layout, mut value) = Layout::start(Ring::Exact, track);
        for _ in 0..times {
            let grown = layout.grown(&value, 1.0, weight as usize);
            let mut addend = vec![0; grown.words()];
            layout.convert(&value, grown, &mut addend);
            layout = grown;
            value = vec![0; layout.words()];
            layout.add(&mut value, &addend, weight);
            layout.add(&mut value, &addend, weight);
        }
        tally(layout, &value)
    }

    #[test]
    fn a_count_carries_into_a_new_limb_under_every_track() {
        for times in [63, 64, 65, 128, 129] {
            let count = UBig::ONE << times;
            let plain = Tally::single(0, count.clone());
            assert_eq!(doubled(Track::Plain, times, 0), plain);

            let weighed = Tally::single(2 * times as u64, count);
            assert_eq!(doubled(Track::Every, times, 2), weighed);
            assert_eq!(doubled(Track::Least, times, 2), weighed);
        }
    }

    #[test]
    fn counts_of_every_length_are_copied_and_added_in_full() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        let (start, _) = Layout::start(Ring::Exact, Track::Plain);
        for limbs in 1..=3 * WORDS_PER_RUN {
            let layout = Layout { limbs, ..start };
            // All ones pass a carry along the whole count.
            let all_ones = vec![u64::MAX; limbs];
            let any: Vec<u64> = (0..limbs).map(|_| random.random()).collect();
            for mut count in [all_ones, any] {
                count[limbs - 1] >>= 1;
                let mut sum = vec![0; limbs];
                layout.add_to_zero(&mut sum, &count, 0);
                layout.add(&mut sum, &count, 0);
                let twice = UBig::from_words(&count) << 1;
                assert_eq!(UBig::from_words(&sum), twice, "{limbs} limbs");
            }
        }
    }

    #[test]
    fn a_layout_grows_for_its_largest_value_with_a_bit_to_spare() {
        let (layout, _) = Layout::start(Ring::Exact, Track::Plain);
        assert_eq!(layout.grown(&[1 << 60 | 1], 1.5, 0).limbs, 1);
        assert_eq!(layout.grown(&[1 << 61 | 1], 1.5, 0).limbs, 2);
    }

    #[test]
    fn residues_stay_in_one_limb_at_the_largest_modulus() {
        let modulus = 1 << 63;
        let (layout, _) = Layout::start(Ring::Modulo(modulus), Track::Plain);
        let mut sum = [modulus - 1];
        assert_eq!(layout.grown(&sum, 100.0, 0), layout);
        layout.add(&mut sum, &[modulus - 1], 0);
        assert_eq!(sum, [modulus - 2]);
        layout.add(&mut sum, &[2], 0);
        assert_eq!(sum, [0]);
    }

    #[test]
    fn only_the_lightest_tilings_count_under_least() {
        let (layout, empty) = Layout::start(Ring::Exact, Track::Least);
        let mut sum = vec![0; layout.words()];
        for weight in [5, 3, 4, 3] {
            layout.add(&mut sum, &empty, weight);
        }
        assert_eq!(tally(layout, &sum), Tally::single(3, UBig::from(2_u8)));
    }
}
