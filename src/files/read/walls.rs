//! Which marks of a maze are known to be walls, and the styles of wall that are not read.

use std::collections::BTreeMap;

use super::cell::mark_of;
use super::free::Free;
use super::grid::Grid;
use super::text::{SAMPLE, sample};
use crate::error::Result;
use crate::message::message;
use crate::setting::Setting;

const LINES: &str = "+-|_=/\\";
/// In an open field, a letter other than X is a wall only if there is more of it than this allows.
const LEAST_FLOOR_PER_MARKER: usize = 3;
/// Fewer marks than this in the top or bottom row may be markers.
const SHORTEST_WALL: usize = 3;
const LEFT: usize = 0;
const RIGHT: usize = 1;
const TOP: usize = 2;
const BOTTOM: usize = 3;
/// For each of those sides, these are the characters of box drawing whose lines reach it.
const ARMS: [&str; 4] = [
    "─┐┘┤┬┴┼╴╮╯━┓┛┫┳┻╋╸═╗╝╣╦╩╬",
    "─┌└├┬┴┼╶╭╰━┏┗┣┳┻╋╺═╔╚╠╦╩╬",
    "│└┘├┤┴┼╵╰╯┃┗┛┣┫┻╋╹║╚╝╠╣╩╬",
    "│┌┐├┤┬┼╷╭╮┃┏┓┣┫┳╋╻║╔╗╠╣╦╬",
];

/// The marks that are known to be walls. `#` and blocks always are. Any other kind must draw most
/// of the walls, or the maze's top and bottom.
#[derive(Clone, Debug, Default)]
pub(super) struct Walls {
    kinds: Vec<Kind>,
    /// Whether X or lines are walls, should they turn up beyond the first rows.
    is_unsettled: bool,
}

/// Marks that draw one wall together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Solid,
    Line,
    Mark(char),
}

fn kind_of(mark: char) -> Kind {
    match mark {
        // A light shade is as often the floor.
        '░' | '▒' => Kind::Mark(mark),
        '#' | '▀'..='■' | '⬛' => Kind::Solid,
        '─'..='╿' => Kind::Line,
        _ if LINES.contains(mark) => Kind::Line,
        'x' => Kind::Mark('X'),
        _ => Kind::Mark(mark),
    }
}

impl Walls {
    /// Studies the first rows of a grid and its last.
    pub fn of(grid: &Grid, free: &Free, has_floor: bool) -> Self {
        let mut kinds = vec![Kind::Solid];
        kinds.extend(grid.is_matrix.then_some(Kind::Mark('1')));
        let rows = marks_near_corner(grid);
        let (census, floor) = count(rows.iter().flatten(), free);
        let most = census.values().copied().max().unwrap_or(0);
        let is_wall = |&(kind, count): &(Kind, usize)| match kind {
            Kind::Mark('*' | 'S' | 'E') => false,
            Kind::Solid | Kind::Line | Kind::Mark('X') => true,
            Kind::Mark(_) => count > 1 && count * LEAST_FLOOR_PER_MARKER > floor,
        };
        // With no floor at all, any mark that is not solid may be the floor.
        let commonest = census
            .into_iter()
            .filter(|&(_, count)| has_floor && count == most);
        kinds.extend(commonest.filter(is_wall).map(|(kind, _)| kind));

        let mut drawn = grid.rows.iter().filter(|line| !line.is_blank());
        let [top, bottom] = [drawn.next(), drawn.next_back()].map(|line| {
            let cells = line.into_iter().flat_map(|it| grid.cutting.cells(it.text));
            kinds_of_border(
                &Vec::from_iter(cells.take(SAMPLE).filter_map(mark_of)),
                free,
            )
        });
        kinds.extend(
            top.into_iter()
                .filter(|kind| has_floor && bottom.contains(kind)),
        );
        let is_unsettled = most == 0;
        Self {
            kinds,
            is_unsettled,
        }
    }

    pub fn has(&self, mark: char) -> bool {
        let kind = kind_of(mark);
        self.kinds.contains(&kind)
            || self.is_unsettled && matches!(kind, Kind::Line | Kind::Mark('X'))
    }
}

fn marks_near_corner(grid: &Grid) -> Vec<Vec<char>> {
    let marks = |text| {
        grid.cutting
            .cells(text)
            .take(SAMPLE)
            .filter_map(mark_of)
            .collect()
    };
    sample(&grid.rows)
        .iter()
        .map(|line| marks(line.text))
        .collect()
}

/// Counts the marks of each kind that are not free, and those that are.
fn count<'m>(marks: impl Iterator<Item = &'m char>, free: &Free) -> (BTreeMap<Kind, usize>, usize) {
    let mut census = BTreeMap::new();
    let mut floor = 0;
    for &mark in marks {
        match free.marks().contains(mark) {
            true => floor += 1,
            false => *census.entry(kind_of(mark)).or_default() += 1,
        }
    }
    (census, floor)
}

/// Gives the kinds that a row is drawn with, if it is mostly wall. The `o` of `o--o--o` is one.
fn kinds_of_border(row: &[char], free: &Free) -> Vec<Kind> {
    let (census, floor) = count(row.iter(), free);
    let has_end = row.contains(&'S') || row.contains(&'E');
    let is_main = |count: usize| count >= SHORTEST_WALL && 2 * count > row.len();
    let has_lines = census.get(&Kind::Line).is_some_and(|&count| is_main(count));
    let is_post = |kind, count| has_lines && count > 1 && !has_end && kind != Kind::Mark('*');
    let is_wall = |&(kind, count): &(Kind, usize)| is_main(count) || is_post(kind, count);
    let walls = census
        .into_iter()
        .filter(|_| 2 * floor < row.len())
        .filter(is_wall);
    walls.map(|(kind, _)| kind).collect()
}

/// Fails if the walls are drawn in a way in which a character is not a whole cell of wall or floor.
pub(super) fn check_style(grid: &Grid) -> Result<()> {
    let rows = marks_near_corner(grid);
    let at = |row: usize, col: usize| rows.get(row).and_then(|marks| marks.get(col)).copied();
    let has_pluses = rows.iter().flatten().any(|&mark| mark == '+');
    for (row, marks) in rows.iter().enumerate() {
        for (col, &mark) in marks.iter().enumerate() {
            let [left, right] = [col.wrapping_sub(1), col + 1].map(|col| at(row, col));
            let [above, below] = [row.wrapping_sub(1), row + 1].map(|row| at(row, col));
            let is_in = |set: [Option<char>; 2], other| set.contains(&Some(other));
            let cause = if mark == '_' && is_in([left, right], '|') {
                "thin walls are not read, and an underscore is one below a cell of floor"
            } else if are_apart(mark, right, [RIGHT, LEFT]) || are_apart(mark, below, [BOTTOM, TOP])
            {
                "thin walls are not read, and these lines of box drawing leave a way between them"
            } else if mark == '.'
                && !has_pluses
                && is_in([left, right], '-')
                && is_in([above, below], '|')
            {
                "'.' may be floor or a corner post"
            } else {
                continue;
            };
            return Err(grid.rows[row].fault(message!(
                "{cause}; give walls and floor rows of their own, as in +--+, or if each character \
                 is a whole cell, name the free ones with {}",
                Setting::Free
            )));
        }
    }
    Ok(())
}

/// Whether two neighbours are box drawing, of which neither has a line towards the other. `sides`
/// are their sides that meet, as places in [`ARMS`].
fn are_apart(mark: char, other: Option<char>, sides: [usize; 2]) -> bool {
    let stops_short = |mark: char, side: usize| {
        ARMS.iter().any(|arms| arms.contains(mark)) && !ARMS[side].contains(mark)
    };
    !mark.is_ascii()
        && stops_short(mark, sides[0])
        && other.is_some_and(|it| stops_short(it, sides[1]))
}
