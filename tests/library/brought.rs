//! Files as puzzle owners bring them. Each is read right, or refused with the cause and the remedy.

use std::io::Write;
use std::num::NonZeroUsize;

use tilecount::{
    Board, ErrorKind, Lattice, NamedShape, Problem, ReadAs, Reader, Reading, Result, TileSet,
};

/// Describes some pieces in one line, such as `A=##/#. -=#*2..2`.
fn spell(pieces: Result<Reading<Vec<NamedShape>>>) -> Result<String> {
    let spell = |piece: &NamedShape| {
        let name = piece.name.as_deref().unwrap_or("-");
        let copies = piece.copies.as_ref();
        let copies = copies.map(|it| format!("*{}..{}", it.start(), it.end()));
        format!(
            "{name}={}{}",
            piece.shape.drawing().unwrap(),
            copies.unwrap_or_default()
        )
    };
    Ok(Vec::from_iter(pieces?.value.iter().map(spell)).join(" "))
}

fn drawn(board: Result<Reading<Board>>) -> Result<String> {
    Ok(board?.value.to_string().trim_end().replace('\n', "/"))
}

/// Checks each text against what it should give. `!words` is a refusal with those words.
fn check(read: impl Fn(&[u8]) -> Result<String>, cases: &[(impl AsRef<[u8]>, &str)]) {
    let mut faults = Vec::new();
    for (file, expected) in cases {
        let found = read(file.as_ref()).unwrap_or_else(|error| format!("!{error}"));
        let holds = match expected.strip_prefix('!') {
            Some(words) => found.starts_with('!') && found.contains(words),
            None => found == *expected,
        };
        if !holds {
            let text = String::from_utf8_lossy(file.as_ref());
            faults.push(format!("{text:?} should give {expected}, not {found}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn reading_as(read_as: ReadAs) -> Reader {
    let mut reader = Reader::default();
    reader.read_as = Some(read_as);
    reader
}

#[test]
fn pieces_are_connected_parts_with_their_letters_or_labels() {
    let cases = [
        ("##  @@@\n#\n\n*\n", "-=##/#. -=### -=#"),
        ("AAB\nABB\nCCC\n", "A=##/#. B=.#/## C=###"),
        ("A A B\nA B B\n", "A=##/#. B=.#/##"),
        ("AA BB AA\n", "A=## B=## A=##"),
        ("XX.X\nX..X\n", "-=##/#. -=#/#"),
        ("11\n10\n\n###\n", "-=##/#. -=###"),
        ("XX  OO\n", "X=## O=##"),
        ("11 22\n1   2\n", "1=##/#. 2=##/.#"),
        ("9 9 10\n9 10 10\n", "9=##/#. 10=.#/##"),
        (" 1  1  2\n 1  2  2\n", "1=##/#. 2=.#/##"),
        ("1 1\n2 2\n3 3\n", "1=## 2=## 3=##"),
        ("[[1. 1. 10.]\n [1. 10. 10.]]", "1=##/#. 10=.#/##"),
        ("     1     1\n     1     0\n", "-=##/#."),
        ("1.0 1.0\n1.0 0.0\n", "-=##/#."),
        ("A,A,,B\n,,,B\n", "A=## B=#/#"),
        ("red,red,blue\n,blue,blue\n", "red=## blue=.#/##"),
        ("🟥🟥🟦\n⬜🟦🟦\n", "🟥=## 🟦=.#/##"),
        ("##\n#-\n\n_#\n##\n\n■□\n■■\n", "-=##/#. -=.#/## -=#./##"),
        ("[[1,1],[1,null]]", "-=##/#."),
        ("[[[1, 1]], [[1, 0], [1, 1]]]", "-=## -=#./##"),
        (
            r#"{"board": [[0,0,0]], "pieces": [[[1]], [[1,1]]]}"#,
            "-=# -=##",
        ),
        (
            r#"{"id": 7, "name": "O", "rows": 1, "shape": [[1,1]]}"#,
            "O=##",
        ),
        ("I = [1,1,1]\nD = [1,1]\n", "I=### D=##"),
        (r#"{"L": [[1,0],[1,1]], "D": [[1,1]]}"#, "L=#./## D=##"),
        (r#"{"pieces": [[[1,0],[1,1]], [[1,1]]]}"#, "-=#./## -=##"),
        (
            r#"[{"name": "rod", "count": 2, "color": [9,9,9], "shape": ["XXX"]}]"#,
            "rod=###*2..2",
        ),
        ("0:\n##\n#.\nlong bar:\n\n###\n", "0=##/#. long bar=###"),
        ("a:   b:\n     ##\n##   #\n", "a=## b=##/#."),
        (
            "I3 (1):   L3 (2):\n###       #.\n          ##\n",
            "I3=###*1..1 L3=#./##*2..2",
        ),
        ("2 x bar:\n##\n\nrod x3\n###\n", "bar=##*2..2 rod=###*3..3"),
        ("Pieces:\nAAB\nABB\n", "A=##/#. B=.#/##"),
        ("My puzzle\nAAB\nABB\n", "A=##/#. B=.#/##"),
        ("PENTOMINOES\n\nAAB\nABB\n", "A=##/#. B=.#/##"),
        ("L\nX.\nXX\n", "-=#./##"),
        ("L3\n##\n#.\n", "-=##/#."),
        ("2 2\n1 1\n1 0\n", "-=##/#."),
        ("# #\n#\n\n# # #\n", "-=##/#. -=###"),
    ];
    check(|bytes| spell(Reader::default().pieces(bytes)), &cases);
}

#[test]
fn a_box_with_two_readings_is_refused() {
    let cases = [
        ("#o#\n.#.\n", "!line 1: 'o'"),
        ("#~\n##\n", "!line 1: '~'"),
        ("XX\nXO\n", "!line 2: 'O'"),
        ("[[1,2,1]]", "!one connected piece"),
        ("3 3 3\nNORMAL\nAA\nA\n", "!line "),
        ("PUZZLE\nAAB\nABB\n", "!line 1"),
        ("1\n111\n\n2\n11\n10\n", "!line 1"),
        ("3\n\n11\n10\n\n111\n", "!line 1"),
        ("##  x2\n#.\n", "!line 1"),
        ("count: 2\n##\n", "!line of its own"),
        ("2x3\n1x3\n", "!`TileRequest::lists`"),
        ("11\n10\n1 3\n111\n", "!line 3"),
        ("L3 (2 copies):\n##\n#.\n", "!may be a count"),
        (r#"{"shape": [[1,1]], "n": 2}"#, "!'n'"),
        (r#"{"shape": [[1,1]], "pivot": [1,1]}"#, "!'pivot'"),
        (
            r#"{"L": [[[1,1]], [[1],[1]]], "O": [[[1]]]}"#,
            "!a position",
        ),
        ("bar:\n##  ##\n", "!2 unconnected"),
        (r#"{"I": "XXXX", "L": ["XX", "X."]}"#, "!in one string"),
        (r#"{"count": 2, "a": [[1,1]], "b": [[1]]}"#, "!'count'"),
        (
            r#"{"width": 2, "height": 2, "shape": [1,1,1,1]}"#,
            "!'width'",
        ),
        ("a = [[1,1]] x 3\n", "!'x 3'"),
        ("I\nIII\n\nT\nTTT\n T\n\nO\nOO\nOO\n", "!a name or a cell"),
        ("A,A,Remarks\nB,B,\n", "!line 1"),
        ("bar: ###\n", "!line of its own"),
        ("a: b:\n##\n", "!names 2"),
        ("##\nlast:\n", "!no piece follows"),
        ("\u{1b}[2J:\n##\n", "!control"),
        ("...\n", "!no piece"),
        ("0,1,2\n1,1,0\n", "!numbers the columns"),
        ("10 11\n10 11\n", "!commas"),
        ("1 1\n1\n", "!the size"),
        ("# #\n", "!gaps"),
        ("##\n\n#.\n", "!empty lines"),
    ];
    check(|bytes| spell(Reader::default().pieces(bytes)), &cases);
}

#[test]
fn a_tile_keeps_its_gaps_its_name_and_its_count() {
    let cases = [
        ("#  #", "-=#..#"),
        ("##..#", "-=##..#"),
        ("# #\n# .", "-=##/#."),
        ("corner (0..2):\n##\n#-\n\n###\n", "corner=##/#.*0..2 -=###"),
        ("a:    b:\n#.#   ##\n", "a=#.# b=##"),
        ("# #", "!gaps"),
        ("##  ###\n#\n", "!`Shape::read_pieces`"),
        ("##\n--\n##\n", "!not connected"),
        ("AAB\nABB\n", "!`Shape::read_pieces`"),
        ("##\n\n..\n..\n", "!line 3"),
    ];
    check(|bytes| spell(Reader::default().tiles(bytes)), &cases);
    let tiles = |read_as| move |bytes: &[u8]| spell(reading_as(read_as).tiles(bytes));
    check(
        tiles(ReadAs::Drawing),
        &[("# #", "-=#.#"), ("##  #", "-=##..#")],
    );
    check(tiles(ReadAs::Matrix), &[("# #", "-=##")]);
}

#[test]
fn coordinates_are_read_unless_they_could_be_a_matrix() {
    let square = "[[0,0],[0,1],[1,0],[1,1]]";
    let pieces = [
        ("[(0,0),(0,1),(0,2)]\n[(5,-1),(6,-1)]\n", "-=### -=#/#"),
        (
            r#"{"rod": [[0,0],[0,1],[0,2]], "L": [[0,0],[0,1],[1,0]]}"#,
            "rod=### L=##/#.",
        ),
        ("[[1,1],[1,0]]", "-=##/#."),
        ("x y\n0 0\n0 1\n0 2\n", "-=###"),
        (square, "!coordinates or a matrix"),
        ("[(0,1),(1,0),(1,1)]", "!coordinates or a matrix"),
    ];
    check(|bytes| spell(Reader::default().pieces(bytes)), &pieces);
    let boards = [
        ("[[0,0],[0,1],[0,2],[1,2]]", ".../##."),
        ("x,y\n1,1\n1,2\n1,3\n2,1\n", ".../.##"),
        ("0,0\n0,1\n", "../.#"),
        ("My cells\ncol,row\n0,0\n1.0,0\n2,0\n", "..."),
        ("holes = [(3,3),(3,4),(3,5)]", "!the covered ones"),
        ("3 3\n2 2\n2 3\n1 2\n", "!a size or a cell"),
        ("[[0,0],[0,5]]", "!not connected"),
        ("[[0,0],[500000000,0]]", "!past the limit"),
        (square, "!coordinates or a matrix"),
    ];
    check(|bytes| drawn(Reader::default().board(bytes)), &boards);
    let board = |read_as| move |bytes: &[u8]| drawn(reading_as(read_as).board(bytes));
    let sure = [
        (square, "../.."),
        ("[[0,0],[0,2]]", ".#."),
        ("[[0,0],[0,0]]", "!twice"),
        ("# my cells\n0,0\n0,1\n1,0\n", "../.#"),
        ("[[0,0,0],[0,0,2]]", "!layers"),
    ];
    check(board(ReadAs::Coordinates), &sure);
    check(board(ReadAs::Matrix), &[(square, "../.#/#./##")]);
    let mixed = [("0,0\n0,1\n\n##\n", "!line 4"), ("XO\nXX\n", "!'O'")];
    check(
        |bytes| spell(reading_as(ReadAs::Coordinates).pieces(bytes)),
        &mixed,
    );
    let solids = [
        (
            "[[[0,0,0],[1,0,0],[2,0,0]], [[0,0,0],[0,0,1]]]",
            "-=#//#//# -=##",
        ),
        ("[[[[1,1]],[[1,0]]], [[[1]]]]", "-=##//#. -=#"),
        ("[[[1,1]],[[1,0]]]", "!a layer or another tile"),
    ];
    check(
        |bytes| spell(Reader::on(Lattice::Cube).pieces(bytes)),
        &solids,
    );
}

#[test]
fn the_coordinates_of_balls_are_those_of_their_drawing() {
    let cases = [
        ("[(0,0), (0,1), (0,2), (1,0)]", "-=###/#.."),
        ("[(0,0,0), (1,1,-1), (1,0,0)]", "-=.#/..//.#/#."),
        ("[(0,0,0), (1,1,0), (2,0,0)]", "!centres"),
    ];
    let mut reader = reading_as(ReadAs::Coordinates);
    reader.lattice = Lattice::Ball;
    check(|bytes| spell(reader.pieces(bytes)), &cases);
}

#[test]
fn the_letters_on_a_board_are_pieces_that_lie_there() {
    let places = |tiles: TileSet| {
        move |bytes: &[u8]| {
            let start = Reader::on(tiles.lattice())
                .start_position(bytes, &tiles)?
                .value;
            let places = Vec::from_iter(start.places().iter().map(ToString::to_string));
            Ok(format!("{} {}", start.board.free_cells(), places.join(" ")))
        }
    };
    let own_box = |lattice, text: &str| {
        let mut tiles = TileSet::on(lattice);
        for piece in Reader::on(lattice).pieces(text.as_bytes()).unwrap().value {
            tiles.add_named(piece, 1..=1);
        }
        tiles
    };
    let cases = [
        (".A..\nAA..\n", "8 .#/##@0,0"),
        ("BBXX\n..X.\n", "8 1x2@0,0 ##/#.@0,2"),
        ("XX.X\nX...\n", "!line 1: 'X'"),
        ("BBXX\n....\n", "6 1x2@0,0"),
        ("A,A,.\nA,#,+\n", "5 ##/#.@0,0"),
        ("AAA.\n....\n", "!line 1: 'A' does not have the shape"),
        ("....\nQQ..\n", "!line 2: 'Q'"),
    ];
    check(
        places(own_box(Lattice::Square, "AA BB XX\nA     X\n")),
        &cases,
    );
    let mut dashes = Reader::default();
    dashes.free = Some("-".into());
    let start = dashes.start_position(b"AA-o\nA--X\n", &own_box(Lattice::Square, "AA BB\nA\n"));
    let start = start.unwrap().value;
    assert_eq!((start.board.free_cells(), start.places().len()), (6, 1));
    let numbers = [("11..\n1...\n", "8 ##/#.@0,0"), ("1100\n1000\n", "5 ")];
    check(places(own_box(Lattice::Square, "11 22\n1\n")), &numbers);
    let hexagons = [("    . A\n   . A .\n", "5 .#/#.@0,2")];
    check(places(own_box(Lattice::Hex, "A A   B\n")), &hexagons);
    let pentominoes = [
        ("PP.\nPP.\nP..\n", "9 ##/##/#.@0,0"),
        (".X.\nXXX\n.X.\n", "9 .#./###/.#.@0,0"),
        ("FF.\nFF.\nF..\n", "!'F' does not have the shape"),
    ];
    check(
        places(TileSet::parse("pentominoes:1").unwrap()),
        &pentominoes,
    );
    let unlimited = [("JJKK..\n......\n", "!line 1: 'J'")];
    check(places(TileSet::parse("domino").unwrap()), &unlimited);
}

#[test]
fn a_table_of_words_has_a_cell_for_each() {
    let read = |bytes: &[u8]| {
        let board = reading_as(ReadAs::Words).board(bytes)?.value;
        let ((_, row, col), last) = board.words().last().unwrap();
        Ok(format!(
            "{} {last}@{row},{col}",
            board.to_string().trim_end().replace('\n', "/")
        ))
    };
    let cases = [
        ("Jan Feb\n  1   2   3\n          4\n", "..#/.../##. 4@2,2"),
        ("Jan Feb\n1 2 3\n10 11 12\n", "..#/.../... 12@2,2"),
        (
            "My calendar\n\nJan,Feb,\n1,X,+\n,,\"3 rd\"\n",
            "..#/.#+/##. 3 rd@2,2",
        ),
        (r#"[["Jan","Feb",null],[1,2,3]]"#, "..#/... 3@1,2"),
        ("Jan Feb Mar\n1 2 3\n4        5\n", "!line 3: '5'"),
        ("Calendar\nJan Feb Mar\n", "!may be a title"),
        ("Jan .\n", "!'.' is no word"),
        (r#"[["EU","NA",""],["1","2","3"]]"#, "..#/... 3@1,2"),
        ("A Puzzle A Day\na b c d e\n", "!may be a title"),
        ("0,0,1\n0,0,0\n", "!line 1: '0'"),
        ("Jan,Feb\n1,-1\n", "!line 2: '-1'"),
    ];
    check(read, &cases);
}

/// Draws a PNG with so many pixels to the side of a cell.
fn picture(drawing: &str, side: usize) -> Vec<u8> {
    let colour = |mark| match mark {
        '#' => [0, 0, 0],
        'r' => [220, 0, 0],
        's' => [224, 4, 0],
        'y' => [255, 230, 0],
        'g' => [200; 3],
        _ => [255; 3],
    };
    let mut pixels = Vec::new();
    for line in drawing.split('/') {
        let row = Vec::from_iter(line.chars().flat_map(|mark| colour(mark).repeat(side)));
        pixels.extend(row.repeat(side));
    }
    let rows = side * drawing.split('/').count();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, (pixels.len() / 3 / rows) as u32, rows as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    bytes
}

#[test]
fn a_picture_of_blocks_needs_their_size_and_each_colour_is_a_piece() {
    let ruled = ["....#....", "#########"];
    let ruled = [0, 0, 0, 0, 1, 0, 0, 0, 0].map(|row| ruled[row]).join("/");
    let boards = [
        (picture("..#/...", 1), "..#/..."),
        (picture("../..", 2), "..../..../..../...."),
        (picture("..#/...", 10), "!blocks of 10x10 pixels"),
        (picture(&ruled, 1), "!ruled"),
        (
            picture(&ruled.replace('#', "g").replacen('.', "#", 1), 1),
            "!ruled",
        ),
        (picture("..g/...", 1), "!`threshold` 228"),
    ];
    check(|bytes| drawn(Reader::default().board(bytes)), &boards);
    let pieces = [
        (picture("rry./ryy#", 1), "-=##/#. -=.#/## -=#"),
        (picture("rry./ryy#", 3), "!blocks of 3x3"),
        (picture("rs.", 1), "!too like"),
        (picture("rg.", 1), "!#c8c8c8"),
        (picture("ryy", 1), "!background"),
    ];
    check(|bytes| spell(Reader::default().pieces(bytes)), &pieces);

    let mut reader = Reader::default();
    reader.cell = NonZeroUsize::new(10);
    let boards = [
        (picture("..#/...", 10), "..#/..."),
        (picture("..#/...", 7), "!divide"),
    ];
    check(|bytes| drawn(reader.board(bytes)), &boards);
    check(
        |bytes| spell(reader.pieces(bytes)),
        &[(picture("rry.", 10), "-=## -=#")],
    );
    check(
        |bytes| spell(reader.tiles(bytes)),
        &[(picture("y.y", 10), "-=#.#")],
    );
}

fn packed(xml: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(xml.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// A row of three cells above a row of one and two variable ones, with one or two dominoes.
const PUZZLE: &str = r#"<?xml version="1.0"?>
<puzzle version="2"><gridType type="0"/><colors/>
  <shapes>
    <voxel x="3" y="2" z="1" type="0">####++</voxel>
    <voxel x="1" y="2" z="2" name="rod" type="0">_#_#</voxel>
  </shapes>
  <problems><problem state="0">
    <shapes><shape id="1" min="1" max="2"/></shapes><result id="0"/><bitmap/>
  </problem></problems><comment/>
</puzzle>"#;

#[test]
fn a_puzzle_of_burrtools_is_counted_or_refused_by_name() {
    let count = |number| {
        move |bytes: &[u8]| Ok(Problem::read_burrtools(bytes, number)?.count()?.to_string())
    };
    let with = |old, new| packed(&PUZZLE.replace(old, new));
    let second = r#"<problem><shapes><shape id="1" count="3"/></shapes><result id="0"/></problem></problems>"#;
    let whole = packed(PUZZLE);
    let cases = [
        (whole.clone(), "1"),
        (PUZZLE.into(), "1"),
        (with(r#"max="2""#, r#"max="3""#), "4"),
        (with("_#_#", "_#1_#"), "1"),
        (
            packed(&PUZZLE.replace("#_", "#1_").replace("#+", "#2+")),
            "!colour constraints",
        ),
        (with(r#"Type type="0""#, r#"Type type="2""#), "!spheres"),
        (with(r#"state="0""#, r#"maxHoles="1""#), "!holes"),
        (with("_#_#", "_#_+"), "!variable"),
        (with("_#_#", "_#_"), "!damaged"),
        (with(r#"result id="0""#, r#"result id="9""#), "!no result"),
        (with("</problems>", second), "!`Request::problem`"),
        (whole[..whole.len() - 9].to_vec(), "!damaged"),
    ];
    check(count(None), &cases);
    check(
        count(Some(2)),
        &[(with("</problems>", second), "3"), (whole, "!one problem")],
    );
}

#[test]
fn a_small_puzzle_that_unpacks_to_a_huge_one_is_refused() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    for _ in 0..257 {
        packer.write_all(&[b' '; 1 << 20]).unwrap();
    }
    let error = Problem::read_burrtools(&packer.finish().unwrap(), None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Size);
}
