//! The threads and the SIMD level that a run may use.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use fearless_simd::Level;

use super::lock::locked;
use super::machine;
use crate::error::Result;

pub(crate) struct Cpu {
    /// The number of threads that the user gave, if any.
    asked: Option<usize>,
    simd: Level,
    /// All the threads but the caller's. They start when they are first needed, if they can.
    helpers: OnceLock<Option<rayon::ThreadPool>>,
}

impl Cpu {
    /// Takes the best SIMD level that the machine has.
    pub fn new(threads: Option<usize>) -> Self {
        Self::with_simd(threads, Level::new())
    }

    pub fn with_simd(threads: Option<usize>, simd: Level) -> Self {
        Self {
            asked: threads,
            simd,
            helpers: OnceLock::new(),
        }
    }

    pub fn simd(&self) -> Level {
        self.simd
    }

    pub fn threads(&self) -> usize {
        machine::thread_limit(self.asked)
    }

    /// Returns the number of threads that can really run at once.
    pub fn parallelism(&self) -> usize {
        self.threads().min(machine::cores())
    }

    /// Returns the number of threads for work that could keep `wanted` of them busy.
    pub fn threads_for(&self, wanted: usize) -> usize {
        // Small work is spared the cost of asking the system how many it has.
        if wanted > 1 {
            wanted.min(self.threads())
        } else {
            1
        }
    }

    /// Runs `work` on the workers at once, a thread to each.
    ///
    /// If no thread can be started, only the first worker runs. So each call of `work` must take
    /// tasks from a common list until none is left.
    pub fn in_parallel<W: Send>(
        &self,
        workers: &mut [W],
        work: impl Fn(&mut W) -> Result<()> + Sync,
    ) -> Result<()> {
        let Some((first, others)) = workers.split_first_mut() else {
            return Ok(());
        };
        if others.is_empty() {
            return work(first);
        }
        let Some(helpers) = self.helpers() else {
            return work(first);
        };
        let outcome = Mutex::new(Ok(()));
        let run = |worker: &mut W| {
            if let Err(error) = work(worker) {
                *locked(&outcome) = Err(error);
            }
        };
        helpers.in_place_scope(|scope| {
            for worker in others {
                scope.spawn(|_| run(worker));
            }
            run(first);
        });
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns what `task` gives for each number below `tasks`, in order. The threads take the
    /// numbers one by one.
    pub fn map_in_parallel<T: Send>(
        &self,
        threads: usize,
        tasks: usize,
        task: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let mut by_thread: Vec<_> = (0..threads).map(|_| Vec::new()).collect();
        self.in_parallel(&mut by_thread, |results| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for number in numbers.take_while(|&number| number < tasks) {
                results.push((number, task(number)?));
            }
            Ok(())
        })?;
        let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
        results.sort_unstable_by_key(|&(number, _)| number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// Returns what `task` gives for each item, in order. It may change the items.
    pub fn map_items_in_parallel<I: Send, T: Send>(
        &self,
        threads: usize,
        items: &mut [I],
        task: impl Fn(&mut I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let items: Vec<_> = items.iter_mut().map(Mutex::new).collect();
        self.map_in_parallel(threads, items.len(), |number| {
            task(&mut locked(&items[number]))
        })
    }

    fn helpers(&self) -> Option<&rayon::ThreadPool> {
        let start = || {
            let builder = rayon::ThreadPoolBuilder::new();
            builder.num_threads(self.threads() - 1).build().ok()
        };
        self.helpers.get_or_init(start).as_ref()
    }
}
