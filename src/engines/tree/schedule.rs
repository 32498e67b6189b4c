//! The order in which the joins of a plan are run, and the memory that this takes.
//!
//! A small subtree is *light*: it is computed whenever its table is needed, and never saved. The
//! other joins are *heavy*, and are the tasks that threads share. A thread takes up a *start*,
//! which is a heavy join of two light tables, and climbs towards the root for as long as it finds
//! the other table of each join ready.

use super::plan::Plan;

/// A subtree that takes no more sums than this is light. It is over in under a millisecond.
const MOST_LIGHT_COST: f64 = 200_000.0;

pub(super) struct Schedule {
    /// The join that takes each table. The root has itself.
    parents: Vec<u32>,
    is_heavy: Vec<bool>,
    /// The time of each heavy join together with its light tables, in sums.
    task_costs: Vec<f64>,
    /// The starts, in the order that holds the fewest counts at once.
    pub starts: Vec<u32>,
    /// The most counts that one thread holds at once in that order, and in any light subtree.
    pub most_held: f64,
    pub most_held_in_light: f64,
}

impl Schedule {
    pub fn of(plan: &Plan) -> Self {
        let tree = plan.tree();
        let mut parents = vec![tree.root(); tree.tables()];
        let mut costs = vec![0.0; tree.tables()];
        // This is the most that is held on the way to each table.
        let mut needs: Vec<_> = (0..=tree.root()).map(|table| plan.len(table)).collect();
        let mut in_order = Vec::with_capacity(tree.joins.len());
        for (join, &[left, right]) in plan.joins().zip(&tree.joins) {
            let need_of = |[first, second]: [u32; 2]| {
                let at_the_join = plan.len(first) + plan.len(second) + plan.len(join);
                let before = needs[first as usize].max(plan.len(first) + needs[second as usize]);
                before.max(at_the_join)
            };
            let is_heavy = |table: u32| costs[table as usize] > MOST_LIGHT_COST;
            let is_right_first = match [is_heavy(left), is_heavy(right)] {
                [true, true] => need_of([right, left]) < need_of([left, right]),
                [_, is_right_heavy] => is_right_heavy,
            };
            let order = if is_right_first {
                [right, left]
            } else {
                [left, right]
            };
            needs[join as usize] = need_of(order);
            costs[join as usize] =
                costs[left as usize] + costs[right as usize] + plan.cost_of(join);
            parents[left as usize] = join;
            parents[right as usize] = join;
            in_order.push(order);
        }
        let mut is_heavy: Vec<_> = costs.iter().map(|&cost| cost > MOST_LIGHT_COST).collect();
        is_heavy[tree.root() as usize] = true;

        let mut starts = Vec::new();
        let mut unvisited = vec![tree.root()];
        while let Some(join) = unvisited.pop() {
            let [first, second] = in_order[join as usize - tree.leaves.len()];
            let before = unvisited.len();
            unvisited.extend(
                [second, first]
                    .into_iter()
                    .filter(|&it| is_heavy[it as usize]),
            );
            if unvisited.len() == before {
                starts.push(join);
            }
        }
        let task_cost = |table: u32| {
            let operands = tree.operands(table).into_iter().flatten();
            let light = operands.filter(|&it| !is_heavy[it as usize]);
            let of_light: f64 = light.map(|it| costs[it as usize]).sum();
            tree.operands(table)
                .map_or(0.0, |_| of_light + plan.cost_of(table))
        };
        let of_light = needs
            .iter()
            .zip(&is_heavy)
            .filter(|&(_, &is_heavy)| !is_heavy);
        Self {
            most_held: needs[tree.root() as usize],
            most_held_in_light: of_light.map(|(&need, _)| need).fold(0.0, f64::max),
            task_costs: (0..=tree.root()).map(task_cost).collect(),
            parents,
            is_heavy,
            starts,
        }
    }

    /// Gives the join that takes this table, unless it is the root.
    pub fn parent(&self, table: u32) -> Option<u32> {
        Some(self.parents[table as usize]).filter(|&parent| parent != table)
    }

    pub fn is_heavy(&self, table: u32) -> bool {
        self.is_heavy[table as usize]
    }

    pub fn cost_of_task(&self, join: u32) -> f64 {
        self.task_costs[join as usize]
    }

    /// Gives the most counts that one thread holds at once.
    pub fn most_counts(&self) -> f64 {
        // A thread sets aside room for both tables of a join to be light.
        self.most_held + 3.0 * self.most_held_in_light
    }
}
