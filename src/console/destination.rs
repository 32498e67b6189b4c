//! The files that `-o` and `--plot` name. They are checked before any work, which a slip in a name
//! would otherwise waste.

use std::fs;
use std::path::Path;

use tilecount::{Error, Result};

use super::errors::bad_input;
use super::output::to_file;
use crate::render::Picture;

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
    // The parent of a bare name is empty, and stands for the current folder.
    if let Some(folder) = path.parent()
        && !folder.as_os_str().is_empty()
        && !folder.is_dir()
    {
        return Err(refusal(path, "there is no such folder"));
    }
    if inputs
        .iter()
        .any(|input| is_same_file(path, input.as_ref()))
    {
        return Err(refusal(path, "this is an input; write to another file"));
    }
    Ok(())
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    match (fs::canonicalize(first), fs::canonicalize(second)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}

fn refusal(path: &Path, cause: &str) -> Error {
    bad_input(format!("{}: {cause}", path.display()))
}

/// Writes SVG or PNG, by the file's extension.
pub fn save_picture(path: &Path, picture: &Picture) -> Result<()> {
    if has_extension(path, "svg") {
        picture.check_svg_size()?;
        to_file(path, |out| picture.write_svg(out))
    } else {
        to_file(path, |out| picture.write_png(out))
    }
}
