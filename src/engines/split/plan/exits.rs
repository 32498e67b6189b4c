//! Separates each exit of a pass's graph into a new half and a claim, and drops those that are
//! dead.

use crate::cover::{Cover, DEAD, Key, KeySet, Lookahead, Span, length, with_key_length};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Reservation, bytes_of};

/// The numbers of an exit's two parts.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    /// The number of the half, which is the exit's bits on the side that was advanced.
    pub half: u32,
    /// The number of the claim, which is its other bits: the counters, the note of a reflection,
    /// and the cells across the cut if the graph sees them.
    pub claim: u32,
}

/// The live exits of a pass. Halves and claims are numbered by rising key, and the exits are sorted
/// by claim and then by half. So a frontier that recurs is laid out alike, and its plan is used
/// again.
pub(super) struct Exits {
    pub live: Vec<Exit>,
    /// For each exit of the graph, its number in `live`, or [`DEAD`].
    pub numbers: Vec<u32>,
    /// The keys of the live halves, side by side.
    pub halves: Vec<u64>,
    /// Whether each of those halves also stands for its reflection.
    pub is_paired: Vec<bool>,
    /// The keys of the claims, side by side.
    claims: Vec<u64>,
    words: usize,
    _reservation: Reservation,
}

/// The exits' parts, numbered in order of arrival.
struct Separated {
    exits: Vec<Exit>,
    halves: KeySet,
    claims: KeySet,
}

/// Some keys of a set, in rising order.
struct Sorted {
    keys: Vec<u64>,
    /// For each key of the set, its position among `keys`, or [`DEAD`] if it was left out.
    new_numbers: Vec<u32>,
}

impl Exits {
    /// Separates and numbers the exits. A half that cannot cover the next row on its side is
    /// dropped.
    pub fn sort_out(
        exit_keys: &[u64],
        cover: &Cover,
        span: Span,
        next_row: Lookahead,
        cpu: &Cpu,
        budget: &Budget,
    ) -> Result<Self> {
        /// An exit needs numbers for its two parts, for its half's new number, and for its position
        /// in two orders.
        const NUMBERS_PER_EXIT: usize = 8;

        // The halves are held both in a set and in a list.
        let number_bytes = exit_keys.len() / cover.words() * NUMBERS_PER_EXIT * size_of::<u32>();
        let mut reservation = budget.reserve((3 * size_of_val(exit_keys) + number_bytes) as u64)?;
        let (exits, halves, claims) = with_key_length!(cover.words(), N => {
            let Separated { exits, halves, claims } = separate::<N>(exit_keys, cover, span);
            let live_halves = possibly_live(&halves, next_row, cpu)?.into_iter().flatten();
            let all_claims = 0..claims.len() as u32;
            (exits, sort::<N>(&halves, live_halves), sort::<N>(&claims, all_claims))
        });
        let (live, numbers) = order_live(&exits, &halves.new_numbers, &claims.new_numbers);
        let key_bytes = bytes_of(&halves.keys) + bytes_of(&claims.keys);
        reservation.resize(key_bytes + bytes_of(&live) + bytes_of(&numbers))?;
        let is_paired = |half| cover.is_one_of_pair(half);
        Ok(Self {
            live,
            numbers,
            is_paired: halves
                .keys
                .chunks_exact(cover.words())
                .map(is_paired)
                .collect(),
            halves: halves.keys,
            claims: claims.keys,
            words: cover.words(),
            _reservation: reservation,
        })
    }

    pub fn claim(&self, exit: Exit) -> &[u64] {
        &self.claims[exit.claim as usize * self.words..][..self.words]
    }
}

/// Splits each exit into its half and its claim, after sliding its window if the span does so.
fn separate<const N: usize>(exit_keys: &[u64], cover: &Cover, span: Span) -> Separated {
    let words = length::<N>(cover.words());
    let exit_keys = exit_keys.chunks_exact(words);
    let own_side = cover.side_bits(span.cut, span.side);
    let own_side = &own_side[..words];
    let slides_window = span.slides_window();
    let mut separated = Separated {
        exits: Vec::with_capacity(exit_keys.len()),
        halves: KeySet::new(words),
        claims: KeySet::new(words),
    };
    separated.halves.reserve(exit_keys.len());
    let half = &mut cover.empty_key()[..words];
    let claim = &mut cover.empty_key()[..words];
    for key in exit_keys {
        half.copy_from_slice(&key[..words]);
        if slides_window {
            cover.slide::<N>(half, span.base());
        }
        for word in 0..words {
            claim[word] = half[word] & !own_side[word];
            half[word] &= own_side[word];
        }
        // A span of no rows serves a join, which needs each half as it is.
        if span.rows > 0 {
            cover.take_lesser_reflection(half, claim);
        }
        separated.exits.push(Exit {
            half: separated.halves.intern::<N>(half) as u32,
            claim: separated.claims.intern::<N>(claim) as u32,
        });
    }
    separated
}

/// Lists the numbers of the halves that the next row does not show to be dead.
fn possibly_live(halves: &KeySet, next_row: Lookahead, cpu: &Cpu) -> Result<Vec<Vec<u32>>> {
    /// Testing this many takes up to a tenth of a millisecond.
    const HALVES_PER_TASK: usize = 512;

    let tasks = halves.len().div_ceil(HALVES_PER_TASK);
    cpu.map_in_parallel(cpu.threads_for(tasks), tasks, |task| {
        let mut scratch = Key::from_elem(0, halves.words());
        let first = task * HALVES_PER_TASK;
        let numbered = (first as u32..).zip(halves.iter().skip(first));
        let live = numbered
            .take(HALVES_PER_TASK)
            .filter(|(_, half)| next_row.admits(half, &mut scratch));
        Ok(live.map(|(number, _)| number).collect())
    })
}

fn sort<const N: usize>(set: &KeySet, kept: impl Iterator<Item = u32>) -> Sorted {
    let order = set.sorted::<N>(kept);
    let mut sorted = Sorted {
        keys: Vec::with_capacity(order.len() * set.words()),
        new_numbers: vec![DEAD; set.len()],
    };
    for (new_number, number) in (0..).zip(order) {
        sorted.new_numbers[number as usize] = new_number;
        sorted.keys.extend_from_slice(set.get::<N>(number as usize));
    }
    sorted
}

/// Returns [`Exits::live`] and [`Exits::numbers`].
fn order_live(
    exits: &[Exit],
    half_numbers: &[u32],
    claim_numbers: &[u32],
) -> (Vec<Exit>, Vec<u32>) {
    let mut live = Vec::with_capacity(exits.len());
    for (old_number, exit) in (0_u32..).zip(exits) {
        let half = half_numbers[exit.half as usize];
        let claim = claim_numbers[exit.claim as usize];
        if half != DEAD {
            live.push((Exit { half, claim }, old_number));
        }
    }
    // As one word, the pair is compared without a branch.
    live.sort_unstable_by_key(|(exit, _)| u64::from(exit.claim) << 32 | u64::from(exit.half));
    let mut numbers = vec![DEAD; exits.len()];
    for (new_number, &(_, old_number)) in (0..).zip(&live) {
        numbers[old_number as usize] = new_number;
    }
    (live.into_iter().map(|(exit, _)| exit).collect(), numbers)
}
