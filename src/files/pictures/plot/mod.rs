//! Counts and times side by side, on log axes. Counts outgrow a float, so their logarithms are what
//! is drawn.
//!
//! A `page` has a title, a `legend` and a `panel` for each quantity, which draws the `series` with
//! their `labels`.

mod labels;
mod legend;
mod page;
mod panel;
mod series;

pub use page::{has_title_among, write_svg};
pub use series::{MOST_SERIES, PlotPoint, PlotSeries};
