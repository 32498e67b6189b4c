//! Groups cases into tasks. A scan of a strip passes every shorter length on its way, so cases that
//! differ only in length can share one.

use hashbrown::HashMap;
use tilecount::{Result, Side};

use super::definition::{Case, Sweep};
use crate::args::CountArgs;

/// Fewer lengths than this are counted faster one by one, with every shortcut.
const LEAST_LENGTHS_TO_SHARE: usize = 4;
/// Far-off lengths are reached sooner by their recurrence. So a shared scan goes this far for each
/// case of its strip, ...
const REACH_PER_CASE: u64 = 64;
/// ... or this far, if that is more.
const LEAST_REACH: u64 = 1000;

pub enum Task {
    Single(Case),
    /// Cases that differ only in the length of `side`, shortest first.
    Strip {
        side: Side,
        cases: Vec<Case>,
    },
}

impl Task {
    pub fn first_case(&self) -> Case {
        match self {
            Self::Single(case) => *case,
            Self::Strip { cases, .. } => cases[0],
        }
    }

    fn lowest_number(&self) -> usize {
        match self {
            Self::Single(case) => case.number,
            Self::Strip { cases, .. } => cases.iter().map(|case| case.number).min().unwrap_or(0),
        }
    }
}

/// All that the cases of one strip have in common.
#[derive(PartialEq, Eq, Hash)]
struct Strip {
    /// With the board left out.
    args: CountArgs,
    width: u64,
    is_tall: bool,
}

impl Strip {
    fn of(case: Case, sweep: &Sweep) -> Result<Self> {
        let mut args = sweep.args(case.number)?;
        args.problem.setup.board.clear();
        Ok(Self {
            args,
            width: case.width(),
            is_tall: case.rows >= case.cols,
        })
    }

    fn long_side(&self) -> Side {
        if self.is_tall { Side::Rows } else { Side::Cols }
    }
}

/// A task for each case.
pub fn one_by_one(cases: &[Case]) -> Vec<Task> {
    cases.iter().copied().map(Task::Single).collect()
}

/// Tasks that share scans where that pays, in the order in which their rows are first needed.
pub fn with_shared_scans(cases: &[Case], sweep: &Sweep) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    let mut strips: HashMap<Strip, Vec<Case>> = HashMap::new();
    for &case in cases {
        if case.is_plain {
            strips
                .entry(Strip::of(case, sweep)?)
                .or_default()
                .push(case);
        } else {
            tasks.push(Task::Single(case));
        }
    }
    for (strip, cases) in strips {
        tasks.extend(tasks_of_strip(strip.long_side(), cases));
    }
    tasks.sort_by_cached_key(Task::lowest_number);
    Ok(tasks)
}

fn tasks_of_strip(side: Side, cases: Vec<Case>) -> Vec<Task> {
    let reach = LEAST_REACH.max(REACH_PER_CASE * cases.len() as u64);
    let (mut near, far): (Vec<Case>, Vec<Case>) =
        cases.iter().partition(|case| case.length() <= reach);
    if near.len() < LEAST_LENGTHS_TO_SHARE {
        return one_by_one(&cases);
    }
    near.sort_by_key(Case::length);
    let mut tasks = one_by_one(&far);
    tasks.push(Task::Strip { side, cases: near });
    tasks
}
