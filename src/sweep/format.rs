//! The value of `--format`.

use tilecount::Result;

use super::columns::Columns;
use super::encoding::Encoding;
use crate::console::errors::bad_input;

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Jsonl,
    Table,
    Bfile,
}

impl Format {
    /// `None` for a format that cannot be read back, to resume or to merge.
    pub fn encoding(self) -> Option<Encoding> {
        match self {
            Self::Csv => Some(Encoding::Csv),
            Self::Jsonl => Some(Encoding::Jsonl),
            Self::Table | Self::Bfile => None,
        }
    }
}

impl From<Encoding> for Format {
    fn from(encoding: Encoding) -> Self {
        match encoding {
            Encoding::Csv => Self::Csv,
            Encoding::Jsonl => Self::Jsonl,
        }
    }
}

/// A b-file is `n count` and nothing else. `values` are all those of the parameters.
pub fn check_bfile<'a>(
    columns: &Columns,
    mut values: impl Iterator<Item = &'a String>,
) -> Result<()> {
    if columns.has_k {
        return Err(bad_input(
            "--format bfile cannot be combined with --by or --fewest: \
             a b-file has one number per line",
        ));
    }
    let are_whole_numbers = values.all(|value| value.parse::<i128>().is_ok());
    if columns.parameters.len() != 1 || !are_whole_numbers {
        return Err(bad_input(
            "--format bfile needs exactly one parameter, whose values are whole numbers",
        ));
    }
    Ok(())
}
