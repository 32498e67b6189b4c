//! `growth`.

use serde_json::Value;

use crate::shell::Shell;

#[test]
fn text_has_only_digits_that_the_bounds_of_json_share() {
    let shell = Shell::new();
    let command = "tilecount growth --cols 9 --squares 1,2 --weight 2x2=0.3";
    let found = shell.json(&format!("{command} --json"));
    let text = shell.ok(command);
    let digits = text.split_whitespace().nth(1).unwrap();
    assert!(digits.len() > 12, "{text}");
    for bound in ["lower", "growth", "upper"] {
        let bound = found[bound].as_f64().unwrap();
        assert!(format!("{bound:.20}").starts_with(digits), "{text} {found}");
    }
    let entropy = found["growth"].as_f64().unwrap().ln() / 9.0;
    assert!((found["entropy"].as_f64().unwrap() - entropy).abs() < 1e-15);
}

#[test]
fn each_width_has_a_line_of_json() {
    let lines = Shell::new().ok("tilecount growth --cols 2..5,8 --squares 2 --json");
    let fields = |line| {
        let found: Value = serde_json::from_str(line).unwrap();
        let [cols, period] = ["cols", "period"].map(|key| found[key].as_u64().unwrap());
        (cols, period, found["entropy"].is_null())
    };
    let found: Vec<_> = lines.lines().map(fields).collect();
    let expected = [2, 3, 4, 5, 8].map(|cols| (cols, 2 - cols % 2 * 2, cols % 2 == 1));
    assert_eq!(found, expected);
}

#[test]
fn what_has_no_growth_is_refused() {
    let shell = Shell::new();
    for (arguments, code, words) in [
        ("--cols 0 --squares 1", 2, "has cells"),
        ("--cols 9..4 --squares 1", 2, "--cols"),
        ("--cols wide --squares 1", 2, "--cols"),
        ("--cols 4 --tiles domino:3", 2, "a growth and a limited"),
        ("--cols 4 --tiles bars", 2, "no end"),
        ("--cols 4 --tiles domino --wrap torus", 2, "--wrap"),
        ("--cols 4 --tiles domino --wrap mobius", 2, "--wrap"),
        ("--cols 4 --tiles domino --weight domino=-1", 2, "TILE=X"),
        (
            "--cols 4 --tiles domino --weight domino=1e-999",
            2,
            "TILE=X",
        ),
        ("--cols 4 --tiles domino --weight L3=0.5", 2, "names none"),
        ("--cols 4 --tiles domino --weight domino=1e300", 3, "floats"),
        ("--cols 200 --squares 1,2", 3, "memory"),
        ("--cols 99999999999 --squares 1,2", 3, ""),
        ("--cols 2 --tiles 1x1,1x9999999999", 3, "limit"),
        ("--cols 32 --squares 1,2 --memory 16MiB", 3, "memory"),
        ("--cols 32 --squares 1,2 --timeout 10ms", 3, "10ms"),
    ] {
        shell.refuses(&format!("tilecount growth {arguments}"), code, &[words]);
    }
}
