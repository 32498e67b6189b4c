//! `sweep --resume` on a file that has been changed since it was written.

use crate::shell::{Shell, results};

const LARGE: &str = "tilecount sweep '{n}x{n}' --squares 1,2 -p n=12..14 -o rows";
const BY_K: &str = "tilecount sweep '{n}x{n}' --squares 1,2 --by 2x2 -p n=3..5 -o rows";
const OF_13X13: &str = "69645620389200894313";

/// Runs the sweep, changes its file, and returns what resuming says. The rows must then be as they
/// were before the change.
#[track_caller]
fn resumed_after(sweep: &str, change: impl Fn(&str) -> String) -> String {
    let shell = Shell::new();
    shell.ok(sweep);
    let whole = shell.text("rows");
    assert_ne!(change(&whole), whole);
    shell.write("rows", change(&whole));
    let run = shell.run(&format!("{sweep} --resume"));
    assert_eq!(run.code, Some(0), "{run:?}");
    let without_effort = |text: &str| -> Vec<String> {
        let before_engine = |line: &str| line.split("ok").next().unwrap().into();
        text.lines().map(before_engine).collect()
    };
    assert_eq!(without_effort(&shell.text("rows")), without_effort(&whole));
    run.err
}

fn without_line(text: &str, number: usize) -> String {
    let lines = text.split_inclusive('\n').enumerate();
    let kept = lines.filter(|&(index, _)| index != number);
    kept.map(|(_, line)| line).collect()
}

#[test]
fn a_count_that_a_spreadsheet_has_rounded_is_counted_again() {
    for options in ["", "--verify", "--format jsonl", "--shard 0/1"] {
        for rounded in ["69645620389200900000", "6.96456E+19", ""] {
            let sweep = format!("{LARGE} {options}");
            let said = resumed_after(&sweep, |rows| rows.replace(OF_13X13, rounded));
            assert!(said.contains("counting n=13 again"), "{options}: {said}");
        }
    }
}

#[test]
fn a_case_that_has_lost_any_row_is_counted_again() {
    for number in 1..=12 {
        resumed_after(BY_K, |rows| without_line(rows, number));
    }
    let said = resumed_after(BY_K, |rows| rows.replace("\n4,1,9,", "\n4,5,9,"));
    assert!(said.contains("counting n=4 again"), "{said}");
}

#[test]
fn rows_that_are_sorted_or_have_their_times_rewritten_are_kept() {
    let said = resumed_after(BY_K, |rows| {
        let (header, rest) = rows.split_once('\n').unwrap();
        let in_other_words = |line: &str| {
            let mut fields: Vec<_> = line.split(',').collect();
            fields[5] = "4.20E+01";
            fields.join(",") + "\r\n"
        };
        let reversed: String = rest.lines().rev().map(in_other_words).collect();
        format!("\u{feff}{header}\r\n{reversed}")
    });
    assert_eq!(said, "");
}

#[test]
fn verifying_later_counts_the_stored_cases_again_and_loses_none() {
    let shell = Shell::new();
    shell.ok(LARGE);
    let counted = shell.text("rows");
    let verify = format!("{LARGE} --resume --verify");
    shell.refuses(&format!("{verify} --timeout 0"), 3, &["stays, unchecked"]);
    assert_eq!(results(&shell.text("rows")), results(&counted));
    assert!(shell.text("rows").contains("inherited"));

    shell.ok(&verify);
    let verified = shell.text("rows");
    assert_eq!(results(&verified), results(&counted));
    assert!(!verified.contains("inherited"));
    shell.ok(&format!("{verify} --timeout 0"));
    assert_eq!(shell.text("rows"), verified);
}

#[test]
fn counts_that_pandas_has_made_floats_are_kept_if_they_are_exact() {
    let said = resumed_after(BY_K, |rows| rows.replace("\n4,1,9,", "\n4,1.0,9.0,"));
    assert_eq!(said, "");
}

#[test]
fn a_column_too_many_is_named_and_the_file_is_left_alone() {
    let shell = Shell::new();
    shell.ok(&format!("{LARGE}; sed -i 's/^/notes,/' rows"));
    let before = shell.text("rows");
    shell.refuses(&format!("{LARGE} --resume"), 2, &["column 'notes'"]);
    assert_eq!(shell.text("rows"), before);
}
