//! A world as the surroundings of particles.

use tumult_collide::Geometry;
use tumult_collide::internal::Layer;
use tumult_math::internal::{BodyMotion, Sealed, Surface, Surroundings, check};
use tumult_math::{Aabb, BodyId, Filter, Ray, Result};

use super::{QueryFilter, World};
use crate::kernels::Kernels;

impl<S: Geometry, K: Kernels<S>> Sealed for World<S, K> {}

impl<S: Geometry, K: Kernels<S>> Surroundings<S> for World<S, K> {
    fn surfaces_near(
        &self,
        particles: &[S::Vector],
        reach: f32,
        filter: Filter,
        found: &mut Vec<Surface<S>>,
    ) -> Result<()> {
        let (state, reach, filter) = (&self.state, check::not_negative("reach", reach)?, QueryFilter::from(filter));
        for (particle, &at) in particles.iter().enumerate() {
            state.broad_phase.query(&Layer::ALL, &Aabb::new(check::bounded("particle", at)?, at).grown(reach), |key| {
                let ((probe, pose), collider) = (state.probe(key), &state.colliders[key]);
                let nearest = filter.sees(state, key).then(|| probe.nearest(pose.inverse_transform_point(at), reach));
                found.extend(nearest.flatten().map(|nearest| Surface {
                    particle,
                    body: state.bodies.id(collider.body),
                    point: pose.transform_point(nearest.point),
                    normal: pose.transform_vector(nearest.normal),
                    distance: nearest.distance,
                    inside: nearest.inside,
                    friction: collider.settings.material.friction(),
                }));
            });
        }
        Ok(())
    }

    fn sweep(&self, paths: &[[S::Vector; 2]], filter: Filter, found: &mut Vec<Surface<S>>) -> Result<()> {
        for (particle, &[from, to]) in paths.iter().enumerate().filter(|(_, [from, to])| from != to) {
            if let Some(hit) = self.cast_ray(Ray::segment(from, to), filter.into())? {
                let (body, point, normal, distance) = (hit.body, hit.point, hit.normal, hit.distance);
                let friction = self.collider(hit.collider)?.material().friction();
                found.push(Surface { particle, body, point, normal, distance, inside: false, friction });
            }
        }
        Ok(())
    }

    fn motion(&self, body: BodyId) -> Result<BodyMotion<S>> {
        let key = self.state.bodies.key(body)?;
        let (frame, motion) = (&self.state.hot.frames[key], &self.state.hot.motions[key]);
        let (inverse_mass, inverse_inertia) = (frame.inverse_mass, frame.inverse_inertia);
        Ok(BodyMotion {
            pose: frame.pose(),
            velocity: motion.linear,
            angular_velocity: motion.angular,
            inverse_mass,
            inverse_inertia,
        })
    }

    fn give_impulse(&mut self, body: BodyId, linear: S::Vector, angular: S::Angular) -> Result<()> {
        self.body_mut(body)?.kick(check::finite("impulse", linear)?, check::finite("angular impulse", angular)?)
    }
}
