//! The functions that Python calls. Each starts a job that asks the library one question.

use std::ops::ControlFlow;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilecount::{
    Comparison, Composition, Engine, Error, Journey, Loader, Options, Piece, Problem, Request,
    Result, Strip, Sweep, Tiling, Widths,
};

use crate::answer::Answer;
use crate::job::{Job, Worksite};
use crate::keywords::{PySource, Template, with_keywords};

#[pyfunction]
pub fn count(template: &Template) -> PyResult<Job> {
    on_request(template, |request, site| {
        let options = request.options_for(&site.caller);
        let outcome = if request.names_exact_cover() {
            let cover = request.exact_cover(&site.caller)?;
            options.in_turn(|options| cover.count_with(options))?
        } else {
            let problem = Loader::new(site.caller.clone()).problem(&request)?;
            options.in_turn(|options| problem.count_with(options))?
        };
        site.give(Answer::Count(outcome));
        Ok(())
    })
}

#[pyfunction]
pub fn estimate(template: &Template, full: bool) -> PyResult<Job> {
    let of_problem = if full {
        Problem::estimate_in_full
    } else {
        Problem::estimate
    };
    on_request(template, move |request, site| {
        let options = request.options_for(&site.caller);
        let estimate = if request.names_exact_cover() {
            let cover = request.exact_cover(&site.caller)?;
            options.in_turn(|options| cover.estimate(options))?
        } else {
            let problem = Loader::new(site.caller.clone()).problem(&request)?;
            options.in_turn(|options| of_problem(&problem, options))?
        };
        site.give(Answer::Estimate(estimate));
        Ok(())
    })
}

#[pyfunction]
pub fn samples(template: &Template, seed: u64, number: usize) -> PyResult<Job> {
    on_problem(template, move |problem, options, site| {
        let start = |options: &Options| Ok(problem.samples(seed, options)?.take(number));
        give_tilings(
            &problem,
            number,
            &options,
            start,
            std::convert::identity,
            site,
        )
    })
}

#[pyfunction]
pub fn solutions(template: &Template, seed: u64, number: usize) -> PyResult<Job> {
    on_problem(template, move |problem, options, site| {
        let start = |options: &Options| Ok(problem.solutions(seed, options)?.take(number));
        give_tilings(
            &problem,
            number,
            &options,
            start,
            Tiling::lettered_by_name,
            site,
        )
    })
}

#[pyfunction]
pub fn heat(template: &Template, exact: bool) -> PyResult<Job> {
    let of_problem = if exact {
        Problem::heat
    } else {
        Problem::rough_heat
    };
    on_problem(template, move |problem, options, site| {
        let map = options.in_turn(|options| of_problem(&problem, options))?;
        site.give(Answer::Heat(Box::new(map)));
        Ok(())
    })
}

#[pyfunction]
pub fn tilings(template: &Template) -> PyResult<Job> {
    on_problem(template, |problem, options, site| {
        let start = |options: &Options| problem.tilings(options);
        give_tilings(&problem, 1, &options, start, std::convert::identity, site)
    })
}

#[pyfunction]
pub fn recurrence(template: &Template, cols: String, step: u64) -> PyResult<Job> {
    on_request(template, move |request, site| {
        let options = request.options_for(&site.caller);
        let mut strip: Strip = cols.parse()?;
        strip.step = step;
        let problem = strip.problem(&request, &mut Loader::new(site.caller.clone()))?;
        let recurrence = options.in_turn(|options| strip.recurrence(&problem, options))?;
        site.give(Answer::Recurrence(recurrence));
        Ok(())
    })
}

#[pyfunction]
pub fn growth(template: &Template, cols: String) -> PyResult<Job> {
    on_request(template, move |request, site| {
        let options = request.options_for(&site.caller);
        let mut loader = Loader::new(site.caller.clone());
        let give = |strip, found| match site.give(Answer::Growth(strip, found)) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let widths: Widths = cols.parse()?;
        widths.growth(&request, &mut loader, &options, give)
    })
}

#[pyfunction]
pub fn compare(template: &Template, engines: Option<Vec<String>>) -> PyResult<Job> {
    let engines: Vec<Engine> = match engines {
        Some(names) => names
            .iter()
            .map(|name| engine_named(name))
            .collect::<PyResult<_>>()?,
        None => Comparison::USUAL_ENGINES.into(),
    };
    on_problem(template, move |problem, options, site| {
        let comparison = Arc::new(Comparison::new(problem, &engines, &options)?);
        site.caller.follow(&comparison, Comparison::fraction_done);
        let timings = comparison.run()?;
        timings.verdict()?;
        for timing in &timings.each {
            site.give(Answer::Timing(timing.clone(), timings.speedup(timing)));
        }
        Ok(())
    })
}

fn engine_named(name: &str) -> PyResult<Engine> {
    let refusal = |error: Error| format!("`engines`: {}", with_keywords(error.message()));
    name.parse().map_err(refusal).map_err(PyValueError::new_err)
}

#[pyfunction]
pub fn sweep(template: &Template, parameters: Vec<String>) -> PyResult<Job> {
    let template = template.0.clone();
    Job::start(move |site| {
        let sweep = Arc::new(Sweep::new(template, &parameters, site.caller.clone())?);
        site.caller.follow(&sweep, Sweep::fraction_done);
        sweep.run(|counted| _ = site.give(Answer::of_case(counted, &sweep)))
    })
}

#[pyfunction]
pub fn compose(template: &Template, small: PySource, copies: Option<String>) -> PyResult<Job> {
    let small = small.into_source()?;
    on_request(template, move |request, site| {
        let options = request.options_for(&site.caller);
        let copies = copies.as_deref().map(str::parse).transpose()?;
        let composition =
            Composition::read(&request, &small, copies.unwrap_or_default(), &site.caller)?;
        if let Some(tiling) = options.in_turn(|options| composition.tiling(options))? {
            site.give(Answer::Tiling(tiling));
        }
        Ok(())
    })
}

#[pyfunction]
pub fn flood(template: &Template, start: Option<String>) -> PyResult<Job> {
    let mut journey = Journey::default();
    journey.from = start;
    on_request(template, move |request, site| {
        site.give(Answer::Cells(journey.flood(&request, &site.caller)?));
        Ok(())
    })
}

#[pyfunction]
pub fn shortest_path(
    template: &Template,
    start: Option<String>,
    goal: Option<String>,
    outside: bool,
) -> PyResult<Job> {
    let mut journey = Journey::default();
    (journey.from, journey.to, journey.may_go_outside) = (start, goal, outside);
    on_request(template, move |request, site| {
        if let Some(path) = journey.shortest_path(&request, &site.caller)? {
            site.give(Answer::Path(path));
        }
        Ok(())
    })
}

fn on_request(
    template: &Template,
    work: impl FnOnce(Request, &Worksite) -> Result<()> + Send + 'static,
) -> PyResult<Job> {
    let request = template.0.to_request().map_err(crate::failure)?;
    Job::start(move |site| work(request, site))
}

fn on_problem(
    template: &Template,
    work: impl FnOnce(Problem, Options, &Worksite) -> Result<()> + Send + 'static,
) -> PyResult<Job> {
    on_request(template, |request, site| {
        let options = request.options_for(&site.caller);
        let problem = Loader::new(site.caller.clone()).problem(&request)?;
        work(problem, options, site)
    })
}

/// Gives the tilings that `start` finds, for as long as Python wants them.
///
/// The first `number` are found before any is given, since only such work can start again if other
/// calls crowd it out. Those that come before an error are given all the same.
fn give_tilings<I: Iterator<Item = Result<Vec<Piece>>>>(
    problem: &Problem,
    number: usize,
    options: &Options,
    start: impl Fn(&Options) -> Result<I>,
    lettered: fn(Tiling) -> Tiling,
    site: &Worksite,
) -> Result<()> {
    let tiling = |pieces| Tiling::new(&problem.board, problem.wrap, &problem.tiles, pieces);
    // A board that is too large to draw is refused before any work.
    tiling(Vec::new())?;
    site.say_input_is_read();

    let mut first = Vec::new();
    let others = options.in_turn(|options| {
        first.clear();
        let mut tilings = start(options)?;
        for pieces in tilings.by_ref().take(number) {
            first.push(Ok(pieces?));
        }
        Ok(tilings)
    });
    let (others, failure) = match others {
        Ok(others) => (Some(others), None),
        Err(error) => (None, Some(Err(error))),
    };
    for pieces in first
        .into_iter()
        .chain(failure)
        .chain(others.into_iter().flatten())
    {
        let are_more_wanted = site.give(Answer::Tiling(lettered(tiling(pieces?)?)));
        if !are_more_wanted {
            break;
        }
    }
    Ok(())
}
