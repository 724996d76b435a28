//! Parallel loops on the current rayon pool.
//!
//! Every use of rayon's own iterators compiles a copy of its scheduler, and the searches are
//! compiled for each width of key. Here the work reaches rayon as a `dyn Fn`, so there is one copy.
//! That costs a lock for each item, so an item should be a chunk of work and not a single key.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Pod;
use rayon::Scope;
use rayon::prelude::*;

use super::heap;
use super::trace::{self, Team};

/// Calls `work` so many times, at once if there are threads to spare.
pub fn times(count: usize, work: &(dyn Fn() + Sync)) {
    let team = Team::of(count);
    let work = &|| team.work(&mut &work);
    match count {
        0 => {}
        1 => work(),
        _ => rayon::in_place_scope(|scope| fan_out(scope, count, work)),
    }
}

/// No helper waits for another. While it waited it could take up a long job, and hold up this loop.
fn fan_out<'a>(scope: &Scope<'a>, mut count: usize, work: &'a (dyn Fn() + Sync)) {
    while count > 1 {
        let half = count / 2;
        scope.spawn(move |scope| fan_out(scope, half, work));
        count -= half;
    }
    work();
}

/// Numbers the tasks of a loop, for the threads that share it.
#[derive(Default)]
pub struct Tickets(AtomicUsize);

impl Tickets {
    pub fn next(&self) -> usize {
        trace::next_task();
        self.0.fetch_add(1, Relaxed)
    }
}

/// The result of `work` on each item, in order. A thread makes its `scratch` once, if it needs it.
pub fn map_with<I: Send, S, T: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I) -> T + Sync,
) -> Vec<T> {
    let (len, queue) = (items.len(), Mutex::new(items.enumerate()));
    let next = || {
        trace::next_task();
        queue.lock().expect("no panic").next()
    };
    gather(len, &|put| {
        let mut own = None;
        while let Some((index, item)) = next() {
            put(index, work(own.get_or_insert_with(&scratch), item));
        }
    })
}

/// Gives each of some results to a function, with its index.
type Fill<'a, T> = &'a (dyn Fn(&dyn Fn(usize, T)) + Sync);

/// The part of a loop that depends only on the type of its results, and so is seldom compiled.
#[inline(never)]
fn gather<T: Send>(len: usize, fill: Fill<T>) -> Vec<T> {
    let results = Vec::from_iter((0..len).map(|_| Mutex::new(None)));
    let slot = |index: usize| results[index].lock().expect("no panic");
    // Even to ask for the number of threads would start rayon's global pool.
    times(if len > 1 { rayon::current_num_threads().min(len) } else { len }, &|| {
        fill(&|index, result| *slot(index) = Some(result))
    });
    (0..len).map(|index| slot(index).take().expect("every item was taken")).collect()
}

/// The values, or else the first error.
#[inline(never)]
pub fn all_ok<T, E>(results: Vec<Result<T, E>>) -> Result<Vec<T>, E> {
    let mut values = Vec::with_capacity(results.len());
    for result in results {
        values.push(result?);
    }
    Ok(values)
}

/// The result of `work` on each item, in order.
pub fn map<I: Send, T: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    map_with(items, || (), |(), item| work(item))
}

/// Does `work` on each item, and returns the error of the first that failed.
pub fn try_each<I: Send, E: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    work: impl Fn(I) -> Result<(), E> + Sync,
) -> Result<(), E> {
    all_ok(map(items, work)).map(drop)
}

/// `range` in pieces of at most `len`.
pub fn chunks(range: Range<usize>, len: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    range.clone().step_by(len).map(move |first| first..range.end.min(first + len))
}

/// The parts one after another. The threads that copy a long list also first touch its pages.
pub fn concat<T: Pod + Send>(parts: Vec<Vec<T>>) -> Vec<T> {
    let len = parts.iter().map(Vec::len).sum();
    if len < 1 << 18 {
        return parts.concat();
    }
    let mut whole = heap::zeroed_table(len);
    let mut rest = &mut whole[..];
    let place = |part: Vec<T>| (rest.split_off_mut(..part.len()).expect("it was counted"), part);
    map(parts.into_iter().map(place), |(place, part)| place.copy_from_slice(&part));
    whole
}

/// Sorts ascending.
pub fn sort<T: Ord + Send>(items: &mut [T]) {
    items.par_sort_unstable();
}

/// Buffers that are costly to make, and so outlast the loop that first needed them.
pub struct Pool<'a, T> {
    idle: Mutex<Vec<T>>,
    make: Box<dyn Fn() -> T + Sync + 'a>,
}

impl<'a, T> Pool<'a, T> {
    pub fn new(make: impl Fn() -> T + Sync + 'a) -> Self {
        Self { idle: Mutex::default(), make: Box::new(make) }
    }

    /// Lends `work` one that no other thread has.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let idle = || self.idle.lock().expect("no panic");
        let found = idle().pop();
        let mut own = found.unwrap_or_else(&self.make);
        let result = work(&mut own);
        idle().push(own);
        result
    }
}
