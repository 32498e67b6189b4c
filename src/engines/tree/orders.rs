//! Orders in which to eliminate the cells. None is best on all boards, so several are tried.
//!
//! A *sweep* suits bands and convex boards, a *growth* follows a corridor round its corners, and
//! *least fill* finds the narrow places between holes and branches.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::neighbours::Neighbours;
use crate::cover::explicit::Items;

/// A direction in the coordinates of the cells.
pub(super) type Direction = [i32; 3];

/// Lists the directions along the axes and the diagonals of the board, axes first. Cells that lie
/// on no board have two: as they are listed, and backwards.
pub(super) fn directions(items: &Items) -> Vec<Direction> {
    if items.positions.is_empty() {
        return vec![[1, 0, 0], [-1, 0, 0]];
    }
    let steps = |axis: usize| -> &[i32] {
        // An axis of two cells, as in a stack of triangles, is too short to sweep along.
        let is_long = items.positions.iter().any(|position| position[axis] > 1);
        if is_long || axis == 0 {
            &[1, -1, 0]
        } else {
            &[0]
        }
    };
    let [rows, stacks, places] = [0, 1, 2].map(steps);
    let mut directions = Vec::new();
    for &row in rows {
        for &stack in stacks {
            directions.extend(places.iter().map(|&place| [row, stack, place]));
        }
    }
    directions.retain(|&direction| direction != [0; 3]);
    directions.sort_by_key(|direction| direction.iter().filter(|&&step| step != 0).count());
    directions
}

fn distance_along(items: &Items, direction: Direction, cell: u32) -> i64 {
    let listed = [cell as i32, 0, 0];
    let position = items.positions.get(cell as usize).unwrap_or(&listed);
    let along = position.iter().zip(direction);
    along.map(|(&at, step)| i64::from(at * step)).sum()
}

/// Orders the cells by how far along the direction they lie, and then as they are numbered.
pub(super) fn sweep(items: &Items, direction: Direction) -> Vec<u32> {
    let mut cells: Vec<_> = (0..items.cells as u32).collect();
    cells.sort_by_cached_key(|&cell| distance_along(items, direction, cell));
    cells
}

/// Gives the first cell of a sweep, if there is any cell.
pub(super) fn first_along(items: &Items, direction: Direction) -> Option<u32> {
    (0..items.cells as u32).min_by_key(|&cell| distance_along(items, direction, cell))
}

/// Grows one patch from a first cell. Of the cells beside the patch, it takes the one
/// that brings the fewest new cells beside it, and of those the one that has waited longest.
/// It gives `None` if more than `most_beside` cells come to be beside the patch.
pub(super) fn growth(
    neighbours: &Neighbours,
    first: Option<u32>,
    most_beside: usize,
) -> Option<Vec<u32>> {
    let cells = 0..neighbours.cells() as u32;
    let degree = |cell| neighbours.cells_beside(cell).count() as u32;
    let mut unmet_neighbours: Vec<_> = cells.clone().map(degree).collect();
    let mut is_met = vec![false; neighbours.cells()];
    let mut beside_patch = Vec::new();
    let mut order = Vec::with_capacity(neighbours.cells());
    for start in first.into_iter().chain(cells) {
        let mut arrivals = vec![start];
        loop {
            for cell in arrivals.drain(..) {
                if !std::mem::replace(&mut is_met[cell as usize], true) {
                    beside_patch.push(cell);
                    for other in neighbours.cells_beside(cell) {
                        unmet_neighbours[other as usize] -= 1;
                    }
                }
            }
            if beside_patch.len() > most_beside {
                return None;
            }
            let unmet = |&place: &usize| unmet_neighbours[beside_patch[place] as usize];
            let Some(best) = (0..beside_patch.len()).min_by_key(unmet) else {
                break;
            };
            let cell = beside_patch.remove(best);
            order.push(cell);
            arrivals.extend(neighbours.cells_beside(cell));
        }
    }
    Some(order)
}

/// Takes first the cell whose neighbours lack the fewest links with each other, and then links
/// them. Ties are broken at random. It adds its steps to `work`, and gives `None` if that passes
/// `most_work`, or if a cell goes with more than `most_links`.
pub(super) fn least_fill(
    neighbours: &Neighbours,
    most_links: usize,
    random: &mut ChaCha8Rng,
    work: &mut f64,
    most_work: f64,
) -> Option<Vec<u32>> {
    let mut graph = FilledGraph::of(neighbours);
    let mut queue = BinaryHeap::new();
    let mut scores = vec![(0, 0); neighbours.cells()];
    let mut changed: Vec<_> = (0..neighbours.cells() as u32).collect();
    let mut order = Vec::with_capacity(neighbours.cells());
    loop {
        for &cell in &changed {
            let score = (graph.fill(cell), random.random::<u32>());
            scores[cell as usize] = score;
            queue.push(Reverse((score, cell)));
            *work += std::mem::take(&mut graph.steps) as f64;
            if *work > most_work {
                return None;
            }
        }
        // An entry is stale if its cell has been scored again, or has gone.
        let mut entries = std::iter::from_fn(|| queue.pop());
        let is_fresh = |Reverse((score, cell)): &_| scores[*cell as usize] == *score;
        let Some(Reverse((_, cell))) = entries.find(is_fresh) else {
            return Some(order);
        };
        scores[cell as usize] = (u32::MAX, 0);
        order.push(cell);
        changed = graph.eliminate(cell);
        if changed.len() > most_links {
            return None;
        }
    }
}

/// The cells that are left, with links between those that a gone cell was beside.
struct FilledGraph {
    links: Vec<Vec<u32>>,
    /// The cells of the set that was marked last have `stamp` here.
    stamps: Vec<u64>,
    stamp: u64,
    steps: usize,
}

impl FilledGraph {
    /// A step is about a nanosecond.
    const STEPS_PER_LINK: usize = 1;
    const STEPS_PER_SCORE: usize = 200;

    fn of(neighbours: &Neighbours) -> Self {
        let cells = 0..neighbours.cells() as u32;
        Self {
            links: cells
                .map(|it| neighbours.cells_beside(it).collect())
                .collect(),
            stamps: vec![0; neighbours.cells()],
            stamp: 0,
            steps: 0,
        }
    }

    fn mark_links_of(&mut self, cell: u32) {
        self.stamp += 1;
        for &other in &self.links[cell as usize] {
            self.stamps[other as usize] = self.stamp;
        }
    }

    /// Counts the pairs of the cell's neighbours that have no link.
    fn fill(&mut self, cell: u32) -> u32 {
        self.mark_links_of(cell);
        let around = &self.links[cell as usize];
        let mut linked_ends = 0;
        for &other in around {
            let links = &self.links[other as usize];
            let is_marked = |&&far: &&u32| self.stamps[far as usize] == self.stamp;
            linked_ends += links.iter().filter(is_marked).count();
            self.steps += Self::STEPS_PER_LINK * links.len();
        }
        self.steps += Self::STEPS_PER_SCORE;
        let ends = around.len() * around.len().saturating_sub(1);
        ((ends - linked_ends) / 2).min(u32::MAX as usize - 1) as u32
    }

    /// Takes the cell out, links its neighbours with each other, and gives them.
    fn eliminate(&mut self, cell: u32) -> Vec<u32> {
        let around = std::mem::take(&mut self.links[cell as usize]);
        for &other in &around {
            self.mark_links_of(other);
            let is_new = |&far: &u32| far != other && self.stamps[far as usize] != self.stamp;
            let links = &mut self.links[other as usize];
            links.retain(|&far| far != cell);
            links.extend(around.iter().copied().filter(is_new));
        }
        around
    }
}
