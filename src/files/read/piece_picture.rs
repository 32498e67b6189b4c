//! Pieces in a PNG. Each patch of one colour is a piece, and white or a pale grey is a gap.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use super::parts::Part;
use super::picture::{self, Colour, Pixel};
use super::scale::Scale;
use crate::error::{Error, Result};
use crate::grid::{Cell, Lattice};
use crate::message::message;
use crate::model::{NamedShape, Shape};
use crate::setting::Setting;

/// The colour of each pixel is kept, at three bytes.
const MOST_PIXELS: usize = 1 << 26;
/// No box has more pieces that could be told apart by eye.
const MOST_COLOURS: usize = 256;
/// Two colours that differ by less than this in every channel may be one, but for noise.
const LEAST_CONTRAST: u8 = 16;

pub(super) fn read(bytes: &[u8], side: Option<NonZeroUsize>) -> Result<Vec<NamedShape>> {
    let parts = coloured_cells(bytes, side)?.divided(|colour, other| colour == other);
    let unnamed = |part| Ok(NamedShape::new(None, shape_of(part)?));
    parts.iter().map(unnamed).collect()
}

pub(super) fn read_tile(bytes: &[u8], side: Option<NonZeroUsize>) -> Result<Shape> {
    let whole = coloured_cells(bytes, side)?;
    if whole.cells.values().any(|colour| colour != whole.first().1) {
        return Err(Error::input(message!(
            "the picture has several colours; paint one tile in one colour, or give {} for a piece \
             of each colour",
            Setting::Pieces
        )));
    }
    shape_of(&whole)
}

fn shape_of(part: &Part) -> Result<Shape> {
    part.shape(|_| unreachable!("squares are always in step"))
}

/// Gives the cells that are no gaps, marked with their colours. There is at least one.
fn coloured_cells(bytes: &[u8], side: Option<NonZeroUsize>) -> Result<Part> {
    let mut pixels = Vec::new();
    let whole = picture::select(bytes, |_, pixel| {
        pixels.extend(Some(pixel.colour()).filter(|_| pixels.len() <= MOST_PIXELS));
        true
    })?;
    if pixels.len() > MOST_PIXELS {
        return Err(Error::size(
            "a picture of pieces is past the limit of 2^26 pixels",
        ));
    }
    let colour_at = |(row, col): Cell| pixels[row * whole.cols() + col];
    let differ = |one, other| colour_at(one) != colour_at(other);
    let scale = Scale::of(bytes, (whole.rows(), whole.cols()), side, differ)?;
    let commonest = |cell| {
        let mut counts = BTreeMap::new();
        for pixel in scale.core(cell) {
            *counts.entry(colour_at(pixel)).or_insert(0_usize) += 1;
        }
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count);
        commonest.map(|(colour, _)| colour).unwrap_or_default()
    };
    let (rows, cols) = scale.cells;
    let cells = || (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let colours: Vec<_> = cells().map(commonest).collect();
    check_colours(&colours)?;
    let painted = cells().zip(colours).filter(|(_, colour)| !is_gap(colour));
    let marked = painted.map(|((row, col), colour)| Ok(((0, row, col), spell(&colour))));
    Part::of(Lattice::Square, marked)
}

fn is_gap(colour: &Colour) -> bool {
    Pixel(colour).is_light(None) && Pixel(colour).hue().is_none()
}

fn spell([red, green, blue]: &Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Fails unless it is plain which colours are pieces, and which of them are the same.
fn check_colours(cells: &[Colour]) -> Result<()> {
    let palette = BTreeSet::from_iter(cells);
    let (gaps, paints): (Vec<&Colour>, Vec<_>) = palette.iter().partition(|it| is_gap(it));
    let are_alike = |one: &Colour, other: &Colour| {
        (0..3).all(|channel| one[channel].abs_diff(other[channel]) < LEAST_CONTRAST)
    };
    let has_twin = |it: &&&Colour| {
        paints
            .iter()
            .any(|other| other != *it && are_alike(it, other))
    };
    let is_unlike_white = |gap: &&&Colour| !are_alike(gap, gaps[gaps.len() - 1]);
    let is_ground = |it: &&&Colour| {
        let is_most = 2 * cells.iter().filter(|cell| cell == *it).count() > cells.len();
        Pixel(**it).is_light(None)
            && gaps.is_empty()
            && paints.len() > 1
            && (is_most || paints.len() == 2)
    };
    let doubt = if paints.is_empty() {
        "the picture has no colour but white and pale greys".into()
    } else if paints.len() > MOST_COLOURS {
        format!("the picture has more than {MOST_COLOURS} colours")
    } else if let Some(colour) = paints.iter().find(has_twin) {
        format!("the colour {} is too like another", spell(colour))
    } else if let Some(pale) = gaps
        .iter()
        .find(is_unlike_white)
        .or(paints.iter().find(is_ground))
    {
        format!(
            "the pale colour {} may be a piece or the background",
            spell(pale)
        )
    } else {
        return Ok(());
    };
    Err(Error::input(format!(
        "{doubt}; paint each piece in one strong colour of its own, with some white around"
    )))
}
