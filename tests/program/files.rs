//! No output destroys another file, and what is written suits the programs that read it.

use crate::shell::Shell;

const SWEEP: &str = "tilecount sweep '{n}x2' --tiles domino -p n=1..3";

#[test]
fn an_input_is_never_written_over_by_any_of_its_names() {
    let shell = Shell::new();
    shell.write("tile.png", "##\n");
    shell.ok("ln tile.png hard.png; ln -s tile.png soft.png");
    for command in [
        "show 2x2 --tile-file tile.png -o tile.png",
        "show 2x2 --pieces tile.png:2 -o hard.png",
        "show 2x2 --tile-file hard.png -o soft.png",
        "compose 2x2 - -o tile.png < tile.png",
        "sweep {n}x2 -p n=2 --tile-file soft.png -o hard.png --force",
    ] {
        shell.refuses(&format!("tilecount {command}"), 2, &["is an input"]);
    }
    shell.ok("ln -s tile.png new.svg.tilecount-partial; tilecount show 2x2 --squares 1 -o new.svg");
    assert_eq!(shell.text("tile.png"), "##\n");
}

#[test]
fn a_plot_replaces_only_its_own_earlier_self() {
    let shell = Shell::new();
    shell.ok("ln -s a.svg link.svg");
    for plot in ["./a.svg", "link.svg"] {
        shell.refuses(
            &format!("{SWEEP} -o a.svg --plot {plot}"),
            2,
            &["same file"],
        );
    }
    let both = format!("{SWEEP} --plot ./a1.svg --checkpoint a{{n}}.svg");
    shell.refuses(&both, 2, &["a checkpoint too"]);
    shell.write("logo.svg", "<svg/>");
    let resume = format!("{SWEEP} -o rows.csv --resume --plot");
    shell.refuses(&format!("{resume} logo.svg"), 2, &["no plot of this sweep"]);
    assert_eq!(shell.text("logo.svg"), "<svg/>");
    shell.ok(&format!("{resume} plot.svg && {resume} plot.svg"));
}

#[test]
fn a_file_that_another_run_holds_is_left_alone() {
    let shell = Shell::new();
    for command in [
        "tilecount count 4x4 --tiles domino --checkpoint held.svg",
        &format!("{SWEEP} --resume -o held.svg"),
        "tilecount show 2x2 --tiles domino -o held.svg",
    ] {
        shell.ok(&format!("rm -f held.svg; {command}"));
        let before = shell.read("held.svg");
        let held = std::fs::File::open(shell.path("held.svg")).unwrap();
        held.lock().unwrap();
        shell.refuses(command, 2, &["in use"]);
        assert_eq!(shell.read("held.svg"), before);
    }
}

#[test]
fn a_failed_picture_leaves_the_old_one_and_a_pipe_is_written_to() {
    let shell = Shell::new();
    shell.write("old.svg", "old");
    let too_long = "ulimit -f 1; tilecount show 40x40 --squares 1 -o old.svg";
    shell.refuses(too_long, 1, &["old.svg"]);
    assert_eq!(shell.ok("ls; cat old.svg"), "old.svg\nold");
    let piped = shell.ok(&format!("{SWEEP} --format bfile -o /dev/stdout | cat"));
    assert_eq!(piped, "1 1\n2 2\n3 3\n");
    let logged =
        format!("({SWEEP} --format bfile -o /dev/stdout --force; echo end) >> log; cat log");
    assert_eq!(shell.ok(&logged), piped + "end\n");
}

#[test]
fn a_number_that_a_reader_would_round_has_its_digits_beside_it() {
    let shell = Shell::new();
    let large = "9007199254740993";
    let answer = shell.json(&format!("tilecount count {large}x1 --squares 1 --json"));
    assert_eq!(answer["rows_exact"], large);
    assert!(answer.get("cols_exact").is_none());

    let sweep = format!("tilecount sweep {{n}}x1 --squares 1 -p n=1,{large} --json");
    shell.ok(&format!("{sweep} -o rows"));
    let rows = shell.text("rows");
    assert_eq!(rows.matches(&format!("\"n_exact\":\"{large}\"")).count(), 1);
    shell.ok(&format!("{sweep} -o rows --resume"));
    assert_eq!(shell.text("rows"), rows);
}

#[test]
fn a_large_svg_has_short_attributes() {
    let shell = Shell::new();
    let row = |row: usize| ["#.", ".#"][row % 2].repeat(200) + "\n";
    shell.write("maze", (0..400).map(row).collect::<String>());
    shell.ok("tilecount maze maze --from 0,1 -o maze.svg");
    let svg = shell.text("maze.svg");
    assert!(svg.len() > 1_000_000 && svg.lines().all(|line| line.len() < 100_000));
}

#[test]
fn a_users_text_is_never_a_command_to_the_terminal_or_bad_xml() {
    let shell = Shell::new();
    for arguments in [
        r"$'\e[2J' --squares 1",
        r"2x2 --tiles $'\e[2J'",
        r"$'--\e[2J'",
    ] {
        let run = shell.run(&format!("CLICOLOR_FORCE=1 tilecount count {arguments}"));
        assert!(
            run.code == Some(2) && !run.err.contains("\u{1b}[2J"),
            "{run:?}"
        );
    }
    shell.write("\u{ffff}", "##\n");
    shell.ok(&format!("{SWEEP} --tile-file \u{ffff} --plot plot.svg"));
    assert!(!shell.text("plot.svg").contains('\u{ffff}'));
}

#[test]
fn a_sweep_and_a_comparison_name_what_stops_them() {
    let shell = Shell::new();
    let sweep = "tilecount sweep {n}x2 -p n=1..3 --tiles domino:2 --engine recurrence";
    shell.refuses(sweep, 2, &["--engine recurrence"]);
    let run = shell.run("tilecount compare 9999999999x2 --squares 1,2 --engines memo --json");
    assert!(run.out.contains("\"size\""), "{run:?}");
}
