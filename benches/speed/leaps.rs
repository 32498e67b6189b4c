//! Single cells that keep apart or keep watch. Hard squares are timed beside squares 1,2.

use criterion::Criterion;
use tilecount::{Leap, Problem, TileSet, Wrap};

use crate::timing::group;

pub fn leaps(criterion: &mut Criterion) {
    let problem = |size: &str, tiles| Problem::new(size.parse().unwrap(), tiles);
    let cells = |size| problem(size, TileSet::parse("monomino").unwrap());
    let apart = |size, leap| {
        let mut problem = cells(size);
        problem.apart.push(leap);
        problem
    };
    let squares = problem("37x37", TileSet::squares(1..=2).unwrap());
    let mut torus = apart("16x16", Leap::Edge);
    torus.wrap = Wrap::Torus;
    let mut dominating = cells("17x17");
    dominating.dominate.push(Leap::Edge);

    let mut group = group(criterion, "leaps");
    // Each case comes with the first digits of its count.
    for (name, problem, digits) in [
        ("edge/squares", squares, "11986977942215372143"),
        (
            "edge/hard-squares",
            apart("36x36", Leap::Edge),
            "30296960380452598198",
        ),
        ("torus", torus, "20186701187810800429"),
        ("king", apart("30x30", Leap::King), "50129016626540780591"),
        (
            "knight",
            apart("15x15", Leap::Knight),
            "14229020211118898041",
        ),
        ("dominate", dominating, "27194280831639284919"),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(problem.count().unwrap().to_string().starts_with(digits)));
        });
    }
}
