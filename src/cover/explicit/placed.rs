//! The explicit cover of an instance.
//!
//! Its items are the open cells in row-major order, the marks, the supplies that can bind, the
//! choice of one tile, and the weight. Its options are the placements in the order of their rows. A
//! checkpoint of `tree` relies on both orders.

use std::iter::repeat_n;

use super::items::{CoverBuilder, ExplicitCover, Item, Items, Worth};
use super::lists::Lists;
use crate::arith::Track;
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::model::{Condition, Demand, Instance, Mark, Placed, Placement, Tile, TileOrbits};
use crate::runtime::{Limits, Reservation, bytes_of};

/// The most free cells, and the most rows. Far fewer already take seconds to list.
const MOST_CELLS: u128 = 1 << 24;
/// The clock is checked after this many items have been tried, which takes about a millisecond.
const ITEMS_BETWEEN_CHECKS: usize = 1 << 16;
/// A cell is held as itself, as an item and as a position.
const BYTES_PER_CELL: u64 = 64;

/// An explicit cover that knows the cells and the tiles that it was made from.
pub(crate) struct PlacedCover {
    pub cover: ExplicitCover,
    /// The cell of each of the first items.
    pub cells: Vec<Cell>,
    /// The item of each tile's supply, if that can bind.
    pub supplies: Vec<Option<u32>>,
    /// The tile of each option.
    tiles: Vec<u32>,
    orbits: Option<TileOrbits>,
    _reservation: Reservation,
}

/// The mark that an item stands for.
struct MarkItem {
    item: u32,
    mark: Mark,
    condition: &'static dyn Condition,
}

/// The items of an instance, by what they stand for.
struct Numbering<'a> {
    instance: &'a Instance,
    items: Items,
    cells: Vec<Cell>,
    /// The number of the first cell of each row, and last the number of cells.
    row_starts: Vec<usize>,
    /// The local marks come first.
    marks: Vec<MarkItem>,
    /// The places in `marks` of the local marks on each cell.
    marks_on_cell: Lists<u32>,
    supplies: Vec<Option<u32>>,
    chosen: Option<u32>,
}

impl PlacedCover {
    pub fn of(instance: &Instance, limits: &Limits) -> Result<Self> {
        let free_cells = instance.board.free_cells();
        if free_cells.max(instance.board.rows().into()) > MOST_CELLS {
            return Err(Error::size(
                "a list of all the placements takes a board of at most 2^24 free cells and rows",
            ));
        }
        let mut reservation = limits.budget.reserve(free_cells as u64 * BYTES_PER_CELL)?;
        let numbering = Numbering::of(instance, &mut reservation, limits)?;
        let mut builder = CoverBuilder::new(&limits.budget);
        let mut tiles = Vec::new();
        let mut orbits = TileOrbits::of(instance);
        let mut items = Vec::new();
        let mut tried = 0;
        for row in 0..instance.rows() {
            limits.control.check()?;
            instance.placements(row, |placement| {
                tried += placement.cells.len() + numbering.distant_marks().len();
                if tried > ITEMS_BETWEEN_CHECKS {
                    tried = 0;
                    limits.control.check()?;
                }
                numbering.add_options(&placement, &mut items, |items, worth| {
                    tiles.push(placement.tile as u32);
                    if let Some(orbits) = &mut orbits {
                        let bytes_before = orbits.bytes();
                        orbits.add(&placement);
                        reservation.grow(orbits.bytes() - bytes_before)?;
                    }
                    builder.add(items, worth)
                })
            })?;
        }
        reservation.grow(bytes_of(&tiles))?;
        Ok(Self {
            cover: builder.finish(numbering.items, instance.track)?,
            cells: numbering.cells,
            supplies: numbering.supplies,
            tiles,
            orbits,
            _reservation: reservation,
        })
    }

    pub fn tile_of(&self, option: u32) -> usize {
        self.tiles[option as usize] as usize
    }

    /// Adds to a tiling the tile that an option places or, under a fold, the orbit of tiles.
    pub fn add_pieces(&self, option: u32, tiling: &mut Vec<Placed>) {
        match &self.orbits {
            Some(orbits) => tiling.extend(orbits.pieces(option)),
            None => tiling.push(self.placed(option)),
        }
    }

    /// Gives the tile that an option places. The instance must have no fold.
    pub fn placed(&self, option: u32) -> Placed {
        let items = self.cover.options[option].iter();
        Placed {
            tile: self.tile_of(option),
            cells: (items.map_while(|&item| self.cells.get(item as usize).copied())).collect(),
        }
    }
}

impl<'a> Numbering<'a> {
    fn of(instance: &'a Instance, reservation: &mut Reservation, limits: &Limits) -> Result<Self> {
        let stacks = instance.board.stacks();
        let free_cells = instance.board.cells().map(|at| stacks.cell(at));
        let cells: Vec<_> = free_cells.filter(|&cell| instance.is_open(cell)).collect();
        let position = |&cell| stacks.coordinates(cell).map(|at| at as i32);
        let start_of = |row| cells.partition_point(|cell| cell.0 < row);
        let mut numbering = Self {
            instance,
            items: Items {
                all: vec![Item::ONCE; cells.len()],
                cells: cells.len(),
                positions: cells.iter().map(position).collect(),
                ..Items::default()
            },
            row_starts: (0..=instance.rows()).map(start_of).collect(),
            cells,
            marks: Vec::new(),
            marks_on_cell: Lists::new(),
            supplies: Vec::new(),
            chosen: None,
        };
        let conditions = || instance.rules.conditions();
        for condition in conditions().filter(|it| it.is_local()) {
            numbering.add_marks(condition, reservation, limits)?;
        }
        numbering.items.local = numbering.items.all.len();
        numbering.marks_on_cell = numbering.marks_by_cell();
        for condition in conditions().filter(|it| !it.is_local()) {
            numbering.add_marks(condition, reservation, limits)?;
        }
        for tile in &instance.tiles {
            let supply = supply_item(instance, tile).map(|item| numbering.add(item));
            numbering.supplies.push(supply);
        }
        numbering.chosen = instance.chooses_one.then(|| numbering.add(Item::ONCE));
        if instance.track == Track::Every {
            numbering.items.tallied = Some(numbering.add(Item::between(0, u32::MAX)));
        }
        Ok(numbering)
    }

    fn add(&mut self, item: Item) -> u32 {
        self.items.all.push(item);
        self.items.all.len() as u32 - 1
    }

    fn add_marks(
        &mut self,
        condition: &'static dyn Condition,
        reservation: &mut Reservation,
        limits: &Limits,
    ) -> Result<()> {
        let instance = self.instance;
        let demand = match condition.demand() {
            Demand::AtLeastOnce => Item::AT_LEAST_ONCE,
            Demand::AtMostOnce => Item::AT_MOST_ONCE,
        };
        // It fails if the marks of one row would be too many to list.
        condition.room(instance)?;
        let by_row = (0..instance.rows()).map(|row| condition.marks_ending_in(instance, row));
        for marks in by_row.chain([condition.lasting_marks(instance)]) {
            limits.control.check()?;
            let of_cells: u64 = marks.iter().map(Mark::bytes).sum();
            reservation.grow(2 * (of_cells + (marks.len() * size_of::<MarkItem>()) as u64))?;
            for mark in marks {
                let item = self.add(demand);
                self.marks.push(MarkItem {
                    item,
                    mark,
                    condition,
                });
            }
        }
        Ok(())
    }

    /// Under a fold, a mark is listed at the cells that stand for its own.
    fn marks_by_cell(&self) -> Lists<u32> {
        let pairs = (0..).zip(&self.marks).flat_map(|(place, it)| {
            let cells = it.mark.cells.iter();
            cells.map(move |&cell| (self.number_of(self.instance.representative(cell)), place))
        });
        Lists::gathered(self.cells.len(), pairs)
    }

    fn distant_marks(&self) -> &[MarkItem] {
        &self.marks[self.items.local - self.items.cells..]
    }

    fn number_of(&self, cell: Cell) -> u32 {
        let (row, _) = cell;
        let start = self.row_starts[row];
        let in_row = self.cells[start..self.row_starts[row + 1]].binary_search(&cell);
        (start + in_row.expect("the cell is open")) as u32
    }

    /// Hands over the options of a placement. There is none if it breaks a rule on its own.
    fn add_options(
        &self,
        placement: &Placement,
        items: &mut Vec<u32>,
        mut add: impl FnMut(&[u32], Worth) -> Result<()>,
    ) -> Result<()> {
        let tile = &self.instance.tiles[placement.tile];
        items.clear();
        items.extend(placement.cells.iter().map(|&cell| self.number_of(cell)));
        if !tile.is_blank && !self.push_marks(placement, items) {
            return Ok(());
        }
        if let Some(supply) = self.supplies[placement.tile] {
            items.extend(repeat_n(supply, placement.copies as usize));
        }
        let weight = tile.weight * placement.copies;
        if let Some(tallied) = self.items.tallied {
            items.extend(repeat_n(tallied, weight as usize));
        }
        let worth = Worth {
            // The other tracks have no use for a weight, or have it as an item.
            weight: if self.instance.track == Track::Least {
                weight
            } else {
                0
            },
            multiplicity: tile.multiplicity,
        };
        add(items, worth)?;
        // The tile is also an option once for each unit of its weight that could be the chosen one.
        items.extend(self.chosen);
        let choices = self.chosen.map_or(0, |_| weight);
        (0..choices).try_for_each(|_| add(items, worth))
    }

    /// Adds the marks that a placement sets to its cells. It gives false if that breaks a rule.
    fn push_marks(&self, placement: &Placement, items: &mut Vec<u32>) -> bool {
        let on_cells = items.iter().flat_map(|&cell| &self.marks_on_cell[cell]);
        let mut near: Vec<_> = on_cells.copied().collect();
        near.sort_unstable();
        near.dedup();
        let near = near.into_iter().map(|place| &self.marks[place as usize]);
        for MarkItem {
            item,
            mark,
            condition,
        } in near.chain(self.distant_marks())
        {
            let pieces = placement.pieces();
            let times: usize = pieces.map(|piece| condition.times_set(mark, piece)).sum();
            if times > 1 && condition.demand() == Demand::AtMostOnce {
                return false;
            }
            items.extend((times > 0).then_some(item));
        }
        true
    }
}

/// Gives the item of a tile's supply, unless no tiling could break that.
fn supply_item(instance: &Instance, tile: &Tile) -> Option<Item> {
    let room = instance.room_for(tile) as u32;
    let [least, most] =
        [tile.supply.least, tile.supply.most].map(|it| it.min(u32::MAX.into()) as u32);
    if most < room {
        return (most > 0).then_some(Item::between(least, most));
    }
    match least {
        0 => None,
        _ if least >= room => Some(Item::between(least, least)),
        _ => Some(Item { least, most: None }),
    }
}
