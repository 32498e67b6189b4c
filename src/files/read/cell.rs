//! What the text of one cell stands for, and what may stand between cells.

pub(super) const QUOTES: [char; 2] = ['"', '\''];
/// Boards and shapes are written in these marks, unless the user names others.
pub(super) const USUAL_MARKS: &str = "01.#Xx*+";

/// Whether a spreadsheet might put this between cells.
pub(super) fn is_delimiter(mark: char) -> bool {
    matches!(mark, ',' | ';' | '\t')
}

/// Whether this can stand between or around the cells of a table.
pub(super) fn is_filler(mark: char) -> bool {
    is_delimiter(mark) || mark == '"' || mark.is_whitespace()
}

/// Whether this takes no room: it joins or styles emoji, or is a stray byte-order mark.
pub(super) fn is_invisible(mark: char) -> bool {
    matches!(
        mark,
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
    )
}

/// Gives the runs of characters between the filler of a line.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_filler).filter(|field| !field.is_empty())
}

/// Gives each visible character as a cell.
pub(super) fn characters(line: &str) -> impl Iterator<Item = &str> {
    line.matches(|mark| !is_invisible(mark))
}

/// Gives what is inside the quotes, if the text is one quoted string.
pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    QUOTES.into_iter().find_map(|quote| {
        let inside = text.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains(quote)).then_some(inside)
    })
}

pub(super) fn has_several_marks(text: &str) -> bool {
    text.chars().nth(1).is_some()
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Gives the one character that a cell comes to: its own, or the digit that it is worth. An empty
/// cell and a no-break space come to a space.
#[inline]
pub(super) fn mark_of(cell: &str) -> Option<char> {
    let mut marks = cell.chars();
    match (marks.next(), marks.next()) {
        (None | Some('\u{a0}' | '\u{2007}' | '\u{202f}'), None) => Some(' '),
        (mark, None) => mark,
        _ => digit_worth(value_of(cell)?),
    }
}

fn digit_worth(value: f64) -> Option<char> {
    let digit = value as u8;
    char::from_digit(digit.into(), 10).filter(|_| f64::from(digit) == value)
}

pub(super) fn is_binary(cell: &str) -> bool {
    matches!(mark_of(cell), Some('0' | '1'))
}

/// Gives the number that a cell spells, as `1`, `1.0`, `1,0`, `1e+00` and `True` all do.
#[inline]
pub(super) fn value_of(cell: &str) -> Option<f64> {
    match cell.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        // A text such as `010` is a run of cells.
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9' | b'-' | b'+' | b'.', _, ..] => parse_decimal(cell),
        _ if cell.eq_ignore_ascii_case("true") => Some(1.0),
        _ if cell.eq_ignore_ascii_case("false") => Some(0.0),
        _ => None,
    }
}

fn parse_decimal(cell: &str) -> Option<f64> {
    let with_comma = || cell.replacen(',', ".", 1).parse().ok();
    let value: f64 = cell.parse().ok().or_else(with_comma)?;
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_read_by_its_value() {
        for one in ["1", "1.", "1.0", "1,00", "+1", "1.0e+00", "TRUE"] {
            assert_eq!(mark_of(one), Some('1'), "{one}");
        }
        for zero in ["0", "-0.0", "0E0", "False"] {
            assert_eq!(mark_of(zero), Some('0'), "{zero}");
        }
        for neither in ["0.5", "-1", "10", "256", "01", "nan", "-inf", ".."] {
            assert_eq!(mark_of(neither), None, "{neither}");
        }
    }
}
