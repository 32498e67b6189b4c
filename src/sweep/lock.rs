//! Locking, for the threads that share a sweep.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning: a worker's panic is passed on when its thread is joined.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
