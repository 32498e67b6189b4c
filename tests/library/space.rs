//! The other lattices by plain geometry, with none of the library's code.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use tilecount::{Lattice, Orient};

/// A layer, a row and a column of a drawing. Hexagons, and triangles that point up, have an even
/// row plus column.
pub type Spot = [i64; 3];
pub type Spots = BTreeSet<Spot>;
/// A tiling, as the tile and the cells of each piece.
pub type Tiling = BTreeSet<(usize, Spots)>;

/// A motion, as steps to take in turn. Each is a generator of the lattice's group.
pub type Motion = Vec<Step>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// This is a sixth of a turn, or among cubes a quarter.
    Turn,
    /// This turns cubes by a quarter about another axis.
    Tip,
    Mirror,
}

/// Turns a spot about the centre of the hexagon, or the tip of the triangle, at the origin.
fn sixth_turn(lattice: Lattice, [_, row, col]: Spot) -> Spot {
    let height = 3_f64.sqrt() / 2.0;
    let below_top = match lattice {
        Lattice::Hex => 0.0,
        _ if (row + col) % 2 == 0 => 2.0 / 3.0,
        _ => 1.0 / 3.0,
    };
    let (x, y) = (col as f64 / 2.0, (row as f64 + below_top) * height);
    let (x, y) = (x / 2.0 - y * height, x * height + y / 2.0);
    [
        0,
        (y / height + 0.1).floor() as i64,
        (2.0 * x).round() as i64,
    ]
}

pub fn moved(lattice: Lattice, spots: &Spots, motion: &Motion) -> Spots {
    let step = |[layer, row, col]: Spot, step: &Step| match (step, lattice) {
        (Step::Mirror, _) => [layer, row, -col],
        (Step::Turn, Lattice::Cube) => [layer, col, -row],
        (Step::Tip, Lattice::Cube) => [row, -layer, col],
        _ => sixth_turn(lattice, [layer, row, col]),
    };
    spots
        .iter()
        .map(|&spot| motion.iter().fold(spot, step))
        .collect()
}

/// Lists each motion once, with the identity first.
pub fn motions(lattice: Lattice) -> Vec<Motion> {
    let telltale = Spots::from([[i64::from(lattice == Lattice::Cube), 2, 10]]);
    let mut seen = BTreeSet::from([telltale.clone()]);
    let mut all = vec![Motion::new()];
    let mut next = 0;
    while let Some(motion) = all.get(next).cloned() {
        for step in [Step::Turn, Step::Tip, Step::Mirror] {
            let longer = [&motion[..], &[step]].concat();
            if seen.insert(moved(lattice, &telltale, &longer)) {
                all.push(longer);
            }
        }
        next += 1;
    }
    all
}

pub fn shifted(spots: &Spots, by: Spot) -> Spots {
    let shift = |spot: &Spot| std::array::from_fn(|axis| spot[axis] + by[axis]);
    spots.iter().map(shift).collect()
}

/// Finds the shift of the lattice that takes the cells as near to the origin as they go with no
/// negative coordinate.
pub fn way_home(lattice: Lattice, spots: &Spots) -> Spot {
    let least = |axis: usize| spots.iter().map(|spot| spot[axis]).min().unwrap_or(0);
    let [layer, row, col] = [0, 1, 2].map(|axis| -least(axis));
    let is_out_of_step = lattice != Lattice::Cube && (row + col) % 2 != 0;
    [layer, row, col + i64::from(is_out_of_step)]
}

pub fn at_home(lattice: Lattice, spots: &Spots) -> Spots {
    shifted(spots, way_home(lattice, spots))
}

pub fn images(lattice: Lattice, spots: &Spots, orient: Orient) -> BTreeSet<Spots> {
    let is_allowed = |motion: &Motion| match orient {
        Orient::Fixed => motion.is_empty(),
        Orient::Rotate => motion.iter().filter(|&&step| step == Step::Mirror).count() % 2 == 0,
        _ => true,
    };
    let allowed = motions(lattice).into_iter().filter(is_allowed);
    allowed
        .map(|motion| at_home(lattice, &moved(lattice, spots, &motion)))
        .collect()
}

/// Draws the spots row by row and layer by layer. `cell` marks a cell that is no triangle, and
/// `gap` any other spot.
pub fn drawing(lattice: Lattice, spots: &Spots, cell: char, gap: char) -> Vec<Vec<String>> {
    let last = |axis: usize| spots.iter().map(|spot| spot[axis]).max().unwrap_or(0);
    let mark = |spot @ [_, row, col]: Spot| match lattice {
        _ if !spots.contains(&spot) => gap,
        Lattice::Triangle => ['^', 'v'][(row + col) as usize % 2],
        _ => cell,
    };
    let row = |layer, row| (0..=last(2)).map(|col| mark([layer, row, col])).collect();
    let layer = |layer| (0..=last(1)).map(|number| row(layer, number)).collect();
    (0..=last(0)).map(layer).collect()
}

/// A board that lies as near to the origin as it can, and tiles that are not images of each other.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub lattice: Lattice,
    pub free: Spots,
    pub tiles: Vec<(Spots, RangeInclusive<u64>)>,
    pub orient: Orient,
}

impl Puzzle {
    pub fn tilings(&self) -> Vec<Tiling> {
        self.listed(false)
    }

    pub fn packings(&self) -> Vec<Tiling> {
        self.listed(true)
    }

    /// Lists each tile in each position, by its first spot. Only that spot need be free.
    fn placements(&self) -> BTreeMap<Spot, Vec<(usize, Spots)>> {
        let mut placements: BTreeMap<Spot, Vec<(usize, Spots)>> = BTreeMap::new();
        for (tile, (spots, _)) in self.tiles.iter().enumerate() {
            for image in images(self.lattice, spots, self.orient) {
                let first = *image.first().unwrap();
                for &spot in &self.free {
                    let by: Spot = std::array::from_fn(|axis| spot[axis] - first[axis]);
                    if self.lattice == Lattice::Cube || (by[1] + by[2]) % 2 == 0 {
                        placements
                            .entry(spot)
                            .or_default()
                            .push((tile, shifted(&image, by)));
                    }
                }
            }
        }
        placements
    }

    fn listed(&self, may_leave_gaps: bool) -> Vec<Tiling> {
        let placements = self.placements();
        let mut finished = Vec::new();
        let mut partial = vec![(self.free.clone(), Tiling::new())];
        while let Some((open, tiling)) = partial.pop() {
            let Some(first) = open.first() else {
                finished.push(tiling);
                continue;
            };
            if may_leave_gaps {
                partial.push((&open - &[*first].into(), tiling.clone()));
            }
            for piece in placements.get(first).into_iter().flatten() {
                if piece.1.is_subset(&open) {
                    partial.push((&open - &piece.1, &tiling | &[piece.clone()].into()));
                }
            }
        }
        let is_within_supply = |tiling: &Tiling| {
            let mut supplies = self.tiles.iter().enumerate();
            supplies.all(|(tile, (_, supply))| supply.contains(&copies(tiling, tile)))
        };
        finished.retain(is_within_supply);
        finished
    }

    /// Gives one tiling of each class under the motions that keep the board and the tiles, and tile
    /// 0 if it is `marked`.
    pub fn classes(&self, is_marked: bool) -> Vec<Tiling> {
        let lattice = self.lattice;
        let mut placements: Vec<_> = self.placements().into_values().flatten().collect();
        placements.retain(|(_, spots)| spots.is_subset(&self.free));
        let tiles_under = |motion: &Motion| {
            let mut tiles = BTreeSet::new();
            for (tile, (spots, supply)) in self.tiles.iter().enumerate() {
                let most = *supply.end().min(&((self.free.len() / spots.len()) as u64));
                if most > 0 && placements.iter().any(|piece| piece.0 == tile) {
                    let images = images(lattice, &moved(lattice, spots, motion), self.orient);
                    tiles.insert((images, *supply.start(), most, is_marked && tile == 0));
                }
            }
            tiles
        };
        let tiles = tiles_under(&Motion::new());
        let mut keeping = motions(lattice);
        keeping.retain(|motion| {
            at_home(lattice, &moved(lattice, &self.free, motion)) == self.free
                && tiles_under(motion) == tiles
        });
        let image = |tiling: &Tiling, motion: &Motion| {
            let home = way_home(lattice, &moved(lattice, &self.free, motion));
            let pieces = tiling.iter();
            let pieces = pieces.map(|(_, spots)| shifted(&moved(lattice, spots, motion), home));
            pieces.collect::<BTreeSet<_>>()
        };
        let least_image =
            |tiling: &Tiling| keeping.iter().map(|motion| image(tiling, motion)).min();
        let tilings = self.tilings().into_iter();
        let classes: BTreeMap<_, _> = tilings
            .map(|tiling| (least_image(&tiling), tiling))
            .collect();
        classes.into_values().collect()
    }
}

pub fn copies(tiling: &Tiling, tile: usize) -> u64 {
    tiling.iter().filter(|piece| piece.0 == tile).count() as u64
}
