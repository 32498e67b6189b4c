//! A sweep together with the form in which its rows are written.

use std::cmp::Reverse;

use super::format::{RowFormat, SequenceArgs, check_suits_columns};
use crate::cli::shard::ShardArg;
use crate::cli::terminal::User;
use crate::files::results::{
    Columns, KValues, Ordinal, Record, Row, RowLayout, Tag, shard_of_rank,
};
use crate::questions::sweep::{Case, Parameters, TriangleNeeds};
use crate::{CaseResult, Engine, Result, Setting, Sweep, Template};

pub struct SweepReport {
    /// For a shard, it has only the shard's cases.
    pub sweep: Sweep,
    pub columns: Columns,
    pub layout: RowLayout,
    pub shard: Option<Ordinal>,
    /// The fingerprint that every row has.
    pub job: String,
}

impl SweepReport {
    /// A format that does not suit the sweep is refused first, since checking the cases takes long.
    pub fn new(
        template: Template,
        parameters: Parameters,
        format: RowFormat,
        sequence: SequenceArgs,
        shard: Option<ShardArg>,
    ) -> Result<Self> {
        let k_values = k_values_of(&template);
        let columns = Columns {
            parameters: parameters.names(),
            has_k: k_values != KValues::Count,
            has_tag: shard.is_some(),
        };
        let values = parameters.iter().flat_map(|parameter| &parameter.values);
        let layout = sequence.layout(format, &columns, k_values, values)?;
        let shard = shard.map(|shard| Ordinal {
            index: shard.index as usize,
            total: shard.shards as usize,
        });

        // A modulus may hide the last K of a row. A shard may yet be merged into a triangle.
        let may_hide_last_k = k_values == KValues::EachK && template.has(Setting::Modulus);
        let mut sweep = Sweep::unchecked(template, parameters, User).checked()?;
        if sweep.has_columns {
            check_suits_columns(layout)?;
        }
        sweep.triangle_needs = TriangleNeeds {
            greatest_k: may_hide_last_k && (layout.is_triangle() || shard.is_some()),
            short_rows: layout.is_triangle(),
        };
        if let Some(shard) = shard {
            sweep.cases = deal(sweep.cases, shard);
        }
        Ok(Self {
            job: sweep.job_with(&sweep.template),
            sweep,
            columns,
            layout,
            shard,
        })
    }

    pub fn k_values(&self) -> KValues {
        k_values_of(&self.sweep.template)
    }

    pub fn verifies(&self) -> bool {
        self.sweep.template.has(Setting::Verify)
    }

    /// A file's rows are this sweep's whether or not they were verified.
    pub fn jobs_to_resume(&self) -> [String; 2] {
        let mut other_way = self.sweep.template.clone();
        other_way.add(Setting::Verify, !self.verifies());
        [self.job.clone(), self.sweep.job_with(&other_way)]
    }

    /// Gives the rows of a case that finished or hit a limit. A fatal error is passed on.
    pub fn rows(&self, counted: &CaseResult) -> Result<Vec<Row>> {
        let record = match &counted.result {
            Ok(outcome) => Record::of_outcome(outcome),
            Err(error) => Record::of_limit(error, self.engine_of(counted.case)?, counted.seconds)?,
        };
        let values = self.sweep.parameters.values(counted.case);
        let values = values.into_iter().map(String::from).collect();
        let whole = Row {
            greatest_k: counted.greatest_k,
            tag: self.tag(counted.case),
            ..Row::new(values, record, &self.job)
        };
        Ok(whole.parted_by_k())
    }

    fn engine_of(&self, case: usize) -> Result<Engine> {
        Ok(self.sweep.request(case)?.options.engine)
    }

    /// Gives the tag of a case's rows, if this is a shard.
    pub fn tag(&self, case: usize) -> Option<Tag> {
        Some(Tag {
            shard: self.shard?,
            case: Ordinal {
                index: case,
                total: self.sweep.parameters.case_count(),
            },
            k_values: Some(self.k_values()),
        })
    }
}

fn k_values_of(template: &Template) -> KValues {
    if template.has(Setting::Fewest) || template.has(Setting::Most) {
        KValues::OneK
    } else if template.has(Setting::By) {
        KValues::EachK
    } else {
        KValues::Count
    }
}

/// Gives the cases that fall to a shard, in order of number.
fn deal(mut cases: Vec<Case>, shard: Ordinal) -> Vec<Case> {
    cases.sort_by_key(|case| Reverse((case.width(), case.length())));
    let mut dealt = Vec::new();
    for (rank, case) in cases.into_iter().enumerate() {
        if shard_of_rank(rank, shard.total) == shard.index {
            dealt.push(case);
        }
    }
    dealt.sort_by_key(|case| case.number);
    dealt
}
