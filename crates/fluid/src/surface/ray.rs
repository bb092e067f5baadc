//! Rays against the surface.

use tumult_core::Result;
use tumult_math::glam::Vec3;
use tumult_math::{Ray, Space};

use crate::fluid::{Fluid, FluidSpace};
use crate::surface::blobs::{Field, REACH, blob};

/// The field is sampled every so many spacings, and a crossing is then halved so many times.
const STRIDE: f32 = 0.25;
const HALVINGS: usize = 10;

/// Where a ray meets a fluid's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidHit<S: Space> {
    /// The index of the particle that is nearest there.
    pub particle: usize,
    /// Where, in world coordinates.
    pub point: S::Vector,
    /// The unit normal, out of the fluid.
    pub normal: S::Vector,
    /// How far along the ray, in world units.
    pub distance: f32,
}

/// A particle whose blob the ray crosses. Lengths are in spacings.
struct Near {
    along: f32,
    /// From the ray.
    across: Vec3,
    particle: usize,
}

impl<S: FluidSpace> Fluid<S> {
    /// The first place where `ray` enters the [surface](Self::trace_surface), or leaves it if it starts inside. It tests each particle once.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray<S>) -> Result<Option<FluidHit<S>>> {
        ray.check()?;
        let (direction, spacing) = (S::lift(ray.direction()), self.spacing());
        let length = ray.length() / spacing;
        let near = self.positions().iter().enumerate().filter_map(|(particle, &at)| {
            let offset = S::lift(at - ray.origin()) / spacing;
            let (along, across) = (offset.dot(direction), offset.reject_from_normalized(direction));
            (across.length_squared() < REACH * REACH && along > -REACH && along < length + REACH).then_some(Near {
                along,
                across,
                particle,
            })
        });
        let hit = first_crossing(near.collect(), (direction, length), Field::new(S::DIMENSIONS));
        Ok(hit.map(|(along, normal, particle)| {
            let distance = along * spacing;
            FluidHit { particle, point: ray.point_at(distance), normal: S::flatten(normal), distance }
        }))
    }
}

fn first_crossing(mut near: Vec<Near>, (direction, length): (Vec3, f32), field: Field) -> Option<(f32, Vec3, usize)> {
    near.sort_by(|a, b| a.along.total_cmp(&b.along));
    let around = |at: f32| {
        let within = near[near.partition_point(|near| near.along < at - REACH)..]
            .iter()
            .take_while(move |near| near.along < at + REACH);
        within.map(move |near| (direction * (at - near.along) - near.across, near.particle))
    };
    let closeness = |offset: Vec3| blob(offset.length_squared() / (REACH * REACH));
    let is_inside = |at: f32| {
        let (sum, greatest) = around(at)
            .map(|(offset, _)| closeness(offset))
            .fold((0.0, 0.0), |(sum, most), own| (sum + own, own.max(most)));
        field.depth(sum, greatest) > 0.0
    };
    // The samples go through each blob in turn, and skip the gaps between them.
    let (starts_inside, mut before) = (is_inside(0.0), 0.0);
    let samples = near.iter().flat_map(|near| {
        (0..=(2.0 * REACH / STRIDE) as u8 + 1).map(move |step| near.along - REACH + STRIDE * f32::from(step))
    });
    let mut after = samples.map(|at| at.min(length)).find(|&at| {
        let is_new = at > before + 0.5 * STRIDE || (at == length && at > before);
        let crosses = is_new && is_inside(at) != starts_inside;
        before = if is_new && !crosses { at } else { before };
        crosses
    })?;
    for _ in 0..HALVINGS {
        let middle = 0.5 * (before + after);
        *(if is_inside(middle) == starts_inside { &mut before } else { &mut after }) = middle;
    }
    let slope =
        |(offset, _): (Vec3, usize)| offset * (1.0 - offset.length_squared() / (REACH * REACH)).max(0.0).powi(2);
    let (_, particle) = around(after).min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
    Some((after, around(after).map(slope).sum::<Vec3>().normalize_or(-direction), particle))
}
