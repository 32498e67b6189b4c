//! Requests, sweeps and pictures give in Rust what the program prints. The Python package's tests
//! go further.

use std::sync::{Arc, Mutex};

use tilecount::{
    Block, ErrorKind, Loader, Message, Request, Setting, Source, Sweep, Template, Tiling, Value,
};

use crate::shell::Shell;

fn template(settings: &[(Setting, &str)]) -> Template {
    let mut template = Template::default();
    for &(setting, text) in settings {
        template.add(setting, text);
    }
    template
}

#[test]
fn a_tiling_is_drawn_as_the_program_draws_it() {
    let shell = Shell::new();
    let settings = [
        (Setting::Board, "6x10"),
        (Setting::Tiles, "pentominoes:1"),
        (Setting::Place, "X5@1,1"),
    ];
    let request = template(&settings).to_request().unwrap();
    let problem = Loader::new(|_| ()).problem(&request).unwrap();
    let tiling = |pieces| Tiling::new(&problem.board, problem.wrap, &problem.tiles, pieces);
    let drawn = problem.samples(3, &request.options).unwrap().next();
    let found = problem.solutions(3, &request.options).unwrap().next();
    let shown = tiling(drawn.unwrap().unwrap()).unwrap();
    let solved = tiling(found.unwrap().unwrap()).unwrap().lettered_by_name();
    for (command, tiling) in [("show", &shown), ("solve", &solved)] {
        let program =
            format!("tilecount {command} 6x10 --tiles pentominoes:1 --place X5@1,1 --seed 3");
        assert_eq!(tiling.text().unwrap(), shell.ok(&program));
        let picture = shell.ok(&format!("{program} -o a.svg; cat a.svg"));
        assert_eq!(tiling.svg().unwrap(), picture);
    }

    let smaller = "5x10".parse().unwrap();
    let misplaced = Tiling::new(
        &smaller,
        problem.wrap,
        &problem.tiles,
        shown.pieces().into(),
    );
    assert_eq!(misplaced.unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_sweep_has_the_programs_counts() {
    let template = template(&[(Setting::Board, "{n}x7"), (Setting::Squares, "1,2")]);
    let sweep = Sweep::new(template, &["n=0..9"], |_| ()).unwrap();
    let mut cases = Vec::new();
    sweep.run(|counted| cases.push(counted)).unwrap();
    cases.sort_by_key(|counted| counted.case);
    let mut bfile = String::new();
    for counted in cases {
        let (_, n) = sweep.values(counted.case)[0];
        bfile += &format!("{n} {}\n", counted.result.unwrap().count);
    }
    let program = "tilecount sweep {n}x7 --squares 1,2 -p n=0..9 --format bfile";
    assert_eq!(bfile, Shell::new().ok(program));
    assert_eq!((sweep.case_count(), sweep.fraction_done()), (10, 1.0));
}

#[test]
fn a_file_is_remarked_on_once_and_its_note_names_settings_as_data() {
    let notes = Arc::new(Mutex::new(Vec::<Message>::new()));
    let heard = notes.clone();
    let mut loader = Loader::new(move |note| heard.lock().unwrap().push(note));
    let mut request = template(&[(Setting::Tiles, "domino")])
        .to_request()
        .unwrap();
    request.board = Source::in_memory("given", *b"A title\n...#\n....\n#...\n");
    request.remove.push(Block::new([0..=0, 3..=3]));
    for _ in 0..2 {
        assert_eq!(loader.problem(&request).unwrap().board.free_cells(), 10);
    }
    let notes = notes.lock().unwrap();
    assert_eq!(notes.len(), 2);
    assert_eq!(
        notes[0].to_string(),
        "given: line 1: skipped the title 'A title'"
    );
    assert_eq!(Vec::from_iter(notes[1].settings()), [Setting::Remove]);
}

#[test]
fn files_in_memory_that_share_a_name_are_not_taken_for_each_other() {
    let mut loader = Loader::new(|_| ());
    let mut count = |board: &[u8], tile: &[u8]| {
        let mut request = Request::default();
        request.board = Source::in_memory("file", board);
        request.tiles.files.push(Source::in_memory("file", tile));
        loader.problem(&request).unwrap().count().unwrap()
    };
    assert_eq!(count(b"..\n..\n", b"##\n"), 2_u8.into());
    assert_eq!(count(b"...\n...\n", b"##\n"), 3_u8.into());
    assert_eq!(count(b"...\n...\n", b"##\n#.\n"), 2_u8.into());
}

#[test]
fn a_bad_value_is_refused_with_its_setting() {
    let values: [(Setting, Value); 7] = [
        (Setting::Modulus, "0".into()),
        (Setting::Wrap, true.into()),
        (Setting::Pack, "yes".into()),
        (Setting::Engine, "fast".into()),
        (Setting::Remove, "a,b".into()),
        (Setting::Squares, Source::in_memory("file", *b"1").into()),
        (Setting::Shard, "0/2".into()),
    ];
    for (setting, value) in values {
        let mut template = Template::default();
        template.add(setting, value);
        let error = template.to_request().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert_eq!(error.message().settings().next(), Some(setting), "{error}");
    }
}

#[test]
fn the_program_does_not_take_a_users_text_for_a_setting() {
    let said = Shell::new().ok("tilecount count '`free`' --tiles domino 2>&1 || true");
    assert!(said.contains("there is no file '`free`'"), "{said}");
}

#[test]
fn a_slip_in_the_question_is_reported_before_the_board_is_read() {
    let command = "tilecount count 99999999999999999999x2 --tiles domino --by z";
    Shell::new().refuses(command, 2, &["--by"]);
}
