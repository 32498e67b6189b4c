//! Counts an instance: region by region, each by its route.

use dashu_int::UBig;

use super::orientation::ORIENTATIONS;
use super::regions::Region;
use super::route::{Goal, MemoSettings, Method, Numbers, Request, Route, TermSource};
use super::router::Setback;
use super::solver::{ByArea, Solver};
use super::tuning;
use crate::arith::{Ring, Tally, Track, modular};
use crate::cover::Cover;
use crate::engines::Status;
use crate::engines::backtrack::Counting;
use crate::engines::split::{Scheme, SplitScan, TableUse};
use crate::engines::strip::{StripScan, ring_of_first_terms};
use crate::error::{ErrorKind, Result};
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::run::{Control, Share};
use crate::store::{Begun, Part, Purpose, SnapshotReader};

/// What a checkpoint holds of one region in one ring.
enum Stored {
    Nothing,
    Finished(Tally),
    /// The region has the part's name after it is turned by the symmetry.
    Begun(Begun<Route>, Symmetry),
}

/// One try at a region, by one route.
struct Attempt<'a> {
    request: Request<'a>,
    /// The region as the route turns it.
    instance: Instance,
    share: Share,
    /// Its name, if there is a checkpoint.
    part: Option<Part>,
    /// The state to go on from.
    snapshot: Option<SnapshotReader>,
}

impl Solver {
    pub fn count(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        share: Share,
    ) -> Result<Tally> {
        let mut product = Tally::weightless(UBig::ONE).settled(ring, instance.track);
        match ByArea::of(instance) {
            ByArea::NoTiling => return Ok(Tally::default()),
            ByArea::OnlyEmptyTiling => return Ok(product),
            ByArea::Unknown => {}
        }
        let regions = self.regions_to_count(instance)?;
        if ByArea::forbids_any(&regions, instance) {
            return Ok(Tally::default());
        }
        let shares = shares_of(&regions.list, share);
        for (index, (region, share)) in regions.list.iter().zip(shares).enumerate() {
            let request = Request {
                region: &instance.with_board(region.board.clone()),
                ring,
                purpose,
                goal: Goal::Count,
            };
            let tally = self.count_region(request, share)?;
            let multiplier = Multiplier {
                ring,
                track: instance.track,
                control: &self.limits.control,
            };
            let of_all_copies = multiplier.power(tally, region.corners.len())?;
            // A lone count is not multiplied by 1, so that it is never lost to the time limit.
            product = match index {
                0 => of_all_copies,
                _ => multiplier.product(&product, &of_all_copies)?,
            };
            if product.is_empty() {
                break;
            }
        }
        Ok(product)
    }

    /// From the checkpoint as far as that goes. A route that fails is followed by the next.
    fn count_region(&mut self, request: Request, share: Share) -> Result<Tally> {
        let resumed = match self.look_up(request) {
            Stored::Finished(tally) => return Ok(tally),
            Stored::Begun(begun, orientation) => self.router.resume(request, begun, orientation)?,
            Stored::Nothing => None,
        };
        let mut route = match resumed {
            Some(route) => route,
            None => self.router.choose(request)?,
        };
        let mut is_resumed = resumed.is_some();
        loop {
            let mut attempt = self.begin(request, route, share);
            // Only the route that saved a snapshot can read it.
            if !is_resumed {
                attempt.snapshot = None;
            }
            let part = attempt.part.clone();
            let setback = match self.follow(route.method, attempt) {
                Ok(Some(tally)) => {
                    self.finish(request, route, part, &tally);
                    return Ok(tally);
                }
                Ok(None) => Setback::TooManyStates,
                Err(error) if error.kind() == ErrorKind::Memory => Setback::OutOfMemory(error),
                Err(error) => return Err(error),
            };
            route = self.router.reroute(request, route, setback)?;
            is_resumed = false;
        }
    }

    /// A part is named after its region as that was turned, so each orientation is tried. Thus
    /// stored work is found whichever way the router would turn the region today.
    fn look_up(&self, request: Request) -> Stored {
        let Some(checkpoint) = &self.driver.checkpoint else {
            return Stored::Nothing;
        };
        let mut stored = Stored::Nothing;
        for orientation in ORIENTATIONS {
            let part = part_name(request, &request.region.transformed(orientation));
            if let Some(tally) = checkpoint.finished(&part) {
                return Stored::Finished(tally.clone());
            }
            if let (Some(begun), Stored::Nothing) = (checkpoint.begun(&part), &stored) {
                stored = Stored::Begun(begun, orientation);
            }
        }
        stored
    }

    fn begin<'a>(&mut self, request: Request<'a>, route: Route, share: Share) -> Attempt<'a> {
        let mut attempt = Attempt {
            request,
            instance: route.orient(request.region),
            share,
            part: None,
            snapshot: None,
        };
        if let Some(checkpoint) = &mut self.driver.checkpoint {
            let part = part_name(request, &attempt.instance);
            attempt.snapshot = checkpoint.take_snapshot(&part);
            checkpoint.begin(part.clone(), route);
            attempt.part = Some(part);
        }
        attempt
    }

    fn finish(&mut self, request: Request, route: Route, part: Option<Part>, tally: &Tally) {
        if request.purpose == Purpose::Count {
            self.record_engine(route.method.engine());
        }
        if let (Some(checkpoint), Some(part)) = (&mut self.driver.checkpoint, part) {
            checkpoint.finish(part, tally.clone());
        }
    }

    /// `None` if the scan gave up.
    fn follow(&mut self, method: Method, attempt: Attempt) -> Result<Option<Tally>> {
        let ring = attempt.request.ring;
        let track = attempt.instance.track;
        let tally = match method {
            Method::Memo(settings) => return self.by_memo(settings, attempt),
            Method::Backtrack => self.by_search(attempt)?,
            Method::Strip { first_terms } => self.by_strip(first_terms, attempt)?,
            Method::Split { scheme, numbers } => match numbers {
                Numbers::Primes => self.by_primes(scheme, attempt)?,
                Numbers::Formula => bound_by_formula(&attempt.instance),
                _ => self.by_split(scheme, numbers, attempt)?,
            },
        };
        Ok(Some(tally.settled(ring, track)))
    }

    fn by_search(&mut self, attempt: Attempt) -> Result<Tally> {
        let mut scan = Counting::new(&attempt.instance, &self.limits)?;
        self.driver.run(&mut scan, attempt.share, None)?;
        Ok(scan.tally())
    }

    fn by_memo(&mut self, settings: MemoSettings, attempt: Attempt) -> Result<Option<Tally>> {
        let cover = Cover::by_rows(&attempt.instance, settings.order)?;
        let mut scan = self.memo_scan(&cover, attempt.request.ring, settings)?;
        if let Some(snapshot) = attempt.snapshot {
            scan.restore(snapshot, &self.limits.budget)?;
        }
        let status = self
            .driver
            .run(&mut scan, attempt.share, attempt.part.as_ref())?;
        Ok((status == Status::Finished).then(|| scan.tally()))
    }

    fn by_strip(&mut self, first_terms: TermSource, attempt: Attempt) -> Result<Tally> {
        let Attempt {
            request, instance, ..
        } = &attempt;
        let automaton = self.router.prepared.automaton_of_any_size(instance)?;
        let rows = instance.board.rows();
        let mut scan = StripScan::new(&automaton, rows, request.ring, &self.limits)?;
        if let Some(snapshot) = attempt.snapshot {
            scan.restore(snapshot)?;
        } else if first_terms == TermSource::Scan {
            let ring = ring_of_first_terms(request.ring);
            scan.use_first_terms(self.scan_first_terms(
                instance,
                ring,
                automaton.terms_needed(),
            )?);
        }
        self.driver
            .run(&mut scan, attempt.share, attempt.part.as_ref())?;
        Ok(Tally::weightless(scan.into_count()))
    }

    fn by_split(&mut self, scheme: Scheme, numbers: Numbers, attempt: Attempt) -> Result<Tally> {
        let ring = attempt.request.ring;
        let arithmetic = numbers.arithmetic(ring, attempt.instance.track);
        let arithmetic = arithmetic.expect("a route's numbers suit its ring");
        let split = self
            .router
            .prepared
            .split(&attempt.instance, scheme, TableUse::Made)?;
        let mut scan = SplitScan::new(split, arithmetic, ring, &self.limits.budget)?;
        if let Some(snapshot) = attempt.snapshot {
            scan.restore(snapshot, &self.limits)?;
        }
        self.driver
            .run(&mut scan, attempt.share, attempt.part.as_ref())?;
        Ok(scan.tally())
    }

    /// The bound and each prime are parts of their own, which the plan at hand will serve.
    fn by_primes(&mut self, scheme: Scheme, attempt: Attempt) -> Result<Tally> {
        let Attempt { request, share, .. } = attempt;
        let split = self
            .router
            .prepared
            .split(&attempt.instance, scheme, TableUse::Made)?;
        let most_scans = tuning::scans_by_primes(split.survey().total_gain_bits);
        let in_ring = |ring| Request { ring, ..request };
        let bound =
            self.count_region(in_ring(Ring::Bound), share.between(0.0, 1.0 / most_scans))?;
        let primes = modular::primes_for(&bound.total(), 0);
        let mut residues = Vec::new();
        for (index, &prime) in primes.iter().enumerate() {
            let share = share.part(index + 1, primes.len() + 1);
            residues.push((
                prime,
                self.count_region(in_ring(Ring::Modulo(prime)), share)?,
            ));
        }
        Ok(modular::combine(&residues))
    }
}

fn part_name(request: Request, turned_region: &Instance) -> Part {
    Part {
        purpose: request.purpose,
        region: turned_region.fingerprint(),
        ring: request.ring,
    }
}

/// A tiling is known from which cell of which image lies on each cell of the board.
fn bound_by_formula(instance: &Instance) -> Tally {
    let cells_of_images: u128 = instance.images().map(|(_, image)| image.area()).sum();
    let bits_per_cell = (cells_of_images as f64 + 1.0).log2();
    let bits = instance.board.free_cells() as f64 * bits_per_cell;
    Tally::weightless(UBig::ONE << (bits as usize + 1))
}

/// Time grows much faster than area, so the largest regions get nearly all of the bar.
fn shares_of(regions: &[Region], whole: Share) -> Vec<Share> {
    let guessed_time = |region: &Region| (region.board.free_cells() as f64).powi(3);
    let total: f64 = regions.iter().map(guessed_time).sum();
    let mut shares = Vec::with_capacity(regions.len());
    let mut start = 0.0;
    for region in regions {
        let end = start + guessed_time(region) / total;
        shares.push(whole.between(start, end));
        start = end;
    }
    shares
}

/// Multiplies the tallies of independent regions.
struct Multiplier<'a> {
    ring: Ring,
    track: Track,
    control: &'a Control,
}

impl Multiplier<'_> {
    fn product(&self, a: &Tally, b: &Tally) -> Result<Tally> {
        self.control.check()?;
        Ok(a.times(b).settled(self.ring, self.track))
    }

    /// By squaring. The exponent must be at least 1.
    fn power(&self, base: Tally, exponent: usize) -> Result<Tally> {
        if exponent == 1 {
            return Ok(base);
        }
        let mut power = base.clone();
        for bit in (0..exponent.ilog2()).rev() {
            power = self.product(&power, &power)?;
            if exponent >> bit & 1 == 1 {
                power = self.product(&power, &base)?;
            }
        }
        Ok(power)
    }
}
