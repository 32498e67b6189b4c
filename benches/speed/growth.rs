//! The growth of wide cylinders, to twelve digits.

use criterion::Criterion;
use tilecount::{Board, Growth, Options, Problem, TileSet, Wrap};

use crate::timing::group;

pub fn growth(criterion: &mut Criterion) {
    let mut group = group(criterion, "growth");
    // Each case comes with the published entropy of the plane, which so wide a cylinder shares.
    for (name, cols, tiles, entropy) in [
        ("monomers-and-dimers", 17, "1x1,domino", 0.662_798_972_83),
        ("squares", 34, "1x1,2x2", 1.342_643_951_1_f64.ln()),
    ] {
        let mut problem = Problem::new(Board::rectangle(1, cols), TileSet::parse(tiles).unwrap());
        problem.wrap = Wrap::Cylinder;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let found = Growth::of(&problem, &Options::default()).unwrap();
                assert!(found.upper < found.lower * (1.0 + 1e-12));
                assert!((found.entropy - entropy).abs() < 1e-9);
            });
        });
    }
}
