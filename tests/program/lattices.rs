//! The commands on hexagons, triangles, cubes, balls and twisted boards.

use std::f64::consts::FRAC_PI_4;

use serde_json::json;

use crate::shell::Shell;

#[test]
fn published_counts_take_one_command() {
    for (source, arguments, terms) in [
        (
            "A008793",
            "hexagon:{n} --lattice triangle --tiles lozenge -p n=0..4",
            "1, 2, 20, 980, 232848",
        ),
        (
            "A066931",
            "hexagon:{n} --lattice triangle --tiles lozenge --distinct -p n=1..4",
            "1, 6, 113, 20174",
        ),
        (
            "A039907",
            "triangle:{n} --lattice hex --tiles dihex -p n=3..8",
            "2, 6, 0, 0, 2196, 37004",
        ),
        (
            "A286436",
            "triangle:{n} --lattice triangle --triangles 1,2 --by .^./^v^ -p n=3,4",
            "1, 3, 1, 7, 9, 4, 1",
        ),
        (
            "A233505",
            "2x2x{n} --tiles 1x1x2..3 -p n=0..7",
            "1, 2, 9, 45, 201, 1062, 5564, 28859",
        ),
        ("A228267", "3x3x{n} --cubes all -p n=1..3", "1, 5, 10"),
        (
            "A162485",
            "2x{n} --tiles domino --wrap klein -p n=1..6",
            "4, 6, 16, 34, 84, 198",
        ),
        (
            "A103997",
            "{2n}x4 --tiles domino --wrap mobius -p n=1..3",
            "7, 71, 769",
        ),
    ] {
        let data = Shell::new().ok(&format!("tilecount sweep {arguments} --format data"));
        assert_eq!(data, format!("{terms}\n"), "{source}");
    }
}

#[test]
fn what_belongs_to_another_lattice_is_refused() {
    for (arguments, words) in [
        (
            "count 4x4 --lattice hex --tiles domino",
            &["domino", "square", "--lattice"][..],
        ),
        ("count 4x4 --lattice hex --tiles 2x2", &["2x2", "square"]),
        (
            "count 4x4 --lattice triangle --tiles '##'",
            &["square", "triangle"],
        ),
        ("count 4x4 --tiles '^v'", &["triangle", "--lattice"]),
        ("count 4x4 --tiles soma", &["cube"]),
        ("count pyramid:3 --tiles domino", &["ball", "--lattice"]),
        ("count 2x2x2 --lattice ball --tiles soma", &["cube", "ball"]),
        ("count 2x2x2 --tiles trispheres", &["ball", "cube"]),
        ("count 4x4 --cubes 1", &["--cubes", "--lattice"]),
        ("count 2x2x2 --squares 1", &["--squares", "cube"]),
        (
            "count 2x2x2 --lattice hex --tiles dihex",
            &["2x2x2", "cube"],
        ),
        (
            "count hexagon:2 --tiles domino",
            &["--lattice hex or triangle"],
        ),
        ("count aztec:2 --lattice hex --tiles dihex", &["square"]),
        (
            "count 2x2 --lattice hex --tiles dihex --wrap torus",
            &["--wrap", "--lattice"],
        ),
        ("count 2x2 --lattice hex --tiles '##'", &["out of step"]),
        (
            "count 2x2 --lattice hex --tiles dihex --remove 0,1",
            &["no cell"],
        ),
        (
            "count 2x2x2 --tiles domino --remove 0,1",
            &["LAYER,ROW,COL"],
        ),
        (
            "count 4x4 --tiles L4 --orient rotate --wrap mobius",
            &["--wrap", "--orient"],
        ),
        (
            "recurrence --cols 2 --tiles domino --wrap mobius",
            &["--wrap"],
        ),
        (
            "recurrence --cols 2 --tiles domino --lattice cube",
            &["--cols 2x3"],
        ),
    ] {
        Shell::new().refuses(&format!("tilecount {arguments}"), 2, words);
    }
}

#[test]
fn a_drawing_as_people_save_it_is_the_same_board() {
    let shell = Shell::new();
    for (lattice, clean, saved) in [
        (
            "hex",
            " . .\n. # .\n . .\n",
            "\u{feff}Ring\r\n\r\n    . .  \r\n   . X .\r\n    . .\r\n\r\n",
        ),
        ("hex", " . .\n. # .\n . .\n", " 0 0\n0 1 0\n 0 0\n"),
        ("hex", " . .\n. # .\n . .\n", "#.#.\n.###.\n#.#.\n"),
        ("triangle", "v#v\n", "vXV"),
        (
            "cube",
            "..\n.#\n--\n#.\n..\n",
            "Box\n\n. .\n. #\n\n\n  .\n. .\n",
        ),
        (
            "cube",
            "..\n.#\n--\n#.\n..\n",
            "0,0\n0,1\n\n---\n\n1,0\n0,0\n---\n",
        ),
        (
            "cube",
            "..\n.#\n--\n#.\n..\n",
            "[[[0, 0], [0, 1]], [[1, 0], [0, 0]]]",
        ),
    ] {
        shell.write("board", saved);
        assert_eq!(
            shell.ok(&format!("tilecount board board --lattice {lattice}")),
            clean
        );
    }
}

#[test]
fn a_faulty_drawing_names_its_line() {
    let shell = Shell::new();
    for (lattice, text, words) in [
        ("hex", ". . .\n . .\n . .\n", ["line 3", "out of step"]),
        ("hex", " . .\n . . .\n  . .\n", ["line 1", "out of step"]),
        ("hex", ".\t.\n", ["line 1", "table"]),
        ("hex", ". . .\n# # #\n. . .\n", ["line 2", "out of step"]),
        ("cube", ".. ...\n.. ...\n", ["line 1", "side by side"]),
        ("ball", ". .. ...\n  .. ...\n", ["line 1", "side by side"]),
        ("cube", "Top\n..\n--\nBase\n..\n", ["line 4", "heading"]),
        ("triangle", " ^\n^vv\n", ["line 2", "out of step"]),
        ("triangle", "^v\n..\n", ["line 2", "'^' and 'v'"]),
        ("cube", "..\n..\n\n..\n", ["line 4", "stray"]),
        ("cube", "..\n\n..\n--\n..\n..\n", ["line 2", "'--'"]),
        (
            "cube",
            "..\n\n..\n\n\n..\n\n..\n",
            ["line 3", "after every row"],
        ),
        ("cube", "..\n--\n--\n..\n", ["line 3", "no row"]),
        ("square", "^v^\n", ["line 1", "--lattice"]),
    ] {
        shell.write("board", text);
        shell.refuses(
            &format!("tilecount board board --lattice {lattice}"),
            2,
            &words,
        );
    }
}

#[test]
fn pieces_read_back_from_their_drawings() {
    let shell = Shell::new();
    for (lattice, family) in [
        ("hex", "tetrahexes"),
        ("triangle", "hexiamonds"),
        ("ball", "tetraspheres"),
        ("cube", "soma"),
    ] {
        shell.ok(&format!("tilecount pieces {family} | sed 's/.*:$//' > box"));
        let drawings = |tiles: &str| {
            let listed = shell.json(&format!(
                "tilecount pieces {tiles} --lattice {lattice} --json"
            ));
            let tiles = listed["tiles"].as_array().unwrap().iter();
            tiles
                .map(|tile| tile["drawing"].to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!(drawings("--pieces box"), drawings(family));
    }
    assert_eq!(
        shell.ok("tilecount count 3x3x3 --distinct --pieces box"),
        "240\n"
    );
    shell.write("tiles", "#\n--\n#\n\n##\n\n--\n#.\n");
    let count = |tiles: &str| shell.ok(&format!("tilecount count 2x2x3 {tiles}"));
    assert_eq!(count("--tile-file tiles"), count("--tiles domino,L3"));
    shell.write("listed", "[[[1,1],[1,0]],[[1,0],[0,0]]]");
    for option in ["--tile-file", "--pieces"] {
        shell.refuses(
            &format!("tilecount count 2x2x2 {option} listed"),
            2,
            &["layer or another tile"],
        );
    }
    shell.write("numbered", "2 2\n 1 1\n  3 3\n");
    assert_eq!(
        shell.ok("tilecount count 3x2 --lattice hex --pieces numbered"),
        "3\n"
    );
    shell.write("squashed", "##\n");
    shell.refuses(
        "tilecount pieces --pieces squashed --lattice hex",
        2,
        &["out of step"],
    );
}

#[test]
fn tilings_have_the_positions_of_the_drawing() {
    let shell = Shell::new();
    let solid = "2x1x2 --tiles 2x1x1 --orient fixed";
    assert_eq!(shell.ok(&format!("tilecount show {solid}")), "AB AB\n");
    let tiling = shell.json(&format!("tilecount show {solid} --json"));
    assert_eq!(tiling["tiles"][1]["cells"], json!([[0, 0, 1], [1, 0, 1]]));
    let hexagons = "triangle:2 --lattice hex --tiles dihex --remove 1,0";
    assert_eq!(shell.ok(&format!("tilecount show {hexagons}")), " A\n# A\n");
    let composed = shell.json(
        "tilecount compose triangle:2 ^ --lattice triangle --copies 4 --orient rotate --json",
    );
    assert_eq!(
        composed["pieces"],
        json!([[[0, 1]], [[1, 0]], [[1, 1]], [[1, 2]]])
    );
    let counted = shell.json(&format!("tilecount count {solid} --json"));
    assert_eq!(
        (&counted["lattice"], &counted["layers"]),
        (&json!("cube"), &json!(2))
    );
}

/// Measures how much of the least box around all that a picture has is not white.
fn share_of_box_that_is_drawn(png: Vec<u8>) -> f64 {
    let bytes = std::io::Cursor::new(png);
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let drawn = pixels
        .chunks(3)
        .enumerate()
        .filter(|(_, it)| **it != [255; 3]);
    let (rows, cols): (Vec<_>, Vec<_>) = drawn.map(|(at, _)| (at / width, at % width)).unzip();
    let extent = |all: &[usize]| all.iter().max().unwrap() - all.iter().min().unwrap() + 1;
    rows.len() as f64 / (extent(&rows) * extent(&cols)) as f64
}

#[test]
fn pictures_have_real_hexagons_and_triangles() {
    let shell = Shell::new();
    for (board, corners, share_of_box) in [
        ("1x1 --lattice hex", 6, 0.75),
        ("1x1 --lattice triangle", 3, 2.0 / 3.0),
    ] {
        let show = format!(
            "tilecount show {board} --tiles 1-{}",
            if corners == 6 { "hexes" } else { "iamonds" }
        );
        shell.ok(&format!("{show} -o a.svg && {show} -o a.png"));
        let svg = shell.text("a.svg");
        let polygon = svg
            .split("d=\"M")
            .nth(1)
            .unwrap()
            .split('z')
            .next()
            .unwrap();
        assert_eq!(polygon.split(' ').count(), 2 * corners);

        let share = share_of_box_that_is_drawn(shell.read("a.png"));
        assert!((share - share_of_box).abs() < 0.05, "{share}");
    }
    shell.ok("tilecount board hexagon:2 --lattice hex -o board.png");
    shell.refuses("tilecount board board.png", 2, &["another lattice"]);
}

#[test]
fn pictures_of_balls_have_discs_and_show_each_layer_at_its_own_size() {
    let shell = Shell::new();
    let pyramid = "pyramid:3 --lattice ball --tiles '#,2x2:1' --place 2x2@1,0,0 --remove 2,0,0";
    let text = shell.ok(&format!("tilecount show {pyramid}"));
    let outline = text.replace(char::is_alphabetic, "o");
    assert_eq!(outline, "o   oo  #oo\n    oo  ooo\n        ooo\n");

    shell.ok(&format!("tilecount show {pyramid} -o a.svg"));
    // Each disc and each neck is drawn twice: as its outline, and in its colour.
    let svg = shell.text("a.svg");
    let [half_circles, necks] = [" 0 0 1 ", "h1v"].map(|step| svg.matches(step).count());
    assert_eq!((half_circles, necks), (2 * 2 * 14, 2 * 2));

    shell.ok("tilecount show 1x1 --lattice ball --tiles monomino -o a.png");
    let share = share_of_box_that_is_drawn(shell.read("a.png"));
    assert!((share - FRAC_PI_4).abs() < 0.05, "{share}");
}

#[test]
fn a_sweep_of_balls_matches_single_counts() {
    let shell = Shell::new();
    let tiles = "--lattice ball --tiles domino,L3";
    for size in ["{n}x2x3", "2x{n}x3", "2x3x{n}"] {
        let count = |n: u64| {
            let size = size.replace("{n}", &n.to_string());
            shell.ok(&format!("tilecount count {size} {tiles} --engine tree"))
        };
        let counts: Vec<_> = (1..=7).map(|n| count(n).trim().to_owned()).collect();
        let sweep = format!("tilecount sweep {size} {tiles} -p n=1..7 --format data");
        assert_eq!(shell.ok(&sweep).trim(), counts.join(", "), "{size}");
    }
}

#[test]
fn an_easy_composition_of_a_large_box_takes_little_memory() {
    let compose = "tilecount compose 40x40x40 20x40x40 --orient rotate --memory 8MiB --json";
    assert_eq!(Shell::new().json(compose)["composable"], true);
}
