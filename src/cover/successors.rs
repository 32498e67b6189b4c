//! The successors of states, found apart from the sets that they go into, so that threads can share
//! the work.

use std::ops::Range;

use super::key_set::KeySet;
use super::keys::{Key, length};
use super::layer::Layer;
use crate::error::Result;

/// Finds the edges from a state.
#[derive(Clone, Copy)]
pub(super) struct Expander<'a> {
    pub layer: &'a Layer,
    /// By move. A successor is taken on through each silent move that is its only way.
    pub is_silent: Option<&'a [bool]>,
}

/// An edge whose target has no number yet.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub by_move: u32,
    /// Where the target waits.
    pub site: u16,
}

/// The edges from some states, in order.
#[derive(Default)]
pub(super) struct Successors {
    /// For each state, the number of its steps.
    pub degrees: Vec<usize>,
    pub steps: Vec<Step>,
    /// The target of each step, side by side.
    pub keys: Vec<u64>,
}

impl Expander<'_> {
    /// Calls `emit` with each step from a state that waits at `site`, and its target.
    #[inline(always)]
    pub fn expand<const N: usize>(
        self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
        mut emit: impl FnMut(Step, &[u64]),
    ) -> Result<()> {
        let layer = self.layer;
        if !layer.is_hopeful::<N>(site, key, scratch) {
            return Ok(());
        }
        layer.expand::<N>(
            site,
            key,
            scratch,
            #[inline(always)]
            |by_move, site, successor| {
                let site = match self.is_silent {
                    Some(is_silent) => layer.follow_forced::<N>(site, successor, is_silent),
                    None => Some(site),
                };
                if let Some(site) = site {
                    let step = Step {
                        by_move: by_move as u32,
                        site: site as u16,
                    };
                    emit(step, successor);
                }
                Ok(())
            },
        )
    }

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
            let earlier = found.steps.len();
            self.expand::<N>(site, states.get::<N>(number), &mut scratch, |step, key| {
                found.steps.push(step);
                found.keys.extend_from_slice(&key[..words]);
            })?;
            found.degrees.push(found.steps.len() - earlier);
        }
        Ok(found)
    }
}
