//! Meeting in the middle: a board that is its own mirror image, top to bottom, needs only half a scan.
//!
//! When the only tile that spans two rows is one rectangle two rows high, a state between rows names the very tiles
//! that straddle that line. The ways to go on below are then the ways to reach the same state from the bottom edge,
//! so the count is the sum over states of the two half counts multiplied.

use dashu_int::UBig;
use fearless_simd::Simd;

use super::kernel::{Kernel, with_kernel};
use super::pass::Pass;
use super::pool::Tile;
use super::replay::Batches;
use super::table::{Format, Table, power_above};
use super::tape::FIRST_SLOT;
use crate::Result;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector};
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::run::Job;

pub(super) fn applies(instance: &Instance) -> bool {
    let is_simple =
        instance.track == Track::Plain && instance.fold.is_none() && !instance.has_supply();
    let tall: Vec<_> = instance
        .images()
        .filter(|(_, image)| image.rows() > 1)
        .collect();
    let board = &instance.board;
    is_simple
        && !(instance.wrap_rows || instance.wrap_cols)
        && matches!(tall[..], [(_, image)] if image.rows() == 2 && image.is_rectangle())
        && board.rows() >= 8
        && (board.pattern().is_none()
            || board.rows().is_multiple_of(2) && board.transformed(Symmetry::FLIP_ROWS) == *board)
}

#[derive(Default)]
struct Sums {
    inputs: Vec<Tile>,
    /// For each table, its planes one after another.
    slots: [Vec<Vector>; 2],
    /// By the sum of two planes' numbers.
    products: Vec<UBig>,
    float: f64,
}

/// The sum over states of their counts in the two tables multiplied. `pass` only loads, which merges equal states.
pub(super) fn join(pass: &Pass, tables: [&Table; 2], job: &Job) -> Result<UBig> {
    let formats = tables.map(|table| pass.format_after(&table.format));
    let (arithmetic, is_square) = (formats[0].0.arithmetic, std::ptr::eq(tables[0], tables[1]));
    let batches = Batches::new(pass, arithmetic.lanes());
    let mut workers: Vec<Sums> = (0..pass.threads(&formats[0].0, job))
        .map(|_| Sums::default())
        .collect();
    let task = Join {
        pass,
        tables,
        formats: &formats,
        is_square,
        batches,
        job,
    };
    job.in_parallel(
        &mut workers,
        |sums| with_kernel!(job, &formats[0].0, kernel => task.work(kernel, sums)),
    )?;
    let shift = if let Arithmetic::Limbs { bits } = arithmetic {
        bits as usize
    } else {
        0
    };
    Ok(match arithmetic {
        Arithmetic::Float => power_above(
            workers.iter().map(|sums| sums.float).sum(),
            formats[0].0.exponent + formats[1].0.exponent,
        ),
        _ => workers
            .iter()
            .flat_map(|sums| sums.products.iter().enumerate())
            .map(|(at, sum)| sum << (at * shift))
            .sum(),
    })
}

struct Join<'a> {
    pass: &'a Pass,
    tables: [&'a Table; 2],
    formats: &'a [(Format, f32); 2],
    is_square: bool,
    batches: Batches<'a>,
    job: &'a Job,
}

impl Join<'_> {
    #[inline(always)]
    fn work<S: Simd, const LANES: usize>(
        &self,
        kernel: Kernel<S, LANES>,
        sums: &mut Sums,
    ) -> Result<()> {
        if kernel.track != Track::Plain {
            unreachable!("weighted counts do not meet in the middle");
        }
        let planes = [0, 1].map(|table| self.formats[table].0.planes);
        sums.products.resize(planes[0] + planes[1], UBig::ZERO);
        while let Some([group, batch]) = self.batches.take() {
            self.job.check_within_step()?;
            let (tape, sides) = (&self.pass.tapes[group], if self.is_square { 1 } else { 2 });
            for (side, slots) in sums.slots.iter_mut().enumerate().take(sides) {
                kernel.gather(self.tables[side], group, batch, &mut sums.inputs);
                slots.resize(planes[side] * tape.slots, Vector::ZERO);
                for (plane, slots) in slots.chunks_exact_mut(tape.slots).enumerate() {
                    // SAFETY: the tiles were just gathered from this table, and nothing is recycled here.
                    unsafe {
                        kernel.load(
                            self.tables[side],
                            group,
                            tape,
                            plane,
                            self.formats[side].1,
                            (&sums.inputs, slots),
                        )
                    };
                }
            }
            let plane = |side: usize, plane: usize| {
                &sums.slots[side % sides][plane * tape.slots..][FIRST_SLOT as usize..tape.slots]
            };
            for (ours, theirs) in
                (0..planes[0]).flat_map(|ours| (0..planes[1]).map(move |theirs| (ours, theirs)))
            {
                let (a, b) = (plane(0, ours), plane(1, theirs));
                match kernel.arithmetic {
                    Arithmetic::Float => sums.float += dot_floats(a, b),
                    Arithmetic::Narrow(_) => sums.products[0] += dot_narrow(a, b),
                    _ if self.is_square && ours > theirs => {}
                    _ => {
                        sums.products[ours + theirs] +=
                            dot_wide(a, b) << usize::from(self.is_square && ours < theirs)
                    }
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn dot_floats(a: &[Vector], b: &[Vector]) -> f64 {
    let mut sums = [0.0; 16];
    for (a, b) in bytemuck::cast_slice::<_, [f32; 16]>(a)
        .iter()
        .zip(bytemuck::cast_slice::<_, [f32; 16]>(b))
    {
        (0..16).for_each(|lane| sums[lane] += f64::from(a[lane]) * f64::from(b[lane]));
    }
    sums.iter().sum()
}

#[inline(always)]
fn dot_narrow(a: &[Vector], b: &[Vector]) -> u128 {
    // Two products of 31-bit residues fit a word. Halves of that word can be summed 2^32 times, and slots are fewer.
    const HALF: u64 = u32::MAX as u64;
    let (mut low, mut high) = ([0_u64; 8], [0_u64; 8]);
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            let pair =
                (a.0[lane] & HALF) * (b.0[lane] & HALF) + (a.0[lane] >> 32) * (b.0[lane] >> 32);
            (low[lane], high[lane]) = (low[lane] + (pair & HALF), high[lane] + (pair >> 32));
        }
    }
    low.iter()
        .zip(high)
        .map(|(&low, high)| u128::from(low) + (u128::from(high) << 32))
        .sum()
}

#[inline(always)]
fn dot_wide(a: &[Vector], b: &[Vector]) -> UBig {
    let (mut sum, mut overflows) = (0_u128, 0_u64);
    for (&a, &b) in bytemuck::cast_slice::<_, u64>(a)
        .iter()
        .zip(bytemuck::cast_slice::<_, u64>(b))
    {
        let overflowed;
        (sum, overflowed) = sum.overflowing_add(u128::from(a) * u128::from(b));
        overflows += u64::from(overflowed);
    }
    UBig::from_words(&[sum as u64, (sum >> 64) as u64, overflows])
}
