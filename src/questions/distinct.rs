//! Counts up to symmetry, by Burnside's lemma: the mean over the symmetries of the tilings that each one keeps.

use dashu_int::UBig;
use num_modular::ModularUnaryOps;

use crate::Result;
use crate::arith::{Ring, Tally};
use crate::count::Solver;
use crate::grid::Symmetry;
use crate::model::{Instance, Supply, Tile};

/// For each symmetry of the instance, the identity first, the problem of the tilings that it keeps.
pub(super) fn folds(instance: &Instance) -> Vec<Instance> {
    let trimmed = instance.with_board(instance.board.trimmed());
    let fold = |symmetry: Symmetry| {
        if symmetry == Symmetry::IDENTITY {
            return Some(trimmed.clone());
        }
        let keeps_board = trimmed.board.transformed(symmetry) == trimmed.board;
        let tiles = keeps_board.then(|| orbits(&trimmed.tiles, symmetry))??;
        Some(Instance {
            tiles,
            fold: Some(symmetry),
            ..trimmed.clone()
        })
    };
    Symmetry::all().filter_map(fold).collect()
}

/// Tiles that the symmetry turns into each other, as one tile. A tiling that it keeps has equally many of each, so
/// their supplies add up. `None` if it does not keep the tile set.
fn orbits(tiles: &[Tile], symmetry: Symmetry) -> Option<Vec<Tile>> {
    let image_of = |index: usize| {
        let image = tiles[index].transformed(symmetry);
        [index]
            .into_iter()
            .chain(0..tiles.len())
            .find(|&other| tiles[other].matches(&image))
    };
    let images: Vec<usize> = (0..tiles.len()).map(image_of).collect::<Option<_>>()?;
    let orbit = |first: usize| {
        let others: Vec<_> = std::iter::successors(Some(images[first]), |&at| Some(images[at]))
            .take_while(|&at| at != first)
            .collect();
        let (mut tile, size) = (tiles[first].clone(), others.len() as u64 + 1);
        tile.images
            .extend(others.iter().flat_map(|&other| tiles[other].images.clone()));
        tile.supply = Supply {
            least: tile.supply.least.saturating_mul(size),
            most: tile.supply.most.saturating_mul(size),
        };
        others.iter().all(|&other| other > first).then_some(tile)
    };
    Some((0..tiles.len()).filter_map(orbit).collect())
}

/// The ring in which a sum can be divided by `order`, a power of two, to give a result in `ring`.
pub(super) fn ring_for_sum(ring: Ring, order: u64) -> Ring {
    match ring {
        Ring::Modulo(modulus) if modulus % 2 == 0 => modulus
            .checked_mul(order)
            .filter(|&wider| wider <= 1 << 63)
            .map_or(Ring::Exact, Ring::Modulo),
        _ => ring,
    }
}

pub(super) fn count(instance: &Instance, ring: Ring, solver: &mut Solver) -> Result<Tally> {
    if ring == Ring::Bound {
        return solver.count(instance, ring);
    }
    let (folds, mut sum, job) = (folds(instance), Tally::default(), solver.job);
    let (order, last) = (folds.len() as u64, folds.len() as f64);
    let wider = ring_for_sum(ring, order);
    for (index, fold) in folds.iter().enumerate() {
        let share = |index: usize| {
            if index == 0 {
                0.0
            } else {
                0.5 + 0.5 * index as f64 / last
            }
        };
        sum.add_all(&job.share(share(index), share(index + 1), || solver.count(fold, wider))?);
    }
    let mut mean = sum.settled(wider, instance.track);
    for count in mean.0.values_mut() {
        *count = match ring {
            Ring::Modulo(modulus) if modulus % 2 == 1 => {
                &*count * UBig::from(order.invm(&modulus).unwrap_or(0))
            }
            _ => &*count / order,
        };
    }
    Ok(mean.settled(ring, instance.track))
}
