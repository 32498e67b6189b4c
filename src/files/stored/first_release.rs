//! The routes of release 0.1. A version 1 checkpoint stores no route, and its saved table can be
//! read only by the one that wrote it. So these never change, and nothing else uses them.

use super::version1::Version1Work;
use crate::cover::{Anchors, SiteOrder, has_many_counters};
use crate::engines::memo::MemoMethod;
use crate::engines::split::schemes::balanced_cut;
use crate::engines::split::{ScanEnding, Scheme, SplitMethod};
use crate::engines::{Method, Purpose};
use crate::model::{Instance, Shortcut};

/// Release 0.1 gave up `memo` past this many states, unless there were many limited tiles.
const MOST_STATES_OF_MEMO: usize = 150;
/// It divided a group only into parts of at least this many halves.
const LEAST_SUBGROUP: u32 = 64;
/// It used a mirror only on a board of at least this many rows.
const LEAST_ROWS_TO_MIRROR: usize = 8;

/// Gives the method by which release 0.1 did this work on this instance.
pub(crate) fn implied_method(work: Version1Work, instance: &Instance, purpose: Purpose) -> Method {
    let numbers = match work {
        Version1Work::Memo => return Method::Memo(memo(instance)),
        Version1Work::Split(numbers) => numbers,
    };
    let scheme = scheme(instance, purpose);
    Method::Split(SplitMethod { scheme, numbers })
}

/// The file does not say whether `memo` was on trial. A saved table that is already past the limit
/// shows that it was not, and lifts the limit.
fn memo(instance: &Instance) -> MemoMethod {
    let is_of_pieces = has_many_counters(instance);
    MemoMethod {
        order: SiteOrder::LeftToRight,
        most_states: (!is_of_pieces).then_some(MOST_STATES_OF_MEMO),
        avoids_dead_ends: is_of_pieces,
    }
}

fn scheme(instance: &Instance, purpose: Purpose) -> Scheme {
    let rows = instance.rows();
    let mut scheme = Scheme {
        cut: balanced_cut(instance),
        second_cut: None,
        level_from: rows.saturating_sub(1),
        ending: ScanEnding::AfterRows(rows),
        least_subgroup: LEAST_SUBGROUP,
        least_class: 0,
        drops_dead_claims: false,
        anchors: Anchors::First,
        foresight: 0,
    };
    if purpose == Purpose::Check {
        scheme.cut = scheme.cut.saturating_sub(1);
        scheme.level_from = 0;
    } else if rows >= LEAST_ROWS_TO_MIRROR && instance.grants(Shortcut::Mirror) {
        scheme.ending = ScanEnding::Mirror;
        scheme.level_from = rows / 2 - 1;
    }
    scheme
}
