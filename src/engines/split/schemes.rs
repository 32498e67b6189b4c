//! The schemes by which `split` can plan a board, and the test of one that a checkpoint holds.

use super::plan::{ScanEnding, Scheme};
use crate::cover::{Anchors, Placing, rows_to_halfway};
use crate::model::{Instance, Shortcut};

/// A subgroup of fewer halves would not repay a tape of its own.
const LEAST_SUBGROUP: u32 = 64;
/// A class of fewer halves would not fill a vector.
const LEAST_CLASS: u32 = 8;
/// On fewer rows than this, the frontier has not settled by the middle.
pub(super) const LEAST_ROWS_TO_MIRROR: usize = 8;
/// The cut is balanced on this many rows, so that choosing it is quick on any board.
const ROWS_TO_BALANCE: usize = 1 << 12;

/// Scans to the last row, with the sides level only there.
pub(crate) fn whole(instance: &Instance) -> Scheme {
    Scheme {
        level_from: instance.rows().saturating_sub(1),
        ..row_by_row(instance, instance.rows())
    }
}

/// Scans this many rows, with the sides level after each.
pub(super) fn row_by_row(instance: &Instance, rows: usize) -> Scheme {
    Scheme {
        cut: balanced_cut(instance),
        second_cut: None,
        level_from: 0,
        ending: ScanEnding::AfterRows(rows),
        least_subgroup: LEAST_SUBGROUP,
        least_class: 0,
        drops_dead_claims: false,
        anchors: Anchors::First,
        foresight: 0,
    }
}

/// Scans row by row, with a cut that no count of the instance has.
pub(super) fn for_check(instance: &Instance) -> Scheme {
    let scheme = row_by_row(instance, instance.rows());
    Scheme {
        cut: scheme.cut.checked_sub(1).unwrap_or(1),
        ..scheme
    }
}

/// Scans to the middle row, and joins the table there with its mirror image.
pub(crate) fn with_mirror(instance: &Instance) -> Scheme {
    Scheme {
        ending: ScanEnding::Mirror,
        level_from: instance.rows() / 2 - 1,
        ..whole(instance)
    }
}

/// Ends in a mirror although the tiles on the middle line have multiplicities.
pub(super) fn with_mirror_of_multiplicities(instance: &Instance) -> Scheme {
    Scheme {
        ending: ScanEnding::MirrorWithMultiplicity,
        level_from: (instance.rows() - 1) / 2 - 1,
        ..whole(instance)
    }
}

/// Scans through the middle row, and ends in a mirror on that row.
pub(crate) fn with_mirror_on_row(instance: &Instance) -> Scheme {
    Scheme {
        ending: ScanEnding::MirrorOnRow,
        level_from: instance.rows().div_ceil(2) - 1,
        ..whole(instance)
    }
}

/// Drops the states whose nearby cells cannot be covered.
pub(crate) fn with_foresight(instance: &Instance) -> Scheme {
    Scheme {
        foresight: Placing::MOST_FORESIGHT,
        ..whole(instance)
    }
}

/// Places each tile at its middle row.
pub(crate) fn with_middle_anchors(instance: &Instance) -> Scheme {
    let rows = Anchors::Middle.rows_of_whole_scan(instance);
    Scheme {
        anchors: Anchors::Middle,
        ending: ScanEnding::AfterRows(rows),
        level_from: rows - 1,
        ..whole(instance)
    }
}

/// Places each tile at its middle row, and joins the two halves of the board.
pub(crate) fn meeting_halfway(instance: &Instance) -> Scheme {
    Scheme {
        ending: ScanEnding::Halfway(rows_to_halfway(instance)),
        level_from: (instance.rows() / 2).saturating_sub(1),
        ..with_middle_anchors(instance)
    }
}

/// Gives the same scheme with smaller tables, from which only the count of the whole board can be
/// read. Small classes are bundled, and dead claims are dropped.
pub(crate) fn compact(scheme: Scheme) -> Scheme {
    Scheme {
        least_class: LEAST_CLASS,
        drops_dead_claims: true,
        ..scheme
    }
}

/// Gives the same scheme with this cut and its reflection, if they leave each side some columns.
pub(crate) fn paired(scheme: Scheme, cut: usize, instance: &Instance) -> Option<Scheme> {
    (cut > 0 && cut < instance.cols().div_ceil(2)).then(|| Scheme {
        cut,
        second_cut: Some(instance.cols() - cut),
        ..scheme
    })
}

pub(super) fn unpaired(scheme: Scheme, instance: &Instance) -> Scheme {
    Scheme {
        cut: balanced_cut(instance),
        second_cut: None,
        ..scheme
    }
}

/// Gives the same scheme with no mirror at its end.
pub(super) fn without_mirror(scheme: Scheme, instance: &Instance) -> Scheme {
    let Scheme {
        level_from, ending, ..
    } = whole(instance);
    Scheme {
        level_from,
        ending,
        ..scheme
    }
}

/// Finds the first cut that leaves the two sides with the most even shares of the open cells.
///
/// A version 1 checkpoint stores no cut and is read by this one, so a better cut needs a function
/// of its own.
pub(crate) fn balanced_cut(instance: &Instance) -> usize {
    if instance.is_uniform() && instance.fold.is_none() {
        return instance.cols() / 2;
    }
    let rows = 0..instance.rows().min(ROWS_TO_BALANCE);
    let open_cells = |col| {
        rows.clone()
            .filter(|&row| instance.is_open((row, col)))
            .count()
    };
    let by_col: Vec<usize> = (0..instance.cols()).map(open_cells).collect();
    let total: usize = by_col.iter().sum();
    let mut imbalances = Vec::with_capacity(by_col.len());
    let mut on_left = 0;
    for cells in by_col {
        imbalances.push((total - on_left).abs_diff(on_left));
        on_left += cells;
    }
    let cuts = 0..imbalances.len();
    cuts.min_by_key(|&cut| imbalances[cut]).unwrap_or(0)
}

/// Whether the scheme gives the right count of this instance.
pub(super) fn is_sound(scheme: Scheme, instance: &Instance) -> bool {
    if !scheme.placing().is_allowed_on(instance) {
        return false;
    }
    let ends_level = match scheme.ending {
        ScanEnding::AfterRows(rows) => {
            rows == scheme.anchors.rows_of_whole_scan(instance) && scheme.level_from < rows
        }
        ScanEnding::Halfway(rows) => {
            rows == rows_to_halfway(instance) && scheme.level_from < instance.rows() / 2
        }
        ScanEnding::Mirror => {
            let holds = instance.grants(Shortcut::Mirror) && scheme.anchors == Anchors::First;
            holds && scheme.level_from < instance.rows() / 2
        }
        ScanEnding::MirrorWithMultiplicity => {
            let holds = instance.grants(Shortcut::MirrorWithMultiplicity)
                && scheme.anchors == Anchors::First;
            holds && scheme.level_from < instance.rows().saturating_sub(1) / 2
        }
        ScanEnding::MirrorOnRow => {
            let holds = instance.grants(Shortcut::MirrorOnRow);
            let is_tall = instance.rows() >= LEAST_ROWS_TO_MIRROR;
            holds && is_tall && scheme.level_from < instance.rows().div_ceil(2)
        }
    };
    let has_sound_cuts = match scheme.second_cut {
        None => scheme.cut <= instance.cols(),
        Some(_) => paired(scheme, scheme.cut, instance) == Some(scheme),
    };
    ends_level && has_sound_cuts
}
