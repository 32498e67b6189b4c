//! A count from a determinant: modulo the one prime that is asked for, or else exactly, from its
//! residues modulo enough primes. The four determinants of a torus are found one after another.

use std::io;
use std::sync::OnceLock;

use dashu_int::ops::{BitTest, RemEuclid, SquareRootRem};
use dashu_int::{IBig, UBig};
use num_modular::ModularPow;

use super::elimination::{self, Elimination};
use super::matrix::{EquationOrder, KasteleynMatrix};
use crate::arith::Ring;
use crate::arith::modular::{lift, primes_below};
use crate::arith::vector::PrimeField;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Budget, Cpu, Limits, Reservation};

/// A thread takes on as many primes at once as have this many equations in all.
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
    (modulus < PrimeField::PRIME_LIMIT && primal_check::miller_rabin(modulus)).then_some(modulus)
}

/// The matrices of one region. They can be scanned any number of times, in any ring.
pub(crate) struct Determinant {
    /// There is none if there is no tiling. The four of a torus differ only in their signs.
    matrices: Vec<KasteleynMatrix>,
    order: EquationOrder,
    /// The exact count without the common factor, once it is known. Shards ask for many residues,
    /// which may all come from this.
    exact: OnceLock<UBig>,
}

impl Determinant {
    pub fn of(instance: &Instance, order: EquationOrder, limits: &Limits) -> Result<Self> {
        Ok(Self {
            matrices: KasteleynMatrix::all_of(instance, order, limits)?,
            order,
            exact: OnceLock::new(),
        })
    }

    /// Whether the count is half the sum of several determinants, any of which may be negative.
    fn is_of_torus(&self) -> bool {
        self.matrices.len() > 1
    }

    /// The two orders have no prime in common, so that one can check the other.
    fn prime_limit(&self) -> u64 {
        match self.order {
            EquationOrder::RowByRow => PrimeField::PRIME_LIMIT,
            EquationOrder::BackAndForth => PrimeField::PRIME_LIMIT / 2,
        }
    }
}

/// The scan that finds a determinant. A step is one turn of each elimination that is under way.
pub(crate) struct DeterminantScan<'a> {
    determinant: &'a Determinant,
    ring: Ring,
    cpu: &'a Cpu,
    most_bits: usize,
    /// The determinants that have been found, or their residues or their roots.
    found: Vec<IBig>,
    /// The determinant, modulo the product of the primes so far.
    value: UBig,
    product: UBig,
    /// The last prime that has been taken up.
    prime_limit: u64,
    under_way: Vec<Elimination>,
    reservation: Reservation,
    effort: Effort,
    count: Option<UBig>,
}

impl<'a> DeterminantScan<'a> {
    pub fn new(determinant: &'a Determinant, ring: Ring, cpu: &'a Cpu, budget: &Budget) -> Self {
        let most_bits = determinant
            .matrices
            .first()
            .map_or(0, KasteleynMatrix::most_bits);
        // This makes room for a sign, and for a bound that is twice a determinant's root.
        let spare_bits = if determinant.is_of_torus() { 2 } else { 0 };
        Self {
            determinant,
            ring,
            cpu,
            most_bits: most_bits + spare_bits,
            found: Vec::new(),
            value: UBig::ZERO,
            product: UBig::ONE,
            prime_limit: determinant.prime_limit(),
            under_way: Vec::new(),
            reservation: budget.reserve_nothing(),
            effort: Effort::default(),
            count: None,
        }
    }

    /// Goes on from what [`Snapshot::write`] wrote. Any primes will do, so the unfinished ones that
    /// do not fit the budget are passed over.
    pub fn restore(&mut self, mut saved: SnapshotReader, budget: &Budget) -> Result<()> {
        if self.determinant.is_of_torus() {
            self.found = saved.integers()?;
        }
        let [prime_limit] = saved.words()?;
        let [product, value] = saved
            .naturals()?
            .try_into()
            .map_err(|_| unfit_checkpoint())?;
        let limits = 1 << LEAST_BITS_PER_PRIME..=self.prime_limit;
        let has_all = !self.found.is_empty() && self.matrix().is_none();
        if value >= product || !limits.contains(&prime_limit) || has_all {
            return Err(unfit_checkpoint());
        }
        (self.value, self.product, self.prime_limit) = (value, product, prime_limit);
        while !saved.is_at_end() {
            let matrix = self.matrix().ok_or_else(unfit_checkpoint)?;
            let bytes = elimination::bytes_for(matrix);
            if !self.under_way.is_empty() && !budget.has_room_for(bytes) {
                break;
            }
            self.reservation.grow(bytes)?;
            self.under_way.push(Elimination::read(matrix, &mut saved)?);
        }
        Ok(())
    }

    /// The count, once the scan has finished.
    pub fn into_count(self) -> UBig {
        self.count.expect("the scan has finished")
    }

    /// Gives the matrix whose turn it is.
    fn matrix(&self) -> Option<&'a KasteleynMatrix> {
        self.determinant.matrices.get(self.found.len())
    }

    fn bits_missing(&self) -> usize {
        (self.most_bits + 1).saturating_sub(self.product.bit_len())
    }

    /// The modulus, if the residue by that alone is the answer.
    fn only_prime(&self, matrix: &KasteleynMatrix) -> Option<u64> {
        let can_halve = |prime| prime != 2 || !self.determinant.is_of_torus();
        narrow_prime(self.ring).filter(|&prime| !matrix.is_squared && can_halve(prime))
    }

    /// Starts an elimination for each of the next primes, as far as the threads and the memory go.
    fn take_up_primes(&mut self, matrix: &KasteleynMatrix, budget: &Budget) -> Result<()> {
        let bytes_each = elimination::bytes_for(matrix);
        let primes = match self.only_prime(matrix) {
            Some(prime) => vec![prime],
            None => {
                let missing = self.bits_missing().div_ceil(LEAST_BITS_PER_PRIME);
                let per_thread = EQUATIONS_PER_STEP.div_ceil(matrix.equations().len().max(1));
                let threads = self.cpu.threads_for(missing.div_ceil(per_thread));
                let wanted = missing.min(threads * per_thread);
                let affordable = budget.threads_with_room(wanted, bytes_each);
                let primes: Vec<_> = primes_below(self.prime_limit).take(affordable).collect();
                self.prime_limit = primes[primes.len() - 1];
                primes
            }
        };
        self.reservation.resize(primes.len() as u64 * bytes_each)?;
        // Lists that one thread allocates may share cache lines, and slow each other's threads.
        let start = |task: usize| Ok(Elimination::new(matrix, primes[task]));
        let threads = self.threads_for(matrix, primes.len());
        self.under_way = self.cpu.map_in_parallel(threads, primes.len(), start)?;
        Ok(())
    }

    fn threads_for(&self, matrix: &KasteleynMatrix, eliminations: usize) -> usize {
        let equations = matrix.equations().len() * eliminations;
        let worth_waking = eliminations.min(equations / EQUATIONS_PER_THREAD);
        self.cpu.threads_for(worth_waking)
    }

    /// Gives the prime and the residue of each elimination that has come to its end.
    fn take_turns(&mut self, matrix: &KasteleynMatrix) -> Result<Vec<(u64, u64)>> {
        let equations = matrix.equations().len();
        let threads = self.threads_for(matrix, self.under_way.len());
        let (cpu, simd) = (self.cpu, self.cpu.simd());
        let take_turn = |it: &mut Elimination| Ok(it.take_turn(matrix, simd));
        let residues = cpu.map_items_in_parallel(threads, &mut self.under_way, take_turn)?;

        let mut ended = Vec::new();
        for (elimination, residue) in std::mem::take(&mut self.under_way)
            .into_iter()
            .zip(residues)
        {
            match residue {
                Some(residue) => ended.push((elimination.prime(), residue)),
                None => self.under_way.push(elimination),
            }
        }
        let bytes_held = self.under_way.len() as u64 * elimination::bytes_for(matrix);
        self.reservation.resize(bytes_held)?;
        let work = equations * ended.len();
        self.effort.record(matrix.slots as u64, work as u64);
        Ok(ended)
    }

    /// Gives the count, or a bound on it, without the common factor. It gives `None` until there
    /// are primes enough.
    fn try_to_finish(&mut self, matrix: &KasteleynMatrix, limits: &Limits) -> Result<Option<UBig>> {
        if self.ring == Ring::Bound {
            let power = if matrix.is_squared { 2 } else { 1 };
            return Ok(Some(UBig::ONE << self.most_bits.div_ceil(power)));
        }
        if let Some(exact) = self.determinant.exact.get() {
            return Ok(Some(exact.clone()));
        }
        let Some(determinant) = self.try_to_find(matrix, limits)? else {
            return Ok(None);
        };
        self.found.push(determinant);
        if self.matrix().is_some() {
            (self.value, self.product) = (UBig::ZERO, UBig::ONE);
            self.prime_limit = self.determinant.prime_limit();
            return Ok(None);
        }
        let mut sum: IBig = self.found.iter().sum();
        if let Some(prime) = self.only_prime(matrix) {
            if self.determinant.is_of_torus() {
                // This is the inverse of 2.
                sum *= prime.div_ceil(2);
            }
            return Ok(Some(sum.rem_euclid(IBig::from(prime))));
        }
        if self.determinant.is_of_torus() {
            sum /= 2;
        }
        let exact = UBig::try_from(sum).map_err(|_| wrong_residue("the count is negative"))?;
        Ok(Some(self.determinant.exact.get_or_init(|| exact).clone()))
    }

    /// Gives one determinant, its residue or its root, once there are primes enough.
    fn try_to_find(&mut self, matrix: &KasteleynMatrix, limits: &Limits) -> Result<Option<IBig>> {
        if self.under_way.is_empty() {
            self.take_up_primes(matrix, &limits.budget)?;
        }
        for (prime, residue) in self.take_turns(matrix)? {
            if self.only_prime(matrix).is_some() {
                return Ok(Some(residue.into()));
            }
            lift(&mut self.value, &self.product, residue, prime);
            self.product *= prime;
        }
        if self.bits_missing() > 0 {
            return Ok(None);
        }
        self.under_way.clear();
        if matrix.is_squared {
            return Ok(Some(exact_root(&self.value)?.into()));
        }
        let is_negative = self.determinant.is_of_torus() && self.value > &self.product / 2_u8;
        let excess = if is_negative {
            &self.product
        } else {
            &UBig::ZERO
        };
        Ok(Some(self.value.as_ibig() - excess))
    }
}

fn wrong_residue(sign: &str) -> Error {
    let message = format!("{sign}, so one of its residues is wrong; count again");
    Error::new(ErrorKind::Mismatch, message)
}

fn exact_root(square: &UBig) -> Result<UBig> {
    let (root, remainder) = square.sqrt_rem();
    if !remainder.is_zero() {
        return Err(wrong_residue("the determinant is no square"));
    }
    Ok(root)
}

/// What the weights that all tiles share multiply the count by.
fn common_power(matrix: &KasteleynMatrix, ring: Ring) -> UBig {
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
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        self.count = match self.matrix() {
            None => Some(UBig::ZERO),
            Some(matrix) => self
                .try_to_finish(matrix, limits)?
                .map(|count| count * common_power(matrix, self.ring)),
        };
        Ok(Status::finished_if(self.count.is_some()))
    }

    fn progress(&self) -> f64 {
        let (None, Some(matrix)) = (&self.count, self.matrix()) else {
            return 1.0;
        };
        let solved: usize = self
            .under_way
            .iter()
            .map(Elimination::equations_solved)
            .sum();
        let primes_under_way = solved as f64 / matrix.equations().len().max(1) as f64;
        let bits_under_way = primes_under_way * LEAST_BITS_PER_PRIME as f64;
        let bits = (self.product.bit_len() - 1) as f64 + bits_under_way;
        let of_this_matrix = match self.only_prime(matrix) {
            Some(_) => primes_under_way,
            None => (bits / self.most_bits as f64).min(1.0),
        };
        (self.found.len() as f64 + of_this_matrix) / self.determinant.matrices.len() as f64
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
        2 * size_of_val(self.product.as_words()) as u64 + self.reservation.bytes()
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        if self.determinant.is_of_torus() {
            out.integers(self.found.iter())?;
        }
        out.words(&[self.prime_limit])?;
        out.naturals(&[self.product.clone(), self.value.clone()])?;
        self.under_way.iter().try_for_each(|it| it.write(out))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::vector::simd_levels;
    use crate::grid::{Bitboard, CellSet, Lattice};

    fn instances() -> Vec<Instance> {
        let mut instances = Vec::new();
        for cols in [3, 4, 5, 6, 7, 70] {
            let board = Bitboard::from_fn(12, cols, |row, col| row % 5 != 4 || col % 9 > 1);
            let mut cylinder = Instance::on(board.unwrap().into(), "domino");
            cylinder.topology.wraps_cols = true;
            let hexagons = CellSet::full(Lattice::Hex, [2, cols as u64, 1]);
            instances.extend([cylinder, Instance::on(hexagons, "dihex")]);
        }
        instances
    }

    fn count(instance: &Instance, order: EquationOrder, cpu: &Cpu) -> UBig {
        let limits = Limits::none();
        let determinant = Determinant::of(instance, order, &limits).unwrap();
        let mut scan = DeterminantScan::new(&determinant, Ring::Exact, cpu, &limits.budget);
        while scan.step(&limits).unwrap() != Status::Finished {}
        scan.into_count()
    }

    #[test]
    fn saved_primes_that_do_not_fit_are_passed_over() {
        let instance = Instance::on(CellSet::rectangle(40, 40), "domino");
        let (order, cpu, ample) = (EquationOrder::RowByRow, Cpu::new(Some(1)), Limits::none());
        let determinant = Determinant::of(&instance, order, &ample).unwrap();
        let matrix = &determinant.matrices[0];
        let mut begun = DeterminantScan::new(&determinant, Ring::Exact, &cpu, &ample.budget);
        begun.take_up_primes(matrix, &ample.budget).unwrap();
        assert!(begun.under_way.len() > 3);

        // Half of so small a budget is set aside for the program.
        let tight = ample.of_trial(2 * 3 * elimination::bytes_for(matrix));
        let mut scan = DeterminantScan::new(&determinant, Ring::Exact, &cpu, &tight.budget);
        let saved = SnapshotReader::of(&begun);
        scan.restore(saved, &tight.budget).unwrap();
        assert_eq!(scan.under_way.len(), 3);
        while scan.step(&tight).unwrap() != Status::Finished {}
        assert_eq!(scan.into_count(), count(&instance, order, &cpu));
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
