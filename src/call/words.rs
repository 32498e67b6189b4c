//! Reads the words of a call as the command line does.

use std::any::TypeId;
use std::cell::RefCell;
use std::collections::BTreeMap;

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

thread_local! {
    /// By the type of their options. Building one takes longer than a small count.
    static PARSERS: RefCell<BTreeMap<TypeId, Command>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn parse<T: Args + 'static>(words: &[String]) -> Result<T> {
    let matches = PARSERS.with_borrow_mut(|parsers| {
        let parser = parsers.entry(TypeId::of::<T>()).or_insert_with(parser::<T>);
        parser.try_get_matches_from_mut(words)
    });
    let args = matches.and_then(|mut matches| T::from_arg_matches_mut(&mut matches));
    args.map_err(|error| bad_input(cause_of(&error)))
}

fn parser<T: Args>() -> Command {
    let command = Command::new("tilecount").no_binary_name(true);
    T::augment_args(command.disable_help_flag(true))
}

/// Without the usage that follows it, which is of no command that a user could type.
fn cause_of(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let lines = text.lines().take_while(|line| !line.is_empty());
    let cause = Vec::from_iter(lines.map(str::trim)).join(" ");
    cause.trim_start_matches("error: ").into()
}
