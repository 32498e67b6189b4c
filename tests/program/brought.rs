//! Puzzles as their owners have them, through every command.

use crate::shell::Shell;

const CALENDAR: &str = "Jan Feb Mar\n  1   2   3\n  4   5\n";
/// Two problems on a row of four cells: two dominoes, or a domino and two single cubes.
const PUZZLE: &str = r#"<puzzle version="2"><gridType type="0"/><shapes>
<voxel x="4" y="1" z="1">####</voxel><voxel x="2" y="1" z="1">##</voxel><voxel x="1" y="1" z="1">#</voxel>
</shapes><problems>
<problem><shapes><shape id="1" count="2"/></shapes><result id="0"/></problem>
<problem><shapes><shape id="1" count="1"/><shape id="2" count="2"/></shapes><result id="0"/></problem>
</problems></puzzle>"#;

/// Gives the counts of a sweep in one line.
fn counts(shell: &Shell, sweep: &str, column: usize) -> String {
    shell.ok(&format!(
        "tilecount sweep {sweep} | tail -n +2 | cut -d, -f{column} | xargs"
    ))
}

#[test]
fn a_start_position_is_counted_as_its_places_are() {
    let shell = Shell::new();
    shell.write("box", "AA BB CCC DDD EE\nA  BB     D\n");
    shell.write("start", "....\n....\n...A\n..AA\n");
    let placed = shell.ok("tilecount count 4x4 --pieces box --place .#/##@2,2");
    assert_eq!(shell.ok("tilecount count start --pieces box"), placed);
    assert_ne!(placed, "0\n");
    assert!(
        shell
            .ok("tilecount solve start --pieces box")
            .ends_with("AA\n")
    );
    assert!(
        shell
            .ok("tilecount board start --pieces box")
            .ends_with("...#\n..##\n")
    );

    // The same letters mean something else beside another box.
    shell.write("other", "A\n");
    shell.refuses(
        "tilecount sweep start --pieces {b} -p b=box,other",
        2,
        &["'A'", "line 3"],
    );
}

#[test]
fn an_optional_cell_is_a_plus_or_an_option() {
    let shell = Shell::new();
    let drawn = shell.ok("tilecount board 3x4 --optional 0..2,3 --remove 1,3 | tee board");
    assert_eq!(drawn, "...+\n...#\n...+\n");
    assert_eq!(shell.ok("tilecount count board --tiles domino"), "8\n");
    let everywhere = shell.ok("tilecount count 3x4 --tiles L3 --optional 0..2,0..3");
    assert_eq!(
        everywhere,
        shell.ok("tilecount count 3x4 --tiles L3 --pack")
    );
    let sweep = "{n}x3 --tiles domino --optional 0,{c} -p n=1,3 -p c=0..2";
    assert_eq!(counts(&shell, sweep, 3), "1 0 1 4 0 4\n");
    shell.refuses(
        "tilecount count 3x4 --tiles L3 --optional 3,0",
        2,
        &["--optional 3,0", "outside"],
    );
}

#[test]
fn a_cell_may_be_named_by_its_word() {
    let shell = Shell::new();
    shell.write("year", CALENDAR);
    let board = shell.ok("tilecount board year --remove MAR --optional 01");
    assert_eq!(board, "..#\n+..\n..#\n");
    let sweep = "year --tiles domino --remove {m} --remove {d} -p m=Jan,Feb -p d=1..2";
    assert_eq!(counts(&shell, sweep, 3), "2 0 0 1\n");
    shell.ok("tilecount solve year --tiles domino --remove Jan --remove 1 -o day.svg");
    let picture = shell.text("day.svg");
    assert!(picture.contains(">Jan<") && !picture.contains(">Feb<"));
    shell.refuses(
        "tilecount board year --remove Oct",
        2,
        &["--remove Oct", "no cell"],
    );
    shell.refuses("tilecount board 3x3 --remove 1", 2, &["ROW,COL"]);
    shell.refuses("echo ... | tilecount board - --remove 1", 2, &["ROW,COL"]);
}

#[test]
fn keys_and_labels_name_their_tiles_and_count_them() {
    let shell = Shell::new();
    shell.write("keys", r#"{"corner": [[1,1],[1,0]], "rod": [[1,1,1]]}"#);
    shell.write("labels", "corner:\n##\n#.\n\nrod:\n###\n");
    let count = |rest: &str| shell.ok(&format!("tilecount count 3x6 {rest}"));
    for file in ["keys", "labels"] {
        for question in ["--by {}", "--sum {}", "--weight {}=3", "--place {}@0,0"] {
            let [own, usual] = ["corner", "'##/#.'"].map(|name| question.replace("{}", name));
            assert_eq!(
                count(&format!("--tile-file {file} {own}")),
                count(&format!("--tiles trominoes {usual}"))
            );
        }
    }
    shell.write("counted", "2 x corner:\n##\n#.\n\nrod:\n###\n");
    assert_eq!(count("--pieces counted:2"), count("--tiles L3:4,I3:2"));
    assert_eq!(count("--tile-file counted"), count("--tiles L3:2,I3"));
}

#[test]
fn a_puzzle_of_burrtools_brings_its_own_pieces() {
    let shell = Shell::new();
    shell.write("rod", PUZZLE);
    shell.ok("gzip < rod > a.xmpuzzle; sed 's/count=\"2\"/count=\"3\"/' rod > b.xmpuzzle");
    assert_eq!(
        shell.ok("tilecount count a.xmpuzzle --problem 2 --distinct"),
        "2\n"
    );
    assert_eq!(
        shell.ok("tilecount solve a.xmpuzzle --problem 2 --all --json | wc -l"),
        "3\n"
    );
    assert_eq!(shell.ok("tilecount board a.xmpuzzle --problem 1"), "....\n");
    let sweep = "{f}.xmpuzzle --problem {p} -p f=a,b -p p=1..2";
    assert_eq!(counts(&shell, sweep, 3), "1 3 0 0\n");
    shell.refuses(
        "tilecount count a.xmpuzzle",
        2,
        &["a.xmpuzzle", "--problem"],
    );
    shell.refuses(
        "tilecount count a.xmpuzzle --problem 1 --tiles domino",
        2,
        &["own board"],
    );
    shell.refuses(
        "tilecount count 2x2 --problem 1 --tiles domino",
        2,
        &[".xmpuzzle"],
    );
}

#[test]
fn a_sweep_that_a_spreadsheet_has_saved_again_is_resumed() {
    let shell = Shell::new();
    let sweep = "tilecount sweep {n}x2 --tiles domino -p n=1..4 --resume -o";
    shell.ok(&format!("{sweep} first.csv"));
    for (old, new) in [(",.", ";,"), (",", "\\t")] {
        let run = shell.run(&format!(
            "tr '{old}' '{new}' < first.csv > again.csv; {sweep} again.csv"
        ));
        assert!(
            run.code == Some(0) && !run.err.contains("changed"),
            "{run:?}"
        );
        assert_eq!(shell.text("again.csv"), shell.text("first.csv"));
    }
}
