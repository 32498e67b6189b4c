//! The profiles from which the board can be finished, supplies aside.
//!
//! A profile is a state without its counters. With many limited tiles, each profile occurs with
//! many sets of used tiles, and most profiles are dead ends. Finding those once, by a scan down
//! the board and back up, spares `memo` all their copies.

use crate::cover::{Cover, Key, KeySet, Layer, with_key_length};
use crate::error::Result;
use crate::runtime::{Limits, Reservation, bytes_of};

/// A supply can also keep a scan far smaller than the one without it, so the effort is capped.
const MOST_BYTES: u64 = 128 << 20;
/// The search is only a saving, so it is given up once it takes this fraction of the budget.
const SHARE_OF_BUDGET: u64 = 8;
/// Even with hundreds of moves each, this many profiles take only some milliseconds.
const PROFILES_BETWEEN_CHECKS: usize = 1024;

pub(super) struct Viable {
    profile_bits: Key,
    rows: Vec<LiveRow>,
    _reservation: Reservation,
}

/// A row's profiles that are no dead ends, and the moves that lead from each to another.
struct LiveRow {
    profiles: KeySet,
    /// The moves of profile `i` are `moves[first_move[i]..first_move[i + 1]]`.
    first_move: Vec<usize>,
    moves: Vec<u32>,
}

/// A row's profiles that can be reached from the top of the board.
struct ReachedRow {
    layer: Layer,
    /// The profiles that wait at each site, and last those that are through the row.
    waiting: Vec<KeySet>,
}

struct ProfileSearch<'a> {
    cover: &'a Cover,
    profile_bits: Key,
    reservation: Reservation,
    limits: &'a Limits,
}

impl Viable {
    /// Finds the viable profiles. It gives `None` if there are too many, or too few dead ends to
    /// repay the search.
    pub fn find(cover: &Cover, limits: &Limits) -> Result<Option<Self>> {
        if cover.can_fill_any_gap() {
            return Ok(None);
        }
        let finder = ProfileSearch {
            cover,
            profile_bits: cover.profile_bits(),
            reservation: limits.budget.reserve_nothing(),
            limits,
        };
        with_key_length!(cover.words(), N => finder.run::<N>())
    }

    /// The moves that may lead to a tiling, from a state within this row.
    #[inline(always)]
    pub fn moves<'a, const N: usize>(
        &'a self,
        row: usize,
        key: &[u64],
        scratch: &mut [u64],
    ) -> impl Iterator<Item = usize> + use<'a, N> {
        for ((profile, word), cells) in scratch.iter_mut().zip(key).zip(&self.profile_bits[..]) {
            *profile = word & cells;
        }
        let row = &self.rows[row];
        let moves = match row.profiles.number::<N>(scratch) {
            Some(profile) => &row.moves[row.first_move[profile]..row.first_move[profile + 1]],
            None => &[],
        };
        moves.iter().map(|&number| number as usize)
    }
}

impl LiveRow {
    fn new(words: usize) -> Self {
        Self {
            profiles: KeySet::new(words),
            first_move: vec![0],
            moves: Vec::new(),
        }
    }

    /// Adds a profile, whose moves are those pushed since the last one.
    fn push<const N: usize>(&mut self, profile: &[u64]) {
        self.profiles.intern::<N>(profile);
        self.first_move.push(self.moves.len());
    }

    fn bytes(&self) -> u64 {
        self.profiles.bytes() + bytes_of(&self.first_move) + bytes_of(&self.moves)
    }
}

impl ProfileSearch<'_> {
    fn run<const N: usize>(mut self) -> Result<Option<Viable>> {
        let Some(reached) = self.scan_down::<N>()? else {
            return Ok(None);
        };
        let finished = self.finished::<N>(&reached);
        let mut rows: Vec<LiveRow> = Vec::new();
        for (row, reached) in reached.into_iter().enumerate().rev() {
            self.limits.control.check()?;
            let live_below = rows.last().map_or(&finished, |below| &below.profiles);
            rows.push(self.keep_live::<N>(row, &reached, live_below)?);
        }
        rows.reverse();
        self.reservation
            .resize(rows.iter().map(LiveRow::bytes).sum())?;
        Ok(Some(Viable {
            profile_bits: self.profile_bits,
            rows,
            _reservation: self.reservation,
        }))
    }

    /// The profiles after the last row that are tilings.
    fn finished<const N: usize>(&self, reached: &[ReachedRow]) -> KeySet {
        let mut finished = KeySet::new(self.cover.words());
        let Some(ReachedRow { layer, waiting }) = reached.last() else {
            return finished;
        };
        let mut through = waiting[layer.end()].flat().to_vec();
        self.cover.slide_all(&mut through, reached.len() - 1);
        for profile in through.chunks_exact(self.cover.words()) {
            if self.cover.accepts_profile(profile) {
                finished.intern::<N>(profile);
            }
        }
        finished
    }

    /// Finds the profiles that can be reached in each row, or gives `None` if they are too many.
    fn scan_down<const N: usize>(&mut self) -> Result<Option<Vec<ReachedRow>>> {
        let cover = self.cover;
        let mut reached = Vec::new();
        let mut entering = cover.empty_key().to_vec();
        let mut scratch = cover.empty_key();
        for row in 0..cover.rows() {
            let layer = cover.row_layer(row, self.limits)?;
            let mut waiting = vec![KeySet::new(cover.words()); layer.end() + 1];
            if !self.afford(layer.bytes() + bytes_of(&waiting)) {
                return Ok(None);
            }
            for profile in entering.chunks_exact(cover.words()) {
                waiting[layer.next_open_site(profile, 0)].intern::<N>(profile);
            }
            for site in 0..layer.end() {
                self.limits.control.check()?;
                let (done, later) = waiting.split_at_mut(site + 1);
                if !self.afford(done[site].bytes()) {
                    return Ok(None);
                }
                for (number, profile) in done[site].iter().enumerate() {
                    let is_due = (number + 1).is_multiple_of(PROFILES_BETWEEN_CHECKS);
                    if is_due && !self.may_go_on(later)? {
                        return Ok(None);
                    }
                    layer.expand::<N>(site, profile, &mut scratch, |_, next_site, successor| {
                        self.clear_counters(successor);
                        later[next_site - done.len()].intern::<N>(successor);
                        Ok(())
                    })?;
                }
            }
            entering = waiting[layer.end()].flat().to_vec();
            cover.slide_all(&mut entering, row);
            reached.push(ReachedRow { layer, waiting });
        }
        Ok(Some(reached))
    }

    /// Keeps the profiles of a row that lead on to live ones. The sites are taken backwards, so
    /// that each successor's fate is known before it is asked.
    fn keep_live<const N: usize>(
        &self,
        row: usize,
        ReachedRow { layer, waiting }: &ReachedRow,
        live_below: &KeySet,
    ) -> Result<LiveRow> {
        let mut live = LiveRow::new(self.cover.words());
        let mut scratch = self.cover.empty_key();
        for profile in waiting[layer.end()].iter() {
            scratch.copy_from_slice(profile);
            self.cover.slide::<N>(&mut scratch, row);
            if live_below.number::<N>(&scratch).is_some() {
                live.push::<N>(profile);
            }
        }
        for site in (0..layer.end()).rev() {
            for (number, profile) in waiting[site].iter().enumerate() {
                if number.is_multiple_of(PROFILES_BETWEEN_CHECKS) {
                    self.limits.control.check()?;
                }
                let moves_before = live.moves.len();
                layer.expand::<N>(site, profile, &mut scratch, |by_move, _, successor| {
                    self.clear_counters(successor);
                    if live.profiles.number::<N>(successor).is_some() {
                        live.moves.push(by_move as u32);
                    }
                    Ok(())
                })?;
                if live.moves.len() > moves_before {
                    live.push::<N>(profile);
                }
            }
        }
        Ok(live)
    }

    /// Whether the profiles that wait at the later sites of the row are still few enough.
    fn may_go_on(&self, later: &[KeySet]) -> Result<bool> {
        self.limits.control.check()?;
        let in_row = &later[..later.len() - 1];
        let bytes_waiting: u64 = in_row.iter().map(KeySet::bytes).sum();
        Ok(self.reservation.bytes() + bytes_waiting <= MOST_BYTES)
    }

    /// Reserves more bytes, unless that would take the search past its share.
    fn afford(&mut self, more: u64) -> bool {
        let total = self.reservation.bytes() + more;
        total <= MOST_BYTES
            && self.limits.budget.could_hold(total * SHARE_OF_BUDGET)
            && self.reservation.resize(total).is_ok()
    }

    #[inline(always)]
    fn clear_counters(&self, key: &mut [u64]) {
        for (word, cells) in key.iter_mut().zip(&self.profile_bits) {
            *word &= cells;
        }
    }
}
