//! Lets one branch stand for its images under the board's symmetries.
//!
//! Take an item that every tiling has once, the *pivot*: a piece, or a cell. The options that take
//! it or one of its images fall into orbits, which are put in some order. Every tiling has a first
//! orbit that it uses, and as many such tilings have one option of that orbit as any other. So a
//! root chooses just one of them, bars the earlier orbits, and counts for the whole orbit.
//!
//! A tiling that has `m` options of that orbit, as at several corners, is then counted `m` times.
//! So it adds only `1 / m`, which is made a whole number by counting everything more often.

use std::collections::{BTreeMap, BTreeSet};

use super::matrix::Matrix;
use crate::arith::gcd;
use crate::engines::search::tree::Branch;

/// A pivot has at most this many images, so that their least common multiple fits a word.
const MOST_IMAGES_OF_PIVOT: usize = 24;
/// A root has at most this many moves. Each multiplies the roots by the places of a piece, and many
/// flat pieces can lie in the plane of one mirror.
const MOST_MOVES_OF_ROOT: usize = 2;

/// The symmetries of a matrix, with the identity.
pub(in crate::engines::search) struct Symmetries<'a> {
    matrix: &'a Matrix,
    all: Vec<Permutation>,
}

/// What a symmetry turns each cell and each tile into.
struct Permutation {
    cells: Vec<u32>,
    tiles: Vec<usize>,
}

/// The orbits of the options that take a pivot or its images. Checkpoints rely on their order.
pub(in crate::engines::search) struct Orbits {
    pub(super) roots: Vec<Branch>,
    /// The first option of each orbit takes the pivot, and stands for the orbit.
    orbits: Vec<Vec<u32>>,
    /// The number of each option's orbit.
    numbers: BTreeMap<u32, usize>,
    overcount: u64,
}

impl<'a> Symmetries<'a> {
    pub fn of(matrix: &'a Matrix) -> Self {
        let (instance, cells) = (&matrix.instance, &matrix.placed.cells);
        let mut all = vec![Permutation {
            cells: (0..cells.len() as u32).collect(),
            tiles: (0..instance.tiles.len()).collect(),
        }];
        // Otherwise a tile and its cells do not tell which option they are.
        if instance.is_flat() && instance.fold.is_none() && !instance.chooses_one {
            for automorphism in instance.automorphisms() {
                let image = |&cell| {
                    let image = instance.image_of(&[cell], &automorphism.motion)[0];
                    cells.binary_search(&image).expect("the board is kept") as u32
                };
                all.push(Permutation {
                    cells: cells.iter().map(image).collect(),
                    tiles: automorphism.successors.to_vec(),
                });
            }
        }
        Self { matrix, all }
    }

    /// Lists one of each orbit of the items that can be a pivot, from the most promising on. Those
    /// have few orbits of options, and so leave little to try.
    pub fn pivots(&self) -> Vec<u32> {
        if self.all.len() == 1 {
            return Vec::new();
        }
        let mut ranked = Vec::new();
        for item in 0..self.matrix.items() as u32 {
            if let Some(images) = self.images_of_pivot(item)
                && images.first() == Some(&item)
            {
                let options = self.matrix.cover().takers[item].len() * images.len();
                ranked.push((options, item));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, item)| item).collect()
    }

    /// Gives an item with its images, or `None` if it cannot be a pivot.
    fn images_of_pivot(&self, item: u32) -> Option<BTreeSet<u32>> {
        let matrix = self.matrix;
        let supplies = &matrix.placed.supplies;
        let image = |permutation: &Permutation| match permutation.cells.get(item as usize) {
            Some(&cell) => Some(cell),
            None => {
                let tile = supplies.iter().position(|&it| it == Some(item))?;
                supplies[permutation.tiles[tile]]
            }
        };
        let images: BTreeSet<_> = self.all.iter().map(image).collect::<Option<_>>()?;
        // The marks of a rule need not be symmetric, so a cell may have a filler where its image
        // has none.
        let are_wanted = images.iter().all(|&image| matrix.wants_once(image));
        let suits = are_wanted && images.len() <= MOST_IMAGES_OF_PIVOT;
        suits.then_some(images)
    }

    /// Gives the orbits around an item, or `None` if it cannot be a pivot.
    pub fn orbits(&self, pivot: u32) -> Option<Orbits> {
        let images = self.images_of_pivot(pivot)?;
        let group: Vec<_> = self.all.iter().collect();
        let orbits = self.orbits_of_takers(pivot, &images, &group);
        let mut roots = Vec::new();
        for orbit in &orbits {
            self.add_roots(&Branch::WHOLE, pivot, orbit, &group, &mut roots);
        }
        let numbered = orbits.iter().enumerate();
        let numbers =
            numbered.flat_map(|(number, orbit)| orbit.iter().map(move |&it| (it, number)));
        let least_multiple = |multiple, number| multiple / gcd(multiple, number) * number;
        Some(Orbits {
            roots,
            numbers: numbers.collect(),
            orbits,
            overcount: (1..=images.len() as u128).fold(1, least_multiple) as u64,
        })
    }

    /// Parts the takers of an item and of its images into orbits under a group, which starts with
    /// the identity. The first option of each orbit takes the item itself.
    fn orbits_of_takers(
        &self,
        item: u32,
        images: &BTreeSet<u32>,
        group: &[&Permutation],
    ) -> Vec<Vec<u32>> {
        let takers = &self.matrix.cover().takers;
        let all = images.iter().flat_map(|&image| &takers[image]);
        let mut unsorted: BTreeMap<_, _> = all.map(|&it| (self.place(it, group[0]), it)).collect();
        let mut orbits = Vec::new();
        for &first in &takers[item] {
            if unsorted.contains_key(&self.place(first, group[0])) {
                let places = group
                    .iter()
                    .map(|permutation| self.place(first, permutation));
                orbits.push(places.filter_map(|place| unsorted.remove(&place)).collect());
            }
        }
        orbits
    }

    /// Adds the branch that chooses the first option of an orbit, and counts for them all. The
    /// symmetries that keep this option go on to confine a piece that they keep, if there is one.
    fn add_roots(
        &self,
        parent: &Branch,
        item: u32,
        orbit: &[u32],
        group: &[&Permutation],
        roots: &mut Vec<Branch>,
    ) {
        let branch = Branch {
            moves: [&parent.moves[..], &[item, orbit[0]]].concat(),
            times: parent.times * orbit.len() as u64,
        };
        let place = self.place(orbit[0], group[0]);
        let keeps_option = |it: &&Permutation| self.place(orbit[0], it) == place;
        let group: Vec<_> = group.iter().copied().filter(keeps_option).collect();
        let Some(piece) = self.piece_to_confine(&branch, &group) else {
            return roots.push(branch);
        };
        for orbit in self.orbits_of_takers(piece, &BTreeSet::from([piece]), &group) {
            self.add_roots(&branch, piece, &orbit, &group, roots);
        }
    }

    /// Finds the item of the piece that has the fewest places, of those that the branch has yet to
    /// place and that the group keeps.
    fn piece_to_confine(&self, branch: &Branch, group: &[&Permutation]) -> Option<u32> {
        let placed = &self.matrix.placed;
        let (moves, _) = branch.moves.as_chunks();
        if group.len() == 1 || moves.len() == MOST_MOVES_OF_ROOT {
            return None;
        }
        let is_open = |tile| {
            moves
                .iter()
                .all(|&[_, option]| placed.tile_of(option) != tile)
        };
        let is_kept = |tile: usize| group.iter().all(|it| it.tiles[tile] == tile);
        let tiles = (0..placed.supplies.len()).filter(|&it| is_open(it) && is_kept(it));
        let pieces = tiles.filter_map(|tile| placed.supplies[tile]);
        let once = pieces.filter(|&item| self.matrix.wants_once(item));
        once.min_by_key(|&item| placed.cover.takers[item].len())
    }

    /// Gives the tile and the cells of an option's image.
    fn place(&self, option: u32, permutation: &Permutation) -> (usize, Vec<u32>) {
        let placed = &self.matrix.placed;
        let items = placed.cover.options[option].iter();
        let cells = items.map_while(|&item| permutation.cells.get(item as usize).copied());
        let mut cells: Vec<_> = cells.collect();
        cells.sort_unstable();
        (permutation.tiles[placed.tile_of(option)], cells)
    }
}

impl Orbits {
    /// Gives the options of the orbits before this option's, or `None` if it is in no orbit.
    pub(super) fn options_before(&self, option: u32) -> Option<impl Iterator<Item = u32>> {
        let number = *self.numbers.get(&option)?;
        // The choice of any option for a pivot that has no other image bars all the others.
        let earlier = if self.overcount == 1 { 0 } else { number };
        Some(self.orbits[..earlier].iter().flatten().copied())
    }

    pub(super) fn overcount(&self) -> u64 {
        self.overcount
    }

    /// Gives `1 / m` of the overcount, for a tiling whose first option is that of its root.
    pub(super) fn share_of(&self, options: &[u32]) -> u64 {
        let of_root = self.numbers.get(&options[0]);
        let in_orbit = options.iter().filter(|it| self.numbers.get(it) == of_root);
        self.overcount / in_orbit.count() as u64
    }
}
