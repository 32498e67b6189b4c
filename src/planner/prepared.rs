//! What is made in choosing a route and needed again in following it: a strip's automaton, a
//! determinant's matrix, and `split`'s plan. The last of each is kept, since a count by primes asks
//! for it again and again.

use std::sync::Arc;

use super::trial;
use crate::cover::Cover;
use crate::engines::dimers::{Determinant, EquationOrder};
use crate::engines::split::{Scheme, Split, TableUse};
use crate::engines::strip::Automaton;
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Cpu, Limits};

pub(super) struct Prepared {
    cpu: Arc<Cpu>,
    limits: Limits,
    automaton: Option<(Instance, Arc<Automaton>)>,
    /// It is small, so it is kept while other regions are counted.
    determinant: Option<(Instance, EquationOrder, Arc<Determinant>)>,
    plan: Option<Plan>,
}

struct Plan {
    instance: Instance,
    split: Split,
    /// False if the survey failed, when the plan is kept only for what it found.
    is_surveyed: bool,
}

impl Prepared {
    pub fn new(cpu: Arc<Cpu>, limits: Limits) -> Self {
        Self {
            cpu,
            limits,
            automaton: None,
            determinant: None,
            plan: None,
        }
    }

    pub fn cpu(&self) -> Arc<Cpu> {
        self.cpu.clone()
    }

    pub fn determinant(
        &mut self,
        instance: &Instance,
        order: EquationOrder,
    ) -> Result<Arc<Determinant>> {
        self.keep_only_for(instance);
        if let Some((made_for, made_in, determinant)) = &self.determinant
            && (made_for, *made_in) == (instance, order)
        {
            return Ok(determinant.clone());
        }
        self.determinant = None;
        let made = Arc::new(Determinant::of(instance, order, &self.limits)?);
        self.determinant = Some((instance.clone(), order, made.clone()));
        Ok(made)
    }

    /// `None` if it would have to be made, and has more states than `most_states`.
    pub fn automaton(
        &mut self,
        instance: &Instance,
        most_states: Option<usize>,
    ) -> Result<Option<Arc<Automaton>>> {
        self.automaton.take_if(|(made_for, _)| made_for != instance);
        if self.automaton.is_none() {
            let cover = Cover::of_strip(instance)?;
            let made = Automaton::new(&cover, most_states, &self.limits)?;
            self.automaton = made.map(|automaton| (instance.clone(), Arc::new(automaton)));
        }
        Ok(self
            .automaton
            .as_ref()
            .map(|(_, automaton)| automaton.clone()))
    }

    pub fn automaton_of_any_size(&mut self, instance: &Instance) -> Result<Arc<Automaton>> {
        let automaton = self.automaton(instance, None)?;
        Ok(automaton.expect("with no limit, there is an automaton"))
    }

    /// The scheme of the last plan, if that is of this instance.
    pub fn scheme_at_hand(&self, instance: &Instance) -> Option<Scheme> {
        let plan = self.plan.as_ref()?;
        let is_usable = plan.is_surveyed && plan.instance == *instance;
        is_usable.then(|| plan.split.scheme())
    }

    pub fn lightest_scheme(&self, instance: &Instance) -> Result<Scheme> {
        trial::lightest_scheme(instance, &self.cpu, &self.limits)
    }

    pub fn split(
        &mut self,
        instance: &Instance,
        scheme: Scheme,
        table_use: TableUse,
    ) -> Result<&mut Split> {
        if self.scheme_at_hand(instance) != Some(scheme) {
            // The old plan goes first, so that the two are never held at once.
            self.plan = None;
            let cover = Cover::by_spans(instance, scheme.placing())?;
            let plan = self.plan.insert(Plan {
                instance: instance.clone(),
                split: Split::new(cover, scheme, self.cpu.clone(), &self.limits.budget)?,
                is_surveyed: false,
            });
            plan.split.take_survey(table_use, &self.limits)?;
            plan.is_surveyed = true;
        }
        Ok(self.last_split().expect("there is a plan by now"))
    }

    pub fn last_split(&mut self) -> Option<&mut Split> {
        Some(&mut self.plan.as_mut()?.split)
    }

    /// Gives up the last plan, and with it the memory of its tables.
    pub fn take_split(&mut self) -> Option<Split> {
        Some(self.plan.take()?.split)
    }

    /// Frees what is kept for other instances than this one.
    pub fn keep_only_for(&mut self, instance: &Instance) {
        self.plan.take_if(|plan| plan.instance != *instance);
        self.automaton.take_if(|(made_for, _)| made_for != instance);
    }
}
