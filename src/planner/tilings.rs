//! The tilings themselves: drawn at random, or listed.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRemAssign};
use rand::Rng;

use super::regions::Regions;
use super::route::{Goal, Method, Request};
use super::solver::Solver;
use crate::arith::Ring;
use crate::cover::Cover;
use crate::engines::Ranking;
use crate::engines::backtrack::Listing;
use crate::engines::dimers::{Coupling, NoCoupling};
use crate::engines::memo::RowGraphs;
use crate::engines::split::{AllTables, TableUse};
use crate::error::{Error, ErrorKind, Result};
use crate::files::stored::Purpose;
use crate::grid::{Cell, Motion, Stacks, Symmetry, Vector};
use crate::model::{Instance, Placed, Shortcut, Twist};
use crate::runtime::{Limits, Reservation, Share};

/// Draws tilings of a whole board, each region on its own.
pub(crate) struct Sampler {
    regions: Vec<SampledRegion>,
    limits: Limits,
    _tiling: Reservation,
}

struct SampledRegion {
    source: Source,
    way_back: WayBack,
    corners: Vec<Vector>,
}

enum Source {
    Ranks {
        ranking: Box<dyn Ranking>,
        count: UBig,
    },
    Coupling(Box<Coupling>),
}

/// Finds each tiling of a board in turn.
pub(crate) struct Lister {
    solver: Solver,
    listing: Listing,
    way_back: WayBack,
    _tiling: Reservation,
}

/// From the cells of a region as it was scanned, to those of the whole board.
pub(super) struct WayBack {
    twist: Twist,
    scanned_rows: usize,
    scanned_stacks: Stacks,
    /// What turned the region.
    motion: Motion,
    board_stacks: Stacks,
}

fn request(region: &Instance, goal: Goal) -> Request<'_> {
    Request {
        region,
        ring: Ring::Exact,
        purpose: Purpose::Count,
        goal,
    }
}

/// Dimers that are refused for memory could be drawn by coupling, were the board otherwise.
fn with_remark(error: Error, remark: &str) -> Error {
    if error.kind() != ErrorKind::Memory {
        return error;
    }
    error.and(remark)
}

impl Solver {
    /// `None` if the instance has no tiling.
    pub fn into_sampler(mut self, instance: &Instance) -> Result<Option<Sampler>> {
        if instance.area_forbids() {
            return Ok(None);
        }
        let _tiling = self.reserve_tiling(instance)?;
        // With no fallback for want of memory, since the draws depend on the regions.
        let regions = Regions::of(instance, &self.limits)?.list;
        let mut sampled = Vec::new();
        for region in regions {
            let unturned = region.within(instance);
            let Some((source, way_back)) = self.source_of(&unturned, instance)? else {
                return Ok(None);
            };
            sampled.push(SampledRegion {
                source,
                way_back,
                corners: region.corners,
            });
        }
        Ok(Some(Sampler {
            regions: sampled,
            limits: self.limits,
            _tiling,
        }))
    }

    /// `None` if the region has no tiling.
    fn source_of(
        &mut self,
        region: &Instance,
        whole: &Instance,
    ) -> Result<Option<(Source, WayBack)>> {
        if !region.grants(Shortcut::Flips) {
            return self.ranks_of(region, whole);
        }
        if !self.router.wants_coupling(region)? {
            let remark =
                "a much wider board with no holes is drawn in another way, in little memory";
            return (self.ranks_of(region, whole)).map_err(|error| with_remark(error, remark));
        }
        match Coupling::of(region, &self.limits)? {
            Ok(coupling) => {
                let way_back = WayBack::new(Symmetry::IDENTITY, region, region, whole);
                Ok(Some((Source::Coupling(Box::new(coupling)), way_back)))
            }
            Err(NoCoupling::NoTiling) => Ok(None),
            Err(NoCoupling::HasHoles) => {
                let remark = "with no holes, a board of this size could be drawn";
                (self.ranks_of(region, whole)).map_err(|error| with_remark(error, remark))
            }
        }
    }

    fn ranks_of(
        &mut self,
        region: &Instance,
        whole: &Instance,
    ) -> Result<Option<(Source, WayBack)>> {
        let route = self.router.choose(request(region, Goal::Draw))?;
        let scanned = route.scanned(region);
        let ranking = self.rank(&scanned, route.method)?;
        let count = ranking.count();
        if count.is_zero() {
            return Ok(None);
        }
        let way_back = WayBack::new(route.orientation, region, &scanned, whole);
        Ok(Some((Source::Ranks { ranking, count }, way_back)))
    }

    /// Room for one tiling, with as many pieces as the smallest tiles allow.
    pub(super) fn reserve_tiling(&self, instance: &Instance) -> Result<Reservation> {
        /// As it is found and as it is handed over, with the allocations for its cells and name.
        const BYTES_PER_PIECE: u128 = 200;

        let cells = instance.board.free_cells();
        let mut pieces = 0;
        let mut uncovered = cells;
        // They are in order of area.
        for tile in &instance.tiles {
            let copies = (uncovered / tile.area()).min(tile.supply.most.into());
            pieces += copies;
            uncovered -= copies * tile.area();
        }
        let of_cells = cells.saturating_mul(size_of::<Cell>() as u128);
        let bytes = pieces
            .saturating_mul(BYTES_PER_PIECE)
            .saturating_add(of_cells);
        self.limits
            .budget
            .reserve(bytes.try_into().unwrap_or(u64::MAX))
    }

    pub(super) fn rank(&mut self, instance: &Instance, method: Method) -> Result<Box<dyn Ranking>> {
        match method {
            Method::Memo(settings) => {
                let mut scan = RowGraphs::new(Cover::by_rows(instance, settings.order)?);
                self.driver.run(&mut scan, Share::WHOLE, None)?;
                Ok(Box::new(scan))
            }
            Method::Split { scheme, numbers } => {
                let limbs = numbers.arithmetic(Ring::Exact, instance.track);
                let limbs = limbs.expect("draws are routed to limbs");
                let prepared = &mut self.router.prepared;
                prepared.split(instance, scheme, TableUse::Made)?;
                let split = prepared.take_split().expect("it has just been planned");
                let mut scan = AllTables::new(split, limbs, &self.limits.budget)?;
                self.driver.run(&mut scan, Share::WHOLE, None)?;
                Ok(Box::new(scan.into_ranking()))
            }
            _ => {
                unreachable!("draws are routed to a DP")
            }
        }
    }

    pub fn into_lister(mut self, instance: &Instance) -> Result<Lister> {
        let route = self.router.choose(request(instance, Goal::List))?;
        let scanned = route.scanned(instance);
        Ok(Lister {
            _tiling: self.reserve_tiling(instance)?,
            listing: Listing::new(&scanned, &self.limits)?,
            way_back: WayBack::new(route.orientation, instance, &scanned, instance),
            solver: self,
        })
    }
}

impl Sampler {
    pub fn draw(&self, random: &mut impl Rng) -> Result<Vec<Placed>> {
        self.tiling(|source| match source {
            Source::Ranks { ranking, count } => {
                ranking.tiling(random_below(count, random), &self.limits)
            }
            Source::Coupling(coupling) => coupling.draw(random, &self.limits.control),
        })
    }

    /// The tiling of this rank, whose digits are its ranks in the regions. `None` past the last.
    /// The instance must have a rule or weights.
    pub fn nth(&self, mut rank: UBig) -> Result<Option<Vec<Placed>>> {
        let tiling = self.tiling(|source| match source {
            Source::Ranks { ranking, count } => {
                ranking.tiling(rank.div_rem_assign(count), &self.limits)
            }
            Source::Coupling(_) => unreachable!("neither grants flips"),
        })?;
        Ok(rank.is_zero().then_some(tiling))
    }

    /// The whole board's, from one of each copy of each region.
    fn tiling(&self, mut take: impl FnMut(&Source) -> Result<Vec<Placed>>) -> Result<Vec<Placed>> {
        let mut tiling = Vec::new();
        for region in &self.regions {
            for &corner in &region.corners {
                self.limits.control.check()?;
                let mut of_region = take(&region.source)?;
                region.way_back.apply(&mut of_region, corner);
                tiling.append(&mut of_region);
            }
        }
        Ok(tiling)
    }
}

impl Lister {
    /// `None` when there are no more.
    pub fn next_tiling(&mut self) -> Result<Option<Vec<Placed>>> {
        self.solver
            .driver
            .run(&mut self.listing, Share::WHOLE, None)?;
        let mut tiling = self.listing.take_tiling();
        if let Some(tiling) = &mut tiling {
            self.way_back.apply(tiling, [0; 3]);
        }
        Ok(tiling)
    }
}

impl WayBack {
    pub fn new(
        orientation: Symmetry,
        region: &Instance,
        scanned: &Instance,
        whole: &Instance,
    ) -> Self {
        Self {
            twist: scanned.topology.twist,
            scanned_rows: scanned.rows(),
            scanned_stacks: scanned.board.stacks(),
            motion: region.board.motion(orientation),
            board_stacks: whole.board.stacks(),
        }
    }

    /// Also moves the tiling to the copy of the region that has this corner.
    pub fn apply(&self, tiling: &mut [Placed], corner: Vector) {
        let unturned = self.motion.undoing();
        for cell in tiling.iter_mut().flat_map(|placed| &mut placed.cells) {
            let (place, col) = *cell;
            let row = self.twist.row_of_board(place, self.scanned_rows);
            let in_region = unturned(self.scanned_stacks.coordinates((row, col)));
            let on_board = std::array::from_fn(|axis| corner[axis] + in_region[axis]);
            *cell = self.board_stacks.cell(on_board);
        }
    }
}

/// Draws numbers of as many bits as `bound` until one is below it, which is exactly uniform.
fn random_below(bound: &UBig, random: &mut impl Rng) -> UBig {
    let mut bytes = vec![0; bound.bit_len().div_ceil(8)];
    let excess_bits = bytes.len() * 8 - bound.bit_len();
    loop {
        random.fill_bytes(&mut bytes);
        let draw = UBig::from_le_bytes(&bytes) >> excess_bits;
        if draw < *bound {
            return draw;
        }
    }
}
