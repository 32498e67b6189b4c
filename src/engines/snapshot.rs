//! The state of a scan between two steps, as the 64-bit words of a checkpoint.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use crc32fast::Hasher;
use dashu_int::{IBig, Sign, UBig};

use crate::error::{Error, ErrorKind, Result};

/// A state that can be saved. Whatever writes one also knows how to read it back.
pub(crate) trait Snapshot {
    /// Says about how much [`Self::write`] will write.
    fn bytes(&self) -> u64;

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()>;
}

/// The error for a checkpoint that is whole, but holds what this count could not have saved.
pub(crate) fn unfit_checkpoint() -> Error {
    Error::input(
        "the checkpoint's saved scan does not fit this count; delete the file to start again",
    )
}

/// Writes bytes, and at the end their checksum.
pub(crate) struct SnapshotWriter<'a> {
    file: &'a mut BufWriter<File>,
    position: u64,
    /// The start and the checksum of the stretch that is being written, and of the others.
    stretch: (u64, Hasher),
    other_stretches: Vec<(u64, Hasher)>,
}

impl<'a> SnapshotWriter<'a> {
    pub(crate) fn new(file: &'a mut BufWriter<File>) -> Self {
        Self {
            file,
            position: 0,
            stretch: (0, Hasher::new()),
            other_stretches: Vec::new(),
        }
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// Bytes may be written in any order, if each is written once and the last is written last.
    pub fn go_to(&mut self, position: u64) -> io::Result<()> {
        if position != self.position {
            self.position = self.file.seek(SeekFrom::Start(position))?;
            let ended = std::mem::replace(&mut self.stretch, (position, Hasher::new()));
            self.other_stretches.push(ended);
        }
        Ok(())
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (_, checksum) = &mut self.stretch;
        checksum.update(bytes);
        self.position += bytes.len() as u64;
        self.file.write_all(bytes)
    }

    pub fn words(&mut self, words: &[u64]) -> io::Result<()> {
        self.bytes(bytemuck::cast_slice(words))
    }

    /// Writes their number, and then two to a word.
    pub fn half_words(&mut self, halves: &[u32]) -> io::Result<()> {
        self.sizes([halves.len()])?;
        self.bytes(bytemuck::cast_slice(halves))?;
        self.bytes(bytemuck::cast_slice(&[0_u32][..halves.len() % 2]))
    }

    pub fn sizes<const N: usize>(&mut self, sizes: [usize; N]) -> io::Result<()> {
        self.words(&sizes.map(|size| size as u64))
    }

    /// Writes the length of the list, and then for each integer 1 if it is negative, its length,
    /// and its words.
    pub fn integers<'b>(
        &mut self,
        integers: impl ExactSizeIterator<Item = &'b IBig>,
    ) -> io::Result<()> {
        self.sizes([integers.len()])?;
        for integer in integers {
            let (sign, words) = integer.as_sign_words();
            self.sizes([usize::from(sign == Sign::Negative), words.len()])?;
            self.words(words)?;
        }
        Ok(())
    }

    pub fn naturals(&mut self, naturals: &[UBig]) -> io::Result<()> {
        self.integers(naturals.iter().map(UBig::as_ibig))
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        let mut stretches = self.other_stretches;
        stretches.push(self.stretch);
        stretches.sort_by_key(|&(start, _)| start);
        let mut checksum = Hasher::new();
        for (_, of_stretch) in &stretches {
            checksum.combine(of_stretch);
        }
        self.file.write_all(&checksum.finalize().to_le_bytes())
    }
}

/// Reads what [`SnapshotWriter`] wrote, from a file whose checksum has been checked.
pub(crate) struct SnapshotReader(pub(crate) io::Take<BufReader<File>>);

impl SnapshotReader {
    /// What a checkpoint would hold of the scan.
    #[cfg(test)]
    pub fn of(scan: &dyn Snapshot) -> Self {
        let mut file = BufWriter::new(tempfile::tempfile().unwrap());
        scan.write(&mut SnapshotWriter::new(&mut file)).unwrap();
        let mut file = file.into_inner().unwrap();
        let length = file.stream_position().unwrap();
        file.rewind().unwrap();
        Self(BufReader::new(file).take(length))
    }

    pub fn position(&mut self) -> Result<u64> {
        self.0.stream_position().map_err(cannot_read)
    }

    pub fn go_to(&mut self, position: u64) -> Result<()> {
        // Unlike a plain seek, this keeps what is in the buffer.
        let distance = position as i64 - self.position()? as i64;
        self.0.seek_relative(distance).map_err(cannot_read)
    }

    /// Fails unless the file still has as many words as the product of `factors`. Sizes that were
    /// read from it must pass this before anything is allocated for them.
    pub fn expect(&self, factors: &[usize]) -> Result<()> {
        let times = |product: u64, &factor: &usize| product.saturating_mul(factor as u64);
        let bytes = factors.iter().fold(size_of::<u64>() as u64, times);
        if bytes > self.0.limit() {
            return Err(unfit_checkpoint());
        }
        Ok(())
    }

    pub fn fill(&mut self, words: &mut [u64]) -> Result<()> {
        self.expect(&[words.len()])?;
        let read = self.0.read_exact(bytemuck::cast_slice_mut(words));
        read.map_err(cannot_read)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u64; N]> {
        let mut words = [0; N];
        self.fill(&mut words)?;
        Ok(words)
    }

    pub fn sizes<const N: usize>(&mut self) -> Result<[usize; N]> {
        Ok(self.words()?.map(|size| size as usize))
    }

    /// Puts what [`SnapshotWriter::half_words`] wrote in place of the list's contents.
    pub fn half_words(&mut self, halves: &mut Vec<u32>) -> Result<()> {
        let [length] = self.sizes()?;
        self.expect(&[length.div_ceil(2)])?;
        halves.resize(length, 0);
        let padding = &mut [0_u32][..length % 2];
        for part in [&mut halves[..], padding] {
            let read = self.0.read_exact(bytemuck::cast_slice_mut(part));
            read.map_err(|_| unfit_checkpoint())?;
        }
        Ok(())
    }

    pub fn is_at_end(&self) -> bool {
        self.0.limit() == 0
    }

    pub fn integers(&mut self) -> Result<Vec<IBig>> {
        let [count] = self.sizes()?;
        (0..count).map(|_| self.integer()).collect()
    }

    pub fn naturals(&mut self) -> Result<Vec<UBig>> {
        let natural = |integer| UBig::try_from(integer).map_err(|_| unfit_checkpoint());
        self.integers()?.into_iter().map(natural).collect()
    }

    fn integer(&mut self) -> Result<IBig> {
        let [is_negative, length] = self.sizes()?;
        self.expect(&[length])?;
        let mut words = vec![0; length];
        self.fill(&mut words)?;
        let magnitude = IBig::from(UBig::from_words(&words));
        Ok(if is_negative == 1 {
            -magnitude
        } else {
            magnitude
        })
    }
}

fn cannot_read(error: io::Error) -> Error {
    let message = format!("cannot read the checkpoint: {error}");
    Error::new(ErrorKind::Io, message)
}
