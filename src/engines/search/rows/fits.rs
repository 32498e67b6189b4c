//! Which of 64 moves fit, by one lookup for each byte of a node.

use super::stock::StockFields;
use super::tree::{Node, SearchMove};
use crate::error::Result;
use crate::grid::ones;
use crate::runtime::{Budget, Reservation};

pub(super) const MOVES_PER_SET: usize = u64::BITS as usize;

/// For each value of one byte, the moves that it allows.
type ByteTable = [u64; 256];

/// Moves come in sets of [`MOVES_PER_SET`]. Each set has a table for each byte that matters.
pub(super) struct Fits {
    cell_bytes: usize,
    stock_bytes: usize,
    tables: Vec<ByteTable>,
    _reservation: Reservation,
}

impl Fits {
    pub fn new(sets: &[&[SearchMove]], fields: &StockFields, budget: &Budget) -> Result<Self> {
        let moves = sets.iter().copied().flatten();
        let last_bit = moves.map(|one| one.cells.ilog2()).max().unwrap_or(0);
        let cell_bytes = (last_bit / u8::BITS) as usize + 1;
        let count = sets.len() * (cell_bytes + fields.bytes);
        let _reservation = budget.reserve((count * size_of::<ByteTable>()) as u64)?;
        let mut tables = Vec::with_capacity(count);
        for set in sets {
            tables.extend((0..cell_bytes).map(|byte| table_of_cells(set, byte)));
            tables.extend((0..fields.bytes).map(|byte| table_of_stock(set, fields, byte)));
        }
        Ok(Self {
            cell_bytes,
            stock_bytes: fields.bytes,
            tables,
            _reservation,
        })
    }

    /// A bit for each move of the set that is in stock, and whose cells are open.
    #[inline(always)]
    pub fn fitting(&self, set: usize, node: &Node) -> u64 {
        let tables_per_set = self.cell_bytes + self.stock_bytes;
        let tables = &self.tables[set * tables_per_set..][..tables_per_set];
        let (of_cells, of_stock) = tables.split_at(self.cell_bytes);
        allowed_by(of_cells, node.covered) & allowed_by(of_stock, node.stock)
    }
}

#[inline(always)]
fn allowed_by(tables: &[ByteTable], bits: u128) -> u64 {
    let lookups = tables.iter().zip(bits.to_le_bytes());
    lookups.fold(u64::MAX, |allowed, (table, byte)| {
        allowed & table[usize::from(byte)]
    })
}

fn all_of(set: &[SearchMove]) -> u64 {
    u64::MAX >> (MOVES_PER_SET - set.len())
}

fn table_of_cells(set: &[SearchMove], byte: usize) -> ByteTable {
    let mut needing_bit = [0; u8::BITS as usize];
    for (place, one) in set.iter().enumerate() {
        for bit in ones(one.cells.to_le_bytes()[byte].into()) {
            needing_bit[bit] |= 1 << place;
        }
    }
    let mut table = [all_of(set); _];
    for value in 1..table.len() {
        let without_lowest_bit = value & (value - 1);
        table[value] = table[without_lowest_bit] & !needing_bit[value.trailing_zeros() as usize];
    }
    table
}

fn table_of_stock(set: &[SearchMove], fields: &StockFields, byte: usize) -> ByteTable {
    let mut table = [all_of(set); _];
    let mut first = 0;
    for run in set.chunk_by(|a, b| (a.tile, a.copies) == (b.tile, b.copies)) {
        let field = fields.of_tiles[run[0].tile as usize];
        if let Some(field) = field.filter(|field| field.byte() == byte) {
            for (value, allowed) in (0_u128..).zip(&mut table) {
                if field.read(value << (byte as u32 * u8::BITS)) < run[0].copies {
                    *allowed &= !(all_of(run) << first);
                }
            }
        }
        first += run.len();
    }
    table
}
