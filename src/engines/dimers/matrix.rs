//! Kasteleyn's matrix, as a list of equations in the order of their elimination.
//!
//! If the cells have two colours, those of one are the equations and those of the other the
//! unknowns, and the determinant is the count. If not, each cell is both, and it is the count's
//! square.

use serde::{Deserialize, Serialize};

use super::faces::Faces;
use super::graph::PlanarGraph;
use super::matching::perfect_matching;
use super::torus::signings;
use crate::arith::gcd;
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Limits, Reservation, bytes_of};

/// The bound is summed in floats, so it is raised by this factor to stay one.
const BOUND_MARGIN: f64 = 1.0 + 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum EquationOrder {
    /// The equations are the dark cells, in row-major order.
    RowByRow,
    /// The equations are the light cells, with every other row from the right. No symmetry of the
    /// board turns this order into the other.
    BackAndForth,
}

/// An entry of the matrix.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub unknown: u32,
    /// Where the unknown is held, from the first equation that has it to the last.
    pub slot: u32,
    pub is_last_use: bool,
    /// The place of the entry's weight among the matrix's weights.
    pub weight: u8,
    pub is_negative: bool,
}

pub(super) struct KasteleynMatrix {
    /// The terms of each equation come together, by rising unknown.
    terms: Vec<Term>,
    /// The terms of equation `i` are `terms[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    /// The different weights of the edges, without their common factor.
    pub weights: Vec<u128>,
    /// It multiplies the count once for each tile.
    pub common_factor: u128,
    pub tiles: u64,
    pub slots: usize,
    pub is_squared: bool,
    /// Whether the determinant is the negative of what is wanted.
    pub is_negated: bool,
    reservation: Reservation,
}

impl KasteleynMatrix {
    /// Makes one matrix, or four for a torus, or none if it is plain that there is no tiling.
    pub fn all_of(instance: &Instance, order: EquationOrder, limits: &Limits) -> Result<Vec<Self>> {
        let graph = PlanarGraph::of(instance, limits)?;
        let all = || graph.vertices().collect::<Vec<_>>();
        let (mut equations, mut unknowns) = (all(), all());
        let mut partners = None;
        if let Some(is_dark) = graph.two_colours() {
            partners = perfect_matching(&graph, &is_dark, &limits.control)?;
            if partners.is_none() {
                return Ok(Vec::new());
            }
            let is_equation =
                |vertex: u32| is_dark[vertex as usize] == (order == EquationOrder::RowByRow);
            equations.retain(|&vertex| is_equation(vertex));
            unknowns.retain(|&vertex| !is_equation(vertex));
        }
        if order == EquationOrder::BackAndForth {
            let row = |vertex: u32| graph.cell(vertex).0;
            let rows = equations.chunk_by_mut(|&a, &b| row(a) == row(b));
            rows.step_by(2).for_each(<[u32]>::reverse);
        }
        limits.control.check()?;

        let directions = Faces::of(&graph).kasteleyn_directions(&graph);
        let unknown = |vertex: u32| unknowns.partition_point(|&other| other < vertex) as u32;
        let mut matrices = Vec::new();
        for signing in signings(&graph, directions, partners.as_deref()) {
            let mut matrix = Self {
                terms: Vec::new(),
                starts: vec![0],
                weights: Vec::new(),
                common_factor: 1,
                tiles: graph.vertices().len() as u64 / 2,
                slots: 0,
                is_squared: partners.is_none(),
                is_negated: false,
                reservation: limits.budget.reserve_nothing(),
            };
            matrix.add_equations(instance, &graph, &signing.points_along, &equations, unknown);
            matrix.take_out_common_factor();
            matrix.assign_slots();
            matrix.is_negated = match &partners {
                Some(partners) => {
                    let partner = |&vertex: &u32| unknown(partners[vertex as usize]);
                    matrix.is_negative(equations.iter().map(partner).collect())
                        != signing.is_subtracted
                }
                // It is a square when the equations are in the order of the unknowns.
                None => is_odd(equations.clone()),
            };
            matrices.push(matrix);
            limits.control.check()?;
        }
        drop(graph);
        for matrix in &mut matrices {
            let bytes = bytes_of(&matrix.terms) + bytes_of(&matrix.starts);
            matrix.reservation.resize(bytes)?;
        }
        Ok(matrices)
    }

    pub fn equations(&self) -> impl ExactSizeIterator<Item = &[Term]> {
        self.equations_from(0)
    }

    pub fn equations_from(&self, first: usize) -> impl ExactSizeIterator<Item = &[Term]> {
        let terms = |ends: &[u32]| &self.terms[ends[0] as usize..ends[1] as usize];
        self.starts[first..].windows(2).map(terms)
    }

    /// The determinant is below 2 to this power: it is at most the product of the lengths of the
    /// rows (Hadamard, 1893).
    pub fn most_bits(&self) -> usize {
        let squared_weight = |term: &Term| (self.weights[usize::from(term.weight)] as f64).powi(2);
        let squared_length = |terms: &[Term]| terms.iter().map(squared_weight).sum::<f64>();
        let lengths = self.equations().map(squared_length);
        let bits: f64 = lengths.map(|length| length.max(1.0).log2() / 2.0).sum();
        (bits * BOUND_MARGIN) as usize + 1
    }

    fn add_equations(
        &mut self,
        instance: &Instance,
        graph: &PlanarGraph,
        points_along: &[bool],
        vertices: &[u32],
        unknown: impl Fn(u32) -> u32,
    ) {
        for &vertex in vertices {
            let start = self.terms.len();
            for number in graph.around(vertex) {
                let arc = graph.arcs()[number];
                let multiplicity = instance.tiles[arc.tile as usize].multiplicity;
                let weight = self.place_of(u128::from(multiplicity) * u128::from(arc.placements));
                self.terms.push(Term {
                    unknown: unknown(arc.to),
                    slot: 0,
                    is_last_use: false,
                    weight,
                    is_negative: !points_along[number],
                });
            }
            self.terms[start..].sort_unstable_by_key(|term| term.unknown);
            self.starts.push(self.terms.len() as u32);
        }
    }

    /// Finds or adds a weight, and gives its place. There is at most one weight for each direction.
    fn place_of(&mut self, weight: u128) -> u8 {
        let known = self.weights.iter().position(|&other| other == weight);
        known.unwrap_or_else(|| {
            self.weights.push(weight);
            self.weights.len() - 1
        }) as u8
    }

    fn take_out_common_factor(&mut self) {
        self.common_factor = self.weights.iter().copied().fold(0, gcd).max(1);
        for weight in &mut self.weights {
            *weight /= self.common_factor;
        }
    }

    /// The equations are walked backwards, so an unknown takes a slot at its last use.
    fn assign_slots(&mut self) {
        let unknowns = self.equations().len();
        let mut uses_left = vec![0_u8; unknowns];
        for term in &self.terms {
            uses_left[term.unknown as usize] += 1;
        }
        let mut slot_of = vec![None; unknowns];
        let mut vacant = Vec::new();
        for ends in self.starts.windows(2).rev() {
            let terms = &mut self.terms[ends[0] as usize..ends[1] as usize];
            for term in terms.iter_mut() {
                let slot = &mut slot_of[term.unknown as usize];
                term.is_last_use = slot.is_none();
                term.slot = *slot.get_or_insert_with(|| vacant.pop().unwrap_or(self.slots as u32));
                self.slots = self.slots.max(term.slot as usize + 1);
            }
            for term in terms {
                uses_left[term.unknown as usize] -= 1;
                if uses_left[term.unknown as usize] == 0 {
                    vacant.push(term.slot);
                }
            }
        }
    }

    /// The sign of the determinant's product that takes this unknown from each equation.
    fn is_negative(&self, unknowns: Vec<u32>) -> bool {
        let is_negative = |&(terms, &unknown): &(&[Term], &u32)| {
            let mut terms = terms.iter();
            terms.any(|term| term.unknown == unknown && term.is_negative)
        };
        let negatives = self.equations().zip(&unknowns).filter(is_negative).count();
        is_odd(unknowns) == negatives.is_multiple_of(2)
    }
}

/// Whether it takes an odd number of exchanges to sort a permutation.
pub(super) fn is_odd(mut permutation: Vec<u32>) -> bool {
    let mut is_odd = false;
    for place in 0..permutation.len() {
        while permutation[place] as usize != place {
            let home = permutation[place] as usize;
            permutation.swap(place, home);
            is_odd = !is_odd;
        }
    }
    is_odd
}
