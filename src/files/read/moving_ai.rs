//! The maps of the Moving AI path-finding benchmarks.
//!
//! ```text
//! type octile
//! height 2
//! width 3
//! map
//! @.T
//! @G.
//! ```

use super::form::{Block, BlockKind, Form};
use super::text::{Line, skip_blank};
use crate::error::Result;
use crate::grid::Bitboard;

/// The terrain that can be walked on: two kinds of ground, and swamp.
pub(super) const PASSABLE: &str = ".GS";

/// The header has a line each for the type, the height and the width, in any order.
const HEADER_LINES: usize = 3;

pub(super) struct MovingAi;

impl Form for MovingAi {
    fn blocks<'a>(&self, _: &'a str, lines: &[Line<'a>]) -> Result<Option<Vec<Block<'a>>>> {
        Ok(rows(lines)?.map(|rows| vec![Block::new(BlockKind::Map, rows.to_vec())]))
    }
}

/// Gives the rows of the map, if the lines start as one does. What follows the rows is ignored.
fn rows<'b, 'a>(lines: &'b [Line<'a>]) -> Result<Option<&'b [Line<'a>]>> {
    let lines = skip_blank(lines);
    let Some((header, body)) = lines.split_at_checked(HEADER_LINES) else {
        return Ok(None);
    };
    let values = ["type", "height", "width"].map(|name| value_of(name, header));
    let [Some(_), Some(height), Some(width)] = values else {
        return Ok(None);
    };

    let bad_header = || {
        header[0].fault(
            "a Moving AI map starts with the lines 'type ...', 'height N', 'width N' and 'map'",
        )
    };
    let height: usize = height.parse().map_err(|_| bad_header())?;
    let width: usize = width.parse().map_err(|_| bad_header())?;
    let body = match body {
        [keyword, body @ ..] if keyword.text.trim() == "map" => body,
        _ => return Err(bad_header()),
    };
    Bitboard::check_size(height, width)?;

    let Some(rows) = body.get(..height) else {
        return Err(lines[lines.len() - 1].fault(format!(
            "the map ends after {} of its {height} rows",
            body.len()
        )));
    };
    for line in rows {
        if line.text.trim_end().chars().count() != width {
            return Err(line.fault(format!(
                "this row is not {width} cells wide, as the map's header says"
            )));
        }
    }
    Ok(Some(rows))
}

/// Gives the rest of the line that starts with `name`.
fn value_of<'a>(name: &str, header: &[Line<'a>]) -> Option<&'a str> {
    let value = header
        .iter()
        .find_map(|line| line.text.trim().strip_prefix(name))?;
    Some(value.trim())
}
