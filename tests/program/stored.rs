//! Files as release 0.1 wrote them. Every later release must open them: add samples, and never change these.

use tilecount::{Board, Engine, Options, Problem, TileSet};

use crate::shell::{Shell, in_project, results};

const SWEEP: &str = "tilecount sweep '{n}x{n}' --squares '{s}' -p 's=1,2;all' -p n=2..4";

fn samples() -> Shell {
    let shell = Shell::new();
    for entry in std::fs::read_dir(in_project("tests/data/format-1"))
        .unwrap()
        .map(Result::unwrap)
    {
        shell.write(
            entry.file_name().to_str().unwrap(),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    shell
}

#[test]
fn checkpoints_open_and_spare_their_work() {
    let shell = samples();
    for (name, engine, modulus) in [
        ("split-limbs.checkpoint", Engine::Split, None),
        (
            "split-residues.checkpoint",
            Engine::Split,
            Some(1_000_000_007),
        ),
        ("memo.checkpoint", Engine::Memo, None),
        ("finished.checkpoint", Engine::Auto, None),
    ] {
        let mut problem = Problem::new(Board::rectangle(600, 9), TileSet::squares(1..=3).unwrap());
        let mut options = Options::default();
        (problem.modulus, options.engine) = (modulus, engine);
        let fresh = problem.count_with(&options).unwrap();
        options.checkpoint = Some(shell.path(name));
        let resumed = problem.count_with(&options).unwrap();
        assert_eq!(resumed.count, fresh.count, "{name}");
        assert!(resumed.work < fresh.work, "{name}");
    }
}

#[test]
fn shards_of_a_count_merge_alone_and_with_new_ones() {
    let (shell, count) = (samples(), "tilecount count 12x12 --squares 1,2 --by 2x2");
    assert_eq!(
        shell.ok("tilecount merge count-0.shard count-1.shard"),
        shell.ok(count)
    );
    assert_eq!(
        shell.ok(&format!(
            "{count} --shard 1/2 | tilecount merge count-0.shard -"
        )),
        shell.ok(count)
    );
}

#[test]
fn shards_of_a_sweep_merge() {
    let shell = samples();
    let merged = shell.ok("tilecount merge sweep-0.csv sweep-1.jsonl --format csv");
    assert_eq!(results(&merged), results(&shell.ok(SWEEP)));
}

#[test]
fn sweeps_resume_with_every_row_kept() {
    let shell = samples();
    for (name, options) in [
        ("sweep.csv", ""),
        ("sweep.jsonl", "--format jsonl"),
        ("sweep-0.csv", "--shard 0/2"),
    ] {
        let stored = shell.text(name);
        shell.ok(&format!("{SWEEP} {options} -o {name} --resume"));
        assert_eq!(shell.text(name), stored);
    }
}
