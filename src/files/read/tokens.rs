//! The strings in a program's list, and what stands between its items.

use super::cell::QUOTES;

pub(super) fn is_punctuation(mark: char) -> bool {
    matches!(mark, ',' | ';') || mark.is_whitespace()
}

/// Skips what may stand between the items of a list: commas, blanks and comments.
pub(super) fn skip_punctuation(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_punctuation);
        let remark = text.strip_prefix('#').map(|it| it.trim_start_matches(' '));
        let is_remark = remark.is_some_and(|it| it.starts_with(char::is_alphanumeric));
        if !is_remark && !text.starts_with("//") {
            return text;
        }
        text = &text[text.find(['\n', '\r']).unwrap_or(text.len())..];
    }
}

/// Gives the string that the text starts with, quotes included.
pub(super) fn first_string(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|mark| QUOTES.contains(mark))?;
    let length = text[1..].find([quote, '\n', '\r'])?;
    let string = &text[..length + 2];
    string.ends_with(quote).then_some(string)
}
