//! Files of each version of each format. Every later release must open them: add samples, and
//! never change these.

use crate::shell::{Shell, in_project, results};

const SWEEP: &str = "tilecount sweep '{n}x{n}' --squares '{s}' -p 's=1,2;all' -p n=2..4";
const LONG_BOARD: &str = "600x9 --squares 1..3";
const IN_LITTLE_MEMORY: &str = "60x20 --squares 1,2 --engine split --memory 1MiB";
const BY_SPLIT: &str = "--engine split --mod 1000000007";
/// The large weight makes a small board take many passes.
const BY_TREE: &str = "--engine tree --weight total=18446744073709551615";
const BY_MEMO: &str = "--engine memo";

/// Each checkpoint that was saved during a scan, by version, with its count.
const SCANS: [(u32, &str, &[&str]); 44] = [
    (1, "split-limbs", &[LONG_BOARD, "--engine split"]),
    (
        1,
        "split-residues",
        &[LONG_BOARD, "--engine split --mod 1000000007"],
    ),
    (1, "memo", &[LONG_BOARD, "--engine memo"]),
    (1, "split-bound", &[IN_LITTLE_MEMORY]),
    (1, "split-prime", &[IN_LITTLE_MEMORY]),
    (1, "check", &[LONG_BOARD, "--verify"]),
    (2, "split-limbs", &[LONG_BOARD]),
    (2, "split-prime", &[IN_LITTLE_MEMORY]),
    (2, "memo", &[LONG_BOARD, "--engine memo"]),
    (2, "check", &[LONG_BOARD, "--verify"]),
    (
        2,
        "strip-terms",
        &["1000000000000x14 --squares 1,2 --mod 1000000007"],
    ),
    (2, "strip-squaring", &["20001x8 --squares 1,2"]),
    // The routes of these four were set in the file beforehand, to keep their tables small.
    (2, "foresight", &["600x8 --tiles L4", BY_SPLIT]),
    (2, "middle-anchors", &["600x6 --tiles L4", BY_SPLIT]),
    (2, "halfway", &["600x6 --tiles L4", BY_SPLIT]),
    (2, "both-ends", &[LONG_BOARD, "--engine split"]),
    (2, "open-ends", &["300x6 --tiles rectangles", BY_MEMO]),
    (2, "common-factor", &["1800x27 --squares 3,6,9", BY_MEMO]),
    (2, "bands", &["900x45 --squares 1,40", BY_MEMO]),
    (2, "cube", &["2x3x900 --tiles 1x1x1,L3", BY_MEMO]),
    (
        2,
        "hex",
        &[
            "hexagon:4,5,250 --lattice hex --tiles monohex,dihex",
            BY_MEMO,
        ],
    ),
    (
        2,
        "triangle",
        &[
            "900x7 --lattice triangle --tiles moniamond,lozenge",
            BY_MEMO,
        ],
    ),
    (2, "klein", &["900x4 --tiles 1x1,1x2 --wrap klein", BY_MEMO]),
    (
        2,
        "maximal",
        &["1500x4 --tiles domino --rule maximal", BY_MEMO],
    ),
    (
        2,
        "tatami",
        &["200x6 --tiles 1x1,1x2,L3 --rule tatami", BY_MEMO],
    ),
    (
        2,
        "fault-free",
        &["300x8 --tiles domino --rule fault-free", BY_MEMO],
    ),
    (2, "sum", &["1500x8 --squares 1,2 --sum total", BY_MEMO]),
    (
        2,
        "coloured-mirror",
        &["6000x8 --squares 1,2 --weight 2x2=3", BY_SPLIT],
    ),
    (2, "determinant", &["70x70 --tiles domino"]),
    (
        3,
        "elimination",
        &["4000x30 --tiles domino --mod 1000003 --engine determinant"],
    ),
    (4, "slant", &["aztec:11 --tiles monomino,domino", BY_MEMO]),
    (4, "torus", &["70x70 --tiles domino --wrap torus"]),
    (
        4,
        "tree-lanes",
        &[
            "24x24 --remove 8..23,8..23 --tiles monomino,domino",
            BY_TREE,
            "--weight monomino=9223372036854775807",
        ],
    ),
    (
        4,
        "tree-marks",
        &[
            "90x4 --tiles 1x1,1x2,L3:1..3 --rule tatami --rule fault-free --fewest",
            BY_TREE,
        ],
    ),
    (
        4,
        "tree-by",
        &["120x3 --tiles domino --rule maximal --by total", BY_TREE],
    ),
    // The routes of these three were set beforehand too.
    (5, "paired", &["6001x12 --squares 1,2", BY_SPLIT]),
    (5, "paired-bundles", &["20000x9 --squares 1..3", BY_SPLIT]),
    (5, "dead-claims", &["20000x6 --tiles L4", BY_SPLIT]),
    (2, "search", &["6x10 --tiles pentominoes:1"]),
    (6, "search-items", &["5x5x5 --tiles N5 --engine search"]),
    (
        6,
        "search-rounds",
        &["59x53 --squares all --fewest --engine search"],
    ),
    (
        6,
        "search-skyline",
        &[
            "21x20 --squares 1:0..2,2:0..3,3:0..3,4:0..3,5:0..3,6:0..3,7:0..3,8:0..2 --engine search",
        ],
    ),
    (
        7,
        "mirror-on-row",
        &["20001x16 --tiles monomino --apart edge", BY_SPLIT],
    ),
    (
        2,
        "placed",
        &[
            "900x6 --tiles 1x1,1x2,L3 --rule tatami --place L3@2,3",
            BY_MEMO,
        ],
    ),
];

fn samples(version: u32) -> Shell {
    let shell = Shell::new();
    let folder = in_project(&format!("tests/data/format-{version}"));
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        shell.write(name, std::fs::read(&path).unwrap());
    }
    shell
}

#[test]
fn checkpoints_go_on_to_the_right_count() {
    for (version, name, count) in SCANS {
        let shell = samples(version);
        let count = format!("tilecount count {}", count.join(" "));
        let resumed = shell.ok(&format!("{count} --checkpoint {name}.checkpoint"));
        assert_eq!(resumed, shell.ok(&count), "{name} of version {version}");
    }
}

/// The checkpoint with the lowest bit of many of its last words flipped, and a right checksum.
fn with_other_counts(checkpoint: &[u8]) -> Vec<u8> {
    /// This many words reach past the padding of a table, but not back to any size in a snapshot.
    const WORDS_CHANGED: usize = 256;
    let mut bytes = checkpoint[..checkpoint.len() - size_of::<u32>()].to_vec();
    for word in bytes
        .rchunks_exact_mut(size_of::<u64>())
        .take(WORDS_CHANGED)
    {
        word[0] ^= 1;
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A count that started afresh would be right whatever the file held.
#[test]
fn the_saved_counts_are_really_used() {
    for (version, name, count) in SCANS {
        // A bound stays one when it is changed a little. The others' words are not all counts.
        if ["split-bound", "determinant", "torus"].contains(&name)
            || name.starts_with("strip")
            || name.starts_with("search")
        {
            continue;
        }
        let shell = samples(version);
        let saved = shell.read(&format!("{name}.checkpoint"));
        shell.write("changed", with_other_counts(&saved));
        let count = format!("tilecount count {}", count.join(" "));
        let resumed = shell.run(&format!("{count} --checkpoint changed"));
        let is_wrong = resumed.code == Some(0) && resumed.out != shell.ok(&count);
        let is_caught = resumed.err.contains("verification failed");
        assert!(
            is_wrong || is_caught,
            "{name} of version {version}: {resumed:?}"
        );
    }
}

#[test]
fn a_finished_checkpoint_needs_no_scan() {
    let shell = samples(1);
    let count = format!("tilecount count {LONG_BOARD} --json");
    let resumed = shell.json(&format!("{count} --checkpoint finished.checkpoint"));
    assert_eq!(resumed["count"], shell.json(&count)["count"]);
    assert_eq!(resumed["peak_states"], 0);
}

#[test]
fn shards_of_a_count_merge_alone_and_with_new_ones() {
    let shell = samples(1);
    let count = "tilecount count 12x12 --squares 1,2 --by 2x2";
    let expected = shell.ok(count);
    assert_eq!(
        shell.ok("tilecount merge count-0.shard count-1.shard"),
        expected
    );
    let mixed = format!("{count} --shard 1/2 | tilecount merge count-0.shard -");
    assert_eq!(shell.ok(&mixed), expected);
}

#[test]
fn shards_of_a_sweep_merge_alone_and_with_new_ones() {
    for version in [1, 2] {
        let shell = samples(version);
        let whole = shell.ok(SWEEP);
        let merged = shell.ok("tilecount merge sweep-0.csv sweep-1.jsonl --format csv");
        assert_eq!(results(&merged), results(&whole));
        let mixed = format!("{SWEEP} --shard 1/2 | tilecount merge sweep-0.csv -");
        assert_eq!(results(&shell.ok(&mixed)), results(&whole));
    }
}

/// The lines up to the job. A row that was counted again would have another time.
fn up_to_job(rows: &str) -> Vec<&str> {
    let up_to_job = |line| {
        let mut ends = [
            ",_check",
            ",v2:",
            ",\"_check",
            ",shard",
            ",v1:",
            ",\"n_exact",
            "}",
        ]
        .iter();
        let end = ends.find_map(|end| str::find(line, end));
        &line[..end.unwrap_or(line.len())]
    };
    rows.lines().map(up_to_job).collect()
}

#[test]
fn sweeps_resume_with_every_row_kept() {
    for version in [1, 2] {
        let shell = samples(version);
        for (name, options) in [
            ("sweep.csv", ""),
            ("sweep.jsonl", "--format jsonl"),
            ("sweep-0.csv", "--shard 0/2"),
        ] {
            let stored = shell.text(name);
            let resume = format!("{SWEEP} {options} -o {name} --resume");
            shell.ok(&resume);
            let migrated = shell.text(name);
            assert_eq!(up_to_job(&migrated), up_to_job(&stored), "{name}");
            assert_eq!(migrated == stored, version == 2, "{name}");
            shell.ok(&resume);
            assert_eq!(shell.text(name), migrated, "{name}");
        }
    }
}

#[test]
fn a_sweep_with_exact_digits_beside_its_numbers_resumes() {
    let shell = samples(2);
    let stored = shell.text("large-parameter.jsonl");
    let sweep = "tilecount sweep '{n}x1' --squares 1 -p n=1,9007199254740993 --json";
    shell.ok(&format!("{sweep} -o large-parameter.jsonl --resume"));
    let migrated = shell.text("large-parameter.jsonl");
    assert_eq!(up_to_job(&migrated), up_to_job(&stored));
    assert!(migrated.ends_with("\"n_exact\":\"9007199254740993\"}\n"));
}

#[test]
fn verifying_finds_a_changed_count_among_rows_that_have_no_checks() {
    let shell = samples(1);
    shell.write("rows", shell.text("sweep.csv").replace(",35,", ",30,"));
    // The rows stay unchecked after they have been written in the new format.
    shell.ok(&format!("{SWEEP} -o rows --resume"));
    let run = shell.run(&format!("{SWEEP} -o rows --resume --verify"));
    assert!(
        run.err.contains("n=4: the stored count was wrong"),
        "{run:?}"
    );
    assert_eq!(results(&shell.text("rows")), results(&shell.ok(SWEEP)));
}

#[test]
fn rows_that_an_earlier_release_got_wrong_are_counted_again() {
    let shell = samples(1);
    for (name, sweep, wrong_row, right_row) in [
        (
            "limited-twice.csv",
            "'2x{n}' --tiles L4:1,J4:1,domino -p n=3..5",
            "\n4,8,",
            "\n4,2,",
        ),
        (
            "idle-tiles.csv",
            "4x3 --remove 3,0..2 --tiles '{t}' --orient fixed --distinct -p t=rectangles,1x1",
            "\nrectangles,102,",
            "\nrectangles,54,",
        ),
        (
            "twisted.csv",
            "'{n}x{n}' --tiles bars --wrap mobius -p n=2",
            "\n2,10,",
            "\n2,18,",
        ),
    ] {
        assert!(shell.text(name).contains(wrong_row), "{name}");
        shell.ok(&format!("tilecount sweep {sweep} -o {name} --resume"));
        assert!(shell.text(name).contains(right_row), "{name}");
    }
}

#[test]
fn a_fingerprint_refuses_the_shards_that_an_earlier_release_may_have_got_wrong() {
    let shell = samples(1);
    let count = "count 4x3 --remove 3,0..2 --tiles rectangles --orient fixed --distinct";
    let sweep = "sweep '{n}x{n}' --squares 1,2 --by 2x2 --mod 2 -p n=2..5";
    for (name, question, cause) in [
        ("idle-tiles.shard", count, "another question"),
        ("by-modulus.csv", sweep, "--resume"),
    ] {
        let merge =
            format!("tilecount merge {name} --fingerprint $(tilecount {question} --fingerprint)");
        shell.refuses(&merge, 2, &[cause]);
        shell.ok(&format!(
            "tilecount {question} --shard 0/1 > {name}; {merge}"
        ));
    }
}

#[test]
fn shards_without_their_question_give_terms_only_once_that_is_known() {
    let shell = samples(1);
    let merge = "tilecount merge by-modulus.csv --format data";
    shell.refuses(merge, 2, &["--resume", "--value"]);
    assert_eq!(
        shell.ok(&format!("{merge} --value row")).split(',').count(),
        13
    );

    let sweep = "tilecount sweep '{n}x{n}' --squares 1,2 --by 2x2 --mod 2 -p n=2..5";
    let before = shell.text("by-modulus.csv");
    let resume = format!("{sweep} --shard 0/1 -o by-modulus.csv --resume");
    shell.refuses(&format!("{resume} --timeout 0"), 3, &["time"]);
    assert_eq!(shell.text("by-modulus.csv"), before);

    shell.ok(&resume);
    let kept_rows = shell.text("by-modulus.csv").matches("inherited").count();
    assert_eq!(kept_rows, before.lines().skip(1).count());
    assert_eq!(
        shell.ok(merge),
        "1, 1, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1\n"
    );
}
