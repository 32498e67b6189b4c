//! Bands: the parts in which a table is taken when it is too large to hold at once.

use std::ops::Range;

use super::frontier::Group;

/// A group's number, and that of one of its members.
type Member = (usize, usize);

const FIRST: Member = (0, 0);
const PAST_THE_LAST: Member = (usize::MAX, 0);

/// A run of whole batches on one side of a frontier. It may start and end within a group.
#[derive(Clone, Debug)]
pub(crate) struct Band(Range<Member>);

impl Band {
    pub const WHOLE: Self = Self(FIRST..PAST_THE_LAST);

    /// Divides the groups into bands that each weigh at most `most`, or else have just one batch.
    /// `weight` gives that of one batch of a group.
    pub fn divide(
        groups: &[Group],
        lanes: usize,
        most: usize,
        weight: impl Fn(usize) -> usize,
    ) -> Vec<Self> {
        let mut bands = Vec::new();
        let mut start = FIRST;
        let mut so_far = 0;
        for (number, group) in groups.iter().enumerate() {
            let of_batch = weight(number);
            for member in (0..group.members).step_by(lanes) {
                if so_far > 0 && so_far + of_batch > most {
                    bands.push(Self(start..(number, member)));
                    start = (number, member);
                    so_far = 0;
                }
                so_far += of_batch;
            }
        }
        bands.push(Self(start..PAST_THE_LAST));
        bands
    }

    /// Those that it has of a group with this many.
    pub fn members(&self, group: usize, members: usize) -> Range<usize> {
        let within_group = |end: Member| end.clamp((group, 0), (group, members)).1;
        within_group(self.0.start)..within_group(self.0.end)
    }

    pub fn batches(&self, group: usize, members: usize, lanes: usize) -> Range<usize> {
        let Range { start, end } = self.members(group, members);
        start.div_ceil(lanes)..end.div_ceil(lanes)
    }
}
