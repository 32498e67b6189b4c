//! `--shard` and `merge`, for counts and for sweeps.

use crate::shell::{Shell, results};

const COUNT: &str = "count 16x16 --squares 1,2";
const SWEEP: &str = "sweep '{r}x{c}' --squares 1,2 -p r=1..5 -p c=3,6";

/// Makes a folder that holds the command's shards, as `part-0`, `part-1` and so on.
fn sharded(command: &str, shards: usize) -> Shell {
    let shell = Shell::new();
    for index in 0..shards {
        shell.ok(&format!(
            "tilecount {command} --shard {index}/{shards} > part-{index}"
        ));
    }
    shell
}

#[test]
fn a_merged_count_is_the_direct_one() {
    for (question, shards) in [
        ("", 1),
        ("", 9),
        ("--by 2x2", 3),
        ("--fewest", 2),
        ("--distinct", 2),
    ] {
        let shell = sharded(&format!("{COUNT} {question}"), shards);
        assert_eq!(
            shell.ok("tilecount merge $(ls -r)"),
            shell.ok(&format!("tilecount {COUNT} {question}"))
        );
    }
}

#[test]
fn merged_json_differs_from_the_direct_only_in_its_time() {
    let shell = sharded(&format!("{COUNT} --json"), 2);
    let mut merged = shell.json("tilecount merge *");
    let mut direct = shell.json(&format!("tilecount {COUNT} --json"));
    merged["seconds"].take();
    direct["seconds"].take();
    assert_eq!(merged, direct);
}

#[test]
fn a_merged_sweep_is_the_direct_one() {
    for (options, shards) in [("", 3), ("", 12), ("--by total", 2), ("--format jsonl", 4)] {
        let shell = sharded(&format!("{SWEEP} {options}"), shards);
        let merged = shell.ok("tilecount merge * --format csv");
        let options_for_csv = options.replace("jsonl", "csv");
        let direct = shell.ok(&format!("tilecount {SWEEP} {options_for_csv}"));
        assert_eq!(results(&merged), results(&direct));
    }
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_named() {
    for command in [COUNT, SWEEP] {
        let shell = sharded(command, 3);
        shell.ok("cp part-1 twin");
        let other = command.replace("1,2", "1,3");
        shell.ok(&format!("tilecount {other} --shard 1/3 > foreign"));
        shell.refuses("tilecount merge part-0 part-2", 2, &["missing", "1/3"]);
        shell.refuses("tilecount merge part-* twin", 2, &["twin"]);
        shell.refuses(
            "tilecount merge foreign part-0 part-2",
            2,
            &["foreign:", "another"],
        );
        shell.refuses("tilecount merge part-* absent", 2, &["absent"]);
    }
}

#[test]
fn a_damaged_shard_is_named() {
    for command in [COUNT, SWEEP] {
        let shell = sharded(command, 3);
        let whole = shell.read("part-1");
        // A step of 7 bytes brings each of the 8 bits round in turn.
        for at in (0..whole.len() - 1).step_by(7) {
            let mut flipped = whole.clone();
            flipped[at] ^= 1 << (at % 8);
            let cut = &whole[..at];
            for damaged in [&flipped[..], cut] {
                shell.write("part-1", damaged);
                shell.refuses("tilecount merge part-*", 2, &["part-1"]);
            }
        }
    }
}

#[test]
fn a_merge_with_a_fingerprint_takes_only_the_shards_of_that_question() {
    for command in [COUNT, SWEEP] {
        let shell = sharded(command, 2);
        let merge_of = |question: &str| {
            format!("tilecount merge part-* --fingerprint $(tilecount {question} --fingerprint)")
        };
        let within_limits = merge_of(&format!("{command} --threads 1 --memory 1GiB"));
        assert_eq!(shell.ok(&within_limits), shell.ok("tilecount merge part-*"));
        let other = merge_of(&command.replace("1,2", "1,3"));
        shell.refuses(&other, 2, &["part-0", "another question"]);
    }
}

#[test]
fn a_sweeps_fingerprint_needs_none_of_the_folders_of_its_work() {
    let shell = Shell::new();
    let sweep = "tilecount sweep '{n}x8' -p n=1..3 --tiles domino";
    let elsewhere = "--scratch gone --checkpoint 'gone/{n}'";
    let job = shell.ok(&format!("{sweep} {elsewhere} --fingerprint"));
    assert!(shell.ok(sweep).contains(&format!(",{},", job.trim_end())));
}
