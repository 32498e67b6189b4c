//! Ranges with steps and families with ranges; and the places and notes of a sweep over a range.

use crate::shell::Shell;

#[test]
fn a_block_may_have_steps() {
    let shell = Shell::new();
    let board = "tilecount board 3x6 --remove 0..2..2,1..6..2 --optional 1,0..5..4";
    assert_eq!(shell.ok(board), ".#.#.#\n+...+.\n.#.#.#\n");
    let layers = shell.ok("tilecount board 3x1x2 --remove 0..2..2,0,1");
    assert_eq!(layers, ".#\n--\n..\n--\n.#\n");
    shell.refuses("tilecount board 3x6 --remove 0,0..4..0", 2, &["step"]);
    shell.refuses("tilecount board 3x6 --remove 0,0..6..2", 2, &["outside"]);
}

#[test]
fn a_family_or_a_side_may_have_a_range_with_a_step() {
    let shell = Shell::new();
    for (with_range, listed) in [
        ("1..3-ominoes", "1-ominoes,2-ominoes,trominoes"),
        ("2..5..2-ominoes:1", "2-ominoes:1,tetrominoes:1"),
        ("2..3-hexes", "2-hexes,3-hexes"),
        ("1x2..7..2", "1x2,1x4,1x6"),
        ("--squares 1..6..2", "--squares 1,3,5"),
    ] {
        let pieces = |tiles| shell.ok(&format!("tilecount pieces {tiles}"));
        assert_eq!(pieces(with_range), pieces(listed));
    }
    for (tiles, code, cause) in [
        ("0..2-ominoes", 2, "0 cells"),
        ("3..2-ominoes", 2, "empty"),
        ("1..3..0-ominoes", 2, "step"),
        ("1..99-ominoes", 3, "limit"),
        ("--squares 1..99999999999..2", 3, "limit"),
    ] {
        shell.refuses(&format!("tilecount pieces {tiles}"), code, &[cause]);
    }
    let sweep = "tilecount sweep 2x2 --tiles '1x1,2..{n}-ominoes' -p n=1..4 --format data";
    assert_eq!(shell.ok(sweep), "1, 7, 11, 12\n");
}

#[test]
fn in_a_sweep_a_place_that_does_not_fit_counts_nothing() {
    let shell = Shell::new();
    let sweep = "tilecount sweep 2x3 --tiles domino --place '##@0,{c}' -p c=0..3 --format data";
    let run = shell.run(sweep);
    assert_eq!((run.code, &*run.out), (Some(0), "1, 1, 0, 0\n"));
    assert_eq!(run.err.matches("does not fit").count(), 1);
    assert_eq!(
        shell.ok(&format!("{sweep} --place '#/#@0,0'")),
        "0, 1, 0, 0\n"
    );
    assert_eq!(
        shell.ok(&format!("{sweep} --by total --mod 7")),
        "0, 0, 0, 1, 0, 0, 0, 1, 0, 0\n"
    );
    shell.refuses(
        &format!("{sweep} --place '#@1,2'"),
        2,
        &["none of the tiles"],
    );
    shell.refuses(
        "tilecount count 2x3 --tiles domino --place '##@0,2'",
        2,
        &["does not lie"],
    );
}

#[test]
fn a_note_comes_once_for_a_sweep() {
    let shell = Shell::new();
    let run = shell.run("tilecount sweep 2x4 --tiles 'L4:{k},J4:1' -p k=0..3 --format data");
    assert_eq!(run.out, "0, 2, 0, 0\n");
    assert_eq!(run.err.matches("add up").count(), 1, "{run:?}");
}
