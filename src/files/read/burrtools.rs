//! The puzzles of BurrTools: XML, usually packed by gzip.

use std::collections::BTreeSet;
use std::io::Read;

use flate2::read::GzDecoder;
use serde::Deserialize;

use super::text;
use crate::error::{Error, Result};
use crate::grid::{Board, CellSet, Lattice, Vector};
use crate::message::message;
use crate::model::{NamedShape, Shape, TileSet};
use crate::setting::Setting;

/// This is room for many thousands of saved solutions. A small file could unpack to any size.
const MOST_BYTES: u64 = 1 << 28;
const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
/// The grids, in the order of their numbers in a file.
const GRIDS: [&str; 5] = [
    "cubes",
    "triangular prisms",
    "spheres",
    "rhombic tetrahedra",
    "tetrahedra and octahedra",
];

#[derive(Deserialize)]
struct Puzzle {
    #[serde(rename = "gridType", default)]
    grid: GridType,
    shapes: Items<Voxels>,
    #[serde(default)]
    problems: Items<Task>,
}

/// The children of an element, whatever they are called.
#[derive(Deserialize)]
struct Items<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    all: Vec<T>,
}

impl<T> Default for Items<T> {
    fn default() -> Self {
        Self { all: Vec::new() }
    }
}

#[derive(Default, Deserialize)]
struct GridType {
    #[serde(rename = "@type")]
    number: usize,
}

/// A box of cells, in which x runs fastest.
#[derive(Deserialize)]
struct Voxels {
    #[serde(rename = "@x")]
    cols: u32,
    #[serde(rename = "@y")]
    rows: u32,
    #[serde(rename = "@z")]
    layers: u32,
    #[serde(rename = "@name")]
    name: Option<String>,
    /// A cell is `#` (filled), `+` (variable) or `_` (empty), and then the number of any colour.
    #[serde(rename = "$text", default)]
    marks: String,
}

/// What BurrTools calls a problem.
#[derive(Deserialize)]
struct Task {
    #[serde(rename = "@maxHoles")]
    most_holes: Option<u64>,
    #[serde(default)]
    shapes: Items<Usage>,
    result: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    #[serde(rename = "@id")]
    shape: usize,
    #[serde(rename = "@count")]
    count: Option<u64>,
    #[serde(rename = "@min")]
    least: Option<u64>,
    #[serde(rename = "@max")]
    most: Option<u64>,
}

/// Reads the board and the pieces of a problem. Problems are numbered from 1.
pub(crate) fn read(bytes: &[u8], number: Option<usize>) -> Result<(Board, TileSet)> {
    let puzzle = parse(bytes)?;
    if puzzle.grid.number != 0 {
        let grid = GRIDS.get(puzzle.grid.number).unwrap_or(&"an unknown kind");
        return Err(Error::input(format!(
            "its grid is of {grid}, and only cubes are read"
        )));
    }
    let task = choose(&puzzle.problems.all, number)?;
    let voxels = |usage: &Usage| puzzle.shapes.all.get(usage.shape);
    let result = task.result.as_ref().and_then(voxels);
    let result =
        result.ok_or_else(|| Error::input("the problem has no result; set one in BurrTools"))?;
    if task.shapes.all.is_empty() {
        return Err(Error::input("the problem has no piece"));
    }

    let mut tiles = TileSet::on(Lattice::Cube);
    let has_coloured_result = result.has_colours();
    let mut used = BTreeSet::new();
    for usage in &task.shapes.all {
        if !used.insert(usage.shape) {
            return Err(damaged("a piece is listed twice"));
        }
        let piece = voxels(usage).ok_or_else(|| damaged("a piece is none of its shapes"))?;
        let (least, most) = match (usage.count, usage.least, usage.most) {
            (Some(count), ..) => (count, count),
            (None, Some(least), Some(most)) if least <= most => (least, most),
            _ => return Err(damaged("a piece has no count")),
        };
        if has_coloured_result && piece.has_colours() {
            return Err(Error::input(
                "colour constraints are not read; take the colours off the result",
            ));
        }
        if least < most && task.most_holes.is_some() {
            return Err(Error::input(
                "a maximum number of holes is not read; clear it in BurrTools",
            ));
        }
        tiles.add_named(piece.piece(usage.shape)?, least..=most);
    }
    Ok((result.board()?, tiles))
}

fn parse(bytes: &[u8]) -> Result<Puzzle> {
    let packed: Box<dyn Read> = match bytes.starts_with(GZIP_SIGNATURE) {
        true => Box::new(GzDecoder::new(bytes)),
        false => Box::new(bytes),
    };
    let mut xml = Vec::new();
    packed
        .take(MOST_BYTES + 1)
        .read_to_end(&mut xml)
        .map_err(damaged)?;
    if xml.len() as u64 > MOST_BYTES {
        return Err(Error::size(
            "unpacked, the puzzle is past the limit of 256 MiB",
        ));
    }
    quick_xml::de::from_str(&text::decode(&xml)?).map_err(damaged)
}

fn damaged(cause: impl ToString) -> Error {
    let cause = text::excerpt(&cause.to_string());
    Error::input(format!(
        "this is no puzzle of BurrTools, or a damaged one: {cause}"
    ))
}

fn choose(tasks: &[Task], number: Option<usize>) -> Result<&Task> {
    let count = tasks.len();
    let number = number.or((count == 1).then_some(1));
    let chosen = number.and_then(|number| tasks.get(number.checked_sub(1)?));
    chosen.ok_or_else(|| match count {
        0 => Error::input("the file has no problem; add one in BurrTools"),
        1 => Error::input(message!(
            "the file has one problem; leave {} out",
            Setting::Problem
        )),
        _ => Error::input(message!(
            "the file has {count} problems; pick one with {}, from 1 to {count}",
            Setting::Problem
        )),
    })
}

impl Voxels {
    fn has_colours(&self) -> bool {
        self.marks.contains(|mark| matches!(mark, '1'..='9'))
    }

    /// Gives the cells that have one of these marks.
    fn cells(&self, wanted: &str) -> Result<impl Iterator<Item = Vector> + Clone> {
        let [layers, rows, cols] = [self.layers, self.rows, self.cols].map(i128::from);
        let marks = self.marks.chars();
        let marks = marks.filter(|mark| !mark.is_ascii_digit() && !mark.is_whitespace());
        let is_whole = marks.clone().count() as i128 == layers * rows * cols;
        if !is_whole || marks.clone().any(|mark| !"#+_".contains(mark)) {
            return Err(damaged("a shape does not fill its box"));
        }
        let chosen = (0_i128..)
            .zip(marks)
            .filter(move |&(_, mark)| wanted.contains(mark));
        Ok(chosen.map(move |(at, _)| [at / cols / rows, at / cols % rows, at % cols]))
    }

    fn board(&self) -> Result<Board> {
        let (free, corner) = CellSet::of_cells(Lattice::Cube, self.cells("#+")?)?;
        if free.free_cells() == 0 {
            return Err(Error::input("the problem's result has no cell"));
        }
        let within_box = |cell: Vector| std::array::from_fn(|axis| cell[axis] - corner[axis]);
        let required = free.with_cells(self.cells("#")?.map(within_box))?;
        Ok(Board::of(free).requiring(required))
    }

    /// Makes the piece. BurrTools shows its shapes as S1, S2 and so on.
    fn piece(&self, index: usize) -> Result<NamedShape> {
        let is_name = |name: &String| !name.trim().is_empty() && !name.contains(char::is_control);
        let name = self.name.clone().filter(is_name);
        let name = name.unwrap_or_else(|| format!("S{}", index + 1));
        if self.marks.contains('+') || !self.marks.contains('#') {
            return Err(Error::input(format!(
                "the piece {name} must have filled cells, and no variable ones"
            )));
        }
        Ok(Shape::of_cells(Lattice::Cube, self.cells("#")?)?.named(&name))
    }
}
