//! Finds the successors of states without adding them to any set, so that threads can share the
//! work.

use std::ops::Range;

use super::key_set::KeySet;
use super::keys::{Key, length};
use super::layer::Layer;
use crate::error::Result;

/// The transition of one layer, with the pruning that a graph applies to it.
#[derive(Clone, Copy)]
pub(super) struct Expander<'a> {
    pub layer: &'a Layer,
    /// Tells for each move whether it is skippable. If it is given, each successor is taken on
    /// through such moves for as long as they are forced.
    pub is_skippable: Option<&'a [bool]>,
}

/// An edge whose target has no number yet.
#[derive(Clone, Copy)]
pub(super) struct PendingEdge {
    pub by_move: u32,
    /// The site at which the target waits.
    pub site: u16,
}

/// The edges from some states, in order.
#[derive(Default)]
pub(super) struct Successors {
    /// The number of edges from each state.
    pub degrees: Vec<usize>,
    pub edges: Vec<PendingEdge>,
    /// The target of each edge, as keys side by side.
    pub keys: Vec<u64>,
}

impl Expander<'_> {
    /// Calls `emit(edge, target)` for each edge from a state that waits at `site`.
    #[inline(always)]
    pub fn expand<const N: usize>(
        self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
        mut emit: impl FnMut(PendingEdge, &[u64]),
    ) -> Result<()> {
        let layer = self.layer;
        if !layer.may_be_live::<N>(site, key, scratch) {
            return Ok(());
        }
        layer.expand::<N>(
            site,
            key,
            scratch,
            #[inline(always)]
            |by_move, site, successor| {
                let site = match self.is_skippable {
                    Some(is_skippable) => layer.follow_forced::<N>(site, successor, is_skippable),
                    None => Some(site),
                };
                if let Some(site) = site {
                    let edge = PendingEdge {
                        by_move: by_move as u32,
                        site: site as u16,
                    };
                    emit(edge, successor);
                }
                Ok(())
            },
        )
    }

    /// Collects the edges from the states that have these numbers, all of which wait at `site`.
    pub fn successors<const N: usize>(
        self,
        site: usize,
        states: &KeySet,
        numbers: Range<usize>,
    ) -> Result<Successors> {
        let words = length::<N>(self.layer.words());
        let mut scratch = Key::from_elem(0, words);
        let mut found = Successors::default();
        for number in numbers {
            let earlier = found.edges.len();
            self.expand::<N>(site, states.get::<N>(number), &mut scratch, |edge, key| {
                found.edges.push(edge);
                found.keys.extend_from_slice(&key[..words]);
            })?;
            found.degrees.push(found.edges.len() - earlier);
        }
        Ok(found)
    }
}
