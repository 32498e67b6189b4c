//! `sweep`: its formats, its refusals, and resuming its files.

use crate::shell::{Shell, results};

const SWEEP: &str = "tilecount sweep '{r}x{c}' --squares 1,2 -p r=1..3 -p c=2,3";

#[test]
fn rows_come_in_parameter_order_in_every_format() {
    let shell = Shell::new();
    let rows = [
        "r,c,count,status",
        "1,2,1,ok",
        "1,3,1,ok",
        "2,2,2,ok",
        "2,3,3,ok",
        "3,2,3,ok",
        "3,3,5,ok",
    ];
    assert_eq!(results(&shell.ok(SWEEP)), rows);
    assert_eq!(
        shell.ok(&format!("{SWEEP} --format table")),
        "r\\c  2  3\n1    1  1\n2    2  3\n3    3  5\n"
    );
    let last = shell.json(&format!("{SWEEP} --format jsonl | tail -n 1"));
    assert_eq!(last["r"], 3);
    assert_eq!(last["count"], "5");
    assert_eq!(last["status"], "ok");
    let bfile = shell.ok("tilecount sweep '{2n}x{n+1}' --tiles domino -p n=0..3 --format bfile");
    assert_eq!(bfile, "0 1\n1 2\n2 11\n3 281\n");
}

#[test]
fn lengths_that_share_a_scan_match_single_counts() {
    let shell = Shell::new();
    for question in [
        "9 --squares all",
        "6 --tiles L3,domino --mod 1000",
        "5 --tiles domino --wrap cylinder",
    ] {
        let singly = shell.ok(&format!(
            "for n in $(seq 0 24); do echo $n $(tilecount count ${{n}}x{question}); done"
        ));
        let swept = shell.ok(&format!(
            "tilecount sweep {{n}}x{question} -p n=0..24 --format bfile"
        ));
        assert_eq!(swept, singly);
    }
}

#[test]
fn a_bad_sweep_is_refused_before_any_work() {
    for (parameters, code, word) in [
        ("-p m=1..3", 2, "{n}"),
        ("-p n=1..3 -p spare=1", 2, "spare"),
        ("-p n=3..1", 2, "3..1"),
        ("-p n=1,two", 2, "two"),
        ("-p n=1 -p count=1", 2, "count"),
        ("-p n=1..99999999999", 3, "at most"),
        ("-p n=1..3 --by total --format bfile", 2, "--by"),
    ] {
        Shell::new().refuses(
            &format!("tilecount sweep '{{n}}x2' --squares 1 {parameters}"),
            code,
            &[word],
        );
    }
}

#[test]
fn a_case_past_a_limit_gets_its_status_and_the_sweep_goes_on() {
    let run = Shell::new().run("tilecount sweep '{n}x{n}' --squares 1,2 -p n=100,3 --memory 64MiB");
    assert_eq!(run.code, Some(3));
    assert_eq!(
        results(&run.out),
        ["n,count,status", "100,,memory", "3,5,ok"]
    );
}

#[test]
fn resuming_a_file_cut_anywhere_keeps_its_finished_rows() {
    let shell = Shell::new();
    for (options, step) in [("", 3), ("--format jsonl", 13), ("--by total", 7)] {
        let sweep = format!("{SWEEP} {options} -o rows");
        shell.ok(&format!("{sweep} --force"));
        let whole = shell.text("rows");
        for cut in (0..=whole.len()).step_by(step) {
            shell.write("rows", &whole[..cut]);
            shell.ok(&format!("{sweep} --resume"));
            let resumed = shell.text("rows");
            assert_eq!(results(&resumed), results(&whole), "cut at {cut}");
            // The rows of the last case of --by may be incomplete, so that case is counted again.
            let kept = if options == "--by total" {
                0
            } else {
                whole[..cut].rfind('\n').unwrap_or(0)
            };
            assert_eq!(resumed[..kept], whole[..kept]);
        }
    }
}

#[test]
fn a_result_file_is_replaced_only_by_force() {
    let shell = Shell::new();
    shell.ok(&format!("{SWEEP} -o rows.csv"));
    let first = shell.read("rows.csv");
    let other = SWEEP.replace("1,2", "1,3");
    shell.refuses(&format!("{SWEEP} -o rows.csv"), 2, &["rows.csv", "--force"]);
    shell.refuses(
        &format!("{other} -o rows.csv --resume"),
        2,
        &["rows.csv", "another sweep"],
    );
    assert_eq!(shell.read("rows.csv"), first);
    shell.ok(&format!("{other} -o rows.csv --force"));
    assert_eq!(results(&shell.text("rows.csv"))[6], "3,3,2,ok");
}

#[test]
fn values_stay_text_in_a_spreadsheet_and_in_a_plot() {
    let shell = Shell::new();
    for name in ["=1+1", "<b>"] {
        shell.write(name, "...\n...\n");
    }
    let sweep = "tilecount sweep '{f}' --squares '1,{s}' -p s=2,3 -p 'f==1+1,<b>' \
                 -o rows.csv --resume --plot plot.svg";
    // The second time, the values are read back from the file.
    for _ in 0..2 {
        shell.ok(sweep);
        assert_eq!(
            results(&shell.text("rows.csv"))[1..],
            ["2,'=1+1,3,ok", "2,<b>,3,ok", "3,'=1+1,1,ok", "3,<b>,1,ok"]
        );
        let plot = shell.text("plot.svg");
        assert!(plot.contains("&lt;b&gt;"));
        assert!(!plot.contains("<b>"));
    }
}
