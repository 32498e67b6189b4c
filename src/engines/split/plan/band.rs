//! Bands: the parts in which a table is taken when it is too large to hold at once.

use std::ops::Range;

use super::frontier::HalfGroup;

/// A group's number, and that of one of its members.
type MemberIndex = (usize, usize);

const FIRST: MemberIndex = (0, 0);
const PAST_THE_LAST: MemberIndex = (usize::MAX, 0);

/// A band: a run of whole batches on one side of a frontier. It may start and end within a group.
#[derive(Clone, Debug)]
pub(crate) struct TableBand(Range<MemberIndex>);

impl TableBand {
    pub const WHOLE: Self = Self(FIRST..PAST_THE_LAST);

    /// Divides the groups into bands, each of which has a size of at most `most` or else has just
    /// one batch. `batch_size` gives the size of one batch of a group.
    pub fn divide(
        groups: &[HalfGroup],
        lanes: usize,
        most: usize,
        batch_size: impl Fn(usize) -> usize,
    ) -> Vec<Self> {
        let mut bands = Vec::new();
        let mut start = FIRST;
        let mut so_far = 0;
        for (number, group) in groups.iter().enumerate() {
            let of_batch = batch_size(number);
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

    /// Returns the band's members of one group, given the size of that group.
    pub fn members(&self, group: usize, members: usize) -> Range<usize> {
        let within_group = |end: MemberIndex| end.clamp((group, 0), (group, members)).1;
        within_group(self.0.start)..within_group(self.0.end)
    }

    /// Returns the band's batches of one group, given the size of that group.
    pub fn batches(&self, group: usize, members: usize, lanes: usize) -> Range<usize> {
        let Range { start, end } = self.members(group, members);
        start.div_ceil(lanes)..end.div_ceil(lanes)
    }
}
