//! JSON. Its values stay slices of the text, so that each row knows its line.

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::form::{Block, Form};
use super::lists::{Lister, MOST_DEPTH, Node, too_deep};
use super::text::Line;
use crate::error::{Error, Result};

pub(super) struct Json;

impl Form for Json {
    fn blocks<'a>(&self, text: &'a str, lines: &[Line<'a>]) -> Result<Option<Vec<Block<'a>>>> {
        let has_bracket = text.trim_start().starts_with(['[', '{']);
        let Some(Ok(value)) = has_bracket.then(|| serde_json::from_str(text)) else {
            return Ok(None);
        };
        Lister { text, lines }.blocks(node(value, 0)?).map(Some)
    }
}

fn node(value: &RawValue, depth: usize) -> Result<Node<'_>> {
    if depth > MOST_DEPTH {
        return Err(too_deep());
    }
    let text = value.get();
    let items: Vec<(Option<String>, &RawValue)> = if text.starts_with('{') {
        let Entries(entries) = parse(text)?;
        entries.into_iter().map(|(k, it)| (Some(k), it)).collect()
    } else if text.starts_with('[') {
        let values: Vec<&RawValue> = parse(text)?;
        if !values.iter().any(|it| it.get().starts_with(['[', '{'])) {
            return Ok(Node::Flat(&text[1..text.len() - 1]));
        }
        values.into_iter().map(|it| (None, it)).collect()
    } else {
        return Ok(Node::Plain(text));
    };
    let child = |(key, value)| Ok((key, node(value, depth + 1)?));
    let children: Result<_> = items.into_iter().map(child).collect();
    children.map(Node::Nested)
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::input(format!("faulty JSON: {error}")))
}

/// The entries of an object in their order. A map would drop a piece whose key repeats.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> std::result::Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
