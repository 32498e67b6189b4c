//! A pipeline that reads, works and writes at once, with a thread for each stage.

use std::panic::resume_unwind;
use std::sync::mpsc::sync_channel;
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::error::{Error, Result};

/// Passes each item that `read` gives through `work` to `write`, in order. Each stage holds one
/// item at a time. The first error stops all three.
pub(super) fn pipeline<A: Send, B: Send>(
    mut read: impl Iterator<Item = Result<A>> + Send,
    mut work: impl FnMut(A) -> Result<B>,
    write: impl FnMut(B) -> Result<()> + Send,
) -> Result<()> {
    thread::scope(|scope| {
        let (to_worker, from_reader) = sync_channel(0);
        let (to_writer, from_worker) = sync_channel(0);
        // A stage that ends drops its ends of the channels, which ends its neighbours in turn.
        let reader = spawn(scope, move || {
            for item in &mut read {
                if to_worker.send(item?).is_err() {
                    break;
                }
            }
            Ok(())
        })?;
        let writer = spawn(scope, || from_worker.into_iter().try_for_each(write))?;
        for item in from_reader {
            if to_writer.send(work(item)?).is_err() {
                break;
            }
        }
        drop(to_writer);
        let [read, written] = [reader, writer].map(|stage| stage.join());
        let unless_it_panicked =
            |ended: thread::Result<_>| ended.unwrap_or_else(|it| resume_unwind(it));
        unless_it_panicked(read).and(unless_it_panicked(written))
    })
}

fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    stage: impl FnOnce() -> Result<()> + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, Result<()>>> {
    let spawned = thread::Builder::new().spawn_scoped(scope, stage);
    spawned.map_err(|error| {
        let message = format!("cannot start a thread: {error}");
        Error::memory(message)
    })
}
