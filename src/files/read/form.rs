//! The formats of text. Each finds the rows of the grids in a file, and gives them as blocks.

use super::brackets::Brackets;
use super::cell::{has_several_marks, inside_quotes};
use super::json::Json;
use super::moving_ai::MovingAi;
use super::text::{self, Line};
use crate::error::Result;

/// The first of these that knows a text reads it. Any other text is plain lines.
const FORMS: [&dyn Form; 3] = [&MovingAi, &Json, &Brackets];

pub(super) trait Form {
    /// Gives the blocks of a text with these lines, or `None` if it is not of this form.
    fn blocks<'a>(&self, text: &'a str, lines: &[Line<'a>]) -> Result<Option<Vec<Block<'a>>>>;
}

/// Some lines that belong together.
pub(super) struct Block<'a> {
    pub lines: Vec<Line<'a>>,
    pub kind: BlockKind,
    /// The key or the variable that holds it. It is empty if that is no name, as `shape` is not.
    pub key: Option<String>,
    /// The plain fields of the object that holds it, such as a name or a count.
    pub fields: Vec<(String, Line<'a>)>,
    /// Whether it is the next grid in the same list as the block before it.
    pub follows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// The lines are as the file has them, with any titles, labels and empty lines.
    Text,
    /// Each line is a row that was a string in a list.
    Strings,
    /// Each line is a row that was a list of cells.
    Lists,
    /// Each line is a row that was a list in round brackets.
    Tuples,
    /// Each line is a row of a Moving AI map.
    Map,
}

impl<'a> Block<'a> {
    pub fn new(kind: BlockKind, lines: Vec<Line<'a>>) -> Self {
        Self {
            lines,
            kind,
            key: None,
            fields: Vec::new(),
            follows: false,
        }
    }
}

/// Gives the lines that are in no list, and the blocks that are lists.
pub(super) fn lines_and_lists<'b, 'a>(
    blocks: &'b [Block<'a>],
) -> (Vec<Line<'a>>, Vec<&'b Block<'a>>) {
    let (texts, lists): (Vec<_>, Vec<_>) = blocks.iter().partition(|it| it.kind == BlockKind::Text);
    (
        texts.iter().flat_map(|it| &it.lines).copied().collect(),
        lists,
    )
}

pub(super) fn blocks(text: &str) -> Result<Vec<Block<'_>>> {
    let mut lines = text::all_lines(text)?;
    for line in &mut lines {
        if is_fence(line) {
            *line = line.emptied();
        }
    }
    for form in FORMS {
        if let Some(blocks) = form.blocks(text, &lines)? {
            return Ok(blocks);
        }
    }
    for line in &mut lines {
        *line = unquoted(line);
    }
    Ok(vec![Block::new(BlockKind::Text, lines)])
}

/// Whether the line opens or closes a block of code in Markdown.
fn is_fence(line: &Line) -> bool {
    let language = line.text.trim_end().strip_prefix("```");
    language.is_some_and(|name| name.chars().all(char::is_alphanumeric))
}

/// Takes off the quotes that a spreadsheet or a program has put round a whole row.
fn unquoted<'a>(line: &Line<'a>) -> Line<'a> {
    let quoted = line.text.trim().trim_end_matches([',', ';']);
    match inside_quotes(quoted) {
        Some(row) if has_several_marks(row) => line.narrowed_to(row),
        _ => *line,
    }
}
