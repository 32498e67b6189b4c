//! Rules, packings and weights on the command line.

use crate::shell::Shell;

#[test]
fn published_sequences_take_one_command() {
    for (source, arguments, terms) in [
        (
            "A226554",
            "{n}x{n} --squares all --sum total -p n=0..5",
            "0, 1, 5, 34, 386, 6940",
        ),
        (
            "A226936",
            "{n}x{n} --squares all --sum {k}x{k} -p n=1..3 -p k=1..{n}",
            "1, 4, 1, 29, 4, 1",
        ),
        (
            "A256535",
            "{n}x{n} --tiles T4 --pack --most --value k -p n=1..7",
            "0, 0, 1, 4, 5, 8, 11",
        ),
        (
            "A253265",
            "2x{n} --tiles monomino,domino --weight total=3,monomino=2 -p n=0..5",
            "1, 7, 82, 877, 9565, 103960",
        ),
        (
            "A180970",
            "3x{n} --tiles monomino,domino --rule tatami -p n=0..7",
            "1, 3, 13, 22, 44, 90, 196, 406",
        ),
        (
            "A124997",
            "{2n}x{2n} --tiles domino --rule fault-free -p n=1..5",
            "0, 0, 0, 25506, 1759280998",
        ),
        (
            "A287595",
            "{n}x{n} --tiles domino --rule maximal -p n=0..6",
            "1, 1, 2, 22, 400, 22228, 3136370",
        ),
    ] {
        let data = Shell::new().ok(&format!("tilecount sweep {arguments} --format data"));
        assert_eq!(data, format!("{terms}\n"), "{source}");
    }
}

#[test]
fn what_cannot_be_combined_is_refused_by_both_names() {
    for (options, words) in [
        (
            "--rule fault-free --wrap torus",
            ["--rule fault-free", "--wrap"],
        ),
        ("--rule fault-free --pack", ["--rule fault-free", "--pack"]),
        (
            "--rule maximal --rule tatami",
            ["--rule maximal", "--rule tatami"],
        ),
        (
            "--rule tatami --lattice cube",
            ["--rule tatami", "--lattice cube"],
        ),
        ("--rule maximal --tiles L3:2", ["--rule maximal", "supply"]),
        (
            "--rule maximal --weight domino=0",
            ["--rule maximal", "--weight"],
        ),
        ("--fewest --most", ["--fewest", "--most"]),
        ("--sum total --by total", ["--sum", "--by"]),
        ("--sum total --most", ["--sum", "--most"]),
        (
            "--sum total --engine recurrence",
            ["--sum", "--engine recurrence"],
        ),
        ("--sum L3", ["--sum", "L3"]),
        ("--weight L3=2", ["--weight", "L3"]),
        ("--weight domino=1.5", ["domino", "'1.5'"]),
        ("--weight domino=-1", ["domino", "'-1'"]),
        ("--weight domino", ["--weight", "TILE=N"]),
        ("--rule tatmi", ["'tatmi'", "tatami"]),
    ] {
        let command = format!("tilecount count 4x4 --tiles domino {options}");
        Shell::new().refuses(&command, 2, &words);
    }
}

#[test]
fn stored_work_is_not_taken_for_that_of_other_rules() {
    let shell = Shell::new();
    let count = "tilecount count 6x6 --tiles domino --checkpoint saved";
    let sweep = "tilecount sweep {n}x6 --tiles domino -p n=1..4 -o saved.csv --resume";
    shell.ok(count);
    shell.ok(sweep);
    for option in [
        "--pack",
        "--rule tatami",
        "--weight domino=2",
        "--most",
        "--sum total",
    ] {
        shell.refuses(&format!("{count} {option}"), 2, &["another"]);
        shell.refuses(&format!("{sweep} {option}"), 2, &["another sweep"]);
    }
}

#[test]
fn a_sweep_may_vary_a_rule_and_a_weight() {
    let sweep = "tilecount sweep 3x4 --tiles domino --rule {rule} --weight domino={w} \
                 -p rule=tatami,fault-free-rows -p w=0..2 --format data";
    assert_eq!(Shell::new().ok(sweep), "0, 4, 256, 0, 2, 128\n");
}

#[test]
fn a_packing_is_drawn_with_its_empty_cells_blank() {
    let shell = Shell::new();
    let all = shell.ok("tilecount show 1x3 --tiles domino --pack --all");
    assert_eq!(all, "...\n\n.AA\n\nAA.\n");
    let hexagons = "tilecount show 1x2 --lattice hex --tiles dihex:0 --pack";
    assert_eq!(shell.ok(hexagons).trim_end(), ". .");
    let empty = shell.json("tilecount show 1x1 --tiles domino --rule maximal --json");
    assert_eq!(empty["tiles"].as_array().unwrap().len(), 0);
}

#[test]
fn huge_weights_take_one_scan_and_give_no_false_growth() {
    let shell = Shell::new();
    let count = shell.json("tilecount count 20x8 --squares 1..3 --weight total=1000000000 --json");
    assert_eq!(count["engine"], "memo");
    let tiles = "--tiles 2x1 --orient fixed --weight total=18446744073709551615";
    shell.refuses(
        &format!("tilecount recurrence --cols 17 {tiles}"),
        3,
        &["10^308"],
    );
    let count = format!("tilecount count 4x17 {tiles}");
    assert_eq!(
        shell.ok(&format!("{count} --engine recurrence")),
        shell.ok(&count)
    );
}
