//! The seam between a question and the front end that asks it.

use crate::message::Message;
use crate::runtime::Options;

/// Whoever asks a question. It hears the notes, and may have a say in how the work is run. Any
/// function of a [`Message`] is a caller that only hears the notes.
pub trait Caller: Send + Sync {
    /// Hears a remark that is no error, such as on how a drawing was read.
    fn note(&self, note: Message);

    /// Adjusts the options that have been made from a request, as by giving them a monitor.
    fn adopt(&self, _options: &mut Options) {}

    /// Adjusts the options of a sweep's case, just before that is counted.
    fn before_case(&self, _options: &mut Options) {}

    /// The bytes that are in use already, and that a sweep is to take off its memory budget.
    fn bytes_held(&self) -> u64 {
        0
    }
}

impl<F: Fn(Message) + Send + Sync> Caller for F {
    fn note(&self, note: Message) {
        self(note);
    }
}
