//! `.dlx` files at the command line.

use crate::shell::Shell;

fn with_file() -> Shell {
    let shell = Shell::new();
    shell.write("small.dlx", "| Two solutions.\na b | x\na x\nb x\nb\na b\n");
    shell
}

#[test]
fn a_file_is_counted_and_solved() {
    let shell = with_file();
    assert_eq!(shell.ok("tilecount count small.dlx --verify"), "2\n");
    let json = shell.json("tilecount count small.dlx --mod 2 --engine tree --json");
    assert_eq!((&json["options"], &json["count"]), (&4.into(), &"0".into()));
    assert_eq!(
        shell.ok("tilecount solve small.dlx --all"),
        "a x\nb\n\na b\n"
    );
    assert_eq!(
        shell.ok("tilecount solve small.dlx --json"),
        "{\"options\":[[\"a\",\"x\"],[\"b\"]]}\n"
    );
}

#[test]
fn a_finished_count_of_a_file_is_kept_in_its_checkpoint() {
    let shell = with_file();
    let count = "tilecount count small.dlx --checkpoint saved --json";
    let (first, second) = (shell.json(count), shell.json(count));
    assert_eq!([&first["count"], &second["count"]], ["2"; 2]);
    assert!(first["peak_states"] != 0 && second["peak_states"] == 0);
    shell.write("small.dlx", "a\na\n");
    assert!(shell.run(count).err.contains("another job"));
}

#[test]
fn what_has_no_meaning_for_a_file_is_bad_usage() {
    let shell = with_file();
    shell.write("bad.dlx", "a b\na\nb c\n");
    for (command, cause) in [
        ("count bad.dlx", "bad.dlx: line 3: 'c'"),
        ("count small.dlx --tiles domino", "--tiles and a .dlx file"),
        ("count small.dlx --distinct", "--distinct and a .dlx file"),
        (
            "count small.dlx --engine split",
            "--engine split needs a board",
        ),
        ("count small.dlx --shard 0/2", "shards"),
        ("solve small.dlx -o small.svg", "no picture"),
        ("show small.dlx", "no board"),
        (
            "count 4x4 --tiles domino --weight domino=2 --emit dlx",
            "cannot hold --weight",
        ),
        ("count 4x4 --tiles domino --mod 7 --emit dlx", "--mod"),
    ] {
        let run = shell.run(&format!("tilecount {command}"));
        assert_eq!((run.code, &run.out[..]), (Some(2), ""), "{command}");
        assert!(run.err.contains(cause), "{command}: {}", run.err);
    }
}
