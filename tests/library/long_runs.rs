//! Shards, forged checkpoints and verifying. Counts that run out of time are tested inside the
//! crate, in `runtime/tests.rs`, where the clock can be simulated.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;
use tilecount::{By, Engine, ErrorKind, Options, Problem, Shard, Wrap};

use crate::cases::{problem, varied, with};
use crate::seeded::seeded;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Question {
    Plain,
    Distinct,
    ByTotal,
    Fewest,
}

fn questions() -> impl Strategy<Value = Question> {
    use Question::{ByTotal, Distinct, Fewest, Plain};
    select(&[Plain, Distinct, ByTotal, Fewest][..])
}

fn dp_engines() -> impl Strategy<Value = Engine> {
    select(&[Engine::Memo, Engine::Split][..])
}

fn ask(problem: &mut Problem, question: Question) {
    problem.distinct = question == Question::Distinct;
    problem.fewest = question == Question::Fewest;
    problem.by = (question == Question::ByTotal).then_some(By::Total);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn shards_merge_into_the_count(
        case in varied(4..=30, 2..=4),
        question in questions(),
        // Each shard has its own engine, as it might on machines that differ.
        engines in prop::collection::vec(dp_engines(), 1..5),
    ) {
        let mut problem = case.problem();
        if question == Question::Distinct || case.wrap == Wrap::Torus {
            problem.wrap = Wrap::Flat;
        }
        ask(&mut problem, question);
        let mut shards = Vec::new();
        for (index, &engine) in (0..).zip(&engines) {
            let shard = problem.count_shard(index, engines.len() as u32, &with(engine));
            shards.push(shard.unwrap().to_string().parse().unwrap());
        }
        shards.reverse();
        let merged = Shard::merge(&shards).unwrap();
        let direct = problem.count_with(&Options::default()).unwrap();
        prop_assert_eq!((merged.count, merged.by), (direct.count, direct.by));
    }
}

/// Changes the header of a checkpoint that holds no scan, and gives it a right checksum.
fn forge(path: &Path, change: impl FnOnce(&mut Value)) {
    let bytes = std::fs::read(path).unwrap();
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let mut forged = lines.next().unwrap().to_vec();
    let mut header = serde_json::from_slice(lines.next().unwrap()).unwrap();
    change(&mut header);
    forged.extend(format!("{header}\n").bytes());
    forged.extend(crc32fast::hash(&forged).to_le_bytes());
    std::fs::write(path, forged).unwrap();
}

#[test]
fn verifying_shows_a_wrong_count() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let problem = problem("8x8", "domino");
    let mut options = Options::default();
    options.checkpoint = Some(path.clone());
    problem.count_with(&options).unwrap();
    forge(&path, |header| {
        for tally in header["finished"].as_object_mut().unwrap().values_mut() {
            tally[0][1] = "12988817".into();
        }
    });
    options.verify = true;
    let error = problem.count_with(&options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}");
}

#[test]
fn a_stored_route_is_followed_if_it_is_sound_and_refused_if_not() {
    let problem = problem("8x8", "domino");
    let count_by = |scheme: &str, numbers: &str| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved");
        let mut options = Options::default();
        options.checkpoint = Some(path.clone());
        problem.count_with(&options).unwrap();
        let route = format!(
            r#"{{"orientation": {{"flip_rows": false, "flip_cols": false, "transpose": false}},
            "method": {{"engine": "split", "numbers": {numbers},
            "scheme": {{"least_subgroup": 2, "level_from": 3, {scheme}}}}}}}"#
        );
        forge(&path, |header| {
            let finished = header["finished"].as_object_mut().unwrap();
            let part = finished.keys().next().unwrap().clone();
            finished.clear();
            header["routes"][part] = route.parse().unwrap();
        });
        problem.count_with(&options)
    };
    let sound_scheme = r#""cut": 1, "ending": {"after_rows": 8}"#;
    let outcome = count_by(sound_scheme, r#""primes""#).unwrap();
    assert_eq!(outcome.count, problem.count().unwrap());
    assert_eq!(outcome.engine, Engine::Split);
    for (scheme, numbers) in [
        (r#""cut": 9, "ending": {"after_rows": 8}"#, r#""primes""#),
        (r#""cut": 1, "ending": {"after_rows": 6}"#, r#""primes""#),
        (sound_scheme, r#"{"limbs": {"bits": 63}}"#),
        (sound_scheme, r#""floats""#),
    ] {
        let error = count_by(scheme, numbers).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input, "{scheme} {numbers}");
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
    let mut body: Value = serde_json::from_str(text.lines().nth(1).unwrap()).unwrap();
    body["residues"][0][1] = body["residues"][1][1].clone();
    let forged = format!(
        "tilecount count shard 1\n{body}\ncrc32 {:08x}",
        crc32fast::hash(body.to_string().as_bytes())
    );
    let merged = Shard::merge(&[shard(0), forged.parse().unwrap()]);
    assert_eq!(merged.unwrap_err().kind(), ErrorKind::Mismatch);
}
