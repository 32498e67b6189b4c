//! The pictures of heat maps. That of 28x28 should cost at most 4 times its exact count, and that of
//! the Aztec diamond should take under 10 s.

use criterion::Criterion;
use tilecount::{Board, Options, Problem, TileSet};

use crate::timing::group;

pub fn heat(criterion: &mut Criterion) {
    let squares = Problem::new(Board::rectangle(28, 28), TileSet::squares([1, 2]).unwrap());
    let diamond = Problem::new(Board::aztec(50).unwrap(), TileSet::parse("domino").unwrap());
    let options = Options::default();
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("heat.png");

    let mut group = group(criterion, "heat");
    group.bench_function("squares/count", |bencher| {
        let expected = squares.heat(&options).unwrap().count.unwrap();
        bencher.iter(|| assert_eq!(squares.count().unwrap(), expected));
    });
    for (name, problem) in [("squares", squares), ("arctic", diamond)] {
        group.bench_function(format!("{name}/picture"), |bencher| {
            let exact = problem.heat(&options).unwrap();
            bencher.iter(|| {
                let rough = problem.rough_heat(&options).unwrap();
                let mut pairs = rough.placements.iter().zip(&exact.placements);
                assert!(pairs.all(|(rough, exact)| (rough.share - exact.share).abs() < 1e-4));
                rough.save(&picture).unwrap();
            });
        });
    }
}
