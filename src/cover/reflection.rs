//! Reflections of states, on a board that is its own image from left to right.
//!
//! A state and its reflection have the same count, and the same ways to finish. Under a paired cut
//! each side is its own reflection, so a table need keep only the states whose passive half is the
//! lesser of its pair. When a pass makes the greater half, the whole state is reflected. The other
//! half has not been touched by that pass, so its claim notes the reflection in one bit, and the
//! next pass carries it out.

use super::compiled::Cover;
use super::keys::{Key, flip_bit, has_bit, set_bit};
use crate::grid::{WORD_BITS, window};

impl Cover {
    /// Tells whether a half stands for another, which is its reflection.
    pub fn is_one_of_pair(&self, half: &[u64]) -> bool {
        self.reflection_bit().is_some() && *self.reflection_of(half) != *half
    }

    /// Reflects a new half if that makes it less, and notes so in its claim.
    #[inline(always)]
    pub fn take_lesser_reflection(&self, half: &mut [u64], claim: &mut [u64]) {
        let Some(bit) = self.reflection_bit() else {
            return;
        };
        let reflection = self.reflection_of(half);
        if *reflection < *half {
            half.copy_from_slice(&reflection);
            set_bit(claim, bit);
        }
    }

    /// Tells whether a claim notes a reflection.
    pub fn is_reflected(&self, claim: &[u64]) -> bool {
        self.reflection_bit().is_some_and(|bit| has_bit(claim, bit))
    }

    pub fn marked_as_reflected(&self, claim: &[u64]) -> Key {
        let mut marked = Key::from_slice(claim);
        set_bit(
            &mut marked,
            self.reflection_bit().expect("the cut is paired"),
        );
        marked
    }

    /// Carries out the reflection, if there is one, in the union of a half and its claim.
    #[inline(always)]
    pub fn settle_reflection(&self, key: &mut [u64]) {
        if let Some(bit) = self.reflection_bit()
            && has_bit(key, bit)
        {
            flip_bit(key, bit);
            self.reflect(key);
        }
    }

    fn reflection_of(&self, key: &[u64]) -> Key {
        let mut reflection = Key::from_slice(key);
        self.reflect(&mut reflection);
        reflection
    }

    /// Reverses each plane of the window. A plane is at most a word long.
    fn reflect(&self, key: &mut [u64]) {
        let cols = self.sites_per_row();
        let unused_bits = WORD_BITS - cols;
        for start in (0..self.lines().planes_in_window()).map(|plane| plane * cols) {
            let at_top = window(key, start) << unused_bits;
            let changes = (at_top >> unused_bits) ^ at_top.reverse_bits();
            let changes = u128::from(changes) << (start % WORD_BITS);
            key[start / WORD_BITS] ^= changes as u64;
            if let Some(next_word) = key.get_mut(start / WORD_BITS + 1) {
                *next_word ^= (changes >> WORD_BITS) as u64;
            }
        }
    }
}
