//! Sentences for the user, in which settings are data.
//!
//! One setting is `--mod` at the command line, `mod` in Python and `Problem::modulus` in Rust. So a
//! message keeps its settings apart from its text, and each front end spells them its own way. A
//! user's own text is never taken for a setting.

use std::cell::RefCell;
use std::fmt::{self, Write};

use crate::setting::Setting;

/// The text of an error or a note. It displays its settings as this crate names them, in backticks.
///
/// ```
/// use tilecount::{Board, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(2, 2), TileSet::parse("domino")?);
/// (problem.fewest, problem.most) = (true, true);
/// let error = problem.count().unwrap_err();
/// let text = error.message().spelled(|setting| setting.name().to_uppercase());
/// assert_eq!(text, "FEWEST and MOST cannot be combined");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    text: String,
    /// Each setting comes with the place in the text at which it stands. The places rise.
    settings: Vec<(usize, Setting)>,
}

/// Makes a [`Message`] as `format!` makes a string. Each `{}` takes a setting, a message, an error
/// or some text. Any other value is named within its braces, as in `{rows}`.
macro_rules! message {
    ($format:literal $(, $part:expr)* $(,)?) => {{
        let draft = $crate::message::Draft::default();
        draft.write(format_args!($format $(, draft.part($part))*));
        draft.finish()
    }};
}
pub(crate) use message;

impl Message {
    /// Gives the text, with each setting as `spell` writes it. Any control character in a user's
    /// text is escaped, so that a terminal does not obey it.
    pub fn spelled(&self, spell: impl Fn(Setting) -> String) -> String {
        inert(&self.with_settings(spell))
    }

    fn with_settings(&self, spell: impl Fn(Setting) -> String) -> String {
        let mut spelled = String::new();
        let mut copied = 0;
        for &(place, setting) in &self.settings {
            spelled += &self.text[copied..place];
            spelled += &spell(setting);
            copied = place;
        }
        spelled + &self.text[copied..]
    }

    /// Gives the settings that it names, in their order.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.settings.iter().map(|&(_, setting)| setting)
    }

    fn append(&mut self, other: &Self) {
        for &(place, setting) in &other.settings {
            self.settings.push((self.text.len() + place, setting));
        }
        self.text += &other.text;
    }
}

/// Gives the text with its control characters escaped.
pub(crate) fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for mark in text.chars() {
        if mark.is_control() {
            inert.extend(mark.escape_debug());
        } else {
            inert.push(mark);
        }
    }
    inert
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.with_settings(|setting| format!("`{}`", setting.in_rust())))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        let settings = Vec::new();
        Self { text, settings }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self {
            text: String::new(),
            settings: vec![(0, setting)],
        }
    }
}

impl From<&Self> for Message {
    fn from(message: &Self) -> Self {
        message.clone()
    }
}

/// A message that [`message!`] is writing. The formatter hands it the text, and each part adds
/// itself when its turn comes.
#[derive(Default)]
pub(crate) struct Draft(RefCell<Message>);

impl Draft {
    pub fn part(&self, part: impl Into<Message>) -> impl fmt::Display {
        let part = part.into();
        fmt::from_fn(move |_| {
            self.0.borrow_mut().append(&part);
            Ok(())
        })
    }

    pub fn write(mut self: &Self, arguments: fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = self.write_fmt(arguments);
    }

    pub fn finish(self) -> Message {
        self.0.into_inner()
    }
}

impl Write for &Draft {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.borrow_mut().text += text;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn as_flag(setting: Setting) -> String {
        format!("--{}", setting.name())
    }

    #[test]
    fn settings_keep_their_places_in_a_message_within_a_message() {
        let line = 7;
        let cause = message!("{} and {} cannot be combined", Setting::By, Setting::Sum);
        let whole = message!("{} on line {line}: {}.", Setting::Pieces, cause);
        assert_eq!(
            whole.spelled(as_flag),
            "--pieces on line 7: --by and --sum cannot be combined."
        );
        assert_eq!(
            whole.to_string(),
            "`Shape::read_pieces` on line 7: `Problem::by` and `Problem::sum` cannot be combined."
        );
    }

    #[test]
    fn a_users_text_is_never_taken_for_a_setting() {
        let name = "`free` --wrap {}";
        let message = message!("{name}: give {}", Setting::Free);
        assert_eq!(message.spelled(as_flag), "`free` --wrap {}: give --free");
    }
}
