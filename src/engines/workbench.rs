//! What the engines work with, and what they keep from one step of a job to the next.
//!
//! An engine often makes something to find its price or its route, such as a plan or an automaton,
//! and needs it again to follow that route. A count by primes asks for it again and again. So the
//! last of each type is kept here.

use std::any::Any;
use std::sync::Arc;

use crate::error::{Error, ErrorKind};
use crate::message::{Message, message};
use crate::model::Instance;
use crate::runtime::{Cpu, Limits};
use crate::setting::Setting;

pub(crate) struct Workbench {
    pub limits: Limits,
    pub cpu: Arc<Cpu>,
    /// The advice to give if the region at hand is refused for want of memory in the end.
    pub remedy: Option<Message>,
    /// Whether the regions are small parts of a board, from which its cost is to be foretold.
    pub is_on_parts: bool,
    kept: Vec<Box<dyn Prepared>>,
}

/// Something that an engine has made for one instance.
pub(crate) trait Prepared: Any + Send + Sync {
    /// Whether it is worth its memory while this instance is worked on.
    fn is_worth_keeping_for(&self, instance: &Instance) -> bool;
}

impl Workbench {
    pub fn new(cpu: Cpu, limits: Limits) -> Self {
        Self {
            limits,
            cpu: Arc::new(cpu),
            remedy: None,
            is_on_parts: false,
            kept: Vec::new(),
        }
    }

    pub fn find<T: Prepared>(&mut self) -> Option<&mut T> {
        let mut kept = self.kept.iter_mut();
        kept.find_map(|item| (&mut **item as &mut dyn Any).downcast_mut())
    }

    pub fn take<T: Prepared>(&mut self) -> Option<T> {
        let is_wanted = |item: &dyn Any| item.is::<T>();
        let place = self.kept.iter().position(|item| is_wanted(&**item))?;
        let item: Box<dyn Any> = self.kept.swap_remove(place);
        item.downcast().ok().map(|item| *item)
    }

    /// Keeps the item in place of any other of its type.
    pub fn keep<T: Prepared>(&mut self, item: T) -> &mut T {
        self.take::<T>();
        self.kept.push(Box::new(item));
        self.find().expect("it has just been kept")
    }

    /// Frees all that is kept.
    pub fn clear(&mut self) {
        self.kept.clear();
    }

    /// Frees what is kept for other instances than this one.
    pub fn keep_only_for(&mut self, instance: &Instance) {
        self.kept.retain(|item| item.is_worth_keeping_for(instance));
    }

    /// Notes that a table which had no room in memory could lie in a scratch folder.
    pub fn advise_disk(&mut self) {
        if self.limits.scratch.is_none() {
            self.remedy = Some(message!(
                "with {}, the table can lie on disk",
                Setting::Scratch
            ));
        }
    }

    /// Adds the remedy, if there is one, to a refusal for want of memory.
    pub fn with_remedy(&mut self, error: Error) -> Error {
        match self.remedy.take() {
            Some(remedy) if error.kind() == ErrorKind::Memory => error.and(remedy),
            _ => error,
        }
    }
}
