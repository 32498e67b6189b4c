use std::time::Duration;

use proptest::prelude::*;
use tilecount::{By, Engine, ErrorKind, Options, Problem, Shard, Wrap};

use crate::cases::{moduli, problem, seeded, varied, with};

fn ask(problem: &mut Problem, question: i32) {
    (problem.distinct, problem.fewest) = (question == 1, question == 3);
    problem.by = (question == 2).then_some(By::Total);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn shards_merge_into_the_count(
        case in varied(4..=30, 2..=4), shards in 1..5_u32, question in 0..4, is_split: bool,
    ) {
        let mut problem = case.problem();
        problem.wrap = if question == 1 || case.wrap == Wrap::Torus { Wrap::Flat } else { case.wrap };
        ask(&mut problem, question);
        // As if on unlike machines.
        let engine = |index| if is_split == (index % 2 == 0) { Engine::Split } else { Engine::Memo };
        let stored = |index| {
            problem.count_shard(index, shards, &with(engine(index))).unwrap().to_string().parse().unwrap()
        };
        let merged = Shard::merge(&(0..shards).rev().map(stored).collect::<Vec<_>>()).unwrap();
        let direct = problem.count_with(&Options::default()).unwrap();
        prop_assert_eq!((merged.count, merged.by), (direct.count, direct.by));
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_count_cut_short_again_and_again_ends_right(modulus in moduli(), question in 0..4, is_split: bool) {
        let mut problem = problem(if is_split { "41x16" } else { "30x10" }, "1x1,2x2");
        ask(&mut problem, question);
        problem.modulus = modulus;
        let folder = tempfile::tempdir().unwrap();
        let mut options = with(if is_split { Engine::Split } else { Engine::Memo });
        let direct = problem.count_with(&options).unwrap();
        options.checkpoint = Some(folder.path().join("saved"));
        let mut limit = Duration::from_millis(1);
        let resumed = loop {
            limit = limit * 5 / 4;
            (options.timeout, options.threads) = (Some(limit), Some(1 + limit.as_micros() as usize % 3));
            match problem.count_with(&options) {
                Err(error) if error.kind() == ErrorKind::Timeout => {}
                ended => break ended.unwrap(),
            }
        };
        prop_assert_eq!((resumed.count, resumed.by), (direct.count, direct.by));
    }
}

#[test]
fn the_spare_prime_shows_a_wrong_residue() {
    let shard = |index| {
        problem("16x16", "domino")
            .count_shard(index, 2, &Options::default())
            .unwrap()
    };
    let text = shard(1).to_string();
    let mut body: serde_json::Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    body["residues"][0][1] = body["residues"][1][1].clone();
    let forged = format!(
        "tilecount count shard 1\n{body}\ncrc32 {:08x}",
        crc32fast::hash(body.to_string().as_bytes())
    );
    assert_eq!(
        Shard::merge(&[shard(0), forged.parse().unwrap()])
            .unwrap_err()
            .kind(),
        ErrorKind::Mismatch
    );
}
