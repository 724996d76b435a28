//! Counts what all of the finder's searches have done.

use std::cell::Cell;

use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::search::{Bfs, Context, Work};

#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub layouts: u64,
    pub work: Work,
}

#[derive(Default)]
pub struct Meter(Cell<Reading>);

impl Meter {
    pub fn reading(&self) -> Reading {
        self.0.get()
    }

    pub fn add(&self, layouts: u64, work: Work) {
        self.0.update(|old| Reading { layouts: old.layouts + layouts, work: old.work + work });
    }

    /// Whether another level may begin.
    pub fn check(&self, context: &Context) -> Result<(), Limit> {
        context.check().and(context.check_states(self.reading().layouts))
    }

    /// Does one level, and counts it.
    pub fn step<K: Bits>(&self, search: &mut Bfs<K>) -> Result<(), Stop> {
        self.check(search.context())?;
        let before = search.work();
        let layouts = search.step(&|_, _| {})?.states;
        self.add(layouts, search.work() - before);
        Ok(())
    }
}
