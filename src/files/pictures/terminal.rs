//! A picture as text: a letter per cell, on colour if the terminal takes it.

use std::io::{self, Write};

use super::picture::{BLANK_MARK, OBSTACLE_MARK, PAPER_MARK, Picture};
use crate::Cell;

const RESET: &str = "\x1b[0m";
const BOLD_GREEN: &str = "\x1b[1;32m";

// These are from the 256 colours that every terminal has.
const PIECE_BACKGROUNDS: [u8; 12] = [222, 111, 210, 114, 183, 215, 80, 218, 149, 147, 180, 152];
const OBSTACLE_BACKGROUND: u8 = 240;
const LETTER_COLOUR: u8 = 238;

const DISC: char = '●';
/// This stands for a ball that no piece covers.
const RING: char = '○';

#[derive(Clone, Copy)]
pub enum TextStyle {
    Plain,
    Coloured,
}

impl TextStyle {
    /// Makes the text stand out, if this style can.
    pub fn highlight(self, text: &str) -> String {
        match self {
            Self::Plain => text.into(),
            Self::Coloured => format!("{BOLD_GREEN}{text}{RESET}"),
        }
    }
}

impl Picture {
    pub fn write_text(&self, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        match style {
            TextStyle::Plain => self.write_plain(out),
            TextStyle::Coloured if self.canvas().has_discs() => self.write_coloured_discs(out),
            TextStyle::Coloured => self.write_coloured(out),
        }
    }

    fn write_plain(&self, out: &mut dyn Write) -> io::Result<()> {
        for row in 0..self.rows() {
            let line: String = (0..self.cols())
                .map(|col| self.mark_at((row, col)))
                .collect();
            writeln!(out, "{}", line.trim_end_matches(BLANK_MARK))?;
        }
        Ok(())
    }

    /// Gives the mark of a position. A cell that takes two columns has its mark in the first.
    fn mark_at(&self, cell: Cell) -> char {
        if self.canvas().is_slanted() && self.cell_style().corners(cell).is_empty() {
            return BLANK_MARK;
        }
        self.region_at(cell).mark
    }

    /// Writes the cells on colours. A square takes two characters, which makes it about as wide as
    /// it is high. A slanted drawing is wide enough as it is.
    fn write_coloured(&self, out: &mut dyn Write) -> io::Result<()> {
        let backgrounds = self.backgrounds();
        let width = if self.canvas().is_slanted() { 1 } else { 2 };
        for row in 0..self.rows() {
            for col in 0..self.cols() {
                let background = backgrounds[self.id_at((row, col)) as usize];
                let mut shown = BLANK_MARK;
                match self.region_at((row, col)).mark {
                    PAPER_MARK | BLANK_MARK => write!(out, "{RESET}")?,
                    OBSTACLE_MARK => write!(out, "\x1b[48;5;{OBSTACLE_BACKGROUND}m")?,
                    _ => {
                        write!(out, "\x1b[38;5;{LETTER_COLOUR};48;5;{background}m")?;
                        shown = self.mark_at((row, col));
                    }
                }
                write!(out, "{shown:width$}")?;
            }
            writeln!(out, "{RESET}")?;
        }
        Ok(())
    }

    /// Writes each ball as a disc in its piece's colour. Colours repeat, so its letter follows.
    fn write_coloured_discs(&self, out: &mut dyn Write) -> io::Result<()> {
        let colours = self.backgrounds();
        for row in 0..self.rows() {
            for col in 0..self.cols() {
                let colour = colours[self.id_at((row, col)) as usize];
                match self.region_at((row, col)).mark {
                    BLANK_MARK => write!(out, "  ")?,
                    PAPER_MARK => write!(out, "{RESET}{RING} ")?,
                    OBSTACLE_MARK => write!(out, "\x1b[38;5;{OBSTACLE_BACKGROUND}m{DISC} ")?,
                    letter => write!(out, "\x1b[38;5;{colour}m{DISC}{letter}")?,
                }
            }
            writeln!(out, "{RESET}")?;
        }
        Ok(())
    }

    /// Chooses a background for each region. A terminal draws no outlines, so neighbours must
    /// differ: each region takes the next colour in turn that none of its earlier neighbours has.
    fn backgrounds(&self) -> Vec<u8> {
        let mut backgrounds = Vec::new();
        for (region, neighbours) in self.earlier_neighbours().iter().enumerate() {
            let is_unused = |colour: &u8| {
                neighbours
                    .iter()
                    .all(|&other| backgrounds[other] != *colour)
            };
            let mut in_turn = PIECE_BACKGROUNDS;
            in_turn.rotate_left(region % PIECE_BACKGROUNDS.len());
            let unused = in_turn.into_iter().find(is_unused);
            backgrounds.push(unused.unwrap_or(PIECE_BACKGROUNDS[0]));
        }
        backgrounds
    }

    /// Lists for each region those that touch it and were added before it. They may repeat.
    fn earlier_neighbours(&self) -> Vec<Vec<usize>> {
        let mut earlier = vec![Vec::new(); self.regions().len()];
        for (row, col) in self.cells() {
            let here = self.id_at((row, col)) as usize;
            for cell_beside in [(row + 1, col), (row, col + 1)] {
                let beside = self.id_at(cell_beside) as usize;
                if beside != here {
                    earlier[here.max(beside)].push(here.min(beside));
                }
            }
        }
        earlier
    }
}
