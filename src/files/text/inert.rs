//! Keeps a terminal from obeying the control characters in a user's text.

use std::io::{self, Write};

/// In UTF-8, each control character past ASCII is this byte and then one of the range.
const LEAD_OF_HIGH_CONTROL: u8 = 0xc2;
const ENDS_OF_HIGH_CONTROLS: std::ops::Range<u8> = 0x80..0xa0;

/// A writer that spells out every control character but tabs and the ends of lines.
pub struct Inert<W> {
    out: W,
    /// The last byte, if the next one decides whether it is to be spelled out.
    undecided: Option<u8>,
}

impl<W: Write> Inert<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            undecided: None,
        }
    }

    fn write_byte(&mut self, byte: u8) -> io::Result<()> {
        match (self.undecided.take(), byte) {
            (Some(LEAD_OF_HIGH_CONTROL), _) if ENDS_OF_HIGH_CONTROLS.contains(&byte) => {
                return self.spell_out(byte);
            }
            (Some(b'\r'), next) if next != b'\n' => self.spell_out(b'\r')?,
            (Some(harmless), _) => self.out.write_all(&[harmless])?,
            (None, _) => {}
        }
        match byte {
            LEAD_OF_HIGH_CONTROL | b'\r' => self.undecided = Some(byte),
            b'\t' | b'\n' => self.out.write_all(&[byte])?,
            _ if byte.is_ascii_control() => self.spell_out(byte)?,
            _ => self.out.write_all(&[byte])?,
        }
        Ok(())
    }

    fn spell_out(&mut self, control: u8) -> io::Result<()> {
        write!(self.out, "{}", char::from(control).escape_debug())
    }
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.iter().try_for_each(|&byte| self.write_byte(byte))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out_wherever_the_writes_are_cut() {
        let text = "a\rb\u{1b}[2J\u{9b}\u{7f}\t§█\r\n";
        for length in 1..=text.len() {
            let mut writer = Inert::new(Vec::new());
            for part in text.as_bytes().chunks(length) {
                writer.write_all(part).unwrap();
            }
            assert_eq!(
                writer.out,
                "a\\rb\\u{1b}[2J\\u{9b}\\u{7f}\t§█\r\n".as_bytes()
            );
        }
    }
}
