//! Which pairs of a link's members really are states.
//!
//! Most links are full. But a *bundle* is a group of halves that occur differently, so its links
//! have gaps. A gap holds a count of zero, and planning never goes on from one.

/// The most members of a bundle. They fill one vector of wide lanes, and a set of them one byte.
/// Larger bundles would need fewer tapes, but have far more gaps.
pub(super) const BUNDLE_SIZE: usize = 8;

/// Some members of a group, as a bit for each of its classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub(super) struct Members(pub u8);

impl Members {
    pub const NONE: Self = Self(0);

    /// Returns the members of the classes that pass a test.
    pub fn of_classes<T>(
        classes: impl Iterator<Item = T>,
        mut test: impl FnMut(T) -> bool,
    ) -> Self {
        let bits = classes
            .enumerate()
            .map(|(number, class)| u8::from(test(class)) << number);
        Self(bits.sum())
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// For each passive class of a link, the active classes that it occurs with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Occupancy([u8; BUNDLE_SIZE]);

impl Occupancy {
    /// The occupancy of a link between groups of one class each.
    pub const SINGLE: Self = Self(1_u64.to_le_bytes());

    #[inline(always)]
    pub fn insert(&mut self, active: Members, passive_class: usize) {
        self.0[passive_class] |= active.0;
    }

    /// Counts the pairs of classes that occur with each other.
    pub fn pairs(self) -> u32 {
        u64::from_le_bytes(self.0).count_ones()
    }

    /// Returns the same pairs, with active and passive exchanged.
    pub fn reversed(self) -> Self {
        /// The lowest bit of each byte.
        const COLUMN: u64 = 0x0101_0101_0101_0101;
        /// A product with this gathers those eight bits into the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;

        let matrix = u64::from_le_bytes(self.0);
        let column = |active: usize| (matrix >> active & COLUMN).wrapping_mul(GATHER);
        Self(std::array::from_fn(|active| {
            column(active).to_be_bytes()[0]
        }))
    }

    /// Returns, for each active class, the passive classes that it occurs with.
    pub fn by_active_class(self) -> [Members; BUNDLE_SIZE] {
        self.reversed().0.map(Members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_that_is_inserted_is_found_from_its_active_class() {
        let mut occupancy = Occupancy::default();
        occupancy.insert(Members(0b1000_0001), 2);
        occupancy.insert(Members(1), 7);
        let found = occupancy.by_active_class().map(|members| members.0);
        assert_eq!(found, [0b1000_0100, 0, 0, 0, 0, 0, 0, 0b100]);
    }
}
