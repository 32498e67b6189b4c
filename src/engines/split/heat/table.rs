//! The ways to reach each state of a frontier, or the ways to finish from each.
//!
//! The groups of one side are the table's *writers*. Each of their batches writes one stretch, with
//! a vector for each half that it occurs with. The groups of the other side are its *readers*, and
//! each of their batches gathers its vectors from all over, by transposing.

use fearless_simd::Simd;
use memmap2::MmapMut;

use crate::arith::vector::{Extent, Semiring, Vector, transpose};
use crate::engines::split::plan::Frontier;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, huge_pages};

pub(super) const LANES: usize = 16;
/// A table of half a huge page or more is quicker to get in whole ones.
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Some members of a group, one for each lane.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub group: usize,
    pub first_member: usize,
    pub members: usize,
}

/// Where a table has the counts of each link.
pub(super) struct Layout {
    /// The members of each writer, and the vectors that one of its batches writes.
    writers: Vec<(usize, usize)>,
    /// The links of each reader, in the order of its tape.
    sources: Vec<Vec<Source>>,
    vectors: usize,
}

/// The part of a writer's stretches that belongs to one link.
#[derive(Clone, Copy, Default)]
struct Source {
    start: usize,
    /// The vectors from one of the writer's batches to the next.
    stride: usize,
    /// The writer's members.
    members: usize,
}

impl Layout {
    /// Lays out the ways to reach the states, which the active groups write.
    pub fn forwards(frontier: &Frontier) -> Self {
        let mut layout = Self::empty();
        let mut by_link = Vec::new();
        for (number, group) in frontier.active().iter().enumerate() {
            let links = frontier.links_of_active(number).iter();
            by_link.extend(layout.add_writer(group.members, links.map(|it| it.passive_members())));
        }
        for group in 0..frontier.passive().len() {
            let links = frontier.link_numbers_of_passive(group);
            layout.sources.push(links.map(|it| by_link[it]).collect());
        }
        layout
    }

    /// Lays out the ways to finish from the states, which the passive groups write.
    pub fn backwards(frontier: &Frontier) -> Self {
        let mut layout = Self::empty();
        let links_of_active = |group| frontier.links_of_active(group).len();
        let link_counts = (0..frontier.active().len()).map(links_of_active);
        let mut by_link = vec![Source::default(); link_counts.clone().sum()];
        for (number, group) in frontier.passive().iter().enumerate() {
            let links = frontier.links_of_passive(number);
            let sources = layout.add_writer(group.members, links.map(|it| it.active_members()));
            for (link, source) in frontier.link_numbers_of_passive(number).zip(sources) {
                by_link[link] = source;
            }
        }
        // The links of each active group have consecutive numbers.
        let mut in_order = by_link.into_iter();
        let next_sources = |links| in_order.by_ref().take(links).collect();
        layout.sources = link_counts.map(next_sources).collect();
        layout
    }

    fn empty() -> Self {
        Self {
            writers: Vec::new(),
            sources: Vec::new(),
            vectors: 0,
        }
    }

    /// Adds a writer whose links have these numbers of halves, and gives the source of each.
    fn add_writer(
        &mut self,
        members: usize,
        halves: impl Iterator<Item = usize> + Clone,
    ) -> Vec<Source> {
        let stride = halves.clone().sum();
        let mut sources = Vec::new();
        let mut start = self.vectors;
        for halves in halves {
            sources.push(Source {
                start,
                stride,
                members,
            });
            start += halves;
        }
        self.writers.push((members, stride));
        self.vectors += members.div_ceil(LANES) * stride;
        sources
    }

    pub fn bytes(&self) -> u64 {
        let links: usize = self.sources.iter().map(Vec::len).sum();
        (self.vectors * size_of::<Vector>() + links * size_of::<Source>()) as u64
    }
}

enum Memory {
    Small(Vec<Vector>),
    Large(MmapMut),
}

pub(super) struct Table {
    layout: Layout,
    /// It may be longer than the layout needs.
    memory: Memory,
    pub extent: Extent,
    reservation: Reservation,
}

impl Table {
    /// Makes a table whose stretches are yet to be written. It takes the memory of the spare one if
    /// that is enough, since fresh pages are slow to get.
    pub fn new(layout: Layout, spare: Option<Self>, budget: &Budget) -> Result<Self> {
        let extent = Extent::OF_ZEROS;
        if let Some(mut spare) = spare.filter(|it| it.vectors().len() >= layout.vectors) {
            let bytes = spare.reservation.bytes().max(layout.bytes());
            spare.reservation.resize(bytes)?;
            return Ok(Self {
                layout,
                extent,
                ..spare
            });
        }
        let bytes = layout.vectors * size_of::<Vector>();
        let mut reservation = budget.reserve(layout.bytes())?;
        let memory = if bytes < HUGE_PAGE_BYTES / 2 {
            Memory::Small(vec![Vector::ZERO; layout.vectors])
        } else {
            let whole_pages = bytes.next_multiple_of(HUGE_PAGE_BYTES);
            reservation.grow((whole_pages - bytes) as u64)?;
            let refusal = |_| Error::memory("the system has no memory for a table");
            Memory::Large(huge_pages::map(whole_pages).map_err(refusal)?)
        };
        Ok(Self {
            layout,
            memory,
            extent,
            reservation,
        })
    }

    #[inline(always)]
    fn vectors(&self) -> &[Vector] {
        match &self.memory {
            Memory::Small(vectors) => vectors,
            Memory::Large(pages) => bytemuck::cast_slice(pages),
        }
    }

    /// Lists each batch of the writers, with its stretch.
    pub fn stretches(&mut self) -> Vec<(Batch, &mut [Vector])> {
        let mut rest: &mut [Vector] = match &mut self.memory {
            Memory::Small(vectors) => vectors,
            Memory::Large(pages) => bytemuck::cast_slice_mut(pages),
        };
        let mut stretches = Vec::new();
        for (group, &(members, length)) in self.layout.writers.iter().enumerate() {
            for first_member in (0..members).step_by(LANES) {
                let batch = Batch {
                    group,
                    first_member,
                    members: LANES.min(members - first_member),
                };
                let stretch = rest.split_off_mut(..length);
                stretches.push((batch, stretch.expect("the memory has every stretch")));
            }
        }
        stretches
    }

    /// Gathers a vector for each half that a reader's batch occurs with, and multiplies it by the
    /// factor. `into` must have a patch of room to spare.
    #[inline(always)]
    pub fn gather<'a, S: Simd, R: Semiring>(
        &self,
        (simd, numbers): (S, R),
        batch: Batch,
        factor: R::Factor,
        into: &'a mut [Vector],
    ) -> &'a [Vector] {
        let vectors = self.vectors();
        let mut gathered = 0;
        for source in &self.layout.sources[batch.group] {
            for writer in 0..source.members.div_ceil(LANES) {
                let start = source.start + writer * source.stride + batch.first_member;
                let mut rows = [&Vector::ZERO; LANES];
                for (row, vector) in rows.iter_mut().zip(&vectors[start..][..batch.members]) {
                    *row = vector;
                }
                let patch = into[gathered..].first_chunk_mut();
                let patch = patch.expect("there is room to spare");
                transpose(simd, rows, patch);
                for vector in patch {
                    *vector = numbers.times(simd, *vector, factor);
                }
                gathered += LANES.min(source.members - writer * LANES);
            }
        }
        &into[..gathered]
    }
}
