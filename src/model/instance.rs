//! A board with its tiles: a problem with nothing left to resolve.

use std::fmt::Write;
use std::sync::Arc;

use super::{Columns, Fold, Laid, Rules, Shape, Supply, Tile, Topology, Twist};
use crate::arith::Track;
use crate::grid::{CellSet, Lattice, Symmetry, Vector, bounds};
use crate::model::Fingerprint;

/// An exact-cover problem: what every engine counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub board: CellSet,
    pub tiles: Vec<Tile>,
    pub topology: Topology,
    /// With a fold, only the tilings that these motions of the board keep are counted. The least
    /// cell of each orbit then stands for the orbit.
    pub fold: Option<Fold>,
    pub track: Track,
    /// With columns, a tile's weight is the number of its kind, and is not to be added up.
    pub columns: Option<Arc<Columns>>,
    pub rules: Rules,
    /// Whether each tiling counts once for each unit of its weight, as if one tile that weighs were
    /// chosen. The track is then plain.
    pub chooses_one: bool,
    /// The tiles that every tiling has, in sorted order. Their cells are free, and their copies are
    /// part of the supplies.
    pub laid: Vec<Laid>,
    /// The free cells on which the blank may not lie, in the board's box. They are set by
    /// [`Self::requiring`], and are never all the free cells or none.
    pub required: Option<CellSet>,
}

impl Instance {
    /// Asks for the plain count on a flat board.
    pub fn plain(board: CellSet, tiles: Vec<Tile>) -> Self {
        Self {
            board,
            tiles,
            topology: Topology::FLAT,
            fold: None,
            track: Track::Plain,
            columns: None,
            rules: Rules::default(),
            chooses_one: false,
            laid: Vec::new(),
            required: None,
        }
    }

    #[cfg(test)]
    pub fn parse(size: &str, tiles: &str) -> Self {
        Self::on(
            size.parse::<crate::Board>().unwrap().cell_set().clone(),
            tiles,
        )
    }

    #[cfg(test)]
    pub fn on(board: CellSet, tiles: &str) -> Self {
        let tiles = super::TileSet::parse_on(board.lattice(), tiles).unwrap();
        let tiles = tiles.resolve(&board).unwrap();
        Self::plain(board, tiles)
    }

    pub fn rows(&self) -> usize {
        self.board.rows() as usize
    }

    pub fn cols(&self) -> usize {
        self.board.cols() as usize
    }

    pub fn with_board(&self, board: CellSet) -> Self {
        self.with(board, self.tiles.clone())
    }

    /// Asks the same question of another board and other tiles. The blank may lie anywhere on it,
    /// until [`Self::requiring`] says otherwise.
    pub fn with(&self, board: CellSet, tiles: Vec<Tile>) -> Self {
        Self {
            fold: self.fold.as_ref().map(|fold| fold.on(&board)),
            board,
            tiles,
            columns: self.columns.clone(),
            laid: self.laid.clone(),
            required: None,
            rules: self.rules.clone(),
            ..*self
        }
    }

    /// Asks the same question of a part of the board, which has this corner and holds all that is
    /// laid.
    pub fn cut_to(&self, part: CellSet, corner: Vector) -> Self {
        let within_part = |cell| {
            let on_board = self.board.stacks().coordinates(cell);
            let in_part = std::array::from_fn(|axis| on_board[axis] - corner[axis]);
            part.stacks().cell(in_part)
        };
        let moved = |laid: &Laid| laid.moved(laid.image.clone(), within_part);
        let required = self.required_within(&part, corner);
        Self {
            laid: self.laid.iter().map(moved).collect(),
            ..self.with_board(part).requiring(required)
        }
    }

    /// Gives the [part](Self::part_at) that lies in the middle of the board.
    pub fn middle_part(&self, sides: [u64; 3]) -> Self {
        let whole = self.board.sides();
        let corner = std::array::from_fn(|axis| (whole[axis] - sides[axis]) / 2);
        self.part_at(corner, sides)
    }

    /// Asks the same question of a part of the board, with nothing laid and no copy demanded.
    pub fn part_at(&self, corner: [u64; 3], sides: [u64; 3]) -> Self {
        let range_along =
            |axis: usize| corner[axis] as usize..(corner[axis] + sides[axis]) as usize;
        let ranges = std::array::from_fn(range_along);
        let mut part = Self {
            board: self.board.cropped(ranges),
            fold: None,
            laid: Vec::new(),
            ..self.clone()
        };
        for tile in &mut part.tiles {
            tile.supply.least = 0;
        }
        let required = self.required_within(&part.board, corner.map(i128::from));
        part.requiring(required)
    }

    /// Cuts the empty margins off a flat board, and also gives the corner of what is left.
    pub fn trimmed(&self) -> (Self, Vector) {
        if !self.has_holes() || !self.is_flat() {
            return (self.clone(), [0; 3]);
        }
        let (corner, _) = bounds(self.lattice(), self.board.ends_of_lines());
        (self.cut_to(self.board.trimmed(), corner), corner)
    }

    pub fn is_flat(&self) -> bool {
        self.topology.is_flat()
    }

    /// Gives a strip that is as wide as the board and has no end, with just the images that fit the
    /// board.
    pub fn endless(&self) -> Self {
        let alone =
            |(tile, image): (usize, &Shape)| self.tiles[tile].with_images(vec![image.clone()]);
        self.with(
            self.board.strip(u64::MAX),
            self.images().map(alone).collect(),
        )
    }

    pub fn lattice(&self) -> Lattice {
        self.board.lattice()
    }

    /// Whether some cell of the board's box is not free.
    pub fn has_holes(&self) -> bool {
        self.board.pattern().is_some()
    }

    /// Whether the cells of the board's box are all alike: free, and open to the same tiles.
    pub fn is_uniform(&self) -> bool {
        !self.has_holes() && self.required.is_none()
    }

    pub fn has_supply(&self) -> bool {
        self.tiles.iter().any(|tile| tile.supply != Supply::ANY)
    }

    pub fn has_multiplicities(&self) -> bool {
        self.tiles.iter().any(|tile| tile.multiplicity > 1)
    }

    /// Bounds the bits of the count. A tiling is known from which cell of which image lies on each
    /// cell of the board, and from one choice within each tile's multiplicity.
    pub fn most_bits_of_count(&self) -> f64 {
        let ways = |(tile, image): (usize, &Shape)| {
            image.area() as f64 * self.tiles[tile].multiplicity as f64
        };
        let ways_per_cell = self.images().map(ways).sum::<f64>() + 1.0;
        let cells = self.board.free_cells() as f64;
        let choices = if self.chooses_one { cells + 1.0 } else { 1.0 };
        cells * ways_per_cell.log2() + choices.log2()
    }

    /// Names the problem in a way that is the same in every release. Checkpoints and shards rely on
    /// it, so a new field may add to the text only when it is not at its default.
    pub fn fingerprint(&self) -> Fingerprint {
        let Self {
            board,
            tiles,
            topology,
            fold,
            track,
            columns,
            rules,
            chooses_one,
            laid,
            required,
        } = self;
        let board = describe_cells(board);
        let fold = fold.as_ref().map_or("0".into(), Fold::in_fingerprint);
        let track = *track as u8;
        let Topology {
            wraps_rows,
            wraps_cols,
            twist,
        } = topology;
        let mut text = format!("{board} {wraps_rows} {wraps_cols} {fold} {track}");
        text += twist.in_fingerprint();
        // Writing to a string cannot fail.
        for condition in rules.conditions() {
            let _ = write!(text, " {}", condition.in_fingerprint(rules));
        }
        if *chooses_one {
            text += " one chosen";
        }
        if let Some(columns) = columns {
            let _ = write!(text, " {columns}");
        }
        for tile in tiles {
            let Supply { least, most } = tile.supply;
            let _ = write!(text, "\n{least} {most} {}", tile.weight);
            if tile.multiplicity != 1 {
                let _ = write!(text, " in {} colours", tile.multiplicity);
            }
            if tile.is_blank {
                text += " blank";
            }
            for image in &tile.images {
                let _ = write!(text, " {}", describe_cells(&image.0));
            }
        }
        for Laid { cells, image } in laid {
            let _ = write!(text, "\nlaid {}", describe_cells(&image.0));
            for (row, col) in cells {
                let _ = write!(text, " {row},{col}");
            }
        }
        if let Some(required) = required {
            let _ = write!(text, "\nrequired {}", describe_cells(required));
        }
        Fingerprint::of(text)
    }

    /// Gives the same problem with board and tiles turned or flipped together.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        if symmetry == Symmetry::IDENTITY {
            return self.clone();
        }
        let tiles = self.tiles.iter().map(|tile| tile.transformed(symmetry));
        let board = self.board.transformed(symmetry);
        Self {
            fold: (self.fold.as_ref()).map(|fold| fold.seen_after(symmetry, &board)),
            laid: self.laid_after(symmetry, &board),
            required: self.required_after(symmetry, &board),
            board,
            tiles: tiles.collect(),
            columns: self.columns.clone(),
            topology: self.topology.transformed(symmetry),
            rules: self.rules.transformed(symmetry),
            ..*self
        }
    }

    /// Finds the least of the instance's turned and flipped images, which is the same for all of
    /// them.
    pub fn canonical(&self) -> Self {
        let boards = self
            .board
            .symmetries()
            .map(|symmetry| (self.board.transformed(symmetry), symmetry));
        let mut boards: Vec<_> = boards.collect();
        boards.sort_by(|a, b| a.0.cmp(&b.0));
        // Tiles cost more to turn, so they are turned only by the symmetries that give the least
        // board.
        let least = boards.iter().take_while(|(board, _)| *board == boards[0].0);
        let images = least.map(|&(_, symmetry)| {
            let mut image = self.transformed(symmetry);
            image.tiles.sort_by(|a, b| a.images.cmp(&b.images));
            image
        });
        let least = images.min_by(|a, b| {
            let edges = |image: &Self| image.topology;
            let by_edges = edges(a).cmp(&edges(b)).then(a.rules.cmp(&b.rules));
            let [ours, theirs] = [a, b].map(|image| image.tiles.iter().map(Tile::essence));
            let by_tiles = by_edges.then_with(|| ours.cmp(theirs));
            let by_laid = by_tiles.then_with(|| a.laid.cmp(&b.laid));
            by_laid.then_with(|| a.required.cmp(&b.required))
        });
        least.expect("there is a least board")
    }

    /// Gives the images that may fit the board, each with its tile's index.
    pub fn images(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let tiles = self.tiles.iter().enumerate();
        tiles
            .filter(|(_, tile)| tile.supply.most > 0 && tile.multiplicity > 0)
            .flat_map(|(index, tile)| tile.images.iter().map(move |image| (index, image)))
            .filter(|(_, image)| self.may_fit(image))
    }

    /// Says for each tile whether it has one of those images.
    pub(super) fn which_tiles_may_fit(&self) -> Vec<bool> {
        let mut may_fit = vec![false; self.tiles.len()];
        for (tile, _) in self.images() {
            may_fit[tile] = true;
        }
        may_fit
    }

    pub(super) fn may_fit(&self, image: &Shape) -> bool {
        if self.is_flat() {
            return image.is_within(&self.board);
        }
        // On a wrapped board a long shape may coil without meeting itself. A rectangle can do so
        // only if it comes round upside down.
        let may_miss_itself =
            self.topology.twist != Twist::None && image.area() <= self.board.volume();
        let can_coil = !image.is_rectangle() || may_miss_itself;
        let fits_rows = image.rows() <= self.board.rows() || self.topology.wraps_rows && can_coil;
        let fits_cols = image.cols() <= self.board.cols() || self.topology.wraps_cols && can_coil;
        fits_rows && fits_cols
    }

    /// The most rows that a placement spans, which is at least 1.
    pub fn reach(&self) -> usize {
        let tallest = self.images().map(|(_, image)| image.rows()).max();
        let mut reach = self.topology.twist.reach(tallest.unwrap_or(1));
        if self.fold.is_some() && self.joins_last_rows_to_first() {
            // Across the seam, the cell that stands for one of a placement's may be in any row.
            reach = u64::MAX;
        }
        reach.min(self.board.rows()).max(1) as usize
    }

    /// Whether a placement may have cells in both the first rows and the last.
    pub fn joins_last_rows_to_first(&self) -> bool {
        self.topology.wraps_rows && self.topology.twist != Twist::Interleaved
    }
}

/// Describes a board or an image for a fingerprint. Stored files describe squares without the name
/// of their lattice.
fn describe_cells(board: &CellSet) -> String {
    let [rows, width, depth] = board.sides();
    let size = match board.lattice() {
        Lattice::Square => format!("{rows}x{width}"),
        lattice => format!("{lattice} {rows}x{width}x{depth}"),
    };
    match board.pattern() {
        Some(free) => {
            let bytes: &[u8] = bytemuck::cast_slice(free.words());
            format!("{size}:{}", Fingerprint::of(bytes))
        }
        None => format!("{size}:"),
    }
}
