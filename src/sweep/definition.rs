//! A sweep whose every case has been checked, and that is ready to run.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::case::Case;
use super::columns::Columns;
use super::dealing::shard_of_rank;
use super::fingerprint::fingerprint;
use super::format::{Format, Layout, SequenceArgs};
use super::parameters::Parameters;
use super::place::Place;
use super::row::Row;
use super::tag::{Question, Tag};
use super::template::{self, AlwaysEmpty};
use crate::args::{CountArgs, Loader, ProblemArgs, ShardArg};
use crate::console::errors::bad_input;
use crate::host::Host;
use crate::record::{Record, is_limit};
use crate::runtime::Control;
use crate::runtime::locked;
use crate::{Options, Outcome, Problem, Result};

/// The options that say which cases there are.
#[derive(clap::Args)]
pub struct SweepArgs {
    #[command(flatten)]
    count: CountArgs,
    /// A parameter. VALUES are words and ranges (1..20, 2..20..2, 0..{d} after a parameter d)
    /// split at ',', or whole texts split at ';'
    #[arg(
        short = 'p',
        long = "param",
        value_name = "NAME=VALUES",
        help_heading = "Sweep"
    )]
    parameters: Vec<String>,
}

impl SweepArgs {
    /// The sweep's job. The limits and the folders for the work need not suit this machine.
    pub fn fingerprint(&self, host: Arc<dyn Host>) -> Result<String> {
        let parameters = Parameters::parse(&self.parameters)?;
        let mut loader = Loader::for_sweep(host);
        for number in 0..parameters.case_count() {
            let args = template::fill(&self.count, &parameters, number);
            match args.and_then(|args| loader.problem(&args.problem)) {
                Err(error) if !is_limit(&error) => return Err(parameters.in_case(number)(error)),
                _ => {}
            }
        }
        Ok(fingerprint(&self.count, &parameters, &loader))
    }
}

pub struct Sweep {
    /// The options of `count`, with placeholders in them.
    pub template: CountArgs,
    pub parameters: Parameters,
    pub columns: Columns,
    pub layout: Layout,
    pub shard: Option<Place>,
    /// All of them, or else the shard's, in order of number.
    pub cases: Vec<Case>,
    /// Its fingerprint.
    pub job: String,
    /// The files of all the cases.
    pub checkpoints: HashSet<PathBuf>,
    pub host: Arc<dyn Host>,
    loader: Mutex<Loader>,
}

/// A case that has been tried.
#[derive(Clone)]
pub struct Attempt {
    pub case: usize,
    pub result: Result<Outcome>,
    /// It is found only if the sweep [needs](Sweep::needs_greatest_k) it.
    pub greatest_k: Option<u64>,
    /// How long it ran, which an error does not say.
    pub seconds: f64,
}

impl Sweep {
    /// Bad input in any case is refused here, before any work.
    pub fn new(
        args: &SweepArgs,
        format: Format,
        sequence: SequenceArgs,
        shard: Option<ShardArg>,
        host: Arc<dyn Host>,
    ) -> Result<Self> {
        let parameters = Parameters::parse(&args.parameters)?;
        let template = args.count.clone();
        let columns = Columns {
            parameters: parameters.names(),
            has_k: template.problem.has_k(),
            has_tag: shard.is_some(),
        };
        let values = parameters.iter().flat_map(|parameter| &parameter.values);
        let question = question_of(&template.problem);
        let layout = Layout::new(format, sequence, &columns, question, values)?;
        let shard = shard.map(|shard| Place {
            index: shard.index as usize,
            total: shard.shards as usize,
        });
        let mut loader = Loader::for_sweep(host.clone());
        let mut checkpoints = HashSet::new();
        let mut cases = check_cases(&template, &parameters, &mut loader, &mut checkpoints)?;
        if let Some(shard) = shard {
            cases = deal(cases, shard);
        }
        Ok(Self {
            job: fingerprint(&template, &parameters, &loader),
            template,
            parameters,
            columns,
            layout,
            shard,
            cases,
            checkpoints,
            host,
            loader: Mutex::new(loader),
        })
    }

    pub fn input_paths(&self) -> Vec<String> {
        locked(&self.loader).paths()
    }

    pub fn args(&self, case: usize) -> Result<CountArgs> {
        template::fill(&self.template, &self.parameters, case)
    }

    pub fn load(&self, case: usize) -> Result<(Problem, Options)> {
        let args = self.args(case)?;
        locked(&self.loader).count(&args)
    }

    pub fn question(&self) -> Question {
        question_of(&self.template.problem)
    }

    /// A file's rows are this sweep's whether or not they were verified.
    pub fn jobs_to_resume(&self) -> [String; 2] {
        let other_way = CountArgs {
            verify: !self.template.verify,
            ..self.template.clone()
        };
        let other_job = fingerprint(&other_way, &self.parameters, &locked(&self.loader));
        [self.job.clone(), other_job]
    }

    /// A row of a triangle ends at the greatest K that has a tiling, whose count a modulus may make
    /// 0. A shard needs that K too, since it may be merged into a triangle.
    pub fn needs_greatest_k(&self) -> bool {
        let may_be_triangle = self.layout.is_triangle() || self.shard.is_some();
        let has_modulus = self.template.problem.modulus.is_some();
        may_be_triangle && self.question() == Question::EachK && has_modulus
    }

    /// The rows of a case that finished or hit a limit. A fatal error is passed on.
    pub fn rows(&self, attempt: &Attempt) -> Result<Vec<Row>> {
        let args = self.args(attempt.case)?;
        let record = Record::new(&attempt.result, args.engine_name(), attempt.seconds)?;
        let values = self.parameters.values(attempt.case);
        let values = values.into_iter().map(String::from).collect();
        let whole = Row {
            greatest_k: attempt.greatest_k,
            tag: self.tag(attempt.case),
            ..Row::new(values, record, &self.job)
        };
        Ok(whole.parted_by_k())
    }

    /// There is none unless this is a shard.
    pub fn tag(&self, case: usize) -> Option<Tag> {
        Some(Tag {
            shard: self.shard?,
            case: Place {
                index: case,
                total: self.parameters.case_count(),
            },
            question: Some(self.question()),
        })
    }
}

fn question_of(problem: &ProblemArgs) -> Question {
    if problem.has_one_k() {
        Question::OneK
    } else if problem.by.is_some() {
        Question::EachK
    } else {
        Question::Count
    }
}

fn check_cases(
    template: &CountArgs,
    parameters: &Parameters,
    loader: &mut Loader,
    checkpoints: &mut HashSet<PathBuf>,
) -> Result<Vec<Case>> {
    template::check_all_are_used(template, parameters)?;

    let mut always_empty = AlwaysEmpty::default();
    let mut cases = Vec::new();
    for number in 0..parameters.case_count() {
        let in_case = parameters.in_case(number);
        let args = template::fill(template, parameters, number).map_err(&in_case)?;
        always_empty.look_at(&args);
        match check_case(&args, loader, checkpoints) {
            Ok(problem) => cases.push(Case::new(number, &problem)),
            Err(error) if is_limit(&error) => cases.push(Case::past_a_limit(number)),
            Err(error) => return Err(in_case(error)),
        }
    }
    for remark in always_empty.remarks() {
        loader.note_once(remark);
    }
    Ok(cases)
}

/// Returns the case's problem, and adds its checkpoint to those that are taken.
fn check_case(
    args: &CountArgs,
    loader: &mut Loader,
    checkpoints: &mut HashSet<PathBuf>,
) -> Result<Problem> {
    let (problem, options) = loader.count(args)?;
    Control::new(&options).check_is_wanted()?;
    problem.validate(&options)?;
    if let Some(path) = options.checkpoint {
        let is_new = checkpoints.insert(path);
        if !is_new {
            return Err(bad_input(
                "--checkpoint needs a file for each case; put the parameters in its name",
            ));
        }
    }
    Ok(problem)
}

/// The cases that fall to a shard, in order of number.
fn deal(mut cases: Vec<Case>, shard: Place) -> Vec<Case> {
    cases.sort_by_key(|case| Reverse((case.width(), case.length())));
    let mut dealt = Vec::new();
    for (rank, case) in cases.into_iter().enumerate() {
        if shard_of_rank(rank, shard.total) == shard.index {
            dealt.push(case);
        }
    }
    dealt.sort_by_key(|case| case.number);
    dealt
}
