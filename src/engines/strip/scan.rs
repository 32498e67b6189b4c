//! The count of one long strip: its first terms, their recurrence, and then the far term.

use std::io;

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use super::automaton::Automaton;
use super::far_term::{self, Squaring};
use super::first_terms::FirstTerms;
use super::shortest;
use crate::arith::Ring;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::{Error, Result};
use crate::message::message;
use crate::runtime::{Control, Limits, Reservation, describe_bytes};
use crate::setting::Setting;

/// The first word of a snapshot.
const AT_FIRST_TERMS: usize = 0;
const AT_SQUARING: usize = 1;
/// The share of an exact count's time that is put down to its first terms.
const SHARE_OF_FIRST_TERMS: f64 = 0.1;

/// The ring that the first terms must be in, for a count in `ring`. Finding a recurrence takes
/// division, so under any modulus but a prime they are exact.
pub(crate) fn ring_of_first_terms(ring: Ring) -> Ring {
    match ring {
        Ring::Modulo(modulus) if primal_check::miller_rabin(modulus) => ring,
        _ => Ring::Exact,
    }
}

/// The length of an exact far term, and the memory to work it out in.
pub(crate) struct TermSize {
    pub bits: f64,
    pub bytes: f64,
}

impl TermSize {
    /// Finds the size of a term, and fails if the budget could not hold it.
    pub fn of(automaton: &Automaton, rows: u64, limits: &Limits) -> Result<Self> {
        /// Each state holds a coefficient of half the term's length, and two of a square.
        const LENGTHS_PER_STATE: f64 = 1.5;
        /// This covers the term, the scratch space of a multiplication, and the term in decimal.
        const LENGTHS_BESIDE: f64 = 12.0;

        let bits = rows as f64 * automaton.bits_per_row(&limits.control)?;
        let lengths = automaton.states() as f64 * LENGTHS_PER_STATE + LENGTHS_BESIDE;
        let bytes = bits / 8.0 * lengths;
        if limits.budget.has_room_for(bytes as u64) {
            return Ok(Self { bits, bytes });
        }
        let digits = bits * 2_f64.log10();
        let bytes = describe_bytes(bytes);
        let message = message!(
            "the exact count has about {digits:.1e} digits and needs {bytes}; use {}",
            Setting::Modulus
        );
        Err(Error::memory(message))
    }
}

/// The scan of one long strip. A step is one first term, the search for their recurrence, or one
/// squaring.
pub(crate) struct StripScan<'a> {
    automaton: &'a Automaton,
    rows: u64,
    ring: Ring,
    stage: StripStage<'a>,
    count: Option<UBig>,
    reservation: Reservation,
}

enum StripStage<'a> {
    FirstTerms(FirstTerms<'a>),
    Squaring(Squaring),
}

impl<'a> StripScan<'a> {
    pub fn new(automaton: &'a Automaton, rows: u64, ring: Ring, limits: &Limits) -> Result<Self> {
        let bytes = match ring {
            Ring::Exact | Ring::Bound => TermSize::of(automaton, rows, limits)?.bytes,
            Ring::Modulo(_) => 0.0,
        };
        let first_terms = FirstTerms::new(automaton, ring_of_first_terms(ring), &limits.budget);
        Ok(Self {
            automaton,
            rows,
            ring,
            stage: StripStage::FirstTerms(first_terms),
            count: None,
            reservation: limits.budget.reserve(bytes as u64)?,
        })
    }

    /// Takes the first terms from elsewhere, in place of the automaton. They must be in
    /// [`ring_of_first_terms`], and at least as many as it needs.
    pub fn use_first_terms(&mut self, terms: Vec<UBig>) {
        if let StripStage::FirstTerms(first_terms) = &mut self.stage {
            first_terms.terms = terms;
        }
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn restore(&mut self, mut saved: SnapshotReader) -> Result<()> {
        let [stage] = saved.sizes()?;
        match (stage, &mut self.stage) {
            (AT_FIRST_TERMS, StripStage::FirstTerms(first_terms)) => {
                let [checksum] = saved.words()?;
                let ways = saved.naturals()?;
                if checksum != self.automaton.checksum() || ways.len() != first_terms.ways.len() {
                    return Err(unfit_checkpoint());
                }
                first_terms.ways = ways;
                first_terms.terms = saved.naturals()?;
            }
            (AT_SQUARING, _) => self.stage = StripStage::Squaring(read_squaring(saved)?),
            _ => return Err(unfit_checkpoint()),
        }
        Ok(())
    }

    /// The count, once the scan has finished.
    pub fn into_count(self) -> UBig {
        self.count.expect("the scan has finished")
    }
}

impl Scan for StripScan<'_> {
    fn survives_interruption(&self) -> bool {
        true
    }

    fn step(&mut self, limits: &Limits) -> Result<Status> {
        let control = &limits.control;
        match (&mut self.stage, self.ring) {
            (StripStage::FirstTerms(first_terms), _) if !first_terms.is_complete() => {
                first_terms.step(limits)?;
            }
            (StripStage::FirstTerms(first_terms), Ring::Modulo(modulus)) => {
                let count = far_residue(first_terms.terms(), self.rows, modulus, control)?;
                self.count = Some(count.into());
            }
            (StripStage::FirstTerms(first_terms), Ring::Exact | Ring::Bound) => {
                let denominator = shortest::exact(first_terms.terms(), control)?;
                let terms = std::mem::take(&mut first_terms.terms);
                self.stage = StripStage::Squaring(Squaring::new(denominator, terms, self.rows));
            }
            (StripStage::Squaring(squaring), _) if squaring.bits_left > 0 => {
                squaring.square(self.rows, control)?;
            }
            (StripStage::Squaring(squaring), _) => {
                self.count = Some(squaring.finish(self.rows, control)?);
            }
        }
        Ok(Status::finished_if(self.count.is_some()))
    }

    fn progress(&self) -> f64 {
        match (&self.stage, self.ring) {
            (StripStage::FirstTerms(first_terms), Ring::Modulo(_)) => first_terms.progress(),
            (StripStage::FirstTerms(first_terms), _) => {
                SHARE_OF_FIRST_TERMS * first_terms.progress()
            }
            (StripStage::Squaring(squaring), _) => {
                // Each squaring takes as long as all before it, and so does the finish.
                let squared = 0.5_f64.powi(squaring.bits_left as i32 + 1);
                SHARE_OF_FIRST_TERMS + (1.0 - SHARE_OF_FIRST_TERMS) * squared
            }
        }
    }

    fn effort(&self) -> Effort {
        self.automaton.effort()
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for StripScan<'_> {
    fn bytes(&self) -> u64 {
        match &self.stage {
            StripStage::FirstTerms(first_terms) => first_terms.bytes(),
            // The coefficients double in length with each bit.
            StripStage::Squaring(squaring) => self.reservation.bytes() >> squaring.bits_left,
        }
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        match &self.stage {
            StripStage::FirstTerms(first_terms) => {
                out.sizes([AT_FIRST_TERMS])?;
                out.words(&[self.automaton.checksum()])?;
                out.naturals(&first_terms.ways)?;
                out.naturals(&first_terms.terms)
            }
            StripStage::Squaring(squaring) => {
                out.sizes([AT_SQUARING, squaring.bits_left as usize])?;
                out.integers(squaring.denominator.iter())?;
                out.naturals(&squaring.terms)?;
                out.integers(squaring.power.iter())
            }
        }
    }
}

fn read_squaring(mut saved: SnapshotReader) -> Result<Squaring> {
    let [bits_left] = saved.sizes()?;
    let denominator = saved.integers()?;
    let terms = saved.naturals()?;
    let power = saved.integers()?;
    let order = denominator
        .len()
        .checked_sub(1)
        .ok_or_else(unfit_checkpoint)?;
    if bits_left >= u64::BITS as usize || terms.len() < 2 * order.max(power.len()) {
        return Err(unfit_checkpoint());
    }
    Ok(Squaring {
        denominator,
        terms,
        power,
        bits_left: bits_left as u32,
    })
}

/// Term `index` modulo `modulus`, from first terms in [`ring_of_first_terms`].
fn far_residue(terms: &[UBig], index: u64, modulus: u64, control: &Control) -> Result<u64> {
    let residues: Vec<u64> = terms.iter().map(|term| term % modulus).collect();
    let denominator = match ring_of_first_terms(Ring::Modulo(modulus)) {
        Ring::Modulo(prime) => shortest::modulo_prime(&residues, prime, control)?,
        Ring::Exact | Ring::Bound => {
            let residue = |coefficient: IBig| coefficient.rem_euclid(IBig::from(modulus)) % modulus;
            let exact = shortest::exact(terms, control)?;
            exact.into_iter().map(residue).collect()
        }
    };
    far_term::modulo(&denominator, &residues, index, modulus, control)
}
