//! Foresees an island's load from its new contacts and joints, since by the time that it could be measured it has done its harm.

use tumult_collide::Geometry;
use tumult_core::{ArrayMapExt, Key};
use tumult_math::simd::Pack;
use tumult_math::{Ray, Rotation, Vector};

use crate::Party;
use crate::island::data::{Demand, TIERS};
use crate::island::load::{BodyLoad, on_contact, on_joint, smallness, straining_ratio, tier_for};
use crate::joint::data::Structure;
use crate::keys::BodyKey;
use crate::query::filter::QueryFilter;
use crate::state::State;

/// A ragdoll that strikes something may close on it by this many slops in a sub-step.
const BLOW_TRAVEL: f32 = 5.0;
/// Two contacts squeeze a body if the cosine between their pushes is under minus this.
const SQUEEZING: f32 = 0.2;
/// A vehicle's blows are never solved directly. What it rams would spring back from this share of the high mass ratio.
const WHEELED: f32 = 0.25;
/// A body that is struck is crushed against what it would reach in this many steps.
const STEPS_AHEAD: f32 = 4.0;

impl<S: Geometry> State<S> {
    /// The lighter of two dynamic bodies, as an index, and how many times heavier the other is.
    #[inline]
    fn mass_ratio(&self, bodies: [BodyKey; 2]) -> (usize, f32) {
        let [a, b] = bodies.each(|body| self.solver_bodies.frames[body].inverse_mass);
        if a > b { (0, a / b) } else { (1, b / a) }
    }

    /// Whether a body that is this many times heavier than another may crush that.
    #[inline]
    fn may_crush(&self, [heavy, light]: [BodyKey; 2], ratio: f32) -> bool {
        let high = self.settings.solver.high_mass_ratio();
        ratio > WHEELED * high
            && if self.vehicle_place(heavy).is_ok() { !self.is_debris(light, heavy) } else { ratio > high }
    }

    /// Takes note, in every step, of a dynamic body that a vehicle's wheel touches. The world `normal` leads to the wheel.
    pub(crate) fn expect_wheel_load(&mut self, pair @ [chassis, _]: [BodyKey; 2], normal: S::Vector) {
        let (light, ratio) = self.mass_ratio(pair);
        let speed = -self.solver_bodies.motions[chassis].linear.dot(normal);
        if light == 1
            && ratio > WHEELED * self.settings.solver.high_mass_ratio()
            && speed > self.tolerances.bounce_speed
        {
            self.expect_crush(pair, -normal, |state| state.is_backed(pair, -normal));
        }
    }

    /// Takes note of a new contact between dynamic bodies, whose world `normal` leads from the first to the second.
    #[inline]
    pub(crate) fn expect_contact_load(&mut self, bodies: [BodyKey; 2], normal: impl Fn() -> S::Vector) {
        let (light, ratio) = self.mass_ratio(bodies);
        if self.may_crush([bodies[1 - light], bodies[light]], ratio) {
            let (pair, toward) = ([bodies[1 - light], bodies[light]], if light == 1 { normal() } else { -normal() });
            self.expect_crush(pair, toward, |state| state.is_backed(pair, toward));
        }
        if !bodies.into_iter().any(|body| self.solver_bodies.body(body).is_moving() || self.is_solved_directly(body)) {
            self.expect_stack(bodies[light], self.settings.gravity.dot(normal()).abs() / self.standard_gravity());
        }
    }

    /// Takes note of any new contact at speed, which may stop a body that a far heavier one is shoving along.
    #[inline]
    pub(crate) fn expect_jam(&mut self, bodies: [BodyKey; 2], normal: impl Fn() -> S::Vector) {
        let [a, b] = bodies.each(|body| self.solver_bodies.motions[body].linear);
        if (a - b).length_squared() <= self.tolerances.bounce_speed * self.tolerances.bounce_speed {
            return;
        }
        for (light, onward) in [(bodies[0], normal()), (bodies[1], -normal())] {
            let own = self.solver_bodies.frames[light].inverse_mass;
            let is_heavy = |other: BodyKey| {
                let inverse_mass = self.solver_bodies.frames[other].inverse_mass;
                inverse_mass > 0.0 && self.may_crush([other, light], own / inverse_mass)
            };
            // What is immovable may have any number of pairs.
            let pushes = (own > 0.0).then(|| self.pushes_on(light, is_heavy)).into_iter().flatten();
            let shover = pushes.filter(|push| push.1.dot(onward) > SQUEEZING).min_by_key(|push| push.0);
            if let Some((heavy, toward)) = shover {
                self.expect_crush([heavy, light], toward, |_| true);
            }
        }
    }

    /// The bodies that touch this one and are `wanted`, each with the way that it pushes.
    fn pushes_on(&self, body: BodyKey, wanted: impl Fn(BodyKey) -> bool) -> impl Iterator<Item = (BodyKey, S::Vector)> {
        let pairs = self.colliders_of.of(body).flat_map(|collider| self.pairs_of.of(collider));
        let sides = pairs.map(move |pair| match self.pairs[pair].bodies {
            [first, second] if first == body => (pair, second, -1.0),
            [first, _] => (pair, first, 1.0),
        });
        sides.filter(move |side| wanted(side.1)).flat_map(move |(pair, other, sign)| {
            let states = self.contacts_of.of(pair).filter_map(|contact| self.touching.get(contact));
            states.map(move |state| (other, state.manifold.axes.rotate(state.manifold.cache.normal) * sign))
        })
    }

    /// Whether anything would keep a light body from giving way to a heavy one that pushes it `toward` somewhere.
    fn is_backed(&self, [heavy, light]: [BodyKey; 2], toward: S::Vector) -> bool {
        let is_squeezed = self.pushes_on(light, |other| other != heavy).any(|push| push.1.dot(toward) < -SQUEEZING);
        if is_squeezed || self.joints_of.of(light).next().is_some() {
            return true;
        }
        let extent = self.dynamic.read(light, |lanes, lane| lanes.extent.0[lane]).unwrap_or(0.0);
        let reach = extent + STEPS_AHEAD * self.dt * self.solver_bodies.motions[heavy].linear.dot(toward);
        let ray = Ray::new(self.solver_bodies.frames[light].center, toward).max_length(reach);
        let (own, mut is_backed) = ([heavy, light].map(|body| self.bodies.id(body)), false);
        let is_other = |party: Party| !own.contains(&party.body);
        self.crossings(&ray, &QueryFilter::default().only(&is_other), |_, _| {
            is_backed = true;
            0.0
        });
        is_backed
    }

    /// Takes note that a heavy body pushes a far lighter one `toward` somewhere. Its speed counts only if that one `is_backed`.
    fn expect_crush(
        &mut self,
        bodies @ [heavy, light]: [BodyKey; 2],
        toward: S::Vector,
        is_backed: impl FnOnce(&Self) -> bool,
    ) {
        // The direct solver takes any contact of a link with a heavier body.
        if self.is_solved_directly(light) {
            return;
        }
        let heavy = self.solver_bodies.body(heavy);
        let weight = self.settings.gravity.dot(toward) * heavy.frame.gravity_scale / self.standard_gravity();
        let speed = heavy.motion.linear.dot(toward) / self.tolerances.bounce_speed;
        let blow = if speed > 0.0 && is_backed(self) { speed.lower(3.0) } else { 0.0 };
        let weights = self.mass_ratio(bodies).1 * (weight.upper(0.0) + blow);
        if weights > self.settings.solver.high_mass_ratio() {
            self.expect_load(light, on_contact(weights), true);
        }
    }

    /// Takes note of a new contact, if it is a ragdoll's. The bone that is struck stops at once, and the next learns of that a sub-step
    /// later, so their joint opens by about twice what they travel in one.
    #[inline]
    pub(crate) fn expect_blow(&mut self, bodies: [BodyKey; 2], normal: impl Fn() -> S::Vector) {
        let Some(bone) = bodies.into_iter().find(|&body| self.structure_of(body) == Structure::Ragdoll) else { return };
        let [a, b] = bodies.each(|body| self.solver_bodies.motions[body].linear);
        let travel = (a - b).dot(normal()) / (60.0 * self.settings.substeps as f32);
        // One that asks for more sub-steps wants tighter joints, and also gets more in a blow.
        let asked = self.dynamic.read(bone, |lanes, lane| lanes.min_substeps.0[lane]).unwrap_or(0.0);
        let travel = travel * (1.5 * asked / self.settings.substeps as f32).upper(1.0);
        let is_too_far = |tier: &u8| travel > BLOW_TRAVEL * self.tolerances.slop * f32::from(1_u8 << tier);
        let bone_tier = (0..TIERS - 1).take_while(is_too_far).count() as u8;
        self.raise_demand(bone, Demand { bone_tier, ..Demand::default() });
    }

    /// Takes note that a body has been placed in a stack, under this share of standard gravity. Until its first review, all of its
    /// island is taken to stand on it, or thin bodies would be squashed and spring back.
    fn expect_stack(&mut self, body: BodyKey, gravity: f32) {
        let inner_radius = self.dynamic.read(body, |lanes, lane| lanes.inner_radius(lane));
        if let Some((island, inner_radius)) = self.island_of[body.index()].zip(inner_radius) {
            let weights = self.islands[island].body_count as f32
                * gravity
                * smallness(inner_radius, self.tolerances.metre).upper(1.0);
            self.raise_demand(
                body,
                Demand { load_tier: tier_for(on_contact(weights), &self.settings.solver), ..Demand::default() },
            );
        }
    }

    /// Takes note of a joint between dynamic bodies. A slack chain goes taut within a step, so its weight counts before it pulls.
    pub(crate) fn expect_joint_load(&mut self, bodies: [BodyKey; 2]) {
        let (light, ratio) = self.mass_ratio(bodies);
        self.expect_load(bodies[light], on_joint(ratio), on_joint(ratio) > straining_ratio(&self.settings.solver));
    }

    fn expect_load(&mut self, body: BodyKey, weights: f32, is_crushed: bool) {
        let settings = &self.settings.solver;
        self.dynamic.edit(body, |lanes, lane| {
            let mut load = BodyLoad::get(&lanes.load, lane);
            load.observe(weights, settings);
            load.crush_memory = if is_crushed { settings.load_memory() } else { load.crush_memory };
            load.set(&mut lanes.load, lane);
        });
        self.raise_demand(body, Demand { load_tier: tier_for(weights, settings), is_crushed, ..Demand::default() });
    }
}
