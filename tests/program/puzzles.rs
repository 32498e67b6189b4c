//! Composition, mazes, contests and pictures.

use std::collections::HashSet;
use std::io::Cursor;

use serde_json::json;

use crate::shell::Shell;

const MAZE: &str = "+--+--+\n|S    |\n+--+  +\n|E    |\n+--+--+\n";

#[test]
fn compose_shows_the_pieces() {
    let shell = Shell::new();
    assert_eq!(shell.ok("tilecount compose 2x3 L3"), "no\n");
    let report = shell.json("tilecount compose '##./.##' domino --json");
    assert_eq!(
        report,
        json!({"composable": true, "pieces": [[[0, 0], [0, 1]], [[1, 1], [1, 2]]]})
    );
    shell.write("empty.txt", "...\n");
    shell.refuses(
        "tilecount compose empty.txt domino",
        2,
        &["empty.txt", "no cell"],
    );
}

#[test]
fn maze_paints_a_shortest_path_or_all_that_is_reached() {
    let shell = Shell::new();
    shell.write("goal.txt", MAZE);
    let report = shell.json("tilecount maze goal.txt --json");
    assert_eq!(report["reached"], 12);
    assert_eq!(report["steps"], 8);
    assert_eq!(report["moves"], "RRRDDLLL");
    shell.write("flood.txt", "│* │ │\r\n│ ┼ \r\n");
    assert_eq!(shell.ok("tilecount maze flood.txt"), "│##│ │\r\n│#┼ \r\n");
    shell.refuses("tilecount maze goal.txt --from 0,0", 2, &["wall", "line 1"]);
    shell.refuses("tilecount maze goal.txt --from 9,9", 2, &["outside"]);
    shell.refuses("echo '# #' | tilecount maze -", 2, &["no start"]);
}

#[test]
fn contests_print_the_answers_before_a_faulty_case() {
    let shell = Shell::new();
    assert_eq!(
        shell.ok(r"printf '2 4\n2\n2 1\n0 0 0 0\n0 0 0 1' | tilecount judge squares"),
        "3\n"
    );
    let maze = shell.ok(r"printf '1\r\nAB#\r\n* | \r\n__\r\n' | tilecount judge maze");
    assert_eq!(maze, "AB#\r\n##| \r\n__\r\n");
    let run =
        shell.run(r"printf '2 1\n**\n..\n*\n1 1\n*\n*\n3 1\n***\n' | tilecount judge compose");
    assert_eq!(run.code, Some(2), "{run:?}");
    assert_eq!(run.out, "1\n0\n");
    assert!(run.err.contains("line 8"), "{run:?}");
}

#[test]
fn pictures_open() {
    let shell = Shell::new();
    shell.write("maze.txt", MAZE);
    for command in [
        "maze maze.txt",
        "compose 2x3 L3 --orient rotate",
        "show 5x8 --squares all --number 3",
    ] {
        shell.ok(&format!("tilecount {command} -o p.png"));
        assert_png_is_not_blank(shell.read("p.png"), command);
        shell.ok(&format!("tilecount {command} -o p.svg"));
        assert_svg_is_not_blank(&shell.text("p.svg"), command);
    }
}

fn assert_png_is_not_blank(bytes: Vec<u8>, command: &str) {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut samples).unwrap();
    let levels: HashSet<u8> = samples.into_iter().collect();
    assert!(levels.len() > 2, "{command}");
}

fn assert_svg_is_not_blank(text: &str, command: &str) {
    let events: Vec<_> = svg::read(text).unwrap().collect();
    assert!(events.len() > 4, "{command}");
    for event in events {
        assert!(!matches!(event, svg::parser::Event::Error(_)), "{command}");
    }
}

#[test]
fn show_repeats_a_seed_and_says_when_there_is_no_tiling() {
    let shell = Shell::new();
    let draw = |seed: u8| {
        shell.ok(&format!(
            "tilecount show 12x12 --squares all --seed {seed} --json"
        ))
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
    let distinct = shell.ok("tilecount show 3x4 --tiles domino --all --json | sort -u");
    assert_eq!(distinct.lines().count(), 11);
    shell.refuses("tilecount show 3x3 --tiles domino", 0, &["no tiling"]);
}
