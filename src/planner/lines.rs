//! Counts a rectangle that falls into alike lines, as a power of one line's count.

use dashu_int::ops::EstimatedLog2;

use super::count::Multiplier;
use super::solver::Solver;
use crate::arith::{Ring, Tally, Track, Weights};
use crate::engines::Forecast;
use crate::engines::Purpose;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{Instance, Lines};
use crate::runtime::{Reservation, Share, describe_bytes};
use crate::setting::Setting;

/// A power is held about twelve times over: itself, the scratch space of a product, and in decimal.
const BYTES_PER_BIT: f64 = 12.0 / 8.0;
/// It takes this long for each bit to square up to a long integer, and to write it in decimal.
const SECONDS_PER_BIT: f64 = 5e-8;

impl Solver {
    pub(super) fn as_lines(&self, instance: &Instance) -> Option<Lines> {
        // A count for every weight is a polynomial, whose high powers are too slow to take.
        let has_one_count = instance.track != Track::Every && instance.columns.is_none();
        if !has_one_count || self.is_for_oracle() || self.must_keep_whole(instance) {
            return None;
        }
        instance.as_lines()
    }

    pub(super) fn count_lines(
        &mut self,
        lines: &Lines,
        ring: Ring,
        purpose: Purpose,
        share: Share,
    ) -> Result<Tally> {
        self.refuse_if_power_is_too_long(lines, ring, share)?;
        let tally = self.count(&lines.one, ring, purpose, share)?;
        let overflows = |weight: &Weights| weight.first().checked_mul(lines.copies).is_none();
        if tally.0.keys().any(overflows) {
            return Err(Error::size(
                "the number of tiles in a tiling is past the limit of 2^64 - 1",
            ));
        }
        let _reservation = self.reserve_power(&tally, lines.copies as f64, ring)?;
        let multiplier = Multiplier {
            ring,
            track: lines.one.track,
            control: &self.bench.limits.control,
        };
        multiplier.power(tally, lines.copies)
    }

    /// A long line may take minutes to count, so its power is first judged by a short piece of it.
    fn refuse_if_power_is_too_long(
        &mut self,
        lines: &Lines,
        ring: Ring,
        share: Share,
    ) -> Result<()> {
        let counts_all_tilings = lines.one.track == Track::Plain && ring == Ring::Exact;
        let Some(cut) = lines.cut_up().filter(|_| counts_all_tilings) else {
            return Ok(());
        };
        let share = share.between(0.0, 0.0);
        let of_piece = self.count(&cut.piece, ring, Purpose::Count, share)?;
        let of_last_piece = self.count(&cut.last_piece, ring, Purpose::Count, share)?;
        if !of_last_piece.total().is_zero() {
            self.reserve_power(&of_piece, cut.copies as f64 * lines.copies as f64, ring)?;
        }
        Ok(())
    }

    fn reserve_power(&self, base: &Tally, exponent: f64, ring: Ring) -> Result<Reservation> {
        let budget = &self.bench.limits.budget;
        let base = base.total();
        if matches!(ring, Ring::Modulo(_)) || base.is_zero() || base.is_one() {
            return Ok(budget.reserve_nothing());
        }
        let bits = f64::from(base.log2_est()) * exponent;
        let bytes = bits * BYTES_PER_BIT;
        if budget.has_room_for(bytes as u64) {
            return budget.reserve(bytes as u64);
        }
        let digits = bits * 2_f64.log10();
        let bytes = describe_bytes(bytes);
        let message = message!(
            "the exact count has about {digits:.1e} digits and needs {bytes}; use {}",
            Setting::Modulus
        );
        Err(Error::memory(message))
    }

    pub(super) fn forecast_lines(
        &mut self,
        lines: &Lines,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Forecast> {
        let of_one = self.forecast(&lines.one, ring, purpose)?;
        if matches!(ring, Ring::Modulo(_)) || lines.one.area_forbids() {
            return Ok(of_one);
        }
        let bits = rough_bits_of_count(&lines.one) * lines.copies as f64;
        Ok(of_one.then(Forecast {
            bytes: bits * BYTES_PER_BIT,
            seconds: bits * SECONDS_PER_BIT,
            ..of_one
        }))
    }
}

/// A line is known from the order of its tiles. If they are bars, it is also known from which of
/// its cells start one, which is a bit each.
fn rough_bits_of_count(line: &Instance) -> f64 {
    let areas = line.images().map(|(_, image)| image.area());
    let least_area = areas.min().unwrap_or(1);
    let bits_per_tile = (line.images().count().max(1) as f64).log2();
    let most_multiplicity = line.tiles.iter().map(|tile| tile.multiplicity).max();
    let bits_of_multiplicity = (most_multiplicity.unwrap_or(1).max(1) as f64).log2();
    let bits_per_cell =
        (bits_per_tile / least_area as f64).min(1.0) + bits_of_multiplicity / least_area as f64;
    bits_per_cell * line.board.free_cells() as f64
}
