//! Parts a board into regions that no placement links.

use std::collections::BTreeMap;

use crate::Result;
use crate::grid::{Bitboard, Board, Cell};
use crate::model::{Instance, Shape};
use crate::run::{Engine, Job};

/// A plain rectangle larger than this is taken as one region, which is never wrong.
const MOST_PLAIN_CELLS: u128 = 1 << 20;

/// The distinct regions, smallest first, each with the top left corners of its copies.
pub(crate) fn regions(instance: &Instance, job: &Job) -> Result<Vec<(Board, Vec<Cell>)>> {
    let whole = || Ok(vec![(instance.board.clone(), vec![(0, 0)])]);
    let cells = u128::from(instance.board.rows()) * u128::from(instance.board.cols());
    let is_strip = instance.board.pattern().is_none()
        && (cells > MOST_PLAIN_CELLS || job.options.engine == Engine::Recurrence);
    if instance.fold.is_some() || is_strip || cells >= 1 << 32 || !job.fits(cells as u64 * 48) {
        return whole();
    }
    let (rows, cols) = (instance.rows(), instance.cols());
    // A limited supply ties all cells together.
    let mut links = if instance.has_supply() {
        None
    } else {
        Some(link(instance, job)?)
    };
    if instance.board.pattern().is_none() && links.as_ref().is_none_or(|links| links.sets == 1) {
        return whole();
    }
    let mut members: Vec<(u32, u32)> = Vec::new();
    for (row, col) in instance.board.to_bitboard()?.cells() {
        let index = (row * cols + col) as u32;
        members.push((links.as_mut().map_or(0, |links| links.root(index)), index));
    }
    members.sort_unstable();
    let mut found: BTreeMap<(usize, Board), Vec<Cell>> = BTreeMap::new();
    let mut bytes = cells as u64 * 32;
    for region in members.chunk_by(|a, b| a.0 == b.0) {
        let cells = || {
            region
                .iter()
                .map(|&(_, index)| (index as usize / cols, index as usize % cols))
        };
        let span = |along: fn(Cell) -> usize, wraps: bool, all: usize| match wraps {
            true => (0, all),
            false => cells().map(along).fold((all, 0), |(start, end), at| {
                (start.min(at), end.max(at + 1))
            }),
        };
        let (top, bottom) = span(|cell| cell.0, instance.wrap_rows, rows);
        let (left, right) = span(|cell| cell.1, instance.wrap_cols, cols);
        let mut free = Bitboard::new(bottom - top, right - left)?;
        cells().for_each(|(row, col)| free.insert((row - top, col - left)));
        let size = free.words().len() as u64 * 8;
        let corners = found.entry((region.len(), free.into())).or_default();
        corners.push((top, left));
        if corners.len() == 1 {
            bytes += size + 256;
            job.afford(bytes).and(job.check())?;
        }
    }
    Ok(found
        .into_iter()
        .map(|((_, board), corners)| (board, corners))
        .collect())
}

/// A disjoint-set forest of cells.
struct Links {
    parents: Vec<u32>,
    /// Among the free cells.
    sets: u128,
}

impl Links {
    fn root(&mut self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            self.parents[index as usize] = self.parents[self.parents[index as usize] as usize];
            index = self.parents[index as usize];
        }
        index
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
        self.sets -= u128::from(a != b);
    }
}

fn link(instance: &Instance, job: &Job) -> Result<Links> {
    let cols = instance.cols();
    let mut links = Links {
        parents: (0..(instance.rows() * cols) as u32).collect(),
        sets: instance.board.free_cells(),
    };
    let (mut cells, mut blocks) = (Vec::new(), Vec::<&Shape>::new());
    let mut effort = 0_u128;
    for (_, image) in instance.images().filter(|(_, image)| image.area() > 1) {
        // A rectangle links nothing that the overlapping rectangles within it have not linked.
        let holds = |block: &&Shape| block.rows() <= image.rows() && block.cols() <= image.cols();
        if links.sets == 1 || image.is_rectangle() && blocks.iter().any(holds) {
            continue;
        }
        if image.is_rectangle() && image.rows().min(image.cols()) > 1 {
            blocks.push(image);
        }
        let (tops, lefts) = instance.corners(image);
        for top in tops {
            for left in lefts.clone() {
                if instance.lay(image, (top, left), &mut cells) {
                    let index = |(row, col): Cell| (row * cols + col) as u32;
                    cells[1..]
                        .iter()
                        .for_each(|&cell| links.join(index(cells[0]), index(cell)));
                }
                effort += cells.len() as u128;
            }
            if effort > 1 << 16 {
                job.check()?;
            }
            // Large tiles on a large board: one region is never wrong.
            if effort > (1 << 28) + 64 * links.parents.len() as u128 {
                links.parents.fill(0);
                return Ok(Links { sets: 1, ..links });
            }
        }
    }
    Ok(links)
}
