//! Weights and sums beside the plain count, and the rules on wide boards.

use criterion::Criterion;
use tilecount::{By, Problem, Rule, TileSet};

use crate::timing::group;

pub fn rules(criterion: &mut Criterion) {
    let problem = |size: &str, tiles| Problem::new(size.parse().unwrap(), tiles);
    let dimers = problem("20x20", TileSet::parse("monomino,domino").unwrap());
    let mut weighted = dimers.clone();
    weighted.weights.push("domino=3".parse().unwrap());
    let squares = problem("20x20", TileSet::squares(1..=20).unwrap());
    let mut summed = squares.clone();
    summed.sum = Some(By::Total);
    let mut by_each = problem("12x12", TileSet::squares(1..=12).unwrap());
    by_each.by = Some(By::Each);
    let mut tatami = problem("30x30", dimers.tiles.clone());
    tatami.rules.push(Rule::Tatami);
    let mut fault_free = problem("14x14", TileSet::parse("domino").unwrap());
    fault_free.rules.push(Rule::FaultFree);

    let mut group = group(criterion, "rules");
    // Each case comes with the first digits of its count.
    for (name, problem, digits) in [
        ("weight/plain", dimers, "19478600557353110233"),
        ("weight/weighted", weighted, "59017585353522943266"),
        ("sum/plain", squares, "51077191323421882480"),
        ("sum/summed", summed, "11031055391854521760"),
        ("by-each", by_each, "781621363452405930"),
        ("tatami", tatami, "46170898434"),
        ("fault-free", fault_free, "3588226034666378581610"),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(problem.count().unwrap().to_string().starts_with(digits)));
        });
    }
}
