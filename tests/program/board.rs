//! The command `board`, and the option `--remove`.

use crate::shell::Shell;

#[test]
fn a_board_reads_back_from_its_drawing_and_its_picture() {
    let shell = Shell::new();
    for board in [
        "aztec:3 --remove 2..3,2",
        "staircase:200",
        "2x1 --remove 1,0",
        "1x1",
        "3x3 --remove 0,0..2 --remove 0..2,2",
        "1100x1000 --remove 7,999",
        "0x4",
    ] {
        let drawing = shell.ok(&format!("tilecount board {board} | tee board.txt"));
        shell.ok(&format!("tilecount board {board} -o board.png"));
        for file in ["board.txt", "board.png"] {
            let read_back = shell.ok(&format!("tilecount board {file}"));
            assert!(read_back == drawing, "{board} from {file}");
        }
    }
}

#[test]
fn a_bad_removal_is_refused() {
    let shell = Shell::new();
    for (board, cause) in [
        ("4x4 --remove 4,0", "outside the board"),
        ("4x4 --remove 0,2..4", "outside the board"),
        ("aztec:2 --remove 0,0", "outside the board"),
        ("4x4 --remove 2..1,0", "empty"),
        ("4x4 --remove 1", "ROW,COL"),
        ("4x4 --remove 0,0,1,1", "ROW,COL"),
    ] {
        let count = format!("tilecount count {board} --tiles domino");
        shell.refuses(&count, 2, &["--remove", cause]);
    }
}

#[test]
fn removing_a_covered_cell_of_a_file_gets_one_note() {
    let shell = Shell::new();
    shell.write("board.txt", "##.\n...\n");
    let sweep = "tilecount sweep board.txt --remove '0,{c}' --tiles domino -p c=0..2 --format data";
    let run = shell.run(sweep);
    assert_eq!(run.out, "1, 1, 0\n");
    assert_eq!(run.err.matches("no free cell of board.txt").count(), 1);
}
