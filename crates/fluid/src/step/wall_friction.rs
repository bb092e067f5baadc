//! Friction between particles and boundaries.
//!
//! A viscous liquid does not slip, so it loses its speed through half a spacing of itself. Water's boundary layer is far thinner than a
//! particle, so the wall's stress is taken from a law for open channels instead, τ = C·ρ·(u + u₀)·u. The second term stands for what stops
//! a real puddle: its thin edge, and wetting. Sand has Coulomb's friction.

use tumult_math::simd::{Simd, Wide, Wide3};

use crate::step::boundaries::BoundaryPlane;
use crate::step::cluster::Cluster;
use crate::step::non_penetration::PlaneConstraints;
use crate::step::rigid_coupling::Reactions;
use crate::step::wide::zero;

/// C, for a roughness of 1.
const SKIN_FRICTION: f32 = 0.1;
/// u₀, in ripple speeds.
const LEAST_SPEED: f32 = 11.0;
/// One over the spacings from a wall to the first layer, and a little more for the wide gap from there to the second.
const NO_SLIP: f32 = 2.15;
/// A particle within this many spacings of a wall feels all its friction.
const TOUCHING: f32 = 0.7;

impl<L: Simd> PlaneConstraints<'_, L> {
    #[inline(always)]
    pub(crate) fn apply_friction(
        &self,
        cluster: &Cluster,
        planes: &[BoundaryPlane],
        reactions: &mut Reactions,
        velocity: Wide3<L>,
    ) -> Wide3<L> {
        let (simd, boundaries, mut velocity) = (velocity.x.simd(), self.boundaries, velocity);
        let (mixture, kinds, h, spacing) =
            (boundaries.mixture, &cluster.kinds, boundaries.h, self.size * boundaries.params.spacing);
        let rate = spacing.recip() * h;
        let touching = boundaries.density_share(spacing * TOUCHING, self.closeness)[0].recip();
        let viscous =
            mixture.lanes(simd, kinds, |own| NO_SLIP * own.viscosity / (own.size * boundaries.params.spacing));
        let least_speed = LEAST_SPEED * boundaries.params.ripple_speed();
        for plane in planes.iter().filter(|plane| plane.adds_density) {
            let normal = plane.normal.load(simd);
            let relative = velocity - self.boundary_velocity(plane) - Wide3::splat(simd, plane.conveyor);
            let slip = relative - normal * relative.dot(normal);
            let (speed, weight) = (slip.length(), plane.weight.load(simd));
            let [filled, slope] = boundaries.density_share(plane.distance.load(simd), self.closeness);
            let turbulent = (speed + least_speed) * (SKIN_FRICTION * plane.roughness);
            let loss = (filled * touching).min(1.0) * weight * rate * viscous.max(turbulent);
            let mut share = loss / (loss + 1.0);
            if mixture.has_grains {
                // What the plane gives it in this sub-step: by pressure, or by stopping it.
                let lightness = mixture.lanes(simd, kinds, |own| h / own.density);
                let gap = (plane.distance.load(simd) - self.size * boundaries.params.min_distance).max(0.0);
                let pressed = slope * weight * cluster.applied_pressure.load(simd).max(0.0) * lightness
                    + (-relative.dot(normal) - gap * h.recip()).max(0.0) * weight;
                let friction = mixture.lanes(simd, kinds, |own| if own.friction > 0.0 { plane.friction } else { 0.0 });
                share = share.max((friction * pressed * speed.recip_or_zero()).min(1.0));
            }
            if let Some(body_index) = boundaries.dynamic_body(plane) {
                let pushes = [self.position, slip * speed.recip_or_zero()];
                share = share
                    * boundaries
                        .obstacles
                        .give(body_index, pushes, [share * self.mass, speed], boundaries.params)
                        .recip();
            }
            velocity -= slip * share;
            let taken: Wide<L> = share * self.mass;
            if let Some(body_index) = boundaries.dynamic_body(plane) {
                let pushes = [self.position, -slip * taken, slip * speed.recip_or_zero()];
                reactions.on_bodies.push(boundaries.obstacles.reaction(body_index, pushes, taken));
            } else if let Some(facet_points) = &plane.facet_points {
                reactions.on_facets.push(facet_points.impulses(-slip * taken, zero(simd)));
            }
        }
        velocity
    }
}
