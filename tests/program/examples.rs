//! The examples in `--help`, the README and the docs.

use std::fs;

use crate::shell::{Shell, in_project, matches};

#[test]
fn the_examples_in_help_can_be_pasted() {
    let shell = Shell::new();
    let overview = shell.ok("tilecount --help");
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for command in listed.map(|line| line.split_whitespace().next().unwrap().replace("help", "")) {
        let help = shell.ok(&format!("tilecount {command} --help"));
        let examples = help
            .split_once("Examples:\n")
            .unwrap_or_else(|| panic!("{command} has no example"))
            .1;
        for example in examples.lines().take_while(|line| !line.is_empty()) {
            // Backtracking on these takes seconds, and gives the same output on smaller boards.
            let example = example.replace("compare 8x8", "compare 6x6");
            let run = shell.run(&format!("HOME=$PWD; {example}"));
            let may_time_out = example.contains("--timeout") && run.code == Some(3);
            assert!(run.code == Some(0) || may_time_out, "{example}: {run:?}");
        }
    }
}

/// Each `console` block holds commands after `$ `, and what they print to either stream. `...` stands for anything.
#[test]
fn the_transcripts_in_the_manual_are_true() {
    let pages = fs::read_dir(in_project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .chain([in_project("README.md")])
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
    {
        let (shell, text) = (Shell::new(), fs::read_to_string(&page).unwrap());
        for block in text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split_once("\n```").unwrap().0)
        {
            for exchange in block.split("\n$ ").skip(1) {
                let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let printed = shell.ok(&format!("exec 2>&1; {command}"));
                let printed: Vec<_> = printed.trim_end().lines().map(str::trim_end).collect();
                let printed = printed.join("\n");
                assert!(
                    matches(expected.trim_end(), &printed),
                    "{}: {command} printed\n{printed}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}
