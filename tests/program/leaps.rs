//! Tiles that keep apart or keep watch, on the command line.

use crate::shell::Shell;

#[test]
fn published_sequences_take_one_command() {
    for (source, options, terms) in [
        ("A006506", "--apart edge", "2, 7, 63, 1234, 55447, 5598861"),
        ("A063443", "--apart king", "2, 5, 35, 314, 6427, 202841"),
        (
            "A141243",
            "--apart knight",
            "2, 16, 94, 1365, 55213, 3368146",
        ),
        (
            "A133515",
            "--dominate edge",
            "1, 11, 291, 28661, 10982565, 16031828359",
        ),
        (
            "A197048",
            "--apart edge --rule maximal",
            "1, 2, 10, 42, 358, 4468",
        ),
    ] {
        let sweep = format!("tilecount sweep {{n}}x{{n}} --tiles monomino {options} -p n=1..6");
        let data = Shell::new().ok(&format!("{sweep} --format data"));
        assert_eq!(data, format!("{terms}\n"), "{source}");
    }
}

#[test]
fn a_sweep_of_balls_gives_what_each_count_does() {
    let question = "--lattice ball --tiles 1-spheres --apart edge";
    for size in ["{n}x1x2", "1x{n}x1", "2x1x{n}"] {
        let shell = Shell::new();
        let count = |n: usize| {
            let size = size.replace("{n}", &n.to_string());
            shell.ok(&format!("tilecount count {size} {question}"))
        };
        let counts: Vec<_> = (1..=5).map(count).collect();
        let data = shell.ok(&format!(
            "tilecount sweep {size} {question} -p n=1..5 --format data"
        ));
        assert_eq!(data.replace(", ", "\n"), counts.concat(), "{size}");
    }
}

#[test]
fn a_leap_over_very_many_rows_is_past_a_limit() {
    let command = "tilecount count 20000x4 --tiles monomino --dominate 1,900";
    Shell::new().refuses(command, 3, &["--dominate 1,900", "2^21"]);
}

#[test]
fn a_leap_with_no_meaning_is_refused() {
    for (options, words) in [
        ("--apart bishop", ["--apart", "'bishop'"]),
        ("--apart 1", ["--apart", "'1'"]),
        ("--dominate 1,99999999999", ["--dominate", "2^31"]),
        ("--dominate 0,0", ["--dominate 0,0", "nowhere"]),
        ("--apart 1,2,3", ["--apart 1,2,3", "--lattice square"]),
        ("--apart edge --rule tatami", ["--rule tatami", "--apart"]),
        (
            "--dominate edge --engine determinant",
            ["--dominate", "--engine"],
        ),
    ] {
        let command = format!("tilecount count 4x4 --tiles domino {options}");
        Shell::new().refuses(&command, 2, &words);
    }
    let on_hexagons = "tilecount count 4x4 --lattice hex --tiles dihex --apart knight";
    Shell::new().refuses(on_hexagons, 2, &["--apart knight", "--lattice hex"]);
}
