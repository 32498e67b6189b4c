//! What a count would take, found without doing it.

use std::time::Instant;

use dashu_int::ops::BitTest;
use rand::SeedableRng;

use super::backtrack::Search;
use super::memo::Memo;
use super::solver::{Choice, choose_engine, memo_layout, parts};
use super::split::{Manner, Split};
use super::strip;
use crate::Result;
use crate::arith::{Ring, Track};
use crate::model::Instance;
use crate::run::{Engine, Job};

/// Work that ends this soon is simply done and timed.
const TRIAL_STATES: usize = 20_000;
const TRIAL_SECONDS: f64 = 0.5;
const SECONDS_PER_NODE: f64 = 1.5e-8;
/// For `memo`, with a table that is out of cache.
const SECONDS_PER_STATE: f64 = 6e-8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub engine: Engine,
    pub states: f64,
    pub bytes: f64,
    pub seconds: f64,
}

impl Forecast {
    /// This work and then that.
    pub fn then(self, other: Self) -> Self {
        Self {
            engine: self.engine.max(other.engine),
            states: self.states.max(other.states),
            bytes: self.bytes.max(other.bytes),
            seconds: self.seconds + other.seconds,
        }
    }
}

/// The cost of a count, or of checking one.
pub(crate) fn estimate(
    instance: &Instance,
    ring: Ring,
    is_check: bool,
    job: &Job,
) -> Result<Forecast> {
    let parts = parts(instance, is_check, job)?.unwrap_or_default();
    let nothing = Forecast {
        engine: job.engine(),
        ..Forecast::default()
    };
    parts.iter().try_fold(nothing, |sum, (region, _)| {
        Ok(sum.then(estimate_region(region, ring, is_check, job)?))
    })
}

fn estimate_region(instance: &Instance, ring: Ring, is_check: bool, job: &Job) -> Result<Forecast> {
    let engine = if is_check {
        Engine::Auto
    } else {
        job.options.engine
    };
    if engine == Engine::Backtrack {
        let (mut search, mut random) = (
            Search::new(instance, job)?,
            rand::rngs::ChaCha8Rng::seed_from_u64(0),
        );
        let descents = (2_000_000 / instance.board.free_cells()).clamp(1, 20_000);
        let nodes = (0..descents)
            .map(|_| search.guess_nodes(&mut random))
            .sum::<f64>()
            / descents as f64;
        let bytes = instance.board.free_cells() as f64 * 64.0 * instance.images().count() as f64;
        return Ok(Forecast {
            engine,
            states: 1.0,
            bytes,
            seconds: (nodes * SECONDS_PER_NODE).min(f64::MAX),
        });
    }
    if let Some(strip) = strip::for_count(instance, ring, engine, job)? {
        return strip.forecast(instance.board.rows(), ring, job);
    }
    let choice = choose_engine(instance, job)?;
    if engine == Engine::Split || engine == Engine::Auto && matches!(choice, Choice::Split) {
        return Split::new(
            instance,
            if is_check {
                Manner::Check
            } else {
                Manner::Fastest
            },
            job,
        )?
        .forecast(ring, job);
    }
    estimate_memo(instance, ring, job)
}

fn estimate_memo(instance: &Instance, ring: Ring, job: &Job) -> Result<Forecast> {
    let (layout, started, rows) = (
        memo_layout(instance, job)?,
        Instant::now(),
        instance.rows() as f64,
    );
    let mut memo = Memo::new(&layout, ring);
    // With a supply there is no cheaper way to learn the states than to make them.
    let (most, patience) = if instance.has_supply() {
        (usize::MAX, 20.0 * TRIAL_SECONDS)
    } else {
        (TRIAL_STATES, TRIAL_SECONDS)
    };
    let mut is_small = true;
    while is_small && memo.row < instance.rows() && started.elapsed().as_secs_f64() < patience {
        is_small = memo.advance(most, job)?;
    }
    let key_bytes = 8.0 * layout.words as f64 + 6.0;
    if is_small {
        // Exact counts lengthen in step with the rows, and so do counts by weight.
        let scale = rows / memo.row.max(1) as f64;
        let growth = |grows: bool| if grows { scale } else { 1.0 };
        let words = memo.value_words() as f64
            * growth(ring == Ring::Exact)
            * growth(instance.track == Track::Every);
        let states = job.peak_states.load(std::sync::atomic::Ordering::Relaxed) as f64;
        let seconds = started.elapsed().as_secs_f64() * scale * (words + 40.0)
            / (memo.value_words() as f64 + 40.0);
        return Ok(Forecast {
            engine: Engine::Memo,
            states,
            bytes: 2.0 * states * (key_bytes + 8.0 * words),
            seconds,
        });
    }
    // Planning finds the states far faster than making them would.
    let mut split = Split::new(instance, Manner::Whole, job)?;
    let (states, (visited, bits)) = (
        split.forecast(Ring::Modulo(2), job)?.states,
        split.extent(job)?,
    );
    let depth = if instance.track == Track::Every {
        instance.board.free_cells().bit_len().pow(2) as f64
    } else {
        1.0
    };
    let words = depth
        * if ring == Ring::Exact {
            (bits / 64.0).ceil() + 1.0
        } else {
            1.0
        };
    let seconds = visited * SECONDS_PER_STATE * (1.0 + words / 16.0);
    Ok(Forecast {
        engine: Engine::Memo,
        states,
        bytes: 2.0 * states * (key_bytes + 8.0 * words),
        seconds,
    })
}
