//! Counts the tilings that have each dimer, from the inverse of Kasteleyn's matrix K.
//!
//! The share of the tilings that have the edge from e to u is K(e, u) times K^-1(u, e) (Kenyon,
//! 1997). Floats would lose it where corners freeze, so it is found modulo one prime after another.
//!
//! As in the elimination, most equations define an unknown, their *pivot*, from earlier ones. The
//! few other unknowns are *parameters*, and the equally few other equations are *relations*. Then:
//!
//! ```text
//! U(u)   each unknown as a combination of the parameters, by substituting forwards
//! S      the relations as such combinations, which is a small square matrix
//! W(e)   the parameters of the solution in which just equation e is 1: for a relation, its column
//!        of S^-1, and for the others, by substituting backwards
//! K^-1(u, e) = U(u) . W(e), plus 1 / K(e, u) if u is the pivot of e
//! ```

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::faces::Faces;
use super::graph::PlanarGraph;
use crate::arith::Lifting;
use crate::arith::modular::narrow_primes;
use crate::arith::vector::{Factor, PrimeField};
use crate::engines::heat::{HeatTask, counts_disagree};
use crate::error::Result;
use crate::model::{ByPlacement, Instance, Placed};
use crate::runtime::{Control, Limits};

/// Fewer products than this are not worth waking a thread for.
const PRODUCTS_PER_THREAD: usize = 1 << 14;

/// The equations, in the order of their cells. Equations and unknowns are both vertices.
struct System<'a> {
    instance: &'a Instance,
    graph: PlanarGraph,
    points_along: Vec<bool>,
    equations: Vec<Equation>,
    parameters: Vec<u32>,
    /// The number of each vertex among those of its colour, which is the row of its combination.
    rows: Vec<usize>,
}

struct Equation {
    vertex: u32,
    /// The arc to its pivot. A relation has none.
    pivot: Option<usize>,
}

/// Counts the tilings that have each placement. There are this many `tilings` in all, and at least
/// one. The instance must grant the determinant, and be no torus.
pub(crate) fn inverse_counts(task: &HeatTask, tilings: &UBig) -> Result<ByPlacement<UBig>> {
    let HeatTask { cpu, limits, .. } = *task;
    let system = System::of(task.instance, limits)?;
    let products = system.equations.len() * system.parameters.len();
    let wanted = cpu.threads_for(products / PRODUCTS_PER_THREAD);
    let threads = (limits.budget).threads_with_room(wanted, system.bytes_per_prime());
    let _reservation = (limits.budget).reserve(threads as u64 * system.bytes_per_prime())?;

    let mut lifting = Lifting::new(system.edges().count());
    // The matrix has no inverse modulo a divisor of the count, and a pivot must not be 0.
    let mut primes = narrow_primes().filter(|&it| tilings % it != 0 && system.has_no_zero(it));
    while lifting.product() <= tilings {
        let primes: Vec<_> = primes.by_ref().take(threads).collect();
        let residues = cpu.map_in_parallel(threads, primes.len(), |number| {
            let inversion = Inversion::new(&system, primes[number], &limits.control);
            let tilings = (tilings % primes[number]) as u32;
            fearless_simd::dispatch!(cpu.simd(), _ => inversion.counts(tilings))
        })?;
        for (&prime, residues) in primes.iter().zip(residues) {
            lifting.take(prime, &residues, &limits.control)?;
        }
        let bits = lifting.product().bit_len().min(tilings.bit_len());
        task.report(bits as f64 / tilings.bit_len() as f64);
    }
    let placements = system.edges().map(|(_, arc)| system.placed(arc));
    let counts = placements.zip(lifting.into_counts());
    Ok(counts.filter(|(_, count)| !count.is_zero()).collect())
}

impl<'a> System<'a> {
    fn of(instance: &'a Instance, limits: &Limits) -> Result<Self> {
        let graph = PlanarGraph::of(instance, limits)?;
        // Without two colours, each cell is both an equation and an unknown.
        let is_dark = graph.two_colours();
        let mut is_known = vec![false; graph.vertices().len()];
        let (mut equations, mut parameters, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for vertex in graph.vertices() {
            if is_dark.as_ref().is_some_and(|it| !it[vertex as usize]) {
                rows.push(vertex as usize - equations.len());
                continue;
            }
            rows.push(equations.len());
            let unknown = |arc: &usize| graph.arcs()[*arc].to;
            let is_new =
                |arc: &usize| !std::mem::replace(&mut is_known[unknown(arc) as usize], true);
            let mut new: Vec<_> = graph.around(vertex).filter(is_new).collect();
            new.sort_unstable_by_key(unknown);
            let pivot = new.pop();
            parameters.extend(new.iter().map(unknown));
            equations.push(Equation { vertex, pivot });
        }
        limits.control.check()?;
        Ok(Self {
            instance,
            points_along: Faces::of(&graph).kasteleyn_directions(&graph),
            graph,
            equations,
            parameters,
            rows,
        })
    }

    /// Lists each edge once, as an arc from an equation.
    fn edges(&self) -> impl Iterator<Item = (&Equation, usize)> {
        let has_two_arcs = self.equations.len() == self.rows.len();
        self.equations.iter().flat_map(move |equation| {
            let is_first = move |&arc: &usize| equation.vertex < self.graph.arcs()[arc].to;
            let arcs = self.graph.around(equation.vertex);
            let arcs = arcs.filter(move |arc| !has_two_arcs || is_first(arc));
            arcs.map(move |arc| (equation, arc))
        })
    }

    fn placed(&self, arc: usize) -> Placed {
        let arc = self.graph.arcs()[arc];
        let ends = [arc.from.min(arc.to), arc.from.max(arc.to)];
        Placed {
            tile: arc.tile as usize,
            cells: ends.map(|vertex| self.graph.cell(vertex)).into(),
        }
    }

    fn weight(&self, arc: usize) -> u128 {
        let arc = self.graph.arcs()[arc];
        let multiplicity = self.instance.tiles[arc.tile as usize].multiplicity;
        u128::from(multiplicity) * u128::from(arc.placements)
    }

    fn has_no_zero(&self, prime: u64) -> bool {
        let mut tiles = self.instance.images().map(|it| &self.instance.tiles[it.0]);
        tiles.all(|tile| !tile.multiplicity.is_multiple_of(prime))
    }

    /// Gives the row of the vertex at the end of an arc.
    #[inline(always)]
    fn row_beyond(&self, arc: usize) -> usize {
        self.rows[self.graph.arcs()[arc].to as usize]
    }

    /// Gives the memory of U, of W, and of S beside its inverse, with the entries and the counts.
    fn bytes_per_prime(&self) -> u64 {
        let width = self.parameters.len();
        let residues = 2 * (self.equations.len() + width) * width + 3 * self.graph.arcs().len();
        (residues * size_of::<u32>()) as u64
    }
}

/// Some rows of residues, all of one width.
struct Rows {
    residues: Vec<u32>,
    width: usize,
}

impl Rows {
    fn zeros(rows: usize, width: usize) -> Self {
        let residues = vec![0; rows * width];
        Self { residues, width }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[u32] {
        &self.residues[row * self.width..][..self.width]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: usize) -> &mut [u32] {
        &mut self.residues[row * self.width..][..self.width]
    }
}

/// The work for one prime. Its loops are inlined into code for one SIMD level.
struct Inversion<'a> {
    system: &'a System<'a>,
    field: PrimeField,
    /// The entry of K for each arc.
    entries: Vec<Factor>,
    control: &'a Control,
}

impl<'a> Inversion<'a> {
    fn new(system: &'a System, prime: u64, control: &'a Control) -> Self {
        let field = PrimeField::new(prime);
        let entry = |(arc, &points_along): (usize, &bool)| {
            let weight = field.residue(system.weight(arc));
            field.factor(match points_along {
                true => weight,
                false => field.negative(weight),
            })
        };
        Self {
            system,
            field,
            entries: system.points_along.iter().enumerate().map(entry).collect(),
            control,
        }
    }

    /// Gives the residue of the tilings that have each edge, from that of all tilings.
    #[inline(always)]
    fn counts(&self, tilings: u32) -> Result<Vec<u32>> {
        let Self { system, field, .. } = *self;
        let (combinations, relations) = self.substitute_forwards()?;
        let responses = self.substitute_backwards(&self.inverted(relations)?)?;
        let tilings = field.factor(tilings);
        let mut counts = Vec::new();
        for (equation, arc) in system.edges() {
            let response = responses.row(system.rows[equation.vertex as usize]);
            let inverse = field.residue(dot(combinations.row(system.row_beyond(arc)), response));
            let of_pivot = u32::from(equation.pivot == Some(arc));
            let share =
                field.residue((field.product(inverse, self.entries[arc]) + of_pivot).into());
            counts.push(field.product(share, tilings));
        }
        Ok(counts)
    }

    /// Gives U, and the transpose of S beside the identity.
    #[inline(always)]
    fn substitute_forwards(&self) -> Result<(Rows, Rows)> {
        let Self { system, field, .. } = *self;
        let width = system.parameters.len();
        let mut combinations = Rows::zeros(system.equations.len(), width);
        let mut relations = Rows::zeros(width, 2 * width);
        for (column, &parameter) in system.parameters.iter().enumerate() {
            combinations.row_mut(system.rows[parameter as usize])[column] = 1;
            relations.row_mut(column)[width + column] = 1;
        }
        let mut sum = vec![0; width];
        let mut relation = 0;
        for equation in &system.equations {
            self.control.check()?;
            // The pivot's own combination is still 0.
            sum.fill(0);
            for arc in system.graph.around(equation.vertex) {
                let combination = combinations.row(system.row_beyond(arc));
                field.add_multiple(&mut sum, combination, self.entries[arc]);
            }
            if let Some(pivot) = equation.pivot {
                let combination = combinations.row_mut(system.row_beyond(pivot));
                field.add_multiple(combination, &sum, self.cancelling(pivot));
                continue;
            }
            for (parameter, &residue) in sum.iter().enumerate() {
                relations.row_mut(parameter)[relation] = residue;
            }
            relation += 1;
        }
        Ok((combinations, relations))
    }

    /// Turns a square beside the identity into the identity beside its inverse.
    #[inline(always)]
    fn inverted(&self, mut rows: Rows) -> Result<Rows> {
        let field = self.field;
        let size = rows.width / 2;
        let mut leading = vec![0; rows.width];
        for column in 0..size {
            self.control.check()?;
            let found = (column..size).find(|&row| rows.row(row)[column] != 0);
            let found = found.ok_or_else(counts_disagree)?;
            let inverse = field.factor(field.inverse(rows.row(found)[column]));
            leading.fill(0);
            field.add_multiple(&mut leading, rows.row(found), inverse);
            let displaced = column * rows.width..(column + 1) * rows.width;
            rows.residues.copy_within(displaced, found * rows.width);
            rows.row_mut(column).copy_from_slice(&leading);
            for row in 0..size {
                let residue = rows.row(row)[column];
                if row != column && residue != 0 {
                    let factor = field.factor(field.negative(residue));
                    let rest = &mut rows.row_mut(row)[column..];
                    field.add_multiple(rest, &leading[column..], factor);
                }
            }
        }
        Ok(rows)
    }

    /// Gives W. For a pivot u, the sum of W(e) K(e, u) over its equations e is 0, and all but the
    /// one that defines it come later.
    #[inline(always)]
    fn substitute_backwards(&self, inverted: &Rows) -> Result<Rows> {
        let Self { system, field, .. } = *self;
        let width = system.parameters.len();
        let mut responses = Rows::zeros(system.equations.len(), width);
        let mut sum = vec![0; width];
        let mut relation = width;
        for (row, equation) in system.equations.iter().enumerate().rev() {
            self.control.check()?;
            let Some(pivot) = equation.pivot else {
                relation -= 1;
                (responses.row_mut(row)).copy_from_slice(&inverted.row(relation)[width..]);
                continue;
            };
            sum.fill(0);
            for arc in system.graph.around(system.graph.arcs()[pivot].to) {
                let entry = self.entries[system.graph.reverse_of(arc)];
                field.add_multiple(&mut sum, responses.row(system.row_beyond(arc)), entry);
            }
            field.add_multiple(responses.row_mut(row), &sum, self.cancelling(pivot));
        }
        Ok(responses)
    }

    /// Gives -1 over an entry, by which a sum becomes the value that cancels it.
    fn cancelling(&self, arc: usize) -> Factor {
        let inverse = self.field.inverse(self.entries[arc].value);
        self.field.factor(self.field.negative(inverse))
    }
}

/// Sums the products of some residues. Their high and low halves are summed apart, in single words.
#[inline(always)]
fn dot(ours: &[u32], theirs: &[u32]) -> u128 {
    let (mut high, mut low) = (0_u64, 0_u64);
    for (&our, &their) in ours.iter().zip(theirs) {
        let product = u64::from(our).wrapping_mul(their.into());
        high = high.wrapping_add(product >> u32::BITS);
        low = low.wrapping_add((product as u32).into());
    }
    (u128::from(high) << u32::BITS) + u128::from(low)
}
