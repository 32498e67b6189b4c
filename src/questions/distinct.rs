//! Counts up to symmetry, by Burnside's lemma: the mean, over the symmetries of the problem, of the
//! tilings that each one keeps.

use dashu_int::UBig;
use num_modular::ModularUnaryOps;

use crate::arith::{Ring, Tally, gcd};
use crate::engines::Purpose;
use crate::error::Result;
use crate::model::{Instance, Supply, Tile};
use crate::planner::Solver;
use crate::runtime::{Control, Share};

/// The identity keeps every tiling, so its count takes about as long as all the others.
const SHARE_OF_IDENTITY: f64 = 0.5;

pub(super) fn count(
    instance: &Instance,
    ring: Ring,
    purpose: Purpose,
    share: Share,
    solver: &mut Solver,
) -> Result<Tally> {
    let folds = folds(instance, solver.control())?;
    let order = folds.len() as u64;
    let wider_ring = ring_for_sum(ring, order);
    let mut sum = Tally::default();
    for (index, fold) in folds.iter().enumerate() {
        let share = match index {
            0 if order == 1 => share,
            0 => share.between(0.0, SHARE_OF_IDENTITY),
            _ => share
                .between(SHARE_OF_IDENTITY, 1.0)
                .nth(index - 1, folds.len() - 1),
        };
        sum.add_all(&solver.count(fold, wider_ring, purpose, share)?);
    }
    let mut mean = sum.settled(wider_ring, instance.track);
    for count in mean.0.values_mut() {
        *count = divided(count, order, ring);
    }
    Ok(mean.settled(ring, instance.track))
}

/// Gives for each symmetry of the instance, the identity first, the problem of the tilings that it
/// keeps.
pub(super) fn folds(instance: &Instance, control: &Control) -> Result<Vec<Instance>> {
    let (trimmed, _) = instance.trimmed();
    let mut folds = vec![trimmed.clone()];
    for automorphism in trimmed.automorphisms_of_tilings(control)? {
        folds.push(Instance {
            tiles: tile_orbits(&trimmed.tiles, &automorphism.successors),
            fold: Some(automorphism.motion),
            ..trimmed.clone()
        });
    }
    Ok(folds)
}

#[cfg(feature = "cli")]
impl super::Problem {
    /// Whether the count is up to a symmetry that keeps the tilings, but not the tiles as they are
    /// listed.
    pub(crate) fn has_symmetries_beyond_its_list(&self) -> bool {
        let instance = || self.instance(&crate::Options::default());
        self.distinct && instance().is_ok_and(|it| it.has_symmetries_beyond_its_list())
    }
}

/// Joins the tiles that a symmetry turns into each other into one tile. A tiling that the symmetry
/// keeps has equally many of each, so their supplies add up.
fn tile_orbits(tiles: &[Tile], successors: &[usize]) -> Vec<Tile> {
    let mut orbits = Vec::new();
    for first in 0..tiles.len() {
        let next = |&index: &usize| Some(successors[index]).filter(|&next| next != first);
        let members: Vec<_> = std::iter::successors(Some(first), next).collect();
        if members.iter().all(|&member| member >= first) {
            orbits.push(merged(tiles, &members));
        }
    }
    orbits
}

fn merged(tiles: &[Tile], members: &[usize]) -> Tile {
    let mut tile = tiles[members[0]].clone();
    for &other in &members[1..] {
        tile.images.extend_from_slice(&tiles[other].images);
    }
    let size = members.len() as u64;
    tile.supply = Supply {
        least: tile.supply.least.saturating_mul(size),
        most: tile.supply.most.saturating_mul(size),
    };
    tile
}

/// The ring in which a sum can be divided by `order` to give a result in `ring`. If the order has
/// no inverse modulo M, the sum is taken modulo M times the order, where it divides exactly.
pub(super) fn ring_for_sum(ring: Ring, order: u64) -> Ring {
    match ring {
        Ring::Modulo(modulus) if !are_coprime(modulus, order) => match modulus.checked_mul(order) {
            Some(wider) if wider <= Ring::MOST_MODULUS => Ring::Modulo(wider),
            _ => Ring::Exact,
        },
        _ => ring,
    }
}

/// Divides `sum`, which is in the [`ring_for_sum`] of `ring`. The result has yet to be reduced.
fn divided(sum: &UBig, order: u64, ring: Ring) -> UBig {
    match ring {
        // Modulo 1 there is no inverse, and every count is 0.
        Ring::Modulo(modulus) if are_coprime(modulus, order) => {
            sum * order.invm(&modulus).unwrap_or(0)
        }
        _ => sum / order,
    }
}

fn are_coprime(a: u64, b: u64) -> bool {
    gcd(a.into(), b.into()) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_is_right_for_a_group_of_any_order() {
        let mean = UBig::from(10_u8).pow(25) + 7_u8;
        for order in [1, 2, 6, 8, 12, 48] {
            for modulus in [1, 2, 3, 9, 35, 1000, (1 << 63) - 2] {
                let ring = Ring::Modulo(modulus);
                let sum = ring_for_sum(ring, order).reduce(&mean * order);
                let found = ring.reduce(divided(&sum, order, ring));
                assert_eq!(found, ring.reduce(mean.clone()), "{order} modulo {modulus}");
            }
        }
    }
}
