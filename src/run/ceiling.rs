//! Divides a ceiling on memory among the program, its threads and the budget of its searches.

use std::sync::OnceLock;

use super::memory::{KIB, MIB};
use super::{heap, system};

/// What the program takes before it searches, unless that has been measured.
const PROGRAM_BYTES: usize = 7 * MIB;
/// The resident part of a thread's stack, and the freed blocks that the allocator keeps for it.
const THREAD_BYTES: usize = 320 * KIB;
/// The address space of a thread's stack.
const STACK_BYTES: usize = 2 * MIB;
/// What is taken to be free on a system that does not say.
const ASSUMED_FREE: usize = 1280 * MIB;

/// The process as it was when it asked to be held to its ceiling as a whole. Whatever it allocates
/// later comes out of that ceiling, so nothing is read again.
static FITTED: OnceLock<Process> = OnceLock::new();

#[derive(Clone, Copy)]
struct Process {
    program_bytes: usize,
    free_bytes: usize,
    address_space: Option<AddressSpace>,
}

impl Process {
    /// As it is now, were it to give back `held` bytes.
    fn now(held: usize) -> Self {
        Self {
            program_bytes: PROGRAM_BYTES,
            free_bytes: system::free_memory().unwrap_or(ASSUMED_FREE) + held,
            address_space: system::free_address_space().map(|free| AddressSpace::new(free, held)),
        }
    }
}

/// What a limit on address space allows. It is a hard limit: an allocation past it aborts.
#[derive(Clone, Copy)]
struct AddressSpace {
    bytes: usize,
    threads: usize,
}

impl AddressSpace {
    fn new(free: usize, held: usize) -> Self {
        // Stacks and arenas map far more than they touch, so each kind gets a fixed share.
        let share = (free / 8).min(u32::MAX as usize);
        heap::limit_arenas(share);
        Self { bytes: (free - 2 * share) / 8 * 7 + held, threads: share / STACK_BYTES }
    }
}

/// The most bytes that may be resident.
#[derive(Clone, Copy)]
pub struct Ceiling {
    bytes: usize,
    process: Process,
}

impl Ceiling {
    /// The ceiling that was asked for, or else four fifths of what is free. It is to cover `held`
    /// bytes that are allocated already, and so are missing from what the system calls free.
    pub fn new(asked: Option<usize>, held: usize) -> Self {
        let process = FITTED.get().copied().unwrap_or_else(|| Process::now(held));
        let mappable = process.address_space.map_or(usize::MAX, |space| space.bytes);
        Self { bytes: asked.unwrap_or(process.free_bytes / 5 * 4).min(mappable), process }
    }

    pub fn bytes(self) -> usize {
        self.bytes
    }

    /// Makes this and every later ceiling cover the whole process.
    pub fn fit_process(self, threads: usize) {
        heap::fit(self.bytes, threads);
        // In whole mebibytes, so that every run of one command has the same budget.
        let measured = |bytes: usize| (bytes + MIB / 2).next_multiple_of(MIB);
        let program_bytes = system::footprint().map_or(PROGRAM_BYTES, measured);
        FITTED.get_or_init(|| Process { program_bytes, ..self.process });
    }

    fn beyond_program(self) -> usize {
        self.bytes.saturating_sub(self.process.program_bytes)
    }

    /// As many threads as take a tenth of the room. A search could not equip more with buffers.
    pub fn most_threads(self) -> usize {
        let resident = (self.beyond_program() / 10 / THREAD_BYTES).max(2);
        self.process.address_space.map_or(resident, |space| resident.min(space.threads).max(1))
    }

    /// What searches may lease beside so many `threads` and `reserved` bytes. A sixteenth is left
    /// for the allocator's waste. Even a ceiling too low for the program allows a small search.
    pub fn leasable(self, threads: usize, reserved: usize) -> usize {
        let room = self.beyond_program().saturating_sub(threads * THREAD_BYTES + reserved);
        (room / 16 * 15).max((self.bytes / 4).min(4 * MIB))
    }
}
