//! Moving particles without crossing a boundary.
//!
//! Every collider is convex, so a particle that stays in front of the plane found at its old position cannot enter it,
//! however thin the collider is and however far the particle goes. That is this solver's continuous collision detection
//! (CCD).

use tumult_math::Space;
use tumult_math::simd::{Mask, Simd, Wide, Wide3};

use crate::step::boundaries::{Boundaries, BoundaryPlane};
use crate::step::cluster::Cluster;
use crate::step::rigid_coupling::Reactions;
use crate::step::wide::{dot, out_of_line, zero, zero3};

/// Where planes meet, each undoes part of another's push, so they are gone through up to this many times.
const SWEEPS: usize = 3;
/// A particle that gets more than this share of its push in the last sweep is being crushed, and holds nothing up.
const CRUSHED: f32 = 0.2;
/// A particle inside its minimum distance leaves at this many times its depth a second, and at most at this many m/s.
const RECOVERY: [f32; 2] = [60.0, 1.0];
/// The share of the way to a soft body's middle that a particle may go in a sub-step, in any direction.
const SAFE_MOVE: f32 = 0.9;

impl Boundaries<'_> {
    /// Moves a cluster at `velocity` for a sub-step, and returns the velocity that the boundaries left it.
    ///
    /// Unless `boundaries_move`, the move is a correction in which no time passes.
    #[inline(always)]
    pub(crate) fn advect<S: Space, L: Simd>(
        &self,
        cluster: &mut Cluster,
        (planes, reactions): (&mut [BoundaryPlane], &mut Reactions),
        velocity: Wide3<L>,
        boundaries_move: bool,
    ) -> Wide3<L> {
        let (simd, params) = (velocity.x.simd(), self.params);
        let (planes, position) = (&mut planes[cluster.planes.clone()], cluster.position.load(simd));
        let mut velocity = velocity;
        if dot::<S, L>(velocity, velocity).gt(params.top_speed * params.top_speed).any() {
            velocity = velocity.clamp_length(Wide::splat(simd, params.top_speed));
        }
        if !planes.is_empty() {
            let (size, mass, closeness) =
                (self.sizes(simd, cluster), self.masses(simd, cluster), self.closeness(simd, cluster));
            let constraints = PlaneConstraints { boundaries: self, position, size, mass, closeness, boundaries_move };
            velocity = constraints.solve(cluster, planes, reactions, velocity);
        }
        let mut end = position + velocity * self.h;
        if self.mixture.has_bounds {
            // The bounds have planes only when they are near, and they outrank the colliders.
            let ([low, high], margin) =
                (self.bounds(simd, cluster), self.sizes(simd, cluster) * (0.5 * params.min_distance));
            stop_between(&mut end.x, &mut velocity.x, low.x + margin, high.x - margin);
            stop_between(&mut end.y, &mut velocity.y, low.y + margin, high.y - margin);
            if S::DIMENSIONS == 3 {
                stop_between(&mut end.z, &mut velocity.z, low.z + margin, high.z - margin);
            }
        }
        if !cluster.near.is_empty() || !self.obstacles.soft.is_empty() {
            cluster.travelled += (-(-dot::<S, L>(end - position, end - position)).least()).sqrt();
        }
        cluster.position.store(end);
        velocity
    }
}

#[inline(always)]
fn stop_between<L: Simd>(position: &mut Wide<L>, velocity: &mut Wide<L>, low: Wide<L>, high: Wide<L>) {
    *velocity = (position.lt(low) | position.gt(high)).select(0.0, *velocity);
    *position = position.max(low).min(high);
}

/// A cluster among its planes.
pub(crate) struct PlaneConstraints<'a, L: Simd> {
    pub(crate) boundaries: &'a Boundaries<'a>,
    pub(crate) position: Wide3<L>,
    pub(crate) size: Wide<L>,
    pub(crate) mass: Wide<L>,
    pub(crate) closeness: Wide<L>,
    boundaries_move: bool,
}

impl<L: Simd> PlaneConstraints<'_, L> {
    fn solve(
        &self,
        cluster: &mut Cluster,
        planes: &mut [BoundaryPlane],
        reactions: &mut Reactions,
        velocity: Wide3<L>,
    ) -> Wide3<L> {
        out_of_line(
            velocity.x.simd(),
            #[inline(always)]
            || {
                let velocity = if self.boundaries.has_friction {
                    self.apply_friction(cluster, planes, reactions, velocity)
                } else {
                    velocity
                };
                let velocity = self.project(planes, reactions, velocity);
                let velocity = self.limit_near_soft_body(planes, reactions, velocity);
                self.track_boundary_density(cluster, planes, velocity);
                velocity
            },
        )
    }

    #[inline(always)]
    pub(crate) fn boundary_velocity(&self, plane: &BoundaryPlane) -> Wide3<L> {
        if let Some(facet_points) = plane.facet_points.as_ref().filter(|_| self.boundaries_move) {
            return facet_points.velocity.load(self.position.x.simd());
        }
        match plane.body_index.map(|body_index| &self.boundaries.obstacles.motions[body_index]) {
            Some(motion) if self.boundaries_move && motion.travelled > 0.0 => motion.velocity_at(self.position),
            _ => zero3(self.position.x.simd()),
        }
    }

    /// How fast particles at `velocity` leave a plane.
    #[inline(always)]
    fn leaving(&self, plane: &BoundaryPlane, velocity: Wide3<L>) -> Wide<L> {
        (velocity - self.boundary_velocity(plane)).dot(plane.normal.load(velocity.x.simd()))
    }

    /// Projected Gauss-Seidel on the velocity. With `depth` the minimum distance less the actual one, each plane asks
    /// for a normal speed, relative to its boundary, of at least depth/h. If `depth` is positive, that is capped by
    /// [`RECOVERY`].
    #[inline(always)]
    fn project(&self, planes: &mut [BoundaryPlane], reactions: &mut Reactions, velocity: Wide3<L>) -> Wide3<L> {
        let (simd, params, h) = (velocity.x.simd(), self.boundaries.params, self.boundaries.h);
        let (mut velocity, mut total, mut latest) = (velocity, zero(simd), zero(simd));
        for _ in 0..SWEEPS {
            latest = zero(simd);
            for plane in planes.iter_mut() {
                let depth =
                    -(plane.distance.load(simd) + plane.relaxed_distance.load(simd)) + self.size * params.min_distance;
                let recovery = (depth * RECOVERY[0].min(0.5 / h)).min(RECOVERY[1] * params.metre);
                let mut push =
                    (depth.gt(0.0).select(recovery, depth * h.recip()) - self.leaving(plane, velocity)).max(0.0);
                if let Some(body_index) = self.boundaries.dynamic_body(plane) {
                    let pushes = [self.position, plane.normal.load(simd)];
                    let give = self.boundaries.obstacles.give(body_index, pushes, [self.mass, push], params);
                    push = ((push - plane.pushed.load(simd) * (give - 1.0)) * give.recip()).max(0.0);
                }
                velocity += plane.normal.load(simd) * push;
                plane.pushed.store(plane.pushed.load(simd) + push);
                latest += push;
            }
            total += latest;
            if planes.len() == 1 || !latest.gt(0.0).any() {
                latest = zero(simd);
                break;
            }
        }
        if total.gt(0.0).any() {
            self.record_reactions(planes, reactions, latest.gt(total * CRUSHED));
        }
        if latest.gt(0.0).any() { self.follow_boundaries(planes, velocity) } else { velocity }
    }

    #[inline(always)]
    fn record_reactions(&self, planes: &[BoundaryPlane], reactions: &mut Reactions, is_crushed: Mask<L>) {
        let simd = self.position.x.simd();
        for plane in planes {
            let pushed = is_crushed.select(0.0, plane.pushed.load(simd) * self.mass);
            if let Some(facet_points) = &plane.facet_points {
                reactions.on_facets.push(facet_points.impulses(plane.normal.load(simd) * pushed, zero(simd)));
            } else if let Some(body_index) = self.boundaries.dynamic_body(plane)
                && pushed.gt(0.0).any()
            {
                let (normal, gain) = (plane.normal.load(simd), pushed.gt(0.0).select(self.mass, 0.0));
                reactions.on_bodies.push(self.boundaries.obstacles.reaction(
                    body_index,
                    [self.position, normal * pushed, normal],
                    gain,
                ));
            }
        }
    }

    /// A soft body is not convex, so its plane is not enough. But no move that is shorter than the way to it can cross
    /// it.
    #[inline(always)]
    fn limit_near_soft_body(
        &self,
        planes: &[BoundaryPlane],
        reactions: &mut Reactions,
        velocity: Wide3<L>,
    ) -> Wide3<L> {
        let (simd, boundaries, plane) = (velocity.x.simd(), self.boundaries, &planes[0]);
        debug_assert!(
            planes[1..].iter().all(|plane| plane.facet_points.is_none()),
            "the soft bodies' plane comes first"
        );
        let Some(facet_points) = &plane.facet_points else { return velocity };
        let (distance, carried) = (plane.distance.load(simd), self.boundary_velocity(plane));
        let fastest = (distance + facet_points.radius.load(simd)).max(0.1 * boundaries.params.min_distance)
            * (SAFE_MOVE / boundaries.h);
        let relative = velocity - carried;
        let change = (relative.clamp_length(fastest) - relative)
            .or_else(relative.dot(relative).gt(fastest * fastest), zero3(simd));
        let touch =
            distance.lt(boundaries.params.spacing).select(if self.boundaries_move { boundaries.h } else { 0.0 }, 0.0);
        reactions.on_facets.push(facet_points.impulses(change * self.mass, touch * self.mass));
        velocity + change
    }

    /// A particle that would still go halfway to a boundary moves with it instead. Boundaries that never move come
    /// last.
    #[inline(always)]
    fn follow_boundaries(&self, planes: &[BoundaryPlane], velocity: Wide3<L>) -> Wide3<L> {
        let (simd, mut velocity) = (velocity.x.simd(), velocity);
        for plane in planes {
            let distance = plane.distance.load(simd);
            let least = (distance * 0.5).min(self.size * (0.5 * self.boundaries.params.min_distance));
            let crosses = (distance + self.leaving(plane, velocity) * self.boundaries.h).lt(least) & distance.gt(0.0);
            velocity = self.boundary_velocity(plane).or_else(crosses, velocity);
        }
        velocity
    }

    /// Boundaries raise the pressure only by approaching, so one that appears or jumps gives no kick.
    #[inline(always)]
    fn track_boundary_density(&self, cluster: &mut Cluster, planes: &[BoundaryPlane], velocity: Wide3<L>) {
        let simd = velocity.x.simd();
        let mut previous_density = cluster.previous_density.load(simd);
        for plane in planes.iter().filter(|plane| plane.adds_density) {
            let distance = plane.distance.load(simd);
            let after = self
                .boundaries
                .density_share(distance + self.leaving(plane, velocity) * self.boundaries.h, self.closeness)[0];
            previous_density -=
                (after - self.boundaries.density_share(distance, self.closeness)[0]) * plane.weight.load(simd);
        }
        cluster.previous_density.store(previous_density);
    }
}
