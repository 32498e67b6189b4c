//! The four signings of a graph on a torus.
//!
//! There a matching's sign depends on how it winds round: on whether it crosses each seam an odd
//! number of times. Turning all the edges across a seam round gives another signing, so there are
//! four. Half the sum of their determinants, one of them negated, counts each matching once
//! (Kasteleyn, 1961). Which one that is follows from two cycles that wind differently (Cimasoni and
//! Reshetikhin, 2007).

use super::graph::{PlanarGraph, Seams};

/// The directions of the edges for one determinant.
pub(super) struct Signing {
    /// It says for each arc whether its edge points along it.
    pub points_along: Vec<bool>,
    /// Whether the determinant is subtracted, once the known matching's product is positive.
    pub is_subtracted: bool,
}

/// Gives the four signings that come from Kasteleyn's directions, or just those if the graph does
/// not wind round both ways. `partners` is a perfect matching, which only a graph of two colours
/// has at hand. Without one, the torus must be full, and no term of Kasteleyn's formula is
/// negative.
pub(super) fn signings(
    graph: &PlanarGraph,
    points_along: Vec<bool>,
    partners: Option<&[u32]>,
) -> Vec<Signing> {
    let Some(cycles) = cycles_that_wind(graph) else {
        return vec![Signing {
            points_along,
            is_subtracted: false,
        }];
    };
    let signing = |turned: Seams| {
        let arcs = graph.arcs().iter().zip(&points_along);
        let is_turned = |seams: Seams| (seams & turned).count_ones() == 1;
        let points_along: Vec<_> = arcs
            .map(|(arc, along)| along ^ is_turned(arc.seams))
            .collect();
        let changes_both = |partners| {
            let mut cycles = cycles.iter();
            cycles.all(|cycle| changes_sign(graph, cycle, &points_along, partners))
        };
        Signing {
            is_subtracted: partners.is_some_and(changes_both),
            points_along,
        }
    };
    (0..4).map(signing).collect()
}

/// Whether the matchings that differ from this one in winding as the cycle does have the other
/// sign.
fn changes_sign(
    graph: &PlanarGraph,
    cycle: &[usize],
    points_along: &[bool],
    partners: &[u32],
) -> bool {
    let along = cycle.iter().filter(|&&arc| points_along[arc]).count();
    let arrivals = cycle.iter().cycle().skip(cycle.len() - 1);
    let has_partner_on_left = |&(&arrival, &departure): &(&usize, &usize)| {
        let vertex = graph.arcs()[departure].from;
        let around = graph.around(vertex);
        let from_departure = (departure + 1..around.end).chain(around.start..departure);
        let mut on_left = from_departure.take_while(|&arc| arc != graph.reverse_of(arrival));
        on_left.any(|arc| graph.arcs()[arc].to == partners[vertex as usize])
    };
    let partners_on_left = arrivals.zip(cycle).filter(has_partner_on_left).count();
    (along + partners_on_left).is_multiple_of(2)
}

/// Finds two simple cycles, as their arcs, that each cross a seam oddly but not the same seams.
fn cycles_that_wind(graph: &PlanarGraph) -> Option<[Vec<usize>; 2]> {
    let arcs = graph.arcs();
    if arcs.iter().fold(0, |seams, arc| seams | arc.seams) != 0b11 {
        return None;
    }
    let forest = Forest::of(graph);
    let seams_to = |vertex: u32| forest.seams[vertex as usize];
    let winding = |arc: usize| seams_to(arcs[arc].from) ^ arcs[arc].seams ^ seams_to(arcs[arc].to);
    let first = (0..arcs.len()).find(|&arc| winding(arc) != 0)?;
    let second = (0..arcs.len()).find(|&arc| ![0, winding(first)].contains(&winding(arc)))?;
    Some([first, second].map(|arc| forest.cycle_through(arc, graph)))
}

/// A tree on each connected part of a graph.
struct Forest {
    /// The arc from each vertex's parent. A root has none.
    arrivals: Vec<Option<usize>>,
    /// The seams that the path from the root to each vertex crosses.
    seams: Vec<Seams>,
}

impl Forest {
    fn of(graph: &PlanarGraph) -> Self {
        let vertices = graph.vertices().len();
        let mut forest = Self {
            arrivals: vec![None; vertices],
            seams: vec![0; vertices],
        };
        let mut is_reached = vec![false; vertices];
        let mut unvisited = Vec::new();
        for root in graph.vertices() {
            if !std::mem::replace(&mut is_reached[root as usize], true) {
                unvisited.push(root);
            }
            while let Some(vertex) = unvisited.pop() {
                for number in graph.around(vertex) {
                    let arc = graph.arcs()[number];
                    if !std::mem::replace(&mut is_reached[arc.to as usize], true) {
                        forest.arrivals[arc.to as usize] = Some(number);
                        forest.seams[arc.to as usize] = forest.seams[vertex as usize] ^ arc.seams;
                        unvisited.push(arc.to);
                    }
                }
            }
        }
        forest
    }

    /// Gives the cycle that an arc outside the forest closes: down to it, across it, and back up.
    fn cycle_through(&self, arc: usize, graph: &PlanarGraph) -> Vec<usize> {
        let arrivals_above = |vertex: u32| {
            let above = |&arrival: &usize| self.arrivals[graph.arcs()[arrival].from as usize];
            std::iter::successors(self.arrivals[vertex as usize], above).collect::<Vec<_>>()
        };
        let mut down = arrivals_above(graph.arcs()[arc].from);
        let mut up = arrivals_above(graph.arcs()[arc].to);
        while !down.is_empty() && down.last() == up.last() {
            down.pop();
            up.pop();
        }
        let up = up.into_iter().map(|arrival| graph.reverse_of(arrival));
        down.into_iter().rev().chain([arc]).chain(up).collect()
    }
}
