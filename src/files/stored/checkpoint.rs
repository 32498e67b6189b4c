//! The checkpoint file: the results of a job's finished parts, the routes of those under way, and
//! the state of one scan.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::first_release::implied_method;
use super::pace::Pace;
use super::part::Part;
use super::version1::{self, Version1Work};
use crate::arith::Tally;
use crate::engines::setup::Rewrite;
use crate::engines::{Route, Snapshot, SnapshotReader, SnapshotWriter};
use crate::error::{Error, ErrorKind, Result};
use crate::files::atomic::OutputFile;
use crate::grid::Symmetry;
use crate::model::{Fingerprint, Instance};
use crate::runtime::Control;

const MAGIC: &[u8] = b"tilecount checkpoint ";
const VERSION_1: &[u8] = b"1\n";
const VERSION_2: &[u8] = b"2\n";
/// Version 3 is version 2, but that a determinant's snapshot may go on with its unfinished
/// eliminations.
const VERSION_3: &[u8] = b"3\n";
/// Version 4 is version 3, but that a route may have a slant, or be by `tree`, or by the
/// determinants of a torus.
const VERSION_4: &[u8] = b"4\n";
/// Version 5 is version 4, but that a scheme of `split` may pair its cut, bundle small classes and
/// drop dead claims.
const VERSION_5: &[u8] = b"5\n";
/// Version 6 is version 5, but that `search` may branch on items or on a skyline, and may be on
/// trial.
const VERSION_6: &[u8] = b"6\n";
/// Version 7 is version 6, but that counts may have several columns, and a scheme of `split` may end
/// with a mirror on a row.
const VERSION_7: &[u8] = b"7\n";
const CHECKSUM_BYTES: u64 = size_of::<u32>() as u64;
/// Tables of gigabytes are read in blocks of under a kilobyte.
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
struct CheckpointHeader {
    job: Fingerprint,
    finished: BTreeMap<Part, Tally>,
    /// The routes of the parts under way: that of the scan, and any that it is a stage of.
    routes: BTreeMap<Part, Route>,
    /// The part whose snapshot follows the header.
    scan: Option<Part>,
}

pub(crate) struct Checkpoint {
    path: PathBuf,
    file: OutputFile,
    header: CheckpointHeader,
    version_1_work: BTreeMap<Part, Version1Work>,
    /// What the file held when it was opened, until a scan takes it.
    snapshot: Option<(Part, SnapshotReader)>,
    /// Whether a part has finished since the last save.
    has_news: bool,
    /// Whether the file has any work that it lacked when it was opened.
    has_gained: bool,
    pace: Pace,
}

impl Checkpoint {
    /// Locks the file. Reads and checks it, or makes it at once, so that a bad path shows before
    /// any work.
    pub fn open(path: &Path, job: Fingerprint, clock: Control) -> Result<Self> {
        let refusal = |cause: &str| Error::input(format!("{}: {cause}", path.display()));
        let mut checkpoint = Self {
            path: path.into(),
            file: OutputFile::claim(path).map_err(|error| refusal(&error.to_string()))?,
            header: CheckpointHeader {
                job: job.clone(),
                finished: BTreeMap::new(),
                routes: BTreeMap::new(),
                scan: None,
            },
            version_1_work: BTreeMap::new(),
            snapshot: None,
            has_news: false,
            has_gained: false,
            pace: Pace::on(clock),
        };
        match checkpoint.read() {
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => checkpoint.save(None)?,
            Err(error) => return Err(refusal(&error.to_string())),
        }
        if checkpoint.header.job != job {
            let cause = "this checkpoint is from another job; give this count a file of its own";
            return Err(refusal(cause));
        }
        Ok(checkpoint)
    }

    pub fn finished(&self, part: &Part) -> Option<&Tally> {
        self.header.finished.get(part)
    }

    /// Gives the route by which an earlier run began the part. `orientation` is one that gives
    /// `region` the part's name.
    pub fn begun(&self, part: &Part, region: &Instance, orientation: Symmetry) -> Option<Route> {
        if let Some(&route) = self.header.routes.get(part) {
            return Some(Route {
                orientation,
                ..route
            });
        }
        let work = *self.version_1_work.get(part)?;
        let rewrite = Rewrite::default();
        let method = implied_method(work, &rewrite.apply(region, orientation), part.purpose);
        Some(Route {
            orientation,
            rewrite,
            method,
        })
    }

    /// Whether it has any work on this part, finished or begun.
    pub fn knows(&self, part: &Part) -> bool {
        let is_begun =
            self.header.routes.contains_key(part) || self.version_1_work.contains_key(part);
        is_begun || self.header.finished.contains_key(part)
    }

    /// Notes the route that the part takes from now on. It reaches the file with the next save.
    pub fn begin(&mut self, part: Part, route: Route) {
        self.header.routes.insert(part, route);
    }

    pub fn abandon(&mut self, part: &Part) {
        self.header.routes.remove(part);
    }

    pub fn finish(&mut self, part: Part, tally: Tally) {
        self.header.routes.remove(&part);
        self.header.finished.insert(part, tally);
        self.has_news = true;
    }

    /// Takes the state in which an earlier run left this part's scan. Only the route that
    /// [`Self::begun`] gave can read it.
    pub fn take_snapshot(&mut self, part: &Part) -> Option<SnapshotReader> {
        let (_, snapshot) = self.snapshot.take_if(|(saved, _)| saved == part)?;
        Some(snapshot)
    }

    pub fn has_gained(&self) -> bool {
        self.has_gained
    }

    /// Whether enough time has passed to spend some on saving this many bytes.
    pub fn is_due(&self, bytes: u64) -> bool {
        self.pace.is_due(bytes)
    }

    /// Saves the parts that have finished since the last save. Any snapshot in the file is older
    /// than they are, and goes.
    pub fn save_news(&mut self) -> Result<()> {
        if self.has_news {
            self.save(None)?;
        }
        Ok(())
    }

    /// Replaces the file in one step. On failure the old file stays.
    pub fn save(&mut self, scan: Option<(&Part, &dyn Snapshot)>) -> Result<()> {
        let started = self.pace.now();
        self.header.scan = scan.map(|(part, _)| part.clone());
        match self.write(scan.map(|(_, snapshot)| snapshot)) {
            Ok(bytes) => {
                self.pace.record_save(bytes, self.pace.now() - started);
                self.has_gained |= self.has_news || scan.is_some();
                self.has_news = false;
                Ok(())
            }
            Err(error) => {
                self.pace.record_failure(self.pace.now() - started);
                let path = self.path.display();
                let message = format!("{path}: cannot save the checkpoint: {error}");
                let is_busy = error.kind() == io::ErrorKind::ResourceBusy;
                let kind = if is_busy {
                    ErrorKind::Input
                } else {
                    ErrorKind::Io
                };
                Err(Error::new(kind, message))
            }
        }
    }

    /// Writes the file, and gives its length.
    fn write(&mut self, snapshot: Option<&dyn Snapshot>) -> io::Result<u64> {
        let header = serde_json::to_vec(&self.header)?;
        let file = self.file.replace(|file| {
            let mut out = SnapshotWriter::new(file);
            out.bytes(&[MAGIC, VERSION_7, &header, b"\n"].concat())?;
            if let Some(snapshot) = snapshot {
                snapshot.write(&mut out)?;
            }
            out.finish()
        })?;
        Ok(file.metadata()?.len())
    }

    fn read(&mut self) -> io::Result<()> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(&self.path)?);
        let version = read_version(&mut file)?;
        let mut body = checked_body(file)?;
        body.skip_until(b'\n')?;
        let mut json = Vec::new();
        body.read_until(b'\n', &mut json)?;
        if version == VERSION_1 {
            let migrated = version1::migrate(&json).ok_or_else(damaged)?;
            self.header.job = migrated.job;
            self.header.finished = migrated.finished;
            self.header.scan = migrated.scan;
            self.version_1_work = migrated.work;
        } else {
            self.header = serde_json::from_slice(&json).map_err(|_| damaged())?;
        }
        let scan = self.header.scan.take();
        self.snapshot = scan.map(|part| (part, SnapshotReader(body)));
        Ok(())
    }
}

fn damaged() -> io::Error {
    io::Error::other("this checkpoint is damaged or cut short; delete it to start again")
}

/// Looks at the first line without consuming it.
fn read_version(file: &mut BufReader<File>) -> io::Result<&'static [u8]> {
    let Some(rest) = file.fill_buf()?.strip_prefix(MAGIC) else {
        let cause = "this is no tilecount checkpoint, or a damaged one; name another file";
        return Err(io::Error::other(cause));
    };
    let mut known = [
        VERSION_1, VERSION_2, VERSION_3, VERSION_4, VERSION_5, VERSION_6, VERSION_7,
    ]
    .into_iter();
    let cause = "this checkpoint is damaged, or from a later release of tilecount";
    let version = known.find(|version| rest.starts_with(version));
    version.ok_or_else(|| io::Error::other(cause))
}

/// Gives all of the file but its checksum, from the start, once that has been found right.
fn checked_body(mut file: BufReader<File>) -> io::Result<io::Take<BufReader<File>>> {
    let file_length = file.get_ref().metadata()?.len();
    let body_length = file_length
        .checked_sub(CHECKSUM_BYTES)
        .ok_or_else(damaged)?;
    let mut checksum = crc32fast::Hasher::new();
    let mut body = (&mut file).take(body_length);
    while let chunk @ [_, ..] = body.fill_buf()? {
        checksum.update(chunk);
        let length = chunk.len();
        body.consume(length);
    }
    let mut stored = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stored)?;
    if stored != checksum.finalize().to_le_bytes() {
        return Err(damaged());
    }
    file.rewind()?;
    Ok(file.take(body_length))
}
