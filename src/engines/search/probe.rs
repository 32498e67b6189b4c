//! Finds the fewest tiles that a tiling has, by running the rounds of a skyline until one has a
//! tiling. Nobody can tell beforehand how long that takes, so it goes a while at a time.

use std::time::Duration;

use super::skyline::{self, FEW_TILES, MOST_TILES, Rounds};
use super::tree::Pruning;
use crate::engines::workbench::Prepared;
use crate::engines::{LeastWeight, Scan, Status, Workbench};
use crate::error::{Error, Result};
use crate::model::Instance;

/// The rounds so far, which are kept on the bench.
struct Probe {
    instance: Instance,
    pruning: Pruning,
    /// It is `None` once the rounds have told all that they can.
    rounds: Option<Rounds>,
    verdict: LeastWeight,
    /// A step cannot be cut short, so the time that it overruns is taken from the next turn.
    allowed: Duration,
    spent: Duration,
}

impl Prepared for Probe {
    /// It is small, and the scans that it contends with turn the instance another way.
    fn is_worth_keeping_for(&self, _: &Instance) -> bool {
        true
    }
}

/// Goes on with the rounds for so long, or far less if the tiles are many. The instance must be
/// turned as they take it.
pub(super) fn probe(
    instance: &Instance,
    pruning: Pruning,
    patience: Duration,
    bench: &mut Workbench,
) -> Result<LeastWeight> {
    if !skyline::wants_fewest_tiles(instance) {
        return Ok(LeastWeight::OutOfReach);
    }
    let is_ours = |it: &Probe| (&it.instance, it.pruning) == (instance, pruning);
    let mut probe = bench.take().filter(is_ours).unwrap_or_else(|| Probe {
        instance: instance.clone(),
        pruning,
        rounds: None,
        allowed: Duration::ZERO,
        spent: Duration::ZERO,
        verdict: LeastWeight::AtLeast(instance.least_weight_by_area()),
    });
    let mut ended = probe.go_on(patience, bench);
    if ended.as_ref().is_err_and(Error::is_for_size) {
        (probe.verdict, ended) = (LeastWeight::OutOfReach, Ok(()));
    }
    if !matches!(probe.verdict, LeastWeight::AtLeast(_)) {
        probe.rounds = None;
    }
    // The rounds are kept even if the time is up, since that may be only the time of one turn.
    let verdict = bench.keep(probe).verdict;
    ended.map(|()| verdict)
}

impl Probe {
    fn go_on(&mut self, patience: Duration, bench: &Workbench) -> Result<()> {
        let limits = &bench.limits;
        let LeastWeight::AtLeast(tiles) = self.verdict else {
            return Ok(());
        };
        let reluctance = tiles.pow(3) / FEW_TILES.pow(3);
        self.allowed = (self.allowed).saturating_add(patience / reluctance.max(1) as u32);
        while let LeastWeight::AtLeast(tiles) = self.verdict
            && self.spent < self.allowed
        {
            let started = limits.control.elapsed();
            limits.control.check()?;
            let rounds = match &mut self.rounds {
                Some(rounds) => rounds,
                none => none.insert(Rounds::new(
                    &self.instance,
                    self.pruning,
                    tiles as u32,
                    1,
                    bench.cpu.clone(),
                    &limits.budget,
                )?),
            };
            let has_ended = rounds.step(limits)? == Status::Finished;
            self.spent += limits.control.elapsed() - started;
            self.verdict = match u64::from(rounds.tiles()) {
                tiles if has_ended || rounds.has_found_tiling() => LeastWeight::Known(tiles),
                tiles if tiles > MOST_TILES => LeastWeight::OutOfReach,
                tiles => LeastWeight::AtLeast(tiles),
            };
        }
        Ok(())
    }
}
