//! Whether a target is a whole combination of some vectors, and the evidence if it is not.
//!
//! All is modulo one number, so that no entry grows. A target that is no combination modulo that
//! number is none at all.

/// It has the prime powers that the colourings of small tiles call for. The product of two residues
/// fits a word.
pub(super) const MODULUS: u64 = 128 * 27 * 25 * 7 * 11 * 13 * 17;

pub(super) struct Combinations {
    /// Row `i` starts with `i` zeros, and its next entry divides the modulus. The combinations of
    /// the vectors so far are just those of these rows.
    rows: Vec<Vec<u64>>,
    /// The target, less a combination. Its first entry that is not 0 is no multiple of the rows'.
    remainder: Vec<u64>,
    /// The number of entries that have been worked out.
    pub work: u64,
}

impl Combinations {
    pub fn new(target: Vec<u64>) -> Self {
        let length = target.len();
        let row = |pivot: usize| {
            let mut row = vec![0; length];
            row[pivot] = MODULUS;
            row
        };
        Self {
            rows: (0..length).map(row).collect(),
            remainder: target,
            work: (length * length) as u64,
        }
    }

    pub fn has_target(&self) -> bool {
        self.remainder.iter().all(|&entry| entry == 0)
    }

    /// Adds a vector, by Euclid's algorithm on it and each row in turn.
    pub fn add(&mut self, mut vector: Vec<u64>) {
        for (pivot, row) in self.rows.iter_mut().enumerate() {
            while vector[pivot] != 0 {
                self.work += reduce(&mut vector[pivot..], &row[pivot..]);
                if vector[pivot] != 0 {
                    std::mem::swap(&mut vector, row);
                }
            }
        }
        for (pivot, row) in self.rows.iter().enumerate() {
            self.work += reduce(&mut self.remainder[pivot..], &row[pivot..]);
            if self.remainder[pivot] != 0 {
                break;
            }
        }
    }

    /// Gives a number for each entry, by which every vector so far adds up to 0 and the target does
    /// not. It gives `None` if the target is a combination.
    pub fn separating_numbers(&self) -> Option<Vec<i64>> {
        let last = self.remainder.iter().position(|&entry| entry != 0)?;
        let mut numbers = vec![0; self.rows.len()];
        numbers[last] = (MODULUS / self.rows[last][last]) as i64;
        for (pivot, row) in self.rows[..last].iter().enumerate().rev() {
            let terms =
                (pivot + 1..=last).map(|place| nearest_zero(row[place] as i64 * numbers[place]));
            numbers[pivot] = -nearest_zero(terms.sum()) / row[pivot] as i64;
        }
        Some(numbers)
    }
}

/// Takes the row from the vector as often as their first entries allow. It gives the work done.
fn reduce(vector: &mut [u64], row: &[u64]) -> u64 {
    let times = vector[0] / row[0];
    if times == 0 {
        return 0;
    }
    for (entry, of_row) in vector.iter_mut().zip(row) {
        *entry = (*entry + (MODULUS - times) * of_row) % MODULUS;
    }
    row.len() as u64
}

/// Gives the residue that is nearest to 0.
fn nearest_zero(number: i64) -> i64 {
    let half = MODULUS as i64 / 2;
    (number + half).rem_euclid(MODULUS as i64) - half
}
