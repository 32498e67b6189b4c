//! `tilecount pieces`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::{User, output};
use crate::files::pictures::Canvas;
use crate::setting::Group;
use crate::{
    Board, ErrorKind, Lattice, ListedTile, Loader, Request, Result, Setting, TileRequest, TileSet,
};

/// Drawings go side by side up to this width, which any terminal has.
const LINE_WIDTH: usize = 80;
/// So many blanks stand between two drawings.
const GUTTER: usize = 3;
/// A board with sides of this length has room for any tile that can be drawn.
const ROOMY_SIDE: u64 = 1 << 32;

const EXAMPLES: &str = "\
Examples:
  tilecount pieces
  tilecount pieces tetrominoes --orient rotate
  tilecount pieces hexiamonds
  printf 'AAB\\nABB\\n' | tilecount pieces --pieces - --json";

/// Draw the named pieces, or some tiles as they are read
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// As for --tiles [default: every named piece]
    list: Option<String>,
    #[command(flatten)]
    given: GivenSettings<Self>,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        let mut options = options::of_groups(&[Group::Tiles]);
        options.extend([Setting::Lattice, Setting::Cell, Setting::ReadAs].map(options::of));
        options
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut request = self.given.request()?;
        request.tiles.lists.extend(self.list);
        let listed = list_tiles(&request)?.into_iter();
        let exhibits = listed.map(Exhibit::new).collect::<Result<Vec<_>>>()?;
        if self.json {
            let tiles: Vec<_> = exhibits.iter().map(Exhibit::to_json).collect();
            output::print_json(&json!({"tiles": tiles}))
        } else {
            output::to_stdout(|out| write_side_by_side(&exhibits, out))
        }
    }
}

fn list_tiles(request: &Request) -> Result<Vec<ListedTile>> {
    let wanted = &request.tiles;
    let lattice = request.lattice.unwrap_or_else(|| implied_lattice(wanted));
    if wanted.is_empty() {
        return TileSet::catalogue_on(lattice).list();
    }
    let mut reader = request.reader();
    reader.lattice = lattice;
    let mut loader = Loader::new(User);
    let tiles = loader.tiles(wanted, &reader)?;
    let listed = tiles.list()?;
    loader.remark_on_supplies(&tiles, &Board::of_size(lattice, [ROOMY_SIDE; 3])?);
    Ok(listed)
}

/// With no board to go by, the lattice is the first that has all the tiles.
fn implied_lattice(wanted: &TileRequest) -> Lattice {
    let has_list = |lattice, list: &String| {
        let parsed = TileSet::parse_on(lattice, list);
        !parsed.is_err_and(|error| error.kind() == ErrorKind::Input)
    };
    let by_side = [
        (Setting::Cubes, &wanted.cubes),
        (Setting::Triangles, &wanted.triangles),
    ];
    let has_all = |&lattice: &Lattice| {
        let suits = |(setting, lists): &(Setting, &Vec<String>)| {
            lists.is_empty() || Lattice::implied_by_setting(*setting) == Some(lattice)
        };
        by_side.iter().all(suits) && wanted.lists.iter().all(|list| has_list(lattice, list))
    };
    Lattice::ALL.into_iter().find(has_all).unwrap_or_default()
}

struct Exhibit {
    name: String,
    copies: Option<RangeInclusive<u64>>,
    area: u128,
    /// The tile's drawing on one line.
    drawing: String,
    /// The same drawing, layer by layer and row by row.
    layers: Vec<Vec<String>>,
}

impl Exhibit {
    fn new(tile: ListedTile) -> Result<Self> {
        let cells = Board::from(tile.shape.clone());
        Canvas::of_board(&cells).check_size()?;
        let drawing = tile.shape.drawing()?;
        let gap = cells.lattice().gap_in_pieces();
        // A row with no cell keeps its dots, since an empty line would end the drawing.
        let drawn = |row: &str| {
            row.replace(
                '.',
                if row.contains(|it| it != '.') {
                    gap
                } else {
                    "."
                },
            )
        };
        let rows_of = |layer: &str| layer.split('/').map(drawn).collect();
        Ok(Self {
            name: tile.name,
            copies: tile.supply,
            area: cells.free_cells(),
            layers: drawing.split("//").map(rows_of).collect(),
            drawing,
        })
    }

    fn to_json(&self) -> Value {
        let copies = self.copies.as_ref();
        json!({
            "name": self.name,
            "drawing": self.drawing,
            "area": self.area,
            "supply": copies.map(|copies| [copies.start(), copies.end()]),
        })
    }

    /// Gives its name and supply, in the form that `--pieces` reads.
    fn label(&self) -> String {
        let name = &self.name;
        match self.copies.clone().map(RangeInclusive::into_inner) {
            None => format!("{name}:"),
            Some((least, most)) if least == most => format!("{name} ({least}):"),
            Some((least, most)) => format!("{name} ({least}..{most}):"),
        }
    }

    /// Gives one row of its drawing, which is empty past the last.
    fn row(&self, layer: usize, row: usize) -> String {
        let rows = self.layers.get(layer);
        let row = rows.and_then(|rows| rows.get(row));
        row.cloned().unwrap_or_default()
    }

    fn width(&self) -> usize {
        self.label().chars().count().max(self.layers[0][0].len()) + GUTTER
    }
}

fn write_side_by_side(mut exhibits: &[Exhibit], out: &mut dyn Write) -> io::Result<()> {
    while !exhibits.is_empty() {
        let mut width = 0;
        let fits = |exhibit: &&Exhibit| {
            width += exhibit.width();
            width <= LINE_WIDTH + GUTTER
        };
        let fitting = exhibits.iter().take_while(fits).count();
        let (band, rest) = exhibits.split_at(fitting.max(1));
        write_band(band, out)?;
        if !rest.is_empty() {
            writeln!(out)?;
        }
        exhibits = rest;
    }
    Ok(())
}

fn write_band(band: &[Exhibit], out: &mut dyn Write) -> io::Result<()> {
    write_line(band, Exhibit::label, out)?;
    let layers = band.iter().map(|exhibit| exhibit.layers.len()).max();
    for layer in 0..layers.unwrap_or(0) {
        if layer > 0 {
            writeln!(out, "--")?;
        }
        let in_layer = band.iter().filter_map(|exhibit| exhibit.layers.get(layer));
        for row in 0..in_layer.map(Vec::len).max().unwrap_or(0) {
            write_line(band, |exhibit| exhibit.row(layer, row), out)?;
        }
    }
    Ok(())
}

fn write_line(
    band: &[Exhibit],
    part_of: impl Fn(&Exhibit) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut line = String::new();
    for exhibit in band {
        let part = part_of(exhibit);
        line += &part;
        line += &" ".repeat(exhibit.width() - part.chars().count());
    }
    writeln!(out, "{}", line.trim_end())
}
