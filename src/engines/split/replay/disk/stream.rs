//! Blocks that are written once, in order, and read in that order.

use std::sync::Arc;

use super::file::{Panel, PanelFile};
use crate::arith::vector::Vector;
use crate::error::Result;

/// Clones share the panels.
#[derive(Clone, Default)]
pub(super) struct Stream(Vec<Arc<Panel>>);

pub(super) struct StreamWriter<'a> {
    file: &'a Arc<PanelFile>,
    stream: Stream,
    /// The start of the next panel.
    buffer: Vec<Vector>,
}

/// It lets go of each panel that it has read.
pub(super) struct StreamReader {
    panels: std::vec::IntoIter<Arc<Panel>>,
    /// The last of them, and the number of its vectors that were handed out.
    buffer: Vec<Vector>,
    taken: usize,
}

impl<'a> StreamWriter<'a> {
    pub fn new(file: &'a Arc<PanelFile>) -> Self {
        Self {
            file,
            stream: Stream::default(),
            buffer: Vec::with_capacity(file.panel_bytes() / size_of::<Vector>()),
        }
    }

    /// A whole number of blocks must make a panel.
    pub fn push(&mut self, block: &[Vector]) -> Result<()> {
        self.buffer.extend_from_slice(block);
        if size_of_val(&self.buffer[..]) >= self.file.panel_bytes() {
            self.write_panel()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Stream> {
        if !self.buffer.is_empty() {
            self.write_panel()?;
        }
        Ok(self.stream)
    }

    fn write_panel(&mut self) -> Result<()> {
        let panel = self.file.write(&self.buffer)?;
        self.stream.0.push(Arc::new(panel));
        self.buffer.clear();
        Ok(())
    }
}

impl StreamReader {
    pub fn new(stream: Stream) -> Self {
        Self {
            panels: stream.0.into_iter(),
            buffer: Vec::new(),
            taken: 0,
        }
    }

    pub fn read(&mut self, block: &mut [Vector]) -> Result<()> {
        if self.taken == self.buffer.len() {
            let panel = self.panels.next();
            let panel = panel.expect("no more blocks are read than were written");
            panel.read(&mut self.buffer)?;
            self.taken = 0;
        }
        block.copy_from_slice(&self.buffer[self.taken..][..block.len()]);
        self.taken += block.len();
        Ok(())
    }
}
