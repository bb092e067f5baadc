//! Converts a direct contact from and to the form that the narrow phase and the lanes have.

use arrayvec::ArrayVec;
use tumult_collide::Geometry;
use tumult_collide::narrow_phase::ContactPoint;
use tumult_collide::shape::PieceIndex;
use tumult_math::Vector;
use tumult_math::glam::DVec3;

use crate::contact::data::ContactState;
use crate::mechanism::contact::{DirectContact, Point, Resists, Tally};
use crate::mechanism::link::Link;
use crate::solver::softness::MEAN_RADII;

impl DirectContact {
    /// A contact of the pair that has this place in its assembly's list, these links and this slop.
    pub(crate) fn new<S: Geometry>(
        (pair, ends, slop): (usize, [usize; 2], f64),
        pieces: [PieceIndex; 2],
        state: &ContactState<S>,
        links: &[Link],
    ) -> Self {
        let (manifold, [a, b]) = (&state.manifold, ends.map(|end| links[end].pose.rotation));
        let lift = |vector| S::lift(vector).as_dvec3();
        let point = |kept: &ContactPoint<S>| {
            let arms = [a * lift(kept.on_a), b * lift(kept.on_b)];
            Point { arms, separation: 0.0, twist_radius: 0.0, approach: 0.0, force: kept.force.into() }
        };
        let normal = (a * lift(manifold.cache.normal)).normalize();
        let first = manifold.points.as_ref()[0];
        let rolls_off_center = |side: usize| {
            manifold.count == 1.0 && manifold.radii[side] > 0.0 && [first.on_a, first.on_b][side] != S::Vector::ZERO
        };
        let is_on_corners = links[ends[0]].mass == 0.0 && manifold.has_corners > 0.0 && links[ends[1]].arm > 0.0;
        let mut contact = Self {
            pair,
            pieces,
            ends,
            normal,
            radii: manifold.radii.map(f64::from),
            pivots: [rolls_off_center(0), rolls_off_center(1) || is_on_corners],
            slop,
            anchor: [DVec3::ZERO; 2],
            points: manifold.points.as_ref()[..manifold.count as usize].iter().map(point).collect(),
            first_row: 0,
            frictions: ArrayVec::new(),
            friction: manifold.friction.into(),
            mean_radius: MEAN_RADII[usize::from(manifold.has_corners > 0.0)].into(),
            rolling: manifold.rolling.into(),
            restitution: manifold.restitution.into(),
            push_speed: manifold.push_speed.into(),
            conveyor: a * lift(manifold.conveyor),
            friction_forces: [
                lift(state.friction_force),
                normal * f64::from(state.twist_torque),
                S::lift_angular(state.rolling_torque).as_dvec3(),
            ],
            tally: Tally::default(),
        };
        contact.measure(normal, links);
        contact
    }

    /// Its normal, and its points and forces as they were last read, for a warm start.
    pub(crate) fn forces<S: Geometry>(&self, links: &[Link]) -> ContactState<S> {
        let (mut state, [a, b]) =
            (ContactState::<S>::default(), self.ends.map(|end| links[end].pose.rotation.conjugate()));
        let (flatten, force) =
            (|vector: DVec3| S::flatten(vector.as_vec3()), |resists: Resists| self.friction_forces[resists as usize]);
        for (kept, point) in state.manifold.points.as_mut().iter_mut().zip(&self.points) {
            *kept = ContactPoint {
                on_a: flatten(a * point.arms[0]),
                on_b: flatten(b * point.arms[1]),
                force: point.force as f32,
            };
        }
        (state.manifold.count, state.manifold.cache.normal) = (self.points.len() as f32, flatten(a * self.normal));
        state.friction_force = flatten(force(Resists::Sliding));
        state.twist_torque = force(Resists::Twisting).dot(self.normal) as f32;
        state.rolling_torque = S::flatten_angular(force(Resists::Rolling).as_vec3());
        state
    }
}
