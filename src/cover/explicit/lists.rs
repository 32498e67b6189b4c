//! Many short lists in one allocation.

use std::ops::Index;

use crate::runtime::bytes_of;

/// Lists that are numbered from 0. Callers keep their entries under 2^32 in all.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    entries: Vec<T>,
    /// List `i` is `entries[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            starts: vec![0],
        }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.entries.extend(list);
        let end = u32::try_from(self.entries.len());
        self.starts.push(end.expect("callers limit the entries"));
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Counts the entries of all the lists.
    pub fn entries(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|number| &self[number as u32])
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.entries) + bytes_of(&self.starts)
    }
}

impl Lists<u32> {
    /// Makes this many lists from pairs of a list's number and an entry. Entries keep their order.
    pub fn gathered(lists: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; lists + 1];
        for (list, _) in pairs.clone() {
            starts[list as usize + 1] += 1;
        }
        for list in 0..lists {
            starts[list + 1] += starts[list];
        }
        let mut entries = vec![0; starts[lists] as usize];
        let mut ends = starts.clone();
        for (list, entry) in pairs {
            let end = &mut ends[list as usize];
            entries[*end as usize] = entry;
            *end += 1;
        }
        Self { entries, starts }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, number: u32) -> &[T] {
        let number = number as usize;
        &self.entries[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}
