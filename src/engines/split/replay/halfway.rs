//! The halfway join: the count is the sum of each state's count times that of its complement.
//!
//! The threads take the batches of the greater table. Each member of a batch completes some rows of
//! the lesser table, which [`ComplementIndex`] finds. The member's counts are gathered into the
//! order of those rows, so that the two can be multiplied as vectors.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_int::UBig;

use super::counts::Counts;
use super::products::{Subtotals, total_with_doubles};
use super::table::Table;
use crate::arith::vector::Vector;
use crate::engines::split::plan::{ComplementIndex, MatrixRow};
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of};

/// Fewer states than this are not worth waking a thread for.
const STATES_PER_THREAD: u64 = 50_000;
/// The position of a vector of zeros in each of [`LoadedBatch::planes`].
const NO_COUNTS: u32 = 0;

pub(super) fn join(
    complements: &ComplementIndex,
    [lesser, greater]: [&Table; 2],
    cpu: &Cpu,
    limits: &Limits,
) -> Result<UBig> {
    let lanes = greater.format().lanes();
    let batches = greater.frontier().each_passive_batch(lanes).collect();
    let join = HalfwayJoin {
        complements,
        lesser,
        greater,
        batches,
        next_batch: AtomicUsize::new(0),
        limits,
    };
    let threads = cpu.threads_for((greater.frontier().states() / STATES_PER_THREAD) as usize);
    let mut subtotals: Vec<_> = (0..threads).map(|_| Subtotals::default()).collect();
    cpu.in_parallel(&mut subtotals, |subtotal| match lanes {
        8 => join.work::<u64, 8>(subtotal),
        _ => join.work::<u32, 16>(subtotal),
    })?;
    Ok(total_with_doubles(
        &subtotals,
        [lesser.format(), greater.format()],
    ))
}

/// All that the threads of the join share.
struct HalfwayJoin<'a> {
    complements: &'a ComplementIndex<'a>,
    lesser: &'a Table,
    greater: &'a Table,
    /// Every batch of the greater table, as its passive group and its number within that group.
    batches: Vec<(usize, usize)>,
    next_batch: AtomicUsize,
    limits: &'a Limits,
}

/// The counts of one batch of passive halves of the greater table.
struct LoadedBatch {
    /// For each plane, a vector for each active half that the batch occurs with.
    planes: Vec<Vec<Vector>>,
    /// For each column of the lesser table, the position of its complement in a plane, or
    /// [`NO_COUNTS`].
    positions: Vec<u32>,
    /// The columns whose complements are in the batch.
    columns: Vec<u32>,
    reservation: Reservation,
}

/// Some counts of the lesser table, and those of their complements in the same lanes, for each
/// plane.
struct Factors {
    lesser: Vec<Vec<Vector>>,
    greater: Vec<Vec<Vector>>,
}

impl HalfwayJoin<'_> {
    /// Takes batches until none is left.
    fn work<Lane: bytemuck::Pod, const LANES: usize>(
        &self,
        subtotals: &mut Subtotals,
    ) -> Result<()> {
        let planes_of = |table: &Table| vec![Vec::new(); table.format().planes];
        let mut batch = LoadedBatch {
            planes: planes_of(self.greater),
            positions: vec![NO_COUNTS; self.complements.column_count()],
            columns: Vec::new(),
            reservation: self.limits.budget.reserve_nothing(),
        };
        let mut factors = Factors {
            lesser: planes_of(self.lesser),
            greater: planes_of(self.greater),
        };
        let frontier = self.greater.frontier();
        while let Some(&(group, number)) = self.batches.get(self.next_batch.fetch_add(1, Relaxed)) {
            self.limits.control.check()?;
            let members = (number * LANES..frontier.passive()[group].members).take(LANES);
            let partners = |member| {
                self.complements
                    .partners_of(frontier.passive_half(group, member))
            };
            let by_lane: Vec<_> = members.map(partners).collect();
            if by_lane.iter().any(Option::is_some) {
                self.load::<LANES>(group, number, &mut batch)?;
            }
            for (lane, partners) in by_lane.into_iter().enumerate() {
                let Some(partners) = partners else { continue };
                factors
                    .lesser
                    .iter_mut()
                    .chain(&mut factors.greater)
                    .for_each(Vec::clear);
                for row in partners.rows {
                    self.pair_up::<Lane, LANES>(*row, &batch, lane, &mut factors);
                }
                subtotals.part(partners.counts_twice).add_products(
                    self.lesser.format().arithmetic,
                    factors.lesser.iter().map(Vec::as_slice),
                    factors.greater.iter().map(Vec::as_slice),
                );
            }
        }
        Ok(())
    }

    /// Copies one batch of the greater table into `batch`, in place of the last one.
    fn load<const LANES: usize>(
        &self,
        group: usize,
        number: usize,
        batch: &mut LoadedBatch,
    ) -> Result<()> {
        for column in batch.columns.drain(..) {
            batch.positions[column as usize] = NO_COUNTS;
        }
        for plane in &mut batch.planes {
            plane.clear();
            plane.push(Vector::ZERO);
        }
        let frontier = self.greater.frontier();
        for link in frontier.links_of_passive(group) {
            let columns = self.complements.columns_for(frontier.active_of(link));
            for (active_batch, columns) in columns.chunks(LANES).enumerate() {
                for (position, column) in (batch.planes[0].len() as u32..).zip(columns) {
                    if let Some(column) = *column {
                        batch.positions[column as usize] = position;
                        batch.columns.push(column);
                    }
                }
                let patch = link.patch(LANES, active_batch, number);
                for (plane, counts) in batch.planes.iter_mut().enumerate() {
                    counts.extend_from_slice(&self.greater.block(patch, plane)[..columns.len()]);
                }
            }
        }
        let plane_bytes: u64 = batch.planes.iter().map(bytes_of).sum();
        batch
            .reservation
            .resize(plane_bytes + bytes_of(&batch.positions) + bytes_of(&batch.columns))
    }

    /// Appends a row of the lesser table to the factors, with its complements from one lane of the
    /// batch.
    fn pair_up<Lane: bytemuck::Pod, const LANES: usize>(
        &self,
        MatrixRow { links, member }: MatrixRow,
        batch: &LoadedBatch,
        lane: usize,
        factors: &mut Factors,
    ) {
        // The row's vectors are far apart, but the planes of one patch mostly share a page. A loop
        // that does nothing else keeps many loads in flight.
        for link in links {
            for batch in 0..link.passive_members().div_ceil(LANES) {
                let patch = link.patch(LANES, member / LANES, batch);
                for (plane, counts) in factors.lesser.iter_mut().enumerate() {
                    counts.push(self.lesser.block(patch, plane)[member % LANES]);
                }
            }
        }
        for (counts, loaded) in factors.greater.iter_mut().zip(&batch.planes) {
            let (loaded, _) = bytemuck::cast_slice::<_, Lane>(loaded).as_chunks::<LANES>();
            let gather = |positions: &[u32; LANES]| -> Vector {
                let mut gathered = Vector::ZERO;
                let lanes: &mut [Lane] = bytemuck::cast_slice_mut(&mut gathered.0);
                for (count, &position) in lanes.iter_mut().zip(positions) {
                    *count = loaded[position as usize][lane % LANES];
                }
                gathered
            };
            for link in links {
                let first = self.complements.first_column(link.passive());
                let columns = link.passive_members().next_multiple_of(LANES);
                let (positions, _) = batch.positions[first..][..columns].as_chunks::<LANES>();
                counts.extend(positions.iter().map(gather));
            }
        }
    }
}
