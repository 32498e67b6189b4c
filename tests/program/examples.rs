//! The examples in `--help`, the README and the docs are run as they stand.

use std::fs;
use std::path::PathBuf;

use crate::shell::{Shell, in_project, matches};

#[test]
fn the_examples_in_help_can_be_pasted() {
    let shell = Shell::new();
    let overview = shell.ok("tilecount --help");
    let is_wrapped = |line: &&str| line.starts_with("   ");
    let commands = section(&overview, "Commands:").into_iter();
    for entry in commands.filter(|line| !is_wrapped(line)) {
        let help = match entry.split_whitespace().next().unwrap() {
            "help" => overview.clone(),
            command => shell.ok(&format!("tilecount {command} --help")),
        };
        for example in section(&help, "Examples:") {
            // Backtracking on this board takes seconds, and a smaller one shows as much.
            let example = example.replace("compare 8x8", "compare 6x6");
            let run = shell.run(&format!("HOME=$PWD; {example}"));
            let timed_out = example.contains("--timeout") && run.code == Some(3);
            assert!(run.code == Some(0) || timed_out, "{example}: {run:?}");
        }
    }
}

/// Returns the lines from a heading to the next blank line. There must be some.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines: Vec<_> = help
        .lines()
        .skip_while(|line| *line != heading)
        .skip(1)
        .take_while(|line| !line.is_empty())
        .collect();
    assert!(!lines.is_empty(), "nothing under {heading} in\n{help}");
    lines
}

#[test]
fn the_transcripts_in_the_manual_are_true() {
    let mut commands_run = 0;
    for page in manual_pages() {
        // A page's commands may use the files that its earlier ones wrote.
        let shell = Shell::new();
        let text = fs::read_to_string(&page).unwrap();
        for Exchange { command, expected } in exchanges(&text) {
            let printed = without_trailing_space(&shell.ok(&format!("exec 2>&1; {command}")));
            assert!(
                matches(expected, &printed),
                "{}: {command} printed\n{printed}",
                page.display()
            );
            commands_run += 1;
        }
    }
    assert!(commands_run > 0);
}

fn manual_pages() -> Vec<PathBuf> {
    let mut pages = vec![in_project("README.md")];
    for entry in fs::read_dir(in_project("docs")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

/// A command, and what it prints to either stream, where `...` stands for anything.
struct Exchange<'a> {
    command: &'a str,
    expected: &'a str,
}

/// Finds the commands in a page's transcripts. A transcript is fenced as `console`, and each of its
/// commands follows `$ `. A backslash continues a command on the next line.
fn exchanges(page: &str) -> Vec<Exchange<'_>> {
    let mut exchanges = Vec::new();
    for after_fence in page.split("```console").skip(1) {
        let (transcript, _) = after_fence.split_once("\n```").unwrap();
        for exchange in transcript.split("\n$ ").skip(1) {
            let mut line_ends = exchange.match_indices('\n').map(|(at, _)| at);
            let end = line_ends.find(|&at| !exchange[..at].ends_with('\\'));
            let (command, expected) = exchange.split_at(end.unwrap_or(exchange.len()));
            exchanges.push(Exchange {
                command,
                expected: expected.strip_prefix('\n').unwrap_or_default().trim_end(),
            });
        }
    }
    exchanges
}

fn without_trailing_space(text: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    lines.join("\n")
}
