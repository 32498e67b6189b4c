//! The `job` column: a fingerprint of all that decides a sweep's rows.
//!
//! `--resume` and `merge` compare it with what a file holds, so it must be the same in every
//! release. It covers every setting but those that may change between runs, so a new setting is
//! covered with no change here. One that is not given adds nothing, and so spoils no stored file.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::setting::{Group, Setting};

/// Ten letters have about 47 bits, which is ample to tell one person's sweeps apart.
const LETTERS: usize = 10;
const ALPHABET_SIZE: u8 = 26;

/// Stored fingerprints spell these settings by their places, whether or not they were given.
const BY_PLACE: [&[Setting]; 2] = {
    use Setting::*;
    [
        &[Board, Free, Wrap, Squares, Tiles, TileFile, Orient],
        &[Modulus, By, Fewest, Distinct, Engine, Verify],
    ]
};
/// They spell these by name, in this order. Any other setting follows in the order of the names.
const FIRST_BY_NAME: [Setting; 12] = {
    use Setting::*;
    [
        Pieces, Threshold, Remove, Lattice, Cubes, Triangles, Pack, Rule, Weight, Most, Sum, Place,
    ]
};

/// Makes the fingerprint of some parameters, settings and files. `value_of` gives a setting's
/// switch, text or list of texts; one that was not given is false, null or empty.
pub fn job<'a>(
    parameters: Value,
    value_of: impl Fn(Setting) -> Value,
    files: impl Iterator<Item = &'a [u8]>,
) -> String {
    let mut spelled = vec![parameters];
    for settings in BY_PLACE {
        spelled.push(settings.iter().copied().map(&value_of).collect());
    }
    for setting in by_name() {
        let value = value_of(setting);
        if ![json!(null), json!([]), json!(false)].contains(&value) {
            spelled.push(json!([setting.name(), value]));
        }
    }
    let mut hash = Sha256::new_with_prefix(Value::from(spelled).to_string());
    for contents in files {
        hash.update(Sha256::digest(contents));
    }
    // It has letters alone, so that no spreadsheet takes it for a number.
    hash.finalize()[..LETTERS]
        .iter()
        .map(|byte| char::from(b'a' + byte % ALPHABET_SIZE))
        .collect()
}

fn by_name() -> impl Iterator<Item = Setting> {
    let is_listed =
        |it| FIRST_BY_NAME.contains(it) || BY_PLACE.iter().any(|list| list.contains(it));
    let others = Setting::ALL
        .iter()
        .filter(|it| !is_listed(it) && !may_change_between_runs(**it));
    let mut others: Vec<_> = others.copied().collect();
    others.sort_by_key(|setting| setting.name());
    FIRST_BY_NAME.into_iter().chain(others)
}

fn may_change_between_runs(setting: Setting) -> bool {
    setting.group() == Group::Limits || matches!(setting, Setting::Checkpoint | Setting::Scratch)
}

#[test]
fn every_setting_that_can_change_a_row_changes_the_job() {
    let job_with = |given: Option<Setting>| {
        let value_of = |setting| json!(Some(setting) == given);
        job(json!([]), value_of, std::iter::empty())
    };
    let is_left_out = |&&setting: &&Setting| job_with(Some(setting)) == job_with(None);
    let left_out: Vec<_> = Setting::ALL
        .iter()
        .filter(is_left_out)
        .map(|it| it.name())
        .collect();
    assert_eq!(
        left_out,
        ["checkpoint", "scratch", "threads", "memory", "timeout"]
    );
}
