//! Exact-cover problems that lie on no board.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;

use super::conflicts::check_modulus;
use super::count::SHARE_BEFORE_CHECK;
use super::estimate::Estimate;
use super::outcome::{Keys, Outcome};
use crate::arith::{Ring, Track};
use crate::cover::explicit::{CoverBuilder, ExplicitCover, Item, Items, Worth};
use crate::engines::backtrack::CoverSearch;
use crate::engines::{Forecast, Purpose};
use crate::error::{Error, Result};
use crate::files::read::Reading;
use crate::files::read::dlx::Dlx;
use crate::files::stored::Part;
use crate::message::message;
use crate::model::Fingerprint;
use crate::planner::{Solver, verify};
use crate::runtime::{Budget, Engine, Limits, Options, Share};
use crate::setting::Setting;

/// Some items, and options that each take some of them. A solution is a set of options that takes
/// each primary item exactly once, and each secondary item at most once. It is read from, and
/// displays as, the text of a `.dlx` file.
///
/// ```
/// use tilecount::{ExactCover, Options};
/// let cover = ExactCover::read(b"a b | x\na x\nb x\nb\na b\n")?.value;
/// assert_eq!(cover.count()?, 2_u8.into());
/// let first = cover.solutions(&Options::default())?.next().unwrap()?;
/// assert_eq!(first, [0, 2]);
/// assert_eq!(cover.option(0), ["a", "x"]);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactCover {
    pub(super) dlx: Dlx,
    /// Count modulo this number, from 1 to 2^63.
    pub modulus: Option<u64>,
}

impl ExactCover {
    /// Reads a file in the format of Knuth's program DLX1. An error names its line. As there, an
    /// option with no primary item is left out.
    pub fn read(bytes: &[u8]) -> Result<Reading<Self>> {
        Ok(Dlx::read(bytes)?.map(|dlx| Self { dlx, modulus: None }))
    }

    /// The number of its items, both primary and secondary.
    pub fn items(&self) -> usize {
        self.dlx.names.len()
    }

    /// The number of its options.
    pub fn options(&self) -> usize {
        self.dlx.options.len()
    }

    /// The names of an option's items. Options are numbered from 0, and it panics past the last.
    pub fn option(&self, number: usize) -> Vec<&str> {
        assert!(number < self.options(), "there is no option {number}");
        let items = self.dlx.options[number as u32].iter();
        items
            .map(|&item| &self.dlx.names[item as usize][..])
            .collect()
    }

    /// Counts the solutions with the default [`Options`].
    pub fn count(&self) -> Result<UBig> {
        Ok(self.count_with(&Options::default())?.count)
    }

    /// Counts the solutions, by [`Engine::Tree`] or [`Engine::Backtrack`].
    pub fn count_with(&self, options: &Options) -> Result<Outcome> {
        let ring = self.checked_ring(options)?;
        let name = Fingerprint::of(self.to_string());
        let job = || Ok(Fingerprint::of(format!("exact cover {name} {ring}")));
        Solver::resumable(options, job, |solver| {
            let cover = self.explicit(&solver.limits().budget)?;
            let part = |purpose, ring| Part {
                purpose,
                region: name.clone(),
                ring,
            };
            let end = if options.verify {
                SHARE_BEFORE_CHECK
            } else {
                1.0
            };
            let share = Share::WHOLE.between(0.0, end);
            let tally = solver.count_cover(&cover, part(Purpose::Count, ring), share)?;
            let mut report = solver.report();
            if options.verify {
                let ring = verify::checking_ring(ring);
                let share = Share::WHOLE.between(end, 1.0);
                let check = solver.count_cover(&cover, part(Purpose::Check, ring), share)?;
                verify::compare(tally.clone(), &check, ring, Track::Plain)?;
                report.elapsed = solver.report().elapsed;
            }
            Ok(Outcome::new(tally, ring, Keys::None, report))
        })
    }

    /// What the count would take. It is found in about a second at most.
    pub fn estimate(&self, options: &Options) -> Result<Estimate> {
        let ring = self.checked_ring(options)?;
        let solver = Solver::new(options);
        let cover = self.explicit(&solver.limits().budget)?;
        let mut sum = solver.forecast_cover(&cover, ring, Purpose::Count)?;
        if options.verify {
            let check =
                solver.forecast_cover(&cover, verify::checking_ring(ring), Purpose::Check)?;
            sum = Forecast {
                engine: sum.engine,
                ..sum.then(check)
            };
        }
        Estimate::of(sum)
    }

    /// Each solution once, as the rising numbers of its options. The order is the same in every
    /// run.
    pub fn solutions(
        &self,
        options: &Options,
    ) -> Result<impl Iterator<Item = Result<Vec<usize>>> + use<>> {
        let limits = Limits::new(options);
        let cover = self.explicit(&limits.budget)?;
        let mut search = CoverSearch::new(cover, Purpose::Count, &limits)?;
        Ok(super::tilings::until_failure(move || {
            let solution = search.next_solution(&limits)?;
            Ok(solution.map(|options| options.into_iter().map(|it| it as usize).collect()))
        }))
    }

    /// Gives the ring, unless the settings do not combine.
    fn checked_ring(&self, options: &Options) -> Result<Ring> {
        check_modulus(self.modulus)?;
        match options.engine {
            Engine::Backtrack if options.checkpoint.is_some() => Err(Error::input(message!(
                "{} and {} backtrack cannot be combined; use another engine",
                Setting::Checkpoint,
                Setting::Engine
            ))),
            Engine::Auto | Engine::Tree | Engine::Backtrack => {
                Ok(self.modulus.map_or(Ring::Exact, Ring::Modulo))
            }
            engine => Err(Error::input(message!(
                "{} {engine} needs a board; items and options are counted by tree or backtrack",
                Setting::Engine
            ))),
        }
    }

    fn explicit(&self, budget: &Budget) -> Result<Arc<ExplicitCover>> {
        let mut builder = CoverBuilder::new(budget);
        for items in self.dlx.options.iter() {
            let mut items = items.to_vec();
            items.sort_unstable();
            builder.add(&items, Worth::PLAIN)?;
        }
        let mut all = vec![Item::ONCE; self.dlx.primary];
        all.resize(self.items(), Item::AT_MOST_ONCE);
        let items = Items {
            cells: self.dlx.primary,
            local: all.len(),
            all,
            ..Items::default()
        };
        builder.finish(items, Track::Plain).map(Arc::new)
    }
}

impl fmt::Display for ExactCover {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dlx.fmt(out)
    }
}
