//! The `job` column: a name for all that decides a sweep's rows.
//!
//! `--resume` and `merge` compare it with what a file holds, so it must be the same in every
//! release. The limits, the checkpoint and the scratch folder are left out, since they may change
//! between runs.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::parameters::Parameters;
use crate::args::{CountArgs, Loader};

/// About 47 bits, which is ample to tell one person's sweeps apart.
const LETTERS: usize = 10;
const ALPHABET_SIZE: u8 = 26;

/// `loader` must have read all the files that the sweep names.
pub fn fingerprint(template: &CountArgs, parameters: &Parameters, loader: &Loader) -> String {
    let mut hash = Sha256::new_with_prefix(spell_options(template, parameters));
    for bytes in loader.contents() {
        hash.update(Sha256::digest(bytes));
    }
    // Letters alone, so that no spreadsheet takes it for a number.
    hash.finalize()[..LETTERS]
        .iter()
        .map(|byte| char::from(b'a' + byte % ALPHABET_SIZE))
        .collect()
}

fn spell_options(template: &CountArgs, parameters: &Parameters) -> String {
    let problem = &template.problem;
    let setup = &problem.setup;
    let values: Vec<_> = parameters
        .iter()
        .map(|parameter| match &parameter.formulas {
            Some(list) => json!([parameter.name, list]),
            None => json!([parameter.name, parameter.values]),
        })
        .collect();
    let board_and_tiles = json!([
        setup.board.name,
        setup.board.free,
        setup.wrap,
        setup.tiles.squares,
        setup.tiles.tiles,
        setup.tiles.tile_file,
        setup.tiles.orient,
    ]);
    let question = json!([
        problem.modulus,
        problem.by,
        problem.fewest,
        problem.distinct,
        template.engine,
        template.verify,
    ]);
    let mut all = vec![json!(values), board_and_tiles, question];
    // An option that some release lacks adds to the text only if it was given.
    let later_options = [
        ("pieces", json!(setup.tiles.pieces)),
        ("threshold", json!(setup.board.threshold)),
        ("remove", json!(setup.board.remove)),
        ("lattice", json!(setup.lattice.lattice)),
        ("cubes", json!(setup.tiles.cubes)),
        ("triangles", json!(setup.tiles.triangles)),
        ("pack", json!(setup.rules.pack)),
        ("rule", json!(setup.rules.rule)),
        ("weight", json!(setup.rules.weight)),
        ("most", json!(problem.most)),
        ("sum", json!(problem.sum)),
        ("place", json!(setup.places.place)),
    ];
    for (name, value) in later_options {
        if ![json!(null), json!([]), json!(false)].contains(&value) {
            all.push(json!([name, value]));
        }
    }
    json!(all).to_string()
}
