//! Mazes as people bring them: marks for the ends, margins, colours and walls that are not read.

use serde_json::Value;

use crate::shell::Shell;

/// The way from this maze's upper gap to its lower takes 8 steps inside, and 4 round the outside.
const WITH_MARGIN: &str = "        \n ###### \n A    # \n ### ## \n B    # \n ###### \n        \n";

/// Solves a maze, and gives the number of steps and the notes that were printed.
fn solve(shell: &Shell, arguments: &str) -> (Value, String) {
    let run = shell.run(&format!("tilecount maze {arguments} --json"));
    assert_eq!(run.code, Some(0), "{run:?}");
    let report: Value = serde_json::from_str(&run.out).unwrap();
    (report["steps"].clone(), run.err)
}

fn picture(scale: usize, colours: [[u8; 3]; 3]) -> Vec<u8> {
    picture_of(WITH_MARGIN, scale, colours)
}

/// Draws a maze as a PNG, with `scale` by `scale` pixels to a cell.
fn picture_of(drawing: &str, scale: usize, [wall, upper, lower]: [[u8; 3]; 3]) -> Vec<u8> {
    let colour = |mark| match mark {
        '#' => wall,
        'A' => upper,
        'B' => lower,
        _ => WHITE,
    };
    let mut pixels = Vec::new();
    for line in drawing.lines() {
        let row = line.chars().flat_map(|mark| colour(mark).repeat(scale));
        pixels.extend(row.collect::<Vec<_>>().repeat(scale));
    }
    let mut bytes = Vec::new();
    let [cols, rows] = [drawing.find('\n').unwrap(), drawing.lines().count()];
    let mut encoder = png::Encoder::new(&mut bytes, (cols * scale) as u32, (rows * scale) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&pixels).unwrap();
    drop(writer);
    bytes
}

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
const NAVY: [u8; 3] = [0, 0, 120];
const RED: [u8; 3] = [220, 0, 0];

#[test]
fn a_path_stays_inside_the_outer_wall() {
    let shell = Shell::new();
    shell.write("text", WITH_MARGIN);
    shell.write("png", picture(1, [BLACK, WHITE, WHITE]));
    for file in ["text", "png"] {
        let ends = format!("{file} --from 2,1 --to 4,1");
        let (steps, said) = solve(&shell, &ends);
        assert_eq!(steps, 8);
        assert!(said.contains("--outside"), "{said}");
        assert_eq!(solve(&shell, &format!("{ends} --outside")).0, 4);
    }
    assert_eq!(solve(&shell, "png --from 2,0 --to 4,1").0, 3);
    shell.write("field", ".....\n.S.#.\n.###.\n.E.#.\n");
    assert_eq!(solve(&shell, "field").0, 4);
    shell.write("field", ".....\n.#S#.\n.###.\n.#E#.\n.....\n");
    assert_eq!(solve(&shell, "field").0, 10);

    let rows: String = WITH_MARGIN
        .lines()
        .map(|row| format!("#{row}#\n"))
        .collect();
    let framed = format!("##########\n{rows}##########\n");
    shell.write("framed", picture_of(&framed, 1, [BLACK, WHITE, WHITE]));
    assert_eq!(solve(&shell, "framed").0, 8);
}

#[test]
fn two_gaps_are_the_start_and_the_goal() {
    let shell = Shell::new();
    shell.write("png", picture(3, [BLACK, WHITE, WHITE]));
    assert_eq!(solve(&shell, "png").0, 9 + 4 + 9);
    assert_eq!(solve(&shell, "png --cell 3").0, 8);
    assert_eq!(solve(&shell, "png --to 6,3").0, 9 + 6 + 9);
    shell.write("shut", picture(3, [BLACK, BLACK, WHITE]));
    shell.refuses("tilecount maze shut", 2, &["no start"]);
}

#[test]
fn a_named_patch_of_colour_is_free_unless_it_is_the_wall() {
    let shell = Shell::new();
    shell.write("png", picture(3, [NAVY, RED, RED]));
    assert_eq!(solve(&shell, "png --from 7,4 --to 13,4").0, 8 + 6 + 8);
    shell.refuses("tilecount maze png --from 3,3", 2, &["in a wall"]);
}

#[test]
fn pale_walls_need_a_threshold() {
    let shell = Shell::new();
    shell.write("png", picture(1, [[200; 3], WHITE, WHITE]));
    shell.refuses(
        "tilecount maze png --from 2,1 --to 4,1",
        2,
        &["--threshold 228"],
    );
    assert_eq!(solve(&shell, "png --threshold 228").0, 8);
    let board = shell.json("tilecount count png --threshold 228 --squares 1 --json");
    assert_eq!(board["free_cells"], 56 - WITH_MARGIN.matches('#').count());
}

#[test]
fn named_markers_are_free_and_the_nearest_goal_is_taken() {
    let shell = Shell::new();
    for text in ["######\nG..>.G\n", "1,1,1,1,1,1\nG,0,0,A,0,G\n"] {
        shell.write("maze", text);
        assert_eq!(solve(&shell, "maze --from 1,3 --to G").0, 2);
    }
    shell.write("maze", "XXXXX\nXS..X\nXXXXX\n");
    shell.refuses("tilecount maze maze --to 0,1", 2, &["in a wall"]);
    shell.refuses("tilecount maze maze --to X", 2, &["one cell"]);
}

#[test]
fn a_mark_that_may_be_wall_or_floor_is_refused_until_it_is_named() {
    let shell = Shell::new();
    for (text, words, remedy, steps) in [
        ("#####\n#SkE#\n#. .#\n", "line 2: 'k'", "--free '. k'", 2),
        ("S.k.E\n.....\n", "line 1: 'k'", "--free .", 6),
        ("█████\n█S░E█\n█████\n", "line 2: '░'", "--free ░", 2),
        ("S--#\n##-#\nE--#\n", "line 1: '-'", "--free=-", 6),
        (
            "#####\n#S\tE#\n#####\n",
            "line 2: '\\t'",
            "--free $'\\t'",
            2,
        ),
        ("E.S..E\n######\n", "--to E", "--to E", 2),
        ("S.*.E\n#####\n", "--from S", "--from S", 4),
        (".--.\n|SE|\n.--.\n", "corner post", "--free ' '", 1),
        ("|S_|\n|_ |\n|E |\n", "underscore", "--free '_ '", 2),
        ("┌─┬─┐\n│S E│\n│ ╵ │\n└───┘\n", "thin", "--free ' '", 2),
        ("S   #\n  # E\n", "--read-as", "--read-as drawing", 5),
        ("S,.,\n#,#,\nE,.,\n", "cell 3 is empty", "--free '. '", 6),
        ("S,.,.\n#,#,\nE,.,.\n", "cell 3 is empty", "--free '. '", 6),
    ] {
        shell.write("maze", text);
        shell.refuses("tilecount maze maze", 2, &[words]);
        assert_eq!(solve(&shell, &format!("maze {remedy}")).0, steps, "{text}");
    }
}

#[test]
fn the_usual_walls_need_no_option() {
    let shell = Shell::new();
    for (text, steps) in [
        ("*****\n*S*E*\n*   *\n*****\n", 4),
        ("WWWWW\nWSWEW\nW...W\nWWWWW\n", 4),
        (
            "o---o---o\n|S  |  E|\no   o   o\n|       |\no---o---o\n",
            10,
        ),
        ("+---+\n|S#E|\n|   |\n+---+\n", 4),
        ("┌───┐\n│S│E│\n│   │\n└───┘\n", 4),
        ("  S..\n  ##.\n  E..\n", 6),
        ("S.X.E\n.....\n", 6),
        ("# # # #\nS     E\n", 3),
        ("Easy maze\nS..E\n####\n", 3),
        ("#####\n#S.E#\n#####\n#key#\n#####\n", 2),
    ] {
        shell.write("maze", text);
        assert_eq!(solve(&shell, "maze").0, steps, "{text}");
    }
}

#[test]
fn empty_cells_of_a_spreadsheet_are_floor() {
    let shell = Shell::new();
    shell.write("maze", "S,,#\n#, ,E\n");
    assert_eq!(shell.ok("tilecount maze maze"), "o,o,#\n#,o,o\n");
    for (text, steps) in [
        ("S,#,E\n,#,\n,,\n", 6),
        (",S,#\n,#,#\n,E,#\n", 4),
        ("S\t#\tE\n\t\t\n", 4),
        ("S,,\n1,1,\nE,,\n", 6),
    ] {
        shell.write("maze", text);
        assert_eq!(solve(&shell, "maze").0, steps, "{text}");
    }
}
