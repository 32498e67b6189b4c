//! The scratch file, as a store of segments: pieces of one size, each with a checksum.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::arith::vector::Vector;
use crate::error::{Error, Result};
use crate::runtime::{Scratch, locked};

/// The storage under a scratch file. Tests put one with faults here.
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

pub(super) struct SegmentFile {
    medium: Box<dyn Medium>,
    scratch: Scratch,
    segment_bytes: usize,
    vacancies: Mutex<Vacancies>,
}

/// The offsets at which a segment can be written.
#[derive(Default)]
struct Vacancies {
    freed: BTreeSet<u64>,
    /// The offset from which the file has never been used.
    end: u64,
}

/// A segment that has been written. Its part of the file is free again once it is dropped.
pub(super) struct Segment {
    file: Arc<SegmentFile>,
    offset: u64,
    vectors: usize,
    /// The checksum stays in memory, so that a write that was lost shows too.
    checksum: u32,
}

impl SegmentFile {
    pub fn new(medium: Box<dyn Medium>, scratch: Scratch, segment_bytes: usize) -> Self {
        Self {
            medium,
            scratch,
            segment_bytes,
            vacancies: Mutex::default(),
        }
    }

    pub fn segment_bytes(&self) -> usize {
        self.segment_bytes
    }

    /// Writes some counts to a free segment, which they must fit.
    pub fn write(self: &Arc<Self>, counts: &[Vector]) -> Result<Segment> {
        let bytes: &[u8] = bytemuck::cast_slice(counts);
        assert!(bytes.len() <= self.segment_bytes);
        let segment = Segment {
            file: self.clone(),
            offset: self.take_vacancy(),
            vectors: counts.len(),
            checksum: crc32fast::hash(bytes),
        };
        let written = self.medium.write(segment.offset, bytes);
        written.map_err(|error| self.scratch.fault("cannot write", error))?;
        Ok(segment)
    }

    /// Takes the lowest free offset, so that segments which follow each other mostly do so on the
    /// disk too.
    fn take_vacancy(&self) -> u64 {
        let mut vacancies = self.vacancies();
        if let Some(offset) = vacancies.freed.pop_first() {
            return offset;
        }
        let offset = vacancies.end;
        vacancies.end += self.segment_bytes as u64;
        offset
    }

    fn vacancies(&self) -> MutexGuard<'_, Vacancies> {
        locked(&self.vacancies)
    }
}

impl Segment {
    /// Reads the segment into `counts`, in place of what that held, and verifies its checksum.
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

impl Drop for Segment {
    fn drop(&mut self) {
        self.file.vacancies().freed.insert(self.offset);
    }
}
