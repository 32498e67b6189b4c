//! The scratch file, as a store of panels: pieces of one size, each with a checksum.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::Scratch;

/// What lies under a scratch file. Tests put one with faults here.
pub(crate) trait Medium: Send + Sync {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()>;

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()>;
}

impl Medium for RandomAccessFile {
    fn read(&self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.read_exact_at(offset, bytes)
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        { self }.write_all_at(offset, bytes)
    }
}

pub(super) struct PanelFile {
    medium: Box<dyn Medium>,
    scratch: Scratch,
    panel_bytes: usize,
    vacancies: Mutex<Vacancies>,
}

/// The offsets at which a panel can be written.
#[derive(Default)]
struct Vacancies {
    freed: BTreeSet<u64>,
    /// No panel has been here, or further on.
    end: u64,
}

/// Its place in the file is free again once it is dropped.
pub(super) struct Panel {
    file: Arc<PanelFile>,
    offset: u64,
    vectors: usize,
    /// It stays in memory, so that a write that was lost shows too.
    checksum: u32,
}

impl PanelFile {
    pub fn new(medium: Box<dyn Medium>, scratch: Scratch, panel_bytes: usize) -> Self {
        Self {
            medium,
            scratch,
            panel_bytes,
            vacancies: Mutex::default(),
        }
    }

    pub fn panel_bytes(&self) -> usize {
        self.panel_bytes
    }

    /// The counts must fit one panel.
    pub fn write(self: &Arc<Self>, counts: &[Vector]) -> Result<Panel> {
        let bytes: &[u8] = bytemuck::cast_slice(counts);
        assert!(bytes.len() <= self.panel_bytes);
        let panel = Panel {
            file: self.clone(),
            offset: self.take_vacancy(),
            vectors: counts.len(),
            checksum: crc32fast::hash(bytes),
        };
        let written = self.medium.write(panel.offset, bytes);
        written.map_err(|error| self.scratch.fault("cannot write", error))?;
        Ok(panel)
    }

    /// The first, so that panels which follow each other mostly do so on the disk too.
    fn take_vacancy(&self) -> u64 {
        let mut vacancies = self.vacancies();
        if let Some(offset) = vacancies.freed.pop_first() {
            return offset;
        }
        let offset = vacancies.end;
        vacancies.end += self.panel_bytes as u64;
        offset
    }

    fn vacancies(&self) -> MutexGuard<'_, Vacancies> {
        self.vacancies
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Panel {
    /// Replaces what `counts` holds.
    pub fn read(&self, counts: &mut Vec<Vector>) -> Result<()> {
        counts.resize(self.vectors, Vector::ZERO);
        let bytes = bytemuck::cast_slice_mut(counts);
        let read = self.file.medium.read(self.offset, bytes);
        read.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                self.unreadable(io::Error::other("the file was cut short"))
            }
            _ => self.unreadable(error),
        })?;
        if crc32fast::hash(bytes) != self.checksum {
            let cause = "a checksum fails, so the disk or the memory is faulty";
            return Err(self.unreadable(io::Error::other(cause)));
        }
        Ok(())
    }

    fn unreadable(&self, error: io::Error) -> Error {
        self.file.scratch.fault("cannot read back", error)
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        self.file.vacancies().freed.insert(self.offset);
    }
}
