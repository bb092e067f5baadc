//! The mass properties of a body, from its colliders.

use tumult_collide::Geometry;
use tumult_collide::broad_phase::ColliderKey;
use tumult_collide::collider::ColliderSettings;
use tumult_collide::mass::MassData;
use tumult_collide::shape::ShapeData;
use tumult_math::simd::Pack;
use tumult_math::{Inertia, Rotation, Vector};

use crate::body::data::{BodyState, MassSums};
use crate::body::def::{BodySettings, BodyType};
use crate::body::records::SolverBody;
use crate::collider::data::ColliderData;
use crate::island::data::Demand;
use crate::keys::BodyKey;
use crate::lists::for_each_in;
use crate::state::State;

/// No principal moment is under this share of their mean. That is the least of a rod 500 times as long as it is thick.
const LEAST_MOMENT: f32 = 1e-5;

impl<S: Geometry> State<S> {
    /// A body's mass and records, as they are or as they will be once an edit of its colliders has been taken up.
    #[inline]
    pub(crate) fn current_mass(&self, key: BodyKey) -> (MassData<S>, SolverBody<S>) {
        let body = &self.bodies[key];
        if body.mass_is_stale { self.fresh_mass(key) } else { (body.mass, self.solver_bodies.body(key)) }
    }

    /// A body's mass from its colliders and settings, and its records with that mass. Its origin stays, and moves as it did.
    fn fresh_mass(&self, key: BodyKey) -> (MassData<S>, SolverBody<S>) {
        let (body, SolverBody { mut frame, mut motion }) = (&self.bodies[key], self.solver_bodies.body(key));
        let mass = if body.is_dynamic() { self.total_mass(key) } else { MassData::default() };
        debug_assert!(mass.mass.is_finite() && (mass.mass > 0.0) == body.is_dynamic());
        let moved = frame.rotation.rotate(mass.center - body.mass.center);
        frame.center += moved;
        motion.linear += S::orbit(motion.angular, moved);
        frame.inverse_inertia =
            (mass.unit_inertia.rotated(frame.rotation) * mass.mass).inverse_about(body.settings.free);
        (frame.inverse_mass, frame.gravity_scale) =
            if body.is_dynamic() { (mass.mass.recip(), body.settings.gravity_scale) } else { (0.0, 0.0) };
        (mass, SolverBody { frame, motion })
    }

    /// Works out a body's mass and size from its colliders and settings.
    pub(crate) fn update_mass(&mut self, key: BodyKey) {
        let (mass, SolverBody { frame, motion }) = self.fresh_mass(key);
        (self.solver_bodies.frames[key], self.solver_bodies.motions[key]) = (frame, motion);
        (self.bodies[key].mass, self.bodies[key].mass_is_stale) = (mass, false);
        self.mass_sums.remove(&key);

        let (mut arm, mut extent, mut inner_radius) = (0.0f32, 0.0f32, f32::INFINITY);
        let (is_dynamic, mut girth) = (self.bodies[key].is_dynamic(), f32::INFINITY);
        for_each_in!(collider in self.colliders_of, key, {
            let collider = &mut self.colliders[collider];
            collider.center_on(mass.center);
            // A surface that moves meets others as a solid.
            collider.inner_radius = if is_dynamic { collider.shape.thickness() } else { collider.shape.properties().inner_radius };
            (arm, extent) = (arm.max(collider.arm), extent.max(collider.arm + collider.radius));
            if !collider.settings.sensor {
                inner_radius = inner_radius.min(collider.inner_radius);
                let whole = if collider.shape.class().is_convex() { 0.0 } else { collider.shape.properties().girth() };
                girth = girth.min(whole.max(collider.inner_radius));
            }
        });
        let body = &mut self.bodies[key];
        body.extent = extent;
        let settings = body.settings;
        self.solver_bodies.frames[key].arm = arm;
        self.raise_demand(key, Demand { min_substeps: settings.min_substeps as u8, ..Demand::default() });

        let (slop, sleep_arm) = (self.tolerances.slop, 0.1 * self.tolerances.metre);
        self.lanes_of(key).edit(key, |lanes, lane| {
            let state = BodyState::<S> {
                linear_damping: if is_dynamic { settings.linear_damping } else { 0.0 },
                angular_damping: if is_dynamic { settings.angular_damping } else { 0.0 },
                // One with no colliders must still not sleep as it spins.
                extent: if extent > 0.0 { extent } else { sleep_arm },
                safe_travel: if is_dynamic { (0.5 * inner_radius).max(0.1 * slop) } else { f32::INFINITY },
                girth: if is_dynamic { girth.max(0.2 * slop) } else { f32::INFINITY },
                room: 0.0,
                uneven: f32::from(!mass.unit_inertia.is_uniform()),
                free: settings.free,
                inertia: mass.unit_inertia * mass.mass,
                min_substeps: settings.min_substeps as f32,
                ..BodyState::get(lanes, lane)
            };
            state.set(lanes, lane);
        });
    }

    fn sum_masses(&self, key: BodyKey) -> MassSums<S> {
        self.colliders_of.of(key).fold(MassSums::default(), |sums, collider| self.with_collider(sums, collider))
    }

    fn with_collider(&self, sums: MassSums<S>, key: ColliderKey) -> MassSums<S> {
        let collider @ ColliderData { shape, settings, .. } = &self.colliders[key];
        if settings.sensor {
            return sums;
        }
        let cubic_metre = self.tolerances.metre_to_the(S::DIMENSIONS);
        let volume = shape.properties().mass_data.transformed(&settings.pose).scaled(cubic_metre.recip());
        let weighed = match collider.has_parts {
            true => collider
                .parts()
                .weighed()
                .transformed(&settings.pose)
                .scaled(ColliderSettings::<S>::WATER / cubic_metre),
            false => volume.scaled(settings.density()),
        };
        MassSums { weighed: sums.weighed.combined(weighed), bulk: sums.bulk.combined(volume) }
    }

    /// The mass of a dynamic body. One with no collider, or zero density, is given 1 kg, so that it still falls and can be pushed.
    fn total_mass(&self, key: BodyKey) -> MassData<S> {
        let metre = self.tolerances.metre;
        let solids = || {
            self.colliders_of
                .of(key)
                .map(|collider| &self.colliders[collider])
                .filter(|collider| !collider.settings.sensor)
        };
        let MassSums { weighed, bulk } = self.mass_sums.get(&key).copied().unwrap_or_else(|| self.sum_masses(key));
        // A vast, dense body overflows the weighed sums, but not those of its bulk.
        let is_sound = weighed.center.is_finite() && weighed.unit_inertia.mean().is_finite();
        let mut mass = match weighed.mass > 0.0 {
            true if is_sound => weighed,
            true => MassData { mass: weighed.mass, ..bulk },
            false => MassData { mass: 1.0, ..bulk },
        };
        if bulk.mass == 0.0 {
            let reach = |collider: &ColliderData<S>| {
                collider.shape.extent_from(collider.settings.pose.inverse_transform_point(bulk.center)).0
            };
            let radius = solids().map(reach).reduce(f32::max).unwrap_or(0.5 * metre);
            mass.unit_inertia = S::Inertia::uniform(0.4 * radius * radius);
        }
        let (settings, masses) = (&self.bodies[key].settings, BodySettings::<S>::MASSES);
        let amount = settings.mass.unwrap_or(mass.mass).clamp(*masses.start(), *masses.end());
        let unit_inertia = settings.inertia.map_or(mass.unit_inertia, |inertia| inertia * amount.recip());
        // A needle has almost no inertia about its length, which `f32` cannot invert once it is turned.
        let lacking = (LEAST_MOMENT * unit_inertia.mean() - unit_inertia.least().max(0.0)).max(0.0);
        MassData {
            mass: amount,
            center: settings.center_of_mass.unwrap_or(mass.center),
            unit_inertia: unit_inertia + S::Inertia::uniform(lacking),
        }
    }

    /// Notes that a body's colliders have changed, and wakes it. Its mass is worked out when it is next needed, so that
    /// giving a body n colliders takes time by n, and not by n².
    pub(crate) fn mark_mass_stale(&mut self, key: BodyKey) {
        self.mass_sums.remove(&key);
        if !self.bodies[key].is_fixed() && !std::mem::replace(&mut self.bodies[key].mass_is_stale, true) {
            self.stale_masses.push(key);
            self.wake(key);
        }
    }

    /// The same for a collider that has just been added. The sums go on, so that reading the mass after each is quick too.
    pub(crate) fn add_to_mass(&mut self, key: BodyKey, collider: ColliderKey) {
        let is_first_edit = self.bodies[key].is_dynamic() && !self.bodies[key].mass_is_stale;
        let sums = self.mass_sums.get(&key).map(|&sums| self.with_collider(sums, collider));
        let sums = sums.or_else(|| is_first_edit.then(|| self.sum_masses(key)));
        self.mark_mass_stale(key);
        self.mass_sums.extend(sums.map(|sums| (key, sums)));
    }

    #[inline]
    pub(crate) fn refresh_stale_masses(&mut self) {
        while let Some(key) = self.stale_masses.pop() {
            self.refresh_if_stale(key);
        }
    }

    /// Takes up an edit of a body's colliders. That rounds its pose, so it waits until a call can no longer be refused.
    #[inline]
    pub(crate) fn refresh_if_stale(&mut self, key: BodyKey) {
        if self.bodies.get(key).is_some_and(|body| body.mass_is_stale) {
            self.refresh_mass(key);
        }
    }

    /// Updates a body's mass after an edit, and all that depends on its centre of mass.
    pub(crate) fn refresh_mass(&mut self, key: BodyKey) {
        if self.bodies[key].settings.body_type == BodyType::Fixed {
            return;
        }
        self.update_mass(key);
        self.invalidate_body(key);
        // If its centre of mass has moved far, rounding has moved the body.
        for_each_in!(collider in self.colliders_of, key, self.refresh_bounds(collider));
        for_each_in!(joint in self.joints_of, key, self.rebuild_joint(joint));
    }
}
