//! Asking which soft bodies are where. The world's own queries and sensors see only rigid bodies.

use tumult_core::{ColliderId, Filter, Result};
use tumult_dynamics::{Party, QueryFilter};
use tumult_math::{Aabb, Ray, Vector, check};
use tumult_softbody::{SoftBody, SoftHit};

use super::{Dimension, Simulation, SoftBodyId};

/// These see the soft bodies that a collider with the filter would meet, as they stand after the last tick.
impl<S: Dimension> Simulation<S> {
    /// The first place where `ray` meets a soft body. [`pick`](Self::pick) sees rigid bodies too.
    pub fn cast_ray_at_soft_bodies(&self, ray: Ray<S>, filter: Filter) -> Result<Option<(SoftBodyId, SoftHit<S>)>> {
        ray.check()?;
        let is_on_the_way = |bounds: Aabb<S>| {
            bounds.contains_point(ray.origin()) || ray.hit_aabb(&bounds).is_ok_and(|crossing| crossing.is_some())
        };
        let near = self.soft_bodies_where(filter, is_on_the_way);
        Ok(nearest(near.filter_map(|(id, body)| Some((id, body.cast_ray(ray).ok()??)))))
    }

    /// The nearest point of any soft body to `point`, within `max_distance` world units (which may be infinite).
    pub fn closest_soft_point(
        &self,
        point: S::Vector,
        max_distance: f32,
        filter: Filter,
    ) -> Result<Option<(SoftBodyId, SoftHit<S>)>> {
        Ok(nearest(self.soft_bodies_near(point, max_distance, filter)?.into_iter()))
    }

    /// The soft bodies that are within `radius` world units of `center`, or around it, each with the nearest point of its surface.
    #[doc(alias = "overlap_ball")]
    pub fn soft_bodies_near(
        &self,
        center: S::Vector,
        radius: f32,
        filter: Filter,
    ) -> Result<Vec<(SoftBodyId, SoftHit<S>)>> {
        let (center, radius) =
            (check::bounded("point", center)?, check::within("distance", radius, 0.0..=f32::INFINITY)?);
        let near = self.soft_bodies_where(filter, |bounds| bounds.distance_to(center) <= radius);
        let hits = near.filter_map(|(id, body)| Some((id, body.closest_point(center).ok()??)));
        Ok(hits.filter(|(_, hit)| hit.distance <= radius || hit.inside).collect())
    }

    /// The particles whose centres are in a collider, which is usually a sensor, by soft body and then by index.
    pub fn soft_particles_in(&self, collider: ColliderId) -> Result<Vec<(SoftBodyId, usize)>> {
        let collider = self.world.collider(collider)?;
        let bounds = collider.aabb();
        let holds = |&at: &S::Vector| bounds.contains_point(at) && collider.contains_point(at) == Ok(true);
        let near = self.soft_bodies_where(collider.filter(), |own| own.overlaps(&bounds));
        let particles =
            near.flat_map(|(id, body)| body.positions().iter().enumerate().map(move |(index, at)| (id, index, at)));
        Ok(particles.filter(|(.., at)| holds(at)).map(|(id, index, _)| (id, index)).collect())
    }

    /// The soft bodies that have a particle in a collider, or a link through it, or that it is inside.
    pub fn soft_bodies_in(&self, collider: ColliderId) -> Result<Vec<SoftBodyId>> {
        let (own, is_it) = (self.world.collider(collider)?, |party: Party| party.collider == collider);
        let (bounds, only) = (own.aabb(), QueryFilter::default().with_sensors().only(&is_it));
        let is_inside = |body: &SoftBody<S>| {
            let is_through = |[from, to]: [S::Vector; 2]| {
                Aabb::from_points([from, to]).overlaps(&bounds)
                    && (to - from).length() > 0.0
                    && self.world.cast_ray(Ray::segment(from, to), only).is_ok_and(|hit| hit.is_some())
            };
            body.positions().iter().any(|&at| bounds.contains_point(at) && own.contains_point(at) == Ok(true))
                || body.links().any(|ends| is_through(ends.map(|end| body.positions()[end])))
                || (own.contains_point(bounds.center()) == Ok(true) && body.contains_point(bounds.center()) == Ok(true))
        };
        let near = self.soft_bodies_where(own.filter(), |around| around.overlaps(&bounds));
        Ok(near.filter(|(_, body)| is_inside(body)).map(|(id, _)| id).collect())
    }

    fn soft_bodies_where(
        &self,
        filter: Filter,
        is_near: impl Fn(Aabb<S>) -> bool,
    ) -> impl Iterator<Item = (SoftBodyId, &SoftBody<S>)> {
        self.soft_bodies().filter(move |(_, body)| filter.meets(body.filter()) && is_near(body.swept_bounds(0.0)))
    }
}

fn nearest<S: Dimension>(hits: impl Iterator<Item = (SoftBodyId, SoftHit<S>)>) -> Option<(SoftBodyId, SoftHit<S>)> {
    hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
}
