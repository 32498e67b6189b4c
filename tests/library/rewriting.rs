//! Problems that are rewritten as easier ones, against a search, which takes them as they are.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tilecount::{
    Board, By, Cell, Engine, ErrorKind, Options, Orient, Outcome, Problem, Side, TileSet, UBig,
    Wrap,
};

use crate::brute;
use crate::cases::{
    Case, Tile, UNLIMITED, all_cells, moduli, plain, problem, seeded, shape, varied, with,
};

/// The problem as it is, and with each question that may be asked of it.
fn questions(problem: &Problem, counted: &Tile) -> Vec<Problem> {
    let changed = |change: &dyn Fn(&mut Problem)| {
        let mut problem = problem.clone();
        change(&mut problem);
        problem
    };
    vec![
        problem.clone(),
        changed(&|it| it.by = Some(By::Total)),
        changed(&|it| it.by = Some(By::Tile(shape(&counted.cells)))),
        changed(&|it| it.fewest = true),
        changed(&|it| it.distinct = it.wrap == Wrap::Flat),
    ]
}

fn check_against_a_search(case: &Case, modulus: Option<u64>) -> Result<(), TestCaseError> {
    let mut problem = case.problem();
    problem.modulus = modulus;
    for problem in questions(&problem, case.tiles.last().unwrap()) {
        let answer = |engine| {
            let outcome = problem.count_with(&with(engine)).unwrap();
            (outcome.count, outcome.by)
        };
        let expected = answer(Engine::Backtrack);
        for engine in [Engine::Memo, Engine::Split, Engine::Search] {
            prop_assert_eq!(&answer(engine), &expected, "{} on {:?}", engine, problem);
        }
    }
    // Each solution is checked against the problem as it is, before it is given.
    const MOST_SOLUTIONS: usize = 30;
    problem.modulus = None;
    let solutions = problem.solutions(0, &Options::default()).unwrap();
    let found = solutions.take(MOST_SOLUTIONS).map(Result::unwrap).count();
    prop_assert_eq!(
        UBig::from(found),
        problem.count().unwrap().min(MOST_SOLUTIONS.into())
    );
    Ok(())
}

/// The case with these shapes as its tiles, each once. They take the supplies of its old tiles, as
/// far as those go.
fn with_shapes(case: &Case, shapes: impl IntoIterator<Item = Vec<Cell>>) -> Case {
    let mut supplies = case.tiles.iter().map(|tile| tile.supply.clone());
    let mut seen = BTreeSet::new();
    let mut tiles = Vec::new();
    for cells in shapes {
        let is_new = seen.insert(brute::images(&cells, case.orient));
        if is_new {
            let supply = supplies.next().unwrap_or(UNLIMITED);
            tiles.push(Tile { cells, supply });
        }
    }
    Case {
        tiles,
        ..case.clone()
    }
}

/// Each length of the case's rectangle from one call, against a search of that length alone.
fn check_each_length(case: &Case) -> Result<(), TestCaseError> {
    let mut longest = case.problem();
    longest.board = Board::rectangle(case.rows as u64, case.cols as u64);
    if longest.wrap == Wrap::Torus {
        longest.wrap = Wrap::Cylinder;
    }
    longest.by = Some(By::Tile(shape(&case.tiles.last().unwrap().cells)));
    let mut found = Vec::new();
    let note = |length, outcome: Outcome| {
        found.push((length, outcome.by));
        ControlFlow::Continue(())
    };
    longest
        .count_each_length(Side::Rows, &Options::default(), note)
        .unwrap();
    let searched = |length| {
        let mut problem = longest.clone();
        problem.board = Board::rectangle(length, case.cols as u64);
        let outcome = problem.count_with(&with(Engine::Backtrack)).unwrap();
        (length, outcome.by)
    };
    let expected: Vec<_> = (1..=case.rows as u64).map(searched).collect();
    prop_assert_eq!(found, expected, "{:?}", longest);
    Ok(())
}

/// Every bar, or every rectangle, within the board's edges.
fn members(case: &Case, family: &str) -> Vec<Vec<Cell>> {
    let corners = all_cells(case.rows, case.cols);
    let of_family = corners.filter(|&(row, col)| family == "rectangles" || row == 0 || col == 0);
    let cells = |(row, col): Cell| all_cells(row + 1, col + 1).collect();
    of_family.map(cells).collect()
}

fn families() -> impl Strategy<Value = &'static str> {
    select(&["bars", "rectangles"][..])
}

/// Makes each cell a block of this size.
fn magnified<'a>(cells: impl IntoIterator<Item = &'a Cell>, (rows, cols): Cell) -> Vec<Cell> {
    let block = |&(top, left): &Cell| {
        all_cells(rows, cols).map(move |(row, col)| (top * rows + row, left * cols + col))
    };
    cells.into_iter().flat_map(block).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn whole_families_match_a_search(
        case in plain(1..=4, 1..=4),
        family in families(),
        modulus in moduli(),
    ) {
        check_against_a_search(&with_shapes(&case, members(&case, family)), modulus)?;
    }

    #[test]
    fn what_is_nearly_a_whole_family_matches_a_search(
        case in varied(2..=4, 2..=3),
        family in families(),
        left_out in prop::option::of(any::<Index>()),
    ) {
        let mut shapes = members(&case, family);
        if let Some(index) = left_out {
            shapes.remove(index.index(shapes.len()));
        }
        check_against_a_search(&with_shapes(&case, shapes), None)?;
    }

    /// At this size, the check takes the tiles as they are.
    #[test]
    fn whole_families_on_larger_boards_are_verified(
        case in plain(4..=6, 4..=6),
        family in families(),
    ) {
        let mut options = Options::default();
        options.verify = true;
        let problem = with_shapes(&case, members(&case, family)).problem();
        prop_assert!(problem.count_with(&options).is_ok());
    }

    #[test]
    fn common_factors_match_a_search(
        case in varied(1..=4, 1..=4),
        block in (1..=3_usize, 1..=3_usize),
        is_last_row_cut in prop::bool::weighted(0.2),
    ) {
        let shapes = case.tiles.iter().map(|tile| magnified(&tile.cells, block));
        let mut larger = with_shapes(&case, shapes);
        larger.rows *= block.0;
        larger.cols *= block.1;
        if is_last_row_cut && larger.rows > 1 {
            larger.rows -= 1;
        }
        let free = magnified(&case.free, block).into_iter();
        larger.free = free.filter(|&(row, _)| row < larger.rows).collect();
        check_against_a_search(&larger, None)?;
        if larger.free.len() <= 24 {
            let listed = UBig::from(brute::tilings(&larger).len());
            prop_assert_eq!(larger.problem().count().unwrap(), listed);
        }
    }

    #[test]
    fn each_length_with_a_common_factor_matches_a_search(
        case in varied(1..=4, 1..=3),
        block in (1..=3_usize, 1..=3_usize),
        spare_rows in 0..3_usize,
    ) {
        let shapes = case.tiles.iter().map(|tile| magnified(&tile.cells, block));
        let mut larger = with_shapes(&case, shapes);
        larger.rows = case.rows * block.0 + spare_rows % block.0;
        larger.cols = case.cols * block.1;
        check_each_length(&larger)?;
    }

    #[test]
    fn each_length_with_a_wide_tile_matches_a_search(
        mut case in varied(1..=7, 5..=8),
        height in 1..=6_usize,
        slack in 0..3_usize,
    ) {
        case.orient = Orient::Fixed;
        let wide = all_cells(height, case.cols - slack).collect();
        check_each_length(&with_shapes(&case, [vec![(0, 0)], wide]))?;
    }

    #[test]
    fn large_tiles_match_a_search(
        case in varied(5..=9, 5..=9),
        slacks_and_notches in prop::collection::vec(
            ((0..3_usize, 0..5_usize), (0..4_usize, 0..4_usize)),
            1..3,
        ),
    ) {
        let large = slacks_and_notches.into_iter().map(|(slack, notch)| {
            let cells = all_cells(case.rows - slack.0, case.cols - slack.1);
            let is_left = |&(row, col): &Cell| row >= notch.0.min(2) || col >= notch.1;
            brute::image(&cells.filter(is_left).collect::<Vec<_>>(), 0)
        });
        let mut case = with_shapes(&case, large.chain([vec![(0, 0)]]));
        // A large tile is the one to be counted, and has little room beside holes.
        case.tiles.reverse();
        case.free.extend(all_cells(case.rows - 1, case.cols - 1));
        check_against_a_search(&case, None)?;
    }

    #[test]
    fn rows_as_regions_match_a_listing(
        mut case in varied(1..=3, 1..=4),
        is_upright in any::<bool>(),
    ) {
        case.orient = Orient::Fixed;
        let flattened = case.tiles.iter().map(|tile| {
            let places: BTreeSet<_> = tile.cells.iter().map(|&(_, col)| col).collect();
            let cell = |place| if is_upright { (place, 0) } else { (0, place) };
            places.into_iter().map(cell).collect()
        });
        let case = with_shapes(&case, flattened);
        let listed = UBig::from(brute::tilings(&case).len());
        prop_assert_eq!(case.problem().count().unwrap(), listed);
    }

    #[test]
    fn thick_rows_as_regions_match_a_search(
        mut case in varied(2..=6, 1..=4),
        thickness in 1..=3_usize,
    ) {
        case.orient = Orient::Fixed;
        case.free = all_cells(case.rows, case.cols).collect();
        let thick = |cols| all_cells(thickness.max(2), cols).collect();
        let third = all_cells(thickness, 3).collect();
        let mut case = with_shapes(&case, [thick(1), thick(2), third]);
        // A supply binds the rows together.
        for tile in &mut case.tiles {
            tile.supply = UNLIMITED;
        }
        check_against_a_search(&case, None)?;
    }
}

fn verified(problem: &Problem) -> String {
    let mut options = Options::default();
    options.verify = true;
    options.memory = Some(64 << 20);
    problem.count_with(&options).unwrap().count.to_string()
}

/// The first two are terms of OEIS A182275 and A254127.
#[test]
fn rewriting_brings_large_problems_within_reach() {
    for (size, tiles, count) in [
        (
            "11x11",
            "rectangles",
            "419678195343896524683571751908598967042082",
        ),
        ("11x11", "bars", "43263422878945294225852497665519673400479"),
        ("1000x1000", "250x250,500x500", "35"),
        ("1000x1125", "250x250,500x500", "0"),
        ("1001x1001", "1x1,1000x1000", "5"),
        ("1000x1000", "1x1,1000x1000", "2"),
        ("2002x2002", "2x2,2000x2000:1", "4"),
        ("18446744073709551615x2", "1x1,18446744073709551613x1", "16"),
    ] {
        assert_eq!(verified(&problem(size, tiles)), count, "{size} {tiles}");
    }
}

#[test]
fn a_whole_family_has_about_one_bit_of_state_for_each_column() {
    const WIDTH: u32 = 12;
    /// The arms at the cut add a few bits.
    const MOST_STATES: u64 = 1 << (WIDTH + 4);

    let bars: Vec<_> = (1..=20).map(|length| format!("1x{length}")).collect();
    for tiles in ["rectangles", "bars", &bars.join(",")] {
        let problem = problem(&format!("{WIDTH}x15"), tiles);
        let outcome = problem.count_with(&Options::default()).unwrap();
        assert!(outcome.peak_states <= MOST_STATES, "{tiles}: {outcome:?}");
        let estimate = problem.estimate_in_full(&Options::default()).unwrap();
        assert_eq!(estimate.peak_states, outcome.peak_states, "{tiles}");
    }
}

#[test]
fn a_family_on_a_hopeless_board_is_refused() {
    for (size, tiles) in [
        ("100x100", "rectangles"),
        ("100x100", "bars"),
        ("5000x5000", "bars"),
    ] {
        let error = problem(size, tiles).count().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory, "{size} {tiles}");
    }
}

#[test]
fn each_length_of_a_whole_family_is_counted() {
    let mut counts = Vec::new();
    let note = |_, outcome: Outcome| {
        counts.push(outcome.count);
        ControlFlow::Continue(())
    };
    let mut options = Options::default();
    options.memory = Some(64 << 20);
    let longest = problem("12x10", "rectangles");
    longest
        .count_each_length(Side::Rows, &options, note)
        .unwrap();
    let alone = |rows| {
        problem(&format!("{rows}x10"), "rectangles")
            .count()
            .unwrap()
    };
    assert_eq!(counts, (1..=12).map(alone).collect::<Vec<_>>());
}

#[test]
fn the_lengths_of_a_thinned_strip_share_a_scan() {
    for tiles in ["1x1,30x30", "2x2,30x30"] {
        let strip = problem("300x40", tiles);
        let mut work_of_all = 0;
        let note = |_, outcome: Outcome| {
            work_of_all = outcome.work;
            ControlFlow::Continue(())
        };
        let options = with(Engine::Memo);
        strip.count_each_length(Side::Rows, &options, note).unwrap();
        let work_of_last = strip.count_with(&options).unwrap().work;
        assert!(work_of_all <= 2 * work_of_last, "{tiles}");
    }
}

#[test]
fn a_search_is_not_told_that_the_sides_rule_out_a_tiling() {
    let work = |engine| {
        problem("4x5", "2x2")
            .count_with(&with(engine))
            .unwrap()
            .work
    };
    assert_eq!(work(Engine::Auto), 0);
    assert!(work(Engine::Backtrack) > 0);
}

fn as_drawn(size: &str, tiles: &str) -> Problem {
    let mut tiles = TileSet::parse(tiles).unwrap();
    tiles.orient = Orient::Fixed;
    Problem::new(size.parse().unwrap(), tiles)
}

#[test]
fn a_huge_rectangle_of_flat_tiles_is_a_power_of_one_row() {
    let of_row = as_drawn("1x20000", "1x1,1x2").count().unwrap();
    let mut rows = as_drawn("1000000000000x20000", "1x1,1x2");
    assert_eq!(rows.count().unwrap_err().kind(), ErrorKind::Memory);
    assert!(rows.estimate_in_full(&Options::default()).unwrap().bytes > 1 << 50);

    // By Fermat's little theorem, the exponent counts only modulo 12, where it is 4.
    let mut columns = as_drawn("20000x1000000000000", "1x1,2x1");
    let mut thick_rows = as_drawn("3000000000000x40000", "3x2,3x4");
    for problem in [&mut rows, &mut columns, &mut thick_rows] {
        problem.modulus = Some(13);
        assert_eq!(problem.count().unwrap(), of_row.pow(4) % UBig::from(13_u8));
    }
    let exact = as_drawn("60x20000", "1x1,1x2").count().unwrap();
    assert_eq!(exact, of_row.pow(60));
}

#[test]
fn a_number_of_tiles_that_would_overflow_is_refused() {
    let mut problem = as_drawn("9223372036854775807x4", "1x1,1x2");
    problem.fewest = true;
    let outcome = problem.count_with(&Options::default()).unwrap();
    assert_eq!(outcome.by, Some(vec![(u64::MAX - 1, UBig::ONE)]));
    problem.board = "9223372036854775808x4".parse().unwrap();
    assert_eq!(problem.count().unwrap_err().kind(), ErrorKind::Size);
}
