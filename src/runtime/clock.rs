//! The clock by which a run measures its time.
//!
//! Outside the crate's own tests it is the system's clock, and costs nothing. A test can give a run
//! a simulated clock, so that its time limit strikes at the same point of the work on any machine.

use std::time::{Duration, Instant};

/// A source of the time. Clones show the same time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    #[cfg(test)]
    simulated: Option<simulation::SimulatedTime>,
}

impl Clock {
    pub fn now(&self) -> Instant {
        #[cfg(test)]
        if let Some(time) = &self.simulated {
            return time.read();
        }
        Instant::now()
    }

    /// Returns the time that has passed since an earlier reading.
    pub fn since(&self, earlier: Instant) -> Duration {
        self.now() - earlier
    }
}

#[cfg(test)]
mod simulation {
    use std::sync::{Arc, Mutex};

    use super::{Clock, Duration, Instant};
    use crate::runtime::locked;

    #[derive(Clone, Debug)]
    pub struct SimulatedTime(Arc<Mutex<Dial>>);

    #[derive(Debug)]
    struct Dial {
        now: Instant,
        readings: u64,
        time_of_reading: fn(u64) -> Duration,
    }

    impl SimulatedTime {
        pub fn read(&self) -> Instant {
            let dial = &mut *locked(&self.0);
            dial.now += (dial.time_of_reading)(dial.readings);
            dial.readings += 1;
            dial.now
        }
    }

    impl Clock {
        /// Makes a clock that moves on by `time_of_reading(n)` when it is read for the nth time.
        /// Every long loop reads the clock, so this time passes in step with the work.
        pub fn simulated(time_of_reading: fn(u64) -> Duration) -> Self {
            let dial = Dial {
                now: Instant::now(),
                readings: 0,
                time_of_reading,
            };
            Self {
                simulated: Some(SimulatedTime(Arc::new(Mutex::new(dial)))),
            }
        }

        /// Moves a simulated clock forward, in place of a sleep.
        pub fn advance(&self, by: Duration) {
            let time = self.simulated.as_ref().expect("the clock is simulated");
            locked(&time.0).now += by;
        }
    }
}
