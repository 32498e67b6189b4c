//! Numbers that a reader of JSON would round. Beside each, a field gives its digits as a string.

use serde_json::{Map, Value};

/// jq and JavaScript hold numbers as floats, which are exact up to here.
const LARGEST_SAFE: u128 = 1 << 53;
const SUFFIX: &str = "_exact";

pub fn would_be_rounded(number: u128) -> bool {
    number > LARGEST_SAFE
}

/// Makes the fields that go beside any of these numbers that would be rounded.
pub fn exact_fields<'a>(numbers: impl IntoIterator<Item = (&'a str, u128)>) -> Map<String, Value> {
    let large = numbers
        .into_iter()
        .filter(|&(_, number)| would_be_rounded(number));
    large
        .map(|(name, number)| (exact_name(name), number.to_string().into()))
        .collect()
}

/// Adds such fields to an object, unless their names are taken.
pub fn add_exact_fields(object: &mut Map<String, Value>) {
    for (name, digits) in exact_fields_of(object) {
        object.entry(name).or_insert(digits.into());
    }
}

/// Undoes [`add_exact_fields`].
pub fn remove_exact_fields(object: &mut Map<String, Value>) {
    for (name, digits) in exact_fields_of(object) {
        if object.get(&name).is_some_and(|field| *field == digits) {
            object.shift_remove(&name);
        }
    }
}

pub fn exact_name(name: &str) -> String {
    format!("{name}{SUFFIX}")
}

fn exact_fields_of(object: &Map<String, Value>) -> Vec<(String, String)> {
    let exact_field = |(name, value): (&String, &Value)| {
        let size = value.as_number()?.as_i128()?.unsigned_abs();
        would_be_rounded(size).then(|| (exact_name(name), value.to_string()))
    };
    object.iter().filter_map(exact_field).collect()
}
