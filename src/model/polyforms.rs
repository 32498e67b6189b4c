//! Every connected shape of some areas.

use std::collections::BTreeSet;

use super::Shape;
use crate::error::{Error, Result};
use crate::grid::{Lattice, Steps};

/// Makes every fixed shape of these areas, so that a shape and its turned image are two.
pub(super) fn of_areas(lattice: Lattice, areas: Steps) -> Result<BTreeSet<Shape>> {
    let family = &lattice.spec().tiles.polyforms;
    let suffix = format!("{}{}", family.suffix, family.plural);
    if areas.first == 0 {
        return Err(Error::input(format!("poly{suffix} cannot have 0 cells")));
    }
    let (area, most) = (areas.last, family.most_area);
    if area > most {
        return Err(Error::size(format!(
            "{area}-{suffix} are past the limit of {most} cells for a family; \
             draw the shapes that are wanted"
        )));
    }
    // A cell's neighbours may be unlike it, as a triangle's point the other way.
    let single_cells = lattice.neighbours([0; 3]).chain([[0; 3]]);
    let single_cells = single_cells.map(|cell| Shape::of_cells(lattice, [cell].into_iter()));
    let mut shapes: BTreeSet<_> = single_cells.collect::<Result<_>>()?;
    let mut wanted = BTreeSet::new();
    for smaller_area in 1..area {
        let mut larger = BTreeSet::new();
        for shape in &shapes {
            larger.extend(grown(shape)?);
        }
        if areas.numbers().any(|it| it == smaller_area) {
            wanted.append(&mut shapes);
        }
        shapes = larger;
    }
    wanted.append(&mut shapes);
    Ok(wanted)
}

/// Makes each shape that has one more cell beside this one's.
fn grown(shape: &Shape) -> Result<Vec<Shape>> {
    let lattice = shape.lattice();
    let cells: Vec<_> = shape.0.cells().collect();
    let beside = cells.iter().flat_map(|&cell| lattice.neighbours(cell));
    let outside = beside.filter(|&cell| !shape.0.has(cell));
    let with = |added| Shape::of_cells(lattice, cells.iter().copied().chain([added]));
    outside.map(with).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_has_the_known_number_of_fixed_polyominoes() {
        let of_area = |area| of_areas(Lattice::Square, (area..=area).into()).unwrap();
        let sizes = [3, 4, 5, 6, 7, 8].map(|area| of_area(area).len());
        assert_eq!(sizes, [6, 19, 63, 216, 760, 2725]);
    }
}
