//! What a user asks, before any file has been read.
//!
//! ```text
//! options, keywords ──► Template ──► Request ──► Problem, Options
//!                       as written   typed       with the files read, by a Loader
//! ```
//!
//! The command line and Python both write their settings into a [`Template`]. A sweep keeps that,
//! and makes a request for each case by putting in its parameters.
//!
//! | Files | Job |
//! |---|---|
//! | `template`, `values`, `formula` | The settings as written, and how the text of each is read |
//! | `source`, `block` | Where a board or a shape comes from, and the cells to remove or to make optional |
//! | `loader`, `own_names`, `empty_ranges` | Reads the files, and resolves all that names a tile |
//! | `exact_cover`, `burrtools` | Read a `.dlx` or an `.xmpuzzle` file in the place of a board |

mod block;
mod burrtools;
mod empty_ranges;
mod exact_cover;
pub(crate) mod formula;
mod loader;
mod own_names;
mod source;
mod template;
pub(crate) mod values;

pub use block::Block;
pub(crate) use empty_ranges::has_empty_range;
pub use loader::Loader;
pub use source::Source;
pub use template::{Template, Value};

use std::num::NonZeroUsize;
use std::path::Path;

use super::caller::Caller;
use crate::error::{Error, Result};
use crate::files::read::{ReadAs, Reader};
use crate::grid::Lattice;
use crate::message::message;
use crate::model::{Leap, NamedSymmetry, Orient, Rule, Wrap};
use crate::runtime::Options;
use crate::setting::Setting;

/// This is some times what a thread's stack and heap take before it does any work.
const BYTES_PER_THREAD: u64 = 256 << 10;

/// A question as a user puts it, with its board and tiles still to be read. A [`Loader`] makes a
/// [`Problem`](crate::Problem) of it, whose fields have the same meanings.
///
/// A field that names tiles is text, since its meaning depends on the lattice and on the names in
/// the user's own box of pieces.
///
/// ```
/// use tilecount::{Loader, Request, Wrap};
/// let mut request = Request::default();
/// request.board = "4x4".into();
/// request.tiles.lists.push("domino".into());
/// request.wrap = Wrap::Torus;
/// let problem = Loader::new(|note| eprintln!("{note}")).problem(&request)?;
/// assert_eq!(problem.count_with(&request.options)?.count, 272_u16.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The tiles to cover the board with.
    pub tiles: TileRequest,
    /// The board, as a size, a name or a file.
    pub board: Source,
    /// The cells to take off the board.
    pub remove: Vec<Block>,
    /// The cells that may stay empty.
    pub optional: Vec<Block>,
    /// The characters or values that are free in the board's file.
    pub free: Option<String>,
    /// The darkest grey that is free in the board's picture.
    pub threshold: Option<u8>,
    /// The side of a cell in any picture, in pixels.
    pub cell: Option<NonZeroUsize>,
    /// The reading to take of any file that has two.
    pub read_as: Option<ReadAs>,
    /// The problem to take from a file of BurrTools, counted from 1.
    pub problem: Option<NonZeroUsize>,
    /// The kind of cell. By default it is the one that the board's size implies.
    pub lattice: Option<Lattice>,
    /// The tiles to lay beforehand, each as `DRAWING@ROW,COL`.
    pub places: Vec<String>,
    /// The edges that are joined.
    pub wrap: Wrap,
    /// Whether cells may stay empty.
    pub pack: bool,
    /// The rules that a tiling must obey.
    pub rules: Vec<Rule>,
    /// The leaps by which tiles keep apart.
    pub apart: Vec<Leap>,
    /// The leaps by which tiles keep watch on the empty cells.
    pub dominate: Vec<Leap>,
    /// The weights of tiles, each as `TILE=N`.
    pub weights: Vec<String>,
    /// The modulus of the count.
    pub modulus: Option<u64>,
    /// The tile or family by whose copies the tilings are sorted, or `total` or `each`.
    pub by: Option<String>,
    /// Any others that they are sorted by, each in a further column.
    pub then_by: Vec<String>,
    /// Whether only the tilings with the fewest tiles count.
    pub fewest: bool,
    /// Whether only the tilings with the most tiles count.
    pub most: bool,
    /// The tile or family whose copies are added up over all tilings, or `total`.
    pub sum: Option<String>,
    /// Whether tilings are counted up to symmetry.
    pub distinct: bool,
    /// Whether no flip is taken for a symmetry.
    pub turns_only: bool,
    /// The symmetries that must keep a tiling.
    pub symmetric: Vec<NamedSymmetry>,
    /// The engine and the limits.
    pub options: Options,
}

/// The tiles of a [`Request`]. All its lists add up.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TileRequest {
    /// Lists of the sides of squares, such as `1,2,5..7`.
    pub squares: Vec<String>,
    /// Lists of the sides of cubes.
    pub cubes: Vec<String>,
    /// Lists of the sides of triangles.
    pub triangles: Vec<String>,
    /// Lists of pieces, families, sizes and drawings, such as `domino,L3:2`.
    pub lists: Vec<String>,
    /// Files of shapes that may be used any number of times.
    pub files: Vec<Source>,
    /// Files of pieces that are each used once.
    pub pieces: Vec<Source>,
    /// How tiles may turn. The default depends on the question and on the lattice.
    pub orient: Option<Orient>,
}

impl Request {
    /// Reads one value of a setting into its field.
    fn set(&mut self, setting: Setting, value: &Value) -> Result<()> {
        let text = || value.text(setting).map(String::from);
        let (tiles, options) = (&mut self.tiles, &mut self.options);
        match setting {
            Setting::Squares => tiles.squares.push(text()?),
            Setting::Cubes => tiles.cubes.push(text()?),
            Setting::Triangles => tiles.triangles.push(text()?),
            Setting::Tiles => tiles.lists.push(text()?),
            Setting::TileFile => tiles.files.push(value.source(setting)?),
            Setting::Pieces => tiles.pieces.push(value.source(setting)?),
            Setting::Orient => tiles.orient = Some(values::orient(&text()?)?),
            Setting::Board => self.board = value.source(setting)?,
            Setting::Remove => self.remove.push(Block::parse(setting, &text()?)?),
            Setting::Optional => self.optional.push(Block::parse(setting, &text()?)?),
            Setting::Cell => self.cell = Some(values::positive(setting, &text()?)?),
            Setting::ReadAs => self.read_as = Some(values::named(setting, &text()?)?),
            Setting::Problem => self.problem = Some(values::positive(setting, &text()?)?),
            Setting::Free => self.free = Some(text()?),
            Setting::Threshold => self.threshold = Some(values::threshold(&text()?)?),
            Setting::Lattice => self.lattice = Some(values::named(setting, &text()?)?),
            Setting::Place => self.places.push(text()?),
            Setting::Wrap => self.wrap = values::wrap(&text()?)?,
            Setting::Pack => self.pack = value.is_on(setting)?,
            Setting::Rule => self.rules.extend(values::rules(&text()?)?),
            Setting::Apart => self.apart.push(values::named(setting, &text()?)?),
            Setting::Dominate => self.dominate.push(values::named(setting, &text()?)?),
            Setting::Weight => self.weights.extend(text()?.split(',').map(String::from)),
            Setting::Modulus => self.modulus = Some(values::modulus(&text()?)?),
            Setting::By if self.by.is_some() => self.then_by.push(text()?),
            Setting::By => self.by = Some(text()?),
            Setting::Fewest => self.fewest = value.is_on(setting)?,
            Setting::Most => self.most = value.is_on(setting)?,
            Setting::Sum => self.sum = Some(text()?),
            Setting::Distinct => (self.distinct, self.turns_only) = values::distinct(value)?,
            Setting::Symmetric => self.symmetric.extend(values::symmetries(&text()?)?),
            Setting::Engine => options.engine = values::named(setting, &text()?)?,
            Setting::Verify => options.verify = value.is_on(setting)?,
            Setting::Checkpoint => options.checkpoint = Some(value.path(setting)?),
            Setting::Scratch => options.scratch = Some(value.path(setting)?),
            Setting::Threads => options.threads = Some(values::positive(setting, &text()?)?.get()),
            Setting::Memory => options.memory = Some(values::memory(&text()?)?),
            Setting::Timeout => options.timeout = Some(values::timeout(&text()?)?),
            Setting::Shard
            | Setting::Parameter
            | Setting::Cols
            | Setting::Step
            | Setting::Copies
            | Setting::From
            | Setting::To
            | Setting::Outside => {
                return Err(Error::input(message!(
                    "{} is no part of a request",
                    setting
                )));
            }
        }
        Ok(())
    }

    /// Gives the options to run with: those of the request, with no more threads than its memory
    /// can hold, and as the caller [adopts](Caller::adopt) them.
    pub fn options_for(&self, caller: &dyn Caller) -> Options {
        let mut options = self.options.clone();
        if let Some(bytes) = options.memory {
            let affordable = (bytes / BYTES_PER_THREAD).max(1) as usize;
            options.threads = options.threads.map(|threads| threads.min(affordable));
        }
        caller.adopt(&mut options);
        options
    }

    /// Gives the lattice that was named, or else the one that the board's size implies.
    pub(crate) fn lattice_of_board(&self) -> Lattice {
        let sides = || self.board.name().split(values::TIMES);
        let is_number = |side: &str| side.parse::<i128>().is_ok();
        let implied = sides()
            .all(is_number)
            .then(|| Lattice::implied_by_sides(sides().count()));
        let implied = implied.or(self.names_burrtools().then_some(Lattice::Cube));
        self.lattice.or(implied).unwrap_or_default()
    }

    /// Gives the reader of its files.
    pub(crate) fn reader(&self) -> Reader {
        Reader {
            lattice: self.lattice_of_board(),
            free: self.free.clone(),
            threshold: self.threshold,
            cell: self.cell,
            read_as: self.read_as,
        }
    }

    /// Finds a setting that says what the marks or the greys of the board's file mean.
    fn setting_for_drawings(&self) -> Option<Setting> {
        let threshold = self.threshold.map(|_| Setting::Threshold);
        threshold.or(self.free.as_ref().map(|_| Setting::Free))
    }

    fn board_has_extension(&self, extension: &str) -> bool {
        let own = Path::new(self.board.name()).extension();
        own.is_some_and(|it| it.eq_ignore_ascii_case(extension))
    }
}

impl TileRequest {
    pub(crate) fn is_empty(&self) -> bool {
        let lists = [&self.squares, &self.cubes, &self.triangles, &self.lists];
        lists.iter().all(|list| list.is_empty()) && self.files.is_empty() && self.pieces.is_empty()
    }
}
