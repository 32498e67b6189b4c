//! `tilecount completions` and `tilecount man`. Each is handed the program's whole command line.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::roff::{Roff, roman};
use tilecount::Result;

use crate::console::output;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(tilecount completions bash)
  tilecount completions zsh > _tilecount";

const MAN_EXAMPLES: &str = "\
Examples:
  tilecount man > tilecount.1";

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

/// One page, with a section for each command, so that there is one file to install.
fn write_page(program: Command, out: &mut dyn Write) -> io::Result<()> {
    let mut program = program.disable_help_subcommand(true);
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
