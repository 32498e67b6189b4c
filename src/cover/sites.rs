//! The sites of one walk, in order: its open cells, and the stops between them.
//!
//! A stop is a site whose bit is no cell. One with no move drops each state that has not set the
//! bit. One with a move that sets it merges the states that have with those that have not. Either
//! way the bit is then set in every state, and can leave the window.

use super::compiled::Cover;
use super::marks::MarkBit;
use super::walk::Walk;
use crate::model::Demand;

#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The place in the walk of its cell, or of the cell that it comes before.
    pub position: usize,
    pub kind: SiteKind,
    pub bit: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SiteKind {
    Stop(Demand),
    Cell,
}

/// `marks` are those of the walk's window.
pub(super) fn sites(cover: &Cover, walk: &Walk, marks: &[MarkBit]) -> Vec<Site> {
    let instance = cover.instance();
    let mut sites = Vec::new();
    // A mark may have had a stop in an earlier walk too. It is then set, and passes this one.
    for one in marks.iter().filter(|one| walk.owns(one.mark.col)) {
        if let Some(position) = walk.position_after(one.awaited_cells(instance)) {
            sites.push(Site {
                position,
                kind: SiteKind::Stop(one.demand()),
                bit: one.bit,
            });
        }
    }
    for (position, cell) in walk.cells().enumerate() {
        if instance.is_open(cell) {
            sites.push(Site {
                position,
                kind: SiteKind::Cell,
                bit: cover.lines().bit(walk.base(), cell),
            });
        }
    }
    // So that `split` ends in one state, from which a scan can also go backwards.
    if let Some(bit) = cover.chosen_bit()
        && walk.is_last_of_two_sides(instance.rows())
    {
        sites.push(Site {
            position: walk.len(),
            kind: SiteKind::Stop(Demand::AtLeastOnce),
            bit,
        });
    }
    sites.sort_by_key(|site| site.position);
    sites
}
