//! Leaps from cell to cell, by which tiles keep apart or keep watch.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use super::Instance;
use crate::error::{Error, Result};
use crate::grid::{Cell, Lattice, Vector};
use crate::message::message;
use crate::setting::Setting;

/// A move from one cell to another, with all its turns and flips. It goes over holes and across
/// seams. It parses from, and displays as, `edge`, `king`, `knight`, `A,B` or `A,B,C`.
///
/// [`Self::Edge`] is for every lattice, and the others are for squares and cubes.
///
/// ```
/// use tilecount::{Board, Leap, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(3, 3), TileSet::parse("monomino")?);
/// problem.apart.push(Leap::Knight);
/// assert_eq!(problem.count()?, 94_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Leap {
    /// To a cell that shares a side.
    Edge,
    /// To a cell that touches at all, if only at a corner.
    King,
    /// One cell along one axis, and two along another.
    Knight,
    /// So many cells along each of two axes.
    Plane(u32, u32),
    /// So many cubes along each of the three axes.
    Solid(u32, u32, u32),
}

const NAMES: [(Leap, &str); 3] = [
    (Leap::Edge, "edge"),
    (Leap::King, "king"),
    (Leap::Knight, "knight"),
];

/// The lengths of a leap along the axes, the longest first.
type Lengths = [u32; 3];

const BY_EDGE: Lengths = [1, 0, 0];

impl FromStr for Leap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |(_, name): &(Self, &str)| name.eq_ignore_ascii_case(text.trim());
        if let Some((leap, _)) = NAMES.into_iter().find(is_named) {
            return Ok(leap);
        }
        // A leap comes with its flips, so a sign makes no difference.
        let length = |part: &str| part.trim().parse().ok().map(i32::unsigned_abs);
        match text.split(',').map(length).collect::<Vec<_>>()[..] {
            [Some(a), Some(b)] => Ok(Self::Plane(a, b)),
            [Some(a), Some(b), Some(c)] => Ok(Self::Solid(a, b, c)),
            _ => Err(Error::input(format!(
                "'{text}' is no leap; give edge, king, knight, or two lengths under 2^31 such as 1,3"
            ))),
        }
    }
}

impl fmt::Display for Leap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plane(a, b) => write!(out, "{a},{b}"),
            Self::Solid(a, b, c) => write!(out, "{a},{b},{c}"),
            _ => {
                let named = NAMES.into_iter().find(|(leap, _)| leap == self);
                out.write_str(named.ok_or(fmt::Error)?.1)
            }
        }
    }
}

impl Leap {
    /// Fails if it has no meaning on the lattice. `setting` is the one that asks for it.
    fn check(self, setting: Setting, lattice: Lattice) -> Result<()> {
        let reason = match self {
            Self::Edge => return Ok(()),
            Self::Plane(0, 0) | Self::Solid(0, 0, 0) => {
                return Err(Error::input(message!(
                    "{} {self} goes nowhere; give a length above 0",
                    setting
                )));
            }
            _ if !lattice.has_right_angles() => "only squares and cubes have any leap but edge",
            Self::Solid(..) if !lattice.has_layers() => "only a leap of cubes has three lengths",
            _ => return Ok(()),
        };
        Err(Error::input(message!(
            "{} {self} and {} {lattice} cannot be combined; {reason}",
            setting,
            Setting::Lattice
        )))
    }

    fn lengths_on(self, lattice: Lattice) -> Vec<Lengths> {
        let longest_first = |mut lengths: Lengths| {
            lengths.sort_unstable_by(|one, other| other.cmp(one));
            vec![lengths]
        };
        match self {
            Self::Edge => vec![BY_EDGE],
            Self::King if lattice.has_layers() => vec![BY_EDGE, [1, 1, 0], [1, 1, 1]],
            Self::King => vec![BY_EDGE, [1, 1, 0]],
            Self::Knight => vec![[2, 1, 0]],
            Self::Plane(a, b) => longest_first([a, b, 0]),
            Self::Solid(a, b, c) => longest_first([a, b, c]),
        }
    }
}

/// A set of leaps on one lattice. Every symmetry of that lattice keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Leaps {
    /// They are sorted, so equal sets are equal however they were spelled.
    lengths: Vec<Lengths>,
    /// The steps of all but the leap by an edge, which on triangles depends on the cell.
    steps: Vec<Vector>,
}

impl Leaps {
    /// Joins the leaps that a setting gives, unless one has no meaning on the lattice.
    pub fn of(setting: Setting, leaps: &[Leap], lattice: Lattice) -> Result<Self> {
        let mut lengths = BTreeSet::new();
        for leap in leaps {
            leap.check(setting, lattice)?;
            lengths.extend(leap.lengths_on(lattice));
        }
        let mut steps = BTreeSet::new();
        for lengths in lengths.iter().filter(|&&lengths| lengths != BY_EDGE) {
            steps.extend(lattice.images_of_step(lengths.map(i128::from)));
        }
        Ok(Self {
            lengths: lengths.into_iter().collect(),
            steps: steps.into_iter().collect(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    pub fn has_edge(&self) -> bool {
        self.lengths.first() == Some(&BY_EDGE)
    }

    pub fn is_just_edge(&self) -> bool {
        self.lengths == [BY_EDGE]
    }

    /// The most cells that a leap goes along one axis.
    pub fn longest(&self) -> u64 {
        self.lengths.last().map_or(0, |lengths| lengths[0].into())
    }

    /// The most cells that are a leap from one cell.
    pub(super) fn most_targets(&self, lattice: Lattice) -> usize {
        self.targets(lattice, [0; 3]).count()
    }

    fn targets(&self, lattice: Lattice, from: Vector) -> impl Iterator<Item = Vector> {
        let by_edge = self.has_edge().then(|| lattice.neighbours(from));
        let after = move |step: &Vector| std::array::from_fn(|axis| from[axis] + step[axis]);
        let by_steps = self.steps.iter().map(after);
        by_edge.into_iter().flatten().chain(by_steps)
    }
}

/// Fingerprints rely on this spelling.
impl fmt::Display for Leaps {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |lengths: &Lengths| match *lengths {
            BY_EDGE => Leap::Edge.to_string(),
            [a, b, 0] => Leap::Plane(b, a).to_string(),
            [a, b, c] => Leap::Solid(c, b, a).to_string(),
        };
        out.write_str(&Vec::from_iter(self.lengths.iter().map(spell)).join(" "))
    }
}

impl Instance {
    /// Lists the other free cells that are a leap from any of these. Both lists are sorted.
    pub fn cells_a_leap_from(&self, cells: &[Cell], leaps: &Leaps) -> Vec<Cell> {
        let targets_of = |&cell| leaps.targets(self.lattice(), self.position_of(cell));
        let targets = cells.iter().flat_map(targets_of);
        let free = targets.filter_map(|target| self.free_cell_at(target));
        let mut others: Vec<_> = free.filter(|it| cells.binary_search(it).is_err()).collect();
        others.sort_unstable();
        others.dedup();
        others
    }

    /// The most rows from a cell to one that is a leap from it. Where the last rows are joined to
    /// the first, they are counted across that seam.
    pub fn rows_of_leap(&self, leaps: &Leaps) -> usize {
        if leaps.is_empty() {
            return 0;
        }
        let sides = self.board.sides().map(i128::from);
        let wraps = self.topology.wraps_along_axes();
        let may_land =
            |step: &&Vector| (0..3).all(|axis| wraps[axis] || step[axis].abs() < sides[axis]);
        let descents = leaps.steps.iter().filter(may_land).map(|step| step[0]);
        let deepest = descents.fold(leaps.has_edge().into(), i128::max);
        let spanned = self.topology.twist.reach(deepest as u64 + 1);
        spanned.min(self.board.rows()).saturating_sub(1) as usize
    }
}
