//! The set of states between two passes, without their counts.
//!
//! A state is a half from a writer group, a claim on that half, and a half from a reader group. The writers were the
//! passive halves of the last pass; the readers are those of the next. A link says that every member of one writer
//! occurs with every member of one reader, so its counts form a dense matrix, stored as square tiles.

use std::ops::Range;

/// Halves that all need the same arithmetic in a pass. Their keys lie side by side, rising.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Group {
    pub members: usize,
    pub keys: Vec<u64>,
}

/// A writer group under one claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub writer: u32,
    pub claim: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub block: u32,
    pub reader: u32,
    /// The members of the writer and of the reader.
    pub size: [u32; 2],
    /// For 8 lanes and for 16.
    first_tile: [usize; 2],
}

impl Link {
    /// The tile for one batch of the writer and one of the reader.
    #[inline(always)]
    pub fn tile(&self, lanes: usize, writer_batch: usize, reader_batch: usize) -> usize {
        self.first_tile[lanes / 16]
            + writer_batch * (self.size[1] as usize).div_ceil(lanes)
            + reader_batch
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Frontier {
    pub words: usize,
    pub writers: Vec<Group>,
    pub readers: Vec<Group>,
    claims: Vec<u64>,
    pub blocks: Vec<Block>,
    /// In order of block, and so of writer.
    pub links: Vec<Link>,
    by_writer: Vec<Range<usize>>,
    by_reader: Vec<Vec<u32>>,
    tiles: [usize; 2],
    pub states: u64,
}

impl Frontier {
    /// The empty board's one state.
    pub fn start(words: usize) -> Self {
        let empty = Group {
            members: 1,
            keys: vec![0; words],
        };
        let block = Block {
            writer: 0,
            claim: 0,
        };
        Self::new(
            words,
            vec![empty.clone()],
            vec![empty],
            vec![0; words],
            vec![block],
            &[(0, 0)],
        )
    }

    /// `pairs` are the links' blocks and readers, sorted.
    pub fn new(
        words: usize,
        writers: Vec<Group>,
        readers: Vec<Group>,
        claims: Vec<u64>,
        blocks: Vec<Block>,
        pairs: &[(u32, u32)],
    ) -> Self {
        let (mut by_writer, mut by_reader) =
            (vec![0..0; writers.len()], vec![Vec::new(); readers.len()]);
        let (mut links, mut tiles, mut states) = (Vec::with_capacity(pairs.len()), [0; 2], 0);
        for (index, &(block, reader)) in pairs.iter().enumerate() {
            let writer = blocks[block as usize].writer as usize;
            let size = [writers[writer].members, readers[reader as usize].members];
            links.push(Link {
                block,
                reader,
                size: size.map(|members| members as u32),
                first_tile: tiles,
            });
            for (tiles, lanes) in tiles.iter_mut().zip([8, 16]) {
                *tiles += size[0].div_ceil(lanes) * size[1].div_ceil(lanes);
            }
            states += size[0] as u64 * size[1] as u64;
            by_writer[writer] = index - by_writer[writer].len()..index + 1;
            by_reader[reader as usize].push(index as u32);
        }
        Self {
            words,
            writers,
            readers,
            claims,
            blocks,
            links,
            by_writer,
            by_reader,
            tiles,
            states,
        }
    }

    pub fn tiles(&self, lanes: usize) -> usize {
        self.tiles[lanes / 16]
    }

    pub fn claim(&self, block: u32) -> &[u64] {
        &self.claims[self.blocks[block as usize].claim as usize * self.words..][..self.words]
    }

    pub fn writer_of(&self, link: &Link) -> &Group {
        &self.writers[self.blocks[link.block as usize].writer as usize]
    }

    #[inline(always)]
    pub fn links_from(&self, writer: usize) -> &[Link] {
        &self.links[self.by_writer[writer].clone()]
    }

    #[inline(always)]
    pub fn links_to(&self, reader: usize) -> impl Iterator<Item = &Link> + Clone {
        self.by_reader[reader]
            .iter()
            .map(|&link| &self.links[link as usize])
    }

    pub fn bytes(&self) -> u64 {
        let groups: usize = self
            .writers
            .iter()
            .chain(&self.readers)
            .map(|group| 96 + group.keys.len() * 8)
            .sum();
        (256 + groups + (self.claims.len() + self.blocks.len()) * 8 + self.links.len() * 40) as u64
    }

    /// The same in every release that lays the counts out alike, so that a checkpoint is never misread.
    pub fn checksum(&self) -> u64 {
        let mut checksum = crc32fast::Hasher::new();
        for group in self.writers.iter().chain(&self.readers) {
            checksum.update(bytemuck::cast_slice(&group.keys));
        }
        for link in &self.links {
            checksum.update(bytemuck::cast_slice(self.claim(link.block)));
            checksum.update(bytemuck::cast_slice(&[
                self.blocks[link.block as usize].writer,
                link.reader,
            ]));
        }
        checksum.finalize().into()
    }
}
