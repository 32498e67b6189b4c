//! What dimers cost by a determinant and by a DP, from the size of their board alone.

use super::graph::BYTES_PER_CELL;
use super::scan::narrow_prime;
use crate::arith::Ring;
use crate::engines::years_if_past_one;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::Instance;
use crate::setting::Setting;

// These times are those of one core.
const SECONDS_TO_SET_UP_A_CELL: f64 = 1e-6;
const SECONDS_PER_EQUATION: f64 = 1.8e-7;
/// An equation takes this much longer for each unit of width, with its share of the eliminations
/// that holes bring.
const SECONDS_PER_EQUATION_AND_WIDTH: f64 = 1e-9;
const SECONDS_TO_PLAN_A_SCAN: f64 = 2e-3;
/// Where rows differ, each is planned anew, across its whole width.
const SECONDS_TO_PLAN_A_PLACE: f64 = 2e-6;
const SECONDS_PER_STATE_AND_WORD: f64 = 2e-10;

const BITS_PER_PRIME: f64 = 31.0;
/// A count of dominoes has 0.42 bits for each cell, and on average a scan's are half as long.
const WORDS_PER_CELL: f64 = 0.42 / 2.0 / 64.0;

pub(super) struct DimerCost {
    cells: f64,
    width: f64,
    places_to_plan: f64,
    has_two_colours: bool,
    /// A torus takes four determinants.
    determinants: f64,
    /// A parallelogram has just one tiling by lozenges.
    is_frozen: bool,
    ring: Ring,
}

impl DimerCost {
    /// The instance must grant the determinant.
    pub fn of(instance: &Instance, ring: Ring) -> Self {
        Self {
            cells: instance.board.free_cells() as f64,
            width: instance.dimer_width(),
            places_to_plan: if instance.is_uniform() {
                0.0
            } else {
                instance.board.volume() as f64
            },
            has_two_colours: instance.has_two_colours(),
            determinants: if instance.topology.is_torus() {
                4.0
            } else {
                1.0
            },
            is_frozen: instance.is_uniform() && instance.lattice().spec().allows.fixed_dimer_counts,
            ring,
        }
    }

    /// Gives the number of equations for each cell of one colour. Each adds about a bit to the
    /// determinant's bound.
    fn doubling(&self) -> f64 {
        if self.has_two_colours { 1.0 } else { 2.0 }
    }

    fn primes(&self) -> f64 {
        match self.ring {
            Ring::Bound => 0.0,
            ring if self.has_two_colours && narrow_prime(ring).is_some() => 1.0,
            _ => (self.cells / 2.0 * self.doubling() / BITS_PER_PRIME).ceil(),
        }
    }

    /// Gives the number of eliminations, which is one for each prime of each determinant.
    pub fn eliminations(&self) -> f64 {
        self.determinants * self.primes()
    }

    /// Gives the number of unknowns that are held at once.
    pub fn unknowns(&self) -> f64 {
        self.width * self.doubling()
    }

    pub fn seconds_to_set_up(&self) -> f64 {
        self.cells * SECONDS_TO_SET_UP_A_CELL
    }

    pub fn seconds_per_prime(&self) -> f64 {
        let equations = self.cells / 2.0 * self.doubling();
        equations * (SECONDS_PER_EQUATION + self.unknowns() * SECONDS_PER_EQUATION_AND_WIDTH)
    }

    pub fn seconds_by_determinant(&self) -> f64 {
        self.seconds_to_set_up() + self.eliminations() * self.seconds_per_prime()
    }

    /// Guesses the states of a scan. About half of the places on a line are crossed.
    pub fn states(&self) -> f64 {
        if self.is_frozen {
            return 1.0;
        }
        self.width.exp2() / self.width.max(1.0).sqrt()
    }

    pub fn bytes_to_set_up(&self) -> f64 {
        self.cells * BYTES_PER_CELL as f64
    }

    /// Gives the least memory of a scan, which is one word for each state.
    pub fn bytes_by_scan(&self) -> f64 {
        self.states() * size_of::<u64>() as f64
    }

    pub fn seconds_by_scan(&self) -> f64 {
        let words = match self.ring {
            Ring::Exact => 1.0 + self.cells * WORDS_PER_CELL,
            Ring::Modulo(_) | Ring::Bound => 1.0,
        };
        let planning = SECONDS_TO_PLAN_A_SCAN + self.places_to_plan * SECONDS_TO_PLAN_A_PLACE;
        planning + self.cells * self.states() * words * SECONDS_PER_STATE_AND_WORD
    }

    /// A determinant takes little memory, so unlike a scan it is not refused for that.
    pub fn refuse_if_endless(&self) -> Result<()> {
        let Some(years) = years_if_past_one(self.seconds_by_determinant()) else {
            return Ok(());
        };
        let advice = if self.has_two_colours && self.primes() > 1.0 {
            message!(
                "a {} that is a prime below 2^31 is far quicker",
                Setting::Modulus
            )
        } else {
            message!("try a smaller board")
        };
        Err(Error::size(message!(
            "this determinant would take about {years} years of one core, which is past the \
             limit of one; {}",
            advice
        )))
    }
}
