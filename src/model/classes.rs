//! Tilings that are images of each other, under the motions that keep their instance.

use super::{Group, Placed, Subgroup};

/// The classes of tilings that are images of each other. Only the tilings that one subgroup keeps
/// are in question, and the least of those in each class stands for it.
pub(crate) struct Classes {
    group: Group,
    demanded: Subgroup,
}

impl Classes {
    pub fn new(group: Group, demanded: Subgroup) -> Self {
        Self { group, demanded }
    }

    /// Gives the tiling that stands for this one's class. Both are [sorted](sort_tiling).
    pub fn least_image(&self, tiling: Vec<Placed>) -> Vec<Placed> {
        let least_other = self.other_images(&tiling).min();
        least_other.into_iter().fold(tiling, Ord::min)
    }

    /// Whether the tiling, which must be [sorted](sort_tiling), stands for its class.
    pub fn is_least(&self, tiling: &[Placed]) -> bool {
        self.other_images(tiling).all(|image| *tiling <= *image)
    }

    fn other_images(&self, tiling: &[Placed]) -> impl Iterator<Item = Vec<Placed>> {
        let images = (1..self.group.order()).map(|member| self.group.image_of(tiling, member));
        images.filter(|image| {
            let mut demanded = self.demanded.generators().iter();
            demanded.all(|&member| self.group.image_of(image, member) == *image)
        })
    }
}

/// Puts the cells of each piece in row-major order, and the pieces in that of their first cells.
pub(crate) fn sort_tiling(tiling: &mut [Placed]) {
    for placed in &mut *tiling {
        placed.cells.sort_unstable();
    }
    tiling.sort_unstable_by_key(|placed| placed.cells[0]);
}
