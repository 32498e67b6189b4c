//! Lines of fields that are needed again later. A sweep's counts may outgrow any budget, so past a
//! size they wait in a temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;

/// This is more than most sweeps ever write.
const MOST_BYTES_IN_MEMORY: usize = 4 << 20;

/// The bytes of the spool that one line takes.
pub type Slot = Range<u64>;

pub struct Spool(SpooledTempFile);

impl Spool {
    pub fn new() -> Self {
        Self(SpooledTempFile::new(MOST_BYTES_IN_MEMORY))
    }

    pub fn put(&mut self, fields: &[String]) -> io::Result<Slot> {
        let json = serde_json::to_vec(fields)?;
        let start = self.0.seek(SeekFrom::End(0))?;
        self.0.write_all(&json).map_err(in_temporary_folder)?;
        Ok(start..start + json.len() as u64)
    }

    pub fn get(&mut self, slot: &Slot) -> io::Result<Vec<String>> {
        let mut json = vec![0; (slot.end - slot.start) as usize];
        self.0.seek(SeekFrom::Start(slot.start))?;
        self.0.read_exact(&mut json).map_err(in_temporary_folder)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!(
        "its rows cannot wait in {} (TMPDIR): {error}",
        folder.display()
    ))
}
