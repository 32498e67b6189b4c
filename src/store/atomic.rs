//! The one way in which a file is replaced: whole, or not at all.
//!
//! The program compiles this file too, so it imports nothing from the library.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A fixed ending, so that kills during saves do not leave a pile of large files.
const SCRATCH_EXTENSION: &str = "tilecount-partial";
/// Tables of gigabytes come in blocks of under a kilobyte, and should not pay a system call for
/// every few of them.
const BUFFER_BYTES: usize = 256 << 10;
/// As many as Linux follows. More than that is a loop.
const MOST_LINKS: usize = 40;

/// Replaces the file at `path` with what `write` writes, and returns it open at its end.
///
/// The bytes go to a scratch file beside it, which is synced and then renamed. So after a failure
/// or a kill at any moment, `path` holds either all of its old contents or all of the new.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<File> {
    let target = followed(path);
    let scratch = target.with_added_extension(SCRATCH_EXTENSION);
    let replaced = write_and_rename(&scratch, &target, write);
    if replaced.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&scratch);
    }
    replaced
}

/// Where a chain of symbolic links ends, whether or not there is a file there yet. Writing to that
/// leaves the links as they are.
fn followed(path: &Path) -> PathBuf {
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

fn write_and_rename(
    scratch: &Path,
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<File> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, File::create(scratch)?);
    write(&mut out)?;
    let file = out.into_inner()?;
    if let Ok(old) = fs::metadata(target) {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    fs::rename(scratch, target)?;
    // Not every system can sync a folder. Without that, a power cut may bring the old file back,
    // which is still whole.
    let _ = sync_folder_of(target);
    Ok(file)
}

fn sync_folder_of(path: &Path) -> io::Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    File::open(folder.unwrap_or(Path::new(".")))?.sync_all()
}
