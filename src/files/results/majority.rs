//! Finds the shard to measure the others against.

/// Finds the index of the first item that has the most siblings, or `None` if there are no items.
///
/// An error can then name the odd one out, and not whichever item happens to come second.
pub fn most_typical<T>(items: &[T], are_siblings: impl Fn(&T, &T) -> bool) -> Option<usize> {
    let siblings = |&index: &usize| {
        items
            .iter()
            .filter(|other| are_siblings(other, &items[index]))
            .count()
    };
    // Of equals, `max_by_key` takes the last.
    (0..items.len()).rev().max_by_key(siblings)
}
