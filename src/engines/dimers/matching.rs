//! One perfect matching of a graph whose cells have two colours.
//!
//! Each round grows a tree of alternating paths from every dark vertex that has no partner, all at
//! once. A tree that reaches a light vertex with no partner exchanges the edges of that path.

use rand::Rng;
use rand::seq::IteratorRandom;

use super::graph::PlanarGraph;
use crate::error::Result;
use crate::runtime::Control;

const NONE: u32 = u32::MAX;

/// Gives each vertex's partner, or `None` if there is no perfect matching.
pub(super) fn perfect_matching(
    graph: &PlanarGraph,
    is_dark: &[bool],
    control: &Control,
) -> Result<Option<Vec<u32>>> {
    completed(vec![NONE; is_dark.len()], graph, is_dark, control)
}

/// Each vertex in turn takes a neighbour that has no partner yet, if there is one.
pub(super) fn random_matching(graph: &PlanarGraph, random: &mut impl Rng) -> Vec<u32> {
    let mut partners = vec![NONE; graph.vertices().len()];
    for vertex in graph.vertices() {
        let is_single = |&other: &u32| partners[other as usize] == NONE;
        if is_single(&vertex)
            && let Some(other) = graph.neighbours(vertex).filter(is_single).choose(random)
        {
            partners[vertex as usize] = other;
            partners[other as usize] = vertex;
        }
    }
    partners
}

/// Completes any matching to a perfect one, or gives `None` if there is none.
pub(super) fn completed(
    mut partners: Vec<u32>,
    graph: &PlanarGraph,
    is_dark: &[bool],
    control: &Control,
) -> Result<Option<Vec<u32>>> {
    let mut roots: Vec<_> = graph.vertices().collect();
    roots.retain(|&vertex| is_dark[vertex as usize]);
    if 2 * roots.len() != is_dark.len() {
        return Ok(None);
    }
    roots.retain(|&root| partners[root as usize] == NONE);
    while !roots.is_empty() {
        control.check()?;
        let before = roots.len();
        match_some(graph, &roots, &mut partners);
        roots.retain(|&root| partners[root as usize] == NONE);
        if roots.len() == before {
            return Ok(None);
        }
    }
    Ok(Some(partners))
}

/// Gives at least one of the roots a partner, if any can have one.
fn match_some(graph: &PlanarGraph, roots: &[u32], partners: &mut [u32]) {
    // For each light vertex, this has the dark one from which a tree reached it.
    let mut reached_from = vec![NONE; partners.len()];
    // The queue holds dark vertices, each with its root.
    let mut queue: Vec<_> = roots.iter().map(|&root| (root, root)).collect();
    let mut visited = 0;
    while let Some(&(dark, root)) = queue.get(visited) {
        visited += 1;
        for light in graph.neighbours(dark) {
            let is_tree_done = partners[root as usize] != NONE;
            if is_tree_done || reached_from[light as usize] != NONE {
                continue;
            }
            reached_from[light as usize] = dark;
            match partners[light as usize] {
                NONE => exchange_path_to(light, &reached_from, partners),
                partner => queue.push((partner, root)),
            }
        }
    }
}

fn exchange_path_to(mut light: u32, reached_from: &[u32], partners: &mut [u32]) {
    while light != NONE {
        let dark = reached_from[light as usize];
        partners[light as usize] = dark;
        light = std::mem::replace(&mut partners[dark as usize], light);
    }
}
