//! The field by which `--resume` sees that a row has been changed, or that its case has lost one:
//!
//! ```text
//! v2:ROW/ROWS:CHECKSUM
//! v2:ROW/ROWS:inherited:CHECKSUM
//! ```

use super::ordinal::Ordinal;

const VERSION: &str = "v2";
const INHERITED: &str = "inherited";

#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// The row's place among those of its case.
    pub row: Ordinal,
    /// Whether this sweep took the row on trust: from a file that had no checks, or from a run
    /// that did not verify it. `--verify` counts such a case again.
    pub is_inherited: bool,
}

impl Check {
    /// Writes the check as a field, with a checksum over itself and the `covered` fields.
    pub fn to_field<'a>(self, covered: impl IntoIterator<Item = &'a String>) -> String {
        let mut body = format!("{VERSION}:{}", self.row);
        if self.is_inherited {
            body += &format!(":{INHERITED}");
        }
        with_checksum(body, covered)
    }

    /// Reads the field. To check its checksum, write it again and compare.
    pub fn parse(field: &str) -> Option<Self> {
        let (row, is_inherited) = match Vec::from_iter(field.split(':'))[..] {
            [VERSION, row, _checksum] => (row, false),
            [VERSION, row, INHERITED, _checksum] => (row, true),
            _ => return None,
        };
        let row = Ordinal::parse(row)?;
        Some(Self { row, is_inherited })
    }
}

/// Writes `BODY:CHECKSUM`, where the checksum is that of the fields and the body, with a line for
/// each.
pub fn with_checksum<'a>(body: String, fields: impl IntoIterator<Item = &'a String>) -> String {
    let mut checksum = crc32fast::Hasher::new();
    for field in fields {
        checksum.update(field.as_bytes());
        checksum.update(b"\n");
    }
    checksum.update(body.as_bytes());
    format!("{body}:{:08x}", checksum.finalize())
}
