//! The options that say which tilings `show` and `solve` are to give.

use rand::TryRng;

use super::own_names::spelled_out;
use crate::console::errors::{bad_input, within};
use crate::{By, Problem, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Tilings")]
pub struct ChoiceArgs {
    /// Just one of the tilings that turns and flips make of each other
    #[arg(long)]
    pub distinct: bool,
    /// Only those with the fewest tiles
    #[arg(long)]
    fewest: bool,
    /// Only those with the most
    #[arg(long)]
    most: bool,
    /// With --fewest or --most: count only the copies of this tile or family
    #[arg(long, value_name = "TILE")]
    by: Option<String>,
}

impl ChoiceArgs {
    pub fn narrow(&self, problem: &mut Problem) -> Result<()> {
        let tiles = &problem.tiles;
        let parse = |text| By::parse_on(tiles.lattice(), &spelled_out(text, tiles)?);
        let by = self.by.as_deref().map(parse).transpose();
        problem.by = by.map_err(within("--by"))?;
        problem.distinct = self.distinct;
        problem.fewest = self.fewest;
        problem.most = self.most;
        Ok(())
    }
}

/// The seed that was given, or else a new one.
pub fn seed_or_random(given: Option<u64>) -> Result<u64> {
    if let Some(seed) = given {
        return Ok(seed);
    }
    rand::rngs::SysRng.try_next_u64().map_err(|error| {
        bad_input(format!(
            "the system gave no random number ({error}); give --seed"
        ))
    })
}
