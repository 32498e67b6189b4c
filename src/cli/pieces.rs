//! `tilecount pieces`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde_json::{Value, json};
use tilecount::{Bitboard, Board, ListedTile, Result, TileSet};

use crate::args::{Loader, TileArgs};
use crate::console::output;
use crate::render::Picture;

/// Drawings go side by side up to this width, which any terminal has.
const LINE_WIDTH: usize = 80;
const GUTTER: usize = 3;

const EXAMPLES: &str = "\
Examples:
  tilecount pieces
  tilecount pieces tetrominoes --orient rotate
  printf 'AAB\\nABB\\n' | tilecount pieces --pieces - --json";

/// Draw the named pieces, or some tiles as they are read
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// As for --tiles [default: every named piece]
    list: Option<String>,
    #[command(flatten)]
    tiles: TileArgs,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        self.tiles.tiles.extend(self.list.take());
        let listed = self.list_tiles()?.into_iter();
        let figures = listed.map(Figure::new).collect::<Result<Vec<_>>>()?;
        if self.json {
            let tiles: Vec<_> = figures.iter().map(Figure::to_json).collect();
            output::print_json(&json!({"tiles": tiles}))
        } else {
            output::to_stdout(|out| write_shelves(&figures, out))
        }
    }

    fn list_tiles(&self) -> Result<Vec<ListedTile>> {
        if self.tiles.is_empty() {
            return TileSet::catalogue().list();
        }
        let mut loader = Loader::default();
        let tiles = loader.tiles(&self.tiles)?;
        let listed = tiles.list()?;
        loader.remark_on_supplies(&tiles, &Board::rectangle(u64::MAX, u64::MAX));
        Ok(listed)
    }
}

struct Figure {
    name: String,
    copies: Option<RangeInclusive<u64>>,
    cells: Bitboard,
}

impl Figure {
    fn new(tile: ListedTile) -> Result<Self> {
        let cells = tile.shape.to_bitboard()?;
        Picture::check_size(cells.rows() as u64, cells.cols() as u64)?;
        Ok(Self {
            name: tile.name,
            copies: tile.supply,
            cells,
        })
    }

    fn to_json(&self) -> Value {
        let rows: Vec<_> = (0..self.cells.rows()).map(|row| self.row(row)).collect();
        let copies = self.copies.as_ref();
        json!({
            "name": self.name,
            "drawing": rows.join("/"),
            "area": self.cells.len(),
            "supply": copies.map(|copies| [copies.start(), copies.end()]),
        })
    }

    /// As `--pieces` reads one.
    fn label(&self) -> String {
        let name = &self.name;
        match self.copies.clone().map(RangeInclusive::into_inner) {
            None => format!("{name}:"),
            Some((least, most)) if least == most => format!("{name} ({least}):"),
            Some((least, most)) => format!("{name} ({least}..{most}):"),
        }
    }

    /// Empty below the last.
    fn row(&self, row: usize) -> String {
        if row >= self.cells.rows() {
            return String::new();
        }
        let mark = |col| {
            if self.cells.contains((row, col)) {
                '#'
            } else {
                '.'
            }
        };
        (0..self.cells.cols()).map(mark).collect()
    }

    fn width(&self) -> usize {
        self.label().chars().count().max(self.cells.cols()) + GUTTER
    }
}

fn write_shelves(mut figures: &[Figure], out: &mut dyn Write) -> io::Result<()> {
    while !figures.is_empty() {
        let mut width = 0;
        let fits = |figure: &&Figure| {
            width += figure.width();
            width <= LINE_WIDTH + GUTTER
        };
        let fitting = figures.iter().take_while(fits).count();
        let (shelf, rest) = figures.split_at(fitting.max(1));
        write_line(shelf, Figure::label, out)?;
        let height = shelf.iter().map(|figure| figure.cells.rows()).max();
        for row in 0..height.unwrap_or(0) {
            write_line(shelf, |figure| figure.row(row), out)?;
        }
        if !rest.is_empty() {
            writeln!(out)?;
        }
        figures = rest;
    }
    Ok(())
}

fn write_line(
    shelf: &[Figure],
    part_of: impl Fn(&Figure) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut line = String::new();
    for figure in shelf {
        let part = part_of(figure);
        line += &part;
        line += &" ".repeat(figure.width() - part.chars().count());
    }
    writeln!(out, "{}", line.trim_end())
}
