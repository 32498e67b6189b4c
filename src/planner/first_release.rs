//! The settings of release 0.1, which never change.
//!
//! A version 1 checkpoint stores no route, and can be read only by these. What a seed draws depends
//! on them too. Counts use them wherever nothing better is known; a better setting goes beside
//! them, in `tuning`.

use super::route::{MemoSettings, Method, Numbers};
use crate::cover::{Anchors, SiteOrder, has_many_counters};
use crate::engines::split::{Ending, Scheme};
use crate::files::stored::{Purpose, Version1Work};
use crate::model::{Instance, Shortcut};

/// Up to this many states, `memo` is done before `split` has planned.
pub(super) const FEW_STATES: usize = 150;
/// A subgroup of fewer halves would not repay a tape of its own.
const LEAST_SUBGROUP: u32 = 64;
/// On fewer rows than this, the frontier has not settled by the middle.
pub(super) const LEAST_ROWS_TO_MIRROR: usize = 8;
/// The cut is balanced on this many rows, so that choosing it is quick on any board.
const ROWS_TO_BALANCE: usize = 1 << 12;

/// The rows of a trial that tells whether `memo` has few states.
pub(super) fn trial_rows(instance: &Instance) -> usize {
    /// Where rows are alike, the states have all appeared after a few tiles' heights.
    const TILES_DEEP: usize = 4;
    /// Where they are not, this many more take a few milliseconds, and cover most boards whole.
    const FURTHER_ROWS: usize = 256;

    TILES_DEEP * instance.reach() + FURTHER_ROWS
}

/// The method that a version 1 checkpoint implies.
pub(super) fn implied_method(work: Version1Work, instance: &Instance, purpose: Purpose) -> Method {
    let numbers = match work {
        Version1Work::Memo if has_many_counters(instance) => {
            return Method::Memo(plain_memo(instance));
        }
        // The file does not say whether `memo` was on trial. A saved table that is already past
        // the limit shows that it was not, and lifts the limit.
        Version1Work::Memo => return Method::Memo(memo_on_trial(instance)),
        Version1Work::Limbs { bits } => Numbers::Limbs { bits },
        Version1Work::NarrowResidues => Numbers::NarrowResidues,
        Version1Work::WideResidues => Numbers::WideResidues,
        Version1Work::Floats => Numbers::Floats,
        Version1Work::Primes => Numbers::Primes,
    };
    let scheme = match purpose {
        Purpose::Count => fastest_scheme(instance),
        Purpose::Check => checking_scheme(instance),
    };
    Method::Split { scheme, numbers }
}

pub(super) fn plain_memo(instance: &Instance) -> MemoSettings {
    MemoSettings {
        order: SiteOrder::LeftToRight,
        most_states: None,
        avoids_dead_ends: has_many_counters(instance),
    }
}

/// It gives up as soon as `split` would be faster.
fn memo_on_trial(instance: &Instance) -> MemoSettings {
    MemoSettings {
        most_states: Some(FEW_STATES),
        ..plain_memo(instance)
    }
}

/// With a mirror if it may hold. Where the survey finds that it does not, [`whole_scheme`] serves.
pub(super) fn fastest_scheme(instance: &Instance) -> Scheme {
    if instance.rows() < LEAST_ROWS_TO_MIRROR || !instance.grants(Shortcut::Mirror) {
        return whole_scheme(instance);
    }
    Scheme {
        level_from: instance.rows() / 2 - 1,
        ending: Ending::Mirror,
        ..whole_scheme(instance)
    }
}

/// To the last row, with the sides level only there.
pub(super) fn whole_scheme(instance: &Instance) -> Scheme {
    Scheme {
        level_from: instance.rows().saturating_sub(1),
        ..row_by_row_scheme(instance, instance.rows())
    }
}

/// With the sides level after each of this many rows.
pub(super) fn row_by_row_scheme(instance: &Instance, rows: usize) -> Scheme {
    Scheme {
        cut: balanced_cut(instance),
        level_from: 0,
        ending: Ending::AfterRows(rows),
        least_subgroup: LEAST_SUBGROUP,
        anchors: Anchors::First,
        foresight: 0,
    }
}

/// Row by row, with no mirror, and cut one column further left.
pub(super) fn checking_scheme(instance: &Instance) -> Scheme {
    let scheme = row_by_row_scheme(instance, instance.rows());
    Scheme {
        cut: scheme.cut.saturating_sub(1),
        ..scheme
    }
}

/// The first cut that leaves the two sides with the most even shares of the open cells.
fn balanced_cut(instance: &Instance) -> usize {
    if instance.is_rectangle() && instance.fold.is_none() {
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
