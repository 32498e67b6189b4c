//! The files that `-o` and `--plot` name. They are checked before any work, which a slip in a name
//! would otherwise waste.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::input::STDIN;
use super::output::to_file;
use crate::files::atomic::{folder_of, followed};
use crate::files::pictures::{Canvas, Picture, seal};
use crate::{Error, Result};

/// The kinds of file that [`save_picture`] writes.
pub const PICTURE_EXTENSIONS: [&str; 2] = ["svg", "png"];
/// The largest pictures are well below this, so a larger file need not be read to know it is none.
const MOST_PAGE_BYTES: u64 = 1 << 30;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Refuses a file of an unknown kind.
pub fn check_extension(path: &Path, extensions: &[&str]) -> Result<()> {
    if extensions.iter().any(|known| has_extension(path, known)) {
        return Ok(());
    }
    let endings = extensions.join(" or .");
    Err(refusal(path, &format!("the name must end in .{endings}")))
}

/// Refuses a file that is in no folder, or that is one of the inputs.
pub fn check_place(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    if !folder_of(&followed(path)).is_dir() {
        return Err(refusal(path, "there is no such folder"));
    }
    let is_output = |input: &Path| {
        let is_stdin = input.as_os_str() == STDIN;
        is_same_file(
            path,
            if is_stdin {
                Path::new("/dev/stdin")
            } else {
                input
            },
        )
    };
    // A terminal may well be both.
    if path.is_file() && inputs.iter().any(|input| is_output(input.as_ref())) {
        return Err(refusal(path, "this is an input; write to another file"));
    }
    Ok(())
}

/// Says whether the two names lead to one file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(first), Ok(second)) = (fs::metadata(first), fs::metadata(second)) {
        return crate::files::atomic::identity(first) == crate::files::atomic::identity(second);
    }
    place_of(first).is_some_and(|place| Some(place) == place_of(second))
}

fn place_of(path: &Path) -> Option<PathBuf> {
    let target = followed(path);
    let folder = fs::canonicalize(folder_of(&target)).ok()?;
    Some(folder.join(target.file_name()?))
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::input(format!("{}: {cause}", path.display()))
}

/// Refuses a picture that is too large for the file's kind, before it is worked out.
pub fn check_picture_size(path: &Path, canvas: Canvas) -> Result<()> {
    canvas.check_size()?;
    if has_extension(path, "svg") || canvas.is_slanted() {
        canvas.check_size_for_paths()?;
    }
    Ok(())
}

/// Writes SVG or PNG, by the file's extension.
pub fn save_picture(path: &Path, picture: &Picture) -> Result<()> {
    to_file(path, |out| write_picture(path, picture, out))
}

/// Writes a page whose name the user did not give. It is sealed, so that a later run may replace
/// it.
pub fn save_further_page(path: &Path, picture: &Picture) -> Result<()> {
    check_is_free_for_page(path)?;
    to_file(path, |out| {
        let mut bytes = Vec::new();
        write_picture(path, picture, &mut bytes)?;
        out.write_all(&seal::sealed(&bytes))
    })
}

/// Refuses to replace anything but such a page.
pub fn check_is_free_for_page(path: &Path) -> Result<()> {
    let Ok(found) = fs::symlink_metadata(path) else {
        return Ok(());
    };
    let may_be_page = found.is_file() && found.len() <= MOST_PAGE_BYTES;
    if may_be_page && fs::read(path).is_ok_and(|bytes| seal::is_sealed(&bytes)) {
        return Ok(());
    }
    let cause = "the picture needs this name for a further page, and the file is not one that \
                 tilecount wrote, or has been changed; move it away, or give -o another name";
    Err(refusal(path, cause))
}

fn write_picture(path: &Path, picture: &Picture, out: &mut dyn Write) -> io::Result<()> {
    if has_extension(path, "svg") {
        picture.write_svg(out)
    } else {
        picture.write_png(out)
    }
}
