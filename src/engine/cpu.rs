//! Picks the instruction set at run time, so that one plain build is fast on every machine.
//!
//! `docs/benchmarks.md` has what the `unsafe` here gains.
#![allow(unsafe_code)]

use crate::common::bits::Bits;

/// The instructions that differ between processors.
pub trait Isa: Copy {
    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
    /// The same for work on long columns, which may have the widest vectors too.
    #[inline(always)]
    fn run_wide<R>(self, work: impl FnOnce() -> R) -> R {
        self.run(work)
    }

    /// The bits of `word` under `mask`, packed at the low end.
    fn pext(self, word: u64, mask: u64) -> u64;
    /// The low bits of `word`, spread out under `mask`.
    fn pdep(self, word: u64, mask: u64) -> u64;

    /// [`pext`](Self::pext) on a board of any width, under a mask of at most 64 cells.
    #[inline(always)]
    fn extract<B: Bits>(self, board: B, mask: B) -> u64 {
        let (mut packed, mut filled) = (0, 0);
        for index in 0..B::WORDS {
            packed |= self.pext(board.word(index), mask.word(index)).wrapping_shl(filled);
            filled += mask.word(index).count_ones();
        }
        packed
    }

    /// The inverse of [`extract`](Self::extract).
    #[inline(always)]
    fn deposit<B: Bits>(self, mut packed: u64, mask: B) -> B {
        B::from_words(
            #[inline(always)]
            |index| {
                let word = self.pdep(packed, mask.word(index));
                packed = packed.unbounded_shr(mask.word(index).count_ones());
                word
            },
        )
    }
}

/// What any processor has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Isa for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn pext(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |packed, (run, gaps)| packed | (word & run) >> gaps)
    }

    #[inline]
    fn pdep(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |spread, (run, gaps)| spread | word << gaps & run)
    }
}

/// Each run of set bits, with the number of clear bits below it.
#[inline]
fn runs(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let mut below = 0;
    std::iter::from_fn(move || {
        let first = (mask != 0).then(|| mask.trailing_zeros())?;
        let run = mask & !mask.wrapping_add(1 << first);
        let gaps = first - below;
        (mask, below) = (mask ^ run, below + (run >> first).trailing_ones());
        Some((run, gaps))
    })
}

/// Proof that this processor has AVX2 and BMI2: only [`Cpu::detect`] makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2 {
    has_avx512: bool,
    has_quick_pext: bool,
}

/// AMD's processors before family 0x19, and Hygon's, spend tens of cycles on each bit of a mask.
#[cfg(target_arch = "x86_64")]
fn has_quick_pext() -> bool {
    let (vendor, model) = (std::arch::x86_64::__cpuid(0).ebx, std::arch::x86_64::__cpuid(1).eax);
    let family = (model >> 8 & 0xf) + (model >> 20 & 0xff);
    !matches!(&vendor.to_le_bytes(), b"Auth" | b"Hygo") || family >= 0x19
}

#[cfg(target_arch = "x86_64")]
impl Isa for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // A loop that has a function to itself keeps its values in registers.
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `Cpu::detect` saw each of these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn run_wide<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `Cpu::detect` saw each of these features, or else `has_avx512` is false.
        if self.has_avx512 { unsafe { with_avx512(work) } } else { self.run(work) }
    }

    #[inline(always)]
    fn pext(self, word: u64, mask: u64) -> u64 {
        if !self.has_quick_pext {
            std::hint::cold_path();
            return Portable.pext(word, mask);
        }
        // SAFETY: `self` exists, so `Cpu::detect` saw BMI2.
        unsafe { std::arch::x86_64::_pext_u64(word, mask) }
    }

    #[inline(always)]
    fn pdep(self, word: u64, mask: u64) -> u64 {
        if !self.has_quick_pext {
            std::hint::cold_path();
            return Portable.pdep(word, mask);
        }
        // SAFETY: `self` exists, so `Cpu::detect` saw BMI2.
        unsafe { std::arch::x86_64::_pdep_u64(word, mask) }
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Cpu {
    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            Self::Portable => Portable.run(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(isa) => isa.run(work),
        }
    }

    /// The best one, unless `KLOTSKI_PORTABLE` is set.
    pub fn detect() -> Self {
        static BEST: std::sync::OnceLock<Cpu> = std::sync::OnceLock::new();
        *BEST.get_or_init(|| {
            #[cfg(target_arch = "x86_64")]
            if std::env::var_os("KLOTSKI_PORTABLE").is_none()
                && is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
            {
                let has_avx512 = is_x86_feature_detected!("avx512f")
                    && is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512dq")
                    && is_x86_feature_detected!("avx512vl");
                return Self::Avx2(Avx2 { has_avx512, has_quick_pext: has_quick_pext() });
            }
            Self::Portable
        })
    }
}

#[cfg(test)]
impl Cpu {
    /// This one without AVX-512, and as if its `pext` were slow.
    pub fn older(self) -> Self {
        match self {
            Self::Portable => self,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Self::Avx2(Avx2 { has_avx512: false, has_quick_pext: false }),
        }
    }
}
