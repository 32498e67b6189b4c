//! Reads the words of a call as the command line does.

use clap::{Args, Command};

use crate::Result;
use crate::args::Limits;
use crate::console::errors::bad_input;

/// The options of a command that has its limits apart.
#[derive(Args)]
pub struct Limited<T: Args> {
    #[command(flatten)]
    pub question: T,
    #[command(flatten)]
    pub limits: Limits,
}

pub fn parse<T: Args>(words: &[String]) -> Result<T> {
    let command = Command::new("tilecount")
        .no_binary_name(true)
        .disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(words);
    let args = matches.and_then(|mut matches| T::from_arg_matches_mut(&mut matches));
    args.map_err(|error| bad_input(cause_of(&error)))
}

/// Without the usage that follows it, which is of no command that a user could type.
fn cause_of(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let lines = text.lines().take_while(|line| !line.is_empty());
    let cause = Vec::from_iter(lines.map(str::trim)).join(" ");
    cause.trim_start_matches("error: ").into()
}
