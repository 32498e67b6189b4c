//! A heat map as grids of numbers, and as a picture.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::{HeatMap, Placement};
use crate::error::Result;
use crate::files::destination::{self, PICTURE_EXTENSIONS};
use crate::files::pictures::{Canvas, Panel, Picture, write_grid};
use crate::files::tiling::written;
use crate::grid::Point;
use crate::message::inert;
use crate::model::Shape;

impl HeatMap {
    /// The text that the command prints for it: a grid of [`Self::cell_shares`] if the problem has
    /// [`by`](crate::Problem::by), and otherwise a named grid for each panel of its picture.
    pub fn text(&self) -> Result<String> {
        Canvas::of_board(&self.board).check_size()?;
        written(|out| self.write_text(out))
    }

    pub(crate) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.selection.is_some() {
            return self.write_shares(&self.cell_shares(), out);
        }
        for (number, placements) in self.groups().iter().enumerate() {
            if number > 0 {
                writeln!(out)?;
            }
            let panel = self.panel(placements);
            writeln!(out, "{}", inert(&panel.caption))?;
            self.write_shares(&panel.shares, out)?;
        }
        Ok(())
    }

    fn write_shares(&self, shares: &BTreeMap<Point, f64>, out: &mut dyn Write) -> io::Result<()> {
        // A share that is only rounded to 0 or to 1 keeps its decimals.
        let share_at = |point| match *shares.get(&point)? {
            share if share == 0.0 || share == 1.0 => Some(share.to_string()),
            share => Some(format!("{share:.3}")),
        };
        write_grid(&self.board, &share_at, out)
    }

    /// Its picture, as an SVG document. That has a panel for each tile, or for each position of a
    /// lone tile.
    pub fn svg(&self) -> Result<String> {
        let picture = self.picture(Canvas::check_size_for_paths)?;
        written(|out| picture.write_svg(out))
    }

    /// Writes its picture to a file whose name ends in `.svg` or `.png`.
    pub fn save(&self, path: &Path) -> Result<()> {
        destination::check_extension(path, &PICTURE_EXTENSIONS)?;
        let picture = self.picture(|canvas| destination::check_picture_size(path, canvas))?;
        destination::save_picture(path, &picture)
    }

    fn picture(&self, check_size: impl Fn(Canvas) -> Result<()>) -> Result<Picture> {
        Canvas::of_board(&self.board).check_size()?;
        let groups = self.groups();
        check_size(Canvas::of_panels(&self.board, groups.len()))?;
        let panels: Vec<_> = groups.iter().map(|it| self.panel(it)).collect();
        Picture::of_heat(&self.board, &panels)
    }

    /// Sorts the placements that are shown into those of each panel. There is at least one panel.
    fn groups(&self) -> Vec<Vec<&Placement>> {
        let has_lone_tile = self.has_lone_tile();
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for placement in self.shown() {
            let key = (placement.tile, has_lone_tile.then_some(placement.image));
            groups.entry(key).or_default().push(placement);
        }
        if groups.is_empty() {
            return vec![Vec::new()];
        }
        groups.into_values().collect()
    }

    fn has_lone_tile(&self) -> bool {
        let first = self.shown().next();
        self.shown()
            .all(|it| Some(it.tile) == first.map(|first| first.tile))
    }

    fn panel<'a>(&self, placements: &[&'a Placement]) -> Panel<'a> {
        let pieces_with = |share: f64| {
            let with_share = placements.iter().filter(move |it| it.share == share);
            with_share.map(|it| &it.piece).collect()
        };
        let has_one_image = placements.windows(2).all(|it| it[0].image == it[1].image);
        let caption = match placements.first() {
            None => "no placement".into(),
            Some(first) if self.has_lone_tile() && self.images[first.tile].len() > 1 => {
                name_of_position(&self.images[first.tile][first.image])
            }
            Some(first) => first.piece.name.clone(),
        };
        Panel {
            caption,
            shares: self.shares_under(placements.iter().copied()),
            in_every: pieces_with(1.0),
            // Only then does a cell tell which placement starts there.
            in_none: if has_one_image {
                pieces_with(0.0)
            } else {
                Vec::new()
            },
        }
    }
}

/// Gives a size or a drawing, since a name would stand for all the tile's positions.
fn name_of_position(image: &Shape) -> String {
    match image.has_size() {
        true => image.to_string(),
        false => image.drawing().unwrap_or_else(|_| image.to_string()),
    }
}
