//! The part of the tree in which some moves have been made.

use std::collections::VecDeque;

use super::descent::Descent;
use super::tree::Tree;
use crate::model::Tile;

#[derive(Clone)]
pub(super) struct Branch {
    /// The moves that have been made, which may lie anywhere on the board.
    pub moves: Vec<u32>,
    /// The number of branches that this one stands for, which have as many tilings each.
    pub times: u64,
}

impl Branch {
    pub const WHOLE: Self = Self {
        moves: Vec::new(),
        times: 1,
    };

    pub fn with(&self, number: u32) -> Self {
        Self {
            moves: [&self.moves[..], &[number]].concat(),
            times: self.times,
        }
    }
}

impl Tree {
    /// Gives branches that together count each tiling once.
    pub(super) fn roots(&self) -> Vec<Branch> {
        let lacks_a_move = |(number, tile): (usize, &Tile)| {
            tile.supply.least > 0 && self.moves_of(number).next().is_none()
        };
        if self.instance.tiles.iter().enumerate().any(lacks_a_move) {
            return Vec::new();
        }
        self.confined_roots().unwrap_or_else(|| vec![Branch::WHOLE])
    }

    /// Divides the branches until there are about `wanted`.
    pub(super) fn divide(&self, branches: Vec<Branch>, wanted: usize) -> Vec<Branch> {
        let mut largest_first = VecDeque::from(branches);
        let mut leaves = Vec::new();
        while largest_first.len() + leaves.len() < wanted
            && let Some(branch) = largest_first.pop_front()
        {
            let descent = Descent::new(self, branch.clone());
            if descent.top_site() == self.end() as usize {
                leaves.push(branch);
            } else {
                let children = descent.into_children(self);
                largest_first.extend(children.map(|child| branch.with(child.by_move)));
            }
        }
        leaves.into_iter().chain(largest_first).collect()
    }

    /// Whether its moves exist, lie apart, and are in stock.
    pub(super) fn has(&self, branch: &Branch) -> bool {
        let mut is_covered = vec![false; self.end() as usize];
        let mut stock = self.fields.full();
        for &number in &branch.moves {
            let Some(one) = self.moves.get(number as usize) else {
                return false;
            };
            let field = self.fields.of_tiles[one.tile as usize];
            let is_in_stock = field.is_none_or(|field| field.read(stock) >= one.copies);
            if !is_in_stock || one.cell_numbers().any(|cell| is_covered[cell]) {
                return false;
            }
            stock -= one.spends;
            one.cell_numbers().for_each(|cell| is_covered[cell] = true);
        }
        true
    }
}
