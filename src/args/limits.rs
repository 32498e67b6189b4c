//! The options that limit a run.

use std::time::Duration;

use bytesize::ByteSize;

use super::values::parse_option;
use crate::console::watchdog;
use crate::host::{Host, console};
use crate::{Options, Result};

/// Anything less is most likely a size whose unit was forgotten.
const LEAST_MEMORY_BYTES: u64 = 1 << 20;
/// Some times what a thread's stack and heap take before it does any work.
const BYTES_PER_THREAD: u64 = 256 << 10;

const THREADS_FORM: &str = "a number from 1 up";
const MEMORY_FORM: &str = "a size with a unit, such as 512MiB or 8GiB; at least 1MiB";
const TIMEOUT_FORM: &str = "a time such as 90s, 500ms or 2h";

#[derive(clap::Args, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Threads to use [default: the cores that the process may use]
    #[arg(long, value_name = "N")]
    pub threads: Option<String>,
    /// Memory to stay within, such as 8GiB [default: most of what the process may use]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<String>,
    /// When to give up, such as 90s or 2h; a bare number is seconds
    #[arg(long, value_name = "TIME")]
    pub timeout: Option<String>,
}

impl Limits {
    /// For the program: the limits hold for the whole process from now on.
    pub fn enforce(&self) -> Result<Options> {
        let options = self.options(&*console())?;
        if let Some(timeout) = options.timeout {
            watchdog::limit_time(timeout);
        }
        Ok(options)
    }

    pub fn options(&self, host: &dyn Host) -> Result<Options> {
        let mut options = Options {
            threads: parse_option("--threads", &self.threads, THREADS_FORM, parse_threads)?,
            memory: parse_option("--memory", &self.memory, MEMORY_FORM, parse_memory)?,
            timeout: parse_option("--timeout", &self.timeout, TIMEOUT_FORM, parse_timeout)?,
            ..Options::default()
        };
        if let Some(bytes) = options.memory {
            let affordable = (bytes / BYTES_PER_THREAD) as usize;
            options.threads = options.threads.map(|threads| threads.min(affordable));
        }
        host.adopt(&mut options);
        Ok(options)
    }
}

fn parse_threads(text: &str) -> Option<usize> {
    text.parse().ok().filter(|&threads| threads > 0)
}

fn parse_memory(text: &str) -> Option<u64> {
    let bytes = text.parse::<ByteSize>().ok()?.as_u64();
    (bytes >= LEAST_MEMORY_BYTES).then_some(bytes)
}

fn parse_timeout(text: &str) -> Option<Duration> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    }
}
