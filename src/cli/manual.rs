//! `tilecount completions` and `tilecount man`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::roff::{Roff, roman};
use tilecount::Result;

use super::{Cli, output};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  source <(tilecount completions bash)\n  tilecount completions zsh > _tilecount"
)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tilecount man > tilecount.1")]
pub struct Man;

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tilecount", &mut script);
        output::to_stdout(|out| out.write_all(&script))
    }
}

impl Man {
    pub fn run(self) -> Result<()> {
        output::to_stdout(write_page)
    }
}

/// One page, with a section for each command, so that there is one file to install.
fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let page = clap_mangen::Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    let mut roff = Roff::new();
    let commands = program
        .get_subcommands()
        .map(|command| (command.get_name().to_uppercase(), command.clone()));
    for (title, mut command) in [("DESCRIPTION".into(), program.clone())]
        .into_iter()
        .chain(commands)
    {
        roff.control("SH", [&title[..]])
            .control("nf", [])
            .text([roman(command.render_help().to_string())])
            .control("fi", []);
    }
    roff.to_writer(out)
}
