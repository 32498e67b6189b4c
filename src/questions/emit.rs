//! Writes a problem as items and options, for other solvers to check.

use hashbrown::HashSet;

use super::exact_cover::ExactCover;
use super::problem::Problem;
use crate::cover::explicit::{Item, Lists, PlacedCover};
use crate::error::{Error, Result};
use crate::files::read::dlx::Dlx;
use crate::message::{Message, message};
use crate::model::{Demand, Instance};
use crate::runtime::{Limits, Options};
use crate::setting::Setting;

/// Knuth's programs take no longer names than this.
const LONGEST_NAME: usize = 8;

impl Problem {
    /// The same problem as items and options, with as many solutions as this has tilings. A cell is
    /// named by its position, and a piece by its name. It fails for what Knuth's format cannot
    /// hold: weights, a supply above 1, a rule other than tatami, domination, and any question but
    /// the count.
    ///
    /// ```
    /// use tilecount::{Board, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(1, 2), TileSet::parse("domino")?);
    /// let cover = problem.exact_cover(&Options::default())?;
    /// assert_eq!(cover.to_string(), "0,0 0,1\n0,0 0,1\n");
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn exact_cover(&self, options: &Options) -> Result<ExactCover> {
        let instance = self.instance(options)?;
        if let Some(obstacle) = self.obstacle_to_items(&instance)? {
            return Err(cannot_hold(obstacle));
        }
        let placed = PlacedCover::of(&instance, &Limits::new(options))?;
        let items = &placed.cover.items.all;
        let names = self.names_of_items(&placed, &instance)?;
        // The primary items come first.
        let mut order: Vec<_> = (0..items.len()).collect();
        order.sort_by_key(|&item| items[item] != Item::ONCE);
        let mut places = vec![0; items.len()];
        for (place, &item) in (0..).zip(&order) {
            places[item] = place;
        }
        let mut options = Lists::new();
        for items in placed.cover.options.iter() {
            options.push(items.iter().map(|&item| places[item as usize]));
        }
        let dlx = Dlx {
            names: order.iter().map(|&item| names[item].clone()).collect(),
            primary: items.iter().filter(|&&item| item == Item::ONCE).count(),
            options,
        };
        let modulus = self.modulus;
        Ok(ExactCover { dlx, modulus })
    }

    fn obstacle_to_items(&self, instance: &Instance) -> Result<Option<Message>> {
        let mut conditions = instance.rules.conditions();
        let demanding = conditions.find(|it| it.demand() == Demand::AtLeastOnce);
        Ok(if let Some(question) = self.question()?.setting() {
            Some(question.into())
        } else if let Some(symmetry) = self.setting_of_symmetry() {
            Some(symmetry.into())
        } else if instance.has_multiplicities() {
            Some(Setting::Weight.into())
        } else if instance.board.free_cells() == 0 {
            Some("a board with no free cell".into())
        } else {
            demanding.map(|it| it.spelled(&instance.rules))
        })
    }

    /// Names a cell as `3,4`, a mark as `+12`, and a supply by its tile or else as `#2`.
    fn names_of_items(&self, placed: &PlacedCover, instance: &Instance) -> Result<Vec<String>> {
        let position = |&cell| (instance.lattice()).spell_position(self.board.position(cell));
        let mut names: Vec<_> = placed.cells.iter().map(position).collect();
        let marks = placed.cover.items.local - names.len();
        names.extend((0..marks).map(|mark| format!("+{mark}")));
        let mut taken = HashSet::new();
        for (number, (tile, supply)) in instance.tiles.iter().zip(&placed.supplies).enumerate() {
            let Some(item) = *supply else { continue };
            if ![Item::ONCE, Item::AT_MOST_ONCE].contains(&placed.cover.item(item)) {
                return Err(cannot_hold(format!("the supply {tile}").into()));
            }
            let name = tile.name();
            let is_plain =
                name.len() <= LONGEST_NAME && name.chars().all(|it| it.is_ascii_alphanumeric());
            names.push(if is_plain && taken.insert(name.clone()) {
                name
            } else {
                format!("#{number}")
            });
        }
        Ok(names)
    }
}

fn cannot_hold(obstacle: Message) -> Error {
    Error::input(message!(
        "the dlx format cannot hold {}; it has only items that are taken exactly once or at most once",
        obstacle
    ))
}
