//! The hot loops: load a batch of members into slots, run a tape, and store the results.

use fearless_simd::Simd;

use super::pool::Tile;
use super::table::{Format, Table};
use super::tape::{ADD, Tape, ZERO};
use crate::Result;
use crate::arith::Track;
use crate::arith::vector::{Arithmetic, Vector, carry, rescale, transpose};

/// How many tiles ahead of its use a tile is asked for.
const PREFETCH_DISTANCE: usize = 8;

/// One thread's memory.
#[derive(Default)]
pub(super) struct Worker {
    pub slots: Vec<Vector>,
    /// The batch's tiles: all those of one layer, then those of the next.
    pub inputs: Vec<Tile>,
    /// Those of its next batch.
    pub next_inputs: Vec<Tile>,
    /// Tiles that only this thread has.
    pub spare: Vec<Tile>,
    /// By depth, a watch on the counts stored in the top plane, and on those in any.
    pub seen: Vec<[Vector; 2]>,
}

/// An arithmetic and a track that are constants wherever this is inlined.
#[derive(Clone, Copy)]
pub(super) struct Kernel<S: Simd, const LANES: usize> {
    pub simd: S,
    pub arithmetic: Arithmetic,
    pub track: Track,
    /// Vectors in a slot.
    pub depth: usize,
}

/// Runs `$body` with `$kernel` bound to a [`Kernel`] at the job's SIMD level, specialised for the format.
macro_rules! with_kernel {
    ($job:expr, $format:expr, $kernel:ident => $body:expr) => {{
        use $crate::arith::{Track::*, vector::Arithmetic::*};
        let (format, level): (&$crate::count::split::table::Format, _) = ($format, $job.simd);
        macro_rules! run {
            ($lanes:literal, $arithmetic:expr, $track:expr, $depth:expr) => {
                fearless_simd::dispatch!(level, simd => {
                    let $kernel = Kernel::<_, $lanes> { simd, arithmetic: $arithmetic, track: $track, depth: $depth };
                    $body
                })
            };
        }
        match (format.arithmetic, format.track) {
            (Float, _) => run!(16, Float, Plain, 1),
            (Limbs { bits }, Plain) => run!(8, Limbs { bits }, Plain, 1),
            (Limbs { bits }, Every) => run!(8, Limbs { bits }, Every, format.depth),
            (Limbs { bits }, Least) => run!(8, Limbs { bits }, Least, 2),
            (Narrow(modulus), Plain) => run!(16, Narrow(modulus), Plain, 1),
            (Narrow(modulus), Every) => run!(16, Narrow(modulus), Every, format.depth),
            (Narrow(_), Least) => unreachable!("scores need wide lanes"),
            (Wide(modulus), Plain) => run!(8, Wide(modulus), Plain, 1),
            (Wide(modulus), Every) => run!(8, Wide(modulus), Every, format.depth),
            (Wide(modulus), Least) => run!(8, Wide(modulus), Least, 2),
        }
    }};
}
pub(super) use with_kernel;

impl<S: Simd, const LANES: usize> Kernel<S, LANES> {
    /// Lists the tiles of one batch of a reader group in `inputs`.
    #[inline(always)]
    pub fn gather(self, table: &Table, reader: usize, batch: usize, inputs: &mut Vec<Tile>) {
        let (layers, links) = (table.format.layers(), table.frontier.links_to(reader));
        let tiles: usize = links
            .clone()
            .map(|link| (link.size[0] as usize).div_ceil(LANES))
            .sum();
        inputs.resize(tiles * layers, Tile(std::ptr::null_mut()));
        let mut at = 0;
        for link in links {
            for writer_batch in 0..(link.size[0] as usize).div_ceil(LANES) {
                let first = link.tile(LANES, writer_batch, batch) * layers;
                (0..layers).for_each(|layer| inputs[layer * tiles + at] = table.get(first + layer));
                at += 1;
            }
        }
    }

    /// Fills the slots from one plane of the gathered tiles. Limbs take their carries here, and floats their `factor`.
    ///
    /// # Safety
    /// `inputs` must be gathered from `table`, and those of this plane and the one below must still be its own.
    #[inline(always)]
    pub unsafe fn load(
        self,
        table: &Table,
        reader: usize,
        tape: &Tape,
        plane: usize,
        factor: f32,
        worker: (&[Tile], &mut [Vector]),
    ) {
        let ((inputs, slots), format) = (worker, &table.format);
        let tiles = inputs.len() / format.layers();
        let layer =
            |plane: usize, depth: usize| &inputs[(plane * format.depth + depth) * tiles..][..tiles];
        let live = if self.track == Track::Every {
            format.live.clone()
        } else {
            0..self.depth
        };
        let nothing = [Vector::ZERO; LANES];
        let (mut loads, mut at) = (&tape.loads[..], 0);
        for link in table.frontier.links_to(reader) {
            let members;
            (members, loads) = loads.split_at(link.size[0] as usize);
            for members in members.chunks(LANES) {
                let square = |plane: usize, depth: usize| {
                    if plane >= format.planes {
                        return &nothing;
                    }
                    let layer = layer(plane, depth);
                    if let Some(coming) = layer.get(at + PREFETCH_DISTANCE) {
                        coming.prefetch::<true>(LANES);
                    }
                    // SAFETY: the caller vouches for these planes, and the table's pool has `LANES` lanes.
                    unsafe { layer[at].read::<LANES>() }
                };
                let scores = if self.track == Track::Least {
                    square(plane.min(format.planes - 1), 0)
                } else {
                    &nothing
                };
                for depth in live.clone().skip(usize::from(self.track == Track::Least)) {
                    let has_limbs = matches!(self.arithmetic, Arithmetic::Limbs { .. });
                    let (own, below) = (
                        square(plane, depth),
                        if has_limbs {
                            square(plane.wrapping_sub(1), depth)
                        } else {
                            &nothing
                        },
                    );
                    for (member, &load) in members.iter().enumerate().take(LANES) {
                        let count = match self.arithmetic {
                            Arithmetic::Limbs { bits } => {
                                carry(self.simd, own[member], below[member], bits)
                            }
                            Arithmetic::Float => rescale(self.simd, own[member], factor),
                            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => own[member],
                        };
                        let slot = (load & !ADD) as usize * self.depth;
                        if self.track == Track::Least {
                            let (pair, known) =
                                ([scores[member], count], [slots[slot], slots[slot + 1]]);
                            let pair = if load & ADD == 0 {
                                pair
                            } else {
                                self.arithmetic.add_best(self.simd, known, pair, 0)
                            };
                            slots[slot..slot + 2].copy_from_slice(&pair);
                        } else {
                            let slot = &mut slots[slot + depth - live.start];
                            *slot = if load & ADD == 0 {
                                count
                            } else {
                                self.arithmetic.add(self.simd, *slot, count)
                            };
                        }
                    }
                }
                if self.track == Track::Every {
                    let slot = |load: &u32| (load & !ADD) as usize * self.depth;
                    members.iter().for_each(|load| {
                        slots[slot(load)..][live.len()..self.depth].fill(Vector::ZERO)
                    });
                }
                at += 1;
            }
        }
    }

    /// Runs the tape. Memory would be idle meanwhile, so the `coming` tiles are fetched between the sums.
    #[inline(always)]
    pub fn run(self, tape: &Tape, slots: &mut [Vector], coming: &[Tile]) {
        let Self {
            simd,
            arithmetic,
            depth,
            ..
        } = self;
        let weighted = tape
            .sums
            .iter()
            .map(|sum| sum.map(|slot| slot as usize * depth))
            .zip(&tape.sum_shifts);
        match self.track {
            Track::Plain => {
                assert!(tape.slots <= slots.len());
                let mut coming = coming.iter();
                for sums in tape
                    .sums
                    .chunks((tape.sums.len() / (coming.len() + 1)).max(2 * LANES))
                {
                    if let Some(tile) = coming.next() {
                        tile.prefetch::<false>(LANES);
                    }
                    for &[sum, a, b] in sums {
                        debug_assert!((sum.max(a).max(b) as usize) < tape.slots);
                        // SAFETY: the recorder numbers every slot below `tape.slots`. Checks would double this loop.
                        unsafe {
                            let (a, b) = (
                                *slots.get_unchecked(a as usize),
                                *slots.get_unchecked(b as usize),
                            );
                            *slots.get_unchecked_mut(sum as usize) = arithmetic.add(simd, a, b);
                        }
                    }
                }
            }
            Track::Least => {
                for ([sum, a, b], &shift) in weighted {
                    let best = arithmetic.add_best(
                        simd,
                        [slots[a], slots[a + 1]],
                        [slots[b], slots[b + 1]],
                        shift,
                    );
                    slots[sum..sum + 2].copy_from_slice(&best);
                }
            }
            Track::Every => {
                for ([sum, a, b], &shift) in weighted {
                    // Downwards, because the sum may share its slot with `b`.
                    let shift = shift as usize;
                    for at in (shift..depth).rev() {
                        slots[sum + at] =
                            arithmetic.add(simd, slots[a + at], slots[b + at - shift]);
                    }
                    if sum != a {
                        slots.copy_within(a..a + shift, sum);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn stored<'a>(
        self,
        tape: &Tape,
        slots: &'a [Vector],
        store: usize,
        depth: usize,
    ) -> &'a Vector {
        let (slot, zero) = (
            tape.stores[store] as usize * self.depth,
            ZERO as usize * self.depth,
        );
        let shift = if self.track == Track::Every {
            tape.store_shifts[store] as usize
        } else {
            0
        };
        &slots[depth.checked_sub(shift).map_or(zero, |at| slot + at)]
    }

    /// Writes one plane of one batch of a writer group to tiles from the worker's spares.
    #[inline(always)]
    pub fn store(
        self,
        table: &Table,
        [writer, batch]: [usize; 2],
        tape: &Tape,
        plane: usize,
        worker: &mut Worker,
    ) -> Result<()> {
        let (format, slots): (&Format, _) = (&table.format, &worker.slots[..]);
        let links = table.frontier.links_from(writer);
        let tiles = links
            .iter()
            .map(|link| (link.size[1] as usize).div_ceil(LANES))
            .sum::<usize>()
            * self.depth;
        if worker.spare.len() < tiles {
            table.pool.take(&mut worker.spare, tiles)?;
        }
        let kept = worker.spare.len() - tiles;
        let is_watched = match self.arithmetic {
            _ if self.track == Track::Every => true,
            Arithmetic::Limbs { .. } | Arithmetic::Float => plane + 1 == format.planes,
            Arithmetic::Narrow(_) | Arithmetic::Wide(_) => false,
        };
        let mut spare = worker.spare.drain(kept..).rev();
        for depth in 0..self.depth {
            let (mut first, mut seen) = (0, Vector::ZERO);
            for link in links {
                let end = first + link.size[1] as usize;
                let mut index =
                    link.tile(LANES, batch, 0) * format.layers() + plane * self.depth + depth;
                for start in (first..end).step_by(LANES) {
                    let mut rows = [&slots[ZERO as usize * self.depth]; LANES];
                    if start + LANES <= end {
                        for (member, row) in rows.iter_mut().enumerate() {
                            *row = self.stored(tape, slots, start + member, depth);
                        }
                    } else {
                        for (store, row) in (start..end).zip(&mut rows) {
                            *row = self.stored(tape, slots, store, depth);
                        }
                    }
                    let mut scores = [Vector::ZERO; LANES];
                    if self.track == Track::Least && depth == 0 {
                        for ((score, row), &shift) in scores
                            .iter_mut()
                            .zip(rows)
                            .zip(&tape.store_shifts[start..end])
                        {
                            *score = row.penalised(self.simd, shift);
                        }
                        rows = scores.each_ref();
                    }
                    if is_watched {
                        for row in rows {
                            seen = self.arithmetic.watch(self.simd, seen, *row);
                        }
                    }
                    let tile = spare.next().expect("a spare was taken for each tile");
                    // SAFETY: spare tiles are this worker's alone, and come from the table's pool of `LANES` lanes.
                    transpose(self.simd, rows, unsafe { tile.write() });
                    table.set(index, tile);
                    index += format.layers();
                }
                first = end;
            }
            for known in &mut worker.seen[depth][usize::from(plane + 1 < format.planes)..] {
                *known = self.arithmetic.watch(self.simd, *known, seen);
            }
        }
        Ok(())
    }
}
