//! The checkpoint file: finished parts of a count, and the state of the scan under way. See `docs/clusters.md`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::arith::Tally;
use crate::{Error, ErrorKind, Result};

const MAGIC: &[u8] = b"tilecount checkpoint ";
const VERSION: &[u8] = b"1\n";
/// Work at least this many times as long as a save takes between saves.
const WORK_PER_SAVE: f64 = 30.0;

#[derive(Serialize, Deserialize)]
struct Header {
    job: String,
    finished: BTreeMap<String, Tally>,
    /// The label of the scan whose state follows the header.
    scan: Option<String>,
}

pub(super) struct Checkpoint {
    path: PathBuf,
    header: Header,
    saved_scan: Option<(String, SavedScan)>,
    has_news: bool,
    last_save: Instant,
    seconds_per_save: f64,
    seconds_per_byte: f64,
}

/// A scan's state, as [`ScanWriter`] wrote it.
pub(crate) struct SavedScan(BufReader<File>);

impl SavedScan {
    pub fn unfit() -> Error {
        Error::input(
            "the checkpoint's saved scan does not fit this count; delete the file to start again",
        )
    }

    pub fn read(&mut self, words: &mut [u64]) -> Result<()> {
        let failed = |error| {
            Error::new(
                ErrorKind::Io,
                format!("cannot read the checkpoint: {error}"),
            )
        };
        self.0
            .read_exact(bytemuck::cast_slice_mut(words))
            .map_err(failed)
    }

    pub fn numbers<const N: usize>(&mut self) -> Result<[u64; N]> {
        let mut numbers = [0; N];
        self.read(&mut numbers).map(|()| numbers)
    }
}

/// Writes bytes and sums them.
pub(crate) struct ScanWriter<'a> {
    file: &'a mut dyn Write,
    checksum: crc32fast::Hasher,
}

impl ScanWriter<'_> {
    pub fn write(&mut self, words: &[u64]) -> io::Result<()> {
        self.write_bytes(bytemuck::cast_slice(words))
    }

    fn write_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checksum.update(bytes);
        self.file.write_all(bytes)
    }
}

impl Checkpoint {
    /// Reads and checks the file, or makes it at once, so that a bad path shows before any work is done.
    pub fn open(path: &Path, job: String) -> Result<Self> {
        let refuse = |cause: &str| Error::input(format!("{}: {cause}", path.display()));
        let mut checkpoint = Self {
            path: path.into(),
            header: Header {
                job,
                finished: BTreeMap::new(),
                scan: None,
            },
            saved_scan: None,
            has_news: false,
            last_save: Instant::now(),
            seconds_per_save: 0.002,
            seconds_per_byte: 2e-9,
        };
        match File::open(path).and_then(read) {
            Ok((header, _)) if header.job != checkpoint.header.job => {
                return Err(refuse(
                    "this checkpoint is from another job; give this count a file of its own",
                ));
            }
            Ok((mut header, scan)) => {
                checkpoint.saved_scan = header.scan.take().map(|label| (label, scan));
                checkpoint.header = header;
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                checkpoint.save(None, |_| Ok(()))?
            }
            Err(error) => return Err(refuse(&error.to_string())),
        }
        Ok(checkpoint)
    }

    pub fn finished(&self, label: &str) -> Option<Tally> {
        self.header.finished.get(label).cloned()
    }

    pub fn finish(&mut self, label: &str, tally: Tally) {
        self.header.finished.insert(label.into(), tally);
        self.has_news = true;
    }

    pub fn has_begun(&self, prefix: &str) -> bool {
        let scan = self.saved_scan.iter().map(|(label, _)| label);
        self.header
            .finished
            .keys()
            .chain(scan)
            .any(|label| label.starts_with(prefix))
    }

    pub fn take_scan(&mut self, label: &str) -> Option<SavedScan> {
        self.saved_scan
            .take_if(|(saved, _)| saved == label)
            .map(|(_, scan)| scan)
    }

    /// Whether enough time has passed to spend some on saving this many bytes.
    pub fn is_due(&self, bytes: u64) -> bool {
        let cost = self.seconds_per_save + self.seconds_per_byte * bytes as f64;
        self.last_save.elapsed().as_secs_f64() > WORK_PER_SAVE * cost
    }

    /// Saves parts finished since the last save. Any scan state in the file is older than they are.
    pub fn flush(&mut self) -> Result<()> {
        if self.has_news {
            self.save(None, |_| Ok(()))
        } else {
            Ok(())
        }
    }

    /// Replaces the file in one step. On failure the old file stays.
    pub fn save(
        &mut self,
        scan: Option<&str>,
        state: impl FnOnce(&mut ScanWriter) -> io::Result<()>,
    ) -> Result<()> {
        let started = Instant::now();
        self.header.scan = scan.map(String::from);
        let written = self.write(state);
        self.last_save = Instant::now();
        let seconds = started.elapsed().as_secs_f64();
        match written {
            Ok(bytes) if bytes > 1 << 20 => self.seconds_per_byte = seconds / bytes as f64,
            Ok(_) => self.seconds_per_save = seconds.max(0.002),
            Err(error) => {
                self.seconds_per_save = seconds.max(1.0);
                let message = format!(
                    "{}: cannot save the checkpoint: {error}",
                    self.path.display()
                );
                return Err(Error::new(ErrorKind::Io, message));
            }
        }
        self.has_news = false;
        Ok(())
    }

    fn write(&self, state: impl FnOnce(&mut ScanWriter) -> io::Result<()>) -> io::Result<u64> {
        let header = serde_json::to_vec(&self.header)?;
        let file = crate::store::atomic::replace(&self.path, |file| {
            let checksum = crc32fast::Hasher::new();
            let mut out = ScanWriter { file, checksum };
            out.write_bytes(&[MAGIC, VERSION, &header, b"\n"].concat())?;
            state(&mut out)?;
            out.file.write_all(&out.checksum.finalize().to_le_bytes())
        })?;
        Ok(file.metadata()?.len())
    }
}

/// Checks the whole file, and leaves the reader just after the header.
fn read(file: File) -> io::Result<(Header, SavedScan)> {
    let damaged =
        || io::Error::other("this checkpoint is damaged or cut short; delete it to start again");
    let length = file.metadata()?.len();
    let mut reader = BufReader::with_capacity(1 << 18, file);
    match reader.fill_buf()?.strip_prefix(MAGIC) {
        None => {
            return Err(io::Error::other(
                "this is no tilecount checkpoint, or a damaged one; name another file",
            ));
        }
        Some(rest) if !rest.starts_with(VERSION) => {
            return Err(io::Error::other(
                "this checkpoint is damaged, or from a later release of tilecount",
            ));
        }
        Some(_) => {}
    }
    let (mut checksum, mut body) = (crc32fast::Hasher::new(), (&mut reader).take(length - 4));
    while let chunk @ [_, ..] = body.fill_buf()? {
        checksum.update(chunk);
        let length = chunk.len();
        body.consume(length);
    }
    let mut stored = [0; 4];
    reader.read_exact(&mut stored)?;
    if stored != checksum.finalize().to_le_bytes() {
        return Err(damaged());
    }
    reader.seek(io::SeekFrom::Start((MAGIC.len() + VERSION.len()) as u64))?;
    let mut line = Vec::new();
    reader.read_until(b'\n', &mut line)?;
    Ok((
        serde_json::from_slice(&line).map_err(|_| damaged())?,
        SavedScan(reader),
    ))
}
