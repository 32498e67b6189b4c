//! The options that say how a sweep's rows are written.

use crate::files::results::{Columns, Encoding, Indices, KValues, RowLayout, SequenceTerms};
use crate::{Error, Result};

/// The value of `--format`.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    Csv,
    Jsonl,
    Table,
    Data,
    Bfile,
}

impl From<Encoding> for RowFormat {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Csv => Self::Csv,
            Encoding::Jsonl => Self::Jsonl,
        }
    }
}

#[derive(clap::Args, Clone, Copy, Default, PartialEq, Eq)]
#[command(next_help_heading = "Sequences (--format data or bfile)")]
pub struct SequenceArgs {
    /// What a case gives: its count; with --fewest or --most its K, or -1 if there is no tiling;
    /// with --by its row of counts [default: count, or row]
    #[arg(long)]
    value: Option<CaseValue>,
    /// Number the terms of a bfile from N [default: as the one parameter, or else from 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i64>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum CaseValue {
    Count,
    K,
    Row,
}

/// Refuses a layout that needs one K, for a sweep whose rows have several.
pub fn check_suits_columns(layout: RowLayout) -> Result<()> {
    match layout {
        RowLayout::Sequence(SequenceTerms::K | SequenceTerms::CountForEachK, _) => {
            Err(Error::input(
                "several columns of --by make no sequence of K; use --format csv, jsonl or table",
            ))
        }
        _ => Ok(()),
    }
}

impl SequenceArgs {
    /// Checks that the format suits the sweep. `values` are all those of its parameters.
    pub fn layout<'a>(
        self,
        format: RowFormat,
        columns: &Columns,
        k_values: KValues,
        values: impl Iterator<Item = &'a String>,
    ) -> Result<RowLayout> {
        if self.offset.is_some() && format != RowFormat::Bfile {
            return Err(Error::input("--offset needs --format bfile"));
        }
        let layout = match format {
            RowFormat::Csv => RowLayout::Lines(Encoding::Csv),
            RowFormat::Jsonl => RowLayout::Lines(Encoding::Jsonl),
            RowFormat::Table => RowLayout::Table,
            RowFormat::Data => RowLayout::Sequence(self.terms(k_values)?, Indices::Unwritten),
            RowFormat::Bfile => {
                let terms = self.terms(k_values)?;
                RowLayout::Sequence(terms, self.indices(terms, columns, values))
            }
        };
        let has_columns = !matches!(layout, RowLayout::Sequence(..));
        if has_columns {
            if self.value.is_some() {
                return Err(Error::input("--value needs --format data or bfile"));
            }
            columns.check_names()?;
        }
        Ok(layout)
    }

    /// Gives the question that `--value` implies, for shards that have a K but do not hold their
    /// question.
    pub fn implied_question(self) -> Option<KValues> {
        self.value.map(|value| match value {
            CaseValue::Count | CaseValue::K => KValues::OneK,
            CaseValue::Row => KValues::EachK,
        })
    }

    fn terms(self, k_values: KValues) -> Result<SequenceTerms> {
        match (k_values, self.value) {
            (KValues::Count | KValues::EachK, Some(CaseValue::K)) => Err(Error::input(
                "--value k needs --fewest or --most, which give a case one K",
            )),
            (KValues::Count | KValues::OneK, Some(CaseValue::Row)) => Err(Error::input(
                "--value row needs --by, and cannot be combined with --fewest or --most",
            )),
            (KValues::EachK, Some(CaseValue::Count)) => Err(Error::input(
                "--value count and --by cannot be combined: a case has a row of counts",
            )),
            (KValues::EachK, _) => Ok(SequenceTerms::CountForEachK),
            (_, Some(CaseValue::K)) => Ok(SequenceTerms::K),
            (_, Some(CaseValue::Count) | None) => Ok(SequenceTerms::Count),
        }
    }

    fn indices<'a>(
        self,
        terms: SequenceTerms,
        columns: &Columns,
        mut values: impl Iterator<Item = &'a String>,
    ) -> Indices {
        let has_a_term_for_each_number = terms != SequenceTerms::CountForEachK
            && columns.parameters.len() == 1
            && values.all(|value| value.parse::<i128>().is_ok());
        match self.offset {
            Some(first) => Indices::RunningFrom(first),
            None if has_a_term_for_each_number => Indices::OfParameter,
            None => Indices::RunningFrom(0),
        }
    }
}
