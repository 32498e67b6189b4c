//! Bitboards as shapes: cropped, turned, and laid on one another.

use std::ops::Range;

use super::{Bitboard, Cell, Symmetry, WORD_BITS, window};

/// Transposing a whole square of words takes about as long as this many cells do.
const MOST_CELLS_TO_TURN_SINGLY: usize = 256;

/// Exchanges the upper right and lower left quarters of the square, and then does so in each
/// quarter.
fn transpose(square: &mut [u64; WORD_BITS]) {
    let mut side = WORD_BITS / 2;
    let mut left_halves = u64::MAX >> side;
    while side > 0 {
        for upper in (0..WORD_BITS).filter(|row| row & side == 0) {
            let differences = (square[upper] >> side ^ square[upper + side]) & left_halves;
            square[upper] ^= differences << side;
            square[upper + side] ^= differences;
        }
        side /= 2;
        left_halves ^= left_halves << side;
    }
}

impl Bitboard {
    /// Finds the rows and columns of the least rectangle around the cells.
    pub(crate) fn bounds(&self) -> (Range<usize>, Range<usize>) {
        let mut bounds = None;
        for (index, &word) in self.words().iter().enumerate() {
            if word == 0 {
                continue;
            }
            let (row, col) = self.start_of_word(index);
            let left = col + word.trailing_zeros() as usize;
            let right = col + word.ilog2() as usize + 1;
            let (rows, cols) = bounds.get_or_insert((row..row, left..right));
            rows.end = row + 1;
            cols.start = cols.start.min(left);
            cols.end = cols.end.max(right);
        }
        bounds.unwrap_or((0..0, 0..0))
    }

    /// Gives these rows and columns as a bitboard of their own.
    pub(crate) fn cropped(&self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let mut part = Self::blank(rows.len(), cols.len());
        for (to, from) in rows.enumerate() {
            let source = self.row(from);
            for (index, word) in part.row_mut(to).iter_mut().enumerate() {
                let left = cols.start + index * WORD_BITS;
                let width = (cols.end - left).min(WORD_BITS);
                let within_width = u64::MAX >> (WORD_BITS - width);
                *word = window(source, left) & within_width;
            }
        }
        part
    }

    /// Gives the cells of the rectangle that are not in the set.
    pub(crate) fn complement(&self) -> Self {
        let mut others = Self::blank(self.rows(), self.cols());
        for row in 0..self.rows() {
            let words = others.row_mut(row).iter_mut().zip(self.row(row));
            for ((other, word), left) in words.zip((0..self.cols()).step_by(WORD_BITS)) {
                let width = (self.cols() - left).min(WORD_BITS);
                *other = !word & u64::MAX >> (WORD_BITS - width);
            }
        }
        others
    }

    /// Gives the set without its empty margins.
    pub(crate) fn trimmed(&self) -> Self {
        let (rows, cols) = self.bounds();
        self.cropped(rows, cols)
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        let [flip_rows, flip_cols, _] = symmetry.flips();
        let mut image = if flip_cols {
            self.mirrored()
        } else {
            self.clone()
        };
        if flip_rows {
            image.turn_upside_down();
        }
        if symmetry.transpose {
            image = image.transposed();
        }
        image
    }

    fn mirrored(&self) -> Self {
        let mut image = Self::blank(self.rows(), self.cols());
        let padding = self.stride() * WORD_BITS - self.cols();
        let mut reversed = Vec::new();
        for row in 0..self.rows() {
            reversed.clear();
            reversed.extend(self.row(row).iter().rev().map(|word| word.reverse_bits()));
            for (index, word) in image.row_mut(row).iter_mut().enumerate() {
                *word = window(&reversed, padding + index * WORD_BITS);
            }
        }
        image
    }

    fn turn_upside_down(&mut self) {
        let mut spare = vec![0; self.stride()];
        for top in 0..self.rows() / 2 {
            for row in [top, self.rows() - 1 - top, top] {
                self.row_mut(row).swap_with_slice(&mut spare);
            }
        }
    }

    /// Exchanges rows and columns: cell by cell in a small set, and in squares of a word's side in
    /// a large one.
    fn transposed(&self) -> Self {
        let mut image = Self::blank(self.cols(), self.rows());
        if self.rows() * self.cols() <= MOST_CELLS_TO_TURN_SINGLY {
            self.cells().for_each(|(row, col)| image.insert((col, row)));
            return image;
        }
        for top in (0..self.rows()).step_by(WORD_BITS) {
            for index in 0..self.stride() {
                let mut square = [0; WORD_BITS];
                for (word, row) in square.iter_mut().zip(top..self.rows()) {
                    *word = self.row(row)[index];
                }
                transpose(&mut square);
                for (word, col) in square.into_iter().zip(index * WORD_BITS..self.cols()) {
                    image.row_mut(col)[top / WORD_BITS] = word;
                }
            }
        }
        image
    }

    /// Whether `shape`, with its top left corner at `(top, left)`, lies within this set.
    pub(crate) fn covers(&self, shape: &Self, (top, left): Cell) -> bool {
        if top + shape.rows() > self.rows() || left + shape.cols() > self.cols() {
            return false;
        }
        for row in 0..shape.rows() {
            let ours = self.row(top + row);
            for (index, word) in shape.row(row).iter().enumerate() {
                let beneath = window(ours, left + index * WORD_BITS);
                if word & !beneath != 0 {
                    return false;
                }
            }
        }
        true
    }

    /// Flips the cells under `shape`, which must lie inside the rectangle. This takes a piece off,
    /// or puts it back.
    pub(crate) fn toggle(&mut self, shape: &Self, (top, left): Cell) {
        for row in 0..shape.rows() {
            self.change_under(shape.row(row), (top + row, left), |ours, bits| ours ^ bits);
        }
    }

    /// Takes out the cells under some bits, the first of which lies on this cell. The bits must end
    /// within its row.
    pub(crate) fn remove_under(&mut self, bits: &[u64], first: Cell) {
        self.change_under(bits, first, |ours, bits| ours & !bits);
    }

    #[inline]
    fn change_under(&mut self, bits: &[u64], (row, left): Cell, change: impl Fn(u64, u64) -> u64) {
        let ours = &mut self.row_mut(row)[left / WORD_BITS..];
        for (index, &word) in bits.iter().enumerate() {
            let shifted = u128::from(word) << (left % WORD_BITS);
            ours[index] = change(ours[index], shifted as u64);
            // Unless some cells spill over into a next word, the row may not have one.
            let spilt = (shifted >> WORD_BITS) as u64;
            if spilt != 0 {
                ours[index + 1] = change(ours[index + 1], spilt);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cropping_leaves_the_padding_clear() {
        let full = |rows, cols| Bitboard::from_fn(rows, cols, |_, _| true).unwrap();
        for width in [1, 63, 64, 65, 128] {
            assert_eq!(full(3, 200).cropped(1..3, 5..5 + width), full(2, width));
        }
    }

    #[test]
    fn each_symmetry_takes_each_cell_where_it_should() {
        for (rows, cols) in [(0, 3), (3, 5), (1, 300), (64, 64), (65, 127), (130, 70)] {
            let cells = Bitboard::from_fn(rows, cols, |row, col| (row * row + 3 * col) % 7 < 3);
            let cells = cells.unwrap();
            for symmetry in crate::grid::Lattice::Square.symmetries() {
                let (image_rows, image_cols) = symmetry.size(rows, cols);
                let mut image = Bitboard::new(image_rows, image_cols).unwrap();
                for cell in cells.cells() {
                    image.insert(symmetry.apply(cell, rows, cols));
                }
                assert_eq!(cells.transformed(symmetry), image, "{symmetry:?}");
            }
        }
    }

    #[test]
    fn a_shape_is_laid_and_lifted_at_any_column() {
        let shape = Bitboard::from_fn(2, 70, |row, col| (row + col) % 3 == 0).unwrap();
        let empty = Bitboard::new(3, 192).unwrap();
        for left in 0..=empty.cols() - shape.cols() {
            let mut cells = empty.clone();
            cells.toggle(&shape, (1, left));
            assert_eq!(cells.bounds(), (1..3, left..left + 70));
            assert_eq!(cells.trimmed(), shape);
            assert!(cells.covers(&shape, (1, left)));
            assert!(!cells.covers(&shape, (1, left + 1)));
            cells.toggle(&shape, (1, left));
            assert_eq!(cells, empty);
        }
    }
}
