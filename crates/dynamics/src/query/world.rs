//! Asking what is where.

use tumult_collide::broad_phase::{BroadPhaseLayer, ColliderKey};
use tumult_collide::bvh::FromPoint;
use tumult_collide::query::{LocalHit, ShapeQuery, SlabRay, gap_between};
use tumult_collide::shape::{ShapeClass, ShapeData, shape_data};
use tumult_collide::{Geometry, Part, Shape};
use tumult_core::{BodyId, ColliderId, Result};
use tumult_math::{Aabb, Pose, Ray, Space, Vector, check};

use crate::event::Party;
use crate::query::filter::QueryFilter;
use crate::query::hits::{ClosestPoint, Distance, RayHit, ShapeHit};
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

/// What was found on a collider, in that one's coordinates.
type Find<S> = (ColliderKey, LocalHit<<S as Space>::Vector>);

impl<S: Geometry> State<S> {
    #[inline]
    pub(crate) fn probe(&self, key: ColliderKey) -> (ShapeQuery<'_, S>, Pose<S>) {
        let (collider, tolerances) = (&self.colliders[key], &self.tolerances);
        (
            ShapeQuery { shape: &collider.shape, tolerances, is_filled: collider.settings.sensor },
            self.collider_pose(key),
        )
    }

    /// The part that a find is on, and its number if it is a triangle or a link.
    fn part_of(&self, (key, found): &Find<S>) -> (Part<S>, Option<u32>) {
        let part = self.colliders[*key].parts().part(found.piece);
        (part, (self.colliders[*key].shape.class() == ShapeClass::Surface).then_some(part.index))
    }

    /// The ids of a find, and its point and normal in the world.
    fn in_world(&self, (key, found): &Find<S>) -> (BodyId, ColliderId, S::Vector, S::Vector) {
        let (pose, body) = (self.collider_pose(*key), self.bodies.id(self.colliders[*key].body));
        (body, self.colliders.id(*key), pose.transform_point(found.point), pose.transform_vector(found.normal))
    }

    /// Visits the crossings of a ray. `visit` returns how far to go on looking.
    #[inline]
    pub(crate) fn crossings(&self, ray: &Ray<S>, filter: &QueryFilter, mut visit: impl FnMut(Find<S>, f32) -> f32) {
        let beam = SlabRay::<S>::new(ray.origin(), ray.direction(), S::Vector::ZERO);
        self.broad_phase.search(ray.length(), &beam, |key, mut limit| {
            let (probe, pose) = self.probe(key);
            probe.cast_ray(
                pose.inverse_transform_point(ray.origin()),
                pose.inverse_transform_vector(ray.direction()),
                limit,
                |found| {
                    if (filter.exits || !found.inside) && filter.sees(self, key) {
                        limit = visit((key, found), limit);
                    }
                    limit
                },
            );
            limit
        });
    }

    fn ray_hit(&self, ray: &Ray<S>, find: &Find<S>) -> RayHit<S> {
        let ((body, collider, _, normal), LocalHit { distance, inside, .. }) = (self.in_world(find), find.1);
        let (part, triangle) = self.part_of(find);
        RayHit {
            body,
            collider,
            point: ray.point_at(distance),
            normal,
            distance,
            fraction: distance / ray.length(),
            triangle,
            part,
            exit: inside,
        }
    }

    /// Visits the colliders that `filter` sees, whose boxes meet `bounds`, and that pass `test`.
    pub(crate) fn overlapping(
        &self,
        bounds: &Aabb<S>,
        filter: &QueryFilter,
        test: impl Fn(ShapeQuery<S>, Pose<S>) -> bool,
    ) -> Vec<ColliderKey> {
        let mut keys = Vec::new();
        self.broad_phase.query(&BroadPhaseLayer::ALL, bounds, |key| {
            let (probe, pose) = self.probe(key);
            if filter.sees(self, key) && test(probe, pose) {
                keys.push(key);
            }
        });
        keys.sort_unstable_by_key(|&key| (self.colliders[key].body, key));
        keys
    }

    fn each_body_once(&self, mut keys: Vec<ColliderKey>) -> Vec<Party> {
        keys.dedup_by_key(|key| self.colliders[*key].body);
        keys.into_iter().map(|key| self.party(key)).collect()
    }

    pub(crate) fn in_ball(&self, center: S::Vector, radius: f32, filter: &QueryFilter) -> Vec<ColliderKey> {
        let is_near = |probe: ShapeQuery<S>, pose: Pose<S>| {
            probe.closest_point(pose.inverse_transform_point(center), radius).is_some()
        };
        self.overlapping(&Aabb::new(center, center).grown(radius), filter, is_near)
    }
}

/// Takes a find that is no further than the best, and returns its distance. Of two that tie, the lower collider wins,
/// so that no result depends on the shape of a tree.
#[inline]
fn keep_nearer<S: Geometry>(best: &mut Option<Find<S>>, find: Find<S>) -> f32 {
    let distance = find.1.distance;
    if best.as_ref().is_none_or(|best| distance < best.1.distance || find.0 <= best.0) {
        *best = Some(find);
    }
    distance
}

/// Queries see every edit at once, without a step, and many threads can make them at the same time.
///
/// Meshes, height fields and chains have no inside, but for a closed one on a sensor.
/// An overlap query lists each body once, with one of its colliders
/// that overlaps, in an order that is the same on every run. Touching counts as overlapping.
impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// The first place where `ray` enters a collider. One that holds the ray's origin is not entered.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: Ray<S>, filter: QueryFilter) -> Result<Option<RayHit<S>>> {
        ray.check()?;
        let mut nearest = None;
        self.state.crossings(&ray, &filter, |find, _| keep_nearer::<S>(&mut nearest, find));
        Ok(nearest.map(|find| self.state.ray_hit(&ray, &find)))
    }

    /// Every place where `ray` enters a collider, or [leaves one](QueryFilter::with_exits), nearest first.
    pub fn cast_ray_all(&self, ray: Ray<S>, filter: QueryFilter) -> Result<Vec<RayHit<S>>> {
        ray.check()?;
        let mut finds = Vec::new();
        self.state.crossings(&ray, &filter, |find, limit| {
            finds.push(find);
            limit
        });
        finds.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.distance.total_cmp(&b.1.distance)));
        // A ray through an edge or a corner of a mesh crosses the surface once, not once for each triangle there.
        let same = |distance: f32| 0.02 * self.state.tolerances.slop + 1e-5 * distance;
        finds.dedup_by(|next, kept| {
            next.0 == kept.0
                && self.state.part_of(next).1.is_some()
                && next.1.distance - kept.1.distance <= same(kept.1.distance)
        });
        finds.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        Ok(finds.iter().map(|find| self.state.ray_hit(&ray, find)).collect())
    }

    /// The first collider that `shape` touches as its origin follows `path`, turned by `rotation`.
    ///
    /// A shape that starts touching a collider, and moves away from it or along it, does not hit it.
    #[doc(alias = "shapecast", alias = "sweep")]
    pub fn cast_shape(
        &self,
        shape: &Shape<S>,
        rotation: impl Into<S::Rotation>,
        path: Ray<S>,
        filter: QueryFilter,
    ) -> Result<Option<ShapeHit<S>>> {
        path.check()?;
        let (state, shape, start) =
            (&self.state, solid(shape)?, check::pose(Pose::new(path.origin(), rotation.into()))?);
        let bounds = shape.bounds(&start);
        let (beam, mut first) = (SlabRay::<S>::new(bounds.center(), path.direction(), bounds.size() * 0.5), None);
        state.broad_phase.search(path.length(), &beam, |key, mut limit| {
            if filter.sees(state, key) {
                let (probe, pose) = state.probe(key);
                let (start, direction) = (start.relative_to(&pose), pose.inverse_transform_vector(path.direction()));
                shape.for_each_piece(|piece| {
                    if let Some(found) = probe.cast_shape(&piece, &start, direction, limit) {
                        limit = keep_nearer::<S>(&mut first, (key, found));
                    }
                });
            }
            limit
        });
        Ok(first.map(|find| {
            let ((body, collider, point, normal), LocalHit { distance, inside, .. }) = (state.in_world(&find), find.1);
            let (part, triangle) = state.part_of(&find);
            ShapeHit {
                body,
                collider,
                point,
                normal,
                distance,
                fraction: distance / path.length(),
                triangle,
                part,
                started_inside: inside,
            }
        }))
    }

    /// The nearest point of any collider to `point`, within `max_distance` world units (which may be infinite).
    #[doc(alias = "project_point")]
    pub fn closest_point(
        &self,
        point: S::Vector,
        max_distance: f32,
        filter: QueryFilter,
    ) -> Result<Option<ClosestPoint<S>>> {
        let (state, point, mut nearest) = (&self.state, check::bounded("point", point)?, None);
        let max_distance = check::within("greatest distance", max_distance, 0.0..=f32::INFINITY)?;
        state.broad_phase.search(max_distance, &FromPoint(point), |key, limit| {
            let (probe, pose) = state.probe(key);
            let found = filter
                .sees(state, key)
                .then(|| probe.closest_point(pose.inverse_transform_point(point), limit))
                .flatten();
            found.map_or(limit, |found| keep_nearer::<S>(&mut nearest, (key, found)))
        });
        Ok(nearest.map(|find| {
            let ((body, collider, on_it, normal), LocalHit { distance, inside, .. }) = (state.in_world(&find), find.1);
            ClosestPoint {
                body,
                collider,
                point: if inside { point } else { on_it },
                normal,
                distance,
                part: state.part_of(&find).0,
                inside,
            }
        }))
    }

    /// How far apart two colliders are, and their closest points. If either's shape is empty, there are none.
    ///
    /// Filters do not count. A surface has no inside, even on a sensor.
    #[doc(alias = "closest_points", alias = "ShapeDistance")]
    pub fn distance(&self, a: ColliderId, b: ColliderId) -> Result<Option<Distance<S>>> {
        let keys = [self.state.colliders.key(a)?, self.state.colliders.key(b)?];
        let ([a, b], [pose, other]) =
            (keys.map(|key| &self.state.colliders[key]), keys.map(|key| self.state.collider_pose(key)));
        Ok(gap_between::<S>(&a.shape, &b.shape, &other.relative_to(&pose), &self.state.tolerances).map(|gap| {
            Distance {
                distance: gap.distance,
                normal: pose.transform_vector(gap.normal),
                points: gap.points.map(|point| pose.transform_point(point)),
                parts: [a.parts().part(gap.pieces[0]), b.parts().part(gap.pieces[1])],
            }
        }))
    }

    /// The bodies that hold a world point.
    pub fn overlap_point(&self, point: S::Vector, filter: QueryFilter) -> Result<Vec<Party>> {
        Ok(self.state.each_body_once(self.state.in_ball(check::bounded("point", point)?, 0.0, &filter)))
    }

    /// The bodies that overlap a circle or sphere, in world units.
    pub fn overlap_ball(&self, center: S::Vector, radius: f32, filter: QueryFilter) -> Result<Vec<Party>> {
        let (center, radius) = (check::bounded("centre", center)?, check::positive("radius", radius)?);
        Ok(self.state.each_body_once(self.state.in_ball(center, radius, &filter)))
    }

    /// The bodies whose shapes, not merely their bounds, overlap a box.
    pub fn overlap_aabb(&self, bounds: Aabb<S>, filter: QueryFilter) -> Result<Vec<Party>> {
        if !check::bounded("box minimum", bounds.min())?.all_le(check::bounded("box maximum", bounds.max())?) {
            return Err(check::invalid(
                "box",
                format_args!("its minimum {:?} exceeds its maximum {:?}", bounds.min(), bounds.max()),
            ));
        }
        let overlaps = |probe: ShapeQuery<S>, pose: Pose<S>| {
            // Cut down to the collider's own bounds, so that a vast box loses no precision.
            let own = probe.shape.bounds(&pose);
            let near = own.grown(probe.tolerances.slop);
            let piece = Aabb::<S>::new(bounds.min().upper(near.min()), bounds.max().lower(near.max()));
            let meets =
                || probe.overlaps(&S::cuboid_data(piece.size() * 0.5), &Pose::at(piece.center()).relative_to(&pose));
            bounds.contains(&own) || (bounds.overlaps(&own) && meets())
        };
        Ok(self.state.each_body_once(self.state.overlapping(&bounds, &filter, overlaps)))
    }

    /// The bodies that overlap `shape` at `pose`. It must be a solid, not a mesh, height field, chain or segment.
    pub fn overlap_shape(&self, shape: &Shape<S>, pose: Pose<S>, filter: QueryFilter) -> Result<Vec<Party>> {
        let (shape, at) = (solid(shape)?, check::pose(pose)?);
        let overlaps = |probe: ShapeQuery<S>, pose: Pose<S>| probe.overlaps(shape, &at.relative_to(&pose));
        Ok(self.state.each_body_once(self.state.overlapping(&shape.bounds(&at), &filter, overlaps)))
    }
}

fn solid<S: Geometry>(shape: &Shape<S>) -> Result<&S::ShapeData> {
    let shape = shape_data(shape)?;
    if shape.class() == ShapeClass::Surface {
        Err(check::invalid("query shape", "it is a line or a surface, not a solid"))
    } else {
        Ok(shape)
    }
}
