//! Makes the record of a count, from which every output of it is written.

use crate::files::results::{Completion, Record, Resources, SubgroupRecord};
use crate::{Engine, Error, Estimate, Options, Outcome, Result, SubgroupCount};

impl Record {
    /// Makes the record of a count that hit a limit. Any other error is passed on.
    ///
    /// An error does not say which engine ran or for how long, so the caller does.
    pub fn of_limit(error: &Error, asked_engine: Engine, seconds_waited: f64) -> Result<Self> {
        Ok(Self {
            status: Completion::of_limit(error).ok_or_else(|| error.clone())?,
            count: None,
            by: None,
            subgroups: None,
            engine: asked_engine.to_string(),
            seconds: seconds_waited,
            resources: Resources::default(),
        })
    }

    pub fn of_outcome(outcome: &Outcome) -> Self {
        let by = outcome.by.as_ref().map(|by| {
            by.iter()
                .map(|(copies, count)| ([*copies].into(), count.to_string()))
                .collect()
        });
        let by_columns = outcome.by_columns.as_ref().map(|lines| {
            let lines = lines.iter();
            lines
                .map(|(copies, count)| (copies[..].into(), count.to_string()))
                .collect()
        });
        Self {
            status: Completion::Ok,
            count: Some(outcome.count.to_string()),
            by: by.or(by_columns),
            subgroups: (outcome.subgroups.as_ref())
                .map(|all| all.iter().map(of_subgroup).collect()),
            engine: outcome.engine.to_string(),
            seconds: outcome.elapsed.as_secs_f64(),
            resources: Resources {
                threads: Some(outcome.threads),
                peak_states: Some(outcome.peak_states),
                ..Resources::default()
            },
        }
    }

    /// Makes the record that a count with these options is expected to have, less its answer.
    pub fn of_estimate(estimate: &Estimate, options: &Options) -> Self {
        Self {
            status: Completion::Ok,
            count: None,
            by: None,
            subgroups: None,
            engine: estimate.engine.to_string(),
            seconds: estimate.seconds,
            resources: Resources {
                threads: Some(options.thread_limit()),
                peak_states: Some(estimate.peak_states),
                memory_bytes: Some(estimate.bytes),
                disk_bytes: options.scratch.is_some().then_some(estimate.disk_bytes),
                is_rough: estimate.is_rough,
            },
        }
    }
}

fn of_subgroup(subgroup: &SubgroupCount) -> SubgroupRecord {
    SubgroupRecord {
        order: subgroup.order,
        generators: subgroup.generators.clone(),
        conjugates: subgroup.conjugates,
        count: subgroup.count.to_string(),
    }
}
