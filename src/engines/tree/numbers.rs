//! What a table of `tree` holds for each key. A join only adds and multiplies, so any such numbers
//! will do.
//!
//! The arithmetic is in plain loops, which the compiler turns into vectors of the caller's SIMD
//! level. So it is all `#[inline(always)]`.

use std::sync::LazyLock;

use bytemuck::cast;
use dashu_int::UBig;
use num_modular::{ModularUnaryOps, PreMulInv2by1, Reducer};

use crate::cover::explicit::Worth;

pub(super) trait Numbers: Sync {
    type Value: Clone + Send + Sync;

    fn zero(&self) -> Self::Value;

    /// Gives the count of one option alone.
    fn of(&self, worth: Worth) -> Self::Value;

    fn add(&self, sum: &mut Self::Value, term: &Self::Value);

    fn add_product(&self, sum: &mut Self::Value, left: &Self::Value, right: &Self::Value);
}

/// Numbers whose values are all equally long, and can be written as words.
pub(super) trait FixedNumbers: Numbers {
    const WORDS: usize;

    fn write(&self, value: &Self::Value, words: &mut Vec<u64>);

    /// Reads what [`Self::write`] wrote, or gives `None` if it could not have written this.
    fn read(&self, words: &[u64]) -> Option<Self::Value>;
}

/// Residues of a modulus of up to 2^31, so that the sum of two fits 32 bits.
pub(super) struct Narrow {
    modulus: u32,
    /// The inverse of the modulus, in units of 2^-64, rounded down.
    inverse: u64,
}

impl Narrow {
    pub const MOST_MODULUS: u64 = 1 << 31;

    pub fn new(modulus: u64) -> Self {
        assert!(modulus <= Self::MOST_MODULUS);
        Self {
            modulus: modulus as u32,
            inverse: u64::MAX / modulus,
        }
    }
}

/// Reduces a number that is below twice the modulus. Below the modulus, the difference wraps round
/// and is the larger of the two.
#[inline(always)]
fn reduced(number: u32, modulus: u32) -> u32 {
    number.min(number.wrapping_sub(modulus))
}

impl Numbers for Narrow {
    type Value = u32;

    fn zero(&self) -> u32 {
        0
    }

    fn of(&self, worth: Worth) -> u32 {
        (worth.multiplicity % u64::from(self.modulus)) as u32
    }

    #[inline(always)]
    fn add(&self, sum: &mut u32, term: &u32) {
        *sum = reduced(*sum + *term, self.modulus);
    }

    /// This is Barrett's reduction. The quotient is at most one too low.
    #[inline(always)]
    fn add_product(&self, sum: &mut u32, left: &u32, right: &u32) {
        let product = u64::from(*left) * u64::from(*right);
        let quotient = ((u128::from(product) * u128::from(self.inverse)) >> 64) as u64;
        let remainder = (product - quotient * u64::from(self.modulus)) as u32;
        self.add(sum, &reduced(remainder, self.modulus));
    }
}

impl FixedNumbers for Narrow {
    const WORDS: usize = 1;

    fn write(&self, value: &u32, words: &mut Vec<u64>) {
        words.push((*value).into());
    }

    fn read(&self, words: &[u64]) -> Option<u32> {
        (words[0] < self.modulus.into()).then_some(words[0] as u32)
    }
}

/// Residues of any modulus from 2 up, in the form that the reducer keeps them in.
pub(super) struct Wide(PreMulInv2by1<u64>);

impl Wide {
    pub fn new(modulus: u64) -> Self {
        Self(Reducer::new(&modulus))
    }
}

impl Numbers for Wide {
    type Value = u64;

    fn zero(&self) -> u64 {
        0
    }

    fn of(&self, worth: Worth) -> u64 {
        self.0.transform(worth.multiplicity)
    }

    #[inline(always)]
    fn add(&self, sum: &mut u64, term: &u64) {
        *sum = self.0.add(sum, term);
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut u64, left: &u64, right: &u64) {
        self.add(sum, &self.0.mul(left, right));
    }
}

impl FixedNumbers for Wide {
    const WORDS: usize = 1;

    fn write(&self, value: &u64, words: &mut Vec<u64>) {
        words.push(self.0.residue(*value));
    }

    fn read(&self, words: &[u64]) -> Option<u64> {
        (words[0] < self.0.modulus()).then(|| self.0.transform(words[0]))
    }
}

/// The number of primes of one pass. Large tables are bound by the speed of memory, so more lanes
/// would gain nothing, and would waste more in the last pass.
pub(super) const LANES: usize = 8;
const PAIRS: usize = LANES / 2;

/// One residue for each of some primes.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Residues([u32; LANES]);

/// Residues of several odd primes below 2^31 at once. Each is held times 2^32, as Montgomery's
/// product needs.
pub(super) struct Lanes {
    primes: [u32; LANES],
    /// The negative of each prime's inverse, modulo 2^32.
    negated_inverses: [u32; LANES],
    one: Residues,
}

impl Lanes {
    /// Takes up to [`LANES`] primes. The first also fills the lanes that are left.
    pub fn new(primes: &[u64]) -> Self {
        let primes = std::array::from_fn(|lane| *primes.get(lane).unwrap_or(&primes[0]));
        let inverse = |prime: u64| prime.invm(&(1 << 32)).expect("the primes are odd");
        Self {
            primes: primes.map(|prime| prime as u32),
            negated_inverses: primes.map(|prime| (inverse(prime) as u32).wrapping_neg()),
            one: Residues(primes.map(|prime| ((1 << 32) % prime) as u32)),
        }
    }

    /// Multiplies two values, and divides by 2^32 by adding the multiple of each prime that makes
    /// that exact. Processors multiply the low halves of words, so the lanes are taken in pairs.
    #[inline(always)]
    fn product(&self, left: &Residues, right: &Residues) -> Residues {
        const LOW: u64 = u32::MAX as u64;

        let [left, right, inverses, primes]: [[u64; PAIRS]; 4] =
            cast([left.0, right.0, self.negated_inverses, self.primes]);
        let mut quotients = [0; PAIRS];
        for pair in 0..PAIRS {
            for shift in [0, 32] {
                let product = (left[pair] >> shift & LOW) * (right[pair] >> shift & LOW);
                let multiple = (product & LOW) * (inverses[pair] >> shift & LOW);
                let exact = product + (multiple & LOW) * (primes[pair] >> shift & LOW);
                quotients[pair] |= exact >> 32 << shift;
            }
        }
        self.reduced(cast(quotients))
    }

    #[inline(always)]
    fn reduced(&self, mut numbers: [u32; LANES]) -> Residues {
        for (number, prime) in numbers.iter_mut().zip(self.primes) {
            *number = reduced(*number, prime);
        }
        Residues(numbers)
    }

    fn held(&self, number: impl Fn(usize) -> u64) -> Residues {
        Residues(std::array::from_fn(|lane| {
            let prime = u64::from(self.primes[lane]);
            (((number(lane) % prime) << 32) % prime) as u32
        }))
    }
}

impl Numbers for Lanes {
    type Value = Residues;

    fn zero(&self) -> Residues {
        Residues([0; LANES])
    }

    fn of(&self, worth: Worth) -> Residues {
        match worth.multiplicity {
            1 => self.one,
            multiplicity => self.held(|_| multiplicity),
        }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Residues, term: &Residues) {
        let mut sums = sum.0;
        for (sum, term) in sums.iter_mut().zip(term.0) {
            *sum += term;
        }
        *sum = self.reduced(sums);
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Residues, left: &Residues, right: &Residues) {
        self.add(sum, &self.product(left, right));
    }
}

impl FixedNumbers for Lanes {
    const WORDS: usize = LANES;

    fn write(&self, value: &Residues, words: &mut Vec<u64>) {
        let plain = self.product(value, &Residues([1; LANES]));
        words.extend(plain.0.map(u64::from));
    }

    fn read(&self, words: &[u64]) -> Option<Residues> {
        let is_reduced = (0..LANES).all(|lane| words[lane] < self.primes[lane].into());
        is_reduced.then(|| self.held(|lane| words[lane]))
    }
}

/// Upper bounds on counts, as their logarithms to base 2 in units of 2^-32. Every step rounds up.
pub(super) struct Logarithms {
    gains: &'static [u32; STEPS],
}

/// The gains are listed for 64 steps to a bit, and a number that is 34 bits shorter adds nothing.
const STEPS: usize = 34 * 64;

/// Entry `i` is at least what a number's logarithm gains from adding another whose logarithm is
/// `i` steps lower, less one unit. The last stands for all that are lower still.
static GAINS: LazyLock<[u32; STEPS]> = LazyLock::new(|| {
    let steps_per_bit = f64::from(1 << (Logarithms::FRACTION_BITS - Logarithms::STEP_BITS));
    std::array::from_fn(|step| {
        let ratio = (-(step as f64) / steps_per_bit).exp2();
        let gain = Logarithms::rounded_up(ratio.ln_1p() / std::f64::consts::LN_2) - 1;
        // The first is exactly one bit, so it needs no margin.
        u32::try_from(gain).unwrap_or(u32::MAX)
    })
});

impl Logarithms {
    const FRACTION_BITS: u32 = 32;
    /// Differences are looked up in steps of 1/64 bit, which adds under 1% to a bound's length.
    const STEP_BITS: u32 = 26;
    /// This stands for 0. It is so low that it adds nothing, and no product has it as a factor.
    const OF_ZERO: i64 = -(1 << 40);

    pub fn new() -> Self {
        Self { gains: &GAINS }
    }

    /// Gives a number of bits in units. The one unit more covers the error of a float.
    fn rounded_up(bits: f64) -> i64 {
        (bits * (1_u64 << Self::FRACTION_BITS) as f64).ceil() as i64 + 1
    }

    /// Gives a number that is at least the one whose logarithm this is.
    pub fn bound(logarithm: u64) -> UBig {
        UBig::ONE << logarithm.div_ceil(1 << Self::FRACTION_BITS) as usize
    }
}

impl Numbers for Logarithms {
    type Value = i64;

    fn zero(&self) -> i64 {
        Self::OF_ZERO
    }

    fn of(&self, worth: Worth) -> i64 {
        match worth.multiplicity {
            1 => 0,
            multiplicity => Self::rounded_up((multiplicity as f64).log2()),
        }
    }

    #[inline(always)]
    fn add(&self, sum: &mut i64, term: &i64) {
        let step = (sum.abs_diff(*term) >> Self::STEP_BITS) as usize;
        let gain = self.gains[step.min(STEPS - 1)];
        *sum = (*sum).max(*term) + i64::from(gain) + 1;
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut i64, left: &i64, right: &i64) {
        self.add(sum, &(left + right));
    }
}

impl FixedNumbers for Logarithms {
    const WORDS: usize = 1;

    fn write(&self, value: &i64, words: &mut Vec<u64>) {
        words.push(*value as u64);
    }

    fn read(&self, words: &[u64]) -> Option<i64> {
        (words[0] < 1 << 62).then_some(words[0] as i64)
    }
}

/// Exact counts, which a draw needs.
pub(super) struct Naturals;

impl Numbers for Naturals {
    type Value = UBig;

    fn zero(&self) -> UBig {
        UBig::ZERO
    }

    fn of(&self, worth: Worth) -> UBig {
        worth.multiplicity.into()
    }

    fn add(&self, sum: &mut UBig, term: &UBig) {
        *sum += term;
    }

    fn add_product(&self, sum: &mut UBig, left: &UBig, right: &UBig) {
        *sum += left * right;
    }
}

/// The least weight, with the count of the solutions that have it in some other numbers.
pub(super) struct Lightest<N>(pub N);

#[derive(Clone)]
pub(super) struct Weighed<V> {
    pub weight: u64,
    pub count: V,
}

impl<N: Numbers> Lightest<N> {
    /// Readies a sum for a term of this weight, and gives its count unless the term is heavier.
    #[inline(always)]
    fn count_for<'a>(
        &self,
        sum: &'a mut Weighed<N::Value>,
        weight: u64,
    ) -> Option<&'a mut N::Value> {
        if weight < sum.weight {
            let count = self.0.zero();
            *sum = Weighed { weight, count };
        }
        (weight == sum.weight).then_some(&mut sum.count)
    }
}

impl<N: Numbers> Numbers for Lightest<N> {
    type Value = Weighed<N::Value>;

    fn zero(&self) -> Self::Value {
        Weighed {
            weight: u64::MAX,
            count: self.0.zero(),
        }
    }

    fn of(&self, worth: Worth) -> Self::Value {
        Weighed {
            weight: worth.weight.into(),
            count: self.0.of(worth),
        }
    }

    #[inline(always)]
    fn add(&self, sum: &mut Self::Value, term: &Self::Value) {
        if let Some(count) = self.count_for(sum, term.weight) {
            self.0.add(count, &term.count);
        }
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Self::Value, left: &Self::Value, right: &Self::Value) {
        if let Some(count) = self.count_for(sum, left.weight + right.weight) {
            self.0.add_product(count, &left.count, &right.count);
        }
    }
}

/// The weight is the last word.
impl<N: FixedNumbers> FixedNumbers for Lightest<N> {
    const WORDS: usize = N::WORDS + 1;

    fn write(&self, value: &Self::Value, words: &mut Vec<u64>) {
        self.0.write(&value.count, words);
        words.push(value.weight);
    }

    fn read(&self, words: &[u64]) -> Option<Self::Value> {
        // Under 2^28 options weigh under 2^32 each.
        let weight = Some(words[N::WORDS]).filter(|&weight| weight < 1 << 60)?;
        let count = self.0.read(words)?;
        Some(Weighed { weight, count })
    }
}
