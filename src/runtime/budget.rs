//! The one ledger of memory.
//!
//! Whatever grows with the problem keeps a [`Reservation`] beside it, and resizes that as it
//! grows. Dropping the one releases the other, so no code needs to know what is held elsewhere.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::machine::{Allowance, RESERVED_BYTES};
use super::options::Options;
use super::pool::Seat;
use crate::error::{Error, Result};
use crate::message::{Message, message};
use crate::setting::Setting;

/// These bytes are kept out of the budget, for the program's code, stacks and small allocations.
const OVERHEAD: u64 = 8 << 20;
/// A big integer takes this much for each of its words, counting its spare capacity.
pub(crate) const BYTES_PER_INTEGER_WORD: usize = 10;
/// The largest machines that can be rented have a few tens of terabytes.
const BYTES_OF_LARGEST_MACHINE: f64 = 3e13;
/// From about here on, a size has no unit that a reader would know.
const MOST_BYTES_WITH_A_UNIT: f64 = 1e18;

/// The memory that a run may reserve. Clones share one ledger.
#[derive(Clone, Debug)]
pub(crate) struct Budget(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    /// The limit that the user gave, if any.
    asked: Option<u64>,
    /// What the system allows is read when it is first needed, and then holds for the whole run.
    allowance: OnceLock<Allowance>,
    reserved: AtomicU64,
    /// The run's place among those that share the memory, if it shares it.
    seat: Option<Seat>,
}

/// Some bytes of a budget, which go back to it on drop.
#[derive(Debug)]
pub(crate) struct Reservation {
    budget: Budget,
    bytes: u64,
}

impl Budget {
    #[cfg(test)]
    pub fn new(asked: Option<u64>) -> Self {
        Self::with_seat(asked, None)
    }

    pub fn of(options: &Options) -> Self {
        Self::with_seat(options.memory, options.seat.clone())
    }

    /// Makes a small budget for a trial. Its ledger is separate from this one.
    pub fn of_trial(&self, most_bytes: u64) -> Self {
        Self::with_seat(Some(most_bytes.min(self.limit())), self.0.seat.clone())
    }

    fn with_seat(asked: Option<u64>, seat: Option<Seat>) -> Self {
        Self(Arc::new(Ledger {
            asked,
            allowance: OnceLock::new(),
            reserved: AtomicU64::new(0),
            seat,
        }))
    }

    /// Returns the bytes that the whole process may take.
    pub fn limit(&self) -> u64 {
        self.allowance().limit(self.0.asked)
    }

    fn allowance(&self) -> Allowance {
        *self.0.allowance.get_or_init(Allowance::now)
    }

    pub fn reserve(&self, bytes: u64) -> Result<Reservation> {
        let mut reservation = self.reserve_nothing();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    pub fn reserve_nothing(&self) -> Reservation {
        Reservation {
            budget: self.clone(),
            bytes: 0,
        }
    }

    /// Says whether `bytes` would fit if nothing else were reserved.
    pub fn could_hold(&self, bytes: u64) -> bool {
        // Small work is spared the cost of asking the system how much it has.
        let surely_free = OVERHEAD.min(self.0.asked.unwrap_or(u64::MAX) / 2);
        bytes <= surely_free || bytes <= self.room()
    }

    /// Returns the most bytes that can be reserved in all.
    pub fn room(&self) -> u64 {
        let limit = self.limit();
        limit - OVERHEAD.min(limit / 2)
    }

    /// Says whether `bytes` would fit beside all that is reserved now.
    pub fn has_room_for(&self, bytes: u64) -> bool {
        self.could_hold(self.reserved().saturating_add(bytes))
    }

    /// Returns the most threads, from 1 to `wanted`, that have room for `bytes_each`.
    pub fn threads_with_room(&self, wanted: usize, bytes_each: u64) -> usize {
        let has_room = |&threads: &usize| self.has_room_for(threads as u64 * bytes_each);
        (2..=wanted).rfind(has_room).unwrap_or(1)
    }

    /// Fails now if a later reservation of `bytes` more would fail.
    pub fn ensure_room_for(&self, bytes: u64) -> Result<()> {
        self.reserve(bytes).map(drop)
    }

    pub fn reserved(&self) -> u64 {
        self.0.reserved.load(Relaxed)
    }

    /// Makes the error for work that takes at least this many bytes.
    pub fn refusal(&self, bytes: f64) -> Error {
        self.refusal_of(&describe_bytes(bytes), bytes)
    }

    /// Makes the error for work that takes at least `least_bytes`, which `need` puts in words.
    pub fn refusal_of(&self, need: &str, least_bytes: f64) -> Error {
        let limit = describe_bytes(self.limit() as f64);
        let refusal = format!("this needs at least {need}, and the memory budget is {limit}");
        Error::memory(refusal).and(self.advice(least_bytes))
    }

    /// Says what the user can do. It advises a larger budget only if this machine could honour one.
    fn advice(&self, least_bytes: f64) -> Message {
        const LESS_WORK: &str = "try a narrower board or fewer tiles";

        let ceiling = self.allowance().ceiling as f64;
        if least_bytes > BYTES_OF_LARGEST_MACHINE {
            message!("no machine has that much, so {LESS_WORK}")
        } else if least_bytes > ceiling {
            let ceiling = describe_bytes(ceiling);
            message!("the system allows at most {ceiling}, so use a larger machine, or {LESS_WORK}")
        } else if self.0.asked.is_some() {
            message!("raise {}, or {LESS_WORK}", Setting::Memory)
        } else {
            message!(
                "free some memory and raise {}, or {LESS_WORK}",
                Setting::Memory
            )
        }
    }

    fn take(&self, bytes: u64) -> Result<()> {
        let add_if_it_fits = |reserved: u64| {
            let total = reserved.saturating_add(bytes);
            self.could_hold(total).then_some(total)
        };
        let ledger = &self.0.reserved;
        match ledger.fetch_update(Relaxed, Relaxed, add_if_it_fits) {
            Ok(_) => self.take_from_pool(bytes),
            Err(reserved) => {
                let total = reserved as f64 + bytes as f64;
                // This is the least limit whose room could hold the total.
                let need = total + total.min(OVERHEAD as f64);
                Err(self.refusal(need))
            }
        }
    }

    fn take_from_pool(&self, bytes: u64) -> Result<()> {
        let taken = self.0.seat.as_ref().map_or(Ok(()), |seat| seat.take(bytes));
        match taken {
            Ok(()) => RESERVED_BYTES.fetch_add(bytes, Relaxed),
            Err(_) => self.0.reserved.fetch_sub(bytes, Relaxed),
        };
        taken
    }

    fn give_back(&self, bytes: u64) {
        self.0.reserved.fetch_sub(bytes, Relaxed);
        RESERVED_BYTES.fetch_sub(bytes, Relaxed);
        if let Some(seat) = &self.0.seat {
            seat.give_back(bytes);
        }
    }
}

impl Reservation {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Makes the reservation hold `bytes`. On failure it stays as it was.
    pub fn resize(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.bytes {
            self.budget.take(bytes - self.bytes)?;
        } else if bytes < self.bytes {
            self.budget.give_back(self.bytes - bytes);
        }
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, more: u64) -> Result<()> {
        self.resize(self.bytes.saturating_add(more))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.give_back(self.bytes);
        }
    }
}

/// Returns the bytes that a list has allocated, not counting what its items point to.
pub(crate) fn bytes_of<T>(list: &Vec<T>) -> u64 {
    (list.capacity() * size_of::<T>()) as u64
}

/// Writes a size for a message, as in "1.5 GiB" or "10^21 bytes".
pub(crate) fn describe_bytes(bytes: f64) -> String {
    if bytes < MOST_BYTES_WITH_A_UNIT {
        bytesize::ByteSize(bytes as u64).to_string()
    } else {
        format!("10^{:.0} bytes", bytes.log10())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    const ROOM: u64 = 24 << 20;

    #[test]
    fn reservations_add_up_and_are_released_on_drop() {
        let budget = Budget::new(Some(ROOM + OVERHEAD));
        let first = budget.reserve(ROOM - 10).unwrap();
        let mut second = budget.reserve(10).unwrap();
        assert_eq!(second.grow(1).unwrap_err().kind(), ErrorKind::Memory);
        assert_eq!(budget.reserved(), ROOM, "a refusal takes nothing");
        drop(first);
        second.resize(ROOM).unwrap();
        second.resize(3).unwrap();
        assert_eq!(budget.reserved(), 3);
    }

    #[test]
    fn a_larger_budget_is_advised_only_if_it_could_be_had() {
        let budget = Budget::new(Some(ROOM));
        let allowance = Allowance {
            ceiling: 4 * ROOM,
            free: 4 * ROOM,
        };
        budget.0.allowance.set(allowance).unwrap();
        let advice = |bytes: f64| budget.refusal(bytes).to_string();
        assert!(advice(2.0 * ROOM as f64).contains("raise `Options::memory`"));
        assert!(advice(5.0 * ROOM as f64).contains("at most 96.0 MiB, so use a larger machine"));
        assert!(advice(1e21).contains("no machine has that much"));
    }

    #[test]
    fn an_absurd_size_does_not_wrap_around() {
        let budget = Budget::new(Some(ROOM));
        let _some = budget.reserve(100).unwrap();
        assert!(budget.reserve(u64::MAX - 50).is_err());
    }
}
