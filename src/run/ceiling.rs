//! Divides a ceiling on memory among the program, its threads and the budget of its searches.

use std::sync::{LazyLock, OnceLock};

use super::memory::{KIB, MIB};
use super::{heap, system};

/// What the program takes before it searches, unless that has been measured.
const PROGRAM_BYTES: usize = 7 * MIB;
/// The resident part of a thread's stack, and the freed blocks that the allocator keeps for it.
const THREAD_BYTES: usize = 320 * KIB;
/// The address space of a thread's stack.
const STACK_BYTES: usize = 2 * MIB;
/// The ceiling on a system that does not say what is free.
const FALLBACK: usize = 1024 * MIB;

/// What the process took when it asked to be held to its ceiling as a whole.
static MEASURED_PROGRAM: OnceLock<usize> = OnceLock::new();

/// What a limit on address space allows. It is a hard limit: an allocation past it aborts.
struct AddressSpace {
    bytes: usize,
    threads: usize,
}

static ADDRESS_SPACE: LazyLock<Option<AddressSpace>> = LazyLock::new(|| {
    let free = system::free_address_space()?;
    // Stacks and arenas map far more than they touch, so each kind gets a fixed share.
    let share = (free / 8).min(4096 * MIB);
    heap::limit_arenas(share);
    Some(AddressSpace { bytes: (free - 2 * share) / 8 * 7, threads: share / STACK_BYTES })
});

/// The most bytes that may be resident.
#[derive(Clone, Copy)]
pub struct Ceiling(usize);

impl Ceiling {
    /// The ceiling that was asked for, or else four fifths of what is free.
    pub fn new(asked: Option<usize>) -> Self {
        let default = || system::free_memory().map_or(FALLBACK, |free| free / 5 * 4);
        let mappable = ADDRESS_SPACE.as_ref().map_or(usize::MAX, |space| space.bytes);
        Self(asked.unwrap_or_else(default).min(mappable))
    }

    pub fn bytes(self) -> usize {
        self.0
    }

    /// Makes this and every later ceiling cover the whole process.
    pub fn fit_process(self, threads: usize) {
        heap::fit(self.0, threads);
        // In whole mebibytes, so that every run of one command has the same budget.
        let measured = |bytes: usize| (bytes + MIB / 2).next_multiple_of(MIB);
        MEASURED_PROGRAM.get_or_init(|| system::footprint().map_or(PROGRAM_BYTES, measured));
    }

    fn beyond_program(self) -> usize {
        self.0.saturating_sub(*MEASURED_PROGRAM.get().unwrap_or(&PROGRAM_BYTES))
    }

    /// As many threads as take a tenth of the room. A search could not equip more with buffers.
    pub fn most_threads(self) -> usize {
        let resident = (self.beyond_program() / 10 / THREAD_BYTES).max(2);
        ADDRESS_SPACE.as_ref().map_or(resident, |space| resident.min(space.threads).max(1))
    }

    /// What searches may lease beside so many `threads` and `reserved` bytes. A sixteenth is left
    /// for the allocator's waste. Even a ceiling too low for the program allows a small search.
    pub fn leasable(self, threads: usize, reserved: usize) -> usize {
        let room = self.beyond_program().saturating_sub(threads * THREAD_BYTES + reserved);
        (room / 16 * 15).max((self.0 / 4).min(4 * MIB))
    }
}
