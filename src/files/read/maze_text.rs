//! A maze that is text: its kind, its rows, and what its marks mean.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::cell::is_filler;
use super::frame::Frame;
use super::free::Free;
use super::maze_rows::MazeRows;
use super::reading::Reading;
use super::role::Role;
use super::spacing::Spacing;
use super::text::{self, Line, sample};
use super::text_grid::{Notation, TextGrid};
use super::titles::PlainRows;
use super::{lists, moving_ai};
use crate::error::Result;
use crate::grid::{Bitboard, Cell};
use crate::message::{Message, message};
use crate::setting::Setting;

/// Walls and floors are usually drawn with these marks, or with box drawing and blocks.
const SCENERY: &str = "#+-|_=*/\\ .⬛⬜";
/// In an open field, a letter other than X is a wall only if there is more of it than this allows.
const LEAST_FLOOR_PER_MARKER: u64 = 3;
/// Fewer stars in the top or bottom row may be starts.
const SHORTEST_WALL_OF_STARS: &str = "***";

#[derive(Clone, Debug)]
pub(super) struct MazeText<'a> {
    pub text: Cow<'a, str>,
    pub rows: MazeRows,
    kind: MazeKind,
    has_star_walls: bool,
}

/// The ways to write a maze as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MazeKind {
    Drawing,
    Matrix,
    MovingAi,
}

impl MazeKind {
    /// The marks that are free unless the user names others.
    fn usual_free(self) -> &'static str {
        match self {
            Self::Drawing => " .",
            Self::Matrix => "0",
            Self::MovingAi => moving_ai::PASSABLE,
        }
    }
}

impl<'a> MazeText<'a> {
    /// Reads the text and its free cells, which do not yet include its start and goal.
    pub fn read(bytes: &'a [u8], free: Option<&str>) -> Result<Reading<(Self, Bitboard)>> {
        let text = text::decode(bytes)?;
        let lines = lists::lines(&text)?;
        let (kind, grid) = find_grid(&lines, free)?;
        let TextGrid { frame, spacing, .. } = &grid;
        let size = frame.size(|line| spacing.width(line))?;
        let free = match free {
            Some(named) => Free::named(named, *spacing, &frame.rows),
            None => Free::of_marks(kind.usual_free()),
        };
        let mut open = Bitboard::new(size.rows, size.cols)?;
        let rows = MazeRows::scan(&frame.rows, *spacing, &free, &mut open);

        let mut notes = grid.notes();
        let has_star_walls = kind == MazeKind::Drawing && !free.has("*") && is_starred(&frame.rows);
        if has_star_walls {
            notes.push(frame.rows[0].remark(message!(
                "took '*' as the wall; if the stars are starts, name them with {} too",
                Setting::Free
            )));
        }
        if kind == MazeKind::Drawing && !free.has("_") {
            notes.extend(note_on_underscores(&frame.rows));
        }
        let maze = Self {
            text,
            rows,
            kind,
            has_star_walls,
        };
        Ok(Reading::new((maze, open), notes))
    }

    pub fn find(&self, mark: char) -> impl Iterator<Item = Cell> {
        self.rows.find(&self.text, mark)
    }

    pub fn starts(&self) -> Vec<Cell> {
        let mut starts = Vec::new();
        if self.has_markers() && !self.has_star_walls {
            starts.extend(self.find('*'));
        }
        if starts.is_empty() {
            starts.extend(self.lone_marker('S'));
        }
        starts
    }

    /// Finds the cell that is drawn with `mark`, if just one is.
    pub fn lone_marker(&self, mark: char) -> Option<Cell> {
        let mut cells = self.find(mark);
        let first = cells.next()?;
        (self.has_markers() && cells.next().is_none()).then_some(first)
    }

    pub fn mark_at(&self, (row, col): Cell) -> Option<char> {
        self.rows.marks(&self.text, row).nth(col)?
    }

    /// Whether `mark` names places, and is not what the walls or the floor are drawn with.
    pub fn is_marker(&self, mark: char, open: &Bitboard) -> bool {
        let is_scenery = SCENERY.contains(mark) || ('─'..='■').contains(&mark);
        if is_scenery || !self.has_markers() || self.kind == MazeKind::Matrix && "01".contains(mark)
        {
            return false;
        }
        let mut walls = BTreeMap::new();
        for row in 0..open.rows() {
            for (col, found) in self.rows.marks(&self.text, row).enumerate() {
                if !open.contains((row, col)) {
                    *walls.entry(found).or_insert(0_u64) += 1;
                }
            }
        }
        let own = walls.remove(&Some(mark)).unwrap_or(0);
        let is_outnumbered = walls.into_values().any(|others| others > own);
        let is_sparse = own == 1 || own * LEAST_FLOOR_PER_MARKER <= open.len();
        is_outnumbered || is_sparse && !mark.eq_ignore_ascii_case(&'x')
    }

    /// Whether some of the `open` cells that are not `inside` are drawn as floor, and so are meant
    /// to be walked on.
    pub fn has_floor_outside(&self, open: &Bitboard, inside: &Bitboard) -> bool {
        let mut rows = (0..open.rows()).filter(|&row| open.row(row) != inside.row(row));
        rows.any(|row| {
            let mut marks = self.rows.marks(&self.text, row).enumerate();
            marks.any(|(col, mark)| {
                let is_outside = open.contains((row, col)) && !inside.contains((row, col));
                is_outside && !matches!(mark, Some(' ' | '*' | 'A'..='Z'))
            })
        })
    }

    /// Whether letters can mark places. In a map, they are terrain.
    fn has_markers(&self) -> bool {
        self.kind != MazeKind::MovingAi
    }
}

/// Finds the rows of a maze, and which way they are written.
fn find_grid<'a>(lines: &'a [Line<'a>], free: Option<&'a str>) -> Result<(MazeKind, TextGrid<'a>)> {
    if let Some(rows) = moving_ai::rows(lines)? {
        let map = TextGrid::drawing(Frame::bare(rows), Spacing::AS_IT_STANDS);
        return Ok((MazeKind::MovingAi, map));
    }
    Ok(match TextGrid::table(lines, Role::Maze, free)? {
        Some(table) if table.notation == Notation::Matrix => (MazeKind::Matrix, table),
        Some(table) => (MazeKind::Drawing, table),
        None => (MazeKind::Drawing, find_drawing(lines, free)),
    })
}

/// Finds the rows of a drawing. Spaces are cells, so there is no telling a margin from the floor.
fn find_drawing<'a>(lines: &'a [Line<'a>], free: Option<&str>) -> TextGrid<'a> {
    let mut frame = Frame::verbatim(lines);
    let plain_rows = PlainRows::of(&frame.rows, &format!("ESX{}", free.unwrap_or_default()));
    frame.blank_titles(|line| plain_rows.is_title(line));

    let rows = &frame.rows;
    let has_dots = sample(rows).iter().any(|line| line.text.contains('.'));
    let names_blanks = free.is_some_and(|free| free.contains(' '));
    let may_be_spaced = !names_blanks && (rows.len() > 1 || has_dots);
    let (spacing, note) = match Spacing::of_drawing(rows) {
        spaced @ Spacing::Spaced { .. } if may_be_spaced => {
            let note = message!(
                "took the blanks between the cells as separators; if they are floor, name the \
                 blank with {}",
                Setting::Free
            );
            (spaced, (!has_dots).then(|| rows[0].remark(note)))
        }
        _ => (Spacing::AS_IT_STANDS, note_on_tabs(rows, free)),
    };
    TextGrid {
        note,
        ..TextGrid::drawing(frame, spacing)
    }
}

/// Gives a note if a row has a tab, which an editor shows as several blanks.
fn note_on_tabs(rows: &[Line], free: Option<&str>) -> Option<Message> {
    let has_inner_tab = |line: &&Line| line.text.trim().contains('\t');
    let line = sample(rows).iter().find(has_inner_tab)?;
    let is_named = free.is_some_and(|free| free.contains('\t'));
    (!is_named).then(|| line.remark("took each tab as one cell of wall; draw floor with spaces"))
}

/// Gives a note on thin walls. In `|_ _|`, an underscore is a cell of floor with a wall along its
/// lower edge.
fn note_on_underscores(rows: &[Line]) -> Option<Message> {
    let is_thin = |line: &&Line| line.text.contains("|_") || line.text.contains("_|");
    let line = sample(rows).iter().find(is_thin)?;
    Some(line.remark(
        "thin walls are not read: each underscore was taken as a whole cell of wall; \
         give walls and floor rows of their own, as in +--+",
    ))
}

/// Whether the top and bottom rows are walls of stars.
fn is_starred(rows: &[Line]) -> bool {
    let is_wall = |line: &Line| {
        let marks: String = line.text.matches(|mark| !is_filler(mark)).collect();
        marks.contains(SHORTEST_WALL_OF_STARS) && 2 * marks.matches('*').count() > marks.len()
    };
    let mut drawn = rows.iter().filter(|line| !line.is_blank());
    drawn.next().is_some_and(is_wall) && drawn.next_back().is_some_and(is_wall)
}
