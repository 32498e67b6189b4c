//! Real weights, as the whole weights that tapes already carry.
//!
//! A tape knows how much more one term of a sum weighs than the other. Each real factor gets one
//! digit of that number, which then says how many more tiles with that factor the term has. The
//! digits of a difference may be negative, so the base is over twice the tiles of a pass.

use crate::arith::Track;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::Instance;
use crate::setting::Setting;

/// The factors that the digits of a weight stand for, lowest first.
pub(super) struct Weights {
    factors: Vec<f64>,
    /// The most tiles that a pass places.
    most_tiles: i64,
}

/// What a weight multiplies a count by.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub factor: f64,
    /// The roundings that went into it.
    pub roundings: u64,
}

impl Weights {
    /// Gives each tile the weight that stands for its factor. If the digits run out, a whole factor
    /// becomes a multiplicity, which is slower.
    pub fn assign(instance: &mut Instance, factors: &[f64], most_tiles: usize) -> Result<Self> {
        let is_whole = |factor: f64| factor as u64 as f64 == factor;
        let of_images = instance.images().map(|(tile, _)| factors[tile]);
        let mut distinct: Vec<_> = of_images.filter(|&factor| factor != 1.0).collect();
        distinct.sort_by_key(|&factor| (is_whole(factor), factor.to_bits()));
        distinct.dedup();

        let most_tiles = most_tiles as i64;
        let places = std::iter::successors(Some(1), |place| Some(place * base(most_tiles)));
        let fits = |place: &i64| u32::try_from(place * most_tiles).is_ok();
        let places: Vec<_> = places.take_while(fits).collect();
        let room = places.len();
        if distinct.get(room).is_some_and(|&factor| !is_whole(factor)) {
            return Err(Error::size(message!(
                "at this width, {} is past the limit of {room} values that are not whole",
                Setting::Weight
            )));
        }
        distinct.truncate(room);

        for (tile, &factor) in instance.tiles.iter_mut().zip(factors) {
            match distinct.iter().position(|&other| other == factor) {
                Some(digit) => (tile.weight, tile.multiplicity) = (places[digit] as u32, 1),
                None => tile.multiplicity = factor as u64,
            }
        }
        if !distinct.is_empty() {
            instance.track = Track::Every;
        }
        Ok(Self {
            factors: distinct,
            most_tiles,
        })
    }

    /// Gives the roundings that a pass inherits from its factors, each of which may itself stand
    /// for a decimal that no float equals.
    pub fn roundings_of_input(&self) -> u64 {
        if self.factors.is_empty() {
            0
        } else {
            self.most_tiles as u64
        }
    }

    /// Multiplies out a weight. The product first rises and then falls, so an overflow stays
    /// infinite, and an underflow is never scaled up.
    pub fn product(&self, weight: u32) -> Product {
        let base = base(self.most_tiles);
        let mut rest = i64::from(weight);
        let mut powers = Vec::new();
        for &factor in &self.factors {
            let digit = (rest + self.most_tiles) % base - self.most_tiles;
            rest = (rest - digit) / base;
            powers.push((factor, digit));
        }
        powers.sort_by_key(|&(factor, digit)| (factor > 1.0) != (digit > 0));

        let mut product = Product {
            factor: 1.0,
            roundings: 0,
        };
        for (factor, digit) in powers {
            for _ in 0..digit {
                product.factor *= factor;
            }
            for _ in digit..0 {
                product.factor /= factor;
            }
            product.roundings += digit.unsigned_abs();
        }
        product
    }
}

fn base(most_tiles: i64) -> i64 {
    2 * most_tiles + 1
}
