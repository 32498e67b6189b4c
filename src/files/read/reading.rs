//! What a reader returns.

use crate::message::Message;

/// What a file held, and notes on it, such as which titles were skipped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// The board, the maze or the shapes that were read.
    pub value: T,
    /// The notes are for the user to read. One that is about a line of the file names it.
    pub notes: Vec<String>,
    /// The same notes, with their settings as data.
    remarks: Vec<Message>,
}

impl<T> Reading<T> {
    pub(super) fn new(value: T, remarks: Vec<Message>) -> Self {
        let notes = remarks.iter().map(Message::to_string).collect();
        Self {
            value,
            notes,
            remarks,
        }
    }

    pub(super) fn without_notes(value: T) -> Self {
        Self::new(value, Vec::new())
    }

    /// Gives the notes with their settings as data, for a front end to spell in its own way.
    #[cfg_attr(not(any(feature = "cli", test)), expect(dead_code))]
    pub(crate) fn remarks(&self) -> &[Message] {
        &self.remarks
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reading<U> {
        Reading {
            value: convert(self.value),
            notes: self.notes,
            remarks: self.remarks,
        }
    }

    /// Converts the value in a way that may fail, and keeps the notes.
    pub(super) fn try_map<U, E>(
        self,
        convert: impl FnOnce(T) -> Result<U, E>,
    ) -> Result<Reading<U>, E> {
        Ok(Reading {
            value: convert(self.value)?,
            notes: self.notes,
            remarks: self.remarks,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Board, Lattice, Message, Setting, Shape};

    fn settings(message: &Message) -> Vec<Setting> {
        message.settings().collect()
    }

    #[test]
    fn notes_name_their_settings_as_data() {
        let shapes = Shape::read_all(b"#..#\n").unwrap();
        assert_eq!(settings(&shapes.remarks()[0]), [Setting::Pieces]);
    }

    #[test]
    fn errors_name_their_settings_as_data() {
        use Setting::{Free, Pieces, Threshold};
        let board = |text: &str| Board::read(text.as_bytes(), None).unwrap_err();
        let triangles = Board::read_on(Lattice::Triangle, b"^v\n", Some("o"));
        for (error, named) in [
            (board(".*\n..\n"), &[Free][..]),
            (board(".^\n..\n"), &[Setting::Lattice, Free]),
            (board("0,2,0\n0,0,1\n"), &[Free]),
            (board("..\n..\n\n..\n"), &[Setting::Lattice]),
            (triangles.unwrap_err(), &[Free, Setting::Lattice]),
            (Board::read_picture(b"..\n", 9).unwrap_err(), &[Threshold]),
            (Shape::read_all(b"AAB\nABB\n").unwrap_err(), &[Pieces]),
        ] {
            assert_eq!(settings(error.message()), named, "{error}");
        }
    }
}
