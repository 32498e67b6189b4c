//! What a scan by `memo` would take. Small work is begun and timed, and the states of larger work
//! are found by planning it as `split` would.

use std::time::Duration;

use dashu_int::ops::BitTest;

use super::alike::likely_repeat_bytes;
use super::offer::MemoMethod;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Track};
use crate::cover::Cover;
use crate::engines::scan::run_for;
use crate::engines::split::{self, TableUse, schemes};
use crate::engines::{Forecast, Scan, Status, Workbench};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Engine, Limits};

/// With a supply, there is no cheaper way to learn the states than to make them, for this long.
const PATIENCE_WITH_SUPPLY: Duration = Duration::from_secs(10);

/// A whole scan, as it is expected to turn out.
struct ExpectedScan {
    states: f64,
    /// The words of one state's counts at the end of the scan.
    value_words: f64,
    seconds: f64,
    /// The memory for the graph of a row that repeats, with its counts.
    repeat_bytes: f64,
    is_rough: bool,
}

impl MemoMethod {
    /// Forecasts a scan that may give way to a search. If the trial is too long to wait for, it is
    /// taken to give up, since the count will take no longer than the search.
    pub(super) fn forecast_trial(
        mut self,
        cover: &Cover,
        ring: Ring,
        limits: &Limits,
    ) -> Result<Forecast> {
        /// A row of more states takes longer than anyone waits for an estimate.
        const MOST_STATES: usize = 4_000_000;

        self.most_states = self.most_states.min(Some(MOST_STATES));
        let started = limits.control.elapsed();
        let mut scan = self.scan(cover, ring, limits)?;
        let status = match run_for(PATIENCE_WITH_SUPPLY, &mut scan, limits) {
            Err(error) if error.kind() == ErrorKind::Memory => Status::GaveUp,
            status => status?,
        };
        let states = scan.effort().peak_states as f64;
        Ok(Forecast {
            engine: Engine::Memo,
            states,
            bytes: bytes_for(cover, states, scan.value_words() as f64),
            seconds: (limits.control.elapsed() - started).as_secs_f64(),
            is_rough: status == Status::Unfinished,
            gives_up: status != Status::Finished,
            ..Forecast::default()
        })
    }

    pub(super) fn forecast_whole_scan(
        self,
        cover: &Cover,
        instance: &Instance,
        ring: Ring,
        bench: &mut Workbench,
    ) -> Result<Forecast> {
        let scan = match self.by_timing(cover, instance, ring, &bench.limits)? {
            Some(timed) => timed,
            None => by_planning(instance, ring, bench)?,
        };
        Ok(Forecast {
            engine: Engine::Memo,
            states: scan.states,
            bytes: bytes_for(cover, scan.states, scan.value_words) + scan.repeat_bytes,
            seconds: scan.seconds,
            is_rough: scan.is_rough,
            ..Forecast::default()
        })
    }

    /// Begins the scan, and scales what that took. It gives `None` if the states are too many.
    fn by_timing(
        mut self,
        cover: &Cover,
        instance: &Instance,
        ring: Ring,
        limits: &Limits,
    ) -> Result<Option<ExpectedScan>> {
        /// Past this many states, planning finds them sooner.
        const MOST_STATES: usize = 20_000;
        const PATIENCE: Duration = Duration::from_millis(500);
        /// Hashing a state takes about as long as adding this many words.
        const WORDS_PER_HASH: f64 = 40.0;

        let mut patience = PATIENCE_WITH_SUPPLY;
        if !instance.has_supply() {
            self.most_states = Some(MOST_STATES);
            patience = PATIENCE;
        }
        let started = limits.control.elapsed();
        let mut scan = self.scan(cover, ring, limits)?;
        let status = run_for(patience, &mut scan, limits)?;
        let scale = match status {
            Status::GaveUp => return Ok(None),
            Status::Unfinished if scan.progress() == 0.0 => return Ok(None),
            Status::Finished => 1.0,
            Status::Unfinished => 1.0 / scan.progress(),
        };
        // Exact counts lengthen in step with the rows, and so do lists of counts by weight.
        let words_so_far = scan.value_words() as f64;
        let mut value_words = words_so_far;
        if ring == Ring::Exact {
            value_words *= scale;
        }
        if instance.track == Track::Every {
            value_words *= scale;
        }
        let slowdown = (value_words + WORDS_PER_HASH) / (words_so_far + WORDS_PER_HASH);
        Ok(Some(ExpectedScan {
            states: scan.effort().peak_states as f64,
            value_words,
            seconds: (limits.control.elapsed() - started).as_secs_f64() * scale * slowdown,
            repeat_bytes: 0.0,
            // The states of a scan with counters go on growing from row to row.
            is_rough: status == Status::Unfinished && instance.has_supply(),
        }))
    }
}

fn by_planning(instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<ExpectedScan> {
    /// A state takes this long when its table is out of the cache.
    const SECONDS_PER_STATE: f64 = 6e-8;
    /// Adding this many words takes about as long as a miss of the cache.
    const WORDS_PER_MISS: f64 = 16.0;
    /// Rows that repeat are not hashed, and are this many times as fast.
    const SPEEDUP_BY_REPEAT: f64 = 4.0;

    let limits = bench.limits.clone();
    let split = split::planned(instance, schemes::whole(instance), TableUse::Sized, bench)?;
    let count_bits = split.costs(&[Arithmetic::Float], &limits)?.count_bits;
    let mut value_words = 1.0;
    if ring == Ring::Exact {
        value_words += (count_bits / 64.0).ceil();
    }
    if instance.track == Track::Every {
        // This is a rough guess at the number of weights that occur.
        value_words *= instance.board.free_cells().bit_len().pow(2) as f64;
    }
    let survey = split.survey();
    let states = survey.most_states as f64;
    let mut seconds_per_state = SECONDS_PER_STATE * (1.0 + value_words / WORDS_PER_MISS);
    let repeat_bytes = likely_repeat_bytes(instance, states, value_words, &limits.budget);
    if repeat_bytes.is_some() {
        seconds_per_state /= SPEEDUP_BY_REPEAT;
    }
    Ok(ExpectedScan {
        states,
        value_words,
        seconds: survey.states_visited * seconds_per_state,
        repeat_bytes: repeat_bytes.unwrap_or(0.0),
        is_rough: false,
    })
}

/// Gives the memory that a scan takes for this many states.
fn bytes_for(cover: &Cover, states: f64, value_words: f64) -> f64 {
    /// The states of one row are held with those of the next.
    const TABLES_HELD: f64 = 2.0;
    const INDEX_BYTES_PER_STATE: f64 = 6.0;

    let words = cover.words() as f64 + value_words;
    TABLES_HELD * states * (words * size_of::<u64>() as f64 + INDEX_BYTES_PER_STATE)
}
