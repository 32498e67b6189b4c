//! Whether copies of one shape make up another, by shift and mask.

use crate::grid::{Bitboard, Cell};
use crate::model::{Orient, Shape, TileSet};
use crate::run::{Job, Options};
use crate::{ErrorKind, Problem, Result};

/// After this many pieces have been taken off again, the search gives way to the DP.
const PATIENCE: u64 = 100_000;

/// The cells of each piece, if copies of `small` can cover exactly the cells of `large` without overlap. `copies` is
/// their number, or `None` for any.
///
/// With [`Orient::Fixed`] the first uncovered cell forces the next copy, so there is no search. Otherwise a search that
/// does not end soon is handed to the DP, whose cost is exponential in the narrow side of `large`.
///
/// ```
/// use tilecount::{Options, Orient, Shape, compose};
/// let (large, small) = ("2x3".parse::<Shape>()?.to_bitboard()?, "L3".parse()?);
/// assert_eq!(compose(&large, &small, Some(2), Orient::Fixed, &Options::default())?, None);
/// assert_eq!(compose(&large, &small, Some(2), Orient::Rotate, &Options::default())?.unwrap().len(), 2);
/// # Ok::<(), tilecount::Error>(())
/// ```
pub fn compose(
    large: &Bitboard,
    small: &Shape,
    copies: Option<u64>,
    orient: Orient,
    options: &Options,
) -> Result<Option<Vec<Vec<Cell>>>> {
    let (area, job) = (u128::from(large.len()), Job::new(options));
    if !area.is_multiple_of(small.area())
        || copies.is_some_and(|copies| u128::from(copies) != area / small.area())
    {
        return Ok(None);
    }
    let fits =
        |image: &Shape| image.rows() <= large.rows() as u64 && image.cols() <= large.cols() as u64;
    let images = small
        .images(orient)
        .into_iter()
        .filter(fits)
        .map(|image| image.to_bitboard())
        .collect::<Result<Vec<_>>>()?;
    job.afford((area * 16 + area / small.area() * 96) as u64)?;
    // A copy covers a cell with its own first cell, which lies this far from its left edge.
    let leads: Vec<usize> = images
        .iter()
        .map(|image| image.cells().next().map_or(0, |(_, col)| col))
        .collect();

    let (mut rest, mut placed) = (large.clone(), Vec::<(usize, Cell)>::new());
    let (mut cell, mut untried, mut retreats) = (rest.first_from((0, 0)), 0, 0);
    while let Some((row, col)) = cell {
        let corner = |image: usize| Some((image, (row, col.checked_sub(leads[image])?)));
        if let Some((image, corner)) = (untried..images.len())
            .filter_map(corner)
            .find(|&(image, at)| rest.covers(&images[image], at))
        {
            rest.toggle(&images[image], corner);
            placed.push((image, corner));
            (cell, untried) = (rest.first_from((row, col)), 0);
            continue;
        }
        let Some((image, (top, left))) = placed.pop().filter(|_| images.len() > 1) else {
            return Ok(None);
        };
        rest.toggle(&images[image], (top, left));
        (cell, untried, retreats) = (Some((top, left + leads[image])), image + 1, retreats + 1);
        if retreats % 256 == 0 {
            job.check()?;
        }
        if retreats == PATIENCE {
            match by_dp(large, small, orient, options) {
                Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Size) => {}
                answer => return answer,
            }
        }
    }
    let cells = |&(image, (top, left)): &(usize, Cell)| {
        images[image]
            .cells()
            .map(|(row, col)| (top + row, left + col))
            .collect()
    };
    Ok(Some(placed.iter().map(cells).collect()))
}

fn by_dp(
    large: &Bitboard,
    small: &Shape,
    orient: Orient,
    options: &Options,
) -> Result<Option<Vec<Vec<Cell>>>> {
    let mut tiles = TileSet::default();
    tiles.orient = orient;
    tiles.add(small.clone());
    let tiling = Problem::new(large.clone().into(), tiles)
        .samples(0, options)?
        .next()
        .transpose()?;
    Ok(tiling.map(|pieces| pieces.into_iter().map(|piece| piece.cells).collect()))
}
