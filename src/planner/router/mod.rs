//! The one place where an engine is chosen. Counts, estimates, sweeps and draws all ask here.

mod dimers;
mod pieces;
mod split;

use super::driver::Driver;
use super::first_release;
use super::prepared::Prepared;
use super::rewrite::Rewrite;
use super::route::{Goal, MemoSettings, Method, Request, Route, TermSource};
use super::tuning::{self, StripWorth};
use super::{bumps, orientation};
use crate::arith::{Ring, Track};
use crate::cover::{Cover, SiteOrder, has_many_counters, refuse_if_wide_and_hopeless};
use crate::engines::Status;
use crate::engines::memo::Memo;
use crate::engines::split::TableUse;
use crate::error::{Error, ErrorKind, Result};
use crate::files::stored::Purpose;
use crate::grid::Symmetry;
use crate::message::message;
use crate::model::{Instance, Shortcut};
use crate::runtime::{Engine, Limits, Share};
use crate::setting::Setting;

/// On fewer columns than this, a row from both edges is just a row from the left.
const LEAST_COLS_FOR_BOTH_EDGES: usize = 3;

/// Why a route did not get to its end.
pub(super) enum Setback {
    TooManyStates,
    OutOfMemory(Error),
}

pub(super) struct Router {
    /// The engine in the options.
    asked: Engine,
    pub limits: Limits,
    pub prepared: Prepared,
    had_no_room_for_table: bool,
}

impl Router {
    pub fn new(asked: Engine, limits: Limits, prepared: Prepared) -> Self {
        Self {
            asked,
            limits,
            prepared,
            had_no_room_for_table: false,
        }
    }

    /// Whether to count the instance in one piece, though it may have several regions. Those of a
    /// strip need not be strips.
    pub fn wants_whole(&self, instance: &Instance) -> bool {
        self.asked == Engine::Recurrence && instance.is_rectangle()
    }

    /// Whether backtracking is asked for. It is the oracle, so it is spared no work.
    pub fn wants_backtracking(&self) -> bool {
        self.asked == Engine::Backtrack
    }

    pub fn choose(&mut self, request: Request) -> Result<Route> {
        // Tiles of two cells take polynomial time, however wide their board.
        if let Some(route) = self.by_determinant(request)
            && self.prefers_determinant(request, route)?
        {
            return Ok(route);
        }
        self.by_the_ladder(request)
            .or_else(|refusal| self.determinant_after(refusal, request))
    }

    fn by_the_ladder(&mut self, request: Request) -> Result<Route> {
        let rewrite = Rewrite::choose(request, self.engine_wanted(request));
        // A ring is never thinned, so beside a thinned axis it would look costlier than it is.
        let has_ring = !request.region.is_flat();
        let thinned = (!has_ring).then(|| rewrite.thinned(request.region));
        let region = thinned.as_deref().unwrap_or(request.region);
        let orientation = self.orientation(Request { region, ..request })?;
        let instance = rewrite.apply(request.region, orientation);
        self.prepared.keep_only_for(&instance);
        let method = self.method(request, &instance)?;
        Ok(Route {
            orientation,
            rewrite,
            method,
        })
    }

    /// The ladder. The first rung that holds gives the engine.
    fn method(&mut self, request: Request, instance: &Instance) -> Result<Method> {
        let engine = self.engine_wanted(request);
        // Backtracking lists tilings. For a count it never wins, and is the thing to time against.
        if engine == Engine::Backtrack {
            return Ok(Method::Backtrack);
        }
        if engine == Engine::Recurrence && !instance.grants(Shortcut::Strip) {
            return Err(not_a_strip());
        }
        refuse_if_wide_and_hopeless(instance, &self.limits)?;
        // `split` drops a state that a rule lets go no further, though it may end a shorter board.
        if matches!(request.goal, Goal::EachLength(_)) && !instance.rules.is_empty() {
            return Ok(Method::Memo(memo(request, instance)));
        }
        // Only `memo` ranks the lightest tilings.
        if request.goal == Goal::Draw && instance.track == Track::Least {
            return Ok(Method::Memo(memo(request, instance)));
        }
        match engine {
            Engine::Recurrence => return Ok(strip(request)),
            Engine::Memo => return Ok(Method::Memo(memo(request, instance))),
            Engine::Search => return self.search(request, instance),
            Engine::Split => return self.split(request, instance),
            Engine::Auto | Engine::Backtrack | Engine::Determinant => {}
        }
        // A long strip takes time logarithmic in its length, once its automaton is known.
        if self.is_worth_an_automaton(request, instance)? {
            return Ok(strip(request));
        }
        // Many limited tiles shatter split's groups.
        if has_many_counters(instance) && can_take_memo(request, instance) {
            return self.method_for_pieces(request, instance);
        }
        // With few states, memo is done before split has planned. A count finds out by trying, and
        // the other goals by a trial.
        let few_states = tuning::most_states_for_memo(instance, request.ring);
        let trial_rows = match request.goal {
            Goal::Count | Goal::Forecast if self.prefers_split(request, instance) => {
                return self.split(request, instance);
            }
            Goal::Count => {
                let mut settings = first_release::plain_memo(instance);
                settings.most_states = Some(few_states);
                return Ok(Method::Memo(settings));
            }
            Goal::Forecast => tuning::rows_to_foretell_count(instance),
            _ => first_release::trial_rows(instance),
        };
        if self.has_at_most(few_states, instance, trial_rows)? {
            return Ok(Method::Memo(memo(request, instance)));
        }
        self.split(request, instance)
    }

    pub fn engine_wanted(&self, request: Request) -> Engine {
        match (request.goal, request.purpose) {
            (Goal::List, _) => Engine::Backtrack,
            (Goal::Series, _) => Engine::Recurrence,
            (Goal::Stage, _) => Engine::Split,
            // A seed gives the same draws whatever the options.
            (Goal::Draw, _) | (_, Purpose::Check) => Engine::Auto,
            (_, Purpose::Count) => self.asked,
        }
    }

    fn orientation(&self, request: Request) -> Result<Symmetry> {
        // A strip cannot run around a cylinder.
        let must_be_strip = self.engine_wanted(request) == Engine::Recurrence;
        let rows_are_given = matches!(request.goal, Goal::EachLength(_) | Goal::Series);
        if rows_are_given || must_be_strip && request.region.topology.wraps_cols {
            return Ok(Symmetry::IDENTITY);
        }
        let is_count = matches!(request.goal, Goal::Count | Goal::Forecast | Goal::Stage);
        let [best, next_best] = if is_count && !self.wants_backtracking() {
            bumps::best_two(request.region)?
        } else {
            orientation::best_two(request.region)
        };
        Ok(match request.purpose {
            Purpose::Count => best,
            Purpose::Check => next_best,
        })
    }

    fn is_worth_an_automaton(&mut self, request: Request, instance: &Instance) -> Result<bool> {
        let wants_total = matches!(request.goal, Goal::Count | Goal::Forecast);
        if !(wants_total && instance.grants(Shortcut::Strip)) {
            return Ok(false);
        }
        Ok(
            match tuning::strip_worth(instance.board.rows(), request.ring) {
                StripWorth::Never => false,
                StripWorth::Within(states) => {
                    self.prepared.automaton(instance, Some(states))?.is_some()
                }
                StripWorth::Always => true,
            },
        )
    }

    /// A check takes `split`, which shares least with `memo` and can be cut elsewhere than before.
    /// So does a count whose plan is at hand from another ring.
    fn prefers_split(&self, request: Request, instance: &Instance) -> bool {
        request.purpose == Purpose::Check || self.prepared.scheme_at_hand(instance).is_some()
    }

    /// Whether one scan should give the count of every length.
    pub fn suits_one_scan(&self, strip: &Instance, ring: Ring) -> Result<bool> {
        if strip.rules.is_empty() {
            return Ok(!self.has_quick_determinants(strip, ring));
        }
        // Under a rule that scan is by `memo`.
        match self.asked {
            Engine::Auto => {
                refuse_if_wide_and_hopeless(strip, &self.limits)?;
                let rows = first_release::trial_rows(strip);
                self.has_at_most(tuning::MOST_STATES_BEFORE_MANY_SCANS, strip, rows)
            }
            asked => Ok(asked == Engine::Memo),
        }
    }

    /// Runs `memo` on the first rows, with counts that cost nothing.
    fn has_at_most(&self, states: usize, instance: &Instance, rows: usize) -> Result<bool> {
        let weightless = Instance {
            track: Track::Plain,
            ..instance.clone()
        };
        let cover = Cover::by_rows(&weightless, SiteOrder::LeftToRight)?;
        let mut trial = Memo::new(&cover, Ring::Modulo(1), &self.limits.budget)?;
        trial.stop_after(rows);
        trial.give_up_past(Some(states));
        let status = Driver::unseen(&self.limits).run(&mut trial, Share::WHOLE, None)?;
        Ok(status == Status::Finished)
    }

    /// The route to try next, or the error of the last if there is none.
    pub fn reroute(&mut self, request: Request, failed: Route, setback: Setback) -> Result<Route> {
        match self.with_another_method(request, failed, setback) {
            Err(refusal) if failed.method.engine() != Engine::Determinant => {
                self.determinant_after(refusal, request)
            }
            rerouted => rerouted,
        }
    }

    fn with_another_method(
        &mut self,
        request: Request,
        failed: Route,
        setback: Setback,
    ) -> Result<Route> {
        let instance = failed.scanned(request.region);
        if failed.method.engine() == Engine::Memo
            && has_many_counters(&instance)
            && let Some(method) = self.search_after_memo(request, &instance)?
        {
            return Ok(Route { method, ..failed });
        }
        let method = match (setback, failed.method) {
            (Setback::TooManyStates, _) => self.split(request, &instance)?,
            (Setback::OutOfMemory(error), Method::Split { scheme, numbers }) => {
                match self.leaner_numbers(numbers) {
                    Some(numbers) => Method::Split { scheme, numbers },
                    None if self.try_turning_to_disk() => failed.method,
                    None => self.leaner_method(request, &instance, scheme, error)?,
                }
            }
            (Setback::OutOfMemory(error), _) => return Err(error),
        };
        Ok(Route { method, ..failed })
    }
}

pub(crate) fn not_a_strip() -> Error {
    Error::input(message!(
        "{} recurrence counts only a plain rectangle or cylinder, with no supply, \
         {}, {}, {}, {} or {}",
        Setting::Engine,
        Setting::By,
        Setting::Fewest,
        Setting::Most,
        Setting::Sum,
        Setting::Distinct
    ))
}

fn table_use(request: Request) -> TableUse {
    match request.goal {
        Goal::Forecast => TableUse::Sized,
        _ => TableUse::Made,
    }
}

fn strip(request: Request) -> Method {
    let first_terms = match request.purpose {
        Purpose::Count => TermSource::Automaton,
        Purpose::Check => TermSource::Scan,
    };
    Method::Strip { first_terms }
}

/// A check may follow a count by `memo` of the very same instance, so it needs another order.
fn can_take_memo(request: Request, instance: &Instance) -> bool {
    request.purpose == Purpose::Count || instance.cols() >= LEAST_COLS_FOR_BOTH_EDGES
}

fn memo(request: Request, instance: &Instance) -> MemoSettings {
    let mut settings = first_release::plain_memo(instance);
    if request.purpose == Purpose::Check {
        settings.order = SiteOrder::FromBothEdges;
    }
    // What is a dead end for the longest board may be a tiling of a shorter one.
    if matches!(request.goal, Goal::EachLength(_)) {
        settings.avoids_dead_ends = false;
    }
    settings
}

pub(super) fn is_for_size(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size)
}
