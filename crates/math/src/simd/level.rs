//! Choosing the instruction set at run time.

use fearless_simd::{Level, Simd};

/// The SIMD instructions that a solver may use. Every level gives the same results, bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The widest that this processor has: AVX2 where there is one, or else the baseline.
    #[default]
    Best,
    /// Only what every processor of this architecture has: SSE2 or NEON.
    Baseline,
}

impl SimdLevel {
    /// The name of the instruction set that this level selects on this processor.
    pub fn name(self) -> &'static str {
        struct Name;
        impl Kernel for Name {
            type Output = &'static str;
            fn run<L: Simd>(self, _: L) -> &'static str {
                std::any::type_name::<L>().rsplit("::").next().unwrap_or_default()
            }
        }
        dispatch(self, Name)
    }
}

/// Work that is compiled once for each level.
///
/// `run`, and all that it calls with wide values, must be `#[inline(always)]`, or it loses the level's instructions.
pub trait Kernel {
    /// What the work returns.
    type Output;

    /// Does the work.
    fn run<L: Simd>(self, simd: L) -> Self::Output;
}

/// Runs `kernel` at `level`.
#[inline]
pub fn dispatch<K: Kernel>(level: SimdLevel, kernel: K) -> K::Output {
    // Two levels, not the library's four: at a fixed width of eight the others add only compile time.
    #[cfg(target_arch = "x86_64")]
    {
        #[inline(always)]
        fn run<L: Simd, K: Kernel>(simd: L, kernel: K) -> K::Output {
            simd.vectorize(
                #[inline(always)]
                || kernel.run(simd),
            )
        }
        let found = Level::new();
        match found.as_avx2() {
            Some(avx2) if level == SimdLevel::Best => run(avx2, kernel),
            _ => run(found.as_sse2().expect("x86-64 includes SSE2"), kernel),
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let found = if level == SimdLevel::Best { Level::new() } else { Level::baseline() };
        fearless_simd::dispatch!(found, simd => kernel.run(simd))
    }
}
