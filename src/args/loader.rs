//! Turns options into the library's problems, reading the files that they name.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::empty_ranges::EmptyRanges;
use super::own_names::{spelled_out, spelled_out_before};
use super::problem::{BoardArgs, CountArgs, ProblemArgs, RuleArgs, SetupArgs, TileArgs};
use super::removal::Removal;
use super::values;
use crate::console::errors::{bad_input, within};
use crate::console::input::{self, Bytes};
use crate::host::Host;
use crate::{Board, By, Error, Family, Lattice, Options, Problem, Result, Shape, TileSet, Weight};

/// Reads each file once and remarks on it once, however many cases of a sweep name it.
pub struct Loader {
    host: Arc<dyn Host>,
    empty_ranges: EmptyRanges,
    files: BTreeMap<String, Bytes>,
    boards: HashMap<BoardFile, Board>,
    tile_sets: HashMap<(TileArgs, Lattice), TileSet>,
    notes_shown: HashSet<String>,
}

/// One file gives different boards with different lattices, free characters or thresholds.
#[derive(PartialEq, Eq, Hash)]
struct BoardFile {
    path: String,
    lattice: Lattice,
    free: Option<String>,
    threshold: Option<u8>,
}

impl Loader {
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self {
            host,
            empty_ranges: EmptyRanges::Refused,
            files: BTreeMap::new(),
            boards: HashMap::new(),
            tile_sets: HashMap::new(),
            notes_shown: HashSet::new(),
        }
    }

    pub fn for_sweep(host: Arc<dyn Host>) -> Self {
        Self {
            empty_ranges: EmptyRanges::Skipped,
            ..Self::new(host)
        }
    }

    pub fn count(&mut self, args: &CountArgs) -> Result<(Problem, Options)> {
        let options = args.options(&*self.host)?;
        let problem = self.problem(&args.problem)?;
        Ok((problem, options))
    }

    pub fn problem(&mut self, args: &ProblemArgs) -> Result<Problem> {
        // A slip in these is reported before a large board is read.
        let modulus = values::modulus(&args.modulus)?;
        let lattice = args.setup.lattice.for_board(&args.setup.board.name)?;
        let tiles = self.tiles(&args.setup.tiles, lattice)?;
        let by = self.counted(&args.by, &tiles).map_err(within("--by"))?;
        let sum = self.counted(&args.sum, &tiles).map_err(within("--sum"))?;

        let mut problem = self.plain_problem(&args.setup)?;
        problem.modulus = modulus;
        problem.by = by;
        problem.fewest = args.fewest;
        problem.most = args.most;
        problem.sum = sum;
        problem.distinct = args.distinct;
        Ok(problem)
    }

    fn counted(&self, value: &Option<String>, tiles: &TileSet) -> Result<Option<By>> {
        let parse = |text: &str| {
            if self.empty_ranges.skips(text) {
                return Ok(By::Family(Family::empty()));
            }
            By::parse_on(tiles.lattice(), &spelled_out(text, tiles)?)
        };
        value.as_deref().map(parse).transpose()
    }

    pub fn add_rules(&self, args: &RuleArgs, problem: &mut Problem) -> Result<()> {
        problem.pack = args.pack;
        for name in args.rule.iter().flat_map(|list| list.split(',')) {
            problem.rules.push(name.parse().map_err(within("--rule"))?);
        }
        for text in args.weight.iter().flat_map(|list| list.split(',')) {
            let (tiles, _) = text.split_once('=').unwrap_or_default();
            if !self.empty_ranges.skips(tiles) {
                let text = spelled_out_before('=', text, &problem.tiles);
                let weight = text.and_then(|it| Weight::parse_on(problem.board.lattice(), &it));
                problem.weights.push(weight.map_err(within("--weight"))?);
            }
        }
        Ok(())
    }

    /// A board, its tiles and their rules, with no special question asked of them.
    pub fn plain_problem(&mut self, args: &SetupArgs) -> Result<Problem> {
        let lattice = args.lattice.for_board(&args.board.name)?;
        let tiles = self.tiles(&args.tiles, lattice)?;
        let wrap = values::wrap(&args.wrap)?;
        let board = self.board(&args.board, lattice)?;
        self.remark_on_supplies(&tiles, &board);
        let mut problem = Problem::new(board, tiles);
        problem.wrap = wrap;
        problem.places = args.places.among(&problem.tiles)?;
        self.add_rules(&args.rules, &mut problem)?;
        Ok(problem)
    }

    pub fn tiles(&mut self, args: &TileArgs, lattice: Lattice) -> Result<TileSet> {
        let key = (args.clone(), lattice);
        if let Some(tiles) = self.tile_sets.get(&key) {
            return Ok(tiles.clone());
        }
        let tiles = self.read_tiles(args, lattice)?;
        self.tile_sets.insert(key, tiles.clone());
        Ok(tiles)
    }

    /// Says which entries were joined or replaced. A fault in them is reported when they are used.
    pub fn remark_on_supplies(&mut self, tiles: &TileSet, board: &Board) {
        for remark in tiles.notes(board).unwrap_or_default() {
            self.note_once(remark);
        }
    }

    pub fn note_once(&mut self, remark: String) {
        if self.notes_shown.insert(remark.clone()) {
            self.host.note(&remark);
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

    fn read_tiles(&mut self, args: &TileArgs, lattice: Lattice) -> Result<TileSet> {
        if args.is_empty() {
            return Err(bad_input(
                "no tiles; give --squares 1,2 or --tiles domino or --tile-file FILE or --pieces FILE",
            ));
        }
        let mut tiles = TileSet::on(lattice);
        tiles.orient = values::orient(&args.orient)?.unwrap_or(tiles.orient);
        let rest_of = |list: &String| self.empty_ranges.rest_of(list);
        for list in args.squares.iter().filter_map(rest_of) {
            tiles.add_squares(&list).map_err(within("--squares"))?;
        }
        for list in args.cubes.iter().filter_map(rest_of) {
            tiles.add_cubes(&list).map_err(within("--cubes"))?;
        }
        for list in args.triangles.iter().filter_map(rest_of) {
            tiles.add_triangles(&list).map_err(within("--triangles"))?;
        }
        for list in args.tiles.iter().filter_map(rest_of) {
            tiles.add_list(&list).map_err(within("--tiles"))?;
        }
        for argument in &args.tile_file {
            let (path, copies) = path_and_supply(argument).map_err(within("--tile-file"))?;
            let shapes = Shape::read_all_on(lattice, self.file(path)?);
            for shape in self.host.accept(path, shapes)? {
                match &copies {
                    Some(copies) => tiles.add_limited(shape, copies.clone()),
                    None => tiles.add(shape),
                }
            }
        }
        for argument in &args.pieces {
            let (path, copies) = path_and_supply(argument).map_err(within("--pieces"))?;
            let pieces = Shape::read_pieces_on(lattice, self.file(path)?);
            for piece in self.host.accept(path, pieces)? {
                tiles.add_named(piece, copies.clone().unwrap_or(1..=1));
            }
        }
        Ok(tiles)
    }

    pub fn board(&mut self, args: &BoardArgs, lattice: Lattice) -> Result<Board> {
        let parse = |name: &str| Board::parse_on(lattice, name);
        let named = self.host.literal(&args.name, "a size", parse)?;
        let is_named = named.is_some();
        let whole = self.whole_board(args, named, lattice)?;
        if args.remove.is_empty() {
            return Ok(whole);
        }
        let mut board = whole.clone();
        for text in &args.remove {
            if self.empty_ranges.skips(text) {
                continue;
            }
            let in_option = within(format!("--remove {text}"));
            if remove(text, &mut board, &whole).map_err(&in_option)? {
                continue;
            }
            // Only a file has cells that are on the board and yet covered.
            if is_named {
                return Err(in_option(no_cell_of(&args.name, lattice)));
            }
            let name = input::name(&args.name);
            self.note_once(format!("a --remove names no free cell of {name}"));
        }
        Ok(board)
    }

    fn whole_board(
        &mut self,
        args: &BoardArgs,
        named: Option<Board>,
        lattice: Lattice,
    ) -> Result<Board> {
        let Some(board) = named else {
            return self.board_in(BoardFile {
                path: args.name.clone(),
                lattice,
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
            Some(_) if file.lattice != Lattice::Square => {
                return Err(bad_input(format!(
                    "--threshold and --lattice {} cannot be combined; only squares are read from a PNG",
                    file.lattice
                )));
            }
            Some(threshold) => Board::read_picture(bytes, threshold),
            None => Board::read_on(file.lattice, bytes, file.free.as_deref()),
        };
        let board = self.host.accept(&file.path, reading)?;
        if board.free_cells() == 0 {
            self.host.note(&format!(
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
            self.files.insert(path.into(), self.host.read(path)?);
        }
        Ok(&self.files[path])
    }
}

/// Whether the block has a free cell of `whole`, which is the board before any removal.
fn remove(block: &str, board: &mut Board, whole: &Board) -> Result<bool> {
    let removal = Removal::parse(block, board.lattice())?;
    let free_before = board.free_cells();
    removal.apply(board)?;
    if board.free_cells() < free_before {
        return Ok(true);
    }
    let mut with_this_alone = whole.clone();
    removal.apply(&mut with_this_alone)?;
    Ok(with_this_alone != *whole)
}

fn no_cell_of(name: &str, lattice: Lattice) -> Error {
    bad_input(match lattice {
        Lattice::Square => format!("that is outside the board; 'tilecount board {name}' draws it"),
        _ => format!(
            "no cell of the board is there; 'tilecount board {name} --lattice {lattice}' draws it"
        ),
    })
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
