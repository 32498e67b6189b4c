//! A board or a shape in a PNG, by its light and dark.

use std::io::Cursor;
use std::num::NonZeroUsize;

use super::picture;
use super::reader::Reader;
use super::scale::{Scale, Sides};
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Board};

/// The keyword of a `tEXt` chunk such as `6x8 in 242x322`, which `tilecount board` writes.
const SIZE_KEYWORD: &str = "tilecount board";
/// `tilecount board` gives optional cells this colour, by which they are read back.
pub(crate) const OPTIONAL_COLOUR: [u8; 3] = [214, 228, 246];

pub(super) fn read(bytes: &[u8], reader: &Reader) -> Result<Board> {
    let Some(statement) = statement(bytes) else {
        let light = picture::read_light(bytes, reader.threshold)?;
        return Ok(reduced(bytes, light, reader.cell)?.into());
    };
    let light = picture::select(bytes, |_, pixel| pixel.is_light(reader.threshold))?;
    let scale = stated_scale(&statement, (light.rows(), light.cols()))?;
    let is_optional = |pixel: picture::Pixel| pixel.colour() == OPTIONAL_COLOUR;
    let required = picture::select(bytes, |at, pixel| light.contains(at) && !is_optional(pixel))?;
    Ok(Board::from(scale.reduce(light)?).requiring(scale.reduce(required)?.into()))
}

/// Reads the dark cells, which are those of a shape.
pub(super) fn read_dark(bytes: &[u8], side: Option<NonZeroUsize>) -> Result<Bitboard> {
    reduced(bytes, picture::read_light(bytes, None)?.complement(), side)
}

pub(super) fn reduced(
    bytes: &[u8],
    pixels: Bitboard,
    side: Option<NonZeroUsize>,
) -> Result<Bitboard> {
    let differ = |one, other| pixels.contains(one) != pixels.contains(other);
    Scale::of(bytes, (pixels.rows(), pixels.cols()), side, differ)?.reduce(pixels)
}

fn statement(bytes: &[u8]) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let texts = &reader.info().uncompressed_latin1_text;
    let stated = texts.iter().find(|text| text.keyword == SIZE_KEYWORD)?;
    Some(stated.text.clone())
}

/// Reads the size in cells, and checks the size in pixels. A picture of other cells than squares
/// states neither.
fn stated_scale(statement: &str, pixels: Sides) -> Result<Scale> {
    let parse = |text: &str| -> Option<Sides> {
        let (rows, cols) = text.split_once('x')?;
        Some((rows.parse().ok()?, cols.parse().ok()?))
    };
    let (cells, stated_pixels) = statement.split_once(" in ").unwrap_or_default();
    let Some(cells @ (rows, cols)) = parse(cells) else {
        return Err(Error::input(
            "this is a picture of a board of another lattice, which is read only from text",
        ));
    };
    if parse(stated_pixels) != Some(pixels) || rows > pixels.0 || cols > pixels.1 {
        return Err(Error::input(format!(
            "this picture of a {rows}x{cols} board has been cropped or scaled; draw the board again"
        )));
    }
    Ok(Scale { pixels, cells })
}
