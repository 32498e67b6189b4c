//! Follows a route by `split`: to a count, a forecast, the count of each length, or draws.

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

use super::both_ends::BothEndsScan;
use super::engine::{LEAST_LIMB_BITS, Split};
use super::numbers::{self, Numbers};
use super::offer::{KeptPlan, by_leaner_scheme, planned, planned_to_end};
use super::plan::Scheme;
use super::replay::Counts;
use super::scan::SplitScan;
use super::schemes;
use super::survey::TableUse;
use super::tables::AllTables;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Tally};
use crate::engines::route::{Drive, DriveRows, EngineMethod};
use crate::engines::{Attempt, Fate, Forecast, Method, Sampling, Tender, Workbench};
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::model::{Instance, Shortcut};
use crate::runtime::Engine;

/// A fast solid-state disk writes and reads back this much. The disk at hand is not timed.
const DISK_BYTES_PER_SECOND: f64 = 2e9;
/// After this many tries on disk, the bands are a small part of what is held.
const MOST_SHORTFALLS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SplitMethod {
    pub scheme: Scheme,
    pub numbers: Numbers,
}

impl EngineMethod for SplitMethod {
    fn engine(&self) -> Engine {
        Engine::Split
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let instance = attempt.instance;
        if self.numbers == Numbers::Formula {
            let bound = UBig::ONE << (instance.most_bits_of_count() as usize + 1);
            return Ok(attempt.counted(Tally::weightless(bound)));
        }
        let mut plan = self.take_plan(instance, attempt.supervisor.bench())?;
        if self.numbers == Numbers::Primes {
            let most_stages = numbers::scans_by_primes(plan.split.survey().total_gain_bits);
            attempt.supervisor.bench().keep(plan);
            return attempt.by_primes(most_stages);
        }
        let fate = self.scan(&mut plan.split, &mut attempt);
        attempt.supervisor.bench().keep(plan);
        fate
    }

    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast> {
        let limits = &bench.limits.clone();
        let split = planned(instance, self.scheme, TableUse::Sized, bench)?;
        let arithmetic =
            numbers::arithmetic_of_scans(self.numbers, split, ring, instance.track, &limits.budget);
        let costs = split.costs(&[arithmetic], limits)?;
        let cost = match self.numbers {
            Numbers::LimbsFromBothEnds { bits, turn } => costs.with_turn(bits, turn),
            Numbers::Primes | Numbers::Formula => numbers::cost_of_primes(costs, arithmetic),
            _ => costs.of(arithmetic),
        };
        let mut forecast = Forecast {
            engine: Engine::Split,
            states: split.survey().most_states as f64,
            bytes: cost.bytes,
            seconds: split.survey().took.as_secs_f64() + split.seconds(cost),
            plan_bytes: split.plan_bytes() as f64,
            plan_seconds: split.survey().took.as_secs_f64(),
            ..Forecast::default()
        };
        if let Some(need) = numbers::disk_need(split, arithmetic, limits)? {
            forecast.bytes = need.memory_bytes as f64;
            forecast.disk_bytes = need.disk_bytes as f64;
            forecast.seconds += cost.bytes_moved() / DISK_BYTES_PER_SECOND;
        }
        forecast.bytes += forecast.plan_bytes;
        Ok(forecast)
    }

    fn take_up(&mut self, tender: &mut Tender) -> Result<bool> {
        let (ring, instance) = (tender.query.ring, &tender.setup()?.instance);
        if !schemes::is_sound(self.scheme, instance) {
            return Ok(false);
        }
        let limits = &tender.bench.limits.clone();
        // A version 1 checkpoint does not say whether its mirror held.
        let split = planned_to_end(self.scheme, tender)?;
        self.scheme = split.scheme();
        let can_scan = self.numbers.arithmetic(ring, instance.track).is_some();
        Ok(match self.numbers {
            Numbers::LimbsFromBothEnds { bits, turn } => {
                let can_turn = can_scan && instance.grants(Shortcut::BothEnds);
                can_turn
                    && bits >= LEAST_LIMB_BITS
                    && Some(bits) <= split.limb_bits_from_both_ends(turn, limits)?
            }
            Numbers::Limbs { bits } => {
                can_scan && bits >= LEAST_LIMB_BITS && Some(bits) <= split.limb_bits()
            }
            Numbers::Floats => can_scan && split.can_use_floats(),
            Numbers::NarrowResidues | Numbers::WideResidues => can_scan,
            Numbers::Primes => ring == Ring::Exact,
            Numbers::Formula => ring == Ring::Bound,
        })
    }

    /// It tries leaner numbers first, then the disk with ever smaller bands, then a leaner scheme.
    fn make_leaner(&mut self, tender: &mut Tender, refusal: Error) -> Result<()> {
        let has_disk = tender.bench.limits.scratch.is_some();
        if let Some(KeptPlan { split, .. }) = tender.bench.find() {
            split.release_tables();
            if let Some(leaner) = numbers::leaner(self.numbers, split) {
                self.numbers = leaner;
                return Ok(());
            }
            if has_disk && split.scheme().suits_disk() && split.shortfalls < MOST_SHORTFALLS {
                split.shortfalls += 1;
                return Ok(());
            }
        }
        *self = by_leaner_scheme(self.scheme, tender, refusal.clone())?.ok_or(refusal)?;
        Ok(())
    }

    fn leanest(&self, ring: Ring) -> Option<Method> {
        let numbers = Numbers::Primes;
        (ring == Ring::Exact).then_some(Method::Split(Self { numbers, ..*self }))
    }

    /// The scheme already ends after the rows that are wanted.
    fn scan_lengths(
        &self,
        instance: &Instance,
        _: usize,
        ring: Ring,
        bench: &mut Workbench,
        drive: DriveRows,
    ) -> Result<()> {
        let budget = &bench.limits.budget.clone();
        let split = planned(instance, self.scheme, TableUse::Made, bench)?;
        drive(&mut SplitScan::new(
            split,
            self.arithmetic(instance, ring),
            ring,
            budget,
        )?)
    }

    fn sampling(
        &self,
        instance: &Instance,
        bench: &mut Workbench,
        drive: Drive,
    ) -> Result<Sampling> {
        let split = self.take_plan(instance, bench)?.split;
        let limbs = self.arithmetic(instance, Ring::Exact);
        let mut scan = AllTables::new(split, limbs, &bench.limits.budget)?;
        drive(&mut scan)?;
        Ok(Sampling::ByRank(Box::new(scan.into_ranking())))
    }
}

impl SplitMethod {
    fn take_plan(self, instance: &Instance, bench: &mut Workbench) -> Result<KeptPlan> {
        planned(instance, self.scheme, TableUse::Made, bench)?;
        Ok(bench.take().expect("it has just been planned"))
    }

    fn arithmetic(self, instance: &Instance, ring: Ring) -> Arithmetic {
        let arithmetic = self.numbers.arithmetic(ring, instance.track);
        arithmetic.expect("the route's numbers give its ring in one scan")
    }

    /// Counts by one scan, in memory or on disk.
    fn scan(self, split: &mut Split, attempt: &mut Attempt) -> Result<Fate> {
        let (ring, limits) = (attempt.query.ring, attempt.limits);
        let (arithmetic, budget) = (self.arithmetic(attempt.instance, ring), &limits.budget);
        if let Numbers::LimbsFromBothEnds { turn, .. } = self.numbers {
            let mut scan =
                BothEndsScan::new(SplitScan::new(split, arithmetic, ring, budget)?, turn);
            if let Some(mut snapshot) = attempt.snapshot.take() {
                let restored = scan.restore(&mut snapshot, limits);
                restored.map_err(with_advice_to_start_afresh)?;
            }
            return attempt.drive(scan, BothEndsScan::into_tally);
        }
        let disk_need = numbers::disk_need(split, arithmetic, limits)?;
        match disk_need.zip(limits.scratch.as_ref()) {
            Some((need, scratch)) if self.scheme.suits_disk() => {
                let disk = split.disk(need, scratch, budget)?;
                let scan = SplitScan::new(split, arithmetic, ring, budget)?;
                self.restore_and_drive(scan.on_disk(disk, budget)?, attempt)
            }
            _ => self.restore_and_drive(SplitScan::new(split, arithmetic, ring, budget)?, attempt),
        }
    }

    fn restore_and_drive(
        self,
        mut scan: SplitScan<impl Counts>,
        attempt: &mut Attempt,
    ) -> Result<Fate> {
        if let Some(mut snapshot) = attempt.snapshot.take() {
            scan.restore(&mut snapshot, attempt.limits)
                .map_err(|error| {
                    if self.scheme.suits_disk() {
                        error.for_want_of(Shortage::Table)
                    } else {
                        with_advice_to_start_afresh(error)
                    }
                })?;
        }
        attempt.drive(scan, SplitScan::into_tally)
    }
}

/// Explains the refusal of a saved scan that holds two tables at once.
fn with_advice_to_start_afresh(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Memory => error.and(
            "the checkpoint's scan cannot go on from a disk, but a count with a new checkpoint may \
             need less memory",
        ),
        _ => error,
    }
}
