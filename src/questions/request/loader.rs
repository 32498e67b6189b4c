//! Turns a request into a problem, reading the files that it names.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::empty_ranges::EmptyRanges;
use super::own_names::{spelled_out, spelled_out_before};
use super::{Block, Request, Source, TileRequest};
use crate::error::{Error, Result};
use crate::files::input::Bytes;
use crate::grid::{Board, Lattice};
use crate::message::{Message, message};
use crate::model::{Family, Shape, TileSet};
use crate::questions::{By, Caller, Place, Problem, Weight};
use crate::setting::Setting;

/// Makes problems from [requests](Request). It reads each file once and remarks on it once,
/// however many requests name it.
pub struct Loader {
    caller: Arc<dyn Caller>,
    empty_ranges: EmptyRanges,
    /// The contents of the files that have been read, by their paths.
    files: BTreeMap<String, Bytes>,
    boards: HashMap<BoardFile, Board>,
    tile_sets: HashMap<(TileRequest, Lattice), TileSet>,
    notes_given: HashSet<Message>,
}

/// One file gives different boards with different lattices, free characters or thresholds.
#[derive(PartialEq, Eq, Hash)]
struct BoardFile {
    source: Source,
    lattice: Lattice,
    free: Option<String>,
    threshold: Option<u8>,
}

/// Adds a list of entries to a tile set.
type AddList = fn(&mut TileSet, &str) -> Result<()>;

impl Loader {
    /// A loader that gives its notes to this caller.
    pub fn new(caller: impl Caller + 'static) -> Self {
        Self::with(Arc::new(caller), EmptyRanges::Refused)
    }

    pub(crate) fn for_sweep(caller: Arc<dyn Caller>) -> Self {
        Self::with(caller, EmptyRanges::Skipped)
    }

    fn with(caller: Arc<dyn Caller>, empty_ranges: EmptyRanges) -> Self {
        Self {
            caller,
            empty_ranges,
            files: BTreeMap::new(),
            boards: HashMap::new(),
            tile_sets: HashMap::new(),
            notes_given: HashSet::new(),
        }
    }

    /// Reads the request's board and tiles, and all that names them.
    pub fn problem(&mut self, request: &Request) -> Result<Problem> {
        request.check_has_board()?;
        let tiles = self.tiles(&request.tiles, request.lattice_of_board())?;
        self.problem_on(|loader| loader.board(request), tiles, request)
    }

    /// Asks the request's question of these tiles, on the board that `make_board` gives.
    pub(crate) fn problem_on(
        &mut self,
        make_board: impl FnOnce(&mut Self) -> Result<Board>,
        tiles: TileSet,
        request: &Request,
    ) -> Result<Problem> {
        // A slip in these is reported before a large board is read.
        let by = self.counted(Setting::By, request.by.as_deref(), &tiles)?;
        let sum = self.counted(Setting::Sum, request.sum.as_deref(), &tiles)?;
        let board = make_board(self)?;
        self.remark_on_supplies(&tiles, &board);
        Ok(Problem {
            by,
            sum,
            places: Self::places(request, &tiles)?,
            weights: self.weights(request, &tiles)?,
            wrap: request.wrap,
            pack: request.pack,
            rules: request.rules.clone(),
            modulus: request.modulus,
            fewest: request.fewest,
            most: request.most,
            distinct: request.distinct,
            board,
            tiles,
        })
    }

    fn counted(&self, setting: Setting, text: Option<&str>, tiles: &TileSet) -> Result<Option<By>> {
        let parse = |text: &str| {
            if self.empty_ranges.skips(text) {
                return Ok(By::Family(Family::empty()));
            }
            By::parse_on(tiles.lattice(), &spelled_out(text, tiles)?)
        };
        let counted = text.map(parse).transpose();
        counted.map_err(|error| error.within(setting))
    }

    pub(crate) fn places(request: &Request, tiles: &TileSet) -> Result<Vec<Place>> {
        let parse = |text: &String| {
            let spelled = spelled_out_before('@', text, tiles);
            let place = spelled.and_then(|it| Place::parse_on(tiles.lattice(), &it));
            let blame = |error: Error| error.within(message!("{} {text}", Setting::Place));
            let mut place = place.map_err(blame)?;
            let name = text.rsplit_once('@').unwrap_or_default().0.trim();
            place.name = tiles.shape_named(name)?.map(|_| name.into());
            Ok(place)
        };
        request.places.iter().map(parse).collect()
    }

    fn weights(&self, request: &Request, tiles: &TileSet) -> Result<Vec<Weight>> {
        let mut weights = Vec::new();
        for text in &request.weights {
            let (weighted, _) = text.split_once('=').unwrap_or_default();
            if !self.empty_ranges.skips(weighted) {
                let text = spelled_out_before('=', text, tiles);
                let weight = text.and_then(|it| Weight::parse_on(tiles.lattice(), &it));
                weights.push(weight.map_err(|error| error.within(Setting::Weight))?);
            }
        }
        Ok(weights)
    }

    pub(crate) fn tiles(&mut self, wanted: &TileRequest, lattice: Lattice) -> Result<TileSet> {
        let key = (wanted.clone(), lattice);
        if let Some(tiles) = self.tile_sets.get(&key) {
            return Ok(tiles.clone());
        }
        let tiles = self.read_tiles(wanted, lattice)?;
        self.tile_sets.insert(key, tiles.clone());
        Ok(tiles)
    }

    /// Says which entries were joined or replaced. A fault in them is reported when they are used.
    pub(crate) fn remark_on_supplies(&mut self, tiles: &TileSet, board: &Board) {
        for remark in tiles.notes(board).unwrap_or_default() {
            self.note_once(remark.into());
        }
    }

    pub(crate) fn note_once(&mut self, note: Message) {
        if self.notes_given.insert(note.clone()) {
            self.caller.note(note);
        }
    }

    /// Gives the paths of the files that have been read so far, sorted.
    pub(crate) fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// Gives the contents of those files, in the same order.
    pub(crate) fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.files.values().map(|bytes| &bytes[..])
    }

    fn read_tiles(&mut self, wanted: &TileRequest, lattice: Lattice) -> Result<TileSet> {
        if wanted.is_empty() {
            return Err(Error::input(message!(
                "no tiles; give {} 1,2 or {} domino or {} FILE or {} FILE",
                Setting::Squares,
                Setting::Tiles,
                Setting::TileFile,
                Setting::Pieces
            )));
        }
        let mut tiles = TileSet::on(lattice);
        tiles.orient = wanted.orient.unwrap_or(tiles.orient);
        let kinds: [(_, _, AddList); 4] = [
            (Setting::Squares, &wanted.squares, TileSet::add_squares),
            (Setting::Cubes, &wanted.cubes, TileSet::add_cubes),
            (
                Setting::Triangles,
                &wanted.triangles,
                TileSet::add_triangles,
            ),
            (Setting::Tiles, &wanted.lists, TileSet::add_list),
        ];
        for (setting, lists, add) in kinds {
            for list in lists.iter().filter_map(|it| self.empty_ranges.rest_of(it)) {
                add(&mut tiles, &list).map_err(|error| error.within(setting))?;
            }
        }
        for given in &wanted.files {
            let (file, copies) = file_and_supply(Setting::TileFile, given)?;
            let shapes = Shape::read_all_on(lattice, self.contents_of(&file)?);
            for shape in file.accept(shapes, &*self.caller)? {
                match &copies {
                    Some(copies) => tiles.add_limited(shape, copies.clone()),
                    None => tiles.add(shape),
                }
            }
        }
        for given in &wanted.pieces {
            let (file, copies) = file_and_supply(Setting::Pieces, given)?;
            let pieces = Shape::read_pieces_on(lattice, self.contents_of(&file)?);
            for piece in file.accept(pieces, &*self.caller)? {
                tiles.add_named(piece, copies.clone().unwrap_or(1..=1));
            }
        }
        Ok(tiles)
    }

    /// Reads the request's board, and takes off the cells that it removes.
    pub(crate) fn board(&mut self, request: &Request) -> Result<Board> {
        request.check_has_board()?;
        let lattice = request.lattice_of_board();
        let parse = |name: &str| Board::parse_on(lattice, name);
        let named = request.board.literal("a size", parse)?;
        let is_named = named.is_some();
        let threshold = request.checked_threshold()?;
        let whole = match named {
            Some(board) => check_is_not_read_as_file(request).map(|()| board)?,
            None => self.board_in(BoardFile {
                source: request.board.clone(),
                lattice,
                free: request.free.clone(),
                threshold,
            })?,
        };
        let mut board = whole.clone();
        for block in &request.remove {
            if self.empty_ranges == EmptyRanges::Skipped && block.is_empty() {
                continue;
            }
            let blame = |error| Block::blame(block, error);
            if remove(block, &mut board, &whole).map_err(blame)? {
                continue;
            }
            // Only a file has cells that are on the board and yet covered.
            if is_named {
                return Err(blame(no_cell_of(request.board.name(), lattice)));
            }
            let name = request.board.name_in_messages();
            self.note_once(message!(
                "a {} names no free cell of {name}",
                Setting::Remove
            ));
        }
        Ok(board)
    }

    fn board_in(&mut self, file: BoardFile) -> Result<Board> {
        if let Some(board) = self.boards.get(&file) {
            return Ok(board.clone());
        }
        let lattice = file.lattice;
        let bytes = self.contents_of(&file.source)?;
        let reading = match file.threshold {
            Some(_) if !lattice.is_drawn_as_stored() => {
                return Err(Error::input(message!(
                    "{} and {} {lattice} cannot be combined; only squares are read from a PNG",
                    Setting::Threshold,
                    Setting::Lattice
                )));
            }
            Some(threshold) => Board::read_picture(bytes, threshold),
            None => Board::read_on(lattice, bytes, file.free.as_deref()),
        };
        let board = file.source.accept(reading, &*self.caller)?;
        if board.free_cells() == 0 {
            self.caller.note(message!(
                "{} has no free cell, so it has one tiling, the empty one; \
                 if its marks mean something else, name the free ones with {}",
                file.source.name_in_messages(),
                Setting::Free
            ));
        }
        self.boards.insert(file, board.clone());
        Ok(board)
    }

    fn contents_of<'a>(&'a mut self, file: &'a Source) -> Result<&'a [u8]> {
        if let Some(contents) = file.contents_in_memory() {
            return Ok(contents);
        }
        if !self.files.contains_key(file.name()) {
            self.files.insert(file.name().into(), file.read()?);
        }
        Ok(&self.files[file.name()])
    }
}

fn check_is_not_read_as_file(request: &Request) -> Result<()> {
    let setting = match (&request.free, request.threshold) {
        (None, None) => return Ok(()),
        (Some(_), _) => Setting::Free,
        (None, Some(_)) => Setting::Threshold,
    };
    let name = request.board.name();
    Err(Error::input(message!(
        "{} applies to a file, not to the board {name}",
        setting
    )))
}

/// Takes the block off the board. It says whether the block has a free cell of `whole`, which is
/// the board before any removal.
fn remove(block: &Block, board: &mut Board, whole: &Board) -> Result<bool> {
    let free_before = board.free_cells();
    block.remove_from(board)?;
    if board.free_cells() < free_before {
        return Ok(true);
    }
    let mut with_this_alone = whole.clone();
    block.remove_from(&mut with_this_alone)?;
    Ok(with_this_alone != *whole)
}

/// The advice is a whole command, which reads the same from every front end.
fn no_cell_of(name: &str, lattice: Lattice) -> Error {
    Error::input(if lattice == Lattice::default() {
        format!("that is outside the board; 'tilecount board {name}' draws it")
    } else {
        format!(
            "no cell of the board is there; 'tilecount board {name} --lattice {lattice}' draws it"
        )
    })
}

/// Splits `FILE:N` or `FILE:A..B`, unless the whole is the name of a file.
fn file_and_supply(
    setting: Setting,
    given: &Source,
) -> Result<(Source, Option<RangeInclusive<u64>>)> {
    match given.name().rsplit_once(':') {
        Some((path, supply))
            if supply.starts_with(|mark: char| mark.is_ascii_digit())
                && given.contents_in_memory().is_none()
                && !Path::new(given.name()).exists() =>
        {
            let supply = TileSet::parse_supply(supply).map_err(|error| error.within(setting))?;
            Ok((path.into(), Some(supply)))
        }
        _ => Ok((given.clone(), None)),
    }
}
