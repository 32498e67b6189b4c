//! The settings that fix a plan, and the order of passes that they give.

use serde::{Deserialize, Serialize};

use crate::cover::{Anchors, Cut, CutSide, Placing, RowsDone, Span};

/// The settings that fix a plan. One cover and one scheme always give the same plan, and so the
/// same order of counts in a table. Checkpoints store the scheme, so any setting that changes that
/// order belongs here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Scheme {
    /// The first column of the right side.
    pub cut: usize,
    /// The first column past the right side, if the cut is paired with its reflection. A table then
    /// keeps only one of each reflected pair of passive halves.
    #[serde(default)]
    pub second_cut: Option<usize>,
    /// The first row from which the sides keep level. Above it they take turns to lead, so that
    /// each pass spans two rows and the table is crossed once for each row. From it on the left
    /// side leads, and each row ends with both sides done.
    pub level_from: usize,
    pub ending: ScanEnding,
    /// The fewest members of a subgroup. Groups are divided by the claims that their members block,
    /// but only into parts this large, since each part needs a tape.
    pub least_subgroup: u32,
    /// The fewest members of a class that has a tape to itself. Smaller classes are bundled.
    #[serde(default)]
    pub least_class: u32,
    /// Whether a tape stores nothing under a claim that none of its members could go on from.
    #[serde(default)]
    pub drops_dead_claims: bool,
    #[serde(default)]
    pub anchors: Anchors,
    /// The number of further rows that a half must be able to cover, as in [`Placing::foresight`].
    #[serde(default)]
    pub foresight: usize,
}

/// Where a scan stops, and how it gets the count from there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ScanEnding {
    /// The scan stops when this many rows are done on both sides.
    AfterRows(usize),
    /// The scan stops halfway, and the table is joined with its own mirror image.
    Mirror,
    /// The mirror, for a tile that spans rows and has a multiplicity. The tables of the lines above
    /// and below the middle row or rows are joined. A tile that crosses the lower line counts as
    /// having a multiplicity of 1, since the table of the upper line supplies its true one.
    #[serde(rename = "coloured_mirror")] // Checkpoints hold this name.
    MirrorWithMultiplicity,
    /// The mirror, where a state names the tiles of the row above it. Both halves of the board have
    /// the middle row, so they are those of a board that is one row longer.
    MirrorOnRow,
    /// The scan stops after this many rows, which place every tile whose middle is not past
    /// halfway. That table is joined with the one that lacks the tiles centred there, turned upside
    /// down.
    Halfway(usize),
}

impl Scheme {
    pub fn placing(self) -> Placing {
        Placing {
            anchors: self.anchors,
            foresight: self.foresight,
            stops_halfway: matches!(self.ending, ScanEnding::Halfway(_)),
            no_multiplicity_past_middle: self.ending == ScanEnding::MirrorWithMultiplicity,
            pairs_reflections: self.second_cut.is_some(),
        }
    }

    pub fn cuts(self) -> Cut {
        Cut {
            first: self.cut,
            second: self.second_cut,
        }
    }

    /// Tells whether the tables can lie on disk. Meeting halfway rules that out, since it reads a
    /// table in no order.
    pub fn suits_disk(self) -> bool {
        !matches!(self.ending, ScanEnding::Halfway(_))
    }

    /// Returns the number of rows to scan. With a mirror, they are the greater half of the board.
    pub fn rows_to_scan(self, board_rows: usize) -> usize {
        match self.ending {
            ScanEnding::AfterRows(rows) | ScanEnding::Halfway(rows) => rows,
            ScanEnding::Mirror => board_rows.div_ceil(2),
            ScanEnding::MirrorWithMultiplicity | ScanEnding::MirrorOnRow => board_rows / 2 + 1,
        }
    }

    /// Returns the moment when the lesser half of the board is done, if the scan ends in a join.
    pub fn middle(self, board_rows: usize) -> Option<RowsDone> {
        match self.ending {
            ScanEnding::AfterRows(_) => None,
            ScanEnding::Mirror | ScanEnding::Halfway(_) => Some(RowsDone::level(board_rows / 2)),
            ScanEnding::MirrorWithMultiplicity => Some(RowsDone::level((board_rows - 1) / 2)),
            ScanEnding::MirrorOnRow => Some(RowsDone::level(board_rows.div_ceil(2))),
        }
    }

    /// Returns the side that is first to scan this row.
    fn leader(self, row: usize) -> CutSide {
        let rows_until_level = self.level_from.saturating_sub(row);
        if rows_until_level.is_multiple_of(2) {
            CutSide::Left
        } else {
            CutSide::Right
        }
    }

    /// Returns the span that the next pass scans, when these rows are done.
    pub fn span_after(self, done: RowsDone) -> Span {
        let row = done.base();
        let leader = self.leader(row);
        let follower = leader.other();
        let (side, rows) = if done.is_level() && self.ending == ScanEnding::Halfway(row) {
            // The join needs one table with its sides exchanged, which a pass of no rows does.
            (leader, 0)
        } else if done.is_level() {
            (leader, 1)
        } else if self.leader(row + 1) == follower {
            // The follower catches up, and goes straight on to lead the next row.
            (follower, 2)
        } else {
            (follower, 1)
        };
        Span {
            cut: self.cuts(),
            done,
            side,
            rows,
        }
    }

    /// Lists the span of each pass, in order.
    pub fn spans(self, board_rows: usize) -> impl Iterator<Item = Span> {
        let rows = self.rows_to_scan(board_rows);
        let first = self.span_after(RowsDone::level(0));
        let next = move |span: &Span| (span.rows > 0).then(|| self.span_after(span.done_after()));
        let is_wanted = move |span: &Span| span.base() < rows || span.rows == 0;
        std::iter::successors(Some(first), next).take_while(is_wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use CutSide::{Left, Right};

    #[test]
    fn the_sides_take_turns_to_lead_until_they_must_end_level() {
        let scheme = Scheme {
            cut: 1,
            second_cut: None,
            level_from: 2,
            ending: ScanEnding::AfterRows(4),
            least_subgroup: 1,
            least_class: 0,
            drops_dead_claims: false,
            anchors: Anchors::First,
            foresight: 0,
        };
        let passes: Vec<_> = scheme.spans(4).map(|span| (span.side, span.rows)).collect();
        let alternating = [(Left, 1), (Right, 2), (Left, 2), (Right, 1)];
        let level = [(Left, 1), (Right, 1)];
        assert_eq!(passes, [&alternating[..], &level].concat());
    }
}
