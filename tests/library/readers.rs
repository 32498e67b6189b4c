use proptest::prelude::*;
use tilecount::{Bitboard, Board, Contest, ErrorKind, Maze, Options, Shape, Shard, TileSet};

use crate::cases::seeded;

const DRAWING: &str = "..#.\n....\n#...\n";

fn matrix(separator: &str) -> String {
    let digit = |mark| if mark == '.' { "0" } else { "1" };
    DRAWING
        .lines()
        .map(|row| row.chars().map(digit).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

/// The ways that editors and systems save the same text.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

fn png(size: [u32; 2], colour: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[1], size[0]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == png::ColorType::Indexed {
        encoder.set_palette(&[250, 250, 240, 0, 0, 90][..]);
    }
    let mut writer = encoder.write_header().unwrap();
    if pixels.is_empty() {
        writer.write_chunk(png::chunk::IDAT, &[])
    } else {
        writer.write_image_data(pixels)
    }
    .unwrap();
    drop(writer);
    bytes
}

fn board(bytes: &[u8]) -> Board {
    Board::read(bytes, None)
        .unwrap_or_else(|error| panic!("{:?}: {error}", String::from_utf8_lossy(bytes)))
        .value
}

#[test]
fn every_saved_form_is_the_same_board() {
    let mut forms = vec![
        DRAWING.replace('#', "X"),
        DRAWING.replace('#', "x"),
        ". . # .\n. . . .\n# . . .\n".into(),
    ];
    forms.extend(["", " ", "\t", ",", ", ", ";", "\u{a0}"].map(matrix));
    for form in forms {
        let framed = [
            format!("\n\n{form}\n \n"),
            format!("Kitchen floor\n{form}"),
            format!("3 4\n{form}"),
            form.replace('\n', "  \n"),
        ];
        for bytes in framed
            .iter()
            .chain([&form])
            .flat_map(|text| encodings(text))
        {
            assert_eq!(board(&bytes), board(DRAWING.as_bytes()));
        }
    }
    assert_eq!(
        board(format!("Plan,,,\n,,,\n{},,,\n", matrix(",")).as_bytes()),
        board(DRAWING.as_bytes())
    );
}

#[test]
fn every_kind_of_png_is_the_same_board() {
    use png::{BitDepth::*, ColorType::*};
    let pixels = |light: &[u8], dark: &[u8]| -> Vec<u8> {
        DRAWING
            .lines()
            .flat_map(str::chars)
            .flat_map(|mark| if mark == '.' { light } else { dark })
            .copied()
            .collect()
    };
    for (colour, depth, pixels) in [
        (Grayscale, One, vec![0b1101_0000, 0b1111_0000, 0b0111_0000]),
        (Grayscale, Sixteen, pixels(&[240, 0], &[10, 255])),
        (Indexed, Eight, pixels(&[0], &[1])),
        (Rgb, Eight, pixels(&[255, 250, 200], &[90, 0, 0])),
        (Rgba, Eight, pixels(&[0, 0, 0, 0], &[0, 0, 0, 255])),
    ] {
        assert_eq!(
            board(&png([3, 4], colour, depth, &pixels)),
            board(DRAWING.as_bytes()),
            "{colour:?}"
        );
    }
}

#[test]
fn a_tiny_file_that_declares_a_huge_grid_is_refused() {
    let picture = png(
        [70_000, 70_000],
        png::ColorType::Grayscale,
        png::BitDepth::One,
        &[],
    );
    assert_eq!(
        Board::read(&picture, None).unwrap_err().kind(),
        ErrorKind::Size
    );
    for bytes in [
        &picture[..],
        b"type octile\nheight 70000\nwidth 70000\nmap\n",
    ] {
        assert_eq!(Maze::read(bytes, None).unwrap_err().kind(), ErrorKind::Size);
    }
}

#[test]
fn a_faulty_board_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("...\n.?.\n", "line 2", "'?'"),
        ("...\n.*.\n", "line 2", "--free"),
        ("0,0,0\n0,0\n0,0,0\n", "line 2", ""),
        ("0,0,0\n0,,0\n", "line 2", "empty"),
        ("1,2,3\n0,0,0\n", "line 1", "'2'"),
        ("4 3\n...\n...\n", "line 1", ""),
        ("...\n\n...\n", "line 2", ""),
    ] {
        let error = Board::read(text.as_bytes(), None).unwrap_err();
        let message = error.to_string();
        assert!(
            error.kind() == ErrorKind::Input && message.contains(line) && message.contains(cause),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn a_spoilt_matrix_does_not_pass_for_a_drawing() {
    for (text, place) in [
        ("1.0,0.0\n0.0,0.0\n", "line 1: '1.0'"),
        ("1.0e+00 0.0e+00 0.0e+00\n", "line 1: '1.0e+00'"),
        ("# 2017-12-08\n1,0,0\n1,0,1\n", "line 1: '#'"),
        ("1,0,0\n1,nan,1\n", "line 2: 'nan'"),
        ("100\n1o1\n101\n", "line 2: '1o1'"),
    ] {
        for error in [
            Board::read(text.as_bytes(), None).unwrap_err(),
            Maze::read(text.as_bytes(), None).unwrap_err(),
        ] {
            assert!(error.to_string().contains(place), "{error}");
        }
    }
}

#[test]
fn tile_files_mazes_and_contests_are_read_however_they_are_saved() {
    for bytes in encodings("Pieces\n##\n\n\n0,1\n1,1\n") {
        assert_eq!(
            Shape::read_all(&bytes).unwrap().value,
            ["domino".parse().unwrap(), ".#/##".parse().unwrap()]
        );
    }
    for text in [
        "#S#\n# E\n",
        "█S█\n█.E\n",
        "1,S,1\n1,0,E\n",
        "type octile\nheight 2\nwidth 3\nmap\n@.T\n@G.\nnotes\n",
    ] {
        for bytes in encodings(text) {
            assert_eq!(
                format!("{:?}", Maze::read(&bytes, None).unwrap().value.open()),
                ".#./.##",
                "{text:?}"
            );
        }
    }
    for (contest, input, expected) in [
        (Contest::Squares, "3 3\n2\n2\n1\n0 0 1\n0 0 0\n1 0 0\n", "3"),
        (
            Contest::Compose,
            "2 1\n**\n*.\n*\n\n2 2\n**\n\n..\n.*\n1 1\n*\n*\n0 0\n",
            "0 1 0",
        ),
        (
            Contest::Maze,
            "1\nXXXX\nX* X.\nXXXX\n__\n",
            "XXXX X##X. XXXX __",
        ),
    ] {
        for bytes in encodings(input) {
            let mut answer = Vec::new();
            contest
                .solve(&bytes, &Options::default(), &mut answer)
                .unwrap();
            assert_eq!(
                String::from_utf8(answer)
                    .unwrap()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
                expected
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn jumbled_text_gives_a_value_or_a_one_line_error(
        text in "([0-3 ,;.#*XSE_x:/\"é█\u{a0}\t\r\n\n]|0 |1,|\n){0,30}",
    ) {
        let (bytes, options) = (text.as_bytes(), Options::default());
        let mut errors = vec![Board::read(bytes, None).err(), Board::read(bytes, Some(". ")).err()];
        errors.extend([Shape::read_all(bytes).err(), Maze::read(bytes, None).err(), text.parse::<Shard>().err()]);
        errors.extend([Bitboard::read(bytes).err(), TileSet::parse(&text.replace(['\r', '\n'], ",")).err()]);
        let contests = [Contest::Squares, Contest::Compose, Contest::Maze];
        errors.extend(contests.map(|contest| contest.solve(bytes, &options, &mut Vec::new()).err()));
        for error in errors.into_iter().flatten() {
            prop_assert_eq!(error.to_string().lines().count(), 1);
        }
    }
}
