//! A draw is a uniform rank, so it is uniform if the ranks number the tilings one to one.

use super::super::{Aim, Listing};
use super::support::{bench, tracked};
use crate::arith::Track;
use crate::engines::memo::MemoMethod;
use crate::engines::split::{LEAST_LIMB_BITS, Numbers, SplitMethod, schemes};
use crate::engines::tree::TreeMethod;
use crate::engines::{Method, Purpose, Sampling, Scan, Status};
use crate::grid::{Bitboard, Cell};
use crate::model::{Instance, Placed};
use crate::runtime::{Limits, Options};

type Tiling = Vec<(usize, Vec<Cell>)>;

fn sorted(tiling: Vec<Placed>) -> Tiling {
    let mut tiling: Tiling = tiling.into_iter().map(|it| (it.tile, it.cells)).collect();
    for (_, cells) in &mut tiling {
        cells.sort_unstable();
    }
    tiling.sort_unstable();
    tiling
}

fn listed(instance: &Instance) -> Vec<Tiling> {
    let listing = Listing::new(
        instance.clone(),
        None,
        None,
        Aim::LittleMemory,
        &Options::default(),
    );
    let mut lister = listing.unwrap();
    let tilings = std::iter::from_fn(|| lister.next_tiling().unwrap());
    let mut tilings: Vec<_> = tilings.map(sorted).collect();
    tilings.sort_unstable();
    tilings
}

fn ranked(instance: &Instance, method: Method) -> Vec<Tiling> {
    let drive = &mut |scan: &mut dyn Scan| {
        while scan.step(&Limits::none())? != Status::Finished {}
        Ok(Status::Finished)
    };
    let Ok(Sampling::ByRank(ranking)) = method.sampling(instance, &mut bench(), drive) else {
        panic!("a DP ranks the tilings");
    };
    let count = usize::try_from(ranking.count()).unwrap();
    let tiling = |rank: usize| ranking.tiling(rank.into(), &Limits::none()).unwrap();
    let mut tilings: Vec<_> = (0..count).map(tiling).map(sorted).collect();
    tilings.sort_unstable();
    tilings
}

fn by_tree() -> Method {
    Method::Tree(TreeMethod::for_purpose(Purpose::Count))
}

#[test]
fn a_tree_ranks_just_the_lightest_tilings_and_each_as_often_as_it_counts() {
    let mut instance = tracked(Instance::parse("3x5", "1x1,domino,L3"), Track::Least);
    instance.tiles[2].multiplicity = 2;
    let by_memo = ranked(&instance, Method::Memo(MemoMethod::plain(&instance)));
    assert!(by_memo.len() > 100);
    assert!(ranked(&instance, by_tree()) == by_memo);
}

#[test]
fn each_engine_gives_each_tiling_one_rank() {
    let notched = Bitboard::from_fn(5, 6, |row, col| (row, col) != (2, 3)).unwrap();
    let torus = Instance {
        topology: crate::Wrap::Torus.into(),
        ..Instance::parse("4x4", "domino")
    };
    for instance in [
        Instance::parse("5x6", "domino"),
        Instance::parse("4x4", "tetrominoes"),
        Instance::parse("4x5", "L3:2,1x1:2,2x2"),
        Instance::on(notched.into(), "1x1,2x2,3x3"),
        torus,
    ] {
        let expected = listed(&instance);
        assert!(expected.len() > 20);
        let by_memo = Method::Memo(MemoMethod::plain(&instance));
        assert!(ranked(&instance, by_memo) == expected, "{instance:?}");
        let by_split = Method::Split(SplitMethod {
            scheme: schemes::whole(&instance),
            numbers: Numbers::Limbs {
                bits: LEAST_LIMB_BITS,
            },
        });
        assert!(ranked(&instance, by_split) == expected, "{instance:?}");
        assert!(ranked(&instance, by_tree()) == expected, "{instance:?}");
    }
}
