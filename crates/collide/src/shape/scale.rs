//! What sizing and scaling a round shape need.

use std::f32::consts::FRAC_PI_2;

use tumult_core::Result;
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{Vector, check};

/// Whether two scale factors differ by no more than the rounding of a chain of transforms.
pub(crate) fn is_uniform(a: f32, b: f32) -> bool {
    (a - b).abs() <= 1e-4 * a.max(b)
}

/// Points on the +X half of the outline of a capsule along Y. A height of zero gives a circle's.
pub(crate) fn capsule_profile(height: f32, radius: f32, steps: u8) -> impl Iterator<Item = Vec2> {
    let cap = (0..=steps).map(move |step| Vec2::from_angle(FRAC_PI_2 * f32::from(step) / f32::from(steps)) * radius);
    cap.flat_map(move |point| [1.0, -1.0].map(|side| vec2(point.x, side * (point.y + 0.5 * height))))
}

/// The size of the core of a box of this full `size`, whose edges are rounded off to `radius`.
pub(crate) fn rounded_core_size<V: Vector>(size: V, radius: f32) -> Result<V> {
    let least = size
        .components()
        .iter()
        .try_fold(f32::MAX, |least, &side| check::positive("size", side).map(|side| side.min(least)))?;
    match 2.0 * check::positive("radius", radius)? < least {
        true => Ok(size - V::splat(2.0 * radius)),
        false => Err(check::out_of_range("radius", radius, format_args!("under half of the least side, {least}"))),
    }
}
