//! The names that a file gives to its pieces. In other options they go before the catalogue's.

use std::borrow::Cow;

use crate::{Result, Shape, TileSet};

/// Gives the drawing of the piece with this name, or else the text as it is.
pub fn spelled_out<'a>(text: &'a str, tiles: &TileSet) -> Result<Cow<'a, str>> {
    let usual = Shape::parse_on(tiles.lattice(), text).ok();
    match tiles.shape_named(text.trim())? {
        Some(own) if Some(&own) != usual.as_ref() => Ok(own.drawing()?.into()),
        _ => Ok(text.into()),
    }
}

/// Spells out the part before the last `mark`, as in `T@0,3` or `T=2`.
pub fn spelled_out_before(mark: char, text: &str, tiles: &TileSet) -> Result<String> {
    let (name, rest) = text.split_at(text.rfind(mark).unwrap_or(0));
    Ok(format!("{}{rest}", spelled_out(name, tiles)?))
}
