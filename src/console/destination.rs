//! The files that `-o` and `--plot` name. They are checked before any work, which a slip in a name
//! would otherwise waste.

use std::fs;
use std::path::{Path, PathBuf};

use super::errors::bad_input;
use super::input::STDIN;
use super::output::to_file;
use crate::render::{Canvas, Picture};
use crate::store::atomic::{folder_of, followed};
use crate::{Error, Result};

/// The kinds of file that [`save_picture`] writes.
pub const PICTURE_EXTENSIONS: [&str; 2] = ["svg", "png"];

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

/// Whether the two names lead to one file, which need not exist yet.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(first), Ok(second)) = (fs::metadata(first), fs::metadata(second)) {
        return crate::store::atomic::identity(first) == crate::store::atomic::identity(second);
    }
    place_of(first).is_some_and(|place| Some(place) == place_of(second))
}

fn place_of(path: &Path) -> Option<PathBuf> {
    let target = followed(path);
    let folder = fs::canonicalize(folder_of(&target)).ok()?;
    Some(folder.join(target.file_name()?))
}

fn refusal(path: &Path, cause: &str) -> Error {
    bad_input(format!("{}: {cause}", path.display()))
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
    if has_extension(path, "svg") {
        to_file(path, |out| picture.write_svg(out))
    } else {
        to_file(path, |out| picture.write_png(out))
    }
}
