//! Shares the memory among runs that go on at once in one process.
//!
//! Each run plans as if it were alone. One that would take the total of all runs past its own limit
//! is *crowded out*: it stops, waits until no other large run is under way, and starts again.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, Weak};
use std::time::Duration;

use super::lock::locked;
use super::machine::Allowance;
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;

/// A run that holds no more than this neither waits nor makes another wait.
const SMALL_BYTES: u64 = 1 << 20;
/// A waiting run sleeps this long between looks, which is short beside any run that it waits for.
const NAP: Duration = Duration::from_millis(5);

pub(super) static POOL_OF_PROCESS: LazyLock<Arc<Pool>> = LazyLock::new(Arc::default);

/// The runs that have grown large.
#[derive(Debug, Default)]
pub(crate) struct Pool(Mutex<Vec<LargeRun>>);

#[derive(Debug)]
struct LargeRun {
    holding: Weak<Holding>,
    /// The process that the run is in. A fork copies the list, but none of the runs on it.
    process: u32,
}

/// One run's place in a pool. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pool: Arc<Pool>,
    holding: Arc<Holding>,
}

/// The memory that one run holds, and how it stands towards the other runs.
#[derive(Debug, Default)]
struct Holding {
    /// The run's own limit, if it has one.
    asked: Option<u64>,
    bytes: AtomicU64,
    standing: Mutex<SeatState>,
    is_crowded_out: AtomicBool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum SeatState {
    /// The run is on its first try, and gives way if the memory is short.
    #[default]
    BesideOthers,
    /// The run has waited for its turn, so the others must give way.
    Alone,
    /// The run is not at work. It may hold memory for ever, as an open iterator does, so no other
    /// run waits for it.
    Resting,
}

impl Pool {
    pub fn seat(self: &Arc<Self>, asked: Option<u64>) -> Seat {
        let holding = Holding {
            asked,
            ..Holding::default()
        };
        Seat {
            pool: self.clone(),
            holding: Arc::new(holding),
        }
    }

    /// Puts a run on the list, and lets `look` see what the others hold while the list is locked.
    fn beside<T>(&self, holding: &Arc<Holding>, look: impl FnOnce(&[Arc<Holding>]) -> T) -> T {
        let mut list = locked(&self.0);
        let own = LargeRun {
            holding: Arc::downgrade(holding),
            process: std::process::id(),
        };
        let is_live =
            |other: &LargeRun| other.process == own.process && other.holding.strong_count() > 0;
        list.retain(|other| is_live(other) && !other.holding.ptr_eq(&own.holding));
        let others: Vec<_> = list.iter().filter_map(|it| it.holding.upgrade()).collect();
        list.push(own);
        look(&others)
    }
}

impl Holding {
    fn standing(&self) -> SeatState {
        *locked(&self.standing)
    }

    fn is_worth_waiting_for(&self) -> bool {
        match self.standing() {
            SeatState::BesideOthers => self.bytes.load(Relaxed) > SMALL_BYTES,
            SeatState::Alone => true,
            SeatState::Resting => false,
        }
    }
}

impl Seat {
    /// Runs `work`. If that is crowded out, it waits for its turn and runs it again. An error from
    /// `check` ends the wait.
    pub(super) fn in_turn<T>(
        &self,
        mut work: impl FnMut() -> Result<T>,
        check: impl Fn() -> Result<()>,
    ) -> Result<T> {
        self.enter(SeatState::BesideOthers);
        let mut result = work();
        if result.is_err() && self.is_crowded_out() {
            self.enter(SeatState::Resting);
            result = self.wait_to_be_alone(check).and_then(|()| work());
        }
        self.enter(SeatState::Resting);
        result
    }

    pub(super) fn is_crowded_out(&self) -> bool {
        self.holding.is_crowded_out.load(Relaxed)
    }

    /// Adds to what the run holds, or fails if the other runs leave no room for that.
    pub(super) fn take(&self, bytes: u64) -> Result<()> {
        let own_bytes = self.holding.bytes.fetch_add(bytes, Relaxed) + bytes;
        if own_bytes <= SMALL_BYTES {
            return Ok(());
        }
        let has_room = |others: &[Arc<Holding>]| self.has_room_beside(others, own_bytes);
        if self.pool.beside(&self.holding, has_room) {
            return Ok(());
        }
        self.give_back(bytes);
        if self.holding.standing() == SeatState::BesideOthers {
            self.holding.is_crowded_out.store(true, Relaxed);
        }
        Err(Error::memory(message!(
            "this does not fit the memory budget beside what other calls hold; close any lists of \
             tilings that are still open, or raise {}",
            Setting::Memory
        )))
    }

    pub(super) fn give_back(&self, bytes: u64) {
        self.holding.bytes.fetch_sub(bytes, Relaxed);
    }

    fn has_room_beside(&self, others: &[Arc<Holding>], own_bytes: u64) -> bool {
        let is_anothers_turn = others
            .iter()
            .any(|other| other.standing() == SeatState::Alone);
        if is_anothers_turn && self.holding.standing() == SeatState::BesideOthers {
            return false;
        }
        let sizes = others.iter().map(|other| other.bytes.load(Relaxed));
        let of_others: u64 = sizes.filter(|&bytes| bytes > SMALL_BYTES).sum();
        of_others == 0 || own_bytes + of_others <= Allowance::now().limit(self.holding.asked)
    }

    fn wait_to_be_alone(&self, check: impl Fn() -> Result<()>) -> Result<()> {
        let take_turn = |others: &[Arc<Holding>]| {
            let is_free = !others.iter().any(|other| other.is_worth_waiting_for());
            if is_free {
                self.enter(SeatState::Alone);
            }
            is_free
        };
        while !self.pool.beside(&self.holding, take_turn) {
            check()?;
            std::thread::sleep(NAP);
        }
        Ok(())
    }

    fn enter(&self, standing: SeatState) {
        *locked(&self.holding.standing) = standing;
        self.holding.is_crowded_out.store(false, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::error::ErrorKind;

    const LIMIT: u64 = 10 << 20;
    const OVER_HALF: u64 = 6 << 20;

    fn two_seats() -> [Seat; 2] {
        let pool = Arc::new(Pool::default());
        [pool.seat(Some(LIMIT)), pool.seat(Some(LIMIT))]
    }

    fn never_asked() -> Result<()> {
        panic!("there is nothing to wait for")
    }

    #[test]
    fn runs_that_fit_together_go_on_together() {
        let [first, second] = two_seats();
        first.take(OVER_HALF).unwrap();
        let take_the_rest = || second.take(LIMIT - OVER_HALF);
        second.in_turn(take_the_rest, never_asked).unwrap();
    }

    #[test]
    fn a_run_that_is_crowded_out_waits_and_then_has_the_right_of_way() {
        let [first, second] = two_seats();
        first.take(OVER_HALF).unwrap();
        let naps = Cell::new(0);
        let let_first_end_soon = || {
            if naps.replace(naps.get() + 1) == 2 {
                first.give_back(OVER_HALF);
            }
            Ok(())
        };
        let work = || {
            second.take(OVER_HALF)?;
            assert!(first.take(SMALL_BYTES).is_ok());
            assert!(first.take(1).is_err() && first.is_crowded_out());
            Ok(naps.get())
        };
        assert_eq!(second.in_turn(work, let_first_end_soon).unwrap(), 3);
    }

    #[test]
    fn the_wait_can_be_stopped() {
        let [first, second] = two_seats();
        first.take(OVER_HALF).unwrap();
        let stop = || Err(Error::new(ErrorKind::Cancelled, "stop"));
        let result = second.in_turn(|| second.take(OVER_HALF), stop);
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled);
    }

    #[test]
    fn what_a_resting_run_holds_is_counted_but_not_waited_for() {
        let [first, second] = two_seats();
        let hold = |seat: &Seat| seat.in_turn(|| seat.take(OVER_HALF), never_asked);
        hold(&first).unwrap();
        assert_eq!(hold(&second).unwrap_err().kind(), ErrorKind::Memory);
        drop(first);
        hold(&second).unwrap();
    }
}
