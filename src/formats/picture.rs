//! A PNG as a grid, one cell per pixel.

use std::io::Cursor;

use png::{Decoder, DecodingError, Limits, Transformations};

use crate::grid::Bitboard;
use crate::{Error, ErrorKind, Result};

/// An interlaced picture is decoded whole, and any picture a row at a time.
const MOST_BYTES: usize = 1 << 30;

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// The light pixels, or the dark ones. What is transparent is seen against white.
pub(super) fn read(bytes: &[u8], want_light: bool) -> Result<Bitboard> {
    let too_large = || {
        Error::size(
            "a row of this PNG, or the whole if it is interlaced, is past the limit of 1 GiB",
        )
    };
    let failed = |error| match error {
        DecodingError::LimitsExceeded => too_large(),
        error => Error::input(format!("this PNG is damaged or cut short: {error}")),
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: MOST_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let (cols, rows) = decoder.read_header_info().map_err(failed)?.size();
    let mut cells = Bitboard::new(rows as usize, cols as usize)?;
    let mut reader = decoder.read_info().map_err(failed)?;
    let samples = reader.output_color_type().0.samples();
    let mut fill = |row: usize, pixels: &[u8]| {
        cells.fill_row(
            row,
            pixels
                .chunks_exact(samples)
                .map(|pixel| is_light(pixel) == want_light),
        );
    };
    if reader.info().interlaced {
        let size = reader
            .output_buffer_size()
            .filter(|&size| size <= MOST_BYTES)
            .ok_or_else(too_large)?;
        let mut frame = bytemuck::allocation::try_zeroed_vec(size).map_err(|()| {
            Error::new(
                ErrorKind::Memory,
                "not enough memory for this interlaced PNG",
            )
        })?;
        reader.next_frame(&mut frame).map_err(failed)?;
        frame
            .chunks_exact(cols as usize * samples)
            .take(rows as usize)
            .enumerate()
            .for_each(|(row, pixels)| fill(row, pixels));
    } else {
        for row in 0..rows as usize {
            let pixels = reader
                .next_row()
                .map_err(failed)?
                .ok_or_else(|| Error::input("this PNG is cut short"))?;
            fill(row, pixels.data());
        }
    }
    Ok(cells)
}

fn is_light(pixel: &[u8]) -> bool {
    let sample = |at: usize| u32::from(pixel[at]);
    let grey = if pixel.len() < 3 {
        sample(0)
    } else {
        (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000
    };
    let opacity = if pixel.len().is_multiple_of(2) {
        sample(pixel.len() - 1)
    } else {
        255
    };
    (255 - grey) * opacity < 128 * 255
}
