//! Tiles that keep apart or keep watch, under the schemes that only large boards would choose.

use super::super::solver::Solver;
use super::resuming::check;
use super::support::{count, count_by, with};
use crate::arith::Ring;
use crate::engines::split::schemes;
use crate::model::{Instance, Leap, Leaps, Rules, Shortcut, Tile};
use crate::runtime::Engine;
use crate::setting::Setting;

fn packing(size: &str, tiles: &str, apart: &[Leap], dominate: &[Leap]) -> Instance {
    let mut instance = Instance::parse(size, tiles);
    let lattice = instance.lattice();
    instance.tiles.insert(0, Tile::blank(lattice));
    instance.rules = Rules::default().with_leaps(
        Leaps::of(Setting::Apart, apart, lattice).unwrap(),
        Leaps::of(Setting::Dominate, dominate, lattice).unwrap(),
    );
    instance
}

#[test]
fn a_paired_cut_reflects_the_bars() {
    for (size, tiles, leap) in [
        ("10x13", "1x1", Leap::Edge),
        ("9x12", "1x1", Leap::Edge),
        ("7x7", "1x1", Leap::Knight),
        ("8x7", "domino,L3", Leap::King),
    ] {
        let instance = packing(size, tiles, &[leap], &[]);
        let single = match instance.grants(Shortcut::MirrorOnRow) {
            true => schemes::with_mirror_on_row(&instance),
            false => schemes::whole(&instance),
        };
        let paired = schemes::paired(schemes::compact(single), 2, &instance).unwrap();
        assert!(paired.placing().is_allowed_on(&instance));
        let by_memo = count(Solver::new(&with(Engine::Memo)), &instance, Ring::Exact);
        assert_eq!(count_by(&instance, paired, Ring::Exact), by_memo, "{size}");
    }
}

#[test]
fn a_count_with_leaps_goes_on_from_every_step() {
    for instance in [
        packing("16x6", "1x1", &[Leap::Edge], &[]),
        packing("14x4", "domino", &[Leap::Edge], &[Leap::King]),
    ] {
        for engine in [Engine::Memo, Engine::Split] {
            check(&instance, Ring::Exact, with(engine));
        }
    }
}
