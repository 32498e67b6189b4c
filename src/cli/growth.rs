//! `tilecount growth`.

use std::ops::ControlFlow;

use serde::Serialize;

use super::digits::shared_digits;
use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::{self, Progress, User, output, progress, watchdog};
use crate::setting::Group;
use crate::{Growth, Loader, Result, Setting, Strip, Widths};

const EXAMPLES: &str = "\
Examples:
  tilecount growth --cols 12 --wrap cylinder --tiles monomino,domino
  tilecount growth --cols 4..10 --squares 1,2 --weight 2x2=0.5
  tilecount growth --cols 7 --tiles domino --json
  tilecount growth --cols 3x3 --tiles 1x1x2";

/// Find how fast the counts on strips of one width grow, to the digits that are proved
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    /// The width of the strip, or several, as in 4..17 or 4..16..2; for cubes and balls, the size
    /// of a layer, such as 2x3
    #[arg(long, value_name = "W", help_heading = "Strip")]
    cols: String,
    /// Print one JSON object for each width, with the bounds
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        let wrap = options::of(Setting::Wrap).help_heading("Strip");
        let mut options = options::of_groups(&[Group::Tiles]);
        options.extend([Setting::Lattice, Setting::Cell, Setting::ReadAs].map(options::of));
        options.push(wrap.help("cylinder (join the left and right edges) or none"));
        let of_groups = options::of_groups(&[Group::Rules, Group::Limits]);
        options.extend(of_groups.into_iter().map(with_real_weights));
        options
    }
}

fn with_real_weights(option: clap::Arg) -> clap::Arg {
    if option.get_long() != Some(Setting::Weight.name()) {
        return option;
    }
    option.value_name("TILE=X").help(
        "Each copy of a tile, of a family or of 'total' multiplies the count by X, which may be \
         any positive number; it may repeat, and the later holds",
    )
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let request = self.given.request()?;
        let options = terminal::enforce_limits(&request);
        let widths: Widths = self.cols.parse()?;
        let mut printed = Ok(());
        let print = |strip, found| {
            if widths.strips.last() == Some(&strip) {
                watchdog::stop_the_clock();
            }
            printed = progress::aside(|| self.print(strip, found, &widths));
            match printed {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let find = || widths.growth(&request, &mut Loader::new(User), &options, print);
        progress.watch(&options.monitor, find)?;
        printed
    }

    fn print(&self, strip: Strip, found: Growth, widths: &Widths) -> Result<()> {
        if self.json {
            return output::print_json(&Answer::new(strip, found));
        }
        let growth = shared_digits([found.lower, found.upper]);
        let entropy = shared_digits(found.entropy_bounds());
        let period = found.period.to_string();
        if widths.strips.len() == 1 {
            let lines = format!("growth   {growth}\nentropy  {entropy}\nperiod   {period}");
            return output::print_line(lines);
        }
        if widths.strips[0] == strip {
            print_row(["cols", "growth", "entropy", "period"])?;
        }
        let cols = match strip.rows {
            Some(rows) => format!("{rows}x{}", strip.cols),
            None => strip.cols.to_string(),
        };
        print_row([&cols, &growth, &entropy, &period])
    }
}

/// A row is printed as soon as it is known, so the columns have room for the longest numbers.
fn print_row([cols, growth, entropy, period]: [&str; 4]) -> Result<()> {
    output::print_line(format!("{cols:<4}  {growth:<20}  {entropy:<20}  {period}"))
}

/// These are the fields of `--json`, in their order.
#[derive(Serialize)]
struct Answer {
    cols: u64,
    growth: f64,
    /// It is null if no long board has a tiling.
    entropy: f64,
    period: u64,
    lower: f64,
    upper: f64,
    /// The rows of a layer, if the cells are cubes or balls.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<u64>,
}

impl Answer {
    fn new(strip: Strip, found: Growth) -> Self {
        Self {
            cols: strip.cols,
            growth: found.growth,
            entropy: found.entropy,
            period: found.period,
            lower: found.lower,
            upper: found.upper,
            rows: strip.rows,
        }
    }
}
