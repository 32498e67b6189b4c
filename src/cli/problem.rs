//! The options that say what to count. Values are kept as text, so that a sweep can put its parameters in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use tilecount::{Board, By, Options, Orient, Problem, Result, Shape, TileSet, Wrap};

use super::limits::{Limits, parsed};
use super::output::note;
use super::{bad_input, input, within};

#[derive(clap::Args, Clone, Debug, PartialEq, Eq, Hash)]
#[command(
    next_help_heading = "Tiles (these add up, and may repeat; :N or :A..B after an entry limits its supply)"
)]
pub struct TileArgs {
    /// Squares by side, such as 1,2,5..7; 'all' is every side that fits
    #[arg(long, value_name = "SIDES")]
    pub squares: Vec<String>,
    /// Pieces (monomino, domino, L3, T4, X5, ...), families (trominoes to hexominoes), rectangles (2x3) or drawings
    /// ('##/#.'), separated by commas
    #[arg(long, value_name = "LIST")]
    pub tiles: Vec<String>,
    /// Shapes drawn with '#', separated by blank lines
    #[arg(long, value_name = "FILE")]
    pub tile_file: Vec<String>,
    /// free (turn and flip), rotate (turn only) or fixed (as drawn) [default: free]
    #[arg(long, value_name = "HOW")]
    pub orient: Option<String>,
}

#[derive(clap::Args, Clone, Debug, PartialEq, Eq, Hash)]
pub struct BoardArgs {
    /// A size such as 8x8, or a file: a drawing ('.' is free), a matrix (0 is free) or a PNG; '-' is standard input
    pub board: String,
    /// The free characters of the board's file; all others are covered
    #[arg(long, value_name = "CHARS")]
    pub free: Option<String>,
    /// cylinder (join the left and right edges), torus or none
    #[arg(long, value_name = "HOW")]
    pub wrap: Option<String>,
    #[command(flatten)]
    pub tiles: TileArgs,
}

#[derive(clap::Args, Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProblemArgs {
    #[command(flatten)]
    pub on: BoardArgs,
    /// Count modulo M, from 1 to 2^63, prime or not
    #[arg(long = "mod", value_name = "M", help_heading = "Questions")]
    pub modulus: Option<String>,
    /// Print 'K COUNT' for each number K of copies of TILE, or of all tiles ('total')
    #[arg(long, value_name = "TILE", help_heading = "Questions")]
    pub by: Option<String>,
    /// Print only the least K that has a tiling
    #[arg(long, help_heading = "Questions")]
    pub fewest: bool,
    /// Count up to turns and flips
    #[arg(long, help_heading = "Questions")]
    pub distinct: bool,
}

/// All that makes one count.
#[derive(clap::Args, Clone, Debug, PartialEq, Eq, Hash)]
pub struct CountArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// auto, split, memo, backtrack or recurrence; all give the same answer [default: auto]
    #[arg(long, value_name = "NAME", help_heading = "Method")]
    pub engine: Option<String>,
    /// Count again by an independent route, and exit 1 if the two differ
    #[arg(long, help_heading = "Method")]
    pub verify: bool,
    /// Save progress in FILE now and then, and on SIGINT or SIGTERM; go on from it if it exists
    #[arg(long, value_name = "FILE", help_heading = "Method")]
    pub checkpoint: Option<String>,
    #[command(flatten)]
    pub limits: Limits,
}

/// Reads each file once, however many cases of a sweep name it.
#[derive(Default)]
pub struct Loader {
    pub files: BTreeMap<String, Arc<[u8]>>,
    boards: HashMap<(String, Option<String>), Board>,
    tiles: HashMap<TileArgs, TileSet>,
}

pub fn orient(value: &Option<String>) -> Result<Option<Orient>> {
    let named = [
        ("free", Orient::Free),
        ("rotate", Orient::Rotate),
        ("fixed", Orient::Fixed),
    ];
    parsed("--orient", value, "free, rotate or fixed", |text| {
        lookup(&named, text)
    })
}

pub fn wrap(value: &Option<String>) -> Result<Wrap> {
    let named = [
        ("none", Wrap::Flat),
        ("cylinder", Wrap::Cylinder),
        ("torus", Wrap::Torus),
    ];
    parsed("--wrap", value, "cylinder, torus or none", |text| {
        lookup(&named, text)
    })
    .map(Option::unwrap_or_default)
}

pub fn modulus(value: &Option<String>) -> Result<Option<u64>> {
    let parse = |text: &str| {
        text.parse()
            .ok()
            .filter(|modulus| (1..=1 << 63).contains(modulus))
    };
    parsed(
        "--mod",
        value,
        "a whole number from 1 to 9223372036854775808 (2^63)",
        parse,
    )
}

fn lookup<T: Copy>(named: &[(&str, T)], text: &str) -> Option<T> {
    named
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text))
        .map(|(_, value)| *value)
}

impl Loader {
    fn file(&mut self, path: &str) -> Result<Arc<[u8]>> {
        if !self.files.contains_key(path) {
            self.files
                .insert(path.into(), input::read(path)?[..].into());
        }
        Ok(self.files[path].clone())
    }

    pub fn tiles(&mut self, args: &TileArgs) -> Result<TileSet> {
        if let Some(tiles) = self.tiles.get(args) {
            return Ok(tiles.clone());
        } else if args.squares.is_empty() && args.tiles.is_empty() && args.tile_file.is_empty() {
            return Err(bad_input(
                "no tiles; give --squares 1,2 or --tiles domino or --tile-file FILE",
            ));
        }
        let mut tiles = TileSet::default();
        tiles.orient = orient(&args.orient)?.unwrap_or_default();
        args.squares
            .iter()
            .try_for_each(|list| tiles.add_squares(list))
            .map_err(within("--squares"))?;
        args.tiles
            .iter()
            .try_for_each(|list| tiles.add_list(list))
            .map_err(within("--tiles"))?;
        for path in &args.tile_file {
            input::understood(path, Shape::read_all(&self.file(path)?))?
                .into_iter()
                .for_each(|shape| tiles.add(shape));
        }
        self.tiles.insert(args.clone(), tiles.clone());
        Ok(tiles)
    }

    fn board(
        &mut self,
        BoardArgs {
            board: path, free, ..
        }: &BoardArgs,
    ) -> Result<Board> {
        if let Some(board) = input::literal(path, "a size")? {
            return if free.is_some() {
                Err(bad_input(format!(
                    "--free applies to a file, not to the size {path}"
                )))
            } else {
                Ok(board)
            };
        }
        let key = (path.clone(), free.clone());
        if !self.boards.contains_key(&key) {
            let board = input::understood(path, Board::read(&self.file(path)?, free.as_deref()))?;
            if board.free_cells() == 0 {
                let advice = "if its marks mean something else, name the free ones with --free";
                note(format!(
                    "{} has no free cell, so it has one tiling, the empty one; {advice}",
                    input::name(path)
                ));
            }
            self.boards.insert(key.clone(), board);
        }
        Ok(self.boards[&key].clone())
    }

    pub fn plain_problem(&mut self, args: &BoardArgs) -> Result<Problem> {
        let (tiles, wrap) = (self.tiles(&args.tiles)?, wrap(&args.wrap)?);
        let mut problem = Problem::new(self.board(args)?, tiles);
        problem.wrap = wrap;
        Ok(problem)
    }

    pub fn problem(&mut self, args: &ProblemArgs) -> Result<Problem> {
        let modulus = modulus(&args.modulus)?;
        let by = |name: &String| {
            if name.eq_ignore_ascii_case("total") {
                Ok(By::Total)
            } else {
                name.parse().map(By::Tile)
            }
        };
        let by = args
            .by
            .as_ref()
            .map(by)
            .transpose()
            .map_err(within("--by"))?;
        let mut problem = self.plain_problem(&args.on)?;
        (
            problem.modulus,
            problem.by,
            problem.fewest,
            problem.distinct,
        ) = (modulus, by, args.fewest, args.distinct);
        Ok(problem)
    }

    pub fn count(&mut self, args: &CountArgs) -> Result<(Problem, Options)> {
        let mut options = args.limits.options()?;
        options.engine = args
            .engine
            .as_deref()
            .unwrap_or("auto")
            .parse()
            .map_err(within("--engine"))?;
        (options.verify, options.checkpoint) =
            (args.verify, args.checkpoint.as_ref().map(Into::into));
        Ok((self.problem(&args.problem)?, options))
    }
}
