//! Rules: conditions on a whole tiling.
//!
//! Each is stated twice, in a file of its own. A search checks it on the finished tiling, from its
//! definition. A DP sees it as [`Mark`]s, which tiles set as they are laid.

mod apart;
mod dominate;
mod fault_free;
mod maximal;
mod tatami;
mod watch;

use std::fmt;
use std::str::FromStr;

use super::{Instance, Leaps, Shortcut};
use crate::error::{Error, Result};
use crate::grid::{Cell, Symmetry};
use crate::message::{Message, message};
use crate::runtime::bytes_of;
use crate::setting::Setting;

/// A condition that a tiling must meet, to be counted or drawn. It parses from, and displays as,
/// a name such as `fault-free-rows`.
///
/// All but [`Self::Maximal`] are for whole tilings of squares, and those about faults are for flat
/// boards.
///
/// ```
/// use tilecount::{Board, Problem, Rule, TileSet};
/// let mut problem = Problem::new(Board::rectangle(5, 6), TileSet::parse("domino")?);
/// problem.rules.push(Rule::FaultFree);
/// assert_eq!(problem.count()?, 6_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// No further tile can be added. Any cell may stay empty, and the tiles must be unlimited. If tiles keep
    /// [apart](crate::Problem::apart), so must the further one.
    Maximal,
    /// Four edges of tiles meet at no point between four free cells.
    Tatami,
    /// Both [`Self::FaultFreeRows`] and [`Self::FaultFreeCols`] hold.
    FaultFree,
    /// Each line between two rows, from the first that has a free cell to the last, cuts a tile.
    FaultFreeRows,
    /// Each line between two columns, from the first that has a free cell to the last, cuts a tile.
    FaultFreeCols,
}

/// Fingerprints rely on these names, and on their order.
const NAMES: [(Rule, &str); 5] = [
    (Rule::Maximal, "maximal"),
    (Rule::Tatami, "tatami"),
    (Rule::FaultFree, "fault-free"),
    (Rule::FaultFreeRows, "fault-free-rows"),
    (Rule::FaultFreeCols, "fault-free-cols"),
];

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut rules = NAMES.into_iter();
        let named = rules.find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        named.map(|(rule, _)| rule).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::input(format!("'{text}' is no rule; give one of {names}"))
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMES.into_iter().find(|(rule, _)| rule == self);
        out.write_str(named.ok_or(fmt::Error)?.1)
    }
}

/// The rules of an instance, each once.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rules {
    maximal: bool,
    tatami: bool,
    row_lines: bool,
    col_lines: bool,
    /// No two cells of different tiles are one of these leaps apart.
    pub apart: Leaps,
    /// If there are any, every empty cell is one of these leaps from a covered one.
    pub dominate: Leaps,
}

impl Rules {
    pub fn of(rules: &[Rule]) -> Self {
        let has = |rule| rules.contains(&rule);
        Self {
            maximal: has(Rule::Maximal),
            tatami: has(Rule::Tatami),
            row_lines: has(Rule::FaultFree) || has(Rule::FaultFreeRows),
            col_lines: has(Rule::FaultFree) || has(Rule::FaultFreeCols),
            ..Self::default()
        }
    }

    pub fn with_leaps(self, apart: Leaps, dominate: Leaps) -> Self {
        Self {
            apart,
            dominate,
            ..self
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &'static dyn Condition> + use<> {
        let all: [(bool, &dyn Condition); 6] = [
            (self.maximal, &maximal::Maximal),
            (self.tatami, &tatami::Tatami),
            (self.row_lines, &fault_free::RowLines),
            (self.col_lines, &fault_free::ColLines),
            (!self.apart.is_empty(), &apart::Apart),
            (!self.dominate.is_empty(), &dominate::Dominate),
        ];
        let present = all.into_iter().filter(|&(is_present, _)| is_present);
        present.map(|(_, condition)| condition)
    }

    /// Lists the conditions whose marks are bits of a scan's keys.
    pub fn conditions_in_keys(&self) -> impl Iterator<Item = &'static dyn Condition> + use<> {
        self.conditions().filter(|it| !it.is_scanned_by_bars())
    }

    pub fn is_empty(&self) -> bool {
        self.conditions().next().is_none()
    }

    pub fn has_leaps(&self) -> bool {
        !self.apart.is_empty() || !self.dominate.is_empty()
    }

    /// The most cells that any leap goes along one axis.
    pub fn longest_leap(&self) -> u64 {
        self.apart.longest().max(self.dominate.longest())
    }

    /// Leaves out every rule but those of leaps.
    pub fn just_leaps(&self) -> Self {
        Self::default().with_leaps(self.apart.clone(), self.dominate.clone())
    }

    /// Whether there is no rule, or only leaps that link each cell to cells that touch it. They then
    /// act across a cut as small tiles would.
    pub fn act_as_small_tiles(&self) -> bool {
        let has_edge = self.apart.has_edge() || self.dominate.has_edge();
        self.is_empty() || has_edge && self.longest_leap() == 1 && *self == self.just_leaps()
    }

    /// Whether some tiles may not lie together, with no blank to go between them. Most ways to fill
    /// a row then lead nowhere.
    pub fn keep_tiles_apart(&self) -> bool {
        let mut conditions = self.conditions_in_keys();
        conditions.any(|condition| condition.demand() == Demand::AtMostOnce)
    }

    /// Estimates the rows of cells that would make as many states as tiles of this `height` do
    /// under these rules.
    pub fn depth_of_states(&self, height: u64) -> u64 {
        let more = self
            .conditions()
            .map(|rule| rule.rows_remembered(height, self));
        more.fold(height, u64::saturating_add)
    }

    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let (row_lines, col_lines) = symmetry.size(self.row_lines, self.col_lines);
        Self {
            row_lines,
            col_lines,
            ..self.clone()
        }
    }
}

/// How often each mark of a condition must be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Demand {
    AtLeastOnce,
    AtMostOnce,
}

/// One bit of a state, which stands for one place where a rule could be broken.
pub(crate) struct Mark {
    /// Together with the column, the plane tells the mark from the condition's others that end in
    /// the same row.
    pub plane: usize,
    pub col: usize,
    /// The cells are in row-major order. Once a scan has passed them, no tile is left to set the
    /// mark.
    pub cells: Vec<Cell>,
    /// The cells that the mark is about. A board that lacks one of them has no such mark, while it
    /// may lack those that are only a leap away.
    pub subject: Vec<Cell>,
}

impl Mark {
    /// Makes a mark that is about all of its cells.
    fn on(cells: Vec<Cell>, plane: usize, col: usize) -> Self {
        Self {
            plane,
            col,
            subject: cells.clone(),
            cells,
        }
    }

    fn is_touched_by(&self, piece: &[Cell]) -> bool {
        let is_shared = |cell| self.cells.binary_search(cell).is_ok();
        piece.iter().any(is_shared)
    }

    /// The memory that its lists take.
    pub fn bytes(&self) -> u64 {
        bytes_of(&self.cells) + bytes_of(&self.subject)
    }
}

/// The room that a condition's marks take in a key.
#[derive(Clone, Copy)]
pub(crate) struct MarkExtent {
    /// The most marks of one column that end in one row.
    pub planes: usize,
    /// The most rows by which a mark ends below a tile that sets it.
    pub rows_below: usize,
}

/// A rule, or a part of one.
pub(crate) trait Condition: Sync {
    /// Gives the setting that asks for it.
    fn setting(&self) -> Setting {
        Setting::Rule
    }

    /// Gives the value that the setting then has.
    fn value(&self, rules: &Rules) -> String;

    fn spelled(&self, rules: &Rules) -> Message {
        message!("{} {}", self.setting(), self.value(rules))
    }

    fn in_fingerprint(&self, rules: &Rules) -> String {
        match self.setting() {
            Setting::Rule => self.value(rules),
            setting => format!("{} {}", setting.name(), self.value(rules)),
        }
    }

    /// Checks the condition by its definition. `pieces` are the cells of each tile, in row-major
    /// order, with no blanks.
    fn holds(&self, instance: &Instance, pieces: &[&[Cell]]) -> bool;

    /// Lists the shortcuts that stay right under it.
    fn grants(&self) -> &'static [Shortcut];

    fn demand(&self) -> Demand;

    /// Whether only a tile on one of a mark's cells can set it. Those cells are then all free.
    fn is_local(&self) -> bool;

    /// Whether a scan keeps it by barring cells, so that only an explicit cover has its marks.
    fn is_scanned_by_bars(&self) -> bool {
        false
    }

    fn room(&self, instance: &Instance) -> Result<MarkExtent>;

    /// Lists the marks whose last cells are in this row. Under a fold, it lists only those that
    /// stand for their images.
    fn marks_ending_in(&self, instance: &Instance, row: usize) -> Vec<Mark>;

    /// Lists the marks that a tile in any row may set, at most one for each column. They have no
    /// cells, and must be set at least once.
    fn lasting_marks(&self, _: &Instance) -> Vec<Mark> {
        Vec::new()
    }

    /// Says how often a tile that has these cells sets the mark.
    fn times_set(&self, mark: &Mark, piece: &[Cell]) -> usize;

    /// Guesses the cost for the planner: the marks cost about as much as tiles this much taller
    /// would.
    fn rows_remembered(&self, height: u64, rules: &Rules) -> u64;
}
