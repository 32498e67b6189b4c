//! The copies that are left of each limited tile, packed in one integer.

use crate::cover::most_to_count;
use crate::model::Instance;

/// A field for each limited tile. None spans two bytes, so a byte alone says if a move is in stock.
pub(super) type PackedStock = u128;

#[derive(Clone, Copy)]
pub(super) struct StockField {
    shift: u32,
    most: u8,
}

impl StockField {
    /// The stock that has just so many copies of this tile.
    pub fn holding(self, copies: u32) -> PackedStock {
        PackedStock::from(copies) << self.shift
    }

    pub fn read(self, stock: PackedStock) -> u32 {
        ((stock & self.bits()) >> self.shift) as u32
    }

    pub fn bits(self) -> PackedStock {
        PackedStock::from(u8::MAX >> self.most.leading_zeros()) << self.shift
    }

    pub fn byte(self) -> usize {
        (self.shift / u8::BITS) as usize
    }
}

pub(super) struct StockFields {
    /// The field of each tile. A tile that cannot run out has none.
    pub of_tiles: Vec<Option<StockField>>,
    pub bytes: usize,
}

impl StockFields {
    /// Lays out the fields, or gives `None` if they do not fit a stock.
    pub fn of(instance: &Instance) -> Option<Self> {
        let mut of_tiles = Vec::new();
        let mut end: u32 = 0;
        for tile in &instance.tiles {
            let Some(most) = most_to_count(instance, tile) else {
                of_tiles.push(None);
                continue;
            };
            let most = u8::try_from(most).ok()?;
            let width = most.ilog2() + 1;
            if end % u8::BITS + width > u8::BITS {
                end = end.next_multiple_of(u8::BITS);
            }
            of_tiles.push(Some(StockField { shift: end, most }));
            end += width;
        }
        let bytes = end.div_ceil(u8::BITS) as usize;
        (end <= PackedStock::BITS).then_some(Self { of_tiles, bytes })
    }

    /// The stock before any move.
    pub fn full(&self) -> PackedStock {
        let fields = self.of_tiles.iter().flatten();
        fields.map(|field| field.holding(field.most.into())).sum()
    }
}
