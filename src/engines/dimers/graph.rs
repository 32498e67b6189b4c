//! A board as a graph that is drawn in the plane: a vertex for each cell, and an edge for each
//! placement. A cylinder can be drawn so too, as rings around a point. A torus cannot, but each of
//! its vertices still has its edges in an order, and that gives it faces.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::model::Instance;
use crate::runtime::{Limits, Reservation};

/// With six arcs to a cell, the numbers of the arcs still fit 32 bits.
const MOST_CELLS: u128 = 1 << 29;
/// The most that is held at once for a cell with six arcs: the graph, and its faces or its matrix.
pub(crate) const BYTES_PER_CELL: u64 = 256;

/// The seams that something crosses an odd number of times: bit 0 for the one between the last row
/// and the first, and bit 1 for the one between the columns.
pub(super) type Seams = u8;

/// An edge, as seen from one of its ends.
#[derive(Clone, Copy)]
pub(super) struct GraphArc {
    pub from: u32,
    pub to: u32,
    pub tile: u32,
    /// The number of placements that cover these two cells. Around a ring of two cells, there are
    /// two.
    pub placements: u8,
    pub seams: Seams,
    /// The direction of the arc. Only its order among the arcs of one vertex matters.
    angle: f32,
}

pub(super) struct PlanarGraph {
    /// The cell of each vertex. They are in row-major order.
    cells: Vec<Cell>,
    /// The arcs of each vertex come together, in their order around it.
    arcs: Vec<GraphArc>,
    /// The arcs of vertex `i` are `first_arc[i]..first_arc[i + 1]`.
    first_arc: Vec<u32>,
    _reservation: Reservation,
}

impl PlanarGraph {
    /// Makes the graph of an instance that grants the determinant.
    pub fn of(instance: &Instance, limits: &Limits) -> Result<Self> {
        let free_cells = instance.board.free_cells();
        if free_cells > MOST_CELLS {
            return Err(Error::size(format!(
                "{free_cells} cells are past the limit of 2^29 for a determinant"
            )));
        }
        let _reservation = limits.budget.reserve(free_cells as u64 * BYTES_PER_CELL)?;
        let stacks = instance.board.stacks();
        let cells: Vec<_> = instance.board.cells().map(|at| stacks.cell(at)).collect();
        let arcs = arcs_of(instance, &cells, limits)?;
        let mut first_arc = vec![0; cells.len() + 1];
        for arc in &arcs {
            first_arc[arc.from as usize + 1] += 1;
        }
        for vertex in 0..cells.len() {
            first_arc[vertex + 1] += first_arc[vertex];
        }
        Ok(Self {
            cells,
            arcs,
            first_arc,
            _reservation,
        })
    }

    pub fn vertices(&self) -> Range<u32> {
        0..self.cells.len() as u32
    }

    pub fn cell(&self, vertex: u32) -> Cell {
        self.cells[vertex as usize]
    }

    pub fn arcs(&self) -> &[GraphArc] {
        &self.arcs
    }

    /// The numbers of a vertex's arcs.
    pub fn around(&self, vertex: u32) -> Range<usize> {
        let vertex = vertex as usize;
        self.first_arc[vertex] as usize..self.first_arc[vertex + 1] as usize
    }

    pub fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.arcs[self.around(vertex)].iter().map(|arc| arc.to)
    }

    /// Finds the arc of the same edge that starts at its other end.
    pub fn reverse_of(&self, arc: usize) -> usize {
        let GraphArc { from, to, .. } = self.arcs[arc];
        let reverse = self.around(to).find(|&other| self.arcs[other].to == from);
        reverse.expect("each edge has two arcs")
    }

    /// Says whether each vertex is dark, if two colours can tell each from its neighbours.
    pub fn two_colours(&self) -> Option<Vec<bool>> {
        let mut is_dark = vec![None; self.cells.len()];
        let mut unvisited = Vec::new();
        for first in self.vertices() {
            if is_dark[first as usize].is_none() {
                is_dark[first as usize] = Some(true);
                unvisited.push((first, true));
            }
            while let Some((vertex, colour)) = unvisited.pop() {
                for next in self.neighbours(vertex) {
                    match is_dark[next as usize].replace(!colour) {
                        None => unvisited.push((next, !colour)),
                        Some(known) if known == colour => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        is_dark.into_iter().collect()
    }
}

fn arcs_of(instance: &Instance, cells: &[Cell], limits: &Limits) -> Result<Vec<GraphArc>> {
    let vertex = |cell: Cell| cells.partition_point(|&earlier| earlier < cell) as u32;
    let mut arcs = Vec::with_capacity(cells.len() * instance.lattice().neighbours([0; 3]).count());
    for row in 0..instance.rows() {
        limits.control.check()?;
        instance.placements(row, |placement| {
            let [first, second] = [placement.cells[0], placement.cells[1]];
            let [down, across] = step(instance, first, second);
            let forwards = GraphArc {
                from: vertex(first),
                to: vertex(second),
                tile: placement.tile as u32,
                placements: 1,
                seams: seams_between(instance, first, second),
                angle: down.atan2(across),
            };
            let backwards = GraphArc {
                from: forwards.to,
                to: forwards.from,
                angle: (-down).atan2(-across),
                ..forwards
            };
            arcs.extend([forwards, backwards]);
            Ok(())
        })?;
    }
    arcs.sort_unstable_by(|a, b| a.from.cmp(&b.from).then(a.angle.total_cmp(&b.angle)));
    arcs.dedup_by(|later, kept| {
        let is_parallel = (later.from, later.to) == (kept.from, kept.to);
        kept.placements += u8::from(is_parallel);
        is_parallel
    });
    Ok(arcs)
}

fn seams_between(instance: &Instance, one: Cell, other: Cell) -> Seams {
    let crosses =
        |one: usize, other: usize| u8::from(!instance.is_flat() && one.abs_diff(other) > 1);
    crosses(one.0, other.0) | crosses(one.1, other.1) << 1
}

/// The rows and columns of the drawing from a cell to a later neighbour.
fn step(instance: &Instance, from: Cell, to: Cell) -> [f32; 2] {
    let geometry = instance.lattice().geometry();
    let drawn = |cell| geometry.drawn(instance.board.stacks().coordinates(cell));
    let ([_, from_row, from_col], [_, to_row, to_col]) = (drawn(from), drawn(to));
    let wraps = !instance.is_flat();
    [to_row - from_row, to_col - from_col].map(|length| {
        let crosses_the_seam = wraps && length > 1;
        if crosses_the_seam {
            -1.0
        } else {
            length as f32
        }
    })
}
