//! A board: the cells to be tiled, each at its position in the board's drawing.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{Bitboard, Cell, CellSet, DrawingMap, Lattice, Point, Steps, Vector};
use crate::error::{Error, Result};

/// The cells to be tiled.
///
/// It parses from a size (`8x8`, `3x3x3`) or a name (`aztec:5`, `staircase:5`), and by
/// [`Self::parse_on`] on any lattice. It displays as a drawing, which [`Self::read_on`] reads. Its
/// rows, columns and positions are those of that drawing.
///
/// ```
/// use tilecount::{Bitboard, Board};
/// let notched = Board::from(Bitboard::from_fn(8, 8, |row, col| (row, col) != (0, 0))?);
/// assert_eq!(notched.free_cells(), 63);
/// assert_eq!(Board::rectangle(10_u64.pow(18), 100).free_cells(), 10_u128.pow(20));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    /// The numbers of layers, rows and columns in the drawing.
    extent: [u64; 3],
    free: CellSet,
    /// The cells that are drawn, free or covered, in the same box as `free`. Unless the lattice is
    /// slanted, they fill the box.
    outline: CellSet,
    /// The free cells that must be covered, in the same box. It is `None` if they all must.
    required: Option<CellSet>,
    map: DrawingMap,
    /// The words that are written on cells, as on a calendar.
    words: Arc<BTreeMap<Point, String>>,
}

/// The numbers of a board's size, `RxC` or `AxBxC`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Size {
    /// The number of layers, if the lattice [has layers](Lattice::has_layers).
    pub layers: Option<u64>,
    /// The number of rows in one layer.
    pub rows: u64,
    /// The number of squares, hexagons or cubes in a row, or of its pairs of triangles.
    pub cols: u64,
}

impl Board {
    /// Makes a rectangle of squares that are all free. It takes no memory, whatever its size.
    pub fn rectangle(rows: u64, cols: u64) -> Self {
        Self::of(CellSet::rectangle(rows, cols))
    }

    /// Makes the board that has these free cells. On a slanted lattice, it has no covered ones.
    pub(crate) fn of(free: CellSet) -> Self {
        let outline = if free.lattice().is_slanted() {
            free.clone()
        } else {
            free.strip(free.rows())
        };
        Self::within(outline, free)
    }

    /// Makes the board whose drawing has the cells of `outline`, of which these are free.
    pub(crate) fn within(outline: CellSet, free: CellSet) -> Self {
        let (map, extent) = DrawingMap::of_cell_set(&outline);
        Self {
            extent,
            free,
            outline,
            required: None,
            map,
            words: Arc::default(),
        }
    }

    /// Covers a block of cells, of which some may be covered already. Fails, and changes nothing,
    /// if the block goes past an edge, or if the board is past [`Bitboard::MAX_CELLS`].
    ///
    /// ```
    /// let mut board = tilecount::Board::rectangle(2, 4);
    /// board.remove(0..=0, 1..=2)?;
    /// assert_eq!(board.to_string(), ".##.\n....\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn remove(&mut self, rows: RangeInclusive<u64>, cols: RangeInclusive<u64>) -> Result<()> {
        self.remove_from_layers(0..=0, rows, cols)
    }

    /// Covers a block of cells in each of these layers, as [`Self::remove`] does in layer 0.
    pub fn remove_from_layers(
        &mut self,
        layers: RangeInclusive<u64>,
        rows: RangeInclusive<u64>,
        cols: RangeInclusive<u64>,
    ) -> Result<()> {
        self.remove_all(&[layers, rows, cols].map(Steps::from))
    }

    /// Covers the cells that are in these layers, rows and columns.
    pub(crate) fn remove_all(&mut self, block: &[Steps; 3]) -> Result<()> {
        if !self.has_run_in(block)? {
            return Ok(());
        }
        self.free.remove(runs_in(&self.outline, self.map, block))?;
        if let Some(required) = &mut self.required {
            required.remove(runs_in(&self.outline, self.map, block))?;
        }
        self.required.take_if(|required| *required == self.free);
        Ok(())
    }

    /// Lets the free cells of a block stay empty. The layers are `0..=0` unless the lattice has
    /// layers. Fails as [`Self::remove`] does.
    ///
    /// ```
    /// let mut board = tilecount::Board::rectangle(2, 4);
    /// board.make_optional(0..=0, 0..=1, 3..=3)?;
    /// assert_eq!(board.to_string(), "...+\n...+\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn make_optional(
        &mut self,
        layers: RangeInclusive<u64>,
        rows: RangeInclusive<u64>,
        cols: RangeInclusive<u64>,
    ) -> Result<()> {
        self.make_all_optional(&[layers, rows, cols].map(Steps::from))
    }

    /// Lets the free cells that are in these layers, rows and columns stay empty.
    pub(crate) fn make_all_optional(&mut self, block: &[Steps; 3]) -> Result<()> {
        if !self.has_run_in(block)? {
            return Ok(());
        }
        let mut required = self.required.as_ref().unwrap_or(&self.free).clone();
        required.remove(runs_in(&self.outline, self.map, block))?;
        *self = self.clone().requiring(required);
        Ok(())
    }

    /// Gives the board on which just these of the free cells must be covered.
    pub(crate) fn requiring(self, required: CellSet) -> Self {
        let required = (required != self.free).then_some(required);
        Self { required, ..self }
    }

    /// Gives the free cells that must be covered, in the box of [`Self::cell_set`], unless all must.
    pub(crate) fn required_cells(&self) -> Option<&CellSet> {
        self.required.as_ref()
    }

    /// The number of free cells that may stay empty.
    pub fn optional_cells(&self) -> u128 {
        let required = self.required_cells().unwrap_or(&self.free);
        self.free.free_cells() - required.free_cells()
    }

    /// Checks a block of the drawing, and says whether it takes any run of the bitboard.
    fn has_run_in(&self, block: &[Steps; 3]) -> Result<bool> {
        if block.iter().any(|side| side.is_empty()) {
            return Ok(false);
        }
        self.check_is_within(block.map(|side| side.last))?;
        Bitboard::check_size(self.free.rows() as usize, self.free.cols() as usize)?;
        Ok(runs_in(&self.outline, self.map, block).next().is_some())
    }

    fn check_is_within(&self, position: [u64; 3]) -> Result<()> {
        if position.iter().zip(self.extent).all(|(&at, end)| at < end) {
            return Ok(());
        }
        let has_layers = self.lattice().has_layers() || position[0] > 0;
        let spell = |numbers: [u64; 3], between: &str| {
            let [layer, rest @ ..] = numbers.map(|number| number.to_string());
            let parts = has_layers.then_some(layer).into_iter().chain(rest);
            parts.collect::<Vec<_>>().join(between)
        };
        let what = if self.lattice().is_slanted() {
            "whose drawing"
        } else {
            "which"
        };
        Err(Error::input(format!(
            "the cell {} is outside the board, {what} is {}; cells count from {}",
            spell(position, ","),
            spell(self.extent, "x"),
            spell([0; 3], ","),
        )))
    }

    /// The kind of its cells.
    pub fn lattice(&self) -> Lattice {
        self.free.lattice()
    }

    /// The number of layers, which is 1 unless the lattice [has layers](Lattice::has_layers).
    pub fn layers(&self) -> u64 {
        self.extent[0]
    }

    /// The number of rows in a layer.
    pub fn rows(&self) -> u64 {
        self.extent[1]
    }

    /// The number of columns.
    pub fn cols(&self) -> u64 {
        self.extent[2]
    }

    /// The size of the least board `RxC` or `AxBxC` of its lattice that holds all its cells, free
    /// or covered.
    pub fn size(&self) -> Size {
        self.free.size()
    }

    /// Whether every cell of its [size](Self::size) is free.
    pub fn is_full(&self) -> bool {
        self.free.pattern().is_none()
    }

    /// The number of cells to be covered.
    pub fn free_cells(&self) -> u128 {
        self.free.free_cells()
    }

    /// Whether the cell, in layer 0, is on the board and free.
    #[inline]
    pub fn is_free(&self, (row, col): Cell) -> bool {
        if self.lattice().is_drawn_as_stored() {
            return self.free.is_free((row, col));
        }
        let mark = self.mark_at((0, row, col));
        mark.is_some_and(|mark| mark != COVERED)
    }

    /// Gives the mark that its drawing has at a position: `#` for a covered cell, `+` for one that
    /// may stay empty, and `.`, `^` or `v` for any other. It gives `None` if no cell of the board is
    /// there.
    pub fn mark_at(&self, position: Point) -> Option<char> {
        let cell = self.map.cell_at(position)?;
        if !self.free.has(cell) {
            self.outline.has(cell).then_some(COVERED)
        } else if self.required_cells().is_some_and(|it| !it.has(cell)) {
            Some(OPTIONAL)
        } else {
            Some(self.map.pointer(cell).unwrap_or(FREE))
        }
    }

    /// Gives the words that are written on its cells, each with its position, in reading order.
    pub fn words(&self) -> impl Iterator<Item = (Point, &str)> {
        self.words.iter().map(|(&at, word)| (at, word.as_str()))
    }

    pub(crate) fn with_words(self, words: BTreeMap<Point, String>) -> Self {
        let words = Arc::new(words);
        Self { words, ..self }
    }

    pub(crate) fn cell_set(&self) -> &CellSet {
        &self.free
    }

    /// Gives the position at which a cell of its bitboard is drawn.
    pub(crate) fn position(&self, cell: Cell) -> Point {
        self.map.position(self.free.stacks().coordinates(cell))
    }

    /// Gives the coordinates of the cell that is drawn at a position, or that would be if the board
    /// went on.
    pub(crate) fn cell_at(&self, position: Point) -> Option<Vector> {
        self.map.cell_at(position)
    }

    fn write_row(&self, layer: usize, row: usize, out: &mut impl Write) -> fmt::Result {
        // A row ends at its last cell.
        let mut blanks = 0;
        for col in 0..self.cols() as usize {
            let Some(mark) = self.mark_at((layer, row, col)) else {
                blanks += 1;
                continue;
            };
            for _ in 0..std::mem::take(&mut blanks) {
                out.write_char(' ')?;
            }
            out.write_char(mark)?;
        }
        out.write_char('\n')
    }
}

const FREE: char = '.';
const COVERED: char = '#';
pub(crate) const OPTIONAL: char = '+';

/// Lists the runs of a cell set's bitboard that a block of its drawing takes, each with its row.
fn runs_in(
    cell_set: &CellSet,
    map: DrawingMap,
    &[layers, rows, cols]: &[Steps; 3],
) -> impl Iterator<Item = (usize, Range<usize>)> {
    // Columns that are side by side make one run.
    let (starts, width) = match cols.step {
        1 => (
            Steps::from(cols.first..=cols.first),
            cols.last - cols.first + 1,
        ),
        _ => (cols, 1),
    };
    let lines_of = move |layer| {
        rows.numbers()
            .map(move |row| (layer as usize, row as usize))
    };
    layers.numbers().flat_map(lines_of).flat_map(move |line| {
        let run_from = move |start| {
            run_of(
                cell_set,
                map,
                line,
                start as usize..(start + width) as usize,
            )
        };
        starts.numbers().filter_map(run_from)
    })
}

/// Finds the row and the columns of a cell set's bitboard that are drawn in these columns of one
/// line.
fn run_of(
    cell_set: &CellSet,
    map: DrawingMap,
    (layer, row): (usize, usize),
    cols: Range<usize>,
) -> Option<(usize, Range<usize>)> {
    let mut cells = cols.filter_map(|col| map.cell_at((layer, row, col)));
    let first = cells.next()?;
    let last = cells.next_back().unwrap_or(first);
    // On a slanted lattice, a line of the drawing runs on past both ends of the box.
    let [.., depth] = cell_set.sides().map(i128::from);
    let within_box = |col: i128| col.clamp(0, cell_set.cols().into()) as usize;
    let col_of = |[_, stack, place]: [i128; 3]| stack * depth + place;
    let run = within_box(col_of(first))..within_box(col_of(last) + 1);
    Some((first[0] as usize, run))
}

impl From<Bitboard> for Board {
    /// Makes the board of squares whose free cells are those of the set.
    fn from(free: Bitboard) -> Self {
        Self::of(free.into())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An empty file is no board, so one covered cell stands for a board with none.
        if self.extent.contains(&0) {
            return writeln!(out, "{COVERED}");
        }
        for layer in 0..self.layers() as usize {
            if layer > 0 {
                out.write_str("--\n")?;
            }
            for row in 0..self.rows() as usize {
                self.write_row(layer, row, out)?;
            }
        }
        Ok(())
    }
}
