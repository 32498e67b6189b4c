//! A pass run backwards: from the ways to finish after it, to the ways to finish before it.
//!
//! A tape is a linear map, and the way back is its transpose. Loads and stores change places, and
//! each sum hands its result to both of its terms. With the sides of both frontiers exchanged too,
//! that is a pass like any other.

use std::sync::Arc;

use super::frontier::{Frontier, Link};
use super::pass::Pass;
use super::slots::SlotAssigner;
use super::symbols::{SymbolSum, Symbols};
use super::tape::{Load, Tape, ZERO_SLOT};
use crate::arith::Track;
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

/// Fewer additions than this are not worth waking a thread for.
const ADDITIONS_PER_THREAD: usize = 50_000;

impl Pass {
    /// Returns the pass that leads from the reverse of the frontier after to the reverse of
    /// `before`. It will be replayed this many times. Tiles must weigh nothing.
    pub fn reversed(
        &self,
        before: &Frontier,
        replays: usize,
        cpu: &Cpu,
        limits: &Limits,
    ) -> Result<Self> {
        let threads = self.threads_to_reverse(cpu);
        let tapes = cpu.map_in_parallel(threads, self.tapes.len(), |group| {
            limits.control.check()?;
            Ok(reversed_tape(
                &self.tapes[group],
                self.members(group) * replays,
                self.after.links_of_active(group),
            ))
        })?;
        let after = Arc::new(before.reversed(&limits.budget)?);
        Self::new(tapes, after, &limits.budget)
    }

    /// Returns the [`Self::gain`] of the reversed pass.
    pub fn gain_backwards(&self, cpu: &Cpu) -> Result<f64> {
        let gain_of = |group: usize| Ok(gain_backwards(&self.tapes[group]));
        let gains = cpu.map_in_parallel(self.threads_to_reverse(cpu), self.tapes.len(), gain_of)?;
        Ok(gains.into_iter().fold(1.0, f64::max))
    }

    fn threads_to_reverse(&self, cpu: &Cpu) -> usize {
        let additions: usize = self.tapes.iter().map(Tape::additions).sum();
        cpu.threads_for(additions / ADDITIONS_PER_THREAD)
    }
}

/// Transposes a tape, which will be run for this many `halves`. `links` are the links that it
/// stores.
fn reversed_tape(tape: &Tape, halves: usize, links: &[Link]) -> Tape {
    // Each slot has the symbol for the ways to finish from what the slot holds at this point.
    let mut symbol_of: Vec<Option<u32>> = vec![None; tape.slots()];
    let mut loads = Vec::with_capacity(tape.stores.len());
    let mut loaded = 0;
    for slot in stores_by_passive_group(tape, links) {
        loads.push(match symbol_of[slot] {
            _ if slot == ZERO_SLOT as usize => Load::UNUSED,
            Some(symbol) => Load::adding_to(symbol),
            None => {
                symbol_of[slot] = Some(loaded);
                loaded += 1;
                Load::setting(loaded - 1)
            }
        });
    }

    let mut sums = Vec::new();
    for (to, terms) in tape.sums.iter().rev() {
        let result = symbol_of[to as usize].take();
        let result = result.expect("a tape has no sum that goes unused");
        for &term in terms {
            let symbol = &mut symbol_of[term as usize];
            *symbol = Some(match *symbol {
                None => result,
                Some(earlier) => {
                    sums.push(SymbolSum {
                        a: earlier,
                        b: result,
                        weight: 0,
                    });
                    loaded + sums.len() as u32 - 1
                }
            });
        }
    }

    let finishes = || tape.loads.iter().map(|load| symbol_of[load.slot()]);
    let symbols = Symbols {
        loaded: loaded as usize,
        sums: &sums,
    };
    let stores: Vec<_> = finishes().flatten().collect();
    let mut reversed =
        SlotAssigner::default().assign(symbols, halves, loads, &stores, Track::Plain);
    // A count that was loaded for nothing has no way to finish.
    let mut slots = reversed.stores.into_iter();
    let slot_of = |symbol: Option<u32>| symbol.and_then(|_| slots.next()).unwrap_or(ZERO_SLOT);
    reversed.stores = finishes().map(slot_of).collect();
    reversed.gain = gain_backwards(tape);
    reversed
}

/// Lists the slots of the stores, in the order in which the reversed frontier has their links.
fn stores_by_passive_group<'a>(
    tape: &'a Tape,
    links: &[Link],
) -> impl Iterator<Item = usize> + use<'a> {
    let mut rest = &tape.stores[..];
    let mut by_link = Vec::with_capacity(links.len());
    for link in links {
        let stores = rest.split_off(..link.passive_members());
        by_link.push((link.passive(), stores.expect("a tape stores all its links")));
    }
    by_link.sort_by_key(|&(passive, _)| passive);
    by_link
        .into_iter()
        .flat_map(|(_, stores)| stores)
        .map(|&slot| slot as usize)
}

/// Returns the most stores, counted with repeats, that any load has a part in.
fn gain_backwards(tape: &Tape) -> f64 {
    let mut gains = vec![0.0; tape.slots()];
    for &slot in &tape.stores {
        gains[slot as usize] += 1.0;
    }
    // The gaps in links are stored from this slot, and no load has a part in them.
    gains[ZERO_SLOT as usize] = 0.0;
    for (to, terms) in tape.sums.iter().rev() {
        let gain = std::mem::take(&mut gains[to as usize]);
        for &term in terms {
            gains[term as usize] += gain;
        }
    }
    gains.into_iter().fold(1.0, f64::max)
}
