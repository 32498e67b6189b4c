//! A count from a determinant: modulo the one prime that is asked for, or else exactly, from its
//! residues modulo enough primes.

use std::io;
use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, SquareRootRem};
use num_modular::ModularPow;

use super::elimination;
use super::matrix::{EquationOrder, Matrix};
use crate::arith::Ring;
use crate::arith::modular::{lift, primes_below};
use crate::arith::vector::Field;
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Instance;
use crate::run::{Cpu, Limits};
use crate::store::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};

/// A thread's share of a step: some milliseconds, unless one prime takes longer.
const EQUATIONS_PER_STEP: usize = 1 << 16;
/// Fewer equations than this are not worth waking a thread for.
const EQUATIONS_PER_THREAD: usize = 1 << 12;
/// Every prime that is used has at least this many bits.
const LEAST_BITS_PER_PRIME: usize = 29;

/// The modulus of the ring, if one elimination can give a determinant in it.
pub(crate) fn narrow_prime(ring: Ring) -> Option<u64> {
    let Ring::Modulo(modulus) = ring else {
        return None;
    };
    (modulus < Field::PRIME_LIMIT && primal_check::miller_rabin(modulus)).then_some(modulus)
}

/// The matrix of one region. It can be scanned any number of times, in any ring.
pub(crate) struct Determinant {
    /// `None` if there is no tiling.
    matrix: Option<Matrix>,
    order: EquationOrder,
    /// Without the common factor. Shards ask for many residues, which may all come from this.
    exact: OnceLock<UBig>,
}

impl Determinant {
    pub fn of(instance: &Instance, order: EquationOrder, limits: &Limits) -> Result<Self> {
        Ok(Self {
            matrix: Matrix::of(instance, order, limits)?,
            order,
            exact: OnceLock::new(),
        })
    }

    /// The two orders have no prime in common, so that one can check the other.
    fn prime_limit(&self) -> u64 {
        match self.order {
            EquationOrder::RowByRow => Field::PRIME_LIMIT,
            EquationOrder::BackAndForth => Field::PRIME_LIMIT / 2,
        }
    }
}

/// A step is some primes on each thread.
pub(crate) struct DeterminantScan<'a> {
    determinant: &'a Determinant,
    ring: Ring,
    cpu: &'a Cpu,
    most_bits: usize,
    /// The determinant, modulo the product of the primes so far.
    value: UBig,
    product: UBig,
    /// The last of those primes.
    prime_limit: u64,
    effort: Effort,
    count: Option<UBig>,
}

impl<'a> DeterminantScan<'a> {
    pub fn new(determinant: &'a Determinant, ring: Ring, cpu: &'a Cpu) -> Self {
        Self {
            determinant,
            ring,
            cpu,
            most_bits: determinant.matrix.as_ref().map_or(0, Matrix::most_bits),
            value: UBig::ZERO,
            product: UBig::ONE,
            prime_limit: determinant.prime_limit(),
            effort: Effort::default(),
            count: None,
        }
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn restore(&mut self, mut saved: SnapshotReader) -> Result<()> {
        let [prime_limit] = saved.words()?;
        let [product, value] = saved
            .naturals()?
            .try_into()
            .map_err(|_| unfit_checkpoint())?;
        let limits = 1 << LEAST_BITS_PER_PRIME..=self.prime_limit;
        if value >= product || !limits.contains(&prime_limit) {
            return Err(unfit_checkpoint());
        }
        (self.value, self.product, self.prime_limit) = (value, product, prime_limit);
        Ok(())
    }

    /// The count, once the scan has finished.
    pub fn into_count(self) -> UBig {
        self.count.expect("the scan has finished")
    }

    fn bits_missing(&self) -> usize {
        (self.most_bits + 1).saturating_sub(self.product.bit_len())
    }

    fn residues(&mut self, matrix: &Matrix, primes: &[u64], limits: &Limits) -> Result<Vec<u64>> {
        let equations = matrix.equations().len() * primes.len();
        let bytes_each = elimination::bytes_for(matrix);
        let worth_waking = primes.len().min(equations / EQUATIONS_PER_THREAD);
        let wanted = self.cpu.threads_for(worth_waking);
        let threads = limits.budget.threads_with_room(wanted, bytes_each);
        let _reservation = limits.budget.reserve(threads as u64 * bytes_each)?;
        let simd = self.cpu.simd();
        let residue = |task| elimination::determinant(matrix, primes[task], simd, &limits.control);
        let residues = self.cpu.map_in_parallel(threads, primes.len(), residue)?;
        self.effort.record(matrix.slots as u64, equations as u64);
        Ok(residues)
    }

    fn take_more_primes(&mut self, matrix: &Matrix, limits: &Limits) -> Result<()> {
        let missing = self.bits_missing().div_ceil(LEAST_BITS_PER_PRIME);
        let per_thread = EQUATIONS_PER_STEP.div_ceil(matrix.equations().len().max(1));
        let threads = self.cpu.threads_for(missing.div_ceil(per_thread));
        let primes = primes_below(self.prime_limit).take(missing.min(threads * per_thread));
        let primes: Vec<_> = primes.collect();
        for (residue, &prime) in self
            .residues(matrix, &primes, limits)?
            .into_iter()
            .zip(&primes)
        {
            lift(&mut self.value, &self.product, residue, prime);
            self.product *= prime;
            self.prime_limit = prime;
        }
        Ok(())
    }

    /// The count, or a bound on it, without the common factor. `None` until there are primes enough.
    fn try_to_finish(&mut self, matrix: &Matrix, limits: &Limits) -> Result<Option<UBig>> {
        if self.ring == Ring::Bound {
            let power = if matrix.is_squared { 2 } else { 1 };
            return Ok(Some(UBig::ONE << self.most_bits.div_ceil(power)));
        }
        if let Some(exact) = self.determinant.exact.get() {
            return Ok(Some(exact.clone()));
        }
        if let Some(prime) = narrow_prime(self.ring).filter(|_| !matrix.is_squared) {
            return Ok(Some(self.residues(matrix, &[prime], limits)?[0].into()));
        }
        self.take_more_primes(matrix, limits)?;
        if self.bits_missing() > 0 {
            return Ok(None);
        }
        let exact = if matrix.is_squared {
            exact_root(&self.value)?
        } else {
            self.value.clone()
        };
        Ok(Some(self.determinant.exact.get_or_init(|| exact).clone()))
    }
}

fn exact_root(square: &UBig) -> Result<UBig> {
    let (root, remainder) = square.sqrt_rem();
    if !remainder.is_zero() {
        let message = "the determinant is no square, so one of its residues is wrong; count again";
        return Err(Error::new(ErrorKind::Mismatch, message));
    }
    Ok(root)
}

/// What the weights that all tiles share multiply the count by.
fn common_power(matrix: &Matrix, ring: Ring) -> UBig {
    match ring {
        Ring::Modulo(modulus) => {
            let modulus = u128::from(modulus);
            let base = matrix.common_factor % modulus;
            base.powm(u128::from(matrix.tiles), &modulus).into()
        }
        Ring::Exact | Ring::Bound => UBig::from(matrix.common_factor).pow(matrix.tiles as usize),
    }
}

impl Scan for DeterminantScan<'_> {
    const SURVIVES_INTERRUPTION: bool = true;

    fn step(&mut self, limits: &Limits) -> Result<Status> {
        self.count = match &self.determinant.matrix {
            None => Some(UBig::ZERO),
            Some(matrix) => self
                .try_to_finish(matrix, limits)?
                .map(|count| count * common_power(matrix, self.ring)),
        };
        Ok(Status::finished_if(self.count.is_some()))
    }

    fn progress(&self) -> f64 {
        match self.count {
            Some(_) => 1.0,
            None => (self.product.bit_len() - 1) as f64 / self.most_bits as f64,
        }
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for DeterminantScan<'_> {
    fn bytes(&self) -> u64 {
        2 * size_of_val(self.product.as_words()) as u64
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        out.words(&[self.prime_limit])?;
        out.naturals(&[self.product.clone(), self.value.clone()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::vector::simd_levels;
    use crate::grid::{Bitboard, Figure, Lattice};

    fn instances() -> Vec<Instance> {
        let mut instances = Vec::new();
        for cols in [3, 4, 5, 6, 7, 70] {
            let board = Bitboard::from_fn(12, cols, |row, col| row % 5 != 4 || col % 9 > 1);
            let mut cylinder = Instance::on(board.unwrap().into(), "domino");
            cylinder.wrap_cols = true;
            let hexagons = Figure::full(Lattice::Hex, [2, cols as u64, 1]);
            instances.extend([cylinder, Instance::on(hexagons, "dihex")]);
        }
        instances
    }

    fn count(instance: &Instance, order: EquationOrder, cpu: &Cpu) -> UBig {
        let limits = Limits::none();
        let determinant = Determinant::of(instance, order, &limits).unwrap();
        let mut scan = DeterminantScan::new(&determinant, Ring::Exact, cpu);
        while scan.step(&limits).unwrap() != Status::Finished {}
        scan.into_count()
    }

    #[test]
    fn every_simd_level_and_both_orders_give_one_count() {
        for instance in instances() {
            let expected = count(&instance, EquationOrder::RowByRow, &Cpu::new(Some(1)));
            assert!(!expected.is_zero());
            for level in simd_levels() {
                let cpu = Cpu::with_simd(Some(2), level);
                assert_eq!(
                    count(&instance, EquationOrder::BackAndForth, &cpu),
                    expected
                );
            }
        }
    }
}
