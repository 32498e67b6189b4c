//! The options that limit a run. Values are kept as text, so that a sweep can put its parameters in them.

use std::time::Duration;

use tilecount::{Options, Result};

use super::bad_input;

const LEAST_MEMORY: u64 = 1 << 20;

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

/// Parses the value of an option, if it was given. `expected` says what would have been right.
pub fn parsed<T>(
    option: &str,
    value: &Option<String>,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let parse = |text: &String| {
        parse(text.trim()).ok_or_else(|| bad_input(format!("{option} '{text}': give {expected}")))
    };
    value.as_ref().map(parse).transpose()
}

impl Limits {
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.threads = parsed("--threads", &self.threads, "a number from 1 up", |text| {
            text.parse().ok().filter(|&threads| threads > 0)
        })?;
        options.memory = parsed(
            "--memory",
            &self.memory,
            "a size with a unit, such as 512MiB or 8GiB; at least 1MiB",
            |text| {
                text.parse::<bytesize::ByteSize>()
                    .ok()
                    .map(|size| size.as_u64())
                    .filter(|&bytes| bytes >= LEAST_MEMORY)
            },
        )?;
        options.timeout = parsed(
            "--timeout",
            &self.timeout,
            "a time such as 90s, 500ms or 2h",
            |text| match text.parse() {
                Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
                Err(_) => humantime::parse_duration(text).ok(),
            },
        )?;
        Ok(options)
    }
}

/// Reads `I/N`.
pub fn shard(text: &str) -> std::result::Result<(u32, u32), String> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, shards)| Some((index.parse().ok()?, shards.parse().ok()?)));
    numbers
        .filter(|(index, shards)| index < shards)
        .ok_or_else(|| "give I/N with I from 0 to N-1, such as 0/4".into())
}
