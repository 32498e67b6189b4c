//! `tilecount compare`.

use std::io::{self, Write};
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::{Progress, User, output};
use crate::files::results::Completion;
use crate::files::text::table::write_table;
use crate::files::text::units::{describe_seconds, three_digits};
use crate::setting::Group;
use crate::{Comparison, Engine, Loader, Result, Timing, Timings};

const HEADINGS: [&str; 6] = ["engine", "status", "time", "work", "speed-up", "count"];

const EXAMPLES: &str = "\
Examples:
  tilecount compare 8x8 --squares 1,2
  tilecount compare 14x14 --squares 1,2 --timeout 1
  tilecount compare 18x18 --tiles domino --engines split,determinant --json";

/// Time the engines against each other, and check that they agree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    /// The engines to run, each under --timeout (10s by default)
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = usual_engines(),
        help_heading = "Comparison"
    )]
    engines: Vec<Engine>,
    /// Print one JSON object
    #[arg(long, help_heading = "Comparison")]
    json: bool,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        use Group::{Board, Limits, Questions, Rules, Tiles};
        options::of_groups(&[Tiles, Board, Rules, Questions, Limits])
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let request = self.given.request()?;
        // The time limit is for each engine, and not for the process.
        let options = request.options_for(&User);
        let problem = Loader::new(User).problem(&request)?;
        let comparison = Comparison::new(problem, &self.engines, &options)?;
        let timings = progress.follow(|| comparison.fraction_done(), || comparison.run())?;
        if self.json {
            output::print_json(&to_json(&timings))?;
        } else {
            output::to_stdout(|out| write_text(&timings, out))?;
        }
        timings.verdict()
    }
}

/// Lists the default of `--engines` as a user would type it.
fn usual_engines() -> &'static str {
    static LIST: LazyLock<String> =
        LazyLock::new(|| Comparison::USUAL_ENGINES.map(|it| it.to_string()).join(","));
    &LIST
}

fn to_json(timings: &Timings) -> Value {
    let entry = |timing: &Timing| {
        let outcome = timing.result.as_ref().ok();
        json!({
            "engine": timing.engine.to_string(),
            "status": status(timing),
            "count": outcome.map(|it| it.count.to_string()),
            "seconds": timing.time.as_secs_f64(),
            "repeats": timing.repeats,
            "work": outcome.map(|it| it.work),
            "speedup": timings.speedup(timing),
        })
    };
    json!({
        "agree": timings.engines_agree(),
        "speedup_is_lower_bound": timings.speedups_are_lower_bounds(),
        "engines": Vec::from_iter(timings.each.iter().map(entry)),
    })
}

fn write_text(timings: &Timings, out: &mut dyn Write) -> io::Result<()> {
    let mut table = vec![HEADINGS.map(String::from).to_vec()];
    table.extend(timings.each.iter().map(|timing| table_row(timings, timing)));
    write_table(&table, out)?;
    let finished = timings.finished().count();
    if finished > 1 && timings.engines_agree() {
        writeln!(out, "The {finished} engines that finished agree.")?;
    }
    Ok(())
}

fn table_row(timings: &Timings, timing: &Timing) -> Vec<String> {
    let time = describe_seconds(timing.time.as_secs_f64());
    let time = bounded(time, timing.has_timed_out());
    let mut row = vec![timing.engine.to_string(), status(timing).into(), time];
    if let Ok(outcome) = &timing.result
        && let Some(speedup) = timings.speedup(timing)
    {
        let factor = format!("{}x", three_digits(speedup));
        row.push(format!("{} {}", outcome.work, timing.engine.unit_of_work()));
        row.push(bounded(factor, timings.speedups_are_lower_bounds()));
        row.push(outcome.count.to_string());
    }
    row
}

fn status(timing: &Timing) -> &'static str {
    let limit = timing.result.as_ref().err().and_then(Completion::of_limit);
    limit.unwrap_or(Completion::Ok).name()
}

fn bounded(amount: String, is_lower_bound: bool) -> String {
    if is_lower_bound {
        format!("> {amount}")
    } else {
        amount
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Board, By, Error, ErrorKind, Options, Outcome, Problem, TileSet, UBig};

    /// Counts the 3x3 board with squares of sides 1 and 2, by the number of tiles.
    fn true_outcome() -> Outcome {
        let tiles = TileSet::squares([1, 2]).unwrap();
        let mut problem = Problem::new(Board::rectangle(3, 3), tiles);
        problem.by = Some(By::Total);
        problem.count_with(&Options::default()).unwrap()
    }

    fn compare(results: impl IntoIterator<Item = Result<Outcome>>) -> Timings {
        let each = [Engine::Backtrack, Engine::Memo, Engine::Split]
            .into_iter()
            .zip(results)
            .map(|(engine, result)| Timing {
                engine,
                result,
                time: Duration::from_secs(1),
                repeats: 1,
            });
        Timings {
            each: each.collect(),
        }
    }

    fn text(timings: &Timings) -> String {
        let mut bytes = Vec::new();
        write_text(timings, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn timeout() -> Result<Outcome> {
        Err(Error::new(ErrorKind::Timeout, "out of time"))
    }

    #[track_caller]
    fn assert_mismatch(timings: &Timings) {
        assert_eq!(to_json(timings)["agree"], false);
        assert!(!text(timings).contains("agree"));
        let error = timings.verdict().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mismatch);
    }

    #[test]
    fn different_counts_are_a_mismatch() {
        let mut wrong = true_outcome();
        wrong.count += UBig::ONE;
        assert_mismatch(&compare([Ok(true_outcome()), timeout(), Ok(wrong)]));
    }

    #[test]
    fn one_total_divided_differently_is_a_mismatch() {
        let mut wrong = true_outcome();
        wrong.by = Some(vec![(9, wrong.count.clone())]);
        assert_mismatch(&compare([Ok(true_outcome()), Ok(wrong)]));
    }

    #[test]
    fn an_engine_that_hit_a_limit_does_not_disagree() {
        let timings = &compare([timeout(), Ok(true_outcome()), Ok(true_outcome())]);
        assert_eq!(to_json(timings)["agree"], true);
        assert!(text(timings).ends_with("The 2 engines that finished agree.\n"));
        assert!(timings.verdict().is_ok());
    }
}
