//! An instance compiled to plain data, which is all that a DP sees of it.
//!
//! The DP is the broken-profile one. It visits the cells row by row, and a state records which
//! cells near the scan are covered already. At a state's first open cell, each placement that fits
//! gives one successor. That one transition is [`Layer::expand`], and every DP in the crate is that
//! transition with some way of storing its states.
//!
//! - A *key* is the bit string of a state. It has bits for the cells of a *window* of rows that
//!   slides down the board, for the marks of rules, and for counters of limited tiles.
//! - A *site* is a bit that the scan must get past, which is usually that of a cell. A state
//!   *waits* at its first site whose bit is clear.
//! - A *move* is one way to get past a site. It is usually a placement, given as the bits that must
//!   be clear and the bits that it sets.
//! - A *layer* holds the sites and moves of one stretch of the scan. That stretch is a whole row
//!   or, for `split`, a *span*: up to two rows on one side of a vertical cut.
//! - The *base* is the first row that the scan has not finished. It fixes where the window lies.
//! - A state is *dead* if no tiling goes on from it, and *live* otherwise.
//!
//! | Files | Job |
//! |---|---|
//! | `compiled` | [`Cover`], which says what the bits mean and gives the layers |
//! | `keys`, `key_set` | Operations on keys, and a hash set that numbers them |
//! | `window`, `marks`, `counter` | The bits of cells, of rules and of limited tiles |
//! | `bars` | The bits that keep tiles apart |
//! | `accepting` | The states that are finished tilings |
//! | `span`, `walk`, `anchor` | The order of the cells, and the cell at which each tile is placed |
//! | `sites`, `compiler` | The making of a layer |
//! | `layer` | The transition |
//! | `dead_ends`, `lookahead` | A short search that finds dead states early, and a quicker test |
//! | `graph`, `unroll` | The transition through a layer, as a graph on numbered states |
//! | `shared_unroll`, `successors`, `repeats` | The same graph, made on all threads |
//! | `fits` | Finds the placements that fit a state, many at a time |
//! | `complement` | The state that completes another, when a scan stops halfway |
//! | `reflection` | The state that is another's image from left to right |
//! | `hopeless` | The early refusal of boards that have far too many states |
//! | `explicit/` | The same problem with no rows, as a list of items and options |
//!
//! Some comments here speak of `split`'s *halves* and *claims*: the bits of a state on one side of
//! the cut, and the bits that the other side's tiles set there.

mod accepting;
mod anchor;
mod bars;
mod compiled;
mod compiler;
mod complement;
mod counter;
mod dead_ends;
pub(crate) mod explicit;
mod fits;
mod graph;
mod hopeless;
mod key_set;
mod keys;
mod layer;
mod lookahead;
mod marks;
mod reflection;
mod repeats;
mod shared_unroll;
mod sites;
mod span;
mod successors;
mod unroll;
mod walk;
mod window;

pub(crate) use anchor::{Anchors, rows_to_halfway};
pub(crate) use compiled::{Cover, Placing};
pub(crate) use complement::Complements;
pub(crate) use counter::{MANY_COUNTER_VALUES, counter_values, has_many_counters, most_to_count};
pub(crate) use graph::{DEAD, Edge, Graph};
pub(crate) use hopeless::{GrowthWatch, refuse_if_wide_and_hopeless};
pub(crate) use key_set::{KeySet, hash_of_words};
pub(crate) use keys::{ANY_LENGTH, Key, has_bit, length, overlap, union, with_key_length};
pub(crate) use layer::Layer;
pub(crate) use lookahead::Lookahead;
pub(crate) use span::{Cut, CutSide, RowsDone, Span};
pub(crate) use successors::Expander;
pub(crate) use unroll::{Growth, upcoming};
pub(crate) use walk::SiteOrder;
pub(crate) use window::{MOST_COLS, MOST_ROWS};
