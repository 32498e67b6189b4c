//! From entries to distinct tiles: what becomes of a shape that several entries name.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::entry::{Entry, Standing};
use super::{Orient, Shape, Supply, Tile};
use crate::error::{Error, Result};
use crate::grid::Figure;

/// Two families can share thousands of tiles, and a note should stay a line.
const MOST_TILES_IN_A_NOTE: usize = 6;

/// The tiles that some entries name, by area and then by least image, which no two tiles share.
pub(super) struct Joining<'a>(BTreeMap<(u128, Shape), Wanted<'a>>);

/// A tile's images, and the entries that name it.
struct Wanted<'a> {
    images: Vec<Shape>,
    /// In their turn to name it. Never empty.
    entries: SmallVec<[&'a Entry; 2]>,
}

impl<'a> Joining<'a> {
    pub fn new(entries: &'a [Entry], orient: Orient, board: &Figure) -> Result<Self> {
        let mut entries: Vec<_> = entries.iter().collect();
        entries.sort_by_key(|entry| entry.turn_to_name());

        let mut tiles = BTreeMap::new();
        for entry in entries {
            // A family lists each image of a tile, but asks for the tile once.
            let mut seen = HashSet::new();
            for shape in entry.shapes.on(board)?.iter() {
                if seen.contains(shape) {
                    continue;
                }
                let images = shape.images(orient);
                seen.extend(images.iter().cloned());
                let key = (shape.area(), images[0].clone());
                let entries = SmallVec::new();
                let wanted = tiles.entry(key).or_insert(Wanted { images, entries });
                wanted.entries.push(entry);
            }
        }
        Ok(Self(tiles))
    }

    pub fn into_tiles(self) -> Result<Vec<Tile>> {
        self.0.into_values().map(Wanted::into_tile).collect()
    }

    /// A note on the supplies that were added up, and one on those that replaced a family's.
    pub fn notes(&self) -> Result<Vec<String>> {
        let mut sums = Vec::new();
        let mut replacements = Vec::new();
        for wanted in self.0.values() {
            let supply = wanted.supply()?;
            let result = || wanted.spell(wanted.namer(supply), supply);
            if supply != Supply::ANY && wanted.deciders().count() > 1 {
                sums.push(format!("{} = {}", wanted.spell_deciders(" + "), result()));
            }
            if wanted.overruled().any(|entry| entry.supply != supply) {
                replacements.push(result());
            }
        }
        let notes = [
            listing("entries for one tile add up", &sums),
            listing("in place of the family's supply", &replacements),
        ];
        Ok(notes.into_iter().flatten().collect())
    }
}

impl<'a> Wanted<'a> {
    fn into_tile(self) -> Result<Tile> {
        let supply = self.supply()?;
        let name = self.namer(supply).name();
        Ok(Tile::new(self.images, name, supply))
    }

    fn highest_standing(&self) -> Option<Standing> {
        self.entries.iter().map(|entry| entry.standing()).max()
    }

    /// The entries of the highest standing.
    fn deciders(&self) -> impl Iterator<Item = &'a Entry> {
        let highest = self.highest_standing();
        let entries = self.entries.iter().copied();
        entries.filter(move |entry| Some(entry.standing()) == highest)
    }

    fn overruled(&self) -> impl Iterator<Item = &'a Entry> {
        let highest = self.highest_standing();
        let entries = self.entries.iter().copied();
        entries.filter(move |entry| Some(entry.standing()) < highest)
    }

    /// The first entry, unless it lost its say in the `supply`.
    fn namer(&self, supply: Supply) -> &'a Entry {
        let first = self.entries[0];
        if first.supply == supply {
            return first;
        }
        self.deciders().next().unwrap_or(first)
    }

    fn supply(&self) -> Result<Supply> {
        let is_unlimited = |entry: &Entry| entry.supply == Supply::ANY;
        if self.deciders().all(is_unlimited) {
            return Ok(Supply::ANY);
        }
        if self.deciders().any(is_unlimited) {
            return Err(Error::input(format!(
                "{} are one tile with two different supplies, one of them unlimited; \
                 give it once, or limit both",
                self.spell_deciders(" and ")
            )));
        }
        let mut supplies = self.deciders().map(|entry| entry.supply);
        let sum = supplies.try_fold(Supply::NONE, Supply::checked_add);
        sum.ok_or_else(|| {
            let terms = self.spell_deciders(" + ");
            Error::size(format!("{terms} is past the limit of 2^64 - 1 copies"))
        })
    }

    fn spell_deciders(&self, between: &str) -> String {
        let spell = |entry| self.spell(entry, entry.supply);
        let terms: Vec<_> = self.deciders().map(spell).collect();
        terms.join(between)
    }

    /// As a list would have the tile, under this entry's name for it.
    fn spell(&self, entry: &Entry, supply: Supply) -> String {
        Tile::new(self.images.clone(), entry.name(), supply).to_string()
    }
}

/// `None` if there are no items.
fn listing(heading: &str, items: &[String]) -> Option<String> {
    if items.is_empty() {
        return None;
    }
    let (listed, left_out) = items.split_at(items.len().min(MOST_TILES_IN_A_NOTE));
    let mut note = format!("{heading}: {}", listed.join(", "));
    if !left_out.is_empty() {
        note += &format!(" and {} more", left_out.len());
    }
    Some(note)
}
