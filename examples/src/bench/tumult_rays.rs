//! Tumult's side of the ray benchmark.

use tumult::dynamics::QueryFilter;
use tumult::math::Ray;
use tumult::math::internal::Vector;

use super::{Caster, Failure, Hit, Shot};
use crate::built::{Built, Dimension};

impl<S: Dimension> Caster for Built<S> {
    fn cast(&self, shot: &Shot) -> Result<Option<Hit>, Failure> {
        let ray = Ray::new(S::vector(shot.origin), S::vector(shot.direction)).max_length(shot.length);
        Ok(self.world.cast_ray(ray, QueryFilter::default())?.map(|hit| {
            let normal = std::array::from_fn(|axis| hit.normal.components().get(axis).copied().unwrap_or(0.0));
            Hit { distance: hit.distance, normal }
        }))
    }
}
