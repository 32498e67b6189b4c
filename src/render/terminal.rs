//! A picture as text: a letter per cell, on colour if the terminal takes it.

use std::io::{self, Write};

use super::Picture;

/// From the 256 colours that every terminal has. A terminal draws no outlines, so neighbours must differ in colour.
const BACKGROUNDS: [u8; 12] = [222, 111, 210, 114, 183, 215, 80, 218, 149, 147, 180, 152];
const COVERED: u8 = 240;

impl Picture {
    pub fn write_text(&self, has_colour: bool, out: &mut dyn Write) -> io::Result<()> {
        let backgrounds = if has_colour {
            self.backgrounds()
        } else {
            Vec::new()
        };
        for row in 0..self.rows {
            let mut line = String::new();
            for region in (0..self.cols).map(|col| self.region((row, col)) as usize) {
                match (backgrounds.get(region), self.regions[region].mark) {
                    (None, mark) => line.push(mark),
                    (Some(_), '.') => line += "\x1b[0m  ",
                    (Some(_), '#') => line += &format!("\x1b[48;5;{COVERED}m  "),
                    (Some(&colour), mark) => {
                        line += &format!("\x1b[38;5;238;48;5;{}m{mark} ", BACKGROUNDS[colour])
                    }
                }
            }
            writeln!(out, "{line}{}", if has_colour { "\x1b[0m" } else { "" })?;
        }
        Ok(())
    }

    /// For each region in turn, a background that its earlier neighbours do not have.
    fn backgrounds(&self) -> Vec<usize> {
        let mut earlier = vec![Vec::new(); self.regions.len()];
        for (row, col) in (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col))) {
            let here = self.region((row, col)) as usize;
            for beside in [(row + 1, col), (row, col + 1)].map(|cell| self.region(cell) as usize) {
                earlier[here.max(beside)].extend((here != beside).then_some(here.min(beside)));
            }
        }
        let mut chosen = Vec::new();
        for (region, neighbours) in earlier.iter().enumerate() {
            let mut colours =
                (0..BACKGROUNDS.len()).map(|offset| (region + offset) % BACKGROUNDS.len());
            chosen.push(
                colours
                    .find(|colour| neighbours.iter().all(|&other| chosen[other] != *colour))
                    .unwrap_or(0),
            );
        }
        chosen
    }
}
