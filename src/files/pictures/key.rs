//! The scale of a heat map, and the key to it that stands below the picture.
//!
//! The colours run from dark violet through blue and green to yellow, after the scale *viridis*.
//! They grow lighter all the way, so they keep their order for a colour-blind reader, and in grey.

use std::ops::Range;

use super::colour::{Colour, INK, mix};
use super::labels::TypesetLabel;
use super::picture::Pixels;

/// The colours at equal steps along the scale.
const STOPS: [Colour; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];
/// With this many shades from one stop to the next, no step can be seen.
const SHADES_PER_STOP: usize = 12;
pub(super) const SHADES: usize = (STOPS.len() - 1) * SHADES_PER_STOP + 1;
/// The colour of a cell that is never covered. It is far lighter than that of a small share.
pub(super) const NEVER: Colour = [222, 222, 222];
/// The colour of a placement that is in every tiling. It also has an outline.
pub(super) const ALWAYS: Colour = [250, 140, 50];
pub(super) const CROSS: &str = "x";

// These measures are in pixels. The key has a line for the scale, and one for each of three marks.
const MARGIN: usize = 16;
const LINE_HEIGHT: usize = 22;
const SWATCH: usize = 14;
const OUTLINE: usize = 2;
const SHADE_WIDTH: usize = 2;
/// The texts start this far from the left of their swatches, and the scale from its "0%".
const INDENT: usize = 26;
const WIDTH: usize = 460;
const HEIGHT: usize = 4 * LINE_HEIGHT + MARGIN;

/// A scale of shares from 0.
pub(super) struct Key {
    /// The share that has the lightest shade.
    top: f64,
    top_label: String,
}

/// A rectangle of one colour.
pub(super) struct Patch {
    pub xs: Range<usize>,
    pub ys: Range<usize>,
    pub colour: Colour,
}

pub(super) fn shade_colour(shade: usize) -> Colour {
    let stop = (shade / SHADES_PER_STOP).min(STOPS.len() - 2);
    let past_stop = shade - stop * SHADES_PER_STOP;
    mix(STOPS[stop], STOPS[stop + 1], past_stop, SHADES_PER_STOP)
}

impl Key {
    /// Makes the scale that ends at the first tenth that is at least this share.
    pub fn up_to(share: f64) -> Self {
        let tenths = (share * 10.0).ceil().max(1.0);
        Self {
            top: tenths / 10.0,
            top_label: format!("{tenths}0% of the tilings"),
        }
    }

    /// Gives the shade of a share. A share of 0 has none.
    pub fn shade_of(&self, share: f64) -> Option<usize> {
        let shade = (share / self.top * (SHADES - 1) as f64).round() as usize;
        (share > 0.0).then_some(shade.min(SHADES - 1))
    }

    /// Makes room for a key below a picture.
    pub fn below(pixels: Pixels) -> Pixels {
        Pixels {
            width: pixels.width.max(WIDTH),
            height: pixels.height + HEIGHT,
            ..pixels
        }
    }

    /// Lists its rectangles, of which later ones hide earlier ones.
    pub fn patches(&self, pixels: Pixels) -> Vec<Patch> {
        let patch = |line, xs: Range<usize>, inset, colour| {
            let top = middle_of(line, pixels) - SWATCH / 2;
            Patch {
                xs: xs.start + inset..xs.end - inset,
                ys: top + inset..top + SWATCH - inset,
                colour,
            }
        };
        let of_shade = |shade| {
            let left = MARGIN + INDENT + shade * SHADE_WIDTH;
            patch(0, left..left + SHADE_WIDTH, 0, shade_colour(shade))
        };
        let swatch = |line, inset, colour| patch(line, MARGIN..MARGIN + SWATCH, inset, colour);
        let swatches = [
            swatch(1, 0, INK),
            swatch(1, OUTLINE, ALWAYS),
            swatch(2, 0, NEVER),
        ];
        (0..SHADES).map(of_shade).chain(swatches).collect()
    }

    pub fn lettering(&self, pixels: Pixels) -> Vec<TypesetLabel<'_>> {
        let past_scale = INDENT + SHADES * SHADE_WIDTH + SWATCH / 2;
        let texts = [
            (0, 0, "0%"),
            (0, past_scale, self.top_label.as_str()),
            (1, INDENT, "a placement that is in every tiling"),
            (2, INDENT, "a cell that the tile never covers"),
            (3, 2 * OUTLINE, CROSS),
            (3, INDENT, "the first cell of a placement that is in none"),
        ];
        let set = |(line, left, text)| {
            TypesetLabel::starting_at([MARGIN + left, middle_of(line, pixels)], text)
        };
        texts.map(set).into()
    }

    /// Draws its part of one line of the picture.
    pub fn draw(&self, y: usize, pixels: Pixels, line: &mut [Colour]) {
        if y < pixels.height - HEIGHT {
            return;
        }
        for patch in self.patches(pixels) {
            if patch.ys.contains(&y) {
                line[patch.xs].fill(patch.colour);
            }
        }
        for label in self.lettering(pixels) {
            if label.lines().contains(&y) {
                label.draw(y, line);
            }
        }
    }
}

fn middle_of(line: usize, pixels: Pixels) -> usize {
    pixels.height - HEIGHT + line * LINE_HEIGHT + LINE_HEIGHT / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shade_is_lighter_than_the_last() {
        let luma = |shade| {
            let [red, green, blue] = shade_colour(shade).map(u32::from);
            299 * red + 587 * green + 114 * blue
        };
        assert!((1..SHADES).all(|shade| luma(shade - 1) < luma(shade)));
    }
}
