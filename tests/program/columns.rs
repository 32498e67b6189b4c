//! `--by` given several times, and `--by each`.

use serde_json::json;

use crate::shell::{Shell, in_project, results};

const COUNT: &str = "tilecount count 4x5 --squares all --by 2x2 --by 3x3";
const SWEEP: &str = "tilecount sweep '{n}x{n}' --squares all --by each -p n=0..3";

#[test]
fn json_names_the_columns_and_shards_merge_into_it() {
    let shell = Shell::new();
    let answer = shell.json(&format!("{COUNT} --most --json"));
    assert_eq!(answer["columns"], json!(["2x2", "3x3"]));
    assert_eq!(answer["by"], json!([[4, 0, "9"]]));

    shell.ok(&format!("for i in 0 1; do {COUNT} --shard $i/2 > $i; done"));
    assert_eq!(shell.ok("tilecount merge 0 1"), shell.ok(COUNT));
    assert_eq!(
        shell.json("tilecount merge 0 1 --json")["columns"],
        answer["columns"]
    );
}

#[test]
fn a_sweep_has_the_numbers_of_a_line_as_its_k() {
    let shell = Shell::new();
    let expected = [
        "n,k,count,status",
        "0,,1,ok",
        "1,1,1,ok",
        "2,0 1,1,ok",
        "2,4 0,1,ok",
        "3,0 0 1,1,ok",
        "3,5 1 0,4,ok",
        "3,9 0 0,1,ok",
    ];
    assert_eq!(results(&shell.ok(SWEEP)), expected);
    for format in ["csv", "jsonl"] {
        let sweep = format!("{SWEEP} --format {format}");
        shell.ok(&format!("for i in 0 1; do {sweep} --shard $i/2 > $i; done"));
        assert_eq!(
            results(&shell.ok("tilecount merge 0 1 --format csv")),
            expected
        );
    }
    shell.refuses("tilecount merge 0 1 --format data", 2, &["several columns"]);

    let resume = format!("{SWEEP} | head -n 7 > rows; cp rows part; {SWEEP} -o rows --resume");
    shell.ok(&resume);
    assert_eq!(results(&shell.text("rows")), expected);
    let first_lines = |name| shell.ok(&format!("head -n 5 {name}"));
    assert_eq!(first_lines("rows"), first_lines("part"));
}

#[test]
fn every_column_is_part_of_a_sweeps_fingerprint() {
    let shell = Shell::new();
    let sweep = "tilecount sweep '{n}x4' --squares 1..3 -p n=3,4 --fingerprint --by 2x2";
    let [one, two, other] =
        ["", "--by 3x3", "--by 1x1"].map(|by| shell.ok(&format!("{sweep} {by}")));
    assert!(one != two && two != other);
}

#[test]
fn stored_files_with_columns_still_open() {
    let shell = Shell::new();
    let samples = in_project("tests/data/columns");
    shell.ok(&format!("cp '{}'/* .", samples.display()));
    assert_eq!(shell.ok("tilecount merge count.shard"), shell.ok(COUNT));
    assert_eq!(
        results(&shell.ok("tilecount merge sweep.csv")),
        results(&shell.ok(SWEEP))
    );
    let count = "tilecount count 40x3 --squares 1..3 --by each";
    let resumed = shell.ok(&format!("{count} --checkpoint memo.checkpoint"));
    assert_eq!(resumed, shell.ok(count));
}

#[test]
fn what_needs_one_k_is_refused() {
    let shell = Shell::new();
    let count = "tilecount count 4x4 --squares 1,2";
    for (command, cause) in [
        (format!("{count} --sum each"), "--sum takes a tile"),
        (format!("{count} --weight each=2"), "--weight takes a tile"),
        (
            format!("{count} --by 2x2 --by L3"),
            "names none of the tiles",
        ),
        (format!("{SWEEP} --format bfile"), "several columns"),
        (
            format!("{SWEEP} --fewest --format data --value k"),
            "several columns",
        ),
    ] {
        shell.refuses(&command, 2, &[cause]);
    }
}
