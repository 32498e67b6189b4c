//! A problem as a plain list of items and of the options that take them, with no rows.
//!
//! - An *item* is something that a solution must take a certain number of times: a cell exactly
//!   once, a mark at most or at least once, and a tile's supply between its limits.
//! - An *option* is a placement, given as the items that it takes.
//!
//! It is made from the same placements and marks as the layers are, so every lattice, wrap, rule
//! and fold reaches it with no code of its own. It is also what a `.dlx` file holds.
//!
//! | File | Job |
//! |---|---|
//! | `items` | [`ExplicitCover`] |
//! | `placed` | The cover of an instance, and the way back from an option to a tile |
//! | `lists` | How the lists are held |

mod items;
mod lists;
mod placed;

pub(crate) use items::{
    CoverBuilder, ExplicitCover, Item, Items, MOST_ENTRIES, Worth, too_many_entries,
};
pub(crate) use lists::Lists;
pub(crate) use placed::PlacedCover;
