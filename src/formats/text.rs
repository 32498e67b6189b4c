//! Bytes as numbered lines of text.

use std::borrow::Cow;

use crate::{Error, ErrorKind, Result};

const MOST_LINES: usize = 1 << 26;
const NOT_TEXT: &str = "this is not UTF-8 text; save the file as plain text or CSV in UTF-8";

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// Where it starts in the whole text.
    pub offset: usize,
    pub text: &'a str,
    pub is_ascii: bool,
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
    match is_malformed
        .then(|| text.find(char::REPLACEMENT_CHARACTER))
        .flatten()
    {
        Some(at) => Err(Error::at_line(
            lines(&text).take_while(|line| line.offset <= at).count(),
            NOT_TEXT,
        )),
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
        let line = Line {
            number,
            offset,
            text: &rest[..length],
            is_ascii: rest[..length].is_ascii(),
        };
        offset += length
            + if rest[length..].starts_with("\r\n") {
                2
            } else {
                1
            };
        Some(line)
    })
}

/// The start of a text, quoted for a message, with anything unprintable escaped.
pub(super) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!(
        "'{}{}'",
        start.escape_debug(),
        if start.len() < text.len() { "..." } else { "" }
    )
}

pub(super) fn all_lines(text: &str) -> Result<Vec<Line<'_>>> {
    if text.len() > MOST_LINES && lines(text).nth(MOST_LINES).is_some() {
        return Err(Error::size("the file is past the limit of 2^26 lines"));
    }
    let mut all = Vec::new();
    for line in lines(text) {
        if memchr::memchr(0, line.text.as_bytes()).is_some() {
            return Err(line.fault(NOT_TEXT));
        }
        all.try_reserve(1)
            .map_err(|_| Error::new(ErrorKind::Memory, "not enough memory for so many lines"))?;
        all.push(line);
    }
    Ok(all)
}
