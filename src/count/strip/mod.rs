//! Plain strips: the linear recurrence of their counts, proved from a bound on its order, and its far terms.

mod automaton;
mod far_term;
mod shortest;

use dashu_int::ops::RemEuclid;
use dashu_int::{IBig, UBig};

use self::automaton::Automaton;
use super::layout::MAX_ROWS;
use super::solver::memo_layout;
use super::{Forecast, count_each_length};
use crate::arith::{Ring, Track};
use crate::grid::Board;
use crate::model::Instance;
use crate::run::{Engine, Job, describe_bytes};
use crate::{Error, ErrorKind, Result};

/// The sum of the products, modulo at most 2^63.
fn dot(pairs: impl Iterator<Item = (u64, u64)>, modulus: u64) -> u64 {
    let ceiling = u128::from(modulus) << 64;
    let sum = pairs.fold(0, |sum, (a, b)| {
        let sum: u128 = sum + u128::from(a) * u128::from(b);
        sum.min(sum.wrapping_sub(ceiling))
    });
    (sum % u128::from(modulus)) as u64
}

pub(crate) struct Strip {
    instance: Instance,
    automaton: Automaton,
}

/// A generating function in lowest terms, and the terms that come before its recurrence takes over.
pub(crate) struct Series {
    pub numerator: Vec<IBig>,
    pub denominator: Vec<IBig>,
    pub initial: Vec<UBig>,
}

/// The strip to count an instance by, if that is asked for or is the faster way.
pub(super) fn for_count(
    instance: &Instance,
    ring: Ring,
    engine: Engine,
    job: &Job,
) -> Result<Option<Strip>> {
    let rows = instance.board.rows();
    let is_plain =
        instance.board.pattern().is_none() && instance.fold.is_none() && !instance.wrap_rows;
    let is_strip = is_plain && instance.track == Track::Plain && !instance.has_supply();
    let most_states = match (engine, ring) {
        (Engine::Recurrence, _) if !is_strip => {
            let kind =
                "a plain rectangle or cylinder, with no supply, --by, --fewest or --distinct";
            return Err(Error::input(format!(
                "--engine recurrence counts only {kind}"
            )));
        }
        (Engine::Recurrence, _) => u64::MAX,
        (Engine::Auto, _) if !is_strip || rows < 1000 => return Ok(None),
        (Engine::Auto, _) if rows > MAX_ROWS => u64::MAX,
        // The recurrence costs about the square of the states modulo a prime, and their cube otherwise.
        (Engine::Auto, Ring::Modulo(modulus)) if primal_check::miller_rabin(modulus) => rows / 256,
        (Engine::Auto, _) => rows.isqrt(),
        _ => return Ok(None),
    };
    Strip::within(instance, most_states as usize, job)
}

impl Strip {
    /// The strip as wide as the instance, with the tiles that fit it.
    pub fn new(instance: &Instance, job: &Job) -> Result<Self> {
        Ok(Self::within(instance, usize::MAX, job)?.expect("no strip has that many states"))
    }

    fn within(instance: &Instance, most_states: usize, job: &Job) -> Result<Option<Self>> {
        let instance = instance.with_board(Board::rectangle(
            instance.board.rows().min(MAX_ROWS),
            instance.board.cols(),
        ));
        let automaton = Automaton::new(&memo_layout(&instance, job)?, most_states, job)?;
        Ok(automaton.map(|automaton| Self {
            instance,
            automaton,
        }))
    }

    pub fn growth(&self, job: &Job) -> Result<f64> {
        self.automaton.growth(job)
    }

    /// Enough terms to pin down any recurrence that the automaton can have.
    fn terms_needed(&self) -> usize {
        2 * self.automaton.states()
    }

    pub fn series(&self, job: &Job) -> Result<Series> {
        let mut terms = self.automaton.terms(self.terms_needed(), job)?;
        let mut denominator = shortest::exact(&terms, job)?;
        terms.truncate(denominator.len() - 1);
        let mut numerator: Vec<_> = (0..terms.len())
            .map(|at| shortest::product_at(&denominator, &terms, at))
            .collect();
        for polynomial in [&mut numerator, &mut denominator] {
            while polynomial.pop_if(|top| top.is_zero()).is_some() {}
        }
        Ok(Series {
            numerator,
            denominator,
            initial: terms,
        })
    }

    /// The terms by a scan of the strip, which does not use the automaton.
    fn scanned_terms(&self, ring: Ring, job: &Job) -> Result<Vec<UBig>> {
        let rows = self.terms_needed().max(self.instance.reach()) as u64;
        let mut terms = vec![ring.reduce(UBig::ONE)];
        let board = Board::rectangle(rows, self.instance.board.cols());
        count_each_length(
            &self.instance.with_board(board),
            ring,
            job,
            &mut |_, tally| {
                terms.push(tally.total());
                Ok(())
            },
        )?;
        Ok(terms)
    }

    /// The bits of the exact count for this many rows, and the bytes to work it out in. Fails if they do not fit.
    fn size_of_term(&self, rows: u64, job: &Job) -> Result<(f64, f64)> {
        let bits = rows as f64 * (self.growth(job)? * (1.0 - 1e-12)).max(1.0).log2();
        let bytes = bits / 8.0 * (self.automaton.states() as f64 * 1.5 + 12.0);
        if !job.fits(bytes as u64) {
            let (digits, bytes) = (bits * 2_f64.log10(), describe_bytes(bytes));
            let message = format!(
                "the exact count has about {digits:.1e} digits and needs {bytes}; use --mod"
            );
            return Err(Error::new(ErrorKind::Memory, message));
        }
        Ok((bits, bytes))
    }

    /// The count for this many rows. A check takes the first terms from a scan.
    pub(super) fn term(&self, rows: u64, ring: Ring, is_check: bool, job: &Job) -> Result<UBig> {
        let (automaton, needed) = (&self.automaton, self.terms_needed());
        let exact_terms = || {
            if is_check {
                self.scanned_terms(Ring::Exact, job)
            } else {
                automaton.terms(needed, job)
            }
        };
        let Ring::Modulo(modulus) = ring else {
            self.size_of_term(rows, job)?;
            let terms = job.share(0.0, 0.1, exact_terms)?;
            return far_term::exact(&shortest::exact(&terms, job)?, &terms, rows, job);
        };
        let residues = |terms: &[UBig]| terms.iter().map(|term| term % modulus).collect::<Vec<_>>();
        let (denominator, terms) = if primal_check::miller_rabin(modulus) {
            let terms = match is_check {
                true => residues(&self.scanned_terms(ring, job)?),
                false => automaton.terms_modulo(needed, modulus, job)?,
            };
            (shortest::modulo_prime(&terms, modulus, job)?, terms)
        } else {
            let terms = exact_terms()?;
            let residue = |coefficient: IBig| coefficient.rem_euclid(IBig::from(modulus)) % modulus;
            (
                shortest::exact(&terms, job)?
                    .into_iter()
                    .map(residue)
                    .collect(),
                residues(&terms),
            )
        };
        far_term::modulo(&denominator, &terms, rows, modulus, job).map(UBig::from)
    }

    /// Rough, since the recurrence is taken to be as long as the automaton is large.
    pub(super) fn forecast(&self, rows: u64, ring: Ring, job: &Job) -> Result<Forecast> {
        let (states, entries) = (
            self.automaton.states() as f64,
            self.automaton.entries() as f64,
        );
        let term_words = states * self.growth(job)?.max(2.0).log2() / 64.0;
        let (words, far, bytes) = match ring {
            Ring::Modulo(modulus) => (
                if primal_check::miller_rabin(modulus) {
                    1.0
                } else {
                    term_words + 20.0
                },
                64.0 * states * states,
                0.0,
            ),
            _ => {
                let (bits, bytes) = self.size_of_term(rows, job)?;
                (
                    term_words + 20.0,
                    (states * states / 4.0 + 4.0 * states + 30.0) * bits * bits.max(2.0).log2()
                        / 30.0,
                    bytes,
                )
            }
        };
        let seconds =
            job.started.elapsed().as_secs_f64() + 1e-9 * (2.0 * states * entries * words + far);
        Ok(Forecast {
            engine: Engine::Recurrence,
            states,
            bytes: bytes + 96.0 * entries + 40.0 * states * words,
            seconds,
        })
    }
}
