//! A PNG as a grid, one cell per pixel.

use std::io::Cursor;

use png::{Decoder, DecodingError, Limits, Transformations};

use crate::error::{Error, ErrorKind, Result};
use crate::grid::Bitboard;

/// The most that is decoded at once: a row, or the whole of an interlaced picture. Without a limit,
/// a tiny file could ask for any amount of memory.
const MOST_BYTES: usize = 1 << 30;

/// The largest sample of eight bits: white, or opaque.
const FULL: u32 = 255;
/// Halfway from white to black.
const LEAST_DARKNESS: u32 = 128;

type PngReader<'a> = png::Reader<Cursor<&'a [u8]>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shade {
    Light,
    Dark,
}

impl Shade {
    /// The shade of a grey or RGB pixel, with or without alpha, seen against white.
    #[inline]
    fn of(pixel: &[u8]) -> Self {
        let grey = match *pixel {
            [red, green, blue, ..] => luma(red, green, blue),
            _ => pixel[0].into(),
        };
        let opacity = match *pixel {
            [_, alpha] | [_, _, _, alpha] => alpha.into(),
            _ => FULL,
        };
        let darkness = FULL - grey;
        if darkness * opacity < LEAST_DARKNESS * FULL {
            Self::Light
        } else {
            Self::Dark
        }
    }
}

/// How bright a colour looks, by the weights of ITU-R BT.601 in thousandths.
fn luma(red: u8, green: u8, blue: u8) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// The free cells of a board or a maze. Fails if the user named `free` characters.
pub(super) fn read_free(bytes: &[u8], free: Option<&str>) -> Result<Bitboard> {
    if free.is_some() {
        return Err(Error::input(
            "`free` does not apply to a PNG, where light is free",
        ));
    }
    read(bytes, Shade::Light)
}

/// The pixels of one shade.
pub(super) fn read(bytes: &[u8], shade: Shade) -> Result<Bitboard> {
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: MOST_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    // The header comes first, so that a grid that is too large is refused before any decoding.
    let (width, height) = decoder.read_header_info().map_err(undecodable)?.size();
    let rows = height as usize;
    let cols = width as usize;
    let mut cells = Bitboard::new(rows, cols)?;

    let mut reader = decoder.read_info().map_err(undecodable)?;
    let (colour, _) = reader.output_color_type();
    let samples = colour.samples();
    let mut fill = |row: usize, pixels: &[u8]| {
        let shades = pixels.chunks_exact(samples).map(Shade::of);
        cells.fill_row(row, shades.map(|found| found == shade));
    };
    if reader.info().interlaced {
        let whole = decode_whole(&mut reader)?;
        for (row, pixels) in (0..rows).zip(whole.chunks_exact(cols * samples)) {
            fill(row, pixels);
        }
    } else {
        for row in 0..rows {
            let Some(pixels) = reader.next_row().map_err(undecodable)? else {
                return Err(Error::input("this PNG is cut short"));
            };
            fill(row, pixels.data());
        }
    }
    Ok(cells)
}

/// All the pixels. An interlaced picture has no row complete until near its end.
fn decode_whole(reader: &mut PngReader) -> Result<Vec<u8>> {
    let size = match reader.output_buffer_size() {
        Some(size) if size <= MOST_BYTES => size,
        _ => return Err(too_large()),
    };
    let Ok(mut pixels) = bytemuck::allocation::try_zeroed_vec(size) else {
        let message = "not enough memory for this interlaced PNG";
        return Err(Error::new(ErrorKind::Memory, message));
    };
    reader.next_frame(&mut pixels).map_err(undecodable)?;
    Ok(pixels)
}

fn too_large() -> Error {
    Error::size("a row of this PNG, or the whole if it is interlaced, is past the limit of 1 GiB")
}

fn undecodable(error: DecodingError) -> Error {
    match error {
        DecodingError::LimitsExceeded => too_large(),
        error => Error::input(format!("this PNG is damaged or cut short: {error}")),
    }
}
