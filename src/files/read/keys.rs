//! What the keys of an object mean, in JSON or in a program's text.

use super::cell::{QUOTES, fields};
use super::form::{Block, BlockKind};
use super::text::{Line, excerpt};
use crate::error::Result;

/// What a key says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    /// The value is a shape, and the key is not its name.
    Shape,
    Board,
    Name,
    Count,
    Height,
    Width,
    /// The value changes no count.
    Idle,
    /// The key is the name of a list, or else has no meaning.
    Other,
}

const KEYS: [(Key, &str); 7] = [
    (
        Key::Shape,
        "shape cells grid matrix coords coordinates pattern drawing blocks",
    ),
    (Key::Board, "board region free"),
    (Key::Name, "name id label letter"),
    (Key::Count, "count copies quantity qty amount"),
    (Key::Height, "height rows"),
    (Key::Width, "width cols columns"),
    (Key::Idle, "color colour colors colours rgb area"),
];

impl Key {
    pub fn of(key: &str) -> Self {
        let has_key = |keys: &str| keys.split(' ').any(|known| known.eq_ignore_ascii_case(key));
        let known = KEYS.iter().find(|(_, keys)| has_key(keys));
        known.map_or(Self::Other, |&(meaning, _)| meaning)
    }

    /// Whether a list under this key is a shape that has no name. `rows` may be one.
    pub fn is_generic(self) -> bool {
        matches!(self, Self::Shape | Self::Height)
    }
}

/// Fails unless a plain field has a meaning, or is words. `grid` is the object's one grid, if it has
/// just one.
pub(super) fn check_field(key: &str, value: &Line, grid: Option<&Block>) -> Result<()> {
    let bare = value.text.trim_matches(QUOTES);
    let is_drawing = bare.chars().all(|mark| "#*Xx01.-_ /\\n".contains(mark));
    let is_words = bare != value.text && !is_drawing && bare.contains(char::is_alphabetic);
    let width = |grid: &Block, row: &Line| match grid.kind {
        BlockKind::Strings => row.text.chars().count(),
        _ => fields(row.text).count(),
    };
    let size = match (Key::of(key), grid) {
        (Key::Height, Some(grid)) => grid.lines.len(),
        (Key::Width, Some(grid)) => grid
            .lines
            .iter()
            .map(|row| width(grid, row))
            .max()
            .unwrap_or(0),
        (Key::Height | Key::Width | Key::Name, _) | (Key::Count, Some(_)) => return Ok(()),
        (Key::Other, _) if is_words || bare.is_empty() => return Ok(()),
        _ if bare != value.text => {
            return Err(value.fault("a shape in one string is not read; give a list of its rows"));
        }
        _ => return Err(not_read(key, value)),
    };
    if bare.parse() == Ok(size) {
        return Ok(());
    }
    Err(value.fault(format!(
        "the field {} is {}, but the grid has {size}; give the grid as a list of its rows, or remove \
         the field",
        excerpt(key),
        excerpt(bare)
    )))
}

/// Fails if an object has another list beside its shape, which would be taken for a piece.
pub(super) fn check_has_one_shape(lists: &[(String, Line)]) -> Result<()> {
    let (shapes, others): (Vec<_>, Vec<_>) =
        lists.iter().partition(|(key, _)| Key::of(key).is_generic());
    match shapes
        .into_iter()
        .skip(1)
        .chain(others.iter().copied())
        .next()
    {
        Some((key, row)) if others.len() < lists.len() => Err(not_read(key, row)),
        _ => Ok(()),
    }
}

fn not_read(key: &str, value: &Line) -> crate::Error {
    value.fault(format!(
        "the field {} is not read; remove it, or call it 'count' if it is the count of one piece",
        excerpt(key)
    ))
}
