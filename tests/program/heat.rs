//! `tilecount heat`.

use serde_json::json;

use crate::shell::Shell;

const IN_EVERY_TILING: &str = "fill=\"#fa8c32\"";
const NEVER_COVERED: &str = "fill=\"#dedede\"";

/// Lists the texts of a picture that are not in its key.
fn captions(shell: &Shell, arguments: &str) -> Vec<String> {
    assert_eq!(
        shell.ok(&format!("tilecount heat {arguments} -o a.svg")),
        ""
    );
    let svg = shell.text("a.svg");
    let texts = svg.lines().filter_map(|line| line.strip_suffix("</text>"));
    let texts = texts.map(|line| line.split_once('>').unwrap().1.to_string());
    texts.take_while(|text| text != "0%").collect()
}

#[test]
fn json_has_every_placement_with_its_exact_count() {
    let shell = Shell::new();
    let placement = |cells, count| json!({"name": "domino", "cells": cells, "count": count});
    assert_eq!(
        shell.json("tilecount heat 1x6 --tiles domino --place '##@0,4' --weight domino=5 --json"),
        json!({"count": "125", "placements": [
            placement([[0, 0], [0, 1]], "125"),
            placement([[0, 1], [0, 2]], "0"),
            placement([[0, 2], [0, 3]], "125"),
            {"name": "domino", "cells": [[0, 4], [0, 5]], "count": "125", "placed": true},
        ]})
    );
    let solid = shell.json("tilecount heat 2x1x1 --tiles 1x1x2 --json");
    assert_eq!(
        solid["placements"][0]["cells"],
        json!([[0, 0, 0], [1, 0, 0]])
    );
}

#[test]
fn text_tells_what_is_certain_from_what_is_rounded() {
    let shell = Shell::new();
    let text =
        shell.ok("tilecount heat 1x6 --remove 0,2 --tiles 1x1,1x3 --weight 1x3=9999 --by 1x1");
    assert_eq!(text, "    1     1     # 0.000 0.000 0.000\n");
}

#[test]
fn a_picture_has_a_panel_for_each_tile_or_position() {
    let shell = Shell::new();
    assert_eq!(captions(&shell, "4x4 --squares 1,2"), ["1x1", "2x2"]);
    assert_eq!(captions(&shell, "4x4 --tiles domino"), ["1x2", "2x1"]);
    assert_eq!(captions(&shell, "4x4 --squares 1,2 --by 2x2"), ["2x2"]);
    let lozenges = "hexagon:2 --lattice triangle --tiles lozenge";
    assert_eq!(captions(&shell, lozenges).len(), 3);
    for others in [lozenges, "2x2x2 --tiles 1x1x2", "0x0 --tiles domino"] {
        shell.ok(&format!("tilecount heat {others} -o a.png"));
        assert!(shell.read("a.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_picture_marks_only_what_is_certain() {
    let shell = Shell::new();
    let has_cells_of = |fill| {
        let svg = shell.text("a.svg");
        (svg.lines()).any(|line| line.starts_with("<path") && line.contains(fill))
    };
    assert_eq!(
        captions(&shell, "1x4 --tiles 1x2,1x3"),
        ["1x2", "x", "1x3", "x", "x"]
    );
    assert!(has_cells_of(IN_EVERY_TILING) && has_cells_of(NEVER_COVERED));
    assert_eq!(captions(&shell, "1x4 --tiles 1x1,1x2"), ["1x1", "1x2"]);
    assert!(!has_cells_of(IN_EVERY_TILING) && !has_cells_of(NEVER_COVERED));
}

#[test]
fn a_name_stays_text() {
    let shell = Shell::new();
    shell.write("tiles.txt", "<b>&:\n##\n\nsingle:\n#\n");
    assert!(captions(&shell, "2x2 --tile-file tiles.txt").contains(&"&lt;b&gt;&amp;".into()));
}

#[test]
fn no_tiling_is_an_answer_with_no_picture() {
    let shell = Shell::new();
    let run = shell.run("tilecount heat 3x3 --tiles domino -o a.png --json");
    assert_eq!(run.code, Some(0));
    assert!(run.out.starts_with("{\"count\":\"0\"") && run.err.contains("there is no tiling"));
    assert!(!shell.path("a.png").exists());
}

#[test]
fn what_cannot_be_shown_is_refused() {
    let shell = Shell::new();
    for (arguments, code, word) in [
        ("4x4 --tiles domino --distinct", 2, "class"),
        ("4x4 --tiles domino --mod 7", 2, "--json"),
        ("4x4 --tiles domino --by 2x2", 2, "none of the tiles"),
        ("4x4 --tiles domino -o a.txt", 2, ".png"),
        ("100x100 --squares 1,2 --memory 1GiB", 3, "memory"),
        (
            "20x2000 --squares 1,2 --json --timeout 0.1",
            3,
            "time limit",
        ),
    ] {
        shell.refuses(&format!("tilecount heat {arguments}"), code, &[word]);
    }
}
