//! Knuth's format: reading it, counting and solving it, and writing a problem in it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tilecount::{By, Engine, ErrorKind, ExactCover, Options, Problem, Rule, UBig, Weight, Wrap};

use crate::cases::{plain, problem, seeded, varied, with};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tree, Engine::Backtrack];

fn read(text: &str) -> ExactCover {
    ExactCover::read(text.as_bytes()).unwrap().value
}

fn queens(side: usize) -> ExactCover {
    let names = |letter, count| {
        (0..count)
            .map(|it| format!("{letter}{it} "))
            .collect::<String>()
    };
    let lines = [('r', side), ('c', side), ('a', 2 * side), ('b', 2 * side)];
    let [rows, cols, rising, falling] = lines.map(|(letter, count)| names(letter, count));
    let mut text = format!("{rows}{cols}| {rising}{falling}\n");
    for (row, col) in crate::cases::all_cells(side, side) {
        text += &format!("r{row} c{col} a{} b{}\n", row + col, side + row - col);
    }
    read(&text)
}

/// The counts are those of A000170.
#[test]
fn queens_are_counted_and_listed() {
    for (side, expected) in (1..).zip([1_usize, 0, 0, 2, 10, 4, 40, 92]) {
        let cover = queens(side);
        for engine in ENGINES {
            let mut options = with(engine);
            options.verify = true;
            assert_eq!(
                cover.count_with(&options).unwrap().count,
                expected.into(),
                "{engine}"
            );
        }
        let solutions = cover.solutions(&Options::default()).unwrap();
        let solutions: Vec<_> = solutions.map(Result::unwrap).collect();
        assert_eq!(solutions.len(), expected);
        assert_eq!(solutions.iter().collect::<BTreeSet<_>>().len(), expected);
        for solution in solutions {
            let items: BTreeSet<_> = solution.iter().flat_map(|&it| cover.option(it)).collect();
            assert_eq!(items.len(), 4 * side);
        }
    }
}

fn check_round_trip(problem: &Problem) -> Result<(), TestCaseError> {
    let cover = match problem.exact_cover(&Options::default()) {
        Ok(cover) => read(&cover.to_string()),
        Err(error) => {
            prop_assert!(error.to_string().contains("cannot hold"), "{}", error);
            return Ok(());
        }
    };
    let expected = problem.count_with(&with(Engine::Backtrack)).unwrap().count;
    for engine in ENGINES {
        prop_assert_eq!(
            &cover.count_with(&with(engine)).unwrap().count,
            &expected,
            "{}",
            engine
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_is_written_reads_back_to_the_same_count(case in varied(1..=3, 1..=4), packs: bool) {
        let mut problem = case.problem();
        problem.pack = packs;
        check_round_trip(&problem)?;
    }

    #[test]
    fn tatami_is_written_as_secondary_items(case in plain(2..=4, 2..=4)) {
        let mut problem = case.problem();
        problem.rules.push(Rule::Tatami);
        check_round_trip(&problem)?;
    }
}

#[test]
fn a_long_cover_is_counted_by_a_tree_and_a_small_one_by_search() {
    let mut long = problem("60x6", "domino");
    long.wrap = Wrap::Cylinder;
    let cover = long.exact_cover(&Options::default()).unwrap();
    let outcome = cover.count_with(&Options::default()).unwrap();
    assert_eq!(
        (outcome.count, outcome.engine),
        (long.count().unwrap(), Engine::Tree)
    );
    assert_eq!(
        cover.estimate(&Options::default()).unwrap().engine,
        Engine::Tree
    );
    assert_eq!(
        queens(8).count_with(&Options::default()).unwrap().engine,
        Engine::Backtrack
    );
}

#[test]
fn pieces_are_items_under_their_own_names() {
    let cover = problem("2x3", "L3:1,I3:0..1,1x1").exact_cover(&Options::default());
    let text = cover.unwrap().to_string();
    assert_eq!(text.lines().next(), Some("0,0 0,1 0,2 1,0 1,1 1,2 L3 | I3"));
}

#[test]
fn what_the_format_cannot_hold_is_refused_by_name() {
    type Change = fn(&mut Problem);
    let changes: [(&str, Change); 6] = [
        ("weights", |it| it.weights.push(Weight::new(By::Total, 2))),
        ("fault-free", |it| it.rules.push(Rule::FaultFree)),
        ("maximal", |it| it.rules.push(Rule::Maximal)),
        ("distinct", |it| it.distinct = true),
        ("fewest", |it| it.fewest = true),
        ("supply L3:2", |it| {
            it.tiles = tilecount::TileSet::parse("domino,L3:2").unwrap()
        }),
    ];
    for (cause, change) in changes {
        let mut problem = problem("4x4", "domino");
        change(&mut problem);
        let error = problem.exact_cover(&Options::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    for (text, expected) in [
        ("", "line 1: the items are missing"),
        ("| only a comment\n", "line 1: the items are missing"),
        ("| items\n\na b a\n", "line 3: the item 'a' is named twice"),
        ("a | b | c\n", "line 1: the items have a second '|'"),
        ("a|b c\n", "line 1: the name 'a|b'"),
        ("1:2|a b\n", "multiplicities are not read"),
        (
            "a b\na\nb c\n",
            "line 3: 'c' is none of the items on line 1",
        ),
        ("a b\na b a\n", "line 2: the option has 'a' twice"),
        ("a | x\na x:red\n", "line 2: 'x:red' gives an item a colour"),
        ("a | x\na | x\n", "line 2: an option has no '|'"),
        ("a\n\0\n", "line 2: this is not UTF-8"),
    ] {
        let error = ExactCover::read(text.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let clean = "a b | x\na x\nb\na b\n";
    for saved in [
        "\u{feff}a b | x\r\na x\r\nb\r\na b",
        "  | a comment\n\n\ta\tb  |  x \n a x\n\n|another\nb\na b\n\n",
    ] {
        assert_eq!(read(saved).to_string(), clean);
    }
    let with_idle_option = ExactCover::read(format!("{clean}x\n").as_bytes()).unwrap();
    assert!(with_idle_option.notes[0].starts_with("line 5: an option with no primary item"));
    assert_eq!(with_idle_option.value.count().unwrap(), UBig::from(2_u8));
}
