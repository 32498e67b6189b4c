//! The module `call` gives what the program prints. The Python package's tests go further.

use tilecount::call::Call;
use tilecount::{ErrorKind, Monitor};

use crate::shell::Shell;

fn call(words: &str) -> Call {
    let files = [("given".into(), b"A title\n...#\n....\n#...\n".to_vec())];
    let words = words.split(' ').map(String::from);
    Call::new(words, files, Monitor::default())
}

#[test]
fn a_tiling_is_drawn_as_the_program_draws_it() {
    let shell = Shell::new();
    let words = "6x10 --tiles pentominoes:1 --place X5@1,1 --seed 3";
    let shown = call(words).show().unwrap().next();
    let solved = call(words).solve().unwrap().next();
    for (command, tiling) in [("show", shown), ("solve", solved)] {
        let tiling = tiling.unwrap().unwrap();
        let program = format!("tilecount {command} {words}");
        assert_eq!(tiling.text().unwrap(), shell.ok(&program));
        let picture = shell.ok(&format!("{program} -o a.svg; cat a.svg"));
        assert_eq!(tiling.svg().unwrap(), picture);
    }
}

#[test]
fn a_sweep_has_the_programs_counts() {
    let words = "{n}x7 --squares 1,2 -p n=0..9";
    let mut rows = Vec::new();
    call(words).sweep(|row| rows.push(row)).unwrap();
    rows.sort_by_key(|row| row.case);
    let mut bfile = String::new();
    for row in rows {
        bfile += &format!("{} {}\n", row.parameters[0].1, row.run.count.unwrap());
    }
    let program = format!("tilecount sweep {words} --format bfile");
    assert_eq!(bfile, Shell::new().ok(&program));
}

#[test]
fn notes_are_kept_until_they_are_taken() {
    let call = call("given --tiles domino");
    call.count().unwrap();
    let expected = "given: line 1: skipped the title 'A title'";
    assert_eq!(call.take_notes(), [expected]);
    assert!(call.take_notes().is_empty());
}

#[test]
fn errors_name_flags_and_give_no_usage() {
    for (words, cause) in [
        (
            "4x4 --squares 1 --json",
            "unexpected argument '--json' found",
        ),
        ("4x4 --squares 1 --fewest --most", "--fewest and --most"),
    ] {
        let error = call(words).count().unwrap_err();
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(message.starts_with(cause), "{message}");
        assert!(!message.contains("Usage"), "{message}");
    }
}
