//! Sequences of blocks, which are written once, in order, and read in that order.

use std::sync::Arc;

use super::file::{Segment, SegmentFile};
use crate::arith::vector::Vector;
use crate::error::Result;

/// A sequence of blocks on disk, as its segments. Clones share the segments.
#[derive(Clone, Default)]
pub(super) struct BlockSequence(Vec<Arc<Segment>>);

pub(super) struct SequenceWriter<'a> {
    file: &'a Arc<SegmentFile>,
    sequence: BlockSequence,
    /// The blocks that will start the next segment.
    buffer: Vec<Vector>,
}

/// Reads a sequence block by block, and lets go of each segment that it has read.
pub(super) struct SequenceReader {
    segments: std::vec::IntoIter<Arc<Segment>>,
    /// The contents of the segment that was read last.
    buffer: Vec<Vector>,
    /// The number of the buffer's vectors that have been handed out.
    taken: usize,
}

impl<'a> SequenceWriter<'a> {
    pub fn new(file: &'a Arc<SegmentFile>) -> Self {
        Self {
            file,
            sequence: BlockSequence::default(),
            buffer: Vec::with_capacity(file.segment_bytes() / size_of::<Vector>()),
        }
    }

    /// Appends a block. A segment must be a whole number of blocks of this size.
    pub fn push(&mut self, block: &[Vector]) -> Result<()> {
        self.buffer.extend_from_slice(block);
        if size_of_val(&self.buffer[..]) >= self.file.segment_bytes() {
            self.write_segment()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<BlockSequence> {
        if !self.buffer.is_empty() {
            self.write_segment()?;
        }
        Ok(self.sequence)
    }

    fn write_segment(&mut self) -> Result<()> {
        let segment = self.file.write(&self.buffer)?;
        self.sequence.0.push(Arc::new(segment));
        self.buffer.clear();
        Ok(())
    }
}

impl SequenceReader {
    pub fn new(sequence: BlockSequence) -> Self {
        Self {
            segments: sequence.0.into_iter(),
            buffer: Vec::new(),
            taken: 0,
        }
    }

    /// Copies the next block of the sequence into `block`.
    pub fn read(&mut self, block: &mut [Vector]) -> Result<()> {
        if self.taken == self.buffer.len() {
            let segment = self.segments.next();
            let segment = segment.expect("no more blocks are read than were written");
            segment.read(&mut self.buffer)?;
            self.taken = 0;
        }
        block.copy_from_slice(&self.buffer[self.taken..][..block.len()]);
        self.taken += block.len();
        Ok(())
    }
}
