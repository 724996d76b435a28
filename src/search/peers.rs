//! The other processes of a cluster, as the level loop sees them.

use bytemuck::Pod;

use crate::common::error::Stop;

/// Processes that run the same search in step, each keeping its own share of the keys.
pub trait Peers: Send + Sync {
    fn rank(&self) -> usize;
    fn count(&self) -> usize;

    /// The memory that it takes to exchange messages of so many `bytes` in all.
    fn transit_bytes(&self, bytes: usize) -> usize;

    /// Sends one message to each process, this one included, and waits for one from each. Every
    /// process must call this the same number of times.
    fn exchange(&self, outgoing: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, Stop>;

    /// Makes the others' next exchange end in this stop. There must be no exchange after it.
    fn abort(&self, stop: &Stop);
}

impl dyn Peers + '_ {
    /// Every process's items, in order of rank.
    pub fn gather<T: Pod>(&self, own: &[T]) -> Result<Vec<T>, Stop> {
        let messages = self.exchange(vec![bytemuck::cast_slice(own).to_vec(); self.count()])?;
        Ok(bytemuck::pod_collect_to_vec(&messages.concat()))
    }

    pub fn sum<const N: usize>(&self, own: [u64; N]) -> Result<[u64; N], Stop> {
        let all = self.gather(&[own])?;
        Ok(std::array::from_fn(|index| all.iter().map(|numbers| numbers[index]).sum()))
    }
}
