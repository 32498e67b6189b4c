//! A tiling by dominoes or lozenges as bitboards, and the flips that change it.
//!
//! Around a corner point, two dominoes or three lozenges can lie in two ways. A flip goes from one
//! to the other. A word holds 64 points of a row, so they flip at once.

use crate::grid::{Cell, CellSet, Lattice};

/// An edge near a point: its plane, and the rows and stacks by which it lies past the point's own.
type Near = (usize, usize, u32);

/// How the tiles of a lattice lie.
struct FlipPattern {
    /// For each plane, the two cells of the edge that belongs to the first stack of the first row.
    planes: &'static [[Cell; 2]],
    /// The two ways to tile around a point.
    ways: [&'static [Near]; 2],
    /// The points of an even row at which the first way is the higher one, and those of an odd row.
    first_is_higher: [u64; 2],
}

const EVEN_STACKS: u64 = 0x5555_5555_5555_5555;

const DOMINOES: FlipPattern = FlipPattern {
    planes: &[[(0, 0), (0, 1)], [(0, 0), (1, 0)]],
    ways: [&[(0, 0, 0), (0, 1, 0)], &[(1, 0, 0), (1, 0, 1)]],
    first_is_higher: [EVEN_STACKS, !EVEN_STACKS],
};

const LOZENGES: FlipPattern = FlipPattern {
    planes: &[[(0, 0), (0, 1)], [(0, 1), (0, 2)], [(0, 1), (1, 0)]],
    ways: [
        &[(1, 0, 0), (2, 0, 1), (0, 1, 0)],
        &[(0, 0, 1), (1, 1, 0), (2, 0, 0)],
    ],
    first_is_higher: [!0, !0],
};

/// A bit for each edge, set if a tile lies on it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct DimerTiling {
    lattice: Lattice,
    rows: usize,
    /// The number of cells in one stack.
    depth: usize,
    /// The number of words in one row of one plane. The last stays 0, so that any other can be read
    /// with the next.
    words: usize,
    /// The bits lie row by row, and within a row plane by plane.
    bits: Vec<u64>,
}

/// A flip raises or lowers the height of its point, so tilings are in a partial order.
#[derive(Clone, Copy)]
pub(super) enum Extreme {
    Highest,
    Lowest,
}

impl DimerTiling {
    /// Makes a tiling with no tile yet. The board must be of squares or triangles.
    pub fn empty(board: &CellSet) -> Self {
        let [rows, width, depth] = board.sides().map(|side| side as usize);
        let mut tiling = Self {
            lattice: board.lattice(),
            rows,
            depth,
            words: width.div_ceil(64) + 1,
            bits: Vec::new(),
        };
        tiling.bits = vec![0; rows * tiling.pattern().planes.len() * tiling.words];
        tiling
    }

    /// Gives the most memory that a tiling of this board takes.
    pub fn bytes_for(board: &CellSet) -> u64 {
        let [rows, width, _] = board.sides();
        let words = (width.div_ceil(64) + 1) * LOZENGES.planes.len() as u64;
        rows * words * size_of::<u64>() as u64
    }

    fn pattern(&self) -> &'static FlipPattern {
        match self.lattice {
            Lattice::Triangle => &LOZENGES,
            _ => &DOMINOES,
        }
    }

    /// The number of cells around a point.
    pub fn cells_at_a_point(&self) -> usize {
        2 * self.pattern().ways[0].len()
    }

    /// The word and the bit of the edge between two neighbours, which are in row-major order.
    fn place_of(&self, cells: [Cell; 2]) -> (usize, u64) {
        let (row, col) = cells[0];
        let stack = col / self.depth;
        let from_stack = cells.map(|cell| (cell.0 - row, cell.1 - stack * self.depth));
        let planes = self.pattern().planes;
        let plane = planes.iter().position(|&edge| edge == from_stack);
        let line = row * planes.len() + plane.expect("the cells are neighbours");
        (line * self.words + stack / 64, 1 << (stack % 64))
    }

    pub fn lay(&mut self, cells: [Cell; 2]) {
        let (word, bit) = self.place_of(cells);
        self.bits[word] |= bit;
    }

    pub fn has(&self, cells: [Cell; 2]) -> bool {
        let (word, bit) = self.place_of(cells);
        self.bits[word] & bit != 0
    }

    /// The number of words that [`Self::sweep`] asks for.
    pub fn words_of_points(&self) -> usize {
        self.rows.saturating_sub(1) * (self.words - 1)
    }

    /// What a sweep is given, to make every flip that leads to this extreme.
    pub fn wishes_for(&self, extreme: Extreme) -> Vec<u64> {
        let wish = |word: usize| {
            let raising = self.pattern().first_is_higher[word / (self.words - 1) % 2];
            match extreme {
                Extreme::Highest => raising,
                Extreme::Lowest => !raising,
            }
        };
        (0..self.words_of_points()).map(wish).collect()
    }

    /// Gives each point, if it can flip, the first way where its bit of `wishes` is set, and else
    /// the second. Of two tilings with the same wishes, the higher stays so.
    pub fn sweep(&mut self, wishes: &[u64]) {
        match self.lattice {
            Lattice::Triangle => self.sweep_by(&LOZENGES, wishes),
            _ => self.sweep_by(&DOMINOES, wishes),
        }
    }

    /// It is compiled apart for each pattern, whose loops then unroll.
    #[inline(always)]
    fn sweep_by(&mut self, pattern: &FlipPattern, wishes: &[u64]) {
        let words = self.words;
        let planes = pattern.planes.len();
        for (row, wishes) in wishes.chunks_exact(words - 1).enumerate() {
            let two_rows = &mut self.bits[row * planes * words..][..2 * planes * words];
            // Neighbouring points share an edge, so they flip in turn.
            for points in [EVEN_STACKS, !EVEN_STACKS] {
                for (word, wish) in wishes.iter().enumerate() {
                    let start = |&(plane, down, _): &Near| (down * planes + plane) * words + word;
                    let laid = |near: &Near| {
                        let [low, high] = [0, 1].map(|next| two_rows[start(near) + next]);
                        ((u128::from(high) << 64 | u128::from(low)) >> near.2) as u64
                    };
                    let all_laid = |way: &[Near]| way.iter().fold(!0, |all, near| all & laid(near));
                    let [has_first, has_second] = pattern.ways.map(all_laid);
                    let flips = points & (has_first & !wish | has_second & wish);
                    for near in pattern.ways.into_iter().flatten() {
                        let shifted = u128::from(flips) << near.2;
                        two_rows[start(near)] ^= shifted as u64;
                        two_rows[start(near) + 1] ^= (shifted >> 64) as u64;
                    }
                }
            }
        }
    }
}
