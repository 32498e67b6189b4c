//! Numbers the solutions of a cover from 0, and finds the solution with any number.
//!
//! Each count of a join is a sum of products. A rank picks one product, and its quotient and
//! remainder by one factor are ranks in the two tables. So a rank leads down to one entry of each
//! leaf.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::DivRem;

use super::numbers::{Lightest, Naturals, Numbers, Weighed};
use super::program::{Means, Program};
use super::terms::{Batch, Terms, shifted};
use crate::cover::explicit::PlacedCover;
use crate::engines::ranking::{Ranking, pick};
use crate::engines::{Effort, Scan, Status};
use crate::error::Result;
use crate::model::Placed;
use crate::runtime::{BYTES_PER_INTEGER_WORD, Cpu, Limits, Reservation};

/// With no weights, all solutions are the lightest.
const NUMBERS: Lightest<Naturals> = Lightest(Naturals);
/// A smaller table than this is always kept.
const LEAST_KEYS_TO_DROP: f64 = 1024.0;
/// A larger one is dropped if a count of it can be found again from about this many kept ones.
const MOST_LOOKUPS: f64 = 24.0;

type Count = Weighed<UBig>;

/// The exact counts of the tables. As a scan, it computes one table in each step.
pub(super) struct Tables {
    cover: PlacedCover,
    program: Program,
    cpu: Arc<Cpu>,
    tables: Vec<Computed>,
    cost_done: f64,
}

struct Computed {
    /// The counts are `None` once they have been dropped.
    counts: Option<(Vec<Count>, Reservation)>,
    /// It is `None` for a leaf.
    terms: Option<Arc<Terms>>,
    /// The kept counts that are read to find one of its counts, on average.
    lookups: f64,
    /// The words of its longest count.
    most_words: usize,
}

impl Tables {
    pub fn new(cover: PlacedCover, program: Program, cpu: Arc<Cpu>) -> Self {
        Self {
            cover,
            program,
            cpu,
            tables: Vec::new(),
            cost_done: 0.0,
        }
    }

    fn leaf(&self, leaf: u32, limits: &Limits) -> Result<Computed> {
        let counts = self.program.leaf(leaf, &NUMBERS);
        let reservation = limits.budget.reserve(bytes_for(counts.len() as f64, 0))?;
        Ok(Computed {
            counts: Some((counts, reservation)),
            terms: None,
            lookups: 1.0,
            most_words: 1,
        })
    }

    fn join(&mut self, join: u32, operands: [u32; 2], limits: &Limits) -> Result<Computed> {
        let plan = &self.program.plan;
        let means = Means {
            cpu: &self.cpu,
            limits,
            threads: self.cpu.threads(),
            will_repeat: true,
            headroom: 0,
        };
        let [left, right] = operands.map(|it| &self.tables[it as usize]);
        let len = plan.len(join);
        let words = left.most_words + right.most_words;
        let mut reservation = limits.budget.reserve(bytes_for(len, words))?;
        let mut counts = vec![NUMBERS.zero(); len as usize];
        let factors =
            [left, right].map(|it| &it.counts.as_ref().expect("it is not yet joined").0[..]);
        self.program
            .join(join, factors, &mut counts, &NUMBERS, means)?;
        let lengths = counts.iter().map(|it| it.count.as_words().len());
        let most_words = lengths.max().unwrap_or(0);
        reservation.resize(bytes_for(len, most_words))?;

        let lookups = plan.shape(join).terms / len * (left.lookups + right.lookups);
        let may_drop = len >= LEAST_KEYS_TO_DROP && lookups <= MOST_LOOKUPS;
        for operand in operands.map(|it| it as usize) {
            if self.tables[operand].lookups > 1.0 {
                self.tables[operand].counts = None;
            }
        }
        self.cost_done += plan.cost_of(join);
        Ok(Computed {
            counts: Some((counts, reservation)),
            terms: Some(self.program.terms_of(join, means)?),
            lookups: if may_drop { lookups } else { 1.0 },
            most_words,
        })
    }

    /// Lists the places in a join's two tables whose product goes to this place of its own.
    fn factors_of(terms: &Terms, place: usize) -> Vec<[usize; 2]> {
        let mut factors = Vec::new();
        terms.visit(place..place + 1, &mut |at, batch| match batch {
            Batch::Run(_) => factors.push([at[0], at[1]]),
            Batch::List(terms) => {
                let places = terms.iter().map(|term| shifted(at, term.map(usize::from)));
                factors.extend(places.map(|[left, right, _]| [left, right]));
            }
        });
        factors
    }

    /// Reads a count, or computes it again if its table was dropped.
    fn count_at(&self, table: u32, place: usize) -> Cow<'_, Count> {
        let computed = &self.tables[table as usize];
        if let Some((counts, _)) = &computed.counts {
            return Cow::Borrowed(&counts[place]);
        }
        let mut sum = NUMBERS.zero();
        for (_, [left, right]) in self.products(table, place) {
            NUMBERS.add_product(&mut sum, &left, &right);
        }
        Cow::Owned(sum)
    }

    /// Lists the products that make one count of a join, as two places and their counts.
    fn products(
        &self,
        join: u32,
        place: usize,
    ) -> impl Iterator<Item = ([usize; 2], [Cow<'_, Count>; 2])> {
        let operands = self
            .program
            .plan
            .tree()
            .operands(join)
            .expect("it is no leaf");
        let terms = self.tables[join as usize].terms.as_ref();
        let factors = Self::factors_of(terms.expect("it is no leaf"), place).into_iter();
        factors.map(move |places| {
            (
                places,
                [0, 1].map(|it| self.count_at(operands[it], places[it])),
            )
        })
    }

    /// Gives the option that a rank picks at one place of a leaf, if it picks any.
    fn option_of(&self, leaf: u32, place: usize, weight: u64, rank: &mut UBig) -> Option<u32> {
        let entries = self.program.plan.entries[leaf].iter();
        let lightest =
            entries.filter(|it| (it.place as usize, it.worth.weight.into()) == (place, weight));
        pick(
            lightest.map(|it| (it.option, UBig::from(it.worth.multiplicity))),
            rank,
        )
    }
}

fn bytes_for(counts: f64, words: usize) -> u64 {
    /// Up to two words are held inline. More take an allocation, with this much of the allocator's.
    const BYTES_PER_ALLOCATION: usize = 32;

    let on_heap = match words {
        ..=2 => 0,
        _ => BYTES_PER_INTEGER_WORD * words + BYTES_PER_ALLOCATION,
    };
    (counts * (size_of::<Count>() + on_heap) as f64) as u64
}

impl Scan for Tables {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        let table = self.tables.len() as u32;
        let computed = match self.program.plan.tree().operands(table) {
            None => self.leaf(table, limits)?,
            Some(operands) => self.join(table, operands, limits)?,
        };
        self.tables.push(computed);
        Ok(Status::finished_if(
            table == self.program.plan.tree().root(),
        ))
    }

    fn progress(&self) -> f64 {
        (self.cost_done / self.program.plan.cost).min(1.0)
    }

    fn effort(&self) -> Effort {
        Effort {
            peak_states: self.program.plan.most_keys() as u64,
            work: self.program.plan.terms as u64,
        }
    }
}

impl Ranking for Tables {
    fn count(&self) -> UBig {
        let root = self.program.plan.tree().root();
        if self.program.plan.has_no_solution() {
            return UBig::ZERO;
        }
        self.count_at(root, 0).count.clone()
    }

    fn tiling(&self, rank: UBig, limits: &Limits) -> Result<Vec<Placed>> {
        let tree = self.program.plan.tree();
        let mut tiling = Vec::new();
        let mut unvisited = vec![(tree.root(), 0, self.count_at(tree.root(), 0).weight, rank)];
        while let Some((table, place, weight, mut rank)) = unvisited.pop() {
            let Some([left, right]) = tree.operands(table) else {
                if let Some(option) = self.option_of(table, place, weight, &mut rank) {
                    self.cover.add_pieces(option, &mut tiling);
                }
                continue;
            };
            limits.control.check()?;
            let products = self.products(table, place);
            let lightest = products.filter(|(_, [one, other])| one.weight + other.weight == weight);
            let with_size = |product: (_, [Cow<'_, Count>; 2])| {
                let (places, [one, other]) = product;
                let size = &one.count * &other.count;
                ((places, one.weight, other.into_owned()), size)
            };
            let (places, left_weight, of_right) = pick(lightest.map(with_size), &mut rank);
            let (left_rank, right_rank) = rank.div_rem(&of_right.count);
            unvisited.push((left, places[0], left_weight, left_rank));
            unvisited.push((right, places[1], of_right.weight, right_rank));
        }
        Ok(tiling)
    }
}
