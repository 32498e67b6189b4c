//! Sorts the exits that a tape reaches into *runs*: the new halves that come with one claim.

use std::ops::Range;

use super::exits::Exits;
use super::frontier::HalfGroup;
use super::occupancy::Members;
use super::symbols::SymbolicCount;
use super::trace::ReachedExit;
use crate::cover::{ANY_LENGTH, Cover, Key, Lookahead, Span, union};
use crate::runtime::bytes_of;

/// What one store of a tape is the count of.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    /// The number of the new half.
    pub half: u32,
    /// The members of the tape's group that it occurs with.
    pub members: Members,
}

/// The stores that share a claim. They will be one claimed group of the next frontier.
pub(super) struct Run {
    pub claim: Key,
    pub stores: Range<usize>,
}

/// The runs of one tape.
#[derive(Default)]
pub(super) struct Runs {
    pub runs: Vec<Run>,
    pub stored: Vec<Stored>,
}

impl Runs {
    pub fn bytes(&self) -> u64 {
        let long_claims = self.runs.iter().filter(|run| run.claim.spilled());
        let claim_bytes: usize = long_claims.map(|run| size_of_val(&run.claim[..])).sum();
        bytes_of(&self.runs) + bytes_of(&self.stored) + claim_bytes as u64
    }
}

/// Makes the runs of the tapes of one pass.
#[derive(Clone, Copy)]
pub(super) struct RunMaker<'a> {
    pub cover: &'a Cover,
    pub span: Span,
    pub exits: &'a Exits,
    /// The test that the next pass puts to a half under its claim, if dead claims are dropped.
    pub next_pass: Option<Lookahead<'a>>,
}

/// The runs of a tape that is being recorded, and the count of each of its stores.
#[derive(Default)]
pub(super) struct OpenRuns {
    pub made: Runs,
    pub counts: Vec<SymbolicCount>,
}

impl RunMaker<'_> {
    /// Adds the exits that one trace has reached. `crossed` is the claim of that trace, and `group`
    /// is the tape's group as the next pass will see it.
    pub fn add(
        self,
        group: &HalfGroup,
        crossed: &[u64],
        reached: &[ReachedExit],
        to: &mut OpenRuns,
    ) {
        let mut crossed = Key::from_slice(crossed);
        if self.span.slides_window() {
            self.cover
                .slide::<ANY_LENGTH>(&mut crossed, self.span.base());
        }
        let exit = |reached: &ReachedExit| self.exits.live[reached.exit as usize];
        for run in reached.chunk_by(|a, b| exit(a).claim == exit(b).claim) {
            let claim: Key = union(&crossed, self.exits.claim(exit(&run[0]))).collect();
            // A group that is its own reflection reaches every exit, so it needs none reflected.
            let is_reflected = self.cover.is_reflected(&claim);
            if is_reflected && !group.is_paired {
                continue;
            }
            let survivors = self.survivors(group, &claim);
            if survivors == Members::NONE {
                continue;
            }
            // A half that is its own reflection occurs with the group's reflection too.
            if group.is_paired && !is_reflected {
                let is_unpaired = |it: &&ReachedExit| !self.exits.is_paired[exit(it).half as usize];
                let reflected = self.cover.marked_as_reflected(&claim);
                self.add_run(reflected, run.iter().filter(is_unpaired), survivors, to);
            }
            self.add_run(claim, run.iter(), survivors, to);
        }
    }

    fn add_run<'r>(
        self,
        claim: Key,
        reached: impl Iterator<Item = &'r ReachedExit>,
        survivors: Members,
        OpenRuns { made, counts }: &mut OpenRuns,
    ) {
        let start = counts.len();
        for &ReachedExit { exit, count } in reached {
            let members = count.members.and(survivors);
            if members != Members::NONE {
                let half = self.exits.live[exit as usize].half;
                made.stored.push(Stored { half, members });
                counts.push(count);
            }
        }
        let stores = start..counts.len();
        if !stores.is_empty() {
            made.runs.push(Run { claim, stores });
        }
    }

    /// Returns the classes that have a member that may go on under a claim.
    fn survivors(self, group: &HalfGroup, claim: &[u64]) -> Members {
        let mut key = self.cover.empty_key();
        let mut scratch = self.cover.empty_key();
        let mut survives = |half: &[u64]| {
            let Some(next_pass) = self.next_pass else {
                return true;
            };
            for (word, united) in key.iter_mut().zip(union(half, claim)) {
                *word = united;
            }
            !self.cover.collide(half, claim) && next_pass.admits(&key, &mut scratch)
        };
        Members::of_classes(group.keys_by_class(), |keys| {
            keys.chunks_exact(self.cover.words()).any(&mut survives)
        })
    }
}
