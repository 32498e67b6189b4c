//! The layout of help, `tilecount completions` and `tilecount man`. Each is handed the program's
//! whole command line.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::roff::{Roff, roman};

use crate::Result;
use crate::cli::terminal::output;

/// With the indentation that `man` adds, this fills a terminal of 80 columns.
const PAGE_WIDTH: usize = 72;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(tilecount completions bash)
  tilecount completions zsh > _tilecount";

const MAN_EXAMPLES: &str = "\
Examples:
  tilecount man > tilecount.1";

/// Help wraps to the terminal, but a wrapped example could not be pasted. A template's own text
/// stays as it is.
pub fn with_examples_unwrapped(command: Command) -> Command {
    let examples = command.get_after_help().cloned().unwrap_or_default();
    let layout = "{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}\n\n";
    command
        .help_template(format!("{layout}{examples}"))
        .mut_subcommands(with_examples_unwrapped)
}

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<()> {
        // `generate` panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "tilecount", &mut script);
        output::to_stdout(|out| out.write_all(&script))
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct Man;

impl Man {
    pub fn run(self, program: Command) -> Result<()> {
        output::to_stdout(|out| write_page(program, out))
    }
}

/// Writes one page, with a section for each command, so that there is one file to install.
fn write_page(program: Command, out: &mut dyn Write) -> io::Result<()> {
    let mut program = with_examples_unwrapped(program)
        .disable_help_subcommand(true)
        .term_width(PAGE_WIDTH);
    program.build();

    let page = clap_mangen::Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;

    let mut sections = Roff::new();
    add_section(&mut sections, "DESCRIPTION", program.clone());
    for command in program.get_subcommands() {
        let title = command.get_name().to_uppercase();
        add_section(&mut sections, &title, command.clone());
    }
    sections.to_writer(out)
}

/// Adds a command's help, with roff's filling of lines turned off so that its columns stay.
fn add_section(sections: &mut Roff, title: &str, mut command: Command) {
    sections.control("SH", [title]);
    sections.control("nf", []);
    sections.text([roman(command.render_help().to_string())]);
    sections.control("fi", []);
}
