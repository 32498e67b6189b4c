//! Bytes as numbered lines of text.

use std::borrow::Cow;
use std::ops::Range;

use super::cell::is_filler;
use crate::error::{Error, Result};
use crate::message::{Message, message};

/// A [`Line`] takes 40 bytes however short it is, so their number needs a limit of its own.
const MOST_LINES: usize = 1 << 26;

/// This many characters are enough to recognise a line by, and few enough to keep a message short.
const EXCERPT_LENGTH: usize = 40;

/// A file's form is told from this many lines, and cells of a line, so that it costs little however
/// large the grid is. The rest must then agree.
pub(crate) const SAMPLE: usize = 64;

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// The lines are numbered from 1.
    pub number: usize,
    /// The byte of the whole text at which it starts.
    pub offset: usize,
    pub text: &'a str,
    pub is_ascii: bool,
}

impl<'a> Line<'a> {
    /// Gives the line with just `part` of its text, which must be a slice of it.
    pub fn narrowed_to(&self, part: &'a str) -> Self {
        Self {
            offset: self.offset + offset_in(self.text, part),
            text: part,
            ..*self
        }
    }

    /// Gives the line in its place, without its text.
    pub fn emptied(&self) -> Self {
        self.narrowed_to(&self.text[..0])
    }

    /// Makes a note that names this line.
    pub fn remark(&self, remark: impl Into<Message>) -> Message {
        let number = self.number;
        message!("line {number}: {}", remark)
    }

    /// Makes an error that names this line.
    pub fn fault(&self, cause: impl Into<Message>) -> Error {
        Error::at_line(self.number, cause)
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether it is blank, or a spreadsheet's empty row.
    pub fn is_empty(&self) -> bool {
        self.text.chars().all(is_filler)
    }

    /// The bytes of the whole text that it takes.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }
}

/// Decodes the bytes as UTF-8, or as what a byte-order mark says that they are.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        let up_to_fault = lines(&text).take_while(|line| line.offset <= offset);
        return Err(not_text(bytes, up_to_fault.count()));
    }
    Ok(text)
}

/// Splits a text into lines. Fails on a NUL, which betrays a binary file or UTF-16 with no
/// byte-order mark.
pub(crate) fn all_lines(text: &str) -> Result<Vec<Line<'_>>> {
    // A text has no more lines than bytes, which spares most files the count.
    if text.len() > MOST_LINES && lines(text).nth(MOST_LINES).is_some() {
        return Err(Error::size("the file is past the limit of 2^26 lines"));
    }
    let mut all = Vec::new();
    for line in lines(text) {
        if memchr::memchr(b'\0', line.text.as_bytes()).is_some() {
            return Err(not_text(text.as_bytes(), line.number));
        }
        all.try_reserve(1)
            .map_err(|_| Error::memory("not enough memory for so many lines"))?;
        all.push(line);
    }
    Ok(all)
}

/// Makes the error for a file that is no text. It names the kind of the file, if that is well
/// known.
fn not_text(bytes: &[u8], line: usize) -> Error {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() != infer::MatcherType::Text);
    let Some(kind) = kind else {
        let cause = "this is not UTF-8 text; save the file as plain text or CSV in UTF-8";
        return Error::at_line(line, cause);
    };
    let image = kind.mime_type().strip_prefix("image/");
    let name = image.unwrap_or(kind.extension()).to_uppercase();
    Error::input(format!(
        "this is {name}, which is not read; save it as plain text or CSV, or a picture as PNG"
    ))
}

/// Lines end at LF, CRLF or CR, or at CR and CRLF, which Python's `csv` writes on Windows.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut offset = 0;
    let mut number = 0;
    std::iter::from_fn(move || {
        if offset >= text.len() {
            return None;
        }
        let rest = &text[offset..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (text, after) = rest.split_at(length);
        number += 1;
        let line = Line {
            number,
            offset,
            text,
            is_ascii: text.is_ascii(),
        };
        let mut long_endings = ["\r\r\n", "\r\n"].into_iter();
        let ending = long_endings.find(|ending| after.starts_with(ending));
        offset += length + ending.map_or(1, str::len);
        Some(line)
    })
}

/// Gives the lines from the first that is not blank.
pub(crate) fn skip_blank<'b, 'a>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let blank = lines.iter().take_while(|line| line.is_blank()).count();
    &lines[blank..]
}

/// Gives the first few of the lines.
pub(crate) fn sample<'b, 'a>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    &lines[..lines.len().min(SAMPLE)]
}

/// Finds where `part`, which must be a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Quotes the start of a text for a message, with anything unprintable escaped.
pub(crate) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_LENGTH).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("'{}{ellipsis}'", start.escape_debug())
}
