//! Lets a projectile strike the pieces that it has already gone by.
//!
//! A game breaks a pane after the step of the hit, and by then a fast stone is through it. Without this the shards would get none of
//! its momentum, and whether they fly would depend on when in the step it came.

use std::collections::BTreeSet;

use tumult_collide::Geometry;
use tumult_core::{BodyId, ColliderId, Result};
use tumult_dynamics::{BodyType, Party, Point, QueryFilter, RigidSolver, World};
use tumult_math::{Inertia, Ray, Vector};

/// A collider that a `max_impulse` let go on into the body.
pub(crate) struct Projectile<S: Geometry> {
    collider: ColliderId,
    /// The unit direction in which it moves through the body.
    way: S::Vector,
    /// How far its centre of mass is past the blow.
    lead: f32,
}

impl<S: Geometry> Projectile<S> {
    /// Those that pressed on a body in the last step, and have gone on past the `blow`.
    pub(crate) fn through<K: RigidSolver<S>>(world: &World<S, K>, body: BodyId, blow: S::Vector) -> Result<Vec<Self>> {
        let (struck, mut found) = (world.body(body)?, Vec::<Self>::new());
        for contact in struck.contacts().filter(|contact| contact.force > 0.0) {
            let (other, collider) = (world.body(contact.other.body)?, contact.other.collider);
            let limit = world.collider(contact.collider)?.max_impulse().min(world.collider(collider)?.max_impulse());
            let (way, _) = (other.velocity() - struck.velocity_at(blow)).direction().unwrap_or_default();
            let offset = other.center_of_mass() - blow;
            let is_through = limit.is_finite() && way.dot(contact.normal) > 0.0 && offset.dot(contact.normal) > 0.0;
            if is_through && other.body_type() == BodyType::Dynamic && found.iter().all(|old| old.collider != collider)
            {
                found.push(Self { collider, way, lead: way.dot(offset).max(0.0) });
            }
        }
        Ok(found)
    }

    /// A point of the projectile's that is as nearly in line with a piece's centre of mass as any.
    ///
    /// A shard that was struck only where it is first touched would spin where it is, and not be swept along.
    fn line_of_impact<K: RigidSolver<S>>(&self, world: &World<S, K>, piece: BodyId) -> Result<S::Vector> {
        let (center, middle) = (world.body(piece)?.center_of_mass(), world.collider(self.collider)?.aabb().center());
        let (aim, is_own) =
            (center + self.way * self.way.dot(middle - center), |party: Party| party.collider == self.collider);
        let nearest = world.closest_point(aim, f32::INFINITY, QueryFilter::default().only(&is_own))?;
        Ok(nearest.filter(|nearest| !nearest.inside).map_or(aim, |nearest| nearest.point))
    }

    /// Takes it along its path again, and has it meet each loose piece there with no bounce.
    pub(crate) fn strike<K: RigidSolver<S>>(
        &self,
        world: &mut World<S, K>,
        mut pieces: BTreeSet<BodyId>,
    ) -> Result<()> {
        let collider = world.collider(self.collider)?;
        let (body, shape, pose) = (collider.body(), collider.shape(), collider.pose());
        let start = pose.position() - self.way * (self.lead + collider.aabb().size().length());
        loop {
            let is_piece = |party: Party| pieces.contains(&party.body);
            let filter = QueryFilter::default().only(&is_piece);
            let Some(hit) = world.cast_shape(&shape, pose.rotation(), Ray::segment(start, pose.position()), filter)?
            else {
                return Ok(());
            };
            pieces.remove(&hit.body);
            let (point, mut closing, mut softness) = (self.line_of_impact(world, hit.body)?, 0.0, 0.0);
            for (id, way) in [(body, self.way), (hit.body, -self.way)] {
                let body = world.body(id)?;
                let lever = S::cross(point - body.center_of_mass(), way);
                let inverse_inertia = body.inertia().rotated(body.rotation()).inverse_about(S::Angular::splat(1.0));
                closing += way.dot(body.velocity_at(point));
                softness += body.mass().recip() + lever.dot(inverse_inertia.apply(lever));
            }
            if closing > 0.0 && world.body(hit.body)?.body_type() == BodyType::Dynamic {
                let impulse = self.way * (closing / softness);
                world.body_mut(hit.body)?.apply_impulse_at(impulse, Point::World(point))?;
                world.body_mut(body)?.apply_impulse_at(-impulse, Point::World(point))?;
            }
        }
    }
}
