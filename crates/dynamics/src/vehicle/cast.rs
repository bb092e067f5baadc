//! Finds what each wheel stands on, once a step.
//!
//! A wheel is cast down its suspension from where the chassis will be at the end of the step. The solver holds a plane for the step,
//! and the tangent plane at a kerb's edge would be a ramp as long as the step's travel. So the plane is tilted to pass also through
//! where the hub was found last time. It is then a chord of the hub's true path, and lifts the wheel by the kerb's height and no more.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::narrow_phase::CollideSettings;
use tumult_collide::shape::{ConvexPiece, Piece, PieceIndex, ShapeData};
use tumult_collide::toi::{Sweep, ToiInput};
use tumult_math::{Aabb, Pose, Rotation, Vector};

use crate::keys::BodyKey;
use crate::state::State;
use crate::vehicle::data::{Support, Vehicle, Wheel};
use crate::vehicle::layout::{Layout, WheelLayout};

/// A surface is ground if the cosine between its normal and the suspension is at least this, which is about 70°.
pub(crate) const GROUND: f32 = 0.35;
/// A wheel does not ride on a loose body of under this share of what it carries. It would crush that, and fire it out.
const LIGHTEST_GROUND: f32 = 0.005;
/// Nor on a lump of debris, whose inner and outer radii are between these shares of its own. At speed that would be a kerb that throws it.
const LUMP: [f32; 2] = [0.15, 2.0];
/// Ground with this friction, which is the default, or more gives all of a tyre's grip.
const DRY_ROAD: f32 = 0.5;
/// Pieces whose tops are within this share of the slop are flush.
const FLUSH: f32 = 0.005;
const NEWTON_ROUNDS: usize = 12;

/// One wheel's way through a step.
struct Caster<'a, S: Geometry> {
    state: &'a State<S>,
    layout: &'a WheelLayout<S>,
    /// The wheel with no load, at the start of the step and at its end, and the way that it rises then.
    poses: [Pose<S>; 2],
    rises: [S::Vector; 2],
    spin_axis: S::Angular,
    dt: f32,
    chassis: BodyKey,
    /// The least mass of a loose body that it rides on.
    lightest: f32,
}

/// A piece of a collider, and that collider's pose at the start of the step and at its end.
#[derive(Clone, Copy)]
struct Candidate<S: Geometry> {
    key: ColliderKey,
    piece: PieceIndex,
    poses: [Pose<S>; 2],
}

/// How far a wheel must rise to clear a piece, and the normal there.
#[derive(Clone, Copy)]
struct Clearance<S: Geometry> {
    candidate: Candidate<S>,
    rise: f32,
    normal: S::Vector,
}

/// A wheel's pose with no load, given that of its chassis's centre of mass.
fn hanging<S: Geometry>(layout: &Layout<S>, hub: S::Vector, steering: f32, chassis: &Pose<S>) -> Pose<S> {
    *chassis * Pose::new(hub, layout.steered(steering).compose(layout.shape_rotation))
}

impl<S: Geometry> Vehicle<S> {
    /// A box that holds all that its wheels can touch in the coming step.
    pub(crate) fn reach(&self, state: &State<S>) -> Aabb<S> {
        let (path, center) = (state.solver_bodies.body(self.body).ahead(state.dt), state.local_center(self.body));
        let around = |bounds: Aabb<S>, wheel: &WheelLayout<S>| {
            let hub = path.start.transform_point(wheel.hub - center);
            let rise = path.start.transform_vector(self.layout.settings.up) * wheel.axle.travel;
            let turning = path.rotation.length() * (wheel.hub - center).length();
            bounds.union(&Aabb::new(hub, hub).swept(rise).grown(wheel.axle.radius + 0.5 * wheel.axle.width + turning))
        };
        self.layout.wheels.iter().fold(Aabb::empty(), around).swept(path.translation)
    }

    /// Casts its wheels against the colliders that are `near`. Returns whether any stands otherwise than it did.
    pub(crate) fn cast_wheels(&mut self, state: &State<S>, near: &[ColliderKey]) -> bool {
        let (path, center) = (state.solver_bodies.body(self.body).ahead(state.dt), state.local_center(self.body));
        let (chassis, layout, mut has_changed) = ([path.start, path.pose_at(1.0)], &*self.layout, false);
        let lightest = LIGHTEST_GROUND * state.bodies[self.body].mass.mass / self.wheels.len() as f32;
        for (wheel, own) in self.wheels.iter_mut().zip(&layout.wheels) {
            let spin_axis = chassis[1].rotation().compose(layout.steered(wheel.steering));
            let caster = Caster {
                state,
                layout: own,
                dt: state.dt,
                chassis: self.body,
                lightest,
                poses: chassis.map(|pose| hanging(layout, own.hub - center, wheel.steering, &pose)),
                rises: chassis.map(|pose| pose.transform_vector(layout.settings.up)),
                spin_axis: S::cross(spin_axis.rotate(layout.settings.up), spin_axis.rotate(layout.settings.forward)),
            };
            let (old, rise) = (*wheel, caster.cast(wheel, near));
            has_changed |= (rise - old.compression).abs() > state.tolerances.slop || wheel.grip != old.grip;
        }
        has_changed
    }
}

impl<S: Geometry> Caster<'_, S> {
    /// How far the wheel comes down in the step. If that is far, it ends under its ground.
    fn fall(&self) -> f32 {
        self.rises[1].dot(self.poses[0].position() - self.poses[1].position()).max(0.0)
    }

    fn raised(&self, moment: usize, rise: f32) -> Pose<S> {
        Pose::new(self.poses[moment].position() + self.rises[moment] * rise, self.poses[moment].rotation())
    }

    /// Whether a collider is too light to ride on, or is a lump of debris.
    fn would_crush(&self, key: ColliderKey) -> bool {
        let (state, collider, radius) = (self.state, &self.state.colliders[key], self.layout.axle.radius);
        let is_lump = collider.inner_radius > LUMP[0] * radius && collider.arm + collider.radius < LUMP[1] * radius;
        state.is_debris(collider.body, self.chassis)
            && (is_lump || state.bodies[collider.body].mass.mass < self.lightest)
    }

    /// The ground that lifts a wheel most, and whether it overlaps anything that is no ground.
    fn find_ground(&self, wheel: &Wheel<S>, near: &[ColliderKey]) -> (Option<Clearance<S>>, bool) {
        let (state, axle) = (self.state, &self.layout.axle);
        let (mut best, mut is_hemmed) = (None::<Clearance<S>>, false);
        self.for_each_candidate(near, |candidate| {
            if best.is_some_and(|best| self.lies_under(&candidate, &best)) {
                return;
            }
            let is_debris = self.would_crush(candidate.key);
            let least = best.map_or(-state.tolerances.speculative, |best| best.rise);
            let Some(found) = self.clear(candidate, wheel.compression, least) else { return };
            let is_ground = found.normal.dot(self.rises[1]) >= GROUND && found.rise < axle.travel + axle.radius;
            if is_ground && !is_debris && self.is_within_reach(&found, wheel) && self.is_solid(&found, wheel) {
                best = Some(found);
            } else {
                is_hemmed = true;
            }
        });
        (best, is_hemmed)
    }

    /// Whether a piece is under the plane on which the wheel stands on its `ground`, as most of that one's neighbours are.
    fn lies_under(&self, candidate: &Candidate<S>, ground: &Clearance<S>) -> bool {
        let reach = |piece: Piece<S>, pose: &Pose<S>, along: S::Vector| {
            let local = pose.inverse_transform_vector(along);
            piece.support(local).dot(local) + piece.radius()
        };
        self.layout.shape.as_ref().is_some_and(|shape| {
            let (pose, at) = (self.raised(1, ground.rise), &candidate.poses[1]);
            let sole = reach(shape.piece(PieceIndex::default()), &pose, -ground.normal) + self.layout.shoulder;
            let top = reach(self.state.colliders[candidate.key].shape.piece(candidate.piece), at, ground.normal);
            ground.normal.dot(pose.position() - at.position()) - sole - top > -FLUSH * self.state.tolerances.slop
        })
    }

    /// Gives a wheel its ground and its wall. Returns how far it will have risen.
    fn cast(&self, wheel: &mut Wheel<S>, near: &[ColliderKey]) -> f32 {
        let (state, axle, (best, is_hemmed)) = (self.state, &self.layout.axle, self.find_ground(wheel, near));
        let rise = best.map_or(0.0, |best| best.rise);
        wheel.wall = is_hemmed.then(|| self.find_wall(near, wheel.compression, rise.max(0.0))).flatten();
        wheel.ground = best.map(|best| self.chord(best, self.last_hub(wheel, near)));
        wheel.grip = best.map_or(0.0, |Clearance { candidate, .. }| {
            (state.colliders[candidate.key].material_of(candidate.piece).friction() / DRY_ROAD).min(1.0)
        });
        rise.clamp(0.0, axle.travel)
    }

    fn for_each_candidate(&self, near: &[ColliderKey], mut visit: impl FnMut(Candidate<S>)) {
        let (state, axle, hub) = (self.state, &self.layout.axle, self.poses[1].position());
        let bounds = match &self.layout.shape {
            Some(shape) => shape.bounds(&self.poses[1]).grown(self.layout.shoulder),
            None => Aabb::new(hub, hub).swept(self.rises[1] * -axle.radius),
        };

        let bounds = bounds.swept(self.rises[1] * (axle.travel + self.fall())).grown(state.tolerances.speculative);
        for &key in near {
            let (collider, body) = (&state.colliders[key], state.solver_bodies.body(state.colliders[key].body));
            let start = collider.pose(&body.frame.pose());
            let end = if body.is_moving() { collider.pose(&body.ahead(self.dt).pose_at(1.0)) } else { start };
            if state.broad_phase.fat_aabb(key).overlaps(&bounds) {
                let visit = |piece| visit(Candidate { key, piece, poses: [start, end] });
                collider.shape.pieces_in(&bounds.transformed(&end.inverse()), visit);
            }
        }
    }

    /// The gap between a piece and the wheel at a `pose`, and the normal toward the wheel. Past `enough`, it is only a lower bound.
    fn measure(&self, candidate: &Candidate<S>, wheel: &Piece<S>, pose: &Pose<S>, enough: f32) -> (f32, S::Vector) {
        let (piece, at) = (self.state.colliders[candidate.key].shape.piece(candidate.piece), &candidate.poses[1]);
        let settings = CollideSettings::distance(&self.state.tolerances, enough + self.layout.shoulder);
        let manifold = S::collide(&piece, wheel, &pose.relative_to(at), &settings);
        (manifold.distance - self.layout.shoulder, at.transform_vector(manifold.normal))
    }

    /// How far the wheel must rise to clear a piece, if that is more than `least`. It starts from a `guess`.
    ///
    /// The gap is a convex function of the rise. So each step of Newton's method lands at or over the answer, which most pieces
    /// are ruled out by at once.
    fn clear(&self, candidate: Candidate<S>, guess: f32, least: f32) -> Option<Clearance<S>> {
        let (up, axle, slop) = (self.rises[1], &self.layout.axle, self.state.tolerances.slop);
        let Some(shape) = &self.layout.shape else { return self.clear_ray(candidate, least) };
        let (wheel, mut rise, mut has_retried) = (shape.piece(PieceIndex::default()), guess + self.fall(), false);
        for round in 1..=NEWTON_ROUNDS {
            let (gap, normal) = self.measure(&candidate, &wheel, &self.raised(1, rise), (rise - least).max(0.0));
            let (cosine, found) = (normal.dot(up), Clearance { candidate, rise, normal });
            if cosine < GROUND && gap < 0.0 {
                // From higher up it may yet be a step that the wheel rolls onto.
                if std::mem::replace(&mut has_retried, true) || rise >= axle.travel {
                    return Some(found);
                }
                rise = axle.travel;
                continue;
            } else if cosine <= 0.0 {
                return has_retried.then_some(found);
            }
            rise -= gap / cosine;
            if rise <= least {
                return None;
            } else if gap.abs() < slop.min(0.02 * axle.radius) * cosine || round == NEWTON_ROUNDS {
                return Some(Clearance { rise, ..found });
            }
        }
        None
    }

    fn clear_ray(&self, candidate: Candidate<S>, least: f32) -> Option<Clearance<S>> {
        let (Candidate { key, piece, poses: [_, pose] }, axle) = (candidate, &self.layout.axle);
        let (origin, down) = (self.raised(1, axle.travel).position(), pose.inverse_transform_vector(-self.rises[1]));
        let entry =
            self.state.colliders[key].shape.ray_interval(piece, pose.inverse_transform_point(origin), down)?.entry;
        let rise = axle.travel + axle.radius - entry.distance;
        (entry.distance > 0.0 && rise > least).then(|| Clearance {
            candidate,
            rise,
            normal: pose.transform_vector(entry.normal),
        })
    }

    /// Whether a wheel could roll up to where it has been found, by a slope that is ground. If not, it is beside or under that piece,
    /// and to lift it there would wind up its spring for nothing. One that touched nothing may have been put anywhere, and one
    /// on its bump stop may be deep in its ground.
    fn is_within_reach(&self, found: &Clearance<S>, wheel: &Wheel<S>) -> bool {
        let ([start, end], tolerances) = (found.candidate.poses, &self.state.tolerances);
        let way = end.inverse_transform_point(self.raised(1, found.rise).position())
            - start.inverse_transform_point(self.raised(0, wheel.compression).position());
        let climb = end.transform_vector(way).dot(self.rises[1]);
        let across = (way.length_squared() - climb * climb).max(0.0).sqrt();
        (wheel.ground.is_none() && wheel.wall.is_none())
            || self.dt == 0.0
            || wheel.compression >= self.layout.axle.travel
            || climb - 2.0 * tolerances.speculative < across / GROUND
    }

    /// Whether a piece bears the wheel. A one-way piece does not, from its other side or while the wheel is passing through.
    fn is_solid(&self, found: &Clearance<S>, wheel: &Wheel<S>) -> bool {
        let (Candidate { key, piece, poses }, collider) = (found.candidate, &self.state.colliders[found.candidate.key]);
        collider.one_way_of(piece).is_none_or(|side| {
            let sunk =
                found.normal.dot(self.raised(1, found.rise).position() - self.raised(0, wheel.compression).position());
            collider.settings.pushes_along(Some(side), poses[1].inverse_transform_vector(found.normal))
                && (sunk < 0.5 * self.layout.axle.radius || wheel.ground.is_some_and(|ground| ground.collider == key))
        })
    }

    /// Where a wheel's hub is as the step begins, and whether that is on the ground.
    fn last_hub(&self, wheel: &Wheel<S>, near: &[ColliderKey]) -> (S::Vector, bool) {
        let last = wheel.ground.map(|ground| self.state.collider_pose(ground.collider).transform_point(ground.hub));
        // It is elsewhere if the chassis has been teleported.
        let is_here = |last: &S::Vector| {
            (*last - self.raised(0, wheel.compression).position()).length() < 0.5 * self.layout.axle.radius
        };
        last.filter(is_here).map(|last| (last, true)).unwrap_or_else(|| {
            let at_start = Caster { poses: [self.poses[0]; 2], rises: [self.rises[0]; 2], dt: 0.0, ..*self };
            let found = at_start.find_ground(wheel, near).0;
            (self.raised(0, found.map_or(0.0, |found| found.rise)).position(), found.is_some())
        })
    }

    /// The plane through the hub that has been found, and the last.
    fn chord(
        &self,
        Clearance { candidate, rise, normal }: Clearance<S>,
        (last, had_ground): (S::Vector, bool),
    ) -> Support<S> {
        let ([start, end], state, up) = (candidate.poses, self.state, self.rises[0]);
        let (hub, mut local) =
            (end.inverse_transform_point(self.raised(1, rise).position()), end.inverse_transform_vector(normal));
        let chord = hub - start.inverse_transform_point(last);
        // A wheel that hung clear only tells where the ground is not.
        let error = if had_ground { local.dot(chord) } else { local.dot(chord).max(0.0) };
        let softening = state.tolerances.speculative * state.tolerances.speculative;
        if let Some((tilted, _)) = (local - chord * (error / (chord.length_squared() + softening))).direction()
            && start.transform_vector(tilted).dot(up) >= GROUND
        {
            local = tilted;
        }
        let upright = S::orbit(self.spin_axis, end.transform_vector(local)).length();
        Support { collider: candidate.key, piece: candidate.piece, hub, normal: local, upright }
    }

    /// The first steep thing that the wheel runs into, as it goes from one rise to the other.
    fn find_wall(&self, near: &[ColliderKey], from: f32, to: f32) -> Option<Support<S>> {
        let (wheel, tolerances) = (self.layout.shape.as_ref()?.piece(PieceIndex::default()), &self.state.tolerances);
        let mut first: Option<(f32, Support<S>)> = None;
        self.for_each_candidate(near, |candidate @ Candidate { key, piece, poses }| {
            let collider = &self.state.colliders[key];
            if collider.one_way_of(piece).is_some()
                || self.measure(&candidate, &wheel, &self.raised(1, to), 0.0).0 > 0.0
            {
                return;
            }
            let [start, end] = [self.raised(0, from).relative_to(&poses[0]), self.raised(1, to).relative_to(&poses[1])];
            let path = Sweep::linear(start, end.position() - start.position());
            let sweeps = [&Sweep::linear(Pose::IDENTITY, S::Vector::ZERO), &path];
            let pieces = [collider.shape.piece(piece), wheel];
            let at_once = || S::collide(&pieces[0], &wheel, &start, &CollideSettings::distance(tolerances, f32::MAX));
            let toi = ToiInput::<S> { pieces, sweeps, tolerances };
            let impact = toi.time_of_impact(
                |gap| Some(self.layout.shoulder).filter(|&shoulder| gap > shoulder),
                0.1 * tolerances.slop,
            );
            let (time, manifold) = impact.unwrap_or_else(|| (0.0, at_once()));
            let (normal, gap) = (manifold.normal, manifold.distance - self.layout.shoulder);
            let order = time + gap.min(0.0);
            let is_steep = poses[0].transform_vector(normal).dot(self.rises[0]).abs() < 1.5 * GROUND;
            if is_steep && first.is_none_or(|first| order < first.0) {
                let hub = path.pose_at(time).position() - normal * gap;
                first = Some((order, Support { collider: key, piece, hub, normal, upright: 0.0 }));
            }
        });
        first.map(|first| first.1)
    }
}
