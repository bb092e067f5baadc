//! Moving between eight records of four numbers and four wide numbers.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::{LANES, Wide};

/// Four consecutive numbers of a record.
pub type Quad = [f32; 4];

/// Turns one quad for each lane into one wide number for each place in the quad.
#[inline(always)]
pub fn from_quads<L: Simd>(simd: L, quads: [Quad; LANES]) -> [Wide<L>; 4] {
    #[inline(always)]
    fn pair<L: Simd>(simd: L, low: &Quad, high: &Quad) -> f32x8<L> {
        simd.combine_f32x4(f32x4::load_array_ref(simd, low), f32x4::load_array_ref(simd, high))
    }
    let [a, b, c, d, e, f, g, h] = &quads;
    let [x, y, z, w] = transpose_halves([pair(simd, a, e), pair(simd, b, f), pair(simd, c, g), pair(simd, d, h)]);
    [Wide(x), Wide(y), Wide(z), Wide(w)]
}

/// The inverse of [`from_quads`].
#[inline(always)]
pub fn to_quads<L: Simd>([x, y, z, w]: [Wide<L>; 4]) -> [Quad; LANES] {
    let simd = x.simd();
    let [ae, bf, cg, dh] = transpose_halves([x.0, y.0, z.0, w.0]);
    let ((a, e), (b, f)) = (simd.split_f32x8(ae), simd.split_f32x8(bf));
    let ((c, g), (d, h)) = (simd.split_f32x8(cg), simd.split_f32x8(dh));
    [a.to_array(), b.to_array(), c.to_array(), d.to_array(), e.to_array(), f.to_array(), g.to_array(), h.to_array()]
}

/// Transposes the lower 4 × 4 block and the upper one.
#[inline(always)]
fn transpose_halves<L: Simd>([a, b, c, d]: [f32x8<L>; 4]) -> [f32x8<L>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zip_halves(a, c), zip_halves(b, d));
    let ([x, y], [z, w]) = (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [x, y, z, w]
}

/// Interleaves two vectors within each half.
#[inline(always)]
fn zip_halves<L: Simd>(a: f32x8<L>, b: f32x8<L>) -> [f32x8<L>; 2] {
    let simd = a.simd;
    // The portable form splits the registers in two, which doubles the shuffles.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [low, high] = zip_halves_avx2(avx2, a.to_array(), b.to_array());
        return [f32x8::load_array(simd, low), f32x8::load_array(simd, high)];
    }
    let ((a_low, a_high), (b_low, b_high)) = (simd.split_f32x8(a), simd.split_f32x8(b));
    [
        simd.combine_f32x4(a_low.zip_low(b_low), a_high.zip_low(b_high)),
        simd.combine_f32x4(a_low.zip_high(b_low), a_high.zip_high(b_high)),
    ]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn zip_halves_avx2(avx2: Avx2, a: [f32; LANES], b: [f32; LANES]) -> [[f32; LANES]; 2] {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};

        let (a, b) = (f32x8::load_array(avx2, a).into(), f32x8::load_array(avx2, b).into());
        let low: f32x8<_> = _mm256_unpacklo_ps(a, b).simd_into(avx2);
        let high: f32x8<_> = _mm256_unpackhi_ps(a, b).simd_into(avx2);
        [low.to_array(), high.to_array()]
    }
);
