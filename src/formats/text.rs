//! Bytes as numbered lines of text.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Result};

const MOST_LINES: usize = 1 << 26;

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Where it starts in the whole text.
    pub offset: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::at_line(self.number, cause)
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let malformed = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    match malformed.or_else(|| memchr::memchr(0, text.as_bytes())) {
        Some(at) => {
            let line = lines(&text).take_while(|line| line.offset <= at).count();
            Err(Error::at_line(line, "this is not UTF-8 text; save the file as plain text or CSV in UTF-8"))
        }
        None => Ok(text),
    }
}

/// Lines end at LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let (mut offset, mut number) = (0, 0);
    std::iter::from_fn(move || {
        let rest = text.get(offset..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        number += 1;
        let line = Line { number, offset, text: &rest[..length] };
        offset += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// The start of a text, quoted for a message, with anything unprintable escaped.
pub(super) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("'{}{}'", start.escape_debug(), if start.len() < text.len() { "..." } else { "" })
}

pub(super) fn all_lines(text: &str) -> Result<Vec<Line<'_>>> {
    let (count, mut all) = (lines(text).take(MOST_LINES + 1).count(), Vec::new());
    if count > MOST_LINES {
        return Err(Error::size("the file is past the limit of 2^26 lines"));
    }
    all.try_reserve_exact(count)
        .map_err(|_| Error::new(ErrorKind::Memory, format!("not enough memory for {count} lines")))?;
    all.extend(lines(text));
    Ok(all)
}
