//! Groups cases into tasks. Of cases that are images of each other, only one is counted. A scan of
//! a strip passes every shorter length on its way, so cases that differ only in length can share
//! one.

use std::hash::{Hash, Hasher};

use hashbrown::HashMap;
use sha2::{Digest, Sha256};

use super::Sweep;
use super::case::Case;
use crate::{Board, Result, Setting, Template};

/// Fewer lengths than this are counted faster one by one, with every shortcut.
const LEAST_LENGTHS_TO_SHARE: usize = 4;
/// Far-off lengths are reached sooner by their recurrence. So a shared scan goes only this far for
/// each case of its strip.
const REACH_PER_CASE: u64 = 64;
/// A shared scan may always go this far.
const LEAST_REACH: u64 = 1000;
/// A board with holes is turned cell by cell to find its images. Past this size that would hold up
/// the first count.
const MOST_CELLS_TO_TURN: u64 = 1 << 14;

pub enum SweepTask {
    Single(Case),
    /// Cases that differ only in their length, shortest first.
    Strip(Vec<Case>),
}

impl SweepTask {
    pub fn first_case(&self) -> Case {
        match self {
            Self::Single(case) => *case,
            Self::Strip(cases) => cases[0],
        }
    }

    fn lowest_number(&self) -> usize {
        match self {
            Self::Single(case) => case.number,
            Self::Strip(cases) => cases.iter().map(|case| case.number).min().unwrap_or(0),
        }
    }
}

/// How some cases are to be counted.
#[derive(Default)]
pub struct Schedule {
    /// The tasks are in the order in which their rows are first needed.
    pub tasks: Vec<SweepTask>,
    /// The later cases that have no task, by the case whose answer they share.
    twins: HashMap<usize, Vec<usize>>,
}

/// All that cases must have in common to share any work.
#[derive(PartialEq, Eq, Hash)]
struct CaseKind {
    /// A digest of the options but for the board. A million cases could not each hold their own.
    settings: [u8; 32],
    width: u64,
    /// A size may imply the lattice.
    has_layers: bool,
}

impl Schedule {
    /// Makes a task for each case.
    pub fn one_by_one(cases: &[Case]) -> Self {
        let mut schedule = Self::default();
        schedule.add_singles(cases);
        schedule
    }

    /// Shares work where that pays.
    pub fn sharing(cases: &[Case], sweep: &Sweep) -> Result<Self> {
        let mut kinds: HashMap<CaseKind, Vec<Case>> = HashMap::new();
        for &case in cases {
            sweep.control.check_is_wanted()?;
            let mut filled = sweep.filled(case.number)?;
            // A file of BurrTools decides the pieces too.
            if !filled.to_request()?.names_burrtools() {
                filled.remove(Setting::Board);
            }
            for setting in [
                Setting::Remove,
                Setting::Optional,
                Setting::Free,
                Setting::Threshold,
            ] {
                filled.remove(setting);
            }
            let kind = CaseKind {
                settings: digest(&filled),
                width: case.width(),
                has_layers: case.size.layers.is_some(),
            };
            kinds.entry(kind).or_default().push(case);
        }
        let mut schedule = Self::default();
        for cases in kinds.into_values() {
            sweep.control.check_is_wanted()?;
            schedule.add_kind(cases, sweep)?;
        }
        schedule.tasks.sort_by_cached_key(SweepTask::lowest_number);
        Ok(schedule)
    }

    pub fn twins_of(&self, case: usize) -> &[usize] {
        self.twins.get(&case).map_or(&[], Vec::as_slice)
    }

    fn add_kind(&mut self, mut cases: Vec<Case>, sweep: &Sweep) -> Result<()> {
        cases.sort_by_key(Case::length);
        let mut different = Vec::new();
        for of_one_size in cases.chunk_by(|a, b| a.length() == b.length()) {
            different.extend(self.without_twins(of_one_size, sweep)?);
        }
        let (plain, others): (Vec<_>, Vec<_>) = different.iter().partition(|case| case.is_plain);
        self.add_singles(&others);

        let mut strips: HashMap<_, Vec<Case>> = HashMap::new();
        for &case in &plain {
            let lie = (case.long_side(), case.cross_section());
            strips.entry(lie).or_default().push(case);
        }
        if strips.len() > 1 && is_same_when_turned(plain[plain.len() - 1], sweep) {
            self.add_strip(&plain);
        } else {
            strips.values().for_each(|strip| self.add_strip(strip));
        }
        Ok(())
    }

    /// Keeps the first of each set of cases that have one answer. The others become its twins.
    fn without_twins(&mut self, cases: &[Case], sweep: &Sweep) -> Result<Vec<Case>> {
        let is_slow_to_turn = |case: &Case| {
            !case.is_plain && case.width().saturating_mul(case.length()) > MOST_CELLS_TO_TURN
        };
        if cases.len() == 1 || cases.iter().any(is_slow_to_turn) {
            return Ok(cases.to_vec());
        }
        let mut different = Vec::new();
        let mut first_with_name = HashMap::new();
        for &case in cases {
            sweep.control.check_is_wanted()?;
            let loaded = sweep.load(case.number);
            let first = match loaded.and_then(|(problem, _)| problem.canonical_name()) {
                Ok(name) => *first_with_name.entry(name).or_insert(case.number),
                // The case will meet its error again when it is tried.
                Err(_) => case.number,
            };
            if first == case.number {
                different.push(case);
            } else {
                self.twins.entry(first).or_default().push(case.number);
            }
        }
        Ok(different)
    }

    /// `cases` are shortest first.
    fn add_strip(&mut self, cases: &[Case]) {
        let reach = LEAST_REACH.max(REACH_PER_CASE * cases.len() as u64);
        let (near, far) = cases.split_at(cases.partition_point(|case| case.length() <= reach));
        if near.len() < LEAST_LENGTHS_TO_SHARE {
            return self.add_singles(cases);
        }
        self.add_singles(far);
        self.tasks.push(SweepTask::Strip(near.to_vec()));
    }

    fn add_singles(&mut self, cases: &[Case]) {
        self.tasks
            .extend(cases.iter().copied().map(SweepTask::Single));
    }
}

/// Says whether a plain board is flat, and has the same answer with its rows and columns exchanged.
fn is_same_when_turned(case: Case, sweep: &Sweep) -> bool {
    if case.size.layers.is_some() {
        return false;
    }
    let Ok((mut problem, _)) = sweep.load(case.number) else {
        return false;
    };
    let as_given = problem.canonical_name().ok();
    let lattice = problem.board.lattice();
    let Ok(turned) = Board::parallelogram(lattice, case.size.cols, case.size.rows) else {
        return false;
    };
    problem.board = turned;
    as_given.is_some() && as_given == problem.canonical_name().ok()
}

fn digest(filled: &Template) -> [u8; 32] {
    struct Digester(Sha256);

    impl Hasher for Digester {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("only the whole digest is taken")
        }
    }

    let mut digester = Digester(Sha256::new());
    filled.hash(&mut digester);
    digester.0.finalize().into()
}
