//! Explosions.

use tumult_collide::Geometry;
use tumult_collide::buoyancy::fraction_in;
use tumult_collide::query::LocalHit;
use tumult_collide::shadow::shadow_area;
use tumult_collide::shape::ShapeData;
use tumult_core::Result;
use tumult_math::{Aabb, Inertia, Pose, Ray, Space, Vector, check};

use crate::body::def::BodyType;
use crate::body::records::SolverBody;
use crate::body::view::BodyView;
use crate::keys::BodyKey;
use crate::query::filter::QueryFilter;
use crate::state::State;
use crate::step::RigidSolver;
use crate::world::World;

/// No part of a collider is smaller than this share of its length, which `f32` can still halve.
const SMALLEST_PART: f32 = 1e-4;
/// Shelter is judged for parts no larger than this share, so that what is half hidden is half pushed.
const SHELTERED_PART: f32 = 0.26;

/// An outward impulse on every dynamic body and character near a point, greater for those that show more of themselves to it.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Explosion<S: Space> {
    center: S::Vector,
    radius: f32,
    strength: f32,
    linear: bool,
    sheltered: bool,
}

impl<S: Space> Explosion<S> {
    /// An explosion at `center` that reaches each collider within `radius`, in world units.
    ///
    /// `strength` is the impulse, in kg·units/s, on each metre of width (2D) or square metre of area (3D) that is one
    /// metre away. It falls off as the inverse square of the distance to each part of a collider, and grows no more
    /// within half a metre. A negative strength pulls inward.
    pub fn new(center: S::Vector, radius: f32, strength: f32) -> Self {
        Self { center, radius, strength, linear: false, sheltered: false }
    }

    /// Makes it fall off evenly instead, from its full strength at the centre to nothing at its radius.
    pub fn linear(self) -> Self {
        Self { linear: true, ..self }
    }

    /// Makes it reach only what is in sight of its centre. Any other body that the filter sees gives shelter, unless the centre is in it.
    #[doc(alias = "occlusion", alias = "line_of_sight")]
    pub fn sheltered(self) -> Self {
        Self { sheltered: true, ..self }
    }

    /// Where it is.
    pub fn center(&self) -> S::Vector {
        self.center
    }

    fn check(&self) -> Result<()> {
        check::bounded("explosion centre", self.center)?;
        check::positive("explosion radius", self.radius)?;
        check::finite("explosion strength", self.strength).map(drop)
    }

    /// The share of its strength that it has at this distance.
    fn falloff(&self, distance: f32, metre: f32) -> f32 {
        let metres = (distance / metre).max(0.5);
        if self.linear { (1.0 - distance / self.radius).max(0.0) } else { (metres * metres).recip() }
    }
}

impl<S: Geometry, K: RigidSolver<S>> World<S, K> {
    /// Sets off an explosion among the colliders that `filter` sees. Walls give shelter only from a [sheltered](Explosion::sheltered) one.
    pub fn explode(&mut self, explosion: Explosion<S>, filter: QueryFilter) -> Result<()> {
        explosion.check()?;
        let (Explosion { center, radius, .. }, state) = (explosion, &mut self.state);
        let strength = explosion.strength / state.tolerances.metre_to_the(S::DIMENSIONS - 1);
        let mut reached = state.in_ball(center, radius, &filter.without_type(BodyType::Fixed));
        reached.retain(|&key| {
            state.bodies[state.colliders[key].body].is_dynamic() || state.colliders[key].settings.upright.is_some()
        });

        // All are worked out before any is applied, so that an overflow changes nothing.
        let mut velocities = Vec::new();
        let eye = if explosion.sheltered { state.clear_of_walls(center, &filter) } else { center };
        for colliders in reached.chunk_by(|&a, &b| state.colliders[a].body == state.colliders[b].body) {
            let body = state.colliders[colliders[0]].body;
            let SolverBody { mut frame, mut motion } = state.current_mass(body).1;
            if let Some(character) = state.characters.get(&body).filter(|_| !state.bodies[body].is_dynamic()) {
                (frame.inverse_mass, motion.linear) = (character.mass.recip(), S::Vector::ZERO);
            }
            for &key in colliders {
                let (shape, pose) = (&state.colliders[key].shape, state.collider_pose(key));
                let (origin, metre) = (pose.inverse_transform_point(center), state.tolerances.metre);
                let push = |share: f32, centroid: S::Vector| {
                    let (outward, distance) = (centroid - origin).direction().unwrap_or_default();
                    outward * (explosion.falloff(distance, metre) * share * shape.projected_area(outward))
                };
                let finest = if explosion.sheltered { SHELTERED_PART } else { 1.0 };
                let mut strength = strength * exposed_share::<S>(shape, origin);
                if explosion.sheltered {
                    // Finer parts sum to more near the centre. In the open, shelter must change nothing.
                    let [coarse, fine] = [1.0, finest].map(|finest| {
                        let mut sum = S::Vector::ZERO;
                        for_each_part::<S>(shape, origin, (radius, finest), metre, &mut |share, centroid| {
                            sum += push(share, centroid)
                        });
                        sum.length()
                    });
                    strength *= if fine > 0.0 { (coarse / fine).clamp(0.5, 2.0) } else { 1.0 };
                }
                for_each_part::<S>(shape, origin, (radius, finest), metre, &mut |share, centroid| {
                    let point = pose.transform_point(centroid);
                    if !(explosion.sheltered && state.is_sheltered(Some(body), [eye, point], &filter)) {
                        let impulse = pose.transform_vector(push(share, centroid)) * strength;
                        motion.linear += impulse * frame.inverse_mass;
                        motion.angular += frame.inverse_inertia.apply(S::cross(point - frame.center, impulse));
                    }
                });
            }
            let name = "velocity after the explosion";
            velocities.push((body, check::bounded(name, motion.linear)?, check::bounded(name, motion.angular)?));
        }
        for (key, linear, angular) in velocities {
            match state.characters.get_mut(&key).filter(|_| !state.bodies[key].is_dynamic()) {
                Some(character) => character.take_blow(linear, 0.0),
                None => BodyView { state: &mut *state, key }.set_velocities(linear, angular)?,
            }
        }
        Ok(())
    }

    /// What an explosion does at any point, as the impulse on each world unit of width (2D) or square unit of area (3D) that faces it.
    ///
    /// It is for what the world does not hold, such as particles or a player's health. `filter` sees what may give shelter.
    pub fn blast<'a>(
        &'a self,
        explosion: Explosion<S>,
        filter: QueryFilter<'a>,
    ) -> Result<impl Fn(S::Vector) -> f32 + 'a> {
        explosion.check()?;
        let (Explosion { center, radius, sheltered, .. }, state) = (explosion, &self.state);
        let strength = explosion.strength / state.tolerances.metre_to_the(S::DIMENSIONS - 1);
        let eye = if sheltered { state.clear_of_walls(center, &filter) } else { center };
        Ok(move |point: S::Vector| {
            let distance = (point - center).length();
            let is_reached = distance <= radius && !(sheltered && state.is_sheltered(None, [eye, point], &filter));
            if is_reached { strength * explosion.falloff(distance, state.tolerances.metre) } else { 0.0 }
        })
    }
}

impl<S: Geometry> State<S> {
    /// A point moved a little off the walls that it is on or just in, as a ray's hit is, so that those shelter what is behind them.
    fn clear_of_walls(&self, point: S::Vector, filter: &QueryFilter) -> S::Vector {
        let (slop, clearance) = (self.tolerances.slop, self.tolerances.speculative);
        self.in_ball(point, slop, filter).into_iter().fold(point, |point, key| {
            let (collider, (probe, pose)) = (&self.colliders[key], self.probe(key));
            // A small loose body may be the bomb itself.
            let is_wall = !self.bodies[collider.body].is_dynamic() || collider.inner_radius > 2.0 * clearance;
            // Nothing tells which side of a thin surface a point right on it is meant to be.
            let local = pose.inverse_transform_point(point);
            let is_sided = |hit: &LocalHit<S::Vector>| hit.inside || hit.distance > 0.05 * slop;
            let found =
                probe.closest_point(local, slop).filter(|hit| is_wall && !collider.settings.sensor && is_sided(hit));
            // On a seam between pieces, the nearest face may be an inner one.
            let axes = (0..S::DIMENSIONS).flat_map(|axis| [S::Vector::axis(axis), -S::Vector::axis(axis)]);
            let mut ways = found.into_iter().flat_map(|hit| std::iter::once(hit.normal).chain(axes.clone()));
            let way = ways.find(|&way| probe.closest_point(local + way * clearance, slop).is_none());
            way.map_or(point, |way| point + pose.transform_vector(way) * clearance)
        })
    }

    /// Whether something other than `body` is in the way from one point to another.
    fn is_sheltered(&self, body: Option<BodyKey>, [from, to]: [S::Vector; 2], filter: &QueryFilter) -> bool {
        let (ray, mut is_blocked) = (Ray::segment(from, to), false);
        self.crossings(&ray, filter, |(key, hit), limit| {
            // A blast that is set off on a floor or a wall is not behind that.
            is_blocked |= !hit.inside
                && Some(self.colliders[key].body) != body
                && !self.colliders[key].settings.sensor
                && hit.distance > self.tolerances.slop;
            if is_blocked { -1.0 } else { limit }
        });
        is_blocked
    }
}

/// The share of a shape's projected area that its own pieces do not hide from `origin`.
fn exposed_share<S: Geometry>(shape: &S::ShapeData, origin: S::Vector) -> f32 {
    let outward = (shape.properties().mass_data.center - origin).direction();
    let Some((outward, _)) = outward.filter(|_| !shape.class().is_convex()) else { return 1.0 };
    (shadow_area::<S>(shape, outward) / shape.projected_area(outward)).min(1.0)
}

/// Halves a shape until a blast at `origin`, in its coordinates, is about even over each part, and none is over the `finest` share of its
/// length. Visits those within `radius`, each by its
/// share of the volume and its centroid.
fn for_each_part<S: Geometry>(
    shape: &S::ShapeData,
    origin: S::Vector,
    (radius, finest): (f32, f32),
    metre: f32,
    visit: &mut impl FnMut(f32, S::Vector),
) {
    let (whole, volume) = (shape.bounds(&Pose::IDENTITY), shape.properties().mass_data);
    let is_even = |part: &Aabb<S>| {
        let most = part
            .distance_to(origin)
            .max(metre)
            .min(0.25 * radius)
            .min(finest * whole.size().largest())
            .max(SMALLEST_PART * whole.size().largest());
        part.size().largest() <= most
    };
    if volume.mass == 0.0 || is_even(&whole) {
        return visit(1.0, volume.center);
    }
    let mut parts = vec![whole];
    while let Some(part) = parts.pop() {
        if part.distance_to(origin) > radius {
        } else if is_even(&part) {
            fraction_in::<S>(shape, &part).into_iter().for_each(|(share, centroid)| visit(share, centroid));
        } else {
            // All the long sides are halved at once, which keeps a shape's symmetry.
            let (size, first) = (part.size(), parts.len());
            parts.push(part);
            for axis in (0..S::DIMENSIONS).filter(|&axis| size.components()[axis] > 0.5 * size.largest()) {
                let half = S::Vector::axis(axis) * (0.5 * size.components()[axis]);
                for index in first..parts.len() {
                    parts.push(Aabb::new(parts[index].min() + half, parts[index].max()));
                    parts[index] = Aabb::new(parts[index].min(), parts[index].max() - half);
                }
            }
        }
    }
}
