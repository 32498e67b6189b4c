//! A tile: the images of one shape, and how many copies of them a tiling may have.

use std::ops::RangeInclusive;

use super::{Shape, catalogue};
use crate::grid::Symmetry;

/// How many copies of a tile a tiling has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Supply {
    pub least: u64,
    pub most: u64,
}

impl Supply {
    pub const ANY: Self = Self {
        least: 0,
        most: u64::MAX,
    };
}

impl From<RangeInclusive<u64>> for Supply {
    fn from(range: RangeInclusive<u64>) -> Self {
        let (least, most) = range.into_inner();
        Self { least, most }
    }
}

/// One tile, with all its images.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tile {
    /// Sorted, and never empty.
    pub images: Vec<Shape>,
    pub supply: Supply,
    /// What a copy adds to a tiling's weight.
    pub weight: u32,
    /// The name in the catalogue that the user asked for it by.
    name: Option<&'static str>,
}

impl Tile {
    /// A tile of no weight.
    pub(super) fn new(images: Vec<Shape>, name: Option<&'static str>, supply: Supply) -> Self {
        Self {
            images,
            supply,
            weight: 0,
            name,
        }
    }

    pub(super) fn weighing(self, weight: u32) -> Self {
        Self { weight, ..self }
    }

    pub fn area(&self) -> u128 {
        self.images[0].area()
    }

    /// The name that it was asked for by. Failing that: a rectangle's size, the name of any image,
    /// or a drawing.
    pub fn name(&self) -> String {
        let first = &self.images[0];
        if let Some(name) = self.name {
            name.into()
        } else if !first.is_rectangle()
            && let Some(name) = catalogue::name_of(&self.images)
        {
            name.into()
        } else {
            first.to_string()
        }
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut images: Vec<_> = self
            .images
            .iter()
            .map(|image| image.transformed(symmetry))
            .collect();
        images.sort();
        Self { images, ..*self }
    }

    /// Whether the two differ in name at most.
    pub fn matches(&self, other: &Self) -> bool {
        self.images == other.images && self.supply == other.supply && self.weight == other.weight
    }
}
