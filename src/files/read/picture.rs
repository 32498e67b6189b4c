//! A PNG as a grid, one cell per pixel.

use std::io::Cursor;

use png::{DecodeOptions, Decoder, DecodingError, Limits, Transformations};

use super::reading::Reading;
use crate::error::{Error, Result};
use crate::grid::flood;
use crate::grid::{Bitboard, Cell};
use crate::message::{Message, message};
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

/// The darkest grey that is light.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold(pub u8);

impl Threshold {
    /// The usual threshold is halfway from black to white.
    pub const USUAL: Self = Self(128);

    #[inline]
    fn is_light(self, pixel: Pixel) -> bool {
        pixel.grey() >= self.0.into()
    }
}

/// The samples of a grey or RGB pixel, with or without alpha.
#[derive(Clone, Copy)]
struct Pixel<'a>(&'a [u8]);

/// Says for each of red, green and blue whether it is among a colour's strong channels.
type Hue = [bool; 3];

impl Pixel<'_> {
    /// Gives its grey as it is seen against white.
    #[inline]
    fn grey(self) -> u32 {
        let grey = match *self.0 {
            [red, green, blue, ..] => luma(red, green, blue),
            _ => self.0[0].into(),
        };
        match *self.0 {
            [_, alpha] | [_, _, _, alpha] => FULL - (FULL - grey) * u32::from(alpha) / FULL,
            _ => grey,
        }
    }

    /// Gives its hue, unless it is a grey.
    fn hue(self) -> Option<Hue> {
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

/// Fails if the user named `free` characters.
pub(super) fn refuse_free(free: Option<&str>) -> Result<()> {
    match free {
        Some(_) => Err(Error::input(message!(
            "{} does not apply to a PNG, where light is free",
            Setting::Free
        ))),
        None => Ok(()),
    }
}

/// Reads the light pixels, which are the free cells of a board or a maze.
pub(super) fn read_light(bytes: &[u8], threshold: Threshold) -> Result<Reading<Bitboard>> {
    if !is_png(bytes) {
        let cause = message!("{} applies only to a PNG", Setting::Threshold);
        return Err(Error::input(cause));
    }
    let light = select(bytes, |_, pixel| threshold.is_light(pixel))?;
    let pixels = light.rows() as u64 * light.cols() as u64;
    let mut notes = Vec::new();
    if [0, pixels].contains(&light.len()) {
        notes.extend(note_on_lost_shades(bytes, threshold)?);
    }
    Ok(Reading::new(light, notes))
}

/// Gives a note on a picture that is all on one side of the threshold, if it has more than one
/// grey.
fn note_on_lost_shades(bytes: &[u8], Threshold(threshold): Threshold) -> Result<Option<Message>> {
    let mut darkest = FULL;
    let mut lightest = 0;
    select(bytes, |_, pixel| {
        darkest = darkest.min(pixel.grey());
        lightest = lightest.max(pixel.grey());
        false
    })?;
    let lost = if darkest >= threshold.into() {
        "no wall or covered cell"
    } else {
        "no free cell"
    };
    Ok((darkest < lightest).then(|| {
        let between = darkest.midpoint(lightest) + 1;
        message!(
            "the picture has {lost}, since its greys are from {darkest} to {lightest} and only \
             those below {threshold} are dark; try {} {between}",
            Setting::Threshold
        )
    }))
}

/// Reads the dark pixels, which are the cells of a shape.
pub(super) fn read_dark(bytes: &[u8]) -> Result<Bitboard> {
    select(bytes, |_, pixel| !Threshold::USUAL.is_light(pixel))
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
fn select(bytes: &[u8], mut is_wanted: impl FnMut(Cell, Pixel) -> bool) -> Result<Bitboard> {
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
