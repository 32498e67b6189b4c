//! Finds which cells of a board are linked by chains of placements.
//!
//! A large board cannot wait for a look at each placement, so this works on words and on runs. A
//! few tiles first join the cells of each row into *segments*. Every tile then joins segments, and
//! slides past the places where it would only join the same two again.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Result;
use crate::grid::{Bitboard, Cell, WORD_BITS, window};
use crate::model::{Instance, Shape, Shortcut};
use crate::runtime::{Limits, Reservation};

/// The steps that may be taken before the board is given up as one region, which is never wrong.
/// They are about a second's worth, and some more for each cell.
const MOST_STEPS: u64 = 1 << 28;
const MOST_STEPS_PER_CELL: u64 = 64;
/// Fewer steps than this are over before the clock is worth another look.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;
/// More images would make segments only a little longer. Triangles need two to make any long ones.
const IMAGES_FOR_SEGMENTS: usize = 4;

/// The segments of a board, and the sets into which placements join them.
pub(super) struct Links<'a> {
    free: Cow<'a, Bitboard>,
    /// The first cell of each segment. Segments are numbered in the order of these.
    starts: Bitboard,
    /// For each word of `starts`, the number of segments that start before it.
    earlier: Vec<u32>,
    /// A disjoint-set forest, as each segment's distance back to its parent. A root has 0.
    distances: Vec<u32>,
    sets: usize,
    _reservation: Reservation,
}

/// Counts the steps that are taken, and looks at the clock now and then.
struct StepAllowance<'a> {
    limits: &'a Limits,
    spent: u64,
    most: u64,
    next_check: u64,
}

impl StepAllowance<'_> {
    /// Counts some steps, and gives false once all are used up.
    fn spend(&mut self, steps: usize) -> Result<bool> {
        self.spent += steps as u64;
        if self.spent > self.next_check {
            self.next_check = self.spent + STEPS_BETWEEN_CHECKS;
            self.limits.control.check()?;
        }
        Ok(self.spent <= self.most)
    }
}

impl<'a> Links<'a> {
    /// The board must have a free cell, and fewer than 2^32 cells in all.
    pub fn of(instance: &'a Instance, limits: &Limits) -> Result<Self> {
        let mut allowance = StepAllowance {
            limits,
            spent: 0,
            most: MOST_STEPS + MOST_STEPS_PER_CELL * instance.board.volume() as u64,
            next_check: STEPS_BETWEEN_CHECKS,
        };
        let free = match instance.board.pattern() {
            Some(free) => Cow::Borrowed(free),
            None => Cow::Owned(instance.board.to_bitboard()?),
        };
        let bytes_per_word = size_of::<u64>() + size_of::<u32>();
        let bytes = free.words().len() * bytes_per_word;
        let reservation = limits.budget.reserve(bytes as u64)?;
        if !instance.grants(Shortcut::Regions) {
            let starts = free.starts_of_runs();
            return Ok(Self::apart(free, starts, reservation)?.all_joined());
        }
        let images = images_that_link(instance);
        let starts = starts_of_segments(instance, &free, &images, &mut allowance)?;
        let mut links = Self::apart(free, starts, reservation)?;
        for image in images {
            let slider = Slider::new(instance, image);
            if !links.join_by(&slider, &mut allowance)? {
                return Ok(links.all_joined());
            }
        }
        Ok(links)
    }

    /// Puts each segment in a set of its own.
    fn apart(free: Cow<'a, Bitboard>, starts: Bitboard, mut room: Reservation) -> Result<Self> {
        let mut segments = 0;
        let mut earlier = Vec::with_capacity(starts.words().len());
        for word in starts.words() {
            earlier.push(segments as u32);
            segments += word.count_ones() as usize;
        }
        room.grow((segments * size_of::<u32>()) as u64)?;
        Ok(Self {
            free,
            starts,
            earlier,
            distances: vec![0; segments],
            sets: segments,
            _reservation: room,
        })
    }

    fn all_joined(mut self) -> Self {
        for (distance, segment) in self.distances.iter_mut().zip(0..) {
            *distance = segment;
        }
        self.sets = 1;
        self
    }

    pub fn sets(&self) -> usize {
        self.sets
    }

    pub fn segments(&self) -> usize {
        self.distances.len()
    }

    /// Visits each segment of a row from the left: its columns, and the first segment of its set.
    pub fn visit_row(&mut self, row: usize, mut visit: impl FnMut(Range<usize>, u32)) {
        let mut segment = self.earlier[row * self.starts.stride()];
        for run in self.free.runs_in(row) {
            let mut start = run.start;
            while start < run.end {
                let next_start = self.starts.first_in_row(row, start + 1..run.end);
                let end = next_start.unwrap_or(run.end);
                visit(start..end, root(&mut self.distances, segment));
                (start, segment) = (end, segment + 1);
            }
        }
    }

    /// Joins the cells of each placement of one image. It gives false if the steps run out.
    fn join_by(&mut self, slider: &Slider, allowance: &mut StepAllowance) -> Result<bool> {
        let mut fits = Vec::new();
        for top in slider.instance.tops(slider.image) {
            if self.sets == 1 {
                break;
            }
            let mut steps = self.join_across_seams(slider, top);
            if slider.find_fits(&self.free, top, &mut fits, allowance)? {
                for (one, other) in slider.offsets().zip(slider.offsets().skip(1)) {
                    steps += self.join_pair([one, other].map(|(row, col)| (top + row, col)), &fits);
                }
            }
            if !allowance.spend(steps)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Joins two cells, after shifting them right by each number in `shifts`. It gives the steps.
    fn join_pair(&mut self, cells: [Cell; 2], shifts: &[u64]) -> usize {
        let mut steps = 0;
        let mut shift = 0;
        while shift < shifts.len() * WORD_BITS {
            steps += 1;
            let gap = window(shifts, shift).trailing_zeros() as usize;
            if gap > 0 {
                shift += gap;
                continue;
            }
            let [one, other] = cells.map(|(row, col)| (row, col + shift));
            self.join(one, other);
            shift += self.cells_to_skip(one).min(self.cells_to_skip(other));
        }
        steps
    }

    /// Gives a number of cells of the row, from this one on, that are in no later segment.
    fn cells_to_skip(&self, (row, col): Cell) -> usize {
        1 + window(self.starts.row(row), col + 1).trailing_zeros() as usize
    }

    /// Joins the cells of the placements that cross a seam, which are few and are laid one by one.
    /// It gives the steps that this took.
    fn join_across_seams(&mut self, slider: &Slider, top: usize) -> usize {
        let mut steps = 0;
        let mut cells = Vec::new();
        for left in slider.lefts_across_seams(top) {
            if slider.instance.lay(slider.image, (top, left), &mut cells) {
                for &cell in &cells[1..] {
                    self.join(cells[0], cell);
                }
            }
            steps += cells.len();
        }
        steps
    }

    fn join(&mut self, one: Cell, other: Cell) {
        let segments = [one, other].map(|cell| self.segment_of(cell));
        let [one, other] = segments.map(|segment| root(&mut self.distances, segment));
        if one != other {
            self.distances[one.max(other) as usize] = one.abs_diff(other);
            self.sets -= 1;
        }
    }

    fn segment_of(&self, (row, col): Cell) -> u32 {
        let word = row * self.starts.stride() + col / WORD_BITS;
        let up_to_cell = u64::MAX >> (WORD_BITS - 1 - col % WORD_BITS);
        self.earlier[word] + (self.starts.words()[word] & up_to_cell).count_ones() - 1
    }
}

/// The least segment of this one's set. The way there is halved for the next time.
fn root(distances: &mut [u32], mut segment: u32) -> u32 {
    while distances[segment as usize] != 0 {
        let parent = segment - distances[segment as usize];
        distances[segment as usize] += distances[parent as usize];
        segment -= distances[segment as usize];
    }
    segment
}

/// An image that slides along the rows of a board.
struct Slider<'a> {
    instance: &'a Instance,
    image: &'a Shape,
    /// A bit for each column in which its left edge may lie without its crossing a seam.
    lefts: Vec<u64>,
}

impl<'a> Slider<'a> {
    fn new(instance: &'a Instance, image: &'a Shape) -> Self {
        let mut slider = Self {
            instance,
            image,
            lefts: Vec::new(),
        };
        let first_across_seam = slider.first_left_across_seam();
        for left in instance
            .lefts(image)
            .take_while(|&it| it < first_across_seam)
        {
            slider.lefts.resize(left / WORD_BITS + 1, 0);
            slider.lefts[left / WORD_BITS] |= 1 << (left % WORD_BITS);
        }
        slider
    }

    fn first_left_across_seam(&self) -> usize {
        (self.instance.cols() + 1).saturating_sub(self.image.cols() as usize)
    }

    fn hangs_over_bottom(&self, top: usize) -> bool {
        top + self.image.rows() as usize > self.instance.rows()
    }

    fn lefts_across_seams(&self, top: usize) -> Range<usize> {
        let end = match self.instance.topology.wraps_cols {
            true => self.instance.cols(),
            false => self.first_left_across_seam(),
        };
        match self.hangs_over_bottom(top) {
            true => 0..end,
            false => self.first_left_across_seam()..end,
        }
    }

    /// Gives the image's cells in row-major order, as they lie from its top left corner on this
    /// board.
    fn offsets(&self) -> impl Iterator<Item = Cell> {
        let stacks = self.instance.board.stacks();
        self.image.0.cells().map(move |cell| stacks.cell(cell))
    }

    /// Sets `fits` to those of its `lefts` at which it lies on free cells, and says if there is
    /// one.
    fn find_fits(
        &self,
        free: &Bitboard,
        top: usize,
        fits: &mut Vec<u64>,
        allowance: &mut StepAllowance,
    ) -> Result<bool> {
        if self.hangs_over_bottom(top) {
            return Ok(false);
        }
        fits.clone_from(&self.lefts);
        for (row, col) in self.offsets() {
            let beneath = free.row(top + row);
            for (index, word) in fits.iter_mut().enumerate() {
                *word &= window(beneath, col + index * WORD_BITS);
            }
            if !allowance.spend(fits.len())? || fits.iter().all(|&word| word == 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The free cells that none of the first few images links to their left neighbours.
fn starts_of_segments(
    instance: &Instance,
    free: &Bitboard,
    images: &[&Shape],
    allowance: &mut StepAllowance,
) -> Result<Bitboard> {
    let mut starts = free.try_clone()?;
    let mut fits = Vec::new();
    let wide_images = images.iter().filter(|image| image.cols() > 1);
    for image in wide_images.take(IMAGES_FOR_SEGMENTS) {
        let slider = Slider::new(instance, image);
        for top in instance.tops(image) {
            if !slider.find_fits(free, top, &mut fits, allowance)? {
                continue;
            }
            for (before, (row, col)) in slider.offsets().zip(slider.offsets().skip(1)) {
                if (before.0, before.1 + 1) == (row, col) {
                    starts.remove_under(&fits, (top + row, col));
                }
            }
        }
    }
    Ok(starts)
}

/// The images that may link cells which the images before them do not.
///
/// A rectangle of at least 2x2 can be slid about inside a larger one, overlapping itself all the
/// way. So the larger links nothing new.
fn images_that_link(instance: &Instance) -> Vec<&Shape> {
    let mut images = Vec::new();
    let mut thick_rectangles: Vec<&Shape> = Vec::new();
    for (_, image) in instance.images().filter(|(_, image)| image.area() > 1) {
        if image.is_rectangle() {
            let is_inside =
                |small: &&Shape| small.rows() <= image.rows() && small.cols() <= image.cols();
            if thick_rectangles.iter().any(is_inside) {
                continue;
            }
            if is_thick_rectangle(image) {
                thick_rectangles.push(image);
            }
        }
        images.push(image);
    }
    images
}

pub(super) fn is_thick_rectangle(image: &Shape) -> bool {
    let is_plain = image.lattice().is_drawn_as_stored();
    is_plain && image.is_rectangle() && image.rows() > 1 && image.cols() > 1
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::grid::CellSet;
    use crate::grid::Lattice;
    use crate::model::Twist;

    /// Gives for each free cell in turn the number of its region's first cell.
    fn regions_by_links(instance: &Instance) -> Vec<usize> {
        let mut links = Links::of(instance, &Limits::none()).unwrap();
        let (mut regions, mut first_cells) = (Vec::new(), Vec::new());
        for row in 0..instance.rows() {
            links.visit_row(row, |cols, root| {
                first_cells.push(row * instance.cols() + cols.start);
                regions.extend(cols.map(|_| first_cells[root as usize]));
            });
        }
        regions
    }

    /// Finds the same by passing the least number along every placement until nothing changes.
    fn regions_by_placements(instance: &Instance) -> Vec<usize> {
        let number = |&(row, col): &Cell| row * instance.cols() + col;
        let mut placements: Vec<Vec<usize>> = Vec::new();
        for row in 0..instance.rows() {
            let visited = instance.placements(row, |placement| {
                placements.push(placement.cells.iter().map(number).collect());
                Ok(())
            });
            visited.unwrap();
        }
        let mut least: Vec<_> = (0..instance.rows() * instance.cols()).collect();
        let mut before = Vec::new();
        while before != least {
            before.clone_from(&least);
            for cells in &placements {
                let lowest = cells.iter().map(|&cell| least[cell]).min().unwrap();
                cells.iter().for_each(|&cell| least[cell] = lowest);
            }
        }
        let free = instance.board.to_bitboard().unwrap();
        free.cells().map(|cell| least[number(&cell)]).collect()
    }

    #[test]
    fn the_regions_are_those_that_single_placements_give() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut parted = 0;
        for (lattice, sides, tiles) in [
            (Lattice::Square, [5, 150, 1], "domino"),
            (Lattice::Square, [6, 70, 1], "1x1,2x2,3x3"),
            (Lattice::Square, [4, 130, 1], "#.#,1x66"),
            (Lattice::Square, [7, 3, 1], "L4,#..#"),
            (Lattice::Hex, [5, 70, 1], "trihexes"),
            (Lattice::Triangle, [4, 40, 2], "lozenge"),
            (Lattice::Cube, [3, 9, 9], "1x2x2,1x1x5"),
        ] {
            for round in 0..24 {
                let full = CellSet::full(lattice, sides);
                let share = [0.6, 0.85, 0.995][round % 3];
                let cells: Vec<_> = full.cells().filter(|_| random.random_bool(share)).collect();
                let mut instance = Instance::on(full.with_cells(cells.into_iter()).unwrap(), tiles);
                if lattice == Lattice::Square {
                    instance.topology.wraps_cols = round % 4 > 0;
                    instance.topology.wraps_rows = round % 4 > 1 && round > 12;
                    instance.topology.twist =
                        [Twist::None, Twist::Sides][usize::from(round % 4 == 3)];
                }
                let regions = regions_by_links(&instance);
                if instance.grants(Shortcut::Regions) {
                    assert_eq!(regions, regions_by_placements(&instance), "{instance:?}");
                    parted += usize::from(regions.iter().any(|&it| it != regions[0]));
                }
            }
        }
        assert!(parted > 50, "only {parted} boards were parted");
    }
}
