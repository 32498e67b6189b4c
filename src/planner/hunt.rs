//! A race of finders on the board as it suits them, with the way back for what they find.

use super::race::Race;
use super::solver::Solver;
use super::way_back::WayBack;
use crate::engines::setup::{Rewrite, orientation};
use crate::engines::{BIDDERS, FinderTask, Goal, Query};
use crate::error::Result;
use crate::grid::{Symmetry, Vector};
use crate::model::{Instance, Placed, Thickening, sort_tiling};

pub(super) struct Hunt {
    pub race: Race,
    /// These are taken in their order.
    steps_back: Vec<StepBack>,
}

enum StepBack {
    /// The cells are turned, and moved to a corner.
    Move(WayBack, Vector),
    Thicken(Thickening),
}

impl Solver {
    /// Starts the finders on the instance, once that is trimmed, thinned and turned.
    pub(super) fn hunt(
        &mut self,
        instance: &Instance,
        goal: Goal,
        most_weight: u64,
        seed: u64,
    ) -> Result<Hunt> {
        let (trimmed, corner) = instance.trimmed();
        let (thinned, thickenings) = trimmed.thinned_with_way_back();
        let orientation = self.orientation_to_find(&thinned)?;
        let scanned = Rewrite::default().apply(&thinned, orientation);

        let unturn = WayBack::new(orientation, &thinned, &scanned, &thinned);
        let mut steps_back = vec![StepBack::Move(unturn, [0; 3])];
        steps_back.extend(thickenings.into_iter().map(StepBack::Thicken));
        if trimmed.board != instance.board {
            let untrim = WayBack::new(Symmetry::IDENTITY, &trimmed, &trimmed, instance);
            steps_back.push(StepBack::Move(untrim, corner));
        }
        let offers = Race::offers(self.tender(Query::exact(&scanned, goal)))?;
        let task = FinderTask {
            instance: scanned,
            most_weight,
            seed,
        };
        Ok(Hunt {
            race: Race::new(offers, task),
            steps_back,
        })
    }

    fn orientation_to_find(&self, region: &Instance) -> Result<Symmetry> {
        let mut wishes = BIDDERS
            .iter()
            .map(|it| it.orientation_to_find(region, &self.bench.limits));
        let wish = wishes.find_map(Result::transpose).transpose()?;
        Ok(wish.unwrap_or_else(|| orientation::best_two(region)[0]))
    }
}

impl Hunt {
    /// Makes the hunt of a race whose finds lie on the board already.
    pub fn on_board(race: Race) -> Self {
        Self {
            race,
            steps_back: Vec::new(),
        }
    }

    /// Takes a find to the cells and the tiles of the board, and sorts it.
    pub fn brought_back(&self, mut tiling: Vec<Placed>) -> Vec<Placed> {
        for step in &self.steps_back {
            match step {
                StepBack::Move(way_back, corner) => way_back.apply(&mut tiling, *corner),
                StepBack::Thicken(thickening) => tiling = thickening.apply(tiling),
            }
        }
        sort_tiling(&mut tiling);
        tiling
    }
}
