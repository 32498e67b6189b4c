//! The one way in which a file is written: by one process at a time, and whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use super::unfinished::Unfinished;

/// A partial file always has this ending, so that kills during saves leave no pile of large files.
const PARTIAL_EXTENSION: &str = "tilecount-partial";
/// Tables of gigabytes come in blocks of under a kilobyte, and should not pay a system call for
/// every few of them.
const BUFFER_BYTES: usize = 256 << 10;
/// Linux follows at most this many symbolic links, and takes a longer chain for a loop.
const MOST_LINKS: usize = 40;

/// The right to write one file. The file is locked for as long as this value lives.
pub(crate) struct OutputFile {
    path: PathBuf,
    /// The open file, which holds the lock. It is `None` while the file does not exist.
    locked: Option<File>,
    /// Whether to wait for the disk, so that the file is whole even after a power cut.
    pub is_synced: bool,
}

impl OutputFile {
    /// Claims a file, which need not exist. It fails with [`ErrorKind::ResourceBusy`] if another
    /// claim holds the file.
    pub fn claim(path: &Path) -> io::Result<Self> {
        let mut output = Self {
            path: path.into(),
            locked: None,
            is_synced: true,
        };
        output.lock_if_it_exists()?;
        Ok(output)
    }

    /// Replaces the file with what `write` writes, and returns it open at its end.
    ///
    /// The bytes go to a partial file beside it, which is then renamed. So after a failure or a
    /// kill at any moment, the file holds either all of its old contents or all of the new.
    pub fn replace(
        &mut self,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> io::Result<&File> {
        let old = fs::metadata(&self.path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device cannot be replaced, and has nothing to lose.
            let stream = write_buffered(self.start_afresh()?.try_clone()?, write)?;
            return Ok(self.locked.insert(stream));
        }
        let target = followed(&self.path);
        let partial_path = target.with_added_extension(PARTIAL_EXTENSION);
        if is_another_name(&partial_path) {
            fs::remove_file(&partial_path)?;
        }
        // A signal may come as soon as the partial file is made, so a new one is marked first. One
        // that is there already may be another process's, so it is marked only once it is locked.
        let mark = || Unfinished::new(&partial_path);
        let marked = (!partial_path.exists()).then(mark);
        // The lock goes with the partial file when that is renamed, so the file is never free.
        let partial = open_locked(&partial_path, File::options().write(true).create(true))?;
        let _unfinished = marked.unwrap_or_else(mark);
        let written = self.lock_if_it_exists().and_then(|()| {
            if let Some(old) = old {
                // Renaming would get round the file's own permissions.
                File::options().write(true).open(&target)?;
                partial.set_permissions(old.permissions())?;
            }
            // Once a file has been truncated, ext4 writes it out as it is closed, which is slow.
            if partial.metadata()?.len() > 0 {
                partial.set_len(0)?;
            }
            let file = write_buffered(partial, write)?;
            if self.is_synced {
                file.sync_all()?;
            }
            fs::rename(&partial_path, &target)?;
            Ok(file)
        });
        // The first error is the one to report.
        let file = written.inspect_err(|_| drop(fs::remove_file(&partial_path)))?;
        // Not every system can sync a folder. Without that, a power cut may bring the old file
        // back, which is still whole.
        if self.is_synced {
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        }
        Ok(self.locked.insert(file))
    }

    /// Empties the file where it is, for contents that are of use while they grow.
    pub fn start_afresh(&mut self) -> io::Result<&File> {
        self.locked = None;
        let mut options = File::options();
        options.write(true).create(true);
        if self.path.exists() && !self.path.is_file() {
            return Ok(self.locked.insert(options.open(&self.path)?));
        }
        let file = open_locked(&self.path, &options)?;
        file.set_len(0)?;
        Ok(self.locked.insert(file))
    }

    fn lock_if_it_exists(&mut self) -> io::Result<()> {
        if self.locked.is_some() || !self.path.is_file() {
            return Ok(());
        }
        // NFS locks only what is open for writing, but a finished checkpoint may be read-only.
        let locked = match open_locked(&self.path, File::options().read(true).write(true)) {
            Err(error) if error.kind() != ErrorKind::ResourceBusy => {
                open_locked(&self.path, File::options().read(true))
            }
            locked => locked,
        };
        self.locked = Some(locked?);
        Ok(())
    }
}

#[cfg(unix)]
fn open_locked(path: &Path, options: &fs::OpenOptions) -> io::Result<File> {
    let file = options.open(path)?;
    // A file system that has no locks is no reason to refuse the work.
    let is_held = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
    // Its holder may have renamed or replaced it just before the lock was taken.
    let is_still_there = fs::metadata(path).ok().map(identity) == Some(identity(file.metadata()?));
    if is_held || !is_still_there {
        let cause = "it is in use; wait for the run that writes it, or name another file";
        return Err(io::Error::new(ErrorKind::ResourceBusy, cause));
    }
    Ok(file)
}

/// Opens the file without a lock, which on other systems would keep out this process's own reads.
#[cfg(not(unix))]
fn open_locked(path: &Path, options: &fs::OpenOptions) -> io::Result<File> {
    options.open(path)
}

/// Returns a file's device and inode, which are the same under each of its names.
#[cfg(unix)]
pub(crate) fn identity(metadata: fs::Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Says whether the path is a link, so that writing to it would change a file of another name.
fn is_another_name(path: &Path) -> bool {
    #[cfg(unix)]
    if fs::metadata(path).is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1) {
        return true;
    }
    path.is_symlink()
}

fn write_buffered(
    file: File,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<File> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
    write(&mut out)?;
    Ok(out.into_inner()?)
}

/// Finds where a chain of symbolic links ends, whether or not there is a file there yet. Writing to
/// that path leaves the links as they are.
pub(crate) fn followed(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        // A relative link starts from its own folder, and an absolute one replaces the whole path.
        path.pop();
        path.push(target);
    }
    path
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    let folder = path.parent();
    // The parent of a bare name is empty.
    let named = folder.filter(|folder| !folder.as_os_str().is_empty());
    named.unwrap_or(Path::new("."))
}
