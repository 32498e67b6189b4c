//! `solve`, `--place`, and the sheets of pictures.

use std::collections::BTreeSet;

use crate::shell::Shell;

/// The text of each label of an SVG.
fn labels(svg: &str) -> Vec<&str> {
    let lines = svg.lines().filter_map(|line| line.strip_suffix("</text>"));
    lines.map(|line| line.split_once('>').unwrap().1).collect()
}

/// The colour of the pixel at the middle of each cell, in a PNG of one tiling.
fn colours_of_cells(shell: &Shell, name: &str) -> Vec<Vec<[u8; 3]>> {
    const SCALE: usize = 40;
    let (pixels, width) = pixels(shell, name);
    // The pixel is off centre, so as to miss the labels.
    let rows = pixels.chunks(width).skip(SCALE / 8).step_by(SCALE);
    let of_cells = |row: &[[u8; 3]]| row[SCALE / 2..].iter().copied().step_by(SCALE).collect();
    rows.map(of_cells).collect()
}

fn pixels(shell: &Shell, name: &str) -> (Vec<[u8; 3]>, usize) {
    let bytes = std::io::Cursor::new(shell.read(name));
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width;
    (pixels.as_chunks().0.to_vec(), width as usize)
}

#[test]
fn a_piece_has_the_letter_of_its_name() {
    let shell = Shell::new();
    let text = shell.ok("tilecount solve 3x20 --tiles pentominoes:1");
    let letters: BTreeSet<_> = text.chars().filter(|&mark| mark != '\n').collect();
    assert_eq!(String::from_iter(letters), "FILNPTUVWXYZ");
    let two_ls = "tilecount solve 2x4 --tiles L3:1,L4:1,1x1:1 --place '###/#..@0,0'";
    assert_eq!(shell.ok(two_ls), "LLLl\nLAll\n");
}

#[test]
fn solve_says_when_there_are_too_few() {
    let shell = Shell::new();
    let run = shell.run("tilecount solve 2x3 --tiles domino --number 5 --json");
    assert_eq!((run.code, run.out.lines().count()), (Some(0), 3));
    assert!(run.err.contains("3 of the 5"), "{run:?}");
    let mutilated = "tilecount solve 8x8 --remove 0,0 --remove 7,7 --tiles domino";
    shell.refuses(mutilated, 0, &["no tiling", "chessboard"]);
    shell.refuses("tilecount solve 10x10 --tiles T4", 0, &["no tiling"]);
}

#[test]
fn giving_up_is_no_proof() {
    let shell = Shell::new();
    let hard = "28x27 --tiles heptominoes:1 --timeout 0";
    shell.refuses(&format!("tilecount solve {hard}"), 3, &["time limit"]);
    shell.refuses(&format!("tilecount show {hard}"), 3, &["tilecount solve"]);
}

#[test]
fn options_that_do_not_combine_are_both_named() {
    let shell = Shell::new();
    for (options, names) in [
        ("show --distinct", ["--distinct", "--all"]),
        ("show --fewest --most", ["--fewest", "--most"]),
        ("solve --by domino", ["--by", "--fewest"]),
        (
            "solve --distinct=turns --wrap klein",
            ["--distinct", "--wrap"],
        ),
        ("solve --all --number 2", ["--all", "--number"]),
        ("solve --place '#/#@3,0'", ["--place", "free cells"]),
        ("count --place '##'", ["--place", "ROW,COL"]),
    ] {
        shell.refuses(
            &format!("tilecount {options} 4x4 --tiles domino"),
            2,
            &names,
        );
    }
}

#[test]
fn every_command_takes_places() {
    let shell = Shell::new();
    let problem = "2x4 --tiles domino --place '#/#@0,1'";
    assert_eq!(shell.ok(&format!("tilecount count {problem}")), "2\n");
    for command in ["show", "solve"] {
        let tiles = &shell.json(&format!("tilecount {command} {problem} --json"))["tiles"];
        assert_eq!(
            [&tiles[0]["placed"], &tiles[1]["placed"]].map(|it| it.as_bool()),
            [None, Some(true)]
        );
    }
    assert_eq!(shell.ok("tilecount board 2x3 --place L3@0,1"), ".#.\n.##\n");
    let sweep = "tilecount sweep '2x{n}' --tiles domino --format data -p n=3..9 --place";
    assert_eq!(
        shell.ok(&format!("{sweep} '##@0,0'")),
        "1, 2, 3, 5, 8, 13, 21\n"
    );
    assert_eq!(
        shell.ok(&format!("{sweep} '#/#@0,{{n-1}}'")),
        "2, 3, 5, 8, 13, 21, 34\n"
    );
}

#[test]
fn other_options_know_a_piece_by_its_own_name() {
    let shell = Shell::new();
    shell.write("box", "T:\n##\n#\n\nL3:\n####\n");
    let count = |options: String| {
        shell.ok(&format!(
            "tilecount count 4x4 --pieces box --pack {options}"
        ))
    };
    for option in ["--place '{}@1,0'", "--sum '{}'", "--weight '{}=3'"] {
        for (name, drawing) in [("T", "##/#."), ("L3", "####")] {
            let [by_name, drawn] = [name, drawing].map(|it| count(option.replace("{}", it)));
            assert_eq!(by_name, drawn, "{option} {name}");
        }
    }
    let too_large = "tilecount solve 2x4 --pieces box --place L3@0,0";
    shell.refuses(too_large, 0, &["leaving out what is placed"]);
}

#[test]
fn many_tilings_are_numbered_on_from_page_to_page() {
    let shell = Shell::new();
    let run = shell.run("tilecount show 4x6 --tiles domino --all -o all.svg");
    assert!(run.err.contains("3 pages"), "{run:?}");
    let pages = ["all.svg", "all-2.svg", "all-3.svg"].map(|name| shell.text(name));
    let numbers = pages.iter().flat_map(|page| labels(page));
    assert!(numbers.eq((1..=281).map(|number| number.to_string())));

    let shorter = shell.run("tilecount show 4x6 --tiles domino -o all.svg");
    assert!(shorter.err.contains("all-2.svg is no page"), "{shorter:?}");

    shell.write("input-2.svg", "##\n");
    let over_input = "tilecount show 4x6 --tile-file input-2.svg --all -o input.svg";
    shell.refuses(over_input, 2, &["input-2.svg", "an input"]);
    let too_many = "tilecount solve 8x8 --tiles domino --number 1000000 -o many.svg";
    shell.refuses(too_many, 3, &["at most"]);
}

#[test]
fn a_label_stays_text() {
    let shell = Shell::new();
    shell.write("pieces", "<a&b>:\n####\n\nlong:\n##\n\n");
    shell.ok("tilecount solve 1x6 --pieces pieces -o labels.svg");
    let svg = shell.text("labels.svg");
    assert_eq!(
        BTreeSet::from_iter(labels(&svg)),
        ["&lt;a&amp;b&gt;", "long"].into()
    );
}

#[test]
fn the_outside_holes_and_placed_pieces_all_look_different() {
    const WHITE: [u8; 3] = [255; 3];
    let shell = Shell::new();
    let board = "3x4 --remove 0,0 --remove 1,2";
    shell.ok(&format!(
        "tilecount solve {board} --tiles 1x1,1x2:1 --place 1x1@2,0 --place 1x2@2,2 -o a.png"
    ));
    let cells = colours_of_cells(&shell, "a.png");
    let at = |row: usize, col: usize| cells[row + 1][col + 1];
    assert_eq!([cells[0][2], cells[2][0], at(0, 0)], [WHITE; 3]);
    let (hole, placed, found) = (at(1, 2), at(2, 0), at(0, 1));
    let looks = [WHITE, hole, placed, found];
    for (index, one) in looks.iter().enumerate() {
        for other in &looks[..index] {
            let apart: u32 = (0..3).map(|it| one[it].abs_diff(other[it]) as u32).sum();
            assert!(apart >= 100, "{one:?} is like {other:?}");
        }
    }
    assert_ne!(at(0, 1), at(0, 2), "copies that touch");
    assert_eq!(at(0, 1), at(0, 3));
}

#[test]
fn a_piece_that_wraps_is_open_at_the_seam() {
    let shell = Shell::new();
    let outlines_crossed = |col: usize| {
        let ring = "1x4 --wrap cylinder --tiles domino";
        shell.ok(&format!(
            "tilecount solve {ring} --place '##@0,{col}' -o a.png"
        ));
        let (pixels, width) = pixels(&shell, "a.png");
        let middle = pixels.chunks(width).nth(60).unwrap();
        let runs = middle.chunk_by(|a, b| a == b);
        runs.filter(|run| run[0].iter().all(|&channel| channel < 60))
            .count()
    };
    assert_eq!([0, 3].map(outlines_crossed), [3, 2]);
}

#[test]
fn only_a_page_as_it_was_written_is_replaced() {
    for kind in ["svg", "png"] {
        let shell = Shell::new();
        let show = format!("tilecount show 4x6 --tiles domino -o fig.{kind}");
        let page = format!("fig-2.{kind}");
        let list_twice = format!("{show} --all && {show} --all");
        shell.ok(&list_twice);
        let mut retouched = shell.read(&page);
        retouched[60] ^= 1;
        shell.ok(&format!(
            "tilecount show 2x2 --tiles domino -o named.{kind}"
        ));
        for precious in [
            b"mine\n".into(),
            retouched,
            shell.read(&format!("named.{kind}")),
        ] {
            shell.write(&page, &precious);
            for how_many in ["--all", "--number 150"] {
                shell.refuses(&format!("{show} {how_many}"), 2, &[&page]);
                assert_eq!(shell.read(&page), precious);
            }
        }
    }
}

#[test]
fn a_further_page_is_a_whole_picture() {
    let shell = Shell::new();
    shell.ok("tilecount show 4x6 --tiles domino --all -o fig.png");
    let file = std::io::Cursor::new(shell.read("fig-2.png"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    reader.finish().unwrap();
    assert_eq!(
        reader.info().uncompressed_latin1_text[0].keyword,
        "tilecount page"
    );
}

#[test]
fn each_piece_of_a_box_keeps_its_owners_letter() {
    let shell = Shell::new();
    shell.write("box", "AAA\nBBB\nCC\nDD\n");
    for command in ["solve", "show"] {
        let tiling = format!("tilecount {command} 2x5 --pieces box --seed 3");
        let mut letters: Vec<_> = shell.ok(&tiling).replace('\n', "").chars().collect();
        letters.sort_unstable();
        assert_eq!(String::from_iter(letters), "AAABBBCCDD", "{command}");
    }
    let placed = "tilecount solve 2x5 --pieces box --place B@0,0 --place C@1,3";
    assert_eq!(shell.ok(placed), "BBBDD\nAAACC\n");
    let tiles = shell.json(&format!("{placed} --json"))["tiles"].take();
    let names = tiles.as_array().unwrap().iter().map(|tile| &tile["name"]);
    assert!(names.eq(["B", "D", "A", "C"]));

    // No other tile takes the letter of a piece that is left in the box.
    let others = shell.ok("tilecount solve 2x2 --pieces box:0 --tiles 1x1");
    assert_eq!(others, "EF\nGH\n");
}
