//! Turns options into the library's problems, reading the files that they name.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use tilecount::{Board, Options, Problem, Result, Shape, TileSet};

use super::problem::{CountArgs, ProblemArgs, SetupArgs, TileArgs};
use super::values;
use crate::console::errors::{bad_input, within};
use crate::console::input::{self, Bytes};
use crate::console::output::note;

/// Reads each file once and remarks on it once, however many cases of a sweep name it.
#[derive(Default)]
pub struct Loader {
    files: BTreeMap<String, Bytes>,
    boards: HashMap<BoardFile, Board>,
    tile_sets: HashMap<TileArgs, TileSet>,
}

/// One file gives different boards with different free characters.
#[derive(PartialEq, Eq, Hash)]
struct BoardFile {
    path: String,
    free: Option<String>,
}

impl Loader {
    pub fn count(&mut self, args: &CountArgs) -> Result<(Problem, Options)> {
        let options = args.options()?;
        let problem = self.problem(&args.problem)?;
        Ok((problem, options))
    }

    pub fn problem(&mut self, args: &ProblemArgs) -> Result<Problem> {
        // A slip in these is reported before a large board is read.
        let modulus = values::modulus(&args.modulus)?;
        let by = values::by(&args.by)?;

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
        let board = self.board(args)?;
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
                "no tiles; give --squares 1,2 or --tiles domino or --tile-file FILE",
            ));
        }
        let mut tiles = TileSet::default();
        tiles.orient = values::orient(&args.orient)?.unwrap_or_default();
        for list in &args.squares {
            tiles.add_squares(list).map_err(within("--squares"))?;
        }
        for list in &args.tiles {
            tiles.add_list(list).map_err(within("--tiles"))?;
        }
        for path in &args.tile_file {
            let reading = Shape::read_all(self.file(path)?);
            for shape in input::accept(path, reading)? {
                tiles.add(shape);
            }
        }
        Ok(tiles)
    }

    fn board(&mut self, args: &SetupArgs) -> Result<Board> {
        match input::literal(&args.board, "a size")? {
            Some(_) if args.free.is_some() => Err(bad_input(format!(
                "--free applies to a file, not to the size {}",
                args.board
            ))),
            Some(rectangle) => Ok(rectangle),
            None => self.board_in(BoardFile {
                path: args.board.clone(),
                free: args.free.clone(),
            }),
        }
    }

    fn board_in(&mut self, file: BoardFile) -> Result<Board> {
        if let Some(board) = self.boards.get(&file) {
            return Ok(board.clone());
        }
        let reading = Board::read(self.file(&file.path)?, file.free.as_deref());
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
