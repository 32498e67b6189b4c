//! Meeting halfway: the count is the sum of each state's count times that of its counterpart.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_int::UBig;

use super::counts::Counts;
use super::products::{Subtotal, total};
use super::table::Table;
use crate::arith::vector::Vector;
use crate::engines::split::plan::{Matching, Row};
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of};

/// Fewer states than this are not worth waking a thread for.
const STATES_PER_THREAD: u64 = 50_000;
/// The place of a vector of zeros in [`Batch::planes`].
const NO_COUNTS: u32 = 0;

pub(super) fn join(
    matching: &Matching,
    [lesser, greater]: [&Table; 2],
    cpu: &Cpu,
    limits: &Limits,
) -> Result<UBig> {
    let lanes = greater.format().lanes();
    let mut batches = Vec::new();
    for (number, group) in greater.frontier().passive().iter().enumerate() {
        batches.extend((0..group.members.div_ceil(lanes)).map(|batch| (number, batch)));
    }
    let join = Join {
        matching,
        lesser,
        greater,
        batches,
        next_batch: AtomicUsize::new(0),
        limits,
    };
    let threads = cpu.threads_for((greater.frontier().states() / STATES_PER_THREAD) as usize);
    let mut subtotals: Vec<_> = (0..threads).map(|_| Subtotal::default()).collect();
    cpu.in_parallel(&mut subtotals, |subtotal| match lanes {
        8 => join.work::<u64, 8>(subtotal),
        _ => join.work::<u32, 16>(subtotal),
    })?;
    Ok(total(&subtotals, [lesser.format(), greater.format()]))
}

/// What the threads share.
struct Join<'a> {
    matching: &'a Matching<'a>,
    lesser: &'a Table,
    greater: &'a Table,
    /// Each passive group of the greater table, with each of its batches.
    batches: Vec<(usize, usize)>,
    next_batch: AtomicUsize,
    limits: &'a Limits,
}

/// The counts of one batch of passive halves of the greater table.
struct Batch {
    /// For each plane, a vector for each active half that the batch occurs with.
    planes: Vec<Vec<Vector>>,
    /// For each column of the lesser table, the place of its counterpart in a plane.
    places: Vec<u32>,
    /// The columns that have a place.
    columns: Vec<u32>,
    reservation: Reservation,
}

/// Counts of the lesser table, and those of their counterparts in the same lanes, by plane.
struct Factors {
    lesser: Vec<Vec<Vector>>,
    greater: Vec<Vec<Vector>>,
}

impl Join<'_> {
    /// Takes batches until none is left.
    fn work<Lane: bytemuck::Pod, const LANES: usize>(&self, subtotal: &mut Subtotal) -> Result<()> {
        let planes_of = |table: &Table| vec![Vec::new(); table.format().planes];
        let mut batch = Batch {
            planes: planes_of(self.greater),
            places: vec![NO_COUNTS; self.matching.column_count()],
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
            self.load::<LANES>(group, number, &mut batch)?;
            let members = number * LANES..frontier.passive()[group].members;
            for (lane, member) in members.take(LANES).enumerate() {
                factors
                    .lesser
                    .iter_mut()
                    .chain(&mut factors.greater)
                    .for_each(Vec::clear);
                for row in self.matching.rows_for(frontier.passive_half(group, member)) {
                    self.pair_up::<Lane, LANES>(*row, &batch, lane, &mut factors);
                }
                subtotal.add_products(
                    self.lesser.format().arithmetic,
                    factors.lesser.iter().map(Vec::as_slice),
                    factors.greater.iter().map(Vec::as_slice),
                );
            }
        }
        Ok(())
    }

    fn load<const LANES: usize>(
        &self,
        group: usize,
        number: usize,
        batch: &mut Batch,
    ) -> Result<()> {
        for column in batch.columns.drain(..) {
            batch.places[column as usize] = NO_COUNTS;
        }
        for plane in &mut batch.planes {
            plane.clear();
            plane.push(Vector::ZERO);
        }
        let frontier = self.greater.frontier();
        for link in frontier.links_of_passive(group) {
            let columns = self.matching.columns_for(frontier.active_of(link));
            for (active_batch, columns) in columns.chunks(LANES).enumerate() {
                for (place, column) in (batch.planes[0].len() as u32..).zip(columns) {
                    if let Some(column) = *column {
                        batch.places[column as usize] = place;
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
            .resize(plane_bytes + bytes_of(&batch.places) + bytes_of(&batch.columns))
    }

    /// Appends a row of the lesser table, and its counterparts from one lane of the batch.
    fn pair_up<Lane: bytemuck::Pod, const LANES: usize>(
        &self,
        Row { links, member }: Row,
        batch: &Batch,
        lane: usize,
        factors: &mut Factors,
    ) {
        // The row's vectors are far apart. A loop that does nothing else has many on their way.
        for (plane, counts) in factors.lesser.iter_mut().enumerate() {
            for link in links {
                let batches = 0..link.passive_members().div_ceil(LANES);
                let patches = batches.map(|batch| link.patch(LANES, member / LANES, batch));
                counts.extend(patches.map(|patch| self.lesser.block(patch, plane)[member % LANES]));
            }
        }
        for (counts, loaded) in factors.greater.iter_mut().zip(&batch.planes) {
            let (loaded, _) = bytemuck::cast_slice::<_, Lane>(loaded).as_chunks::<LANES>();
            let gather = |places: &[u32; LANES]| -> Vector {
                let lanes = places.map(|place| loaded[place as usize][lane % LANES]);
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes))
            };
            for link in links {
                let first = self.matching.first_column(link.passive());
                let columns = link.passive_members().next_multiple_of(LANES);
                let (places, _) = batch.places[first..][..columns].as_chunks::<LANES>();
                counts.extend(places.iter().map(gather));
            }
        }
    }
}
