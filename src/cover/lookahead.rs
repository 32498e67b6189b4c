//! A quick test of whether a state could get through a layer that it has yet to enter.

use super::keys::with_key_length;
use super::layer::Layer;

/// The test of one layer. It may pass a dead state, but it never fails a live one.
#[derive(Clone, Copy)]
pub(crate) struct Lookahead<'a> {
    layer: &'a Layer,
    looks_for_unfillable_site: bool,
}

impl<'a> Lookahead<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        Self {
            layer,
            looks_for_unfillable_site: layer.can_have_unfillable_site(),
        }
    }

    /// Makes a test that passes every state unless the layer has a search for dead ends. That
    /// search ends early, while a look for an unfillable site tries every move.
    pub fn by_search_alone(layer: &'a Layer) -> Self {
        Self {
            layer,
            looks_for_unfillable_site: false,
        }
    }

    /// Tells whether the state may be live. `scratch` must be as long as a key.
    pub fn admits(self, key: &[u64], scratch: &mut [u64]) -> bool {
        with_key_length!(key.len(), N => match self.layer.dead_end_search() {
            Some(search) => search.can_cover_all::<N>(key, scratch),
            None => {
                !self.looks_for_unfillable_site || !self.layer.has_unfillable_site::<N>(key, scratch)
            }
        })
    }
}
