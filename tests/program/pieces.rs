//! Files of pieces, the catalogue, and what is said about tiles.

use crate::shell::Shell;

const BOX: &str = "##\n#.\n\n###\n\n##\n\n#\n";

#[test]
fn a_file_takes_a_supply_unless_that_is_its_name() {
    let shell = Shell::new();
    shell.write("box", BOX);
    let once = shell.ok("tilecount count 3x3 --tiles L3:1,I3:1,domino:1,monomino:1");
    assert_eq!(shell.ok("tilecount count 3x3 --pieces box"), once);
    assert_eq!(shell.ok("tilecount count 3x3 --tile-file box:1"), once);
    let any = shell.ok("tilecount count 3x3 --tile-file box");
    assert_ne!(any, once);
    assert_eq!(shell.ok("tilecount count 3x3 --pieces box:0..9"), any);
    shell.write("box:1", BOX);
    assert_eq!(shell.ok("tilecount count 3x3 --tile-file box:1"), any);
}

#[test]
fn the_drawn_catalogue_reads_back_with_its_names() {
    let shell = Shell::new();
    let drawings = |script: &str| {
        let tiles = shell.json(script)["tiles"].as_array().unwrap().clone();
        let mut drawings: Vec<_> = tiles
            .iter()
            .map(|tile| format!("{} {}", tile["name"], tile["drawing"]))
            .collect();
        drawings.sort();
        drawings
    };
    assert_eq!(
        drawings("tilecount pieces | tilecount pieces --pieces - --orient fixed --json"),
        drawings("tilecount pieces --json")
    );
    shell.refuses("tilecount pieces bars", 2, &["depend on the board"]);
    shell.refuses("tilecount pieces pentominoe", 2, &["pentominoes"]);
}

#[test]
fn a_sweep_knows_its_pieces_and_remarks_on_them_once() {
    let shell = Shell::new();
    shell.write("two", "##.##");
    let sweep = "tilecount sweep '2x{n}' -p n=2..4 --tiles 1x1 -o out.csv --resume";
    let run = shell.run(&format!("{sweep} --pieces two"));
    assert_eq!(run.err.matches("add up").count(), 1, "{run:?}");
    assert!(shell.text("out.csv").contains("\n2,2,"));
    shell.refuses(&format!("{sweep} --pieces two:2"), 2, &["out.csv"]);
}

#[test]
fn a_tile_file_that_is_a_box_of_pieces_points_to_the_option_for_one() {
    let shell = Shell::new();
    shell.write("letters", "AAB\nABB\n");
    shell.refuses("tilecount count 2x3 --tile-file letters", 2, &["--pieces"]);
    shell.write("apart", "##  ###\n#\n");
    shell.refuses("tilecount count 2x3 --tile-file apart", 2, &["--pieces"]);
}

#[test]
fn help_fits_the_terminal_and_starts_with_the_tiles() {
    let shell = Shell::new();
    for command in ["count", "show", "compare", "sweep", "recurrence"] {
        let help = shell.ok(&format!("COLUMNS=70 tilecount {command} --help </dev/null"));
        let (options, _) = help.split_once("Examples:").unwrap();
        let mut entries = options.lines().filter(|line| line.starts_with("  "));
        assert!(entries.clone().all(|line| line.len() <= 70), "{help}");
        let first = entries.find(|line| line.trim_start().starts_with("--"));
        assert!(first.unwrap().contains("--squares"), "{help}");
    }
}
