//! The sites of one walk, in order: its open cells, and the stops between them.
//!
//! A *stop* is a site whose bit is a mark and not a cell. It comes when the scan has passed every
//! tile that could set the mark. If the mark must be set at least once, the stop has no move, and
//! so drops each state that has not set it. If the mark may be set at most once, the stop has one
//! move that sets it, which merges the states that had it with those that had not. Either way the
//! bit is then set in every state, and can leave the window.

use super::compiled::Cover;
use super::marks::MarkBit;
use super::walk::Walk;
use crate::model::Demand;

/// A site before it has its moves.
#[derive(Clone, Copy)]
pub(super) struct WalkSite {
    /// The position in the walk of the site's cell or, for a stop, of the cell that comes next.
    pub position: usize,
    pub kind: SiteKind,
    pub bit: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SiteKind {
    Stop(Demand),
    Cell,
}

/// Lists the sites of a walk in order. `marks` are the sliding marks of the walk's window.
pub(super) fn sites(cover: &Cover, walk: &Walk, marks: &[MarkBit]) -> Vec<WalkSite> {
    let instance = cover.instance();
    let mut sites = Vec::new();
    // A mark may have had a stop in an earlier walk too. It is then set, and passes this one.
    for one in marks.iter().filter(|one| walk.owns(one.mark.col)) {
        if let Some(position) = walk.position_after(one.awaited_cells(instance)) {
            sites.push(WalkSite {
                position,
                kind: SiteKind::Stop(one.demand()),
                bit: one.bit,
            });
        }
    }
    for (position, cell) in walk.cells().enumerate() {
        if instance.is_open(cell) {
            sites.push(WalkSite {
                position,
                kind: SiteKind::Cell,
                bit: cover.lines().bit(walk.base(), cell),
            });
        }
    }
    // The last stop drops the states in which no tile was chosen. `split` then ends in one state,
    // from which a scan can also go backwards.
    if let Some(bit) = cover.chosen_bit()
        && walk.is_last_of_two_sides(instance.rows())
    {
        sites.push(WalkSite {
            position: walk.len(),
            kind: SiteKind::Stop(Demand::AtLeastOnce),
            bit,
        });
    }
    sites.sort_by_key(|site| site.position);
    sites
}
