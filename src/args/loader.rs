//! Turns options into the library's problems, reading the files that they name.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use tilecount::{Board, By, Family, Options, Problem, Result, Shape, TileSet};

use super::empty_ranges::EmptyRanges;
use super::problem::{BoardArgs, CountArgs, ProblemArgs, SetupArgs, TileArgs};
use super::removal::Removal;
use super::values;
use crate::console::errors::{bad_input, within};
use crate::console::input::{self, Bytes};
use crate::console::output::note;

/// Reads each file once and remarks on it once, however many cases of a sweep name it.
#[derive(Default)]
pub struct Loader {
    empty_ranges: EmptyRanges,
    files: BTreeMap<String, Bytes>,
    boards: HashMap<BoardFile, Board>,
    tile_sets: HashMap<TileArgs, TileSet>,
    notes_shown: HashSet<String>,
}

/// One file gives different boards with different free characters, or thresholds.
#[derive(PartialEq, Eq, Hash)]
struct BoardFile {
    path: String,
    free: Option<String>,
    threshold: Option<u8>,
}

impl Loader {
    pub fn new(empty_ranges: EmptyRanges) -> Self {
        Self {
            empty_ranges,
            ..Self::default()
        }
    }

    pub fn count(&mut self, args: &CountArgs) -> Result<(Problem, Options)> {
        let options = args.options()?;
        let problem = self.problem(&args.problem)?;
        Ok((problem, options))
    }

    pub fn problem(&mut self, args: &ProblemArgs) -> Result<Problem> {
        // A slip in these is reported before a large board is read.
        let modulus = values::modulus(&args.modulus)?;
        let by = match &args.by {
            Some(family) if self.empty_ranges.skips(family) => Some(By::Family(Family::empty())),
            by => values::by(by)?,
        };

        let mut problem = self.plain_problem(&args.setup)?;
        problem.modulus = modulus;
        problem.by = by;
        problem.fewest = args.fewest;
        problem.distinct = args.distinct;
        Ok(problem)
    }

    /// A board and its tiles, with no special question asked of them.
    pub fn plain_problem(&mut self, args: &SetupArgs) -> Result<Problem> {
        let tiles = self.tiles(&args.tiles)?;
        let wrap = values::wrap(&args.wrap)?;
        let board = self.board(&args.board)?;
        self.remark_on_supplies(&tiles, &board);
        let mut problem = Problem::new(board, tiles);
        problem.wrap = wrap;
        Ok(problem)
    }

    pub fn tiles(&mut self, args: &TileArgs) -> Result<TileSet> {
        if !self.tile_sets.contains_key(args) {
            let tiles = self.read_tiles(args)?;
            self.tile_sets.insert(args.clone(), tiles);
        }
        Ok(self.tile_sets[args].clone())
    }

    /// Says which entries were joined or replaced. A fault in them is reported when they are used.
    pub fn remark_on_supplies(&mut self, tiles: &TileSet, board: &Board) {
        for remark in tiles.notes(board).unwrap_or_default() {
            self.note_once(remark);
        }
    }

    fn note_once(&mut self, remark: String) {
        if self.notes_shown.insert(remark.clone()) {
            note(remark);
        }
    }

    /// The paths of the files read so far, sorted.
    pub fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// The contents of those files, in the same order.
    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.files.values().map(|bytes| &bytes[..])
    }

    fn read_tiles(&mut self, args: &TileArgs) -> Result<TileSet> {
        if args.is_empty() {
            return Err(bad_input(
                "no tiles; give --squares 1,2 or --tiles domino or --tile-file FILE or --pieces FILE",
            ));
        }
        let mut tiles = TileSet::default();
        tiles.orient = values::orient(&args.orient)?.unwrap_or_default();
        let rest_of = |list: &String| self.empty_ranges.rest_of(list);
        for list in args.squares.iter().filter_map(rest_of) {
            tiles.add_squares(&list).map_err(within("--squares"))?;
        }
        for list in args.tiles.iter().filter_map(rest_of) {
            tiles.add_list(&list).map_err(within("--tiles"))?;
        }
        for argument in &args.tile_file {
            let (path, copies) = path_and_supply(argument).map_err(within("--tile-file"))?;
            for shape in input::accept(path, Shape::read_all(self.file(path)?))? {
                match &copies {
                    Some(copies) => tiles.add_limited(shape, copies.clone()),
                    None => tiles.add(shape),
                }
            }
        }
        for argument in &args.pieces {
            let (path, copies) = path_and_supply(argument).map_err(within("--pieces"))?;
            for piece in input::accept(path, Shape::read_pieces(self.file(path)?))? {
                tiles.add_named(piece, copies.clone().unwrap_or(1..=1));
            }
        }
        Ok(tiles)
    }

    pub fn board(&mut self, args: &BoardArgs) -> Result<Board> {
        let whole = self.whole_board(args)?;
        if args.remove.is_empty() {
            return Ok(whole);
        }
        let mut board = whole.clone();
        for text in &args.remove {
            if !self.empty_ranges.skips(text) {
                let removed = self.remove(text, &mut board, &whole, &args.name);
                removed.map_err(|error| within(format!("--remove {text}"))(error))?;
            }
        }
        Ok(board)
    }

    /// `whole` is the board of that `name`, before any removal.
    fn remove(&mut self, text: &str, board: &mut Board, whole: &Board, name: &str) -> Result<()> {
        let removal = Removal::parse(text)?;
        removal.apply(board)?;
        if removal.has_free_cell_of(whole) {
            return Ok(());
        }
        // Only a file has cells that are on the board and yet covered.
        if !self.files.contains_key(name) {
            return Err(bad_input(format!(
                "that is outside the board; 'tilecount board {name}' draws it"
            )));
        }
        let name = input::name(name);
        self.note_once(format!("a --remove names no free cell of {name}"));
        Ok(())
    }

    fn whole_board(&mut self, args: &BoardArgs) -> Result<Board> {
        let Some(board) = input::literal(&args.name, "a size")? else {
            return self.board_in(BoardFile {
                path: args.name.clone(),
                free: args.free.clone(),
                threshold: values::threshold(&args.threshold)?,
            });
        };
        for (flag, value) in [("--free", &args.free), ("--threshold", &args.threshold)] {
            if value.is_some() {
                return Err(bad_input(format!(
                    "{flag} applies to a file, not to the board {}",
                    args.name
                )));
            }
        }
        Ok(board)
    }

    fn board_in(&mut self, file: BoardFile) -> Result<Board> {
        if let Some(board) = self.boards.get(&file) {
            return Ok(board.clone());
        }
        let bytes = self.file(&file.path)?;
        let reading = match file.threshold {
            Some(threshold) => Board::read_picture(bytes, threshold),
            None => Board::read(bytes, file.free.as_deref()),
        };
        let board = input::accept(&file.path, reading)?;
        if board.free_cells() == 0 {
            note(format!(
                "{} has no free cell, so it has one tiling, the empty one; \
                 if its marks mean something else, name the free ones with --free",
                input::name(&file.path)
            ));
        }
        self.boards.insert(file, board.clone());
        Ok(board)
    }

    fn file(&mut self, path: &str) -> Result<&[u8]> {
        if !self.files.contains_key(path) {
            self.files.insert(path.into(), input::read(path)?);
        }
        Ok(&self.files[path])
    }
}

/// Splits `FILE:N` or `FILE:A..B`, unless the whole is the name of a file.
fn path_and_supply(argument: &str) -> Result<(&str, Option<RangeInclusive<u64>>)> {
    match argument.rsplit_once(':') {
        Some((path, supply))
            if supply.starts_with(|mark: char| mark.is_ascii_digit())
                && !Path::new(argument).exists() =>
        {
            Ok((path, Some(TileSet::parse_supply(supply)?)))
        }
        _ => Ok((argument, None)),
    }
}
