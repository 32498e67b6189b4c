//! The pixels of a PNG.

use std::io::Cursor;

use png::{DecodeOptions, Decoder, DecodingError, Limits, Transformations};

use crate::error::{Error, Result};
use crate::grid::flood;
use crate::grid::{Bitboard, Cell};
use crate::message::message;
use crate::runtime::allocation::try_zeroed;
use crate::setting::Setting;

/// At most this many bytes are decoded at once, for a row or for the whole of an interlaced
/// picture. Without a limit, a tiny file could ask for any amount of memory.
const MOST_BYTES: usize = 1 << 30;

/// The largest sample of eight bits: white, or opaque.
const FULL: u32 = 255;
/// The channels of a grey differ by less than this, even in a scan or a photograph.
const LEAST_CHROMA: u8 = 48;

type PngReader<'a> = png::Reader<Cursor<&'a [u8]>>;

/// The darkest grey that is light is usually halfway from black to white.
const USUAL_THRESHOLD: u8 = 128;

/// A colour as its red, green and blue.
pub(super) type Colour = [u8; 3];

/// The samples of a grey or RGB pixel, with or without alpha.
#[derive(Clone, Copy)]
pub(super) struct Pixel<'a>(pub &'a [u8]);

/// Says for each of red, green and blue whether it is among a colour's strong channels.
type Hue = [bool; 3];

impl Pixel<'_> {
    #[inline]
    pub fn is_light(self, threshold: Option<u8>) -> bool {
        self.grey() >= threshold.unwrap_or(USUAL_THRESHOLD).into()
    }

    /// Gives its colour as it is seen against white.
    pub fn colour(self) -> Colour {
        let channels = match *self.0 {
            [red, green, blue, ..] => [red, green, blue],
            _ => [self.0[0]; 3],
        };
        channels.map(|channel| self.against_white(channel.into()) as u8)
    }

    /// Gives its grey as it is seen against white.
    #[inline]
    fn grey(self) -> u32 {
        self.against_white(match *self.0 {
            [red, green, blue, ..] => luma(red, green, blue),
            _ => self.0[0].into(),
        })
    }

    #[inline]
    fn against_white(self, level: u32) -> u32 {
        match *self.0 {
            [_, alpha] | [_, _, _, alpha] => FULL - (FULL - level) * u32::from(alpha) / FULL,
            _ => level,
        }
    }

    /// Gives its hue, unless it is a grey.
    pub fn hue(self) -> Option<Hue> {
        let &[red, green, blue, ..] = self.0 else {
            return None;
        };
        let weakest = red.min(green).min(blue);
        let strongest = red.max(green).max(blue);
        let is_strong = |channel| channel > weakest.midpoint(strongest);
        (strongest - weakest >= LEAST_CHROMA).then(|| [red, green, blue].map(is_strong))
    }
}

/// Says how bright a colour looks, by the weights of ITU-R BT.601 in thousandths.
fn luma(red: u8, green: u8, blue: u8) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1000
}

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// Reads the light pixels. Without a threshold, it fails if the usual one would lose the picture.
pub(super) fn read_light(bytes: &[u8], threshold: Option<u8>) -> Result<Bitboard> {
    let light = select(bytes, |_, pixel| pixel.is_light(threshold))?;
    let pixels = light.rows() as u64 * light.cols() as u64;
    if threshold.is_none() && [0, pixels].contains(&light.len()) {
        check_has_one_grey(bytes)?;
    }
    Ok(light)
}

fn check_has_one_grey(bytes: &[u8]) -> Result<()> {
    let (mut darkest, mut lightest) = (FULL, 0);
    select(bytes, |_, pixel| {
        darkest = darkest.min(pixel.grey());
        lightest = lightest.max(pixel.grey());
        false
    })?;
    if darkest >= lightest {
        return Ok(());
    }
    let between = darkest.midpoint(lightest) + 1;
    Err(Error::input(message!(
        "the picture's greys are from {darkest} to {lightest}, and only those below \
         {USUAL_THRESHOLD} are dark; paint it in black and white, or for a board or a maze give {} \
         {between}",
        Setting::Threshold
    )))
}

/// Finds the patch of colour that `cell` is in. It gives `None` if the cell is grey, or has the hue
/// of most walls, which are the cells that are not `open`.
pub(super) fn mark_at(bytes: &[u8], cell: Cell, open: &Bitboard) -> Result<Option<Bitboard>> {
    let mut hue = None;
    select(bytes, |place, pixel| {
        if place == cell {
            hue = pixel.hue();
        }
        false
    })?;
    if hue.is_none() {
        return Ok(None);
    }
    let is_alike = |place, pixel: Pixel| !open.contains(place) && pixel.hue() == hue;
    let alike = select(bytes, is_alike)?;
    let walls = open.rows() as u64 * open.cols() as u64 - open.len();
    Ok((2 * alike.len() < walls).then(|| flood(&alike, &[cell])))
}

/// Decodes the picture, and gives the pixels that are wanted. Fails if any of its checksums does.
pub(super) fn select(
    bytes: &[u8],
    mut is_wanted: impl FnMut(Cell, Pixel) -> bool,
) -> Result<Bitboard> {
    let mut options = DecodeOptions::default();
    options.set_ignore_adler32(false);
    options.set_ignore_text_chunk(true);
    // Transparency is in such a chunk.
    options.set_skip_ancillary_crc_failures(false);
    let mut decoder = Decoder::new_with_options(Cursor::new(bytes), options);
    decoder.set_limits(Limits { bytes: MOST_BYTES });
    decoder.set_transformations(Transformations::normalize_to_color8());
    // The header comes first, so that a grid that is too large is refused before any decoding.
    let (width, height) = decoder.read_header_info().map_err(undecodable)?.size();
    let rows = height as usize;
    let cols = width as usize;
    let mut cells = Bitboard::new(rows, cols)?;

    let mut reader = decoder.read_info().map_err(undecodable)?;
    let (colour, _) = reader.output_color_type();
    let samples = colour.samples();
    let mut fill = |row: usize, pixels: &[u8]| {
        let pixels = pixels.chunks_exact(samples).map(Pixel).enumerate();
        cells.fill_row(row, pixels.map(|(col, pixel)| is_wanted((row, col), pixel)));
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
        // The checksum of the pixels comes after the last row.
        reader.next_row().map_err(undecodable)?;
    }
    reader.finish().map_err(undecodable)?;
    Ok(cells)
}

/// Decodes all the pixels at once. An interlaced picture has no row complete until near its end.
fn decode_whole(reader: &mut PngReader) -> Result<Vec<u8>> {
    let size = match reader.output_buffer_size() {
        Some(size) if size <= MOST_BYTES => size,
        _ => return Err(too_large()),
    };
    let Some(mut pixels) = try_zeroed(size) else {
        let message = "not enough memory for this interlaced PNG";
        return Err(Error::memory(message));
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
