//! The colours that all pictures share, and mixing them.

/// Red, green and blue.
pub type Colour = [u8; 3];

pub const WHITE: Colour = [255, 255, 255];
pub const BLACK: Colour = [0, 0, 0];
/// For outlines and walls.
pub const INK: Colour = [38, 42, 54];
/// For the cells of a board that are not to be tiled. It is dark enough to be read back as such.
pub const COVERED: Colour = [96, 102, 116];

/// The colour that is `part / whole` of the way from one to the other.
pub fn mix(from: Colour, to: Colour, part: usize, whole: usize) -> Colour {
    std::array::from_fn(|channel| {
        let kept = usize::from(from[channel]) * (whole - part);
        let added = usize::from(to[channel]) * part;
        ((kept + added) / whole) as u8
    })
}
