//! The true shadow of a shape of many pieces, some of which hide others.

use tumult_math::{Pose, Vector};

use crate::geometry::{Geometry, ShapeData};
use crate::ray::SlabRay;

/// Rays are cast in rounds of so many, until that many have hit or the rounds are over. The answer is then within about 2%.
const ROUND: u32 = 256;
const MOST_ROUNDS: u32 = 16;
/// Each ray is these shares of the window on from the last, which fills it evenly (Roberts, "The Unreasonable Effectiveness of
/// Quasirandom Sequences", 2018).
const STRIDES: [f64; 3] = [0.0, 0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// The width (2D) or area (3D) that `shape` blocks, as seen along the unit `direction`.
pub fn shadow_area<S: Geometry>(shape: &S::ShapeData, direction: S::Vector) -> f32 {
    let along_x = Pose::<S>::new(S::Vector::ZERO, S::rotation_between(direction, S::Vector::axis(0)));
    let window = shape.bounds(&along_x);
    let is_blocked = |index: &u32| {
        let mut start = window.min();
        for (axis, at) in start.components_mut().iter_mut().enumerate().skip(1) {
            *at += window.size().components()[axis] * (0.5 + STRIDES[axis] * f64::from(*index)).fract() as f32;
        }
        let (origin, mut is_hit) = (along_x.inverse_transform_point(start), false);
        shape.search(f32::MAX, &SlabRay::new(origin, direction, S::Vector::ZERO), |piece, limit| {
            is_hit |= shape.ray_interval(piece, origin, direction).is_some();
            if is_hit { -1.0 } else { limit }
        });
        is_hit
    };
    let (mut rays, mut hits) = (0, 0);
    while hits < ROUND as usize && rays < MOST_ROUNDS * ROUND {
        hits += (rays..rays + ROUND).filter(is_blocked).count();
        rays += ROUND;
    }
    window.size().components()[1..].iter().product::<f32>() * hits as f32 / rays as f32
}
