//! Improves a tree by simulated annealing on its dearest joins.
//!
//! A *rotation* turns `(a b) c` into `(a c) b`. The table of all three stays the same, so only two
//! joins change their cost. The idea is that of Kalachev, Panteleev and Yung (2021), for tensor
//! networks.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::join_tree::{COST_OF_JOIN, Candidate, JoinTree};
use super::scope::{Scope, SizeModel};
use crate::error::Result;
use crate::runtime::Control;

/// A rotation is tried in about this many nanoseconds for each live item.
const STEPS_PER_ITEM: usize = 20;
/// The tree cools in this many stages.
const STAGES: u32 = 32;
/// A rotation that doubles the cost of its joins is taken with the chance 2 to the minus this, in
/// the first stage and in the last.
const COLDNESS: [f64; 2] = [3.0, 40.0];
/// A join with less than this share of the whole cost is left as it is.
const LEAST_SHARE: f64 = 1e-5;

/// Anneals the tree for about `work` nanoseconds, and gives the best that it passed through.
pub(super) fn anneal(
    model: SizeModel,
    start: &Candidate,
    work: f64,
    random: &mut ChaCha8Rng,
    control: &Control,
) -> Result<Candidate> {
    let mut annealing = Annealing::new(model, start.tree.clone());
    let mut best = start.clone();
    for stage in 0..STAGES {
        let [warmest, coldest] = COLDNESS;
        let coldness = warmest * (coldest / warmest).powf(f64::from(stage) / f64::from(STAGES - 1));
        let dear = annealing.dear_joins();
        let mut steps = 0;
        while (steps as f64) < work / f64::from(STAGES) {
            control.check()?;
            for &join in &dear {
                steps += STEPS_PER_ITEM * annealing.try_rotation(join, coldness, random);
            }
        }
        if annealing.total() < best.cost {
            best = annealing.candidate();
        }
    }
    Ok(best)
}

/// A tree whose joins may be in any order.
struct Annealing<'a> {
    model: SizeModel<'a>,
    tree: JoinTree,
    /// The scope of each table.
    scopes: Vec<Scope>,
    /// The cost of each join.
    costs: Vec<f64>,
    trial_scopes: [Scope; 2],
}

impl<'a> Annealing<'a> {
    fn new(model: SizeModel<'a>, tree: JoinTree) -> Self {
        let scopes = tree.scopes(model);
        let mut scope = Scope::default();
        let cost = |operands: &[u32; 2]| scope.join(model, operands.map(|it| &scopes[it as usize]));
        Self {
            model,
            costs: tree.joins.iter().map(cost).collect(),
            tree,
            scopes,
            trial_scopes: Default::default(),
        }
    }

    fn total(&self) -> f64 {
        self.costs.iter().map(|cost| COST_OF_JOIN + cost).sum()
    }

    /// Lists the dear joins. The dearest is always among them.
    fn dear_joins(&self) -> Vec<usize> {
        let dearest = self.costs.iter().copied().fold(0.0, f64::max);
        let least = dearest.min(self.total() * LEAST_SHARE);
        let joins = 0..self.costs.len();
        joins.filter(|&join| self.costs[join] >= least).collect()
    }

    /// Tries one rotation at a join, and gives the number of items that it looked at.
    fn try_rotation(&mut self, outer: usize, coldness: f64, random: &mut ChaCha8Rng) -> usize {
        let leaves = self.tree.leaves.len();
        let in_any_order = |[one, other]: [u32; 2], is_swapped| match is_swapped {
            true => [other, one],
            false => [one, other],
        };
        let [pair, incoming] = in_any_order(self.tree.joins[outer], random.random());
        let Some(of_pair) = self.tree.operands(pair) else {
            return 1;
        };
        let [staying, outgoing] = in_any_order(of_pair, random.random());
        let inner = pair as usize - leaves;

        let scope = |table: u32| &self.scopes[table as usize];
        let [new_pair, whole] = &mut self.trial_scopes;
        let of_inner = new_pair.join(self.model, [scope(staying), scope(incoming)]);
        let of_outer = whole.join(self.model, [new_pair, scope(outgoing)]);
        let items = new_pair.items.len() + whole.items.len();
        let ratio = (self.costs[inner] + self.costs[outer]) / (of_inner + of_outer);
        if ratio >= 1.0 || random.random::<f64>() < ratio.powf(coldness) {
            std::mem::swap(&mut self.scopes[pair as usize], new_pair);
            (self.tree.joins[inner], self.costs[inner]) = ([staying, incoming], of_inner);
            (self.tree.joins[outer], self.costs[outer]) = ([pair, outgoing], of_outer);
        }
        1 + items
    }

    /// Numbers the joins afresh, each after its tables, and with its larger table on the left.
    fn candidate(&self) -> Candidate {
        let tree = &self.tree;
        let mut from_the_root = vec![tree.root()];
        let mut next = 0;
        while let Some(&table) = from_the_root.get(next) {
            let operands = tree.operands(table).into_iter().flatten();
            from_the_root.extend(operands.filter(|&it| tree.operands(it).is_some()));
            next += 1;
        }
        let bits = |table: u32| self.scopes[table as usize].bits;
        let mut numbers: Vec<_> = (0..=tree.root()).collect();
        let mut joins = Vec::with_capacity(tree.joins.len());
        for &table in from_the_root.iter().rev() {
            let mut operands = tree.operands(table).expect("it is no leaf");
            operands.sort_by(|&one, &other| bits(other).total_cmp(&bits(one)));
            numbers[table as usize] = (tree.leaves.len() + joins.len()) as u32;
            joins.push(operands.map(|it| numbers[it as usize]));
        }
        Candidate {
            tree: JoinTree {
                leaves: tree.leaves.clone(),
                joins,
            },
            cost: self.total(),
            most_bits: from_the_root.into_iter().map(bits).fold(0.0, f32::max),
        }
    }
}
