//! The memory budget. Whatever grows with a search takes a [`Lease`] before it allocates.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::common::error::Limit;

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;

/// The size of `count` items of `each` bytes. One that overflows, as it may with 32 bits, is more
/// than any budget has.
pub fn bytes_of(count: impl TryInto<usize>, each: usize) -> usize {
    count.try_into().map_or(usize::MAX, |count| count.saturating_mul(each))
}

#[derive(Debug, Default)]
struct Account {
    limit: usize,
    used: AtomicUsize,
    peak: AtomicUsize,
    /// The bytes given back since the heap was last trimmed, which may still be resident.
    stale: AtomicUsize,
    parent: Option<Budget>,
}

/// A number of bytes, shared by its clones.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self(Arc::new(Account { limit, ..Account::default() }))
    }

    /// A lower ceiling for one purpose, whose leases also count against `self`.
    pub fn portion(&self, limit: usize) -> Self {
        Self(Arc::new(Account { limit, parent: Some(self.clone()), ..Account::default() }))
    }

    pub fn limit(&self) -> usize {
        self.0.limit
    }

    pub fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }

    pub fn peak(&self) -> usize {
        self.0.peak.load(Relaxed)
    }

    pub fn free(&self) -> usize {
        let own = self.limit().saturating_sub(self.used());
        self.0.parent.as_ref().map_or(own, |parent| own.min(parent.free()))
    }

    pub fn empty_lease(&self) -> Lease {
        Lease { budget: self.clone(), bytes: 0 }
    }

    pub fn lease(&self, bytes: usize) -> Result<Lease, Limit> {
        self.take(bytes)?;
        Ok(Lease { budget: self.clone(), bytes })
    }

    fn take(&self, bytes: usize) -> Result<(), Limit> {
        let Account { limit, used, peak, stale, parent } = &*self.0;
        let add = |used: usize| used.checked_add(bytes).filter(|total| total <= limit);
        let before = used.fetch_update(Relaxed, Relaxed, add).map_err(|_| Limit::Memory)?;
        if let Some(Err(refusal)) = parent.as_ref().map(|parent| parent.take(bytes)) {
            used.fetch_sub(bytes, Relaxed);
            return Err(refusal);
        }
        if before + bytes > peak.load(Relaxed) {
            peak.fetch_max(before + bytes, Relaxed);
        }
        if parent.is_none() {
            let stale = stale.load(Relaxed);
            if stale > limit / 32 && before + bytes > limit.saturating_sub(stale) {
                self.0.stale.store(0, Relaxed);
                crate::run::heap::trim();
            }
        }
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        self.0.used.fetch_sub(bytes, Relaxed);
        match &self.0.parent {
            Some(parent) => parent.give_back(bytes),
            None => _ = self.0.stale.fetch_add(bytes, Relaxed),
        }
    }
}

/// The right to some bytes, until it is dropped.
#[derive(Debug)]
pub struct Lease {
    budget: Budget,
    bytes: usize,
}

impl Lease {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn grow(&mut self, more: usize) -> Result<(), Limit> {
        self.budget.take(more)?;
        self.bytes += more;
        Ok(())
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        self.budget.give_back(self.bytes.saturating_sub(bytes));
        self.bytes = self.bytes.min(bytes);
    }

    /// Grows to `bytes`, unless it is that large already.
    pub fn cover(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.bytes { self.grow(bytes - self.bytes) } else { Ok(()) }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.budget.give_back(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_that_overflows_is_refused() {
        assert_eq!(bytes_of(3u64, 8), 24);
        assert!(Budget::new(usize::MAX / 2).lease(bytes_of(usize::MAX / 4 + 1, 4)).is_err());
        assert!(Budget::new(usize::MAX / 2).lease(bytes_of(u128::MAX, 1)).is_err());
    }

    #[test]
    fn a_portion_draws_on_its_parent() {
        let whole = Budget::new(100);
        let part = whole.portion(40);
        assert!(part.lease(41).is_err());
        let other = whole.lease(70).unwrap();
        assert!(part.lease(31).is_err());
        let own = part.lease(30).unwrap();
        assert_eq!((whole.free(), part.used()), (0, 30));
        drop((other, own));
        assert_eq!((whole.used(), part.used(), whole.peak()), (0, 0, 100));
    }
}
